//! A profile as its user wrote it: dotted keys and their values, and the checks on them.
//!
//! Files, `--set` and code all set values through the one table here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::margin::{ENERGY_KEY, PERCENT_KEY, SLOPE_KEY};
use crate::{Error, Result};

/// The value of one key of a robot profile. Numbers, booleans and text convert to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Setting {
    /// A quantity, in the unit that its key names.
    Number(f64),
    /// `true` or `false`.
    Flag(bool),
    /// A name.
    Text(String),
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl From<f64> for Setting {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<bool> for Setting {
    fn from(value: bool) -> Self {
        Self::Flag(value)
    }
}

impl From<&str> for Setting {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

/// What a key may hold.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Text,
    Flag,
    Positive,
    NotNegative,
    Degrees,
    /// From 0 to 1.
    Share,
    PositiveShare,
    Gravity,
}

/// Positive quantities lie between this and its reciprocal, so that no product of them overflows.
const LARGEST: f64 = 1e12;

pub(super) const CAPACITY_KEY: &str = "stamina.capacity_wh";
pub(super) const DENSITY_KEY: &str = "stamina.wh_per_kg";
/// The capacity of the battery that `mass_kg` includes.
pub(super) const WEIGHED_KEY: &str = "stamina.weighed_wh";

const KEYS: [(&str, Kind); 31] = [
    ("name", Kind::Text),
    ("mass_kg", Kind::Positive),
    ("speed_mps", Kind::Positive),
    ("radius_m", Kind::NotNegative),
    ("footprint_m", Kind::NotNegative),
    ("step_m", Kind::NotNegative),
    ("height_m", Kind::Positive),
    ("turn_resistance_m", Kind::NotNegative),
    ("turn_rate_dps", Kind::Positive),
    ("turn_radius_m", Kind::NotNegative),
    ("reverse_speed_mps", Kind::Positive),
    ("rolling_resistance", Kind::NotNegative),
    ("gravity_mps2", Kind::Gravity),
    ("incline.climb_deg", Kind::Degrees),
    ("incline.descent_deg", Kind::Degrees),
    ("incline.side_deg", Kind::Degrees),
    ("incline.turn_deg", Kind::Degrees),
    (CAPACITY_KEY, Kind::Positive),
    (DENSITY_KEY, Kind::Positive),
    (WEIGHED_KEY, Kind::NotNegative),
    ("stamina.start_wh", Kind::NotNegative),
    ("stamina.reserve_wh", Kind::NotNegative),
    ("stamina.idle_w", Kind::NotNegative),
    ("stamina.drive_efficiency", Kind::PositiveShare),
    ("stamina.regen_efficiency", Kind::Share),
    ("stamina.max_drive_w", Kind::Positive),
    ("stamina.force_loss_per_kn", Kind::NotNegative),
    ("stamina.brake_draw", Kind::NotNegative),
    (SLOPE_KEY, Kind::Degrees),
    (PERCENT_KEY, Kind::NotNegative),
    (ENERGY_KEY, Kind::NotNegative),
];

const SURFACE_KEYS: [(&str, Kind); 9] = [
    ("passable", Kind::Flag),
    ("rolling_resistance", Kind::NotNegative),
    ("speed_factor", Kind::Positive),
    ("slip_w", Kind::NotNegative),
    ("turn_resistance_m", Kind::NotNegative),
    ("climb_deg", Kind::Degrees),
    ("descent_deg", Kind::Degrees),
    ("side_deg", Kind::Degrees),
    ("turn_deg", Kind::Degrees),
];

/// Builds a [`Robot`](crate::Robot) from the keys of a profile file, such as `stamina.capacity_wh` or
/// `surfaces.sand.climb_deg`. Nothing is checked until [`RobotBuilder::build`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct RobotBuilder {
    pub(super) values: BTreeMap<String, Setting>,
}

impl RobotBuilder {
    /// Sets a key, in place of any earlier value. With `stamina.wh_per_kg`, a second capacity changes the mass:
    /// `mass_kg` still holds for the first.
    pub fn set(mut self, key: &str, value: impl Into<Setting>) -> Self {
        if let Some(earlier) =
            self.values.insert(key.to_owned(), value.into()).filter(|_| key == CAPACITY_KEY)
        {
            self.values.entry(WEIGHED_KEY.to_owned()).or_insert(earlier);
        }
        self
    }

    /// Each key that is set, with its value.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&str, &Setting)> {
        self.values.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The profile with so many degrees added to each incline limit that it states, up to 90°.
    pub fn with_extra_incline(mut self, extra_deg: f64) -> Self {
        for (key, value) in &mut self.values {
            if let Setting::Number(deg) = value
                && [".climb_deg", ".descent_deg", ".side_deg", ".turn_deg"]
                    .iter()
                    .any(|limit| key.ends_with(limit))
            {
                *deg = (*deg + extra_deg).min(90.0);
            }
        }
        self
    }

    /// The incline limits that follow from other keys: an unstated side limit, and surfaces' limits that the
    /// robot's own tighten. Each comes with its key.
    pub(crate) fn implied_limits(&self) -> Vec<(String, f64)> {
        let own = |limit: &str| self.number(&format!("incline.{limit}")).or(self.number("incline.climb_deg"));
        let side = own("side_deg").filter(|_| self.number("incline.side_deg").is_none());
        let tightened = self.values.keys().filter_map(|key| {
            let limit = surface_key(key)?.1;
            let own_deg = own(limit).filter(|_| limit.ends_with("_deg") && limit != "turn_deg")?;
            (own_deg < self.number(key)?).then(|| (key.clone(), own_deg))
        });
        side.map(|deg| ("incline.side_deg".to_owned(), deg)).into_iter().chain(tightened).collect()
    }

    /// The lowest incline limit that is stated for plain ground or for one of these surfaces; 90 if there is none.
    pub(super) fn gentlest_deg(&self, surfaces: &[&str]) -> f64 {
        let applies = |key: &&String| match surface_key(key) {
            Some((surface, limit)) => limit.ends_with("_deg") && surfaces.contains(&surface),
            None => key.starts_with("incline."),
        };
        self.values.keys().filter(applies).filter_map(|key| self.number(key)).fold(90.0, f64::min)
    }

    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        match self.values.get(key) {
            Some(Setting::Number(value)) => Some(*value),
            _ => None,
        }
    }
}

/// Splits `surfaces.sand.climb_deg` into `sand` and `climb_deg`.
pub(crate) fn surface_key(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix("surfaces.")?.rsplit_once('.')
}

pub(super) fn check(key: &str, value: &Setting) -> Result<()> {
    let (name, table) = match surface_key(key) {
        Some(("plain", _)) => {
            return Err(Error::input("`plain` is ground on which the robot's own values apply")
                .fix("Set them at the top of the profile, or give this surface another name."));
        }
        Some((_, name)) => (name, &SURFACE_KEYS[..]),
        None => (key, &KEYS[..]),
    };
    let Some(&(_, kind)) = table.iter().find(|(known, _)| *known == name) else {
        return Err(Error::input(format!("a robot profile has no key `{key}`"))
            .suggest(name, table.iter().map(|(known, _)| *known)));
    };
    let wrong_type = |wanted: &str, fix: &str| Err(Error::input(format!("{key} must be {wanted}")).fix(fix));
    match (kind, value) {
        (Kind::Text, Setting::Text(_)) | (Kind::Flag, Setting::Flag(_)) => Ok(()),
        (Kind::Text, _) => wrong_type("text", "Put it in quotes."),
        (Kind::Flag, _) => wrong_type("true or false", "Write it in lower case, with no quotes."),
        (_, Setting::Number(number)) => check_range(key, kind, *number),
        _ => wrong_type("a number", "Write it with a decimal point, no unit and no quotes."),
    }
}

fn check_range(key: &str, kind: Kind, value: f64) -> Result<()> {
    let (range, rule) = match kind {
        Kind::Degrees => (0.0..=90.0, "an incline must be from 0 to 90"),
        Kind::Share => (0.0..=1.0, "an efficiency must be from 0 to 1"),
        Kind::PositiveShare => (1.0 / LARGEST..=1.0, "it must be above 0 and at most 1"),
        Kind::Gravity => (1.0 / LARGEST..=1000.0, "it must be above 0 and at most 1000"),
        Kind::Positive => (1.0 / LARGEST..=LARGEST, "it must be above 0, from 1e-12 to 1e12"),
        _ => (0.0..=LARGEST, "it must be from 0 to 1e12"),
    };
    if range.contains(&value) {
        return Ok(());
    }
    let fix = match kind {
        Kind::Degrees if value > 90.0 && value.is_finite() => {
            format!("Is it a percentage? {value}% is {:.1}°.", (value / 100.0).atan().to_degrees())
        }
        Kind::Share | Kind::PositiveShare if (5.0..=100.0).contains(&value) => {
            format!("Is it a percentage? Write {value}% as {}.", value / 100.0)
        }
        _ if range.contains(&-value) => "Leave out the minus sign.".to_owned(),
        _ => "Give a number in that range.".to_owned(),
    };
    Err(Error::input(format!("{key} is {value}, but {rule}")).fix(fix))
}
