//! A lower bound on the cost of the rest of a mission, from any cell, with no limit on stamina.
//!
//! It is the cost to the next call, plus the cheapest way through the calls after that (Held and Karp,
//! 1962, where the order is free). With payloads, it is the bound between those of the two [`Loads`].

use foldhash::{HashMap, HashMapExt};

use super::mission::{GridMission, GridSite, MissionStop, Progress};
use super::problem::Problem;
use crate::model::{Effort, Heading};
use crate::navmesh::{Loads, Metric};
use crate::search::{Arrival, Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Where the bounds on the cost to go come from floods; elsewhere they are A*'s estimate.
#[derive(Clone, Copy)]
pub(super) enum Detail<'a> {
    None,
    /// Exactly from the calls before each target, and at these cells as far as those floods go.
    At(&'a [Node]),

    /// At every cell, which takes four bytes a cell for each target.
    Everywhere,
}

/// Whether floods count the turns between two calls. They never count those at a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turns {
    Counted,
    Ignored,
}

/// Lower bounds on the shifted cost to one target.
enum Known {
    At(HashMap<Node, f64>),
    Everywhere(Vec<f32>),
}

impl Known {
    fn bytes(&self) -> usize {
        match self {
            Self::At(bounds) => bounds.capacity() * size_of::<(Node, f64)>(),
            Self::Everywhere(plane) => size_of_val(&plane[..]),
        }
    }
}

/// The bounds for the robot with one payload.
struct ForLoad {
    mesh: NavMesh,
    metric: Metric,
    known: HashMap<Node, Known>,
}

pub(super) struct CostToGo {
    mission: GridMission,
    loads: Loads,
    /// For each navmesh of `loads`.
    floods: Vec<ForLoad>,
    /// By progress: the payload's share of its range. Empty if it does not vary.
    shares: Vec<f64>,
    /// The bound from a target just called at, with that progress.
    rests: HashMap<(Node, Progress), f64>,
    /// By waypoint: the cost of its work.
    works: Vec<f64>,
    /// The memory that `floods` hold.
    pub bytes: usize,
}

impl ForLoad {
    /// `bytes` counts the memory that it takes.
    fn new(
        problem: &mut Problem,
        (mesh, prices): (&NavMesh, Effort),
        (detail, turns): (Detail, Turns),
        bytes: &mut usize,
    ) -> Result<Self, Cause> {
        let (metric, mission) = (Metric::new(mesh, prices), problem.mission.clone());
        let targets = if matches!(detail, Detail::None) { Vec::new() } else { mission.targets() };
        if let Detail::Everywhere = detail {
            // All the planes are made at once, so they must fit beforehand.
            problem
                .budget
                .hold(*bytes + targets.len() * mesh.terrain().grid.plane_len() * size_of::<f32>())?;
        }
        let query = |&target: &Node| {
            let aim = if let Detail::At(_) = detail {
                Target::Until(mission.sources(target))
            } else {
                Target::Everywhere
            };
            let mut query = Query { flow: SearchDirection::Backward, ..Query::new(&metric, target, aim) };
            if turns == Turns::Counted && metric.prices_turns() {
                query = query.headed(mesh, &[(Heading::Free, 0.0)], Arrival::Facing(Heading::Free));
            }
            (mesh.clone(), query)
        };
        let bounds = problem.search_each(targets.iter().map(query), |_, field| match detail {
            Detail::At(others) => {
                let nodes = field.query.goals().into_iter().flatten().chain(others);
                Known::At(nodes.map(|&node| (node, field.least_shifted(node))).collect())
            }
            _ => Known::Everywhere(field.plane(|shifted| (field.at_least(shifted) * (1.0 - 1e-7)) as f32)),
        })?;
        *bytes += bounds.iter().map(Known::bytes).sum::<usize>();
        problem.budget.hold(*bytes)?;
        let known = targets.into_iter().zip(bounds).collect();
        Ok(Self { mesh: mesh.clone(), metric, known })
    }

    #[inline]
    fn between(&self, node: Node, target: Node) -> f64 {
        let shifted = match self.known.get(&target) {
            Some(Known::Everywhere(plane)) => f64::from(plane[node.index()]),
            Some(Known::At(bounds)) => {
                bounds.get(&node).copied().unwrap_or(0.0).max(self.metric.estimate(&self.mesh, node, target))
            }
            None => self.metric.estimate(&self.mesh, node, target),
        };
        shifted + self.metric.shift(&self.mesh, node, target)
    }
}

impl CostToGo {
    pub fn new(problem: &mut Problem, prices: Effort, detail: Detail, turns: Turns) -> Result<Self, Cause> {
        let (mission, loads, mut bytes) = (problem.mission.clone(), problem.loads(), 0);
        let floods = loads
            .meshes
            .iter()
            .map(|mesh| ForLoad::new(problem, (mesh, prices), (detail, turns), &mut bytes));
        let floods = floods.collect::<Result<_, _>>()?;
        let done = (0..=Progress::MAX).find(|&progress| mission.is_done(progress)).expect("a mission ends");
        let shares =
            (0..done).filter(|_| loads.vary()).map(|progress| loads.share(mission.payload_kg(progress)));
        let work =
            |site: &GridSite| prices.dot(problem.mesh.robot().work_effort(site.work.unwrap_or_default()));
        let (shares, works) = (shares.collect(), mission.waypoints.iter().map(work).collect());
        let mut cost_to_go = Self { mission, loads, floods, shares, rests: HashMap::new(), works, bytes };
        cost_to_go.fill_rests(done);
        Ok(cost_to_go)
    }

    /// The bound from a cell, where `progress` has counted the arrival there.
    #[inline]
    pub fn bound(&self, node: Node, progress: Progress) -> f64 {
        let calls = self.mission.next_calls(progress);
        calls.map(|call| self.via(node, progress, call)).reduce(f64::min).unwrap_or(0.0)
    }

    /// The bound if `call` comes next.
    #[inline]
    pub fn via(&self, node: Node, progress: Progress, call: MissionStop) -> f64 {
        let target = self.mission.node(call);
        let work = if let MissionStop::Waypoint(index) = call { self.works[index] } else { 0.0 };
        let mut leg = self.between(node, target);
        if self.loads.vary() {
            leg = Loads::between([leg, self.floods[1].between(node, target)], self.shares[progress as usize]);
        }
        leg + work + self.rests[&(target, self.mission.after(progress, call))]
    }

    /// The bound from a cell to one of the mission's targets, with the least payload.
    #[inline]
    pub fn between(&self, node: Node, target: Node) -> f64 {
        self.floods[0].between(node, target)
    }

    /// Every call raises the progress, so going down from the top finds what each bound needs.
    fn fill_rests(&mut self, done: Progress) {
        for before in (0..done).rev() {
            for call in self.mission.next_calls(before) {
                let (target, progress) = (self.mission.node(call), self.mission.after(before, call));
                let rest = self.bound(target, progress);
                self.rests.insert((target, progress), rest);
            }
        }
    }
}
