//! Dijkstra (1959) and A* (Hart, Nilsson and Raphael, 1968), a bucket at a time.
//!
//! Buckets are as wide as the cheapest move, so Dijkstra needs no order inside one. A* may find a better
//! way to a cell that it has expanded; it then expands it again, and stops only when the lowest bucket
//! starts above the goal's cost. Either way the goal's cost is the least. The time is linear in the
//! cells reached, as good as always.
//!
//! A bucket goes through a few short loops with no branch that depends on the map. A processor can
//! overlap many turns of those, which it cannot do for the usual one cell at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask32x8, u32x8};
use fearless_simd_macros::simd;

use super::buckets::{Buckets, Entry};
use super::halt::Halt;
use super::kernel::{Group, Kernel, is_varied, units};
use super::labels::{CLOSED, Labels, SOURCE};
use super::order::QueueOrder;
use super::scale::Scale;
use crate::base::{Budget, dispatch};

use crate::search::index::landmarks::Landmarks;
use crate::search::{Query, SearchDirection};
use crate::terrain::Node;
use crate::{Moves, NavMesh};

/// Cells expanded in one go: few enough that their surroundings stay in the first-level cache.
pub(super) const BATCH: usize = 64;
/// Room for every move from a batch, and for a whole vector written at the end. A power of two.
pub(super) const OFFERS: usize = 32 * BATCH;

#[derive(Default)]
pub(crate) struct BestFirst {
    pub labels: Labels,
    pub(super) queue: Buckets,
    pub(super) bucket: Vec<Entry>,
    pub(super) offers: Box<Offers>,
}

/// The working memory of one batch.
pub(super) struct Offers {
    /// For each cell of the batch: the labels that it offers its neighbours, and which are better.
    pub all: [[u32; 8]; BATCH],
    pub better: [u8; BATCH],
    /// The better ones in a row, with the labels that they challenge and the buckets that they go to.
    nodes: [u32; OFFERS],
    labels: [u32; OFFERS],
    rivals: [u32; OFFERS],
    buckets: [u32; OFFERS],
}

impl Default for Offers {
    fn default() -> Self {
        Self {
            all: [[0; 8]; BATCH],
            better: [0; BATCH],
            nodes: [0; OFFERS],
            labels: [0; OFFERS],
            rivals: [0; OFFERS],
            buckets: [0; OFFERS],
        }
    }
}

impl BestFirst {
    /// Returns the shifted cost up to which Dijkstra's labels are final.
    pub fn run(
        &mut self,
        mesh: &NavMesh,
        query: &Query,
        scale: &Scale,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<f64, Halt> {
        let mut outcome = Err(Halt::Impatient);
        for order in QueueOrder::attempts(mesh, query, scale, landmarks) {
            if outcome == Err(Halt::Impatient) {
                self.labels.start(mesh.terrain().grid.plane_len(), query.source);
                outcome = dispatch!(mesh.level(), simd => if is_varied(mesh) {
                    search::<_, true>(simd, self, mesh, query, scale, &order, budget)
                } else {
                    search::<_, false>(simd, self, mesh, query, scale, &order, budget)
                });
            }
        }
        outcome
    }

    /// Copies to `live` the entries of a batch that still stand for their cells, each with its cell's
    /// label; returns how many.
    #[inline(always)]
    fn sift(labels: &mut Labels, batch: &[Entry], live: &mut [Entry; BATCH], closes: bool) -> usize {
        let (plane, mut current) = (&mut labels.plane[..], 0_u64);
        for (index, (entry, slot)) in batch.iter().zip(live.iter_mut()).enumerate() {
            *slot = Entry { label: plane[entry.node as usize], ..*entry };
            current |= u64::from(slot.label <= entry.label) << index;
        }
        let live = keep(live, current);
        if closes {
            for entry in live {
                plane[entry.node as usize] |= CLOSED;
            }
        }
        live.len()
    }

    /// Writes each offer that is still better than its cell's label, and notes the label that it met.
    #[inline(always)]
    pub(super) fn accept(labels: &mut Labels, offers: &mut Offers, count: usize) {
        let plane = &mut labels.plane[..];
        // The last vector is filled up with offers that no cell takes. Its nodes are those of old offers.
        offers.labels[count..count + 8].fill(0);
        let vectors = offers.nodes.as_chunks::<8>().0.iter().zip(offers.labels.as_chunks::<8>().0);
        for ((&nodes, offered), rivals) in
            vectors.zip(offers.rivals.as_chunks_mut::<8>().0).take(count.div_ceil(8))
        {
            for lane in 0..8 {
                let label = &mut plane[nodes[lane] as usize];
                rivals[lane] = *label;
                *label = offered[lane].max(*label);
            }
        }
    }

    /// Queues the offers that were taken, while the bucket `current` is being expanded.
    ///
    /// An entry stands for its cell up to the best label that is still in its bucket. So a cell that
    /// already waits in the right bucket needs no second entry.
    #[inline(always)]
    pub(super) fn enqueue<S: Simd>(&mut self, simd: S, order: &QueueOrder, count: usize, current: u32) {
        let Self { labels, queue, offers, .. } = self;
        // Only a greedy search goes back to lower buckets, and then it cannot tell which cells still wait.
        let (lowest, waits_above) = if order.closes { (0, u32::MAX) } else { (current, current) };
        let (zero, mut kept) = (u32x8::splat(simd, 0), 0);
        for at in (0..count.min(OFFERS / 2)).step_by(8) {
            let nodes = u32x8::from_slice(simd, &offers.nodes[at..at + 8]);
            let offered = u32x8::from_slice(simd, &offers.labels[at..at + 8]);
            let rivals = u32x8::from_slice(simd, &offers.rivals[at..at + 8]);
            let mut keys = u32x8::splat(simd, SOURCE) - offered;
            if let Some(heuristic) = &order.heuristic {
                keys += heuristic.estimates(simd, nodes.to_array());
            }
            let buckets = keys >> order.width;
            let is_later = buckets.simd_gt(waits_above);
            let waits = is_later & buckets.simd_eq((keys + (offered - rivals)) >> order.width);
            let new = offered.simd_gt(rivals) & !waits;
            let best_labels = offered + is_later.select(keys & ((1 << order.width) - 1), zero);
            nodes.compress(new).store_slice(&mut offers.nodes[kept..kept + 8]);
            best_labels.compress(new).store_slice(&mut offers.labels[kept..kept + 8]);
            buckets.max(lowest).compress(new).store_slice(&mut offers.buckets[kept..kept + 8]);
            kept += new.to_bitmask().count_ones() as usize;
        }
        queue.extend(&offers.buckets[..kept], &offers.nodes[..kept], &offers.labels[..kept]);
        labels.touch(&offers.nodes[..kept]);
    }
}

#[simd]
fn search<S: Simd, const VARIED: bool>(
    simd: S,
    state: &mut BestFirst,
    mesh: &NavMesh,
    query: &Query,
    scale: &Scale,
    order: &QueueOrder,
    budget: &mut Budget,
) -> Result<f64, Halt> {
    let kernel = Kernel::new(simd, mesh, &query.metric, scale, query.flow);
    let last_expansion = budget.expanded.saturating_add(order.patience);
    let [near, knights] =
        if query.flow == SearchDirection::Forward { mesh.exit_planes() } else { mesh.entry_planes() };
    let mut goals = query.goals().map(|goals| goals.iter().peekable());
    let mut radius = f64::INFINITY;
    let source = query.source.0;
    let first = order.heuristic.as_ref().map_or(0, |heuristic| heuristic.estimates(simd, [source; 8])[0])
        >> order.width;

    state.queue.reset(first);
    state.queue.extend(&[first], &[source], &[SOURCE]);

    let mut live = [Entry::default(); BATCH];
    let mut entries = std::mem::take(&mut state.bucket);
    while let Some(bucket) = state.queue.pop(&mut entries) {
        if let Some(goals) = &mut goals {
            let floor = (bucket << order.width).min(scale.limit - 1);
            while goals.next_if(|&&goal| state.labels.cost(goal).is_some_and(|cost| cost <= floor)).is_some()
            {
            }
            if goals.peek().is_none() {
                radius = f64::from(floor) * scale.unit;
                break;
            }
        }
        // A cost is at most its key, so below this no move can take a label to within a bucket of zero.
        if (u64::from(bucket) + 1) << order.width >= u64::from(scale.limit) {
            return Err(Halt::Overflow);
        }
        if budget.expanded > last_expansion {
            return Err(Halt::Impatient);
        }
        for batch in entries.chunks(BATCH) {
            let mut count = BestFirst::sift(&mut state.labels, batch, &mut live, order.closes);
            if query.ceiling.is_finite() {
                let is_low = |entry: &Entry| {
                    query.is_under_ceiling(mesh, Node(entry.node), scale.least(SOURCE - entry.label))
                };
                let low =
                    live[..count].iter().rev().fold(0, |bits, entry| bits << 1 | u64::from(is_low(entry)));
                count = keep(&mut live, low).len();
            }
            let batch = &live[..count];
            let mut count = relax::<S, VARIED>(&kernel, Group::Near, near, batch, state, 0, order.margin);
            if mesh.moves() == Moves::Sixteen {
                count =
                    relax::<S, VARIED>(&kernel, Group::Knights, knights, batch, state, count, order.margin);
            }
            BestFirst::accept(&mut state.labels, &mut state.offers, count);
            state.enqueue(simd, order, count, bucket);
            budget.expand(batch.iter().map(|entry| entry.node)).map_err(Halt::Stopped)?;
        }
    }
    state.bucket = entries;
    Ok(radius)
}

/// Moves to the front the entries whose bits are set, and returns them.
#[inline(always)]
fn keep(batch: &mut [Entry; BATCH], mut bits: u64) -> &[Entry] {
    let count = bits.count_ones() as usize;
    for slot in 0..count {
        batch[slot] = batch[bits.trailing_zeros() as usize % BATCH];
        bits &= bits - 1;
    }
    &batch[..count]
}

/// Appends to the first `count` offers each move of a group that betters a label; returns the new count.
#[inline(always)]
fn relax<S: Simd, const VARIED: bool>(
    kernel: &Kernel<S>,
    group: Group,
    allowed: &[u8],
    batch: &[Entry],
    state: &mut BestFirst,
    count: usize,
    margin: f32,
) -> usize {
    let (plane, offers) = (&state.labels.plane[..], &mut *state.offers);
    let (simd, rows) = (kernel.simd, kernel.rows(plane));
    for ((entry, all), better) in batch.iter().zip(&mut offers.all).zip(&mut offers.better) {
        let node = Node(entry.node);
        let (label, costs) = (u32x8::splat(simd, entry.label), kernel.costs::<VARIED>(group, node));
        let offered = label - units(costs);
        let grudged = if margin > 1.0 { label - units(costs * margin) } else { offered };
        let rivals: u32x8<S> = kernel.around(group, &rows, node);
        *all = offered.to_array();
        *better = grudged.simd_gt(rivals).to_bitmask() as u8 & allowed[node.index()];
    }
    line_up(kernel, group, batch, offers, count)
}

/// Puts a batch's better offers in a row, after the first `count`; returns the new count.
#[inline(always)]
pub(super) fn line_up<S: Simd>(
    kernel: &Kernel<S>,
    group: Group,
    batch: &[Entry],
    offers: &mut Offers,
    mut count: usize,
) -> usize {
    let simd = kernel.simd;
    for ((entry, &all), &better) in batch.iter().zip(&offers.all).zip(&offers.better) {
        let (chosen, at) = (mask32x8::from_bitmask(simd, better.into()), count % (OFFERS / 2));
        kernel.ends(group, Node(entry.node)).compress(chosen).store_slice(&mut offers.nodes[at..at + 8]);
        u32x8::load_array(simd, all).compress(chosen).store_slice(&mut offers.labels[at..at + 8]);
        count += better.count_ones() as usize;
    }
    count
}
