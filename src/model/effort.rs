//! What a step or a turn takes in length, time and energy. Every formula for that is in this file.
//!
//! [`Robot::effort`] is the rule. [`Lift`] gives the same costs in the shifted form that searches add up, and the vector
//! kernel is tested equal to that.

use crate::Robot;
use crate::robot::{JOULES_PER_WH, SurfaceModel};

/// What a step or a move takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub length_m: f64,
    pub time_s: f64,
    pub energy_wh: f64,
    /// The length times the map's weight.
    pub cost: f64,
}

impl Effort {
    /// The cost of `amounts`, taking `self` as the price of one unit of each.
    #[inline]
    pub fn dot(self, amounts: Self) -> f64 {
        self.length_m * amounts.length_m
            + self.time_s * amounts.time_s
            + self.energy_wh * amounts.energy_wh
            + self.cost * amounts.cost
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
        }
    }
}

/// A step as its cost depends on it. Resistance, pace and weight are means over its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepMeasures {
    pub run_m: f64,
    pub rise_m: f64,
    pub rolling_resistance: f64,
    pub pace_spm: f64,
    pub weight: f64,
}

impl Robot {
    #[inline]
    pub(crate) fn effort(&self, gravity_mps2: f64, stride: StepMeasures) -> Effort {
        let StepMeasures { run_m, rise_m, rolling_resistance, pace_spm, weight } = stride;
        let length_m = (run_m * run_m + rise_m * rise_m).sqrt();
        let time_s = length_m * pace_spm;
        let work_j = self.mass_kg * gravity_mps2 * (rolling_resistance * run_m + rise_m);
        let drive_j =
            if work_j > 0.0 { work_j / self.drive_efficiency } else { work_j * self.regen_efficiency };
        Effort {
            length_m,
            time_s,
            energy_wh: (drive_j + self.idle_w * time_s) / JOULES_PER_WH,
            cost: length_m * weight,
        }
    }

    /// What a turn through one radian takes. A turn's effort grows in proportion to its angle.
    #[inline]
    pub(crate) fn turn_effort(&self, gravity_mps2: f64, ground: &SurfaceModel) -> Effort {
        let energy_wh =
            self.lift_wh(gravity_mps2) * ground.turn_resistance_m + self.idle_wh(self.turn_pace_spr);
        Effort { time_s: self.turn_pace_spr, energy_wh, ..Effort::default() }
    }

    /// What a step takes backwards, given what it takes forwards.
    pub(crate) fn reverse_effort(&self, forwards: Effort) -> Effort {
        let time_s = forwards.time_s * (self.reverse_slowness.unwrap_or(1.0) - 1.0);
        forwards + Effort { time_s, energy_wh: self.idle_wh(time_s), ..Effort::default() }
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

/// How one surface prices a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    /// The cost of a metre of length: distance, weight, time and idle power.
    pub per_metre: f64,
    pub rolling_resistance: f64,
}

impl Rate {
    /// The rate of some ground, where `prices` has the cost of one unit of each part of an effort.
    pub fn new(robot: &Robot, prices: Effort, ground: &SurfaceModel) -> Self {
        let per_second = prices.time_s + prices.energy_wh * robot.idle_w / JOULES_PER_WH;
        let per_metre = prices.length_m + prices.cost * ground.weight + per_second * ground.pace_spm;
        Self { per_metre, rolling_resistance: ground.rolling_resistance }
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

    /// A step's cost, less `per_metre × rise`. It is convex in run and rise, and grows with the run and each rate.
    #[inline]
    pub fn shifted_cost(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        let rolling_m = rate.rolling_resistance * run_m;
        let length_m = (run_m * run_m + rise_m * rise_m).sqrt();
        rate.per_metre * length_m + self.per_metre * rolling_m + self.waste * (-rolling_m - rise_m).max(0.0)
    }

    /// A lower bound on a step's true cost that needs no square root: it takes the run for the length.
    #[inline]
    pub fn least_cost(self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        let work_m = rate.rolling_resistance * run_m + rise_m;
        (self.per_metre * work_m).max((self.per_metre - self.waste) * work_m) + rate.per_metre * run_m
    }
}
