//! A rectangle of cells.

use std::ops::Range;

/// Columns, then rows.
#[derive(Clone, Debug)]
pub(super) struct Area(pub [Range<u32>; 2]);
