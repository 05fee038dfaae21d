//! The lines under a summary that say what would mend a failure, each with the flags that apply it.

use crate::{Change, Outcome, Remedy, Report, Robot};

/// Each line starts with a line break, and is laid out like the summary's own. `added_deg` is the
/// `--extra-incline` that the robot already has.
pub fn lines(report: &Report, robot: &Robot, added_deg: f64) -> String {
    let remedies = report.needs.remedies().enumerate().map(|(index, remedy)| {
        let text = format!("{remedy}: {}", flags(remedy, robot, added_deg));
        (if index == 0 { "needs" } else { "or" }, text)
    });
    let why = if report.outcome == Outcome::Blocked {
        "where the way on is too steep, with no way round"
    } else {
        "where the mended route is lowest on stamina"
    };
    let place = report.needs.binds_at.map(|cell| ("binds at", format!("{cell}, {why}")));
    let skips = (report.outcome != Outcome::Reached && !report.unserved.is_empty())
        .then(|| ("or else", "leave out the waypoints that it cannot serve: --skip-unserved".to_owned()));
    remedies.chain(skips).chain(place).flat_map(|(label, text)| [format!("\n  {label:<9} "), text]).collect()
}

fn flags(remedy: Remedy, robot: &Robot, added_deg: f64) -> String {
    let Change { moves, set, extra_incline_deg, charger } = remedy.change(robot, added_deg);
    let moves = moves.map(|moves| format!("--moves {moves}"));
    let incline = extra_incline_deg.map(|deg| format!("--extra-incline {deg}"));
    let set = set.iter().map(|(key, value)| format!("--set {key}={value}"));
    moves
        .into_iter()
        .chain(incline)
        .chain(set)
        .chain(charger.map(|cell| format!("--charger {cell}")))
        .collect::<Vec<_>>()
        .join(" ")
}
