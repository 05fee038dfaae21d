//! The dispatcher: each minute it puts every order that can pay where it adds most to the fleet's tips.

use super::rounds::Rounds;
use super::shift::{MINUTE_S, Policy, Shift};
use super::streets::{APART_S, Node};

/// The tips that a second of a robot's time is worth, while orders are still to come: in an idle fleet, and
/// for each order that waits in the average robot's round.
const RENT: [f64; 2] = [0.15, 0.5];
/// The share of a whole tip that it is worth to keep a cell clear for one later order.
const CLEARING: f64 = 0.5;
const PASSES: usize = 2;
/// In a rush, each pass tries only so many orders that are in no round, from the newest cells.
const MOST_TRIED: usize = 400;
/// How far down a cell's queue it looks, beyond one order for each robot.
const DEPTH: usize = 24;

pub(super) struct Dispatcher<'a> {
    /// Where idle robots wait, the best first.
    standbys: &'a [Node],
    rounds: Rounds,
    /// The nodes that hold an order whose tip is not yet gone.
    live: Vec<Node>,
    is_live: Vec<bool>,
    /// How many orders each node has had.
    seen: Vec<u32>,
    worths_s: Vec<f64>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(nodes: usize, standbys: &'a [Node]) -> Self {
        let (is_live, seen) = (vec![false; nodes], vec![0; nodes]);
        Self { standbys, rounds: Rounds::default(), live: Vec::new(), is_live, seen, worths_s: Vec::new() }
    }

    fn forget_expired(&mut self, shift: &mut Shift) {
        self.live.retain(|&node| {
            let newest = shift.queues[node as usize].back();
            self.is_live[node as usize] = newest.is_some_and(|&job| shift.jobs[job].due_s > shift.now_s);
            self.is_live[node as usize]
        });
        for robot in &mut shift.robots {
            robot.round.retain(|&job| {
                let job = &mut shift.jobs[job];
                job.robot = job.robot.filter(|_| self.is_live[job.from as usize]);
                job.robot.is_some()
            });
        }
    }

    /// The most that each of a node's first jobs may cost. A job is worth its own tip and a clear cell, or
    /// else the tip of the job that it blocks, less the trip back for that one.
    fn appraise(&mut self, shift: &Shift, node: Node, end_s: i64) {
        let queue = &shift.queues[node as usize];
        let share = f64::from(self.seen[node as usize] - 1) / shift.jobs.len() as f64;
        let to_come = shift.jobs.len() as f64 * (end_s - shift.now_s - MINUTE_S) as f64
            / (shift.now_s + MINUTE_S) as f64;
        let here = to_come * (share + 1.0 / self.seen.len() as f64);
        let clear_s = CLEARING * here.min(4.0) * f64::from(shift.rules.max_tips);
        self.worths_s.clear();
        self.worths_s.resize(queue.len().min(shift.robots.len() + DEPTH), 0.0);
        let mut behind_s = f64::NEG_INFINITY;
        for (worth_s, &job) in self.worths_s.iter_mut().zip(queue).rev() {
            let length_s = shift.length_s(job) as f64;
            let own_s = shift.jobs[job].due_s as f64 + clear_s;
            *worth_s = own_s.max(behind_s - length_s * (1.0 + self.rounds.rent));
            behind_s = *worth_s - length_s * (1.0 + self.rounds.rent);
        }
    }

    /// Moves each job of a node to its best slot, or out of the rounds. None is kept behind one that is not.
    fn place(&mut self, shift: &mut Shift, node: Node, end_s: i64, tries: &mut usize) {
        self.appraise(shift, node, end_s);
        // All come out first, or the oldest would be charged for delaying those that it unblocks.
        let mut planned = 0;
        for index in 0..self.worths_s.len() {
            let job = shift.queues[node as usize][index];
            planned += usize::from(shift.jobs[job].robot.is_some());
            self.rounds.remove(shift, job);
        }
        let mut is_clear = true;
        for (index, &worth_s) in self.worths_s.iter().enumerate() {
            let job = shift.queues[node as usize][index];
            if index >= planned {
                is_clear &= *tries > 0;
                *tries -= usize::from(is_clear);
            }
            is_clear &= ((shift.now_s + shift.length_s(job)) as f64) < worth_s;
            if is_clear {
                shift.measure(job);
                match self.rounds.best_slot(shift, job, end_s).filter(|slot| slot.cost_s < worth_s) {
                    Some(slot) => self.rounds.insert(shift, job, slot),
                    None => is_clear = false,
                }
            }
        }
    }

    /// Gives each of the best places to wait to the nearest robot that has no round, unless one holds it already.
    fn station(&self, shift: &mut Shift) {
        let mut idle = Vec::new();
        for robot in 0..shift.robots.len() {
            if shift.robots[robot].round.is_empty() && shift.free(robot).1 < shift.now_s + MINUTE_S {
                idle.push(robot);
            } else {
                shift.robots[robot].standby = None;
            }
        }
        let mut vacant = self.standbys[..idle.len()].to_vec();
        idle.retain(|&robot| {
            let held = vacant.iter().position(|&standby| shift.robots[robot].standby == Some(standby));
            shift.robots[robot].standby = held.map(|index| vacant.remove(index));
            held.is_none()
        });
        for standby in vacant {
            let walks = idle.iter().map(|&robot| shift.streets.estimate_s(shift.free(robot).0, standby));
            if let Some((_, index)) = walks.zip(0..).min().filter(|&(walk_s, _)| walk_s < APART_S) {
                shift.robots[idle.swap_remove(index)].standby = Some(standby);
            }
        }
    }
}

impl Policy for Dispatcher<'_> {
    fn notice(&mut self, _: &Shift, node: Node) {
        self.seen[node as usize] += 1;
        if !std::mem::replace(&mut self.is_live[node as usize], true) {
            self.live.push(node);
        }
    }

    fn plan(&mut self, shift: &mut Shift) {
        let end_s = i64::from(shift.rules.minutes) * MINUTE_S;
        self.forget_expired(shift);
        let waiting = shift.robots.iter().map(|robot| robot.round.len()).sum::<usize>();
        let rent = RENT[0] + RENT[1] * waiting as f64 / shift.robots.len() as f64;
        self.rounds.rent = if shift.now_s + MINUTE_S < end_s { rent } else { 0.0 };
        self.rounds.refresh(shift);
        for _ in 0..PASSES {
            let mut tries = MOST_TRIED;
            for index in (0..self.live.len()).rev() {
                self.place(shift, self.live[index], end_s, &mut tries);
            }
            self.rounds.trade(shift);
        }
        self.station(shift);
    }
}
