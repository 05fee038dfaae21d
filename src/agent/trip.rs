//! A question for an agent: from where, to where, and what counts as best.

use super::{Finish, TripOptions};
use crate::{
    Algorithm, Charge, Error, Heuristic, Limits, Mission, Objective, Position, Result, Site, Smoothing,
};

/// The order in which waypoints are visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// As they were given.
    #[default]
    Given,
    /// The best order: exactly for up to 12 waypoints, and a good one for up to 500.
    Any,
}

/// A trip to plan: from the start, through any waypoints, to a goal, and perhaps home again.
/// It is optimised as a whole. [`Agent::plan`](crate::Agent::plan) checks its values.
///
/// ```
/// use hillwise::{Cell, Charge, Finish, Objective, Order, Trip};
///
/// let survey = Trip::new(Cell::new(0, 0), Cell::new(90, 40))
///     .via(Cell::new(50, 5))
///     .via(Cell::new(20, 30))
///     .order(Order::Any)
///     .finish(Finish::AtStart)
///     .objective(Objective::Time)
///     .charge(Charge::Needed)
///     .explained();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Trip {
    pub(crate) start: Position,
    pub(crate) goal: Position,
    /// Whether its goal is that only for being its last waypoint, which is then done last in any order.
    pub(crate) ends_at_last_site: bool,
    pub(crate) options: TripOptions,
    pub(crate) limits: Limits,
    pub(crate) asks: RemediesWanted,
    pub(crate) is_watched: bool,
}

/// The remedies to find after a proved failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RemediesWanted {
    Nothing,
    Battery,
    Everything,
}

impl Mission {
    /// The trip that does it.
    ///
    /// # Errors
    /// If it has no start, or neither a goal nor a waypoint.
    pub fn trip(&self) -> Result<Trip> {
        self.trip_with(TripOptions::default())
    }

    /// As [`Mission::trip`], with other options. Its waypoints come after any that those have, and it returns or takes
    /// any order if either says so.
    ///
    /// # Errors
    /// As [`Mission::trip`].
    pub fn trip_with(&self, options: TripOptions) -> Result<Trip> {
        let start =
            self.from.as_ref().ok_or_else(|| Error::input("the mission has no start").fix("Give ‹from›."))?;
        let whole = Self { returns: self.returns || options.returns, ..self.clone() };
        let goal = whole
            .goal(start)
            .ok_or_else(|| Error::input("the mission has no goal and no waypoint").fix("Give ‹to›."))?;
        let options = options.with_mission(self);
        let trip = Trip {
            ends_at_last_site: self.to.is_none() && !whole.returns,
            ..Trip::new(start.clone(), goal.clone())
        };
        Ok(trip.options(TripOptions { returns: options.returns && self.to.is_some(), ..options }))
    }
}

impl Trip {
    /// A trip between two cells or other positions.
    pub fn new(start: impl Into<Position>, goal: impl Into<Position>) -> Self {
        Self {
            start: start.into(),
            goal: goal.into(),
            ends_at_last_site: false,
            options: TripOptions::default(),
            limits: Limits::new(),
            asks: RemediesWanted::Nothing,
            is_watched: false,
        }
    }

    /// Replaces all of its options. The methods below each set one.
    pub fn options(self, options: TripOptions) -> Self {
        Self { options, ..self }
    }

    /// The waypoint that is its goal, by its place as given.
    pub(crate) fn last_site(&self) -> Option<usize> {
        let is_last = self.ends_at_last_site && !self.options.returns && self.options.or_to.is_empty();
        (is_last && !self.options.waypoints.is_empty()).then(|| self.options.waypoint_count() - 1)
    }

    /// The trip's goal, and any others that would do as well.
    pub(crate) fn goals(&self) -> impl Iterator<Item = &Position> {
        std::iter::once(&self.goal).chain(&self.options.or_to)
    }

    /// Adds a waypoint to visit before the goal.
    pub fn via(mut self, waypoint: impl Into<Position>) -> Self {
        self.options.via.push(waypoint.into());
        self
    }

    /// Adds a waypoint with a name or work, after any of [`Trip::via`].
    pub fn visit(mut self, site: Site) -> Self {
        self.options.waypoints.push(site);
        self
    }

    /// Leaves out the waypoints that cannot be served, in place of failing. The report names them.
    pub fn skipping_unserved(mut self) -> Self {
        self.options.skip_unserved = true;
        self
    }

    /// Adds another goal that would do as well. The trip goes to the cheapest that it can reach.
    pub fn or_to(mut self, goal: impl Into<Position>) -> Self {
        self.options.or_to.push(goal.into());
        self
    }

    /// The order of the waypoints; by default, as given.
    pub fn order(mut self, order: Order) -> Self {
        self.options.any_order = order == Order::Any;
        self
    }

    /// Where the trip ends; by default, at the goal.
    pub fn finish(mut self, finish: Finish) -> Self {
        self.options.returns = finish == Finish::AtStart;
        self
    }

    /// The robot's heading at the start, clockwise from the map's north; by default, whichever suits it.
    pub fn from_heading_deg(mut self, heading_deg: f64) -> Self {
        self.options.from_heading_deg = Some(heading_deg);
        self
    }

    /// The heading with which the trip must end, at its goal or back at its start; by default, any.
    pub fn to_heading_deg(mut self, heading_deg: f64) -> Self {
        self.options.to_heading_deg = Some(heading_deg);
        self
    }

    /// Where stamina binds, accepts a time or distance that is proved within this share of the best.
    /// The default is 0.01, and 0 asks for the optimum. Least energy is always exact.
    pub fn gap(mut self, gap: f64) -> Self {
        self.options.gap = gap;
        self
    }

    /// How much a stop at a charger takes; by default, all that fits.
    pub fn charge(mut self, charge: Charge) -> Self {
        self.options.charge = charge;
        self
    }

    /// Makes a route that reaches its goal drivable: straight at any angle, with round corners, and through
    /// the exact points of positions in map coordinates or degrees. It still keeps every limit.
    pub fn smoothed(mut self, smoothing: Smoothing) -> Self {
        let options = &mut self.options;
        (options.smooth, options.tension) = (true, Some(smoothing.tension));
        (options.spacing_m, options.clearance_m) =
            (Some(smoothing.spacing_m).filter(|&it| it != f64::INFINITY), Some(smoothing.clearance_m));
        self
    }

    /// When to give up.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// After a proved failure, also finds what would mend it: [`Report::needs`](crate::Report::needs).
    /// That takes a dozen or so more searches, within the same limits.
    pub fn explained(mut self) -> Self {
        self.asks = RemediesWanted::Everything;
        self
    }

    pub(crate) fn is_explained(&self) -> bool {
        self.asks == RemediesWanted::Everything
    }

    /// Finds only [`Needs::capacity_wh`](crate::Needs::capacity_wh), which often takes no search.
    pub(crate) fn asking_for_battery(self) -> Self {
        Self { asks: RemediesWanted::Battery, ..self }
    }

    /// What to minimise. The default is energy. For [`Robot::unlimited`](crate::Robot::unlimited) it is
    /// distance or, on a terrain with weights, cost.
    pub fn objective(mut self, objective: Objective) -> Self {
        self.options.objective = Some(objective);
        self
    }

    /// How to search.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.options.algorithm = algorithm;
        self
    }

    /// Steers A* by a textbook estimate. One that can overestimate proves no gap.
    pub fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.options.heuristic = Some(heuristic);
        self
    }

    /// Also notes where the search goes: [`Report::explored`](crate::Report::explored).
    pub fn watched(mut self) -> Self {
        self.is_watched = true;
        self
    }

    /// Lets A* answer sooner, with a route that costs at most `weight` times the best. The default is 1.
    pub fn weight(mut self, weight: f64) -> Self {
        self.options.weight = weight;
        self
    }
}
