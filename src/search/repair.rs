//! Keeps a backward flood for each goal of a robot that replans, and repairs its routes from those.

use super::found::Found;
use super::grid::priced::Priced;
use super::grid::scale::Scale;
use super::replan::{RepairFailure, Replanner, UnchangedTail};
use super::{Query, Search, SearchDirection, Target};
use crate::base::Budget;
use crate::navmesh::Metric;
use crate::terrain::{Block, Node};
use crate::{Cause, NavMesh};

/// The most goals that keep a flood, at four bytes a cell each.
const MOST_REPLANNERS: usize = 4;

/// A flood expands this many cells in the time that mending takes for one.
const FLOOD_SPEED: u64 = 5;

const LEAST_PATIENCE: u64 = 1000;

impl Search {
    /// From now on, an exact A* mends the last route to its goal. Floods that have not served since the last
    /// call are dropped.
    pub fn keep_replanners(&mut self) {
        self.replanners
            .get_or_insert_default()
            .retain_mut(|replanner| std::mem::take(&mut replanner.is_used));
    }

    /// Changes the navmesh, of which `mesh` is the only other clone. `change` says where moves have changed.
    pub fn change<T>(
        &mut self,
        mesh: &mut NavMesh,
        change: impl FnOnce(&mut NavMesh) -> T,
        blocks: impl Fn(&T) -> &[Block],
    ) -> T {
        (self.grid.mesh, self.prepared) = (NavMesh::placeholder(), None);
        let done = change(mesh);
        self.grid.mesh = mesh.clone();
        for replanner in self.replanners.iter_mut().flatten() {
            replanner.changed.extend_from_slice(blocks(&done));
        }
        done
    }

    /// Floods from the end of a best route as far as its start, so that mending it will be quick.
    pub fn prepare_replan(
        &mut self,
        metric: &Metric,
        route: &[Node],
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let ends = [route[0], route[route.len() - 1]];
        let has_room = |replanners: &Vec<Replanner>| {
            replanners.len() < MOST_REPLANNERS && replanners.iter().all(|it| it.goal != ends[1])
        };
        if self.replanners.as_ref().is_some_and(has_room)
            && let Some(mut replanner) = self.flood(metric, ends, budget)?
        {
            replanner.tail.graft(&self.grid.mesh, metric, 0, route);
            // The first replan is not to wait for its memory.
            self.grid
                .tree
                .clear(petgraph::visit::NodeIndexable::node_bound(&Priced { mesh: &self.grid.mesh, metric }));
            self.replanners.get_or_insert_default().push(replanner);
        }
        Ok(())
    }

    /// The best route; `None` if there is none, or no replanner can be kept for it.
    pub(super) fn mend(
        &mut self,
        metric: &Metric,
        ends: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Found>, Cause> {
        let Some(replanners) = &mut self.replanners else { return Ok(None) };
        let own = replanners
            .iter()
            .position(|replanner| replanner.goal == ends[1])
            .map(|index| replanners.swap_remove(index));
        let (mut replanner, mut may_flood) =
            (own.filter(|replanner| replanner.metric == *metric), replanners.len() < MOST_REPLANNERS);
        loop {
            if replanner.is_none() && std::mem::take(&mut may_flood) {
                replanner = self.flood(metric, ends, budget)?;
            }
            let Some(mut own) = replanner.take() else { return Ok(None) };
            let found = match own.mend(&self.grid.mesh, &mut self.grid.tree, ends[0], budget) {
                Ok(found) => Some(found),
                Err(RepairFailure::NoRoute) => None,
                Err(RepairFailure::Impatient) => continue,
                Err(RepairFailure::Stopped(cause)) => return Err(cause),
            };
            self.replanners.get_or_insert_default().push(Replanner { is_used: true, ..own });
            return Ok(found);
        }
    }

    /// `None` if costs do not fit whole numbers.
    fn flood(
        &mut self,
        metric: &Metric,
        [start, goal]: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Replanner>, Cause> {
        if Scale::new(&self.grid.mesh, metric).is_none() {
            return Ok(None);
        }
        let (query, before) = (Query::new(metric, goal, Target::Until(vec![start])), budget.expanded);
        let field = self.run(Query { flow: SearchDirection::Backward, ..query }, budget)?;
        let Some((scale, labels)) = field.scale.zip(field.labels()) else { return Ok(None) };
        let (radius, mut tail) = (field.radius / scale.unit, UnchangedTail::default());
        let route: Vec<Node> = field.path(start).unwrap_or(vec![goal]).into_iter().rev().collect();
        tail.graft(&self.grid.mesh, metric, 0, &route);
        Ok(Some(Replanner {
            goal,
            metric: metric.clone(),
            scale,
            labels,
            radius,
            changed: Vec::new(),
            lowered: Vec::new(),
            tail,
            patience: LEAST_PATIENCE + (budget.expanded - before) / FLOOD_SPEED,
            is_used: true,
        }))
    }
}
