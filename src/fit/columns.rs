//! What the columns of a log hold, and in which unit. A unit is never guessed: it is in a column's name.

use std::f64::consts::PI;

use crate::io::table::plain_name;
use crate::{Error, Result};

/// What a log may record. Values are in seconds, metres, radians, watts, volts and amperes, but places in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    Time,
    Power,
    Voltage,
    Current,
    X,
    Y,
    Lon,
    Lat,
    Speed,
    Heading,
    YawRate,
    Z,
    Pitch,
    Surface,
}

const DEGREE: f64 = PI / 180.0;
const FOOT_M: f64 = 0.3048;

/// The names of each quantity, the usual one first, and what turns their values into its unit.
#[rustfmt::skip]
const NAMES: [(Quantity, &[(&str, f64)]); 14] = [
    (Quantity::Time, &[("time_s", 1.0), ("time_ms", 1e-3), ("time_us", 1e-6), ("time_ns", 1e-9), ("time_min", 60.0)]),
    (Quantity::Power, &[("power_w", 1.0), ("power_kw", 1e3), ("power_mw", 1e-3)]),
    (Quantity::Voltage, &[("voltage_v", 1.0), ("voltage_mv", 1e-3)]),
    (Quantity::Current, &[("current_a", 1.0), ("current_ma", 1e-3)]),
    (Quantity::X, &[("x", 1.0), ("x_m", 1.0), ("x_cm", 0.01), ("x_mm", 1e-3), ("x_ft", FOOT_M)]),
    (Quantity::Y, &[("y", 1.0), ("y_m", 1.0), ("y_cm", 0.01), ("y_mm", 1e-3), ("y_ft", FOOT_M)]),
    (Quantity::Lon, &[("lon", 1.0), ("lon_deg", 1.0), ("lon_e7", 1e-7)]),
    (Quantity::Lat, &[("lat", 1.0), ("lat_deg", 1.0), ("lat_e7", 1e-7)]),
    (Quantity::Speed, &[("speed_mps", 1.0), ("speed_kmh", 1.0 / 3.6), ("speed_mph", 0.447_04), ("speed_kn", 1852.0 / 3600.0)]),
    (Quantity::Heading, &[("heading_deg", DEGREE), ("heading_rad", 1.0), ("yaw_deg", DEGREE), ("yaw_rad", 1.0)]),
    (Quantity::YawRate, &[("yaw_rate_dps", DEGREE), ("yaw_rate_radps", 1.0)]),
    (Quantity::Z, &[("z", 1.0), ("z_m", 1.0), ("z_cm", 0.01), ("z_mm", 1e-3), ("z_ft", FOOT_M), ("altitude_m", 1.0)]),
    (Quantity::Pitch, &[("pitch_deg", DEGREE), ("pitch_rad", 1.0)]),
    (Quantity::Surface, &[("surface", 1.0)]),
];

/// Headings that name a quantity, and no unit.
const BARE: [(&str, Quantity); 12] = [
    ("time", Quantity::Time),
    ("timestamp", Quantity::Time),
    ("datetime", Quantity::Time),
    ("power", Quantity::Power),
    ("voltage", Quantity::Voltage),
    ("current", Quantity::Current),
    ("speed", Quantity::Speed),
    ("heading", Quantity::Heading),
    ("yaw", Quantity::Heading),
    ("yawrate", Quantity::YawRate),
    ("altitude", Quantity::Z),
    ("pitch", Quantity::Pitch),
];

/// How to read logs whose columns have other names or units, and which of a bag's topics to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct LogOptions {
    pub(super) columns: Vec<(String, String)>,
    pub(super) topics: Vec<String>,
}

/// A column that is read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub index: usize,
    pub name: &'static str,
    pub quantity: Quantity,
    pub factor: f64,
}

impl LogOptions {
    /// The usual names, and a bag's one topic of each type.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the column `heading` as `name`, which gives its unit, as in `column("time_ms", "stamp")`. A `-` before
    /// the heading changes the sign of its values, and an empty heading leaves that quantity out.
    pub fn column(mut self, name: &str, heading: &str) -> Self {
        self.columns.push((name.trim().to_owned(), heading.trim().to_owned()));
        self
    }

    /// Reads this topic of a bag, in place of any others of its type.
    pub fn topic(mut self, topic: &str) -> Self {
        self.topics.push(topic.trim().to_owned());
        self
    }

    /// Whether a heading may be that of a log's column.
    pub(super) fn knows(&self, heading: &str) -> bool {
        let is_given = |(_, given): &(String, String)| !given.is_empty() && sign(given, heading).is_some();
        named(heading).is_some() || bare(heading).is_some() || self.columns.iter().any(is_given)
    }

    /// The quantities that are given a column or left out, each with its name, its factor and that heading.
    pub(super) fn given(&self) -> Result<Vec<(Source, &str)>> {
        let names = || NAMES.iter().flat_map(|(_, names)| names.iter().map(|&(name, _)| name));
        let sources = self.columns.iter().map(|(name, heading)| {
            let unknown = || Error::input(format!("a log has no column `{name}`")).suggest(name, names());
            Ok((named(name).ok_or_else(unknown)?, heading.as_str()))
        });
        sources.collect()
    }

    /// The columns to read, by their headings.
    pub(super) fn sources(&self, headings: &[&str]) -> Result<Vec<Source>> {
        let (given, mut sources) = (self.given()?, Vec::new());
        for &(source, wanted) in given.iter().filter(|(_, heading)| !heading.is_empty()) {
            let found =
                headings.iter().enumerate().filter_map(|(index, own)| Some((index, sign(wanted, own)?)));
            let before = sources.len();
            sources.extend(found.map(|(index, sign)| Source {
                index,
                factor: sign * source.factor,
                ..source
            }));
            if sources.len() == before {
                let cause = format!("there is no column `{wanted}` to read as {}", source.name);
                return Err(Error::input(cause).suggest(wanted, headings.iter().copied()));
            }
        }
        for (index, heading) in headings.iter().enumerate() {
            let is_free = |own: &Source| {
                given.iter().all(|(source, _)| source.quantity != own.quantity)
                    && sources.iter().all(|source| source.index != index)
            };
            let own = named(heading).filter(is_free);
            sources.extend(own.map(|own| Source { index, ..own }));
        }
        sources.sort_by_key(|source| source.quantity);
        if let Some([a, b]) = sources.windows(2).find(|pair| pair[0].quantity == pair[1].quantity) {
            let (first, second) = (headings[a.index], headings[b.index]);
            return Err(Error::input(format!("the columns `{first}` and `{second}` hold the same quantity"))
                .fix(format!("Choose one with ‹columns.{} = \"{first}\"›, or delete one.", a.name)));
        }
        Ok(sources)
    }

    /// Refuses a column that would be used if its unit were known.
    pub(super) fn check_units(&self, headings: &[&str], sources: &[Source]) -> Result<()> {
        let given = self.given()?;
        let is_settled = |quantity| {
            let stands_in = |other| match quantity {
                Quantity::Voltage | Quantity::Current => other == Quantity::Power,
                Quantity::Power => other == Quantity::Current,
                Quantity::Speed => matches!(other, Quantity::X | Quantity::Lon),
                Quantity::Heading | Quantity::YawRate => {
                    matches!(other, Quantity::Heading | Quantity::YawRate)
                }
                Quantity::Z | Quantity::Pitch => matches!(other, Quantity::Z | Quantity::Pitch),
                _ => false,
            };
            given.iter().any(|(source, _)| source.quantity == quantity)
                || sources.iter().any(|source| source.quantity == quantity || stands_in(source.quantity))
        };
        let unread =
            headings.iter().enumerate().filter(|&(index, _)| sources.iter().all(|it| it.index != index));
        let mut unitless = unread.filter_map(|(_, heading)| Some((heading, bare(heading)?)));
        let Some((heading, quantity)) = unitless.find(|&(_, quantity)| !is_settled(quantity)) else {
            return Ok(());
        };
        let names: Vec<_> = NAMES[quantity as usize].1.iter().map(|&(name, _)| name).collect();
        Err(Error::input(format!("the column `{heading}` does not give its unit")).fix(format!(
            "Give it with ‹columns.{} = \"{heading}\"›, or with {} in that place.",
            names[0],
            names[1..].join(" or ")
        )))
    }
}

impl Quantity {
    /// Its usual name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0].0
    }
}

/// The quantity of a heading that has no unit.
pub(super) fn bare(heading: &str) -> Option<Quantity> {
    let heading = squeezed(heading);
    BARE.iter().find(|&&(word, _)| word == heading).map(|&(_, quantity)| quantity)
}

fn named(heading: &str) -> Option<Source> {
    let heading = squeezed(heading);
    NAMES.iter().find_map(|&(quantity, names)| {
        let &(name, factor) = names.iter().find(|(name, _)| name.replace('_', "") == heading)?;
        Some(Source { index: 0, name, quantity, factor })
    })
}

/// `Speed (m/s)` becomes `speedmps`.
fn squeezed(heading: &str) -> String {
    let units = [("km/h", "kmh"), ("m/s", "mps"), ("°", "deg"), ("deg/s", "dps"), ("rad/s", "radps")];
    units.iter().fold(plain_name(heading), |text, (typed, name)| text.replace(typed, name)).replace('_', "")
}

/// 1 if `wanted` is this heading, and −1 if it is that with a minus before it.
fn sign(wanted: &str, heading: &str) -> Option<f64> {
    let is_it = |text: &str| text.eq_ignore_ascii_case(heading);
    is_it(wanted).then_some(1.0).or(wanted.strip_prefix('-').is_some_and(is_it).then_some(-1.0))
}
