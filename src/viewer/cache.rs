//! Keeps the values that were last used, within a bound on their memory.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const MOST_ENTRIES: usize = 32;
/// So many entries are kept whatever their size.
const LEAST_ENTRIES: usize = 2;

pub(super) struct Cache<K, V> {
    most_bytes: usize,
    /// The last used is last.
    entries: Mutex<Vec<Entry<K, V>>>,
}

struct Entry<K, V> {
    key: K,
    bytes: usize,
    value: Arc<OnceLock<V>>,
}

impl<K: PartialEq, V: Clone> Cache<K, V> {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, entries: Mutex::default() }
    }

    /// The value of a key, which takes about so many bytes. Of those who ask at once, one makes it and the rest
    /// wait. Other keys are not held up.
    pub fn get_or_make(&self, key: K, bytes: usize, make: impl FnOnce() -> V) -> V {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().position(|entry| entry.key == key);
        let entry =
            known.map_or_else(|| Entry { key, bytes, value: Arc::default() }, |index| entries.remove(index));
        let value = Arc::clone(&entry.value);
        entries.push(entry);
        while entries.len() > MOST_ENTRIES
            || (entries.len() > LEAST_ENTRIES
                && entries.iter().map(|entry| entry.bytes).sum::<usize>() > self.most_bytes)
        {
            entries.remove(0);
        }
        drop(entries);
        value.get_or_init(make).clone()
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let index = entries.iter().position(|entry| entry.key == *key)?;
        entries[index..].rotate_left(1);
        entries.last()?.value.get().cloned()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    #[test]
    fn the_value_that_was_used_longest_ago_goes_first() {
        let cache = Cache::new(30);
        for key in [1, 2, 3, 1, 4] {
            cache.get_or_make(key, 10, || key);
        }
        assert_eq!([1, 2, 3, 4].map(|key| cache.get(&key)), [Some(1), None, Some(3), Some(4)]);
        cache.get_or_make(5, 1000, || 5);
        assert_eq!([1, 3, 4, 5].map(|key| cache.get(&key)), [None, None, Some(4), Some(5)]);
    }

    #[test]
    fn askers_share_one_making_which_holds_up_no_other_key() {
        let (cache, calls) = (Cache::new(100), AtomicU32::new(0));
        let make = || calls.fetch_add(1, Ordering::Relaxed) + cache.get_or_make("other", 1, || 7);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(cache.get_or_make("key", 1, make), 7));
            }
        });
        assert_eq!(calls.into_inner(), 1);
    }
}
