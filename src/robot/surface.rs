//! How a robot fares on one surface.

use serde::{Deserialize, Serialize};

/// A slope this much steeper than a limit, as a share of its tangent, is still at it.
const INCLINE_SLACK: f64 = 1e-5;

/// A robot's resistance, pace and limits on one surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SurfaceModel {
    pub passable: bool,
    pub rolling_resistance: f64,
    /// The torque that a turn takes, divided by the robot's weight.
    pub turn_resistance_m: f64,
    /// Seconds per metre.
    pub pace_spm: f64,
    /// The power that slipping wheels take, while the robot drives or turns.
    pub slip_w: f64,
    /// The map's own weight for it.
    pub weight: f64,
    /// What a metre adds to any objective.
    pub penalty: f64,
    pub incline: Incline,
}

/// Limits on climb, descent, side slope and the slope of the ground under a turn, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Incline {
    pub degrees: [f64; 4],
    /// The steepest allowed, slack included; infinite at 90°.
    pub tangents: [f64; 4],
}

impl Incline {
    pub const NONE: Self = Self { degrees: [90.0; 4], tangents: [f64::INFINITY; 4] };

    pub fn from_degrees(degrees: [f64; 4]) -> Self {
        let tangent = |deg: f64| {
            if deg < 90.0 { deg.to_radians().tan() * (1.0 + INCLINE_SLACK) } else { f64::INFINITY }
        };
        Self { degrees, tangents: degrees.map(tangent) }
    }

    /// The lowest limit that allows a slope with this tangent.
    pub fn least_deg(tangent: f64) -> f64 {
        (tangent / (1.0 + INCLINE_SLACK)).atan().to_degrees()
    }

    /// The stricter of the two on each count.
    #[inline]
    pub fn strictest(&self, other: &Self) -> Self {
        let min = |a: [f64; 4], b: [f64; 4]| std::array::from_fn(|i| if a[i] < b[i] { a[i] } else { b[i] });
        Self { degrees: min(self.degrees, other.degrees), tangents: min(self.tangents, other.tangents) }
    }
}
