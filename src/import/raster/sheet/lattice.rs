//! Finds the grid on which some points lie. Their coordinates may be rounded, and some may be missing.

use crate::import::raster::{Raster, Samples, Sink};
use crate::terrain::{Block, GridCell, Placement};
use crate::{Error, Result};

/// However coarsely it is rounded, a coordinate is within this share of a cell of its place.
const MOST_MISFIT: f64 = 0.2;

pub(super) struct Point {
    pub xy: [f64; 2],
    pub z: f64,
    pub line: usize,
}

pub(super) struct Lattice {
    axes: [Axis; 2],
    /// Row, column, height and line, in order. No two are in one cell.
    cells: Vec<(u32, u32, f64, usize)>,
}

/// Evenly spaced coordinates.
struct Axis {
    least: f64,
    step: f64,
    count: u32,
}

impl Lattice {
    /// There is a point, and every coordinate is finite.
    pub fn fit(points: Vec<Point>) -> Result<Self> {
        let [across, up] = [Axis::fit(&points, 0)?, Axis::fit(&points, 1)?];
        let place = |Point { xy: [x, y], z, line }| (up.count - 1 - up.index(y), across.index(x), z, line);
        let mut cells: Vec<_> = points.into_iter().map(place).collect();
        cells.sort_unstable_by_key(|&(row, col, _, line)| (row, col, line));
        for (&(row, col, z, line), next) in cells.iter().zip(&cells[1..]) {
            let agrees =
                z.partial_cmp(&next.2).map_or(z.is_nan() && next.2.is_nan(), std::cmp::Ordering::is_eq);
            if (row, col) == (next.0, next.1) && !agrees {
                let cause = format!("this point has the height {}, but line {line} gives it {z}", next.2);
                return Err(Error::input(cause).fix("Keep one.").at_line(next.3));
            }
        }
        cells.dedup_by_key(|&mut (row, col, ..)| (row, col));

        // Any points lie on a grid that is fine enough, but then few of them touch.
        let touching = |[rows, cols]: [u32; 2]| {
            let mut ahead = cells.iter().map(|&(row, col, ..)| (row, col)).peekable();
            let has_neighbour = |&&(row, col, ..): &&(u32, u32, f64, usize)| {
                while ahead.next_if(|&cell| cell < (row + rows, col + cols)).is_some() {}
                ahead.peek() == Some(&(row + rows, col + cols))
            };
            cells.iter().filter(has_neighbour).count()
        };
        if 3 * touching([0, 1]).min(touching([1, 0])) < cells.len() {
            return Err(scattered("few of them are side by side"));
        }
        Ok(Self { axes: [across, up], cells })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether it is plainly in metres, and several cells of a larger size fit in it. Steps of 1 may only count the
    /// points, and a map in degrees or kilometres is smaller than one such cell.
    pub fn is_finer_than(&self, size_m: [f64; 2]) -> bool {
        self.axes.iter().zip(size_m).all(|(&Axis { step, count, .. }, size_m)| {
            (step - 1.0).abs() > 1e-9 && size_m > 1.01 * step && step * f64::from(count) >= 2.0 * size_m
        })
    }

    pub fn into_layer(self) -> Raster {
        let [across, up] = &self.axes;
        let placement = Placement {
            anchor_at: [0.5, f64::from(up.count) - 0.5],
            ..Placement::north_up([across.least, up.least], [across.step, up.step], up.count)
        };
        Raster { placement: Some(placement), ..Raster::bare(across.count, up.count, self) }
    }
}

fn scattered(why: &str) -> Error {
    Error::input(format!("the points are not those of a regular grid that runs north and east: {why}"))
        .fix("To grid them as a scan, give the size of a cell, as in ‹cell_size_m = 0.5›.")
}

impl Axis {
    fn fit(points: &[Point], axis: usize) -> Result<Self> {
        let name = ["x", "y"][axis];
        let mut values: Vec<f64> = points.iter().map(|point| point.xy[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        let (least, most) = (values[0], values[values.len() - 1]);
        let (extent, size) = (most - least, least.abs().max(most.abs()));
        // Sums that should be equal differ in their last digits.
        values.dedup_by(|next, kept| *next - *kept <= 1e-8 * extent + 4.0 * f64::EPSILON * size);
        if values.len() < 2 {
            return Err(Error::input(format!("every point has the same {name}, so the cells have no size"))
                .fix("Give at least two rows and two columns of points."));
        }

        let gaps = || values.iter().zip(&values[1..]).map(|(value, next)| next - value);
        let narrowest = gaps().fold(f64::INFINITY, f64::min);
        let single = || gaps().filter(|&gap| gap < 1.6 * narrowest);
        let rough = single().sum::<f64>() / single().count() as f64;
        let steps: f64 = gaps().map(|gap| (gap / rough).round()).sum();
        // Of the steps that are as good, the one with the fewest digits is the one that was meant.
        let exact = extent / steps;
        let mut short = (0..16).filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok());
        let step =
            short.find(|step| (step - exact).abs() * steps <= 4.0 * f64::EPSILON * size).unwrap_or(exact);
        let fitted = Self { least, step, count: (steps as u32).saturating_add(1) };

        let is_unit =
            |unit: &f64| values.iter().all(|value| (value / unit - (value / unit).round()).abs() < 1e-3);
        let last_digit = (0..10).map(|digits| 0.1_f64.powi(digits)).find(is_unit).unwrap_or(0.0);
        let slack = (last_digit.max(size * f64::from(f32::EPSILON)) / step).clamp(1e-3, MOST_MISFIT);
        let fits = |value: f64| ((value - least) / step - f64::from(fitted.index(value))).abs() <= slack;
        match points.iter().find(|point| !fits(point.xy[axis])) {
            Some(point) => Err(scattered(&format!("their {name} is not evenly spaced")).at_line(point.line)),
            None => Ok(fitted),
        }
    }

    fn index(&self, value: f64) -> u32 {
        (((value - self.least) / self.step + 0.5) as u32).min(self.count - 1)
    }
}

impl Samples for Lattice {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let before = |cell: (u32, u32)| self.cells.partition_point(|&(row, col, ..)| (row, col) < cell);
        let mut run = Vec::new();
        for row in block.rows.clone() {
            let cells = &self.cells[before((row, block.cols.start))..before((row, block.cols.end))];
            for touching in cells.chunk_by(|cell, next| cell.1 + 1 == next.1) {
                run.clear();
                run.extend(touching.iter().map(|cell| cell.2));
                sink(GridCell::new(touching[0].1, row), &mut run);
            }
        }
        Ok(())
    }
}
