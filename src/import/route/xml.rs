//! Tells GPX from KML, and hands each element to its reader.

use std::fmt::Display;

use super::{gpx, kml};
use crate::import::route::values::Read;
use crate::io::xml;
use crate::{Error, Result};

/// The route in a GPX or a KML file.
pub(crate) fn read_xml(text: &str) -> Result<Read> {
    let (mut gpx, mut kml) = (gpx::Reader::default(), kml::Reader::default());
    let mut is_kml = false;
    xml::elements(text, damaged, |path, text| {
        is_kml = path[0].is("kml");
        match &path[0] {
            root if root.is("gpx") => gpx.take(path, text),
            _ if is_kml => kml.take(path, text),
            root => Err(damaged(&"it is XML of another kind", root.line)),
        }
    })?;
    if is_kml { kml.drawing } else { gpx.finish() }.into_route(None, true)
}

fn damaged(detail: &dyn Display, line: usize) -> Error {
    Error::input(format!("this is not a route in GPX or KML: {:.200}", detail.to_string()))
        .fix("Export it again, or convert it with `ogr2ogr -f GeoJSON OUT.geojson IN`.")
        .at_line(line)
}
