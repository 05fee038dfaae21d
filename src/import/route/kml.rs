//! Reads a route from KML: a path, or placemarks in order.

use crate::import::route::drawing::{Drawing, Values, Vertex, number};
use crate::io::xml::Element;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Reader {
    pub drawing: Drawing,
    /// Of the placemark that is open.
    points: Vec<Vertex>,
    values: Values,
}

impl Reader {
    pub fn take(&mut self, path: &[Element], text: &str) -> Result<()> {
        let [.., parent, element] = path else { return Ok(()) };
        if element.is("coordinates") && parent.is("Point") {
            self.points.extend(tuples(text, element.line)?);
        } else if element.is("coordinates") && parent.is("LineString") {
            self.drawing.lines.push(tuples(text, element.line)?);
        } else if element.is("LinearRing") || element.is("Track") {
            return Err(Error::input("this is a polygon or a timed track")
                .fix("Give a path (a LineString), or placemarks in order.")
                .at_line(element.line));
        } else if element.is("value") || element.is("SimpleData") {
            let name = element.attribute("name").or_else(|| parent.attribute("name")).unwrap_or_default();
            self.values.set(&name, text).map_err(|error| error.at_line(element.line))?;
        } else if element.is("name") {
            self.drawing.note_name(text);
        } else if element.is("Placemark") {
            let values = std::mem::take(&mut self.values);
            for point in self.points.drain(..) {
                self.drawing.marks.push(values.at(point.at, point.line)?);
            }
        }
        Ok(())
    }
}

/// Each is `lon,lat` or `lon,lat,height`. People also put a space after a comma.
fn tuples(text: &str, line: usize) -> Result<Vec<Vertex>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let tuple = |tuple: &str| match tuple.split(',').collect::<Vec<_>>()[..] {
        [lon, lat] | [lon, lat, _] => Ok(Vertex::new([number("lon", lon)?, number("lat", lat)?], line)),
        _ => Err(Error::input(format!("`{tuple:.60}` is not a point"))
            .fix("Write LON,LAT or LON,LAT,HEIGHT with decimal points, and a space between points.")),
    };
    tight.split_whitespace().map(tuple).collect::<Result<_>>().map_err(|error| error.at_line(line))
}
