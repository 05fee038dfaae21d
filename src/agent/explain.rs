//! Finds what would mend a proved failure, as far as the trip asks.

use super::charger::{self, Charger};
use super::remedy_search::RemedySearch;
use super::trip::RemediesWanted;
use super::verdict::Verdict;
use super::{Needs, Outcome, Trip};
use crate::search::stamina::Problem;
use crate::{Cause, Cell};

#[derive(Default)]
pub(super) struct Explanation {
    pub needs: Needs,
    pub charger_cells: Vec<Cell>,
    /// The limit, if any, that left a need unknown.
    pub stopped: Option<Cause>,
}

pub(super) fn explain(problem: &mut Problem, trip: &Trip, verdict: &Verdict) -> Explanation {
    let (mesh, mission) = (problem.mesh, &problem.mission);
    let is_grounded = || mission.targets().into_iter().all(|node| mesh.terrain().heights.is_ground(node));
    let is_asked =
        verdict.proved && verdict.outcome != Outcome::Reached && trip.asks != RemediesWanted::Nothing;
    if !is_asked || mesh.rules().obstacle(mission.start).is_some() || !is_grounded() {
        return Explanation::default();
    }
    let mut search =
        RemedySearch { mesh, search: problem.search, budget: problem.budget, mission, stopped: None };
    let mut needs = match (verdict.outcome, trip.is_explained()) {
        // The least of anything would be the least for one order.
        _ if mission.has_too_many() => Needs::default(),
        (Outcome::Exhausted, false) => Needs {
            capacity_wh: search.capacity_wh(&verdict.route, problem.least_wh, verdict.dip_wh),
            ..Needs::default()
        },
        (Outcome::Exhausted, true) => search.exhausted(&verdict.route, problem.least_wh),
        (Outcome::Blocked, true) => search.blocked(),
        _ => Needs::default(),
    };
    let (mut stopped, mut charger_cells) = (search.stopped, Vec::new());
    if verdict.outcome == Outcome::Exhausted && trip.is_explained() {
        match charger::find_on_grid(problem, verdict) {
            Ok(Some(Charger { cell, others })) => (needs.charger, charger_cells) = (Some(cell), others),
            Ok(None) => {}
            Err(cause) => stopped = stopped.or(Some(cause)),
        }
    }
    Explanation { needs, charger_cells, stopped }
}
