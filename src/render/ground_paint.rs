//! What is painted on the ground in place of its own colour.

use super::colour::Colour;
use super::geometry::Xy;
use crate::Cell;

pub(super) const MOST_SURFACES_LISTED: usize = 16;

/// Something that is painted on the ground, in place of its own colours.
pub(super) trait GroundPaint {
    /// The colour of a cell at a point of the page, before shading. `None` leaves the ground bare.
    fn tint(&self, cell: Cell, at: Xy) -> Option<Colour>;

    /// A shaded pixel with the wash's lines over it. They stand in for the height contours.
    fn lined(&self, colour: Colour, at: Xy) -> Colour;
}
