//! Which preparation repays itself on the trips to come.
//!
//! Work is counted in cells of a flood. The rates were measured on hilly ground, and need only be about
//! right: they decide how long a batch takes, never what a trip costs.

use foldhash::HashMap;

use super::cached_flood::CachedFlood;
use super::components::Components;
use super::partition_tables::tables::PartitionTables;
use crate::navmesh::Metric;
use crate::search::SearchDirection;
use crate::terrain::{AnyCell, Grid, Node};
use crate::{Cell, NavMesh};

/// A*'s work for each square cell of a leg's span, and the share of it that is left with landmarks.
const A_STAR: f64 = 0.6;
const WITH_LANDMARKS: f64 = 0.4;
const WITH_MANY_LANDMARKS: f64 = 0.3;
/// The partition tables' work on a leg, and how many of their sums are as much work as one cell.
const PARTITION_LEG: f64 = 15_000.0;
const SUMS_PER_CELL: f64 = 250.0;
/// The work of making a cached flood, in plain floods.
const CACHED_FLOOD: f64 = 1.6;
const MOST_CACHED_FLOODS: usize = 256;
const LANDMARKS: usize = 16;
const MANY_LANDMARKS: usize = 44;
/// Components take about three floods, and save one on each blocked leg: say one in ten.
const LEGS_FOR_COMPONENTS: f64 = 32.0;
/// Only so many different starts, and goals, are counted.
const MOST_ENDS: usize = 1 << 14;

/// The legs to be planned on a terrain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Demand {
    /// The cells that the most work starts or ends at, and all other legs.
    busy: Vec<((Node, SearchDirection), Load)>,
    rest: Load,
}

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    legs: f64,
    /// With A* alone.
    work: f64,
}

/// How often each leg is planned: with A*, which can use all that is prepared; with Dijkstra, which can
/// share floods; and with a weight, by jumps or by junctions, which can only be spared blocked legs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    pub guided: u32,
    pub unguided: u32,
    pub weighted: u32,
}

/// What to prepare.
#[derive(Clone, Debug, Default)]
pub(crate) struct IndexPlan {
    pub floods: Vec<(Node, SearchDirection)>,
    pub components: bool,
    pub landmarks: usize,
    pub partition: bool,
    /// The least work on a leg, with A* alone, from which the partition tables are used.
    pub partition_from: f64,
}

/// A*'s work between two cells.
pub(super) fn work(grid: &Grid, ends: [impl AnyCell; 2]) -> f64 {
    let [from, to] = ends.map(|end| grid.grid_cell(end));
    let span = f64::from(from.col.abs_diff(to.col)).powi(2) + f64::from(from.row.abs_diff(to.row)).powi(2);
    (A_STAR * span).min(f64::from(grid.cols) * f64::from(grid.rows))
}

impl Demand {
    /// `legs` gives the same cells of the map each time.
    pub fn of<Legs: Iterator<Item = [Cell; 2]>>(grid: &Grid, legs: impl Fn() -> Legs) -> Self {
        let mut ends: [HashMap<Cell, (u64, Load)>; 2] = Default::default();
        for leg in legs() {
            for (ends, cell) in ends.iter_mut().zip(leg) {
                if ends.len() < MOST_ENDS || ends.contains_key(&cell) {
                    ends.entry(cell).or_default().0 += 1;
                }
            }
        }
        // A leg goes to the busier of its ends.
        let mut rest = Load::default();
        for leg in legs() {
            let count = |end: usize| ends[end].get(&leg[end]).map_or(0, |&(count, _)| count);
            let end = usize::from(count(1) > count(0));
            ends[end]
                .get_mut(&leg[end])
                .map_or(&mut rest, |(_, load)| load)
                .add(Load { legs: 1.0, work: work(grid, leg) });
        }
        let loads = ends.into_iter().zip([SearchDirection::Forward, SearchDirection::Backward]);
        let mut busy: Vec<_> = loads
            .flat_map(|(ends, flow)| {
                ends.into_iter().map(move |(cell, (_, load))| ((grid.node(cell), flow), load))
            })
            .collect();
        busy.sort_unstable_by(|a, b| b.1.work.total_cmp(&a.1.work).then(a.0.cmp(&b.0)));
        busy.drain(MOST_CACHED_FLOODS.min(busy.len())..).for_each(|(_, load)| rest.add(load));
        Self { busy, rest }
    }

    /// With each leg standing for so many.
    pub fn times(mut self, each: f64) -> Self {
        for load in self.busy.iter_mut().map(|(_, load)| load).chain([&mut self.rest]) {
            (load.legs, load.work) = (each * load.legs, each * load.work);
        }
        self
    }

    /// The demand of so many legs between cells picked at random.
    pub fn random(grid: &Grid, legs: u64) -> Self {
        let span = (f64::from(grid.cols).powi(2) + f64::from(grid.rows).powi(2)) / 6.0;
        Self { busy: Vec::new(), rest: Load { legs: legs as f64, work: legs as f64 * A_STAR * span } }
    }

    /// The quickest preparation that fits in so many bytes.
    pub fn recipe(&self, mesh: &NavMesh, metric: &Metric, uses: Uses, bytes: usize) -> IndexPlan {
        let (plane, grid) = (mesh.terrain().grid.plane_len(), &mesh.terrain().grid);
        let flood = f64::from(grid.cols) * f64::from(grid.rows);
        let spare = bytes.checked_sub(Components::MOST_BYTES_PER_CELL * plane);
        let with = |landmarks: usize, partition: Option<(usize, f64)>| {
            let (partition_bytes, sums) = partition.unwrap_or_default();
            let left = if landmarks == 0 {
                bytes
            } else {
                spare?.checked_sub(2 * landmarks * plane + partition_bytes)?
            };
            let cost = |load: &Load| {
                let guided = load.work
                    * match landmarks {
                        0 => 1.0,
                        MANY_LANDMARKS => WITH_MANY_LANDMARKS,
                        _ => WITH_LANDMARKS,
                    };
                let guided = if partition.is_some() { guided.min(load.legs * PARTITION_LEG) } else { guided };
                // Dijkstra covers about three times as many cells as A*.
                f64::from(uses.guided) * guided + f64::from(uses.unguided) * 3.0 * load.work
            };
            let (mut floods, mut total) =
                (Vec::new(), landmarks as f64 * flood + sums / SUMS_PER_CELL + cost(&self.rest));
            let (mut legs, mut unanswered) = (self.rest.legs, self.rest.legs);
            for (source, load) in &self.busy {
                let is_cached = cost(load) > CACHED_FLOOD * flood
                    && (floods.len() + 1) * CachedFlood::bytes_per_cell(mesh) * plane <= left;
                floods.extend(is_cached.then_some(*source));
                total += if is_cached { CACHED_FLOOD * flood } else { cost(load) };
                legs += load.legs;
                unanswered += if is_cached && source.1 == SearchDirection::Forward { 0.0 } else { load.legs };
            }
            let searches =
                f64::from(uses.guided + uses.unguided) * unanswered + f64::from(uses.weighted) * legs;
            let fits =
                spare.is_some_and(|spare| floods.len() * CachedFlood::bytes_per_cell(mesh) * plane <= spare);
            let components = landmarks > 0 || (fits && searches >= LEGS_FOR_COMPONENTS);
            let partition_from = PARTITION_LEG / WITH_LANDMARKS / 2.0;
            Some((
                total,
                IndexPlan { floods, components, landmarks, partition: partition.is_some(), partition_from },
            ))
        };
        let mut choices = vec![
            with(0, None),
            with(LANDMARKS, None).or_else(|| with(LANDMARKS / 2, None)),
            with(MANY_LANDMARKS, None),
        ];
        // Its bill takes time to work out, so first see that it has a chance.
        if choices[1].as_ref().is_some_and(|&(work, _)| work > 2.0 * LANDMARKS as f64 * flood)
            && 100 * plane < bytes
            // The tables know nothing of headings, so their routes are the best only where turns are free.
            && !metric.prices_turns()
        {
            choices.push(with(LANDMARKS, Some(PartitionTables::bill(mesh, LANDMARKS))));
        }
        choices
            .into_iter()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("to prepare nothing always fits")
            .1
    }
}

impl Load {
    fn add(&mut self, other: Self) {
        (self.legs, self.work) = (self.legs + other.legs, self.work + other.work);
    }
}
