//! Plans one trip: checks it, runs its algorithm, and reports.

use std::time::Instant;

use super::explain::explain;
use super::verdict::Verdict;
use super::{Agent, Outcome, Report, Trip, Unserved, Waypoint, choice, words};
use crate::base::Budget;
use crate::model::Heading;
use crate::navmesh::Metric;
use crate::search::Method;
use crate::search::simple::Walk;
use crate::search::stamina::mission::{GridMission, GridSite, MOST_EXACT, MissionStop};
use crate::search::stamina::sorties::AnyOrder;
use crate::search::stamina::unserved::Why;
use crate::search::stamina::{Candidate, Problem, Unlimited};
use crate::terrain::Node;
use crate::{Algorithm, Cause, Charge, Failure, NavMesh, Result, Site, Stop};

impl Agent {
    /// Plans a trip. One that fails is an [`Outcome`], not an error.
    ///
    /// # Errors
    /// If an end or a waypoint is off the map or not on ground, the trip's settings make no sense, its
    /// algorithm does not suit the map, its work leaves more mass than the robot has, or a cycle of negative cost leaves no route the best.
    pub fn plan(&mut self, trip: &Trip) -> Result<Report> {
        trip.options.check()?;
        self.objective(trip.options.objective)?;
        if !trip.options.skip_unserved {
            return self.plan_to_goal(trip, &mission(&self.mesh, trip)?);
        }
        // Where the goal is a site that is left out, the one before takes its place.
        let (budget, mut trip, mut ends) = (Budget::new(&trip.limits), trip.clone(), Vec::new());
        loop {
            let whole = mission(&self.mesh, &trip)?;
            let mut report = self.plan_to_goal(&trip.clone().limits(budget.limits_left()), &whole)?;
            let last = report
                .unserved
                .pop_if(|site| Some(site.given) == whole.last_site && whole.may_skip(site.given));
            let Some(last) = last else {
                report.reason.push_str(&words::unserved(&ends, true));
                report.unserved.append(&mut ends);
                return Ok(report);
            };
            ends.insert(0, last);
            trip.options.waypoints.pop();
            trip.goal = trip.options.sites().last().map_or_else(|| trip.start.clone(), |site| site.at);
        }
    }

    fn plan_to_goal(&mut self, trip: &Trip, mission: &GridMission) -> Result<Report> {
        if self.mesh.robot().turn_radius_m > 0.0 {
            return self.plan_curves(trip, mission);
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
        mission: &GridMission,
        earlier: Option<&Candidate>,
    ) -> Result<(Report, Candidate)> {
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

        if trip.is_watched {
            budget.watch();
        }
        let method = Method { algorithm, heuristic: trip.options.heuristic, weight: trip.options.weight };
        let (mut rest, mut skipped) = (mission.clone(), Vec::new());
        let (mut problem, mut verdict) = loop {
            let problem = Problem::new(mesh, &mut self.search, &mut budget, rest);
            let mut problem = problem.minimising(objective, trip.options.charge);
            let verdict = judged(&mut problem, trip, (method, &metric), earlier)?;
            let stays =
                |&(given, _): &(usize, Why)| Some(given) == mission.last_site || !mission.may_skip(given);
            if verdict.unserved.is_empty()
                || !trip.options.skip_unserved
                || verdict.unserved.iter().any(stays)
            {
                break (problem, verdict);
            }
            skipped.extend(verdict.unserved);
            rest = mission.keeping(|site| skipped.iter().all(|&(given, _)| given != site.given));
        };
        let explored =
            problem.budget.watched().into_iter().map(|node| mesh.terrain().grid.cell(Node(node))).collect();
        let explanation = explain(&mut problem, trip, &verdict);
        let are_skipped = verdict.unserved.is_empty();
        let is_needed =
            trip.options.skip_unserved && verdict.unserved.iter().any(|it| !mission.may_skip(it.0));
        skipped.append(&mut verdict.unserved);
        let unserved = unserved(mesh, mission, skipped);
        verdict.reason.push_str(&words::unserved(&unserved, are_skipped));
        verdict.reason.extend(is_needed.then_some(words::NOT_SKIPPED));
        verdict.reason.push_str(&words::margin(mesh.robot().margin(), verdict.outcome == Outcome::Reached));
        verdict.reason.push_str(&words::remedy(&explanation.needs, mesh.robot()));
        verdict.reason.extend(explanation.stopped.map(words::no_remedy));
        let tried = verdict.route.clone();
        let report = Report {
            algorithm: Some(algorithm),
            heuristic: trip.options.heuristic,
            objective: Some(objective),
            moves: Some(mesh.moves()),
            margin: mesh.robot().margin(),
            finish: trip.options.finish(),
            needs: explanation.needs,
            charger_cells: explanation.charger_cells,
            expanded: problem.budget.expanded,
            unserved,
            explored,
            ..report(mesh, &problem.mission, verdict)
        };
        Ok((report, tried))
    }
}

pub(crate) fn mission(mesh: &NavMesh, trip: &Trip) -> Result<GridMission> {
    let (terrain, options) = (mesh.terrain(), &trip.options);
    let node =
        |role: &str, position: &_| terrain.locate_as(role, position).map(|cell| terrain.grid.node(cell));
    let start = node("the start", &trip.start)?;
    let waypoints = options.sites().enumerate().map(|(given, site)| {
        let node = node(&Site::called(given, site.name.as_ref()), &site.at)?;
        Ok(GridSite { node, given, name: site.known_as(), work: site.work()? })
    });
    let waypoints: Vec<GridSite> = waypoints.collect::<Result<_>>()?;
    let last_site = trip.last_site();
    let mission = GridMission {
        start,
        unordered: if options.any_order { waypoints.len() - usize::from(last_site.is_some()) } else { 0 },
        waypoints,
        last_site,
        goals: trip.goals().map(|position| node("the goal", position)).collect::<Result<_>>()?,
        returns: options.returns,
        home: start,
        headings: options.headings(),
    };
    mesh.robot().check_payload(mission.payload_range_kg()[0])?;
    Ok(mission)
}

/// The verdict on a mission, with the waypoints that cannot be served if it fails and the trip asks.
fn judged(
    problem: &mut Problem,
    trip: &Trip,
    search: (Method, &Metric),
    earlier: Option<&Candidate>,
) -> Result<Verdict> {
    let mesh = problem.mesh;
    let groundless = problem.mission.ground(|node| mesh.terrain().heights.is_ground(node));
    let mut verdict = if let Some(cause) = mesh.rules().obstacle(problem.mission.start) {
        return Ok(Verdict::cannot_start(mesh, &problem.mission, cause));
    } else if let Some(call) = groundless {
        Verdict::cannot_call(mesh, &problem.mission, call)
    } else if search.0.algorithm == Algorithm::Simple {
        simple_path(problem, trip)
    } else if problem.mission.has_too_many() {
        return in_good_order(problem, trip, search, earlier);
    } else {
        searched(problem, trip, search, earlier)?
    };
    let is_asked = trip.options.skip_unserved || (verdict.proved && trip.is_explained());
    if is_asked && verdict.outcome != Outcome::Reached && !problem.mission.waypoints.is_empty() {
        verdict.unserved = problem.all_unserved().unwrap_or_default();
    }
    Ok(verdict)
}

pub(super) fn unserved(mesh: &NavMesh, mission: &GridMission, mut whys: Vec<(usize, Why)>) -> Vec<Unserved> {
    whys.sort_by_key(|&(given, _)| given);
    let named = |(given, why)| {
        let site = mission.site(given)?;
        Some(Unserved {
            cell: mesh.terrain().grid.cell(site.node),
            given,
            name: Site::called(given, site.name.as_ref()),
            outcome: if matches!(why, Why::TooFar(_)) { Outcome::Exhausted } else { Outcome::Blocked },
            reason: words::why_unserved(why),
        })
    };
    whys.into_iter().filter_map(named).collect()
}

/// With too many waypoints for every order, only one is planned, and a proof about that one does not carry over.
fn in_good_order(
    problem: &mut Problem,
    trip: &Trip,
    search: (Method, &Metric),
    earlier: Option<&Candidate>,
) -> Result<Verdict> {
    let (is_hopeless, AnyOrder { least, is_blocked, is_exhausted, unserved }) = match problem.order(search.0)
    {
        Ok(found) => (found.is_hopeless(), found),
        Err(cause) => return Ok(undecided(problem, trip, vec![problem.mission.start].into(), cause)),
    };
    let is_blocked = is_blocked || unserved.iter().any(|(_, why)| !matches!(why, Why::TooFar(_)));

    let mut verdict = match &problem.best {
        Some(plan) => Verdict::reached(plan.draft.clone(), plan.replay.clone(), None, None),
        None if is_hopeless => match unlimited(problem, trip, search.0)? {
            Ok(route) => Verdict::exhausted(&problem.course(&route), route),
            Err(verdict) => *verdict,
        },
        None => searched(problem, trip, search, earlier)?,
    };
    problem.least = least;
    Ok(match verdict.outcome {
        Outcome::Reached => {
            (verdict.gap, verdict.least) = (problem.gap(), problem.lower_bound());
            verdict
        }
        Outcome::Blocked if !is_blocked => verdict.in_one_order("A turn bars the way"),
        Outcome::Exhausted if !is_hopeless => verdict.in_one_order("Stamina runs out"),
        Outcome::Exhausted if !is_blocked && !is_exhausted && problem.payloads_may_help() => {
            Verdict { unserved, ..verdict.in_one_order("Stamina runs out") }
        }
        Outcome::Undecided => Verdict { unserved, ..verdict },
        _ => Verdict { unserved, ..verdict.in_any_order(is_blocked) },
    })
}

fn undecided(problem: &Problem, trip: &Trip, route: Candidate, cause: Cause) -> Verdict {
    Verdict::undecided(problem.mesh, (route, problem.mission.headings[0]), cause, &trip.limits)
}

/// The best route with no limit on stamina, or else the verdict.
fn unlimited(problem: &mut Problem, trip: &Trip, method: Method) -> Result<Result<Candidate, Box<Verdict>>> {
    let mesh = problem.mesh;
    let verdict = match problem.unlimited(method) {
        Ok(Unlimited::Route(route)) => return Ok(Ok(route)),
        Ok(Unlimited::Blocked { route, missed }) => {
            let verdict = Verdict::blocked(mesh, &problem.mission, route, missed);
            let mut free = problem.for_mission(problem.mission.clone()).for_any_route();
            match mesh.has_turn_limits().then(|| free.turning_freely(Method::astar(1.0))) {
                Some(Ok(Unlimited::Route(route))) => verdict.for_want_of_turns(&free.course(&route)),
                _ => verdict,
            }
        }
        Ok(Unlimited::Unbounded(cycle)) => {
            return Err(choice::unbounded(&cycle, |&node| mesh.terrain().grid.cell(node).to_string())
                .fix("Raise the negative weights with ‹cell_weights›, or use ‹objective = \"distance\"›."));
        }
        Err(cause) => undecided(problem, trip, vec![problem.mission.start].into(), cause),
    };
    Ok(Err(Box::new(verdict)))
}

/// A search with no limit on stamina, and then the stamina rule.
fn searched(
    problem: &mut Problem,
    trip: &Trip,
    (method, metric): (Method, &Metric),
    earlier: Option<&Candidate>,
) -> Result<Verdict> {
    let (mesh, route) = match unlimited(problem, trip, method)? {
        Ok(route) => (problem.mesh, route),
        Err(verdict) => return Ok(*verdict),
    };
    let course = problem.course(&route);
    problem.consider_on(&course, route.clone());
    let is_bounded = method.bounds_cost(mesh, metric);
    let stopped = if matches!(method.algorithm, Algorithm::BreadthFirst | Algorithm::DepthFirst) {
        if problem.best.is_none() {
            return Ok(Verdict::exhausted_on_one_route(&course, route));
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
    let (gap, least) = (problem.gap().filter(|_| is_bounded), problem.lower_bound().filter(|_| is_bounded));
    Ok(match (&problem.best, stopped) {
        (Some(plan), _) => {
            let mut verdict = Verdict::reached(plan.draft.clone(), plan.replay.clone(), gap, stopped);
            let loose = method.heuristic.filter(|_| !is_bounded);
            verdict.reason.extend(loose.map(|heuristic| words::overestimates(heuristic, mesh.moves())));
            Verdict { least, ..verdict }
        }
        (None, Some(cause)) => undecided(problem, trip, route, cause),
        (None, None) => Verdict::exhausted(&course, route),
    })
}

/// The simple path, leg by leg, always to the nearest call that may come next.
fn simple_path(problem: &mut Problem, trip: &Trip) -> Verdict {
    let (mesh, mission) = (problem.mesh, &mut problem.mission);
    // The automaton takes so many as they stand.
    for place in (0..mission.unordered).filter(|_| trip.options.waypoint_count() > MOST_EXACT) {
        let here = if place == 0 { mission.start } else { mission.waypoints[place - 1].node };
        let run_m = |other: &usize| usable_run_m(mesh, here, mission.waypoints[*other].node);
        let nearest = (place..mission.unordered).min_by(|a, b| run_m(a).total_cmp(&run_m(b)));
        mission.waypoints.swap(place, nearest.unwrap_or(place));
    }
    let mut walk = Walk::new(mesh, mission.start, mission.headings[0]);
    let (mut stuck, mut missed) = (None, None);
    for call in mission.greedy_calls(&[], |here, _, call| usable_run_m(mesh, here, mission.node(call))) {
        let done = walk.leg(mission.node(call), problem.budget);
        if let Err(violation) =
            done.and_then(|()| mission.work_site(call).map_or(Ok(()), |site| walk.work(site)))
        {
            (stuck, missed) = (Some(violation), Some(call));
            break;
        }
    }
    let ([first, last], route) = (mission.headings, walk.route);
    let course = route.course(mesh, [first, if stuck.is_none() { last } else { Heading::Free }]);
    let trims = trip.options.charge == Charge::Needed && stuck.is_none();
    let mut replay = course.replay(&if trims { course.trim(&route.stops) } else { route.stops.clone() });
    replay.failure = replay.failure.or(stuck.map(|violation| Failure::new(violation, route.nodes.len() - 1)));
    let obstacle = missed.and_then(|call| {
        let node = mission.node(call);
        Some((words::call(call, mesh.terrain().grid.cell(node)), mesh.rules().obstacle(node)?))
    });
    Verdict { missed, ..Verdict::of_simple_path(route, replay, obstacle) }
}

/// The straight distance to a cell; infinite if the robot cannot stand there.
fn usable_run_m(mesh: &NavMesh, from: Node, to: Node) -> f64 {
    let grid = &mesh.terrain().grid;
    if mesh.rules().obstacle(to).is_some() { f64::INFINITY } else { grid.run_m(from, to) }
}

/// Adds to a verdict which calls its route makes, and which were still to come.
pub(crate) fn report(mesh: &NavMesh, mission: &GridMission, verdict: Verdict) -> Report {
    let cell = |call| mesh.terrain().grid.cell(mission.node(call));
    let driven = verdict.replay.route.path.len();
    let planned = mission.calls_on(&verdict.route);
    let made: Vec<MissionStop> = planned.iter().map(|&(call, _)| call).collect();
    let rest = mission.greedy_calls(&made, |here, _, call| {
        if Some(call) == verdict.missed { -1.0 } else { usable_run_m(mesh, here, mission.node(call)) }
    });
    // Stamina may run out in work, at the last point that the robot gets to.
    let (mut works, mut is_made) = (verdict.replay.route.stops.iter().filter_map(Stop::work), true);
    let planned = planned.into_iter().map(|(call, index)| {
        is_made &= index < driven && (mission.work_site(call).is_none() || works.next().is_some());
        (call, is_made.then_some(index))
    });
    let calls: Vec<(MissionStop, Option<usize>)> =
        planned.chain(rest.into_iter().map(|call| (call, None))).collect();
    let goal =
        calls.iter().find(|(call, _)| matches!(call, MissionStop::Goal(_))).expect("a mission has a goal").0;
    let waypoint = |&(call, index): &_| match call {
        MissionStop::Waypoint(place) => {
            let GridSite { given, work, .. } = mission.waypoints[place];
            Some(Waypoint { cell: cell(call), given, index, has_work: work.is_some() })
        }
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
        lower_bound: verdict.least,
        names: mission.waypoints.iter().filter_map(|site| Some((site.given, site.name.clone()?))).collect(),
        ..Report::new(
            mesh,
            verdict.outcome,
            verdict.reason,
            [mesh.terrain().grid.cell(mission.start), cell(goal)],
            verdict.replay,
        )
    }
}
