//! The rates of many cells at once. Their plain twin is [`Rate::new`] of [`Rules::ground`](crate::model::Rules::ground).

use fearless_simd::prelude::*;

use crate::model::Rate;
use crate::navmesh::Metric;
use crate::terrain::Node;
use crate::{LayerKind, NavMesh};

/// A way to read some cells around one, each in a lane.
pub(super) trait Lanes<S: Simd>: Copy {
    type Values: SimdFloat<S, Element = f32>;

    fn values(self, plane: &[f32], node: Node) -> Self::Values;

    /// The two values in a table for each cell's surface id.
    fn by_surface(self, ids: &[u8], table: &[[f32; 2]; 256], node: Node) -> [Self::Values; 2];
}

/// Half of each rate, since a step has the mean of two cells.
pub(super) struct VectorRates<'a> {
    /// Empty on a map of one surface.
    surfaces: &'a [u8],
    /// By surface id: the cost per metre, less any part that is in `by_pace`, and the rolling resistance.
    fixed: [[f32; 2]; 256],
    /// By surface id: the cost per metre that a speed factor divides, and the pace. `None` if neither is needed.
    by_pace: Option<Box<[[f32; 2]; 256]>>,
    /// The planes of the layers that count; the others are empty.
    speeds: &'a [f32],
    resistances: &'a [f32],
    penalties: &'a [f32],
    penalty_price: f32,
    /// The pace where `by_pace` has none.
    pace: f32,
}

impl<'a> VectorRates<'a> {
    pub fn new(mesh: &'a NavMesh, metric: &Metric, unit: f64) -> Self {
        let terrain = mesh.terrain();
        let plane = |kind, counts: bool| {
            terrain.layers.get(kind).filter(|_| counts).map_or(&[][..], |layer| &layer.values)
        };
        let speeds = plane(LayerKind::SpeedFactor, metric.prices.time_s + metric.prices.energy_wh > 0.0);
        let paces_matter = metric.losses.is_some_and(|it| it.per_second > 0.0)
            && metric.least.pace_spm < metric.greatest.pace_spm;
        let (mut fixed, mut by_pace) = ([[0.0; 2]; 256], [[0.0; 2]; 256]);
        for (id, ground) in mesh.rules().costs.by_surface.iter().enumerate() {
            let [own, paced] = Rate::parts(mesh.robot(), metric.prices, ground);
            let [own, paced] = if speeds.is_empty() { [own + paced, 0.0] } else { [own, paced] };
            fixed[id] = [own / unit, ground.rolling_resistance].map(|rate| (0.5 * rate) as f32);
            by_pace[id] = [paced / unit, ground.pace_spm].map(|rate| (0.5 * rate) as f32);
        }
        Self {
            surfaces: terrain.surfaces.as_ref().map_or(&[], |surfaces| &surfaces.ids),
            fixed,
            by_pace: (paces_matter || !speeds.is_empty()).then(|| Box::new(by_pace)),
            speeds,
            resistances: plane(
                LayerKind::RollingResistance,
                metric.prices.time_s + metric.prices.energy_wh > 0.0,
            ),
            penalties: plane(LayerKind::Penalty, metric.prices.penalty > 0.0),
            penalty_price: (0.5 * metric.prices.penalty / unit) as f32,
            pace: (0.5 * metric.least.pace_spm) as f32,
        }
    }

    /// The cost per metre, the rolling resistance and the pace on a map of one surface and no layer.
    pub fn uniform(&self) -> [f32; 3] {
        [self.fixed[0][0], self.fixed[0][1], self.pace].map(|half| 2.0 * half)
    }

    /// Half of the cost per metre, of the rolling resistance and of the pace.
    #[inline(always)]
    pub fn halves<S: Simd, L: Lanes<S>>(&self, simd: S, node: Node, lanes: L) -> [L::Values; 3] {
        let [mut per_metre, mut rolling] = self.by_surface(simd, &self.fixed, node, lanes);
        let mut pace = L::Values::splat(simd, self.pace);
        if let Some(table) = &self.by_pace {
            let paced;
            [paced, pace] = self.by_surface(simd, table, node, lanes);
            if !self.speeds.is_empty() {
                let slowness = L::Values::splat(simd, 1.0) / lanes.values(self.speeds, node);
                (per_metre, pace) = (per_metre + paced * slowness, pace * slowness);
            }
        }
        if !self.resistances.is_empty() {
            let own = lanes.values(self.resistances, node);
            rolling = own.is_nan().select(rolling, own * 0.5);
        }
        if !self.penalties.is_empty() {
            per_metre += lanes.values(self.penalties, node) * self.penalty_price;
        }
        [per_metre, rolling, pace]
    }

    #[inline(always)]
    pub fn by_surface<S: Simd, L: Lanes<S>>(
        &self,
        simd: S,
        table: &[[f32; 2]; 256],
        node: Node,
        lanes: L,
    ) -> [L::Values; 2] {
        if self.surfaces.is_empty() {
            return [L::Values::splat(simd, table[0][0]), L::Values::splat(simd, table[0][1])];
        }
        lanes.by_surface(self.surfaces, table, node)
    }
}
