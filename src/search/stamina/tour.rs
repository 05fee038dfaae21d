//! A good order for more waypoints than can be ordered exactly: the nearest next, and then moving and
//! reversing stretches for as long as that pays (Croes, 1958; Or, 1976).

use super::cost_to_go::{CostToGo, Detail, Turns};
use super::problem::Problem;
use crate::Cause;
use crate::navmesh::Metric;

impl Problem<'_> {
    /// Puts the waypoints in a good order, which has a route if any order has, but for turns. Returns each one's former
    /// index, and a lower bound on the cost of any order.
    pub fn reorder(&mut self) -> Result<(Vec<usize>, f64), Cause> {
        let cost_to_go = CostToGo::new(
            self,
            &Metric::new(self.mesh, self.objective.prices()),
            Detail::Pairs,
            Turns::Ignored,
        )?;
        let mission = &self.mission;
        let (count, nodes) = (mission.waypoints.len(), [&mission.waypoints[..], &[mission.start]].concat());
        let costs: Vec<Vec<f64>> = nodes
            .iter()
            .map(|&from| mission.waypoints.iter().map(|&to| cost_to_go.between(from, to)).collect())
            .collect();
        let endings: Vec<f64> =
            mission.waypoints.iter().map(|&last| cost_to_go.bound(last, count as u32)).collect();
        let total = |order: &[usize]| {
            let legs = std::iter::once(&count).chain(order).zip(order).map(|(&from, &to)| costs[from][to]);
            legs.sum::<f64>() + endings[order[count - 1]]
        };

        // Whatever can get to more of the others must come before them, as slopes may be one-way.
        let reach: Vec<usize> =
            costs.iter().map(|row| row.iter().filter(|cost| cost.is_finite()).count()).collect();
        let mut order: Vec<usize> = (0..count).collect();
        for place in 0..count {
            let from = if place == 0 { count } else { order[place - 1] };
            order[place..]
                .sort_by(|&a, &b| reach[b].cmp(&reach[a]).then(costs[from][a].total_cmp(&costs[from][b])));
        }
        let (mut best, mut improved) = (total(&order), true);
        while std::mem::take(&mut improved) {
            self.budget.look()?;
            for (first, last) in
                (0..count).flat_map(|first| (first + 1..count).map(move |last| (first, last)))
            {
                for change in [-3, -2, -1, 0, 1, 2, 3_isize] {
                    let mut other = order.clone();
                    match &mut other[first..=last] {
                        stretch if change == 0 => stretch.reverse(),
                        stretch => stretch.rotate_left(change.rem_euclid(stretch.len() as isize) as usize),
                    }
                    let cost = total(&other);
                    if cost + 1e-9 * cost.abs() < best {
                        (order, best, improved) = (other, cost, true);
                    }
                }
            }
        }

        // Every waypoint is entered from somewhere, and the last is left for a goal.
        let entering = |to: usize| {
            (0..=count).filter(|&from| from != to).map(|from| costs[from][to]).fold(f64::INFINITY, f64::min)
        };
        let least =
            (0..count).map(entering).sum::<f64>() + endings.iter().copied().fold(f64::INFINITY, f64::min);
        self.mission.waypoints = order.iter().map(|&index| nodes[index]).collect();
        Ok((order, least))
    }
}
