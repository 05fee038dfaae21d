//! What would mend a proved failure.
//!
//! More of any one thing never loses a route, so each need is found by bisection, asking the exact
//! planner. A route found with one amount often does with less, which shortens the search.

use super::remedy::round_up;
use super::{Needs, battery_mass};
use crate::base::Budget;
use crate::model::{GridPose, Heading, Headings};
use crate::navmesh::Metric;
use crate::robot::Battery;
use crate::route::{Course, PlannedStop};
use crate::search::stamina::mission::GridMission;
use crate::search::stamina::problem::Problem;
use crate::search::stamina::{Candidate, Unlimited};
use crate::search::{Arrival, Method, Query, Search, Target};

use crate::{Cause, Cell, Moves, NavMesh};

/// An amount of energy is found to within this share, and an incline to within this many degrees.
const ENERGY_PRECISION: f64 = 2e-4;
const INCLINE_PRECISION_DEG: f64 = 1e-3;

/// An amount that is enough, and the place that needs all of it.
type Enough = (f64, Cell);

/// A failed mission to explain.
pub(super) struct RemedySearch<'a> {
    pub mesh: &'a NavMesh,
    pub search: &'a mut Search,
    pub budget: &'a mut Budget,
    pub mission: &'a GridMission,
    /// The limit, if any, that left a need unknown.
    pub stopped: Option<Cause>,
}

impl RemedySearch<'_> {
    /// `route` is a route that would do with no limit on stamina.
    pub fn exhausted(&mut self, route: &Candidate) -> Needs {
        let (battery, unweighed) = (self.mesh.robot().battery, self.capacity(route));
        let capacity = unweighed.and_then(|first| self.carried(first, route));
        let start = unweighed.filter(|&(need_wh, _)| {
            need_wh < battery.capacity_wh * 1.001 && battery.start_wh < battery.capacity_wh
        });
        let start = start.and_then(|_| {
            self.least_energy(battery.start_wh, battery.capacity_wh, |start_wh| Battery {
                start_wh,
                ..battery
            })
        });
        Needs {
            moves: self.more_moves(),
            start_wh: start.map(|(need_wh, _)| round_up(need_wh, f64::INFINITY).min(battery.capacity_wh)),
            capacity_wh: capacity.map(|(need_wh, _)| need_wh),
            binds_at: start.or(capacity).map(|(_, cell)| cell),
            ..Needs::default()
        }
    }

    /// [`Needs::capacity_wh`] alone. No route takes less than `least_wh`, and `route` dips by `dip_wh`.
    pub fn capacity_wh(&mut self, route: &Candidate, mut least_wh: f64, mut dip_wh: f64) -> Option<f64> {
        let (mesh, reserve_wh) = (self.mesh, self.mesh.robot().battery.reserve_wh);
        let is_settled =
            |least_wh: f64, dip_wh: f64| dip_wh - least_wh <= ENERGY_PRECISION * (reserve_wh + dip_wh);
        if mesh.terrain().resources().is_empty() && mesh.robot().kg_per_wh == 0.0 {
            if !is_settled(least_wh, dip_wh) {
                let mut problem = Problem::new(mesh, self.search, self.budget, self.mission.clone());
                let (found, bound_wh) = (problem.unlimited(Method::astar(1.0)), problem.least_wh);
                if let Unlimited::Route(route) = self.note(found.map(Some))? {
                    (least_wh, dip_wh) =
                        (bound_wh, route.course(mesh, self.mission.headings).energy_profile().dip_wh);
                }
            }
            // With no regeneration, the route of least energy needs the least battery.
            if is_settled(least_wh, dip_wh) {
                return Some(round_up(reserve_wh + dip_wh, f64::INFINITY));
            }
        }
        self.capacity(route).and_then(|first| self.carried(first, route)).map(|(need_wh, _)| need_wh)
    }

    /// The battery to give in place of the `first` that was found: rounded up, and with its own mass on board.
    fn carried(&mut self, first: Enough, route: &Candidate) -> Option<Enough> {
        let found = battery_mass::carried(self.mesh, first, |mesh| {
            let (search, budget) = (&mut Search::new(mesh), &mut *self.budget);
            let mut laden = RemedySearch { mesh, search, budget, mission: self.mission, stopped: None };
            let found = laden.capacity(route);
            self.stopped = self.stopped.or(laden.stopped);
            found
        });
        self.stopped = self.stopped.or(found.is_none().then_some(Cause::Stamina));
        found
    }

    /// The least battery for the robot's present mass.
    fn capacity(&mut self, route: &Candidate) -> Option<Enough> {
        let (mesh, battery) = (self.mesh, self.mesh.robot().battery);
        let full = |capacity_wh| Battery { capacity_wh, start_wh: capacity_wh, ..battery };
        let spent_wh = route.course(mesh, self.mission.headings).energy_profile().dip_wh;
        self.least_energy(battery.reserve_wh, (battery.reserve_wh + spent_wh) * 1.001, full)
    }

    pub fn blocked(&mut self) -> Needs {
        let mesh = self.mesh;
        let attempt = |extra_deg| {
            let bolder = self.rebuilt(extra_deg, mesh.moves())?;
            let mut search = Search::new(&bolder);
            let mut problem =
                Problem::new(&bolder, &mut search, self.budget, self.mission.clone()).for_any_route();
            Ok(match problem.unlimited(Method::astar(2.0))? {
                Unlimited::Route(route) => Some((excess_deg(mesh, &route, self.mission.headings), route)),
                _ => None,
            })
        };
        // If no incline would do, walls are in the way, and a knight's move gets past none.
        let found = least_enough(0.0, 90.0, |_| INCLINE_PRECISION_DEG, attempt);
        let Some((extra_deg, route)) = self.note(found) else {
            return Needs::default();
        };
        let gate = self.gate(&route, (extra_deg - INCLINE_PRECISION_DEG).max(0.0));
        let extra_deg = round_up(extra_deg, INCLINE_PRECISION_DEG);
        let capacity = self.capacity_with_incline(extra_deg, &route);
        Needs {
            // An incline whose battery is unknown may not get there, so it is no remedy.
            extra_incline_deg: capacity.is_ok().then_some(extra_deg),
            extra_incline_capacity_wh: self.note(capacity),
            binds_at: self.note(gate),
            moves: self.more_moves(),
            ..Needs::default()
        }
    }

    /// The battery that a robot with this extra incline needs; `None` if its own charge gets it there.
    /// `route` is a route that the incline opens.
    fn capacity_with_incline(&mut self, extra_deg: f64, route: &Candidate) -> Result<Option<f64>, Cause> {
        let mesh = self.rebuilt(extra_deg, self.mesh.moves())?;
        let mut search = Search::new(&mesh);
        let mut problem = Problem::new(&mesh, &mut search, self.budget, self.mission.clone()).for_any_route();
        problem.consider(route.clone());
        problem.solve(f64::INFINITY)?;
        if problem.best.is_some() {
            return Ok(None);
        }
        let mut bolder = RemedySearch {
            mesh: &mesh,
            search: &mut search,
            budget: self.budget,
            mission: self.mission,
            stopped: None,
        };
        let found = bolder.capacity(route).and_then(|first| bolder.carried(first, route));
        found.map(|(need_wh, _)| Some(need_wh)).ok_or(bolder.stopped.unwrap_or(Cause::Stamina))
    }

    /// Where a route leaves, for good, the ground that `too_little_deg` of extra incline opens.
    /// It may have other steps or turns as steep, but there is a way round those.
    fn gate(&mut self, route: &Candidate, too_little_deg: f64) -> Result<Option<Cell>, Cause> {
        let mesh = self.rebuilt(too_little_deg, self.mesh.moves())?;
        let (mut search, metric, mut from) =
            (Search::new(&mesh), Metric::new(&mesh, crate::model::Effort::LENGTH), 0);
        let (has_headings, turns): (_, Vec<_>) =
            (mesh.needs_headings(), route.turns(self.mesh, self.mission.headings).collect());
        let (cells, turns_at) = (&route.nodes, |at| turns.iter().filter(move |&&(index, ..)| index == at));
        let pose = |index: usize| {
            let way = index.checked_sub(1).filter(|_| has_headings);
            GridPose::new(cells[index], way.map(|before| self.mesh.direction(cells[before], cells[index])))
        };
        for (_, to) in self.mission.calls_on(route) {
            let arrival = pose(to).way.map_or(Arrival::Facing(Heading::Free), Arrival::By);
            let query = Query::new(&metric, cells[from], Target::Everywhere);
            let heading = turns_at(from).next_back().map_or(Heading::Free, |&(_, heading, _)| heading);
            let query = query.headed(&mesh, &[(heading, 0.0)], arrival);
            // A search for a move that is not allowed would end at once, and show nothing.
            let is_open = pose(to).way.is_none_or(|way| mesh.arrivals(cells[to]) & way.bit() != 0);
            let aim =
                if is_open { Target::Towards { goal: cells[to], weight: 2.0 } } else { Target::Everywhere };
            if to > from {
                let field = search.run(Query { aim, ..query }, self.budget)?;
                if field.shifted_at(pose(to)).is_none() {
                    let last = (from + 1..to)
                        .rfind(|&index| field.shifted_at(pose(index)).is_some())
                        .unwrap_or(from);
                    return Ok(Some(mesh.terrain().grid.cell(cells[last])));
                }
            }
            // The turn to the heading of work, or to the last one.
            let mut given = turns_at(to).filter(|(.., to)| matches!(to, Heading::Degrees(_)));
            if given.any(|&(_, from, heading)| mesh.turn(cells[to], from, heading).is_none()) {
                return Ok(Some(mesh.terrain().grid.cell(cells[to])));
            }
            from = to;
        }
        Ok(None)
    }

    /// A navmesh for a bolder robot, or with other moves.
    fn rebuilt(&mut self, extra_deg: f64, moves: Moves) -> Result<NavMesh, Cause> {
        self.budget.look()?;
        // The agent's own labels are let go, so that explaining takes little more memory than planning.
        self.search.forget();
        let robot = self.mesh.robot().with_extra_incline(extra_deg);
        // The same surfaces built a navmesh before, so only memory can be lacking.
        self.mesh.builder_for(&robot).moves(moves).build().map_err(|_| Cause::MemoryLimit)
    }

    /// The least amount from `low_wh` to `high_wh` with which the battery that it makes gets there.
    fn least_energy(
        &mut self,
        low_wh: f64,
        high_wh: f64,
        battery: impl Fn(f64) -> Battery,
    ) -> Option<Enough> {
        let found = least_enough(
            low_wh,
            high_wh,
            |need_wh| ENERGY_PRECISION * need_wh,
            |amount_wh| {
                let mut problem = Problem::new(self.mesh, self.search, self.budget, self.mission.clone());
                problem.battery = battery(amount_wh);
                problem.solve(f64::INFINITY)?;
                let best = problem.best.take().map(|plan| (problem.course(&plan.draft), plan));
                Ok(best
                    .map(|(course, plan)| tightest(course, &plan.draft.stops, [low_wh, amount_wh], &battery)))
            },
        );
        self.note(found)
    }

    /// What a search found, if no limit stopped it.
    fn note<T>(&mut self, found: Result<Option<T>, Cause>) -> Option<T> {
        found.map_err(|cause| self.stopped = Some(cause)).ok().flatten()
    }

    fn more_moves(&mut self) -> Option<Moves> {
        if self.mesh.moves() == Moves::Sixteen {
            return None;
        }
        let found = self.gets_there_with(Moves::Sixteen);
        self.note(found)
    }

    fn gets_there_with(&mut self, moves: Moves) -> Result<Option<Moves>, Cause> {
        let mesh = self.rebuilt(0.0, moves)?;
        let mut search = Search::new(&mesh);
        let mut problem = Problem::new(&mesh, &mut search, self.budget, self.mission.clone()).for_any_route();
        let Unlimited::Route(route) = problem.unlimited(Method::astar(2.0))? else { return Ok(None) };
        problem.consider(route);
        problem.solve(f64::INFINITY)?;
        Ok(problem.best.map(|_| moves))
    }
}

/// The least amount up to `high` that is enough, to within `precision`; `None` if none is.
/// `attempt` returns, if an amount is enough, one no larger that is enough too, with its evidence.
fn least_enough<T>(
    mut low: f64,
    high: f64,
    precision: impl Fn(f64) -> f64,
    mut attempt: impl FnMut(f64) -> Result<Option<(f64, T)>, Cause>,
) -> Result<Option<(f64, T)>, Cause> {
    let Some(mut best) = attempt(high)? else { return Ok(None) };
    // Every other try is just under the best so far, which ends the search if that is the answer.
    for is_near in [true, false].into_iter().cycle().take(200) {
        if best.0 - low <= precision(best.0) {
            break;
        }
        let amount = if is_near { best.0 - 0.9 * precision(best.0) } else { low.midpoint(best.0) };
        match attempt(amount)? {
            Some(enough) => best = enough,
            None => low = amount,
        }
    }
    Ok(Some(best))
}

/// The least amount in a range with which one plan holds, and where its stamina is then lowest.
pub(super) fn tightest(
    mut course: Course,
    stops: &[PlannedStop],
    [mut low_wh, mut high_wh]: [f64; 2],
    battery: impl Fn(f64) -> Battery,
) -> Enough {
    for _ in 0..24 {
        let middle_wh = low_wh.midpoint(high_wh);
        course = course.with_battery(battery(middle_wh));
        *if course.finishes(stops) { &mut high_wh } else { &mut low_wh } = middle_wh;
    }
    let route = course.with_battery(battery(high_wh)).replay(stops).route;
    let lows = route.path.iter().enumerate().map(|(index, point)| {
        let stops = route.stops_at(index).iter().map(|stop| stop.stamina_wh - stop.gained_wh.max(0.0));
        (stops.fold(point.stamina_wh, f64::min), point.cell)
    });
    (high_wh, lows.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a route has a start").1)
}

/// By how many degrees a route passes the limits of `mesh` at worst.
fn excess_deg(mesh: &NavMesh, route: &Candidate, headings: Headings) -> f64 {
    let (rules, grid) = (mesh.rules(), &mesh.terrain().grid);
    let turns = route.turns(mesh, headings).filter_map(|(index, from, to)| {
        let at = grid.centre(route.nodes[index]);
        let (turn, limits) =
            rules.survey_turn(rules.heights(), at, [from.vector(grid, at.row)?, to.vector(grid, at.row)?]);
        Some(turn.excess_deg(limits))
    });
    let steps = route
        .nodes
        .windows(2)
        .flat_map(|pair| mesh.rules().steps_of(pair[0], mesh.direction(pair[0], pair[1])));
    steps
        .filter_map(|(from, to)| mesh.rules().survey(from, to).ok())
        .map(|step| step.excess_deg())
        .chain(turns)
        .fold(0.0, f64::max)
}
