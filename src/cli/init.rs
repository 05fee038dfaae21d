//! `hillwise init`: the samples, so that an installed program needs no checkout.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::status::{Result, Status};
use crate::embed::{shell, shown_path, write_missing_samples, write_samples};

#[derive(Args)]
#[command(after_help = "Example:\n  hillwise init samples")]
pub struct Init {
    /// The folder that gets terrain/ and configs/ [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    /// Keep any sample that you have edited, and write only those that are missing
    #[arg(long)]
    keep: bool,
}

impl Init {
    pub fn run(&self) -> Result<Status> {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        let keep = |path: &Path| {
            console::warn(format_args!(
                "{} is kept as you edited it, and is not the sample.",
                shown_path(path)
            ));
            Ok(())
        };
        let written = if self.keep { write_missing_samples(folder, keep)? } else { write_samples(folder)? };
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
