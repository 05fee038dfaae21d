//! The crate's own ways to name a place. They count in the terrain as it was loaded, from its top left,
//! whereas a [`Cell`] counts in the whole source grid. Only a [`Grid`](super::Grid) converts between them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A cell's index in a plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Node(pub u32);

/// A cell's column and row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GridCell {
    pub col: u32,
    pub row: u32,
}

/// A point in units of cells; centres lie at whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GridPoint {
    pub col: f64,
    pub row: f64,
}

/// Some columns of some rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub cols: Range<u32>,
    pub rows: Range<u32>,
}

impl Node {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn offset(self, by: i32) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

impl GridCell {
    pub const fn new(col: u32, row: u32) -> Self {
        Self { col, row }
    }
}

impl GridPoint {
    /// The point `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self {
            col: self.col + (other.col - self.col) * share,
            row: self.row + (other.row - self.row) * share,
        }
    }
}

impl Block {
    pub fn whole(cols: u32, rows: u32) -> Self {
        Self { cols: 0..cols, rows: 0..rows }
    }

    /// The one cell.
    pub fn of(GridCell { col, row }: GridCell) -> Self {
        Self { cols: col..col + 1, rows: row..row + 1 }
    }

    /// The least block that holds both.
    pub fn join(&self, other: &Self) -> Self {
        let either = |a: &Range<u32>, b: &Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        Self { cols: either(&self.cols, &other.cols), rows: either(&self.rows, &other.rows) }
    }

    /// The block's cells, row by row.
    pub fn grid_cells(&self) -> impl Iterator<Item = GridCell> + use<> {
        let cols = self.cols.clone();
        self.rows.clone().flat_map(move |row| cols.clone().map(move |col| GridCell { col, row }))
    }

    /// The cells that both have, if there are any.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let both = |a: &Range<u32>, b: &Range<u32>| a.start.max(b.start)..a.end.min(b.end);
        let (cols, rows) = (both(&self.cols, &other.cols), both(&self.rows, &other.rows));
        (!cols.is_empty() && !rows.is_empty()).then_some(Self { cols, rows })
    }
}

/// A point this close to a line between cells, in cells, is on it. Absorbs decimal rounding.
pub(crate) const ON_THE_LINE: f64 = 1e-9;
