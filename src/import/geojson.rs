//! Reading GeoJSON: its features, each with its line in the file, and where their points lie on a terrain.

use std::sync::Arc;

use geojson::{Geometry, GeometryValue};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::io::decimal;
use crate::terrain::Crs;
use crate::{Error, Result};

pub(super) struct Feature {
    pub line: usize,
    /// The parts of its geometry, in order; none if that is null or empty.
    pub shapes: Vec<Shape>,
    pub frame: Frame,
    pub properties: Map<String, Value>,
}

/// Heights are left out.
#[derive(Debug, PartialEq)]
pub(crate) enum Shape {
    Point([f64; 2]),
    Line(Vec<[f64; 2]>),
    /// The outer ring, then the holes.
    Polygon(Vec<Vec<[f64; 2]>>),
}

/// What a feature's coordinates are in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Frame {
    /// WGS 84 degrees, as the standard has it.
    LonLat,
    /// The terrain's own coordinates.
    Map,
    Other(Arc<Crs>),
}

/// A collection, a feature or a geometry. Features stay text at first, since their places give their lines.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `type`")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: String,
    crs: Option<Value>,
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    geometry: Option<&'a RawValue>,
    properties: Option<Value>,
}

/// The features of a collection, or the one that a feature or a bare geometry makes.
pub(super) fn read(text: &str) -> Result<Vec<Feature>> {
    let (mut reader, mut features) = (Reader { text, counted: 0, line: 1 }, Vec::new());
    reader.add(text, &Frame::LonLat, true, &mut features)?;
    Ok(features)
}

struct Reader<'a> {
    text: &'a str,
    /// An offset, and the line that it is on.
    counted: usize,
    line: usize,
}

impl<'a> Reader<'a> {
    /// `part` is a part of the text, and comes after any that was given before.
    fn line_of(&mut self, part: &str) -> usize {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        self.line += self.text[self.counted..start].matches('\n').count();
        self.counted = start;
        self.line
    }

    fn parse<T: Deserialize<'a>>(&mut self, part: &'a str) -> Result<T> {
        let first_line = self.line_of(part);
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let line = part.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let cause = match line.get(error.column().saturating_sub(1)..).unwrap_or_default() {
                _ if part.trim().is_empty() => "the file is empty",
                _ if error.is_eof() => "the file ends too soon",
                _ if !error.is_syntax() => cause,
                rest if rest.starts_with("```") => "it has Markdown fences around it",
                rest if rest.starts_with(['/', '#']) => "JSON cannot have comments",
                rest if rest.starts_with("NaN") || rest.starts_with("Inf") => "a number is not finite",
                _ => cause,
            };
            malformed(cause).at_line(first_line + error.line().saturating_sub(1))
        })
    }

    fn object(&mut self, part: &'a str, outer: &Frame) -> Result<(Object<'a>, Frame)> {
        let object: Object = self.parse(part)?;
        let frame = object.crs.as_ref().map_or(Ok(outer.clone()), Frame::of_member);
        Ok((object, frame.map_err(|error| error.at_line(self.line))?))
    }

    fn add(&mut self, part: &'a str, outer: &Frame, is_root: bool, all: &mut Vec<Feature>) -> Result<()> {
        let (object, mut frame) = self.object(part, outer)?;
        let line = self.line;
        let geometry = match (object.kind.as_str(), object.features) {
            ("FeatureCollection", Some(features)) if is_root => {
                return features.iter().try_for_each(|feature| self.add(feature.get(), &frame, false, all));
            }
            ("FeatureCollection", _) => {
                return Err(malformed("a collection needs one list of `features`").at_line(line));
            }
            ("Feature", _) => object.geometry.map(RawValue::get),
            _ => Some(part),
        };
        let mut shapes = Vec::new();
        if let Some(geometry) = geometry {
            // Databases put the `crs` member in the geometry.
            frame = self.object(geometry, &frame)?.1;
            add_shapes(self.parse(geometry)?, &mut shapes).map_err(|error| error.at_line(line))?;
        }
        let properties = match object.properties {
            Some(Value::Object(properties)) => properties,
            _ => Map::new(),
        };
        all.push(Feature { line, shapes, frame, properties });
        Ok(())
    }
}

fn add_shapes(geometry: Geometry, shapes: &mut Vec<Shape>) -> Result<()> {
    let point = |position: &geojson::Position| match *position.as_slice() {
        [x, y, ..] => Ok([x, y]),
        _ => Err(malformed("a point has fewer than two coordinates")),
    };
    let line = |points: &Vec<_>| points.iter().map(point).collect::<Result<Vec<_>>>();
    let polygon = |rings: &Vec<_>| rings.iter().map(line).collect::<Result<_>>().map(Shape::Polygon);
    let parts: Result<Vec<Shape>> = match geometry.value {
        GeometryValue::Point { coordinates } => point(&coordinates).map(|at| vec![Shape::Point(at)]),
        GeometryValue::MultiPoint { coordinates } => {
            coordinates.iter().map(|at| point(at).map(Shape::Point)).collect()
        }
        GeometryValue::LineString { coordinates } => line(&coordinates).map(|line| vec![Shape::Line(line)]),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(|points| line(points).map(Shape::Line)).collect()
        }
        GeometryValue::Polygon { coordinates } => polygon(&coordinates).map(|polygon| vec![polygon]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            return geometries.into_iter().try_for_each(|geometry| add_shapes(geometry, shapes));
        }
    };
    shapes.extend(parts?.into_iter().filter(|shape| match shape {
        Shape::Point(_) => true,
        Shape::Line(points) => !points.is_empty(),
        Shape::Polygon(rings) => rings.iter().any(|ring| !ring.is_empty()),
    }));
    Ok(())
}

fn malformed(cause: &str) -> Error {
    Error::input(format!("this is not GeoJSON: {cause:.200}"))
        .fix("Export it again as GeoJSON, or convert it with `ogr2ogr -f GeoJSON OUT.geojson IN`.")
}

impl Feature {
    /// A property, in any letter case. One that is null or blank, as in a table's empty cell, is not there.
    pub fn property(&self, key: &str) -> Option<&Value> {
        let is_given =
            |value: &&Value| !value.is_null() && value.as_str().is_none_or(|s| !s.trim().is_empty());
        let alike = self.properties.iter().filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        self.properties.get(key).into_iter().chain(alike.map(|(_, value)| value)).find(is_given)
    }

    /// A property as text, whatever its type.
    pub fn text(&self, key: &str) -> Option<String> {
        self.property(key)
            .map(|value| value.as_str().map_or(value.to_string(), |text| text.trim().to_owned()))
    }

    /// A property as a number. A table's column of numbers is often exported as text.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |value: &Value| {
            value.as_f64().or_else(|| decimal::parse(value.as_str()?, None).ok()).ok_or_else(|| {
                Error::input(format!("{key} is {:.40}, which is not plainly a number", value.to_string()))
                    .fix("Write it with a decimal point, no unit and no quotes.")
            })
        };
        self.property(key).map(number).transpose()
    }
}

impl Frame {
    /// `map`, or a projection as [`Crs::parse`] takes it or as a URN.
    pub fn parse(name: &str) -> Result<Self> {
        let name = name.trim();
        let upper = name.to_uppercase();
        let is_urn = upper.starts_with("URN:") || upper.starts_with("HTTP");
        // In a compound system, the first part is the horizontal one.
        let part = upper.split(',').find(|part| part.contains("EPSG")).filter(|_| is_urn);
        let code =
            part.and_then(|part| part.rsplit([':', '/', '#']).next()).map(|code| format!("EPSG:{code}"));
        Ok(match code.as_deref().unwrap_or(&upper) {
            "MAP" => Self::Map,
            "EPSG:4326" | "EPSG:4979" => Self::LonLat,
            other if other.ends_with("CRS84") || other.ends_with("CRS84H") => Self::LonLat,
            _ => Self::Other(Arc::new(Crs::parse(code.as_deref().unwrap_or(name))?)),
        })
    }

    /// From the `crs` member, which GeoJSON had before 2016 and GIS tools still write.
    fn of_member(member: &Value) -> Result<Self> {
        let properties = &member["properties"];
        match (member.as_str().or(properties["name"].as_str()), properties["code"].as_u64()) {
            (Some(name), _) => Self::parse(name),
            (None, Some(code)) => Self::parse(&format!("EPSG:{code}")),
            (None, None) => Err(Error::input("the `crs` member names no projection")
                .fix(r#"Write it as {"type": "name", "properties": {"name": "EPSG:32611"}}."#)),
        }
    }

    /// Refuses a point that cannot be in this frame, and a frame that a terrain with this `crs` cannot place.
    pub fn check(&self, crs: Option<&Crs>, [x, y]: [f64; 2]) -> Result<()> {
        const OWN: &str = r#"add `"crs": "map"` at the top of the file"#;
        let is_projected = crs.is_some_and(|crs| crs.name().is_some());
        let name = match self {
            Self::Map => return Ok(()),
            Self::LonLat => Some("longitude and latitude"),
            Self::Other(own) => own.name(),
        };
        match name {
            Some(name) if !is_projected => Err(Error::input(format!(
                "the file is in {name}, but the terrain has no projection"
            ))
            .fix(format!(
                "Name the terrain's with ‹crs›. If the file is in the terrain's own coordinates, {OWN}."
            ))),
            None if is_projected => {
                Err(Error::input("the file's `crs` is tied to no place, but the terrain is")
                    .fix(format!("Name its projection. If it is in the terrain's own coordinates, {OWN}.")))
            }
            _ if *self == Self::LonLat && (x.abs() > 360.0 || y.abs() > 90.0) => {
                Err(Error::input(format!("{x},{y} is not a longitude and a latitude")).fix(format!(
                    "Give the longitude first. If the file is in the terrain's own coordinates, {OWN}."
                )))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_feature_has_its_parts_its_line_and_its_frame() {
        let text = r#"{"features": [
            {"type": "Feature", "geometry": null, "properties": {"name": " ", "NAME": "a", "kind": null}},

            {"type": "Feature", "properties": null, "geometry": {"type": "GeometryCollection", "geometries": [
                {"type": "MultiPoint", "coordinates": [[1, 2, 9], [3, 4]]},
                {"type": "LineString", "coordinates": [[5, 6], [7, 8]]}
            ], "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}}}
        ], "type": "FeatureCollection", "crs": "map"}"#;
        let [first, second] = &read(text).unwrap()[..] else { panic!("there are two") };
        assert_eq!((first.line, &first.frame, first.shapes.len()), (2, &Frame::Map, 0));
        assert_eq!((first.property("name"), first.property("kind")), (Some(&"a".into()), None));
        assert_eq!((second.line, &second.frame), (4, &Frame::LonLat));
        let line = Shape::Line(vec![[5.0, 6.0], [7.0, 8.0]]);
        assert_eq!(second.shapes, [Shape::Point([1.0, 2.0]), Shape::Point([3.0, 4.0]), line]);
    }

    #[test]
    fn a_fault_has_its_line() {
        for (feature, words) in [
            (r#"{"type": "Point", "coordinates": [1]}"#, "not GeoJSON"),
            (r#"{"type": "Point", "coordinates": [1, NaN]}"#, "not finite"),
            ("// none", "comments"),
            (r#"{"type": "Circle", "coordinates": [1, 2]}"#, "Circle"),
            (r#"{"type": "FeatureCollection", "features": []}"#, "one list"),
            (r#"{"type": "Point", "coordinates": [1, 2], "crs": {"type": "link"}}"#, "no projection"),
        ] {
            let text = format!("{{\"type\": \"FeatureCollection\",\n\"features\": [\n{feature}]}}");
            let error = read(&text).err().unwrap();
            assert!(error.line() == Some(3) && error.to_string().contains(words), "{error}");
        }
    }
}
