//! Commits trials in batches, on a thread of its own: planning does not wait for the disk, and a trial
//! does not wait for a slow one after it.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Store, StoredRun};
use crate::batch::Trial;
use crate::{Error, ErrorKind, Result};

const BATCH: usize = 4096;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Takes the trials of [`Store::record`].
#[derive(Debug)]
pub struct Recorder(SyncSender<Trial>);

impl Recorder {
    /// Queues a trial. It blocks while the database is a whole batch behind.
    ///
    /// # Errors
    /// If the database has failed. [`Store::record`] then gives the cause.
    pub fn add(&self, trial: Trial) -> Result<()> {
        self.0.send(trial).map_err(|_| Error::new(ErrorKind::Io, "the database takes no more trials"))
    }
}

impl Store {
    /// Calls `work`, and commits the trials that it adds: after a second, or sooner if thousands are
    /// waiting. All are committed when this returns `Ok`.
    ///
    /// # Errors
    /// As [`Store::append`].
    pub fn record<T>(&mut self, run: &StoredRun, work: impl FnOnce(&Recorder) -> T) -> Result<T> {
        let (sender, receiver) = mpsc::sync_channel(BATCH);
        thread::scope(|scope| {
            let writer = thread::Builder::new().spawn_scoped(scope, move || self.drain(run, &receiver));
            let writer = writer.map_err(|error| {
                Error::new(ErrorKind::Io, format!("no thread can be started to write the database: {error}"))
            })?;
            let recorder = Recorder(sender);
            let result = work(&recorder);
            drop(recorder);
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| result)
        })
    }

    fn drain(&mut self, run: &StoredRun, receiver: &Receiver<Trial>) -> Result<()> {
        while let Ok(first) = receiver.recv() {
            let due = Instant::now() + LONGEST_WAIT;
            let more = std::iter::from_fn(|| {
                receiver.recv_timeout(due.saturating_duration_since(Instant::now())).ok()
            });
            let batch: Vec<_> = std::iter::once(first).chain(more).take(BATCH).collect();
            self.append(run, &batch)?;
        }
        Ok(())
    }
}
