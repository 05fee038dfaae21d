//! The options of a trip. Flags, experiment files, the viewer, Python, ROS and fingerprints all take them from here.

use serde::{Deserialize, Serialize};

use super::option_spec::{OptionSpec, OptionType, OptionValue, ReadPosition, options};
use crate::model::{Heading, Headings};
use crate::{
    Algorithm, Charge, Error, Heuristic, Mission, Objective, Position, Result, Site, Smoothing, Terrain,
};

/// The most waypoints in a given order and in any order, and the most goals to choose among.
pub(crate) const MOST_WAYPOINTS: usize = 10_000;
const MOST_UNORDERED: usize = 500;
const MOST_CHOICES: usize = 100;

// A stored run's fingerprint lists these in order, so a new option goes after `returns`.
options! {
    /// All that a [`Trip`](crate::Trip) asks beside its start and its goal.
    ///
    /// ```
    /// use hillwise::{Cell, Charge, OptionValue, Trip, TripOptions};
    ///
    /// let mut options = TripOptions::default();
    /// options.charge = Charge::Needed;
    /// options.set("gap", &OptionValue::Number(0.05))?;
    /// let trip = Trip::new(Cell::new(0, 0), Cell::new(90, 40)).options(options);
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    TripOptions {
        /// How to search.
        algorithm: Algorithm = Algorithm::Auto, "Search";
        /// What to minimise. The default is energy; with no robot it is distance, or cost if the map has weights.
        objective: Option<Objective> = None, "Search";
        /// Steer A* by a textbook estimate, in place of its own.
        heuristic: Option<Heuristic> = None, "Search";
        /// Let A* answer sooner, with a route that costs at most this many times the best.
        weight: f64 = 1.0, "Search";
        /// Where the battery limits the route, accept a time or distance within this share of the best; 0 for the best.
        gap: f64 = 0.01, "Search";
        /// What a stop at a charger takes: a full battery, or only what the rest of the route needs.
        charge: Charge = Charge::Full, "Trip";
        /// End back at the start.
        returns as "return": bool = false, "Trip";
        /// Waypoints to visit on the way.
        via: Vec<Position> = Vec::new(), "Trip";
        /// Waypoints with work, after any of `via`, each such as `{ at = "120,85", dwell_s = 300, work_w = 80 }`.
        waypoints: Vec<Site> = Vec::new(), "Trip";
        /// Leave out the waypoints that the robot cannot serve, and name them, in place of failing.
        skip_unserved: bool = false, "Trip";
        /// Visit the waypoints in the best order, not as given.
        any_order: bool = false, "Trip";
        /// Other goals that would do as well. The trip goes to the cheapest that it can reach.
        or_to: Vec<Position> = Vec::new(), "Trip";
        /// The robot's heading at the start, in degrees clockwise from the map's north. By default it is free.
        from_heading_deg: Option<f64> = None, "Trip";
        /// The heading with which the trip must end. By default it is free.
        to_heading_deg: Option<f64> = None, "Trip";
        /// Straighten the route to any angle, round its corners, and keep positions in coordinates exactly.
        smooth: bool = false, "Smoothing";
        /// The curves' tension, from 0 (the default) for the widest to 1 for straight lines only.
        tension: Option<f64> = None, "Smoothing";
        /// The longest run between two points, in metres. The default is one step, and less in curves.
        spacing_m: Option<f64> = None, "Smoothing";
        /// Keep this many metres from obstacles, beyond the robot's radius, where that is cheap.
        clearance_m: Option<f64> = None, "Smoothing";
    }
}

/// Where a trip ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Finish {
    /// At the goal.
    #[default]
    AtGoal,
    /// Back at the start, after the goal.
    AtStart,
}

impl TripOptions {
    /// Sets the option with this key.
    ///
    /// # Errors
    /// If there is no such option, or the value is not of its kind.
    pub fn set(&mut self, key: &str, value: &OptionValue) -> Result<()> {
        self.set_with(key, value, &str::parse)
    }

    /// As [`TripOptions::set`], with `position` to read each position. On an edge list, any text names a node.
    ///
    /// # Errors
    /// As [`TripOptions::set`], or the first error of `position`.
    pub fn set_with(
        &mut self,
        key: &str,
        value: &OptionValue,
        position: &dyn Fn(&str) -> Result<Position>,
    ) -> Result<()> {
        let spec = Self::SPECS.iter().find(|spec| spec.key == key).ok_or_else(|| {
            Error::input(format!("a trip has no option `{key:.100}`"))
                .suggest(key, Self::SPECS.iter().map(|spec| spec.key))
        })?;
        self.assign(key, value, position)
            .unwrap_or_else(|| Err(spec.wrong_kind()))
            .map_err(|error| error.for_key(key))
    }

    /// The options that are not at their defaults.
    pub fn changes(&self) -> impl Iterator<Item = (&'static OptionSpec, OptionValue)> + use<> {
        let pairs = self.values().zip(Self::default().values());
        pairs.filter(|((_, own), (_, usual))| own != usual).filter_map(|((spec, own), _)| Some((spec, own?)))
    }

    /// Checks what needs no map.
    ///
    /// # Errors
    /// If a value is out of range, or does not go with another.
    pub fn check(&self) -> Result<()> {
        Heading::checked("from_heading_deg", self.from_heading_deg)?;
        Heading::checked("to_heading_deg", self.to_heading_deg)?;
        for (number, site) in (self.via.len() + 1..).zip(&self.waypoints) {
            site.work().map_err(|error| error.about(&format!("waypoint {number}")).for_key("waypoints"))?;
        }
        let Self { algorithm, weight, gap, .. } = *self;
        let most_waypoints = if self.any_order { MOST_UNORDERED } else { MOST_WAYPOINTS };
        let shape =
            [("tension", self.tension), ("spacing_m", self.spacing_m), ("clearance_m", self.clearance_m)];
        let (key, cause, fix) = if !(1.0..=100.0).contains(&weight) {
            (
                "weight",
                format!("the weight is {weight}, but must be from 1 to 100"),
                "With 1.2, the route may cost 20% more than the best.",
            )
        } else if weight > 1.0 && !algorithm.is_steered() {
            ("weight", format!("the algorithm {algorithm} takes no weight"), "Use astar or auto.")
        } else if self.heuristic.is_some() && !algorithm.is_steered() {
            ("heuristic", format!("the algorithm {algorithm} takes no heuristic"), "Use astar or auto.")
        } else if !(0.0..=1.0).contains(&gap) {
            ("gap", format!("the gap is {gap}, but must be from 0 to 1"), "It is a share: write 5% as 0.05.")
        } else if self.waypoint_count() > most_waypoints {
            (
                "via",
                format!(
                    "the trip has {} waypoints, past the limit of {most_waypoints}",
                    self.waypoint_count()
                ),
                "Plan it in parts.",
            )
        } else if self.or_to.len() >= MOST_CHOICES {
            (
                "or_to",
                format!("the trip has {} goals, past the limit of {MOST_CHOICES}", self.or_to.len() + 1),
                "Give fewer.",
            )
        } else if let Some((key, _)) = shape.into_iter().find(|(_, value)| value.is_some() && !self.smooth) {
            (
                key,
                format!("the {} is for a smoothed route", key.trim_end_matches("_m")),
                "Add ‹smooth = true›.",
            )
        } else {
            return Ok(());
        };
        Err(Error::input(cause).fix(fix).for_key(key))
    }

    /// Checks what depends on the terrain, but not on a trip's ends.
    ///
    /// # Errors
    /// If a waypoint or another goal is not on its ground, or a value for smoothing is out of range.
    pub fn check_on(&self, terrain: &Terrain) -> Result<()> {
        self.sites().try_for_each(|site| terrain.locate_as("a waypoint", &site.at).map(drop))?;
        self.or_to.iter().try_for_each(|goal| terrain.locate_as("a goal", goal).map(drop))?;
        self.smoothing().map_or(Ok(()), |smoothing| smoothing.check(terrain, 0.0))
    }

    /// These options with a mission's waypoints after their own. They return, or take any order, if either says so.
    #[must_use]
    pub fn with_mission(mut self, mission: &Mission) -> Self {
        self.waypoints.extend_from_slice(&mission.waypoints);
        Self {
            returns: self.returns || mission.returns,
            any_order: self.any_order || mission.any_order,
            ..self
        }
    }

    /// How many waypoints it has, with work and without.
    pub fn waypoint_count(&self) -> usize {
        self.via.len() + self.waypoints.len()
    }

    /// Those waypoints, as they were given.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.via.iter().cloned().map(Site::new).chain(self.waypoints.iter().cloned())
    }

    /// The position of the waypoint with this place among them.
    pub(crate) fn waypoint_at(&self, given: usize) -> Option<&Position> {
        self.via.get(given).or_else(|| Some(&self.waypoints.get(given - self.via.len())?.at))
    }

    /// Whether any waypoint has work.
    pub(crate) fn has_work(&self) -> bool {
        self.waypoints.iter().any(|site| site.work() != Ok(None))
    }

    /// Whether A* is given a weight or a heuristic.
    pub(crate) fn steers(&self) -> bool {
        self.heuristic.is_some() || self.weight > 1.0
    }

    /// A copy of the options for another algorithm, which goes without a weight or a heuristic if it takes none.
    pub(crate) fn for_algorithm(&self, algorithm: Algorithm) -> Self {
        let own = Self { algorithm, ..self.clone() };
        if algorithm.is_steered() { own } else { Self { heuristic: None, weight: 1.0, ..own } }
    }

    pub(crate) fn headings(&self) -> Headings {
        [self.from_heading_deg, self.to_heading_deg].map(Heading::from)
    }

    pub(crate) fn finish(&self) -> Finish {
        if self.returns { Finish::AtStart } else { Finish::AtGoal }
    }

    pub(crate) fn smoothing(&self) -> Option<Smoothing> {
        let smoothing = self.tension.into_iter().fold(Smoothing::new(), Smoothing::tension);
        let smoothing = self.spacing_m.into_iter().fold(smoothing, Smoothing::spacing_m);
        self.smooth.then(|| self.clearance_m.into_iter().fold(smoothing, Smoothing::clearance_m))
    }
}
