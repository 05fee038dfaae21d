//! Lengths on the ground. In longitude and latitude, and in Web Mercator, each row has cells of its own size.

use std::sync::Arc;

use super::grid::{LEAST_CELL_M, RowSizes};
use super::{AnyPoint, Grid, GridCell, Node};

impl RowSizes {
    /// The sizes of some rows, which keep the bounds of the whole.
    pub(super) fn part(&self, rows: &std::ops::Range<u32>) -> Self {
        Self {
            sizes_m: self.sizes_m[rows.start as usize..rows.end as usize].to_vec(),
            bounds_m: self.bounds_m,
        }
    }
}

impl Grid {
    /// Gives each row the size `size_m(row)`, which is finite.
    pub fn with_row_sizes(self, size_m: impl Fn(f64) -> [f64; 2]) -> Self {
        // A row at a pole has no width.
        let size_m = |row: f64| size_m(row).map(|size_m| size_m.max(LEAST_CELL_M));
        let by_row: Vec<_> = (0..self.rows).map(|row| size_m(row.into())).collect();
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| by_row.iter().map(|size_m| size_m[axis]).fold(by_row[0][axis], pick))
        };
        let bounds_m = [extreme(f64::min), extreme(f64::max)];
        let cell_size_m = size_m(f64::from(self.rows - 1) / 2.0);
        Self { cell_size_m, row_sizes: Some(Arc::new(RowSizes { sizes_m: by_row, bounds_m })), ..self }
    }

    pub fn rows_differ(&self) -> bool {
        self.row_sizes.is_some()
    }

    /// The size of a cell, east and north, in a row or between two.
    #[inline]
    pub fn size_at_m(&self, row: f64) -> [f64; 2] {
        let Some(rows) = &self.row_sizes else { return self.cell_size_m };
        let last = rows.sizes_m.len() - 1;
        let above = (row as usize).min(last);
        let (first, second, share) =
            (rows.sizes_m[above], rows.sizes_m[last.min(above + 1)], (row - above as f64).max(0.0));
        [0, 1].map(|axis| first[axis] + share * (second[axis] - first[axis]))
    }

    #[inline]
    pub fn size_of_m(&self, node: Node) -> [f64; 2] {
        self.row_sizes
            .as_ref()
            .map_or(self.cell_size_m, |rows| rows.sizes_m[self.grid_cell(node).row as usize])
    }

    /// The least size that a cell has on each axis, and the greatest.
    pub fn size_bounds_m(&self) -> [[f64; 2]; 2] {
        self.row_sizes.as_ref().map_or([self.cell_size_m; 2], |rows| rows.bounds_m)
    }

    /// The least run across so many columns and rows, and the greatest.
    pub fn run_bounds_m(&self, [cols, rows]: [f64; 2]) -> [f64; 2] {
        self.size_bounds_m().map(|[east_m, north_m]| length([cols * east_m, rows * north_m]))
    }

    /// The horizontal area of some cells.
    pub fn area_m2(&self, is_counted: impl Fn(GridCell) -> bool) -> f64 {
        let count = |row| (0..self.cols).filter(|&col| is_counted(GridCell { col, row })).count() as f64;
        let area_m2 = |count: f64, [east_m, north_m]: [f64; 2]| count * east_m * north_m;
        match &self.row_sizes {
            Some(rows) => (0..).zip(&rows.sizes_m).map(|(row, &size_m)| area_m2(count(row), size_m)).sum(),
            None => area_m2((0..self.rows).map(count).sum(), self.cell_size_m),
        }
    }

    /// Metres east and north from one point to another, by the size of the cells halfway.
    #[inline]
    pub fn displacement_m(&self, from: impl AnyPoint, to: impl AnyPoint) -> [f64; 2] {
        let (from, to) = (from.grid_point(self), to.grid_point(self));
        let [east_m, north_m] = self.size_at_m(0.5 * (from.row + to.row));
        [(to.col - from.col) * east_m, (from.row - to.row) * north_m]
    }

    /// The horizontal distance between two points.
    #[inline]
    pub fn run_m(&self, from: impl AnyPoint, to: impl AnyPoint) -> f64 {
        length(self.displacement_m(from, to))
    }

    /// A key that orders cells by their distance from a goal, and then by their place in a plane.
    #[inline]
    pub fn remoteness(&self, node: Node, goal: Node) -> (u64, Node) {
        let (from, to) = (self.centre(node), self.centre(goal));
        // With the sizes of one row, it grows along every row and column.
        let [east_m, north_m] = self.size_at_m(to.row);
        (length([(to.col - from.col) * east_m, (to.row - from.row) * north_m]).to_bits(), node)
    }

    /// The least remote of `known` and the cells that are wanted. It looks no further out than that one.
    pub fn nearest(&self, goal: Node, known: Node, is_wanted: impl Fn(Node) -> bool) -> Node {
        let (mut best, GridCell { col, row }) = (self.remoteness(known, goal), self.grid_cell(goal));
        for apart in 0..self.rows {
            let rows =
                [row.checked_sub(apart), Some(row + apart).filter(|&row| apart > 0 && row < self.rows)];
            let mut is_near = false;
            for row in rows.into_iter().flatten() {
                let middle = self.node(GridCell { col, row });
                if self.remoteness(middle, goal).0 > best.0 {
                    continue;
                }
                is_near = true;
                for (step, cells) in [(-1, col), (1, self.cols - 1 - col)] {
                    // Distances take longer than the test, so they are looked at only now and then.
                    let outwards = (0..=cells).map(|cols| (cols, middle.offset(step * cols as i32)));
                    let mut near = outwards.take_while(|&(cols, node)| {
                        cols % 16 != 1 || self.remoteness(node, goal).0 <= best.0
                    });
                    best = near
                        .find(|&(_, node)| is_wanted(node))
                        .map_or(best, |(_, node)| best.min(self.remoteness(node, goal)));
                }
            }
            if !is_near {
                break;
            }
        }
        best.1
    }
}

/// Unlike `hypot`, it rounds alike on every platform.
#[inline]
fn length([east, north]: [f64; 2]) -> f64 {
    (east * east + north * north).sqrt()
}
