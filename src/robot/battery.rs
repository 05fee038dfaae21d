//! The stamina rule.

use serde::{Deserialize, Serialize};

/// Stamina this far below the reserve is still at it.
pub(crate) const SLACK_WH: f64 = 1e-9;

/// `reserve_wh ≤ start_wh ≤ capacity_wh`; the last two are infinite for a robot with no limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "a number carries its unit")]
pub(crate) struct Battery {
    pub capacity_wh: f64,
    pub start_wh: f64,
    pub reserve_wh: f64,
}

impl Battery {
    /// The stamina left after spending `energy_wh`, or `None` if that is below the reserve.
    /// Negative energy charges the battery, until it is full.
    #[inline]
    pub fn after(&self, stamina_wh: f64, energy_wh: f64) -> Option<f64> {
        let left_wh = (stamina_wh - energy_wh).min(self.capacity_wh);
        (left_wh >= self.reserve_wh - SLACK_WH).then_some(left_wh)
    }
}
