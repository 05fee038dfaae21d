//! Dijkstra and A* over cells and headings, with all of a cell's headings in one vector.
//!
//! The queue holds cells, not pairs of a cell and a heading. Taking a cell spreads its labels over its headings by the
//! cost of turning, and then offers each neighbour the label of the heading that points at it. A cell goes back in the
//! queue whenever one of its headings is bettered, so the costs are the least. Most cells are taken only once, as
//! nearly all offers that matter have come by then. Its plain twin is the search of [`super::poses`].

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i32x8, mask32x8, u32x8};
use fearless_simd_macros::simd;

use super::best_first::{BATCH, BestFirst, line_up};
use super::buckets::Entry;
use super::halt::Halt;
use super::kernel::{Group, Kernel, is_varied, units};
use super::labels::{SOURCE, SPAN};
use super::order::QueueOrder;
use super::scale::Scale;
use super::turn_kernel::TurnKernel;
use crate::base::pages::{prefer_huge, prefetch};
use crate::base::{Budget, dispatch};
use crate::model::Direction;
use crate::search::index::landmarks::Landmarks;
use crate::search::{Query, SearchDirection};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

#[derive(Default)]
pub(crate) struct HeadedSearch {
    /// Its label for a cell is the best that the cell has been offered since it was last taken.
    waiting: BestFirst,
    /// For each cell, `groups` vectors of the labels for facing each way.
    lanes: Vec<[i32; 8]>,
    groups: usize,
}

impl HeadedSearch {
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
                self.start(mesh, query, scale)?;
                outcome = dispatch!(mesh.level(), simd => match (self.groups, is_varied(mesh)) {
                    (1, false) => search::<_, 1, false>(simd, self, mesh, query, scale, &order, budget),
                    (1, true) => search::<_, 1, true>(simd, self, mesh, query, scale, &order, budget),
                    _ => search::<_, 2, true>(simd, self, mesh, query, scale, &order, budget),
                });
            }
        }
        outcome
    }

    fn start(&mut self, mesh: &NavMesh, query: &Query, scale: &Scale) -> Result<(), Halt> {
        let (grid, groups) = (&mesh.terrain().grid, mesh.moves().groups());
        if self.groups == groups {
            for cells in self.waiting.labels.touched() {
                self.lanes[cells.start * groups..cells.end * groups].fill([0; 8]);
            }
        } else {
            *self = Self::default();
            grid.check_room(4 + 32 * groups as u64).map_err(|_| Halt::Stopped(Cause::MemoryLimit))?;
            (self.lanes, self.groups) =
                (vec![[0; 8]; grid.plane_len().next_multiple_of(SPAN) * groups], groups);
            prefer_huge(&mut self.lanes);
        }
        self.waiting.labels.start(grid.plane_len(), query.source);
        let departures = query.ends.iter().flat_map(|ends| ends.departures);
        for (label, cost) in self.lanes[query.source.index() * groups..][..groups]
            .as_flattened_mut()
            .iter_mut()
            .zip(departures)
        {
            *label = scale.departure(cost)?.map_or(0, |units| (SOURCE - units) as i32);
        }
        Ok(())
    }

    #[inline]
    fn labels(&self, node: Node) -> &[i32] {
        self.lanes[node.index() * self.groups..][..self.groups].as_flattened()
    }

    /// The least cost of getting to a cell, in units.
    #[inline]
    pub fn cost(&self, node: Node) -> Option<u32> {
        let best = self.labels(node).iter().fold(0, |best, &label| best.max(label));
        (best > 0).then(|| SOURCE - best as u32)
    }

    /// The least cost of getting to a cell and facing along a move there.
    #[inline]
    pub fn facing(&self, node: Node, way: Direction) -> Option<u32> {
        Some(self.labels(node)[way.index()]).filter(|&label| label > 0).map(|label| SOURCE - label as u32)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let touched = self.waiting.labels.touched().flatten().map(|index| Node(index as u32));
        touched.filter(|&node| self.cost(node).is_some())
    }
}

#[simd]
fn search<S: Simd, const GROUPS: usize, const VARIED: bool>(
    simd: S,
    state: &mut HeadedSearch,
    mesh: &NavMesh,
    query: &Query,
    scale: &Scale,
    order: &QueueOrder,
    budget: &mut Budget,
) -> Result<f64, Halt> {
    let kernel = Kernel::new(simd, mesh, &query.metric, scale, query.flow);
    let mut turns = TurnKernel::<GROUPS>::new(mesh, &query.metric, scale);
    let last_expansion = budget.expanded.saturating_add(order.patience);
    let allowed =
        if query.flow == SearchDirection::Forward { mesh.exit_planes() } else { mesh.entry_planes() };
    let (mut goals, mut radius) = (query.goals().map(|goals| goals.iter().peekable()), f64::INFINITY);
    let (source, heights) = (query.source.0, &mesh.rules().heights().offsets_m[..]);
    let rows = [-1, 0, 1].map(|rows| mesh.terrain().grid.offset(0, rows));
    let first = order.heuristic.as_ref().map_or(0, |heuristic| heuristic.estimates(simd, [source; 8])[0])
        >> order.width;
    state.waiting.queue.reset(first);
    state.waiting.queue.extend(&[first], &[source], &[SOURCE]);

    let mut live = [Entry::default(); BATCH];
    let mut entries = std::mem::take(&mut state.waiting.bucket);
    while let Some(bucket) = state.waiting.queue.pop(&mut entries) {
        if let Some(goals) = &mut goals {
            let floor = f64::from((bucket << order.width).min(scale.limit - 1)) * scale.unit;
            while goals.next_if(|&&goal| is_settled(state, mesh, query, scale, (goal, floor))).is_some() {}
            if goals.peek().is_none() {
                radius = floor;
                break;
            }
        }
        if (u64::from(bucket) + 1) << order.width >= u64::from(scale.limit) {
            return Err(Halt::Overflow);
        }
        if budget.expanded > last_expansion {
            return Err(Halt::Impatient);
        }
        for batch in entries.chunks(BATCH) {
            let mut count = take(&mut state.waiting.labels.plane, batch, &mut live);
            if query.ceiling.is_finite() {
                count = keep_under_ceiling(mesh, query, scale, &mut live[..count]);
            }
            let (batch, lanes) = (&live[..count], state.lanes.as_chunks_mut::<GROUPS>().0);
            for entry in batch {
                // The neighbours' labels take six cache lines, and waiting for those would be half of the search.
                for offset in rows {
                    let middle = Node(entry.node).offset(offset);
                    prefetch(lanes, middle.offset(-1).index());
                    prefetch(lanes, middle.offset(1).index());
                    prefetch(heights, middle.index());
                    prefetch(&state.waiting.labels.plane, middle.index());
                }
                let labels = &mut lanes[entry.node as usize];
                let spread = turns.spread(simd, Node(entry.node), labels);
                for group in 0..GROUPS {
                    labels[group] = spread[group].to_array();
                }
            }
            let waiting = &mut state.waiting;
            let mut count = 0;
            for (&group, allowed) in [Group::Near, Group::Knights][..GROUPS].iter().zip(allowed) {
                relax::<S, GROUPS, VARIED>(&kernel, (group, allowed), batch, lanes, waiting, order.margin);
                count = line_up(&kernel, group, batch, &mut waiting.offers, count);
            }
            BestFirst::accept(&mut waiting.labels, &mut waiting.offers, count);
            waiting.enqueue(simd, order, count, bucket);
            budget.expand(batch.iter().map(|entry| entry.node)).map_err(Halt::Stopped)?;
        }
    }
    state.waiting.bucket = entries;
    Ok(radius)
}

#[inline(never)]
fn is_settled(
    state: &HeadedSearch,
    mesh: &NavMesh,
    query: &Query,
    scale: &Scale,
    (goal, floor): (Node, f64),
) -> bool {
    (goal == query.source || state.cost(goal).is_some())
        && query.is_settled(mesh, goal, floor, |way| {
            query.arrival(mesh, scale, (goal, way), |node| state.facing(node, way))
        })
}

/// Copies to `live` the entries of a batch whose cells still wait, and ends their wait; returns how many.
#[inline(always)]
fn take(waiting: &mut [u32], batch: &[Entry], live: &mut [Entry; BATCH]) -> usize {
    let mut count = 0;
    for entry in batch {
        let label = &mut waiting[entry.node as usize];
        let is_live = label.wrapping_sub(1) < entry.label;
        live[count % BATCH] = Entry { label: *label, ..*entry };
        *label &= u32::from(is_live).wrapping_sub(1);
        count += usize::from(is_live);
    }
    count
}

/// Moves to the front the entries from which routes go on; returns how many.
fn keep_under_ceiling(mesh: &NavMesh, query: &Query, scale: &Scale, live: &mut [Entry]) -> usize {
    let mut count = 0;
    for index in 0..live.len() {
        let entry = live[index];
        live[count] = entry;
        count +=
            usize::from(query.is_under_ceiling(mesh, Node(entry.node), scale.least(SOURCE - entry.label)));
    }
    count
}

/// Gives each neighbour along a group's moves the label of the heading that points at it, if that is better, and notes
/// the offers that should put a cell in an earlier bucket.
#[inline(always)]
fn relax<S: Simd, const GROUPS: usize, const VARIED: bool>(
    kernel: &Kernel<S>,
    (group, allowed): (Group, &[u8]),
    batch: &[Entry],
    lanes: &mut [[[i32; 8]; GROUPS]],
    waiting: &mut BestFirst,
    margin: f32,
) {
    let (simd, rows, offers) = (kernel.simd, kernel.rows(&waiting.labels.plane), &mut *waiting.offers);
    let (offsets, at) = (kernel.offsets[group as usize], group as usize % GROUPS);
    for ((entry, all), better) in batch.iter().zip(&mut offers.all).zip(&mut offers.better) {
        let node = Node(entry.node);
        let (own, costs) =
            (i32x8::load_array(simd, lanes[node.index()][at]), kernel.costs::<VARIED>(group, node));
        let offered = own - units(costs).bitcast::<i32x8<S>>();
        let grudged = if margin > 1.0 { own - units(costs * margin).bitcast::<i32x8<S>>() } else { offered };
        let mut rivals = [0; 8];
        for lane in 0..8 {
            rivals[lane] = lanes[node.offset(offsets[lane]).index()][at][lane];
        }
        let rivals = i32x8::load_array(simd, rivals);
        let is_better = grudged.simd_gt(rivals) & mask32x8::from_bitmask(simd, allowed[node.index()].into());
        let kept = is_better.select(offered, rivals).to_array();
        for lane in 0..8 {
            lanes[node.offset(offsets[lane]).index()][at][lane] = kept[lane];
        }
        let (offered, queued): (u32x8<S>, u32x8<S>) = (offered.bitcast(), kernel.around(group, &rows, node));
        *all = offered.to_array();
        *better = (is_better & offered.simd_gt(queued)).to_bitmask() as u8;
    }
}
