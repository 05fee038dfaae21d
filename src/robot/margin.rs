//! What planning keeps in hand.
//!
//! A robot's surface models, draws and battery hold the values for planning, margins included, so that no search
//! knows of margins. The robot with its true limits is kept beside them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::surface::SurfaceModel;
use crate::{Error, Result};

pub(super) const SLOPE_KEY: &str = "margin.slope_deg";
pub(super) const ENERGY_KEY: &str = "margin.energy_wh";
pub(crate) const PERCENT_KEY: &str = "margin.energy_percent";

/// How far plans keep inside a robot's limits: the keys of the profile's `[margin]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Margin {
    /// Taken off every incline limit, on every surface. A limit of 90° is no limit, and stays.
    pub slope_deg: f64,
    /// Kept on top of the reserve.
    pub energy_wh: f64,
    /// Added to every draw on the battery, as a percentage of it. Regeneration stays as it is.
    pub energy_percent: f64,
}

impl Margin {
    /// The profile's keys, each with its value.
    pub(crate) fn keys(self) -> [(&'static str, f64); 3] {
        [(SLOPE_KEY, self.slope_deg), (ENERGY_KEY, self.energy_wh), (PERCENT_KEY, self.energy_percent)]
    }

    /// How many times its expected size a plan takes each draw to be.
    pub(crate) fn draw_factor(self) -> f64 {
        1.0 + self.energy_percent / 100.0
    }

    /// Whether nothing is kept.
    pub(crate) fn is_zero(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses a surface model, already tightened, on which no slope is left. `place` follows "on".
    pub(super) fn check_leaves_slope(
        self,
        surface_model: &SurfaceModel,
        place: impl fmt::Display,
    ) -> Result<()> {
        let limits =
            surface_model.incline.degrees.into_iter().zip(["climb", "descent", "side slope", "turn"]);
        let (left_deg, kind) = limits.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are several");
        if left_deg > 0.0 || self.slope_deg == 0.0 || !surface_model.passable {
            return Ok(());
        }
        // The rounding only drops the noise of the sum.
        let limit_deg = ((left_deg + self.slope_deg) * 1e9).round() / 1e9;
        Err(Error::input(format!(
            "{SLOPE_KEY} is {}, which leaves nothing of the {kind} limit of {limit_deg}° on {place}",
            self.slope_deg
        ))
        .fix("Give a smaller margin.")
        .for_key(SLOPE_KEY))
    }
}

/// "3° on slope and 8% and 20 Wh on energy", less any part that is zero; or "none".
impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { slope_deg, energy_wh, energy_percent } = *self;
        let parts = [(slope_deg, "° on slope"), (energy_percent, "%"), (energy_wh, " Wh")];
        let parts = parts.into_iter().filter(|&(value, _)| value > 0.0);
        let parts: Vec<_> = parts.map(|(value, unit)| format!("{value}{unit}")).collect();
        let on = if energy_percent > 0.0 || energy_wh > 0.0 { " on energy" } else { "" };
        if parts.is_empty() { f.write_str("none") } else { write!(f, "{}{on}", parts.join(" and ")) }
    }
}
