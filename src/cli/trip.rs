//! The flags that say where a trip goes, and the map on which it goes there.

use clap::Args;

use super::terrain::TerrainArgs;
use super::values::{self, one_of};
use super::{Result, console};
use crate::{Charge, Edges, Finish, Network, Order, Position, Terrain, Trip};

const HEADING: &str = "Trip";

#[derive(Args)]
pub struct TripArgs {
    /// The start [default: A, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    from: Option<String>,

    /// The goal; of several, the cheapest that can be reached. With --via and --return it may be left out
    /// [default: B, in a maze]
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    to: Vec<String>,

    /// A waypoint to visit on the way; may be repeated
    #[arg(long, value_name = "POSITION", value_parser = values::position_text)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    via: Vec<String>,

    /// Visit the waypoints in the best order, not as given
    #[arg(long, requires = "via", help_heading = HEADING)]
    any_order: bool,

    /// End back at the start
    #[arg(long = "return", help_heading = HEADING)]
    returns: bool,

    /// What a stop at a charger takes: a full battery, or only what the rest of the route needs
    #[arg(long, default_value_t, value_parser = one_of(Charge::ALL, Charge::name))]
    #[arg(ignore_case = true, help_heading = HEADING)]
    charge: Charge,

    /// Follow the edges of an edge list only from their first node to their second
    #[arg(long, help_heading = HEADING)]
    directed: bool,
}

pub enum Map {
    Terrain(Box<Terrain>),
    Network(Network),
}

impl TripArgs {
    /// Opens the map, prints its warnings, and makes the trip on it.
    pub fn open(&self, map: &TerrainArgs) -> Result<(Map, Trip)> {
        if let Some(path) = map.edge_list(self.directed, self.from.as_deref())? {
            let network =
                Network::open(path, if self.directed { Edges::Directed } else { Edges::Undirected })?;
            network.warnings().iter().for_each(console::warn);
            let trip = self.trip(|_, name| Ok(Position::Place(name.trim().to_owned())))?;
            self.check_ends(false)?;
            return Ok((Map::Network(network), trip));
        }
        let trip = self.trip(|flag, text| Ok(text.parse().map_err(|error| format!("{flag}: {error}"))?))?;
        let terrain = map.open()?;
        self.check_ends(
            terrain.is_symbolic()
                || terrain.places().filter(|&(name, _)| name == "A" || name == "B").count() == 2,
        )?;
        Ok((Map::Terrain(Box::new(terrain)), trip))
    }

    /// "dock to summit via 2 waypoints and back".
    pub fn in_words(&self) -> String {
        let to = match &self.goals()[..] {
            _ if self.is_round() => String::new(),
            [goal] => format!(" to {goal}"),
            [first, second] => format!(" to {first} or {second}"),
            goals => format!(" to one of {} goals", goals.len()),
        };
        let via = match &self.via[..] {
            [] => String::new(),
            [waypoint] => format!(" via {waypoint}"),
            waypoints => format!(" via {} waypoints", waypoints.len()),
        };
        format!("{}{to}{via}{}", self.start(), if self.returns { " and back" } else { "" })
    }

    fn start(&self) -> &str {
        self.from.as_deref().unwrap_or("A")
    }

    fn is_round(&self) -> bool {
        self.to.is_empty() && self.returns && !self.via.is_empty()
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

    fn trip(&self, position: impl Fn(&str, &str) -> Result<Position>) -> Result<Trip> {
        let goals = self.goals();
        let mut trip = Trip::new(position("--from", self.start())?, position("--to", goals[0])?)
            .finish(if self.returns && !self.is_round() { Finish::AtStart } else { Finish::AtGoal })
            .order(if self.any_order { Order::Any } else { Order::Given })
            .charge(self.charge);
        for goal in &goals[1..] {
            trip = trip.or_to(position("--to", goal)?);
        }
        self.via.iter().try_fold(trip, |trip, waypoint| Ok(trip.via(position("--via", waypoint)?)))
    }
}
