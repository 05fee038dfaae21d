//! The result of a fit or a score.

use serde::Serialize;

use super::value::Value;
use crate::Robot;

/// A profile, and how well it predicts some logs. After a fit, every prediction is by a profile that was fitted
/// without that drive or that part of it. An error is (predicted − measured) / measured.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitReport {
    /// The fitted profile, with its margin; after a score, the given one.
    pub robot: Robot,
    /// Each value that was looked for; none after a score.
    pub values: Vec<Value>,
    /// In the order in which they were given.
    pub logs: Vec<LogReport>,
    /// The errors, summed up.
    pub errors: Errors,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    pub(crate) trials: Vec<Comparison>,
    pub(crate) windows: Vec<WindowReport>,
    /// The surfaces that the logs are on.
    pub(crate) surfaces: Vec<String>,
}

/// One log's energy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogReport {
    /// The log's name.
    pub file: String,
    /// The integral of the logged power.
    pub measured_wh: f64,
    /// For the motion and the time that were logged.
    pub predicted_wh: f64,
    /// The prediction with the margin. After a fit, that is the margin which the other trials call for.
    pub upper_wh: f64,
    /// `None` unless the robot drew energy.
    pub error: Option<f64>,
    /// Length along the slope.
    pub distance_m: f64,
    /// The time that the figures cover.
    pub time_s: f64,
    /// The time that they leave out, as a sensor has no readings.
    pub gap_s: f64,
}

/// The errors of some trials, each a drive or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Errors {
    /// How many trials there are.
    pub trials: usize,
    /// Whether each is a whole drive.
    pub whole_drives: bool,
    /// The median size of the errors.
    pub median: f64,
    /// The median error, with its sign.
    pub bias: f64,
    /// How many took no more than the prediction with the margin.
    pub within_margin: usize,
}

/// What some samples took, and what was predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub log: usize,
    pub measured_wh: f64,
    pub predicted_wh: f64,
    /// The prediction at the profile's own speeds.
    pub planned_wh: f64,
    /// What is taken off both for regeneration.
    pub regen_wh: f64,
}

/// A few seconds of a drive, for the charts of what the model misses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WindowReport {
    pub energy: Comparison,
    /// `None` if the robot hardly moves.
    pub slope_deg: Option<f64>,
    pub turning_dps: f64,
    pub surface: usize,
}

impl Comparison {
    pub fn error(&self) -> Option<f64> {
        (self.measured_wh > 0.0).then(|| self.predicted_wh / self.measured_wh - 1.0)
    }

    /// How many times the predicted draw was drawn, by the lower of the two predictions.
    pub fn ratio(&self) -> Option<f64> {
        let drawn_wh = self.predicted_wh.min(self.planned_wh) + self.regen_wh;
        (drawn_wh > 0.0).then(|| (self.measured_wh + self.regen_wh) / drawn_wh)
    }

    pub fn upper_wh(&self, margin_percent: f64) -> f64 {
        self.predicted_wh + (self.predicted_wh + self.regen_wh) * margin_percent / 100.0
    }
}

impl std::iter::Sum for Comparison {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, own| Self {
            log: own.log,
            measured_wh: sum.measured_wh + own.measured_wh,
            predicted_wh: sum.predicted_wh + own.predicted_wh,
            planned_wh: sum.planned_wh + own.planned_wh,
            regen_wh: sum.regen_wh + own.regen_wh,
        })
    }
}

impl FitReport {
    /// Whether the profile was only judged.
    pub fn is_score(&self) -> bool {
        self.values.is_empty()
    }
}
