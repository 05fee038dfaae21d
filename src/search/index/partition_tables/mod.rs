//! Partition tables, which give the best route between any two cells with no search of the map.
//!
//! The map is halved down to small tiles (nested dissection; George, 1973), and each [`region`] keeps the
//! costs between its ring and its strip. A query works out, for each end, the costs to the rings of ever
//! larger regions around it. The best route steps on the strip of the smallest region that holds all of
//! it, and there the two meet. Costs are the fast search's whole numbers, so sums are exact, and the
//! route's cells are found again by looking for the sums that fit.
//!
//! Reading whole tables would take a query most of its time. So it guesses a ceiling a little above the
//! landmarks' bound, leaves out the cells that only dearer routes pass, and tries again if the guess was low.
//!
//! On a map of `n` cells it takes about `n^1.5` sums to build, `n log n` words, and at most `n` sums a query.

mod area;
mod bounds;
mod build;
mod matrix;
mod region;
pub(crate) mod tables;
mod tile;
mod unpack;
mod upward;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::landmarks::Landmarks;
use super::{Budget, Found, SearchDirection};
use crate::base::dispatch;
use crate::navmesh::Metric;
use crate::search::grid::scale::Scale;
use crate::terrain::Node;
use crate::{Cause, Limits, NavMesh};
use area::Area;
use bounds::Bounds;
use build::Builder;
use matrix::{FAR, Matrix, least_sum};
use region::Region;
use tables::PartitionTables;
use unpack::{Port, Unpacker};
use upward::UpwardSearch;

/// The first ceiling is above the bound by one part in so many, and so many cheapest moves. Each time that
/// no route is found, this is multiplied.
const SLACK_SHARE: u32 = 64;
const SLACK_MOVES: u32 = 8;
const SLACK_GROWTH: u32 = 3;

/// Where the routes from the two ends meet: at these cells of the strip of a region at some depth.
#[derive(Clone, Copy)]
struct Meeting {
    depth: usize,
    ports: [usize; 2],
    cost: u32,
}

impl PartitionTables {
    /// At most how many bytes it would take, and how many sums to build.
    pub fn bill(mesh: &NavMesh, landmarks: usize) -> (usize, f64) {
        let (words, sums) = Area::whole(mesh).bill(mesh, landmarks);
        (words * size_of::<u32>(), sums)
    }

    pub fn new(mesh: &NavMesh, metric: &Metric, scale: Scale, limits: &Limits) -> Result<Self, Cause> {
        let mut tables = Self::blank(mesh, metric, scale);
        Builder { mesh, metric, scale, limits }.fill(&tables.root, tables.words.all_mut())?;
        Ok(tables)
    }

    /// Tables whose words are still to be filled.
    pub fn blank(mesh: &NavMesh, metric: &Metric, scale: Scale) -> Self {
        let root = Region::new(mesh, Area::whole(mesh), 0);
        Self {
            mesh: mesh.clone(),
            metric: metric.clone(),
            scale,
            words: Matrix::blank(root.end),
            root,
            levels: 0,
        }
    }

    /// Readies it for queries with these landmarks.
    pub fn take_levels(&mut self, landmarks: &Landmarks) {
        self.levels = bounds::take_levels(&mut self.root, landmarks);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.words.all()) + self.levels * size_of::<u16>()
    }

    /// The best route. `None` if there is none, if its cost is past a label's, or if both ends are in one tile.
    pub fn route(
        &self,
        landmarks: &Landmarks,
        ends: [Node; 2],
        budget: &mut Budget,
    ) -> Result<Option<Found>, Cause> {
        let bounds = Bounds::new(landmarks, ends);
        let (found, ports) = dispatch!(self.mesh.level(), simd => route(simd, self, &bounds, ends));
        budget.spend(ports).map(|()| found)
    }
}

/// The best route, and how many cells of rings it worked out costs for.
#[simd]
fn route<S: Simd>(
    simd: S,
    partition: &PartitionTables,
    bounds: &Bounds,
    [start, goal]: [Node; 2],
) -> (Option<Found>, usize) {
    let mut out = UpwardSearch::new(simd, partition, bounds, start, SearchDirection::Forward);
    let mut back = UpwardSearch::new(simd, partition, bounds, goal, SearchDirection::Backward);
    let Some(parted) = out.parts_from(&back) else { return (None, 0) };
    let mut slack = bounds.least / SLACK_SHARE + (SLACK_MOVES << partition.scale.fineness);
    let mut known = FAR - 1;
    let best = loop {
        let ceiling = bounds.least.saturating_add(slack).min(known);
        let is_whole = out.rise(simd, ceiling) & back.rise(simd, ceiling);
        let best = meet(simd, partition, parted, &out, &back);
        if best.cost <= ceiling || is_whole || ceiling == FAR - 1 {
            break best;
        }
        // A route that was found makes a sure ceiling.
        (slack, known) =
            if best.cost < FAR { (FAR, best.cost) } else { (slack.saturating_mul(SLACK_GROWTH), FAR - 1) };
    };
    let ports = out.ports + back.ports;
    if best.cost == FAR {
        return (None, ports);
    }
    let mut unpacker = Unpacker::new(partition, start);
    out.unpack(simd, best.depth, best.ports[0], &mut unpacker);
    unpacker.follow(simd, out.strip(best.depth).region, best.ports.map(Port::Strip));
    back.unpack(simd, best.depth, best.ports[1], &mut unpacker);
    (Some(Found::new(unpacker.path, best.cost, &partition.scale)), ports)
}

/// The best meeting in the regions that hold both ends, the smallest of which is at the depth `parted`.
#[inline(always)]
fn meet<S: Simd>(
    simd: S,
    partition: &PartitionTables,
    parted: usize,
    out: &UpwardSearch,
    back: &UpwardSearch,
) -> Meeting {
    let mut best = Meeting { depth: 0, ports: [0; 2], cost: FAR };
    for depth in (0..=parted).rev() {
        let (here, there) = (out.strip(depth), back.strip(depth));
        let (table, lanes) = (partition.tables(here.region, here.split).from_strip, there.known.clone());
        let rest = &there.costs[lanes.clone()];
        let nearest = rest.iter().copied().min().unwrap_or(FAR);
        for port in here.known.clone() {
            if here.costs[port] + nearest >= best.cost {
                continue;
            }
            let row = &table[port * here.costs.len()..][lanes.clone()];
            let least = least_sum(simd, row, rest);
            if here.costs[port] + least < best.cost {
                let exit = row.iter().zip(rest).position(|(a, b)| a + b == least).expect("one is least");
                best = Meeting { depth, ports: [port, lanes.start + exit], cost: here.costs[port] + least };
            }
        }
    }
    best
}
