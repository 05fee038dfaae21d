//! The grid that is laid over a scan. Its lines are at whole multiples of the cell size, so that tiles line up.

use super::Scan;
use crate::base::available_bytes;
use crate::import::{HeightUnit, TerrainOptions};
use crate::terrain::{Block, Crs, Grid, Placement};
use crate::{Error, ErrorKind, Result};

/// The most that gridding holds for each cell.
const BYTES_PER_CELL: u64 = 64;
/// So much around a window is gridded too, so that the filter and the filling of gaps see what is beyond it.
const MARGIN_M: f64 = 30.0;
const MOST_MARGIN_CELLS: f64 = 300.0;

pub(super) struct Frame {
    /// The columns and rows that cover the whole scan, and where they lie.
    pub whole: [u32; 2],
    pub placement: Placement,
    /// The part of them that is gridded, and its size.
    pub block: Block,
    pub cols: usize,
    pub rows: usize,
    /// East and north.
    pub size_m: [f64; 2],
    /// The top left corner of the whole, and how many cells there are to a unit of the coordinates.
    corner: [f64; 2],
    per_unit: [f64; 2],
    /// A height in metres is `(z − base) × unit_m`.
    base: f64,
    unit_m: f64,
}

/// Where a point is in its cell: metres east and south of the centre, and above the base.
pub(super) type Offset = [f32; 3];

impl Frame {
    pub fn new(scan: &Scan, crs: Option<&Crs>, options: &TerrainOptions) -> Result<Self> {
        let (size_m, [low, high]) = (options.cell_size_m.expect("a scan has one"), scan.bounds);
        let units_m = crs.map_or([1.0; 2], |crs| crs.units_m(low[1].midpoint(high[1])));
        let steps = [0, 1].map(|axis| size_m[axis] / units_m[axis]);
        // A bound that is on a line but for rounding adds no cell.
        let first = [0, 1].map(|axis| (low[axis] / steps[axis] + 1e-6).floor());
        let counts = [0, 1].map(|axis| ((high[axis] / steps[axis] - 1e-6).ceil() - first[axis]).max(1.0));
        let too_large = |cause: &str| {
            let [x, y] = [0, 1].map(|axis| (high[axis] - low[axis]) * units_m[axis]);
            Error::new(ErrorKind::TooLarge, format!("the scan is {x:.0} × {y:.0} m, and {cause}")).fix(
                "Give a larger ‹cell_size_m›, or a ‹window› in map coordinates, which also leaves out stray points. If it is not in metres, give ‹coordinate_scale›.",
            )
        };
        if !steps.iter().all(|step| step.is_normal()) {
            return Err(
                Error::input("its points cannot be in its projection").fix("Name the right one with ‹crs›.")
            );
        }
        if !counts.iter().all(|&count| count < f64::from(u32::MAX)) {
            return Err(too_large("that is too many cells to number"));
        }
        let whole = counts.map(|count| count as u32);
        let placement = Placement::north_up([0, 1].map(|axis| first[axis] * steps[axis]), steps, whole[1]);
        let block = gridded(whole, &placement, crs, size_m, options);
        let (cols, rows) = (block.cols.len(), block.rows.len());
        Grid::check_size(cols as u64, rows as u64).map_err(|error| too_large(error.cause()))?;
        let needed = (cols * rows) as u64 * BYTES_PER_CELL;
        if available_bytes().is_some_and(|bytes| bytes < needed) {
            return Err(too_large(&format!(
                "its {cols} × {rows} cells need {} MiB of memory, which is not free",
                needed >> 20
            )));
        }
        let declared = options
            .height_unit
            .map(HeightUnit::in_m)
            .or(scan.height_unit_m)
            .or(crs.and_then(Crs::height_unit_m));
        let z_m = declared.unwrap_or(1.0) * options.height_scale.unwrap_or(1.0);
        let (corner, per_unit) = (placement.xy([0.0; 2]), [1.0 / steps[0], -1.0 / steps[1]]);
        Ok(Self {
            whole,
            placement,
            block,
            cols,
            rows,
            size_m,
            corner,
            per_unit,
            base: base(scan)?,
            unit_m: z_m,
        })
    }

    /// The number of cells that are gridded.
    pub fn len(&self) -> usize {
        self.cols * self.rows
    }

    /// The placement of those.
    pub fn own_placement(&self) -> Placement {
        let first = [self.block.cols.start, self.block.rows.start].map(f64::from);
        Placement {
            anchor_at: [0, 1].map(|axis| self.placement.anchor_at[axis] - first[axis]),
            ..self.placement
        }
    }

    /// A point as columns and rows from the top left corner of what is gridded, and metres above the base.
    #[inline]
    pub fn place(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        // The far edges belong to the last cells.
        let along = |at: f64, axis: usize| {
            ((at - self.corner[axis]) * self.per_unit[axis]).clamp(0.0, f64::from(self.whole[axis]) - 1e-6)
        };
        [
            along(x, 0) - f64::from(self.block.cols.start),
            along(y, 1) - f64::from(self.block.rows.start),
            (z - self.base) * self.unit_m,
        ]
    }

    /// The cell that holds a point, if it is gridded.
    #[inline]
    pub fn locate(&self, point: [f64; 3]) -> Option<(usize, Offset)> {
        let [across, down, height_m] = self.place(point);
        let (col, row) = (across as usize, down as usize);
        let [east_m, south_m] =
            [(across - col as f64 - 0.5) * self.size_m[0], (down - row as f64 - 0.5) * self.size_m[1]];
        (across >= 0.0 && down >= 0.0 && col < self.cols && row < self.rows)
            .then(|| (row * self.cols + col, [east_m, south_m, height_m].map(|it| it as f32)))
    }

    /// The cells within so many columns and rows of one, itself too, each with the metres east and south to its centre.
    #[inline]
    pub fn around(&self, cell: usize, reach: usize) -> impl Iterator<Item = (usize, [f32; 2])> + use<> {
        let (cols, (col, row)) = (self.cols, (cell % self.cols, cell / self.cols));
        let [east_m, south_m] = self.size_m.map(|size_m| size_m as f32);
        let [across, down] = [(col, cols), (row, self.rows)]
            .map(|(at, count)| at.saturating_sub(reach)..(at + reach + 1).min(count));
        down.flat_map(move |other_row| {
            let south_m = (other_row as isize - row as isize) as f32 * south_m;
            across.clone().map(move |other| {
                (other_row * cols + other, [(other as isize - col as isize) as f32 * east_m, south_m])
            })
        })
    }

    /// The longer side of a cell.
    pub fn cell_m(&self) -> f32 {
        self.size_m[0].max(self.size_m[1]) as f32
    }

    /// A height as the file would give it.
    pub fn sample(&self, height_m: f32) -> f64 {
        self.base + f64::from(height_m) / self.unit_m
    }
}

/// A height near the ground's, whatever strays the scan has: the median of some points'.
fn base(scan: &Scan) -> Result<f64> {
    let mut heights = scan.first_heights()?;
    let middle = heights.len() / 2;
    Ok(heights.select_nth_unstable_by(middle, f64::total_cmp).1.round())
}

/// All the cells, or those of a window in coordinates and its margin. The loader judges the window itself.
fn gridded(
    whole: [u32; 2],
    placement: &Placement,
    crs: Option<&Crs>,
    size_m: [f64; 2],
    options: &TerrainOptions,
) -> Block {
    let all = Block::whole(whole[0], whole[1]);
    let Some(window) =
        options.window.as_ref().filter(|it| it.is_in_coordinates() && options.origin.is_none())
    else {
        return all;
    };
    let Ok(Block { cols, rows }) = window.block(whole, placement, crs) else { return Block::whole(1, 1) };
    let [cols, rows] = [(cols, 0), (rows, 1)].map(|(span, axis)| {
        let margin = (MARGIN_M / size_m[axis]).clamp(4.0, MOST_MARGIN_CELLS) as u32;
        span.start.saturating_sub(margin)..span.end.saturating_add(margin).min(whole[axis])
    });
    Block { cols, rows }
}
