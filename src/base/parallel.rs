//! Work that runs on all cores where the `parallel` feature is on.

#[cfg(feature = "parallel")]
thread_local! {
    static IS_ALONE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// From now on this thread does all of its own work. For one of a set of threads that already fill the cores.
#[cfg(feature = "batch")]
pub(crate) fn work_alone() {
    IS_ALONE.set(true);
}

/// How many threads may share this one's work.
pub(crate) fn threads() -> usize {
    #[cfg(feature = "parallel")]
    if !IS_ALONE.get() {
        return rayon::current_num_threads();
    }
    1
}

/// Does work that is shared out many times, on a thread of the pool. From there, each time costs microseconds.
pub(crate) fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    if threads() > 1 {
        return rayon::scope(|_| work());
    }
    work()
}

/// Calls `work(scratch, index, chunk)` for each `chunk_len` items of `items`, in any order.
pub(crate) fn for_each_chunk<T: Send, Scratch: Default>(
    items: &mut [T],
    chunk_len: usize,
    work: impl Fn(&mut Scratch, usize, &mut [T]) + Sync,
) {
    #[cfg(feature = "parallel")]
    if items.len() > chunk_len && threads() > 1 {
        use rayon::prelude::*;
        let chunks = items.par_chunks_mut(chunk_len).enumerate();
        return chunks.for_each_init(Scratch::default, |scratch, (index, chunk)| work(scratch, index, chunk));
    }
    let mut scratch = Scratch::default();
    for (index, chunk) in items.chunks_mut(chunk_len).enumerate() {
        work(&mut scratch, index, chunk);
    }
}

/// Calls `work(state, item)` for each item. Each of `states` serves one thread, which takes the next item when it is free.
pub(crate) fn share<T: Send, State: Send>(
    items: impl Iterator<Item = T> + Send,
    states: &mut [State],
    work: impl Fn(&mut State, T) + Sync,
) {
    let items = std::sync::Mutex::new(items);
    let next = || items.lock().unwrap_or_else(std::sync::PoisonError::into_inner).next();
    for_each_chunk(states, 1, |(): &mut (), _, state| {
        while let Some(item) = next() {
            work(&mut state[0], item);
        }
    });
}

/// Does two things, perhaps at once.
pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if threads() > 1 {
        return rayon::join(first, second);
    }
    (first(), second())
}

/// The results of `work(scratch, index)` for each index below `count`, in order.
pub(crate) fn map<T: Send, Scratch: Default>(
    count: usize,
    work: impl Fn(&mut Scratch, usize) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
    for_each_chunk(&mut results, 1, |scratch, index, result| result[0] = Some(work(scratch, index)));
    results.into_iter().flatten().collect()
}
