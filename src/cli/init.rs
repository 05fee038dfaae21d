//! `hillwise init`: the samples, so that an installed program needs no checkout.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::status::{Result, Status};
use crate::embed::shell;

#[derive(Args)]
#[command(after_help = "Example:\n  hillwise init samples")]
pub struct Init {
    /// The folder that gets terrain/ and configs/ [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Init {
    pub fn run(&self) -> Result<Status> {
        let written = crate::embed::write_samples(self.folder.as_deref().unwrap_or(Path::new(".")))?;
        let inside = |name: &str| shell::path(&self.folder.clone().unwrap_or_default().join(name));
        console::print(&format!(
            "The {} sample files are in {} and {}. Try:\n\n  \
             hillwise plan {} --robot {} --from base --to summit --out route.png\n  \
             hillwise batch {} --out report.html",
            written.len(),
            inside("terrain"),
            inside("configs"),
            inside("terrain/jacksboro.toml"),
            inside("configs/robots/husky.toml"),
            inside("configs/experiments/battery.toml"),
        ))?;
        Ok(Status::Done)
    }
}
