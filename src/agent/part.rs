//! Planning on a part of a larger map, inside a [`Fence`].

use super::trip::RemediesWanted;
use super::{Agent, Needs, Outcome, Report, Trip, TripOptions, plan, words};
use crate::base::Budget;
use crate::model::Effort;
use crate::navmesh::Fence;
use crate::search::Reachability;
use crate::search::stamina::Problem;
use crate::search::stamina::least_costs::Flood;
use crate::terrain::Block;
use crate::{Algorithm, Cause, Failure, Objective, Result};

impl TripOptions {
    /// Whether all of its searches tell a fence where they go.
    pub(crate) fn keeps_to_fence(&self) -> bool {
        matches!(self.algorithm, Algorithm::Auto | Algorithm::AStar | Algorithm::Dijkstra)
            && self.heuristic.is_none()
    }
}

impl Agent {
    /// Plans a trip. Its answer holds for the whole map unless the navmesh's fence is then crossed. Remedies are looked for
    /// only once the verdict holds, which `has_verdict` keeps from one part to the next.
    pub(crate) fn plan_inside(
        &mut self,
        trip: &Trip,
        fence: &Fence,
        has_verdict: &mut bool,
    ) -> Result<Report> {
        let (mut budget, mut trip) = (Budget::new(&trip.limits), trip.clone());
        // That this part is level says nothing of the rest.
        if trip.options.algorithm == Algorithm::Auto {
            trip.options.algorithm = Algorithm::AStar;
        }
        if !*has_verdict {
            let mut report = self.plan(&Trip { asks: RemediesWanted::Nothing, ..trip.clone() })?;
            self.look_for_resources(&trip, &report, &mut budget)?;
            let is_crossed = || fence.crossed().contains(&true);
            if report.outcome == Outcome::Blocked
                && is_crossed()
                && self.is_goal_shut_in(&trip, fence, &mut budget)?
            {
                // The way in from the rest of the map is not known, so no least incline is.
                report.reason.push_str(words::NO_REMEDY_IN_A_PART);
                return Ok(report);
            }
            *has_verdict = !is_crossed();
            if !*has_verdict || report.outcome == Outcome::Reached || trip.asks == RemediesWanted::Nothing {
                return Ok(report);
            }
        }
        let report = self.plan(&trip.clone().limits(budget.limits_left()))?;
        self.look_for_resources(&trip, &report, &mut budget)?;
        Ok(report)
    }

    /// No search looks for the resources that were left out. So where one could matter, this floods as far as the battery
    /// goes, or the one that is asked for.
    fn look_for_resources(&mut self, trip: &Trip, report: &Report, budget: &mut Budget) -> Result<()> {
        let (mesh, Needs { capacity_wh, extra_incline_capacity_wh, .. }) = (&self.mesh, &report.needs);
        let binds = match report.outcome {
            Outcome::Reached => !report.route.stops.is_empty() || report.objective != Some(Objective::Energy),
            outcome => outcome == Outcome::Exhausted || extra_incline_capacity_wh.is_some(),
        };
        if !binds || mesh.terrain().outside.resources == 0 || mesh.robot().is_unlimited() {
            return Ok(());
        }
        let mut problem = Problem::new(mesh, &mut self.search, budget, plan::mission(mesh, trip)?);
        let ceiling =
            capacity_wh.or(*extra_incline_capacity_wh).unwrap_or(0.0).max(mesh.robot().capacity_wh());
        let resources = mesh.terrain().resources().iter().map(|it| mesh.terrain().grid.node(it.cell));
        let floods = resources
            .chain([problem.mission.start])
            .map(|node| Flood { ceiling, ..Flood::from(node, Effort::ENERGY) });
        if problem.flood_each(&problem.loads(), &floods.collect::<Vec<_>>(), None, |_, _| ()).is_err() {
            mesh.note_searched(|| Block::whole(mesh.terrain().cols(), mesh.terrain().rows()));
        }
        Ok(())
    }

    /// Whether the trip must get to some cell that no route from outside the fence leads to, and none from the start. If
    /// so, the fence no longer counts as crossed.
    fn is_goal_shut_in(&mut self, trip: &Trip, fence: &Fence, budget: &mut Budget) -> Result<bool> {
        let (mission, crossed) = (plan::mission(&self.mesh, trip)?, fence.clear());
        let sites = mission.waypoints.iter().map(|site| site.node).filter(|_| !trip.options.skip_unserved);
        for goal in sites.chain(mission.goals.iter().copied().filter(|_| mission.goals.len() == 1)) {
            let start = (mission.start, mission.headings[0]);
            if Reachability::backward().route(&mut self.search, start, goal, budget) == Ok(None)
                && fence.clear() == 0
            {
                return Ok(true);
            }
            fence.clear();
        }
        fence.restore(crossed);
        Ok(false)
    }
}

impl Report {
    /// The limit that left it undecided.
    pub(crate) fn stopped_by(&self) -> Option<Cause> {
        self.failure.filter(|_| self.outcome == Outcome::Undecided).map(|failure| failure.cause).filter(
            |cause| {
                matches!(cause, Cause::TimeLimit | Cause::MemoryLimit | Cause::WorkLimit | Cause::Cancelled)
            },
        )
    }

    /// This report from a part of the map, where a limit came before enough of the rest was read.
    pub(crate) fn in_a_part(self, cause: Cause, has_verdict: bool) -> Self {
        let rest = format!("The search of the rest of the map {}", words::stopped(cause));
        match self.outcome {
            Outcome::Reached => Self {
                reason: format!("{} {rest}.", self.reason),
                optimality_gap: None,
                lower_bound: None,
                ..self
            },
            _ if has_verdict => Self { reason: format!("{} {rest}, so less may do.", self.reason), ..self },
            _ => Self {
                reason: format!("No route was found in the part of the map that was read. {rest}."),
                outcome: Outcome::Undecided,
                proved: false,
                failure: self.failure.map(|failure| Failure::new(cause.into(), failure.index)),
                unserved: Vec::new(),
                ..self
            },
        }
    }
}
