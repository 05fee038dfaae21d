//! The extra incline that would open a route for a blocked trip, and the place that needs it.

use super::Needs;
use super::remedy::round_up;
use super::remedy_search::{RemedySearch, least_enough};
use crate::model::{Effort, GridPose, Heading, Headings};
use crate::navmesh::Metric;
use crate::search::stamina::{Candidate, Problem, Unlimited};
use crate::search::{Arrival, Method, Query, Reachability, Target};
use crate::terrain::Node;
use crate::{Cause, Cell, NavMesh};

/// An incline is found to within this many degrees.
const PRECISION_DEG: f64 = 1e-3;
/// Most trips need less than this much more.
const FIRST_TRY_DEG: f64 = 4.0;

/// Routes that leave more than this share of a try unused have most likely taken the one way through.
const UNUSED_SHARE: f64 = 0.05;

impl RemedySearch<'_> {
    pub fn blocked(&mut self) -> Needs {
        let found = self.least_incline();
        // If no incline would do, walls are in the way, and a knight's move gets past none.
        let Some((extra_deg, route)) = self.note(found) else { return Needs::default() };
        let gate = self.gate(&route, (extra_deg - PRECISION_DEG).max(0.0));
        let extra_deg = round_up(extra_deg, PRECISION_DEG);
        let capacity = self.capacity_with_incline(extra_deg, &route);
        Needs {
            // An incline whose battery is unknown may not get there, so it is no remedy.
            extra_incline_deg: capacity.is_ok().then_some(extra_deg),
            extra_incline_capacity_wh: self.note(capacity),
            binds_at: self.note(gate),
            moves: self.more_moves(true),
            ..Needs::default()
        }
    }

    /// The least extra incline, with a route that it opens.
    fn least_incline(&mut self) -> Result<Option<(f64, Candidate)>, Cause> {
        let (mesh, headings) = (self.mesh, self.mission.headings);
        let Some([low_deg, high_deg]) = self.opening_deg()? else { return Ok(None) };
        let mut attempt = |extra_deg| {
            let bolder = self.rebuilt(extra_deg, mesh.moves())?;
            Ok(match self.on(&bolder, |problem| problem.unlimited(Method::astar(2.0)))? {
                Unlimited::Route(route) => Some((excess_deg(mesh, &route, headings), route)),
                _ => None,
            })
        };
        // Only the order of its calls, or its headings at them, can make a mission need more.
        match attempt(high_deg)? {
            None => least_enough([high_deg, 90.0], |_| PRECISION_DEG, |_| f64::INFINITY, attempt),
            Some(found) => Ok(Some((found.0.max(low_deg), found.1))),
        }
    }

    /// Two extra inclines within the precision: one with which the mission fails, and one with which routes lead from
    /// the start to all of its calls. `None` if none do with any.
    fn opening_deg(&mut self) -> Result<Option<[f64; 2]>, Cause> {
        let (mut reachability, mut low_deg, mut high_deg, mut is_near) =
            (Reachability::default(), 0.0, f64::INFINITY, false);
        while high_deg - low_deg > PRECISION_DEG {
            let extra_deg = match high_deg.is_finite() {
                false if low_deg >= 90.0 => return Ok(None),
                false => (4.0 * low_deg).clamp(FIRST_TRY_DEG, 90.0),
                true if is_near => high_deg - 0.9 * PRECISION_DEG,
                true => low_deg.midpoint(high_deg),
            };
            let bolder = self.rebuilt(extra_deg, self.mesh.moves())?;
            let Some(routes) = self.routes_to_calls(&bolder, &mut reachability)? else {
                (low_deg, is_near) = (extra_deg, false);
                continue;
            };
            let headings = [self.mission.headings[0], Heading::Free];
            let used_deg = routes
                .into_iter()
                .map(|route| excess_deg(self.mesh, &route.into(), headings))
                .fold(0.0, f64::max);

            is_near = !is_near && extra_deg - used_deg > UNUSED_SHARE * (extra_deg - low_deg);
            high_deg = (used_deg + 1e-9).clamp(low_deg, extra_deg);
        }
        Ok(Some([low_deg, high_deg]))
    }

    /// A route from the start to a goal, and one to each waypoint; `None` if any is missing.
    pub(super) fn routes_to_calls(
        &mut self,
        mesh: &NavMesh,
        reachability: &mut Reachability,
    ) -> Result<Option<Vec<Vec<Node>>>, Cause> {
        let (mission, start) = (self.mission, (self.mission.start, self.mission.headings[0]));
        let mut route = |&node: &Node| {
            self.search.on(mesh, |search| reachability.route(search, start, node, self.budget)).transpose()
        };
        let to_goal = mission.goals.iter().find_map(&mut route);
        let all = std::iter::once(to_goal).chain(mission.waypoints.iter().map(|site| route(&site.node)));
        all.map(Option::transpose).collect()
    }

    /// The battery that a robot with this extra incline needs; `None` if its own charge gets it there.
    /// `route` is a route that the incline opens.
    fn capacity_with_incline(&mut self, extra_deg: f64, route: &Candidate) -> Result<Option<f64>, Cause> {
        let mesh = &self.rebuilt(extra_deg, self.mesh.moves())?;
        self.on(mesh, |problem| {
            problem.consider(route.clone());
            problem.solve(f64::INFINITY)?;
            if problem.best.is_some() {
                return Ok(None);
            }
            let Problem { search, budget, mission, .. } = problem;
            let mut leanest = Problem::new(mesh, search, budget, mission.clone());
            let found = leanest.unlimited(Method::astar(1.0))?;
            let (route, least_wh) =
                (if let Unlimited::Route(route) = &found { route } else { route }, leanest.least_wh);
            let mut bolder = RemedySearch { mesh, search, budget, mission, stopped: None };
            let found = bolder.capacity(route, least_wh, true).and_then(|first| bolder.carried(first, route));
            found.map(|(need_wh, _)| Some(need_wh)).ok_or(bolder.stopped.unwrap_or(Cause::Stamina))
        })
    }

    /// Where a route leaves, for good, the ground that `too_little_deg` of extra incline opens.
    /// It may have other steps or turns as steep, but there is a way round those.
    fn gate(&mut self, route: &Candidate, too_little_deg: f64) -> Result<Option<Cell>, Cause> {
        let mesh = self.rebuilt(too_little_deg, self.mesh.moves())?;
        let (metric, mut from) = (Metric::new(&mesh, Effort::LENGTH), 0);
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
                if is_open { Target::Towards { goal: cells[to], weight: 1.0 } } else { Target::Everywhere };
            let last = self.search.on(&mesh, |search| {
                let field =
                    (to > from).then(|| search.run(Query { aim, ..query }, self.budget)).transpose()?;
                Ok::<_, Cause>(field.and_then(|field| {
                    (from + 1..=to).rfind(|&index| field.shifted_at(pose(index)).is_some())
                }))
            })?;
            if last.unwrap_or(from) < to {
                return Ok(Some(mesh.terrain().grid.cell(cells[last.unwrap_or(from)])));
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
