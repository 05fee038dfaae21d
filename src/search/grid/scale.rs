//! The unit in which the fast search counts costs.
//!
//! Whole numbers add exactly, so equal routes tie exactly, no cell is reopened over rounding noise, and
//! the only error is half a unit a move, and one and a half a turn. The cheapest move is a power of two units, and at least 2¹³.

use super::halt::Halt;
use super::labels::SOURCE;
use crate::NavMesh;
use crate::model::{Direction, Rate};
use crate::navmesh::Metric;

/// Bounds on the base-2 logarithm of the cheapest move's cost. Past the upper one, `f32` has no more digits.
const FINENESS: [u32; 2] = [13, 22];
/// The most that the dearest move may cost, in cheapest moves; beyond it buckets are mostly empty.
const MOST_SPREAD: f64 = 4096.0;
/// Room is left for routes this many times as dear as one along two sides of the map.
const DETOUR: f64 = 3.0;
/// The units at which [`Scale::capped`] prices any dearer move.
const CAP: u32 = 1 << 29;
/// What it takes the usual move to cost, in cheapest moves.
const USUAL_SPREAD: f64 = 8.0;
const TURN_PER_MOVE_RAD: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The cost that one unit stands for.
    pub unit: f64,
    /// No move costs less than 2 to this power, but for rounding.
    pub fineness: u32,
    /// No move costs more units.
    pub dearest: u32,
    /// A search must give up before it settles a cost of so many units.
    pub limit: u32,
    /// The most units by which a move, with any turn before it, may be out.
    error: f64,
}

impl Scale {
    /// `None` if the cheapest move is free, or tiny beside the dearest.
    pub fn new(mesh: &NavMesh, metric: &Metric) -> Option<Self> {
        let (terrain, (shortest_m, longest_m)) = (mesh.terrain(), run_range_m(mesh));
        let cheapest = metric.cost(metric.least, shortest_m, 0.0);
        // Of all rises of one size, a fall costs most once costs are shifted.
        let falling = |rise_m: f64| {
            let run_per_rise = metric.run_per_rise[0].min(metric.run_per_rise[1]);
            let fall_m = rise_m.min(longest_m / run_per_rise);
            metric
                .cost(metric.greatest, longest_m, -fall_m)
                .max(metric.cost(metric.greatest, longest_m, 0.0) + metric.lift.waste * fall_m)
        };
        // A force is greatest on the shortest run, so that slope is taken for the longest.
        let with_losses = |rise_m: f64| {
            let losses = metric.losses.iter().flat_map(|losses| {
                [(0, 1.0), (1, -1.0)].map(|(kind, sign)| {
                    let rise_m =
                        sign * longest_m * (rise_m / shortest_m).min(1.0 / metric.run_per_rise[kind]);
                    losses.cost(
                        Rate { pace_spm: metric.least.pace_spm, ..metric.greatest },
                        0.0,
                        longest_m,
                        rise_m,
                    )
                })
            });
            falling(rise_m) + losses.fold(0.0, f64::max)
        };
        let dearest = 1.5 * with_losses(3.0 * mesh.rules().heights().max_rise_m);
        // A search with no headings has the same unit, so that its landmarks can guide one that has them.
        let dearest = dearest + std::f64::consts::PI * metric.per_radian_range[1];
        if !(cheapest > 0.0 && dearest / cheapest <= MOST_SPREAD) {
            return None;
        }
        let across = f64::from(terrain.cols()) + f64::from(terrain.rows());
        let usual =
            with_losses(mesh.rules().heights().mean_rise_m) + TURN_PER_MOVE_RAD * metric.per_radian_range[1];
        let range = DETOUR * across * usual + 8.0 * dearest;
        let fineness = fineness(f64::from(i32::MAX) * cheapest / range);
        let unit = cheapest / f64::from(1_u32 << fineness);
        let dearest = (dearest / unit) as u32 + 1;
        Some(Self { unit, fineness, dearest, limit: SOURCE - 2 * dearest, error: error(metric) })
    }

    /// For a layer that makes some moves too dear for [`Self::new`]. Each is priced at the cap, so a search is exact
    /// for as long as its costs stay below that: a route that goes round such cells needs no other search.
    pub fn capped(mesh: &NavMesh, metric: &Metric) -> Option<Self> {
        let cheapest = metric.cost(metric.least, run_range_m(mesh).0, 0.0);
        let range =
            DETOUR * USUAL_SPREAD * (f64::from(mesh.terrain().cols()) + f64::from(mesh.terrain().rows()));
        let (fineness, turning) =
            (fineness(f64::from(CAP) / range), std::f64::consts::PI * metric.per_radian_range[1]);
        let unit = cheapest / f64::from(1_u32 << fineness);
        (!mesh.terrain().layers.is_empty() && cheapest > 0.0 && turning / unit < f64::from(CAP / 4))
            .then(|| Self { unit, fineness, dearest: CAP, limit: CAP, error: error(metric) })
    }

    /// The units for facing one way at the source; `None` if the cost is infinite.
    pub fn departure(&self, cost: f64) -> Result<Option<u32>, Halt> {
        let units = Some((cost / self.unit).ceil()).filter(|units| units.is_finite());
        if units.is_some_and(|units| units >= f64::from(SOURCE / 2)) {
            return Err(Halt::Overflow);
        }
        Ok(units.map(|units| units as u32))
    }

    /// A sure lower bound on the shifted cost that a sum of units stands for.
    #[inline]
    pub fn least(&self, units: u32) -> f64 {
        f64::from(units) * (self.unit * (1.0 - self.rounding()))
    }

    /// A bound on the relative error of any sum of moves and turns, with the rounding of `f32`.
    pub fn rounding(&self) -> f64 {
        self.error / f64::from(1_u32 << self.fineness) + 1e-6
    }
}

/// The least and the greatest run of a move.
fn run_range_m(mesh: &NavMesh) -> (f64, f64) {
    let runs_m = Direction::each(mesh.moves().bits())
        .flat_map(|direction| mesh.terrain().grid.run_bounds_m(direction.shift().map(f64::from)));
    runs_m.fold((f64::INFINITY, 0.0_f64), |(a, b), run| (a.min(run), b.max(run)))
}

/// For a cheapest move of at most so many units.
fn fineness(units: f64) -> u32 {
    (units as u32).max(1).ilog2().clamp(FINENESS[0], FINENESS[1])
}

fn error(metric: &Metric) -> f64 {
    if metric.prices_turns() { 2.0 } else { 0.5 }
}
