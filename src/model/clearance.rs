//! Keeps a robot's radius clear of the cells that it cannot use.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::terrain::{Grid, Node, ON_THE_LINE};

/// The nodes whose centre is nearer than `radius_m` to any part of a cell of the map that is not
/// `usable`. `None` if the radius reaches no other cell.
pub(super) fn crowded(grid: &Grid, radius_m: f64, usable: impl Fn(Node) -> bool) -> Option<FixedBitSet> {
    let mut reach = reach_by_row(grid, grid.size_bounds_m()[0], radius_m);
    if reach.len() <= 1 && reach.first().is_none_or(|&cols| cols == 0) {
        return None;
    }
    let mut crowded = FixedBitSet::with_capacity(grid.plane_len());
    // A pass down the map finds the cells near an obstacle to their north, and a pass up it the rest.
    for is_downwards in [true, false] {
        let mut rows_since = vec![u32::MAX; grid.cols as usize];
        for step in 0..grid.rows {
            let row = if is_downwards { step } else { grid.rows - 1 - step };
            if grid.rows_differ() {
                reach = reach_by_row(grid, grid.size_at_m(row.into()), radius_m);
            }
            let nodes = grid.row(row);
            for (since, node) in rows_since.iter_mut().zip(nodes.clone()) {
                *since = if usable(Node(node as u32)) { since.saturating_add(1) } else { 0 };
            }
            // Spans are kept disjoint and in order, so that no cell is marked twice.
            let mut spans: Vec<Range<usize>> = Vec::new();
            for (&since, node) in rows_since.iter().zip(nodes.clone()) {
                let Some(&cols) = reach.get(since as usize) else { continue };
                let mut span = node.saturating_sub(cols as usize).max(nodes.start)
                    ..(node + cols as usize + 1).min(nodes.end);
                while let Some(last) = spans.pop_if(|last| last.end >= span.start) {
                    span = last.start.min(span.start)..last.end.max(span.end);
                }
                spans.push(span);
            }
            for span in spans {
                crowded.insert_range(span);
            }
        }
    }
    Some(crowded)
}

/// For each distance in rows from an obstacle, the greatest distance in columns that is too near it.
fn reach_by_row(grid: &Grid, [east_m, north_m]: [f64; 2], radius_m: f64) -> Vec<u32> {
    // A centre at just the radius is clear, whatever the rounding.
    let radius_m = radius_m * (1.0 - ON_THE_LINE);
    (0..grid.rows)
        .map(|rows| (f64::from(rows) - 0.5).max(0.0) * north_m)
        .take_while(|&gap_m| gap_m < radius_m)
        .map(|gap_m| (((radius_m * radius_m - gap_m * gap_m).sqrt() / east_m + 0.5) as u32).min(grid.cols))
        .collect()
}
