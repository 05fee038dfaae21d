//! The answer for a fleet: when each robot is where.

use serde::{Deserialize, Serialize};

use crate::base::names::named;
use crate::{Cell, Moves, Outcome, Point, Stop};

/// A joint plan that the checker has replayed. It has no collision, whatever its outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FleetReport {
    /// `Reached` if every robot gets there. Else that of a robot that could not even alone, or `Undecided`.
    pub outcome: Outcome,
    /// The outcome in plain words, with the names of the first robots that do not.
    pub reason: String,
    /// What found the plan.
    pub method: Method,
    /// The moves that routes were made of.
    pub moves: Moves,
    /// The last arrival.
    pub makespan_s: f64,
    /// The sum of the arrival times of the robots that get there.
    pub sum_of_costs_s: f64,
    /// The sum of those robots' [`Journey::least_s`].
    pub lower_bound_s: f64,
    /// In the order in which they were given.
    pub robots: Vec<Journey>,
    /// What was assumed or left out as the inputs were read, in sentences for the user.
    pub warnings: Vec<String>,
}

/// What found a joint plan, before it was improved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// One robot after another, by safe intervals.
    Priorities,
    /// All in step, by `LaCAM`.
    Lacam,
}

named!(Method, "method", { Priorities => "priorities", Lacam => "lacam" });

/// One robot's part in a joint plan. One that does not get there stays at its start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Journey {
    /// What it was called.
    pub name: String,
    /// `Reached`; `Blocked` or `Exhausted` if it could not get there even alone; or `Undecided`.
    pub outcome: Outcome,
    /// Why it does not get there; empty if it does.
    pub reason: String,
    /// The cell that it was to reach.
    pub goal: Cell,
    /// From its start at time 0 to its last arrival, after which it stays. A wait or a charge repeats its cell.
    pub path: Vec<Visit>,
    /// The resources that it uses. A stop begins on arrival at its point of `path`.
    pub stops: Vec<Stop>,
    /// A lower bound on its arrival time, with no other robot about; `None` unless it can get there alone.
    pub least_s: Option<f64>,
    /// The time that it stands still before its last arrival, charging aside.
    pub waited_s: f64,
    /// Length along the slope.
    pub distance_m: f64,
    /// The energy of its moves and its waits.
    pub energy_wh: f64,
    /// That energy with the robot's relative margin, which its stamina goes by.
    pub energy_upper_wh: f64,
    /// As [`Route::penalty`](crate::Route::penalty).
    pub penalty: f64,
}

/// One point of a [`Journey`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Visit {
    /// Where the robot is.
    pub cell: Cell,
    /// The centre of the robot's cell.
    pub point: Point,
    /// When it arrives there, or ends a wait or a charge. It moves evenly from each point to the next.
    pub time_s: f64,
    /// The robot's stamina at that time, after any stop that takes no time; infinite for a robot with no limits.
    pub stamina_wh: f64,
}

impl Journey {
    /// The time of its last arrival; 0 if it never moves.
    pub fn arrival_s(&self) -> f64 {
        self.path.last().map_or(0.0, |visit| visit.time_s)
    }
}
