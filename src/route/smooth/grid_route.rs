//! A route from cell to cell, as smoothing takes it.

use crate::model::{Headings, StopEffect};
use crate::terrain::GridPoint;
use crate::{NavMesh, Objective};

/// A point of the grid route that must stay: an end, a waypoint or a stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub index: usize,
    /// Where in that point's cell it should be.
    pub grid_point: GridPoint,
    pub stop: Option<StopEffect>,
}

/// A route to smooth, which the robot finishes if its stops take all that fits.
pub(crate) struct GridRoute<'a> {
    pub mesh: &'a NavMesh,
    pub grid_points: &'a [GridPoint],
    /// In order, from the first point to the last. Of several at one point, only the first may be a stop.
    pub anchors: &'a [Anchor],
    pub headings: Headings,
    pub objective: Objective,
    /// Whether chargers give only what is needed.
    pub trims: bool,
}
