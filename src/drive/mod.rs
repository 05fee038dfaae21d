//! Simulates a robot that learns the ground as it goes. `docs/driving.md` gives the method.

mod sensor;
mod simulation;
#[cfg(test)]
mod tests;

use super::{Outcome, Report, Trip};
use crate::search::grid::memory::GridSearch;
use crate::{Cell, Error, NavMesh, Result, Terrain};

/// A trip for a robot that does not know the true ground. [`Agent::drive`](crate::Agent::drive) checks its values.
///
/// ```
/// use hillwise::{Agent, Cell, Drive, NavMesh, Outcome, Robot, Terrain, Trip};
///
/// let wall = |cell: Cell| if cell.col == 20 && cell.row > 0 { f64::NAN } else { 0.0 };
/// let truth = NavMesh::builder(&Terrain::from_fn(30, 15, [1.0; 2], wall)?, &Robot::unlimited()).build()?;
/// let trip = Trip::new(Cell::new(0, 14), Cell::new(29, 14));
/// let driven = Agent::new(&truth).drive(&Drive::new(trip).sense_m(3.0))?;
/// assert_eq!(driven.report.outcome, Outcome::Reached);
/// assert!(driven.replans > 0 && driven.excess().unwrap() > 0.1);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Drive {
    trip: Trip,
    belief: Option<Terrain>,
    sense_m: Option<f64>,
    turns_back: bool,
}

/// How a [`Drive`] went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DriveReport {
    /// The trip as it was driven, replayed on the true ground. A failure is proved only if `informed` is too.
    pub report: Report,
    /// The plan of a robot that knew everything.
    pub informed: Report,
    /// How many times it took another way than it had planned.
    pub replans: u64,
    /// The point of the route at which it turned back; the rest leads home.
    pub turned_back_at: Option<usize>,
    /// How far it saw: what was asked, or else the least that shows whether its next move is safe.
    pub sense_m: f64,
    /// How many cells it saw.
    pub seen_cells: u64,
    /// If the trip was [`watched`](Trip::watched): its first plan, and each that differed from the one before.
    pub intentions: Vec<Intention>,
}

/// A route that a robot meant to take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intention {
    /// The point of the driven route at which it was planned.
    pub index: usize,
    /// The plan's cells from there, as far as the robot thought that it would get.
    pub cells: Vec<Cell>,
}

impl Drive {
    /// A robot that knows only the map's size, and where its calls are and how high its goal is.
    /// The trip's time limit holds for the whole drive, and its other limits for each plan afresh.
    pub fn new(trip: Trip) -> Self {
        Self { trip, belief: None, sense_m: None, turns_back: false }
    }

    /// Has it set out with the heights, surfaces and resources of a map of the same cells.
    pub fn believing(mut self, map: &Terrain) -> Self {
        self.belief = Some(map.clone());
        self
    }

    /// How far it sees, through and over anything; by default, ten cells.
    pub fn sense_m(mut self, sense_m: f64) -> Self {
        self.sense_m = Some(sense_m);
        self
    }

    /// Has it turn back rather than make a move after which it could not get home, over ground that it has seen.
    pub fn turning_back(mut self) -> Self {
        self.turns_back = true;
        self
    }

    /// The most memory that a drive takes beside the true map: the robot's own maps, and its searches on them.
    pub(crate) fn bytes_per_cell(mesh: &NavMesh, turns_back: bool) -> u64 {
        let for_headings = GridSearch::heading_bytes_per_cell(mesh) as u64;
        if turns_back { 64 + 2 * for_headings } else { 40 + for_headings }
    }

    fn check(&self) -> Result<()> {
        if self.trip.options.smooth {
            return Err(Error::input("a drive moves from cell to cell, so it cannot be smoothed")
                .fix("Leave out the smoothing."));
        }
        if self.trip.options.skip_unserved {
            return Err(Error::input("a robot that learns the ground cannot know which waypoints to skip")
                .fix("Leave out ‹skip_unserved›."));
        }
        match self.sense_m.filter(|sense_m| !(*sense_m >= 0.0 && sense_m.is_finite())) {
            Some(sense_m) => {
                Err(Error::input(format!("the robot senses within {sense_m} m, but that must be 0 or more"))
                    .fix("Give the range of its sensor in metres."))
            }
            None => Ok(()),
        }
    }
}

impl DriveReport {
    /// By what share it cost more than for a robot that knew everything; `None` unless both got there, or if the
    /// best costs nothing.
    pub fn excess(&self) -> Option<f64> {
        let is_reached = |report: &Report| report.outcome == Outcome::Reached;
        let objective =
            self.informed.objective.filter(|_| is_reached(&self.report) && is_reached(&self.informed))?;
        let [cost, least] = [&self.report, &self.informed].map(|report| report.route.cost(objective));
        Some((cost - least) / least.abs()).filter(|excess| excess.is_finite())
    }
}
