//! What a user may ask of smoothing.

use super::clearance::MOST_CELLS;
use crate::{Error, ErrorKind, Result, Terrain};

/// The most points that spacing may ask for.
const MOST_POINTS: f64 = 2e6;

/// How to make a route drivable: see [`Trip::smoothed`](crate::Trip::smoothed).
/// [`Agent::plan`](crate::Agent::plan) checks its values.
///
/// ```
/// use hillwise::{Agent, Cell, NavMesh, Robot, Smoothing, Terrain, Trip};
///
/// let field = Terrain::from_fn(20, 20, [1.0, 1.0], |_| 0.0)?;
/// let mesh = NavMesh::builder(&field, &Robot::unlimited()).build()?;
/// let trip = Trip::new(Cell::new(0, 0), Cell::new(12, 5)).smoothed(Smoothing::new().spacing_m(0.5));
/// let route = Agent::new(&mesh).plan(&trip)?.route;
/// assert!((route.distance_m - 13.0).abs() < 1e-9); // on the grid it is 14.07
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Smoothing {
    pub(crate) tension: f64,
    pub(crate) spacing_m: f64,
    pub(crate) clearance_m: f64,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self::new()
    }
}

impl Smoothing {
    /// The widest curves, a point for each step, and no clearance.
    pub fn new() -> Self {
        Self { tension: 0.0, spacing_m: f64::INFINITY, clearance_m: 0.0 }
    }

    /// The spline's tension, from 0 to 1. The default, 0, gives the widest curves; 1 gives only straight lines.
    pub fn tension(mut self, tension: f64) -> Self {
        self.tension = tension;
        self
    }

    /// The longest run between two points. Whatever it is, there is a point for each step, and more in curves.
    pub fn spacing_m(mut self, spacing_m: f64) -> Self {
        self.spacing_m = spacing_m;
        self
    }

    /// Keeps this far from cells that are not passable, where that adds no more than a tenth to the cost.
    /// It comes on top of the robot's radius, and may span 64 cells. The default is 0.
    pub fn clearance_m(mut self, clearance_m: f64) -> Self {
        self.clearance_m = clearance_m;
        self
    }

    /// Checks the values, for a route of some length on a terrain.
    pub(crate) fn check(&self, terrain: &Terrain, distance_m: f64) -> Result<()> {
        let Self { tension, spacing_m, clearance_m } = *self;
        let [east_m, north_m] = terrain.cell_size_m();
        let most_m = f64::from(MOST_CELLS) * east_m.min(north_m);
        Err(if !(0.0..=1.0).contains(&tension) {
            Error::input(format!("the tension is {tension}, but must be from 0 to 1"))
                .fix("Give 0 for the widest curves, or 1 for straight lines.")
        } else if spacing_m.is_nan() || spacing_m < 1e-3 {
            Error::input(format!("the spacing is {spacing_m} m, but must be at least 0.001"))
                .fix("Give the longest run between two points.")
        } else if !(0.0..=most_m).contains(&clearance_m) {
            Error::input(format!(
                "the clearance is {clearance_m} m, but must be from 0 to {most_m}, which is {MOST_CELLS} cells"
            ))
            .fix("For more, raise the robot's `radius_m`, or use larger cells.")
        } else if distance_m / spacing_m > MOST_POINTS {
            let points = distance_m / spacing_m;
            let cause = format!(
                "a spacing of {spacing_m} m takes {points:.0} points, past the limit of {MOST_POINTS}"
            );
            Error::new(ErrorKind::TooLarge, cause).fix("Give a wider spacing.")
        } else {
            return Ok(());
        })
    }
}
