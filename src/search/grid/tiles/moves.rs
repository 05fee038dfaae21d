//! Prices all the moves and turns of a tile, a row of cells at a time. Its plain twins are
//! [`Metric::move_cost`](crate::navmesh::Metric::move_cost) and [`Metric::turn_cost`](crate::navmesh::Metric::turn_cost).
//!
//! A move and its reverse have one length and the same rates, so both are priced at once. Lanes whose move would leave
//! the tile hold any cost up to [`FAR`]: no label is ever shifted into them.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use fearless_simd_macros::simd;

use super::tiling::{FAR, Row, SIDE, Tiling, ring};
use crate::NavMesh;
use crate::model::Direction;
use crate::search::grid::scale::Scale;
use crate::search::grid::vector_rates::{Lanes, VectorRates};
use crate::search::grid::vector_steps::{VectorSteps, length};
use crate::search::{Query, SearchDirection};
use crate::terrain::{GridCell, Node};

/// A value for each cell of a tile, row by row, with room for a move from any of them before and after.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cells<T>([T; (SIDE + 4) * SIDE]);

impl<T: Copy + Default> Default for Cells<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl<T> Cells<T> {
    /// The values that lie so many columns and rows from those of a row.
    #[inline(always)]
    fn at(&self, row: usize, [cols, rows]: [i32; 2]) -> &[T] {
        &self.0[Self::first(row, [cols, rows])..][..SIDE]
    }

    #[inline(always)]
    fn at_mut(&mut self, row: usize, [cols, rows]: [i32; 2]) -> &mut [T] {
        &mut self.0[Self::first(row, [cols, rows])..][..SIDE]
    }

    #[inline(always)]
    fn first(row: usize, [cols, rows]: [i32; 2]) -> usize {
        ((row % SIDE + 1) * SIDE).wrapping_add_signed((rows * SIDE as i32 + cols) as isize)
    }
}

const HERE: [i32; 2] = [0, 0];

/// The costs of the tile that is being visited.
#[derive(Default)]
pub(super) struct TileMoves {
    /// Its rows that are on the map.
    pub rows: usize,
    /// By place in the ring: the cost of spreading to each cell that way.
    moves: [Cells<u32>; 16],
    /// The same for 2, 4 and 8 moves in a line, eastwards and westwards.
    runs: [[Cells<u32>; 3]; 2],
    /// By place in the ring's first half: the cost of turning to the next. The second half has the same.
    turns: [Cells<u32>; 8],
    heights: Cells<f32>,
    exits: Cells<u32>,
    /// Half of the cost per metre, of the rolling resistance and of the pace.
    rates: [Cells<f32>; 3],
}

/// The constants of one search, in the units of its [`Scale`].
pub(super) struct Pricer<'a> {
    mesh: &'a NavMesh,
    rates: VectorRates<'a>,
    steps: VectorSteps,
    /// By surface id: the cost of a radian, in the form that [`Lanes::by_surface`] reads.
    turning: Box<[[f32; 2]; 256]>,
    dearest: u32,
    is_forward: bool,
}

impl TileMoves {
    #[inline(always)]
    pub fn cost<S: Simd>(&self, simd: S, place: usize, row: usize) -> u32x16<S> {
        u32x16::from_slice(simd, self.moves[place].at(row, HERE))
    }

    /// The cost of `2 << doubling` moves along a row.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, is_westward: bool, doubling: usize, row: usize) -> u32x16<S> {
        u32x16::from_slice(simd, self.runs[usize::from(is_westward)][doubling].at(row, HERE))
    }

    #[inline(always)]
    pub fn turn<S: Simd>(&self, simd: S, place: usize, row: usize) -> u32x16<S> {
        u32x16::from_slice(simd, self.turns[place].at(row, HERE))
    }

    /// The mean rates of the cells at two offsets from those of a row.
    #[inline(always)]
    fn rates<S: Simd>(&self, simd: S, row: usize, [a, b]: [[i32; 2]; 2]) -> [f32x16<S>; 3] {
        let mut means = [f32x16::splat(simd, 0.0); 3];
        for (mean, halves) in means.iter_mut().zip(&self.rates) {
            *mean = f32x16::from_slice(simd, halves.at(row, a)) + f32x16::from_slice(simd, halves.at(row, b));
        }
        means
    }

    #[inline(always)]
    fn rise<S: Simd>(&self, simd: S, row: usize, to: [i32; 2]) -> f32x16<S> {
        f32x16::from_slice(simd, self.heights.at(row, to))
            - f32x16::from_slice(simd, self.heights.at(row, HERE))
    }
}

impl<'a> Pricer<'a> {
    pub fn new(mesh: &'a NavMesh, query: &Query, scale: &Scale) -> Self {
        let mut turning = Box::new([[0.0; 2]; 256]);
        for (rate, cost) in turning.iter_mut().zip(&query.metric.per_radian) {
            rate[0] = (cost / scale.unit) as f32;
        }
        Self {
            mesh,
            rates: VectorRates::new(mesh, &query.metric, scale.unit),
            steps: VectorSteps::new(&query.metric, scale.unit),
            turning,
            dearest: scale.dearest,
            is_forward: query.flow == SearchDirection::Forward,
        }
    }

    /// Reads the heights, the allowed moves and the rates of a tile. `nodes` has the first of each row.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, nodes: &[Node], tile: &mut TileMoves) {
        let heights = &self.mesh.rules().heights().offsets_m;
        for (row, &node) in nodes.iter().enumerate() {
            tile.heights.at_mut(row, HERE).copy_from_slice(&heights[node.index()..][..SIDE]);
            bits(simd, self.mesh.exit_planes(), node).store_slice(tile.exits.at_mut(row, HERE));
            for (halves, plane) in self.rates.halves(simd, node, Along(simd)).into_iter().zip(&mut tile.rates)
            {
                halves.store_slice(plane.at_mut(row, HERE));
            }
        }
    }

    /// The costs of some steps, there and back.
    #[inline(always)]
    fn both_ways<S: Simd>(&self, run_m: f32, rise: f32x16<S>, rates: [f32x16<S>; 3]) -> [f32x16<S>; 2] {
        let run = f32x16::splat(rise.simd, run_m);
        let length = length(run, rise);
        [self.steps.cost([run, length, -rise], rates), self.steps.cost([run, length, rise], rates)]
    }

    /// Prices a move of the ring's first half, and its reverse.
    #[inline(always)]
    fn price_move<S: Simd>(&self, simd: S, ways: usize, place: usize, nodes: &[Node], tile: &mut TileMoves) {
        let way = ring(ways, place);
        let (shift, lane, [near, far]) = (way.shift(), way.index() % 8, way.knight_middles());
        let [own_bit, reverse_bit] = [way, way.opposite()].map(|way| u32::from(way.bit()));
        for (row, &node) in nodes.iter().enumerate().take(nodes.len().saturating_sub(shift[1] as usize)) {
            let (runs_m, rise) = (self.mesh.runs().rounded_m(node), tile.rise(simd, row, shift));
            let [there, back] = if way.is_knight() {
                let middle = (tile.rise(simd, row, near) + tile.rise(simd, row, far)) * 0.5;
                let first = self.both_ways(runs_m[1][lane], middle, tile.rates(simd, row, [HERE, near]));
                let second =
                    self.both_ways(runs_m[2][lane], rise - middle, tile.rates(simd, row, [far, shift]));
                [first[0] + second[0], first[1] + second[1]]
            } else {
                self.both_ways(runs_m[0][lane], rise, tile.rates(simd, row, [HERE, shift]))
            };
            let there = self.if_allowed(there, u32x16::from_slice(simd, tile.exits.at(row, HERE)) & own_bit);
            let back =
                self.if_allowed(back, u32x16::from_slice(simd, tile.exits.at(row, shift)) & reverse_bit);
            let [onward, homeward] = if self.is_forward { [there, back] } else { [back, there] };
            onward.store_slice(tile.moves[place].at_mut(row, shift));
            homeward.store_slice(tile.moves[place + ways / 2].at_mut(row, HERE));
        }
    }

    #[inline(always)]
    fn if_allowed<S: Simd>(&self, costs: f32x16<S>, bit: u32x16<S>) -> u32x16<S> {
        bit.simd_eq(0).select(u32x16::splat(bit.simd, FAR), units(costs).min(self.dearest))
    }

    /// A turn's cost is the difference of two rounded ones from east, so that a wide turn is no further out than a slight one.
    #[inline(always)]
    fn price_turns<S: Simd>(&self, simd: S, ways: usize, nodes: &[Node], tile: &mut TileMoves) {
        let (mesh, far) = (self.mesh, u32x16::splat(simd, FAR));
        let (mut angles_rad, mut cones) = ([0.0; 8], [[0; 2]; 8]);
        for (place, cone) in cones.iter_mut().enumerate().take(ways / 2) {
            // With four moves, a turn to a diagonal is part of one to the next straight move.
            let ends =
                if mesh.moves().count() == 4 { [place & !1, (place & !1) + 2] } else { [place, place + 1] };
            let bits = ring(ways, ends[0]).bit() | ring(ways, ends[1]).bit();
            *cone = [bits, Direction::opposites(bits)].map(u32::from);
        }
        for (row, &node) in nodes.iter().enumerate() {
            if row == 0 || mesh.terrain().grid.rows_differ() {
                for (place, angle_rad) in angles_rad.iter_mut().enumerate().take(ways / 2) {
                    *angle_rad = mesh.angle_rad(node, [ring(ways, 0), ring(ways, place + 1)]) as f32;
                }
            }
            let [rate, _] = self.rates.by_surface(simd, &self.turning, node, Along(simd));
            let (barred, mut before) = (bits(simd, mesh.barred_planes(), node), u32x16::splat(simd, 0));
            for (place, turns) in tile.turns.iter_mut().enumerate().take(ways / 2) {
                let ([uphill, downhill], after) = (cones[place], units(rate * angles_rad[place]));
                let is_allowed = (barred & uphill).simd_eq(0) | (barred & downhill).simd_eq(0);
                is_allowed.select((after - before).min(far), far).store_slice(turns.at_mut(row, HERE));
                before = after;
            }
        }
    }
}

/// Fills `tile` for the tile with this corner.
#[simd]
pub(super) fn price<S: Simd>(
    simd: S,
    pricer: &Pricer,
    tiling: &Tiling,
    corner: GridCell,
    tile: &mut TileMoves,
) {
    let (grid, ways) = (&pricer.mesh.terrain().grid, tiling.ways);
    let first = grid.node(corner);
    let nodes: [Node; SIDE] =
        std::array::from_fn(|row| Node(first.0.wrapping_add((row * grid.stride) as u32)));
    tile.rows = SIDE.min((grid.rows - corner.row) as usize);
    let nodes = &nodes[..tile.rows];
    pricer.load(simd, nodes, tile);
    for place in 0..ways / 2 {
        pricer.price_move(simd, ways, place, nodes, tile);
    }
    if tiling.planes > 1 {
        pricer.price_turns(simd, ways, nodes, tile);
    }
    for row in 0..tile.rows {
        let (mut east, mut west) = (tile.cost(simd, 0, row), tile.cost(simd, ways / 2, row));
        for (doubling, by) in [1, 2, 4].into_iter().enumerate() {
            (east, west) = ((east + shifted(east, by)).min(FAR), (west + shifted(west, -by)).min(FAR));
            east.store_slice(tile.runs[0][doubling].at_mut(row, HERE));
            west.store_slice(tile.runs[1][doubling].at_mut(row, HERE));
        }
    }
}

/// Moves a row's values east by 0 or a power of two, or else west. [`FAR`] comes in.
#[inline(always)]
pub(super) fn shifted<S: Simd>(row: u32x16<S>, cols: i32) -> u32x16<S> {
    let far = u32x16::splat(row.simd, FAR);
    match cols {
        1 => far.slide::<15>(row),
        2 => far.slide::<14>(row),
        4 => far.slide::<12>(row),
        8 => far.slide::<8>(row),
        -1 => row.slide::<1>(far),
        -2 => row.slide::<2>(far),
        -4 => row.slide::<4>(far),
        -8 => row.slide::<8>(far),
        _ => row,
    }
}

#[inline(always)]
fn units<S: Simd>(costs: f32x16<S>) -> u32x16<S> {
    (costs + 0.5).to_int::<i32x16<S>>().bitcast()
}

/// The bits for each move of a row's cells, from a navmesh's two planes of them. An empty plane has none set.
#[inline(always)]
fn bits<S: Simd>(simd: S, planes: &[Vec<u8>; 2], node: Node) -> u32x16<S> {
    let mut bits = u32x16::splat(simd, 0);
    for (plane, shift) in planes.iter().zip([0, 8]) {
        if !plane.is_empty() {
            bits |= widened(simd, plane, node) << shift;
        }
    }
    bits
}

#[inline(always)]
fn widened<S: Simd>(simd: S, plane: &[u8], node: Node) -> u32x16<S> {
    let mut wide: Row = [0; SIDE];
    for (wide, &byte) in wide.iter_mut().zip(&plane[node.index()..][..SIDE]) {
        *wide = byte.into();
    }
    u32x16::load_array(simd, wide)
}

/// The cells of a tile's row, from its first.
#[derive(Clone, Copy)]
struct Along<S>(S);

impl<S: Simd> Lanes<S> for Along<S> {
    type Values = f32x16<S>;

    #[inline(always)]
    fn values(self, plane: &[f32], node: Node) -> f32x16<S> {
        f32x16::from_slice(self.0, &plane[node.index()..][..SIDE])
    }

    /// Surfaces come in patches, so it takes one at a time.
    #[inline(always)]
    fn by_surface(self, ids: &[u8], table: &[[f32; 2]; 256], node: Node) -> [f32x16<S>; 2] {
        let (simd, wide, ids) = (self.0, widened(self.0, ids, node), &ids[node.index()..][..SIDE]);
        let (mut values, mut left) = ([f32x16::splat(simd, 0.0); 2], u16::MAX);
        while left != 0 {
            let id = ids[left.trailing_zeros() as usize];
            let has_it = wide.simd_eq(u32::from(id));
            for (values, own) in values.iter_mut().zip(table[usize::from(id)]) {
                *values = has_it.select(f32x16::splat(simd, own), *values);
            }
            left &= !(has_it.to_bitmask() as u16);
        }
        values
    }
}
