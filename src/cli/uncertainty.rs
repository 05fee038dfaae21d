//! The flags that say how the truth may differ from what a plan was made with.

use clap::Args;

use super::values;
use crate::batch::{Experiment, Uncertainty};

#[derive(Args, Default, PartialEq)]
#[command(
    next_help_heading = "Uncertainty (any of these drives each reached plan on variations of the truth)"
)]
pub struct UncertaintyArgs {
    /// How many variations to drive each plan on [default: 100]
    #[arg(long, value_name = "N", value_parser = drives, allow_negative_numbers = true)]
    drives: Option<u32>,

    /// The standard deviation of the map's heights; it needs a correlation length
    #[arg(long, value_name = "METRES", value_parser = values::number, allow_negative_numbers = true)]
    height_error: Option<f64>,

    /// The distance over which height errors are alike; 0 if each cell has its own
    #[arg(long, value_name = "METRES", value_parser = values::number, allow_negative_numbers = true)]
    correlation_length: Option<f64>,

    /// The standard deviation of rolling resistance, as a share of it
    #[arg(long, value_name = "SHARE", value_parser = values::share, allow_negative_numbers = true)]
    rolling_spread: Option<f64>,

    /// The standard deviation of mass, as a share of it
    #[arg(long, value_name = "SHARE", value_parser = values::share, allow_negative_numbers = true)]
    mass_spread: Option<f64>,

    /// The standard deviation of the starting charge, as a share of the battery's capacity
    #[arg(long, value_name = "SHARE", value_parser = values::share, allow_negative_numbers = true)]
    charge_spread: Option<f64>,
}

impl UncertaintyArgs {
    /// Each flag replaces one value of the experiment's own uncertainty.
    pub fn apply(&self, experiment: Experiment) -> Experiment {
        if *self == Self::default() {
            return experiment;
        }
        let mut all = experiment.given_uncertainty().unwrap_or_default();
        all = self.drives.into_iter().fold(all, Uncertainty::drives);
        all = self.height_error.into_iter().fold(all, Uncertainty::height_error_m);
        all = self.correlation_length.into_iter().fold(all, Uncertainty::correlation_length_m);
        all = self.rolling_spread.into_iter().fold(all, Uncertainty::rolling_spread);
        all = self.mass_spread.into_iter().fold(all, Uncertainty::mass_spread);
        experiment.uncertainty(self.charge_spread.into_iter().fold(all, Uncertainty::charge_spread))
    }
}

fn drives(text: &str) -> Result<u32, &'static str> {
    u32::try_from(values::count(text)?).map_err(|_| "it is too many. Give at most 1000000.")
}
