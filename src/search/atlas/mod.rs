//! Work done once on a navmesh so that many searches are shorter, or not needed.

mod components;
mod demand;
mod hub;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::landmarks::Landmarks;
use super::overlay::Overlay;
use super::scale::Scale;
use super::{Aim, Budget, Flow, Found, Query};
use crate::navmesh::Metric;
use crate::parallel::{join, map};
use crate::terrain::Node;
use crate::{Cause, Limits, NavMesh};
use components::Components;
use hub::Hub;

pub(crate) use demand::{Demand, Recipe, Uses};

pub(crate) struct Prepared {
    mesh: NavMesh,
    metric: Metric,
    hubs: HashMap<(Node, Flow), Hub>,
    components: Components,
    landmarks: Option<Landmarks>,
    /// With the least work for which it is used.
    overlay: Option<(Overlay, f64)>,
}

impl Prepared {
    /// The most memory to take, unless the user says.
    pub const BYTES: usize = 2 << 30;
    /// Enough for components and landmarks.
    #[cfg(feature = "batch")]
    pub const MODEST_BYTES_PER_CELL: usize = 40;

    /// With the `parallel` feature it uses the current rayon thread pool. The result does not depend on that.
    pub fn new(mesh: &NavMesh, metric: Metric, recipe: &Recipe, limits: &Limits) -> Result<Self, Cause> {
        let hubs = map(recipe.hubs.len(), |(): &mut (), index| {
            let (node, flow) = recipe.hubs[index];
            let query = Query { flow, ..Query::new(&metric, node, Aim::Everywhere) };
            Ok(((node, flow), Hub::new(mesh, query, &mut Budget::new(limits))?))
        });
        let hubs = hubs.into_iter().collect::<Result<_, Cause>>()?;
        // Landmarks and the overlay are in whole numbers.
        let scale = Scale::new(mesh, &metric);
        let (floods, overlay) = join(
            || {
                let components = if recipe.components {
                    Components::new(mesh, &metric, limits)?
                } else {
                    Components::default()
                };
                let rims = scale
                    .filter(|_| recipe.landmarks > 0)
                    .map(|_| components.rims(&mesh.terrain().grid, recipe.landmarks));
                Ok::<_, Cause>((
                    components,
                    rims.map(|rims| Landmarks::new(mesh, &metric, &rims, limits)).transpose()?,
                ))
            },
            || {
                scale
                    .filter(|_| recipe.overlay)
                    .map(|scale| Overlay::new(mesh, &metric, scale, limits))
                    .transpose()
            },
        );
        let (components, landmarks) = floods?;
        // In a maze every flood may be too dear for whole numbers, and then so are most routes.
        let landmarks = landmarks.filter(|landmarks| landmarks.len() > 0);
        let mut overlay = overlay?.filter(|_| landmarks.is_some());
        if let (Some(overlay), Some(landmarks)) = (&mut overlay, &landmarks) {
            overlay.take_levels(landmarks);
        }
        let overlay = overlay.map(|overlay| (overlay, recipe.overlay_from));
        Ok(Self { mesh: mesh.clone(), metric, hubs, components, landmarks, overlay })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let per_cell =
            Hub::BYTES_PER_CELL * self.hubs.len() + 2 * self.landmarks.as_ref().map_or(0, Landmarks::len);
        per_cell * self.mesh.terrain().grid.plane_len()
            + self.components.bytes()
            + self.overlay.as_ref().map_or(0, |(overlay, _)| overlay.bytes())
    }

    pub(super) fn landmarks(&self, metric: &Metric) -> Option<&Landmarks> {
        self.landmarks.as_ref().filter(|_| metric.prices == self.metric.prices)
    }

    /// The reachable cell nearest to a goal, if that is known with no search. It is the same at any prices.
    pub(super) fn nearest(&self, ends @ [start, goal]: [Node; 2]) -> Option<Node> {
        match self.hubs.get(&(start, Flow::Forward)) {
            Some(hub) if hub.reaches(goal) => Some(goal),
            Some(hub) => Some(self.mesh.terrain().grid.nearest(goal, start, |node| hub.reaches(node))),
            None => self.components.nearest(&self.mesh, ends),
        }
    }

    /// The best route, if a hub has it.
    pub(super) fn shared_route(&self, metric: &Metric, [start, goal]: [Node; 2]) -> Option<Found> {
        let by = |hub, flow, end| {
            self.hubs
                .get(&(hub, flow))
                .filter(|_| metric.prices == self.metric.prices)?
                .route(&self.mesh, end)
        };
        by(start, Flow::Forward, goal).or_else(|| by(goal, Flow::Backward, start))
    }

    /// The best route, if the overlay has it sooner than A* would.
    pub(super) fn overlay_route(
        &self,
        metric: &Metric,
        ends: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Found>, Cause> {
        let grid = &self.mesh.terrain().grid;
        match (&self.overlay, self.landmarks(metric)) {
            (Some((overlay, from)), Some(landmarks)) if demand::work(grid, ends) >= *from => {
                overlay.route(landmarks, ends, budget)
            }
            _ => Ok(None),
        }
    }
}
