//! The robots at work: they follow their rounds second by second, and write the log.

use std::collections::VecDeque;

use super::contest::{DeliveryOrder, Rules};
use super::streets::{Node, Search, Streets};

pub(super) const MINUTE_S: i64 = 60;

/// Decides the robots' rounds. It sees only the [`Shift`], which holds no order before its minute.
pub(super) trait Policy {
    /// An order has joined the queue in this cell.
    fn notice(&mut self, shift: &Shift, node: Node);
    /// A minute starts.
    fn plan(&mut self, _shift: &mut Shift) {}
    /// A robot has nothing left to do.
    fn relieve(&mut self, _shift: &mut Shift, _robot: usize) {}
}

/// An order that can be delivered.
pub(super) struct Job {
    pub from: Node,
    pub to: Node,
    /// When its tip comes to 0.
    pub due_s: i64,
    /// The robot in whose round it is.
    pub robot: Option<usize>,
    /// From `from` to `to`, once it has been needed.
    way: Option<Vec<u8>>,
}

pub(super) struct Robot {
    pub at: Node,
    /// The jobs to fetch, in order.
    pub round: Vec<usize>,
    /// Where to wait once that is empty.
    pub standby: Option<Node>,
    load: Option<usize>,
    target: Node,
    way: Vec<u8>,
}

pub(super) struct Shift<'a> {
    pub rules: &'a Rules,
    pub streets: &'a Streets,
    pub search: Search,
    /// The start of this minute.
    pub now_s: i64,
    pub jobs: Vec<Job>,
    /// The jobs that wait in each node, oldest first.
    pub queues: Vec<VecDeque<usize>>,
    pub robots: Vec<Robot>,
    /// Nodes with an order that could never be put down, so that no later one can be taken.
    is_blocked: Vec<bool>,
    last_take_s: Vec<i64>,
    tips: u64,
}

/// Runs every minute. It gives the log, and the tips by its own count.
pub(super) fn work(
    rules: &Rules,
    streets: &Streets,
    starts: &[Node],
    orders: &[DeliveryOrder],
    mut policy: impl Policy,
) -> (Vec<u8>, u64) {
    let robot = |&at| Robot { at, round: Vec::new(), standby: None, load: None, target: at, way: Vec::new() };
    let count = streets.cells.len();
    let mut shift = Shift {
        rules,
        streets,
        search: Search::new(streets),
        now_s: 0,
        jobs: Vec::new(),
        queues: vec![VecDeque::new(); count],
        robots: starts.iter().map(robot).collect(),
        is_blocked: vec![false; count],
        last_take_s: vec![0; count],
        tips: 0,
    };
    let mut log = format!("{}\n", starts.len()).into_bytes();
    for cell in starts.iter().map(|&node| streets.cells[node as usize]) {
        log.extend(format!("{} {}\n", cell.row + 1, cell.col + 1).bytes());
    }
    log.reserve_exact(rules.minutes as usize * starts.len() * (MINUTE_S as usize + 1));
    let mut orders = orders.iter().peekable();
    for minute in 0..rules.minutes {
        shift.now_s = i64::from(minute) * MINUTE_S;
        while let Some(order) = orders.next_if(|order| order.minute == minute) {
            if let Some(node) = shift.admit(order) {
                policy.notice(&shift, node);
            }
        }
        policy.plan(&mut shift);
        for index in 0..starts.len() {
            for second in shift.now_s..shift.now_s + MINUTE_S {
                if shift.robots[index].load.is_none() && shift.robots[index].round.is_empty() {
                    policy.relieve(&mut shift, index);
                }
                log.push(shift.act(index, second));
            }
            log.push(b'\n');
        }
    }
    (log, shift.tips)
}

impl Shift<'_> {
    fn admit(&mut self, order: &DeliveryOrder) -> Option<Node> {
        let from = self.streets.node(order.from).filter(|&from| !self.is_blocked[from as usize])?;
        let to = self.streets.node(order.to).filter(|&to| self.streets.joins(from, to));
        self.is_blocked[from as usize] = to.is_none();
        let due_s = self.now_s + i64::from(self.rules.max_tips);
        self.jobs.push(Job { from, to: to?, due_s, robot: None, way: None });
        self.queues[from as usize].push_back(self.jobs.len() - 1);
        Some(from)
    }

    /// Finds a job's way, unless it is known.
    pub fn measure(&mut self, job: usize) {
        let Job { from, to, way, .. } = &mut self.jobs[job];
        way.get_or_insert_with(|| self.search.way(self.streets, *from, *to));
    }

    /// From the start of the take to the end of the put-down; a lower bound until the job is measured.
    pub fn length_s(&self, job: usize) -> i64 {
        let Job { from, to, way, .. } = &self.jobs[job];
        2 + way.as_ref().map_or_else(|| self.streets.estimate_s(*from, *to), |way| way.len() as i64)
    }

    /// Where and when a robot can start its round.
    pub fn free(&self, robot: usize) -> (Node, i64) {
        let Robot { at, load, target, way, .. } = &self.robots[robot];
        load.map_or((*at, self.now_s), |_| (*target, self.now_s + way.len() as i64 + 1))
    }

    fn act(&mut self, index: usize, second: i64) -> u8 {
        let robot = &mut self.robots[index];
        if let Some(job) = robot.load {
            return self.streets.step(&mut robot.at, &mut robot.way).unwrap_or_else(|| {
                self.tips += (self.jobs[job].due_s - second - 1).max(0) as u64;
                robot.load = None;
                b'P'
            });
        }
        let target =
            robot.round.first().map(|&job| self.jobs[job].from).or(robot.standby).unwrap_or(robot.at);
        if target != robot.target {
            (robot.target, robot.way) = (target, self.search.way(self.streets, robot.at, target));
        }
        if let Some(letter) = self.streets.step(&mut robot.at, &mut robot.way) {
            return letter;
        }
        // Takes in a cell keep the order of the robots' lines, so the log also holds if all move at once.
        if robot.round.is_empty() || second < self.last_take_s[target as usize] {
            return b'S';
        }
        self.last_take_s[target as usize] = second;
        self.take(index);
        b'T'
    }

    /// The robot gets the oldest job. Any round that had that one gets the job that the robot came for.
    fn take(&mut self, index: usize) {
        let meant = self.robots[index].round.remove(0);
        let oldest = self.queues[self.jobs[meant].from as usize].pop_front().expect("its job waits here");
        self.jobs[meant].robot = None;
        if let Some(other) = self.jobs[oldest].robot.take() {
            self.jobs[meant].robot = Some(other);
            self.robots[other].round.iter_mut().filter(|job| **job == oldest).for_each(|job| *job = meant);
        }
        self.measure(oldest);
        let (robot, job) = (&mut self.robots[index], &mut self.jobs[oldest]);
        (robot.load, robot.target, robot.way) = (Some(oldest), job.to, job.way.take().unwrap_or_default());
    }
}
