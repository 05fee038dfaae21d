//! What every call shares: work away from the GIL, Ctrl-C, exceptions, arrays and pickles.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use hillwise::embed::Snapshot;
use hillwise::{Cancel, ErrorKind, Limits};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes};

pyo3::import_exception!(hillwise._errors, Error);
pyo3::import_exception!(hillwise._errors, InputError);
pyo3::import_exception!(hillwise._errors, FileError);
pyo3::import_exception!(hillwise._errors, TooLargeError);

/// How often a call that waits looks for a signal.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// The stack size of a program's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Bytes that become a `bytearray`, which NumPy can use as it is.
pub struct Buffer(pub Vec<u8>);

impl<'py> IntoPyObject<'py> for Buffer {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyByteArray::new_with(py, self.0.len(), |bytes| {
            bytes.copy_from_slice(&self.0);
            Ok(())
        })
    }
}

/// Does `work` on another thread, while this one waits without the GIL. Ctrl-C raises at once and sets the
/// flag; work that does not watch the flag runs on to its end, unseen.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Cancel) -> hillwise::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, mut receiver)) = (Cancel::new(), mpsc::channel());
    let (flag, pool) = (cancel.clone(), pool_after_fork()?);
    let job = move || {
        let done = catch_unwind(AssertUnwindSafe(|| match pool {
            Some(pool) => pool.install(|| work(&flag)),
            None => work(&flag),
        }));
        let _ = sender.send(done);
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(job).map_err(|error| no_thread(&error))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(BETWEEN_LOOKS)) {
            Ok(Ok(done)) => return done.map_err(|error| exception(&error)),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| cancel.cancel())?,
            _ => return Err(Error::new_err("Hillwise has a bug: see standard error. Please report it.")),
        }
    }
}

/// The threads of Rayon's global pool are gone in a forked child, which would wait for them for ever.
fn pool_after_fork() -> PyResult<Option<rayon::ThreadPool>> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    let is_forked = *OWNER.get_or_init(std::process::id) != std::process::id();
    let pool = || rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    is_forked.then(pool).transpose().map_err(|error| no_thread(&error))
}

fn no_thread(error: &dyn std::error::Error) -> PyErr {
    TooLargeError::new_err(format!("a thread cannot be started: {error}. Make fewer calls at once."))
}

pub fn exception(error: &hillwise::Error) -> PyErr {
    let message = error.clone().naming_settings(keyword).to_string();
    match error.kind() {
        ErrorKind::Io => FileError::new_err(message),
        ErrorKind::TooLarge => TooLargeError::new_err(message),
        _ => InputError::new_err(message),
    }
}

/// A setting as a keyword. A dotted key is an entry of a dict.
fn keyword(key: &str, value: Option<&str>) -> String {
    let (name, entry) = key.split_once('.').map_or((key, None), |(name, entry)| (name, Some(entry)));
    let value = value.map(|value| match value {
        "true" => "True",
        "nan" => "math.nan",
        other => other,
    });
    let Some(entry) = entry else { return value.map_or(name.to_owned(), |value| format!("{name}={value}")) };
    let entries: Vec<_> =
        if entry.starts_with('\'') { vec![&entry[1..entry.len() - 1]] } else { entry.split('.').collect() };
    let nested = entries
        .iter()
        .rfold(value.unwrap_or("...").to_owned(), |inner, entry| format!("{{{entry:?}: {inner}}}"));
    format!("{name}={nested}")
}

pub fn parse<T: FromStr<Err = hillwise::Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(|error| exception(&error))
}

/// Python has checked that neither is negative.
pub fn limits((time_s, memory_mib): (f64, f64)) -> Limits {
    Limits::new()
        .time(Duration::try_from_secs_f64(time_s).unwrap_or(Duration::MAX))
        .memory_bytes((memory_mib * f64::from(1 << 20)) as usize)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The snapshot of what `value` gives.
pub fn dump<T: Snapshot>(
    py: Python<'_>,
    value: impl FnOnce() -> hillwise::Result<T> + Send + 'static,
) -> PyResult<Bound<'_, PyBytes>> {
    let bytes = run(py, |_| Ok(value()?.snapshot()))?;
    PyBytes::new_with(py, bytes.len(), |room| {
        room.copy_from_slice(&bytes);
        Ok(())
    })
}

pub fn load<T: Snapshot + Send + 'static>(py: Python, snapshot: PyBackedBytes) -> PyResult<T> {
    run(py, move |_| T::restore(&snapshot))
}

pub fn is_named(path: &std::path::Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
