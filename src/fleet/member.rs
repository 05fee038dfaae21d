//! One robot of a fleet, and what it could do alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::base::Budget;
use crate::model::{Heading, Headings};
use crate::navmesh::Metric;
use crate::search::{Arrival, Query, Search, SearchDirection, Target};
use crate::terrain::{Node, Trust};
use crate::{Agent, Cause, Cell, Limits, NavMesh, Objective, Outcome, Patch, Report, Result, Trip};

pub(super) struct Member {
    pub name: String,
    /// Members with the same one share their navmesh.
    pub profile: usize,
    pub mesh: NavMesh,
    pub start: Node,
    pub goal: Node,
    pub headings: Headings,
    /// A lower bound on its time alone, if it can get there.
    pub least_s: Option<f64>,
    /// Routes that its battery lasts for: the quickest, and any that takes less energy.
    pub tracks: Vec<Track>,
    /// Why it has none.
    pub excuse: Option<(Outcome, String)>,
    /// Each node's least time to the goal, if there is room to keep it.
    pub times_s: Option<Rc<Vec<f32>>>,
}

/// A route with no times.
pub(super) struct Track {
    pub nodes: Vec<Node>,
    /// For each node: whether to use its resource, and the time that is left after turning there.
    pub stops: Vec<bool>,
    pub left_s: Vec<f64>,
}

impl Member {
    pub fn new(name: &str, profile: usize, mesh: &NavMesh, [start, goal]: [Node; 2]) -> Self {
        let (name, mesh) = (name.to_owned(), mesh.clone());
        Self {
            name,
            profile,
            mesh,
            start,
            goal,
            headings: Headings::default(),
            least_s: None,
            tracks: Vec::new(),
            excuse: None,
            times_s: None,
        }
    }

    /// Plans it alone. It leaves the pickups that are `claimed`, and claims those that it needs.
    pub fn plan_alone(
        &mut self,
        agent: &mut Agent,
        claimed: &mut BTreeSet<Cell>,
        limits: &Limits,
    ) -> Result<()> {
        let grid = &self.mesh.terrain().grid;
        let mut trip = Trip::new(grid.cell(self.start), grid.cell(self.goal))
            .objective(Objective::Time)
            .limits(limits.clone());
        [trip.options.from_heading_deg, trip.options.to_heading_deg] =
            self.headings.map(|it| it.degrees(grid, 0.0));
        let mut quickest = agent.plan(&trip)?;
        self.tracks.clear();
        if quickest.outcome != Outcome::Reached {
            self.excuse = Some((quickest.outcome, quickest.reason));
            return Ok(());
        }
        let least_s =
            |report: &Report| report.optimality_gap.map_or(0.0, |gap| report.route.time_s / (1.0 + gap));
        self.least_s = Some(if self.mesh.terrain().has_penalty() {
            least_s(&Agent::new(&agent.mesh().without_penalty()).plan(&trip)?)
        } else {
            least_s(&quickest)
        });
        let mut spared = None;
        let is_tight = |report: &Report| {
            let battery = self.mesh.robot().battery;
            !report.route.stops.is_empty()
                || report.route.min_stamina_wh - battery.reserve_wh < 0.25 * battery.capacity_wh
        };
        if is_tight(&quickest) && !claimed.is_empty() {
            let mut mesh = agent.mesh().clone();
            mesh.update(&claimed.iter().copied().fold(Patch::new(), Patch::no_resource))?;
            let agent = spared.insert(Agent::new(&mesh));
            if pickups(&quickest).any(|cell| claimed.contains(&cell)) {
                quickest = agent.plan(&trip)?;
            }
        }
        if quickest.outcome != Outcome::Reached {
            let why = if quickest.proved {
                "Other robots take the pickups that it needs.".to_owned()
            } else {
                quickest.reason
            };
            self.excuse = Some((Outcome::Undecided, why));
            return Ok(());
        }
        let mut reports = vec![quickest];
        if is_tight(&reports[0]) {
            let leanest = spared.as_mut().unwrap_or(agent).plan(&trip.objective(Objective::Energy))?;
            let has_no_more = pickups(&leanest).all(|cell| pickups(&reports[0]).any(|own| own == cell));
            reports.extend(Some(leanest).filter(|it| it.outcome == Outcome::Reached && has_no_more));
        }
        claimed.extend(pickups(&reports[0]));
        (self.tracks, self.excuse) =
            (reports.iter().map(|report| Track::new(&self.mesh, report)).collect(), None);
        Ok(())
    }

    /// Plans it alone again, keeping off some nodes. If that fails, it is left with no track.
    pub fn go_round(&mut self, closed: &BTreeSet<Node>, claimed: &mut BTreeSet<Cell>, limits: &Limits) {
        let (terrain, mut mesh, least_s) = (self.mesh.terrain(), self.mesh.clone(), self.least_s);
        let surfaces = closed
            .iter()
            .map(|&node| terrain.grid.cell(node))
            .filter_map(|cell| Some((cell, terrain.surface(cell)?)));
        let patch =
            surfaces.fold(Patch::new(), |patch, (cell, surface)| patch.trusted(cell, surface, Trust::Wary));
        let planned =
            mesh.update(&patch).and_then(|()| self.plan_alone(&mut Agent::new(&mesh), claimed, limits));
        if planned.is_err() || self.tracks.is_empty() {
            self.tracks.clear();
            self.excuse =
                Some((Outcome::Undecided, "No way was found past robots that cannot move.".to_owned()));
        }
        self.least_s = least_s;
    }

    /// The pickups that the robot's tracks take.
    pub fn pickups(&self) -> Vec<Cell> {
        let terrain = self.mesh.terrain();
        let stops = self
            .tracks
            .iter()
            .flat_map(|track| track.nodes.iter().zip(&track.stops))
            .filter(|(_, stops)| **stops);
        let resources = stops.filter_map(|(&node, _)| terrain.resource_at(terrain.grid.cell(node)));
        resources.filter(|it| it.kind.effect().is_single_use()).map(|resource| resource.cell).collect()
    }

    /// Whether it has a route of its own, but none that leaves others their pickups.
    pub fn lacks_pickups(&self) -> bool {
        self.least_s.is_some() && self.tracks.is_empty()
    }

    pub fn needs_stops(&self) -> bool {
        self.tracks.first().is_some_and(|track| track.stops.contains(&true))
    }

    /// Each node's least time to the goal from its best heading, with any penalty and no limit on stamina.
    pub fn flood(&self, search: &mut Search, budget: &mut Budget) -> Result<Rc<Vec<f32>>, Cause> {
        if let Some(times_s) = &self.times_s {
            return Ok(Rc::clone(times_s));
        }
        Ok(Self::floods(&[self], search, budget)?.remove(0))
    }

    /// The same for several robots, side by side.
    pub fn floods(
        members: &[&Self],
        search: &mut Search,
        budget: &mut Budget,
    ) -> Result<Vec<Rc<Vec<f32>>>, Cause> {
        let query = |member: &&Self| {
            let Self { mesh, goal, headings: [_, last], .. } = *member;
            let query = Query::new(&Metric::new(mesh, Objective::Time.prices()), *goal, Target::Everywhere);
            let query = Query { flow: SearchDirection::Backward, ..query };
            (mesh.clone(), query.headed(mesh, &[(last.reversed(), 0.0)], Arrival::EVERY_WAY))
        };
        let planes = search.run_each(members.iter().map(query), budget, |_, field| {
            field.plane(|it| field.at_least(it) as f32)
        })?;
        Ok(planes.into_iter().map(Rc::new).collect())
    }
}

fn pickups(report: &Report) -> impl Iterator<Item = Cell> {
    let resources = report.route.stops.iter().map(|stop| &stop.resource);
    resources.filter(|it| it.kind.effect().is_single_use()).map(|resource| resource.cell)
}

impl Track {
    fn new(mesh: &NavMesh, report: &Report) -> Self {
        let nodes: Vec<Node> = report.route.path.iter().map(|at| mesh.terrain().grid.node(at.cell)).collect();
        let (mut stops, mut left_s) = (vec![false; nodes.len()], vec![0.0; nodes.len()]);
        report.route.stops.iter().for_each(|stop| stops[stop.index] = true);
        for (index, pair) in nodes.windows(2).enumerate().rev() {
            let (way, onward) = (mesh.direction(pair[0], pair[1]), nodes.get(index + 2));
            let onward = onward.map_or(Heading::Free, |&next| Heading::Along(mesh.direction(pair[1], next)));
            let turn = mesh.turn(pair[1], Heading::Along(way), onward).unwrap_or_default();
            left_s[index] = left_s[index + 1] + turn.time_s + mesh.effort(pair[0], way).time_s;
        }
        Self { nodes, stops, left_s }
    }
}
