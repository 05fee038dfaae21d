//! A route from cell to cell, as smoothing takes it.

use crate::model::{Headings, StopEffect};
use crate::route::{Course, PlannedStop, PlannedWork, Stop};
use crate::terrain::GridPoint;
use crate::{NavMesh, Objective};

/// A point of the grid route that must stay: an end, a waypoint or a stop.
#[derive(Clone, Debug)]
pub(crate) struct Anchor<'a> {
    pub index: usize,
    /// Where in that point's cell it should be.
    pub grid_point: GridPoint,
    pub stops: Vec<&'a Stop>,
}

/// A route to smooth, which the robot finishes if its stops take all that fits.
pub(crate) struct GridRoute<'a> {
    pub mesh: &'a NavMesh,
    pub grid_points: &'a [GridPoint],
    /// In order, from the first point to the last. Of several in a row at one place, only the first has stops.
    pub anchors: &'a [Anchor<'a>],
    pub headings: Headings,
    pub objective: Objective,
    /// Whether chargers give only what is needed.
    pub trims: bool,
}

impl GridRoute<'_> {
    /// The work and the stops of the anchors, where each is at a point of some polyline.
    pub(super) fn planned(
        &self,
        indices: impl Iterator<Item = usize>,
    ) -> (Vec<PlannedWork>, Vec<PlannedStop>) {
        let (mut works, mut stops) = (Vec::new(), Vec::new());
        for (index, stop) in
            indices.zip(self.anchors).flat_map(|(index, it)| it.stops.iter().map(move |stop| (index, stop)))
        {
            match stop.work() {
                Some(work) => {
                    works.push(PlannedWork { index, given: 0, work, name: stop.resource.name.clone() })
                }
                None => stops.push(PlannedStop::full(index + works.len())),
            }
        }
        (works, stops)
    }

    /// The navmesh on which to measure pieces, and what happens to stamina at each anchor, in order.
    ///
    /// Pieces are measured with the least payload. What more the grid route takes with the true one is drawn at the
    /// next anchor, which errs on the safe side, as a shortcut saves a heavier robot more.
    pub(super) fn effects(&self) -> (NavMesh, Vec<Vec<StopEffect>>) {
        let effect = |stop: &&Stop| {
            stop.work().map_or(stop.resource.kind.effect(), |_| StopEffect::once(stop.gained_wh))
        };
        let mut effects: Vec<Vec<_>> =
            self.anchors.iter().map(|it| it.stops.iter().map(effect).collect()).collect();
        let (mut works, _) = self.planned(self.anchors.iter().map(|anchor| anchor.index));
        if works.iter().all(|it| it.work.payload_kg == 0.0) {
            return (self.mesh.clone(), effects);
        }
        let laden = Course::with_work(self.mesh, self.grid_points, self.headings, &works);
        let (mut payload_kg, mut least_kg) = (0.0, 0.0_f64);
        for planned in &mut works {
            payload_kg += std::mem::take(&mut planned.work.payload_kg);
            least_kg = least_kg.min(payload_kg);
        }
        let mesh = self.mesh.laden(least_kg);
        let (light, mut from) = (Course::with_work(&mesh, self.grid_points, self.headings, &works), 0);
        for (anchor, effects) in self.anchors.iter().zip(&mut effects) {
            let to = anchor.index + works.partition_point(|it| it.index < anchor.index);
            let [laden_wh, light_wh] =
                [&laden, &light].map(|course| course.profile_between(from, to).energy_wh);
            effects.insert(0, StopEffect::once(light_wh - laden_wh));
            from = to;
        }
        (mesh, effects)
    }
}
