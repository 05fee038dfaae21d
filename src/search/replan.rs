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

use super::classic::{Next, Tree, best_first};
use super::grid::labels::{Labels, SOURCE};
use super::grid::priced::Priced;
use super::grid::scale::Scale;
use super::{Found, Query, Search, SearchDirection, Target};
use crate::base::Budget;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::terrain::{Block, Node};
use crate::{Cause, NavMesh};

/// The most goals that keep a flood, at four bytes a cell each.
const MOST_TRAILS: usize = 4;
/// A flood expands this many cells in the time that mending takes for one.
const FLOOD_SPEED: u64 = 5;
const LEAST_PATIENCE: u64 = 1000;

pub(super) struct Replanner {
    goal: Node,
    metric: Metric,
    scale: Scale,
    labels: Labels,
    /// No level is above this, in the scale's units.
    radius: f64,
    /// Where moves have changed since levels were last looked at.
    changed: Vec<Block>,
    /// The cells whose levels were lowered, but not yet those of the cells before them.
    lowered: Vec<Node>,
    tail: UnchangedTail,
    /// The cells that it may still expand.
    patience: u64,
    is_used: bool,
}

/// The end of the last route, as far back as no change has touched it.
#[derive(Default)]
struct UnchangedTail {
    /// From the goal on, each with its cost to there.
    rests: Vec<(Node, f64)>,
    /// Indices into those, some of them out of date.
    places: HashMap<Node, usize>,
}

/// Why a route was not mended.
enum RepairFailure {
    NoRoute,
    Impatient,
    Stopped(Cause),
}

/// Lowered cells, by the least that a route through each could cost.
type Queue = BinaryHeap<Reverse<(u64, Node)>>;

impl Search {
    /// From now on, an exact A* mends the last route to its goal. Floods that have not served since the last
    /// call are dropped.
    pub fn keep_trails(&mut self) {
        self.replanners
            .get_or_insert_default()
            .retain_mut(|replanner| std::mem::take(&mut replanner.is_used));
    }

    /// Changes the navmesh, of which `mesh` is the only other clone. `change` says where moves have changed.
    pub fn change<T>(
        &mut self,
        mesh: &mut NavMesh,
        change: impl FnOnce(&mut NavMesh) -> T,
        blocks: impl Fn(&T) -> &[Block],
    ) -> T {
        (self.mesh, self.prepared) = (NavMesh::placeholder(), None);
        let done = change(mesh);
        self.mesh = mesh.clone();
        for replanner in self.replanners.iter_mut().flatten() {
            replanner.changed.extend_from_slice(blocks(&done));
        }
        done
    }

    /// Floods from the end of a best route as far as its start, so that mending it will be quick.
    pub fn lay_trail(&mut self, metric: &Metric, route: &[Node], budget: &mut Budget) -> Result<(), Cause> {
        let ends = [route[0], route[route.len() - 1]];
        let has_room = |replanners: &Vec<Replanner>| {
            replanners.len() < MOST_TRAILS && replanners.iter().all(|it| it.goal != ends[1])
        };
        if self.replanners.as_ref().is_some_and(has_room)
            && let Some(mut replanner) = self.flood(metric, ends, budget)?
        {
            replanner.tail.graft(&self.mesh, metric, 0, route);
            // The first replan is not to wait for its memory.
            self.tree.clear(petgraph::visit::NodeIndexable::node_bound(&Priced { mesh: &self.mesh, metric }));
            self.replanners.get_or_insert_default().push(replanner);
        }
        Ok(())
    }

    /// The best route; `None` if there is none, or no trail can be kept for it.
    pub(super) fn mend(
        &mut self,
        metric: &Metric,
        ends: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Found>, Cause> {
        let Some(replanners) = &mut self.replanners else { return Ok(None) };
        let own = replanners
            .iter()
            .position(|replanner| replanner.goal == ends[1])
            .map(|index| replanners.swap_remove(index));
        let (mut replanner, mut may_flood) =
            (own.filter(|replanner| replanner.metric == *metric), replanners.len() < MOST_TRAILS);
        loop {
            if replanner.is_none() && std::mem::take(&mut may_flood) {
                replanner = self.flood(metric, ends, budget)?;
            }
            let Some(mut own) = replanner.take() else { return Ok(None) };
            let found = match own.mend(&self.mesh, &mut self.tree, ends[0], budget) {
                Ok(found) => Some(found),
                Err(RepairFailure::NoRoute) => None,
                Err(RepairFailure::Impatient) => continue,
                Err(RepairFailure::Stopped(cause)) => return Err(cause),
            };
            self.replanners.get_or_insert_default().push(Replanner { is_used: true, ..own });
            return Ok(found);
        }
    }

    /// `None` if costs do not fit whole numbers.
    fn flood(
        &mut self,
        metric: &Metric,
        [start, goal]: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Replanner>, Cause> {
        if Scale::new(&self.mesh, metric).is_none() {
            return Ok(None);
        }
        let (query, before) = (Query::new(metric, goal, Target::Until(vec![start])), budget.expanded);
        let field = self.run(Query { flow: SearchDirection::Backward, ..query }, budget)?;
        let Some(scale) = field.scale else { return Ok(None) };
        let (radius, mut tail) = (field.radius / scale.unit, UnchangedTail::default());
        let route: Vec<Node> = field.path(start).unwrap_or(vec![goal]).into_iter().rev().collect();
        tail.graft(&self.mesh, metric, 0, &route);
        Ok(Some(Replanner {
            goal,
            metric: metric.clone(),
            scale,
            labels: std::mem::take(&mut self.fast.labels),
            radius,
            changed: Vec::new(),
            lowered: Vec::new(),
            tail,
            patience: LEAST_PATIENCE + (budget.expanded - before) / FLOOD_SPEED,
            is_used: true,
        }))
    }
}

impl Replanner {
    /// In the scale's units; infinite if the cell has no route.
    #[inline]
    fn level(&self, node: Node) -> f64 {
        self.labels.cost(node).map_or(self.radius, |units| f64::from(units).min(self.radius))
    }

    fn mend(
        &mut self,
        mesh: &NavMesh,
        tree: &mut Tree,
        start: Node,
        budget: &mut Budget,
    ) -> Result<Found, RepairFailure> {
        let grid = &mesh.terrain().grid;
        let changed = std::mem::take(&mut self.changed);
        for node in changed.iter().flat_map(Block::locals).map(|cell| grid.node(cell)) {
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
    fn graft(&mut self, mesh: &NavMesh, metric: &Metric, place: usize, route: &[Node]) {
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
