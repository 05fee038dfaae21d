//! Well-known text: versions 1 and 2, and Esri's. `proj4wkt` reads the projection; units, heights, codes and
//! datums are read here, so that they are known even where the projection is not.

use std::fmt::{self, Display};

use proj4wkt::parser::{self, Attribute, Processor};

use super::codes;
use super::definition::{Definition, simple};
use super::globe::Globe;
use crate::terrain::Crs;
use crate::terrain::crs::is_near;
use crate::{Error, Result};

const PROJECTED: [&str; 3] = ["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: [&str; 7] =
    ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS", "BASEGEOGCRS", "BASEGEODCRS"];
const LOCAL: [&str; 3] = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
/// The parser calls itself for each bracket.
const MOST_DEPTH: i32 = 32;

/// `KEY[values, children]`. Quoted values keep their quotes.
struct Node {
    key: String,
    values: Vec<String>,
    children: Vec<Node>,
}

struct Tree;

impl<'a> Processor<'a> for Tree {
    type Err = std::io::Error;
    type Output = Node;

    fn process<I>(&self, key: &'a str, _depth: usize, attributes: I) -> std::io::Result<Node>
    where
        I: Iterator<Item = Attribute<'a, Node>>,
    {
        let mut node = Node { key: key.to_uppercase(), values: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Quoted(text) => node.values.push(format!("\"{text}\"")),
                Attribute::Number(word) | Attribute::Label(word) => node.values.push(word.to_owned()),
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

impl Node {
    fn text(&self, index: usize) -> &str {
        self.values.get(index).map_or("", |value| value.trim_matches('"'))
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.text(index).parse().ok()
    }

    fn all(&self, keys: &[&str]) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| keys.contains(&child.key.as_str()))
    }

    /// The first with one of these keys, at any depth.
    fn find(&self, keys: &[&str]) -> Option<&Self> {
        if keys.contains(&self.key.as_str()) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keys))
    }

    fn code(&self) -> Option<u32> {
        let mut ids = self.all(&["AUTHORITY", "ID"]);
        ids.find(|id| id.text(0).eq_ignore_ascii_case("EPSG"))?.text(1).parse().ok().map(codes::current)
    }

    /// In metres or radians: its own, or else that of its first axis.
    fn unit(&self) -> Option<f64> {
        // A polar map's axis also holds a meridian, which has a unit of its own.
        let unit = self.all(&UNITS).next().or_else(|| self.all(&["AXIS"]).next()?.all(&UNITS).next())?;
        // Some files name a foot, but give it the size of a metre.
        let is_foot = unit.values.first().is_some_and(|name| name.to_lowercase().contains("foot"));
        unit.number(1).filter(|&size| size.is_normal() && size > 0.0 && !(is_foot && size >= 1.0))
    }
}

/// What only people read is left out.
impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_kept = |child: &&Self| {
            !["USAGE", "REMARK", "SCOPE", "AREA"].iter().chain(&VERTICAL).any(|key| *key == child.key)
        };
        let children = self.children.iter().filter(is_kept).map(Self::to_string);
        write!(
            f,
            "{}[{}]",
            self.key,
            self.values.iter().cloned().chain(children).collect::<Vec<_>>().join(",")
        )
    }
}

pub(super) fn parse(text: &str) -> Result<Crs> {
    let wrong = |why: &str| {
        Error::input(format!("the projection's well-known text {why}"))
            .fix("Export it again, or name the projection with ‹crs›, by a code such as `EPSG:32611`.")
    };
    let mut depths = text.bytes().scan(0, |depth, byte| {
        *depth += i32::from(byte == b'[') - i32::from(byte == b']');
        Some(*depth)
    });
    // Esri writes a vertical system after the horizontal one, with nothing round the two.
    let root =
        depths.all(|depth| depth <= MOST_DEPTH).then(|| parser::parse(&format!("ROOT[{text}]"), &Tree).ok());
    let root = root.flatten().ok_or_else(|| wrong("is cut short or malformed"))?;
    let system = root.find(&[&PROJECTED[..], &GEOGRAPHIC, &LOCAL].concat());
    let system = system.ok_or_else(|| wrong("holds no system that a map can be in"))?;
    let unit = system.unit().ok_or_else(|| wrong("gives no unit for its coordinates"))?;
    let mut crs = if LOCAL.contains(&system.key.as_str()) {
        Crs::local(unit)
    } else {
        let (definition, code) = define(system, unit, &root).ok_or_else(|| wrong("gives no ellipsoid"))?;
        Crs::new(definition, code)?
    };
    crs.wkt = Some(
        root.find(&["BOUNDCRS"])
            .filter(|bound| bound.find(&VERTICAL).is_none())
            .unwrap_or(system)
            .to_string(),
    );
    let axes = || system.all(&["AXIS"]);
    Ok(match root.find(&VERTICAL) {
        Some(vertical) => {
            let is_down = |node: &Node| {
                node.text(1).eq_ignore_ascii_case("down")
                    || node.text(0) == "Direction" && node.number(1) < Some(0.0)
            };
            crs.with_heights(vertical.unit(), vertical.children.iter().any(is_down))
        }
        None => crs.with_heights(axes().nth(2).and_then(Node::unit), false),
    })
}

fn define(system: &Node, unit: f64, root: &Node) -> Option<(Definition, Option<u32>)> {
    let is_projected = PROJECTED.contains(&system.key.as_str());
    let name = simple(system.text(0));
    let is_web = ["pseudomercator", "webmercator"].iter().any(|web| name.replace('-', "").contains(web));
    if is_projected && is_web && name.starts_with("wgs") && is_near(unit, 1.0) {
        return Some((codes::definition(3857)?, Some(3857)));
    }
    let extension = system.all(&["EXTENSION"]).find(|extension| extension.text(0) == "PROJ4");
    if let Some(extension) = extension {
        return Some((Definition::parse(extension.text(1)), system.code()));
    }
    let base = system.find(&GEOGRAPHIC)?;
    let read = |node: &Node| {
        proj4wkt::wkt_to_projstring(&node.to_string()).ok().map(|text| Definition::parse(&text))
    };
    let (own_datum, listed) = (read(base)?, system.code().and_then(codes::definition));
    let mut definition = match read(system) {
        Some(definition) if system.all(&["DERIVINGCONVERSION"]).next().is_none() => definition,
        _ if !is_projected => return None,
        _ => listed
            .clone()
            .unwrap_or_else(|| Definition::unknown(&system.to_string()).with_datum_of(&own_datum)),
    };
    if let Some(axes) = listed.as_ref().and_then(|listed| listed.get("axis")) {
        definition = definition.with("axis", axes);
    }
    let is_on_datum = definition.datum().is_like(&own_datum.datum());
    let datum_name = base.find(&["DATUM", "GEODETICDATUM", "ENSEMBLE"]).map_or("", |datum| datum.text(0));
    // Esri gives MGI one name, whether its longitudes count from Greenwich or from Ferro.
    let is_from_ferro = |code| code == 4312 && !is_projected && own_datum.get("pm").is_some();
    let named = codes::of_datum(datum_name).map(|code| if is_from_ferro(code) { 4805 } else { code });
    // Zones 48 and 54 of AGD66 reach outside the region for which that datum's shift holds.
    let is_outside = matches!(definition.plain().number("lon_0"), Some(105.0 | 141.0));
    let named = named.filter(|&code| code != 4202 || !is_outside);
    let base_code = base.code().or(named);
    let stated =
        base.find(&["TOWGS84"]).filter(|shift| (0..7).any(|at| shift.number(at).is_some_and(|by| by != 0.0)));
    if let Some(shift) = root.find(&["ABRIDGEDTRANSFORMATION"]).and_then(helmert) {
        definition = definition.with("towgs84", shift);
    } else if stated.is_none() && is_on_datum {
        let datum = listed.clone().or_else(|| base_code.and_then(codes::definition));
        definition =
            datum.iter().filter(|datum| datum.has_shift()).fold(definition, Definition::with_datum_of);
    }
    if !is_projected && definition.is_geographic() {
        let is_usual = is_near(unit.to_degrees(), 1.0) && definition.get("pm").is_none();
        return Some((
            definition.with("to_degree", unit.to_degrees()),
            system.code().or(base_code.filter(|_| is_usual)),
        ));
    }
    // An editor may change the unit and leave the code.
    let is_listed = listed.is_none_or(|listed| listed.unit_m().is_ok_and(|unit_m| is_near(unit_m, unit)));
    Some((definition.with_unit_m(unit), system.code().filter(|_| is_listed)))
}

/// The `towgs84` of a bound system, if it is a shift of three or seven numbers.
fn helmert(transformation: &Node) -> Option<String> {
    let method = simple(transformation.find(&["METHOD"])?.text(0));
    let numbers: Vec<f64> =
        transformation.all(&["PARAMETER"]).map(|by| by.number(1)).collect::<Option<_>>()?;
    let turn = if method.starts_with("coordinateframe") { -1.0 } else { 1.0 };
    match numbers[..] {
        [x, y, z] if method.starts_with("geocentrictranslation") => Some(format!("{x},{y},{z}")),
        [x, y, z, rx, ry, rz, scale] => {
            Some(format!("{x},{y},{z},{},{},{},{}", turn * rx, turn * ry, turn * rz, 1e6 * (scale - 1.0)))
        }
        _ => None,
    }
}

/// Version 1, with the projection as a PROJ string in the way that GDAL reads.
pub(super) fn of(globe: Option<&Globe>, unit_m: f64) -> String {
    let unit = format!("UNIT[\"{}\",{unit_m}]", if is_near(unit_m, 1.0) { "metre" } else { "unknown" });
    let Some(globe) = globe.filter(|globe| !globe.definition.is_unknown()) else {
        return format!("LOCAL_CS[\"unknown\",{unit}]");
    };
    let (definition, [a, b]) = (globe.definition.clone().without(&["vunits", "vto_meter"]), globe.radii_m);
    let flattening = if is_near(a, b) { 0.0 } else { a / (a - b) };
    let extension = format!("EXTENSION[\"PROJ4\",\"{}\"]", definition.to_string().replace('"', ""));
    let base = format!(
        "GEOGCS[\"unknown\",DATUM[\"unknown\",SPHEROID[\"unknown\",{a},{flattening}]],PRIMEM[\"Greenwich\",0],\
         UNIT[\"degree\",{}]",
        definition.unit_deg().to_radians()
    );
    if definition.is_geographic() {
        return format!("{base},{extension}]");
    }
    format!("PROJCS[\"unknown\",{base}],PROJECTION[\"custom_proj4\"],{unit},{extension}]")
}
