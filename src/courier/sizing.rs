//! How many robots to hire, and where they start. It sees the rules, and never the orders.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::contest::{DeliveryOrder, MOST_ROBOTS, Rules};
use super::dispatch::Dispatcher;
use super::shift;
use super::shift::MINUTE_S;
use super::streets::{APART_S, Node, Streets};
use crate::base::parallel;

const SAMPLES: usize = 400;
/// A rehearsal is cut short after about so many orders.
const REHEARSED: f64 = 1500.0;
/// A short one is repeated up to so many times.
const MOST_REPEATS: f64 = 8.0;

/// A contest as long as a day is taken to have rush hours, as too few robots lose far more than too many.
const DAY_MINUTES: u32 = 1440;

fn any_node(streets: &Streets, random: &mut ChaCha8Rng) -> Node {
    random.next_u32() % streets.cells.len() as u32
}

/// A place for every robot allowed. Each in turn most shortens the walk from the nearest to a random cell.
pub(super) fn standbys(streets: &Streets) -> Vec<Node> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let count = SAMPLES.min(streets.cells.len());
    let sample = |index| if count < SAMPLES { index as Node } else { any_node(streets, &mut random) };
    let samples: Vec<Node> = (0..count).map(sample).collect();
    let walks = |&from: &Node| samples.iter().map(|&to| streets.estimate_s(from, to)).collect();
    let walks_s: Vec<Vec<i64>> = samples.iter().map(walks).collect();
    let longest_s = walks_s.iter().flatten().filter(|&&walk_s| walk_s < APART_S).max();
    // A district with no robot counts as a long walk, so that small ones get theirs late.
    let mut least_s = vec![2 * longest_s.unwrap_or(&0) + 1; count];
    let next = |_| {
        let total =
            |&standby: &usize| walks_s[standby].iter().zip(&least_s).map(|(a, b)| a.min(b)).sum::<i64>();
        let standby = (0..count).min_by_key(total).unwrap_or(0);
        least_s
            .iter_mut()
            .zip(&walks_s[standby])
            .for_each(|(least_s, &walk_s)| *least_s = walk_s.min(*least_s));
        samples[standby]
    };
    (0..MOST_ROBOTS).map(next).collect()
}

/// The fleet that earns most on made-up orders, spread evenly over the cells.
pub(super) fn robots(rules: &Rules, streets: &Streets, standbys: &[Node]) -> usize {
    if rules.minutes == 0 || rules.announced_orders == 0 {
        return 1;
    }
    let rate = (rules.announced_orders as f64 / f64::from(rules.minutes)).min(REHEARSED);
    let minutes = rules.minutes.min((REHEARSED / rate).clamp(10.0, 4.0 * REHEARSED) as u32);
    let (short, count) = (Rules { minutes, ..rules.clone() }, (rate * f64::from(minutes)).ceil());
    let repeats = (REHEARSED / count).clamp(1.0, MOST_REPEATS) as u64;
    let has_rush = rules.minutes >= DAY_MINUTES;
    let day = |seed| made_up(streets, minutes, count as usize, has_rush, seed);
    let days: Vec<_> = (1..=repeats).map(day).collect();
    let profit = |robots: usize| {
        let tips = |orders: &Vec<DeliveryOrder>| {
            shift::work(
                &short,
                streets,
                &standbys[..robots],
                orders,
                Dispatcher::new(streets.cells.len(), standbys),
            )
            .1
        };
        let mean = days.iter().map(tips).sum::<u64>() as f64 / repeats as f64;
        mean * f64::from(rules.minutes) / f64::from(minutes) - robots as f64 * rules.robot_cost as f64
    };
    let walk_s =
        |order: &DeliveryOrder| Some(streets.estimate_s(streets.node(order.from)?, streets.node(order.to)?));
    let mean_s = days[0].iter().filter_map(walk_s).sum::<i64>() as f64 / count + 2.0;
    climb(((1.5 * rate * mean_s / MINUTE_S as f64) as usize).clamp(1, standbys.len()), standbys.len(), profit)
}

/// A peak of `profit` from 1 to `most`, by ever shorter strides from a guess.
fn climb(mut best: usize, most: usize, profit: impl Fn(usize) -> f64 + Sync) -> usize {
    let (mut known, mut stride) = (vec![None::<f64>; most + 1], best.div_ceil(8));
    while stride > 0 {
        let mut near = vec![best.saturating_sub(stride).max(1), best, (best + stride).min(most)];
        near.dedup();
        let found =
            parallel::map(near.len(), |(): &mut (), at| known[near[at]].unwrap_or_else(|| profit(near[at])));
        near.iter().zip(found).for_each(|(&robots, profit)| known[robots] = Some(profit));
        let next = near.into_iter().reduce(|a, b| if known[b] > known[a] { b } else { a }).unwrap_or(best);
        if next == best {
            stride /= 2;
        }
        best = next;
    }
    best
}

/// Made-up orders, which come evenly; in a rush, the later half come twice as fast.
fn made_up(streets: &Streets, minutes: u32, count: usize, has_rush: bool, seed: u64) -> Vec<DeliveryOrder> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let order = |index: usize| {
        let turn = if has_rush { index.min(index.midpoint(count / 2)) } else { index };
        let from = any_node(streets, &mut random);
        let to = (0..64).map(|_| any_node(streets, &mut random)).find(|&to| streets.joins(from, to));
        let [from, to] = [from, to.unwrap_or(from)].map(|node| streets.cells[node as usize]);
        DeliveryOrder { minute: (turn as u64 * u64::from(minutes) / count as u64) as u32, from, to, line: 0 }
    };
    (0..count).map(order).collect()
}
