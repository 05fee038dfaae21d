//! What a search found: its costs, and its routes. No parents are stored: a cell's best neighbour is one.

use std::f64::consts::PI;

use super::labels::{Labels, SOURCE};
use super::memory::GridSearch;
use super::poses::Poses;
use super::scale::Scale;
use super::tiles::FAR;
use crate::base::parallel::for_each_chunk;
use crate::model::{Direction, GridPose, Heading};
use crate::search::Query;
use crate::search::classic::ROUNDING;
use crate::terrain::{Block, Grid, GridCell, Node};

/// About so many cells are read by one thread at a time.
const READ_AT_ONCE: usize = 1 << 16;

/// If the search ended at its goals, only their costs are sure to be the best.
pub(crate) struct Field<'a> {
    pub search: &'a GridSearch,
    pub query: Query,
    /// `None` if the plain search ran.
    pub scale: Option<Scale>,
    /// Shifted costs up to this are final, and no other cell's is less.
    pub radius: f64,
}

impl Field<'_> {
    fn grid(&self) -> &Grid {
        &self.search.mesh.terrain().grid
    }

    /// The true cost between the source and a cell; `None` if the search did not get there.
    #[inline]
    pub fn cost(&self, node: Node) -> Option<f64> {
        Some(self.shifted(node)? + self.query.shift(&self.search.mesh, node))
    }

    /// A sure lower bound on the shifted cost of a cell, after Dijkstra; infinite if it has no route.
    #[inline]
    pub fn least_shifted(&self, node: Node) -> f64 {
        self.at_least(self.shifted(node).unwrap_or(f64::INFINITY))
    }

    /// The same bound, from the shifted cost that was found.
    #[inline]
    pub fn at_least(&self, shifted: f64) -> f64 {
        shifted.min(self.radius) * (1.0 - self.rounding())
    }

    /// Shifted costs are right to within this share.
    #[inline]
    pub fn rounding(&self) -> f64 {
        self.scale.map_or(ROUNDING, |scale| scale.rounding())
    }

    #[inline]
    pub fn shifted(&self, node: Node) -> Option<f64> {
        match (&self.scale, self.query.ends.is_some()) {
            _ if node == self.query.source => Some(0.0),
            (Some(scale), _) => self.units(node).map(|units| f64::from(units) * scale.unit),
            (None, false) => self.search.tree.cost(node.index()),
            (None, true) => self.best_arrival(node, Heading::Free).map(|(_, cost)| cost),
        }
    }

    #[inline]
    fn units(&self, node: Node) -> Option<u32> {
        match (self.search.is_tiled, self.query.ends.is_some()) {
            (true, _) => self.search.tiles.cost(self.grid(), node),
            (false, true) => self.search.poses.cost(node),
            (false, false) => self.search.cells.labels.cost(node),
        }
    }

    /// The units for getting to a cell and facing along a move there.
    #[inline]
    fn facing(&self, node: Node, way: Direction) -> Option<u32> {
        let GridSearch { tiles, poses, is_tiled, .. } = self.search;
        if *is_tiled { tiles.facing(self.grid(), node, way) } else { poses.facing(node, way) }
    }

    /// The shifted cost of coming to a cell by the move of a pose, or by any if the pose has none.
    pub fn shifted_at(&self, GridPose { node, way, .. }: GridPose) -> Option<f64> {
        let (GridSearch { mesh, tree, .. }, Some(way)) = (self.search, way) else {
            return self.shifted(node);
        };
        match &self.scale {
            Some(scale) => self.query.arrival(mesh, scale, (node, way), |before| self.facing(before, way)),
            None => tree.cost(Poses::new(mesh, &self.query).index(node, way) as usize),
        }
    }

    /// A sure lower bound on the true cost of a pose: of any after Dijkstra, and of one at the goal after A*.
    pub fn least_at(&self, pose: GridPose) -> f64 {
        self.at_least(self.shifted_at(pose).unwrap_or(f64::INFINITY))
            + self.query.shift(&self.search.mesh, pose.node)
    }

    /// A sure lower bound on the true cost of any cell, after an A* with no weight, ceiling or landmarks.
    pub fn least_off_the_way(&self, node: Node) -> f64 {
        let (mesh, query, rounding) = (&self.search.mesh, &self.query, self.rounding());
        let ahead =
            query.goals().into_iter().flatten().map(|&goal| query.estimate(mesh, node, goal)).sum::<f64>();
        // The search's own estimate may count a turn.
        let ahead = ahead * (1.0 + rounding) + PI * query.metric.per_radian_range[0];
        let found = self.shifted(node).unwrap_or(f64::INFINITY) * (1.0 - rounding);
        found.min(self.radius * (1.0 - rounding) - ahead).max(0.0) + query.shift(mesh, node)
    }

    /// A sure upper bound on the true cost of getting to a cell and facing any way in which the search can spread from it.
    pub fn most_to_go_on(&self, node: Node) -> f64 {
        let (mesh, query) = (&self.search.mesh, &self.query);
        let facing =
            |way| self.best_arrival(node, Heading::Along(way)).map_or(f64::INFINITY, |(_, cost)| cost);
        let shifted = match &query.ends {
            None => self.shifted(node).unwrap_or(f64::INFINITY),
            Some(ends) if node == query.source => Direction::each(query.ways(mesh, node))
                .map(|way| ends.departures[way.index()])
                .fold(0.0, f64::max),
            Some(_) => Direction::each(query.ways(mesh, node)).map(facing).fold(0.0, f64::max),
        };
        shifted * (1.0 + self.rounding()) + query.shift(mesh, node)
    }

    /// After a search with headings: the best move by which to come to a cell and turn to a heading, and the shifted
    /// cost with that turn.
    pub fn best_arrival(&self, node: Node, to: Heading) -> Option<(Direction, f64)> {
        self.query.best_arrival(&self.search.mesh, (node, to), |way| {
            self.shifted_at(GridPose::new(node, Some(way)))
        })
    }

    /// The cells from the source to a pose, both included.
    pub fn path_to(&self, pose: GridPose) -> Option<Vec<Node>> {
        let (GridSearch { mesh, tree, .. }, Some(way)) = (self.search, pose.way) else {
            return self.path(pose.node);
        };
        self.shifted_at(pose)?;
        let Some(scale) = &self.scale else {
            let graph = Poses::new(mesh, &self.query);
            return graph.path(tree, graph.index(pose.node, way));
        };
        let poses = std::iter::successors(Some((pose.node, way)), |&pose| self.pose_before(scale, pose));
        let mut path: Vec<_> = poses.map(|(node, _)| node).chain([self.query.source]).collect();
        path.reverse();
        Some(path)
    }

    /// `None` if the move to the pose is the route's first.
    fn pose_before(&self, scale: &Scale, (node, way): (Node, Direction)) -> Option<(Node, Direction)> {
        let (mesh, query) = (&self.search.mesh, &self.query);
        let before = mesh.neighbour(node, way.opposite());
        let own = self.facing(before, way)?;
        let arrival = |by| {
            query
                .arrival(mesh, scale, (before, by), |from| self.facing(from, by).filter(|&units| units < own))
        };
        // Most moves go straight on, which then spares a look at the others.
        let straight = arrival(way).filter(|&cost| cost <= (f64::from(own) + 0.51) * scale.unit);
        let (by, cost) = straight
            .map(|cost| (way, cost))
            .or_else(|| query.best_arrival(mesh, (before, Heading::Along(way)), arrival))?;
        let departure =
            query.ends.as_ref().filter(|_| before == query.source).map(|it| it.departures[way.index()]);
        departure.is_none_or(|departure| cost < departure).then_some((before, by))
    }

    /// The cells from the source to `node`, both included.
    pub fn path(&self, node: Node) -> Option<Vec<Node>> {
        self.cost(node)?;
        if self.query.ends.is_some() {
            let arrival = self.best_arrival(node, Heading::Free).filter(|_| node != self.query.source);
            return arrival.map_or(Some(vec![node]), |(way, _)| self.path_to(GridPose::new(node, Some(way))));
        }
        let mut path: Vec<_> = match &self.scale {
            Some(scale) => std::iter::successors(Some(node), |&node| self.cell_before(scale, node)).collect(),
            None => self.search.tree.ancestors(node.index()).map(|index| Node(index as u32)).collect(),
        };
        path.reverse();
        Some(path)
    }

    fn cell_before(&self, scale: &Scale, node: Node) -> Option<Node> {
        let (mesh, query, own) = (&self.search.mesh, &self.query, self.units(node)?);
        // Inside a tile, routes go on past the ceiling.
        let goes_on =
            |from, units| self.search.is_tiled || query.is_under_ceiling(mesh, from, scale.least(units));
        let offers = Direction::each(mesh.moves().bits()).filter_map(|way| {
            let units = |from| self.units(from).filter(|&units| units < own && goes_on(from, units));
            Some((query.arrival(mesh, scale, (node, way.opposite()), units)?, mesh.neighbour(node, way)))
        });
        offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, before)| before)
    }

    /// Every cell that the search got to, in no set order. A cell may come more than once.
    pub fn nodes(&self) -> Box<dyn Iterator<Item = Node> + '_> {
        let GridSearch { mesh, cells, poses, tiles, tree, is_tiled } = self.search;
        let (source, graph) = (self.query.source, Poses::new(mesh, &self.query));
        match (self.scale, self.query.ends.is_some()) {
            (Some(_), _) if *is_tiled => {
                Box::new(tiles.blocks(self.grid()).flat_map(|block| self.nodes_in(&block)))
            }
            (Some(_), false) => Box::new(cells.labels.nodes()),
            (None, false) => Box::new(tree.nodes().map(|index| Node(index as u32))),
            (Some(_), true) => Box::new(poses.nodes().chain([source])),
            (None, true) => {
                Box::new(tree.nodes().map(move |index| graph.pose(index as u32).map_or(source, |it| it.0)))
            }
        }
    }

    fn nodes_in(&self, block: &Block) -> Vec<Node> {
        block
            .grid_cells()
            .map(|cell| self.grid().node(cell))
            .filter(|&node| self.shifted(node).is_some())
            .collect()
    }

    /// The cell nearest to a goal of those that the search got to.
    pub fn nearest(&self, goal: Node) -> Node {
        let (grid, GridCell { col, row }) = (self.grid(), self.grid().grid_cell(goal));
        let remoteness = |node| grid.remoteness(node, goal);
        if self.scale.is_none() || !self.search.is_tiled {
            return self.nodes().min_by_key(|&node| remoteness(node)).unwrap_or(self.query.source);
        }
        let least = |Block { cols, rows }: &Block| {
            let cell =
                GridCell::new(col.clamp(cols.start, cols.end - 1), row.clamp(rows.start, rows.end - 1));
            remoteness(grid.node(cell)).0
        };
        let mut blocks: Vec<_> = self.search.tiles.blocks(grid).collect();
        blocks.sort_by_cached_key(least);
        let mut best = remoteness(self.query.source);
        for block in blocks {
            if least(&block) <= best.0 {
                best = self.nodes_in(&block).into_iter().map(remoteness).fold(best, Ord::min);
            }
        }
        best.1
    }

    /// A block that holds every cell that the search got to.
    pub fn extent(&self) -> Block {
        let (grid, source) = (self.grid(), Block::of(self.grid().grid_cell(self.query.source)));
        if self.scale.is_some() && self.search.is_tiled {
            self.search.tiles.blocks(grid).fold(source, |all, block| all.join(&block))
        } else {
            self.nodes().fold(source, |all, node| all.join(&Block::of(grid.grid_cell(node))))
        }
    }

    /// Writes a value for each cell of a block, from its shifted cost, which is infinite where it has none. The rows of
    /// `values` are `stride` apart.
    pub fn read<T: Send>(
        &self,
        block: &Block,
        values: &mut [T],
        stride: usize,
        value: impl Fn(Node, f64) -> T + Sync,
    ) {
        let (grid, tiles) = (self.grid(), self.scale.filter(|_| self.search.is_tiled));
        let (rows, len) =
            (READ_AT_ONCE.div_ceil(block.cols.len()), (block.rows.len() - 1) * stride + block.cols.len());
        for_each_chunk(&mut values[..len], rows * stride, |units: &mut Vec<u32>, chunk, values| {
            for (row, values) in (block.rows.start + (chunk * rows) as u32..).zip(values.chunks_mut(stride)) {
                let first = GridCell::new(block.cols.start, row);
                let cells = (grid.node(first).0..).map(Node).zip(&mut values[..block.cols.len()]);
                let Some(Scale { unit, .. }) = tiles else {
                    cells.for_each(|(node, own)| {
                        *own = value(node, self.shifted(node).unwrap_or(f64::INFINITY))
                    });
                    continue;
                };
                units.resize(block.cols.len(), FAR);
                self.search.tiles.read_row(first, units);
                if let Some(source) =
                    units.get_mut(self.query.source.0.wrapping_sub(grid.node(first).0) as usize)
                {
                    *source = 0;
                }
                for ((node, own), &units) in cells.zip(&*units) {
                    *own = value(node, if units == FAR { f64::INFINITY } else { f64::from(units) * unit });
                }
            }
        });
    }

    /// A plane of values, as [`Self::read`] gives them.
    pub fn plane<T: Send + Clone>(&self, value: impl Fn(f64) -> T + Sync) -> Vec<T> {
        let (grid, block) = (self.grid(), self.extent());
        let mut plane = vec![value(f64::INFINITY); grid.plane_len()];
        let first = grid.node(GridCell::new(block.cols.start, block.rows.start)).index();
        self.read(&block, &mut plane[first..], grid.stride, |_, shifted| value(shifted));
        plane
    }

    /// The costs as labels, if they are in whole numbers.
    pub fn labels(&self) -> Option<Labels> {
        let per_unit = self.scale?.unit.recip();
        Some(Labels::of(self.plane(|shifted| SOURCE.saturating_sub((shifted * per_unit + 0.5) as u32))))
    }
}
