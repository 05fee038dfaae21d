//! Hands out a run's trials in order, a few at a time, and never far ahead of those delivered.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use super::prepared_map::PreparedMap;
use crate::Result;

/// The most trials in a chunk.
const MOST_IN_CHUNK: u64 = 256;
/// How many trials may be under way or waiting for an earlier one, for each thread.
const AHEAD_A_THREAD: u64 = 8 * MOST_IN_CHUNK;

/// Prepared by the first thread that needs it, and dropped with its last chunk.
pub(super) type SharedStage<'a> = Arc<OnceLock<Result<PreparedMap<'a>>>>;

/// Consecutive trials on one terrain.
pub(super) struct Chunk<'a> {
    /// How many chunks come before it.
    pub place: u64,
    pub terrain: usize,
    pub stage: SharedStage<'a>,
    pub numbers: Range<u64>,
}

pub(super) struct Queue<'a> {
    /// The number of each terrain's first trial, then the number of all trials.
    firsts: &'a [u64],
    threads: u64,
    state: Mutex<State<'a>>,
    has_room: Condvar,
}

struct State<'a> {
    to_do: VecDeque<Range<u64>>,
    left: u64,
    chunks: u64,
    ahead: u64,
    current: Option<(usize, SharedStage<'a>)>,
}

impl<'a> Queue<'a> {
    /// No range of `to_do` is empty.
    pub fn new(to_do: Vec<Range<u64>>, firsts: &'a [u64], threads: usize) -> Self {
        let left = to_do.iter().map(|range| range.end - range.start).sum();
        let state = Mutex::new(State { to_do: to_do.into(), left, chunks: 0, ahead: 0, current: None });
        Self { firsts, threads: threads as u64, state, has_room: Condvar::new() }
    }

    /// Up to `wanted` trials, once there is room; `None` when none are left.
    pub fn take(&self, wanted: u64) -> Option<Chunk<'a>> {
        let is_full = |state: &mut State| {
            state.ahead >= AHEAD_A_THREAD * self.threads.max(4) && !state.to_do.is_empty()
        };
        let mut state =
            self.has_room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let next = state.to_do.pop_front()?;
        let terrain = self.firsts.partition_point(|&first| first <= next.start) - 1;
        // Chunks shrink towards the end, so that all threads finish together.
        let count = wanted.min(state.left / (4 * self.threads)).clamp(1, MOST_IN_CHUNK);
        let end = (next.start + count).min(next.end).min(self.firsts[terrain + 1]);
        if end < next.end {
            state.to_do.push_front(end..next.end);
        }
        state.left -= end - next.start;
        state.ahead += end - next.start;
        state.chunks += 1;
        state.current.take_if(|(current, _)| *current != terrain);
        let shared = Arc::clone(&state.current.get_or_insert_with(|| (terrain, Arc::default())).1);
        Some(Chunk { place: state.chunks - 1, terrain, stage: shared, numbers: next.start..end })
    }

    pub fn delivered(&self, trials: usize) {
        self.lock().ahead -= trials as u64;
        self.has_room.notify_all();
    }

    /// Hands out no more.
    pub fn close(&self) {
        self.lock().to_do.clear();
        self.has_room.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
