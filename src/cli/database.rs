//! `--db`: stores a study's trials as they come, and takes from the database those that it holds already.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::PathBuf;

use super::progress::Progress;
use super::status::Result;
use super::{console, outputs, secrets};
use crate::batch::{Ending, Manifest, Run, Shard, Trial};
use crate::store::{Database, Store, StoredRun};

/// Reads a path or a URL. This is no value parser, as those quote what they refuse.
pub fn parse(given: &OsStr) -> Result<Database> {
    let given = secrets::reveal(given.to_owned());
    Ok(given.to_str().map_or_else(|| Ok(Database::file(&given)), str::parse)?)
}

/// Opens a database that exists.
pub fn open(database: &Database) -> Result<Store> {
    Ok(Store::open(database)?.on_wait(warn_of_wait))
}

fn warn_of_wait(error: &crate::Error) {
    console::warn(format_args!("{error} Trying again for two minutes."));
}

/// One shard of a run in a database.
pub struct StoredShard {
    database: Database,
    store: Store,
    run: StoredRun,
    /// The shard's trials that were there at the start.
    stored: Vec<Range<u64>>,
}

impl StoredShard {
    /// Finds or starts the run, and says which. None of `outs` may be the database.
    pub fn open(database: Database, manifest: &Manifest, shard: Shard, outs: &[PathBuf]) -> Result<Self> {
        let mut store = Store::open_or_create(&database)?.on_wait(warn_of_wait);
        outputs::spare(outs, database.path())?;
        let (run, shard) = (store.run_of(manifest)?, shard.trials(manifest));
        let within = |range: Range<u64>| range.start.max(shard.start)..range.end.min(shard.end);
        let stored: Vec<_> =
            store.stored(&run)?.into_iter().map(within).filter(|range| !range.is_empty()).collect();
        let (id, trials) = (run.id, shard.end - shard.start);
        match stored.iter().map(|range| range.end - range.start).sum::<u64>() {
            0 => console::note(format_args!("Storing run {id} in {database}.")),
            done => console::note(format_args!(
                "Resuming run {id} in {database}: {done} of {trials} trials are stored."
            )),
        }
        let namesakes =
            store.runs()?.into_iter().filter(|other| other.name == manifest.name && other.id != id);
        let namesakes: Vec<_> = namesakes.map(|other| format!("run {}", other.id)).collect();
        if !namesakes.is_empty() {
            console::note(format_args!(
                "It is kept apart from {}, also named `{}`: the inputs, the settings or the version differ.",
                namesakes.join(", "),
                manifest.name
            ));
        }
        Ok(Self { database, store, run, stored })
    }

    /// Plans and stores the missing trials. `sink` gets those and the stored ones, all in order.
    pub fn complete(
        mut self,
        plan: Run,
        mut sink: impl FnMut(&Trial) -> crate::Result<()>,
    ) -> Result<Ending> {
        let plan = plan.skip(self.stored.clone());
        // The first connection is busy writing.
        let mut reader = (!self.stored.is_empty()).then(|| open(&self.database)).transpose()?;
        let mut stored = self.stored.iter().peekable();
        let mut deliver = |planned: Option<&Trial>| {
            let is_due = |range: &&Range<u64>| planned.is_none_or(|trial| range.start < trial.number);
            while let (Some(range), Some(reader)) = (stored.next_if(is_due), &mut reader) {
                reader.trials(&self.run, range.clone())?.try_for_each(|trial| sink(&trial?))?;
            }
            planned.map_or(Ok(()), &mut sink)
        };
        let ending = self.store.record(&self.run, |recorder| {
            let mut progress = Progress::new(plan.trials());
            plan.for_each(|trial| {
                deliver(Some(&trial))?;
                progress.advance();
                recorder.add(trial)
            })
        });
        let ending = ending.flatten().and_then(|ending| deliver(None).map(|()| ending));
        Ok(ending
            .map_err(|error| format!("{error} What is stored is safe: repeat the command to resume."))?)
    }
}
