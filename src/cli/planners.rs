//! The flags that add the user's own planners to a batch. Only these can name a program.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use super::status::Result;
use super::values;
use crate::batch::{Experiment, Program};

#[derive(Args)]
#[command(next_help_heading = "Planners under test")]
pub struct PlannerArgs {
    /// Also plan each trip with a program that speaks JSON lines, such as 'mine=python3 plan.py'; may be repeated
    #[arg(long, value_name = "[NAME=]COMMAND")]
    planner: Vec<String>,

    /// Also judge the routes in a table or in JSON lines, by their trips' numbers; may be repeated
    #[arg(long, value_name = "[NAME=]FILE")]
    routes: Vec<String>,

    /// How long such a program has for each trip [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_hyphen_values = true)]
    planner_time_limit: Option<Duration>,
}

impl PlannerArgs {
    pub fn apply(&self, mut experiment: Experiment) -> Result<Experiment> {
        for given in &self.planner {
            let (name, command) = named(given);
            let words = shlex::split(command)
                .ok_or_else(|| format!("--planner: `{command}` has a quote that is not closed. Close it."))?;
            let script = words.iter().find(|word| Path::new(word).is_file()).or(words.first());
            let name = name.map_or_else(|| stem(script.map_or("", |word| word)), str::to_owned);
            experiment = experiment.planner(&name, Program::start(words)?);
        }
        for given in &self.routes {
            let (name, file) = if Path::new(given).exists() { (None, given.as_str()) } else { named(given) };
            experiment = experiment.routes_file(&name.map_or_else(|| stem(file), str::to_owned), file)?;
        }
        Ok(self.planner_time_limit.into_iter().fold(experiment, Experiment::planner_time_limit))
    }
}

/// Splits off a name of one word.
fn named(given: &str) -> (Option<&str>, &str) {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_-.+*".contains(c));
    given
        .split_once('=')
        .filter(|(name, _)| is_name(name))
        .map_or((None, given), |(name, rest)| (Some(name), rest))
}

fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
