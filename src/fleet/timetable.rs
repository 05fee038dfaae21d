//! Who holds each cell when, and who is on each diagonal.

use crate::model::State;
use crate::terrain::{Grid, GridPoint, Node};

/// Times this close are the same.
pub(super) const INSTANT_S: f64 = 1e-9;

/// One cell of a timed route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stay {
    pub node: Node,
    pub arrive_s: f64,
    /// Infinite for the last.
    pub leave_s: f64,
    /// Whether the robot uses the cell's resource on arrival.
    pub stops: bool,
}

pub(super) type Timed = Vec<Stay>;

impl State for Stay {
    fn point(self, grid: &Grid) -> GridPoint {
        grid.centre(self.node)
    }

    fn times_s(self) -> Option<[f64; 2]> {
        Some([self.arrive_s, self.leave_s])
    }
}

impl Stay {
    /// From the start on, until it must leave.
    pub fn at_start(node: Node, leave_s: f64) -> Self {
        Self { node, arrive_s: 0.0, leave_s, stops: false }
    }
}

pub(super) fn arrival_s(route: &[Stay]) -> f64 {
    route.last().map_or(0.0, |stay| stay.arrive_s)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hold {
    pub from_s: f64,
    pub until_s: f64,
    pub robot: usize,
}

/// A time in which a cell is free, with the robots that hold it before and after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub index: usize,
    pub from_s: f64,
    pub until_s: f64,
    pub before: Option<usize>,
    pub after: Option<usize>,
}

/// A cell, or else one of the two diagonals of the square whose first corner it is.
type Key = (Node, Option<bool>);

pub(super) struct Timetable {
    stride: u32,
    /// For each cell and each of its diagonals, the place of its holds. The first has none.
    places: Vec<u32>,
    /// Each in the order of time.
    holds: Vec<Vec<Hold>>,
}

impl Timetable {
    pub fn new(grid: &Grid) -> Self {
        Self { stride: grid.stride as u32, places: vec![0; 3 * grid.plane_len()], holds: vec![Vec::new()] }
    }

    #[inline]
    fn slot((node, falls): Key) -> usize {
        3 * node.index() + falls.map_or(0, |falls| 1 + usize::from(falls))
    }

    fn holds_of(&self, key: Key) -> &[Hold] {
        &self.holds[self.places[Self::slot(key)] as usize]
    }

    fn holds_mut(&mut self, key: Key) -> &mut Vec<Hold> {
        let place = &mut self.places[Self::slot(key)];
        if *place == 0 {
            *place = self.holds.len() as u32;
            self.holds.push(Vec::new());
        }
        &mut self.holds[*place as usize]
    }

    pub fn add(&mut self, robot: usize, route: &[Stay]) {
        for (key, from_s, until_s) in self.claims(route) {
            let holds = self.holds_mut(key);
            holds.insert(holds.partition_point(|hold| hold.from_s < from_s), Hold { from_s, until_s, robot });
        }
    }

    pub fn remove(&mut self, robot: usize, route: &[Stay]) {
        for (key, ..) in self.claims(route) {
            self.holds_mut(key).retain(|hold| hold.robot != robot);
        }
    }

    pub fn holds(&self, node: Node) -> &[Hold] {
        self.holds_of((node, None))
    }

    /// The gaps of a cell that end after a time.
    pub fn gaps(&self, node: Node, after_s: f64) -> impl Iterator<Item = Gap> {
        let holds = self.holds(node);
        (holds.partition_point(|hold| hold.from_s <= after_s)..=holds.len()).map(move |index| {
            let (before, after) = (index.checked_sub(1).map(|index| holds[index]), holds.get(index));
            Gap {
                index,
                from_s: before.map_or(0.0, |hold| hold.until_s),
                until_s: after.map_or(f64::INFINITY, |hold| hold.from_s),
                before: before.map(|hold| hold.robot),
                after: after.map(|hold| hold.robot),
            }
        })
    }

    /// The first time from `leave_s` on at which a move that takes so long crosses no other.
    pub fn clear_of_crossings_s(&self, ends: [Node; 2], leave_s: f64, takes_s: f64) -> f64 {
        let others = self.diagonal(ends).map(|(corner, falls)| self.holds_of((corner, Some(!falls))));
        others.into_iter().flatten().fold(leave_s, |leave_s, other| {
            let meets = other.from_s + INSTANT_S < leave_s + takes_s && leave_s + INSTANT_S < other.until_s;
            if meets { other.until_s } else { leave_s }
        })
    }

    fn diagonal(&self, [from, to]: [Node; 2]) -> Option<(Node, bool)> {
        match from.0.abs_diff(to.0) {
            apart if apart == self.stride + 1 => Some((from.min(to), true)),
            apart if apart == self.stride - 1 => Some((from.min(to).offset(-1), false)),
            _ => None,
        }
    }

    /// A cell is held from the middle of the move in to the middle of the move out; a diagonal, for all of its move.
    fn claims(&self, route: &[Stay]) -> Vec<(Key, f64, f64)> {
        let (mut claims, mut from_s) = (Vec::with_capacity(route.len()), 0.0);
        for (index, stay) in route.iter().enumerate() {
            let next = route.get(index + 1);
            let until_s = next.map_or(stay.leave_s, |next| stay.leave_s.midpoint(next.arrive_s));
            claims.push(((stay.node, None), from_s, until_s));
            from_s = until_s;
            if let Some(next) = next
                && let Some((corner, falls)) = self.diagonal([stay.node, next.node])
            {
                claims.push(((corner, Some(falls)), stay.leave_s, next.arrive_s));
            }
        }
        claims
    }
}

/// A route for each robot that gets there.
pub(super) type Routes = Vec<Option<Timed>>;
