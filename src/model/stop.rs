//! What a stop does to stamina and to time. Searches and the replay know a resource only by its [`StopEffect`].

use crate::ResourceKind;
use crate::base::names::named;
use crate::robot::{Battery, JOULES_PER_WH};

/// How much a stop at a charger takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Charge {
    /// A stop fills the battery.
    #[default]
    Full,
    /// A stop takes only what the rest of the route needs, at the fastest chargers that it can.
    Needed,
}

named!(Charge, "way to charge", { Full => "full", Needed => "needed" });

/// What a stop gives, and how long that takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StopEffect {
    /// A finite amount is given whole and only once. An infinite one fills the battery, any number of times.
    pub gives_wh: f64,
    pub seconds_per_wh: f64,
}

/// The result of one stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refill {
    pub gained_wh: f64,
    pub time_s: f64,
    /// On leaving.
    pub stamina_wh: f64,
}

impl ResourceKind {
    #[inline]
    pub(crate) fn effect(self) -> StopEffect {
        match self {
            Self::Charger { power_w } => StopEffect {
                gives_wh: f64::INFINITY,
                seconds_per_wh: power_w.map_or(0.0, |power_w| JOULES_PER_WH / power_w),
            },
            Self::Pickup { energy_wh } => StopEffect::once(energy_wh),
            // What it takes depends on the robot: see `Robot::work_effort`.
            Self::Work(_) => StopEffect::once(0.0),
        }
    }
}

impl StopEffect {
    /// A stop that gives so much once, or takes it if that is negative.
    pub fn once(gives_wh: f64) -> Self {
        Self { gives_wh, seconds_per_wh: 0.0 }
    }

    /// Whether the resource is gone after one stop.
    #[inline]
    pub fn is_single_use(self) -> bool {
        self.gives_wh.is_finite()
    }

    /// Makes a stop that takes no more than `most_wh`, where the robot has that choice.
    pub fn apply(self, battery: &Battery, stamina_wh: f64, most_wh: f64) -> Refill {
        let room_wh = if battery.capacity_wh.is_finite() { battery.capacity_wh - stamina_wh } else { 0.0 };
        let gained_wh = room_wh.min(if self.is_single_use() { self.gives_wh } else { most_wh });
        let stamina_wh = (stamina_wh + gained_wh).min(battery.capacity_wh);
        Refill { gained_wh, time_s: gained_wh * self.seconds_per_wh, stamina_wh }
    }

    /// The stamina after a stop that takes all that fits.
    #[inline]
    pub fn most_after_wh(self, battery: &Battery, stamina_wh: f64) -> f64 {
        (stamina_wh + self.gives_wh).min(battery.capacity_wh)
    }

    /// The least stamina to arrive with, so as to leave with `leaving_wh`.
    pub fn least_before_wh(self, battery: &Battery, leaving_wh: f64) -> f64 {
        (leaving_wh - self.gives_wh).max(battery.reserve_wh)
    }
}
