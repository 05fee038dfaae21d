//! The flags that name a fleet's robots and their trips.

use std::path::PathBuf;

use clap::Args;

use super::status::Result;
use super::values;
use crate::embed::shell;
use crate::fleet::Fleet;
use crate::{Robot, Terrain};

#[derive(Args, Default, PartialEq)]
pub struct ScenarioArgs {
    /// A TOML file with each robot's profile, start and goal
    #[arg(long, value_name = "TOML", help_heading = "Fleet")]
    scenario: Option<PathBuf>,

    /// A Moving AI scenario file, with a robot on each line
    #[arg(long, value_name = "FILE", requires = "agents", help_heading = "Fleet")]
    scen: Option<PathBuf>,

    /// How many of its lines to take, from the first
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with = "scenario")]
    #[arg(allow_negative_numbers = true, help_heading = "Fleet")]
    agents: Option<u64>,
}

impl ScenarioArgs {
    /// The flags, as they would be typed.
    pub fn typed(&self) -> String {
        let file =
            |flag: &str, path: &Option<PathBuf>| Some(format!("--{flag} {}", shell::path(path.as_ref()?)));
        let agents = self.agents.map(|agents| format!("--agents {agents}"));
        let flags = [file("scenario", &self.scenario), file("scen", &self.scen), agents];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// A robot that names no profile has `default`.
    pub fn open(&self, terrain: &Terrain, default: &Robot) -> Result<Fleet> {
        Ok(match (&self.scenario, &self.scen, self.agents) {
            (Some(path), ..) => Fleet::open(terrain, path, default)?,
            (_, Some(path), Some(agents @ 1..)) => {
                Fleet::open_moving_ai(terrain, path, agents.try_into().unwrap_or(usize::MAX), default)?
            }
            (_, None, _) => return Err("--agents counts the lines of a file. Add --scen.".into()),
            _ => return Err("--agents 0 leaves no robots. Give at least 1.".into()),
        })
    }
}
