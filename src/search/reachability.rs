//! Whether any route joins two cells. Where none does, one of them mostly lies in a small pocket, so it searches from
//! each in turn, with more work each time.

use super::{Arrival, Query, Search, SearchDirection, Target};
use crate::Cause;
use crate::base::Budget;
use crate::model::{Effort, GridPose, Heading};
use crate::navmesh::Metric;
use crate::terrain::Node;

const LEAST_WORK: u64 = 1 << 15;
const GROWTH: u64 = 4;

/// It starts in the way, and with the work, that answered the last question: the next is mostly much like it.
#[derive(Default)]
pub(crate) struct Reachability {
    is_backward: bool,
    work: u64,
}

impl Reachability {
    /// One that searches only from the goal.
    pub fn backward() -> Self {
        Self { is_backward: true, work: u64::MAX }
    }

    /// Some route, if there is one.
    pub fn route(
        &mut self,
        search: &mut Search,
        (start, heading): (Node, Heading),
        goal: Node,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Node>>, Cause> {
        let mesh = search.grid.mesh.clone();
        if start == goal || mesh.rules().obstacle(goal).is_some() {
            return Ok((start == goal).then(|| vec![start]));
        }
        let metric = Metric::new(&mesh, Effort::LENGTH);
        for tries in 0_u32.. {
            let (flow, [(source, first), (target, last)]) = if self.is_backward {
                (SearchDirection::Backward, [(goal, Heading::Free), (start, heading.reversed())])
            } else {
                (SearchDirection::Forward, [(start, heading), (goal, Heading::Free)])
            };
            let mut query =
                Query { flow, ..Query::new(&metric, source, Target::Towards { goal: target, weight: 2.0 }) };
            if mesh.has_turn_limits() {
                query = query.headed(&mesh, &[(first, 0.0)], Arrival::Facing(last));
            }
            let most = self.work.max(LEAST_WORK).saturating_mul(GROWTH.saturating_pow(tries / 2));
            let mut part = budget.fork();
            part.limits.work = part.limits.work.min(most);
            let found = search.run(query, &mut part).map(|field| match field.query.ends {
                Some(_) => field.path_to(GridPose::new(target, Some(field.best_arrival(target, last)?.0))),
                None => field.path(target),
            });
            budget.spend(part.expanded as usize).and_then(|()| budget.look())?;
            match found {
                Err(Cause::WorkLimit) => self.is_backward = !self.is_backward,
                found => {
                    self.work = most;
                    return found.map(|route| {
                        route.map(
                            |nodes| if self.is_backward { nodes.into_iter().rev().collect() } else { nodes },
                        )
                    });
                }
            }
        }
        unreachable!("the work has no limit in the end")
    }
}
