//! Blurs the heights, one axis at a time: to take out the steps between grey levels, or under a robot.
//!
//! A cell is averaged only with pairs of ground cells that lie opposite each other. So holes stay holes,
//! and an even slope stays even, beside holes and edges too.

use std::sync::Arc;

use super::{Grid, Heights, Terrain};
use crate::base::parallel::for_each_chunk;
use crate::{Error, Result};

pub(crate) const MAX_SIGMA_CELLS: f64 = 100.0;

#[derive(Clone, Copy)]
enum Axis {
    East,
    South,
}

pub(crate) fn check_smoothing(sigma_cells: f64) -> Result<()> {
    if (0.0..=MAX_SIGMA_CELLS).contains(&sigma_cells) {
        return Ok(());
    }
    Err(Error::input(format!(
        "the smoothing is {sigma_cells} cells, but must be from 0 to {MAX_SIGMA_CELLS}"
    ))
    .fix("1 or 2 suits most 8-bit images.")
    .for_key("smooth_heights_cells"))
}

impl Terrain {
    /// Blurs the heights. `sigma_cells` has passed [`check_smoothing`].
    pub(crate) fn smoothed(self, sigma_cells: f64) -> Result<Self> {
        if sigma_cells == 0.0 {
            return Ok(self);
        }
        let weights: Vec<f32> = (1..=(3.0 * sigma_cells).ceil() as u32)
            .map(|distance| (-0.5 * (f64::from(distance) / sigma_cells).powi(2)).exp() as f32)
            .collect();
        let grid = self.grid.clone();
        // Each plane is freed once the next is made, so that no more than two exist.
        let Heights { mut offsets_m, base_m, .. } = Arc::unwrap_or_clone(self.heights);
        for axis in [Axis::East, Axis::South] {
            offsets_m = blur(&grid, &offsets_m, &weights, axis)?;
        }
        let heights = Heights::new(&grid, |cell| base_m + f64::from(offsets_m[grid.node(cell).index()]))?;
        Ok(Self { heights: Arc::new(heights), rounding: None, ..self })
    }
}

impl Heights {
    /// The mean over a rectangle of so many columns and rows around each cell.
    pub fn averaged(&self, grid: &Grid, widths: [f64; 2]) -> Result<Self> {
        let [east, south] = widths.map(|width| {
            let covered = |distance: u32| (0.5 * (width + 1.0) - f64::from(distance)).min(1.0) as f32;
            (1..=width as u32).map(covered).take_while(|&share| share > 0.0).collect::<Vec<_>>()
        });
        let offsets_m = blur(grid, &blur(grid, &self.offsets_m, &east, Axis::East)?, &south, Axis::South)?;
        Ok(Self::from_offsets(grid, offsets_m, self.base_m, self.range_m))
    }
}

/// `weights[i]` is that of a cell `i + 1` away; the cell's own is 1.
fn blur(grid: &Grid, from: &[f32], weights: &[f32], axis: Axis) -> Result<Vec<f32>> {
    let mut blurred = grid.plane(f32::NAN)?;
    let (cols, rows) = (grid.cols as usize, grid.rows as usize);
    for_each_chunk(&mut blurred[grid.body()], grid.stride, |sums: &mut Vec<[f32; 2]>, row, out| {
        let cells = grid.row(row as u32);
        // For each cell: the weighted sum of how far its pairs lie above it, and the total weight.
        sums.clear();
        sums.resize(cols, [0.0, 1.0]);
        for (distance, weight) in (1..).zip(weights) {
            let (margin, offset) = match axis {
                Axis::East if 2 * distance < cols => (distance, distance),
                Axis::South if distance <= row && row + distance < rows => (0, distance * grid.stride),
                _ => break,
            };
            let first = cells.start + margin;
            let pairs = from[first - offset..].iter().zip(&from[first + offset..]);
            for ((sum, here), (behind, ahead)) in
                sums[margin..cols - margin].iter_mut().zip(&from[first..]).zip(pairs)
            {
                let bend = (behind - here) + (ahead - here);
                let [excess, share] = if bend.is_nan() { [0.0; 2] } else { [weight * bend, 2.0 * weight] };
                *sum = [sum[0] + excess, sum[1] + share];
            }
        }
        for ((out, here), [excess, total]) in out.iter_mut().zip(&from[cells]).zip(sums.iter()) {
            *out = here + excess / total;
        }
    });
    Ok(blurred)
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Terrain};

    #[test]
    fn an_even_slope_stays_even_and_holes_stay_holes() {
        let slope = Terrain::from_fn(13, 9, [1.0, 2.0], |Cell { col, row }| {
            if (col * 3 + row * 5) % 7 == 0 {
                f64::NAN
            } else {
                100.0 + 0.5 * f64::from(col) - 3.0 * f64::from(row)
            }
        })
        .unwrap();
        for sigma in [1e-300, 0.7, 2.0, 100.0] {
            let smoothed = slope.clone().smoothed(sigma).unwrap();
            for cell in slope.grid.cells() {
                assert_eq!(smoothed.height_m(cell), slope.height_m(cell), "{cell}");
            }
        }
    }

    #[test]
    fn a_spike_becomes_a_bell_of_the_same_volume() {
        let peak = Cell::new(14, 12);
        let spike = Terrain::from_fn(31, 27, [1.0; 2], |cell| f64::from(cell == peak)).unwrap();
        let bell = spike.smoothed(2.0).unwrap();
        let height = |col, row| bell.height_m(Cell::new(col, row)).unwrap();
        let volume: f64 = bell.grid.cells().map(|cell| height(cell.col, cell.row)).sum();
        assert!((volume - 1.0).abs() < 1e-5, "{volume}");
        for one_sigma_away in [height(16, 12), height(14, 10)] {
            assert!((one_sigma_away / height(14, 12) - (-0.5_f64).exp()).abs() < 1e-5);
        }
    }
}
