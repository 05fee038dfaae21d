//! The small graph between resources, and every useful way to chain stops on it.
//!
//! A site is a pose at a resource or at home. A leg may pass over a resource
//! and leave it, so a route is a chain of legs between the stops that it makes.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::Cause;
use crate::base::Budget;
use crate::base::units::SLACK_WH;
use crate::model::StopEffect;
use crate::search::stamina::flood::{Pose, StaminaFlood};
use crate::search::stamina::pareto_flood::{ParetoFlood, ParetoLeg};

/// A chain of stops that ends at some site.
pub(super) struct Chain {
    /// The pickups that it takes.
    used: FixedBitSet,
    /// After its last stop, in the terms of its [`StaminaFlood`].
    pub stamina_wh: f64,
}

/// By site: the chains that no other beats with as much stamina and no other pickup; most stamina first.
pub(super) type Chains = Vec<Vec<Chain>>;

pub(super) struct Sites<'a> {
    out: &'a StaminaFlood<'a>,
    pub poses: Vec<Pose>,
    /// For each site, its resource's index in the terrain; `None` at home.
    resources: Vec<Option<usize>>,
    /// From each site that has been flooded, the best legs to each site.
    legs: Vec<Option<Vec<(usize, ParetoLeg)>>>,
    /// The memory that legs and chains take.
    pub bytes: usize,
}

impl<'a> Sites<'a> {
    pub fn new(out: &'a StaminaFlood<'a>) -> Self {
        let terrain = out.mesh.terrain();
        let sites = terrain
            .resources()
            .iter()
            .enumerate()
            .map(|(index, it)| (terrain.grid.node(it.cell), Some(index)));
        let sites = sites.chain([(out.node(out.first()), None)]);
        let (poses, resources): (Vec<_>, _) =
            sites.flat_map(|(node, resource)| out.poses(node).map(move |pose| (pose, resource))).unzip();
        Self { out, legs: vec![None; poses.len()], poses, resources, bytes: 0 }
    }

    /// The chains from the start. It floods from each site when a chain first gets there.
    pub fn outward(&mut self, budget: &mut Budget) -> Result<Chains, Cause> {
        self.chains(self.out, budget, |sites, from, budget| {
            if sites.legs[from].is_none() {
                sites.flood_from(from, budget)?;
            }
            Ok(sites.legs[from].clone().unwrap_or_default())
        })
    }

    /// The chains that end at home, found backwards, through the sites that [`Self::outward`] got to.
    pub fn homeward(&mut self, back: &StaminaFlood, budget: &mut Budget) -> Result<Chains, Cause> {
        let mut reversed = vec![Vec::new(); self.poses.len()];
        for (from, legs) in self.legs.iter().enumerate() {
            for (to, leg) in legs.iter().flatten() {
                reversed[*to].push((from, leg.reversed()));
            }
        }
        self.chains(back, budget, |_, to, _| Ok(reversed[to].clone()))
    }

    /// For a trip whose last stop on the way out is `last` and whose first on the way home is `first`:
    /// the best pairs of the two chains' stamina, among chains that share no pickup and that a leg joins.
    pub fn joins(
        &self,
        [last, first]: [usize; 2],
        [outward, homeward]: [&Chains; 2],
        budget: &mut Budget,
    ) -> Result<Vec<[f64; 2]>, Cause> {
        let legs: Vec<_> = self.legs[last].iter().flatten().filter(|(to, _)| *to == first).collect();
        let mut joins: Vec<[f64; 2]> = Vec::new();
        for out in &outward[last] {
            let arrivals = legs.iter().filter_map(|(_, leg)| leg.after(out.stamina_wh));
            let Some(arrival_wh) = arrivals.reduce(f64::max) else { break };
            // Later outward chains have less stamina, so they must need less to be worth keeping.
            let worthwhile = homeward[first].partition_point(|back| {
                arrival_wh + back.stamina_wh >= -SLACK_WH
                    && joins.last().is_none_or(|&[_, best_wh]| back.stamina_wh > best_wh)
            });
            budget.spend(1 + worthwhile / 16)?;
            let back = homeward[first][..worthwhile].iter().find(|back| back.used.is_disjoint(&out.used));
            joins.extend(back.map(|back| [out.stamina_wh, back.stamina_wh]));
        }
        Ok(joins)
    }

    /// `None` for home.
    fn effect(&self, site: usize) -> Option<StopEffect> {
        self.resources[site].map(|index| self.out.mesh.terrain().resources()[index].kind.effect())
    }

    fn flood_from(&mut self, from: usize, budget: &mut Budget) -> Result<(), Cause> {
        let battery = self.out.battery;
        let range_wh = self.effect(from).map_or([battery.start_wh; 2], |effect| {
            [effect.most_after_wh(&battery, battery.reserve_wh), battery.capacity_wh]
        });
        let pareto_fronts =
            ParetoFlood::flood(self.out, self.poses[from], range_wh, |_, _| true, self.bytes, budget)?;
        let ends = self.poses.iter().enumerate();
        let legs: Vec<_> =
            ends.flat_map(|(to, &pose)| pareto_fronts.at(pose).map(move |&leg| (to, leg))).collect();
        self.bytes += 2 * size_of_val(&*legs);
        self.legs[from] = Some(legs);
        Ok(())
    }

    /// Takes chains in order of how many pickups they use, so that any which beats another comes first.
    fn chains(
        &mut self,
        flow: &StaminaFlood,
        budget: &mut Budget,
        legs_from: impl Fn(&mut Self, usize, &mut Budget) -> Result<Vec<(usize, ParetoLeg)>, Cause>,
    ) -> Result<Chains, Cause> {
        let count = self.out.mesh.terrain().resources().len();
        // With room for the slack in a tree and in a growing list.
        let chain_bytes = 2 * size_of::<Chain>() + 32 + count / 8;
        let mut chains: Chains = self.poses.iter().map(|_| Vec::new()).collect();
        let roots = flow.roots();
        let roots = (0..self.poses.len())
            .filter(|&site| self.resources[site].is_none() && roots.contains(&self.poses[site]));
        let mut waiting: BTreeMap<_, _> =
            roots.map(|site| ((0, FixedBitSet::with_capacity(count), site), flow.battery.start_wh)).collect();
        while let Some(((count, used, site), stamina_wh)) = waiting.pop_first() {
            budget.spend(1 + chains[site].len() / 16)?;
            if chains[site].iter().any(|known| known.stamina_wh >= stamina_wh && known.used.is_subset(&used))
            {
                continue;
            }
            for (to, leg) in legs_from(self, site, budget)? {
                let (Some(resource), Some(effect), Some(left_wh)) =
                    (self.resources[to], self.effect(to), leg.after(stamina_wh))
                else {
                    continue;
                };
                if used.contains(resource) {
                    continue;
                }
                budget.spend(1)?;
                let is_pickup = effect.is_single_use();
                let mut used = used.clone();
                used.set(resource, is_pickup);
                let next_wh = effect.most_after_wh(&flow.battery, left_wh);
                let best_wh = waiting.entry((count + usize::from(is_pickup), used, to)).or_insert(next_wh);
                *best_wh = best_wh.max(next_wh);
            }
            chains[site].push(Chain { used, stamina_wh });
            self.bytes += chain_bytes;
            budget.hold(self.bytes + waiting.len() * chain_bytes)?;
        }
        for chains in &mut chains {
            chains.sort_by(|a, b| b.stamina_wh.total_cmp(&a.stamina_wh));
        }
        Ok(chains)
    }
}
