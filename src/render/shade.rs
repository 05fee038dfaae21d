//! A set of cells, painted in one colour.

use fixedbitset::FixedBitSet;

use super::colour::{Colour, Tint};
use super::geometry::Xy;
use super::ground_paint::GroundPaint;
use super::legend::Entry;
use crate::Cell;
use crate::terrain::Grid;

pub(super) struct Shade<'a> {
    grid: &'a Grid,
    cells: FixedBitSet,
    colour: Colour,
    meaning: &'a str,
}

impl<'a> Shade<'a> {
    /// `None` with no cells.
    pub fn new(grid: &'a Grid, cells: &[Cell], colour: Colour, meaning: &'a str) -> Option<Self> {
        let cells: FixedBitSet = cells.iter().map(|&cell| grid.index(cell)).collect();
        (!cells.is_clear()).then_some(Self { grid, cells, colour, meaning })
    }

    pub fn legend(self) -> Entry {
        Entry::swatch(self.colour, Tint::None, self.meaning)
    }
}

impl GroundPaint for Shade<'_> {
    fn tint(&self, cell: Cell, _: Xy) -> Option<Colour> {
        self.cells.contains(self.grid.index(cell)).then_some(self.colour)
    }

    fn lined(&self, colour: Colour, _: Xy) -> Colour {
        colour
    }
}
