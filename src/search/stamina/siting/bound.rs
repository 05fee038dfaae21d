//! A lower bound on the chargers that must be added.
//!
//! Of the two legs of a sortie, one takes at most half of what the work leaves. So each demand needs a resource that
//! near, and demands that share no such cell need one each. A far demand also needs a chain of them out to there.

use fixedbitset::FixedBitSet;

use super::Cover;

impl Cover<'_, '_> {
    pub fn least(&self) -> usize {
        let terrain = self.problem.mesh.terrain();
        let resources = terrain.resources().iter().map(|it| terrain.grid.node(it.cell));
        let given: Vec<_> = resources.chain([self.points[self.home.point]]).collect();
        let mut far: Vec<_> =
            self.demands.iter().filter(|it| !given.iter().any(|node| it.near[node.index()])).collect();
        far.sort_by_cached_key(|demand| demand.near.count_ones(..));
        let (mut taken, mut apart) = (FixedBitSet::new(), 0);
        for demand in &far {
            if taken.is_disjoint(&demand.near) {
                taken.union_with(&demand.near);
                apart += 1;
            }
        }
        // The hubs' floods are for the hardest payload, and know no pickups.
        if self.loads.vary() || self.problem.has_pickups() {
            return apart;
        }
        let full_wh = self.problem.allowance_wh();
        let chain = |point: usize| {
            let given = self.hubs.iter().filter(|hub| hub.is_fixed).chain([&self.home]);
            let least_wh =
                given.flat_map(|hub| hub.ways.each_ref().map(|way| way[point])).fold(f32::INFINITY, f32::min);
            (f64::from(least_wh) * (1.0 - 1e-6) / full_wh - 0.5).ceil() as usize
        };
        far.iter().map(|demand| chain(demand.point)).fold(apart, usize::max)
    }
}
