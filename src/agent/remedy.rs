//! What would mend a failure, one change at a time.

use std::fmt;

use super::Needs;
use crate::{Cell, Moves};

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
    /// [`Needs::charger`].
    Charger(Cell),
    /// [`Needs::extra_incline_deg`], and any [`Needs::extra_incline_capacity_wh`].
    ExtraInclineDeg(f64, Option<f64>),
}

impl Needs {
    /// Each remedy that was found, the cheapest first: a setting, a charge, a battery, a charger, another robot.
    pub fn remedies(&self) -> impl Iterator<Item = Remedy> + use<> {
        let all = [
            self.moves.map(Remedy::Moves),
            self.start_wh.map(Remedy::StartWh),
            self.capacity_wh.map(Remedy::CapacityWh),
            self.charger.map(Remedy::Charger),
            self.extra_incline_deg.map(|deg| Remedy::ExtraInclineDeg(deg, self.extra_incline_capacity_wh)),
        ];
        all.into_iter().flatten()
    }
}

/// What to ask in place of the question that failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// The moves to plan with.
    pub moves: Option<Moves>,
    /// Keys of the profile, with their values.
    pub set: Vec<(&'static str, f64)>,
    /// The extra incline in all, with what the robot had.
    pub extra_incline_deg: Option<f64>,
    /// The cell at which to add a charger.
    pub charger: Option<Cell>,
}

impl Remedy {
    /// The change that applies it. `added_deg` is the extra incline that the robot already has.
    pub fn change(self, robot: &crate::Robot, added_deg: f64) -> Change {
        const CAPACITY: &str = "stamina.capacity_wh";
        const START: &str = "stamina.start_wh";
        // A profile that states its starting charge keeps it, whatever the battery.
        let starts_full =
            |wh: f64| robot.to_builder().set(CAPACITY, wh).build().is_ok_and(|robot| robot.start_wh() >= wh);
        let battery = |wh| [(CAPACITY, wh)].into_iter().chain((!starts_full(wh)).then_some((START, wh)));
        match self {
            Self::Moves(moves) => Change { moves: Some(moves), ..Change::default() },
            Self::StartWh(wh) => Change { set: vec![(START, wh)], ..Change::default() },
            Self::CapacityWh(wh) => Change { set: battery(wh).collect(), ..Change::default() },
            Self::Charger(cell) => Change { charger: Some(cell), ..Change::default() },
            Self::ExtraInclineDeg(deg, capacity_wh) => Change {
                moves: None,
                charger: None,
                set: capacity_wh.into_iter().flat_map(battery).collect(),
                // The rounding only drops the noise of the sum.
                extra_incline_deg: Some(((deg + added_deg).min(90.0) * 1e9).round() / 1e9),
            },
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves(moves) => write!(f, "{moves} directions"),
            Self::StartWh(start_wh) => write!(f, "{start_wh} Wh at the start"),
            Self::CapacityWh(capacity_wh) => write!(f, "a full battery of {capacity_wh} Wh"),
            Self::Charger(cell) => write!(f, "one more charger, at {cell}"),
            Self::ExtraInclineDeg(extra_deg, capacity_wh) => {
                write!(f, "{extra_deg}° more on every incline limit")?;
                capacity_wh.iter().try_for_each(|&wh| write!(f, " and {}", Self::CapacityWh(wh)))
            }
        }
    }
}

/// Rounds up to four digits, or five where the first is 1, or to `most_step` if that is finer.
pub(super) fn round_up(value: f64, most_step: f64) -> f64 {
    if value <= 0.0 {
        return 0.0;
    }
    let places = (3.0 - (value / 2.0).log10().floor()).max(-most_step.log10().round()) as i32;
    let (scale, value) = (10_f64.powi(places.abs()), value * (1.0 + 1e-12));
    if places >= 0 { (value * scale).ceil() / scale } else { (value / scale).ceil() * scale }
}
