//! Fills the narrow gaps in a grid's ground, and leaves each wide one whole.

use super::filter::extreme;
use super::frame::Frame;

/// No wider gap is filled.
const MOST_CELLS: f64 = 1000.0;

/// A cell is filled unless some empty rectangle of `gap_cells` covers it. All beyond the grid is empty.
pub(super) fn fill(frame: &Frame, heights_m: &mut [f32], gap_cells: [f64; 2]) {
    let [wide, tall] = gap_cells.map(|cells| (cells - 1e-9).ceil().clamp(1.0, MOST_CELLS) as usize);
    let (cols, rows) = (frame.cols + wide - 1, frame.rows + tall - 1);
    // First 1 where the rectangle that ends at a cell has some ground; then where all that cover the cell have.
    let mut has_ground = vec![0.0; cols * rows];
    for (wider, row) in has_ground.chunks_mut(cols).zip(heights_m.chunks(frame.cols)) {
        wider.iter_mut().zip(row).for_each(|(flag, height_m)| *flag = f32::from(!height_m.is_nan()));
    }
    extreme(&mut has_ground, cols, [[wide - 1, 0], [tall - 1, 0]], f32::max);
    extreme(&mut has_ground, cols, [[0, wide - 1], [0, tall - 1]], f32::min);
    let is_narrow = |&cell: &usize| {
        heights_m[cell].is_nan() && has_ground[cell / frame.cols * cols + cell % frame.cols] > 0.0
    };
    let filled: Vec<_> = (0..frame.len())
        .filter(is_narrow)
        .map(|cell| (cell, between(frame, heights_m, cell, wide.max(tall))))
        .collect();
    for (cell, height_m) in filled {
        heights_m[cell] = height_m;
    }
}

/// Interpolates along the row, the column and the diagonals, where they have ground on both sides. The shortest line
/// counts most. With none, it takes the plane of the ground within reach.
fn between(frame: &Frame, heights_m: &[f32], cell: usize, reach: usize) -> f32 {
    let (col, row) = (cell % frame.cols, cell / frame.cols);
    let nearest = |[across, down]: [isize; 2]| {
        let ahead = (1..=2 * reach as isize).map_while(|steps| {
            let col = col.checked_add_signed(steps * across).filter(|&col| col < frame.cols)?;
            let row = row.checked_add_signed(steps * down).filter(|&row| row < frame.rows)?;
            Some((steps as f64, f64::from(heights_m[row * frame.cols + col])))
        });
        ahead.into_iter().find(|(_, height_m)| !height_m.is_nan())
    };
    let (mut sum, mut weights) = (0.0, 0.0);
    for way @ [across, down] in [[1, 0], [0, 1], [1, 1], [1, -1]] {
        if let Some(((ahead, ahead_m), (behind, behind_m))) = nearest(way).zip(nearest([-across, -down])) {
            let step_m = (across as f64 * frame.size_m[0]).hypot(down as f64 * frame.size_m[1]);
            let weight = 1.0 / (ahead * behind * step_m * step_m);
            (sum, weights) =
                (sum + weight * (ahead_m * behind + behind_m * ahead) / (ahead + behind), weights + weight);
        }
    }
    if weights > 0.0 {
        return (sum / weights) as f32;
    }
    let around =
        frame.around(cell, reach).map(|(other, [east_m, south_m])| [east_m, south_m, heights_m[other]]);
    super::surface::Plane::fit(around, frame.cell_m()).0.height_m
}
