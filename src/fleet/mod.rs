//! Many robots on one terrain at once, with no collision. `docs/fleet.md` gives the rules and the methods.
//!
//! ```
//! use hillwise::fleet::Fleet;
//! use hillwise::{Cell, Moves, Outcome, Robot, Terrain};
//!
//! // A corridor with one bay, in which one robot lets the other by.
//! let terrain = Terrain::from_fn(5, 2, [1.0; 2], |cell| if cell.row == 0 || cell.col == 3 { 0.0 } else { f64::NAN })?;
//! let (robot, west, east) = (Robot::unlimited(), Cell::new(0, 0), Cell::new(4, 0));
//! let fleet = Fleet::new(&terrain).moves(Moves::Four).robot("a", &robot, west, east).robot("b", &robot, east, west);
//! let report = fleet.plan()?;
//! assert_eq!((report.outcome, report.lower_bound_s), (Outcome::Reached, 8.0));
//! # Ok::<(), hillwise::Error>(())
//! ```

mod check;
#[cfg(feature = "cli")]
mod crowd;
mod file;
mod improve;
mod lacam;
mod member;
mod planner;
mod report;
mod results;
mod sipp;
#[cfg(test)]
mod tests;
mod timetable;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::Subject;
use crate::model::Heading;
use crate::terrain::Node;
use crate::{Error, ErrorKind, Limits, Moves, NavMesh, Position, Result, Robot, Terrain};
use member::Member;
use planner::Planner;

pub use report::{FleetReport, Journey, Method, Visit};

/// The most robots in a fleet.
pub(crate) const MOST_ROBOTS: usize = 10_000;

/// Robots, each with a start and a goal, to be planned together for the least sum of arrival times.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Fleet {
    terrain: Terrain,
    /// Each once.
    profiles: Vec<Robot>,
    entries: Vec<Entry>,
    moves: Moves,
    #[serde(skip)]
    limits: Limits,
    seed: u64,
    #[serde(skip)]
    pub(crate) origin: Origin,
}

/// What a fleet was read from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The scenario, then the profiles that it names.
    pub files: Vec<PathBuf>,
    /// Each robot's line in the scenario.
    pub lines: Vec<usize>,
    pub warning: Option<String>,
}

impl Origin {
    /// Gives an error about one robot that robot's line.
    fn place(&self, error: Error) -> Error {
        let error = error.at_line_of_item(&self.lines);
        if error.line().is_some() { self.files.iter().take(1).fold(error, Error::in_file) } else { error }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    name: String,
    profile: usize,
    ends: [Position; 2],
    headings_deg: [Option<f64>; 2],
}

impl Fleet {
    /// A fleet with no robots yet.
    pub fn new(terrain: &Terrain) -> Self {
        Self {
            terrain: terrain.clone(),
            profiles: Vec::new(),
            entries: Vec::new(),
            moves: Moves::Eight,
            limits: Limits::new(),
            seed: 0,
            origin: Origin::default(),
        }
    }

    /// Adds a robot.
    pub fn robot(
        mut self,
        name: impl Into<String>,
        profile: &Robot,
        start: impl Into<Position>,
        goal: impl Into<Position>,
    ) -> Self {
        let known = self.profiles.iter().position(|own| own == profile);
        let (name, ends) = (name.into(), [start.into(), goal.into()]);
        self.entries.push(Entry {
            name,
            profile: known.unwrap_or(self.profiles.len()),
            ends,
            headings_deg: [None; 2],
        });
        self.profiles.extend(known.is_none().then(|| profile.clone()));
        self
    }

    /// Gives the robot that was added last its headings at its start and its goal, clockwise from the map's north.
    /// By default both are free.
    pub fn headings_deg(mut self, from: Option<f64>, to: Option<f64>) -> Self {
        self.entries.last_mut().into_iter().for_each(|entry| entry.headings_deg = [from, to]);
        self
    }

    /// Four moves or, by default, eight.
    pub fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// When to give up, for the fleet as a whole.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeds its random choices. Unless time runs out, one seed always gives one plan.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The terrain that it is on.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The profiles of its robots. One that several were given comes once.
    pub fn profiles(&self) -> impl Iterator<Item = &Robot> {
        self.profiles.iter()
    }

    /// Replaces each of its profiles.
    ///
    /// # Errors
    /// The first that `change` gives.
    pub fn change_profiles<E>(mut self, change: impl FnMut(Robot) -> Result<Robot, E>) -> Result<Self, E> {
        self.profiles = self.profiles.into_iter().map(change).collect::<Result<_, E>>()?;
        Ok(self)
    }

    /// The files that it was read from: its scenario, and the profiles that this names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.origin.files.iter().map(PathBuf::as_path)
    }

    /// What its user should know: any warning about its scenario, and [`NavMesh::warnings`] for each profile.
    pub fn warnings(&self) -> Vec<String> {
        let cautions = self.profiles.iter().flat_map(|robot| NavMesh::warnings_for(&self.terrain, robot));
        self.origin.warning.iter().cloned().chain(cautions.collect::<BTreeSet<_>>()).collect()
    }

    /// Plans all the robots. A fleet that fails is an [`Outcome`](crate::Outcome), not an error.
    ///
    /// # Errors
    /// If there are no robots or over 10,000, or 16 moves; if two share a name, a start or a goal; if an end is not
    /// on ground; or if a robot is wider than a cell, has a turning radius, or has no profile for a surface.
    pub fn plan(&self) -> Result<FleetReport> {
        let mut planner =
            Planner::new(self.members().map_err(|error| self.origin.place(error))?, &self.limits, self.seed)?;
        let (method, routes) = planner.solve();
        let warnings = [self.terrain.warnings(), &self.warnings()].concat();
        Ok(FleetReport { warnings, ..verdict::report(&planner, method, &routes) })
    }

    /// A fleet of these robots on a changed terrain.
    pub fn on(&self, terrain: &Terrain) -> Self {
        Self { terrain: terrain.clone(), ..self.clone() }
    }

    /// Each robot's profile, start and goal.
    pub fn trips(&self) -> impl Iterator<Item = (&Robot, &[Position; 2])> {
        self.entries.iter().map(|entry| (&self.profiles[entry.profile], &entry.ends))
    }

    /// An error about one robot has that robot's index as its subject.
    fn members(&self) -> Result<Vec<Member>> {
        let (terrain, count) = (&self.terrain, self.entries.len());
        if count == 0 {
            return Err(Error::input("the fleet has no robots").fix("Give at least one."));
        } else if count > MOST_ROBOTS {
            let cause = format!("the fleet has {count} robots, past the limit of {MOST_ROBOTS}");
            return Err(Error::new(ErrorKind::TooLarge, cause).fix("Give fewer."));
        } else if self.moves == Moves::Sixteen {
            return Err(Error::input("a fleet cannot make knight's moves").fix("Use 4 or 8 directions."));
        }
        let (mut meshes, mut names) = (vec![None; self.profiles.len()], BTreeMap::new());
        let mut taken: [BTreeMap<Node, &str>; 2] = Default::default();
        let mut members = Vec::new();
        for (index, Entry { name, profile, ends, headings_deg: [from, to] }) in
            self.entries.iter().enumerate()
        {
            let keyed = |error: Error| error.with_subject(Subject::Item(index));
            if names.insert(name, index).is_some() {
                return Err(keyed(
                    Error::input(format!("two robots are called `{name}`")).fix("Rename one."),
                ));
            }
            let mut nodes = [Node::default(); 2];
            for (end, role) in ["start", "goal"].into_iter().enumerate() {
                let cell =
                    terrain.locate_as(&format!("the {role} of `{name}`"), &ends[end]).map_err(keyed)?;
                nodes[end] = terrain.grid.node(cell);
                if let Some(other) = taken[end].insert(nodes[end], name) {
                    let cause = format!("`{other}` and `{name}` both have their {role} at {cell}");
                    return Err(keyed(Error::input(cause).fix("A cell holds one robot: move one of them.")));
                }
            }
            let mesh = match meshes[*profile].take() {
                Some(mesh) => mesh,
                None => self.mesh(name, &self.profiles[*profile]).map_err(keyed)?,
            };
            let [from, to] = [("from_heading_deg", from), ("to_heading_deg", to)]
                .map(|(key, deg)| Heading::checked(key, *deg));
            let headings = [from.map_err(keyed)?, to.map_err(keyed)?];
            members.push(Member {
                headings,
                ..Member::new(name, *profile, meshes[*profile].insert(mesh), nodes)
            });
        }
        Ok(members)
    }

    fn mesh(&self, name: &str, robot: &Robot) -> Result<NavMesh> {
        self.check_width(name, robot)?;
        NavMesh::builder(&self.terrain, robot).moves(self.moves).build()
    }

    fn check_width(&self, name: &str, robot: &Robot) -> Result<()> {
        robot.check_turns_on_spot("a fleet")?;
        let [east_m, north_m] = self.terrain.grid.size_bounds_m()[0];
        let (width_m, size_m) = (robot.footprint_m.max(2.0 * robot.radius_m), east_m.min(north_m));
        if width_m > size_m * (1.0 + 1e-9) {
            let factor = (f64::from(self.terrain.resample()) * width_m / size_m - 1e-9).ceil();
            let or = if self.terrain.is_symbolic() {
                format!(", or ‹cell_size_m = {width_m}›")
            } else {
                String::new()
            };
            let cause = format!(
                "`{name}` is {width_m} m wide, but in a fleet a robot must fit in a cell, of {} m",
                crate::base::units::figure(size_m)
            );
            return Err(Error::input(cause).fix(format!("Use larger cells: ‹resample = {factor}›{or}.")));
        }
        Ok(())
    }
}
