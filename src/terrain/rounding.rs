//! Recovers slopes from heights that were rounded to levels, such as whole metres or 256 greys.
//!
//! Rounding turns a gentle slope into stairs. The true ground lies within half a level of each sample, so this
//! takes the smoothest ground that does. It fits a straight line to the cells around each one, along rows and then
//! along columns, and clamps the result to that half level; each pass looks less far than the last. An even slope
//! stays as it is, and no fit reaches across a hole or a ledge.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Grid, GridCell, Heights, Terrain};
use crate::Result;
use crate::base::parallel;

/// How many cells on each side the passes take in.
const RADII: [usize; 12] = [32, 16, 16, 8, 8, 4, 4, 4, 2, 2, 1, 1];
/// Rounding makes one rise differ from the next by one level at most, so a larger difference is a real ledge.
const LEDGE_LEVELS: f64 = 1.5;
/// A height this near a level, in levels, is on it.
const ON_A_LEVEL: f64 = 0.02;
/// The rows or columns that one thread takes at a time.
const LINES_AT_ONCE: u32 = 32;

/// The step between the levels that a terrain's heights can take.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Rounding {
    /// The format or the user says that heights are rounded to this many metres.
    Known(f64),
    /// One whole sample is this many metres. Only the heights can show whether they were rounded to it.
    Possible(f64),
}

impl Terrain {
    /// The step to which the heights were rounded, if that is over `least_m`.
    pub(crate) fn level_over_m(&self, least_m: f64) -> Option<f64> {
        match self.rounding.filter(|_| self.heights.max_rise_m > 0.0)? {
            Rounding::Known(level_m) => Some(level_m).filter(|_| level_m > least_m),
            Rounding::Possible(level_m) => {
                Some(level_m).filter(|_| level_m > least_m && self.has_stairs(level_m))
            }
        }
    }

    /// Whether all heights are on levels, three of them in a row. Two alone are more likely a floor and a wall.
    fn has_stairs(&self, level_m: f64) -> bool {
        let lowest_m = self.heights.range_m[0] - self.heights.base_m;
        let mut levels = foldhash::HashSet::default();
        for &offset_m in self.heights.offsets_m.iter().filter(|offset_m| !offset_m.is_nan()) {
            let level = (f64::from(offset_m) - lowest_m) / level_m;
            if (level - level.round()).abs() > ON_A_LEVEL {
                return false;
            }
            levels.insert(level.round() as i64);
        }
        levels.iter().any(|level| levels.contains(&(level + 1)) && levels.contains(&(level + 2)))
    }

    /// The terrain with the smoothest heights that lie within half of `level_m` of its own.
    pub(crate) fn without_stairs(self, level_m: f64) -> Result<Self> {
        let (grid, rounded) = (&self.grid, &self.heights.offsets_m);
        let mut offsets_m = grid.plane(f32::NAN)?;
        offsets_m.copy_from_slice(rounded);
        for radius in RADII {
            for axis in 0..2 {
                fit_lines(grid, axis, rounded, &mut offsets_m, radius, level_m);
            }
        }
        let range_m = [self.heights.range_m[0] - 0.5 * level_m, self.heights.range_m[1] + 0.5 * level_m];
        let heights = Heights::from_offsets(grid, offsets_m, self.heights.base_m, range_m);
        Ok(Self { heights: Arc::new(heights), rounding: None, ..self })
    }
}

/// One pass over every row (axis 0) or column (axis 1) of a plane.
fn fit_lines(grid: &Grid, axis: usize, rounded: &[f32], offsets_m: &mut [f32], radius: usize, level_m: f64) {
    let (count, len, step) = [(grid.rows, grid.cols, 1), (grid.cols, grid.rows, grid.stride)][axis];
    let nodes = |line: u32| {
        let first = grid.node([GridCell::new(0, line), GridCell::new(line, 0)][axis]).index();
        (0..len as usize).map(move |at| first + at * step)
    };
    for first in (0..count).step_by(LINES_AT_ONCE as usize) {
        let fitted = parallel::map(LINES_AT_ONCE.min(count - first) as usize, |sums: &mut Vec<_>, index| {
            let read =
                |plane: &[f32]| nodes(first + index as u32).map(|node| f64::from(plane[node])).collect();
            let (samples, mut line): (Vec<f64>, Vec<f64>) = (read(rounded), read(offsets_m));
            let mut start = 0;
            for end in (1..=samples.len()).filter(|&end| is_break(&samples, end, level_m)) {
                fit(&mut line[start..end], radius, sums);
                start = end;
            }
            let clamp = |(fit_m, sample_m): (&f64, &f64)| {
                fit_m.max(sample_m - 0.5 * level_m).min(sample_m + 0.5 * level_m) as f32
            };
            line.iter().zip(&samples).map(clamp).collect::<Vec<f32>>()
        });
        for (line, fitted) in (first..).zip(fitted) {
            nodes(line).zip(fitted).for_each(|(node, offset_m)| offsets_m[node] = offset_m);
        }
    }
}

/// Whether a hole, a ledge or the end of the line comes between the cells `end - 1` and `end`.
fn is_break(samples: &[f64], end: usize, level_m: f64) -> bool {
    let rise_m =
        |to: usize| samples.get(to).zip(samples.get(to.wrapping_sub(1))).map_or(f64::NAN, |(b, a)| b - a);
    let own_m = rise_m(end);
    let beside_m = (own_m.signum() * rise_m(end - 1)).max(own_m.signum() * rise_m(end + 1)).max(0.0);
    own_m.is_nan() || own_m.abs() - beside_m > LEDGE_LEVELS * level_m
}

/// Replaces each value with that of the least-squares line through the `2 × radius + 1` nearest.
fn fit(values: &mut [f64], radius: usize, sums: &mut Vec<[f64; 2]>) {
    let (len, first) = (values.len(), values[0]);
    if len < 3 {
        return;
    }
    // The running sums of the values, and of the values times their places.
    sums.clear();
    sums.push([0.0; 2]);
    for (at, value) in values.iter().enumerate() {
        let [plain, weighted] = sums[at];
        sums.push([plain + (value - first), weighted + at as f64 * (value - first)]);
    }
    let width = len.min(2 * radius + 1);
    let count = width as f64;
    for (at, value) in values.iter_mut().enumerate() {
        let start = at.saturating_sub(radius).min(len - width);
        let [plain, weighted] = [0, 1].map(|kind| sums[start + width][kind] - sums[start][kind]);
        let middle = start as f64 + 0.5 * (count - 1.0);
        let slope = (weighted - middle * plain) * 12.0 / (count * (count * count - 1.0));
        *value = first + plain / count + slope * (at as f64 - middle);
    }
}

#[cfg(test)]
mod tests {
    use crate::terrain::Ground;
    use crate::worlds::for_each_seed;
    use crate::{Cell, Terrain};

    #[test]
    fn rounded_hills_get_their_slopes_back_and_stay_within_half_a_level() {
        for_each_seed(20, |dice| {
            let [east, south, swell] = [0.3, 0.3, 3.0].map(|most| dice.between(-most, most));
            let true_m = |Cell { col, row }| {
                let (x, y) = (f64::from(col), f64::from(row));
                700.0 + east * x + south * y + swell * (x / 17.0).sin() * (y / 23.0).cos()
            };
            let truth = Terrain::from_fn(90, 70, [1.0; 2], true_m).unwrap();
            let rounded = Terrain::from_fn(90, 70, [1.0; 2], |cell| true_m(cell).round()).unwrap();
            let found = rounded.clone().without_stairs(1.0).unwrap();
            let grid = &truth.grid;
            for cell in truth.cells() {
                assert!((found.height_m(cell).unwrap() - rounded.height_m(cell).unwrap()).abs() <= 0.5001);
                let [own, wanted] = [&found, &truth].map(|it| it.heights.gradient(grid, grid.node(cell)));
                // A stair is 1 in 1.
                assert!((own[0] - wanted[0]).hypot(own[1] - wanted[1]) < 0.17, "{cell}: {own:?} {wanted:?}");
            }
        });
    }

    #[test]
    fn even_slopes_ledges_and_holes_stay_as_they_are() {
        let height_m = |Cell { col, row }| match (col, row) {
            (3, 2) => f64::NAN,
            _ => f64::from(3 * row + if col < 6 { 0 } else { 2 }),
        };
        let terrain = Terrain::from_fn(13, 7, [1.0; 2], height_m).unwrap();
        let found = terrain.clone().without_stairs(1.0).unwrap();
        for cell in terrain.cells() {
            let micrometres =
                |it: &Terrain| it.height_m(cell).map(|height_m| (1e5 * height_m).round() as i64);
            assert_eq!(micrometres(&found), micrometres(&terrain), "{cell}");
        }
    }
}
