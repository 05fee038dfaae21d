//! The flags that say which route is wanted, whatever the algorithm.

use clap::Args;

use super::Result;
use super::robot::RobotArgs;
use super::values::{self, one_of};
use crate::{Heuristic, Moves, Objective, Trip};

#[derive(Args)]
pub struct SearchArgs {
    /// What to minimise [default: energy; with no robot, distance, or cost if the map has weights]
    #[arg(long, value_parser = one_of(Objective::ALL, Objective::name))]
    #[arg(ignore_case = true, help_heading = "Search")]
    objective: Option<Objective>,

    /// Steer A* by a textbook estimate, in place of its own
    #[arg(long, value_parser = one_of(Heuristic::ALL, Heuristic::name))]
    #[arg(ignore_case = true, help_heading = "Search")]
    heuristic: Option<Heuristic>,

    /// The directions in which to move from a cell; 16 finds shallower switchbacks
    #[arg(long, default_value_t = Moves::Eight, value_parser = one_of(Moves::ALL, Moves::name), overrides_with = "moves")]
    #[arg(help_heading = "Search")]
    pub moves: Moves,

    /// Let A* answer sooner, with a route that costs at most this many times the best
    #[arg(long, default_value_t = 1.0, value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = "Search")]
    weight: f64,

    /// Where stamina binds, accept a time or distance within this share of the best; 0 for the best
    #[arg(long, default_value_t = 0.01, value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = "Search")]
    gap: f64,
}

impl SearchArgs {
    pub fn apply(&self, trip: Trip) -> Trip {
        let trip = trip.weight(self.weight).gap(self.gap);
        let trip = self.heuristic.into_iter().fold(trip, Trip::heuristic);
        self.objective.into_iter().fold(trip, Trip::objective)
    }

    /// Checks that no flag asks an edge list for ground.
    pub fn suit_network(&self, robot: &RobotArgs) -> Result<()> {
        if robot.is_given() || self.moves != Moves::default() {
            return Err("an edge list has no ground. Leave out --robot and --moves.".into());
        }
        Ok(())
    }
}
