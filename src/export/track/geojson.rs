//! A route as GeoJSON (RFC 7946): its line with the totals, then each of its points with the figures there.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Track;
use crate::import::geojson::{self, Frame, Shape};
use crate::import::route::drawing::{Drawing, Values, Vertex};
use crate::import::route::{Read, failed_as};
use crate::{Error, Report, Result};

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature {
    #[serde(serialize_with = "in_order")]
    properties: Vec<(&'static str, Value)>,
    geometry: Geometry,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Point([f64; 3]),
    LineString(Vec<[f64; 3]>),
    MultiLineString(Vec<Vec<[f64; 3]>>),
}

/// GIS tools show them as columns, in the file's order.
fn in_order<S: Serializer>(properties: &[(&str, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(properties.iter().map(|(name, value)| (name, value)))
}

pub(crate) fn write(report: &Report) -> Result<String> {
    let (track, route) = (Track::new(report)?, &report.route);
    let mut properties = vec![
        ("name", track.name().into()),
        ("outcome", report.outcome.name().into()),
        ("reason", report.reason.as_str().into()),
        ("distance_m", route.distance_m.into()),
        ("time_s", route.time_s.into()),
        ("ascent_m", route.ascent_m.into()),
        ("descent_m", route.descent_m.into()),
    ];
    if route.final_stamina_wh.is_finite() {
        properties
            .extend([("energy_wh", json!(route.energy_wh)), ("min_stamina_wh", json!(route.min_stamina_wh))]);
    }
    let geometry = match <[_; 1]>::try_from(track.pieces()) {
        Ok([whole]) => Geometry::LineString(whole),
        Err(pieces) => Geometry::MultiLineString(pieces),
    };
    let points = track.fixes.iter().enumerate().map(|(index, fix)| {
        let mut properties = vec![("index", json!(index)), ("z", json!(fix.at.point.z))];
        properties.extend(fix.label.as_deref().map(|label| ("name", label.into())));
        properties.extend(fix.figures().map(|(name, value)| (name, value.into())));
        properties.push(("turns_on_spot", fix.at.turns_on_spot.into()));
        properties.push(("outcome", report.outcome.name().into()));
        properties.extend(fix.stop_kind().map(|kind| ("stop_kind", kind.into())));
        Feature { properties, geometry: Geometry::Point(fix.coordinates()) }
    });
    let features = [Feature { properties, geometry }].into_iter().chain(points);
    let lines: Vec<_> =
        features.map(|feature| serde_json::to_string(&feature).expect("keys are text")).collect();
    Ok(format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", lines.join(",\n")))
}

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
        for (name, value) in Values::NAMES.iter().filter_map(|name| Some((name, feature.property(name)?))) {
            let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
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
