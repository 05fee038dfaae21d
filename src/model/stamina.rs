//! The stamina rule, [`Battery::after`], and its sum over many steps, which searches add up.

use super::effort::Effort;
use crate::base::units::SLACK_WH;
use crate::robot::Battery;

/// What a run of steps does to any battery: all that the stamina rule needs to know of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(clippy::struct_field_names, reason = "a number carries its unit")]
pub(crate) struct EnergyProfile {
    /// The sum of the steps' energy.
    pub energy_wh: f64,
    /// The greatest sum over the first steps, over the last steps, and over any steps in a row.
    /// With no regeneration, all three are the whole sum.
    pub head_wh: f64,
    pub tail_wh: f64,
    pub dip_wh: f64,
}

impl EnergyProfile {
    /// One step. No run of steps with this sum is easier on a battery.
    #[inline]
    pub fn step(energy_wh: f64) -> Self {
        let spent_wh = energy_wh.max(0.0);
        Self { energy_wh, head_wh: spent_wh, tail_wh: spent_wh, dip_wh: spent_wh }
    }

    /// The one or two steps of a move.
    #[inline]
    pub fn of_move(first: Effort, second: Option<Effort>) -> Self {
        second
            .iter()
            .fold(Self::step(first.energy_wh), |profile, step| profile.then(Self::step(step.energy_wh)))
    }

    /// The profile of these steps, and then those of `next`.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            energy_wh: self.energy_wh + next.energy_wh,
            head_wh: self.head_wh.max(self.energy_wh + next.head_wh),
            tail_wh: next.tail_wh.max(self.tail_wh + next.energy_wh),
            dip_wh: self.dip_wh.max(next.dip_wh).max(self.tail_wh + next.head_wh),
        }
    }

    /// The profile of a turn that takes this energy, and then these steps.
    #[inline]
    pub fn after_turn(self, turn_wh: f64) -> Self {
        if turn_wh > 0.0 { Self::step(turn_wh).then(self) } else { self }
    }

    /// The profile of the same steps, last first.
    #[inline]
    pub fn reversed(self) -> Self {
        Self { head_wh: self.tail_wh, tail_wh: self.head_wh, ..self }
    }

    /// Whether a robot that sets out with this stamina keeps its reserve all the way.
    #[inline]
    pub fn is_affordable(&self, battery: &Battery, stamina_wh: f64) -> bool {
        battery.after(stamina_wh, self.head_wh).and(battery.after(battery.capacity_wh, self.dip_wh)).is_some()
    }

    /// The stamina at the end, if it is affordable.
    #[inline]
    pub fn left_wh(&self, battery: &Battery, stamina_wh: f64) -> f64 {
        (stamina_wh - self.energy_wh).min(battery.capacity_wh - self.tail_wh)
    }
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
