//! A route as GeoJSON (RFC 7946): its line with the totals, then each of its points with the figures there.
//!
//! A third coordinate would be a height above the ellipsoid, and a map's are above its own datum. So each point has its
//! height as the property `z`.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Track;
use crate::{Report, Result};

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
    Point([f64; 2]),
    LineString(Vec<[f64; 2]>),
    MultiLineString(Vec<Vec<[f64; 2]>>),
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
        properties.extend([
            ("energy_wh", json!(route.energy_wh)),
            ("energy_upper_wh", json!(route.energy_upper_wh)),
            ("min_stamina_wh", json!(route.min_stamina_wh)),
        ]);
    }
    let flat = |piece: Vec<[f64; 3]>| piece.into_iter().map(|[lon, lat, _]| [lon, lat]).collect();
    let geometry = match <[_; 1]>::try_from(track.pieces().into_iter().map(flat).collect::<Vec<_>>()) {
        Ok([whole]) => Geometry::LineString(whole),
        Err(pieces) => Geometry::MultiLineString(pieces),
    };
    let points = track.fixes.iter().enumerate().map(|(index, fix)| {
        let mut properties = vec![("index", json!(index)), ("z", json!(fix.at.point.z))];
        properties.extend(fix.label.as_deref().map(|label| ("name", label.into())));
        properties.extend(fix.figures().map(|(name, value)| (name, value.into())));
        let flags =
            [("turns_on_spot", fix.at.turns_on_spot), ("reversing", fix.at.reversing), ("cusp", fix.at.cusp)];
        properties.extend(flags.map(|(name, flag)| (name, flag.into())));
        properties.push(("turn_deg", fix.at.turn_deg.into()));
        properties.push(("outcome", report.outcome.name().into()));
        properties.extend(fix.texts().map(|(name, text)| (name, text.into())));
        Feature { properties, geometry: Geometry::Point([fix.lon, fix.lat]) }
    });
    let features = [Feature { properties, geometry }].into_iter().chain(points);
    let lines: Vec<_> =
        features.map(|feature| serde_json::to_string(&feature).expect("keys are text")).collect();
    Ok(format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", lines.join(",\n")))
}
