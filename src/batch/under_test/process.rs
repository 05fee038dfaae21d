//! One process of a planner's program: its lines, its end, and the end of all that it has started.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use serde_json::Value;

use super::{Nonsense, Task};

const MOST_LINE_BYTES: u64 = 64 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);
/// How long a program has to end by itself, once its input or its output is closed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    requests: Option<ChildStdin>,
    lines: Receiver<io::Result<String>>,
    /// Whether it has read a request.
    pub has_read: bool,
    /// Once it has been waited for, its number may be another's.
    status: Option<ExitStatus>,
}

impl Process {
    pub fn start(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In a group of its own, all that a wrapper starts can be ended with it.
        #[cfg(target_os = "linux")]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (mut out, (sender, lines)) =
            (BufReader::new(child.stdout.take().expect("it is piped")), mpsc::sync_channel(0));
        let process = Self { requests: child.stdin.take(), child, lines, has_read: false, status: None };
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

    /// The next line that it writes after a request. For up to `to_start`, the clock waits until it first reads.
    pub fn ask(
        &mut self,
        request: &Value,
        task: &Task,
        to_start: Duration,
    ) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
        // A program that does not read must not block this thread, and one that has ended is found out below.
        let (mut requests, text) =
            (self.requests.take().expect("it has answered every request"), format!("{request}\n"));
        let write = move || requests.write_all(text.as_bytes()).map(|()| requests);
        let (mut writer, began, mut line) =
            (Some(std::thread::Builder::new().spawn(write)?), Instant::now(), None);
        let mut ended = None;
        while !task.is_cancelled() {
            if let Some(writer) = writer.take_if(|writer| writer.is_finished()) {
                self.requests = writer.join().ok().and_then(io::Result::ok);
            }
            self.has_read = self.has_read || self.requests.as_ref().is_some_and(is_drained);
            if !self.has_read && began.elapsed() < to_start {
                task.restart_clock();
            }
            match line.take().map_or_else(|| self.lines.recv_timeout(BETWEEN_LOOKS), Ok) {
                Ok(Err(error)) => return Err(Nonsense(error.to_string()).into()),
                Ok(Ok(text)) if writer.is_none() => {
                    return self.requests.as_ref().map(|_| text).ok_or_else(|| self.ending().into());
                }
                Ok(early) => {
                    line = Some(early);
                    std::thread::yield_now();
                }
                // What it has started may hold its output open, and its last line may still be on the way.
                Err(RecvTimeoutError::Timeout)
                    if !self.has_ended() || ended.get_or_insert_with(Instant::now).elapsed() < GRACE / 5 => {}
                Err(_) => return Err(self.ending().into()),
            }
        }
        Err("it was stopped".into())
    }

    /// Says how it ended, once it has closed its input or its output.
    fn ending(&mut self) -> String {
        let has_ended = self.wait();
        self.kill();
        self.status.filter(|_| has_ended).map_or_else(
            || "it closed its input or its output".to_owned(),
            |status| format!("it ended with {status}"),
        )
    }

    fn wait(&mut self) -> bool {
        let began = Instant::now();
        while !self.has_ended() && began.elapsed() < GRACE {
            std::thread::sleep(BETWEEN_LOOKS);
        }
        self.has_ended()
    }

    /// It keeps its number, so that its group can still be ended.
    #[cfg(target_os = "linux")]
    fn has_ended(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        self.status.is_some()
            || !matches!(
                rustix::process::waitid(WaitId::Pid(Pid::from_child(&self.child)), options),
                Ok(None)
            )
    }

    #[cfg(not(target_os = "linux"))]
    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn kill(&mut self) {
        if self.status.is_none() {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.kill();
            self.status = Some(self.child.wait().unwrap_or_default());
        }
    }
}

/// Whether all that was written to a pipe has been read, as far as can be told.
#[cfg(target_os = "linux")]
fn is_drained(pipe: &ChildStdin) -> bool {
    !rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}

#[cfg(not(target_os = "linux"))]
fn is_drained(_: &ChildStdin) -> bool {
    true
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        self.wait();
        self.kill();
    }
}
