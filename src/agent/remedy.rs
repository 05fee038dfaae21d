//! What would mend a failure, one change at a time.

use std::fmt;

use super::Needs;
use crate::Moves;

/// One change that alone gets the robot there. It displays as a few words, with its number unrounded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Remedy {
    /// [`Needs::moves`].
    Moves(Moves),
    /// [`Needs::start_wh`].
    StartWh(f64),
    /// [`Needs::capacity_wh`].
    CapacityWh(f64),
    /// [`Needs::extra_incline_deg`].
    ExtraInclineDeg(f64),
}

impl Needs {
    /// Each remedy that was found, the cheapest first: a setting, then a charge, then another robot.
    pub(crate) fn remedies(&self) -> impl Iterator<Item = Remedy> + use<> {
        let all = [
            self.moves.map(Remedy::Moves),
            self.start_wh.map(Remedy::StartWh),
            self.capacity_wh.map(Remedy::CapacityWh),
            self.extra_incline_deg.map(Remedy::ExtraInclineDeg),
        ];
        all.into_iter().flatten()
    }
}

/// What to ask in place of the question that failed.
#[cfg(feature = "cli")]
pub(crate) enum Change {
    Moves(Moves),
    /// Keys of the profile, with their values.
    Set(Vec<(&'static str, f64)>),
    /// In all, with what the robot had.
    ExtraInclineDeg(f64),
}

#[cfg(feature = "cli")]
impl Remedy {
    /// `added_deg` is the extra incline that the robot already has.
    pub(crate) fn change(self, robot: &crate::Robot, added_deg: f64) -> Change {
        const CAPACITY: &str = "stamina.capacity_wh";
        const START: &str = "stamina.start_wh";
        // A profile that states its starting charge keeps it, whatever the battery.
        let starts_full =
            |wh: f64| robot.to_builder().set(CAPACITY, wh).build().is_ok_and(|robot| robot.start_wh() >= wh);
        match self {
            Self::Moves(moves) => Change::Moves(moves),
            Self::StartWh(wh) => Change::Set(vec![(START, wh)]),
            Self::CapacityWh(wh) if starts_full(wh) => Change::Set(vec![(CAPACITY, wh)]),
            Self::CapacityWh(wh) => Change::Set(vec![(CAPACITY, wh), (START, wh)]),
            // The rounding only drops the noise of the sum.
            Self::ExtraInclineDeg(deg) => {
                Change::ExtraInclineDeg(((deg + added_deg).min(90.0) * 1e9).round() / 1e9)
            }
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves(moves) => write!(f, "{moves} moves"),
            Self::StartWh(start_wh) => write!(f, "{start_wh} Wh at the start"),
            Self::CapacityWh(capacity_wh) => write!(f, "a full battery of {capacity_wh} Wh"),
            Self::ExtraInclineDeg(extra_deg) => write!(f, "{extra_deg}° more on every incline limit"),
        }
    }
}
