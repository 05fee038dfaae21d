//! Tells which cells' lowest points are ground, in a scan that has no classes.
//!
//! Openings of growing width take off whatever stands out (Zhang, Chen, Whitman, Shyu, Yan and Zhang, 2003). They also
//! take off hilltops and ridges, so the ground that is left then grows back over every point that carries on its slope.

use std::collections::VecDeque;

use super::frame::{Frame, Offset};
use super::surface::{NONE, Plane, points_around};
use crate::base::parallel::for_each_chunk;

/// A point stands out if it is so far above an opening, and this much more for each metre of that opening's radius; or
/// in any case if it is as far as the last.
const STANDS_OUT: [f32; 3] = [0.1, 0.15, 1.0];
/// A point is a false echo if it is so far below the plane of its neighbours and below all but one of them, and this
/// much more for each metre of a cell.
const TOO_LOW: [f32; 2] = [0.3, 0.3];
/// How many cells away a point's neighbours are, and how many of them must be ground for it to join them.
const REACH: usize = 2;
const LEAST_NEIGHBOURS: u32 = 4;

/// How far from the ground's plane a point may lie and still be ground.
#[inline]
pub(super) fn roughness_m(plane: Plane, cell_m: f32) -> f32 {
    0.1 + cell_m * (0.1 + 0.05 * plane.slope().min(4.0))
}

/// By cell, the height below which its points are false echoes.
pub(super) fn floors_m(frame: &Frame, lowest: &[Offset]) -> Vec<f32> {
    let (mut floors_m, depth_m) =
        (vec![f32::NEG_INFINITY; frame.len()], TOO_LOW[0] + TOO_LOW[1] * frame.cell_m());
    for_each_chunk(&mut floors_m, frame.cols, |(): &mut (), row, floors_m| {
        for (cell, floor_m) in (row * frame.cols..).zip(floors_m) {
            let others = || {
                points_around(frame, lowest, cell, REACH)
                    .filter(|&(other, _)| other != cell)
                    .map(|(_, point)| point)
            };
            let limit_m = lowest[cell][2] + depth_m;
            if others().filter(|point| point[2] < limit_m).nth(1).is_none() {
                let (plane, count) = Plane::fit(others(), frame.cell_m());
                if count >= 2 * LEAST_NEIGHBOURS && plane.under(lowest[cell]) < -depth_m {
                    *floor_m = lowest[cell][2] + 0.5 * depth_m;
                }
            }
        }
    });
    floors_m
}

/// Keeps the lowest points that are ground.
pub(super) fn keep_ground(frame: &Frame, lowest: &[Offset], object_m: f64) -> Vec<Offset> {
    let mut ground = lowest.to_vec();
    let (cell_m, widest) = (f64::from(frame.cell_m()), frame.cols.max(frame.rows));
    let most = ((0.5 * object_m / cell_m).ceil() as usize).min(widest);
    let radii = std::iter::successors((most > 0).then_some(1), |&radius| {
        (radius < most).then(|| most.min(2 * radius))
    });
    for radius in radii {
        let mut opened: Vec<f32> = lowest.iter().map(|point| point[2]).collect();
        let reach = frame.size_m.map(|size_m| [(radius as f64 * cell_m / size_m).round() as usize; 2]);
        extreme(&mut opened, frame.cols, reach, f32::min);
        extreme(&mut opened, frame.cols, reach, f32::max);
        let most_m = (STANDS_OUT[0] + STANDS_OUT[1] * radius as f32 * frame.cell_m()).min(STANDS_OUT[2]);
        ground
            .iter_mut()
            .zip(opened)
            .filter(|(point, opened_m)| point[2] - opened_m > most_m)
            .for_each(|(point, _)| *point = NONE);
    }
    grow(frame, lowest, &mut ground);
    ground
}

fn grow(frame: &Frame, lowest: &[Offset], ground: &mut [Offset]) {
    let is_open = |ground: &[Offset], cell: usize| ground[cell][2].is_nan() && !lowest[cell][2].is_nan();
    let mut waits: Vec<bool> = (0..frame.len()).map(|cell| is_open(ground, cell)).collect();
    let mut queue: VecDeque<u32> = (0..frame.len() as u32).filter(|&cell| waits[cell as usize]).collect();
    while let Some(cell) = queue.pop_front().map(|cell| cell as usize) {
        waits[cell] = false;
        let (plane, count) =
            Plane::fit(points_around(frame, ground, cell, REACH).map(|(_, point)| point), frame.cell_m());
        if count >= LEAST_NEIGHBOURS && plane.under(lowest[cell]) <= roughness_m(plane, frame.cell_m()) {
            ground[cell] = lowest[cell];
            for (other, _) in frame.around(cell, REACH) {
                if is_open(ground, other) && !std::mem::replace(&mut waits[other], true) {
                    queue.push_back(other as u32);
                }
            }
        }
    }
}

/// Gives each cell the least or the greatest value, NaN aside, within so many columns before and after it, and rows.
pub(super) fn extreme(
    values: &mut [f32],
    cols: usize,
    [across, down]: [[usize; 2]; 2],
    pick: impl Fn(f32, f32) -> f32 + Sync,
) {
    for_each_chunk(values, cols, |(): &mut (), _, row| along(row, 1, across, &pick));
    along(values, cols, down, &pick);
}

/// Each pass doubles the run that a cell stands for, so the time grows with the logarithm of its length.
fn along(values: &mut [f32], step: usize, [before, after]: [usize; 2], pick: impl Fn(f32, f32) -> f32) {
    let shifts = |reach: usize| {
        let runs =
            std::iter::successors(Some(1_usize), |run| Some(2 * run)).take_while(move |&run| run <= reach);
        runs.map(move |run| run.min(reach + 1 - run).saturating_mul(step))
    };
    for shift in shifts(after) {
        (0..values.len().saturating_sub(shift))
            .for_each(|at| values[at] = pick(values[at], values[at + shift]));
    }
    for shift in shifts(before) {
        (shift..values.len()).rev().for_each(|at| values[at] = pick(values[at], values[at - shift]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worlds::for_each_seed;

    #[test]
    fn an_extreme_is_that_of_every_cell_in_its_rectangle() {
        for_each_seed(200, |dice| {
            let (cols, rows) = (1 + dice.below(12) as usize, 1 + dice.below(12) as usize);
            let reach @ [[west, east], [north, south]] =
                [(); 2].map(|()| [(); 2].map(|()| dice.below(14) as usize));
            let given: Vec<f32> = (0..cols * rows)
                .map(|_| if dice.chance(0.3) { f32::NAN } else { dice.below(99) as f32 })
                .collect();
            let mut found = given.clone();
            extreme(&mut found, cols, reach, f32::min);
            for (cell, found) in found.iter().enumerate() {
                let is_near = |&other: &usize| {
                    (other % cols + west).checked_sub(cell % cols).is_some_and(|apart| apart <= west + east)
                        && (other / cols + north)
                            .checked_sub(cell / cols)
                            .is_some_and(|apart| apart <= north + south)
                };
                let least =
                    (0..cols * rows).filter(is_near).map(|other| given[other]).fold(f32::NAN, f32::min);
                assert_eq!(found.to_string(), least.to_string());
            }
        });
    }
}
