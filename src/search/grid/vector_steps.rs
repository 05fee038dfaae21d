//! The shifted costs of many steps at once. Its plain twins are [`Metric::cost`] and [`Losses::cost`].

use fearless_simd::prelude::*;

use crate::model::Losses;
use crate::navmesh::Metric;

/// The prices of a metric that are the same on all ground, in some unit.
#[derive(Clone, Copy)]
pub(super) struct VectorSteps {
    pub lift: f32,
    pub waste: f32,
    pub losses: Option<VectorLosses>,
}

#[derive(Clone, Copy)]
pub(super) struct VectorLosses {
    per_force: f32,
    per_braking: f32,
    per_second: f32,
    work_pace: f32,
    force_pace: f32,
}

impl VectorSteps {
    pub fn new(metric: &Metric, unit: f64) -> Self {
        let losses = |losses: Losses| VectorLosses {
            per_force: (losses.per_force / unit) as f32,
            per_braking: (losses.per_braking / unit) as f32,
            per_second: (losses.per_second / unit) as f32,
            work_pace: losses.work_pace as f32,
            force_pace: losses.force_pace as f32,
        };
        Self {
            lift: (metric.lift.per_metre / unit) as f32,
            waste: (metric.lift.waste / unit) as f32,
            losses: metric.losses.map(losses),
        }
    }

    /// `rates` are the cost per metre, the rolling resistance and the pace.
    #[inline(always)]
    pub fn cost<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        [run, length, fall]: [V; 3],
        rates: [V; 3],
    ) -> V {
        let [per_metre, rolling, pace] = rates;
        let rolling = rolling * run;
        let spare = fall - rolling;
        let braking = spare.max(0.0);
        let cost = per_metre * length + (rolling * self.lift + braking * self.waste);
        match &self.losses {
            None => cost,
            Some(losses) => cost + losses.cost([braking - spare, braking], run, pace * length),
        }
    }
}

impl VectorLosses {
    /// `work` and `braking` are not negative, `run` is positive, and `paced` is the time with no limit on power.
    #[inline(always)]
    pub fn cost<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        [work, braking]: [V; 2],
        run: V,
        paced: V,
    ) -> V {
        let force = work * work / run;
        let delay = (work * self.work_pace + force * self.force_pace - paced).max(0.0);
        force * self.per_force + braking * self.per_braking + delay * self.per_second
    }
}

/// The length of steps along their slope.
#[inline(always)]
pub(super) fn length<S: Simd, V: SimdFloat<S, Element = f32>>(run: V, rise: V) -> V {
    (run * run + rise * rise).sqrt()
}
