//! The node's log, on standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

const BETWEEN_REPEATS: Duration = Duration::from_secs(10);

/// A closed log is no reason to stop planning.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", hillwise::printable(&line.to_string()));
}

pub fn warn(line: impl Display) {
    say(format_args!("warning: {line}"));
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
