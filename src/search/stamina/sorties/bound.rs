//! A lower bound on the cost of a mission in any order.
//!
//! The legs between waypoints of `k` sorties are a forest of `k` trees, and each sortie has a leg in and a leg out.
//! Prices on the waypoints, found by subgradients, push the cheapest such choice towards two legs at each (Held and
//! Karp, 1970). A whole trip is one sortie from the start to the end, whatever it passes. Where energy is the cost, it
//! is also at least so many sorties between resources as that energy needs.

use super::super::Problem;
use super::legs::Legs;
use crate::model::Effort;

const ROUNDS: usize = 150;

/// The costs between the waypoints in any order, made symmetric, and those of coming in to each and going out.
struct Graph {
    between: Vec<Vec<f64>>,
    ends: [Vec<f64>; 2],
}

pub(super) fn least(legs: &Legs, problem: &Problem) -> f64 {
    let sites = 0..legs.unordered;
    let work: f64 = legs.calls.iter().map(|call| call.cost).sum();
    let ending =
        |site| legs.ending(site).fold((site, 0.0), |(from, sum), to| (to, sum + legs.least(from, to))).1;
    let mut ends: [Vec<f64>; 2] =
        [sites.clone().map(|to| legs.least(legs.start, to)).collect(), sites.clone().map(ending).collect()];
    let whole = work + Graph::new(legs, ends.clone()).least([1, 1]);
    // Between sorties the robot drives from one resource to another, which with regeneration may cost less than nothing.
    let has_all = legs.chargers.len() == problem.effects().count() && legs.has_chargers();
    if problem.prices != Effort::ENERGY || !has_all || problem.mesh.robot().regen_efficiency > 0.0 {
        return whole;
    }
    for (site, charger) in
        sites.clone().flat_map(|site| legs.chargers.clone().map(move |charger| (site, charger)))
    {
        ends[0][site] = ends[0][site].min(legs.least(charger, site));
        ends[1][site] = ends[1][site].min(legs.least(site, charger));
    }
    let (allowance_wh, own_work) =
        (problem.allowance_wh(), sites.map(|site| legs.calls[site].wh).sum::<f64>());
    let (mut sorties, mut driving) = farthest_first(legs, &ends, allowance_wh);
    let graph = Graph::new(legs, ends);
    loop {
        driving = driving.max(graph.least([sorties, legs.unordered]));
        let needed = (((driving + own_work) / allowance_wh).ceil() as usize).min(legs.unordered);
        if needed <= sorties {
            return whole.max(driving + own_work);
        }
        sorties = needed;
    }
}

/// A sortie takes at least the way to its farthest waypoint and on, and has only the rest for work. Returns how many
/// sorties that makes, and the sum of those ways.
fn farthest_first(legs: &Legs, [ins, outs]: &[Vec<f64>; 2], allowance_wh: f64) -> (usize, f64) {
    let mut sites: Vec<_> =
        (0..legs.unordered).map(|site| (ins[site] + outs[site], legs.calls[site].wh)).collect();
    sites.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut sorties, mut driving_wh, mut room_wh) = (0, 0.0, 0.0);
    for (way_wh, work_wh) in sites {
        if sorties == 0 || work_wh > room_wh {
            (sorties, driving_wh, room_wh) =
                (sorties + 1, driving_wh + way_wh, room_wh + (allowance_wh - way_wh).max(work_wh));
        }
        room_wh -= work_wh;
    }
    (sorties, driving_wh)
}

impl Graph {
    /// Going uphill costs more than coming down. A potential at each waypoint takes that out, and changes no tour.
    fn new(legs: &Legs, [ins, outs]: [Vec<f64>; 2]) -> Self {
        let sites = 0..legs.unordered;
        let potential = |a: usize| {
            let open = sites.clone().filter(|&b| legs.is_open(a, b) && legs.is_open(b, a));
            open.clone().map(|b| legs.least(b, a) - legs.least(a, b)).sum::<f64>()
                / (2 * open.count().max(1)) as f64
        };
        let potentials: Vec<f64> = sites.clone().map(potential).collect();
        let level = |a: usize, b: usize| legs.least(a, b) + potentials[a] - potentials[b];
        let moved = |costs: Vec<f64>, sign: f64| {
            costs.iter().zip(&potentials).map(|(cost, by)| cost + sign * by).collect()
        };
        Self {
            between: sites
                .clone()
                .map(|a| sites.clone().map(|b| level(a, b).min(level(b, a))).collect())
                .collect(),
            ends: [moved(ins, -1.0), moved(outs, 1.0)],
        }
    }

    /// The bound for a number of sorties in a range.
    fn least(&self, sorties: [usize; 2]) -> f64 {
        let mut prices = vec![0.0; self.between.len()];
        let nearest = |(a, row): (usize, &Vec<f64>)| {
            row.iter()
                .enumerate()
                .filter(|&(b, _)| b != a)
                .map(|(_, cost)| cost.abs())
                .fold(f64::MAX, f64::min)
        };
        let mut step = 0.5 * self.between.iter().enumerate().map(nearest).sum::<f64>() / prices.len() as f64;
        let mut best = f64::NEG_INFINITY;
        for _ in 0..ROUNDS {
            let (cost, degrees) = self.cheapest(&prices, sorties);
            best = best.max(cost - 2.0 * prices.iter().sum::<f64>());
            prices.iter_mut().zip(degrees).for_each(|(price, degree)| *price += step * f64::from(degree - 2));
            step *= 0.97;
        }
        best - 1e-9 * best.abs()
    }

    /// The cost of the cheapest forest with its legs in and out, at some prices, and how many legs each waypoint has.
    fn cheapest(&self, prices: &[f64], [fewest, most]: [usize; 2]) -> (f64, Vec<i32>) {
        // Prim's method. Each waypoint outside the tree has its cheapest leg into it.
        let mut outside: Vec<_> = (1..prices.len()).map(|site| (f64::INFINITY, [site, 0])).collect();
        let (mut tree, mut newest) = (Vec::new(), 0);
        while !outside.is_empty() {
            for (cost, [site, from]) in &mut outside {
                let own = self.between[newest][*site] + prices[newest] + prices[*site];
                if own < *cost {
                    (*cost, *from) = (own, newest);
                }
            }
            let next = (0..outside.len()).min_by(|&a, &b| outside[a].0.total_cmp(&outside[b].0));
            let leg = outside.swap_remove(next.expect("some are outside"));
            newest = leg.1[0];
            tree.push(leg);
        }
        tree.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [ins, outs] = self.ends.each_ref().map(|costs| {
            let mut all: Vec<_> =
                costs.iter().zip(prices).map(|(cost, price)| cost + price).zip(0..).collect();
            all.sort_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0));
            all
        });
        // One more sortie takes the next legs in and out, in place of the dearest leg of the forest.
        let pays = |count: usize| ins[count].0 + outs[count].0 < tree[tree.len() - count].0;
        let count = (fewest..most).find(|&count| !pays(count)).unwrap_or(most);
        let (forest, mut degrees) = (&tree[..prices.len() - count], vec![0; prices.len()]);
        let ends = ins[..count].iter().chain(&outs[..count]);
        forest
            .iter()
            .flat_map(|leg| leg.1)
            .chain(ends.clone().map(|end| end.1))
            .for_each(|site| degrees[site] += 1);
        (forest.iter().map(|leg| leg.0).chain(ends.map(|end| end.0)).sum(), degrees)
    }
}
