//! Moves a crowd in step: `LaCAM` (Okumura, 2023), a depth-first search over where all robots are, whose
//! successors come from priority inheritance with backtracking (Okumura, Machida, Défago and Tamura, 2022).
//!
//! Each step lasts as long as its slowest turn and move, and all its moves have the same middle. So robots of any speeds
//! may follow each other.

use std::rc::Rc;

use foldhash::HashMap;

use super::member::Member;
use super::timetable::{Routes, Stay, arrival_s};
use crate::Cause;
use crate::base::Budget;
use crate::model::{Direction, Heading};
use crate::terrain::Node;
use crate::terrain::noise::random;

/// The search gives up after trying this many moves of one robot.
const PATIENCE: usize = 30_000_000;
/// In a plane of robots, which count from 1 there.
const NOBODY: u32 = 0;

/// Where all robots are.
struct State {
    nodes: Rc<[Node]>,
    /// The move by which each robot came, the first time that all were here; empty if no turn is barred.
    ways: Rc<[Option<Direction>]>,
    parent: Option<usize>,
    /// The robots that have been longest from their goals come first.
    order: Vec<u16>,
    /// Each demand fixes one more robot's move than the one that it points to. Those before `tried` have been.
    demands: Vec<Option<(usize, Node)>>,
    tried: usize,
}

/// One step of all robots, as it is decided.
struct Step<'a> {
    members: &'a [Member],
    from: Rc<[Node]>,
    ways: Rc<[Option<Direction>]>,
    to: Vec<Option<Node>>,
    /// Planes of who is on each node, and of who will be.
    now: Vec<u32>,
    next: Vec<u32>,
    dice: [u64; 2],
}

/// `None` if it finds no plan. Robots that have no track stay put, and all the others have their `times_s`.
pub(super) fn routes(members: &[Member], seed: u64, budget: &mut Budget) -> Result<Option<Routes>, Cause> {
    let (count, len) = (members.len(), members[0].mesh.terrain().grid.plane_len());
    let from: Rc<[Node]> = members.iter().map(|member| member.start).collect();
    let is_home = |robot: usize, node| members[robot].tracks.is_empty() || members[robot].goal == node;
    let mut order: Vec<u16> = (0..count as u16).collect();
    order.sort_by_key(|&robot| {
        std::cmp::Reverse(members[usize::from(robot)].tracks.first().map(|track| track.nodes.len()))
    });
    let has_limits = members.iter().any(|member| member.mesh.has_turn_limits());
    let ways: Rc<[_]> = vec![None; if has_limits { count } else { 0 }].into();
    let mut states = vec![State {
        nodes: Rc::clone(&from),
        ways: Rc::clone(&ways),
        parent: None,
        order,
        demands: vec![None],
        tried: 0,
    }];
    let (mut known, mut open) = (HashMap::from_iter([(Rc::clone(&from), 0)]), vec![0]);
    let mut step = Step {
        members,
        from,
        ways,
        to: vec![None; count],
        now: vec![NOBODY; len],
        next: vec![NOBODY; len],
        dice: [seed, 0],
    };
    for round in 0..PATIENCE / count.max(10) {
        let Some(&index) = open.last() else { break };
        let state = &mut states[index];
        if state.nodes.iter().enumerate().all(|(robot, &node)| is_home(robot, node)) {
            return Ok(Some(timed(members, &states, index)));
        }
        if state.tried == state.demands.len() {
            open.pop();
            continue;
        }
        budget.spend(count)?;
        let chain = std::iter::successors(state.demands[state.tried], |&(before, _)| state.demands[before]);
        let mut fixed: Vec<Node> = chain.map(|(_, node)| node).collect();
        fixed.reverse();
        step.begin(&state.nodes);
        step.ways = Rc::clone(&state.ways);
        if let Some(&robot) = state.order.get(fixed.len()) {
            let tried = state.tried;
            state.demands.extend(step.choices(robot.into()).into_iter().map(|node| Some((tried, node))));
        }
        state.tried += 1;
        let Some(nodes) = step.decide(&state.order, &fixed) else { continue };
        let mut order = state.order.clone();
        order.sort_by_key(|&robot| is_home(robot.into(), nodes[usize::from(robot)]));
        let way = |(robot, &way): (usize, &Option<Direction>)| {
            let (from, to) = (state.nodes[robot], nodes[robot]);
            if from == to { way } else { Some(members[robot].mesh.direction(from, to)) }
        };
        let ways = state.ways.iter().enumerate().map(way).collect();
        open.push(*known.entry(Rc::clone(&nodes)).or_insert_with(|| {
            states.push(State { nodes, ways, parent: Some(index), order, demands: vec![None], tried: 0 });
            states.len() - 1
        }));
        if budget.hold(states.len() * (8 * count + 200) + 150 * round).is_err() {
            break;
        }
    }
    Ok(None)
}

impl Step<'_> {
    fn begin(&mut self, from: &Rc<[Node]>) {
        self.from.iter().for_each(|node| self.now[node.index()] = NOBODY);
        self.to.iter_mut().filter_map(Option::take).for_each(|node| self.next[node.index()] = NOBODY);
        self.from = Rc::clone(from);
        for (robot, (&node, member)) in from.iter().zip(self.members).enumerate() {
            self.now[node.index()] = robot as u32 + 1;
            if member.tracks.is_empty() {
                self.book(robot, node);
            }
        }
    }

    /// Where all go, if the first robots of `order` go to `fixed`.
    fn decide(&mut self, order: &[u16], fixed: &[Node]) -> Option<Rc<[Node]>> {
        for (place, robot) in order.iter().map(|&robot| usize::from(robot)).enumerate() {
            match fixed.get(place) {
                _ if self.to[robot].is_some() => {}
                Some(&node) if self.may_go(robot, node) => self.book(robot, node),
                None if self.push(robot) => {}
                _ => return None,
            }
        }
        self.to.iter().copied().collect()
    }

    /// A robot's own node and those a move away from which it can get to its goal, the nearest to that first.
    fn choices(&mut self, robot: usize) -> Vec<Node> {
        let (member, here) = (&self.members[robot], self.from[robot]);
        let Some(times_s) = member.times_s.as_ref().filter(|_| !member.tracks.is_empty()) else {
            return vec![here];
        };
        let from =
            self.ways.get(robot).map_or(Heading::Free, |way| way.map_or(member.headings[0], Heading::Along));
        let may_turn = |&way: &Direction| member.mesh.turn(here, from, Heading::Along(way)).is_some();
        let ends = Direction::each(member.mesh.exits(here))
            .filter(may_turn)
            .map(|way| member.mesh.neighbour(here, way));
        let mut choices: Vec<Node> =
            ends.chain([here]).filter(|node| times_s[node.index()].is_finite()).collect();
        self.dice[1] += 1;
        let toss = random(self.dice[0], self.dice[1]);
        choices.sort_by_key(|node| (times_s[node.index()].to_bits(), random(toss, node.0.into())));
        choices
    }

    /// Gives a robot its best move, and has whoever is there make way. If it cannot, it stays.
    fn push(&mut self, robot: usize) -> bool {
        for node in self.choices(robot) {
            if self.may_go(robot, node) {
                self.book(robot, node);
                if self.robot_on(node).is_none_or(|other| self.to[other].is_some() || self.push(other)) {
                    return true;
                }
            }
        }
        self.book(robot, self.from[robot]);
        false
    }

    fn book(&mut self, robot: usize, node: Node) {
        (self.to[robot], self.next[node.index()]) = (Some(node), robot as u32 + 1);
    }

    fn robot_on(&self, node: Node) -> Option<usize> {
        (self.now[node.index()] as usize).checked_sub(1)
    }

    /// Whether nobody else goes there, comes the other way, or crosses the move.
    fn may_go(&self, robot: usize, node: Node) -> bool {
        let (here, grid) = (self.from[robot], &self.members[robot].mesh.terrain().grid);
        let goes = |from: Node, to: Node| {
            self.robot_on(from).is_some_and(|other| other != robot && self.to[other] == Some(to))
        };
        let eastwards = grid.grid_cell(node).col as i32 - grid.grid_cell(here).col as i32;
        let (left, right) = (here.offset(eastwards), node.offset(-eastwards));
        self.next[node.index()] == NOBODY && !goes(node, here) && !goes(left, right) && !goes(right, left)
    }
}

fn timed(members: &[Member], states: &[State], last: usize) -> Routes {
    let chain = std::iter::successors(Some(last), |&index| states[index].parent);
    let places: Vec<&[Node]> = chain.map(|index| &states[index].nodes[..]).collect();
    let mut routes: Vec<_> =
        members.iter().map(|member| vec![Stay::at_start(member.start, f64::INFINITY)]).collect();
    let (mut now_s, mut headings) =
        (0.0, members.iter().map(|member| member.headings[0]).collect::<Vec<_>>());
    for pair in places.windows(2).rev() {
        let movers = (0..members.len()).filter(|&robot| pair[1][robot] != pair[0][robot]).map(|robot| {
            let (mesh, from, to) = (&members[robot].mesh, pair[1][robot], pair[0][robot]);
            let (way, heading) = (mesh.direction(from, to), &mut headings[robot]);
            let turn = mesh.turn(from, std::mem::replace(heading, Heading::Along(way)), Heading::Along(way));
            (robot, to, mesh.effort(from, way).time_s, turn.unwrap_or_default().time_s)
        });
        let movers: Vec<_> = movers.collect();
        let step_s = movers.iter().map(|it| it.2).fold(0.0, f64::max);
        // A robot that has been standing has had that time to turn in.
        let turned_s = |&(robot, .., turn_s): &(usize, Node, f64, f64)| arrival_s(&routes[robot]) + turn_s;
        now_s = movers.iter().map(turned_s).fold(now_s, f64::max);
        for (robot, node, takes_s, _) in movers {
            let (route, leave_s) = (&mut routes[robot], now_s + 0.5 * (step_s - takes_s));
            let stay = route.last_mut().expect("it has a start");
            stay.leave_s = leave_s.max(stay.arrive_s);
            route.push(Stay { node, arrive_s: leave_s + takes_s, leave_s: f64::INFINITY, stops: false });
        }
        now_s += step_s;
    }
    members
        .iter()
        .zip(routes)
        .map(|(member, route)| Some(route).filter(|_| !member.tracks.is_empty()))
        .collect()
}
