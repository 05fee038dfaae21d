//! The cost and the energy between every two stations of a mission.
//!
//! Stations are numbered: the waypoints by their places, then the start, the goals, home, and the chargers.

use std::ops::Range;

use super::super::Problem;
use super::super::least_costs::Flood;
use crate::model::{Effort, EnergyProfile};
use crate::navmesh::Loads;
use crate::robot::Battery;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// The most chargers that are stations: those nearest to a waypoint.
const MOST_CHARGERS: usize = 200;
/// A leg with no route costs this many times all of the dearest legs together.
const CLOSED: f64 = 1e3;

/// The cheapest route between two stations, with the least payload and with the greatest.
#[derive(Clone, Copy)]
struct Leg {
    /// A sure lower bound, and the true cost but for rounding and the turns at the ends.
    cost: [f64; 2],
    wh: [f64; 2],
}

/// What happens at a station.
#[derive(Clone, Copy, Default)]
pub(super) struct Call {
    pub cost: f64,
    pub wh: f64,
    /// What it adds to the payload's share of its range.
    pub share: f64,
    /// At a charger, the cost of a watt-hour.
    pub price: f64,
}

pub(super) struct Legs {
    nodes: Vec<Node>,
    pub calls: Vec<Call>,
    matrix: Vec<Leg>,
    /// The cost of a leg with no route.
    closed: f64,
    loads: Loads,
    pub battery: Battery,
    /// The payload's share of its range at the start.
    pub first_share: f64,
    /// The waypoints in any order are the first stations. The others follow in their own, up to the start.
    pub unordered: usize,
    pub start: usize,
    goals: Range<usize>,
    home: Option<usize>,
    /// Empty until they are added.
    pub chargers: Range<usize>,
}

impl Legs {
    /// Floods from each station but the chargers.
    pub fn new(problem: &mut Problem) -> Result<Self, Cause> {
        let (mission, loads, prices) = (&problem.mission, problem.loads(), problem.prices);
        let [least_kg, most_kg] = mission.payload_range_kg();
        let (mut nodes, mut calls) = (Vec::new(), Vec::new());
        for site in &mission.waypoints {
            let effort = problem.mesh.robot().work_effort(site.work.unwrap_or_default());
            let share = if loads.vary() { site.payload_kg() / (most_kg - least_kg) } else { 0.0 };
            nodes.push(site.node);
            calls.push(Call { cost: prices.dot(effort), wh: effort.energy_wh, share, price: 0.0 });
        }
        let (start, returns) = (nodes.len(), mission.returns);
        let goals = start + 1..start + 1 + mission.goals.len();
        nodes.extend([mission.start].iter().chain(&mission.goals).chain(returns.then_some(&mission.home)));
        let first_charger = nodes.len();
        calls.resize(first_charger, Call::default());
        for (node, seconds_per_wh) in chargers(problem) {
            nodes.push(node);
            calls.push(Call { price: prices.time_s * seconds_per_wh, ..Call::default() });
        }
        problem.budget.hold(nodes.len().pow(2) * size_of::<Leg>())?;
        let mut legs = Self {
            matrix: vec![Leg { cost: [f64::INFINITY; 2], wh: [0.0; 2] }; nodes.len().pow(2)],
            closed: f64::INFINITY,
            battery: problem.battery,
            first_share: loads.share(0.0),
            unordered: problem.mission.unordered,
            home: returns.then_some(goals.end),
            chargers: first_charger..first_charger,
            nodes,
            calls,
            loads,
            start,
            goals,
        };
        legs.flood(problem, 0..if returns { legs.goals.end } else { start + 1 })?;
        Ok(legs)
    }

    pub fn add_chargers(&mut self, problem: &mut Problem) -> Result<(), Cause> {
        self.chargers.end = self.nodes.len();
        self.flood(problem, self.chargers.clone())
    }

    fn flood(&mut self, problem: &mut Problem, sources: Range<usize>) -> Result<(), Cause> {
        let (nodes, count, prices) = (&self.nodes, self.nodes.len(), problem.prices);
        let same = |from: usize| (0..from).find(|&other| other <= self.start && nodes[other] == nodes[from]);
        let fresh: Vec<usize> = sources.clone().filter(|&from| same(from).is_none()).collect();
        let floods: Vec<Flood> = fresh.iter().map(|&from| Flood::from(nodes[from], prices)).collect();
        let rows = problem.flood_each(&self.loads, &floods, Some(nodes), |_, field| {
            let leg = |&to: &Node| {
                let (cost, mesh) = (field.least_at(to.into()), &field.search.mesh);
                let wh = if prices == Effort::ENERGY {
                    Some(cost).filter(|wh| wh.is_finite())
                } else if mesh.robot().is_unlimited() {
                    None
                } else {
                    field.path(to).map(|nodes| energy_wh(mesh, &nodes))
                };
                (cost, wh.unwrap_or(0.0))
            };
            nodes.iter().map(leg).collect::<Vec<_>>()
        })?;
        for (from, loads) in fresh.into_iter().zip(rows) {
            for (load, row) in loads.into_iter().enumerate() {
                for (leg, (cost, wh)) in self.matrix[from * count..].iter_mut().zip(row) {
                    leg.cost[load..].fill(cost);
                    leg.wh[load..].fill(wh);
                }
            }
        }
        for (from, same) in sources.filter_map(|from| Some((from, same(from)?))) {
            self.matrix.copy_within(same * count..(same + 1) * count, from * count);
        }
        let open = self.matrix.iter().flat_map(|leg| leg.cost).filter(|cost| cost.is_finite());
        self.closed = CLOSED * count as f64 * open.fold(f64::MIN_POSITIVE, |most, cost| most.max(cost.abs()));
        Ok(())
    }

    pub fn node(&self, station: usize) -> Node {
        self.nodes[station]
    }

    pub fn has_chargers(&self) -> bool {
        !self.chargers.is_empty()
    }

    #[inline]
    pub fn is_charger(&self, station: usize) -> bool {
        station >= self.chargers.start
    }

    /// The cost and the energy of a leg, at a share of the payload's range.
    #[inline]
    pub fn leg(&self, from: usize, to: usize, share: f64) -> [f64; 2] {
        let Leg { cost, wh } = self.matrix[from * self.nodes.len() + to];
        [Loads::between(cost, share).min(self.closed), wh[0] + share * (wh[1] - wh[0])]
    }

    /// A lower bound on a leg's cost with any payload.
    pub fn least(&self, from: usize, to: usize) -> f64 {
        self.leg(from, to, 0.0)[0].min(self.leg(from, to, 1.0)[0])
    }

    pub fn is_open(&self, from: usize, to: usize) -> bool {
        self.leg(from, to, 0.0)[0] < self.closed
    }

    /// The stations after the waypoints in any order, where the last of those is `last`: with the cheapest goal.
    pub fn ending(&self, last: usize) -> impl Iterator<Item = usize> + use<> {
        let last = if self.unordered < self.start { self.start - 1 } else { last };
        let cost =
            |&goal: &usize| self.least(last, goal) + self.home.map_or(0.0, |home| self.least(goal, home));
        let goal = self.goals.clone().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        (self.unordered..self.start).chain(goal).chain(self.home)
    }

    /// The nearest next. But whatever can get to more of the others comes before them, as slopes may be one-way.
    pub fn first_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.unordered).collect();
        let reach: Vec<usize> =
            order.iter().map(|&from| order.iter().filter(|&&to| self.is_open(from, to)).count()).collect();
        for place in 0..order.len() {
            let from = if place == 0 { self.start } else { order[place - 1] };
            let nearer = |a, b| self.least(from, a).total_cmp(&self.least(from, b));
            order[place..].sort_by(|&a, &b| reach[b].cmp(&reach[a]).then(nearer(a, b)));
        }
        order
    }

    /// Whether some two waypoints, or the start and one, have no route between them in an order that is allowed.
    pub fn has_pair_apart(&self) -> bool {
        let is_apart =
            |a: usize, b: usize| !(self.is_open(a, b) || (b < self.unordered && self.is_open(b, a)));
        let is_stranded =
            |site| self.ending(site).try_fold(site, |from, to| self.is_open(from, to).then_some(to));
        (0..self.start).any(|b| !self.is_open(self.start, b) || (0..b).any(|a| is_apart(a, b)))
            || (0..self.unordered).any(|site| is_stranded(site).is_none())
    }

    /// The stations of each sortie of a tour that takes more than the robot has, or has a leg with no route.
    pub fn shortfalls(&self, stations: &[usize]) -> Vec<usize> {
        let (mut short, mut stamina_wh, mut share) = (Vec::new(), self.battery.start_wh, self.first_share);
        for sortie in stations
            .split_inclusive(|&station| self.is_charger(station))
            .scan(self.start, |from, part| Some((std::mem::replace(from, part[part.len() - 1]), part)))
        {
            let (mut from, mut lasts) = (sortie.0, true);
            for &to in sortie.1 {
                stamina_wh = (stamina_wh - self.leg(from, to, share)[1]).min(self.battery.capacity_wh)
                    - self.calls[to].wh;
                lasts &= self.is_open(from, to) && self.battery.after(stamina_wh, 0.0).is_some();
                (from, share) = (to, share + self.calls[to].share);
            }
            short.extend(sortie.1.iter().filter(|_| !lasts));
            stamina_wh = self.battery.capacity_wh;
        }
        short
    }

    /// Raises the energy of each leg of a tour to what it took. Regeneration counts only if the battery has room.
    pub fn learn(&mut self, stations: &[usize], profiles: impl Iterator<Item = EnergyProfile>) {
        let mut share = self.first_share;
        for (pair, profile) in stations.windows(2).zip(profiles) {
            let taken_wh = match (self.is_charger(pair[0]) || pair[0] == self.start, pair[1] > self.start) {
                (true, true) => profile.dip_wh,
                (true, false) => profile.tail_wh,
                (false, true) => profile.head_wh,
                (false, false) => profile.energy_wh,
            };
            let more_wh = (taken_wh - self.leg(pair[0], pair[1], share)[1]).max(0.0);
            self.matrix[pair[0] * self.nodes.len() + pair[1]].wh.iter_mut().for_each(|wh| *wh += more_wh);
            share += self.calls[pair[1]].share;
        }
    }

    /// Rules out a leg, which the heading at its start bars.
    pub fn close(&mut self, from: usize, to: usize) {
        self.matrix[from * self.nodes.len() + to].cost = [f64::INFINITY; 2];
    }
}

/// The chargers that are stations, each with the seconds that it takes for a watt-hour.
fn chargers(problem: &Problem) -> Vec<(Node, f64)> {
    let (mesh, grid) = (problem.mesh, &problem.mesh.terrain().grid);
    let usable = mesh
        .terrain()
        .resources()
        .iter()
        .filter(|it| !it.kind.effect().is_single_use() && mesh.is_passable(it.cell));
    let mut chargers: Vec<_> =
        usable.map(|it| (grid.node(it.cell), it.kind.effect().seconds_per_wh)).collect();
    if chargers.len() > MOST_CHARGERS {
        let targets = problem.mission.targets();
        chargers
            .sort_by_cached_key(|&(node, _)| targets.iter().map(|&site| grid.remoteness(node, site)).min());
        chargers.truncate(MOST_CHARGERS);
    }
    chargers
}

fn energy_wh(mesh: &NavMesh, nodes: &[Node]) -> f64 {
    let efforts =
        mesh.turns_on(nodes, Default::default()).zip(nodes.windows(2)).map(|((node, from, to), pair)| {
            mesh.turn(node, from, to).unwrap_or_default()
                + mesh.effort(node, mesh.direction(pair[0], pair[1]))
        });
    efforts.fold(Effort::default(), |all, effort| all + effort).energy_wh
}
