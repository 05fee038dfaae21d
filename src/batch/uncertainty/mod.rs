//! How the truth may differ from the map and the profile, and how plans fare when it does.

mod drive;
mod field;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const MOST_DRIVES: u32 = 1_000_000;
const MOST_ERROR_M: f64 = 1e4;
const MOST_LENGTH_M: f64 = 1e7;

/// The errors under which each reached plan of an experiment is driven again.
///
/// Each is the standard deviation of a normal error, and is 0 unless it is set. A drive follows the
/// plan's route and stops, and is judged by the robot's true limits, whatever [`Margin`](crate::Margin)
/// the plan kept. The experiment checks the values. `docs/batch.md` has the model.
///
/// ```
/// use hillwise::batch::Uncertainty;
///
/// let survey = Uncertainty::new().drives(200).height_error_m(0.5).correlation_length_m(60.0).mass_spread(0.1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Uncertainty {
    pub(crate) drives: u32,
    height_error_m: f64,
    correlation_length_m: Option<f64>,
    rolling_spread: f64,
    mass_spread: f64,
    charge_spread: f64,
}

impl Default for Uncertainty {
    fn default() -> Self {
        Self::new()
    }
}

impl Uncertainty {
    /// A hundred drives, with no errors yet.
    pub fn new() -> Self {
        Self {
            drives: 100,
            height_error_m: 0.0,
            correlation_length_m: None,
            rolling_spread: 0.0,
            mass_spread: 0.0,
            charge_spread: 0.0,
        }
    }

    /// How often each reached plan is driven, from 1 to a million.
    pub fn drives(mut self, drives: u32) -> Self {
        self.drives = drives;
        self
    }

    /// The error of each cell's height. It needs a [correlation length](Self::correlation_length_m).
    pub fn height_error_m(mut self, sigma_m: f64) -> Self {
        self.height_error_m = sigma_m;
        self
    }

    /// The height errors of cells `d` apart have the correlation `exp(−(d / length_m)²)`, to within
    /// 0.015. With 0, each cell has its own error.
    pub fn correlation_length_m(mut self, length_m: f64) -> Self {
        self.correlation_length_m = Some(length_m);
        self
    }

    /// The error of rolling resistance, as a share of it from 0 to 1. One factor serves all surfaces.
    pub fn rolling_spread(mut self, share: f64) -> Self {
        self.rolling_spread = share;
        self
    }

    /// The error of mass, as a share of it from 0 to 1.
    pub fn mass_spread(mut self, share: f64) -> Self {
        self.mass_spread = share;
        self
    }

    /// The error of the starting charge, as a share of the battery's capacity from 0 to 1.
    pub fn charge_spread(mut self, share: f64) -> Self {
        self.charge_spread = share;
        self
    }

    /// Each setting's key in the `[uncertainty]` table, its value, and its least and greatest values.
    fn table(&self) -> [(&'static str, f64, [f64; 2]); 6] {
        [
            ("drives", self.drives.into(), [1.0, MOST_DRIVES.into()]),
            ("height_error_m", self.height_error_m, [0.0, MOST_ERROR_M]),
            ("correlation_length_m", self.correlation_length_m.unwrap_or(0.0), [0.0, MOST_LENGTH_M]),
            ("rolling_spread", self.rolling_spread, [0.0, 1.0]),
            ("mass_spread", self.mass_spread, [0.0, 1.0]),
            ("charge_spread", self.charge_spread, [0.0, 1.0]),
        ]
    }

    /// The keys of the `[uncertainty]` table.
    pub(crate) fn keys() -> [&'static str; 6] {
        Self::new().table().map(|(key, ..)| key)
    }

    /// The uncertainty's entries in [`Manifest::settings`](super::Manifest::settings).
    pub(crate) fn settings(&self) -> [(String, String); 6] {
        // Adding zero turns −0 into 0.
        self.table().map(|(key, value, _)| (format!("uncertainty.{key}"), (value + 0.0).to_string()))
    }

    /// A reason to doubt that it is what the user meant.
    pub(crate) fn warning(&self) -> Option<String> {
        let errors = [self.height_error_m, self.rolling_spread, self.mass_spread, self.charge_spread];
        let warning = "the uncertainty has no height error and no spread, so every drive survives.";
        errors.iter().all(|&error| error == 0.0).then(|| warning.to_owned())
    }

    /// An error's key is that of the `[uncertainty]` table.
    pub(crate) fn check(&self) -> Result<()> {
        for (key, value, [least, most]) in self.table() {
            if !(least..=most).contains(&value) {
                let fix = if key.ends_with("spread") && (1.0..=100.0).contains(&value) {
                    format!("Is it a percentage? Write {value}% as {}.", value / 100.0)
                } else {
                    "Give a number in that range.".to_owned()
                };
                let cause = format!("uncertainty.{key} is {value}, but must be from {least} to {most}");
                return Err(Error::input(cause).fix(fix).for_key(key));
            }
        }
        if self.height_error_m > 0.0 && self.correlation_length_m.is_none() {
            return Err(Error::input("the height error has no correlation length, which decides how much it tilts the ground")
                .fix("Add ‹uncertainty.correlation_length_m›: the metres over which errors are alike, or 0 if each cell has its own.")
                .for_key("height_error_m"));
        }
        Ok(())
    }
}
