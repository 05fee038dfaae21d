//! How a route is handed to an autopilot.

use serde::{Deserialize, Serialize};

use crate::base::names::named;

/// The firmware that a `.plan` file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Autopilot {
    /// Either of the others: only commands that both obey.
    #[default]
    Any,
    /// PX4's rovers.
    Px4,
    /// `ArduPilot`'s Rover, which can also turn to a heading.
    ArduPilot,
}

named!(Autopilot, "autopilot", { Any => "any", Px4 => "px4", ArduPilot => "ardupilot" });

/// The settings of a `.plan` file, for [`Report::thinned`](crate::Report::thinned).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Handoff {
    /// The firmware.
    pub autopilot: Autopilot,
    /// The most items; by default 500, which PX4 holds, or 700 for `ArduPilot`.
    pub max_items: Option<usize>,
    /// How near a waypoint counts as there; by default a quarter of a cell, and at most a metre.
    pub acceptance_m: Option<f64>,
}
