//! The best route between two cells, by the least work that what was prepared allows.

use super::found::Found;
use super::{Query, Search, SearchDirection, Target};
use crate::Cause;
use crate::base::Budget;
use crate::navmesh::Metric;
use crate::terrain::Node;

impl Search {
    /// The route to a goal or, if there is none, to the reachable cell nearest to it: by A* with a
    /// weight, or else by Dijkstra.
    pub fn route(
        &mut self,
        metric: &Metric,
        [start, goal]: [Node; 2],
        weight: Option<f64>,
        budget: &mut Budget,
    ) -> Result<Found, Cause> {
        budget.look()?;
        if weight.is_some_and(|weight| weight <= 1.0)
            && let Some(found) = self.mend(metric, [start, goal], budget)?
        {
            return Ok(found);
        }
        let nearest = self.prepared.as_ref().and_then(|prepared| prepared.nearest([start, goal]));
        let (ends, mut flow) = ([start, nearest.unwrap_or(goal)], SearchDirection::Forward);
        // Whoever asks for a weight wants to see what it does.
        if let Some(prepared) = self.prepared.as_ref().filter(|_| weight.is_none_or(|weight| weight <= 1.0)) {
            if let Some(found) = prepared.shared_route(metric, ends) {
                return Ok(found);
            }
            if weight.is_some() {
                if let Some(found) = prepared.partition_route(metric, ends, budget)? {
                    return Ok(found);
                }
                // Only a forward search finds the nearest cell, where that is still to be done.
                flow = nearest
                    .and(prepared.landmarks(metric))
                    .map_or(flow, |landmarks| landmarks.best_flow(ends));
            }
        }
        let [source, target] = if flow == SearchDirection::Forward { ends } else { [ends[1], ends[0]] };
        let aim = weight
            .map_or_else(|| Target::Until(vec![target]), |weight| Target::Towards { goal: target, weight });
        let field = self.run(Query { flow, ..Query::new(metric, source, aim) }, budget)?;
        let last = if field.shifted(target).is_some() { target } else { field.nearest(target) };
        let (mut nodes, shifted) = field.path(last).zip(field.shifted(last)).expect("it is reached");
        if flow == SearchDirection::Backward {
            nodes.reverse();
        }
        Ok(Found { nodes, shifted, rounding: field.rounding() })
    }
}
