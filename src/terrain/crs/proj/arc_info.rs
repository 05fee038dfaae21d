//! The older kind of `.prj` file, which has a keyword and a value on each line.

use super::codes;
use super::codes::US_FOOT_M;
use super::definition::Definition;
use crate::terrain::Crs;
use crate::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Crs> {
    let text = text.to_lowercase();
    let value = |key: &str| {
        text.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next() == Some(key)).then(|| words.next())?
        })
    };
    let number = |key: &str| value(key).and_then(|value| value.parse::<f64>().ok());
    // A number is how many units make a metre.
    let unit_m = |key: &str| match value(key)? {
        "meters" | "meter" | "metres" => Some(1.0),
        "feet" => Some(US_FOOT_M),
        _ => number(key).filter(|count| count.is_normal() && *count > 0.0).map(f64::recip),
    };
    let no_unit = || {
        Error::input("the projection names no unit that Hillwise knows")
            .fix("Name it with ‹crs›, by a code such as `EPSG:32611`.")
    };
    let datum = value("datum").or(value("spheroid")).and_then(codes::of_datum).and_then(codes::definition);
    let is_shifted = ["xshift", "yshift"].into_iter().filter_map(number).any(|shift| shift != 0.0);
    let definition = match (value("projection"), number("zone")) {
        (Some("geographic"), _) => {
            let unit_deg = match value("units") {
                Some("dd") | None => 1.0,
                Some("ds") => 1.0 / 3600.0,
                Some(_) => return Err(no_unit()),
            };
            Definition::parse("+proj=longlat").with("to_degree", unit_deg)
        }
        (Some("utm"), Some(zone)) if datum.is_some() && !is_shifted => {
            let utm = Definition::parse(if zone < 0.0 { "+proj=utm +south" } else { "+proj=utm" });
            utm.with("zone", zone.abs()).with_unit_m(unit_m("units").ok_or_else(no_unit)?)
        }
        _ => Definition::unknown(&text).with_unit_m(unit_m("units").ok_or_else(no_unit)?),
    };
    let definition = match datum {
        Some(datum) => definition.with_datum_of(&datum),
        // Any of the Earth's figures gives lengths, and one that is not WGS 84 has no degrees.
        None => definition.with("ellps", "WGS72"),
    };
    Ok(Crs::new(definition, None)?.with_heights(unit_m("zunits"), false))
}
