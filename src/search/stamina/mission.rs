//! Where a trip must go, as a small automaton that a route drives forward.

use super::candidate::Candidate;
use crate::Work;
use crate::model::{GridPose, Heading, Headings};
use crate::route::PlannedWork;
use crate::terrain::Node;

/// The most waypoints whose best order is found exactly.
pub(crate) const MOST_EXACT: usize = 12;

/// How much of a mission is done. Its low bits are the set of those waypoints visited that may come in any order. From
/// the full set, it counts the calls that follow.
pub(super) type Progress = u32;

#[derive(Clone, Debug)]
pub(crate) struct GridMission {
    pub start: Node,
    pub waypoints: Vec<GridSite>,
    /// How many of the first waypoints may be visited in any order. Past [`MOST_EXACT`], the automaton takes them as
    /// they stand.
    pub unordered: usize,
    /// The waypoint that is the goal, by its place as given.
    pub last_site: Option<usize>,
    /// Any one will do.
    pub goals: Vec<Node>,
    /// Whether it ends at `home`, which is the start of the whole trip.
    pub returns: bool,
    pub home: Node,
    /// The headings at its start and where it ends.
    pub headings: Headings,
}

/// A waypoint on the grid.
#[derive(Clone, Debug)]
pub(crate) struct GridSite {
    pub node: Node,
    /// Its place as the trip gave it.
    pub given: usize,
    pub name: Option<String>,
    /// With none, a route visits it by passing. Work is done only where a route says so.
    pub work: Option<Work>,
}

impl GridSite {
    pub fn payload_kg(&self) -> f64 {
        self.work.map_or(0.0, |work| work.payload_kg)
    }

    pub fn heading(&self) -> Heading {
        self.work.and_then(|work| work.heading_deg).into()
    }

    /// Its work, done at a point of a route.
    pub fn worked_at(&self, index: usize) -> Option<PlannedWork> {
        Some(PlannedWork { index, given: self.given, work: self.work?, name: self.name.clone() })
    }
}

/// One of the cells that a mission calls at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissionStop {
    Waypoint(usize),
    Goal(usize),
    Home,
}

impl GridMission {
    pub fn node(&self, call: MissionStop) -> Node {
        match call {
            MissionStop::Waypoint(index) => self.waypoints[index].node,
            MissionStop::Goal(index) => self.goals[index],
            MissionStop::Home => self.home,
        }
    }

    /// The waypoint with this place as given, if it still has it.
    pub fn site(&self, given: usize) -> Option<&GridSite> {
        self.waypoints.iter().find(|site| site.given == given)
    }

    /// The waypoint of a call, if it has work.
    #[inline]
    pub fn work_site(&self, call: MissionStop) -> Option<&GridSite> {
        let MissionStop::Waypoint(index) = call else { return None };
        Some(&self.waypoints[index]).filter(|site| site.work.is_some())
    }

    /// The robot's heading in a pose.
    #[inline]
    pub fn heading(&self, pose: GridPose) -> Heading {
        let worked = usize::from(pose.worked).checked_sub(1);
        pose.heading(worked.map_or(self.headings[0], |place| self.waypoints[place].heading()))
    }

    pub fn has_payloads(&self) -> bool {
        self.waypoints.iter().any(|site| site.payload_kg() != 0.0)
    }

    /// What the robot has taken on, less what it has left.
    pub fn payload_kg(&self, progress: Progress) -> f64 {
        let (free, counted) = (self.free(), progress.saturating_sub(self.all_free()) as usize);
        let is_done = |index: usize| {
            if index < free {
                progress.min(self.all_free()) >> index & 1 == 1
            } else {
                index < free + counted
            }
        };
        let done = self.waypoints.iter().enumerate().filter(|&(index, _)| is_done(index));
        done.fold(0.0, |sum, (_, site)| sum + site.payload_kg())
    }

    /// The least and the greatest payload that the robot can come to have.
    pub fn payload_range_kg(&self) -> [f64; 2] {
        let (unordered, ordered) = self.waypoints.split_at(self.unordered);
        [f64::min, f64::max].map(|pick| {
            let sum =
                |part: &dyn Fn(f64) -> f64| unordered.iter().fold(0.0, |sum, it| sum + part(it.payload_kg()));
            let later = ordered.iter().scan(sum(&|kg| kg), |sum, site| {
                *sum += site.payload_kg();
                Some(*sum)
            });
            later.fold(sum(&|kg| pick(kg, 0.0)), pick)
        })
    }

    /// Whether it has more waypoints in any order than can be ordered exactly.
    pub fn has_too_many(&self) -> bool {
        self.unordered > MOST_EXACT
    }

    /// Whether a waypoint can be left out with no fear that the robot leaves a payload which it never took on.
    pub fn may_skip(&self, given: usize) -> bool {
        let takes_on = self.site(given).is_some_and(|site| site.payload_kg() > 0.0);
        !takes_on || self.waypoints.iter().all(|site| site.payload_kg() >= 0.0)
    }

    /// This mission with only some of its waypoints.
    pub fn keeping(&self, keeps: impl Fn(&GridSite) -> bool) -> Self {
        Self {
            waypoints: self.waypoints.iter().filter(|site| keeps(site)).cloned().collect(),
            unordered: self.waypoints[..self.unordered].iter().filter(|site| keeps(site)).count(),
            ..self.clone()
        }
    }

    /// This mission with these waypoints, in this order.
    pub fn through(&self, waypoints: impl IntoIterator<Item = GridSite>) -> Self {
        Self { waypoints: waypoints.into_iter().collect(), unordered: 0, goals: self.goals.clone(), ..*self }
    }

    /// The cells that it may have to get to, each once.
    pub fn targets(&self) -> Vec<Node> {
        let mut targets: Vec<Node> =
            self.waypoints.iter().map(|site| site.node).chain(self.goals.clone()).collect();
        targets.extend(self.returns.then_some(self.home));
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// The cells of the calls that may come just before one at `target`, or the start if it may be first.
    pub fn sources(&self, target: Node) -> Vec<Node> {
        let (free, is_target) = (self.free(), |site: &GridSite| site.node == target);
        let pairs = self.waypoints.windows(2).filter(|pair| is_target(&pair[1])).map(|pair| &pair[0]);
        let is_goal = self.goals.contains(&target);
        let follows_free =
            self.waypoints.iter().take(free + 1).any(is_target) || (is_goal && free == self.waypoints.len());
        let before = self.waypoints[..free].iter().filter(|_| follows_free).chain(pairs);
        let before = before.chain(self.waypoints.last().filter(|_| is_goal));
        let mut sources: Vec<Node> = before.map(|site| site.node).collect();
        sources.extend(self.goals.iter().filter(|_| self.returns && target == self.home));
        let is_first = self.next_calls(0).any(|call| self.node(call) == target);
        sources.extend(is_first.then_some(self.start));
        sources
    }

    /// Whether a route has a choice of where to go next, anywhere.
    pub fn has_choices(&self) -> bool {
        self.goals.len() > 1 || self.free() > 1
    }

    pub fn is_done(&self, progress: Progress) -> bool {
        progress == self.past_waypoints() + 1 + u32::from(self.returns)
    }

    /// The calls that may come next.
    pub fn next_calls(&self, progress: Progress) -> impl Iterator<Item = MissionStop> + use<> {
        let (past, all_free, free) = (self.past_waypoints(), self.all_free(), self.free());
        let waypoints = match progress.checked_sub(all_free) {
            None => 0..free,
            Some(counted) if progress < past => free + counted as usize..free + counted as usize + 1,
            Some(_) => 0..0,
        };
        let waypoints = waypoints.filter(move |&index| index >= free || progress >> index & 1 == 0);
        let goals = 0..if progress == past { self.goals.len() } else { 0 };
        let home = (self.returns && progress == past + 1).then_some(MissionStop::Home);
        waypoints.map(MissionStop::Waypoint).chain(goals.map(MissionStop::Goal)).chain(home)
    }

    /// The progress after one of the next calls.
    pub fn after(&self, progress: Progress, call: MissionStop) -> Progress {
        match call {
            MissionStop::Waypoint(index) if index < self.free() => progress | 1 << index,
            _ => progress + 1,
        }
    }

    /// The progress on arriving at a cell, with no work done. Only work, or a call that ends the trip, is ever worth
    /// putting off.
    #[inline]
    pub fn advance(&self, mut progress: Progress, node: Node) -> Progress {
        while let Some(call) = self.call_at(progress, node) {
            progress = self.after(progress, call);
        }
        progress
    }

    /// The calls that a route makes, with the index of each in it.
    pub fn calls_on(&self, route: &Candidate) -> Vec<(MissionStop, usize)> {
        let (mut progress, mut calls, mut works) = (0, Vec::new(), route.works.iter().peekable());
        for (index, &node) in route.nodes.iter().enumerate() {
            // A route may pass the cell at which it ends, to come back to it with another heading.
            let is_made = |call: &MissionStop| match call {
                MissionStop::Waypoint(_) => true,
                MissionStop::Goal(_) if self.returns => true,
                _ => index + 1 == route.nodes.len(),
            };
            let mut worked = |progress| {
                let given = works.next_if(|planned| planned.index == index)?.given;
                self.next_calls(progress)
                    .find(|&call| self.work_site(call).is_some_and(|it| it.given == given))
            };
            while let Some(call) = self.call_at(progress, node).filter(is_made).or_else(|| worked(progress)) {
                progress = self.after(progress, call);
                calls.push((call, index));
            }
        }
        calls
    }

    /// Whether a route goes from its start through all of its calls.
    pub fn is_done_by(&self, route: &Candidate) -> bool {
        let calls = self.calls_on(route);
        route.nodes.first() == Some(&self.start)
            && calls.last().is_some_and(|&(_, index)| index + 1 == route.nodes.len())
            && self.is_done(calls.iter().fold(0, |progress, &(call, _)| self.after(progress, call)))
    }

    /// Leaves out goals that are not ground, if any is, and returns a call that is still not.
    pub fn ground(&mut self, is_ground: impl Fn(Node) -> bool) -> Option<MissionStop> {
        if self.goals.iter().any(|&goal| is_ground(goal)) {
            self.goals.retain(|&goal| is_ground(goal));
        }
        let calls = (0..self.waypoints.len()).map(MissionStop::Waypoint).chain([MissionStop::Goal(0)]);
        calls.chain(self.returns.then_some(MissionStop::Home)).find(|&call| !is_ground(self.node(call)))
    }

    /// The calls that are left after `made`, always taking the next of the least `cost(from, progress, call)`.
    pub fn greedy_calls(
        &self,
        made: &[MissionStop],
        mut cost: impl FnMut(Node, Progress, MissionStop) -> f64,
    ) -> Vec<MissionStop> {
        let mut progress = made.iter().fold(0, |progress, &call| self.after(progress, call));
        let (mut here, mut calls) = (made.last().map_or(self.start, |&call| self.node(call)), Vec::new());
        while let Some((_, call)) = self
            .next_calls(progress)
            .map(|call| (cost(here, progress, call), call))
            .min_by(|a, b| a.0.total_cmp(&b.0))
        {
            (here, progress) = (self.node(call), self.after(progress, call));
            calls.push(call);
        }
        calls
    }

    #[inline]
    fn call_at(&self, progress: Progress, node: Node) -> Option<MissionStop> {
        self.next_calls(progress).find(|&call| self.node(call) == node && self.work_site(call).is_none())
    }

    fn past_waypoints(&self) -> Progress {
        self.all_free() + (self.waypoints.len() - self.free()) as u32
    }

    /// How many waypoints the automaton takes in any order.
    #[inline]
    fn free(&self) -> usize {
        if self.has_too_many() { 0 } else { self.unordered }
    }

    #[inline]
    fn all_free(&self) -> Progress {
        (1 << self.free()) - 1
    }
}
