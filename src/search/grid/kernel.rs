//! Prices eight moves from a cell in one vector operation. Its plain twin is [`Metric::move_cost`].
//!
//! It uses only operations that round alike on every CPU, so routes do not depend on the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use super::scale::Scale;
use super::vector_rates::{Lanes, VectorRates};
use super::vector_steps::{VectorSteps, length};
use crate::model::Direction;
use crate::navmesh::{Metric, Runs};
use crate::search::SearchDirection;
use crate::terrain::Node;
use crate::{Moves, NavMesh};

/// The eight short moves, or the eight knight's moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    Near,
    Knights,
}

impl Group {
    pub fn of(moves: Moves) -> &'static [Self] {
        if moves == Moves::Sixteen { &[Self::Near, Self::Knights] } else { &[Self::Near] }
    }
}

/// A plane, and three views of it of one length, a row apart: one bounds check serves them all.
pub(crate) struct Rows<'a, T> {
    whole: &'a [T],
    views: [&'a [T]; 3],
}

impl<'a, T> Rows<'a, T> {
    #[inline(always)]
    fn new(plane: &'a [T], stride: usize, len: usize) -> Self {
        Self { whole: plane, views: [&plane[..len], &plane[stride..][..len], &plane[2 * stride..][..len]] }
    }
}

/// The constants of one search, in the units of its [`Scale`].
pub(crate) struct Kernel<'a, S: Simd> {
    pub simd: S,
    stride: usize,
    heights: Rows<'a, f32>,
    varied_rates: VectorRates<'a>,
    /// No move is priced higher.
    dearest: f32,
    /// By group: the offsets of the moves' ends, and the run of one of their steps where rows are alike.
    pub offsets: [[i32; 8]; 2],
    runs_m: [f32x8<S>; 2],
    runs: &'a Runs,
    is_varied: bool,
    /// The two cells between which each knight's move passes.
    middles: [[i32; 8]; 2],
    /// The cost per metre, the rolling resistance and the pace on a map that is not varied.
    rates: [f32x8<S>; 3],
    steps: VectorSteps,
    /// Turns the rise to a neighbour into the fall of the move: −1 for moves out of a cell, 1 for those into it.
    to_fall: f32x8<S>,
}

impl<'a, S: Simd> Kernel<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, mesh: &'a NavMesh, metric: &Metric, scale: &Scale, flow: SearchDirection) -> Self {
        let terrain = mesh.terrain();
        let direction = |group: usize, lane: usize| Direction((8 * group + lane) as u8);
        let offset = |[cols, rows]: [i32; 2]| terrain.grid.offset(cols, rows);
        let varied_rates = VectorRates::new(mesh, metric, scale.unit);
        Self {
            simd,
            steps: VectorSteps::new(metric, scale.unit),
            dearest: scale.dearest as f32,
            stride: terrain.grid.stride,
            heights: Rows::new(
                &mesh.rules().heights().offsets_m,
                terrain.grid.stride,
                terrain.grid.plane_len() - 2 * terrain.grid.stride,
            ),

            offsets: [0, 1].map(|group| std::array::from_fn(|lane| offset(direction(group, lane).shift()))),
            runs_m: [0, 1].map(|group| f32x8::load_array(simd, mesh.runs().rounded_m(Node(0))[group])),
            runs: mesh.runs(),
            is_varied: is_varied(mesh),
            middles: [0, 1]
                .map(|end| std::array::from_fn(|lane| offset(direction(1, lane).knight_middles()[end]))),
            rates: varied_rates.uniform().map(|rate| f32x8::splat(simd, rate)),
            varied_rates,
            to_fall: f32x8::splat(simd, if flow == SearchDirection::Forward { -1.0 } else { 1.0 }),
        }
    }

    #[inline(always)]
    pub fn rows<'b, T>(&self, plane: &'b [T]) -> Rows<'b, T> {
        Rows::new(plane, self.stride, self.heights.views[0].len())
    }

    /// The cells at the other ends of a group's moves.
    #[inline(always)]
    pub fn ends(&self, group: Group, node: Node) -> u32x8<S> {
        (i32x8::load_array(self.simd, self.offsets[group as usize]) + node.0 as i32).bitcast()
    }

    /// The values of a plane at those cells.
    #[inline(always)]
    pub fn around<V>(&self, group: Group, rows: &Rows<V::Element>, node: Node) -> V
    where
        V: SimdSplit<S>,
        V::Split: SimdCombine<S, Combined = V> + SimdBase<S, Element = V::Element>,
    {
        if group == Group::Knights {
            return V::from_fn(self.simd, |lane| rows.whole[node.offset(self.offsets[1][lane]).index()]);
        }
        let [above, level, below] = self.window(rows, node);
        let above_and_below = V::Split::from_slice(self.simd, &above[3..7])
            .combine(V::Split::from_slice(self.simd, &below[3..7]));
        let west_and_east = V::Split::from_slice(self.simd, &level[..4])
            .combine(V::Split::from_slice(self.simd, &level[2..6]));
        V::Mask::from_bitmask(self.simd, 0b1000_1000).select(west_and_east, above_and_below)
    }

    /// Three rows of eight cells, with `node` fifth in the middle one.
    #[inline(always)]
    fn window<'b, T>(&self, rows: &Rows<'b, T>, node: Node) -> [&'b [T]; 3] {
        let first = node.0.wrapping_sub(self.stride as u32 + 4) as usize;
        let [above, level, below] = rows.views;
        let len = self.heights.views[0].len();
        [&above[..len][first..first + 8], &level[..len][first..first + 8], &below[..len][first..first + 8]]
    }

    /// The shifted cost of each move of a group. Lanes whose move is not allowed hold anything.
    #[inline(always)]
    pub fn costs<const VARIED: bool>(&self, group: Group, node: Node) -> f32x8<S> {
        let here = self.window(&self.heights, node)[1][4];
        let rise = self.around::<f32x8<S>>(group, &self.heights, node) - here;
        let (own, ends) = (Own(self.simd), Ends(self, group));
        let costs = match group {
            Group::Near => {
                self.step(self.runs::<VARIED>(node, 0), self.rates::<VARIED>(node, own, ends), rise)
            }
            Group::Knights => {
                let (near, far, heights) = (
                    Apart(self.simd, &self.middles[0]),
                    Apart(self.simd, &self.middles[1]),
                    self.heights.whole,
                );
                let middle = ((near.values(heights, node) - here) + (far.values(heights, node) - here)) * 0.5;
                self.step(self.runs::<VARIED>(node, 1), self.rates::<VARIED>(node, own, near), middle)
                    + self.step(
                        self.runs::<VARIED>(node, 2),
                        self.rates::<VARIED>(node, far, ends),
                        rise - middle,
                    )
            }
        };
        if VARIED { costs.min(self.dearest) } else { costs }
    }

    /// The shifted cost of each move of a group, outside the hottest loops: it looks whether the map [`is_varied`].
    #[inline(always)]
    pub fn any_costs(&self, group: Group, node: Node) -> f32x8<S> {
        if self.is_varied { self.costs::<true>(group, node) } else { self.costs::<false>(group, node) }
    }

    /// The runs of the short moves, or of the first or the second steps of the knight's moves.
    #[inline(always)]
    fn runs<const VARIED: bool>(&self, node: Node, steps: usize) -> f32x8<S> {
        if VARIED {
            f32x8::load_array(self.simd, self.runs.rounded_m(node)[steps])
        } else {
            self.runs_m[steps.min(1)]
        }
    }

    /// The mean cost per metre, rolling resistance and pace of two cells in each lane.
    #[inline(always)]
    fn rates<const VARIED: bool>(
        &self,
        node: Node,
        a: impl Lanes<S, Values = f32x8<S>>,
        b: impl Lanes<S, Values = f32x8<S>>,
    ) -> [f32x8<S>; 3] {
        if !VARIED {
            return self.rates;
        }
        let (a, b) =
            (self.varied_rates.halves(self.simd, node, a), self.varied_rates.halves(self.simd, node, b));
        [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
    }

    #[inline(always)]
    fn step(&self, run: f32x8<S>, rates: [f32x8<S>; 3], rise: f32x8<S>) -> f32x8<S> {
        self.steps.cost([run, length(run, rise), rise * self.to_fall], rates)
    }
}

/// The cell that is being expanded, in every lane.
#[derive(Clone, Copy)]
struct Own<S>(S);

/// The cells at the other ends of a group's moves.
#[derive(Clone, Copy)]
struct Ends<'k, 'a, S: Simd>(&'k Kernel<'a, S>, Group);

/// The cells at any offsets.
#[derive(Clone, Copy)]
struct Apart<'k, S>(S, &'k [i32; 8]);

impl<S: Simd> Lanes<S> for Own<S> {
    type Values = f32x8<S>;

    #[inline(always)]
    fn by_surface(self, ids: &[u8], table: &[[f32; 2]; 256], node: Node) -> [f32x8<S>; 2] {
        Apart(self.0, &[0; 8]).by_surface(ids, table, node)
    }

    #[inline(always)]
    fn values(self, plane: &[f32], node: Node) -> f32x8<S> {
        f32x8::splat(self.0, plane[node.index()])
    }
}

impl<S: Simd> Lanes<S> for Ends<'_, '_, S> {
    type Values = f32x8<S>;

    #[inline(always)]
    fn by_surface(self, ids: &[u8], table: &[[f32; 2]; 256], node: Node) -> [f32x8<S>; 2] {
        Apart(self.0.simd, &self.0.offsets[self.1 as usize]).by_surface(ids, table, node)
    }

    #[inline(always)]
    fn values(self, plane: &[f32], node: Node) -> f32x8<S> {
        self.0.around(self.1, &self.0.rows(plane), node)
    }
}

impl<S: Simd> Lanes<S> for Apart<'_, S> {
    type Values = f32x8<S>;

    #[inline(always)]
    fn by_surface(self, ids: &[u8], table: &[[f32; 2]; 256], node: Node) -> [f32x8<S>; 2] {
        let mut pairs = [[0.0; 2]; 8];
        for (pair, &offset) in pairs.iter_mut().zip(self.1) {
            *pair = table[usize::from(ids[node.offset(offset).index()])];
        }
        let (first, second) = pairs.as_flattened().split_at(8);
        f32x8::from_slice(self.0, first).deinterleave(f32x8::from_slice(self.0, second)).into()
    }

    #[inline(always)]
    fn values(self, plane: &[f32], node: Node) -> f32x8<S> {
        f32x8::from_fn(self.0, |lane| plane[node.offset(self.1[lane]).index()])
    }
}

/// Whether a move's cost depends on more than its rise: on surfaces, on layers, or on its row.
pub(super) fn is_varied(mesh: &NavMesh) -> bool {
    let terrain = mesh.terrain();
    terrain.surfaces.is_some() || !terrain.layers.is_empty() || terrain.grid.rows_differ()
}

/// Rounds costs to whole units.
#[inline(always)]
pub(crate) fn units<S: Simd>(costs: f32x8<S>) -> u32x8<S> {
    (costs + 0.5).to_int::<i32x8<S>>().bitcast()
}
