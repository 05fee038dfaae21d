//! Where a study's terrains and listed trips come from. Each is fetched when it is needed, so that few are
//! held at once.

use std::fmt::Debug;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Input, Published, Relief};
use crate::terrain::GridCell;
use crate::{Edges, Generator, Network, Position, Result, Terrain, TerrainOptions};

/// What trips are made on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Map {
    Terrain(Box<Terrain>),
    Network(Network),
}

/// What an experiment says of how to read its maps.
pub(crate) struct MapReading<'a> {
    pub scale: &'a TerrainOptions,
    pub edges: Edges,
    pub has_robots: bool,
    /// Whether the first trip has an end that is a name, and no position on a grid.
    pub names_an_end: bool,
}

/// A map that can be opened again and again.
pub(crate) trait TerrainSource: Debug + Send + Sync {
    fn open(&self, reading: &MapReading) -> Result<Map>;

    /// The map's file, if it has one. Only files take the experiment's options for a terrain.
    fn path(&self) -> Option<&Path> {
        None
    }

    /// What makes it, if it is generated.
    fn generator(&self) -> Option<&Generator> {
        None
    }

    /// The `files` that the map was read from, or else `whole`, which stands for the map itself.
    fn inputs(&self, _files: &[&Path], whole: Input) -> Result<Vec<Input>> {
        Ok(vec![whole])
    }
}

/// A list of trips, any part of which can be read again and again.
pub(crate) trait TripSource: Debug + Send + Sync {
    fn count(&self) -> u64;

    /// The start and the goal of each of these trips.
    fn ends(&self, trips: Range<u64>) -> Result<Vec<[End; 2]>>;

    /// Either every trip has one, or none has.
    fn published(&self, _trip: u64) -> Option<Published> {
        None
    }

    /// Refuses a terrain that the trips are not for, or gives a reason to doubt it.
    fn suit(&self, _terrain: &Terrain) -> Result<Option<String>> {
        Ok(None)
    }
}

/// A terrain of an experiment.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub name: String,
    pub source: Arc<dyn TerrainSource>,
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        Self::Terrain(Box::new(terrain))
    }
}

impl Map {
    /// The number of the map's cells, or of its edges.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Terrain(terrain) => u64::from(terrain.cols()) * u64::from(terrain.rows()),
            Self::Network(network) => network.edges().len() as u64,
        }
    }
}

impl TerrainSource for Map {
    fn open(&self, _: &MapReading) -> Result<Map> {
        Ok(self.clone())
    }
}

impl TerrainSource for Generator {
    fn open(&self, _: &MapReading) -> Result<Map> {
        self.generate().map(Map::from)
    }

    fn generator(&self) -> Option<&Generator> {
        Some(self)
    }

    fn inputs(&self, _: &[&Path], whole: Input) -> Result<Vec<Input>> {
        Ok(vec![Input { name: format!("{} (generated: {})", whole.name, self.describe()), ..whole }])
    }
}

impl TripSource for Vec<[End; 2]> {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn ends(&self, trips: Range<u64>) -> Result<Self> {
        Ok(self[trips.start as usize..trips.end as usize].to_vec())
    }
}

impl Relief {
    /// Samples a terrain at no more than `most_side` points along its longer side.
    pub(super) fn sampled(terrain: &Terrain, robots: &[crate::Robot], most_side: u32) -> Self {
        let every = terrain.cols().max(terrain.rows()).div_ceil(most_side);
        let [cols, rows] = [terrain.cols(), terrain.rows()].map(|count| count.div_ceil(every));
        let middle = |index: u32, of: u32, among: u32| {
            (u64::from(2 * index + 1) * u64::from(among) / u64::from(2 * of)) as u32
        };
        let range_m @ [low_m, high_m] = terrain.height_range_m();
        let cell = |col, row| {
            terrain
                .grid
                .cell(GridCell::new(middle(col, cols, terrain.cols()), middle(row, rows, terrain.rows())))
        };
        let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| cell(col, row)));
        let kind = |name: &&str| match *name {
            "water" => Self::WATER,
            _ if robots.iter().all(|robot| robot.surface_model(name).is_ok_and(|it| !it.passable)) => {
                Self::CLOSED
            }
            _ => 0,
        };
        let kinds: Vec<u16> = terrain.surface_names().iter().map(kind).collect();
        let surfaces = cells().filter(|_| kinds.iter().any(|&kind| kind > 0));
        let surfaces =
            surfaces.map(|cell| kinds[usize::from(terrain.surface_id(terrain.grid.node(cell)))]).collect();
        let level = |cell| {
            let share = |height_m| if high_m > low_m { (height_m - low_m) / (high_m - low_m) } else { 0.0 };
            terrain
                .height_m(cell)
                .map_or(0, |height_m| 1 + (share(height_m).min(1.0) * 65534.0).round() as u16)
        };
        Self { cols, rows, range_m, levels: cells().map(level).collect(), surfaces }
    }
}

/// One end of a listed trip. The usual kinds are small, since a list may be long.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum End {
    /// A column and a row, perhaps off the map.
    Cell([i64; 2]),
    Map([f64; 2]),
    Other(Box<Position>),
    /// A position or a node's name as it was typed, and its line.
    Text(Box<(String, usize)>),
    /// Why it could not be read.
    Unreadable(Box<str>),
}
