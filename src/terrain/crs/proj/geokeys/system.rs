//! From a GeoTIFF's keys to the system that they name or spell out.

use super::keys::{GEOGRAPHIC, GeoKeys, MODEL, PROJECTED, WKT_MARK};
use crate::terrain::Crs;
use crate::terrain::crs::is_near;
use crate::terrain::crs::proj::codes;
use crate::terrain::crs::proj::definition::{Definition, REGIONAL};
use crate::{Error, Result};

const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const ANGULAR_UNITS: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR: u16 = 2057;
const SEMI_MINOR: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS_84: u16 = 2062;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
pub(super) const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;

/// PROJ's parameters, each with the keys that writers put it in.
const PARAMETERS: [(&str, &[u16]); 9] = [
    ("lat_1", &[3078]),
    ("lat_2", &[3079]),
    ("lon_0", &[3095, 3084, 3080, 3088]),
    ("lat_0", &[3085, 3081, 3089]),
    ("x_0", &[3086, 3082, 3090]),
    ("y_0", &[3087, 3083, 3091]),
    ("k", &[3092, 3093]),
    ("alpha", &[3094]),
    ("gamma", &[3096]),
];

pub(super) fn read(keys: &GeoKeys) -> Result<Option<Crs>> {
    let listed = |key| keys.code(key).and_then(codes::definition);
    let has = |key| keys.short(key).is_some();
    let is_projected = match keys.short(MODEL) {
        Some(1) => Some(true),
        Some(2) => Some(false),
        Some(3) => return Crs::parse("+proj=geocent").map(Some),
        _ if has(PROJECTED) || has(PROJECTION) || has(METHOD) => Some(true),
        _ => has(GEOGRAPHIC).then_some(false),
    };
    let is_listed = is_projected.is_some_and(|is| listed(if is { PROJECTED } else { GEOGRAPHIC }).is_some());
    let wkt = keys.citations().find_map(|text| text.split_once(WKT_MARK)?.1.split('|').next());
    match wkt.filter(|_| !is_listed).map(Crs::parse) {
        Some(Ok(crs)) if is_projected.is_none_or(|is| is != crs.is_geographic()) => return Ok(Some(crs)),
        Some(Err(error)) if is_projected.is_none() => return Err(error),
        _ => {}
    }
    match is_projected {
        Some(true) => projected(keys).map(Some),
        Some(false) => geographic(keys).map(Some),
        None => Ok(unit_m(keys)?.map(Crs::local)),
    }
}

fn odd_unit(code: u32) -> Error {
    Error::input(format!("its coordinates are in the unit EPSG:{code}, which Hillwise does not know"))
        .fix("Give ‹crs› what `gdalsrsinfo -o proj4` prints for the file.")
}

fn unit_m(keys: &GeoKeys) -> Result<Option<f64>> {
    match keys.code(LINEAR_UNITS) {
        Some(code) => codes::length_unit_m(code).map(Some).ok_or_else(|| odd_unit(code)),
        None => Ok(keys.number(LINEAR_UNIT_SIZE).filter(|unit_m| unit_m.is_normal() && *unit_m > 0.0)),
    }
}

fn unit_deg(keys: &GeoKeys) -> Result<Option<f64>> {
    match keys.code(ANGULAR_UNITS) {
        // These are ways to write degrees.
        Some(9107 | 9108 | 9110) => Ok(Some(1.0)),
        Some(code) => codes::angle_unit_deg(code).map(Some).ok_or_else(|| odd_unit(code)),
        None => Ok(keys.number(ANGULAR_UNIT_SIZE).map(f64::to_degrees)),
    }
}

fn geographic(keys: &GeoKeys) -> Result<Crs> {
    let (datum, code) = (datum(keys), keys.code(GEOGRAPHIC));
    let definition = datum.unwrap_or_else(|| Definition::parse("+proj=longlat").with(REGIONAL, ""));
    let unit_deg = unit_deg(keys)?.unwrap_or(definition.unit_deg());
    let code = code.filter(|_| is_near(unit_deg, definition.unit_deg()));
    Crs::new(definition.with("to_degree", unit_deg), code)
}

/// The longitudes and latitudes that the system is built on, if the keys give at least their figure.
fn datum(keys: &GeoKeys) -> Option<Definition> {
    let is_geographic = |definition: &Definition| definition.is_geographic();
    let listed = keys.code(GEOGRAPHIC).and_then(codes::definition).filter(is_geographic);
    let mut datum = if let Some(listed) = listed {
        listed
    } else {
        // The older datums have the code of their geographic system, plus 2000.
        let by_datum = keys.code(DATUM).filter(|code| (6001..7000).contains(code));
        let by_datum = by_datum.and_then(|code| codes::definition(code - 2000)).filter(is_geographic);
        let datum = by_datum.map(|listed| listed.datum()).or_else(|| figure(keys))?;
        match keys.number(MERIDIAN_LONGITUDE).filter(|lon| *lon != 0.0) {
            _ if keys.code(MERIDIAN) == Some(8903) => datum.with("pm", "paris"),
            Some(lon) if is_near(lon, 2.337_229_17) => datum.with("pm", "paris"),
            Some(lon) => datum.with("pm", lon * unit_deg(keys).ok()?.unwrap_or(1.0)),
            None => datum,
        }
    };
    let shift = keys.numbers(TO_WGS_84).filter(|shift| matches!(shift.len(), 3 | 7));
    if let Some(shift) = shift.filter(|shift| shift.iter().any(|by| *by != 0.0)) {
        datum = datum
            .without(&[REGIONAL])
            .with("towgs84", shift.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    }
    Some(datum)
}

fn figure(keys: &GeoKeys) -> Option<Definition> {
    let degrees = Definition::parse("+proj=longlat");
    let Some(a) = keys.number(SEMI_MAJOR) else {
        // A system of which only the ellipsoid is known has that one's code, less 3000.
        let code = keys.code(ELLIPSOID).filter(|code| (7001..7060).contains(code))?;
        return codes::definition(code - 3000).filter(Definition::is_geographic);
    };
    Some(match (keys.number(SEMI_MINOR), keys.number(INVERSE_FLATTENING)) {
        (Some(b), _) if b > 0.0 => degrees.with("a", a).with("b", b),
        (_, Some(inverse)) if inverse > 0.0 => degrees.with("a", a).with("rf", inverse),
        _ => degrees.with("R", a),
    })
}

fn projected(keys: &GeoKeys) -> Result<Crs> {
    let code = keys.code(PROJECTED).map(codes::current);
    if let Some(listed) = code.and_then(codes::definition) {
        return match unit_m(keys).ok().flatten() {
            Some(unit_m) if !listed.is_geographic() && !is_near(unit_m, listed.unit_m()?) => {
                Crs::new(listed.with_unit_m(unit_m), None)
            }
            _ => Crs::new(listed, code),
        };
    }
    let (stated_m, datum) = (unit_m(keys)?, datum(keys));
    let speaks_of_feet =
        |text: &str| ["(ft", "_ft", "foot", "feet"].iter().any(|word| text.to_lowercase().contains(word));
    if stated_m.is_none() && keys.citations().any(speaks_of_feet) {
        return Err(Error::input(
            "its projection is not one that Hillwise knows, and only its name hints at feet",
        )
        .fix("Give ‹crs› what `gdalsrsinfo -o proj4` prints for the file."));
    }
    let unit_m = stated_m.unwrap_or(1.0);
    // Writers disagree on whether a projection's angles are in degrees or in the system's own unit.
    let is_in_degrees =
        unit_deg(keys).is_ok_and(|unit_deg| unit_deg.is_none_or(|unit_deg| is_near(unit_deg, 1.0)));
    let definition = method(keys, unit_m).filter(|_| datum.is_some() && is_in_degrees).unwrap_or_else(|| {
        Definition::unknown(&format!(
            "{:?}",
            ([PROJECTED, PROJECTION, METHOD].map(|key| keys.short(key)), &keys.doubles)
        ))
    });
    let definition = datum.iter().fold(definition, |definition, datum| {
        datum.get("pm").into_iter().fold(definition.with_datum_of(datum), |own, pm| own.with("pm", pm))
    });
    let crs = Crs::new(definition.with_unit_m(unit_m), code)?;
    Ok(if stated_m.is_some() { crs } else { crs.with_unit_unstated() })
}

/// The projection alone.
fn method(keys: &GeoKeys, unit_m: f64) -> Option<Definition> {
    match keys.code(PROJECTION) {
        Some(code @ 16_001..=16_060) => {
            return Some(Definition::parse("+proj=utm").with("zone", code - 16_000));
        }
        Some(code @ 16_101..=16_160) => {
            return Some(Definition::parse("+proj=utm +south").with("zone", code - 16_100));
        }
        _ => {}
    }
    let mut given = Definition::default();
    for (name, places) in PARAMETERS {
        let times = if matches!(name, "x_0" | "y_0") { unit_m } else { 1.0 };
        let value = places.iter().find_map(|&key| keys.number(key));
        given = value.into_iter().fold(given, |given, value| given.with(name, value * times));
    }
    let number = |name| given.number(name).unwrap_or(0.0);
    let (lat_0, lat_1, lon_0) = (number("lat_0"), number("lat_1"), number("lon_0"));
    let is_right = |name| given.number(name).is_none_or(|angle| is_near(angle, 90.0));
    let method = match keys.short(METHOD)? {
        1 => "tmerc".to_owned(),
        3 => format!("omerc +no_uoff +lonc={lon_0}"),
        9815 if is_right("alpha") && is_right("gamma") => "somerc".to_owned(),
        9815 => format!("omerc +lonc={lon_0}"),
        7 if given.get("lat_1").is_some() => format!("merc +lat_ts={lat_1}"),
        7 if lat_0 != 0.0 && is_near(given.number("k").unwrap_or(1.0), 1.0) => {
            format!("merc +lat_ts={lat_0} +lat_0=0")
        }
        7 => "merc".to_owned(),
        8 => "lcc".to_owned(),
        9 => format!("lcc +lat_1={lat_0}"),
        10 => "laea".to_owned(),
        11 => "aea".to_owned(),
        12 => "aeqd".to_owned(),
        13 => "eqdc".to_owned(),
        14 => "stere".to_owned(),
        15 if is_near(lat_0.abs(), 90.0) => "stere".to_owned(),
        15 => format!("stere +lat_ts={lat_0} +lat_0={}", 90f64.copysign(lat_0)),
        16 => "sterea".to_owned(),
        17 => format!("eqc +lat_ts={lat_1}"),
        18 => "cass".to_owned(),
        19 => "gnom".to_owned(),
        20 => "mill".to_owned(),
        21 => "ortho".to_owned(),
        22 => "poly".to_owned(),
        23 => "robin".to_owned(),
        24 => "sinu".to_owned(),
        27 => "tmerc +axis=wsu".to_owned(),
        28 => format!("cea +lat_ts={lat_1}"),
        _ => return None,
    };
    Some(Definition::parse(&format!("+proj={method} {given}")))
}
