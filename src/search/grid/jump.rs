//! Jump point search (Harabor and Grastien, 2011): A* on ground of one cost, which of all equal routes
//! follows only the one that takes its diagonals first, and so stops only beside the corners of obstacles.
//!
//! As in their 2014 paper, a straight line is scanned 64 cells at a time, and the cell at which a
//! diagonal turns into one is not queued. No corner is cut. Its plain twin is Dijkstra.

use crate::base::Budget;
use crate::model::Direction;
use crate::search::classic::{TIE_BREAK, Tree};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

pub(super) const NORTH: Direction = Direction(1);
pub(super) const WEST: Direction = Direction(3);
const SOUTH: Direction = Direction(5);
const EAST: Direction = Direction(7);
/// Each diagonal, with its two parts.
const DIAGONALS: [[Direction; 3]; 4] = [
    [Direction(0), WEST, NORTH],
    [Direction(2), EAST, NORTH],
    [Direction(4), WEST, SOUTH],
    [Direction(6), EAST, SOUTH],
];

/// Where straight scans stop, on one navmesh of eight moves.
pub(crate) struct JumpPoints {
    /// For scans north, west, south and east: a bit for each cell at which one must turn or cannot go on.
    /// Those along columns are laid out column by column.
    planes: [Vec<u64>; 4],
    /// Cells from one column of such a plane to the next.
    column: usize,
    /// For the same scans, by a cell's exits: the moves that no route as short makes from another cell.
    turns: [[u8; 256]; 4],
}

/// A cell's index in a plane, and in one that is laid out column by column.
#[derive(Clone, Copy)]
struct At([usize; 2]);

impl JumpPoints {
    pub fn new(mesh: &NavMesh) -> Self {
        let (grid, exits) = (&mesh.terrain().grid, &mesh.exit_planes()[0]);
        let column = exits.len().div_ceil(grid.stride);
        let turns =
            [NORTH, WEST, SOUTH, EAST].map(|way| std::array::from_fn(|exits| turns(way, exits as u16)));
        let mut planes = [(); 4].map(|()| vec![0; (column * grid.stride).div_ceil(64)]);
        for (row, cells) in exits.chunks(grid.stride).enumerate() {
            for (col, &exits) in
                cells.iter().enumerate().filter(|&(_, &exits)| exits != 0 && exits != u8::MAX)
            {
                let at = At([row * grid.stride + col, col * column + row]);
                for way in [NORTH, WEST, SOUTH, EAST] {
                    let turns = turns[scan(way)][usize::from(exits)] != 0;
                    let stops = turns || u16::from(exits) & way.bit() == 0;
                    planes[scan(way)][at.along(way) / 64] |= u64::from(stops) << (at.along(way) % 64);
                }
            }
        }
        Self { planes, column, turns }
    }

    /// The shortest route.
    pub fn route(
        &self,
        tree: &mut Tree,
        mesh: &NavMesh,
        [start, goal]: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Vec<Node>>, Cause> {
        let (grid, exits) = (&mesh.terrain().grid, &mesh.exit_planes()[0][..]);
        let (stride, runs_m) =
            (grid.stride, [EAST, SOUTH, DIAGONALS[0][0]].map(|way| mesh.run_m(start, way)));
        let place =
            |node: usize| [(node as u32 % stride as u32) as i32, (node as u32 / stride as u32) as i32];
        let at = |node: usize| At([node, place(node)[0] as usize * self.column + place(node)[1] as usize]);
        let (target, [goal_col, goal_row]) = (at(goal.index()), place(goal.index()));
        let estimate = |node: usize| {
            let (cols, rows) = (place(node)[0].abs_diff(goal_col), place(node)[1].abs_diff(goal_row));
            let both = cols.min(rows);
            let counts = [cols - both, rows - both, both].map(f64::from);
            TIE_BREAK * (counts[0] * runs_m[0] + counts[1] * runs_m[1] + counts[2] * runs_m[2])
        };

        tree.clear(exits.len());
        tree.offer(start.index(), start.index(), 0.0, || 0.0);
        while let Some((node, so_far)) = tree.pop() {
            if node == goal.index() {
                let corners = tree.ancestors(node).collect::<Vec<_>>();
                return Ok(Some(join(
                    mesh,
                    corners.iter().rev().map(|&node| (Node(node as u32), place(node))),
                )));
            }
            budget.expand([node as u32])?;
            let ways = u16::from(tree.parent(node).map_or(exits[node], |parent| {
                let way = last_way(place(parent), place(node));
                self.turns[scan(way)][usize::from(exits[node])] | way.bit() as u8
            }));
            let straight = |tree: &mut Tree, from: At, way: Direction, so_far: f64| {
                if let Some((next, cells)) = self.jump(exits, stride, from, way, target) {
                    let cost = so_far + cells as f64 * runs_m[usize::from(is_upright(way))];
                    tree.offer(next, node, cost, || estimate(next));
                }
            };
            for way in [NORTH, WEST, SOUTH, EAST].into_iter().filter(|way| ways & way.bit() != 0) {
                straight(tree, at(node), way, so_far);
            }
            for [way, across, upright] in DIAGONALS.into_iter().filter(|[way, ..]| ways & way.bit() != 0) {
                let [cols, rows] = way.shift().map(|count| count as isize);
                let steps = [rows * stride as isize + cols, cols * self.column as isize + rows];
                let (mut here, mut cost) = (at(node), so_far);
                while u16::from(exits[here.0[0]]) & way.bit() != 0 {
                    here = At([0, 1].map(|layout| here.0[layout].wrapping_add_signed(steps[layout])));
                    cost += runs_m[2];
                    if here.0[0] == goal.index() {
                        tree.offer(goal.index(), node, cost, || 0.0);
                        break;
                    }
                    straight(tree, here, across, cost);
                    straight(tree, here, upright, cost);
                }
            }
        }
        Ok(None)
    }

    /// The next cell in a straight line that is the goal or a turn, and how many cells away it is.
    #[inline(always)]
    fn jump(
        &self,
        exits: &[u8],
        stride: usize,
        from: At,
        way: Direction,
        goal: At,
    ) -> Option<(usize, usize)> {
        if u16::from(exits[from.0[0]]) & way.bit() == 0 {
            return None;
        }
        let (plane, here, there) = (&self.planes[scan(way)], from.along(way), goal.along(way));
        let is_rising = way == EAST || way == SOUTH;
        let (cells, to_goal) = if is_rising {
            (next_set(plane, here + 1) - here, there.wrapping_sub(here))
        } else {
            (here - previous_set(plane, here - 1), here.wrapping_sub(there))
        };
        if to_goal <= cells {
            return Some((goal.0[0], to_goal));
        }
        let span = cells * if is_upright(way) { stride } else { 1 };
        let end = if is_rising { from.0[0] + span } else { from.0[0] - span };
        (self.turns[scan(way)][usize::from(exits[end])] != 0).then_some((end, cells))
    }
}

impl At {
    /// The cell's index in the plane that is laid out along a straight way.
    #[inline(always)]
    fn along(self, way: Direction) -> usize {
        self.0[usize::from(is_upright(way))]
    }
}

#[inline(always)]
fn scan(way: Direction) -> usize {
    way.index() / 2 % 4
}

#[inline(always)]
fn is_upright(way: Direction) -> bool {
    way == NORTH || way == SOUTH
}

/// A side that is open here, but was not at the cell before, opens the move to it and the diagonal ahead.
fn turns(way: Direction, exits: u16) -> u8 {
    let has = |way: Direction| exits & way.bit() != 0;
    let diagonal = |a: Direction, b: Direction| {
        DIAGONALS.into_iter().find(|ways| ways.contains(&a) && ways.contains(&b)).expect("they cross")[0]
    };
    let sides = if is_upright(way) { [WEST, EAST] } else { [NORTH, SOUTH] };
    let opened = sides
        .into_iter()
        .filter(|&side| has(way.opposite()) && has(side) && !has(diagonal(side, way.opposite())));
    opened.fold(0, |bits, side| bits | side.bit() | diagonal(side, way).bit()) as u8
}

/// Whether some scan turns at a cell with these exits.
pub(super) fn is_corner(exits: u8) -> bool {
    [NORTH, WEST, SOUTH, EAST].into_iter().any(|way| turns(way, exits.into()) != 0)
}

/// The straight move that ends a jump.
#[inline]
fn last_way(from: [i32; 2], to: [i32; 2]) -> Direction {
    let (cols, rows) = (to[0] - from[0], to[1] - from[1]);
    match (cols.abs() > rows.abs(), cols > 0, rows > 0) {
        (true, true, _) => EAST,
        (true, false, _) => WEST,
        (false, _, true) => SOUTH,
        (false, _, false) => NORTH,
    }
}

/// Every cell of a route through jump points, each given with its column and row.
fn join(mesh: &NavMesh, mut corners: impl Iterator<Item = (Node, [i32; 2])>) -> Vec<Node> {
    let (mut node, mut here) = corners.next().expect("a route has a start");
    let mut nodes = vec![node];
    for (_, corner) in corners {
        while here != corner {
            let [cols, rows] = [0, 1].map(|axis| (corner[axis] - here[axis]).signum());
            (node, here) =
                (node.offset(mesh.terrain().grid.offset(cols, rows)), [here[0] + cols, here[1] + rows]);
            nodes.push(node);
        }
    }
    nodes
}

/// The first set bit from this one on. Every scan ends at one.
#[inline(always)]
fn next_set(plane: &[u64], from: usize) -> usize {
    let (mut word, mut bits) = (from / 64, plane[from / 64] & u64::MAX << (from % 64));
    while bits == 0 {
        word += 1;
        bits = plane[word];
    }
    64 * word + bits.trailing_zeros() as usize
}

#[inline(always)]
fn previous_set(plane: &[u64], from: usize) -> usize {
    let (mut word, mut bits) = (from / 64, plane[from / 64] & u64::MAX >> (63 - from % 64));
    while bits == 0 {
        word -= 1;
        bits = plane[word];
    }
    64 * word + bits.ilog2() as usize
}
