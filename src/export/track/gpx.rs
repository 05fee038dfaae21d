//! A route as GPX 1.1: a track, with a waypoint at each end, via point and stop. Figures are extensions.

use std::fmt::{self, Write};

use super::{Fix, Track};
use crate::import::route::drawing::{Drawing, Values, Vertex, number};
use crate::io::xml::{Element, escaped};
use crate::{Error, Report, Result};

const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Hillwise" xmlns="http://www.topografix.com/GPX/1/1" xmlns:hillwise="urn:hillwise:gpx:1">
"#;

pub(crate) fn write(report: &Report) -> Result<String> {
    let mut out = OPENING.to_owned();
    body(&mut out, &Track::new(report)?).expect("memory takes every write");
    Ok(out)
}

fn body(out: &mut String, track: &Track) -> fmt::Result {
    for (fix, label) in track.fixes.iter().filter_map(|fix| Some((fix, fix.label.as_ref()?))) {
        writeln!(
            out,
            "<wpt {}<name>{}</name><desc>{}</desc></wpt>",
            place(fix),
            escaped(label),
            fix.in_words()
        )?;
    }
    writeln!(
        out,
        "<trk><name>{}</name><desc>{}</desc><trkseg>",
        track.name(),
        escaped(&track.report.reason)
    )?;
    for fix in &track.fixes {
        write!(out, "<trkpt {}<extensions>", place(fix))?;
        let figures = fix.figures().map(|(name, value)| (name, value.to_string()));
        for (name, value) in figures.chain(fix.stop_kind().map(|kind| ("stop_kind", kind.to_owned()))) {
            write!(out, "<hillwise:{name}>{value}</hillwise:{name}>")?;
        }
        writeln!(out, "</extensions></trkpt>")?;
    }
    writeln!(out, "</trkseg></trk>\n</gpx>")
}

/// A point's attributes and its height. The schema's longitudes stop short of 180.
fn place(fix: &Fix) -> String {
    let lon = if fix.lon >= 180.0 { -180.0 } else { fix.lon.max(-180.0) };
    format!(r#"lat="{}" lon="{lon}"><ele>{}</ele>"#, fix.lat, fix.at.point.z)
}

#[derive(Default)]
pub(super) struct Reader {
    tracks: Vec<Vec<Vertex>>,
    routes: Vec<Vec<Vertex>>,
    /// Its marks are the waypoints.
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
        } else if let Some(name) = Values::NAMES.iter().find(|name| element.is(name)) {
            self.values.set(name, text).map_err(|error| error.at_line(element.line))?;
        }
        Ok(())
    }

    /// Where a file has both, the route gives only the turns of the track.
    pub fn finish(self) -> Drawing {
        Drawing { lines: if self.tracks.is_empty() { self.routes } else { self.tracks }, ..self.drawing }
    }
}
