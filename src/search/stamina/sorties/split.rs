//! The cheapest visits to chargers for waypoints in a given order, by labels of cost and stamina (Beasley, 1983;
//! Montoya, Guéret, Mendoza and Villegas, 2016).
//!
//! Every order gets a tour. One that falls short pays steeply for each watt-hour, which leads the search away from it.

use super::legs::Legs;

/// Between two stations, a robot tries so many of the chargers nearest to each.
const NEAREST: usize = 4;
/// A watt-hour short costs this many times what one usually does.
const STEEPNESS: f64 = 100.0;
const NONE: usize = usize::MAX;

/// All the stations of a mission, from the start.
#[derive(Clone)]
pub(super) struct Tour {
    pub stations: Vec<usize>,
    /// With the price of falling short.
    pub cost: f64,
}

#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    stamina_wh: f64,
    /// Its last entry in `charges`.
    charge: usize,
}

/// A visit to chargers, just before a call.
#[derive(Clone, Copy)]
struct Charge {
    earlier: usize,
    call: usize,
    /// The first charger and the last.
    ends: [usize; 2],
}

pub(super) struct Splitter<'a> {
    pub legs: &'a Legs,
    /// The stamina to keep.
    pub floor_wh: f64,
    pub per_short_wh: f64,
    /// For each station, the chargers that it gets to most cheaply, and those from which it is got to.
    pub nearest: Vec<[Vec<usize>; 2]>,
    /// For each two chargers, the cost of leaving the first full and then the second, and the first charger on the way.
    relays: Vec<Vec<(f64, usize)>>,
    labels: Vec<Label>,
    charges: Vec<Charge>,
}

impl<'a> Splitter<'a> {
    /// `margin` is the share of the battery to keep in hand.
    pub fn new(legs: &'a Legs, margin: f64) -> Self {
        let (battery, chargers) = (legs.battery, legs.chargers.clone());
        let nearest = |wh: &dyn Fn(usize) -> f64| {
            let mut all: Vec<usize> = chargers.clone().collect();
            all.sort_by(|&a, &b| wh(a).total_cmp(&wh(b)));
            all.truncate(NEAREST);
            all
        };
        let wh = |from, to| if legs.is_open(from, to) { legs.leg(from, to, 1.0)[1] } else { f64::INFINITY };
        let nearest = (0..chargers.start)
            .map(|station| [nearest(&|to| wh(station, to)), nearest(&|from| wh(from, station))]);
        let open = (0..legs.start)
            .filter(|&to| legs.is_open(legs.start, to))
            .map(|to| legs.leg(legs.start, to, 0.0));
        let [cost, spent_wh] =
            open.fold([1e-9; 2], |sum, leg| [sum[0] + leg[0].abs(), sum[1] + leg[1].abs()]);
        let price = legs.calls.iter().map(|call| call.price).fold(0.0, f64::max);
        let usable_wh = (battery.capacity_wh - battery.reserve_wh).min(f64::MAX);
        let mut splitter = Self {
            legs,
            floor_wh: battery.reserve_wh + margin * usable_wh,
            per_short_wh: STEEPNESS * (cost / spent_wh + price),
            nearest: nearest.collect(),
            relays: Vec::new(),
            labels: Vec::new(),
            charges: Vec::new(),
        };
        splitter.relays = splitter.relays();
        splitter
    }

    /// By Floyd and Warshall's method, with the greatest payload.
    fn relays(&self) -> Vec<Vec<(f64, usize)>> {
        let (chargers, full_wh) = (self.legs.chargers.clone(), self.legs.battery.capacity_wh);
        let hop =
            |from, to| (if from == to { 0.0 } else { self.charged(full_wh, [from, to], 1.0).max(0.0) }, to);
        let mut relays: Vec<Vec<_>> =
            chargers.clone().map(|from| chargers.clone().map(|to| hop(from, to)).collect()).collect();
        for by in 0..relays.len() {
            let onward = relays[by].clone();
            for row in &mut relays {
                let (there, first) = row[by];
                for (own, (rest, _)) in row.iter_mut().zip(&onward) {
                    if there + rest < own.0 {
                        *own = (there + rest, first);
                    }
                }
            }
        }
        relays
    }

    /// The cost of driving to a charger and filling up there.
    #[inline]
    fn charged(&self, stamina_wh: f64, [from, charger]: [usize; 2], share: f64) -> f64 {
        let [cost, wh] = self.legs.leg(from, charger, share);
        let room_wh = (self.legs.battery.capacity_wh - stamina_wh + wh).max(0.0);
        cost + self.short(stamina_wh - wh.max(0.0)) + self.legs.calls[charger].price * room_wh
    }

    /// The price of having only so much left.
    #[inline]
    fn short(&self, stamina_wh: f64) -> f64 {
        self.per_short_wh * (self.floor_wh - stamina_wh).max(0.0)
    }

    /// The best tour with the waypoints in this order.
    pub fn tour(&mut self, order: &[usize]) -> Tour {
        let legs = self.legs;
        let calls: Vec<usize> = order.iter().copied().chain(legs.ending(order[order.len() - 1])).collect();
        self.charges.clear();
        self.labels.clear();
        self.labels.push(Label { cost: 0.0, stamina_wh: legs.battery.start_wh, charge: NONE });
        let (mut from, mut share) = (legs.start, legs.first_share);
        for (call, &to) in calls.iter().enumerate() {
            self.advance(call, [from, to], share);
            (from, share) = (to, share + legs.calls[to].share);
        }
        let ends = self.labels.iter().map(|label| (label.cost + self.short(label.stamina_wh), label.charge));
        let (cost, last) = ends.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a label is always kept");
        let mut charges: Vec<_> =
            std::iter::successors(self.charges.get(last), |it| self.charges.get(it.earlier)).collect();
        let (mut stations, first) = (vec![legs.start], legs.chargers.start);
        for (call, &to) in calls.iter().enumerate() {
            if let Some(&Charge { ends: [entry, exit], .. }) = charges.pop_if(|charge| charge.call == call) {
                let next = |&here: &usize| (here != exit).then(|| self.relays[here - first][exit - first].1);
                stations.extend(std::iter::successors(Some(entry), next));
            }
            stations.push(to);
        }
        Tour { stations, cost }
    }

    /// Takes the labels from one call to the end of the work at the next.
    #[inline]
    fn advance(&mut self, call: usize, [from, to]: [usize; 2], share: f64) {
        let (legs, full_wh, first) = (self.legs, self.legs.battery.capacity_wh, self.legs.chargers.start);
        let mut entries = [(f64::INFINITY, NONE, first); NEAREST];
        for (entry, &charger) in entries.iter_mut().zip(&self.nearest[from][0]) {
            for label in &self.labels {
                let cost = label.cost + self.charged(label.stamina_wh, [from, charger], share);
                if cost < entry.0 {
                    *entry = (cost, label.charge, charger);
                }
            }
        }
        let arrive = |label: Label, from| {
            let ([cost, wh], work) = (legs.leg(from, to, share), legs.calls[to]);
            Label {
                cost: label.cost + cost + work.cost,
                stamina_wh: (label.stamina_wh - wh).min(full_wh) - work.wh,
                ..label
            }
        };
        self.labels.iter_mut().for_each(|label| *label = arrive(*label, from));
        for &exit in &self.nearest[to][1] {
            let relayed = entries.iter().map(|&(cost, earlier, entry)| {
                (
                    cost + self.relays[entry - first][exit - first].0,
                    Charge { earlier, call, ends: [entry, exit] },
                )
            });
            let (cost, charge) = relayed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are entries");
            let new = arrive(Label { cost, stamina_wh: full_wh, charge: self.charges.len() }, exit);
            let dominates = |a: &Label, b: &Label| a.cost <= b.cost && a.stamina_wh >= b.stamina_wh;
            if !self.labels.iter().any(|label| dominates(label, &new)) {
                self.labels.retain(|label| !dominates(&new, label));
                self.labels.push(new);
                self.charges.push(charge);
            }
        }
        let most_wh = self.labels.iter().map(|label| label.stamina_wh).fold(f64::NEG_INFINITY, f64::max);
        self.labels.retain(|label| label.stamina_wh >= most_wh.min(legs.battery.reserve_wh));
    }
}
