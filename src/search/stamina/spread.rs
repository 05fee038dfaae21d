//! A [`StaminaFlood`] under way. It can be paused, and every value so far is that of a real route.
//!
//! The queue holds cells, each with a bit for every pose that was bettered since the cell was last taken. A charger
//! floods on as soon as it is reached, so that little ground is covered twice.

use fixedbitset::FixedBitSet;

use super::flood::{Pose, Queue, StaminaFlood, UNREACHED};
use crate::base::pages::prefetch;
use crate::base::{Budget, parallel};
use crate::model::{Direction, StopEffect};
use crate::navmesh::cones::turns_from;
use crate::terrain::Node;
use crate::{Cause, Resource};

/// So many cells are taken between two looks at the limits.
const AT_ONCE: u64 = 1 << 14;
/// How many cells ahead in a bucket the labels are fetched.
const FETCHED_AHEAD: usize = 6;

pub(crate) struct Spread<'a> {
    flow: &'a StaminaFlood<'a>,
    plane: &'a mut [f64],
    /// A plane of those bits, by the move into the pose.
    bettered: Vec<u16>,
    queue: Queue<Node>,
    bucket: Vec<Node>,
    has_resource: FixedBitSet,
    /// By a resource's index: its effect, if it is used on arrival.
    chargers: Vec<Option<StopEffect>>,
    pickups: Vec<(Node, StopEffect)>,
}

impl<'a> Spread<'a> {
    /// Raises `plane` to the most stamina with which each pose is reached from any source. It stops at the resources
    /// whose indices are `usable`, each at the first chance: that is exact for chargers, and a sure guess for pickups.
    pub fn new(
        flow: &'a StaminaFlood<'a>,
        plane: &'a mut [f64],
        sources: impl IntoIterator<Item = (Pose, f64)>,
        usable: impl Fn(usize) -> bool,
    ) -> Self {
        let (grid, resources) = (&flow.mesh.terrain().grid, flow.mesh.terrain().resources());
        let effects =
            || resources.iter().enumerate().map(|(index, it)| usable(index).then(|| it.kind.effect()));
        let pickup = |(site, effect): (&Resource, Option<StopEffect>)| {
            Some((grid.node(site.cell), effect.filter(|it| it.is_single_use())?))
        };
        let mut spread = Self {
            flow,
            plane,
            bettered: vec![0; grid.plane_len()],
            queue: Queue::default(),
            bucket: Vec::new(),
            has_resource: FixedBitSet::with_capacity(grid.plane_len()),
            chargers: effects().map(|effect| effect.filter(|it| !it.is_single_use())).collect(),
            pickups: resources.iter().zip(effects()).filter_map(pickup).collect(),
        };
        crate::base::pages::prefer_huge(&mut spread.bettered);
        spread.has_resource.extend(resources.iter().map(|site| grid.node(site.cell).index()));
        sources.into_iter().for_each(|(pose, stamina_wh)| spread.start(pose, stamina_wh));
        spread
    }

    /// Takes some floods to their ends, side by side. If a limit stops them, each has come about as far.
    pub fn finish(floods: &mut [Self], budget: &mut Budget) -> Result<(), Cause> {
        parallel::on_pool(|| {
            let mut counts: Vec<_> = floods.iter_mut().map(|flood| (flood, 1)).collect();
            while !counts.is_empty() {
                budget.look()?;
                let most = AT_ONCE.min(budget.work_left().saturating_add(1));
                parallel::for_each_chunk(&mut counts, 1, |(): &mut (), _, own| {
                    own[0].1 = own[0].0.advance(most)
                });
                budget.spend(counts.iter().map(|&(_, count)| count as usize).sum())?;
                counts.retain(|&(_, count)| count == most);
            }
            Ok(())
        })
    }

    /// Takes up to so many cells, and returns how many.
    fn advance(&mut self, most: u64) -> u64 {
        let mut count = 0;
        while count < most {
            let Some(node) = self.bucket.pop() else {
                let Some(bucket) = self.queue.pop().or_else(|| self.take_pickups()) else { break };
                self.bucket = bucket;
                continue;
            };
            if let Some(&later) = self.bucket.get(self.bucket.len().wrapping_sub(FETCHED_AHEAD)) {
                self.fetch(later);
            }
            let ways = std::mem::take(&mut self.bettered[node.index()]);
            if ways != 0 {
                count += 1;
                if self.flow.is_backwards() { self.come_from(node, ways) } else { self.go_on(node, ways) }
            }
        }
        count
    }

    #[inline]
    fn fetch(&self, node: Node) {
        let mesh = self.flow.mesh;
        for rows in -1..=1 {
            let middle = node.offset(mesh.terrain().grid.offset(0, rows));
            prefetch(&mesh.rules().heights().offsets_m, middle.index());
            prefetch(&self.bettered, middle.index());
            (-1..=2).for_each(|cols| prefetch(self.plane, self.flow.pose(middle.offset(cols), Direction(0))));
        }
        prefetch(&mesh.exit_planes()[0], node.index());
    }

    /// Stops at each pickup that has been reached, and returns a bucket to go on with, unless there was none.
    fn take_pickups(&mut self) -> Option<Vec<Node>> {
        let (flow, plane) = (self.flow, &*self.plane);
        let reached = |node| flow.poses(node).filter(|&pose| plane[pose] > UNREACHED);
        let taken = self.pickups.extract_if(.., |&mut (node, _)| reached(node).next().is_some());
        let stops: Vec<_> = taken
            .flat_map(|(node, effect)| {
                reached(node).map(move |pose| (pose, effect.most_after_wh(&flow.battery, plane[pose])))
            })
            .collect();
        let has_stopped = !stops.is_empty();
        for (pose, stamina_wh) in stops {
            self.start(pose, stamina_wh);
        }
        has_stopped.then(Vec::new)
    }

    /// Raises any pose, even the first, which is no move into a cell.
    fn start(&mut self, pose: Pose, stamina_wh: f64) {
        let (flow, node) = (self.flow, self.flow.node(pose));
        if !flow.has_headings() || flow.way(pose).is_some() {
            return self.raise(node, flow.way(pose).unwrap_or(Direction(0)), stamina_wh);
        }
        let stamina_wh = self.charged_wh(node, stamina_wh).max(self.plane[pose]);
        self.plane[pose] = stamina_wh;
        flow.each_hop(pose, |hop, next, _| {
            flow.after(stamina_wh, flow.energy_profile(hop))
                .into_iter()
                .for_each(|left_wh| self.start(next, left_wh));
        });
    }

    #[inline]
    fn charged_wh(&self, node: Node, stamina_wh: f64) -> f64 {
        let terrain = self.flow.mesh.terrain();
        let index = self.has_resource[node.index()].then(|| terrain.resource_index(terrain.grid.cell(node)));
        let charger = index.flatten().and_then(|index| self.chargers[index]);
        charger.map_or(stamina_wh, |effect| effect.most_after_wh(&self.flow.battery, stamina_wh))
    }

    #[inline(always)]
    fn raise(&mut self, node: Node, way: Direction, stamina_wh: f64) {
        let (flow, stamina_wh) = (self.flow, self.charged_wh(node, stamina_wh));
        let pose = flow.pose(node, way);
        if stamina_wh - flow.rounding_wh(stamina_wh) <= self.plane[pose] {
            return;
        }
        let waiting = self.bettered[node.index()];
        let best_wh = flow
            .labels(self.plane, node)
            .iter()
            .fold(UNREACHED, |best, &wh| if wh > best { wh } else { best });
        self.plane[pose] = stamina_wh;
        if waiting == 0 && stamina_wh < best_wh && flow.is_outdone(self.plane, pose) {
            return;
        }
        self.bettered[node.index()] |= if flow.has_headings() { way.bit() } else { 1 };
        // A cell that waits is in the bucket of its best pose, or else of one that a better pose has left behind.
        if waiting == 0
            || (stamina_wh > best_wh && flow.bucket(pose, stamina_wh) < flow.bucket(pose, best_wh))
        {
            self.queue.push(flow.bucket(pose, stamina_wh), node);
        }
    }

    /// Makes each move out of a cell, after the best turn to it from the poses with these bits.
    fn go_on(&mut self, node: Node, ways: u16) {
        let (flow, mesh) = (self.flow, self.flow.mesh);
        let (mut facing_wh, labels) = ([UNREACHED; 16], flow.labels(self.plane, node));
        if flow.has_headings() {
            let (barred, per_radian_wh) = (mesh.barred(node), flow.per_radian_wh(node));
            for from in Direction::each(ways) {
                // Turning to a pose that is no better leads to nothing that turning further does not.
                if labels[from.index()] > facing_wh[from.index()] {
                    for to in Direction::each(turns_from(barred, mesh.moves(), from)) {
                        let turned_wh =
                            labels[from.index()] - per_radian_wh * mesh.angle_rad(node, [from, to]);
                        let best_wh = &mut facing_wh[to.index()];
                        *best_wh = if turned_wh > *best_wh { turned_wh } else { *best_wh };
                    }
                }
            }
        } else {
            facing_wh.fill(labels[0]);
        }
        for way in Direction::each(mesh.exits(node)).filter(|way| facing_wh[way.index()] > UNREACHED) {
            if let Some(left_wh) = flow.after(facing_wh[way.index()], flow.move_profile(node, way)) {
                self.raise(mesh.neighbour(node, way), way, left_wh);
            }
        }
    }

    /// Undoes the moves into the poses with these bits, and then each turn that can come before.
    fn come_from(&mut self, node: Node, ways: u16) {
        let (flow, mesh) = (self.flow, self.flow.mesh);
        for way in Direction::each(mesh.arrivals(node) & if flow.has_headings() { ways } else { u16::MAX }) {
            let before = mesh.neighbour(node, way.opposite());
            let profile = flow.move_profile(before, way).reversed();
            let Some(facing_wh) = flow.after(self.plane[flow.pose(node, way)], profile) else { continue };
            // But for a stop, whatever raised the pose that needs no turn has raised the others too.
            if facing_wh <= self.plane[flow.pose(before, way)] && !self.has_resource[before.index()] {
                continue;
            }
            if !flow.has_headings() {
                self.raise(before, way, facing_wh);
                continue;
            }
            let (turns, per_radian_wh) =
                (turns_from(mesh.barred(before), mesh.moves(), way), flow.per_radian_wh(before));
            for from in Direction::each(mesh.arrivals(before) & turns) {
                let turn_wh = per_radian_wh * mesh.angle_rad(before, [from, way]);
                if let Some(left_wh) = flow.battery.after(facing_wh, turn_wh) {
                    self.raise(before, from, left_wh);
                }
            }
        }
    }
}
