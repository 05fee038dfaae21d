//! Where a study's results go, whether its trials are being planned or read from a database.

use std::path::{Path, PathBuf};

use clap::Args;

use super::status::{Result, Status};
use super::{console, outputs, values};
use crate::batch::{Delivery, Manifest, Party, RowFile, Summary, Tally, Trial};

#[derive(Args)]
pub struct ResultArgs {
    #[arg(long, value_name = "FILE", help = out_help(), help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the summary as JSON, in place of the tables
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Exit with 1 if any robot, algorithm and swept value reaches less than this share of the valid trips
    #[arg(long, value_name = "SHARE", value_parser = values::share, allow_negative_numbers = true)]
    #[arg(help_heading = "Output")]
    min_success: Option<f64>,
}

impl ResultArgs {
    /// The flags, over what a file says. It checks that each file can be written.
    pub fn over(&self, mut delivery: Delivery) -> Result<Delivery> {
        delivery.min_success = self.min_success.or(delivery.min_success);
        delivery.json |= self.json;
        if !self.out.is_empty() {
            delivery.out.clone_from(&self.out);
        }
        let extensions: Vec<_> = RowFile::extensions().chain(Summary::extensions()).collect();
        delivery.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        Ok(delivery)
    }
}

/// The summary and the files of rows, as they fill. If it is dropped, no file is written.
pub struct Results<'a> {
    delivery: &'a Delivery,
    row_files: Vec<RowFile>,
    summary: Summary,
}

impl<'a> Results<'a> {
    pub fn new(manifest: &Manifest, delivery: &'a Delivery) -> Result<Self> {
        let row_files =
            delivery.out.iter().filter(|path| is_for_rows(path)).map(|path| RowFile::create(path, manifest));
        Ok(Self {
            delivery,
            row_files: row_files.collect::<crate::Result<_>>()?,
            summary: Summary::new(manifest),
        })
    }

    pub fn add(&mut self, trial: &Trial) -> crate::Result<()> {
        self.summary.add(trial);
        self.row_files.iter_mut().try_for_each(|file| file.write(trial))
    }

    pub fn trials(&self) -> u64 {
        self.summary.trials()
    }

    /// Prints the summary.
    pub fn print(&self) -> Result<()> {
        console::print(&if self.delivery.json { self.summary.to_json() } else { self.summary.to_string() })
    }

    /// Writes the files and prints the summary.
    pub fn deliver(mut self) -> Result<Summary> {
        // The files come first, so that a long run is not lost with standard output.
        self.row_files.drain(..).try_for_each(RowFile::finish)?;
        let paths = &self.delivery.out;
        paths.iter().filter(|path| !is_for_rows(path)).try_for_each(|path| self.summary.save(path))?;
        self.print()?;
        for path in paths {
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(self.summary)
    }
}

fn is_for_rows(path: &Path) -> bool {
    RowFile::extensions().any(|extension| outputs::has_extension(path, extension))
}

/// The exit status of a study's results, with a note of what fails.
pub fn judge(summary: &Summary, min_success: Option<f64>) -> Status {
    let status = min_success.map_or(Status::Done, |share| judge_success(summary, share));
    if summary.contradictions() == 0 {
        return status;
    }
    console::note(format_args!(
        "Published lengths are contradicted in {} of {} trials. Check that the scenarios are for this map.",
        summary.contradictions(),
        summary.trials()
    ));
    Status::NotReached
}

/// Names the party that falls furthest short of a success rate, if any does.
fn judge_success(summary: &Summary, share: f64) -> Status {
    let (manifest, reached) = (summary.manifest(), |tally: &Tally| tally.count(crate::Outcome::Reached));
    let short = manifest.parties.iter().zip(summary.tallies()).filter(|(_, tally)| !tally.meets(share));
    let Some((Party { robot, algorithm, swept, .. }, tally)) = short.min_by_key(|(_, tally)| reached(tally))
    else {
        return Status::Done;
    };
    let swept: Vec<_> =
        manifest.sweeps.iter().zip(swept).map(|(key, value)| format!(", {key}={value}")).collect();
    console::note(format_args!(
        "{robot} ({algorithm}{}) reached {} of {} valid trips, short of the share of {share} that was asked for.",
        swept.concat(),
        reached(tally),
        tally.valid()
    ));
    Status::NotReached
}

fn out_help() -> String {
    let summaries = Summary::extensions().collect::<Vec<_>>().join(" or .");
    format!("Also write the trials to a .csv or .jsonl file, or the summary to .{summaries}; may be repeated")
}
