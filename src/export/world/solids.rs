//! What a simulator's heightmap cannot hold: it has no holes, and nothing above it. Both become boxes.

use std::collections::{BTreeMap, VecDeque};

use super::frame::Frame;
use crate::terrain::standing;
use crate::{Error, ErrorKind, Result, Terrain};

/// How high a cell that is not ground is walled off.
const WALL_M: f64 = 2.0;
/// What is lower is taken as grass, or as the noise of the scan.
const GRASS_M: f64 = 0.1;
/// Simulators slow to a crawl with more.
const MOST_SOLIDS: usize = 20_000;

/// The heights, row by row, with the nearest ground's for each cell that has none.
pub(super) fn with_no_holes(terrain: &Terrain) -> Vec<f64> {
    let mut heights_m: Vec<f64> =
        terrain.cells().map(|cell| terrain.height_m(cell).unwrap_or(f64::NAN)).collect();
    let (cols, count) = (terrain.cols() as usize, heights_m.len());
    let mut queue: VecDeque<usize> =
        (0..count).filter(|&cell| terrain.no_data_cells() > 0 && !heights_m[cell].is_nan()).collect();
    while let Some(cell) = queue.pop_front() {
        for next in beside(cell, cols, count) {
            if heights_m[next].is_nan() {
                heights_m[next] = heights_m[cell];
                queue.push_back(next);
            }
        }
    }
    heights_m
}

fn beside(cell: usize, cols: usize, count: usize) -> impl Iterator<Item = usize> {
    let (west, east) =
        ((!cell.is_multiple_of(cols)).then(|| cell - 1), (cell % cols + 1 < cols).then_some(cell + 1));
    [west, east, cell.checked_sub(cols), Some(cell + cols).filter(|&south| south < count)]
        .into_iter()
        .flatten()
}

/// A wall on each cell with no ground that is beside some, and all that a scan shows between grass and the top of such a
/// wall. Each is a centre and half of a size. Neighbours that are about as high share a box.
pub(super) fn of(terrain: &Terrain, frame: &Frame, heights_m: &[f64]) -> Result<Vec<[[f64; 3]; 2]>> {
    let node = |cell: usize| terrain.grid.node(terrain.grid.nth(cell));
    let is_ground = |cell: usize| terrain.heights.is_ground(node(cell));
    // In tenths of a metre.
    let levels = |cell: usize| {
        let is_wall = !is_ground(cell) && beside(cell, frame.cols, heights_m.len()).any(is_ground);
        let bands = if is_ground(cell) { terrain.standing_at(node(cell)) } else { 0 };
        let spans_m = standing::spans_m(bands & standing::in_the_way(GRASS_M, WALL_M));
        let spans_m = spans_m.chain(is_wall.then_some([-WALL_M, WALL_M]));
        spans_m.map(move |span_m| span_m.map(|at_m| (10.0 * (heights_m[cell] + at_m)).round() as i64))
    };
    // By the first and last column and those levels, the first row of each box that may go on.
    let (mut open, mut solids) = (BTreeMap::new(), Vec::new());
    for row in 0..=frame.rows {
        let cols = (0..frame.cols).filter(|_| row < frame.rows);
        let mut parts: Vec<_> =
            cols.flat_map(|col| levels(row * frame.cols + col).map(move |it| (it, col))).collect();
        parts.sort_unstable();
        let runs = parts
            .chunk_by(|a, b| a.0 == b.0 && a.1 + 1 >= b.1)
            .map(|run| (run[0].1, run[run.len() - 1].1, run[0].0));
        let going_on = runs.map(|run| (run, open.remove(&run).unwrap_or(row))).collect();
        for ((west, east, [low, high]), north) in std::mem::replace(&mut open, going_on) {
            let [x, y] = frame.xy((west + east) as f64 / 2.0, (north + row - 1) as f64 / 2.0);
            let half = [
                (east + 1 - west) as f64 * frame.cell_m[0],
                (row - north) as f64 * frame.cell_m[1],
                (high - low).max(1) as f64 / 10.0,
            ];
            solids.push([[x, y, (low + high) as f64 / 20.0], half.map(|side_m| side_m / 2.0)]);
        }
        if solids.len() > MOST_SOLIDS {
            let cause = format!("the terrain's holes and obstacles would take over {MOST_SOLIDS} boxes");
            return Err(
                Error::new(ErrorKind::TooLarge, cause).fix("Take a part with ‹window›, or use larger cells.")
            );
        }
    }
    Ok(solids)
}
