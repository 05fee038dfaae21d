//! One way of being somewhere: what it has cost, and the stamina that it has or can still have.

use super::mission::Progress;
use crate::model::{EnergyProfile, GridPose, StopEffect};
use crate::robot::Battery;

/// Differences this small, as a share of the values, are the noise of adding in another order.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// What a stop at a charger costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Charging {
    Free,
    /// The time to fill the battery.
    Full,
    /// The time for what turns out to be needed (Baum, Dibbelt, Gemsa, Wagner and Zündorf, 2015).
    Needed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StaminaLabel {
    pub cost: f64,
    /// The stamina that `cost` has paid for.
    pub low_wh: f64,
    /// The stamina that it would have, had it stayed longer at the last charger, and that charger's price.
    pub top_wh: f64,
    pub cost_per_wh: f64,
    /// A bit for each tracked pickup that it has taken.
    pub taken: u64,
    pub pose: GridPose,
    pub progress: Progress,
}

impl StaminaLabel {
    pub fn new(pose: GridPose, progress: Progress, stamina_wh: f64) -> Self {
        Self { cost: 0.0, low_wh: stamina_wh, top_wh: stamina_wh, cost_per_wh: 0.0, taken: 0, pose, progress }
    }

    /// The label after a drive, in the same pose; `None` if stamina does not last.
    #[inline]
    pub fn drive(&self, battery: &Battery, profile: EnergyProfile, cost: f64) -> Option<Self> {
        if !profile.is_affordable(battery, self.top_wh) {
            return None;
        }
        let low_wh = self.low_wh.max(battery.reserve_wh + profile.head_wh).min(self.top_wh);
        Some(Self {
            cost: self.cost_of(low_wh) + cost,
            low_wh: profile.left_wh(battery, low_wh),
            top_wh: profile.left_wh(battery, self.top_wh),
            ..*self
        })
    }

    /// The label after a stop.
    pub fn stop(&self, battery: &Battery, effect: StopEffect, charging: Charging) -> Self {
        let (full_wh, price) = (battery.capacity_wh, effect.seconds_per_wh);
        match charging {
            _ if effect.is_single_use() => Self {
                low_wh: effect.most_after_wh(battery, self.low_wh),
                top_wh: effect.most_after_wh(battery, self.top_wh),
                ..*self
            },
            Charging::Free => Self { low_wh: full_wh, top_wh: full_wh, ..*self },
            Charging::Full => Self {
                cost: self.cost + price * (full_wh - self.low_wh),
                low_wh: full_wh,
                top_wh: full_wh,
                ..*self
            },
            Charging::Needed => {
                // It pays to stop at a slower charger only after taking all that the faster one could give.
                let low_wh = if self.cost_per_wh < price { self.top_wh } else { self.low_wh };
                let cost = self.cost_of(low_wh);
                Self {
                    cost,
                    low_wh: if price > 0.0 { low_wh } else { full_wh },
                    top_wh: full_wh,
                    cost_per_wh: price,
                    ..*self
                }
            }
        }
    }

    /// Whether it can have any stamina that `other` can for no more cost, with no fewer pickups left.
    /// Its cost is convex in the stamina, and the other's is linear, so the two ends decide.
    #[inline]
    pub fn dominates(&self, other: &Self, battery: &Battery) -> bool {
        let noise = 1e3 * NOISE * other.cost.abs();
        self.top_wh >= other.top_wh - NOISE * battery.capacity_wh
            && self.cost_of(other.low_wh) <= other.cost + noise
            && self.cost_of(other.top_wh) <= other.cost_of(other.top_wh) + noise
            && self.taken & !other.taken == 0
    }

    #[inline]
    fn cost_of(&self, stamina_wh: f64) -> f64 {
        self.cost + self.cost_per_wh * (stamina_wh - self.low_wh).max(0.0)
    }
}
