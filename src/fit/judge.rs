//! Sets predictions beside what was measured.

use super::holdout::Trial;
use super::log::Log;
use super::predict::{Predictor, Window, total};
use super::report::{Comparison, Errors, LogReport, WindowReport};
use super::samples::{Sample, Samples};
use super::series::quantile;
use crate::robot::JOULES_PER_WH;

/// A window with less run has no slope to speak of.
const LEAST_RUN_M: f64 = 0.5;

pub(super) fn windows(trial: &Trial, predictor: &Predictor) -> Vec<WindowReport> {
    let report = |window: &Window| {
        let wh = |joules: &dyn Fn(&Sample) -> f64| total(window, joules) / JOULES_PER_WH;
        let run_m = total(window, |it| it.run_m);
        WindowReport {
            energy: Comparison {
                log: trial.log,
                measured_wh: wh(&|it| it.measured_j),
                predicted_wh: wh(&|it| predictor.energy_j(it)),
                planned_wh: wh(&|it| predictor.planned_j(it)),
                regen_wh: wh(&|it| predictor.traction(it).regen_j),
            },
            slope_deg: (run_m >= LEAST_RUN_M)
                .then(|| total(window, |it| it.rise_m).atan2(run_m).to_degrees()),
            turning_dps: total(window, |it| it.turn_rad).to_degrees() / total(window, |it| it.time_s),
            surface: window[window.len() / 2].surface,
        }
    };
    trial.windows.iter().map(report).collect()
}

/// Sums up some trials, each with the margin that it is judged by.
pub(super) fn totals(
    logs: &[Log],
    samples: &[Samples],
    trials: &[(Comparison, f64)],
) -> (Vec<LogReport>, Errors) {
    let of_log = |(index, (log, samples)): (usize, (&Log, &Samples))| {
        let own = || trials.iter().filter(move |(trial, _)| trial.log == index);
        let sum: Comparison = own().map(|&(trial, _)| trial).sum();
        LogReport {
            file: log.name.clone(),
            measured_wh: sum.measured_wh,
            predicted_wh: sum.predicted_wh,
            upper_wh: own().map(|(trial, margin)| trial.upper_wh(*margin)).sum(),
            error: sum.error(),
            distance_m: total(&samples.all, Sample::length_m),
            time_s: total(&samples.all, |it| it.time_s),
            gap_s: samples.gap_s,
        }
    };
    let errors = || trials.iter().filter_map(|(trial, _)| trial.error());
    let errors = Errors {
        trials: trials.len(),
        whole_drives: trials.len() == logs.len(),
        median: quantile(errors().map(f64::abs), 0.5),
        bias: quantile(errors(), 0.5),
        within_margin: trials
            .iter()
            .filter(|(trial, margin)| trial.measured_wh <= trial.upper_wh(*margin))
            .count(),
    };
    (logs.iter().zip(samples).enumerate().map(of_log).collect(), errors)
}
