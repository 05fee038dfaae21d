//! The most stamina at every cell, and its twin backwards in time, the least that getting home needs.
//!
//! More stamina is never worse, so one label a cell is exact. Along a route `stamina + lift × height`
//! never grows, which orders the search even with regeneration.
//!
//! Backwards, `−need` obeys the stamina rule itself, on reversed moves, for a battery that is full at
//! `−reserve` and empty at `−capacity`. So a [`StaminaFlood`] hides the direction, and all else is written once.
//!
//! It also hides headings. Its labels are for poses: cells or, where turns matter, each move into each cell.

use std::collections::BTreeMap;

use crate::base::pages::prefer_huge;
use crate::model::{Direction, Effort, EnergyProfile, Heading, Rate};
use crate::navmesh::Metric;
use crate::navmesh::cones::turns_from;
use crate::robot::Battery;
use crate::terrain::Node;
use crate::{NavMesh, Result};

/// The value of a cell that has not been reached.
pub(crate) const UNREACHED: f64 = f64::NEG_INFINITY;
/// A gain below this share is rounding. Without it, a loop that costs nothing could gain for ever.
const ROUNDING: f64 = 1e-13;

/// An index into a plane of poses.
pub(crate) type Pose = usize;

/// With headings, the pose in which the robot sets out. It lies in the padding.
const START: Pose = 0;

/// A turn and then a move, as the robot makes them.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    node: Node,
    way: Direction,
    turn_wh: f64,
}

/// A navmesh's moves and battery, forwards or backwards in time.
pub(crate) struct StaminaFlood<'a> {
    pub mesh: &'a NavMesh,
    pub battery: Battery,
    backwards: bool,
    start: (Node, Heading),
    /// The low bits of a pose that hold its heading; 0 if turns cannot matter.
    heading_bits: u32,
    metric: Metric,
    /// The energy of driving up the whole map's relief.
    relief_wh: f64,
    bucket_wh: f64,
}

impl<'a> StaminaFlood<'a> {
    pub fn forwards(mesh: &'a NavMesh, start: (Node, Heading)) -> Self {
        let metric = Metric::new(mesh, Effort::ENERGY);
        let ([east_m, north_m], [low_m, high_m]) =
            (mesh.terrain().grid.size_bounds_m()[0], mesh.terrain().height_range_m());
        let run_m = east_m.min(north_m);
        Self {
            mesh,
            battery: mesh.robot().battery,
            backwards: false,
            start,
            heading_bits: if mesh.needs_headings() { 2 + mesh.moves().groups() as u32 } else { 0 },
            relief_wh: metric.lift.per_metre * (high_m - low_m),
            bucket_wh: metric.cost(metric.least, run_m, 0.0).max(1e-3 * metric.lift.per_metre * run_m),
            metric,
        }
    }

    /// A backward flood, whose "stamina" is minus the need. It starts at home, where only the reserve is needed.
    pub fn backwards(mesh: &'a NavMesh, start: (Node, Heading)) -> Self {
        let flow = Self::forwards(mesh, start);
        // It asks for the moves into every cell.
        mesh.entry_planes();
        let Battery { capacity_wh, reserve_wh, .. } = flow.battery;
        let battery = Battery { capacity_wh: -reserve_wh, start_wh: -reserve_wh, reserve_wh: -capacity_wh };
        Self { battery, backwards: true, ..flow }
    }

    /// How many poses a plane has.
    pub fn plane_len(&self) -> usize {
        self.mesh.terrain().grid.plane_len() << self.heading_bits
    }

    /// A plane of poses that are not reached.
    pub fn plane(&self) -> Result<Vec<f64>> {
        let grid = &self.mesh.terrain().grid;
        grid.check_room((size_of::<f64>() as u64) << self.heading_bits)?;
        if !self.has_headings() {
            return grid.plane(UNREACHED);
        }

        let mut plane = Vec::with_capacity(self.plane_len());
        prefer_huge(plane.spare_capacity_mut());
        plane.resize(self.plane_len(), UNREACHED);
        Ok(plane)
    }

    #[inline]
    pub fn is_backwards(&self) -> bool {
        self.backwards
    }

    #[inline]
    pub fn has_headings(&self) -> bool {
        self.heading_bits > 0
    }

    /// A cell's part of a plane: one value, or one for each move into it.
    #[inline]
    pub fn labels<'p>(&self, plane: &'p [f64], node: Node) -> &'p [f64] {
        &plane[node.index() << self.heading_bits..][..1 << self.heading_bits]
    }

    /// The pose in which the robot sets out.
    pub fn first(&self) -> Pose {
        if self.heading_bits == 0 { self.start.0.index() } else { START }
    }

    #[inline]
    pub fn node(&self, pose: Pose) -> Node {
        if pose == START { self.start.0 } else { Node((pose >> self.heading_bits) as u32) }
    }

    #[inline]
    pub fn pose(&self, node: Node, way: Direction) -> Pose {
        node.index() << self.heading_bits | way.index() & ((1 << self.heading_bits) - 1)
    }

    /// The move into a pose, where there are headings.
    #[inline]
    pub fn way(&self, pose: Pose) -> Option<Direction> {
        (self.heading_bits > 0 && pose != START)
            .then(|| Direction((pose & ((1 << self.heading_bits) - 1)) as u8))
    }

    /// Every pose in which the robot may be on a cell.
    #[inline]
    pub fn poses(&self, node: Node) -> impl Iterator<Item = Pose> {
        let (flood, has_headings) = (self, self.heading_bits > 0);
        let ways = Direction::each(if has_headings { self.mesh.arrivals(node) } else { 1 });
        ways.map(move |way| flood.pose(node, way))
            .chain((has_headings && node == self.start.0).then_some(START))
    }

    /// Calls `visit` with each hop on from a pose, its end, and a bound below its energy. The bound is cheap, and
    /// shows most hops to be useless before [`Self::energy_profile`] is asked. Backwards, none leads to the first pose.
    #[inline]
    pub fn each_hop(&self, pose: Pose, mut visit: impl FnMut(Hop, Pose, f64)) {
        let (mesh, node, arrival) = (self.mesh, self.node(pose), self.way(pose));
        let least_wh = |from: Node, way: Direction| {
            self.metric.lift.least_cost(
                self.metric.least,
                mesh.run_m(from, way),
                mesh.rise_m(from, mesh.neighbour(from, way)),
            )
        };
        match (self.backwards, arrival) {
            (false, _) => {
                let first = if self.heading_bits == 0 { Heading::Free } else { self.start.1 };
                let from = arrival.map_or(first, Heading::Along);
                for way in Direction::each(mesh.exits(node)) {
                    if let Some(turn) = mesh.turn(node, from, Heading::Along(way)) {
                        let (hop, next) =
                            (Hop { node, way, turn_wh: turn.energy_wh }, mesh.neighbour(node, way));
                        visit(hop, self.pose(next, way), hop.turn_wh + least_wh(node, way));
                    }
                }
            }
            (true, None) => {
                for way in Direction::each(if self.heading_bits == 0 { mesh.arrivals(node) } else { 0 }) {
                    let before = mesh.neighbour(node, way.opposite());
                    visit(Hop { node: before, way, turn_wh: 0.0 }, before.index(), least_wh(before, way));
                }
            }
            (true, Some(way)) => {
                let node = mesh.neighbour(node, way.opposite());
                let (move_wh, per_radian_wh) = (least_wh(node, way), self.per_radian_wh(node));
                for from in
                    Direction::each(mesh.arrivals(node) & turns_from(mesh.barred(node), mesh.moves(), way))
                {
                    let turn_wh = per_radian_wh * mesh.angle_rad(node, [from, way]);
                    visit(Hop { node, way, turn_wh }, self.pose(node, from), turn_wh + move_wh);
                }
            }
        }
    }

    #[inline]
    pub fn per_radian_wh(&self, node: Node) -> f64 {
        self.metric.per_radian[usize::from(self.mesh.terrain().surface_id(node))]
    }

    /// As [`NavMesh::energy_profile`], which it calls only where the rates of the surfaces do not tell.
    #[inline]
    pub fn move_profile(&self, node: Node, way: Direction) -> EnergyProfile {
        let (Self { mesh, metric, .. }, terrain) = (self, self.mesh.terrain());
        if way.is_knight() || !terrain.layers.is_empty() || metric.losses.is_some() {
            return mesh.energy_profile(node, way);
        }
        let end = mesh.neighbour(node, way);
        let (a, b) = (
            metric.rates[usize::from(terrain.surface_id(node))],
            metric.rates[usize::from(terrain.surface_id(end))],
        );
        let rate = Rate {
            per_metre: 0.5 * (a.per_metre + b.per_metre),
            rolling_resistance: 0.5 * (a.rolling_resistance + b.rolling_resistance),
            ..a
        };
        EnergyProfile::step(metric.lift.cost(rate, mesh.run_m(node, way), mesh.rise_m(node, end)))
    }

    /// What a hop does to stamina.
    #[inline]
    pub fn energy_profile(&self, Hop { node, way, turn_wh }: Hop) -> EnergyProfile {
        let profile = self.move_profile(node, way).after_turn(turn_wh);
        if self.backwards { profile.reversed() } else { profile }
    }

    /// Whether the robot has more stamina in a pose by turning to it from the best on its cell. Then no hop from the
    /// pose is of any use.
    #[inline]
    pub fn is_outdone(&self, plane: &[f64], pose: Pose) -> bool {
        let (Some(way), node) = (self.way(pose).filter(|_| !self.backwards), self.node(pose)) else {
            return false;
        };
        let (all, per_radian_wh) = (&plane[self.pose(node, Direction(0))..], self.per_radian_wh(node));
        Direction::each(turns_from(self.mesh.barred(node), self.mesh.moves(), way)).any(|from| {
            all[from.index()] - per_radian_wh * self.mesh.angle_rad(node, [from, way]) > plane[pose]
        })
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
    pub fn bucket(&self, pose: Pose, stamina_wh: f64) -> i64 {
        let height_m = self.mesh.rules().heights().offset_m(self.node(pose));
        let lift_wh = if self.backwards { -self.metric.lift.per_metre } else { self.metric.lift.per_metre };
        (-(stamina_wh + lift_wh * height_m) / self.bucket_wh) as i64
    }

    /// The poses that a flood starts from: the first one or, backwards, any at home.
    pub fn roots(&self) -> Vec<Pose> {
        if self.backwards { self.poses(self.start.0).collect() } else { vec![self.first()] }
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
