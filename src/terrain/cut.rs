//! The part of a source grid that a terrain holds, and so how its cells are numbered.

use serde::{Deserialize, Serialize};

use super::{Block, GridCell, GridPoint};
use crate::Cell;

/// A terrain's cell stands for a square of the source's, and goes by the number of the middle one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cut {
    /// The columns and rows of the whole source grid.
    pub source: [u32; 2],
    /// The source's cells that the terrain covers: a whole number of squares.
    pub block: Block,
    /// The side of a square.
    pub factor: u32,
}

impl Cut {
    pub fn whole(cols: u32, rows: u32) -> Self {
        Self { source: [cols, rows], block: Block::whole(cols, rows), factor: 1 }
    }

    pub fn is_whole(&self) -> bool {
        *self == Self::whole(self.source[0], self.source[1])
    }

    /// The terrain's columns and rows.
    pub fn size(&self) -> [u32; 2] {
        [&self.block.cols, &self.block.rows].map(|span| span.len() as u32 / self.factor)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.block.cols.contains(&cell.col) && self.block.rows.contains(&cell.row)
    }

    #[inline]
    pub fn grid_cell(&self, cell: Cell) -> GridCell {
        debug_assert!(self.contains(cell));
        let (col, row) = (cell.col - self.block.cols.start, cell.row - self.block.rows.start);
        if self.factor == 1 {
            GridCell { col, row }
        } else {
            GridCell::new(col / self.factor, row / self.factor)
        }
    }

    #[inline]
    pub fn cell(&self, GridCell { col, row }: GridCell) -> Cell {
        let middle = |first: u32, at: u32| first + at * self.factor + self.factor / 2;
        Cell::new(middle(self.block.cols.start, col), middle(self.block.rows.start, row))
    }

    /// How many of the source's columns and rows a point is from its top left corner.
    #[inline]
    pub fn in_source(&self, grid_point: GridPoint) -> [f64; 2] {
        let along = |first: u32, at: f64| f64::from(first) + (at + 0.5) * f64::from(self.factor);
        [along(self.block.cols.start, grid_point.col), along(self.block.rows.start, grid_point.row)]
    }

    /// The inverse of [`Self::in_source`].
    pub fn grid_point(&self, [col, row]: [f64; 2]) -> GridPoint {
        let along = |first: u32, at: f64| (at - f64::from(first)) / f64::from(self.factor) - 0.5;
        GridPoint { col: along(self.block.cols.start, col), row: along(self.block.rows.start, row) }
    }

    /// The first and the last cell, as an error gives them.
    pub fn extent(&self) -> String {
        let Block { cols, rows } = &self.block;
        format!("{},{} to {},{}", cols.start, rows.start, cols.end - 1, rows.end - 1)
    }
}
