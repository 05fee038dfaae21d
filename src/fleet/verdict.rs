//! Has the checker replay a joint plan, and says how it ends.

use super::planner::Planner;
use super::timetable::Routes;
use super::{FleetReport, Journey, Method, check};
use crate::Outcome;
use crate::agent::words::stopped;
use crate::base::units::duration;

/// The most robots that a reason names.
const MOST_NAMED: usize = 10;

pub(super) fn report(planner: &Planner, method: Method, routes: &Routes) -> FleetReport {
    let members = &planner.members;
    let (mut robots, fault) = match check::replay(members, routes) {
        Ok(robots) => (robots, None),
        Err(fault) => {
            debug_assert!(false, "{fault}");
            (check::replay(members, &vec![None; members.len()]).expect("starts are apart"), Some(fault))
        }
    };
    let why = match (fault, planner.stopped) {
        (Some(fault), _) => format!("The checker refused the plan, in which {fault}."),
        (_, Some(cause)) => format!("The search {} before it found a way past the others.", stopped(cause)),
        _ => "No way past the others was found, though one may exist.".to_owned(),
    };
    for (journey, member) in robots.iter_mut().zip(members).filter(|(it, _)| it.outcome != Outcome::Reached) {
        (journey.outcome, journey.reason) =
            member.excuse.clone().unwrap_or((Outcome::Undecided, why.clone()));
    }
    let reached = || robots.iter().filter(|journey| journey.outcome == Outcome::Reached);
    let makespan_s = reached().map(Journey::arrival_s).fold(0.0, f64::max);
    let has = |&outcome: &Outcome| robots.iter().any(|journey| journey.outcome == outcome);
    let outcome = [Outcome::Blocked, Outcome::Exhausted, Outcome::Undecided]
        .into_iter()
        .find(has)
        .unwrap_or(Outcome::Reached);
    let reason = match (outcome, robots.len()) {
        (Outcome::Reached, 1) => format!("The robot reached its goal after {}.", duration(makespan_s)),
        (Outcome::Reached, count) => {
            format!("All {count} robots reached their goals, the last after {}.", duration(makespan_s))
        }
        (_, count) => {
            format!("{} of {count} robots reached their goals.{}", reached().count(), left_behind(&robots))
        }
    };
    let cut_short = planner.stopped.map(|cause| format!(" The search for a better plan {}.", stopped(cause)));
    FleetReport {
        warnings: Vec::new(),
        outcome,
        reason: reason + &cut_short.unwrap_or_default(),
        method,
        moves: members[0].mesh.moves(),
        makespan_s,
        sum_of_costs_s: reached().map(Journey::arrival_s).fold(0.0, |sum_s, time_s| sum_s + time_s),
        lower_bound_s: reached()
            .filter_map(|journey| journey.least_s)
            .fold(0.0, |sum_s, time_s| sum_s + time_s),
        robots,
    }
}

/// A sentence for each outcome but `Reached`, each with a space before it.
fn left_behind(robots: &[Journey]) -> String {
    let kinds = [
        (Outcome::Blocked, "Blocked, even alone"),
        (Outcome::Exhausted, "Out of stamina, even alone"),
        (Outcome::Undecided, "No plan was found for"),
    ];
    let sentence = |(outcome, lead): (Outcome, &str)| {
        let names: Vec<&str> =
            robots.iter().filter(|it| it.outcome == outcome).map(|it| it.name.as_str()).collect();
        let more = if names.len() > MOST_NAMED {
            format!(" and {} more", names.len() - MOST_NAMED)
        } else {
            String::new()
        };
        (!names.is_empty())
            .then(|| format!(" {lead}: {}{more}.", names[..names.len().min(MOST_NAMED)].join(", ")))
    };
    kinds.into_iter().filter_map(sentence).collect()
}
