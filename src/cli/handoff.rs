//! The flags for a `.plan` file, and writing one.

use std::path::Path;

use clap::Args;

use super::status::Result;
use super::{console, values};
use crate::flags::number;
use crate::{Autopilot, Handoff, NavMesh, Report};

const HEADING: &str = "Output";

#[derive(Args)]
pub struct HandoffArgs {
    /// The firmware that a .plan file is for: px4, ardupilot, or any (the default)
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    autopilot: Option<Autopilot>,
    /// Thin a .plan file to at most so many items [default: 500, or 700 for ardupilot]
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true, help_heading = HEADING)]
    max_items: Option<u64>,
    /// The autopilot's acceptance radius [default: a quarter of a cell, and at most 1]
    #[arg(long, value_name = "METRES", value_parser = number, allow_negative_numbers = true, help_heading = HEADING)]
    acceptance_radius: Option<f64>,
}

impl HandoffArgs {
    fn handoff(&self) -> Handoff {
        let (mut handoff, max_items) = (Handoff::default(), self.max_items.map(|most| most as usize));
        (handoff.autopilot, handoff.max_items, handoff.acceptance_m) =
            (self.autopilot.unwrap_or_default(), max_items, self.acceptance_radius);
        handoff
    }

    /// Checks the values, and that there is a file to take them.
    pub fn check(&self, has_file: bool) -> Result<()> {
        if self.handoff() != Handoff::default() && !has_file {
            return Err(
                "--autopilot, --max-items and --acceptance-radius are for a .plan file. Add --out FILE.plan."
                    .into(),
            );
        }
        Ok(self.handoff().check()?)
    }

    /// Writes the file, and says what its replay gave.
    pub fn save(&self, mesh: &NavMesh, report: &Report, path: &Path) -> Result<()> {
        let thin = report.thinned(mesh, self.handoff()).map_err(|error| error.in_file(path))?;
        thin.save(path)?;
        let (items, radius_m) = thin.plan_items()?;
        console::note(format_args!(
            "wrote {}, with {items} items. Replayed: {} Set NAV_ACC_RAD (PX4) or WP_RADIUS (ArduPilot) to {radius_m}.",
            path.display(),
            thin.reason
        ));
        Ok(())
    }
}
