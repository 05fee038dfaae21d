//! What would mend a proved failure.
//!
//! More of any one thing never loses a route, so each need is found by bisection, asking the exact
//! planner. A route found with one amount often does with less, which shortens the search.

use super::remedy::round_up;
use super::{Needs, battery_mass};
use crate::base::Budget;
use crate::robot::Battery;
use crate::route::{Course, PlannedStop};
use crate::search::stamina::mission::GridMission;
use crate::search::stamina::{Candidate, Problem, Unlimited};
use crate::search::{Method, Reachability, Search};
use crate::{Cause, Cell, Moves, NavMesh};

/// An amount of energy is found to within this share. Any finer, and the searches' rounding could not tell.
const ENERGY_PRECISION: f64 = 4e-4;
/// A battery is tried at no more than so many times one that fails, since floods grow with its square.
const MOST_GROWTH: f64 = 1.4;
/// But it may always have this share of one that is known to do.
const LEAST_SHARE: f64 = 1.0 / 16.0;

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
    /// `route` is a route that would do with no limit on stamina, and none takes less than `least_wh`.
    pub fn exhausted(&mut self, route: &Candidate, least_wh: f64) -> Needs {
        let (battery, unweighed) = (self.mesh.robot().battery, self.capacity(route, least_wh, true));
        let capacity = unweighed.and_then(|first| self.carried(first, route));
        let start = unweighed.filter(|&(need_wh, _)| {
            need_wh < battery.capacity_wh * 1.001 && battery.start_wh < battery.capacity_wh
        });
        let start = start.and_then(|_| {
            let range_wh = [battery.start_wh, battery.capacity_wh];
            self.least_energy(route, least_wh, range_wh, |start_wh| Battery { start_wh, ..battery })
        });
        Needs {
            moves: self.more_moves(false),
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
        self.capacity(route, least_wh, true)
            .and_then(|first| self.carried(first, route))
            .map(|(need_wh, _)| need_wh)
    }

    /// The battery to give in place of the `first` that was found: rounded up, and with its own mass on board.
    pub(super) fn carried(&mut self, first: Enough, route: &Candidate) -> Option<Enough> {
        let found = battery_mass::carried(self.mesh, first, |mesh| {
            let (search, budget) = (&mut Search::new(mesh), &mut *self.budget);
            let mut laden = RemedySearch { mesh, search, budget, mission: self.mission, stopped: None };
            let found = laden.capacity(route, f64::NEG_INFINITY, false);
            self.stopped = self.stopped.or(laden.stopped);
            found
        });
        self.stopped = self.stopped.or(found.is_none().then_some(Cause::Stamina));
        found
    }

    /// The least battery for the robot's present mass, which `has_failed` with its own or may not have.
    pub(super) fn capacity(&mut self, route: &Candidate, least_wh: f64, has_failed: bool) -> Option<Enough> {
        let (mesh, battery) = (self.mesh, self.mesh.robot().battery);
        let full = |capacity_wh| Battery { capacity_wh, start_wh: capacity_wh, ..battery };
        let spent_wh = route.course(mesh, self.mission.headings).energy_profile().dip_wh;
        let low_wh = if has_failed { battery.start_wh } else { battery.reserve_wh };
        self.least_energy(route, least_wh, [low_wh, (battery.reserve_wh + spent_wh) * 1.001], full)
    }

    /// A navmesh for a bolder robot, or with other moves.
    pub(super) fn rebuilt(&mut self, extra_deg: f64, moves: Moves) -> Result<NavMesh, Cause> {
        self.budget.look()?;

        let robot = self.mesh.robot().with_extra_incline(extra_deg);
        // The same surfaces built a navmesh before, so only memory can be lacking.
        self.mesh.builder_for(&robot).moves(moves).build().map_err(|_| Cause::MemoryLimit)
    }

    /// The least amount in a range with which the battery that it makes gets there. No route takes less than `least_wh`.
    fn least_energy(
        &mut self,
        route: &Candidate,
        least_wh: f64,
        [low_wh, high_wh]: [f64; 2],
        battery: impl Fn(f64) -> Battery,
    ) -> Option<Enough> {
        let mut problem = Problem::new(self.mesh, self.search, self.budget, self.mission.clone());
        let reserve_wh = problem.battery.reserve_wh;
        (problem.battery, problem.least_wh) = (battery(high_wh), least_wh);
        problem.consider(route.clone());
        let (mut known, mut sites) = match problem.sites() {
            Ok(sites) => (problem.best.take(), sites),
            Err(cause) => return self.note(Err(cause)),
        };
        let attempt = |amount_wh| {
            if known.is_none() {
                problem.try_battery(battery(amount_wh), &mut sites)?;
            }
            let best = known.take().or(problem.best.take()).map(|plan| (problem.course(&plan.draft), plan));
            Ok(best.map(|(course, plan)| tightest(course, &plan.draft.stops, [low_wh, amount_wh], &battery)))
        };
        // With nothing to stop at, the route that is given is the best but for regeneration.
        let has_stops = !self.mesh.terrain().resources().is_empty();
        let most = |low_wh: f64| {
            let above_wh = (MOST_GROWTH * (low_wh - reserve_wh)).max(LEAST_SHARE * (high_wh - reserve_wh));
            if has_stops { reserve_wh + above_wh } else { f64::INFINITY }
        };
        let found = least_enough([low_wh, high_wh], |need_wh| ENERGY_PRECISION * need_wh, most, attempt);
        self.note(found)
    }

    /// What a search found, if no limit stopped it.
    pub(super) fn note<T>(&mut self, found: Result<Option<T>, Cause>) -> Option<T> {
        found.map_err(|cause| self.stopped = Some(cause)).ok().flatten()
    }

    /// Sixteen moves, if they get there. Unless it `was_blocked`, they have a route whatever the battery.
    pub(super) fn more_moves(&mut self, was_blocked: bool) -> Option<Moves> {
        if self.mesh.moves() == Moves::Sixteen {
            return None;
        }
        let found = self.rebuilt(0.0, Moves::Sixteen).and_then(|mesh| {
            if was_blocked && self.routes_to_calls(&mesh, &mut Reachability::default())?.is_none() {
                return Ok(None);
            }
            self.on(&mesh, |problem| {
                if was_blocked {
                    let Unlimited::Route(route) = problem.unlimited(Method::astar(2.0))? else {
                        return Ok(None);
                    };
                    problem.consider(route);
                }
                problem.solve(f64::INFINITY)?;
                Ok(problem.best.take().map(|_| Moves::Sixteen))
            })
        });
        self.note(found)
    }

    /// Works on the mission as a job for any route on another navmesh of the terrain, in the agent's own memory.
    pub(super) fn on<T>(&mut self, mesh: &NavMesh, work: impl FnOnce(&mut Problem) -> T) -> T {
        self.search.on(mesh, |search| {
            work(&mut Problem::new(mesh, search, self.budget, self.mission.clone()).for_any_route())
        })
    }
}

/// The least amount in a range that is enough, to within `precision`; `None` if none is. After one that fails, no more
/// than `most` of it is tried. `attempt` returns, if an amount is enough, one no larger that is enough too, with its evidence.
pub(super) fn least_enough<T>(
    [mut low, high]: [f64; 2],
    precision: impl Fn(f64) -> f64,
    most: impl Fn(f64) -> f64,
    mut attempt: impl FnMut(f64) -> Result<Option<(f64, T)>, Cause>,
) -> Result<Option<(f64, T)>, Cause> {
    let Some(mut best) = attempt(high)? else { return Ok(None) };
    // Every other try is just under the best so far, which ends the search if that is the answer.
    for is_near in [true, false].into_iter().cycle().take(200) {
        if best.0 - low <= precision(best.0) {
            break;
        }
        let amount =
            if is_near { best.0 - 0.9 * precision(best.0) } else { low.midpoint(best.0) }.min(most(low));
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
