//! Adding chargers until all is served, and moving them so that fewer do.

use foldhash::HashMap;

use super::Cover;
use crate::Cause;

/// The most chargers that are placed.
const MOST_CHARGERS: usize = 300;
/// The moves that are tried before one charger fewer is given up.
const MOST_MOVES: usize = 40;

impl Cover<'_, '_> {
    /// Adds chargers until every demand is served, and takes away any that is then needless. Says whether it could.
    pub fn complete(&mut self) -> Result<bool, Cause> {
        while self.penalty(&self.network()) > 0.0 || self.add_demands()? {
            let Some(point) = self.next_charger()?.filter(|_| self.placed().len() < MOST_CHARGERS) else {
                return Ok(false);
            };
            let hub = self.hub(point, false)?;
            self.hubs.push(hub);
        }
        for place in
            (0..self.hubs.len()).rev().filter(|&place| !self.hubs[place].is_fixed).collect::<Vec<_>>()
        {
            let hub = self.hubs.remove(place);
            let network = self.network();
            if self.penalty(&network) > 0.0
                || self.area.iter().any(|&point| self.short_wh(&network, point, 0.0) > 0.0)
            {
                self.hubs.insert(place, hub);
            }
        }
        Ok(true)
    }

    /// Looks for ways to do with fewer, down to `least`. All is still served when it returns, even at a limit.
    pub fn reduce(&mut self, least: usize) -> Result<(), Cause> {
        while self.placed().len() > least.max(self.least()) {
            let best = self.hubs.clone();
            let found = self.one_fewer();
            if found != Ok(true) {
                self.hubs = best;
                return found.map(drop);
            }
        }
        Ok(())
    }

    fn one_fewer(&mut self) -> Result<bool, Cause> {
        self.demands.iter_mut().for_each(|demand| demand.weight = 1.0);
        self.remove_least_missed(&[]);
        let mut moved = Vec::new();
        for _ in 0..MOST_MOVES {
            if self.penalty(&self.network()) == 0.0 && !self.add_demands()? {
                return Ok(true);
            }
            let network = self.network();
            for place in 0..self.demands.len() {
                let is_short =
                    self.short_wh(&network, self.demands[place].point, self.demands[place].work_wh) > 0.0;
                self.demands[place].weight += f32::from(u8::from(is_short));
            }
            // Each charger has its turn before any moves again.
            if moved.len() >= self.placed().len() {
                moved.clear();
            }
            let Some(old) = self.remove_least_missed(&moved) else { return Ok(false) };
            let point = self.best_place().unwrap_or(old.point);
            let hub = if point == old.point { old } else { self.hub(point, false)? };
            self.hubs.push(hub);
            moved.push(point);
            self.problem.budget.look()?;
        }
        Ok(false)
    }

    /// Takes away the charger that is missed least, of those not at some points.
    fn remove_least_missed(&mut self, spared: &[usize]) -> Option<super::Hub> {
        let mut best = None::<(f32, usize)>;
        for place in 0..self.hubs.len() {
            let hub = self.hubs.remove(place);
            if !hub.is_fixed && !spared.contains(&hub.point) {
                let penalty = self.penalty(&self.network());
                best = best.filter(|best| best.0 <= penalty).or(Some((penalty, place)));
            }
            self.hubs.insert(place, hub);
        }
        Some(self.hubs.remove(best?.1))
    }

    /// The penalty with one more charger at a candidate, where a network has these legs to each demand.
    #[inline]
    fn penalty_with(&self, legs_wh: &[[f32; 2]], candidate: usize) -> f32 {
        let losses = self.demands.iter().zip(legs_wh).map(|(demand, [out_wh, back_wh])| {
            let legs_wh = [out_wh.min(demand.ways[1][candidate]), back_wh.min(demand.ways[0][candidate])];
            self.loss(demand, self.sortie_wh(legs_wh, demand.work_wh))
        });
        losses.sum()
    }

    fn all_legs_wh(&self, network: &[usize]) -> Vec<[f32; 2]> {
        self.demands.iter().map(|demand| self.legs_wh(network, demand.point)).collect()
    }

    /// The point at which one more charger leaves the least penalty, with all the groups that it links.
    fn best_place(&self) -> Option<usize> {
        let (groups, mut legs) = (self.groups(), HashMap::<Vec<bool>, _>::default());
        let are_near_home: Vec<bool> = groups.iter().map(|group| self.is_near_home(group)).collect();
        let penalties = self.candidates.iter().enumerate().filter_map(|(candidate, &point)| {
            let linked: Vec<bool> = groups
                .iter()
                .map(|group| group.iter().any(|&hub| self.links(&self.hubs[hub], point)))
                .collect();
            let gets_home =
                self.links(&self.home, point) || linked.iter().zip(&are_near_home).any(|(&a, &b)| a && b);
            let is_free = self.hubs.iter().all(|hub| hub.point != point);
            let legs_wh = legs.entry(linked).or_insert_with_key(|linked| {
                let is_used =
                    |&place: &usize| linked[place] || (are_near_home[place] && !self.area.is_empty());
                self.all_legs_wh(
                    &(0..groups.len())
                        .filter(is_used)
                        .flat_map(|place| groups[place].clone())
                        .collect::<Vec<_>>(),
                )
            });
            (gets_home && is_free).then(|| (self.penalty_with(legs_wh, candidate), point))
        });
        penalties.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }

    /// The point that serves most for each charger that it takes to link it, or else the next one on the way there.
    fn next_charger(&mut self) -> Result<Option<usize>, Cause> {
        let network = self.network();
        let (legs_wh, now) = (self.all_legs_wh(&network), self.penalty(&network));
        // How many times a full battery it takes to get to a point from the network, or to get back.
        let hops = |point: usize| {
            let from_home =
                (self.home.ways[0][point] + self.range_wh - self.first_wh).max(self.home.ways[1][point]);
            let from_home =
                if network.is_empty() || !self.area.is_empty() { from_home } else { f32::INFINITY };
            let from_hubs =
                network.iter().map(|&hub| self.hubs[hub].ways[0][point].max(self.hubs[hub].ways[1][point]));
            from_hubs.fold(from_home, f32::min) / self.range_wh
        };
        let free = self
            .candidates
            .iter()
            .enumerate()
            .filter(|&(_, &point)| self.hubs.iter().all(|hub| hub.point != point));
        let all: Vec<_> = free
            .map(|(candidate, &point)| (now - self.penalty_with(&legs_wh, candidate), hops(point), point))
            .collect();
        let worth = |&(gain, hops, _): &(f32, f32, usize)| gain / hops.ceil().max(1.0);
        let best = all
            .iter()
            .filter(|it| worth(it) > 0.0)
            .max_by(|a, b| worth(a).total_cmp(&worth(b)).then(b.1.total_cmp(&a.1)));
        let Some(&(_, hops, goal)) = best else { return Ok(None) };
        if hops <= 1.0 {
            return Ok(Some(goal));
        }
        let goal = self.hub(goal, false)?;
        let left = |point: usize| goal.ways[0][point].max(goal.ways[1][point]) / self.range_wh;
        let relays = all.iter().filter(|&&(_, own, point)| own <= 1.0 && left(point) < hops);
        let relay = relays.min_by(|a, b| {
            left(a.2)
                .ceil()
                .total_cmp(&left(b.2).ceil())
                .then(b.0.total_cmp(&a.0))
                .then(left(a.2).total_cmp(&left(b.2)))
        });
        Ok(relay.map(|it| it.2))
    }
}
