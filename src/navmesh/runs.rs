//! The run of each move's steps, and the move's bearing, in each row of a plane.

use crate::model::{Direction, Heading};
use crate::terrain::{Grid, GridPoint, Node, PAD};

/// The runs of the eight short moves, then of the first and of the second steps of the eight knight's moves.
pub(crate) type RowRuns<T> = [[T; 8]; 3];

#[derive(Clone)]
pub(crate) struct Runs {
    /// One entry serves all rows that are alike.
    exact_m: Vec<RowRuns<f64>>,
    rounded_m: Vec<RowRuns<f32>>,
    bearings_rad: Vec<[f64; 16]>,
    /// A node times this has its entry's index above its 64th bit (Lemire, Kaser and Kurz, 2019).
    per_node: u64,
}

impl Runs {
    pub(super) fn new(grid: &Grid) -> Self {
        let (rows, per_node) = if grid.rows_differ() {
            (grid.rows as usize + 2 * PAD, u64::MAX / grid.stride as u64 + 1)
        } else {
            (1, 0)
        };
        let of_row = |row: usize| {
            [(0, [0.0, 1.0]), (8, [0.0, 0.5]), (8, [0.5, 1.0])].map(|(first, shares)| {
                std::array::from_fn(|lane| {
                    let [cols, rows] = Direction(first + lane as u8).shift().map(f64::from);
                    let [from, to] = shares.map(|share| GridPoint {
                        col: share * cols,
                        row: row as f64 - PAD as f64 + share * rows,
                    });
                    grid.run_m(from, to)
                })
            })
        };
        let exact_m: Vec<RowRuns<f64>> = (0..rows).map(of_row).collect();
        let rounded_m = exact_m.iter().map(|runs| runs.map(|runs| runs.map(|run_m| run_m as f32))).collect();
        let bearings = |row: usize| {
            std::array::from_fn(|way| {
                let heading = Heading::Along(Direction(way as u8)).vector(grid, row as f64 - PAD as f64);
                heading.map_or(0.0, |heading| heading.x.atan2(heading.y))
            })
        };
        Self { exact_m, rounded_m, bearings_rad: (0..rows).map(bearings).collect(), per_node }
    }

    /// The runs of a move's two steps; the second is 0 but for a knight's move.
    #[inline]
    pub fn of_steps_m(&self, node: Node, direction: Direction) -> [f64; 2] {
        let ([near, first, second], lane) = (&self.exact_m[self.index(node)], direction.index() % 8);
        if direction.is_knight() { [first[lane], second[lane]] } else { [near[lane], 0.0] }
    }

    #[inline(always)]
    pub fn rounded_m(&self, node: Node) -> &RowRuns<f32> {
        &self.rounded_m[self.index(node)]
    }

    /// The heading of each move from a cell, clockwise from the grid's north.
    #[inline(always)]
    pub fn bearings_rad(&self, node: Node) -> &[f64; 16] {
        &self.bearings_rad[self.index(node)]
    }

    #[inline(always)]
    fn index(&self, node: Node) -> usize {
        ((u128::from(node.0) * u128::from(self.per_node)) >> 64) as usize
    }
}
