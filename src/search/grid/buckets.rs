//! A priority queue of small whole numbers: a ring of unordered buckets (Dial, 1969).

/// A cell in the queue, with the best label for which this entry stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub node: u32,
    pub label: u32,
}

#[derive(Default)]
pub(super) struct Buckets {
    /// The ring's length is a power of two, and more than `high − low`.
    ring: Vec<Vec<Entry>>,
    /// No entry lies outside these buckets.
    low: u32,
    high: u32,
}

impl Buckets {
    /// Empties the queue, and readies it for entries near `bucket`.
    pub fn reset(&mut self, bucket: u32) {
        self.ring.resize_with(self.ring.len().max(16), Vec::new);
        let mask = self.ring.len() - 1;
        (self.low..=self.high).for_each(|bucket| self.ring[bucket as usize & mask].clear());
        (self.low, self.high) = (bucket, bucket);
    }

    /// Puts each node, with its label, in its bucket.
    #[inline(always)]
    pub fn extend(&mut self, buckets: &[u32], nodes: &[u32], labels: &[u32]) {
        let (low, high) =
            buckets.iter().fold((self.low, self.high), |(low, high), &b| (low.min(b), high.max(b)));
        if (high - low) as usize >= self.ring.len() {
            self.grow(((high - low) as usize + 1).next_power_of_two());
        }
        (self.low, self.high) = (low, high);
        let ring = &mut self.ring[..];
        let mask = ring.len().checked_sub(1).expect("the ring has buckets");
        for ((&bucket, &node), &label) in buckets.iter().zip(nodes).zip(labels) {
            ring[bucket as usize & mask].push(Entry { node, label });
        }
    }

    /// Swaps the lowest bucket that is not empty into `entries`, and returns its number.
    #[inline]
    pub fn pop(&mut self, entries: &mut Vec<Entry>) -> Option<u32> {
        let mask = self.ring.len() - 1;
        self.low = (self.low..=self.high).find(|&bucket| !self.ring[bucket as usize & mask].is_empty())?;
        entries.clear();
        std::mem::swap(entries, &mut self.ring[self.low as usize & mask]);
        Some(self.low)
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let mut old = std::mem::replace(&mut self.ring, vec![Vec::new(); len]);
        let mask = old.len() - 1;
        for bucket in self.low as usize..=self.high as usize {
            self.ring[bucket & (len - 1)] = std::mem::take(&mut old[bucket & mask]);
        }
    }
}
