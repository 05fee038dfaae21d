//! A route as KML 2.2: a line draped on the ground, with a placemark at each end, via point and stop.

use std::fmt::{self, Write};

use super::Track;
use crate::import::route::drawing::{Drawing, Values, Vertex, number};
use crate::io::xml::{Element, escaped};
use crate::{Error, Report, Result};

/// A colour is opacity, blue, green and red.
const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<Style id="route"><LineStyle><color>ff0066ff</color><width>4</width></LineStyle></Style>
"#;

pub(crate) fn write(report: &Report) -> Result<String> {
    let mut out = OPENING.to_owned();
    body(&mut out, &Track::new(report)?).expect("memory takes every write");
    Ok(out)
}

fn body(out: &mut String, track: &Track) -> fmt::Result {
    // A description is HTML inside XML.
    let reason = escaped(&escaped(&track.report.reason));
    writeln!(out, "<Placemark><name>{}</name><description>{reason}</description>", track.name())?;
    let pieces = track.pieces();
    let [open, close] = if pieces.len() > 1 { ["<MultiGeometry>", "</MultiGeometry>"] } else { [""; 2] };
    write!(out, "<styleUrl>#route</styleUrl>{open}")?;
    for piece in pieces {
        writeln!(out, "<LineString><tessellate>1</tessellate><coordinates>")?;
        piece.iter().try_for_each(|[lon, lat, z]| writeln!(out, "{lon},{lat},{z}"))?;
        write!(out, "</coordinates></LineString>")?;
    }
    writeln!(out, "{close}</Placemark>")?;
    for (index, fix) in track.fixes.iter().enumerate() {
        let Some(label) = &fix.label else { continue };
        writeln!(
            out,
            "<Placemark><name>{}</name><description>{}</description>",
            escaped(label),
            fix.in_words()
        )?;
        write!(out, "<ExtendedData>")?;
        let figures = [("index", index as f64)].into_iter().chain(fix.figures());
        let figures = figures.map(|(name, value)| (name, value.to_string()));
        for (name, value) in figures.chain(fix.stop_kind().map(|kind| ("stop_kind", kind.to_owned()))) {
            write!(out, r#"<Data name="{name}"><value>{value}</value></Data>"#)?;
        }
        let [lon, lat, z] = fix.coordinates();
        writeln!(
            out,
            "</ExtendedData>\n<Point><coordinates>{lon},{lat},{z}</coordinates></Point></Placemark>"
        )?;
    }
    writeln!(out, "</Document>\n</kml>")
}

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
