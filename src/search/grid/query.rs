//! What one search is asked to do.

use super::scale::Scale;
use crate::NavMesh;
use crate::model::{Direction, Heading};
use crate::navmesh::Metric;
use crate::terrain::Node;

/// How far a search goes, and what steers it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// A flood: the best cost of every cell.
    Everywhere,
    /// Dijkstra, until the costs of these cells are known.
    Until(Vec<Node>),
    /// A*. The shifted cost is at most `weight` times the best.
    Towards { goal: Node, weight: f64 },
}

/// The way in which a search follows the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SearchDirection {
    /// The search finds routes from the source.
    Forward,
    /// The search finds routes to the source.
    Backward,
}

impl SearchDirection {
    pub fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// One search from one cell.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub metric: Metric,
    pub source: Node,
    pub aim: Target,
    pub flow: SearchDirection,
    /// Routes need not go on from a cell whose true cost is surely above this.
    pub ceiling: f64,
    /// `None` for a search in which turns are free and always allowed.
    pub ends: Option<Box<HeadedEnds>>,
}

/// How a search with headings leaves its source and comes to its goals. Its headings are those in which it spreads, so
/// in a backward search they are the opposites of the robot's.
#[derive(Clone, Debug)]
pub(crate) struct HeadedEnds {
    /// The cost of facing each move at the source; infinite if the robot cannot.
    pub departures: [f64; 16],
    pub arrival: Arrival,
    /// The cost of a route that is already known.
    pub known: f64,
}

/// What a search with headings must know of a goal before it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arrival {
    /// The best route that ends with a turn to this heading.
    Facing(Heading),
    /// The best route that ends with this move.
    By(Direction),
    /// The best route for each move that may follow, even if the turn to it comes to cost up to `slack` more.
    EveryWay { slack: f64 },
}

impl Arrival {
    pub const EVERY_WAY: Self = Self::EveryWay { slack: 0.0 };
}

impl Query {
    /// A forward search with no ceiling.
    pub fn new(metric: &Metric, source: Node, aim: Target) -> Self {
        Self {
            metric: metric.clone(),
            source,
            aim,
            flow: SearchDirection::Forward,
            ceiling: f64::INFINITY,
            ends: None,
        }
    }

    /// This search with headings, if they can matter on the navmesh. The robot has one of `starts`, each at its cost.
    pub fn headed(self, mesh: &NavMesh, starts: &[(Heading, f64)], arrival: Arrival) -> Self {
        if !mesh.needs_headings() {
            return self;
        }
        let mut departures = [f64::INFINITY; 16];
        for way in Direction::each(mesh.moves().bits()) {
            let facing = self.best_start(mesh, starts, Heading::Along(way));
            departures[way.index()] = facing.map_or(f64::INFINITY, |(_, cost)| cost);
        }
        Self { ends: Some(Box::new(HeadedEnds { departures, arrival, known: f64::INFINITY })), ..self }
    }

    /// This search, ending only once it knows the best route for each move that may follow its goal.
    pub fn for_every_way(mut self) -> Self {
        self.ends.iter_mut().for_each(|ends| ends.arrival = Arrival::EVERY_WAY);
        self
    }

    /// Which of `starts` is the cheapest for facing one way at the source, and its cost with the turn.
    pub fn best_start(&self, mesh: &NavMesh, starts: &[(Heading, f64)], to: Heading) -> Option<(usize, f64)> {
        let turned = |(index, &(from, cost)): (usize, &(Heading, f64))| {
            Some((index, cost + self.metric.turn_cost(mesh, self.source, from, to)?))
        };
        starts.iter().enumerate().filter_map(turned).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The cheapest move by which to come to a cell and turn to a heading, and the cost with the turn. `arrival` gives
    /// the cost of coming by a move.
    pub(crate) fn best_arrival(
        &self,
        mesh: &NavMesh,
        (node, to): (Node, Heading),
        arrival: impl Fn(Direction) -> Option<f64>,
    ) -> Option<(Direction, f64)> {
        let turned =
            |way| Some((way, arrival(way)? + self.metric.turn_cost(mesh, node, Heading::Along(way), to)?));
        Direction::each(mesh.moves().bits()).filter_map(turned).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a search with headings knows all that it must of a goal, once no route is left that costs under `floor`.
    pub(super) fn is_settled(
        &self,
        mesh: &NavMesh,
        goal: Node,
        floor: f64,
        arrival: impl Fn(Direction) -> Option<f64>,
    ) -> bool {
        let Some(ends) = &self.ends else { return true };
        let floor = if let Arrival::EveryWay { slack } = ends.arrival { floor - slack } else { floor };
        let faces = |to| self.best_arrival(mesh, (goal, to), &arrival).is_some_and(|(_, cost)| cost <= floor);
        let has_move = |way: &Direction| self.comes(mesh, goal, *way);
        match ends.arrival {
            Arrival::Facing(to) => ends.known <= floor || faces(to),
            Arrival::By(way) => !has_move(&way) || arrival(way).is_some_and(|cost| cost <= floor),
            Arrival::EveryWay { .. } => {
                faces(Heading::Free)
                    && Direction::each(mesh.moves().bits())
                        .filter(has_move)
                        .all(|way| faces(Heading::Along(way)))
            }
        }
    }

    /// The cells whose costs end the search; `None` for a flood.
    pub(crate) fn goals(&self) -> Option<&[Node]> {
        match &self.aim {
            Target::Everywhere => None,
            Target::Until(goals) => Some(goals),
            Target::Towards { goal, .. } => Some(std::slice::from_ref(goal)),
        }
    }

    /// What turns the shifted cost between the source and a cell into the true one.
    #[inline]
    pub(crate) fn shift(&self, mesh: &NavMesh, node: Node) -> f64 {
        let shift = self.metric.shift(mesh, self.source, node);
        if self.flow == SearchDirection::Forward { shift } else { -shift }
    }

    /// A lower bound on the shifted cost of spreading from one cell to another.
    pub(super) fn estimate(&self, mesh: &NavMesh, node: Node, goal: Node) -> f64 {
        let [from, to] = if self.flow == SearchDirection::Forward { [node, goal] } else { [goal, node] };
        self.metric.estimate(mesh, from, to)
    }

    /// Whether routes go on from a cell whose shifted cost is at least `shifted`.
    #[inline]
    pub(super) fn is_under_ceiling(&self, mesh: &NavMesh, node: Node, shifted: f64) -> bool {
        shifted + self.shift(mesh, node) <= self.ceiling
    }

    /// Whether A* cannot get to its goal under the ceiling, once no route is left whose shifted cost is below this.
    pub(super) fn is_out_of_range(&self, mesh: &NavMesh, shifted: f64) -> bool {
        matches!(self.aim, Target::Towards { goal, weight } if !self.is_under_ceiling(mesh, goal, shifted / weight))
    }

    /// Whether the search may spread to a cell in one direction.
    #[inline]
    fn comes(&self, mesh: &NavMesh, node: Node, way: Direction) -> bool {
        match self.flow {
            SearchDirection::Forward => mesh.exits(mesh.neighbour(node, way.opposite())) & way.bit() != 0,
            SearchDirection::Backward => mesh.exits(node) & way.opposite().bit() != 0,
        }
    }

    /// The shifted cost of spreading to a cell in one direction. `units` gives the label of the cell before.
    #[inline]
    pub(super) fn arrival(
        &self,
        mesh: &NavMesh,
        scale: &Scale,
        (node, way): (Node, Direction),
        units: impl FnOnce(Node) -> Option<u32>,
    ) -> Option<f64> {
        let before = self.comes(mesh, node, way).then(|| mesh.neighbour(node, way.opposite()))?;
        Some(f64::from(units(before)?) * scale.unit + self.cost(mesh, before, way))
    }

    /// A bit for each direction in which the search may spread from a cell.
    #[inline]
    pub(super) fn ways(&self, mesh: &NavMesh, node: Node) -> u16 {
        if self.flow == SearchDirection::Forward { mesh.exits(node) } else { mesh.entries(node) }
    }

    /// The shifted cost of spreading from a cell in one of its [`Self::ways`].
    #[inline]
    pub(crate) fn cost(&self, mesh: &NavMesh, node: Node, way: Direction) -> f64 {
        match self.flow {
            SearchDirection::Forward => self.metric.move_cost(mesh, node, way),
            SearchDirection::Backward => {
                self.metric.move_cost(mesh, mesh.neighbour(node, way), way.opposite())
            }
        }
    }
}
