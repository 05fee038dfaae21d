//! Reads a route from GPX: a track, a route or waypoints.

use crate::import::route::drawing::{Drawing, Values, Vertex, number};
use crate::io::xml::Element;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Reader {
    tracks: Vec<Vec<Vertex>>,
    routes: Vec<Vec<Vertex>>,
    /// The drawing, whose marks are the waypoints.
    drawing: Drawing,
    /// Of the track or the route that is open, and of its point that is.
    points: Vec<Vertex>,
    values: Values,
    /// Garmin's points of the way from the open route point to the next.
    shape: Vec<Vertex>,
}

impl Reader {
    pub fn take(&mut self, path: &[Element], text: &str) -> Result<()> {
        let element = &path[path.len() - 1];
        if ["trkpt", "rtept", "wpt", "rpt"].iter().any(|name| element.is(name)) {
            let degrees = |name| match element.attribute(name) {
                Some(text) => number(name, &text),
                None => Err(Error::input(format!("this point has no {name}")).fix("Give it lat and lon.")),
            };
            let at = degrees("lon").and_then(|lon| Ok([lon, degrees("lat")?]));
            let at = at.map_err(|error| error.at_line(element.line))?;
            if element.is("rpt") {
                self.shape.push(Vertex::new(at, element.line));
                return Ok(());
            }
            let vertex = std::mem::take(&mut self.values).at(at, element.line)?;
            let points = if element.is("wpt") { &mut self.drawing.marks } else { &mut self.points };
            points.push(vertex);
            points.append(&mut self.shape);
        } else if element.is("name") {
            self.drawing.note_name(text);
        } else if element.is("trk") || element.is("rte") {
            let lines = if element.is("trk") { &mut self.tracks } else { &mut self.routes };
            lines.extend(Some(std::mem::take(&mut self.points)).filter(|points| !points.is_empty()));
        } else if let Some(name) = Values::names().find(|name| element.is(name)) {
            self.values.set(name, text).map_err(|error| error.at_line(element.line))?;
        }
        Ok(())
    }

    /// Where a file has both, the route gives only the turns of the track.
    pub fn finish(self) -> Drawing {
        Drawing { lines: if self.tracks.is_empty() { self.routes } else { self.tracks }, ..self.drawing }
    }
}
