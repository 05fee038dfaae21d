//! Where a trip must go, as a small automaton that a route drives forward.

use crate::model::Headings;
use crate::terrain::Node;

/// The most waypoints whose best order is found exactly.
pub(crate) const MOST_EXACT: usize = 12;

/// How much of a mission is done. With a fixed order it counts the cells visited. With a free order its
/// low bits are the set of waypoints visited, and it counts on from the full set.
pub(super) type Progress = u32;

#[derive(Clone, Debug)]
pub(crate) struct Mission {
    pub start: Node,
    pub waypoints: Vec<Node>,
    /// Whether the waypoints, no more than [`MOST_EXACT`], may be visited in any order.
    pub is_free: bool,
    /// Any one will do.
    pub goals: Vec<Node>,
    /// Whether it ends at `home`, which is the start of the whole trip.
    pub returns: bool,
    pub home: Node,
    /// The headings at its start and where it ends.
    pub headings: Headings,
}

/// One of the cells that a mission calls at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissionStop {
    Waypoint(usize),
    Goal(usize),
    Home,
}

impl Mission {
    pub fn node(&self, call: MissionStop) -> Node {
        match call {
            MissionStop::Waypoint(index) => self.waypoints[index],
            MissionStop::Goal(index) => self.goals[index],
            MissionStop::Home => self.home,
        }
    }

    /// The cells that it may have to get to, each once.
    pub fn targets(&self) -> Vec<Node> {
        let mut targets = [&self.waypoints[..], &self.goals[..]].concat();
        targets.extend(self.returns.then_some(self.home));
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// The cells of the calls that may come just before one at `target`, or the start if it may be first.
    pub fn sources(&self, target: Node) -> Vec<Node> {
        let pairs = self.waypoints.windows(2).filter(|pair| pair[1] == target).map(|pair| pair[0]);
        let mut sources: Vec<Node> = if self.is_free { self.waypoints.clone() } else { pairs.collect() };
        sources.extend(self.waypoints.last().filter(|_| self.goals.contains(&target)));
        sources.extend(self.goals.iter().filter(|_| self.returns && target == self.home));
        let is_first = self.is_free || self.next_calls(0).any(|call| self.node(call) == target);
        sources.extend(is_first.then_some(self.start));
        sources
    }

    /// Whether a route has a choice of where to go next, anywhere.
    pub fn has_choices(&self) -> bool {
        self.goals.len() > 1 || (self.is_free && self.waypoints.len() > 1)
    }

    pub fn is_done(&self, progress: Progress) -> bool {
        progress == self.past_waypoints() + 1 + u32::from(self.returns)
    }

    /// The calls that may come next.
    pub fn next_calls(&self, progress: Progress) -> impl Iterator<Item = MissionStop> + use<> {
        let (past, is_free) = (self.past_waypoints(), self.is_free);
        let waypoints = match (progress < past, is_free) {
            (false, _) => 0..0,
            (true, true) => 0..self.waypoints.len(),
            (true, false) => progress as usize..progress as usize + 1,
        };
        let waypoints = waypoints.filter(move |&index| !is_free || progress >> index & 1 == 0);
        let goals = 0..if progress == past { self.goals.len() } else { 0 };
        let home = (self.returns && progress == past + 1).then_some(MissionStop::Home);
        waypoints.map(MissionStop::Waypoint).chain(goals.map(MissionStop::Goal)).chain(home)
    }

    /// The progress after one of the next calls.
    pub fn after(&self, progress: Progress, call: MissionStop) -> Progress {
        match call {
            MissionStop::Waypoint(index) if self.is_free => progress | 1 << index,
            _ => progress + 1,
        }
    }

    /// The progress on arriving at a cell. Only a call that ends the trip is ever worth putting off.
    #[inline]
    pub fn advance(&self, mut progress: Progress, node: Node) -> Progress {
        while let Some(call) = self.call_at(progress, node) {
            progress = self.after(progress, call);
        }
        progress
    }

    /// The calls that a route makes, with the index of each in it.
    pub fn calls_on(&self, route: &[Node]) -> Vec<(MissionStop, usize)> {
        let (mut progress, mut calls) = (0, Vec::new());
        for (index, &node) in route.iter().enumerate() {
            // A route may pass the cell at which it ends, to come back to it with another heading.
            let is_made = |call: &MissionStop| match call {
                MissionStop::Waypoint(_) => true,
                MissionStop::Goal(_) if self.returns => true,
                _ => index + 1 == route.len(),
            };
            while let Some(call) = self.call_at(progress, node).filter(is_made) {
                progress = self.after(progress, call);
                calls.push((call, index));
            }
        }
        calls
    }

    /// Whether a route goes from its start through all of its calls.
    pub fn is_done_by(&self, route: &[Node]) -> bool {
        let calls = self.calls_on(route);
        route.first() == Some(&self.start)
            && calls.last().is_some_and(|&(_, index)| index + 1 == route.len())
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
        self.next_calls(progress).find(|&call| self.node(call) == node)
    }

    fn past_waypoints(&self) -> Progress {
        if self.is_free { (1 << self.waypoints.len()) - 1 } else { self.waypoints.len() as u32 }
    }
}
