//! The flags that say where a trip goes, and the map on which it goes there.

use std::path::{Path, PathBuf};

use clap::Args;

use super::status::Result;
use super::terrain::TerrainArgs;
use super::{console, values};
use crate::flags::TripFlags;
use crate::{Edges, LargeMap, Mission, Network, OptionSpec, Position, Site, Terrain, Trip, TripOptions};

const HEADING: &str = "Trip";

#[derive(Args)]
pub struct TripArgs<const HAS_ALGORITHM: bool = true> {
    /// The start [default: A, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    from: Option<String>,

    /// The goal; of several, the cheapest that can be reached. With a mission, or --via and --return, it may be left out
    /// [default: B, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    to: Vec<String>,

    /// A mission: a .toml file, or waypoints with their work as CSV or GeoJSON. Flags add to it, and replace its ends
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    mission: Option<PathBuf>,

    #[command(flatten)]
    options: TripFlags<HAS_ALGORITHM>,
    /// Follow the edges of an edge list only from their first node to their second
    #[arg(long, help_heading = HEADING)]
    directed: bool,
}

pub enum Map {
    Terrain(Box<Terrain>),
    Network(Network),
}

impl<const HAS_ALGORITHM: bool> TripArgs<HAS_ALGORITHM> {
    /// Opens the map, prints its warnings, and makes the trip on it.
    pub fn open(&self, map: &TerrainArgs) -> Result<(Map, Trip)> {
        self.open_returning(map, false)
    }

    /// The trip, if its map is a large one.
    pub fn open_large(&self, map: &TerrainArgs) -> Result<Option<(LargeMap, Trip)>> {
        // What keeps a file from being a large map is told when it is opened as a terrain.
        let large =
            LargeMap::open(map.paths(), &map.options()).ok().filter(|it| it.cells() > LargeMap::LEAST_CELLS);
        let Some(large) = large.filter(|_| !self.directed) else { return Ok(None) };
        Ok(Some((large, self.trip(self.mission(false)?, &str::parse, false)?)))
    }

    /// As [`TripArgs::open`], for a trip on a terrain that ends back at its start whatever the flags say.
    pub fn open_round(&self, map: &TerrainArgs) -> Result<(Terrain, Trip)> {
        match self.open_returning(map, true)? {
            (Map::Terrain(terrain), trip) => Ok((*terrain, trip)),
            (Map::Network(_), _) => {
                Err("an edge list has no ground to put a charger on. Give a terrain.".into())
            }
        }
    }

    /// The start, where `flag` takes the place of all else about a trip.
    pub fn start_alone(&self, flag: &str) -> Result<Position> {
        let changed = self
            .options
            .over(TripOptions::default())
            .map_err(of_flag)?
            .changes()
            .next()
            .map(|(spec, _)| spec.flag());
        let given =
            [("to", !self.to.is_empty()), ("mission", self.mission.is_some()), ("directed", self.directed)];
        if let Some(other) = given.iter().find(|it| it.1).map(|it| it.0.to_owned()).or(changed) {
            return Err(format!("{flag} does not go with --{other}. Leave one of them out.").into());
        }
        let start = self.from.as_deref().ok_or("the robot has no home. Add --from.")?;
        Ok(start.parse().map_err(|error| format!("--from: {error}"))?)
    }

    fn mission(&self, returns: bool) -> Result<Mission> {
        let mut mission = self.mission.as_ref().map_or(Ok(Mission::default()), Mission::open)?;
        mission.returns |= returns;
        mission.from.take_if(|_| self.from.is_some());
        mission.to.take_if(|_| !self.to.is_empty());
        Ok(mission)
    }

    fn open_returning(&self, map: &TerrainArgs, returns: bool) -> Result<(Map, Trip)> {
        let mission = self.mission(returns)?;
        if let Some(path) = map.edge_list(self.directed, self.from.as_deref())? {
            let network =
                Network::open(path, if self.directed { Edges::Directed } else { Edges::Undirected })?;
            network.warnings().iter().for_each(console::warn);
            return Ok((Map::Network(network), self.trip(mission, &node, false)?));
        }
        // A mistyped flag is told before a large map is read.
        drop(self.trip(mission.clone(), &str::parse, true)?);
        let terrain = map.open()?;
        mission.check_on(&terrain)?;
        let has_defaults = terrain.is_symbolic()
            || terrain.places().filter(|&(name, _)| name == "A" || name == "B").count() == 2;
        Ok((Map::Terrain(Box::new(terrain)), self.trip(mission, &str::parse, has_defaults)?))
    }

    /// The mission's file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.mission.as_deref()
    }

    /// "dock to summit via 2 waypoints and back", or the name of the mission's file.
    pub fn in_words(&self) -> String {
        if let Some(name) = self.file().and_then(Path::file_name) {
            return name.display().to_string();
        }
        let options = self.options.over_with(TripOptions::default(), &node).unwrap_or_default();
        let goals = self.to.iter().cloned().chain(options.or_to.iter().map(Position::to_string));
        let to = match &goals.collect::<Vec<_>>()[..] {
            [] if options.waypoint_count() > 0 && (options.returns || options.via.is_empty()) => {
                String::new()
            }
            [] => " to B".to_owned(),
            [goal] => format!(" to {goal}"),
            [first, second] => format!(" to {first} or {second}"),
            goals => format!(" to one of {} goals", goals.len()),
        };
        let via = match &options.sites().collect::<Vec<_>>()[..] {
            [] => String::new(),
            [Site { at, .. }] => format!(" via {at}"),
            waypoints => format!(" via {} waypoints", waypoints.len()),
        };
        format!(
            "{}{to}{via}{}",
            self.from.as_deref().unwrap_or("A"),
            if options.returns { " and back" } else { "" }
        )
    }

    /// With `has_defaults`, the ends are A and B unless they are given.
    fn trip(
        &self,
        mut mission: Mission,
        position: &dyn Fn(&str) -> crate::Result<Position>,
        has_defaults: bool,
    ) -> Result<Trip> {
        let end = |flag: &str, text: &str| position(text).map_err(|error| format!("{flag}: {error}"));
        let mut options = self.options.over_with(TripOptions::default(), position).map_err(of_flag)?;
        mission.waypoints.append(&mut options.waypoints);
        if options.any_order && options.via.is_empty() && mission.waypoints.is_empty() {
            return Err(
                "--any-order needs waypoints to put in order. Add --via or --mission, or leave it out."
                    .into(),
            );
        }
        let from = self.from.as_deref().or((has_defaults && mission.from.is_none()).then_some("A"));
        mission.from = from.map(|text| end("--from", text)).transpose()?.or(mission.from);
        let start = mission.from.clone().ok_or("the trip has no start. Add --from.")?;
        let mut goals = self
            .to
            .iter()
            .map(|text| end("--to", text))
            .collect::<std::result::Result<Vec<_>, _>>()?
            .into_iter();
        mission.to = goals.next().or(mission.to);
        if mission.goal(&start).is_none() {
            mission.to =
                Some(match ((options.returns || mission.returns) && !options.via.is_empty(), has_defaults) {
                    (true, _) => {
                        (options.returns, mission.returns) = (false, false);
                        start
                    }
                    (false, true) => end("--to", "B")?,
                    (false, false) => {
                        return Err(
                            "the trip has no goal. Add --to, or make a round with --via and --return.".into(),
                        );
                    }
                });
        }
        Ok(goals.fold(mission.trip_with(options)?, Trip::or_to))
    }
}

/// Any text as the name of a node.
#[expect(clippy::unnecessary_wraps, reason = "it stands in for a parser of positions")]
pub fn node(name: &str) -> crate::Result<Position> {
    Ok(Position::Place(name.trim().to_owned()))
}

/// Puts the flag of the option at fault before an error.
#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
pub fn of_flag(error: crate::Error) -> String {
    let flag =
        TripOptions::SPECS.iter().find(|spec| error.keys().next() == Some(spec.key)).map(OptionSpec::flag);
    format!("--{}: {error}", flag.unwrap_or_default())
}
