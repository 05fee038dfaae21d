//! One robot's earliest arrival among others whose routes are fixed: safe interval path planning (Phillips and
//! Likhachev, 2011), in continuous time and with stamina.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::member::{Member, Track};
use super::timetable::{Gap, INSTANT_S, Stay, Timed, Timetable};
use crate::Cause;
use crate::base::Budget;
use crate::model::{Direction, Effort, GridPose, Heading};

/// Estimates are raised by more than their rounding, so that the search does not stop to weigh ties.
const TIE_BREAK: f64 = 1.0001;
/// The most labels for one gap of one place along a track: a later arrival may have more stamina.
const MOST_RIVALS: usize = 4;
/// A search gives up after this many labels, and this many more for each cell of the robot's own route.
const PATIENCE: [usize; 2] = [100_000, 200];

/// Where a robot may go.
#[derive(Clone, Copy)]
pub(super) enum Ways<'a> {
    /// Anywhere, with no stop. These are the least times from each node.
    Free(&'a [f32]),
    /// Along a track and its stops, or one cell aside.
    Along(&'a Track),
}

/// A pose and, along a track, the last index that the robot has got to.
type Place = (GridPose, u32);

/// A gap of a place as one number, which is quicker to hash.
fn key((pose, index): Place, gap: Gap) -> u128 {
    let parts = [pose.node.0, pose.way.map_or(u32::MAX, |way| way.0.into()), index, gap.index as u32];
    parts.into_iter().fold(0, |key, part| key << 32 | u128::from(part))
}

#[derive(Clone, Copy)]
struct IntervalLabel {
    place: Place,
    gap: Gap,
    /// The label before, and when the robot left that.
    parent: Option<(usize, f64)>,
    arrive_s: f64,
    stops: bool,
    /// After any stop, and before any turn.
    ready_s: f64,
    stamina_wh: f64,
}

struct Sipp<'a> {
    member: &'a Member,
    ways: Ways<'a>,
    table: &'a Timetable,
    has_headings: bool,
    /// The goal is not free for good before the first, and no arrival after the second is wanted.
    window_s: [f64; 2],
    labels: Vec<IntervalLabel>,
    /// The labels that no other beats, by [`key`].
    rivals: HashMap<u128, [Option<u32>; MOST_RIVALS]>,
    /// By the least arrival, and then by the time left.
    queue: BinaryHeap<Reverse<(u64, u64, usize)>>,
}

/// A route that arrives by `latest_s`. With [`Ways::Free`] and stamina to spare, it is the earliest.
pub(super) fn route(
    member: &Member,
    ways: Ways,
    table: &Timetable,
    latest_s: f64,
    budget: &mut Budget,
) -> Result<Option<Timed>, Cause> {
    let window_s = [table.holds(member.goal).last().map_or(0.0, |hold| hold.until_s), latest_s];
    let mut sipp = Sipp {
        member,
        ways,
        table,
        has_headings: member.mesh.needs_headings(),
        window_s,
        labels: Vec::new(),
        rivals: HashMap::default(),
        queue: BinaryHeap::new(),
    };
    let gap = table.gaps(member.start, -1.0).next().expect("a cell has a first gap");
    let (place, stamina_wh) = ((member.start.into(), 0), member.mesh.robot().start_wh());
    let stops = matches!(ways, Ways::Along(track) if track.stops[0]);
    sipp.offer(IntervalLabel { place, gap, parent: None, arrive_s: 0.0, stops, ready_s: 0.0, stamina_wh });
    let patience = PATIENCE[0] + PATIENCE[1] * member.tracks[0].nodes.len();
    while let Some(Reverse((_, _, index))) = sipp.queue.pop().filter(|_| sipp.labels.len() < patience) {
        let IntervalLabel { place, gap, .. } = sipp.labels[index];
        if !sipp.rivals[&key(place, gap)].contains(&Some(index as u32)) {
            continue;
        }
        let is_done = match ways {
            Ways::Free(_) => true,
            Ways::Along(track) => place.1 as usize + 1 == track.nodes.len(),
        };
        if place.0.node == member.goal && is_done && gap.after.is_none() {
            let label = &sipp.labels[index];
            let turn = sipp.turn(label, member.headings[1]);
            if turn.is_some_and(|turn| {
                member.mesh.robot().battery.after(label.stamina_wh, turn.energy_wh).is_some()
            }) {
                return Ok(Some(sipp.trace(index)));
            }
        }
        budget.spend(1)?;
        sipp.expand(index);
    }
    Ok(None)
}

impl Sipp<'_> {
    fn turn(&self, label: &IntervalLabel, to: Heading) -> Option<Effort> {
        if !self.has_headings {
            return Some(Effort::default());
        }
        self.member.mesh.turn(label.place.0.node, label.place.0.heading(self.member.headings[0]), to)
    }

    fn expand(&mut self, index: usize) {
        let (label, mesh, table) = (self.labels[index], &self.member.mesh, self.table);
        let (robot, here) = (mesh.robot(), label.place.0.node);
        for way in Direction::each(mesh.exits(here)) {
            let next = GridPose::new(mesh.neighbour(here, way), self.has_headings.then_some(way));
            let Some(((place, stops), turn)) =
                self.step(label.place, next).zip(self.turn(&label, Heading::Along(way)))
            else {
                continue;
            };
            let ready_s = label.ready_s + turn.time_s;
            if matches!(self.ways, Ways::Free(times_s) if ready_s + f64::from(times_s[next.node.index()]) > self.window_s[1])
            {
                continue;
            }
            let effort = mesh.effort(here, way);
            let half_s = 0.5 * effort.time_s;
            for gap in table.gaps(next.node, ready_s + half_s) {
                let leave_s = table.clear_of_crossings_s(
                    [here, next.node],
                    ready_s.max(gap.from_s - half_s),
                    effort.time_s,
                );
                let (middle_s, arrive_s) = (leave_s + half_s, leave_s + effort.time_s);
                if middle_s > label.gap.until_s + INSTANT_S || middle_s.is_infinite() {
                    break;
                }
                let swaps = gap.before.is_some()
                    && gap.before == label.gap.after
                    && label.gap.until_s <= gap.from_s + INSTANT_S;
                let waited_wh =
                    robot.battery.after(label.stamina_wh, turn.energy_wh + robot.idle_wh(leave_s - ready_s));
                let left_wh =
                    waited_wh.and_then(|stamina_wh| robot.battery.after(stamina_wh, effort.energy_wh));
                if let Some(stamina_wh) = left_wh.filter(|_| !swaps && arrive_s < gap.until_s) {
                    let parent = Some((index, leave_s));
                    self.offer(IntervalLabel {
                        place,
                        gap,
                        parent,
                        arrive_s,
                        stops,
                        ready_s: arrive_s,
                        stamina_wh,
                    });
                }
            }
        }
    }

    /// The place after a move to a node, if it may go there, and whether it stops.
    fn step(&self, (here, index): Place, next: GridPose) -> Option<(Place, bool)> {
        let Ways::Along(Track { nodes, stops, .. }) = self.ways else { return Some(((next, 0), false)) };
        let (own, ahead) = (nodes[index as usize], nodes.get(index as usize + 1));
        if ahead == Some(&next.node) {
            return Some(((next, index + 1), stops[index as usize + 1]));
        }
        (here.node == own || next.node == own).then_some(((next, index), false))
    }

    fn offer(&mut self, mut label: IntervalLabel) {
        let (mesh, (GridPose { node, .. }, index)) = (&self.member.mesh, label.place);
        let (left_s, most_rivals) = match self.ways {
            Ways::Free(times_s) => (f64::from(times_s[node.index()]), 1),
            Ways::Along(track) => {
                let is_aside = node != track.nodes[index as usize];
                (
                    track.left_s.get(index as usize + usize::from(is_aside)).copied().unwrap_or(0.0),
                    MOST_RIVALS,
                )
            }
        };
        if label.stops {
            let terrain = mesh.terrain();
            let kind = terrain.resource_at(terrain.grid.cell(node)).expect("stops are at resources").kind;
            let refill = kind.effect().apply(&mesh.robot().battery, label.stamina_wh, f64::INFINITY);
            (label.ready_s, label.stamina_wh) = (label.ready_s + refill.time_s, refill.stamina_wh);
        }
        let least_s = (label.ready_s + left_s).max(self.window_s[0]);
        if least_s > self.window_s[1] || least_s.is_infinite() {
            return;
        }

        let beats = |a: &IntervalLabel, b: &IntervalLabel| {
            let waited_wh = mesh.robot().idle_wh((b.ready_s - a.ready_s).max(0.0));
            a.ready_s <= b.ready_s + INSTANT_S
                && (most_rivals == 1 || a.stamina_wh - waited_wh >= b.stamina_wh - 1e-9)
        };
        let rivals = &mut self.rivals.entry(key(label.place, label.gap)).or_default()[..most_rivals];
        if rivals.iter().flatten().any(|&rival| beats(&self.labels[rival as usize], &label)) {
            return;
        }
        for rival in rivals.iter_mut() {
            rival.take_if(|&mut rival| beats(&label, &self.labels[rival as usize]));
        }
        if let Some(free) = rivals.iter_mut().find(|rival| rival.is_none()) {
            *free = Some(self.labels.len() as u32);
            let key = (label.ready_s + TIE_BREAK * left_s).max(self.window_s[0]);
            self.queue.push(Reverse((key.to_bits(), left_s.to_bits(), self.labels.len())));
            self.labels.push(label);
        }
    }

    fn trace(&self, last: usize) -> Timed {
        let chain =
            std::iter::successors(Some((last, f64::INFINITY)), |&(index, _)| self.labels[index].parent);
        let stay = |(index, leave_s): (usize, f64)| {
            let IntervalLabel { place, arrive_s, stops, .. } = self.labels[index];
            Stay { node: place.0.node, arrive_s, leave_s, stops }
        };
        let mut route: Timed = chain.map(stay).collect();
        route.reverse();
        route
    }
}
