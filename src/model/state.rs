//! What a route is made of: where the robot is, and whatever else a planner knows of it there.

use crate::terrain::{Grid, GridPoint, Node};

/// A robot's state at one point of a route. The replay takes a route of any kind of state.
pub(crate) trait State: Copy {
    /// Whether its routes are made of moves. Those are for a robot that turns on the spot, whatever its turning radius.
    const IS_ON_GRID: bool = true;

    fn point(self, grid: &Grid) -> GridPoint;

    /// When the robot arrives and when it leaves, on a route that has a timetable.
    fn times_s(self) -> Option<[f64; 2]> {
        None
    }
}

impl State for GridPoint {
    const IS_ON_GRID: bool = false;

    #[inline]
    fn point(self, _: &Grid) -> GridPoint {
        self
    }
}

impl State for Node {
    #[inline]
    fn point(self, grid: &Grid) -> GridPoint {
        grid.centre(self)
    }
}

/// Whether one time is before another by more than rounding.
pub(crate) fn is_before(a_s: f64, b_s: f64) -> bool {
    a_s + 4e-9 + 1e-14 * a_s.abs() < b_s
}
