//! What a user asks for: terrains, robots, algorithms, sweeps and trips. Nothing here is checked yet.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::source::{End, Map, MapReading, Site, TerrainSource, TripSource};
use super::trips::{Choice, TripPlan};
use super::under_test::Named;
use super::{Driving, Input, Planner, RouteFile, Shard, Sweep, Uncertainty};
use crate::{
    Algorithm, Charge, Edges, Finish, Generator, Heuristic, Mission, Moves, Network, Objective, Position,
    Robot, Setting, Terrain, TerrainOptions, TripOptions,
};

/// Terrains × robots × algorithms × sweeps × trips. [`Study::new`](super::Study::new) checks it.
///
/// ```
/// use hillwise::batch::{Experiment, Study, Sweep};
/// use hillwise::{Generator, Outcome, Robot};
///
/// let experiment = Experiment::new()
///     .generated("hills", Generator::new(64, 48))
///     .robot(&Robot::bundled("husky")?)
///     .sweep(Sweep::list("stamina.capacity_wh", [5.0, 480.0])?)
///     .random_trips(20)
///     .seed(7);
/// let mut reached = [0, 0];
/// Study::new(&experiment)?.run().for_each(|trial| {
///     reached[trial.party] += u32::from(trial.outcome == Outcome::Reached);
///     Ok::<(), hillwise::Error>(())
/// })?;
/// assert!(reached[0] < reached[1]);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Experiment {
    pub(crate) name: Option<String>,
    #[serde(skip)]
    pub(crate) sites: Vec<Site>,
    #[serde(skip)]
    pub(crate) scale: TerrainOptions,
    pub(crate) edges: Edges,
    /// Each with the file or bundled profile that it came from.
    pub(crate) robots: Vec<(Robot, Option<Input>)>,
    pub(crate) overrides: BTreeMap<String, Setting>,
    pub(crate) extra_incline_deg: f64,
    pub(crate) sweeps: Vec<Sweep>,
    pub(crate) algorithms: Vec<Algorithm>,
    #[serde(skip)]
    pub(crate) planners: Vec<Named>,
    pub(crate) planner_time_limit: Duration,
    #[serde(skip)]
    pub(crate) trips: TripPlan,
    pub(crate) seed: u64,
    /// The options of every trip. Their algorithm counts only if `algorithms` is empty.
    pub(crate) options: TripOptions,
    /// Whether the trips' goal is that only for being the last waypoint.
    pub(crate) ends_at_last_site: bool,
    pub(crate) moves: Moves,
    pub(crate) work_limit: Option<u64>,
    pub(crate) memory_limit_bytes: Option<usize>,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) needs: bool,
    pub(crate) uncertainty: Option<Uncertainty>,
    pub(crate) driving: Option<Driving>,
    /// The files that have been read so far.
    #[serde(skip)]
    pub(crate) files: Vec<PathBuf>,
    #[serde(skip)]
    pub(crate) delivery: Delivery,
}

/// What an experiment's file says of how to run it and where the results go. None of it changes a row,
/// and the library acts on none of it.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Delivery {
    /// How many threads to use.
    pub threads: Option<usize>,
    /// The part to run.
    pub shard: Option<Shard>,
    /// The files to write.
    pub out: Vec<PathBuf>,
    /// A database's path or URL, which may hold a password.
    pub db: Option<String>,
    /// The least success rate, from 0 to 1, that counts as a pass.
    pub min_success: Option<f64>,
    /// Whether to print JSON in place of the table.
    pub json: bool,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            name: None,
            sites: Vec::new(),
            scale: TerrainOptions::new(),
            edges: Edges::default(),
            robots: Vec::new(),
            overrides: BTreeMap::new(),
            extra_incline_deg: 0.0,
            sweeps: Vec::new(),
            algorithms: Vec::new(),
            planners: Vec::new(),
            planner_time_limit: Duration::from_secs(60),
            trips: TripPlan::default(),
            seed: 0,
            options: TripOptions::default(),
            ends_at_last_site: false,
            moves: Moves::default(),
            work_limit: None,
            memory_limit_bytes: None,
            cache: None,
            needs: true,
            uncertainty: None,
            driving: None,
            files: Vec::new(),
            delivery: Delivery::default(),
        }
    }
}

impl Experiment {
    /// An empty experiment. It needs a terrain and trips.
    pub fn new() -> Self {
        Self::default()
    }

    /// What reports call it; by default, or if this is blank, its first terrain's name.
    pub fn name(self, name: &str) -> Self {
        Self { name: (!name.trim().is_empty()).then(|| name.to_owned()), ..self }
    }

    /// Adds a terrain.
    pub fn terrain(self, name: &str, terrain: &Terrain) -> Self {
        self.site(name, Map::from(terrain.clone()))
    }

    /// Adds an edge list, in place of a terrain. Its trips' ends name nodes, as [`Position::Place`].
    pub fn network(self, name: &str, network: &Network) -> Self {
        self.site(name, Map::Network(network.clone()))
    }

    /// Sets which ways the edges of every edge list's file go; by default, both.
    pub fn edges(self, edges: Edges) -> Self {
        Self { edges, ..self }
    }

    /// Adds a terrain that is generated when its turn comes.
    pub fn generated(self, name: &str, generator: Generator) -> Self {
        self.site(name, generator)
    }

    pub(crate) fn site(mut self, name: &str, source: impl TerrainSource + 'static) -> Self {
        self.sites.push(Site { name: name.to_owned(), source: Arc::new(source) });
        self
    }

    /// How to read every terrain file. Each value that it has replaces any earlier one.
    pub fn terrain_options(self, options: &TerrainOptions) -> Self {
        Self { scale: options.or(&self.scale), ..self }
    }

    /// Adds a robot. With none, the experiment has [`Robot::unlimited`].
    pub fn robot(mut self, robot: &Robot) -> Self {
        self.robots.push((robot.clone(), None));
        self
    }

    /// Drops the robots added so far.
    pub fn without_robots(self) -> Self {
        Self { robots: Vec::new(), ..self }
    }

    /// Sets a key in every robot's profile, in place of any earlier value or sweep of it.
    pub fn set(mut self, key: &str, value: impl Into<Setting>) -> Self {
        self.sweeps.retain(|sweep| sweep.key() != key);
        self.overrides.insert(key.to_owned(), value.into());
        self
    }

    /// Tries every robot with each value of a key, in place of any earlier value or sweep of it. Several
    /// sweeps give every combination.
    pub fn sweep(mut self, sweep: Sweep) -> Self {
        self.overrides.remove(sweep.key());
        match self.sweeps.iter_mut().find(|earlier| earlier.key() == sweep.key()) {
            Some(earlier) => *earlier = sweep,
            None => self.sweeps.push(sweep),
        }
        self
    }

    /// Gives every robot [`Robot::with_extra_incline`], after any sweep.
    pub fn extra_incline_deg(self, extra_incline_deg: f64) -> Self {
        Self { extra_incline_deg, ..self }
    }

    /// The algorithms to try; by default, `auto`.
    pub fn algorithms(self, algorithms: impl IntoIterator<Item = Algorithm>) -> Self {
        Self { algorithms: algorithms.into_iter().collect(), ..self }
    }

    /// Adds a planner under test, which gets every robot's trips. Unless an algorithm proves the best route, `auto`
    /// is run beside it.
    pub fn planner(mut self, name: &str, planner: impl Planner + 'static) -> Self {
        self.planners.push(Named { name: name.to_owned(), planner: Arc::new(planner) });
        self
    }

    /// Adds a [`RouteFile`] as a planner under test.
    ///
    /// # Errors
    /// As [`RouteFile::open`].
    pub fn routes_file(mut self, name: &str, path: impl AsRef<Path>) -> crate::Result<Self> {
        self.files.push(path.as_ref().to_owned());
        Ok(self.planner(name, RouteFile::open(path)?))
    }

    /// How long a planner under test has for each trip; by default a minute.
    pub fn planner_time_limit(self, planner_time_limit: Duration) -> Self {
        Self { planner_time_limit, ..self }
    }

    /// Draws this many trips on each terrain, evenly among all pairs of different ground cells.
    pub fn random_trips(mut self, count: u64) -> Self {
        self.trips.choice = Some(Choice::Random(count));
        self
    }

    /// Goes from each of these places to each other; with none, among all that the terrain names.
    pub fn place_trips(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.trips.choice = Some(Choice::Places(names.into_iter().map(Into::into).collect()));
        self
    }

    /// Makes these trips, each a start and a goal, on every terrain. Any earlier start, goal or span is
    /// dropped.
    pub fn listed_trips(self, trips: impl IntoIterator<Item = [impl Into<Position>; 2]>) -> Self {
        let trips = trips.into_iter().map(|ends| ends.map(|end| End::from(end.into())));
        self.listed(trips.collect::<Vec<_>>(), None)
    }

    pub(crate) fn listed(self, ends: impl TripSource + 'static, input: Option<Input>) -> Self {
        let choice = Some(Choice::Listed(Arc::new(ends), input));
        Self { trips: TripPlan { choice, ..TripPlan::default() }, ..self }
    }

    /// Starts every random trip, or trip between places, here.
    pub fn start(mut self, start: impl Into<Position>) -> Self {
        self.trips.fixed[0] = Some(start.into());
        self
    }

    /// Ends every random trip, or trip between places, here. With a start, that alone makes one trip.
    pub fn goal(mut self, goal: impl Into<Position>) -> Self {
        self.trips.fixed[1] = Some(goal.into());
        self
    }

    /// The least and the greatest horizontal distance between the ends of such a trip, both included.
    pub fn span_m(mut self, span_m: [f64; 2]) -> Self {
        self.trips.span_m = Some(span_m);
        self
    }

    /// Picks the random trips and variations; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Replaces the options of every trip, such as its waypoints and its smoothing. Their algorithm counts unless
    /// [`Experiment::algorithms`] lists some.
    pub fn trip_options(self, options: TripOptions) -> Self {
        Self { options, ..self }
    }

    /// Has every trip do a mission. Give it after the trips and their options. Its start and its goal count unless
    /// others were given; with no other trips, it is the one trip.
    pub fn mission(mut self, mission: &Mission) -> Self {
        self.options = self.options.with_mission(mission);
        self.files.extend(mission.source.iter().map(|(file, _)| file.clone()));
        let [start, goal] = &mut self.trips.fixed;
        *start = start.take().or_else(|| mission.from.clone());
        let whole = Mission { returns: self.options.returns, ..mission.clone() };
        let own = start.as_ref().filter(|_| self.trips.choice.is_none()).and_then(|start| whole.goal(start));
        self.ends_at_last_site = goal.is_none() && mission.to.is_none() && own.is_some() && !whole.returns;
        *goal = goal.take().or_else(|| mission.to.as_ref().or(own).cloned());
        self
    }

    /// The options of every trip so far.
    pub fn given_trip_options(&self) -> &TripOptions {
        &self.options
    }

    /// What to minimise. The default is energy. If a robot has no limits it is distance, or cost if a map
    /// has weights.
    pub fn objective(mut self, objective: Objective) -> Self {
        self.options.objective = Some(objective);
        self
    }

    /// As [`NavMeshBuilder::moves`](crate::NavMeshBuilder::moves).
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// As [`Trip::heuristic`](crate::Trip::heuristic), for the algorithms that take one.
    pub fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.options.heuristic = Some(heuristic);
        self
    }

    /// As [`Trip::weight`](crate::Trip::weight), for the algorithms that take one.
    pub fn weight(mut self, weight: f64) -> Self {
        self.options.weight = weight;
        self
    }

    /// As [`Trip::gap`](crate::Trip::gap).
    pub fn gap(mut self, gap: f64) -> Self {
        self.options.gap = gap;
        self
    }

    /// As [`Trip::charge`](crate::Trip::charge).
    pub fn charge(mut self, charge: Charge) -> Self {
        self.options.charge = charge;
        self
    }

    /// As [`Trip::finish`](crate::Trip::finish).
    pub fn finish(mut self, finish: Finish) -> Self {
        self.options.returns = finish == Finish::AtStart;
        self
    }

    /// Each trial's [`Limits::work`](crate::Limits::work); by default, 100 million and 20 more for each
    /// cell of the terrain. Trials have no limit on time.
    pub fn work_limit(self, expanded: u64) -> Self {
        Self { work_limit: Some(expanded), ..self }
    }

    /// Each trial's [`Limits::memory_bytes`](crate::Limits::memory_bytes).
    pub fn memory_limit_bytes(self, bytes: usize) -> Self {
        Self { memory_limit_bytes: Some(bytes), ..self }
    }

    /// Keeps what is prepared for each terrain and robot in this folder, and takes it from there the next time. No row changes.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Whether each trial that is proved exhausted finds the battery that it needs; by default it does.
    pub fn needs(self, needs: bool) -> Self {
        Self { needs, ..self }
    }

    /// Drives each reached plan on variations of the truth; by default, none is driven.
    pub fn uncertainty(self, uncertainty: Uncertainty) -> Self {
        Self { uncertainty: Some(uncertainty), ..self }
    }

    /// The uncertainty that it has so far.
    pub fn given_uncertainty(&self) -> Option<Uncertainty> {
        self.uncertainty
    }

    /// Runs each trial as a [`Drive`](crate::Drive), with the terrain as the true ground. No trial then finds
    /// its [needs](Experiment::needs).
    pub fn driving(self, driving: Driving) -> Self {
        Self { driving: Some(driving), ..self }
    }

    /// The way to drive that it has so far.
    pub fn given_driving(&self) -> Option<&Driving> {
        self.driving.as_ref()
    }

    pub(super) fn map_reading(&self) -> MapReading<'_> {
        let (has_robots, names_an_end) = (!self.robots.is_empty(), self.trips.names_an_end());
        MapReading { scale: &self.scale, edges: self.edges, has_robots, names_an_end }
    }

    /// What its file says of how to run it.
    pub fn delivery(&self) -> &Delivery {
        &self.delivery
    }
}

impl fmt::Debug for Delivery {
    /// Leaves out the database, for the sake of its password.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delivery").field("out", &self.out).finish_non_exhaustive()
    }
}
