//! The flags that say what a robot knows and sees, as it drives on ground that it does not know.

use std::path::PathBuf;

use clap::Args;

use super::values;
use crate::batch::{Driving, Experiment};

const HEADING: &str = "Driving";

#[derive(Args, Default, PartialEq)]
pub struct SenseArgs {
    /// The map that the robot sets out with, of the same cells as the true one [default: it knows nothing]
    #[arg(long, value_name = "MAP", help_heading = HEADING)]
    pub believe: Option<PathBuf>,

    /// How far it sees [default: ten cells]
    #[arg(long, value_name = "METRES", value_parser = values::metres)]
    #[arg(allow_hyphen_values = true, help_heading = HEADING)]
    pub sense: Option<f64>,

    /// Turn back while it can still get home
    #[arg(long, help_heading = HEADING)]
    pub turn_back: bool,
}

#[derive(Args, Default, PartialEq)]
pub struct DrivingArgs {
    /// Run each trial as `hillwise drive` does, with the terrain as the true ground; the flags below imply it
    #[arg(long, help_heading = HEADING)]
    drive: bool,

    #[command(flatten)]
    senses: SenseArgs,
}

impl DrivingArgs {
    /// Each flag replaces one value of the experiment's own way to drive.
    pub fn apply(&self, experiment: Experiment) -> Experiment {
        if *self == Self::default() {
            return experiment;
        }
        let mut all = experiment.given_driving().cloned().unwrap_or_default();
        all = self.senses.believe.iter().fold(all, Driving::believing_file);
        all = self.senses.sense.into_iter().fold(all, Driving::sense_m);
        experiment.driving(if self.senses.turn_back { all.turning_back() } else { all })
    }
}
