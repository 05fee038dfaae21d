//! What a step, a turn or work takes in length, time and energy. Every formula for that is in this file.
//!
//! [`Robot::effort`] is the rule. [`Lift`] and [`Losses`] give the same costs in the shifted form that searches add up,
//! and the vector kernel is tested equal to that.

use crate::robot::{JOULES_PER_WH, SurfaceModel};
use crate::{Robot, Work};

/// What a step or a move takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub length_m: f64,
    pub time_s: f64,
    pub energy_wh: f64,
    /// The length times the map's weight.
    pub cost: f64,
    /// The length times the penalty of a layer.
    pub penalty: f64,
}

impl Effort {
    /// The prices at which a cost is the energy, and nothing else.
    pub const ENERGY: Self = Self { length_m: 0.0, time_s: 0.0, energy_wh: 1.0, cost: 0.0, penalty: 0.0 };
    /// The prices at which it is the length.
    pub const LENGTH: Self = Self { length_m: 1.0, energy_wh: 0.0, ..Self::ENERGY };

    /// The cost of `amounts`, taking `self` as the price of one unit of each.
    #[inline]
    pub fn dot(self, amounts: Self) -> f64 {
        self.length_m * amounts.length_m
            + self.time_s * amounts.time_s
            + self.energy_wh * amounts.energy_wh
            + self.cost * amounts.cost
            + self.penalty * amounts.penalty
    }
}

impl std::ops::Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            length_m: self.length_m + other.length_m,
            time_s: self.time_s + other.time_s,
            energy_wh: self.energy_wh + other.energy_wh,
            cost: self.cost + other.cost,
            penalty: self.penalty + other.penalty,
        }
    }
}

impl std::ops::Mul<f64> for Effort {
    type Output = Self;

    #[inline]
    fn mul(self, times: f64) -> Self {
        Self {
            length_m: self.length_m * times,
            time_s: self.time_s * times,
            energy_wh: self.energy_wh * times,
            cost: self.cost * times,
            penalty: self.penalty * times,
        }
    }
}

/// A step as its cost depends on it. Resistance, pace, slip, weight and penalty are means over its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepMeasures {
    pub run_m: f64,
    pub rise_m: f64,
    pub rolling_resistance: f64,
    pub pace_spm: f64,
    /// Joules for each metre of length.
    pub slip_jpm: f64,
    pub weight: f64,
    pub penalty: f64,
}

impl StepMeasures {
    /// A step whose cells are still to be added with [`Self::over`].
    #[inline]
    pub fn new(run_m: f64, rise_m: f64) -> Self {
        Self {
            run_m,
            rise_m,
            rolling_resistance: 0.0,
            pace_spm: 0.0,
            slip_jpm: 0.0,
            weight: 0.0,
            penalty: 0.0,
        }
    }

    /// Adds a cell that has this share of the run.
    #[inline]
    #[must_use]
    pub fn over(self, share: f64, ground: &SurfaceModel) -> Self {
        Self {
            rolling_resistance: self.rolling_resistance + share * ground.rolling_resistance,
            pace_spm: self.pace_spm + share * ground.pace_spm,
            slip_jpm: self.slip_jpm + share * ground.slip_w * ground.pace_spm,
            weight: self.weight + share * ground.weight,
            penalty: self.penalty + share * ground.penalty,
            ..self
        }
    }
}

/// What the drive does in a step. No part is negative.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::struct_field_names, reason = "a number carries its unit")]
pub(crate) struct Traction {
    pub driving_j: f64,
    pub braking_j: f64,
    pub regen_j: f64,
}

impl Robot {
    #[inline]
    pub(crate) fn traction(&self, gravity_mps2: f64, step: StepMeasures) -> Traction {
        let work_j = self.mass_kg * gravity_mps2 * (step.rolling_resistance * step.run_m + step.rise_m);
        if work_j > 0.0 {
            let loss_j = if self.force_loss_per_n > 0.0 {
                self.force_loss_per_n * work_j * work_j / step.run_m
            } else {
                0.0
            };
            Traction { driving_j: work_j / self.drive_efficiency + loss_j, braking_j: 0.0, regen_j: 0.0 }
        } else {
            Traction {
                driving_j: 0.0,
                braking_j: -work_j * self.brake_draw,
                regen_j: -work_j * self.regen_efficiency,
            }
        }
    }

    #[inline]
    pub(crate) fn effort(&self, gravity_mps2: f64, step: StepMeasures) -> Effort {
        let StepMeasures { run_m, rise_m, pace_spm, slip_jpm, weight, penalty, .. } = step;
        let length_m = (run_m * run_m + rise_m * rise_m).sqrt();
        let Traction { driving_j, braking_j, regen_j } = self.traction(gravity_mps2, step);
        let paced_s = length_m * pace_spm;
        let time_s =
            if driving_j > self.max_drive_w * paced_s { driving_j / self.max_drive_w } else { paced_s };
        Effort {
            length_m,
            time_s,
            energy_wh: (driving_j + braking_j - regen_j + slip_jpm * length_m + self.idle_w * time_s)
                / JOULES_PER_WH,
            cost: length_m * weight,
            penalty: length_m * penalty,
        }
    }

    /// What a turn through one radian takes. A turn's effort grows in proportion to its angle.
    #[inline]
    pub(crate) fn turn_effort(&self, gravity_mps2: f64, ground: &SurfaceModel) -> Effort {
        let energy_wh = self.lift_wh(gravity_mps2) * ground.turn_resistance_m
            + (self.idle_w + ground.slip_w) * self.turn_pace_spr / JOULES_PER_WH;
        Effort { time_s: self.turn_pace_spr, energy_wh, ..Effort::default() }
    }

    /// What a step takes backwards.
    pub(crate) fn reverse_effort(&self, gravity_mps2: f64, step: StepMeasures) -> Effort {
        let [pace_spm, slip_jpm] =
            [step.pace_spm, step.slip_jpm].map(|it| it * self.reverse_slowness.unwrap_or(1.0));
        self.effort(gravity_mps2, StepMeasures { pace_spm, slip_jpm, ..step })
    }

    /// What work takes, less any turn to its heading.
    pub(crate) fn work_effort(&self, work: Work) -> Effort {
        let extra_wh = self.margin().draw_factor() * work.work_w * work.dwell_s / JOULES_PER_WH;
        Effort { time_s: work.dwell_s, energy_wh: self.idle_wh(work.dwell_s) + extra_wh, ..Effort::default() }
    }

    /// The energy that it takes to stand for some time.
    pub(crate) fn idle_wh(&self, time_s: f64) -> f64 {
        self.idle_w * time_s / JOULES_PER_WH
    }

    /// The energy that it takes to drive up one metre.
    pub(crate) fn lift_wh(&self, gravity_mps2: f64) -> f64 {
        self.mass_kg * gravity_mps2 / self.drive_efficiency / JOULES_PER_WH
    }
}

/// How some ground prices a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    /// The cost of a metre of length: distance, weight, penalty, time, idle power and slip.
    pub per_metre: f64,
    pub rolling_resistance: f64,
    pub pace_spm: f64,
}

impl Rate {
    /// The rate of some ground, where `prices` has the cost of one unit of each part of an effort.
    pub fn new(robot: &Robot, prices: Effort, ground: &SurfaceModel) -> Self {
        let [fixed, paced] = Self::parts(robot, prices, ground);
        Self {
            per_metre: fixed + paced,
            rolling_resistance: ground.rolling_resistance,
            pace_spm: ground.pace_spm,
        }
    }

    /// The part of the cost of a metre that does not depend on the pace, and the part that grows with it.
    pub fn parts(robot: &Robot, prices: Effort, ground: &SurfaceModel) -> [f64; 2] {
        let per_second = prices.time_s + prices.energy_wh * (robot.idle_w + ground.slip_w) / JOULES_PER_WH;
        [
            prices.length_m + prices.cost * ground.weight + prices.penalty * ground.penalty,
            per_second * ground.pace_spm,
        ]
    }
}

/// The cost of height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lift {
    /// The cost of driving up one metre.
    pub per_metre: f64,
    /// The part of that which braking down one metre does not win back.
    pub waste: f64,
}

impl Lift {
    pub fn new(robot: &Robot, gravity_mps2: f64, prices: Effort) -> Self {
        let per_metre = prices.energy_wh * robot.lift_wh(gravity_mps2);
        Self { per_metre, waste: per_metre * (1.0 - robot.drive_efficiency * robot.regen_efficiency) }
    }

    /// A step's cost, less `per_metre × rise` and any [`Losses`]. It is convex in run and rise, and grows with the run and each rate.
    #[inline]
    pub fn shifted_cost(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        let rolling_m = rate.rolling_resistance * run_m;
        let length_m = (run_m * run_m + rise_m * rise_m).sqrt();
        rate.per_metre * length_m + self.per_metre * rolling_m + self.waste * (-rolling_m - rise_m).max(0.0)
    }

    /// A step's true cost, less any [`Losses`].
    #[inline]
    pub fn cost(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        self.of_work(rate, run_m, rise_m) + rate.per_metre * (run_m * run_m + rise_m * rise_m).sqrt()
    }

    /// A lower bound on that which needs no square root: it takes the run for the length.
    #[inline]
    pub fn least_cost(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        self.of_work(rate, run_m, rise_m) + rate.per_metre * run_m
    }

    #[inline]
    fn of_work(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        let work_m = rate.rolling_resistance * run_m + rise_m;
        (self.per_metre * work_m).max((self.per_metre - self.waste) * work_m)
    }
}

/// What a large force, braking and the limit on power add to a step's cost. Work is counted in metres of lift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Losses {
    /// The cost of work times force, which is work over run.
    pub per_force: f64,
    pub per_braking: f64,
    /// The cost of a second by which the limit on power delays a step.
    pub per_second: f64,
    /// The seconds that work takes at full power, and those for work times force.
    pub work_pace: f64,
    pub force_pace: f64,
}

impl Losses {
    /// `None` if they cost nothing.
    pub fn new(robot: &Robot, gravity_mps2: f64, prices: Effort) -> Option<Self> {
        let (weight_n, per_joule) = (robot.mass_kg * gravity_mps2, prices.energy_wh / JOULES_PER_WH);
        let force_j = robot.force_loss_per_n * weight_n * weight_n;
        let losses = Self {
            per_force: per_joule * force_j,
            per_braking: per_joule * robot.brake_draw * weight_n,
            per_second: if robot.max_drive_w.is_finite() {
                prices.time_s + per_joule * robot.idle_w
            } else {
                0.0
            },
            work_pace: weight_n / robot.drive_efficiency / robot.max_drive_w,
            force_pace: force_j / robot.max_drive_w,
        };
        (losses.per_force + losses.per_braking + losses.per_second > 0.0).then_some(losses)
    }

    /// Their cost in a step. Braking is at the rolling resistance `braking`, so that a bound can take the one that
    /// makes it least, as `rate` makes the rest.
    #[inline]
    pub fn cost(self, rate: Rate, braking: f64, run_m: f64, rise_m: f64) -> f64 {
        let work_m = (rate.rolling_resistance * run_m + rise_m).max(0.0);
        let force_m = work_m * work_m / run_m.max(f64::MIN_POSITIVE);
        let paced_s = rate.pace_spm * (run_m * run_m + rise_m * rise_m).sqrt();
        self.per_force * force_m
            + self.per_braking * (-braking * run_m - rise_m).max(0.0)
            + self.per_second * (self.work_pace * work_m + self.force_pace * force_m - paced_s).max(0.0)
    }
}
