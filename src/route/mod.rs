//! A route, and the replay that judges it. Every figure that a user sees comes from the replay.

mod amounts;
pub(crate) mod itinerary;
mod pose;
mod replay;
mod smooth;
mod stops;

pub use itinerary::Itinerary;
pub(crate) use replay::{Course, Event, PlannedStop, Replay};
pub(crate) use smooth::Smoothed;
pub use smooth::Smoothing;
pub(crate) use smooth::grid_route::{Anchor, GridRoute};

use serde::{Deserialize, Serialize};

use crate::{Cause, Cell, Objective, Point, Resource};

/// A route as the replay drove it. After a failure, it is the part that can be driven.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The start, the end and every point between; never empty in a report.
    pub path: Vec<RoutePoint>,
    /// The resources used, in order.
    pub stops: Vec<Stop>,
    /// Length along the slope.
    pub distance_m: f64,
    /// Driving and charging.
    pub time_s: f64,
    /// The sum of the steps' energy. It counts regeneration even where the battery was full.
    pub energy_wh: f64,
    /// The sum of each step's length times the mean weight of its cells, if the terrain has weights.
    pub weighted_cost: Option<f64>,
    /// The sum of the steps that rise.
    pub ascent_m: f64,
    /// The sum of the steps that fall, as a positive number.
    pub descent_m: f64,
    /// The steepest climb.
    pub max_climb_deg: f64,
    /// The steepest descent.
    pub max_descent_deg: f64,
    /// The steepest side slope.
    pub max_side_deg: f64,
    /// Stamina on leaving the last point; infinite for [`Robot::unlimited`](crate::Robot::unlimited).
    pub final_stamina_wh: f64,
    /// The least stamina, taken on arrival, before any stop.
    pub min_stamina_wh: f64,
    /// Regenerated energy that a full battery could not take.
    pub regen_lost_wh: f64,
}

impl Route {
    /// The route's energy, time, distance or weighted cost.
    pub fn cost(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Energy => self.energy_wh,
            Objective::Time => self.time_s,
            Objective::Distance => self.distance_m,
            Objective::Cost => self.weighted_cost.unwrap_or(self.distance_m),
        }
    }
}

/// One point of a [`Route`]. Its values are those on leaving it, after any stop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoutePoint {
    /// The cell that holds the point.
    pub cell: Cell,
    /// Where it is. In a planned route that is not smoothed, the cell's centre.
    pub point: Point,
    /// Distance from the start, along the slope.
    pub distance_m: f64,
    /// Time since the start.
    pub time_s: f64,
    /// Stamina left.
    pub stamina_wh: f64,
    /// Whether the route bends too sharply here to be driven through: by more than 12°, or more tightly than
    /// the robot's `turn_radius_m`.
    pub turns_on_spot: bool,
    bearing: Bearing,
}

/// A use of a charger or a pickup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stop {
    /// An index into [`Route::path`].
    pub index: usize,
    /// What was used.
    pub resource: Resource,
    /// The stamina gained.
    pub gained_wh: f64,
    /// The time spent.
    pub time_s: f64,
}

/// What stopped a trip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The rule or limit that stopped it.
    pub cause: Cause,
    /// The point of [`Route::path`] from which the robot could not go on.
    pub index: usize,
    /// What the next step would have met: degrees for an incline, watt-hours left for stamina.
    pub value: Option<f64>,
    /// The limit that `value` breaks, in the same unit; for a limit on time, seconds, and on work, cells and labels.
    pub limit: Option<f64>,
}

/// What the angles of a pose are worked out from, when they are asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Bearing {
    /// A step's run along the map's x and y.
    pub run_m: [f64; 2],
    pub rise_m: f64,
    /// The ground's rise for each metre to the right.
    pub tilt: f64,
}
