//! What a study was: enough to read its rows, draw its report and run it again, with no input at hand.

use serde::{Deserialize, Serialize};

use crate::{Algorithm, Cell, Objective};

/// The description of a whole experiment. Every shard has the same one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// What reports call it.
    pub name: String,
    /// The version of Hillwise that ran it.
    pub version: String,
    /// SHA-256, in hex, of all that decides its rows. Where its files are is no part of it.
    pub fingerprint: String,
    /// The seed of random trips and of variations.
    pub seed: u64,
    /// What was minimised.
    pub objective: Objective,
    /// Every other setting that decides the rows: its key in an experiment file, and its value in TOML.
    pub settings: Vec<(String, String)>,
    /// The files, bundled profiles and generated terrains that it read.
    pub inputs: Vec<Input>,
    /// The terrains, in order.
    pub terrains: Vec<TerrainNote>,
    /// The keys of the profile that are swept.
    pub sweeps: Vec<String>,
    /// The parties, by robot, then by algorithm, then by the value of each sweep.
    pub parties: Vec<Party>,
    /// How often each reached plan is driven under uncertainty; 0 for none.
    pub drives: u32,
    /// Whether exhausted trials say what battery they need.
    pub(crate) needs: bool,
    /// What was assumed or left out as its inputs were read, in sentences for the user.
    pub warnings: Vec<String>,
}

/// One thing that an experiment read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// `terrain`, `belief`, `robot`, `trips`, `scenarios` or `planner`.
    pub role: String,
    /// The input's path as it was given, or only the file's name if that is absolute; or a description.
    pub name: String,
    /// SHA-256, in hex, of its contents.
    pub sha256: String,
}

/// One of an experiment's terrains or edge lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TerrainNote {
    /// What rows call it. No two are alike.
    pub name: String,
    /// The number of columns. An edge list has no columns, rows or relief.
    pub(crate) cols: u32,
    /// The number of rows.
    pub(crate) rows: u32,
    /// The top left of the cells of the source grid that it covers.
    pub(crate) corner: Cell,
    /// How many of those lie along the side of one of its own.
    pub(crate) resample: u32,
    /// East, north.
    pub(crate) cell_size_m: [f64; 2],
    /// How many trips it has, in all shards.
    pub trips: u64,
    /// The greatest [`Trial::span_m`](super::Trial::span_m) among them.
    pub(crate) longest_span_m: f64,
    /// The terrain's heights, coarsely.
    pub(crate) relief: Relief,
    /// `None` for an edge list, or a run that schema 1 stored.
    pub(crate) axes: Option<crate::terrain::axes::Axes>,
}

/// A small picture of a terrain's heights. Its cells cover the whole terrain evenly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Relief {
    /// The number of columns.
    pub cols: u32,
    /// The number of rows.
    pub rows: u32,
    /// The heights of the levels 1 and 65535.
    pub range_m: [f64; 2],
    /// Row by row from the north-west; 0 is not ground.
    pub levels: Vec<u16>,
    /// Likewise, [`Self::WATER`], [`Self::CLOSED`] or 0; empty if there is neither.
    pub surfaces: Vec<u16>,
}

impl Relief {
    pub const WATER: u16 = 1;
    /// Any other surface that none of the robots may use.
    pub const CLOSED: u16 = 2;
}

/// One robot, with one algorithm or planner under test, and one value of each sweep.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    /// The robot's name. Different profiles have different names.
    pub robot: String,
    /// The algorithm, as it was asked for; `Auto` for a planner under test.
    pub algorithm: Algorithm,
    /// The name of its planner under test.
    pub planner: Option<String>,
    /// A value for each of [`Manifest::sweeps`].
    pub swept: Vec<f64>,
    /// The capacity of the party's battery; `None` for a robot with no limits.
    pub capacity_wh: Option<f64>,
    /// The charge that its plans never go below: the reserve and any margin.
    pub(crate) floor_wh: f64,
    /// A clause that says why the trips' published lengths do not apply to it, if they do not.
    pub(crate) exemption: Option<String>,
}

impl Party {
    /// The name of its planner under test, or else of its algorithm.
    pub fn method(&self) -> &str {
        self.planner.as_deref().unwrap_or(self.algorithm.name())
    }
}

/// Fingerprints hash this text, so that of a party with no planner must not change.
impl std::fmt::Debug for Party {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { robot, algorithm, planner, swept, capacity_wh, floor_wh, exemption } = self;
        f.debug_struct("Party")
            .field("robot", robot)
            .field("algorithm", planner.as_ref().map_or(algorithm as &dyn std::fmt::Debug, |name| name))
            .field("swept", swept)
            .field("capacity_wh", capacity_wh)
            .field("floor_wh", floor_wh)
            .field("exemption", exemption)
            .finish()
    }
}

impl Manifest {
    /// The setting that lists the names of any planners under test, in JSON.
    pub(crate) const PLANNERS_KEY: &str = "meta.planners";
    /// A key that is among the settings of every study with a penalty.
    pub(super) const PENALTY_KEY: &str = "meta.has_penalty";

    /// A key that is among the settings of every study that drives.
    pub(super) const DRIVEN_KEY: &str = "drive.turn_back";

    /// How many trials the whole experiment has.
    pub fn trials(&self) -> u64 {
        self.terrains.iter().map(|terrain| terrain.trips).sum::<u64>() * self.parties.len() as u64
    }

    /// Whether its maps are edge lists.
    pub(crate) fn has_edge_lists(&self) -> bool {
        self.terrains.iter().any(|terrain| terrain.cols == 0)
    }

    /// Whether its robots learn the ground as they go.
    pub(crate) fn is_driven(&self) -> bool {
        self.settings.iter().any(|(key, _)| key == Self::DRIVEN_KEY)
    }

    /// Whether its trips end back at their starts.
    pub(crate) fn returns(&self) -> bool {
        self.settings.iter().any(|(key, value)| key == "return" && value == "true")
    }

    /// Whether any of its terrains has a penalty.
    pub(crate) fn has_penalty(&self) -> bool {
        self.settings.iter().any(|(key, _)| key == Self::PENALTY_KEY)
    }

    /// Whether any of its robots is given a relative margin.
    pub(crate) fn has_relative_margin(&self) -> bool {
        self.settings.iter().any(|(key, _)| key.ends_with(crate::robot::PERCENT_KEY))
    }

    /// Whether its trips have published lengths.
    pub(crate) fn has_scenarios(&self) -> bool {
        self.inputs.iter().any(|input| input.role == Input::SCENARIOS)
    }
}

impl Input {
    pub(crate) const SCENARIOS: &str = "scenarios";
    pub(super) const PLANNER: &str = "planner";
}
