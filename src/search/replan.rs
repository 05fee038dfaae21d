//! Mends a route after the map has changed, from one backward flood that was made before.
//!
//! The flood gives each cell a *level*: its cost to the goal. Moves that have become dearer leave levels too
//! low, which A* puts up with; it expands little more than the detour, and stops where it meets the old route
//! (Hernández, Baier and Asín, 2015). Moves that have become cheaper leave levels too high. Those are lowered,
//! as in Generalized Adaptive A* (Sun, Koenig and Yeoh, 2008), but only as far as a better route could go.
//! Once mending has cost as much as a flood, it floods again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::Found;
use super::classic::{Next, Tree, best_first};
use super::grid::labels::{Labels, SOURCE};
use super::grid::priced::Priced;
use super::grid::scale::Scale;
use crate::base::Budget;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::terrain::{Block, Node};
use crate::{Cause, NavMesh};

pub(super) struct Replanner {
    pub(crate) goal: Node,
    pub(crate) metric: Metric,
    pub(crate) scale: Scale,
    pub(crate) labels: Labels,
    /// No level is above this, in the scale's units.
    pub(crate) radius: f64,
    /// Where moves have changed since levels were last looked at.
    pub(crate) changed: Vec<Block>,
    /// The cells whose levels were lowered, but not yet those of the cells before them.
    pub(crate) lowered: Vec<Node>,
    pub(crate) tail: UnchangedTail,
    /// The cells that it may still expand.
    pub(crate) patience: u64,
    pub(crate) is_used: bool,
}

/// The end of the last route, as far back as no change has touched it.
#[derive(Default)]
pub(crate) struct UnchangedTail {
    /// From the goal on, each with its cost to there.
    rests: Vec<(Node, f64)>,
    /// Indices into those, some of them out of date.
    places: HashMap<Node, usize>,
}

/// Why a route was not mended.
pub(crate) enum RepairFailure {
    NoRoute,
    Impatient,
    Stopped(Cause),
}

/// Lowered cells, by the least that a route through each could cost.
type Queue = BinaryHeap<Reverse<(u64, Node)>>;

impl Replanner {
    /// In the scale's units; infinite if the cell has no route.
    #[inline]
    fn level(&self, node: Node) -> f64 {
        self.labels.cost(node).map_or(self.radius, |units| f64::from(units).min(self.radius))
    }

    pub(crate) fn mend(
        &mut self,
        mesh: &NavMesh,
        tree: &mut Tree,
        start: Node,
        budget: &mut Budget,
    ) -> Result<Found, RepairFailure> {
        let grid = &mesh.terrain().grid;
        let changed = std::mem::take(&mut self.changed);
        for node in changed.iter().flat_map(Block::grid_cells).map(|cell| grid.node(cell)) {
            if let Some((place, _)) = self.tail.find(node) {
                self.tail.rests.truncate(place.max(1));
            }
            for way in Direction::each(mesh.exits(node)) {
                self.lower(mesh, node, way)?;
            }
        }
        self.lowered.sort_unstable();
        self.lowered.dedup();
        self.spend(self.lowered.len() / 8)?;

        let mut queue = Queue::new();
        self.spread(mesh, &mut queue, start, None, budget)?;
        let mut found = self.search(mesh, tree, start, budget)?;
        // Any better route passes a cell that is still in the queue.
        let cost = found.as_ref().map_or(f64::INFINITY, |found| found.shifted);
        if self.spread(mesh, &mut queue, start, Some(cost), budget)? {
            found = self.search(mesh, tree, start, budget)?;
        }
        self.lowered.extend(queue.into_iter().map(|Reverse((_, node))| node));
        found.ok_or(RepairFailure::NoRoute)
    }

    /// Lowers a cell's level to what one of its moves offers, if that is less by more than rounding.
    #[inline]
    fn lower(&mut self, mesh: &NavMesh, node: Node, way: Direction) -> Result<(), RepairFailure> {
        let (own, next) = (self.level(node), self.level(mesh.neighbour(node, way)));
        if own <= next {
            return Ok(());
        }
        let units = self.metric.move_cost(mesh, node, way) / self.scale.unit;
        if own > next + units * (1.0 + self.scale.rounding()) + 0.5 {
            let level = Some(next + units.round()).filter(|&level| level < f64::from(SOURCE));
            self.labels.set(node, level.ok_or(RepairFailure::Impatient)? as u32);
            self.lowered.push(node);
        }
        Ok(())
    }

    /// Passes on lowered levels while a route from the start could cost less than `below`, or else than the
    /// start's own level. Says whether any other level fell.
    fn spread(
        &mut self,
        mesh: &NavMesh,
        queue: &mut Queue,
        start: Node,
        below: Option<f64>,
        budget: &mut Budget,
    ) -> Result<bool, RepairFailure> {
        let mut has_lowered = false;
        loop {
            while let Some(node) = self.lowered.pop() {
                if mesh.entries(node) != 0 {
                    let least = self.level(node) * self.scale.unit + self.metric.estimate(mesh, start, node);
                    queue.push(Reverse((least.to_bits(), node)));
                }
            }
            let below = below.unwrap_or(self.level(start) * self.scale.unit);
            let Some(&Reverse((_, node))) = queue.peek().filter(|it| f64::from_bits(it.0.0) < below) else {
                return Ok(has_lowered);
            };
            queue.pop();
            self.spend(1)?;
            budget.expand([node.0]).map_err(RepairFailure::Stopped)?;
            for way in Direction::each(mesh.entries(node)) {
                self.lower(mesh, mesh.neighbour(node, way), way.opposite())?;
            }
            has_lowered |= !self.lowered.is_empty();
        }
    }

    /// A* by the levels. They are raised by more than their rounding, so that it does not stop to weigh ties.
    fn search(
        &mut self,
        mesh: &NavMesh,
        tree: &mut Tree,
        start: Node,
        budget: &mut Budget,
    ) -> Result<Option<Found>, RepairFailure> {
        let (graph, rounding) = (Priced { mesh, metric: &self.metric }, 2.0 * self.scale.rounding());
        let estimate = |node| self.level(node) * self.scale.unit * (1.0 + rounding);
        let (mut met, mut expanded) = (None, 0);
        best_first(tree, graph, [(start, 0.0)], estimate, |_, node, so_far| {
            let known = self.tail.find(node).filter(|&(_, rest)| rest <= estimate(node));
            met = known.map(|(place, rest)| (node, place, so_far + rest));
            expanded += 1;
            if met.is_some() || estimate(node).is_infinite() || expanded as u64 > self.patience {
                return Ok(Next::Stop);
            }
            budget.expand([node.0]).map(|()| Next::Expand)
        })
        .map_err(RepairFailure::Stopped)?;
        let found = met.and_then(|(node, place, shifted)| Some((tree.path(graph, node)?, place, shifted)));
        let found = found.map(|(fresh, place, shifted)| {
            self.tail.graft(mesh, &self.metric, place, &fresh);
            let nodes = self.tail.rests.iter().rev().map(|&(node, _)| node).collect();
            Found { nodes, shifted, rounding: 2.0 * rounding }
        });
        self.spend(expanded).map(|()| found)
    }

    fn spend(&mut self, cells: usize) -> Result<(), RepairFailure> {
        self.patience = self.patience.checked_sub(cells as u64).ok_or(RepairFailure::Impatient)?;
        Ok(())
    }
}

impl UnchangedTail {
    /// A cell's place, and its cost to the goal.
    #[inline]
    fn find(&self, node: Node) -> Option<(usize, f64)> {
        let place = *self.places.get(&node)?;
        self.rests.get(place).filter(|it| it.0 == node).map(|&(_, rest)| (place, rest))
    }

    /// Puts a route that ends at a place before it, in place of what was.
    pub(crate) fn graft(&mut self, mesh: &NavMesh, metric: &Metric, place: usize, route: &[Node]) {
        let mut last = self.rests.get(place).copied();
        self.rests.truncate(place);
        for &node in route.iter().rev() {
            let rest = match last {
                Some((next, rest)) if next != node => {
                    rest + metric.move_cost(mesh, node, mesh.direction(node, next))
                }
                _ => last.map_or(0.0, |(_, rest)| rest),
            };
            self.places.insert(node, self.rests.len());
            self.rests.push((node, rest));
            last = Some((node, rest));
        }
    }
}
