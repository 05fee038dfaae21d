//! The node's log, on standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use clap::ValueEnum;

const BETWEEN_REPEATS: Duration = Duration::from_secs(10);

/// ROS's levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Level {
    Debug,
    #[default]
    #[value(alias = "unset")]
    Info,
    Warn,
    Error,
    Fatal,
}

static LEAST: OnceLock<Level> = OnceLock::new();

/// Hides what is below a level. Only the first call counts.
pub fn set_level(least: Level) {
    let _ = LEAST.set(least);
}

/// A closed log is no reason to stop planning.
fn write(level: Level, line: impl Display) {
    if level >= LEAST.get().copied().unwrap_or_default() {
        let _ = writeln!(std::io::stderr(), "{}", hillwise::printable(&line.to_string()));
    }
}

pub fn debug(line: impl Display) {
    write(Level::Debug, line);
}

pub fn say(line: impl Display) {
    write(Level::Info, line);
}

pub fn warn(line: impl Display) {
    write(Level::Warn, format_args!("warning: {line}"));
}

pub fn fatal(line: impl Display) {
    write(Level::Fatal, format_args!("error: {line}"));
}

/// Warnings about topics. A sensor repeats its fault many times a second, so each topic's are rationed.
#[derive(Default)]
pub struct Complaints(HashMap<&'static str, Instant>);

impl Complaints {
    pub fn warn(&mut self, topic: &'static str, fault: impl Display) {
        if self.0.get(topic).is_none_or(|last| last.elapsed() >= BETWEEN_REPEATS) {
            self.0.insert(topic, Instant::now());
            warn(format_args!("{topic}: {fault}"));
        }
    }
}
