//! The ways in which planning can end, each with its route, its failure and its reason.

use super::{Outcome, words};
use crate::base::units::distance;
use crate::model::Direction;
use crate::route::{Course, Replay};
use crate::search::stamina::mission::{Mission, MissionStop};
use crate::terrain::Node;
use crate::{Cause, Failure, Limits, NavMesh};

pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub proved: bool,
    pub reason: String,
    /// The route that was tried; `replay` is the part of it that can be driven.
    pub nodes: Vec<Node>,
    pub replay: Replay,
    /// The call that the route was making for where it ends short.
    pub missed: Option<MissionStop>,
    pub gap: Option<f64>,
    /// If it is exhausted: the most that any stretch of `nodes` takes from a battery.
    pub dip_wh: f64,
}

/// Drives as much of a route as any stops allow.
fn drivable(mesh: &NavMesh, nodes: &[Node]) -> Replay {
    let course = Course::new(mesh, nodes);
    course.replay(&course.pick_stops().stops)
}

impl Verdict {
    pub fn new(outcome: Outcome, reason: String, nodes: Vec<Node>, replay: Replay) -> Self {
        Self { outcome, proved: false, reason, nodes, replay, missed: None, gap: None, dip_wh: f64::INFINITY }
    }

    fn proved(self) -> Self {
        Self { proved: true, ..self }
    }

    /// `stopped` is the limit, if any, that ended the search for a better route.
    pub fn reached(nodes: Vec<Node>, replay: Replay, gap: Option<f64>, stopped: Option<Cause>) -> Self {
        let cut_short = stopped.map_or_else(String::new, |cause| {
            format!(" The search for a better route {}.", words::stopped(cause))
        });
        Self {
            gap,
            ..Self::new(Outcome::Reached, words::reached(&replay.route) + &cut_short, nodes, replay).proved()
        }
    }

    pub fn exhausted(course: &Course, nodes: Vec<Node>) -> Self {
        let replay = course.replay(&course.pick_stops().stops);
        let reason = format!("Out of stamina after {}.", distance(replay.route.distance_m));
        Self {
            dip_wh: course.energy_profile().dip_wh,
            ..Self::new(Outcome::Exhausted, reason, nodes, replay).proved()
        }
    }

    /// For a search that takes no heed of stamina.
    pub fn exhausted_on_one_route(course: &Course, nodes: Vec<Node>) -> Self {
        let verdict = Self::exhausted(course, nodes);
        let reason =
            format!("On this route, stamina runs out after {}.", words::end_of(&verdict.replay.route));
        Self { proved: false, reason, ..verdict }
    }

    pub fn exhausted_in_one_order(course: &Course, nodes: Vec<Node>) -> Self {
        let reason = "Stamina runs out in the order of waypoints that was tried, and there are too many to try every order.";
        Self {
            outcome: Outcome::Undecided,
            proved: false,
            reason: reason.to_owned(),
            ..Self::exhausted(course, nodes)
        }
    }

    pub fn undecided(mesh: &NavMesh, nodes: Vec<Node>, cause: Cause, limits: &Limits) -> Self {
        let mut replay = drivable(mesh, &nodes);
        let limit = match cause {
            Cause::TimeLimit => Some(limits.time.as_secs_f64()),
            Cause::WorkLimit => Some(limits.work as f64),
            _ => None,
        };
        replay.failure = Some(Failure { cause, index: replay.route.path.len() - 1, value: None, limit });
        Self::new(Outcome::Undecided, words::undecided(cause), nodes, replay)
    }

    pub fn cannot_start(mesh: &NavMesh, start: Node, cause: Cause) -> Self {
        let reason = format!("No route: the start is on {}.", words::obstacle(cause));
        Self::new(Outcome::Blocked, reason, vec![start], drivable(mesh, &[start])).proved()
    }

    /// For a call at a cell that has lost its ground.
    pub fn cannot_call(mesh: &NavMesh, mission: &Mission, call: MissionStop) -> Self {
        let name = words::call(call, mesh.terrain().grid.cell(mission.node(call)));
        let reason = format!("No route: {name} is on {}.", words::obstacle(Cause::NoGround));
        let mut replay = drivable(mesh, &[mission.start]);
        replay.failure = Some(Failure::new(Cause::NoGround.into(), 0));
        Self {
            missed: Some(call),
            ..Self::new(Outcome::Blocked, reason, vec![mission.start], replay).proved()
        }
    }

    /// `nodes` leads to the reachable cell nearest to the call that was missed.
    pub fn blocked(mesh: &NavMesh, mission: &Mission, nodes: Vec<Node>, missed: MissionStop) -> Self {
        let (grid, nearest, target) = (&mesh.terrain().grid, nodes[nodes.len() - 1], mission.node(missed));
        let (from, to) = (grid.cell(nearest), grid.cell(target));
        // A move that gets nearer still ends on a cell that is not reached, so it cannot be allowed.
        let is_closer = |way: &Direction| {
            let ([cols, rows], ahead) =
                (way.shift(), [to.col.cmp(&from.col) as i32, to.row.cmp(&from.row) as i32]);
            [0, ahead[0]].contains(&cols) && [0, ahead[1]].contains(&rows)
        };
        let run_m = |node: Node| grid.run_m(node, to);
        let ways = Direction::each(mesh.moves().bits()).filter(is_closer);
        let violations = ways.filter_map(|way| {
            Some((run_m(mesh.neighbour(nearest, way)), mesh.rules().move_violation(nearest, way)?))
        });
        let (_, violation) =
            violations.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a nearer cell is not reached");
        let mut replay = drivable(mesh, &nodes);
        let failure = Failure::new(violation, replay.route.path.len() - 1);
        let flat = replay
            .failure
            .map(|_| format!(" Stamina runs out on the way there, after {}.", words::end_of(&replay.route)));
        replay.failure = replay.failure.or(Some(failure));
        let name = words::call(missed, to);
        let reason = match mesh.rules().obstacle(target) {
            Some(cause) => format!("No route: {name} is on {}.", words::obstacle(cause)),
            None => format!(
                "No route on the grid of {} directions: at {from}, {} short of {name}, the way on {}.",
                mesh.moves(),
                distance(run_m(nearest)),
                words::fault(&failure)
            ),
        };
        Self {
            missed: Some(missed),
            ..Self::new(Outcome::Blocked, reason + &flat.unwrap_or_default(), nodes, replay).proved()
        }
    }

    /// `obstacle` names a call that the path failed to make, and why the robot cannot stand there.
    pub fn of_simple_path(nodes: Vec<Node>, mut replay: Replay, obstacle: Option<(String, Cause)>) -> Self {
        if let Some((name, cause)) = obstacle {
            replay.failure = Some(Failure::new(cause.into(), replay.route.path.len() - 1));
            let reason = format!("No route: {name} is on {}.", words::obstacle(cause));
            return Self::new(Outcome::Blocked, reason, nodes, replay).proved();
        }
        let (outcome, state) = match replay.failure.map(|failure| failure.cause) {
            None => return Self::reached(nodes, replay, None, None),
            Some(Cause::Stamina) => (Outcome::Exhausted, "is out of stamina"),
            Some(Cause::DeadEnd) => (Outcome::Trapped, "is in a dead end"),
            Some(cause) => (Outcome::Undecided, words::stopped(cause)),
        };
        Self::new(
            outcome,
            format!("The simple path {state} after {}.", words::end_of(&replay.route)),
            nodes,
            replay,
        )
    }
}
