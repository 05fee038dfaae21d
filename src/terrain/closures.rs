//! Ground that is taken away, as by a keep-out zone. It is then no ground at all, but errors can say why.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Closure, Heights, Terrain};
use crate::{Cell, Error, Result};

/// The one reason for closing ground that no sensor can lift.
pub(crate) const KEPT_OUT: &str = "in a keep-out zone";

impl Terrain {
    /// An empty set of its cells, which go by [`Grid::index`](super::Grid::index).
    pub(crate) fn no_cells(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.cols() as usize * self.rows() as usize)
    }

    /// Takes the ground from these cells. It comes before surfaces, places and resources.
    pub(crate) fn close(mut self, mut cells: FixedBitSet, why: &'static str) -> Result<Self> {
        let grid = &self.grid;
        for (index, grid_cell) in grid.grid_cells().enumerate() {
            if cells[index] && !self.heights.is_ground(grid.node(grid_cell)) {
                cells.remove(index);
            }
        }
        if cells.is_clear() {
            return Ok(self);
        }
        let Heights { mut offsets_m, base_m, range_m, .. } = Arc::unwrap_or_clone(self.heights);
        let ends = |offsets_m: &[f32]| {
            offsets_m.iter().fold([f32::NAN; 2], |[low, high], &offset| [low.min(offset), high.max(offset)])
        };
        let before = ends(&offsets_m);
        cells.ones().for_each(|index| offsets_m[grid.node(grid.nth(index)).index()] = f32::NAN);
        let after = ends(&offsets_m);
        if after[0].is_nan() {
            return Err(Error::input(format!("no ground is left, since all of it is {why}"))
                .fix("Check that the files are of the same place, and in the coordinates that they state."));
        }
        // An end that is still there keeps all its digits.
        let range_m = [0, 1].map(|end| {
            let is_kept = before[end].to_bits() == after[end].to_bits();
            if is_kept { range_m[end] } else { base_m + f64::from(after[end]) }
        });
        self.heights = Arc::new(Heights::from_offsets(grid, offsets_m, base_m, range_m));
        self.closures.push(Closure { why: why.into(), cells: Arc::new(cells) });
        Ok(self)
    }

    pub(super) fn is_kept_out(&self, cell: Cell) -> bool {
        self.why_closed(cell) == Some(KEPT_OUT)
    }

    /// Why a cell of the map lost its ground, if it did.
    pub(crate) fn why_closed(&self, cell: Cell) -> Option<&str> {
        self.closures.iter().find(|closure| closure.cells[self.grid.index(cell)]).map(|closure| &*closure.why)
    }
}
