//! Runs a study's trials on many threads, and delivers them in order on the caller's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::prepared_map::PreparedMap;
use super::queue::Queue;
use super::{Shard, Study, Trial};
use crate::{Cancel, Error, ErrorKind, Result};

const MOST_THREADS: usize = 1024;
/// About how long a chunk should take. Its size changes no row.
const CHUNK_TIME: Duration = Duration::from_millis(40);
/// How often the caller's flag is looked at while no trial arrives.
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// A chunk's place in the run, and its trials.
type Done = (u64, Result<Vec<Trial>>);

/// A choice of trials of a [`Study`], and how to run them. None of this changes a row.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run<'a> {
    study: &'a Study,
    threads: usize,
    shard: Shard,
    skipped: Vec<Range<u64>>,
    cancel: Cancel,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Every trial was delivered.
    Finished,
    /// The trials up to some point were delivered, each as a whole run would have it.
    Cancelled,
}

/// What a run's threads share.
struct Shared<'a> {
    study: &'a Study,
    queue: Queue<'a>,
    firsts: &'a [u64],
    /// For preparing a terrain, while the threads that need it wait.
    pool: ThreadPool,
    stop: &'a Cancel,
}

/// Stops the run when it is dropped by a thread that panics, or by the caller's, so that none waits for ever.
struct StopOnPanic<'a, 'b> {
    shared: &'a Shared<'b>,
    always: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(study: &'a Study) -> Self {
        Self { study, threads: 0, shard: Shard::default(), skipped: Vec::new(), cancel: Cancel::new() }
    }

    /// How many threads plan, up to 1024; 0, the default, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Runs only this part.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Leaves out the trials with these numbers, such as those that an earlier run stored.
    pub fn skip(mut self, numbers: impl IntoIterator<Item = Range<u64>>) -> Self {
        self.skipped.extend(numbers.into_iter().filter(|range| !range.is_empty()));
        self.skipped.sort_by_key(|range| range.start);
        self
    }

    /// A flag that ends the run within moments.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// How many trials it will deliver.
    pub fn trials(&self) -> u64 {
        self.to_do().iter().map(|range| range.end - range.start).sum()
    }

    /// Gives each trial to `sink`, in order and on this thread. Memory does not grow with their number:
    /// the threads wait for a slow sink.
    ///
    /// # Errors
    /// The first of `sink`; or if a terrain has changed since it was checked, or memory or threads run out.
    pub fn for_each<E: From<Error>>(&self, sink: impl FnMut(Trial) -> Result<(), E>) -> Result<Ending, E> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = if self.threads == 0 { cores() } else { self.threads }.min(MOST_THREADS);
        let (manifest, mut firsts, stop) = (self.study.manifest(), vec![0], Cancel::new());
        for terrain in &manifest.terrains {
            firsts.push(firsts[firsts.len() - 1] + terrain.trips * manifest.parties.len() as u64);
        }
        let queue = Queue::new(self.to_do(), &firsts, threads);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| no_threads(threads, &error))?;
        let shared = &Shared { study: self.study, queue, firsts: &firsts, pool, stop: &stop };
        thread::scope(|scope| {
            let _brake = StopOnPanic { shared, always: true };
            let (sender, receiver) = mpsc::channel();
            for _ in 0..self.trials().min(threads as u64) {
                let sender = sender.clone();
                let spawned = thread::Builder::new().spawn_scoped(scope, move || shared.work(&sender));
                spawned.map_err(|error| no_threads(threads, &error))?;
            }
            drop(sender);
            self.deliver(&shared.queue, &receiver, sink)
        })
    }

    fn deliver<E: From<Error>>(
        &self,
        queue: &Queue,
        receiver: &Receiver<Done>,
        mut sink: impl FnMut(Trial) -> Result<(), E>,
    ) -> Result<Ending, E> {
        let (mut early, mut next, mut left) = (BTreeMap::new(), 0, self.trials());
        while left > 0 && !self.cancel.is_cancelled() {
            if let Some(trials) = early.remove(&next) {
                let trials: Vec<Trial> = Result::map_err(trials, E::from)?;
                let count = trials.len();
                trials.into_iter().try_for_each(&mut sink)?;
                queue.delivered(count);
                (next, left) = (next + 1, left - count as u64);
                continue;
            }
            match receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok((place, trials)) => drop(early.insert(place, trials)),
                Err(RecvTimeoutError::Timeout) => {}
                // A thread has panicked, and the scope will pass that on.
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(if left == 0 { Ending::Finished } else { Ending::Cancelled })
    }

    /// The shard, less what is skipped.
    fn to_do(&self) -> Vec<Range<u64>> {
        let (Range { mut start, end }, mut to_do) = (self.shard.trials(self.study.manifest()), Vec::new());
        for skipped in self.skipped.iter().chain([&(end..end)]) {
            to_do.extend(Some(start..skipped.start.min(end)).filter(|range| !range.is_empty()));
            start = start.max(skipped.end);
        }
        to_do
    }
}

impl Shared<'_> {
    fn work(&self, sender: &Sender<Done>) {
        let _brake = StopOnPanic { shared: self, always: false };
        crate::base::parallel::work_alone();
        let (mut worker, mut wanted) = (None, 1);
        while let Some(chunk) = self.queue.take(wanted) {
            // The last terrain goes before the next comes.
            worker.take_if(|(terrain, _)| *terrain != chunk.terrain);
            let prepare =
                || PreparedMap::new(self.study, chunk.terrain, self.firsts[chunk.terrain], self.stop);
            let stage = chunk.stage.get_or_init(|| self.pool.install(prepare));
            let (began, count) = (Instant::now(), chunk.numbers.end - chunk.numbers.start);
            let trials = stage.as_ref().map_err(Error::clone).and_then(|stage| {
                let (_, worker) = worker.get_or_insert((chunk.terrain, None));
                stage.trials(worker, chunk.numbers)
            });
            let fitting = count as f64 * CHUNK_TIME.div_duration_f64(began.elapsed());
            wanted = (fitting as u64).clamp(1, wanted.saturating_mul(2));
            let Some(trials) = trials.transpose() else { return };
            if trials.is_err() {
                self.queue.close();
            }
            if sender.send((chunk.place, trials)).is_err() {
                return;
            }
        }
    }
}

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if self.always || thread::panicking() {
            self.shared.stop.cancel();
            self.shared.queue.close();
        }
    }
}

fn no_threads(threads: usize, error: &dyn std::error::Error) -> Error {
    Error::new(ErrorKind::TooLarge, format!("{threads} threads cannot be started: {error}")).fix("Use fewer.")
}

impl Study {
    /// A run of every trial, on all cores.
    pub fn run(&self) -> Run<'_> {
        Run::new(self)
    }
}
