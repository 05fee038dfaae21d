//! The labels where two tiles overlap, as one hands them to the other: for each column or row, a [`Row`] of each plane.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u16x16, u32x16};

use super::job::Job;
use super::sweep::Marks;
use super::tiling::{FAR, Row, SIDE, Side, Tile, Tiling};
use crate::terrain::Node;

/// Copies each plane of one column of a tile.
fn read_column<const PLANES: usize>(labels: &[Row], col: usize, lines: &mut [Row]) {
    let (labels, lines) = (&labels.as_chunks::<PLANES>().0[..SIDE], &mut lines[..PLANES]);
    for (plane, line) in lines.iter_mut().enumerate() {
        *line = std::array::from_fn(|row| labels[row][plane][col % SIDE]);
    }
}

/// Lowers each plane of one column of a tile, and marks the cells.
fn lower_column<const PLANES: usize>(labels: &mut [Row], col: usize, lines: &[Row], taken: &mut Marks) {
    let (labels, lines) = (&mut labels.as_chunks_mut::<PLANES>().0[..SIDE], &lines[..PLANES]);
    for (row, (labels, taken)) in labels.iter_mut().zip(taken).enumerate() {
        let mut fall = 0;
        for (own, offers) in labels.iter_mut().zip(lines) {
            let (own, least) = (own[col % SIDE], &mut own[col % SIDE]);
            *least = own.min(offers[row]);
            fall |= own ^ *least;
        }
        *taken |= u16::from(fall != 0) << (col % SIDE);
    }
}

/// Lowers the labels on one side to those of an edge, and marks the cells.
#[inline(always)]
pub(super) fn take_edge<S: Simd>(
    simd: S,
    tiling: &Tiling,
    labels: &mut [Row],
    side: Side,
    edge: &[Row],
    taken: &mut Marks,
) {
    for (at, offers) in (tiling.first_line(side)..).zip(edge.chunks_exact(tiling.planes)) {
        if side.axis() == 1 {
            for (own, offers) in labels[at * tiling.planes..].iter_mut().zip(offers) {
                let (before, offers) =
                    (u32x16::load_array_ref(simd, own), u32x16::load_array_ref(simd, offers));
                taken[at] |= offers.simd_lt(before).to_bitmask() as u16;
                before.min(offers).store_array(own);
            }
            continue;
        }
        match tiling.planes {
            1 => lower_column::<1>(labels, at, offers, taken),
            8 => lower_column::<8>(labels, at, offers, taken),
            _ => lower_column::<16>(labels, at, offers, taken),
        }
    }
}

/// Copies the labels on one side to `edge`, and returns its key. `None` if no route goes on from a cell with `news`.
#[inline(always)]
pub(super) fn give_edge<S: Simd>(
    simd: S,
    job: &Job,
    labels: &[Row],
    (tile, side): (Tile, Side),
    news: &Marks,
    edge: &mut [Row],
) -> Option<u32> {
    let (Job { mesh, query, scale, tiling, .. }, axis) = (job, side.axis());
    let (first, grid) = (tiling.first_line(side), &mesh.terrain().grid);
    let mut marks = [0; 2];
    for (at, marks) in (first..).zip(&mut marks[..tiling.overlap()]) {
        *marks = if axis == 1 {
            news[at]
        } else {
            (u16x16::load_array_ref(simd, news) & (1 << at)).simd_gt(0).to_bitmask() as u16
        };
    }
    if marks == [0; 2] {
        return None;
    }
    let [across, along] = if axis == 1 { [grid.stride, 1] } else { [1, grid.stride] };
    let mut keys = u32x16::splat(simd, u32::MAX);
    for ((at, edge), marks) in (first..).zip(edge.chunks_exact_mut(tiling.planes)).zip(marks) {
        match (axis, tiling.planes) {
            (1, planes) => edge.copy_from_slice(&labels[at * planes..][..planes]),
            (_, 1) => read_column::<1>(labels, at, edge),
            (_, 8) => read_column::<8>(labels, at, edge),
            _ => read_column::<16>(labels, at, edge),
        }
        let mut least = u32x16::splat(simd, FAR);
        for plane in tiling.leaving(side) {
            least = least.min(u32x16::load_array_ref(simd, &edge[plane]));
        }
        let mut marks = marks & least.simd_lt(FAR).to_bitmask() as u16;
        // A lane with no mark may be off the map, so it takes the source's place.
        let start = (grid.node(tiling.corner(tile)).index() + at * across) as u32;
        let nodes = u32x16::from_fn(simd, |lane| lane as u32) * along as u32 + start;
        let nodes = mask32x16::from_bitmask(simd, marks.into())
            .select(nodes, u32x16::splat(simd, query.source.0))
            .to_array();
        if query.ceiling.is_finite() {
            for (lane, (node, label)) in nodes.into_iter().zip(least.to_array()).enumerate() {
                marks &= !(u16::from(!query.is_under_ceiling(mesh, Node(node), scale.least(label))) << lane);
            }
        }
        if let Some(heuristic) = job.heuristic.as_ref().filter(|_| marks != 0) {
            let halves = nodes.as_chunks::<8>().0;
            least += heuristic.estimates(simd, halves[0]).combine(heuristic.estimates(simd, halves[1]));
        }
        keys = mask32x16::from_bitmask(simd, marks.into()).select(least.min(keys), keys);
    }
    Some(keys.reduce_min()).filter(|&key| key < u32::MAX)
}
