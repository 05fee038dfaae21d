//! The ways in which planning can end, each with its route, its failure and its reason.

use super::{Outcome, words};
use crate::base::Violation;
use crate::base::units::distance;
use crate::model::{Direction, Heading};
use crate::route::{Course, Replay};
use crate::search::stamina::Candidate;
use crate::search::stamina::mission::{GridMission, GridSite, MissionStop};
use crate::search::stamina::unserved::Why;
use crate::terrain::Node;
use crate::{Cause, Failure, Limits, NavMesh};

pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub proved: bool,
    pub reason: String,
    /// The route that was tried; `replay` is the part of it that can be driven.
    pub route: Candidate,
    pub replay: Replay,
    /// The call that the route was making for where it ends short.
    pub missed: Option<MissionStop>,
    pub gap: Option<f64>,
    /// A lower bound on the cost of any route.
    pub least: Option<f64>,
    /// The waypoints that are known not to be servable, by their places as given.
    pub unserved: Vec<(usize, Why)>,
    /// If it is exhausted: the most that any stretch of `route` takes from a battery.
    pub dip_wh: f64,
}

/// Drives as much of a route as any stops allow.
fn drivable(mesh: &NavMesh, route: &Candidate, first: Heading) -> Replay {
    let course = route.course(mesh, [first, Heading::Free]);
    course.replay(&course.pick_stops().stops)
}

impl Verdict {
    pub fn new(outcome: Outcome, reason: String, route: Candidate, replay: Replay) -> Self {
        Self {
            outcome,
            proved: false,
            reason,
            route,
            replay,
            missed: None,
            gap: None,
            least: None,
            unserved: Vec::new(),
            dip_wh: f64::INFINITY,
        }
    }

    fn proved(self) -> Self {
        Self { proved: true, ..self }
    }

    /// `stopped` is the limit, if any, that ended the search for a better route.
    pub fn reached(route: Candidate, replay: Replay, gap: Option<f64>, stopped: Option<Cause>) -> Self {
        let cut_short = stopped.map_or_else(String::new, |cause| {
            format!(" The search for a better route {}.", words::stopped(cause))
        });
        Self {
            gap,
            ..Self::new(Outcome::Reached, words::reached(&replay.route) + &cut_short, route, replay).proved()
        }
    }

    pub fn exhausted(course: &Course, route: Candidate) -> Self {
        let replay = course.replay(&course.pick_stops().stops);
        let reason = format!("Out of stamina after {}.", distance(replay.route.distance_m));
        Self {
            dip_wh: course.energy_profile().dip_wh,
            ..Self::new(Outcome::Exhausted, reason, route, replay).proved()
        }
    }

    /// For a search that takes no heed of stamina.
    pub fn exhausted_on_one_route(course: &Course, route: Candidate) -> Self {
        let verdict = Self::exhausted(course, route);
        let reason =
            format!("On this route, stamina runs out after {}.", words::end_of(&verdict.replay.route));
        Self { proved: false, reason, ..verdict }
    }

    /// This failure as one that proves nothing about the orders of waypoints that were not tried.
    pub fn in_one_order(self, what: &str) -> Self {
        let reason = format!(
            "{what} in the order of waypoints that was tried, and there are too many to try every order."
        );
        Self { outcome: Outcome::Undecided, proved: false, reason, ..self }
    }

    /// This failure as one that is proved for every order.
    pub fn in_any_order(self, is_blocked: bool) -> Self {
        match self.outcome {
            Outcome::Exhausted if is_blocked => {
                Self { outcome: Outcome::Blocked, reason: "No route.".to_owned(), ..self }.proved()
            }
            _ => self.proved(),
        }
    }

    /// Says of a blocked trip that its turns are the cause. `free` is the route of a robot that could turn anywhere.
    pub fn for_want_of_turns(mut self, free: &Course) -> Self {
        if let Some(violation) =
            free.violation().filter(|_| self.replay.failure.is_some_and(|it| it.cause != Cause::Turn))
        {
            let (cell, fault) = (free.last_cell(), words::fault(&Failure::new(violation, 0)));
            self.reason = format!("{} Only turns bar the way round: at {cell}, it {fault}.", self.reason);
        }
        self
    }

    pub fn undecided(
        mesh: &NavMesh,
        (route, first): (Candidate, Heading),
        cause: Cause,
        limits: &Limits,
    ) -> Self {
        let mut replay = drivable(mesh, &route, first);
        let limit = match cause {
            Cause::TimeLimit => Some(limits.time.as_secs_f64()),
            Cause::WorkLimit => Some(limits.work as f64),
            _ => None,
        };
        replay.failure = Some(Failure { cause, index: replay.route.path.len() - 1, value: None, limit });
        Self::new(Outcome::Undecided, words::undecided(cause), route, replay)
    }

    pub fn cannot_start(mesh: &NavMesh, mission: &GridMission, cause: Cause) -> Self {
        let reason = format!("No route: the start is on {}.", words::obstacle(cause));
        let route = vec![mission.start].into();
        let replay = drivable(mesh, &route, mission.headings[0]);
        Self::new(Outcome::Blocked, reason, route, replay).proved()
    }

    /// For a call at a cell that has lost its ground.
    pub fn cannot_call(mesh: &NavMesh, mission: &GridMission, call: MissionStop) -> Self {
        let name = words::call(call, mesh.terrain().grid.cell(mission.node(call)));
        let reason = format!("No route: {name} is on {}.", words::obstacle(Cause::NoGround));
        let route = vec![mission.start].into();
        let mut replay = drivable(mesh, &route, mission.headings[0]);
        replay.failure = Some(Failure::new(Cause::NoGround.into(), 0));
        Self { missed: Some(call), ..Self::new(Outcome::Blocked, reason, route, replay).proved() }
    }

    /// `route` leads to the reachable cell nearest to the call that was missed.
    pub fn blocked(mesh: &NavMesh, mission: &GridMission, route: Candidate, missed: MissionStop) -> Self {
        let (grid, nearest, target) = (&mesh.terrain().grid, route.last(), mission.node(missed));
        let (from, to) = (grid.cell(nearest), grid.cell(target));
        // A move that gets nearer still ends on a cell that is not reached, so it cannot be allowed.
        let is_closer = |way: &Direction| {
            let ([cols, rows], ahead) =
                (way.shift(), [to.col.cmp(&from.col) as i32, to.row.cmp(&from.row) as i32]);
            [0, ahead[0]].contains(&cols) && [0, ahead[1]].contains(&rows)
        };
        let run_m = |node: Node| grid.run_m(node, to);
        let ways = Direction::each(mesh.moves().bits()).filter(is_closer);
        let [first, last] = mission.headings;
        let last = mission.work_site(missed).map_or(last, GridSite::heading);
        let (_, arrival, _) = route.turns(mesh, [first, Heading::Free]).last().expect("a route has a start");
        let violations = ways.filter_map(|way| {
            let next = mesh.neighbour(nearest, way);
            Some((run_m(next), Course::new(mesh, &[nearest, next], [arrival, Heading::Free]).violation()?))
        });
        let violation = if nearest == target {
            Course::new(mesh, &[nearest], [arrival, last]).violation()
        } else {
            // Where a move is open but for the turn to it, that turn is what stops the robot.
            let rank =
                |&(run_m, violation): &(f64, Violation)| (violation.cause != Cause::Turn, run_m.to_bits());
            violations.min_by_key(rank).map(|(_, violation)| violation)
        };
        let violation = violation.expect("the robot cannot get any nearer");
        let mut replay = drivable(mesh, &route, first);
        let failure = Failure::new(violation, replay.route.path.len() - 1);
        let flat = replay
            .failure
            .map(|_| format!(" Stamina runs out on the way there, after {}.", words::end_of(&replay.route)));
        replay.failure = replay.failure.or(Some(failure));
        let name = words::call(missed, to);
        let reason = match mesh.rules().obstacle(target) {
            Some(cause) => format!("No route: {name} is on {}.", words::obstacle(cause)),
            None if nearest == target => format!(
                "No route on the grid of {} directions ends with the heading: at {name}, the robot {}.",
                mesh.moves(),
                words::fault(&failure)
            ),
            None => format!(
                "No route on the grid of {} directions: at {from}, {} short of {name}, the way on {}.",
                mesh.moves(),
                distance(run_m(nearest)),
                words::fault(&failure)
            ),
        };
        Self {
            missed: Some(missed),
            ..Self::new(Outcome::Blocked, reason + &flat.unwrap_or_default(), route, replay).proved()
        }
    }

    /// `obstacle` names a call that the path failed to make, and why the robot cannot stand there.
    pub fn of_simple_path(route: Candidate, mut replay: Replay, obstacle: Option<(String, Cause)>) -> Self {
        if let Some((name, cause)) = obstacle {
            replay.failure = Some(Failure::new(cause.into(), replay.route.path.len() - 1));
            let reason = format!("No route: {name} is on {}.", words::obstacle(cause));
            return Self::new(Outcome::Blocked, reason, route, replay).proved();
        }
        let (outcome, state) = match replay.failure.map(|failure| failure.cause) {
            None => return Self::reached(route, replay, None, None),
            Some(Cause::Stamina) => (Outcome::Exhausted, "is out of stamina"),
            Some(Cause::DeadEnd) => (Outcome::Trapped, "is in a dead end"),
            Some(Cause::Turn) => (Outcome::Trapped, "cannot turn to the heading that it needs"),
            Some(cause) => (Outcome::Undecided, words::stopped(cause)),
        };
        Self::new(
            outcome,
            format!("The simple path {state} after {}.", words::end_of(&replay.route)),
            route,
            replay,
        )
    }
}
