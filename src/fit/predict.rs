//! What the model says that a sample takes.

use super::samples::Sample;
use crate::model::{StepMeasures, Traction};
use crate::robot::{JOULES_PER_WH, SurfaceModel};
use crate::terrain::PLAIN;
use crate::{Result, Robot, RobotBuilder};

/// Some seconds of a drive, over which sensors that lag each other, and speeding up and slowing down, cancel out.
pub(super) type Window<'a> = &'a [Sample];

/// What a fit starts from.
pub(super) struct Basis<'a> {
    pub profile: RobotBuilder,
    pub surfaces: &'a [String],
    pub gravity_mps2: f64,
    /// The keys that are not to be fitted. One may leave out its tables.
    pub kept: &'a [String],
}

/// A robot with no margin, on the surfaces of some logs.
pub(super) struct Predictor {
    pub robot: Robot,
    pub grounds: Vec<SurfaceModel>,
    gravity_mps2: f64,
}

impl Basis<'_> {
    pub fn predictor(&self, profile: RobotBuilder) -> Result<Predictor> {
        let robot = profile.build()?.without_margin().clone();
        let grounds = self.surfaces.iter().map(|name| robot.surface_model(name)).collect::<Result<_>>()?;
        Ok(Predictor { robot, grounds, gravity_mps2: self.gravity_mps2 })
    }

    pub fn is_plain(&self, surface: usize) -> bool {
        self.surfaces[surface] == PLAIN
    }

    /// The profile's key for a value of a surface.
    pub fn key(&self, surface: usize, name: &str) -> String {
        if self.is_plain(surface) {
            name.to_owned()
        } else {
            format!("surfaces.{}.{name}", self.surfaces[surface])
        }
    }

    pub fn keeps(&self, key: &str) -> bool {
        self.kept.iter().any(|kept| is_named(key, kept))
    }
}

impl Predictor {
    fn step(&self, sample: &Sample) -> StepMeasures {
        StepMeasures::new(sample.run_m, sample.rise_m).over(1.0, &self.grounds[sample.surface])
    }

    pub fn traction(&self, sample: &Sample) -> Traction {
        self.robot.traction(self.gravity_mps2, self.step(sample))
    }

    /// The joules of a sample, in the time that it took. A log cannot tell a robot that stands from one whose wheels
    /// spin, so slip counts throughout.
    pub fn energy_j(&self, sample: &Sample) -> f64 {
        let (ground, Traction { driving_j, braking_j, regen_j }) =
            (&self.grounds[sample.surface], self.traction(sample));
        let turn = self.robot.turn_effort(self.gravity_mps2, ground) * sample.turn_rad;
        let rest_j = (self.robot.idle_w + ground.slip_w) * (sample.time_s - turn.time_s);
        driving_j + braking_j - regen_j + turn.energy_wh * JOULES_PER_WH + rest_j
    }

    /// The same, but at the profile's own speed where the robot is under way, as a plan would have it.
    pub fn planned_j(&self, sample: &Sample) -> f64 {
        if !sample.is_under_way {
            return self.energy_j(sample);
        }
        let turn = self.robot.turn_effort(self.gravity_mps2, &self.grounds[sample.surface]) * sample.turn_rad;
        (self.robot.effort(self.gravity_mps2, self.step(sample)) + turn).energy_wh * JOULES_PER_WH
    }
}

pub(super) fn total(window: Window, amount: impl Fn(&Sample) -> f64) -> f64 {
    window.iter().map(amount).sum()
}

/// Whether `name` is a key, with or without its tables.
pub(super) fn is_named(key: &str, name: &str) -> bool {
    key.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
