//! The flag that says which moves a route is made of.

use clap::Args;

use super::Result;
use super::robot::RobotArgs;
use super::values::one_of;
use crate::Moves;

#[derive(Args)]
pub struct SearchArgs {
    /// The directions in which to move from a cell; 16 finds shallower switchbacks
    #[arg(long, default_value_t = Moves::Eight, value_parser = one_of(Moves::ALL, Moves::name), overrides_with = "moves")]
    #[arg(help_heading = "Search")]
    pub moves: Moves,
}

impl SearchArgs {
    /// Checks that no flag asks an edge list for ground.
    pub fn suit_network(&self, robot: &RobotArgs) -> Result<()> {
        if robot.is_given() || self.moves != Moves::default() {
            return Err("an edge list has no ground. Leave out --robot and --moves.".into());
        }
        Ok(())
    }
}
