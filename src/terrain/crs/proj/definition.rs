//! A system as a list of PROJ's parameters.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::terrain::crs::is_near;
use crate::{Error, Result};

/// The parameters that say which figure the coordinates are on, and where that lies.
const FIGURE: [&str; 8] = ["ellps", "a", "b", "rf", "f", "es", "e", "R"];
const SHIFT: [&str; 4] = ["datum", "towgs84", "nadgrids", REGIONAL];
/// Our own flag for a system whose one shift to WGS 84 is not good to 5 m over all of its area.
pub(crate) const REGIONAL: &str = "regional";
const IDLE: [&str; 7] = ["no_defs", "wktext", "type", "geoidgrids", "lon_wrap", "over", "title"];

/// Names and values; a flag's value is empty. Two are our own: [`REGIONAL`], and `to_degree`, the unit of a
/// geographic system.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Definition(BTreeMap<String, String>);

impl Definition {
    pub fn parse(text: &str) -> Self {
        let words = text.split_whitespace().map(|word| word.trim_start_matches('+'));
        let pairs = words.map(|word| word.split_once('=').unwrap_or((word, "")));
        let kept = pairs.filter(|(name, _)| !name.is_empty() && !IDLE.contains(name));
        // Of two with one name, the first counts.
        Self(kept.rev().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    /// A projection that cannot be computed. `method` tells it from others.
    pub fn unknown(method: &str) -> Self {
        Self::default().with("proj", "unknown").with("method", simple(method))
    }

    pub fn is_unknown(&self) -> bool {
        self.method() == "unknown"
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.parse().ok()
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    pub fn with_unit_m(self, unit_m: f64) -> Self {
        self.without(&["units"]).with("to_meter", unit_m)
    }

    /// On the figure and the datum of another system.
    pub fn with_datum_of(self, other: &Self) -> Self {
        let mut own = self.without(&FIGURE).without(&SHIFT);
        own.0.extend(other.datum().without(&["proj", "pm"]).0);
        own
    }

    /// The longitudes and latitudes that it is built on.
    pub fn datum(&self) -> Self {
        let mut datum = self.clone();
        datum.0.retain(|name, _| FIGURE.iter().chain(&SHIFT).chain(&["pm"]).any(|kept| kept == name));
        datum.with("proj", "longlat")
    }

    /// Whether it says how its datum lies to WGS 84.
    pub fn has_shift(&self) -> bool {
        SHIFT.iter().any(|name| self.0.contains_key(*name))
    }

    pub fn method(&self) -> &str {
        self.get("proj").unwrap_or_default()
    }

    pub fn is_geographic(&self) -> bool {
        matches!(self.method(), "longlat" | "latlong" | "lonlat" | "latlon")
    }

    pub fn unit_deg(&self) -> f64 {
        self.number("to_degree").filter(|unit_deg| !is_near(*unit_deg, 1.0)).unwrap_or(1.0)
    }

    pub fn unit_m(&self) -> Result<f64> {
        if self.is_geographic() {
            return Ok(1.0);
        }
        Ok(self.length_unit_m("units", "to_meter")?.unwrap_or(1.0))
    }

    pub fn height_unit_m(&self) -> Result<Option<f64>> {
        self.length_unit_m("vunits", "vto_meter")
    }

    fn length_unit_m(&self, named: &str, measured: &str) -> Result<Option<f64>> {
        let (text, unit_m) = match (self.get(measured), self.get(named)) {
            (Some(text), _) => (text, text.parse().ok()),
            (None, Some(name)) => (name, proj4rs::units::find_units(name).map(|unit| unit.to_meter)),
            (None, None) => return Ok(None),
        };
        unit_m.filter(|unit_m: &f64| unit_m.is_normal() && *unit_m > 0.0).map(Some).ok_or_else(|| {
            Error::input(format!("the projection's unit, `{text:.40}`, is not a length"))
                .fix("Give a unit such as `+units=m`, `+units=ft` or `+units=us-ft`.")
        })
    }

    /// The definition's projection alone, in one spelling: with no abbreviations, and nothing that is the default.
    pub fn plain(&self) -> Self {
        let mut plain = self.clone().without(&FIGURE).without(&SHIFT).without(&["vunits", "vto_meter"]);
        if let Some(zone) = self.number("zone").filter(|_| self.method() == "utm") {
            let northing = if self.get("south").is_some() { 1e7 } else { 0.0 };
            plain = plain.without(&["zone", "south"]).with("proj", "tmerc").with("lon_0", 6.0 * zone - 183.0);
            plain = plain.with("k", 0.9996).with("x_0", 5e5).with("y_0", northing);
        }
        if let Some(scale) = plain.0.remove("k_0") {
            plain = plain.with("k", scale);
        }
        if self.is_geographic() {
            plain = plain.with("proj", "longlat");
        }
        plain = plain.with_unit_m(self.unit_m().unwrap_or(f64::NAN));
        if let (Some(first), Some(second)) = (self.number("lat_1"), self.number("lat_2")) {
            plain = plain.with("lat_1", first.min(second)).with("lat_2", first.max(second));
        }
        plain.0.retain(|name, value| {
            let default = if ["k", "to_meter", "to_degree"].contains(&name.as_str()) { 1.0 } else { 0.0 };
            !value.parse().is_ok_and(|value| is_near(value, default))
        });
        plain
    }

    /// Whether the two have the same parameters, but for rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        let are_alike = |own: &str, other: &str| {
            own == other
                || matches!((own.parse(), other.parse()), (Ok(own), Ok(other)) if is_near(own, other))
        };
        self.0.keys().eq(other.0.keys())
            && self.0.values().zip(other.0.values()).all(|(own, other)| are_alike(own, other))
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+proj={}", self.method())?;
        self.0.iter().filter(|(name, _)| *name != "proj").try_for_each(|(name, value)| match value.as_str() {
            "" => write!(f, " +{name}"),
            value => write!(f, " +{name}={value}"),
        })
    }
}

/// A name with nothing that spellings differ in.
pub(super) fn simple(name: &str) -> String {
    let kept = name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter));
    kept.collect::<String>().to_lowercase()
}
