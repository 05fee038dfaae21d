//! Fills the tables, from the tiles up. Each region hands its whole the costs between all cells of its ring.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::matrix::{FAR, Matrix, close, lower_by_product, padded, transpose};
use super::region::{Half, Region, Shared, Split};
use super::tile::{TREE_WORDS, Tile};
use crate::base::parallel::{for_each_chunk, join};
use crate::base::{Budget, dispatch};
use crate::navmesh::Metric;
use crate::search::SearchDirection;
use crate::search::grid::kernel::Kernel;
use crate::search::grid::scale::Scale;
use crate::{Cause, Limits, NavMesh};

/// The rows of a product that one thread takes at a time.
const SHARE: usize = 192;

pub(super) struct Builder<'a> {
    pub mesh: &'a NavMesh,
    pub metric: &'a Metric,
    pub scale: Scale,
    pub limits: &'a Limits,
}

impl Builder<'_> {
    /// `words` are those of the region and of all its parts.
    pub fn fill(&self, region: &Region, words: &mut [u32]) -> Result<Matrix, Cause> {
        let Some(split) = &region.split else {
            return Ok(dispatch!(self.mesh.level(), simd => fill_tile(simd, self, region, words)));
        };
        Budget::new(self.limits).look()?;
        let (own, rest) = words.split_at_mut(region.words.len());
        let [first, second] = split.halves.each_ref().map(|half| &half.region);
        let (firsts, seconds) = rest.split_at_mut(first.end - first.words.start);
        let (first, second) = join(|| self.fill(first, firsts), || self.fill(second, seconds));
        let halves = [first?, second?];
        Budget::new(self.limits).look()?;
        Ok(dispatch!(self.mesh.level(), simd => fill_whole(simd, region, split, &halves, own)))
    }
}

#[simd]
fn fill_tile<S: Simd>(simd: S, builder: &Builder, region: &Region, trees: &mut [u32]) -> Matrix {
    type Wide = Tile<4>;
    let (mesh, ring) = (builder.mesh, &region.ring);
    let kernel = Kernel::new(simd, mesh, builder.metric, &builder.scale, SearchDirection::Backward);
    let (mut tile, mut across) = (
        Wide::new(&kernel, mesh, &region.area, SearchDirection::Forward),
        Matrix::far(ring.len(), ring.len()),
    );
    let groups = ring.chunks(Wide::SOURCES).zip(trees.chunks_mut(Wide::SOURCES * TREE_WORDS));
    for (group, (sources, trees)) in groups.enumerate() {
        tile.spread(simd, mesh, sources);
        tile.write_trees(simd, trees);
        let width = across.width;
        let rows = &mut across.all_mut()[group * Wide::SOURCES * width..];
        for (to, &node) in ring.iter().enumerate() {
            for (row, cost) in rows.chunks_exact_mut(width).zip(tile.costs(mesh, node)) {
                row[to] = cost;
            }
        }
    }
    across
}

#[simd]
fn fill_whole<S: Simd>(
    simd: S,
    region: &Region,
    split: &Split,
    halves: &[Matrix; 2],
    words: &mut [u32],
) -> Matrix {
    let (ring, strip) =
        (List(region.ring.len(), |half| &half.in_ring), List(split.strip_len, |half| &half.in_strip));
    let (tables, width) = (region.tables(split, words, <[u32]>::split_at_mut), padded(strip.0));

    let [first, second] =
        [0, 1].map(|side| within(&split.halves[side..=side], &halves[side..], strip, strip));
    for ((least, &first), &second) in tables.from_strip.iter_mut().zip(first.all()).zip(second.all()) {
        *least = first.min(second);
    }
    for (bits, (firsts, seconds)) in
        tables.second.iter_mut().zip(first.all().chunks(32).zip(second.all().chunks(32)))
    {
        *bits = firsts
            .iter()
            .zip(seconds)
            .enumerate()
            .fold(0, |bits, (bit, (a, b))| bits | u32::from(b < a) << bit);
    }
    close(simd, tables.from_strip, width);
    transpose(tables.to_strip, tables.from_strip, width);

    tables.from_ring.fill(FAR);
    let inwards = within(&split.halves, halves, ring, strip);
    lower_in_shares(simd, tables.from_ring, inwards.all(), tables.from_strip, width);

    let (outwards, mut to_ring) = (within(&split.halves, halves, strip, ring), Matrix::far(strip.0, ring.0));
    lower_in_shares(simd, to_ring.all_mut(), tables.from_strip, outwards.all(), outwards.width);
    transpose(tables.to_ring, to_ring.all(), to_ring.width);

    let mut across = within(&split.halves, halves, ring, ring);
    lower_in_shares(simd, across.all_mut(), tables.from_ring, outwards.all(), outwards.width);
    across
}

/// The ring or the strip of a region: its length, and what a half shares with it.
#[derive(Clone, Copy)]
struct List(usize, fn(&Half) -> &Shared);

/// The costs from the cells of one list to those of another, by routes that stay in one half.
#[inline(always)]
fn within(halves: &[Half], costs: &[Matrix], from: List, to: List) -> Matrix {
    let mut least = Matrix::far(from.0, to.0);
    for (half, costs) in halves.iter().zip(costs) {
        for (own, whole) in from.1(half).pairs() {
            to.1(half).lower(least.row_mut(whole), costs.row(own));
        }
    }
    least
}

/// [`lower_by_product`], on all threads.
#[inline(always)]
fn lower_in_shares<S: Simd>(simd: S, result: &mut [u32], left: &[u32], right: &[u32], width: usize) {
    let stride = padded(right.len() / width);
    for_each_chunk(result, SHARE * width, |(): &mut (), share, result| {
        let left = &left[share * SHARE * stride..][..result.len() / width * stride];
        lower_share(simd, result, left, right, width);
    });
}

#[simd]
fn lower_share<S: Simd>(simd: S, result: &mut [u32], left: &[u32], right: &[u32], width: usize) {
    lower_by_product(simd, result, left, right, width);
}
