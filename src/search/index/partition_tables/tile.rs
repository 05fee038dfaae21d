//! The best routes inside one of the smallest regions, from many sources at once.
//!
//! Each lane of a vector is a source. Cells take the best offer of their neighbours, in sweeps from each
//! side in turn, until none changes (Bellman, 1958).

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8, u32x16};

use super::area::Area;
use super::matrix::{FAR, LANES};
use crate::NavMesh;
use crate::model::Direction;
use crate::search::SearchDirection;
use crate::search::grid::kernel::{Group, Kernel, units};
use crate::terrain::{GridCell, Node};

/// The most cells along a side.
pub(super) const SIDE: usize = 16;
/// A tree of routes has four bits a cell: the direction of the cell before it, seen from the source.
pub(super) const TREE_WORDS: usize = SIDE * SIDE / 8;
/// Costs have a border as wide as the longest move, which no route enters.
const BORDER: usize = 2;
const STRIDE: usize = SIDE + 2 * BORDER;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u32; LANES]);

/// A tile, with `VECTORS` vectors of sources.
pub(super) struct Tile<const VECTORS: usize> {
    corner: GridCell,
    /// 8, or 16 with knight's moves.
    ways: usize,
    /// By cell and direction: the cost of spreading to the cell from that neighbour.
    moves: Vec<[u32; 16]>,
    costs: Vec<[Lanes; VECTORS]>,
}

impl<const VECTORS: usize> Tile<VECTORS> {
    pub const SOURCES: usize = VECTORS * LANES;

    /// Prices the moves for routes that spread in `flow`. The kernel is of the opposite one.
    #[inline(always)]
    pub fn new<S: Simd>(kernel: &Kernel<S>, mesh: &NavMesh, area: &Area, flow: SearchDirection) -> Self {
        let [cols, rows] = area.0.clone();
        let (simd, corner) = (kernel.simd, GridCell::new(cols.start, rows.start));
        let allowed = if flow == SearchDirection::Forward { mesh.entry_planes() } else { mesh.exit_planes() };
        let groups = Group::of(mesh.moves());
        let mut moves = vec![[FAR; 16]; SIDE * SIDE];
        for row in rows {
            for col in cols.clone() {
                let node = mesh.terrain().grid.node(GridCell::new(col, row));
                let moves = moves[place(corner, GridCell::new(col, row))].as_chunks_mut::<8>().0;
                for &group in groups {
                    let is_allowed =
                        mask32x8::from_bitmask(simd, allowed[group as usize][node.index()].into());
                    let costs = units(kernel.any_costs(group, node));
                    is_allowed.select(costs, u32x8::splat(simd, FAR)).store_array(&mut moves[group as usize]);
                }
            }
        }
        Self { corner, ways: 8 * groups.len(), moves, costs: Vec::new() }
    }

    /// Finds the best routes of each source.
    #[inline(always)]
    pub fn spread<S: Simd>(&mut self, simd: S, mesh: &NavMesh, sources: &[Node]) {
        self.costs.clear();
        self.costs.resize(STRIDE * STRIDE, [Lanes([FAR; LANES]); VECTORS]);
        for (lane, &node) in sources.iter().enumerate() {
            self.costs[slot(place(self.corner, mesh.terrain().grid.grid_cell(node)))][lane / LANES].0
                [lane % LANES] = 0;
        }
        if self.ways == 8 { self.sweep::<S, 8>(simd) } else { self.sweep::<S, 16>(simd) }
    }

    #[inline(always)]
    fn sweep<S: Simd, const WAYS: usize>(&mut self, simd: S) {
        let (reach, end) = (WAYS / 8, SIDE * SIDE - 1);
        let costs: &mut [_; STRIDE * STRIDE] = (&mut self.costs[..]).try_into().expect("it has this length");
        // A bit for each cell that has a neighbour whose costs changed since its own turn.
        let mut stale = [u32::MAX; STRIDE];
        for order in (0..4).cycle() {
            let mut changes = 0;
            for turn in 0..=end {
                let place = if order % 2 == 0 { turn } else { end - turn };
                let place =
                    if order < 2 { place } else { (SIDE - 1 - place % SIDE) * SIDE + place / SIDE } & end;
                let (col, row) = (place % SIDE + BORDER, place / SIDE + BORDER);
                if stale[row] >> col & 1 == 0 {
                    continue;
                }
                let (moves, mut is_lowered) = (&self.moves[place], false);
                #[expect(clippy::needless_range_loop, reason = "it indexes the costs of several cells")]
                for vector in 0..VECTORS {
                    let before = u32x16::load_array_ref(simd, &costs[slot(place)][vector].0);
                    let mut least = before;
                    for (way, &cost) in moves[..WAYS].iter().enumerate() {
                        least = least
                            .min(u32x16::load_array_ref(simd, &costs[beside(place, way)][vector].0) + cost);
                    }
                    least.store_array(&mut costs[slot(place)][vector].0);
                    is_lowered |= least.simd_lt(before).any_true();
                }
                let around = u32::from(is_lowered) * (((2 << (2 * reach)) - 1) << (col - reach));
                stale[row - reach..=row + reach].iter_mut().for_each(|bits| *bits |= around);
                stale[row] &= !(1 << col);
                changes |= around;
            }
            if changes == 0 {
                break;
            }
        }
    }

    /// The cost between a cell and each source.
    #[inline(always)]
    pub fn costs(&self, mesh: &NavMesh, node: Node) -> impl Iterator<Item = u32> {
        self.costs[slot(place(self.corner, mesh.terrain().grid.grid_cell(node)))]
            .iter()
            .flat_map(|lanes| lanes.0)
    }

    /// Writes the tree of each source in turn, as many as fit.
    #[inline(always)]
    pub fn write_trees<S: Simd>(&self, simd: S, trees: &mut [u32]) {
        for (vector, trees) in trees.as_chunks_mut::<TREE_WORDS>().0.chunks_mut(LANES).enumerate() {
            for word in 0..TREE_WORDS {
                let mut ways = u32x16::splat(simd, 0);
                for place in (8 * word..8 * word + 8).rev() {
                    let own = u32x16::load_array_ref(simd, &self.costs[slot(place)][vector].0);
                    let mut best = u32x16::splat(simd, 0);
                    for (way, &cost) in self.moves[place][..self.ways].iter().enumerate() {
                        let offered =
                            u32x16::load_array_ref(simd, &self.costs[beside(place, way)][vector].0) + cost;
                        best = offered.simd_eq(own).select(u32x16::splat(simd, way as u32), best);
                    }
                    ways = (ways << 4) | best;
                }
                for (tree, ways) in trees.iter_mut().zip(ways.to_array()) {
                    tree[word] = ways;
                }
            }
        }
    }
}

/// Appends the cells of a tree from `node` back to its source, which is left out.
#[inline(always)]
pub(super) fn trace(
    mesh: &NavMesh,
    area: &Area,
    tree: &[u32],
    [source, mut node]: [Node; 2],
    path: &mut Vec<Node>,
) {
    let mut at = place(GridCell::new(area.0[0].start, area.0[1].start), mesh.terrain().grid.grid_cell(node));
    while node != source {
        path.push(node);
        let way = Direction((tree[at / 8] >> (at % 8 * 4) & 15) as u8);
        let [cols, rows] = way.shift();
        (node, at) =
            (mesh.neighbour(node, way), at.wrapping_add_signed((rows * SIDE as i32 + cols) as isize));
    }
}

/// A cell's number in its tile.
#[inline(always)]
fn place(corner: GridCell, cell: GridCell) -> usize {
    (cell.row - corner.row) as usize * SIDE + (cell.col - corner.col) as usize
}

/// Where its costs are.
#[inline(always)]
fn slot(place: usize) -> usize {
    (place / SIDE + BORDER) * STRIDE + place % SIDE + BORDER
}

#[inline(always)]
fn beside(place: usize, way: usize) -> usize {
    let [cols, rows] = Direction(way as u8).shift();
    slot(place).wrapping_add_signed((rows * STRIDE as i32 + cols) as isize)
}
