//! Plans one trip: checks it, runs its algorithm, and reports.

use std::time::Instant;

use super::remedy_search::RemedySearch;
use super::trip::RemediesWanted;
use super::verdict::Verdict;
use super::{Agent, Needs, Outcome, Report, Trip, Waypoint, choice, words};
use crate::base::Budget;
use crate::model::Heading;
use crate::navmesh::Metric;
use crate::route::{Course, PlannedStop};
use crate::search::Method;
use crate::search::simple::Walk;
use crate::search::stamina::Unlimited;
use crate::search::stamina::mission::{MOST_EXACT, Mission, MissionStop};
use crate::search::stamina::problem::{Candidate, Problem};
use crate::terrain::Node;
use crate::{Algorithm, Charge, Failure, NavMesh, Result};

impl Agent {
    /// Plans a trip. One that fails is an [`Outcome`], not an error.
    ///
    /// # Errors
    /// If an end or a waypoint is off the map or not on ground, the trip's settings make no sense, its
    /// algorithm does not suit the map, or a cycle of negative cost leaves no route the best.
    pub fn plan(&mut self, trip: &Trip) -> Result<Report> {
        trip.options.check()?;
        self.objective(trip.options.objective)?;
        let mission = mission(&self.mesh, trip)?;
        if self.mesh.robot().turn_radius_m > 0.0 {
            return self.plan_curves(trip, &mission);
        }
        let began = Instant::now();
        let (report, _) = self.plan_mission(trip, mission, None)?;
        super::smoothing::apply(&self.mesh, trip, report, began)
    }

    /// Plans a mission by a trip's settings, and also returns the whole route that was tried. With an `earlier`
    /// route it is a replan, which keeps that one if it can.
    pub(crate) fn plan_mission(
        &mut self,
        trip: &Trip,
        mut mission: Mission,
        earlier: Option<&Candidate>,
    ) -> Result<(Report, Vec<Node>)> {
        let (mesh, mut budget) = (&self.mesh, Budget::new(&trip.limits));
        let objective = self.objective(trip.options.objective)?;
        let metric = Metric::new(mesh, objective.prices());
        // Only A* mends a route, and the others would each go over the changed map first.
        let algorithm =
            if earlier.is_some() && trip.options.algorithm == Algorithm::Auto && !metric.is_negative() {
                Algorithm::AStar
            } else {
                choice::on_mesh(mesh, &metric, &trip.options)?
            };
        let groundless = mission.ground(|node| mesh.terrain().heights.is_ground(node));
        if trip.is_watched {
            budget.watch();
        }
        let mut problem = Problem::new(mesh, &mut self.search, &mut budget, mission)
            .minimising(objective, trip.options.charge);
        let mut given: Vec<usize> = (0..problem.mission.waypoints.len()).collect();

        let mut verdict = if let Some(cause) = mesh.rules().obstacle(problem.mission.start) {
            Verdict::cannot_start(mesh, &problem.mission, cause)
        } else if let Some(call) = groundless {
            Verdict::cannot_call(mesh, &problem.mission, call)
        } else if algorithm == Algorithm::Simple {
            simple_path(&mut problem, trip)
        } else {
            let method = Method { algorithm, heuristic: trip.options.heuristic, weight: trip.options.weight };
            searched(&mut problem, trip, method, &metric, &mut given, earlier)?
        };
        let explored =
            problem.budget.watched().into_iter().map(|node| mesh.terrain().grid.cell(Node(node))).collect();
        let (mission, least_wh) = (problem.mission, problem.least_wh);
        let mut remedy_search = RemedySearch {
            mesh,
            search: &mut self.search,
            budget: &mut budget,
            mission: &mission,
            stopped: None,
        };
        let needs = match verdict.outcome {
            _ if groundless.is_some() => Needs::default(),
            _ if !verdict.proved || mesh.rules().obstacle(mission.start).is_some() => Needs::default(),
            Outcome::Exhausted if trip.asks == RemediesWanted::Battery => Needs {
                capacity_wh: remedy_search.capacity_wh(&verdict.nodes, least_wh, verdict.dip_wh),
                ..Needs::default()
            },
            Outcome::Exhausted if trip.asks == RemediesWanted::Everything => {
                remedy_search.exhausted(&verdict.nodes)
            }
            Outcome::Blocked if trip.asks == RemediesWanted::Everything => remedy_search.blocked(),
            _ => Needs::default(),
        };
        verdict.reason.push_str(&words::margin(mesh.robot().margin(), verdict.outcome == Outcome::Reached));
        verdict.reason.push_str(&words::remedy(&needs, mesh.robot()));
        verdict.reason.extend(remedy_search.stopped.map(words::no_remedy));
        let tried = verdict.nodes.clone();
        let report = Report {
            algorithm: Some(algorithm),
            heuristic: trip.options.heuristic,
            objective: Some(objective),
            moves: Some(mesh.moves()),
            margin: mesh.robot().margin(),
            finish: trip.options.finish(),
            needs,
            expanded: budget.expanded,
            explored,
            ..report(mesh, &mission, &given, verdict)
        };
        Ok((report, tried))
    }
}

pub(crate) fn mission(mesh: &NavMesh, trip: &Trip) -> Result<Mission> {
    let terrain = mesh.terrain();
    let node = |role: &str, position| terrain.locate_as(role, position).map(|cell| terrain.grid.node(cell));
    let start = node("the start", &trip.start)?;
    let waypoints =
        (1..).zip(&trip.options.via).map(|(number, position)| node(&format!("waypoint {number}"), position));
    Ok(Mission {
        start,
        waypoints: waypoints.collect::<Result<_>>()?,
        is_free: trip.options.any_order && trip.options.via.len() <= MOST_EXACT,
        goals: trip.goals().map(|position| node("the goal", position)).collect::<Result<_>>()?,
        returns: trip.options.returns,
        home: start,
        headings: trip.options.headings(),
    })
}

/// A search with no limit on stamina, and then the stamina rule. `given` follows any change in the order of
/// the waypoints.
fn searched(
    problem: &mut Problem,
    trip: &Trip,
    method: Method,
    metric: &Metric,
    given: &mut Vec<usize>,
    earlier: Option<&Candidate>,
) -> Result<Verdict> {
    let (mesh, start) = (problem.mesh, problem.mission.start);
    let first = problem.mission.headings[0];
    let undecided = |nodes, cause| Ok(Verdict::undecided(mesh, (nodes, first), cause, &trip.limits));
    // With too many waypoints for every order, only one is planned, and proofs about it do not carry over.
    let mut least_in_any_order = None;
    if trip.options.any_order && !problem.mission.is_free {
        match problem.reorder() {
            Ok((order, least)) => (*given, least_in_any_order) = (order, Some(least)),
            Err(cause) => return undecided(vec![start], cause),
        }
    }
    let nodes = match problem.unlimited(method) {
        Ok(Unlimited::Route(nodes)) => nodes,
        Ok(Unlimited::Blocked { nodes, missed }) => {
            let verdict = Verdict::blocked(mesh, &problem.mission, nodes, missed);
            if !mesh.has_turn_limits() {
                return Ok(verdict);
            }
            let mut free =
                Problem::new(mesh, problem.search, problem.budget, problem.mission.clone()).for_any_route();
            return Ok(match (free.turning_freely(Method::astar(2.0)), least_in_any_order) {
                (Ok(Unlimited::Blocked { .. }), _) | (Err(_), None) => verdict,
                (Ok(Unlimited::Route(nodes)), None) => verdict.for_want_of_turns(&free.course(&nodes)),
                _ => verdict.in_one_order("A turn bars the way"),
            });
        }
        Ok(Unlimited::Unbounded(cycle)) => {
            return Err(choice::unbounded(&cycle, |&node| mesh.terrain().grid.cell(node).to_string())
                .fix("Raise the negative weights with ‹cell_weights›, or use ‹objective = \"distance\"›."));
        }
        Err(cause) => return undecided(vec![start], cause),
    };
    let course = problem.course(&nodes);
    problem.consider_course(&course, nodes.clone(), None);
    let is_bounded = method.bounds_cost(mesh, metric);
    let stopped = if matches!(method.algorithm, Algorithm::BreadthFirst | Algorithm::DepthFirst) {
        if problem.best.is_none() {
            return Ok(Verdict::exhausted_on_one_route(&course, nodes));
        }
        None
    } else if is_bounded && !metric.is_negative() {
        let gap = if metric.prices.energy_wh > 0.0 { 0.0 } else { trip.options.gap };
        problem.solve(gap.max(trip.options.weight - 1.0)).err()
    } else {
        problem.solve_anyhow().err()
    };
    if let Some(earlier) = earlier {
        problem.prefer(earlier);
    }
    problem.least = least_in_any_order.unwrap_or(problem.least);
    let gap = problem.gap().filter(|_| is_bounded);
    Ok(match (problem.best.take(), stopped) {
        (Some(plan), _) => {
            let mut verdict = Verdict::reached(plan.draft.nodes, plan.replay, gap, stopped);
            let loose = method.heuristic.filter(|_| !is_bounded);
            verdict.reason.extend(loose.map(|heuristic| words::overestimates(heuristic, mesh.moves())));
            verdict
        }
        (None, Some(cause)) => return undecided(nodes, cause),
        (None, None) if least_in_any_order.is_some() => {
            Verdict::exhausted(&course, nodes).in_one_order("Stamina runs out")
        }
        (None, None) => Verdict::exhausted(&course, nodes),
    })
}

/// The simple path, leg by leg, always to the nearest call that may come next.
fn simple_path(problem: &mut Problem, trip: &Trip) -> Verdict {
    let (mesh, mission) = (problem.mesh, &problem.mission);
    let mut walk = Walk::new(mesh, mission.start, mission.headings[0]);
    let (mut stuck, mut missed) = (None, None);
    for call in mission.greedy_calls(&[], |here, _, call| usable_run_m(mesh, here, mission.node(call))) {
        if let Err(violation) = walk.leg(mission.node(call), problem.budget) {
            (stuck, missed) = (Some(violation), Some(call));
            break;
        }
    }
    let [first, last] = mission.headings;
    let course = Course::new(mesh, &walk.nodes, [first, if stuck.is_none() { last } else { Heading::Free }]);
    let stops: Vec<_> = walk.stops.iter().map(|&index| PlannedStop::full(index)).collect();
    let mut replay = course.replay(&if trip.options.charge == Charge::Needed && stuck.is_none() {
        course.trim(&stops)
    } else {
        stops
    });
    replay.failure = replay.failure.or(stuck.map(|violation| Failure::new(violation, walk.nodes.len() - 1)));
    let obstacle = missed.and_then(|call| {
        let node = mission.node(call);
        Some((words::call(call, mesh.terrain().grid.cell(node)), mesh.rules().obstacle(node)?))
    });
    Verdict { missed, ..Verdict::of_simple_path(walk.nodes, replay, obstacle) }
}

/// The straight distance to a cell; infinite if the robot cannot stand there.
fn usable_run_m(mesh: &NavMesh, from: Node, to: Node) -> f64 {
    let grid = &mesh.terrain().grid;
    if mesh.rules().obstacle(to).is_some() { f64::INFINITY } else { grid.run_m(from, to) }
}

/// Adds to a verdict which calls its route makes, and which were still to come.
pub(crate) fn report(mesh: &NavMesh, mission: &Mission, given: &[usize], verdict: Verdict) -> Report {
    let cell = |call| mesh.terrain().grid.cell(mission.node(call));
    let driven = verdict.replay.route.path.len();
    let planned = mission.calls_on(&verdict.nodes);
    let made: Vec<MissionStop> = planned.iter().map(|&(call, _)| call).collect();
    let rest = mission.greedy_calls(&made, |here, _, call| {
        if Some(call) == verdict.missed { -1.0 } else { usable_run_m(mesh, here, mission.node(call)) }
    });
    let planned =
        planned.into_iter().map(|(call, index)| (call, Some(index).filter(|&index| index < driven)));
    let calls: Vec<(MissionStop, Option<usize>)> =
        planned.chain(rest.into_iter().map(|call| (call, None))).collect();
    let goal =
        calls.iter().find(|(call, _)| matches!(call, MissionStop::Goal(_))).expect("a mission has a goal").0;
    let waypoint = |&(call, index): &_| match call {
        MissionStop::Waypoint(place) => Some(Waypoint { cell: cell(call), given: given[place], index }),
        _ => None,
    };
    Report {
        waypoints: calls.iter().filter_map(waypoint).collect(),
        // A trip that fails in its last turn has made every call.
        heading_for: (calls.iter().find(|(_, index)| index.is_none()))
            .or(calls.last().filter(|_| verdict.replay.failure.is_some()))
            .map(|&(call, _)| cell(call)),
        proved: verdict.proved,
        optimality_gap: verdict.gap,
        ..Report::new(
            mesh,
            verdict.outcome,
            verdict.reason,
            [mesh.terrain().grid.cell(mission.start), cell(goal)],
            verdict.replay,
        )
    }
}
