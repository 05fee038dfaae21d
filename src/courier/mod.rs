//! Deliveries in a city, by the rules of a contest: hire robots, dispatch them, and have the log scored.
//!
//! ```
//! use hillwise::courier::City;
//!
//! // A city of 3 × 3 cells, with tips of up to 20 and robots at 5. In its one minute comes one order.
//! let city: City = "3 20 5\n...\n.#.\n...\n1 1\n1\n1 1 3 3\n".parse()?;
//! let day = city.dispatch(None)?;
//! assert_eq!((day.score.robots, day.score.delivered), (1, 1));
//! assert_eq!(city.referee(&day.log)?, day.score);
//! # Ok::<(), hillwise::Error>(())
//! ```

mod baseline;
pub(crate) mod contest;
mod dispatch;
mod file;
#[cfg(feature = "cli")]
pub mod playback;
mod referee;
mod results;
mod rounds;
mod routes;
mod shift;
mod sizing;
mod streets;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::base::parallel;
use crate::{Cell, Error, Result, Terrain};
use baseline::NearestFirst;
use contest::{Contest, DeliveryOrder, MOST_ROBOTS};
use dispatch::Dispatcher;
use streets::Streets;

pub use referee::Score;
pub use routes::{OrderRoute, Routes, Routing};

/// The most skipped orders that get a warning each.
const MOST_NAMED: usize = 10;

/// A city's map, its prices, and the orders of each minute.
pub struct City {
    terrain: Terrain,
    contest: Contest,
    streets: Streets,
    warnings: Vec<String>,
}

/// A fleet's work through every minute, as the referee scored it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Day {
    /// The number of robots, their starts, and then a line of 60 actions for each robot in each minute.
    pub log: String,
    /// What that log earns.
    pub score: Score,
    /// What the same robots earn from the same starts, by "nearest order first".
    pub baseline: Score,
    /// How many orders there were.
    pub orders: u64,
    /// The warnings of the [`City`], and any about the fleet.
    pub warnings: Vec<String>,
}

impl City {
    pub(crate) fn new(terrain: Terrain, contest: Contest, warnings: Vec<String>) -> Self {
        let mut city = Self { streets: Streets::new(&contest.rules), terrain, contest, warnings };
        let (mut skipped, mut blocked, mut behind) = (Vec::new(), HashSet::new(), 0);
        for order in &city.contest.orders {
            if let Some(flaw) = city.flaw(order) {
                skipped.push((order.line, flaw));
                blocked.insert(order.from);
            } else if blocked.contains(&order.from) {
                behind += 1;
            }
        }
        let named = skipped.iter().take(MOST_NAMED);
        city.warnings
            .extend(named.map(|(line, flaw)| format!("The order in line {line} {flaw}, so it is skipped.")));
        if skipped.len() > MOST_NAMED {
            city.warnings.push(format!("In all, {} orders are skipped for such causes.", skipped.len()));
        }
        let is_walled = |order: &&DeliveryOrder| {
            city.flaw(order).is_none()
                && [order.from, order.to].iter().any(|&end| city.terrain.height_m(end).is_none())
        };
        let walled: Vec<usize> =
            city.contest.orders.iter().filter(is_walled).map(|order| order.line).collect();
        city.warnings.extend(walled.first().map(|line| {
            format!("The order in line {line} has an end on a symbol that is made a wall, so it gets no route: {} in all.", walled.len())
        }));
        if behind > 0 {
            city.warnings.push(format!(
                "A take gets the oldest order in its cell, so skipped orders block later ones: {behind} in all."
            ));
        }
        city
    }

    /// Why an order can never be delivered.
    fn flaw(&self, order: &DeliveryOrder) -> Option<&'static str> {
        match (self.streets.node(order.from), self.streets.node(order.to)) {
            (None, _) => Some("starts inside a wall"),
            (_, None) => Some("ends inside a wall"),
            (Some(from), Some(to)) => {
                (!self.streets.joins(from, to)).then_some("is cut off from its destination")
            }
        }
    }

    /// The city with more orders, each a minute from 0 and its two ends, and the number from 1 that each then has.
    /// One comes after the city's own orders of its minute.
    ///
    /// # Errors
    /// If one comes after the last minute, or could never be delivered.
    pub fn with_orders(&self, added: &[(u32, [Cell; 2])]) -> Result<(Self, Vec<usize>)> {
        let rules = &self.contest.rules;
        let mut orders: Vec<_> = self.contest.orders.iter().map(|&order| (order, None)).collect();
        for (index, &(minute, [from, to])) in added.iter().enumerate() {
            let order = DeliveryOrder { minute, from, to, line: 0 };
            let refused = |flaw: &str| Error::input(format!("the order from {from} to {to} {flaw}"));
            if [from, to].iter().any(|end| end.col.max(end.row) >= rules.side) {
                let fix = format!("Count columns and rows from 0 to {}.", rules.side - 1);
                return Err(refused("lies outside the map").fix(fix));
            }
            if minute >= rules.minutes {
                let fix = format!("The run has {} minutes, counted from 0.", rules.minutes);
                return Err(refused(&format!("comes in minute {minute}, after the end")).fix(fix));
            }
            if let Some(flaw) = self.flaw(&order) {
                return Err(refused(flaw).fix("Choose two cells that streets join."));
            }
            orders.push((order, Some(index)));
        }
        orders.sort_by_key(|(order, _)| order.minute);
        let mut numbers = vec![0; added.len()];
        for (number, index) in (1..).zip(&orders).filter_map(|(number, (_, index))| Some((number, (*index)?)))
        {
            numbers[index] = number;
        }
        let contest = Contest { rules: rules.clone(), orders: orders.into_iter().map(|it| it.0).collect() };
        let (terrain, warnings) = (self.terrain.clone(), self.warnings.clone());
        Ok((Self { terrain, contest, streets: Streets::new(rules), warnings }, numbers))
    }

    /// The map, with its cell weights.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Sentences on headers that disagree with what follows, and on orders that are skipped.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Runs the dispatcher and the baseline with so many robots, or with the number that pays best on
    /// made-up orders. Neither sees an order before its minute.
    ///
    /// # Errors
    /// If `robots` is not from 1 to 100, or the map has no open cell.
    pub fn dispatch(&self, robots: Option<u32>) -> Result<Day> {
        let (Contest { rules, orders }, streets) = (&self.contest, &self.streets);
        if let Some(robots) = robots.filter(|robots| !(1..=MOST_ROBOTS).contains(robots)) {
            return Err(Error::input(format!("the rules allow no fleet of {robots} robots"))
                .fix(format!("Hire from 1 to {MOST_ROBOTS}.")));
        }
        if streets.cells.is_empty() {
            return Err(Error::input("the map has no open cell for a robot").fix("Mark streets with `.`."));
        }
        let standbys = sizing::standbys(streets);
        let starts =
            &standbys[..robots.map_or_else(|| sizing::robots(rules, streets, &standbys), |it| it as usize)];
        let judged = |(log, tips): (Vec<u8>, u64)| {
            let log = String::from_utf8(log).unwrap_or_default();
            let score = self.referee(&log)?;
            debug_assert_eq!(score.tips, tips);
            Ok::<_, Error>((log, score))
        };
        let (ours, baseline) = parallel::join(
            || {
                judged(shift::work(
                    rules,
                    streets,
                    starts,
                    orders,
                    Dispatcher::new(streets.cells.len(), &standbys),
                ))
            },
            || judged(shift::work(rules, streets, starts, orders, NearestFirst::new(streets))).map(|it| it.1),
        );
        let ((log, score), mut warnings) = (ours?, self.warnings.clone());
        let sound = orders.iter().filter(|order| self.flaw(order).is_none());
        let pickups = sound.filter_map(|order| streets.node(order.from));
        let unserved =
            pickups.filter(|&from| !starts.iter().any(|&start| streets.joins(start, from))).count();
        if unserved > 0 {
            warnings
                .push(format!("Orders that are cut off from every robot are skipped: {unserved} in all."));
        }
        Ok(Day { log, score, baseline: baseline?, orders: orders.len() as u64, warnings })
    }

    /// Scores the text of any log.
    ///
    /// # Errors
    /// If the log breaks a rule. The error names the line and the action.
    pub fn referee(&self, log: &str) -> Result<Score> {
        referee::score(&self.contest, log, |_| ())
    }
}

impl std::fmt::Debug for City {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Contest { rules, orders } = &self.contest;
        f.debug_struct("City")
            .field("side", &rules.side)
            .field("orders", &orders.len())
            .finish_non_exhaustive()
    }
}
