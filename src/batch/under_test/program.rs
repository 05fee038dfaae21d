//! A planner that is a program of its own: it reads a request on each line, and writes its answer on one.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use tempfile::TempDir;

use super::reply::Reply;
use super::{Answer, Nonsense, Planner, Task};
use crate::batch::Input;
use crate::batch::hashed::of_file;
use crate::export::arrays::write_array;
use crate::{Error, ErrorKind, NavMesh, Result};

const MOST_LINE_BYTES: u64 = 64 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
/// How long a program has to end by itself, once its input or its output is closed.
const GRACE: Duration = Duration::from_millis(500);

/// A [`Planner`] that speaks JSON lines, as `docs/own-planner.md` lays down.
///
/// Each thread of a run gets a process of its own, which lasts from one trial to the next. One that hangs, ends or
/// writes anything but its answer is ended, and another is started for the next trial.
#[derive(Debug)]
pub struct Program {
    words: Vec<OsString>,
    inputs: Vec<Input>,
    idle: Mutex<Vec<Process>>,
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

#[derive(Debug)]
struct Process {
    child: Child,
    requests: Option<ChildStdin>,
    lines: Receiver<io::Result<String>>,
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
        Ok(Self { words, inputs, idle: vec![first].into(), arrays: Mutex::default() })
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
        let line = process.ask(&request, task).inspect_err(|_| process.kill())?;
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

impl Process {
    fn start(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In a group of its own, all that a wrapper starts can be ended with it.
        #[cfg(target_os = "linux")]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (mut out, (sender, lines)) =
            (BufReader::new(child.stdout.take().expect("it is piped")), mpsc::sync_channel(0));
        let process = Self { requests: child.stdin.take(), child, lines };
        std::thread::Builder::new().spawn(move || {
            loop {
                let mut line = String::new();
                match out.by_ref().take(MOST_LINE_BYTES).read_line(&mut line) {
                    Ok(0) => return,
                    Ok(_) if line.trim().is_empty() => {}
                    read => {
                        if sender.send(read.map(|_| line)).is_err() {
                            return;
                        }
                    }
                }
            }
        })?;
        Ok(process)
    }

    /// The next line that it writes after a request.
    fn ask(
        &mut self,
        request: &Value,
        task: &Task,
    ) -> std::result::Result<String, Box<dyn std::error::Error + Send + Sync>> {
        // A program that does not read must not block this thread, and one that has ended is found out below.
        let (mut requests, text) =
            (self.requests.take().expect("it has answered every request"), format!("{request}\n"));
        let writer = std::thread::Builder::new()
            .spawn(move || requests.write_all(text.as_bytes()).map(|()| requests))?;
        let mut line = None;
        while !task.is_cancelled() {
            match line.take().map_or_else(|| self.lines.recv_timeout(BETWEEN_LOOKS), Ok) {
                Ok(Err(error)) => return Err(Nonsense(error.to_string()).into()),
                Ok(Ok(text)) if writer.is_finished() => {
                    self.requests = writer.join().ok().and_then(io::Result::ok);
                    return self.requests.as_ref().map(|_| text).ok_or_else(|| self.ending().into());
                }
                Ok(early) => {
                    line = Some(early);
                    std::thread::yield_now();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.ending().into()),
            }
        }
        Err("it was stopped".into())
    }

    /// Says how it ended, once it has closed its input or its output.
    fn ending(&mut self) -> String {
        self.wait().map_or_else(
            || "it closed its input or its output".to_owned(),
            |status| format!("it ended with {status}"),
        )
    }

    fn wait(&mut self) -> Option<std::process::ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < GRACE => std::thread::sleep(BETWEEN_LOOKS),
                status => return status.ok().flatten(),
            }
        }
    }

    fn kill(&mut self) {
        // Once the process has been waited for, its number may be another's.
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.child),
                rustix::process::Signal::KILL,
            );
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        self.wait();
        self.kill();
    }
}
