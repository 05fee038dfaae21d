//! A robot's battery.

use serde::{Deserialize, Serialize};

/// `reserve_wh ≤ start_wh ≤ capacity_wh`; the last two are infinite for a robot with no limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "a number carries its unit")]
pub(crate) struct Battery {
    pub capacity_wh: f64,
    pub start_wh: f64,
    pub reserve_wh: f64,
}

impl Battery {
    /// One that no route can drain.
    pub const ENDLESS: Self = Self { capacity_wh: 1e15, start_wh: 1e15, reserve_wh: 0.0 };
}
