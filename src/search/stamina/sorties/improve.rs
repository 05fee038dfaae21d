//! Improves a tour by ruin and recreation under annealing (after Christiaens and Vanden Berghe, 2020): strings of
//! waypoints near one another are taken out, and each is put back where it adds least. Some rounds reverse or move a
//! stretch instead. The rounds are counted and seeded, so the result is the same on any machine.

use super::split::{Splitter, Tour};
use crate::Cause;
use crate::base::Budget;
use crate::terrain::noise::random;

/// The most strings that a round takes out, and the most waypoints in each.
const MOST_STRINGS: usize = 4;
const LONGEST_STRING: usize = 8;
/// The natural logarithm of how many times cooler the last round is than the first.
const COOLING: f64 = 4.0;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        (((random(0, self.0) >> 32) * bound as u64) >> 32) as usize
    }
}

pub(super) fn improved(
    splitter: &mut Splitter,
    first: &Tour,
    rounds: usize,
    budget: &mut Budget,
) -> Result<Tour, Cause> {
    let (legs, mut dice) = (splitter.legs, Dice(0));
    let order_of = |stations: &[usize]| -> Vec<usize> {
        stations.iter().copied().filter(|&it| it < legs.unordered).collect()
    };
    let neighbours: Vec<Vec<usize>> = (0..legs.unordered)
        .map(|from| {
            let (mut all, apart) =
                ((0..legs.unordered).collect::<Vec<_>>(), |to| legs.least(from, to) + legs.least(to, from));
            all.sort_by(|&a, &b| apart(a).total_cmp(&apart(b)));
            all
        })
        .collect();
    let mut current = splitter.tour(&order_of(&first.stations));
    let open = current.stations.windows(2).filter(|pair| legs.is_open(pair[0], pair[1]));
    let mut heat =
        open.map(|pair| legs.least(pair[0], pair[1]).abs()).sum::<f64>() / current.stations.len() as f64;
    let (mut best, mut gaps) = (current.clone(), Vec::new());
    for round in 0..rounds {
        if round % 256 == 0 {
            budget.look()?;
        }
        let near = &neighbours[dice.below(legs.unordered)];
        let order = if dice.below(4) == 0 {
            rearranged(order_of(&current.stations), near, &mut dice)
        } else {
            let (mut stations, mut taken) = ruined(&current.stations, near, &mut dice);
            if dice.below(2) == 0 {
                taken.sort_by(|&a, &b| legs.least(legs.start, b).total_cmp(&legs.least(legs.start, a)));
            }
            for site in taken {
                insert(splitter, &mut stations, site, &mut gaps, &mut dice);
            }
            order_of(&stations)
        };
        let tour = splitter.tour(&order);
        if tour.cost < best.cost {
            best = tour.clone();
        }
        if tour.cost < current.cost + heat * dice.below(2000) as f64 / 1000.0 {
            current = tour;
        }
        heat *= 1.0 - COOLING / rounds as f64;
    }
    Ok(best)
}

/// Brings a waypoint beside one that is near it, by reversing what lies between or by swapping two stretches.
fn rearranged(mut order: Vec<usize>, near: &[usize], dice: &mut Dice) -> Vec<usize> {
    let place = |site| order.iter().position(|&it| it == site).unwrap_or(0);
    let (a, b) = (place(near[0]), place(near[dice.below(near.len().min(12))]));
    let (first, last) = (a.min(b), a.max(b));
    let end = last + 1 + dice.below(order.len() - last);
    match dice.below(4) {
        0 => order[first + 1..=last].reverse(),
        1 => order[first..last].reverse(),
        2 => order[first..end].reverse(),
        _ => order[first + 1..end].rotate_left((last - first).saturating_sub(1)),
    }
    order
}

/// The stations less some strings of waypoints, and those waypoints shuffled. `near` has all, the nearest to one first.
fn ruined(stations: &[usize], near: &[usize], dice: &mut Dice) -> (Vec<usize>, Vec<usize>) {
    let (mut left, mut taken, mut strings) = (stations.to_vec(), Vec::new(), 1 + dice.below(MOST_STRINGS));
    for &site in near {
        let Some(place) = left.iter().position(|&it| it == site) else { continue };
        let length = 1 + dice.below(LONGEST_STRING);
        let first = place.saturating_sub(dice.below(length));
        taken.extend(left.extract_if(first..left.len().min(first + length), |&mut it| it < near.len()));
        strings -= 1;
        if strings == 0 {
            break;
        }
    }
    for last in 1..taken.len() {
        taken.swap(last, dice.below(last + 1));
    }
    (left, taken)
}

/// A tour between two of its stations.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// The leg's cost and energy.
    leg: [f64; 2],
    share: f64,
    /// The stamina on leaving the first station, and that needed on arriving at the second.
    has_wh: f64,
    needs_wh: f64,
    /// What the greatest payload would add to the cost from the second station on, over the least.
    laden_cost: f64,
}

fn measure(splitter: &Splitter, stations: &[usize], gaps: &mut Vec<Gap>) {
    let (legs, full_wh) = (splitter.legs, splitter.legs.battery.capacity_wh);
    let (mut has_wh, mut share) = (legs.battery.start_wh, legs.first_share);
    gaps.clear();
    gaps.extend(stations.windows(2).map(|pair| {
        let (leg, call) = (legs.leg(pair[0], pair[1], share), legs.calls[pair[1]]);
        let gap = Gap { leg, share, has_wh, ..Gap::default() };
        has_wh = if legs.is_charger(pair[1]) { full_wh } else { has_wh - leg[1] - call.wh };
        share += call.share;
        gap
    }));
    let (mut onward_wh, mut laden_cost) = (splitter.floor_wh, 0.0);
    for (gap, pair) in gaps.iter_mut().zip(stations.windows(2)).rev() {
        gap.needs_wh =
            if legs.is_charger(pair[1]) { splitter.floor_wh } else { onward_wh + legs.calls[pair[1]].wh };
        gap.laden_cost = laden_cost;
        onward_wh = gap.needs_wh + gap.leg[1];
        laden_cost += legs.leg(pair[0], pair[1], 1.0)[0] - legs.leg(pair[0], pair[1], 0.0)[0];
    }
}

/// Puts a waypoint where it adds least, with its nearest charger before it or after it if that pays.
fn insert(splitter: &Splitter, stations: &mut Vec<usize>, site: usize, gaps: &mut Vec<Gap>, dice: &mut Dice) {
    let (legs, call) = (splitter.legs, splitter.legs.calls[site]);
    let [after, before] = splitter.nearest[site].each_ref().map(|chargers| chargers.first().copied());
    measure(splitter, stations, gaps);
    let is_ending = |&station: &usize| station >= legs.unordered && !legs.is_charger(station);
    let open = 1 + stations[1..].iter().position(is_ending).expect("a tour has a goal");
    let mut best = (f64::INFINITY, 0, [None, Some(site), None]);
    for (place, gap) in gaps[..open].iter().enumerate() {
        let (from, to) = (stations[place], stations[place + 1]);
        let besides = call.share * gap.laden_cost - gap.leg[0];
        let direct =
            legs.leg(from, site, gap.share)[0] + legs.leg(site, to, gap.share + call.share)[0] + besides;
        // Now and then the best place is passed over, for variety.
        if direct >= best.0 || dice.below(50) == 0 {
            continue;
        }
        for way in
            [[None, None], [before, None], [None, after], [before, after]].map(|[a, b]| [a, Some(site), b])
        {
            let (mut here, mut cost, mut has_wh, mut share, mut short_wh) =
                (from, besides, gap.has_wh, gap.share, 0.0);
            for next in way.into_iter().flatten() {
                let leg = legs.leg(here, next, share);
                (here, cost, has_wh) = (next, cost + leg[0], has_wh - leg[1] - legs.calls[next].wh);
                share += legs.calls[next].share;
                if legs.is_charger(next) {
                    short_wh += (splitter.floor_wh - has_wh).max(0.0);
                    has_wh = legs.battery.capacity_wh;
                }
            }
            let last = legs.leg(here, to, share);
            short_wh += (gap.needs_wh + last[1] - has_wh).max(0.0);
            let more_wh = (short_wh - (gap.needs_wh + gap.leg[1] - gap.has_wh).max(0.0)).max(0.0);
            let cost = cost + last[0] + if before.is_some() { splitter.per_short_wh * more_wh } else { 0.0 };
            if cost < best.0 {
                best = (cost, place, way);
            }
            if more_wh <= 0.0 && way == [None, Some(site), None] {
                break;
            }
        }
    }
    stations.splice(best.1 + 1..=best.1, best.2.into_iter().flatten());
}
