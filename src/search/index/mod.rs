//! Work done once on a navmesh so that many searches are shorter, or not needed.

mod cached_flood;
mod components;
mod demand;
mod landmark_floods;
pub(crate) mod landmarks;
mod partition_tables;
#[cfg(feature = "batch")]
mod stored;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::grid::scale::Scale;
use super::{Field, Found, Query, SearchDirection, Target};
use crate::base::Budget;
use crate::base::parallel::{join, map};
use crate::navmesh::Metric;
use crate::terrain::Node;
use crate::{Cause, Limits, NavMesh};
use cached_flood::CachedFlood;
use components::Components;
use landmarks::Landmarks;
use partition_tables::tables::PartitionTables;

pub(crate) use demand::{Demand, IndexPlan, Uses};

pub(crate) struct SearchIndex {
    mesh: NavMesh,
    metric: Metric,
    floods: HashMap<(Node, SearchDirection), CachedFlood>,
    tables: Tables,
    /// The least work for which partition tables are used.
    partition_from: f64,
}

/// All that does not depend on where the trips start and end.
pub(crate) struct Tables {
    components: Components,
    landmarks: Option<Landmarks>,
    partition: Option<PartitionTables>,
}

impl Tables {
    /// With the `parallel` feature it uses the current rayon thread pool. The result does not depend on that.
    pub fn new(mesh: &NavMesh, metric: &Metric, recipe: &IndexPlan, limits: &Limits) -> Result<Self, Cause> {
        // Landmarks and partition tables are in whole numbers.
        let scale = Scale::new(mesh, metric);
        let (bounds, partition) = join(
            || {
                let components = if recipe.components {
                    Components::new(mesh, metric, limits)?
                } else {
                    Components::default()
                };
                let rims = scale
                    .filter(|_| recipe.landmarks > 0)
                    .map(|_| components.rims(&mesh.terrain().grid, recipe.landmarks));
                Ok::<_, Cause>((
                    components,
                    rims.map(|rims| Landmarks::new(mesh, metric, &rims, limits)).transpose()?,
                ))
            },
            || {
                scale
                    .filter(|_| recipe.partition)
                    .map(|scale| PartitionTables::new(mesh, metric, scale, limits))
                    .transpose()
            },
        );
        let (components, landmarks) = bounds?;
        Ok(Self::of(components, landmarks, partition?))
    }

    fn of(components: Components, landmarks: Option<Landmarks>, partition: Option<PartitionTables>) -> Self {
        // In a maze every flood may be too dear for whole numbers, and then so are most routes.
        let landmarks = landmarks.filter(|landmarks| landmarks.len() > 0);
        let mut partition = partition.filter(|_| landmarks.is_some());
        if let (Some(partition), Some(landmarks)) = (&mut partition, &landmarks) {
            partition.take_levels(landmarks);
        }
        Self { components, landmarks, partition }
    }
}

impl SearchIndex {
    /// The most memory to take, unless the user says.
    pub const BYTES: usize = 2 << 30;
    /// Enough for components and landmarks.
    pub const MODEST_BYTES_PER_CELL: usize = 40;

    pub fn new(mesh: &NavMesh, metric: Metric, recipe: &IndexPlan, limits: &Limits) -> Result<Self, Cause> {
        Self::with(Tables::new(mesh, &metric, recipe, limits)?, mesh, metric, recipe, limits)
    }

    /// Adds the recipe's floods to tables that were made by it.
    pub fn with(
        tables: Tables,
        mesh: &NavMesh,
        metric: Metric,
        recipe: &IndexPlan,
        limits: &Limits,
    ) -> Result<Self, Cause> {
        let floods = map(recipe.floods.len(), |(): &mut (), index| {
            let (node, flow) = recipe.floods[index];
            let query = Query { flow, ..Query::new(&metric, node, Target::Everywhere) };
            Ok(((node, flow), CachedFlood::new(mesh, query, &mut Budget::new(limits))?))
        });
        let floods = floods.into_iter().collect::<Result<_, Cause>>()?;
        Ok(Self { mesh: mesh.clone(), metric, floods, tables, partition_from: recipe.partition_from })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let per_cell = CachedFlood::bytes_per_cell(&self.mesh) * self.floods.len()
            + 2 * self.tables.landmarks.as_ref().map_or(0, Landmarks::len);
        per_cell * self.mesh.terrain().grid.plane_len()
            + self.tables.components.bytes()
            + self.tables.partition.as_ref().map_or(0, PartitionTables::bytes)
    }

    pub(super) fn landmarks(&self, metric: &Metric) -> Option<&Landmarks> {
        self.tables.landmarks.as_ref().filter(|_| metric.prices == self.metric.prices)
    }

    /// The reachable cell nearest to a goal, if that is known with no search. It is the same at any prices.
    pub(super) fn nearest(&self, ends @ [start, goal]: [Node; 2]) -> Option<Node> {
        match self.floods.get(&(start, SearchDirection::Forward)) {
            Some(flood) if flood.reaches(goal) => Some(goal),
            Some(flood) => Some(self.mesh.terrain().grid.nearest(goal, start, |node| flood.reaches(node))),
            None => self.tables.components.nearest(&self.mesh, ends),
        }
    }

    /// The best route, if a cached flood has it.
    pub(super) fn shared_route(&self, metric: &Metric, [start, goal]: [Node; 2]) -> Option<Found> {
        let by = |flood, flow, end| {
            self.floods
                .get(&(flood, flow))
                .filter(|_| metric.prices == self.metric.prices)?
                .route(&self.mesh, end)
        };
        by(start, SearchDirection::Forward, goal).or_else(|| by(goal, SearchDirection::Backward, start))
    }

    /// The cached flood with headings from or to a cell.
    pub(super) fn headed_flood(
        &self,
        metric: &Metric,
        node: Node,
        flow: SearchDirection,
    ) -> Option<Field<'_>> {
        self.floods.get(&(node, flow)).filter(|_| metric.prices == self.metric.prices)?.headed()
    }

    /// The best route, if the partition tables have it sooner than A* would.
    pub(super) fn partition_route(
        &self,
        metric: &Metric,
        ends: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Found>, Cause> {
        let grid = &self.mesh.terrain().grid;
        match (&self.tables.partition, self.landmarks(metric)) {
            (Some(partition), Some(landmarks)) if demand::work(grid, ends) >= self.partition_from => {
                partition.route(landmarks, ends, budget)
            }
            _ => Ok(None),
        }
    }
}
