//! Ctrl-C. While a search runs, the first cancels it and its result is still delivered. Any other ends the
//! program.

use super::console;
use crate::Cancel;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Runs a search that watches the flag given to it. It may be called once.
pub fn cancellable<T>(search: impl FnOnce(&Cancel) -> T) -> T {
    let cancel = Cancel::new();
    let flag = cancel.clone();
    // Where no handler can be set, Ctrl-C ends the program as it always does.
    let _ = ctrlc::set_handler(move || {
        if flag.is_cancelled() {
            std::process::exit(INTERRUPTED);
        }
        flag.cancel();
        console::note("Stopping the search. Press Ctrl-C again to quit at once.");
    });
    let result = search(&cancel);
    // With nothing left to cancel, the next Ctrl-C quits.
    cancel.cancel();
    result
}

/// Starts to listen for Ctrl-C, and returns what waits for it. It may be called once.
pub fn awaited() -> impl FnOnce() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let handler = sender.clone();
    // Where no handler can be set, the wait goes on until Ctrl-C ends the program as it always does.
    let _ = ctrlc::set_handler(move || {
        if handler.send(()).is_err() {
            std::process::exit(INTERRUPTED);
        }
    });
    move || {
        let _ = receiver.recv();
        drop(sender);
    }
}
