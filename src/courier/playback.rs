//! A log as the referee follows it: what each robot does in each second, and what becomes of each order.

use super::referee::Event;
use super::{City, referee};
use crate::{Cell, Result};

/// A day of deliveries, second by second.
#[derive(Debug)]
pub struct Playback {
    /// The length of the day.
    pub duration_s: u64,
    /// In the order in which they were hired.
    pub robots: Vec<Shift>,
    /// In the order of the city's file.
    pub orders: Vec<OrderTimes>,
}

/// One robot's day.
#[derive(Debug)]
pub struct Shift {
    start: Cell,
    /// A letter for each second.
    pub actions: String,
}

/// What becomes of an order. A time is that at the end of an action.
#[derive(Debug)]
pub struct OrderTimes {
    /// The order's pickup and its destination.
    pub ends: [Cell; 2],
    /// When it can first be taken.
    pub appears_s: u64,
    /// When a robot takes it, if any does.
    pub taken_s: Option<u64>,
    /// When it is delivered, if it is.
    pub delivered_s: Option<u64>,
    /// The index of that robot.
    pub robot: Option<usize>,
    /// What its delivery earns.
    pub tip: Option<u64>,
}

impl City {
    /// Follows an action log.
    ///
    /// # Errors
    /// If the log breaks a rule.
    pub fn play_back(&self, log: &str) -> Result<Playback> {
        let orders = self.contest.orders.iter().map(|order| OrderTimes {
            ends: [order.from, order.to],
            appears_s: u64::from(order.minute) * 60,
            taken_s: None,
            delivered_s: None,
            robot: None,
            tip: None,
        });
        let (mut robots, mut orders) = (Vec::new(), orders.collect::<Vec<_>>());
        referee::score(&self.contest, log, |event| match event {
            Event::Hired { at } => robots.push(Shift { start: at, actions: String::new() }),
            Event::Minute { robot, actions } => robots[robot].actions.push_str(actions),
            Event::Taken { order, robot, time_s } => {
                (orders[order].robot, orders[order].taken_s) = (Some(robot), Some(time_s));
            }
            Event::Delivered { order, time_s, tip } => {
                (orders[order].tip, orders[order].delivered_s) = (Some(tip), Some(time_s));
            }
        })?;
        Ok(Playback { duration_s: u64::from(self.contest.rules.minutes) * 60, robots, orders })
    }
}

impl Shift {
    /// Where the robot is after so many seconds.
    pub fn cell_at(&self, time_s: u64) -> Cell {
        let done = self.actions.bytes().take(time_s as usize);
        done.fold(self.start, |Cell { col, row }, letter| match letter.to_ascii_uppercase() {
            b'U' => Cell::new(col, row - 1),
            b'D' => Cell::new(col, row + 1),
            b'L' => Cell::new(col - 1, row),
            b'R' => Cell::new(col + 1, row),
            _ => Cell::new(col, row),
        })
    }
}
