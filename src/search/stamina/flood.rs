//! The most stamina at every cell, and its twin backwards in time, the least that getting home needs.
//!
//! More stamina is never worse, so one label a cell is exact. Along a route `stamina + lift × height`
//! never grows, which orders the search even with regeneration.
//!
//! Backwards, `−need` obeys the stamina rule itself, on reversed moves, for a battery that is full at
//! `−reserve` and empty at `−capacity`. So a [`StaminaFlood`] hides the direction, and all else is written once.

use std::collections::BTreeMap;

use super::Budget;
use crate::model::{Direction, EnergyProfile, Lift, Rate};
use crate::navmesh::Metric;
use crate::robot::Battery;
use crate::terrain::Node;
use crate::{Cause, NavMesh, Objective};

/// The value of a cell that has not been reached.
pub(crate) const UNREACHED: f64 = f64::NEG_INFINITY;
/// A gain below this share is rounding. Without it, a loop that costs nothing could gain for ever.
const ROUNDING: f64 = 1e-13;

/// A navmesh's moves and battery, forwards or backwards in time.
#[derive(Clone, Copy)]
pub(crate) struct StaminaFlood<'a> {
    pub mesh: &'a NavMesh,
    pub battery: Battery,
    backwards: bool,
    /// The easiest surface.
    least: Rate,
    lift: Lift,
    /// The energy of driving up the whole map's relief.
    relief_wh: f64,
    bucket_wh: f64,
}

impl<'a> StaminaFlood<'a> {
    pub fn forwards(mesh: &'a NavMesh) -> Self {
        let metric = Metric::new(mesh, Objective::Energy.prices());
        let ([east_m, north_m], [low_m, high_m]) =
            (mesh.terrain().grid.size_bounds_m()[0], mesh.terrain().height_range_m());
        let run_m = east_m.min(north_m);
        Self {
            mesh,
            battery: mesh.robot().battery,
            backwards: false,
            least: metric.least,
            lift: metric.lift,
            relief_wh: metric.lift.per_metre * (high_m - low_m),
            bucket_wh: metric.cost(metric.least, run_m, 0.0).max(1e-3 * metric.lift.per_metre * run_m),
        }
    }

    /// A backward flood, whose "stamina" is minus the need. It starts at home, where only the reserve is needed.
    pub fn backwards(mesh: &'a NavMesh) -> Self {
        let flow = Self::forwards(mesh);
        let Battery { capacity_wh, reserve_wh, .. } = flow.battery;
        let battery = Battery { capacity_wh: -reserve_wh, start_wh: -reserve_wh, reserve_wh: -capacity_wh };
        Self { battery, backwards: true, ..flow }
    }

    /// Each move on from a cell: its direction, its end, and a bound below its energy. The bound is
    /// cheap, and shows most moves to be useless before [`Self::energy_profile`] is asked.
    #[inline]
    pub fn moves(&self, node: Node) -> impl Iterator<Item = (Direction, Node, f64)> {
        let mesh = self.mesh;
        Direction::each(if self.backwards { mesh.entries(node) } else { mesh.exits(node) }).map(
            move |direction| {
                let (next, run_m) = (mesh.neighbour(node, direction), mesh.run_m(node, direction));
                let rise_m = if self.backwards { mesh.rise_m(next, node) } else { mesh.rise_m(node, next) };
                (direction, next, self.lift.least_cost(self.least, run_m, rise_m))
            },
        )
    }

    /// What one of [`Self::moves`] does to stamina.
    #[inline]
    pub fn energy_profile(&self, node: Node, direction: Direction) -> EnergyProfile {
        if self.backwards {
            self.mesh.energy_profile(self.mesh.neighbour(node, direction), direction.opposite()).reversed()
        } else {
            self.mesh.energy_profile(node, direction)
        }
    }

    /// The stamina after a move, if it is affordable.
    #[inline]
    pub fn after(&self, stamina_wh: f64, profile: EnergyProfile) -> Option<f64> {
        profile.is_affordable(&self.battery, stamina_wh).then(|| profile.left_wh(&self.battery, stamina_wh))
    }

    /// The most that rounding adds to a stamina of this size.
    #[inline]
    pub fn rounding_wh(&self, stamina_wh: f64) -> f64 {
        ROUNDING * (stamina_wh.abs().min(f64::MAX) + self.relief_wh)
    }

    /// A label's place in a [`Queue`]. A bucket is about as wide as the cheapest move.
    #[inline]
    pub fn bucket(&self, node: Node, stamina_wh: f64) -> i64 {
        let height_m = self.mesh.rules().heights().offset_m(node);
        let lift_wh = if self.backwards { -self.lift.per_metre } else { self.lift.per_metre };
        (-(stamina_wh + lift_wh * height_m) / self.bucket_wh) as i64
    }

    /// Raises `plane` to the most stamina with which each cell is reached from any source, with no stop.
    /// If a limit ends it early, every value is still that of a real route.
    pub fn flood(
        &self,
        plane: &mut [f64],
        sources: impl IntoIterator<Item = (Node, f64)>,
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let mut queue = Queue::default();
        let raise = |plane: &mut [f64], queue: &mut Queue<_>, node: Node, stamina_wh: f64| {
            if stamina_wh - self.rounding_wh(stamina_wh) > plane[node.index()] {
                plane[node.index()] = stamina_wh;
                queue.push(self.bucket(node, stamina_wh), (node, stamina_wh));
            }
        };
        for (node, stamina_wh) in sources {
            raise(plane, &mut queue, node, stamina_wh);
        }
        while let Some(bucket) = queue.pop() {
            for (node, stamina_wh) in bucket {
                if stamina_wh < plane[node.index()] {
                    continue;
                }
                budget.spend(1)?;
                for (direction, next, least_wh) in self.moves(node) {
                    if stamina_wh - least_wh > plane[next.index()]
                        && let Some(left_wh) = self.after(stamina_wh, self.energy_profile(node, direction))
                    {
                        raise(plane, &mut queue, next, left_wh);
                    }
                }
            }
        }
        Ok(())
    }

    /// Floods from `start`, and again from each resource that is reached, if `usable` takes its index.
    /// Each is used once, at the first chance: that is exact for chargers, and a sure guess for pickups.
    pub fn flood_with_stops(
        &self,
        plane: &mut [f64],
        start: Node,
        usable: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let terrain = self.mesh.terrain();
        let resources = terrain.resources().iter().enumerate().filter(|&(index, _)| usable(index));
        let mut unused: Vec<_> =
            resources.map(|(_, site)| (terrain.grid.node(site.cell), site.kind)).collect();
        let mut sources = vec![(start, self.battery.start_wh)];
        while !sources.is_empty() {
            self.flood(plane, sources, budget)?;
            sources = unused
                .extract_if(.., |(node, _)| plane[node.index()] > UNREACHED)
                .map(|(node, kind)| (node, kind.effect().most_after_wh(&self.battery, plane[node.index()])))
                .collect();
        }
        Ok(())
    }
}

/// Labels by bucket, in no order within one: a label that is bettered later is expanded again.
pub(super) struct Queue<T>(BTreeMap<i64, Vec<T>>);

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Queue<T> {
    #[inline]
    pub fn push(&mut self, bucket: i64, label: T) {
        self.0.entry(bucket).or_default().push(label);
    }

    pub fn pop(&mut self) -> Option<Vec<T>> {
        self.0.pop_first().map(|(_, labels)| labels)
    }
}
