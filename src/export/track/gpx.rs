//! A route as GPX 1.1: a track, with a waypoint at each end, via point and stop. Figures are extensions.

use std::fmt::{self, Write};

use super::{Fix, Track};
use crate::io::xml::escaped;
use crate::{Report, Result};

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
        for (name, value) in figures.chain(fix.texts().map(|(name, text)| (name, escaped(text)))) {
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
