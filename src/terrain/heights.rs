//! The map's heights, at cell centres.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use serde::{Deserialize, Serialize};

use super::{Grid, GridCell, Node};
use crate::base::dispatch;
use crate::{Error, Result};

/// Beyond this a value is a marker for missing data, not a height.
pub(super) const MAX_HEIGHT_M: f64 = 1e7;
/// The rows that one thread takes at a time.
const BAND_ROWS: usize = 256;

/// Heights as `f32` offsets from an `f64` base.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Heights {
    /// A plane; NaN where there is no ground, the padding included.
    pub offsets_m: Vec<f32>,
    pub base_m: f64,
    /// The lowest and highest ground.
    pub range_m: [f64; 2],
    pub no_data_cells: u64,
    /// The largest and the mean height difference between two ground cells that share a side.
    pub max_rise_m: f64,
    pub mean_rise_m: f64,
}

impl Heights {
    pub fn new(grid: &Grid, height_m: impl Fn(GridCell) -> f64) -> Result<Self> {
        let mut offsets_m = grid.plane(f32::NAN)?;
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        grid.grid_cells().for_each(|cell| {
            let height = height_m(cell);
            low = if height < low { height } else { low };
            high = if height > high { height } else { high };
        });
        let base_m = Self::base_for([low, high])?;
        for row in 0..grid.rows {
            for (col, offset) in (0..).zip(&mut offsets_m[grid.row(row)]) {
                *offset = (height_m(GridCell { col, row }) - base_m) as f32;
            }
        }
        Ok(Self::from_offsets(grid, offsets_m, base_m, [low, high]))
    }

    /// The base for ground from this low to this high; the other way round if there is none.
    pub fn base_for([low, high]: [f64; 2]) -> Result<f64> {
        if low > high {
            return Err(Error::input("no cell of the terrain is ground").fix("Give at least one height."));
        }
        if let Some(wild) = [low, high].into_iter().find(|height| height.abs() > MAX_HEIGHT_M) {
            return Err(Error::input(format!("a height is {wild:e} m, past the limit of ±{MAX_HEIGHT_M} m"))
                .fix("If it marks missing data, mark that cell as not ground instead."));
        }
        // A whole base keeps round heights exact, and one near zero keeps small heights precise.
        Ok(0.0_f64.clamp(low, high).trunc())
    }

    pub fn from_offsets(grid: &Grid, offsets_m: Vec<f32>, base_m: f64, range_m: [f64; 2]) -> Self {
        Self::from_rows(grid, offsets_m, base_m, range_m, &|_| {})
    }

    /// As [`Heights::from_offsets`], where `finish` first makes offsets of each row, in the same pass over the plane.
    pub fn from_rows(
        grid: &Grid,
        mut offsets_m: Vec<f32>,
        base_m: f64,
        range_m: [f64; 2],
        finish: &(dyn Fn(&mut [f32]) + Sync),
    ) -> Self {
        let (level, stride, cols) = (Level::new(), grid.stride, grid.cols as usize);
        let of_row = |from: &[f32]| dispatch!(level, simd => Tally::of_row(simd, grid, from));
        let mut bands: Vec<_> =
            offsets_m[grid.body()].chunks_mut(BAND_ROWS * stride).map(|it| (it, Tally::default())).collect();
        crate::base::parallel::for_each_chunk(&mut bands, 1, |(): &mut (), _, band| {
            let [(band, tally)] = band else { return };
            for first in (0..band.len()).step_by(stride) {
                finish(&mut band[first..][..cols]);
                *tally = first.checked_sub(stride).map_or(*tally, |above| tally.and(of_row(&band[above..])));
            }
        });
        // A band's last row needs the first of the next.
        let bands: Vec<Tally> = bands.into_iter().map(|(_, tally)| tally).collect();
        let bands = bands.into_iter().zip(1..).map(|(tally, count)| {
            tally.and(of_row(&offsets_m[grid.row(grid.rows.min(count * BAND_ROWS as u32) - 1).start..]))
        });
        let Tally { holes, rises, max_m, sum_m } = bands.fold(Tally::default(), Tally::and);
        let mean_rise_m = sum_m / rises.max(1) as f64;
        Self { offsets_m, base_m, range_m, no_data_cells: holes, max_rise_m: max_m.into(), mean_rise_m }
    }

    /// Changes one cell, and says whether it was different. The range and the largest rise only ever grow,
    /// and the mean rise is then a guide.
    pub fn set(&mut self, grid: &Grid, node: Node, offset_m: f32) -> bool {
        let before_m = self.offsets_m[node.index()];
        if is_same(before_m, offset_m) {
            return false;
        }
        self.offsets_m[node.index()] = offset_m;
        self.no_data_cells = self.no_data_cells + u64::from(offset_m.is_nan()) - u64::from(before_m.is_nan());
        let height_m = self.base_m + f64::from(offset_m);
        self.range_m = [self.range_m[0].min(height_m), self.range_m[1].max(height_m)];
        let pairs = 2.0 * f64::from(grid.cols) * f64::from(grid.rows);
        for step in [1, -1, grid.offset(0, 1), grid.offset(0, -1)] {
            let beside_m = self.offsets_m[node.offset(step).index()];
            let [was_m, is_m] = [before_m, offset_m].map(|at_m| f64::from((at_m - beside_m).abs().max(0.0)));
            self.max_rise_m = self.max_rise_m.max(is_m);
            self.mean_rise_m = (self.mean_rise_m + (is_m - was_m) / pairs).max(0.0);
        }
        true
    }

    /// Whether a cell has the same height in both, which have one base.
    pub fn agrees_at(&self, other: &Self, node: Node) -> bool {
        is_same(self.offsets_m[node.index()], other.offsets_m[node.index()])
    }

    /// The height of a cell above the base; NaN if it is not ground.
    #[inline]
    pub fn offset_m(&self, node: Node) -> f64 {
        self.offsets_m[node.index()].into()
    }

    #[inline]
    pub fn is_ground(&self, node: Node) -> bool {
        !self.offsets_m[node.index()].is_nan()
    }
}

#[expect(clippy::float_cmp, reason = "any difference counts")]
fn is_same(a_m: f32, b_m: f32) -> bool {
    a_m == b_m || (a_m.is_nan() && b_m.is_nan())
}

/// Cells that are not ground, and the rises between neighbours in a row or a column.
#[derive(Clone, Copy, Default)]
struct Tally {
    holes: u64,
    rises: u64,
    max_m: f32,
    sum_m: f64,
}

impl Tally {
    /// `offsets_m` starts with the row, and has the next too.
    #[inline(always)]
    fn of_row<S: Simd>(simd: S, grid: &Grid, offsets_m: &[f32]) -> Self {
        const LANES: usize = 8;

        let [here, east, south] = [0, 1, grid.stride].map(|step| &offsets_m[step..][..grid.cols as usize]);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        // A row has at most 2²¹ cells for each lane, so these counts are exact.
        let (mut rises, mut max_m, mut sums_m) = ([zero; 2], [zero; 2], [zero; 2]);
        let mut grounds = zero;
        let [(here, here_rest), (east, east_rest), (south, south_rest)] =
            [here, east, south].map(<[f32]>::as_chunks::<LANES>);
        let last = [here_rest, east_rest, south_rest]
            .map(|rest| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(f32::NAN)));
        for index in 0..=here.len() {
            let [here, east, south] = if index < here.len() {
                [&here[index], &east[index], &south[index]]
            } else {
                last.each_ref()
            };
            let here = f32x8::from_slice(simd, here);
            grounds += here.is_nan().select(zero, one);
            for (way, next) in [east, south].into_iter().enumerate() {
                let rise = (f32x8::from_slice(simd, next) - here).abs();
                let is_rise = rise.simd_ge(zero);
                let rise = is_rise.select(rise, zero);
                rises[way] += is_rise.select(one, zero);
                max_m[way] = max_m[way].max(rise);
                sums_m[way] += rise;
            }
        }
        let total = |counts: [f32; LANES]| counts.into_iter().map(|count| count as u64).sum::<u64>();
        Self {
            holes: u64::from(grid.cols) - total(grounds.to_array()),
            rises: total((rises[0] + rises[1]).to_array()),
            max_m: max_m[0].max(max_m[1]).reduce_max(),
            sum_m: (sums_m[0] + sums_m[1]).to_array().into_iter().map(f64::from).sum(),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            holes: self.holes + other.holes,
            rises: self.rises + other.rises,
            max_m: self.max_m.max(other.max_m),
            sum_m: self.sum_m + other.sum_m,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::{GridPoint, Ground};

    #[test]
    fn holes_and_rises_are_those_of_a_plain_count() {
        crate::worlds::for_each_seed(100, |dice| {
            let (cols, rows) = (1 + dice.below(40), 1 + dice.below(5));
            let mut cells: Vec<_> =
                (0..cols * rows).map(|_| (!dice.chance(0.2)).then(|| f64::from(dice.below(50)))).collect();
            cells[0] = Some(0.0);
            let at =
                |col, row| (col < cols && row < rows).then(|| cells[(row * cols + col) as usize]).flatten();
            let grid = Grid::new(cols, rows, [1.0; 2]).unwrap();
            let heights =
                Heights::new(&grid, |GridCell { col, row }| at(col, row).unwrap_or(f64::NAN)).unwrap();
            let pairs = grid.grid_cells().flat_map(|GridCell { col, row }| {
                [at(col + 1, row), at(col, row + 1)].map(|next| next.zip(at(col, row)))
            });
            let rises: Vec<f64> = pairs.flatten().map(|(next, here)| (next - here).abs()).collect();
            let holes = cells.iter().filter(|cell| cell.is_none()).count() as u64;
            let (max_m, sum_m) = (rises.iter().copied().fold(0.0, f64::max), rises.iter().sum::<f64>());
            assert_eq!(
                (heights.no_data_cells, heights.max_rise_m, heights.mean_rise_m),
                (holes, max_m, sum_m / rises.len().max(1) as f64)
            );
        });
    }

    #[test]
    fn level_ground_is_exactly_level_between_centres() {
        let grid = Grid::new(3, 2, [1.0; 2]).unwrap();
        let heights = Heights::new(&grid, |cell| if cell.col < 2 { 3.3 } else { 0.0 }).unwrap();
        let level_m = heights.offset_m(grid.node(GridCell::new(0, 0)));
        for share in (0..100).map(|step| f64::from(step) / 100.0) {
            let height_m = heights.offset_at_m(&grid, GridPoint { col: share, row: 0.7 * share - 0.2 });
            assert_eq!(height_m.to_bits(), level_m.to_bits(), "{share}");
        }
    }
}
