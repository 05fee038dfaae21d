//! What a user should know of the logs before trusting a fit: as an error where it would be wrong, else as a warning.

use super::log::Log;
use super::predict::{Window, total};
use super::report::Errors;
use super::samples::{Sample, Samples};
use crate::base::units::{duration, percent};
use crate::terrain::PLAIN;
use crate::{Error, Result, Robot};

/// Refuses a power or a slope whose sign is the other way round.
pub(super) fn check_signs(windows: &[Window]) -> Result<()> {
    let sums = |amount: fn(&Sample) -> f64| windows.iter().map(move |window| total(window, amount));
    if sums(|it| it.measured_j).sum::<f64>() <= 0.0 {
        return Err(Error::input("by these logs the robot draws no energy in all").fix(
            r#"If a draw is logged as negative, change its sign as in ‹columns.current_a = "-current_a"›."#,
        ));
    }
    // Whatever else differs between them, no robot takes half as much again to go down as to go up.
    let joules_per_m = |sign: f64| {
        let steep = windows
            .iter()
            .copied()
            .flatten()
            .filter(|it| it.is_under_way && sign * it.rise_m > 0.05 * it.run_m);
        let [joules, run_m] =
            steep.fold([0.0; 2], |[joules, run_m], it| [joules + it.steady_j, run_m + it.run_m]);
        (run_m >= 20.0).then_some(joules / run_m)
    };
    match joules_per_m(1.0).zip(joules_per_m(-1.0)) {
        Some((up, down)) if down > 1.5 * up.max(0.0) => Err(Error::input(
            "by these logs the robot draws far more downhill than uphill",
        )
        .fix(r#"A pitch must be positive with the nose up, and z upwards. Change a sign as in ‹columns.pitch_deg = "-pitch_deg"›."#)),
        _ => Ok(()),
    }
}

pub(super) fn of_logs(logs: &[Log], samples: &[Samples]) -> Vec<String> {
    let each = logs.iter().zip(samples).flat_map(|(Log { name, .. }, samples)| {
        let gap = (samples.gap_s > 3.0).then(|| {
            format!("{name}: {} are left out, as a sensor has no readings then.", duration(samples.gap_s))
        });
        let turns = (!samples.knows_turns).then(|| {
            format!("{name} has no heading and no positions, so its turns count as straight driving.")
        });
        let jump = samples.jumps_s.first().map(|&time_s| {
            format!("{name}: the position jumps, first after {}. The jumps are left out; empty any false positions.", duration(time_s))
        });
        gap.into_iter().chain(jump).chain(turns)
    });
    each.collect()
}

/// `given` is the profile before the fit, and `surfaces` are those of the logs.
pub(super) fn of_fit(
    given: &Robot,
    surfaces: &[String],
    errors: &Errors,
    margin_percent: f64,
) -> Vec<String> {
    let new = surfaces.iter().filter(|name| !given.suits(name)).map(|name| {
        format!("The profile had no surface `{name}`. It now has one, with the robot's own slope limits: lower them if need be.")
    });
    let closed = surfaces.iter().filter(|name| given.surface_model(name).is_ok_and(|it| !it.passable));
    let closed = closed.map(|name| format!("The logs drive on `{name}`, which the profile still forbids."));
    let is_open = |name: &&str| given.surface_model(name).is_ok_and(|it| it.passable);
    let unseen = [PLAIN].into_iter().chain(given.surface_names().filter(is_open));
    let unseen: Vec<&str> = unseen.filter(|name| !surfaces.iter().any(|own| own == name)).collect();
    let unseen = (!unseen.is_empty()).then(|| {
        format!(
            "No log is on {}. Their values are not fitted, and the margin does not cover them.",
            unseen.join(", ")
        )
    });
    let parts = (!errors.whole_drives).then(|| {
        "Parts of one drive agree better than drives on other days, so the margin may be too small. Log five drives or more, with two on each surface.".to_owned()
    });
    let poor = (errors.median > 0.25).then(|| {
        format!(
            "A median error of {} is poor. Check the mass, the units and the sensors' clocks.",
            percent(errors.median)
        )
    });
    let wide = (margin_percent > 100.0).then(|| {
        "The margin is so wide because the other drives predict one badly. Log more like the one with the lowest error.".to_owned()
    });
    new.chain(closed).chain(unseen).chain(parts).chain(poor).chain(wide).collect()
}
