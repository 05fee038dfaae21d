//! Reads a route from GeoJSON: a line, or points in order.

use serde_json::Value;

use crate::import::geojson;
use crate::import::geojson::{Frame, Shape};
use crate::import::route::drawing::{Drawing, Values, Vertex};
use crate::import::route::values::{Read, failed_as};
use crate::{Error, Result};

pub(crate) fn read(text: &str) -> Result<Read> {
    let mut features = geojson::read(text)?;
    features.retain(|feature| !feature.shapes.is_empty());
    let frame = features.first().map_or(Frame::LonLat, |first| first.frame.clone());
    let mut drawing = Drawing::default();
    for feature in &features {
        let wrong = |cause: &str, fix: &str| Error::input(cause).fix(fix).at_line(feature.line);
        if feature.frame != frame {
            return Err(wrong("this feature is in another projection than the first", "Give them all one."));
        }
        let text = |key| feature.property(key).and_then(Value::as_str).unwrap_or_default();
        drawing.note_name(text("name"));
        drawing.stops_short = drawing.stops_short.or(failed_as(text("outcome")));
        let mut values = Values::default();
        for (name, text) in Values::names().filter_map(|name| Some((name, feature.text(name)?))) {
            values.set(name, &text).map_err(|error| error.at_line(feature.line))?;
        }
        for shape in &feature.shapes {
            match shape {
                Shape::Point(at) => drawing.marks.push(values.at(*at, feature.line)?),
                Shape::Line(points) => {
                    drawing.lines.push(points.iter().map(|&at| Vertex::new(at, feature.line)).collect());
                }
                Shape::Polygon(_) => {
                    return Err(wrong("this is a polygon", "Give a line, or points in order."));
                }
            }
        }
    }
    let mut all = drawing.lines.iter().flatten().chain(&drawing.marks).filter(|_| frame == Frame::LonLat);
    if let Some(&Vertex { at: [x, y], line, .. }) =
        all.find(|v| v.at[0].abs() > 360.0 || v.at[1].abs() > 90.0)
    {
        return Err(Error::input(format!("{x},{y} is not a longitude and a latitude"))
            .fix(r#"Give the longitude first. If the file is in the terrain's own coordinates, add `"crs": "map"` at its top."#)
            .at_line(line));
    }
    match frame {
        Frame::Other(crs) => drawing.into_route(Some(crs), false),
        frame => drawing.into_route(None, frame == Frame::LonLat),
    }
}
