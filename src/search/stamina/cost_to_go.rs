//! A lower bound on the cost of the rest of a mission, from any cell, with no limit on stamina.
//!
//! It is the cost to the next call, plus the cheapest way through the calls after that (Held and Karp,
//! 1962, where the order is free).

use foldhash::{HashMap, HashMapExt};

use super::mission::{Mission, MissionStop, Progress};
use super::problem::Problem;
use crate::model::Heading;
use crate::navmesh::Metric;
use crate::search::{Arrival, Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Where the bounds on the cost to go come from floods; elsewhere they are A*'s estimate.
#[derive(Clone, Copy)]
pub(super) enum Detail<'a> {
    None,
    /// Exactly from the calls before each target, and at these cells as far as those floods go.
    At(&'a [Node]),
    /// Exactly between any two of the mission's cells.
    Pairs,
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

pub(super) struct CostToGo {
    mesh: NavMesh,
    mission: Mission,
    metric: Metric,
    known: HashMap<Node, Known>,
    /// The bound from a target just called at, with that progress.
    rests: HashMap<(Node, Progress), f64>,
    /// The memory that `known` holds.
    pub bytes: usize,
}

impl CostToGo {
    pub fn new(problem: &mut Problem, metric: &Metric, detail: Detail, turns: Turns) -> Result<Self, Cause> {
        let (mission, mut known) = (problem.mission.clone(), HashMap::new());
        let (targets, mut bytes) = (mission.targets(), 0);
        for &target in &targets {
            let sources = if let Detail::Pairs = detail {
                [&targets[..], &[mission.start]].concat()
            } else {
                mission.sources(target)
            };
            let aim = match detail {
                Detail::None => break,
                Detail::At(_) | Detail::Pairs => Target::Until(sources.clone()),
                Detail::Everywhere => Target::Everywhere,
            };
            let mut query = Query { flow: SearchDirection::Backward, ..Query::new(metric, target, aim) };
            if turns == Turns::Counted && metric.prices_turns() {
                query = query.headed(problem.mesh, &[(Heading::Free, 0.0)], Arrival::Facing(Heading::Free));
            }
            let field = problem.search.run(query, problem.budget)?;
            problem.rounding = problem.rounding.max(field.rounding());
            let bounds = if let Detail::Everywhere = detail {
                bytes += problem.mesh.terrain().grid.plane_len() * size_of::<f32>();
                let nodes = (0..problem.mesh.terrain().grid.plane_len() as u32).map(Node);
                Known::Everywhere(
                    nodes.map(|node| (field.least_shifted(node) * (1.0 - 1e-7)) as f32).collect(),
                )
            } else {
                let others = if let Detail::At(nodes) = detail { nodes } else { &[] };
                let bounds: HashMap<_, _> =
                    sources.iter().chain(others).map(|&node| (node, field.least_shifted(node))).collect();
                bytes += bounds.capacity() * size_of::<(Node, f64)>();
                Known::At(bounds)
            };
            problem.budget.hold(bytes)?;
            known.insert(target, bounds);
        }
        let mut cost_to_go = Self {
            mesh: problem.mesh.clone(),
            mission,
            metric: metric.clone(),
            known,
            bytes,
            rests: HashMap::new(),
        };
        cost_to_go.fill_rests();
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
        self.between(node, target) + self.rests[&(target, self.mission.after(progress, call))]
    }

    /// The bound from a cell to one of the mission's targets.
    #[inline]
    pub fn between(&self, node: Node, target: Node) -> f64 {
        let shifted = match self.known.get(&target) {
            Some(Known::Everywhere(plane)) => f64::from(plane[node.index()]),
            Some(Known::At(bounds)) => {
                bounds.get(&node).copied().unwrap_or(0.0).max(self.metric.estimate(&self.mesh, node, target))
            }
            None => self.metric.estimate(&self.mesh, node, target),
        };
        shifted + self.metric.shift(&self.mesh, node, target)
    }

    /// Every call raises the progress, so going down from the top finds what each bound needs.
    fn fill_rests(&mut self) {
        let done =
            (0..=Progress::MAX).find(|&progress| self.mission.is_done(progress)).expect("a mission ends");
        for before in (0..done).rev() {
            for call in self.mission.next_calls(before) {
                let (target, progress) = (self.mission.node(call), self.mission.after(before, call));
                let rest = self.bound(target, progress);
                self.rests.insert((target, progress), rest);
            }
        }
    }
}
