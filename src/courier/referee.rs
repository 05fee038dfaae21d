//! Scores the text of a log by the rules alone. It shares no code with what writes one.

use std::collections::{HashMap, VecDeque};

use super::contest::{Contest, DeliveryOrder, MOST_ROBOTS};
use crate::{Cell, Error, Result};

/// What a log earns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The tips less the cost of the robots, and at least 0.
    pub total: u64,
    /// The sum of the tips.
    pub tips: u64,
    /// How many robots were hired.
    pub robots: u32,
    /// What they cost together.
    pub cost: u64,
    /// How many orders were put down, with a tip or without.
    pub delivered: u64,
}

/// What a log does. An order goes by its index, and a time is that at the end of an action.
pub(super) enum Event<'a> {
    Hired { at: Cell },
    Minute { robot: usize, actions: &'a str },
    Taken { order: usize, robot: usize, time_s: u64 },
    Delivered { order: usize, time_s: u64, tip: u64 },
}

pub(super) fn score(contest: &Contest, log: &str, mut note: impl FnMut(Event)) -> Result<Score> {
    let rules = &contest.rules;
    let is_open = |at: &Cell| {
        at.col < rules.side && at.row < rules.side && rules.is_open[(at.row * rules.side + at.col) as usize]
    };
    let foul = |line, cause: &str| Error::input(cause).fix("Mend the log.").at_line(line);
    let lines = log.trim_start_matches('\u{feff}').lines().map(str::trim);
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
    let mut next = || lines.next().ok_or_else(|| foul(log.lines().count().max(1), "the log ends too soon"));

    let (number, line) = next()?;
    let count = line.parse().ok().filter(|count| (1..=MOST_ROBOTS).contains(count));
    let count = count.ok_or_else(|| foul(number, "the number of robots must be from 1 to 100"))?;
    let mut robots: Vec<(Cell, Option<(usize, &DeliveryOrder)>)> = Vec::new();
    for _ in 0..count {
        let (number, line) = next()?;
        let start = cell(line).filter(is_open);
        let at = start.ok_or_else(|| foul(number, "this is not an open cell's row and column"))?;
        robots.push((at, None));
        note(Event::Hired { at });
    }

    let mut score = Score { robots: count, cost: u64::from(count) * rules.robot_cost, ..Score::default() };
    let mut waiting: HashMap<Cell, VecDeque<(usize, &DeliveryOrder)>> = HashMap::new();
    let mut coming = contest.orders.iter().enumerate().peekable();
    for minute in 0..rules.minutes {
        while let Some((index, order)) = coming.next_if(|(_, order)| order.minute <= minute) {
            waiting.entry(order.from).or_default().push_back((index, order));
        }
        for (robot, (at, load)) in robots.iter_mut().enumerate() {
            let (number, line) = next()?;
            if line.len() != 60 {
                return Err(foul(number, "a robot's minute must have 60 actions"));
            }
            note(Event::Minute { robot, actions: line });
            for (second, letter) in (1..).zip(line.bytes()) {
                let time_s = u64::from(minute) * 60 + second;
                let foul = |what: &str| foul(number, &format!("action {second} {what}"));
                match letter.to_ascii_uppercase() {
                    b'S' => {}
                    b'U' => at.row = at.row.wrapping_sub(1),
                    b'D' => at.row += 1,
                    b'L' => at.col = at.col.wrapping_sub(1),
                    b'R' => at.col += 1,
                    b'T' if load.is_some() => return Err(foul("takes a second order")),
                    b'T' => {
                        let oldest = waiting.get_mut(at).and_then(VecDeque::pop_front);
                        let oldest = oldest.ok_or_else(|| foul("takes where no order waits"))?;
                        *load = Some(oldest);
                        note(Event::Taken { order: oldest.0, robot, time_s });
                    }
                    b'P' => {
                        let (index, order) = load.take().ok_or_else(|| foul("puts down nothing"))?;
                        if order.to != *at {
                            return Err(foul("puts an order down away from its destination"));
                        }
                        let age_s = time_s - u64::from(order.minute) * 60;
                        let tip = u64::from(rules.max_tips).saturating_sub(age_s);
                        score.tips += tip;
                        score.delivered += 1;
                        note(Event::Delivered { order: index, time_s, tip });
                    }
                    _ => return Err(foul("is not one of U, D, L, R, S, T and P")),
                }
                if !is_open(at) {
                    return Err(foul("goes into a wall or off the map"));
                }
            }
        }
    }
    match lines.next() {
        Some((number, _)) => Err(foul(number, "the log goes on after the last minute")),
        None => Ok(Score { total: score.tips.saturating_sub(score.cost), ..score }),
    }
}

fn cell(line: &str) -> Option<Cell> {
    let (row, col) = line.split_once(char::is_whitespace)?;
    let index = |word: &str| word.trim().parse::<u32>().ok()?.checked_sub(1);
    Some(Cell::new(index(col)?, index(row)?))
}
