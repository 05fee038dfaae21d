//! Lets one thread at a time do some work. One that is cancelled stops waiting.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::Cancel;

/// How often a thread that waits looks for a cancellation.
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct WorkLock {
    is_taken: Mutex<bool>,
    freed: Condvar,
}

/// A hold on the lock, which ends when it is dropped.
pub(super) struct WorkGuard<'a>(&'a WorkLock);

impl WorkLock {
    /// `None` if the cancellation comes first.
    pub fn wait(&self, cancel: &Cancel) -> Option<WorkGuard<'_>> {
        let mut is_taken = self.is_taken.lock().unwrap_or_else(PoisonError::into_inner);
        while !cancel.is_cancelled() {
            if !std::mem::replace(&mut *is_taken, true) {
                return Some(WorkGuard(self));
            }
            is_taken =
                self.freed.wait_timeout(is_taken, BETWEEN_LOOKS).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

impl Drop for WorkGuard<'_> {
    fn drop(&mut self) {
        *self.0.is_taken.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_wait_ends_at_once_and_another_gets_the_next_turn() {
        let (turns, cancel) = (WorkLock::default(), Cancel::new());
        let first = turns.wait(&Cancel::new());
        std::thread::scope(|scope| {
            let patient = scope.spawn(|| turns.wait(&Cancel::new()).is_some());
            let cancelled = scope.spawn(|| turns.wait(&cancel).is_some());
            cancel.cancel();
            assert!(!cancelled.join().unwrap() && !patient.is_finished());
            drop(first);
            assert!(patient.join().unwrap());
        });
    }
}
