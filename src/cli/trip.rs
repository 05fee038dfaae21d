//! The flags that say where a trip goes, and the map on which it goes there.

use clap::Args;

use super::status::Result;
use super::terrain::TerrainArgs;
use super::{console, values};
use crate::flags::TripFlags;
use crate::{Edges, Network, Position, Terrain, Trip, TripOptions};

const HEADING: &str = "Trip";

#[derive(Args)]
pub struct TripArgs<const HAS_ALGORITHM: bool = true> {
    /// The start [default: A, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    from: Option<String>,

    /// The goal; of several, the cheapest that can be reached. With --via and --return it may be left out
    /// [default: B, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    to: Vec<String>,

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
        if let Some(path) = map.edge_list(self.directed, self.from.as_deref())? {
            let network =
                Network::open(path, if self.directed { Edges::Directed } else { Edges::Undirected })?;
            network.warnings().iter().for_each(console::warn);
            let trip = self.trip(&node)?;
            self.check_ends(false)?;
            return Ok((Map::Network(network), trip));
        }
        let trip = self.trip(&str::parse)?;
        let terrain = map.open()?;
        self.check_ends(
            terrain.is_symbolic()
                || terrain.places().filter(|&(name, _)| name == "A" || name == "B").count() == 2,
        )?;
        Ok((Map::Terrain(Box::new(terrain)), trip))
    }

    /// "dock to summit via 2 waypoints and back".
    pub fn in_words(&self) -> String {
        let options = self.as_typed();
        let others = options.or_to.iter().map(Position::to_string);
        let to = match &self.goals().into_iter().map(str::to_owned).chain(others).collect::<Vec<_>>()[..] {
            _ if self.is_round() => String::new(),
            [goal] => format!(" to {goal}"),
            [first, second] => format!(" to {first} or {second}"),
            goals => format!(" to one of {} goals", goals.len()),
        };
        let via = match &options.via[..] {
            [] => String::new(),
            [waypoint] => format!(" via {waypoint}"),
            waypoints => format!(" via {} waypoints", waypoints.len()),
        };
        format!("{}{to}{via}{}", self.start(), if options.returns { " and back" } else { "" })
    }

    fn start(&self) -> &str {
        self.from.as_deref().unwrap_or("A")
    }

    fn is_round(&self) -> bool {
        let options = self.as_typed();
        self.to.is_empty() && options.returns && !options.via.is_empty()
    }

    fn goals(&self) -> Vec<&str> {
        match &self.to[..] {
            [] if self.is_round() => vec![self.start()],
            [] => vec!["B"],
            goals => goals.iter().map(String::as_str).collect(),
        }
    }

    fn check_ends(&self, has_defaults: bool) -> Result<()> {
        if !has_defaults && self.from.is_none() {
            Err("the trip has no start. Add --from.".into())
        } else if !has_defaults && self.to.is_empty() && !self.is_round() {
            Err("the trip has no goal. Add --to, or make a round with --via and --return.".into())
        } else {
            Ok(())
        }
    }

    /// The options, with each position as the text that was typed.
    fn as_typed(&self) -> TripOptions {
        self.options.over_with(TripOptions::default(), &node).expect("any text names a node")
    }

    fn trip(&self, position: &dyn Fn(&str) -> crate::Result<Position>) -> Result<Trip> {
        let end = |flag: &str, text| position(text).map_err(|error| format!("{flag}: {error}"));
        let mut options = self.options.over_with(TripOptions::default(), position).map_err(of_flag)?;
        if options.any_order && options.via.is_empty() {
            return Err("--any-order needs waypoints to put in order. Add --via, or leave it out.".into());
        }
        options.returns &= !self.is_round();
        let goals = self.goals();
        let trip = Trip::new(end("--from", self.start())?, end("--to", goals[0])?).options(options);
        goals[1..].iter().try_fold(trip, |trip, goal| Ok(trip.or_to(end("--to", goal)?)))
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
    format!("--{}: {error}", error.keys().next().unwrap_or_default().replace('_', "-"))
}
