//! Results go to standard output and all else to standard error. `println!` would panic on a closed pipe.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};

use super::status::Result;
use crate::printable;

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Prints a result, ending in one newline.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    delivered(writeln!(out, "{}", printable(text.trim_end())).and_then(|()| out.flush()))
}

/// A reader that has gone, as `head` does, has had all that it wanted. A full disk is an error.
pub fn delivered(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output cannot be written: {error}. Check where it leads.").into())
        }
        _ => Ok(()),
    }
}

/// Prints a line on standard error.
pub fn note(text: impl Display) {
    // If that fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Prints a warning, and keeps it for the result.
pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
    WARNINGS.with_borrow_mut(|all| all.push(text.to_string()));
}

/// Every warning that this thread has printed since it last asked.
pub fn take_warnings() -> Vec<String> {
    WARNINGS.take()
}
