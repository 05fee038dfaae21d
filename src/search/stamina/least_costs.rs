//! Lower bounds on the cost between one cell and many, with any heading at that cell and for both loads.

use super::problem::Problem;
use crate::model::Effort;
use crate::model::{GridPose, Heading};
use crate::navmesh::{Loads, Metric};
use crate::search::{Arrival, Field, Query, SearchDirection, Target};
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
            if let [goal] = goals[..] { Target::Towards { goal, weight: 1.0 } } else { Target::Until(goals) }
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
        ends: &[impl Into<GridPose> + Copy + Sync],
    ) -> Result<Vec<[f64; 2]>, Cause> {
        Ok(self.least_costs_each(loads, &[flood], ends)?.remove(0))
    }

    /// As [`Problem::least_costs`], for floods that run side by side.
    pub fn least_costs_each(
        &mut self,
        loads: &Loads,
        floods: &[Flood],
        ends: &[impl Into<GridPose> + Copy + Sync],
    ) -> Result<Vec<Vec<[f64; 2]>>, Cause> {
        let goals = (ends.len() <= MOST_GOALS).then(|| ends.iter().map(|&end| end.into().node).collect());
        let read =
            |_: Flood, field: &Field| ends.iter().map(|&end| field.least_at(end.into())).collect::<Vec<_>>();
        let pair = |bounds: Vec<Vec<f64>>| match bounds.first().zip(bounds.last()) {
            Some((light, heavy)) => light.iter().zip(heavy).map(|(&light, &heavy)| [light, heavy]).collect(),
            None => vec![[f64::INFINITY; 2]; ends.len()],
        };
        Ok(self.flood_each(loads, floods, goals.as_ref(), read)?.into_iter().map(pair).collect())
    }

    /// For each flood, what `read` makes of it with each load; nothing if the robot cannot stand on its cell.
    pub fn flood_each<T: Send>(
        &mut self,
        loads: &Loads,
        floods: &[Flood],
        goals: Option<&Vec<Node>>,
        read: impl Fn(Flood, &Field) -> T + Sync,
    ) -> Result<Vec<Vec<T>>, Cause> {
        let (mesh, count) = (self.mesh, loads.meshes.len());
        let can_start = |flood: &Flood| mesh.rules().obstacle(flood.node).is_none();
        let started: Vec<Flood> = floods.iter().copied().filter(can_start).collect();
        let queries = started.iter().flat_map(|&flood| {
            let flood = if loads.vary() { Flood { ceiling: f64::INFINITY, ..flood } } else { flood };
            loads.meshes.iter().map(move |mesh| (mesh.clone(), flood.query(mesh, goals.cloned())))
        });
        let mut found =
            self.search_each(queries, |index, field| read(started[index / count], field))?.into_iter();
        Ok(floods
            .iter()
            .map(|flood| found.by_ref().take(if can_start(flood) { count } else { 0 }).collect())
            .collect())
    }
}
