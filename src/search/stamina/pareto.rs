//! The search over labels of cost and stamina, on any network of cells (Martins, 1984, guided like A*).
//!
//! Each cell keeps, for each heading and progress, the labels that no other dominates. That is exact, but a label
//! would have to know every pickup that it has taken. So pickups are first taken to be renewable, and
//! only those that an answer takes twice are tracked in the next try (Righini and Salani, 2008).

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashMapExt};

use super::candidate::Candidate;
use super::label::{Charging, StaminaLabel};
use super::mission::{GridMission, MissionStop, Progress};
use super::problem::Problem;
use crate::Cause;
use crate::model::{EnergyProfile, GridPose, Heading};
use crate::terrain::Node;

/// A way from one cell to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: GridPose,
    /// The number of this way among those between the two cells.
    pub choice: u32,
    pub cost: f64,
    pub profile: EnergyProfile,
}

/// The cells that a search visits, and the ways between them.
pub(super) trait LinkGraph {
    /// Whether a route may go through a cell without stopping or calling there.
    const PASSES_THROUGH: bool;

    /// Appends the ways out of a label's cell: at least those that it can afford.
    fn links(
        &mut self,
        problem: &mut Problem,
        label: &StaminaLabel,
        links: &mut Vec<Link>,
    ) -> Result<(), Cause>;

    /// For [`Wanted::Cheapest`], a lower bound on what it costs to finish; for [`Wanted::Any`], one on
    /// the energy. Infinite only if the label cannot finish.
    fn bound(&self, label: &StaminaLabel) -> f64;

    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wanted {
    /// Any route on which stamina lasts.
    Any,
    /// The cheapest, if it costs less than this.
    Cheapest { below: f64 },
}

/// One point of a route.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub pose: GridPose,
    /// On leaving.
    pub progress: Progress,
    pub by: Action,
    pub stops: bool,
}

/// What led to a point of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// The link with this [`Link::choice`].
    Drive(u32),
    /// The work of the waypoint with this place in the mission, at the same cell.
    Work(u16),
}

/// The route of some hops. `cells` gives those of the link between two hops, after the first cell.
pub(super) fn draft<'a>(
    mission: &GridMission,
    hops: &'a [Hop],
    cells: impl Fn(&'a [Hop]) -> &'a [Node],
) -> Candidate {
    let mut draft = Candidate::from(vec![hops[0].pose.node]);
    for (place, hop) in hops.iter().enumerate() {
        match hop.by {
            Action::Work(site) => {
                draft.works.extend(mission.waypoints[usize::from(site)].worked_at(draft.nodes.len() - 1))
            }
            Action::Drive(_) if place > 0 => draft.nodes.extend(cells(&hops[place - 1..=place])),
            Action::Drive(_) => {}
        }
        if hop.stops {
            draft.stop();
        }
    }
    draft
}

/// A label, with how it came about.
struct Record {
    label: StaminaLabel,
    parent: u32,
    by: Action,
    /// The next label of the same pose and progress.
    next: u32,
    stops: bool,
    is_dominated: bool,
}

const NONE: u32 = u32::MAX;

/// A queue entry; the least key comes first, and of equal keys the newest.
#[derive(PartialEq)]
struct Queued(f64, u32);

impl Eq for Queued {}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0).then(self.1.cmp(&other.1))
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// How a search remembers pickups.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    /// Only the tracked ones are gone once taken. It may return a route that cheats, but misses none.
    Tracked,
    /// None is taken twice, but labels are compared as if all were left. It never cheats, but may miss.
    Hopeful,
}

/// How one try ended.
enum PassResult {
    Found(Vec<Hop>),
    Nothing,
    /// These pickups must be tracked.
    Reused(Vec<usize>),
}

/// Finds the route wanted. `least` is raised to a lower bound on the cheapest, even if the search is stopped.
pub(super) fn solve<N: LinkGraph>(
    problem: &mut Problem,
    network: &mut N,
    wanted: Wanted,
    least: &mut f64,
) -> Result<Option<Vec<Hop>>, Cause> {
    if problem.has_pickups()
        && wanted == Wanted::Any
        && let Some(hops) = guess(problem, network, wanted)?
    {
        return Ok(Some(hops));
    }
    loop {
        match Pareto::new(wanted, Memory::Tracked).run(problem, network, least)? {
            PassResult::Found(hops) => return Ok(Some(hops)),
            PassResult::Nothing => return Ok(None),
            PassResult::Reused(pickups) => problem.tracked.extend(pickups),
        }
        if problem.tracked.len() > u64::BITS as usize {
            problem.tracked.truncate(u64::BITS as usize);
            return Err(Cause::PickupLimit);
        }
    }
}

/// Quickly finds a route that is often the one wanted. Finding none proves nothing.
pub(super) fn guess<N: LinkGraph>(
    problem: &mut Problem,
    network: &mut N,
    wanted: Wanted,
) -> Result<Option<Vec<Hop>>, Cause> {
    match Pareto::new(wanted, Memory::Hopeful).run(problem, network, &mut { f64::NEG_INFINITY })? {
        PassResult::Found(hops) => Ok(Some(hops)),
        _ => Ok(None),
    }
}

/// The places in the mission of the waypoints whose work a label may do where it is.
#[inline]
fn work_due(mission: &GridMission, label: &StaminaLabel) -> impl Iterator<Item = usize> {
    mission.next_calls(label.progress).filter_map(|call| match call {
        MissionStop::Waypoint(place) => (mission.work_site(call)?.node == label.pose.node).then_some(place),
        _ => None,
    })
}

/// Each such work as a link of no length, with any turn to its heading, and the progress after it.
fn work_links(problem: &mut Problem, label: &StaminaLabel) -> Vec<(Action, Progress, Link)> {
    if work_due(&problem.mission, label).next().is_none() {
        return Vec::new();
    }
    let (mesh, mission, pose) = (problem.mesh_at(label.progress), &problem.mission, label.pose);
    let link = |place: usize| {
        let site = &mission.waypoints[place];
        let heading = if mesh.needs_headings() { site.heading() } else { Heading::Free };
        let effort =
            mesh.turn(pose.node, mission.heading(pose), heading)? + mesh.robot().work_effort(site.work?);
        let to = if heading == Heading::Free {
            pose
        } else {
            GridPose { way: None, worked: place as u16 + 1, ..pose }
        };
        let (cost, profile) = (problem.prices.dot(effort), EnergyProfile::step(effort.energy_wh));
        let progress = mission.after(label.progress, MissionStop::Waypoint(place));
        Some((Action::Work(place as u16), progress, Link { to, choice: 0, cost, profile }))
    };
    work_due(mission, label).filter_map(link).collect()
}

struct Pareto {
    wanted: Wanted,
    memory: Memory,
    records: Vec<Record>,
    /// The first label of each pose and progress.
    fronts: HashMap<(GridPose, Progress), u32>,
    queue: BinaryHeap<Queued>,
    /// The least key of a label dropped for costing too much.
    least_dropped: f64,
    /// No resources can make up for being this short of the energy to finish.
    most_short_wh: f64,
    /// Labels compared since the limits were last looked at.
    comparisons: usize,
}

impl Pareto {
    fn new(wanted: Wanted, memory: Memory) -> Self {
        Self {
            wanted,
            memory,
            records: Vec::new(),
            fronts: HashMap::new(),
            queue: BinaryHeap::new(),
            least_dropped: f64::INFINITY,
            most_short_wh: f64::INFINITY,
            comparisons: 0,
        }
    }

    fn run<N: LinkGraph>(
        mut self,
        problem: &mut Problem,
        network: &mut N,
        least: &mut f64,
    ) -> Result<PassResult, Cause> {
        self.most_short_wh = problem.refills_wh();
        let start = StaminaLabel::new(problem.mission.start.into(), 0, problem.battery.start_wh);
        self.arrive(problem, network, start, NONE, Action::Drive(0));
        let mut links = Vec::new();
        while let Some(Queued(key, id)) = self.queue.pop() {
            let Record { label, is_dominated: false, .. } = self.records[id as usize] else { continue };
            if self.wanted != Wanted::Any {
                *least = least.max(key);
            }
            if problem.mission.is_done(label.progress) {
                let reused = self.reused(problem, id);
                return Ok(if reused.is_empty() {
                    PassResult::Found(self.hops(id))
                } else {
                    PassResult::Reused(reused)
                });
            }
            self.account(problem, network.bytes())?;
            links.clear();
            network.links(problem, &label, &mut links)?;
            let ways = links.iter().map(|link| (Action::Drive(link.choice), label.progress, *link));
            let works = work_links(problem, &label);
            for (action, progress, link) in ways.chain(works) {
                let cost = if self.wanted == Wanted::Any { 0.0 } else { link.cost };
                let Some(driven) = label.drive(&problem.battery, link.profile, cost) else { continue };
                let arrived = StaminaLabel { pose: link.to, progress, ..driven };
                if let Some(pickup) = self.arrive(problem, network, arrived, id, action) {
                    return Ok(PassResult::Reused(vec![pickup]));
                }
            }
        }
        if self.wanted != Wanted::Any {
            *least = least.max(self.least_dropped);
        }
        Ok(PassResult::Nothing)
    }

    /// Counts one label against the budget.
    fn account(&mut self, problem: &mut Problem, held: usize) -> Result<(), Cause> {
        // A table that grows holds its old buckets and twice as many new ones.
        let table = 3 * self.fronts.capacity() * (size_of::<((GridPose, Progress), u32)>() + 1);
        problem.budget.hold(
            held + table + self.records.len() * size_of::<Record>() + self.queue.len() * size_of::<Queued>(),
        )?;
        if self.records.len() > NONE as usize / 2 {
            return Err(Cause::MemoryLimit);
        }
        if self.comparisons > 1 << 16 {
            self.comparisons = 0;
            problem.budget.look()?;
        }
        problem.budget.spend(1)
    }

    /// Offers the labels that an arrival gives: with a stop and without. Returns a pickup that the route
    /// keeps coming back to, which must be tracked before it pumps a battery full sip by sip.
    fn arrive<N: LinkGraph>(
        &mut self,
        problem: &mut Problem,
        network: &N,
        arrived: StaminaLabel,
        parent: u32,
        by: Action,
    ) -> Option<usize> {
        let mut label = StaminaLabel {
            progress: problem.mission.advance(arrived.progress, arrived.pose.node),
            ..arrived
        };
        let record = |label, stops| Record { label, parent, by, next: NONE, stops, is_dominated: false };
        let (mission, is_at_end) = (&problem.mission, problem.mission.is_done(label.progress));
        let must_turn = is_at_end && mission.headings[1] != Heading::Free && problem.mesh.needs_headings();
        let is_only_end = mission.returns || mission.goals.len() == 1;
        if is_at_end {
            self.finish(problem, network, &record(label, false));
            if !must_turn && is_only_end {
                return None;
            }
            // Another goal may lie beyond this one, and be cheaper for being downhill. Or the last turn may need a
            // stop first, or a loop that comes back with another heading.
            label.progress -= 1;
        }
        let mut pumped = None;
        if let Some((id, effect)) = problem.resource(label.pose.node) {
            let charging = if self.wanted == Wanted::Any { Charging::Free } else { problem.charging };
            let mut stopped = label.stop(&problem.battery, effect, charging);
            let bit = problem
                .tracked
                .iter()
                .position(|&tracked| tracked == id)
                .filter(|_| self.memory == Memory::Tracked);
            let is_pickup = effect.is_single_use();
            let times_taken = || {
                self.chain(parent)
                    .filter(|record| record.stops && record.label.pose.node == label.pose.node)
                    .count()
            };
            let is_there = match (is_pickup, bit, self.memory) {
                (true, Some(bit), _) => label.taken >> bit & 1 == 0,
                (true, None, Memory::Hopeful) => times_taken() == 0,
                _ => true,
            };
            let pumps = is_pickup && bit.is_none() && self.memory == Memory::Tracked && times_taken() >= 2;
            stopped.taken |= bit.map_or(0, |bit| 1 << bit);
            if is_there && must_turn {
                self.finish(
                    problem,
                    network,
                    &record(StaminaLabel { progress: label.progress + 1, ..stopped }, true),
                );
            }
            if is_there && self.offer(problem, network, record(stopped, true)) && pumps {
                pumped = Some(id);
            }
        }
        let has_called = matches!(by, Action::Work(_)) || label.progress != arrived.progress;
        if N::PASSES_THROUGH
            || parent == NONE
            || has_called
            || work_due(&problem.mission, &label).next().is_some()
        {
            self.offer(problem, network, record(label, false));
        }
        pumped
    }

    /// Offers a label that has made its last call, after any turn to the heading that the trip ends with.
    fn finish(&mut self, problem: &mut Problem, network: &impl LinkGraph, record: &Record) {
        let (pose, last) = (record.label.pose, problem.mission.headings[1]);
        let last = if problem.mesh.needs_headings() { last } else { Heading::Free };
        let turned = problem
            .mesh_at(record.label.progress)
            .turn(pose.node, problem.mission.heading(pose), last)
            .and_then(|turn| {
                let cost = if self.wanted == Wanted::Any { 0.0 } else { problem.prices.dot(turn) };
                record.label.drive(&problem.battery, EnergyProfile::step(turn.energy_wh), cost)
            });
        if let Some(label) = turned {
            self.offer(problem, network, Record { label, ..*record });
        }
    }

    /// Keeps a label unless it is hopeless or dominated, and drops those that it dominates.
    fn offer(&mut self, problem: &Problem, network: &impl LinkGraph, mut record: Record) -> bool {
        let (label, place) = (record.label, (record.label.pose, record.label.progress));
        let first = self.fronts.get(&place).copied().unwrap_or(NONE);
        let mut id = first;
        while let Some(rival) = self.records.get(id as usize) {
            self.comparisons += 1;
            if rival.label.dominates(&label, &problem.battery) {
                return false;
            }
            id = rival.next;
        }
        let bound = network.bound(&label);
        let (key, below) = match self.wanted {
            // Stamina to spare never grows along a move, so only a stop makes a cell's best label change.
            Wanted::Any if problem.mission.is_done(label.progress) => (f64::NEG_INFINITY, f64::INFINITY),
            Wanted::Any => (bound - label.top_wh, self.most_short_wh),
            Wanted::Cheapest { below } => (label.cost + bound, below),
        };
        if key >= below {
            self.least_dropped = self.least_dropped.min(key);
            return false;
        }
        id = first;
        while let Some(rival) = self.records.get_mut(id as usize) {
            let next = rival.next;
            rival.is_dominated = label.dominates(&rival.label, &problem.battery);
            if !rival.is_dominated {
                (rival.next, record.next) = (record.next, id);
            }
            id = next;
        }
        let id = self.records.len() as u32;
        self.records.push(record);
        self.fronts.insert(place, id);
        self.queue.push(Queued(key, id));
        true
    }

    /// A label and its ancestors.
    fn chain(&self, id: u32) -> impl Iterator<Item = &Record> {
        std::iter::successors(self.records.get(id as usize), |record| {
            self.records.get(record.parent as usize)
        })
    }

    fn hops(&self, id: u32) -> Vec<Hop> {
        let mut hops: Vec<Hop> = self
            .chain(id)
            .map(|r| Hop { pose: r.label.pose, progress: r.label.progress, by: r.by, stops: r.stops })
            .collect();
        hops.reverse();
        hops
    }

    /// The pickups that a label's route takes more than once.
    fn reused(&self, problem: &Problem, id: u32) -> Vec<usize> {
        let stops = self
            .chain(id)
            .filter(|record| record.stops)
            .filter_map(|record| problem.resource(record.label.pose.node));
        let mut taken: Vec<usize> =
            stops.filter(|(_, effect)| effect.is_single_use()).map(|(id, _)| id).collect();
        taken.sort_unstable();
        taken.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect()
    }
}
