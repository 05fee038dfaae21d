//! A planner that is a program of its own: it reads a request on each line, and writes its answer on one.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};
use tempfile::TempDir;

use super::process::Process;
use super::reply::Reply;
use super::{Answer, Planner, Task};
use crate::batch::Input;
use crate::batch::hashed::of_file;
use crate::export::arrays::write_array;
use crate::{Error, ErrorKind, NavMesh, Result};

/// How long a new process has to read its first request, outside its time limit.
const TO_START: Duration = Duration::from_secs(60);

/// A [`Planner`] that speaks JSON lines, as `docs/own-planner.md` lays down.
///
/// Each thread of a run gets a process of its own, which lasts from one trial to the next. One that hangs, ends or
/// writes anything but its answer is ended, and another is started for the next trial.
#[derive(Debug)]
pub struct Program {
    words: Vec<OsString>,
    inputs: Vec<Input>,
    idle: Mutex<Vec<Process>>,
    /// Whether one has used up its time to start. No other gets any.
    never_reads: AtomicBool,
    /// For the terrains that are in use.
    arrays: Mutex<Vec<Arc<Arrays>>>,
}

/// A navmesh as NumPy files.
#[derive(Debug)]
struct Arrays {
    terrain: usize,
    mesh: NavMesh,
    paths: Value,
    _folder: TempDir,
}

impl Program {
    /// Starts a program, given as its name and its arguments. No shell reads them.
    ///
    /// # Errors
    /// If it cannot be started.
    pub fn start(words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let Some(name) = words.first().map(|name| name.to_string_lossy()) else {
            return Err(Error::input("the planner's command is empty").fix("Name a program."));
        };
        let first = Process::start(&words).map_err(|error| {
            Error::new(ErrorKind::Io, format!("the planner `{name}` cannot be started: {error}")).fix(
                "Give a program that is on the PATH, or its path, as in `python3 planner.py` or `./planner`.",
            )
        })?;
        // Results are shared, and arguments may hold a secret or the names of folders, so only their hash is kept.
        let shown = Path::new(&*name).file_name().unwrap_or_default().to_string_lossy();
        let mut inputs = vec![Input::of_planner(&format!("the command of {shown}"), &format!("{words:?}"))];
        for word in &words {
            inputs.extend(of_file(Input::PLANNER, word.as_ref())?);
        }
        Ok(Self {
            words,
            inputs,
            idle: vec![first].into(),
            never_reads: false.into(),
            arrays: Mutex::default(),
        })
    }

    fn arrays(&self, task: &Task) -> io::Result<Arc<Arrays>> {
        let mut kept = self.arrays.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|arrays| arrays.terrain.abs_diff(task.terrain) < 2);
        if let Some(arrays) = kept.iter().find(|arrays| arrays.mesh.is_clone_of(&task.mesh)) {
            return Ok(Arc::clone(arrays));
        }
        let arrays = Arc::new(Arrays::write(task)?);
        kept.push(Arc::clone(&arrays));
        Ok(arrays)
    }
}

impl Planner for Program {
    fn plan(&self, task: &Task) -> Answer {
        let arrays =
            self.arrays(task).map_err(|error| format!("its map cannot be written to TMPDIR: {error}"))?;
        let mut request = task.to_json();
        request["arrays"] = arrays.paths.clone();
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut process = idle.map_or_else(|| Process::start(&self.words), Ok)?;
        task.restart_clock();
        let to_start = if self.never_reads.load(Relaxed) { Duration::ZERO } else { TO_START };
        let line = process.ask(&request, task, to_start).inspect_err(|_| {
            self.never_reads.fetch_or(task.is_cancelled() && !process.has_read, Relaxed);
            process.kill();
        })?;
        task.report_time_ms(1e3 * task.elapsed().as_secs_f64());
        // After any other line, the next that it writes might be the answer to this request.
        if Reply::parse(&line).is_ok_and(|reply| reply.check_is_for(task.trial).is_ok()) {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(process);
        } else {
            process.kill();
        }
        task.read_reply(&line)
    }

    fn inputs(&self) -> Vec<Input> {
        self.inputs.clone()
    }
}

impl Arrays {
    fn write(task: &Task) -> io::Result<Self> {
        let (mesh, terrain) = (&task.mesh, task.mesh.terrain());
        let (folder, mut paths) = (tempfile::tempdir()?, Map::new());
        let mut add = |name: &str, value: &(dyn Fn(crate::Cell) -> Option<f64> + Sync)| {
            let path = folder.path().join(name).with_extension("npy");
            let mut out = io::BufWriter::new(std::fs::File::create(&path)?);
            paths.insert(name.to_owned(), path.to_string_lossy().into());
            write_array(&terrain.grid, value, &mut out).and_then(|()| out.flush())
        };
        add("heights_m", &|cell| terrain.height_m(cell))?;
        add("passable", &|cell| Some(u8::from(mesh.is_passable(cell)).into()))?;
        for (kind, _) in terrain.layer_ranges() {
            add(kind.name(), &|cell| terrain.layer(kind, cell))?;
        }
        Ok(Self { terrain: task.terrain, mesh: mesh.clone(), paths: paths.into(), _folder: folder })
    }
}
