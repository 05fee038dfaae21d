//! What driving and stopping do to stamina, in a form that searches can add up.

use crate::ResourceKind;
use crate::robot::{Battery, Effort, JOULES_PER_WH};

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
        second.iter().fold(Self::step(first.energy_wh), |drain, step| drain.then(Self::step(step.energy_wh)))
    }

    /// These steps, and then those.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            energy_wh: self.energy_wh + next.energy_wh,
            head_wh: self.head_wh.max(self.energy_wh + next.head_wh),
            tail_wh: next.tail_wh.max(self.tail_wh + next.energy_wh),
            dip_wh: self.dip_wh.max(next.dip_wh).max(self.tail_wh + next.head_wh),
        }
    }

    /// The same steps, last first.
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

/// The seconds that a resource takes for each watt-hour that it gives.
pub(crate) fn seconds_per_wh(kind: ResourceKind) -> f64 {
    match kind {
        ResourceKind::Charger { power_w: Some(power_w) } => JOULES_PER_WH / power_w,
        _ => 0.0,
    }
}

/// The stamina that a stop gains: at a charger, no more than `most_wh`.
pub(crate) fn refill_wh(battery: &Battery, kind: ResourceKind, stamina_wh: f64, most_wh: f64) -> f64 {
    let room_wh = if battery.capacity_wh.is_finite() { battery.capacity_wh - stamina_wh } else { 0.0 };
    match kind {
        ResourceKind::Pickup { energy_wh } => room_wh.min(energy_wh),
        ResourceKind::Charger { .. } => room_wh.min(most_wh),
    }
}
