//! The losses of eight steps at once. Its plain twin is [`Losses::cost`].

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::model::Losses;

/// [`Losses`], with its costs in some unit.
#[derive(Clone, Copy)]
pub(super) struct VectorLosses {
    per_force: f32,
    per_braking: f32,
    pub per_second: f32,
    work_pace: f32,
    force_pace: f32,
}

impl VectorLosses {
    pub fn new(losses: Losses, unit: f64) -> Self {
        Self {
            per_force: (losses.per_force / unit) as f32,
            per_braking: (losses.per_braking / unit) as f32,
            per_second: (losses.per_second / unit) as f32,
            work_pace: losses.work_pace as f32,
            force_pace: losses.force_pace as f32,
        }
    }

    /// `work` and `braking` are not negative, `run` is positive, and `paced` is the time with no limit on power.
    #[inline(always)]
    pub fn cost<S: Simd>(&self, [work, braking]: [f32x8<S>; 2], run: f32x8<S>, paced: f32x8<S>) -> f32x8<S> {
        let force = work * work / run;
        let delay = (work * self.work_pace + force * self.force_pace - paced).max(0.0);
        force * self.per_force + braking * self.per_braking + delay * self.per_second
    }
}
