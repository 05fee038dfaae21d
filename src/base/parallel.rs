//! Work that runs on all cores where the `parallel` feature is on.

/// Calls `work(scratch, index, chunk)` for each `chunk_len` items of `items`, in any order.
pub(crate) fn for_each_chunk<T: Send, Scratch: Default>(
    items: &mut [T],
    chunk_len: usize,
    work: impl Fn(&mut Scratch, usize, &mut [T]) + Sync,
) {
    #[cfg(feature = "parallel")]
    if items.len() > chunk_len && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let chunks = items.par_chunks_mut(chunk_len).enumerate();
        return chunks.for_each_init(Scratch::default, |scratch, (index, chunk)| work(scratch, index, chunk));
    }
    let mut scratch = Scratch::default();
    for (index, chunk) in items.chunks_mut(chunk_len).enumerate() {
        work(&mut scratch, index, chunk);
    }
}

/// Does two things, perhaps at once.
pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(first, second);
    #[cfg(not(feature = "parallel"))]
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
