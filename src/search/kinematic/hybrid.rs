//! Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2010): a search over exact poses that keeps one for each bin of a
//! lattice, and now and then tries the shortest curves to its next call.
//!
//! Motions are queued at a guess of their cost, and judged by the rules only when they are taken. Most never are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::curve::{Curve, PlanePose};
use super::guide::Guide;
use super::lattice::{Bin, Lattice};
use super::meter::{CurveMeter, Edge};
use crate::Cause;
use crate::base::Budget;
use crate::search::SearchDirection;

/// The estimate counts this many times, which makes the search go deep. Shortening wins back most of what that loses.
const WEIGHT: f64 = 1.2;
/// A change of gear counts as so many steps, so that the robot does not shuffle where it need not.
const CUSP_STEPS: f64 = 2.0;
/// Within so many radii and steps of a call, curves to it are tried from every pose.
const NEAR: [f64; 2] = [3.0, 3.0];
/// No shortest curve is longer than the straight line by more than so many radii.
const MOST_DETOUR: f64 = 7.4;
/// Once it has a route, it looks for a better one among so many more poses.
const AFTERTHOUGHT: usize = 100;

/// How a search ended.
pub(super) enum Ending {
    Found(Vec<Edge>),
    /// The edges lead as near to the end as any that it tried. It may have tried every bin that it can get to.
    Short {
        edges: Vec<Edge>,
        is_exhausted: bool,
    },
}

/// A pose that the robot can drive to.
#[derive(Clone, Copy)]
struct Label {
    /// A start has an edge of no length, and is its own parent.
    edge: Edge,
    parent: usize,
    leg: usize,
    cost: f64,
}

/// What a queue entry stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The label itself, with its whole estimate.
    Label,
    /// One of the lattice's motions from the label.
    Motion(u8),
}

pub(super) struct Hybrid<'a> {
    meter: &'a CurveMeter<'a>,
    guide: &'a Guide,
    lattice: &'a Lattice,
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<(u64, u32, Step)>>,
    closed: HashSet<(u32, Bin)>,
    /// How far the search has driven since it last tried curves from afar.
    since_try_m: f64,
    /// The cheapest label that has made every call.
    best: Option<usize>,
}

impl<'a> Hybrid<'a> {
    pub fn new(meter: &'a CurveMeter<'a>, guide: &'a Guide, lattice: &'a Lattice) -> Self {
        let (labels, queue, closed) = Default::default();
        Self { meter, guide, lattice, labels, queue, closed, since_try_m: f64::INFINITY, best: None }
    }

    /// Searches until it has taken `most_poses`.
    pub fn run(mut self, mut most_poses: usize, budget: &mut Budget) -> Result<Ending, Cause> {
        let (at, ahead) = (self.guide.calls[0], self.guide.calls[1] - self.guide.calls[0]);
        let free = std::iter::once(ahead.y.atan2(ahead.x))
            .chain(self.guide.angles_rad[1])
            .chain(self.lattice.angles_rad());
        for angle_rad in self.guide.angles_rad[0].map_or_else(|| free.collect(), |angle_rad| vec![angle_rad])
        {
            let pose = PlanePose { at, angle_rad };
            let edge = Edge { from: pose, curve: Curve::default(), to: pose, cost: 0.0, calls: false };
            self.add(Label { edge, parent: self.labels.len(), leg: 0, cost: 0.0 });
        }
        // The label that has made the most calls, and is nearest to the next.
        let mut nearest = (Reverse(0), u64::MAX, 0);
        while let Some(Reverse((key, index, step))) = self.queue.pop() {
            let is_beaten = self.best.is_some_and(|best| self.labels[best].cost <= f64::from_bits(key));
            if is_beaten || self.closed.len() >= most_poses {
                return Ok(self.ending(nearest.2, false));
            }
            let Some(index) = self.take(index as usize, step, f64::from_bits(key)) else { continue };
            let Label { edge: Edge { to: pose, .. }, leg, .. } = self.labels[index];
            let grid = self.meter.grid();
            budget.expand([grid.node(grid.grid_cell_holding(self.meter.on_grid(pose.at))).0])?;
            budget.hold(size_of_val(&self.labels[..]) + 16 * self.queue.len() + 60 * self.closed.len())?;
            nearest = nearest.min((Reverse(leg), self.guide.cost(self.meter, leg, pose.at).to_bits(), index));
            self.try_curves(index);
            self.expand(index);
            if self.best.is_some() {
                most_poses = most_poses.min(self.closed.len() + AFTERTHOUGHT);
            }
        }
        Ok(self.ending(nearest.2, true))
    }

    fn ending(&self, nearest: usize, is_exhausted: bool) -> Ending {
        let is_start = |index: usize| self.labels[index].parent == index;
        let chain =
            std::iter::successors(self.best.or(Some(nearest)), |&index| Some(self.labels[index].parent));
        let mut edges: Vec<Edge> =
            chain.take_while(|&index| !is_start(index)).map(|index| self.labels[index].edge).collect();
        edges.reverse();
        if self.best.is_some() { Ending::Found(edges) } else { Ending::Short { edges, is_exhausted } }
    }

    /// Keeps a label, and queues it unless it has made every call.
    fn add(&mut self, label: Label) {
        if label.leg < self.guide.legs() {
            self.push(label.cost + self.estimate(label.leg, label.edge.to), self.labels.len(), Step::Label);
        } else if self.best.is_none_or(|best| label.cost < self.labels[best].cost) {
            self.best = Some(self.labels.len());
        }
        self.labels.push(label);
    }

    fn push(&mut self, key: f64, index: usize, step: Step) {
        if key.is_finite() {
            self.queue.push(Reverse((key.max(0.0).to_bits(), index as u32, step)));
        }
    }

    /// The label that a queue entry stands for, if it is the first in its bin and is due.
    fn take(&mut self, parent: usize, step: Step, key: f64) -> Option<usize> {
        let Label { edge: before, leg, cost, .. } = self.labels[parent];
        let Step::Motion(motion) = step else {
            return self.closed.insert((leg as u32, self.lattice.bin(before.to))).then_some(parent);
        };
        let (curve, to) = self.lattice.motion(before.to, self.lattice.motions[usize::from(motion)]);
        let bin = (leg as u32, self.lattice.bin(to));
        if self.closed.contains(&bin) {
            return None;
        }
        let edge = self.meter.measure(before.to, curve, to, (self.guide.flow, f64::INFINITY))?;
        let (index, cost) = (self.labels.len(), cost + edge.cost + self.cusp_cost(&before, &curve));
        self.labels.push(Label { edge, parent, leg, cost });
        let own_key = cost + self.estimate(leg, to);
        if own_key > key + 0.1 * edge.cost {
            self.push(own_key, index, Step::Label);
            return None;
        }
        self.closed.insert(bin).then_some(index)
    }

    fn cusp_cost(&self, before: &Edge, next: &Curve) -> f64 {
        let is_cusp = before.curve[0].length_m * next[0].length_m < 0.0;
        if is_cusp { CUSP_STEPS * self.lattice.step_m * self.meter.per_metre[0] } else { 0.0 }
    }

    /// The weighted cost to go: by the guide, or by the shortest curve on open ground where that is more.
    fn estimate(&self, leg: usize, pose: PlanePose) -> f64 {
        let (meter, goal) = (self.meter, self.guide.goal(leg));
        let (by_guide, mut by_curve) = (self.guide.cost(meter, leg, pose.at), 0.0);
        if by_guide < meter.per_metre[0] * ((goal.0 - pose.at).norm() + MOST_DETOUR * meter.steering.radius_m)
        {
            by_curve = f64::INFINITY;
            meter.steering.each_curve(pose, goal, |curve| by_curve = by_curve.min(meter.least_cost(&curve)));
        }
        WEIGHT * (by_guide.max(by_curve) + self.guide.rest(leg))
    }

    fn expand(&mut self, index: usize) {
        let (Label { edge: before, leg, cost, .. }, meter) = (self.labels[index], self.meter);
        let (rise_sign, from) =
            (if self.guide.flow == SearchDirection::Forward { 1.0 } else { -1.0 }, before.to);
        let (grid, from_m) = (meter.grid(), meter.height_m(from.at).unwrap_or(0.0));
        let node = grid.node(grid.grid_cell_holding(meter.on_grid(from.at)));
        let rate = crate::model::Rate::new(
            meter.mesh.robot(),
            meter.metric.prices,
            &meter.mesh.rules().ground(node),
        );
        for (number, &motion) in self.lattice.motions.iter().enumerate() {
            let (curve, to) = self.lattice.motion(from, motion);
            let is_open = !self.closed.contains(&(leg as u32, self.lattice.bin(to)));
            if let Some(to_m) = is_open.then(|| meter.height_m(to.at)).flatten() {
                let run_m = (curve[0].length_m + curve[1].length_m).abs();
                let ground =
                    meter.metric.cost(rate, run_m, rise_sign * (to_m - from_m)) - run_m * meter.per_metre[0];
                let guess = ground + meter.least_cost(&curve) + self.cusp_cost(&before, &curve);
                let rest = WEIGHT * (self.guide.cost(meter, leg, to.at) + self.guide.rest(leg));
                self.push(cost + guess + rest, index, Step::Motion(number as u8));
            }
        }
    }

    /// Tries the shortest curves from a label to its next call: always from near it, and from afar once in a while.
    fn try_curves(&mut self, index: usize) {
        let (Label { edge: Edge { to: pose, calls, .. }, leg, cost, parent }, meter) =
            (self.labels[index], self.meter);
        let ((at, given), step_m) = (self.guide.goal(leg), self.lattice.step_m);
        let apart_m = (at - pose.at).norm();
        let is_near = apart_m < NEAR[0] * meter.steering.radius_m + NEAR[1] * step_m;
        let is_first = calls || (parent == index && index < 2);
        self.since_try_m += step_m;
        if !(is_near || is_first || self.since_try_m >= apart_m) {
            return;
        }
        self.since_try_m = 0.0;
        let most = self.best.map_or(f64::INFINITY, |best| self.labels[best].cost - cost);
        let (tries, limit) = (if is_first { 6 } else { 2 }, (self.guide.flow, most));
        let mut edges = vec![meter.connect(pose, [(at, given)], tries, limit)];
        if given.is_none() && is_first && is_near {
            // A point inside a turning circle takes more than an arc and a line.
            edges.push(meter.connect(
                pose,
                self.lattice.angles_rad().map(|angle| (at, Some(angle))),
                tries,
                limit,
            ));
        }
        if let Some(next) = self.guide.calls.get(leg + 2) {
            // A waypoint is best passed halfway between the way there and the way on.
            let halfway = [at - pose.at, next - at].map(|way| way.try_normalize(0.0).unwrap_or_default());
            let halfway = halfway[0] + halfway[1];
            edges.push(meter.connect(pose, [(at, Some(halfway.y.atan2(halfway.x)))], 1, limit));
        }
        for edge in edges.into_iter().flatten() {
            self.add(Label {
                edge: Edge { calls: true, ..edge },
                parent: index,
                leg: leg + 1,
                cost: cost + edge.cost,
            });
        }
    }
}
