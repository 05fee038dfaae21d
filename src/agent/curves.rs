//! Plans a trip for a robot with a turning radius.
//!
//! The exact planner, for the same robot turning on the spot, chooses the order of the calls and the stops, gives the
//! bound, and proves most failures. The search for lines and arcs then drives through those calls.

use super::charger::{self, Charger};
use super::remedy_search::tightest;
use super::smoothing::{self, Role};
use super::trip::RemediesWanted;
use super::verdict::Verdict;
use super::{Agent, Finish, Needs, Outcome, Report, Trip, battery_mass, choice, plan, words};
use crate::base::units::distance;
use crate::base::{Budget, Violation};
use crate::model::Heading;
use crate::navmesh::Metric;
use crate::robot::Battery;
use crate::route::{CLEARANCE_SHARE, Course, PlannedWork, room_m};
use crate::search::Method;
use crate::search::kinematic::{CurvedRoute, CurvedTrip};
use crate::search::stamina::mission::GridMission;
use crate::search::stamina::{Candidate, Problem, Unlimited};
use crate::terrain::{GridPoint, Node};
use crate::{Algorithm, Cause, Cell, Failure, Moves, NavMesh, Objective, Position, Result, Smoothing};

/// Lines and arcs take other energy than moves do. If stamina does not last, stops are planned for a robot that takes
/// so many times as much, in turn.
const CAUTION: [f64; 5] = [1.0, 1.1, 1.25, 1.6, 0.9];
/// A robot that takes this share of the energy, and turns for free, stands for the best that any angle could save.
const LEAST_SHARE: f64 = 0.9;
/// The rounds of tries for a route that the answer can do without.
const FEW_ROUNDS: u32 = 2;

/// A point that a route must pass.
#[derive(Clone, Copy)]
struct Call {
    role: Role,
    point: GridPoint,
    /// Whether the point is just where the trip asks.
    is_exact: bool,
}

struct CurvePlanner<'a> {
    agent: &'a mut Agent,
    mesh: NavMesh,
    trip: &'a Trip,
    mission: &'a GridMission,
    objective: Objective,
    budget: Budget,
}

/// A route of lines and arcs, through the calls of a plan on the grid.
struct Attempt {
    on_grid: Report,
    calls: Vec<Call>,
    route: CurvedRoute,
}

impl Attempt {
    /// The waypoints that it gets to: their places in the plan on the grid, and their points.
    fn visits(&self) -> impl Iterator<Item = (usize, usize)> {
        self.calls.iter().zip(&self.route.calls).filter_map(|(call, &index)| match call.role {
            Role::Waypoint(place) => Some((place, index)),
            _ => None,
        })
    }
}

impl Agent {
    pub(super) fn plan_curves(&mut self, trip: &Trip, mission: &GridMission) -> Result<Report> {
        let (mesh, objective) = (self.mesh.clone(), self.objective(trip.options.objective)?);
        choice::on_mesh(&mesh, &Metric::new(&mesh, objective.prices()), &trip.options)?;
        let mut budget = Budget::new(&trip.limits);
        if trip.is_watched {
            budget.watch();
        }
        let mut planner = CurvePlanner { agent: self, mesh, trip, mission, objective, budget };
        let report = planner.plan()?;
        let (grid, budget) = (&planner.mesh.terrain().grid, &mut planner.budget);
        let explored: Vec<Cell> = budget.watched().into_iter().map(|node| grid.cell(Node(node))).collect();
        let explored = if explored.is_empty() { report.explored } else { explored };
        Ok(Report { expanded: budget.expanded, explored, ..report })
    }
}

impl CurvePlanner<'_> {
    fn plan(&mut self) -> Result<Report> {
        let on_grid = self.on_grid(None, self.objective)?;
        if let Some(smoothing) = self.trip.options.smoothing() {
            smoothing.check(self.mesh.terrain(), on_grid.route.distance_m)?;
        }
        match (on_grid.outcome, on_grid.failure) {
            (Outcome::Blocked, _) if !self.may_turn_its_way_there() => return self.blocked_on_grid(&on_grid),
            (Outcome::Undecided, Some(failure)) if failure.cause != Cause::Stamina => {
                return Ok(self.undecided(&on_grid, failure.cause));
            }
            _ => {}
        }
        let calls = self.calls(&on_grid, false)?;
        let first = match self.drive_through(&calls, self.objective, u32::MAX) {
            Ok(route) => Attempt { on_grid: on_grid.clone(), calls, route },
            Err(cause) => return Ok(self.undecided(&on_grid, cause)),
        };
        if first.route.calls.len() < first.calls.len() {
            return self.out_of_poses(&first);
        }
        if let Some(report) = self.finished(&first, &on_grid) {
            return Ok(report);
        }
        if self.course(&first.route, &[], true).violation().is_some() {
            return Ok(self.undecided(&on_grid, Cause::TurnRadius));
        }
        if on_grid.outcome == Outcome::Exhausted {
            let lighter = self.on_grid(Some((LEAST_SHARE, false)), Objective::Energy)?;
            if lighter.outcome == Outcome::Exhausted {
                return Ok(self.out_of_stamina(&first, true));
            }
        }
        Ok(self.with_stops(&on_grid)?.unwrap_or_else(|| self.out_of_stamina(&first, false)))
    }

    /// The trip, with what is left of its limits.
    fn rest_of_trip(&self) -> Trip {
        let work = self.trip.limits.work.saturating_sub(self.budget.expanded);
        self.trip.clone().limits(self.budget.limits_left().work(work))
    }

    /// The plan for a robot that turns on the spot, with its energy changed as by [`NavMesh::with_energy_times`].
    fn on_grid(&mut self, energy: Option<(f64, bool)>, objective: Objective) -> Result<Report> {
        let trip = Trip {
            asks: RemediesWanted::Nothing,
            is_watched: false,
            ..self.rest_of_trip().objective(objective)
        };
        let mut other =
            energy.map(|(times, keeps_turns)| Agent::new(&self.mesh.with_energy_times(times, keeps_turns)));
        let (report, _) = other.as_mut().unwrap_or(self.agent).plan_mission(&trip, self.mission, None)?;
        self.budget.expanded += report.expanded;
        Ok(report)
    }

    /// Whether only turns between moves block the trip. A curve sweeps other headings, so that is no proof.
    fn may_turn_its_way_there(&mut self) -> bool {
        let (mesh, mission) = (&self.mesh, self.mission);
        let is_open = |node| mesh.rules().obstacle(node).is_none();
        mesh.has_turn_limits() && is_open(mission.start) && mission.targets().into_iter().any(is_open) && {
            let mut free =
                Problem::new(mesh, &mut self.agent.search, &mut self.budget, mission.clone()).for_any_route();
            !matches!(free.turning_freely(Method::astar(2.0)), Ok(Unlimited::Blocked { .. }))
        }
    }

    /// The calls of a plan on the grid, and its stops too if they are wanted.
    fn calls(&self, on_grid: &Report, with_stops: bool) -> Result<Vec<Call>> {
        let (terrain, rules, trip) = (self.mesh.terrain(), self.mesh.rules(), self.trip);
        let places: Vec<(Role, Cell, Option<&Position>)> = if with_stops {
            let calls = smoothing::calls(terrain, trip, on_grid).into_iter();
            calls.map(|(index, role, position)| (role, on_grid.route.path[index].cell, position)).collect()
        } else {
            let waypoints = on_grid.waypoints.iter().enumerate();
            let waypoints = waypoints
                .map(|(place, via)| (Role::Waypoint(place), via.cell, trip.options.waypoint_at(via.given)));
            let goal = trip.goals().find(|goal| terrain.locate(goal).is_ok_and(|cell| cell == on_grid.goal));
            let ends = [(Role::Goal, on_grid.goal, goal)];
            let home = (Role::Home, terrain.grid.cell(self.mission.home), Some(&trip.start));
            let start = (Role::Start, on_grid.start, Some(&trip.start));
            [start]
                .into_iter()
                .chain(waypoints)
                .chain(ends)
                .chain(self.mission.returns.then_some(home))
                .collect()
        };
        let call = |(role, cell, position): (Role, Cell, Option<&Position>)| {
            let centre = terrain.grid.centre(cell);
            let asked = position
                .filter(|_| trip.options.smooth)
                .map(|it| terrain.grid_point_on_map("the position", it));
            let asked = asked
                .transpose()?
                .filter(|&point| terrain.grid.cell_holding(point) == cell)
                .unwrap_or(centre);
            let is_exact = rules.obstacle_at(asked).is_none()
                && room_m(rules, asked, asked) * (1.0 + 1e-6) >= rules.robot.radius_m;
            Ok(Call { role, point: if is_exact { asked } else { centre }, is_exact })
        };
        places.into_iter().map(call).collect()
    }

    /// Searches for lines and arcs through some calls, with the clearance that the trip asks for if that is cheap.
    fn drive_through(
        &mut self,
        calls: &[Call],
        objective: Objective,
        rounds: u32,
    ) -> Result<CurvedRoute, Cause> {
        let (metric, shape) =
            (Metric::new(&self.mesh, objective.prices()), self.trip.options.smoothing().unwrap_or_default());
        let (calls, headings) =
            (&calls.iter().map(|call| call.point).collect::<Vec<_>>(), self.mission.headings);
        let plain = CurvedTrip { metric: &metric, calls, headings, shape: shape.clearance_m(0.0), rounds };
        let route = self.agent.search.curved_route(&plain, &mut self.budget)?;
        if shape.clearance_m == 0.0 || route.calls.len() < calls.len() {
            return Ok(route);
        }
        let clear = self
            .agent
            .search
            .curved_route(&CurvedTrip { shape, rounds: FEW_ROUNDS, ..plain }, &mut self.budget);
        let cost = |route: &CurvedRoute| {
            let endless = Battery { capacity_wh: f64::INFINITY, start_wh: f64::INFINITY, reserve_wh: 0.0 };
            self.course(route, &[], true).with_battery(endless).replay(&[]).route.cost(objective)
        };
        let most = cost(&route) + CLEARANCE_SHARE * cost(&route).abs();
        Ok(clear
            .ok()
            .filter(|clear| clear.calls.len() == calls.len() && cost(clear) <= most)
            .unwrap_or(route))
    }

    fn course(&self, route: &CurvedRoute, works: &[PlannedWork], is_whole: bool) -> Course {
        let last = if is_whole { self.mission.headings[1] } else { Heading::Free };
        Course::with_work(&self.mesh, &route.points, [route.heading, last], works)
    }

    /// The cells of a route, with the work at the `visits` of a plan on the grid: see [`Attempt::visits`].
    fn candidate(
        &self,
        route: &CurvedRoute,
        on_grid: &Report,
        visits: impl Iterator<Item = (usize, usize)>,
    ) -> Candidate {
        let grid = &self.mesh.terrain().grid;
        Candidate {
            nodes: route.points.iter().map(|&point| grid.node(grid.grid_cell_holding(point))).collect(),
            works: visits
                .filter_map(|(place, index)| {
                    self.mission.site(on_grid.waypoints[place].given)?.worked_at(index)
                })
                .collect(),
            stops: Vec::new(),
        }
    }

    /// The report on an attempt, if stamina lasts with some stops. `bound` is the best plan on the grid.
    fn finished(&mut self, attempt: &Attempt, bound: &Report) -> Option<Report> {
        let route = self.candidate(&attempt.route, &attempt.on_grid, attempt.visits());
        let course = self.course(&attempt.route, &route.works, true);
        let problem =
            Problem::new(&self.mesh, &mut self.agent.search, &mut self.budget, self.mission.clone());
        let mut problem = problem.minimising(self.objective, self.trip.options.charge);
        problem.consider_on(&course, route);
        let plan = problem.best?;
        let costs = [bound.route.cost(self.objective), plan.cost];
        let gap = bound.optimality_gap.and_then(|gap| smoothing::new_gap(gap, costs));
        let mut verdict = Verdict::reached(plan.draft, plan.replay, gap, None);
        let missed = attempt
            .calls
            .iter()
            .filter(|call| !call.is_exact)
            .map(|call| smoothing::name(call.role, &attempt.on_grid));
        verdict.reason.push_str(&smoothing::not_exact(&missed.collect::<Vec<_>>()));
        Some(self.report(&attempt.on_grid, Some(attempt), verdict, Needs::default()))
    }

    /// Tries the stops of plans on the grid, for the trip's objective and then for the least energy.
    fn with_stops(&mut self, bound: &Report) -> Result<Option<Report>> {
        let objectives =
            [self.objective].into_iter().chain(Some(Objective::Energy).filter(|&it| it != self.objective));
        let mut tried = Vec::new();
        for (objective, times) in objectives.flat_map(|objective| CAUTION.map(|times| (objective, times))) {
            let on_grid = self.on_grid(Some((times, true)), objective)?;
            let stops: Vec<_> = on_grid.route.refills().map(|(_, stop)| stop.resource.cell).collect();
            let is_first = objective == self.objective && stops.is_empty() && on_grid.goal == bound.goal;
            if on_grid.outcome != Outcome::Reached || is_first || tried.contains(&(objective, stops.clone()))
            {
                continue;
            }
            tried.push((objective, stops));
            let calls = self.calls(&on_grid, true)?;
            let route = self
                .drive_through(&calls, objective, FEW_ROUNDS)
                .ok()
                .filter(|it| it.calls.len() == calls.len());
            if let Some(report) =
                route.and_then(|route| self.finished(&Attempt { on_grid, calls, route }, bound))
            {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }

    fn out_of_stamina(&mut self, attempt: &Attempt, is_proved: bool) -> Report {
        let tried = self.candidate(&attempt.route, &attempt.on_grid, attempt.visits());
        let (course, battery) = (self.course(&attempt.route, &tried.works, true), self.mesh.robot().battery);
        let (mut verdict, mut charger_cells) = (Verdict::exhausted(&course, tried), Vec::new());
        let mut needs = Needs::default();
        if !is_proved {
            let end = words::end_of(&verdict.replay.route);
            verdict.reason = format!(
                "Stamina runs out on each route of lines and arcs that was tried, on this one after {end}. Another may last."
            );
            (verdict.outcome, verdict.proved) = (Outcome::Undecided, false);
        } else if self.trip.asks != RemediesWanted::Nothing {
            let (stops, route) = (course.pick_stops().stops, &attempt.route);
            let need = |mesh: &NavMesh| {
                let course = Course::with_work(
                    mesh,
                    &route.points,
                    [route.heading, self.mission.headings[1]],
                    &verdict.route.works,
                );
                let range_wh =
                    [battery.reserve_wh, (battery.reserve_wh + course.energy_profile().dip_wh) * 1.001];
                tightest(course, &stops, range_wh, |capacity_wh| Battery {
                    capacity_wh,
                    start_wh: capacity_wh,
                    ..battery
                })
            };
            (needs.capacity_wh, needs.binds_at) =
                battery_mass::carried(&self.mesh, need(&self.mesh), |mesh| Some(need(mesh))).unzip();
            if let Some(Charger { cell, others }) = self.charger(&verdict) {
                (needs.charger, charger_cells) = (Some(cell), others);
            }
        }
        Report { charger_cells, ..self.report(&attempt.on_grid, Some(attempt), verdict, needs) }
    }

    /// A charger that would do for a robot which turns on the spot is a remedy only if it gets this one there too.
    fn charger(&mut self, verdict: &Verdict) -> Option<Charger> {
        let trip = Trip { asks: RemediesWanted::Nothing, is_watched: false, ..self.trip.clone() };
        let mut problem =
            Problem::new(&self.mesh, &mut self.agent.search, &mut self.budget, self.mission.clone());
        let confirm = |problem: &mut Problem, mesh: &NavMesh| {
            let trip = trip.clone().limits(problem.budget.limits_left());
            let report = Agent::new(mesh).plan_curves(&trip, &problem.mission).ok();
            problem.budget.spend(report.as_ref().map_or(0, |report| report.expanded as usize))?;
            Ok(report.is_some_and(|report| report.outcome == Outcome::Reached))
        };
        self.trip.is_explained().then(|| charger::find(&mut problem, verdict, confirm).ok()?)?
    }

    /// The search for lines and arcs has tried every pose that it can get to.
    fn out_of_poses(&mut self, attempt: &Attempt) -> Result<Report> {
        let (Attempt { on_grid, calls, route }, grid) = (attempt, &self.mesh.terrain().grid);
        let others: Vec<Node> =
            self.mission.goals.iter().copied().filter(|&goal| grid.cell(goal) != on_grid.goal).collect();
        if !others.is_empty() {
            let report = self
                .agent
                .plan_curves(&self.rest_of_trip(), &GridMission { goals: others, ..self.mission.clone() })?;
            self.budget.expanded += report.expanded;
            return Ok(report);
        }
        let (robot, missed) = (self.mesh.robot(), calls[route.calls.len()]);
        let gear = if robot.reverse_slowness.is_some() { "" } else { " that never reverses" };
        let reason = format!(
            "No route for a robot{gear} with a turning radius of {} m, among poses {} apart: it comes within {} of {}, but cannot turn as tightly as it must.",
            robot.turn_radius_m,
            route.resolution,
            distance(grid.run_m(route.points[route.points.len() - 1], missed.point)),
            smoothing::name(missed.role, on_grid)
        );
        let tried = self.candidate(route, on_grid, attempt.visits());
        let mut verdict = self.stopping_short((route, tried), Cause::TurnRadius.into(), reason);
        if self.trip.options.any_order && self.mission.waypoints.len() > 1 {
            verdict.reason.push_str(" Only one order of the waypoints was tried.");
            (verdict.outcome, verdict.proved) = (Outcome::Undecided, false);
        }
        Ok(self.report(on_grid, Some(attempt), verdict, Needs::default()))
    }

    /// No route of the navmesh's moves exists. Sixteen directions come nearer to any angle, so those have the last word.
    fn blocked_on_grid(&mut self, on_grid: &Report) -> Result<Report> {
        let (mesh, trip) = (self.mesh.clone(), self.rest_of_trip());
        let rebuilt = |robot, moves| NavMesh::builder(mesh.terrain(), &robot).moves(moves).build();
        let is_for_slope = mesh.rules().heights().max_rise_m > 0.0 && mesh.is_passable(on_grid.start);
        if mesh.moves() != Moves::Sixteen && is_for_slope {
            let report = Agent::new(&rebuilt(mesh.robot().clone(), Moves::Sixteen)?)
                .plan_curves(&trip, self.mission)?;
            self.budget.expanded += report.expanded;
            return Ok(report);
        }
        let mut needs = Needs::default();
        if trip.asks == RemediesWanted::Everything && is_for_slope {
            // What gets a robot there by turning on the spot is a remedy only if it gets this one there too.
            let found = self.agent.plan_mission(&trip, self.mission, None)?.0.needs;
            if let Some(extra_deg) =
                found.extra_incline_deg.filter(|_| found.extra_incline_capacity_wh.is_none())
            {
                let mut bolder =
                    Agent::new(&rebuilt(mesh.robot().with_extra_incline(extra_deg), mesh.moves())?);
                let trip = Trip { asks: RemediesWanted::Nothing, ..self.rest_of_trip() };
                if bolder.plan_curves(&trip, self.mission)?.outcome == Outcome::Reached {
                    needs = found;
                }
            }
        }
        // The robot can show how far it gets only if it drives all of the way that the plan on the grid does.
        let (grid, path) = (&mesh.terrain().grid, &on_grid.route.path);
        let made = on_grid.waypoints.iter().filter_map(|via| via.index);
        let calls: Vec<_> = [0]
            .into_iter()
            .chain(made)
            .chain([path.len() - 1])
            .map(|at| grid.centre(path[at].cell))
            .collect();
        let (metric, headings) =
            (Metric::new(&mesh, self.objective.prices()), [self.mission.headings[0], Heading::Free]);
        let part =
            CurvedTrip { metric: &metric, calls: &calls, headings, shape: Smoothing::new(), rounds: 1 };
        let route =
            (path.len() > 1).then(|| self.agent.search.curved_route(&part, &mut self.budget).ok()).flatten();
        let failure = on_grid.failure.expect("the trip is blocked");
        let violation = Violation { cause: failure.cause, excess: failure.value.zip(failure.limit) };
        let reason = on_grid
            .reason
            .trim_end_matches(&words::margin(on_grid.margin, false))
            .trim_end_matches(&words::unserved(&on_grid.unserved, self.trip.options.skip_unserved))
            .to_owned();
        let verdict = match route {
            Some(route) => {
                let visits = route.calls[1..].iter().copied().enumerate();
                let visits = visits.take_while(|&(place, _)| {
                    on_grid.waypoints.get(place).is_some_and(|via| via.index.is_some())
                });
                self.stopping_short((&route, self.candidate(&route, on_grid, visits)), violation, reason)
            }
            None => self.at_start(Outcome::Blocked, violation, reason),
        };
        let report = self.report(on_grid, None, Verdict { proved: true, ..verdict }, needs);
        Ok(Report { heading_for: on_grid.heading_for, ..report })
    }

    fn undecided(&self, on_grid: &Report, cause: Cause) -> Report {
        let verdict = Verdict::undecided(
            &self.mesh,
            (vec![self.mission.start].into(), self.mission.headings[0]),
            cause,
            &self.trip.limits,
        );
        self.report(on_grid, None, verdict, Needs::default())
    }

    fn at_start(&self, outcome: Outcome, violation: Violation, reason: String) -> Verdict {
        let nodes = vec![self.mission.start];
        let mut replay =
            Course::new(&self.mesh, &nodes, [self.mission.headings[0], Heading::Free]).replay(&[]);
        replay.failure = Some(Failure::new(violation, 0));
        Verdict::new(outcome, reason, nodes.into(), replay)
    }

    /// A proved `blocked`, with as much of a route as any stops allow.
    fn stopping_short(
        &self,
        (route, tried): (&CurvedRoute, Candidate),
        violation: Violation,
        reason: String,
    ) -> Verdict {
        let course = self.course(route, &tried.works, false);
        let mut replay = course.replay(&course.pick_stops().stops);
        replay.failure = replay.failure.or(Some(Failure::new(violation, route.points.len() - 1)));
        Verdict { proved: true, ..Verdict::new(Outcome::Blocked, reason, tried, replay) }
    }

    /// The report on a verdict, for the order of calls that a plan on the grid chose.
    fn report(
        &self,
        on_grid: &Report,
        attempt: Option<&Attempt>,
        mut verdict: Verdict,
        needs: Needs,
    ) -> Report {
        let (mesh, grid, is_reached) =
            (&self.mesh, &self.mesh.terrain().grid, verdict.outcome == Outcome::Reached);
        let skips = self.trip.options.skip_unserved;
        let unserved = if skips || !is_reached { on_grid.unserved.clone() } else { Vec::new() };
        verdict.reason.push_str(&words::unserved(&unserved, skips));
        verdict.reason.push_str(&words::margin(mesh.robot().margin(), is_reached));
        verdict.reason.push_str(&words::remedy(&needs, mesh.robot()));
        let sites = on_grid.waypoints.iter().filter_map(|via| self.mission.site(via.given).cloned());
        let mission = GridMission { goals: vec![grid.node(on_grid.goal)], ..self.mission.through(sites) };
        let mut report = plan::report(mesh, &mission, verdict);
        for (place, index) in attempt.into_iter().flat_map(Attempt::visits) {
            let (waypoint, driven) = (&mut report.waypoints[place], report.route.path.len());
            waypoint.index = Some(index)
                .filter(|&index| index < driven && (!waypoint.has_work || waypoint.index.is_some()));
        }
        Report {
            algorithm: Some(Algorithm::AStar),
            objective: Some(self.objective),
            moves: Some(mesh.moves()),
            margin: mesh.robot().margin(),
            finish: if mission.returns { Finish::AtStart } else { Finish::AtGoal },
            resolution: attempt.map(|attempt| attempt.route.resolution),
            smoothed: is_reached && self.trip.options.smooth,
            unserved,
            needs,
            ..report
        }
    }
}
