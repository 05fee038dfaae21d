//! A route as KML 2.2: a line draped on the ground, with a placemark at each end, via point and stop.

use std::fmt::{self, Write};

use super::Track;
use crate::io::xml::escaped;
use crate::{Report, Result};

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
        for (name, value) in figures.chain(fix.texts().map(|(name, text)| (name, escaped(text)))) {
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
