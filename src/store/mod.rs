//! Runs and their trials in SQLite or PostgreSQL, under one schema.
//!
//! A run is known by its [`Manifest::fingerprint`], and a trial by its number. Every write is one transaction
//! that adds only what is missing. So any number of processes may write at once, and a write whose fate is
//! unknown is simply made again.

mod connection;
mod database;
#[cfg(feature = "postgres")]
mod postgres;
mod recorder;
mod runs;
mod schema;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(all(test, feature = "sqlite", feature = "postgres"))]
mod tests;
mod trials;
mod value;

use std::fmt;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::batch::{Manifest, Trial};
use crate::{Error, Result};
use connection::{Attempt, Connection, Fault, Opening};

pub use database::Database;
pub use runs::StoredRun;

const PATIENCE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

type Listener = Box<dyn Fn(&Error) + Send>;

/// An open database of runs. Its methods block, so keep them out of async tasks.
///
/// ```no_run
/// use hillwise::store::Store;
///
/// let mut store = Store::open(&"study.db".parse()?)?;
/// for run in store.runs()? {
///     for trial in store.trials(&run, 0..run.trials)? {
///         println!("{}: {}", run.name, trial?.outcome);
///     }
/// }
/// # Ok::<(), hillwise::Error>(())
/// ```
pub struct Store {
    database: Database,
    /// `None` after a failure, until the next operation.
    connection: Option<Box<dyn Connection>>,
    patience: Duration,
    on_wait: Listener,
}

impl Store {
    /// Opens a database that Hillwise made. It creates nothing.
    ///
    /// # Errors
    /// If it cannot be reached, is empty, is another program's, or has a newer schema.
    pub fn open(database: &Database) -> Result<Self> {
        Self::connect(database, Opening::Existing)
    }

    /// As [`Store::open`], but makes a missing SQLite file, and the tables of an empty database.
    ///
    /// # Errors
    /// If it cannot be reached or written, is another program's, or has a newer schema. It is then untouched.
    pub fn open_or_create(database: &Database) -> Result<Self> {
        Self::connect(database, Opening::OrCreate)
    }

    fn connect(database: &Database, opening: Opening) -> Result<Self> {
        // A server that has never answered is more likely misspelt than restarting, so it gets one try.
        let connection = Some(database.connect(opening).map_err(|fault| database.blame(fault))?);
        let mut store =
            Self { database: database.clone(), connection, patience: PATIENCE, on_wait: Box::new(|_| ()) };
        store.persist(|connection| schema::prepare(connection, opening))?;
        Ok(store)
    }

    /// How long an operation keeps trying while the server is away or the file is locked. The default is
    /// two minutes.
    #[must_use]
    pub fn patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Calls `listener` with the cause whenever such a wait begins.
    #[must_use]
    pub fn on_wait(mut self, listener: impl Fn(&Error) + Send + 'static) -> Self {
        self.on_wait = Box::new(listener);
        self
    }

    /// Every run, oldest first.
    ///
    /// # Errors
    /// If the database cannot be read.
    pub fn runs(&mut self) -> Result<Vec<StoredRun>> {
        self.persist(runs::list)
    }

    /// The run of this experiment: the one with its fingerprint, or else a new one.
    ///
    /// # Errors
    /// If the database cannot be written.
    pub fn run_of(&mut self, manifest: &Manifest) -> Result<StoredRun> {
        self.persist(|connection| runs::find_or_add(connection, manifest))
    }

    /// The manifest that the run was first stored with.
    ///
    /// # Errors
    /// If the database cannot be read.
    pub fn manifest(&mut self, run: &StoredRun) -> Result<Manifest> {
        self.persist(|connection| runs::manifest(connection, run))
    }

    /// How many of the run's trials are stored.
    ///
    /// # Errors
    /// If the database cannot be read.
    pub fn count(&mut self, run: &StoredRun) -> Result<u64> {
        self.persist(|connection| {
            connection.single(&format!("SELECT count(*) FROM trials WHERE run = {}", run.id))
        })
    }

    /// The numbers of the run's stored trials, in order.
    ///
    /// # Errors
    /// If the database cannot be read.
    pub fn stored(&mut self, run: &StoredRun) -> Result<Vec<Range<u64>>> {
        self.persist(|connection| trials::stored(connection, run))
    }

    /// Commits all of these trials or none. One whose number is stored already stays as it was.
    ///
    /// # Errors
    /// If the database cannot be written, or no longer holds the run.
    pub fn append(&mut self, run: &StoredRun, trials: &[Trial]) -> Result<()> {
        self.persist(|connection| trials::append(connection, run, trials))
    }

    /// The run's stored trials among these numbers, in order. Only a few thousand are in memory at a time.
    ///
    /// # Errors
    /// If the database cannot be read. The trials end after the first error.
    pub fn trials(
        &mut self,
        run: &StoredRun,
        numbers: Range<u64>,
    ) -> Result<impl Iterator<Item = Result<Trial>> + use<'_>> {
        let (manifest, run) = (self.manifest(run)?, run.clone());
        let (mut page, mut next) = (Vec::new().into_iter(), Some(numbers.start));
        let end = numbers.end.min(run.trials);
        Ok(std::iter::from_fn(move || {
            if page.len() == 0 {
                let first = next.take().filter(|&first| first < end)?;
                let read = |connection: &mut dyn Connection| {
                    connection.reading(|connection| trials::page(connection, &run, &manifest, first..end))
                };
                match self.persist(read) {
                    Ok(trials) => {
                        next = trials.get(trials::PAGE - 1).map(|last| last.number + 1);
                        page = trials.into_iter();
                    }
                    Err(error) => return Some(Err(error)),
                }
            }
            page.next().map(Ok)
        }))
    }

    /// Does an operation, which must be safe to repeat, until it works, fails for good or patience runs out.
    fn persist<T>(&mut self, operation: impl Fn(&mut dyn Connection) -> Attempt<T>) -> Result<T> {
        let (mut waiting_since, mut pause) = (None, FIRST_PAUSE);
        loop {
            let error = match self.attempt(&operation) {
                Ok(result) => return Ok(result),
                Err(Fault::Lasting(error)) => return Err(self.database.blame(error)),
                Err(Fault::Passing(error)) => self.database.blame(error),
            };
            let since = waiting_since.get_or_insert_with(|| {
                (self.on_wait)(&error);
                Instant::now()
            });
            if since.elapsed() >= self.patience {
                return Err(error);
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// A failure drops the connection, and with it any transaction left open.
    fn attempt<T>(&mut self, operation: impl Fn(&mut dyn Connection) -> Attempt<T>) -> Attempt<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.database.connect(Opening::Existing)?,
        };
        let result = operation(&mut *connection)?;
        self.connection = Some(connection);
        Ok(result)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("database", &self.database).finish_non_exhaustive()
    }
}
