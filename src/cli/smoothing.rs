//! The flags that make a route drivable.

use clap::Args;

use super::values;
use crate::{Smoothing, Trip};

const HEADING: &str = "Smoothing";

#[derive(Args)]
pub struct SmoothingArgs {
    /// Straighten the route to any angle, round its corners, and keep map: and lonlat: positions exactly
    #[arg(long, help_heading = HEADING)]
    smooth: bool,

    /// The curves' tension: 0 for the widest, up to 1 for straight lines only [default: 0]
    #[arg(long, requires = "smooth", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    tension: Option<f64>,

    /// The longest run between two points [default: one step, and less in curves]
    #[arg(long, value_name = "METRES", requires = "smooth", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    spacing: Option<f64>,

    /// Keep this far from obstacles, beyond the robot's radius, where that is cheap [default: 0]
    #[arg(long, value_name = "METRES", requires = "smooth", value_parser = values::number)]
    #[arg(allow_negative_numbers = true, help_heading = HEADING)]
    clearance: Option<f64>,
}

impl SmoothingArgs {
    pub fn apply(&self, trip: Trip) -> Trip {
        let smoothing = self.tension.into_iter().fold(Smoothing::new(), Smoothing::tension);
        let smoothing = self.spacing.into_iter().fold(smoothing, Smoothing::spacing_m);
        let smoothing = self.clearance.into_iter().fold(smoothing, Smoothing::clearance_m);
        if self.smooth { trip.smoothed(smoothing) } else { trip }
    }
}
