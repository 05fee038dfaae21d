//! A route, and the replay that judges it. Every figure that a user sees comes from the replay.

mod amounts;
mod course;
pub(crate) mod itinerary;
mod mission;
mod pose;
mod replay;
mod site;
mod smooth;
mod stops;
mod thin;

pub(crate) use course::{Course, PlannedStop, PlannedWork};
pub use itinerary::Itinerary;
pub use mission::Mission;
pub(crate) use replay::{Event, Replay};
pub use site::Site;
pub use smooth::Smoothing;
pub(crate) use smooth::clearance::Clearance;
pub(crate) use smooth::grid_route::{Anchor, GridRoute};
pub(crate) use smooth::radius_check::room_m;
pub(crate) use smooth::{CLEARANCE_SHARE, Smoothed};
pub(crate) use thin::Thinning;

use serde::{Deserialize, Serialize};

use crate::model::Effort;
use crate::{Cause, Cell, Objective, Point, Resource, ResourceKind, Work};

/// A route as the replay drove it. After a failure, it is the part that can be driven.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The start, the end and every point between; never empty in a report.
    pub path: Vec<RoutePoint>,
    /// The resources used and the work done, in order. Where there is work, a point may have several.
    pub stops: Vec<Stop>,
    /// Length along the slope.
    pub distance_m: f64,
    /// Driving, turning, working and charging.
    pub time_s: f64,
    /// The expected energy of steps, turns and work. It counts regeneration even where the battery was full.
    pub energy_wh: f64,
    /// That energy with [`Margin::energy_percent`](crate::Margin::energy_percent) on every draw. Stamina and stops
    /// go by it.
    pub energy_upper_wh: f64,
    /// The sum of each step's length times the mean weight of its cells, if the terrain has weights.
    pub weighted_cost: Option<f64>,
    /// The sum of each step's length times the mean [penalty](crate::LayerKind::Penalty) of its cells. No other figure
    /// includes it.
    pub penalty: f64,
    /// The sum of the steps that rise.
    pub ascent_m: f64,
    /// The sum of the steps that fall, as a positive number.
    pub descent_m: f64,
    /// The steepest climb.
    pub max_climb_deg: f64,
    /// The steepest descent.
    pub max_descent_deg: f64,
    /// The steepest side slope, in turns too.
    pub max_side_deg: f64,
    /// The sum of all turns.
    pub turned_deg: f64,
    /// The turns' part of the energy.
    pub turn_energy_wh: f64,
    /// The robot's heading before its first turn, clockwise from the map's north; `None` if it was free.
    pub from_heading_deg: Option<f64>,
    /// The heading that it was given for the end, if it got there.
    pub to_heading_deg: Option<f64>,
    /// The work's part of the energy.
    pub work_energy_wh: f64,
    /// Stamina on leaving the last point; infinite for [`Robot::unlimited`](crate::Robot::unlimited).
    pub final_stamina_wh: f64,
    /// The least stamina, taken on arrival, before any stop.
    pub min_stamina_wh: f64,
    /// Regenerated energy that a full battery could not take.
    pub regen_lost_wh: f64,
}

impl Route {
    /// The headings that it was replayed with.
    pub(crate) fn headings(&self) -> crate::model::Headings {
        [self.from_heading_deg.into(), self.to_heading_deg.into()]
    }

    /// The work that it did, to do again on a course through the same points.
    pub(crate) fn works(&self) -> Vec<PlannedWork> {
        let planned = |stop: &Stop| {
            Some(PlannedWork {
                index: stop.index,
                given: 0,
                work: stop.work()?,
                name: stop.resource.name.clone(),
            })
        };
        self.stops.iter().filter_map(planned).collect()
    }

    /// Each stop at a resource, with its point in a course that does the same work.
    pub(crate) fn refills(&self) -> impl Iterator<Item = (usize, &Stop)> {
        let numbered = self.stops.iter().enumerate().filter(|(_, stop)| stop.work().is_none());
        numbered.enumerate().map(|(refills, (stops, stop))| (stop.index + stops - refills, stop))
    }

    /// The stops at one point.
    pub(crate) fn stops_at(&self, index: usize) -> &[Stop] {
        let [first, end] = [index, index + 1].map(|at| self.stops.partition_point(|stop| stop.index < at));
        &self.stops[first..end]
    }

    /// What a plan minimises: the route's upper energy, time, distance or weighted cost, plus its penalty.
    pub fn cost(&self, objective: Objective) -> f64 {
        objective.prices().dot(self.effort())
    }

    pub(crate) fn effort(&self) -> Effort {
        Effort {
            length_m: self.distance_m,
            time_s: self.time_s,
            energy_wh: self.energy_upper_wh,
            cost: self.weighted_cost.unwrap_or(self.distance_m),
            penalty: self.penalty,
        }
    }
}

/// One point of a [`Route`]. Its values are those on leaving it, after any stop and any turn.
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
    /// The turn that the robot makes here; clockwise is positive. It includes any turn to the heading of work.
    pub turn_deg: f64,
    /// The energy of that turn.
    pub turn_energy_wh: f64,
    /// Whether the turn is too sharp to be driven through: over 12°.
    pub turns_on_spot: bool,
    /// Whether the robot drives backwards from here; at the end, whether it did so to here.
    pub reversing: bool,
    /// Whether it stops here to change between driving forwards and backwards.
    pub cusp: bool,
    /// The time that the turn takes.
    pub(crate) turn_s: f64,
    bearing: Bearing,
}

/// A use of a charger or a pickup, or work at a waypoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stop {
    /// An index into [`Route::path`].
    pub index: usize,
    /// What was used. For work, it has the kind [`ResourceKind::Work`], and the waypoint's cell and name.
    pub resource: Resource,
    /// The stamina gained; for work, minus its energy.
    pub gained_wh: f64,
    /// The time spent.
    pub time_s: f64,
    /// When it begins, from the start of the trip.
    pub start_s: f64,
    /// Stamina when it ends.
    pub stamina_wh: f64,
}

impl Stop {
    /// The work that was done, unless it is a stop at a resource.
    pub fn work(&self) -> Option<Work> {
        if let ResourceKind::Work(work) = self.resource.kind { Some(work) } else { None }
    }
}

/// What stopped a trip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The rule or limit that stopped it.
    pub cause: Cause,
    /// The point of [`Route::path`] from which the robot could not go on.
    pub index: usize,
    /// What the next step would have met: degrees for an incline or a turn, metres for a turning radius,
    /// and watt-hours left for stamina.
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
