//! Lower bounds on the cost between one cell and many, with any heading at that cell and for both loads.

use super::problem::Problem;
use crate::model::Effort;
use crate::model::{GridPose, Heading};
use crate::navmesh::{Loads, Metric};
use crate::search::{Arrival, Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Past so many ends, a flood does not look for the moment when it has them all.
const MOST_GOALS: usize = 4096;

/// A flood that counts the turns on the way.
#[derive(Clone, Copy)]
pub(crate) struct Flood {
    pub node: Node,
    pub flow: SearchDirection,
    pub prices: Effort,
    /// Routes that come to cost more than this are not followed.
    pub ceiling: f64,
}

impl Flood {
    /// The flood for routes from a cell.
    pub fn from(node: Node, prices: Effort) -> Self {
        Self { node, flow: SearchDirection::Forward, prices, ceiling: f64::INFINITY }
    }

    /// The flood for routes to a cell.
    pub fn to(node: Node, prices: Effort) -> Self {
        Self { flow: SearchDirection::Backward, ..Self::from(node, prices) }
    }

    /// The search that ends once it has some cells, or else goes everywhere.
    pub fn query(self, mesh: &NavMesh, ends: Option<Vec<Node>>) -> Query {
        let aim = ends.map_or(Target::Everywhere, |mut goals| {
            goals.retain(|&goal| goal != self.node);
            goals.dedup();
            Target::Until(goals)
        });
        let query = Query::new(&Metric::new(mesh, self.prices), self.node, aim);
        let query = Query { flow: self.flow, ceiling: self.ceiling, ..query };
        query.headed(mesh, &[(Heading::Free, 0.0)], Arrival::Facing(Heading::Free))
    }
}

impl Problem<'_> {
    /// For each end, a sure lower bound with the least payload and with the greatest. It is infinite if no route keeps
    /// under the ceiling. Where loads vary, the ceiling is not used.
    pub fn least_costs(
        &mut self,
        loads: &Loads,
        flood: Flood,
        ends: &[impl Into<GridPose> + Copy],
    ) -> Result<Vec<[f64; 2]>, Cause> {
        let flood = if loads.vary() { Flood { ceiling: f64::INFINITY, ..flood } } else { flood };
        let mut bounds = vec![[f64::INFINITY; 2]; ends.len()];
        if self.mesh.rules().obstacle(flood.node).is_some() {
            return Ok(bounds);
        }
        for (load, mesh) in loads.meshes.iter().enumerate() {
            let query = flood.query(
                mesh,
                (ends.len() <= MOST_GOALS).then(|| ends.iter().map(|&end| end.into().node).collect()),
            );
            self.search_on(mesh, query, |field| {
                for (bounds, &end) in bounds.iter_mut().zip(ends) {
                    bounds[load..].fill(field.least_at(end.into()));
                }
            })?;
        }
        Ok(bounds)
    }
}
