//! What planning keeps in hand.
//!
//! A robot's surface models and battery hold the limits for planning, margins included, so that no search
//! knows of margins. The robot with its true limits is kept beside them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::surface::SurfaceModel;
use crate::{Error, Result};

pub(super) const SLOPE_KEY: &str = "margin.slope_deg";
pub(super) const ENERGY_KEY: &str = "margin.energy_wh";

/// How far plans keep inside a robot's limits: the profile's keys `margin.slope_deg` and `margin.energy_wh`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Margin {
    /// Taken off every incline limit, on every surface. A limit of 90° is no limit, and stays.
    pub slope_deg: f64,
    /// Kept on top of the reserve.
    pub energy_wh: f64,
}

impl Margin {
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

/// "3° on slope and 20 Wh on energy", less a part that is zero; or "none".
impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { slope_deg, energy_wh } = *self;
        match (slope_deg > 0.0, energy_wh > 0.0) {
            (true, true) => write!(f, "{slope_deg}° on slope and {energy_wh} Wh on energy"),
            (true, false) => write!(f, "{slope_deg}° on slope"),
            (false, true) => write!(f, "{energy_wh} Wh on energy"),
            (false, false) => f.write_str("none"),
        }
    }
}
