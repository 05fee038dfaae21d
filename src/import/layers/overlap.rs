//! The samples of a raster that overlap each of a terrain's cells, however little.
//!
//! A cell is a quadrilateral on the raster, and covers a span of each row of pixels that it crosses. The terrain is
//! taken a square at a time, and only the block under each is read.

use std::ops::Range;
use std::path::Path;

use super::fit::Fit;
use crate::Result;
use crate::base::parallel;
use crate::terrain::outline::between;
use crate::terrain::{Block, GridCell, GridPoint};

/// The side of a square, and how many are read at once.
const SIDE: u32 = 128;
const SQUARES: usize = 16;
/// An overlap of less than this share of a cell or a pixel is only rounding.
const HAIR: f64 = 2e-3;

type Point = [f64; 2];

/// The pixels of one row that a cell overlaps.
struct Span {
    row: u32,
    cols: Range<u32>,
    cell: GridCell,
}

impl Fit<'_> {
    /// Calls `take(cell, pixel, sample)` for each value in each cell that overlaps more than one pixel.
    pub fn overlaps(
        &self,
        path: &Path,
        mut take: impl FnMut(GridCell, GridCell, f64) -> Result<()>,
    ) -> Result<()> {
        for squares in self.squares(SIDE).chunks(SQUARES) {
            for found in parallel::map(squares.len(), |(): &mut (), index| self.overlaps_in(&squares[index]))
            {
                let found = found.map_err(|error| error.in_file(path))?;
                found.into_iter().try_for_each(|(cell, pixel, sample)| take(cell, pixel, sample))?;
            }
        }
        Ok(())
    }

    fn overlaps_in(&self, square: &Block) -> Result<Vec<(GridCell, GridCell, f64)>> {
        let (mut spans, mut found) = (Vec::new(), Vec::new());
        let mut top = self.corners(&square.cols, square.rows.start);
        for row in square.rows.clone() {
            let bottom = self.corners(&square.cols, row + 1);
            for (at, col) in square.cols.clone().enumerate() {
                if let [Some(a), Some(b), Some(c), Some(d)] =
                    [top[at], top[at + 1], bottom[at + 1], bottom[at]]
                {
                    self.add_spans(GridCell { col, row }, [a, b, c, d], &mut spans);
                }
            }
            top = bottom;
        }
        spans.sort_by_key(|span| span.row);
        let blocks = spans.iter().map(|span| Block { cols: span.cols.clone(), rows: span.row..span.row + 1 });
        let Some(block) = blocks.reduce(|all, one| all.join(&one)) else { return Ok(found) };
        let mut met = foldhash::HashSet::default();
        self.layer.samples.read(&block, &mut |first, run| {
            let in_row = spans[spans.partition_point(|span| span.row < first.row)..].iter();
            for Span { row, cols, cell } in in_row.take_while(|span| span.row == first.row) {
                let mut last = None;
                for col in cols.start.max(first.col)..cols.end.min(first.col + run.len() as u32) {
                    let sample = run[(col - first.col) as usize];
                    if last.replace(sample.to_bits()) != last && met.insert((*cell, sample.to_bits())) {
                        found.push((*cell, GridCell::new(col, *row), sample));
                    }
                }
            }
        })?;
        Ok(found)
    }

    /// Where the corners along the top of some cells of a row lie on the raster. A projection is worked out for each
    /// only where the line through them bends.
    fn corners(&self, cols: &Range<u32>, row: u32) -> Vec<Option<Point>> {
        let (first, count) = (f64::from(cols.start) - 0.5, cols.len() as f64);
        let exact =
            |share: f64| self.place(GridPoint { col: first + share * count, row: f64::from(row) - 0.5 });
        let straight = exact(0.0).zip(exact(1.0)).filter(|&(start, end)| {
            let (guess, middle) = (between(start, end, 0.5), exact(0.5).unwrap_or([f64::NAN; 2]));
            (guess[0] - middle[0]).hypot(guess[1] - middle[1]) < 0.1 * HAIR
        });
        let corner =
            |share: f64| straight.map(|(start, end)| between(start, end, share)).or_else(|| exact(share));
        (0..=cols.len()).map(|at| corner(at as f64 / count)).collect()
    }

    /// Adds the spans of a cell with these corners, unless it lies within one pixel.
    fn add_spans(&self, cell: GridCell, corners: [Point; 4], spans: &mut Vec<Span>) {
        let extent = |values: &mut dyn Iterator<Item = f64>| {
            values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
        };
        let [[west, east], [north, south]] =
            [0, 1].map(|axis| extent(&mut corners.iter().map(|at| at[axis])));
        let hair = HAIR * (east - west).min(south - north).min(1.0);
        // `as` stops at zero.
        let pixels =
            |[low, high]: [f64; 2], count: u32| (low + hair) as u32..((high - hair).ceil() as u32).min(count);
        let (cols, rows) = (pixels([west, east], self.layer.cols), pixels([north, south], self.layer.rows));
        // A cell across the seam of a whole planet's raster would seem to cover all of its width.
        let is_at_seam =
            east - west > 0.5 * f64::from(self.layer.cols) && east - west > 1000.0 * (south - north);
        let is_in_one = |low: f64, high: f64| (high - hair).ceil() - (low + hair).floor() <= 1.0;
        if is_at_seam || cols.is_empty() || (is_in_one(west, east) && is_in_one(north, south)) {
            return;
        }
        for row in rows {
            let (top, bottom) = (f64::from(row), f64::from(row + 1));
            let inside = corners.iter().filter(|at| (top..=bottom).contains(&at[1])).map(|at| at[0]);
            let sides =
                (0..4).flat_map(|side| [top, bottom].map(|y| (corners[side], corners[(side + 1) % 4], y)));
            let crossings = sides
                .filter(|(from, to, y)| (from[1] - y) * (to[1] - y) < 0.0)
                .map(|(from, to, y)| between(from, to, (y - from[1]) / (to[1] - from[1]))[0]);
            let cols = pixels(extent(&mut inside.chain(crossings)), self.layer.cols);
            spans.extend((!cols.is_empty()).then_some(Span { row, cols, cell }));
        }
    }
}
