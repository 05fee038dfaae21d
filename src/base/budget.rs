//! The one way to stop any search: a limit on time, work or memory, or a cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;

use crate::Cause;

/// The clock is read once for this many cells or labels.
const BETWEEN_LOOKS: u64 = 2048;

/// Labels and bounds of up to this size are taken to fit, without asking the system.
const SURE_BYTES: usize = 4 << 20;

/// Stops searches from another thread. Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that watches this flag end within moments.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// When to give up on a question. A plan then has the best route so far, with its proved gap, or else
/// is [`Outcome::Undecided`](crate::Outcome::Undecided).
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) time: Duration,
    pub(crate) work: u64,
    pub(crate) memory_bytes: usize,
    cancel: Option<Cancel>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), work: u64::MAX, memory_bytes: 768 << 20, cancel: None }
    }
}

impl Limits {
    /// 60 seconds, any amount of work, and 768 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// The longest that the whole question may take; [`Duration::MAX`] for no limit.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = time;
        self
    }

    /// The most cells and labels to expand. Unlike time, this stops a search at the same point on any machine.
    pub fn work(mut self, expanded: u64) -> Self {
        self.work = expanded;
        self
    }

    /// The most memory for labels and bounds, beyond the few bytes a cell that every search takes.
    pub fn memory_bytes(mut self, bytes: usize) -> Self {
        self.memory_bytes = bytes;
        self
    }

    /// What is left of them after some time has been spent.
    pub fn after(self, spent: Duration) -> Self {
        Self { time: self.time.saturating_sub(spent), ..self }
    }

    /// A flag to watch.
    pub fn cancel(mut self, cancel: &Cancel) -> Self {
        self.cancel = Some(cancel.clone());
        self
    }
}

/// The work done on one question, and what is left of its limits.
#[derive(Debug)]
pub(crate) struct Budget {
    pub limits: Limits,
    /// Cells and labels taken from queues so far.
    pub expanded: u64,
    deadline: Option<Instant>,
    next_look: u64,
    trace: Option<Box<Trace>>,
    /// The size of labels and bounds for which the system is known to have room.
    room_bytes: AtomicUsize,
}

/// The nodes that were expanded, each once, in order.
#[derive(Debug, Default)]
struct Trace {
    nodes: Vec<u32>,
    has: FixedBitSet,
    /// The low bits of an index that tell a cell's headings apart.
    heading_bits: u32,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            expanded: 0,
            deadline: Instant::now().checked_add(limits.time),
            next_look: 0,
            trace: None,
            room_bytes: AtomicUsize::new(SURE_BYTES),
        }
    }

    pub fn unlimited() -> Self {
        Self::new(&Limits::new().time(Duration::MAX))
    }

    /// The budget's limits, with only the time that is left.
    pub fn limits_left(&self) -> Limits {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        self.limits.clone().time(left.unwrap_or(self.limits.time))
    }

    pub fn work_left(&self) -> u64 {
        self.limits.work.saturating_sub(self.expanded)
    }

    /// A budget for a part of the work that runs beside others: it has all that is left. Spend here what it expands.
    pub fn fork(&self) -> Self {
        Self { deadline: self.deadline, ..Self::new(&self.limits.clone().work(self.work_left())) }
    }

    /// Counts cells or labels, and now and then looks at the limits. Once it fails, it always does.
    #[inline]
    pub fn spend(&mut self, count: usize) -> Result<(), Cause> {
        self.expanded += count as u64;
        if self.expanded >= self.next_look { self.look() } else { Ok(()) }
    }

    /// Counts nodes as `spend` does, and tells anyone who watches of their indices.
    #[inline(always)]
    pub fn expand(
        &mut self,
        nodes: impl IntoIterator<Item = u32, IntoIter: ExactSizeIterator>,
    ) -> Result<(), Cause> {
        let mut nodes = nodes.into_iter();
        let count = nodes.len();
        if let Some(trace) = &mut self.trace {
            trace.note(&mut nodes);
        }
        self.spend(count)
    }

    /// Notes from now on which nodes are expanded.
    pub fn watch(&mut self) {
        self.trace = Some(Box::default());
    }

    pub fn is_watched(&self) -> bool {
        self.trace.is_some()
    }

    /// Ends the watch, and gives those nodes in order, each once.
    pub fn watched(&mut self) -> Vec<u32> {
        self.trace.take().map(|trace| trace.nodes).unwrap_or_default()
    }

    /// Does work that is no part of what a watcher came to see.
    pub fn unwatched<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let trace = self.trace.take();
        let done = work(self);
        self.trace = trace;
        done
    }

    /// Does work whose indices have a heading in their low bits. A watcher is told only their cells.
    pub fn by_cell<T>(&mut self, heading_bits: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        self.trace.iter_mut().for_each(|trace| trace.heading_bits = heading_bits);
        let done = work(self);
        self.trace.iter_mut().for_each(|trace| trace.heading_bits = 0);
        done
    }

    /// Looks at the limits now.
    #[cold]
    pub fn look(&mut self) -> Result<(), Cause> {
        self.next_look = 0;
        if self.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Cause::Cancelled);
        }
        if self.expanded > self.limits.work {
            return Err(Cause::WorkLimit);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Cause::TimeLimit);
        }
        self.next_look = (self.expanded + BETWEEN_LOOKS).min(self.limits.work.saturating_add(1));
        Ok(())
    }

    /// Fails if labels and bounds of this size are past the cap, or the system has no room for them to grow.
    pub fn hold(&self, bytes: usize) -> Result<(), Cause> {
        if bytes > self.room_bytes.load(Ordering::Relaxed) && bytes <= self.limits.memory_bytes {
            // A vector that grows takes twice its size while it still holds the old one.
            if super::available_bytes().is_some_and(|available| available < 3 * bytes as u64) {
                return Err(Cause::MemoryLimit);
            }
            self.room_bytes.store(bytes + bytes / 4, Ordering::Relaxed);
        }
        if bytes > self.limits.memory_bytes { Err(Cause::MemoryLimit) } else { Ok(()) }
    }
}

impl Trace {
    #[cold]
    fn note(&mut self, nodes: &mut dyn Iterator<Item = u32>) {
        // With headings, the indices of the first cell, which is padding, stand for a route's two ends.
        let bits = self.heading_bits;
        for node in nodes.map(|index| index >> bits).filter(|&node| node > 0 || bits == 0) {
            self.has.grow((node as usize + 1).next_power_of_two());
            self.nodes.extend((!self.has.put(node as usize)).then_some(node));
        }
    }
}
