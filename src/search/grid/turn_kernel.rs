//! Turns a cell's labels to each heading, in a few vector operations. Its plain twin is [`Metric::turn_cost`].

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::scale::Scale;
use crate::NavMesh;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::navmesh::cones::turns_from;
use crate::terrain::Node;

/// From each heading to each, in the units of a [`Scale`]. There are `GROUPS` times eight headings.
type Table<const GROUPS: usize> = [[[[i32; 8]; GROUPS]; 8]; GROUPS];

/// The constants of one search.
pub(super) struct TurnKernel<'a, const GROUPS: usize> {
    mesh: &'a NavMesh,
    /// Empty on a map of one surface.
    surfaces: &'a [u8],
    /// By surface id: the units for a radian.
    rates: Vec<f64>,
    /// By surface id, for the rows that are alike.
    tables: Vec<Table<GROUPS>>,
    /// Where rows differ: for each row and surface, one more than the index of its table, once it has one.
    places: Vec<u32>,
}

impl<'a, const GROUPS: usize> TurnKernel<'a, GROUPS> {
    pub fn new(mesh: &'a NavMesh, metric: &Metric, scale: &Scale) -> Self {
        let terrain = mesh.terrain();
        let rates: Vec<f64> = metric.per_radian.iter().map(|cost| cost / scale.unit).collect();
        let rows = terrain.grid.plane_len().div_ceil(terrain.grid.stride);
        let by_row = terrain.grid.rows_differ() && metric.prices_turns();
        Self {
            mesh,
            surfaces: terrain.surfaces.as_ref().map_or(&[], |surfaces| &surfaces.ids),
            tables: rates.iter().map(|&rate| Self::table(mesh, Node(0), rate)).collect(),
            places: vec![0; if by_row { rows * rates.len() } else { 0 }],
            rates,
        }
    }

    /// Costs are rounded up, so that no two turns cost less than the one that they add up to.
    fn table(mesh: &NavMesh, node: Node, rate: f64) -> Table<GROUPS> {
        let way = |group: usize, lane: usize| Direction((8 * group + lane) as u8);
        let units = |from, to| (rate * mesh.angle_rad(node, [from, to])).ceil() as i32;
        let row =
            |from| std::array::from_fn(|group| std::array::from_fn(|lane| units(from, way(group, lane))));
        std::array::from_fn(|group| std::array::from_fn(|lane| row(way(group, lane))))
    }

    /// The index of the table for a cell.
    #[inline(always)]
    fn place(&mut self, node: Node) -> usize {
        let surface = self.surfaces.get(node.index()).map_or(0, |&id| usize::from(id));
        if self.places.is_empty() {
            return surface;
        }
        let slot = node.index() / self.mesh.terrain().grid.stride * self.rates.len() + surface;
        if self.places[slot] == 0 {
            self.add_table(node, surface, slot);
        }
        self.places[slot] as usize - 1
    }

    #[cold]
    fn add_table(&mut self, node: Node, surface: usize, slot: usize) {
        self.tables.push(Self::table(self.mesh, node, self.rates[surface]));
        self.places[slot] = self.tables.len() as u32;
    }

    /// The best label for facing each way at a cell, from its labels before any turn.
    #[inline(always)]
    pub fn spread<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        labels: &[[i32; 8]; GROUPS],
    ) -> [i32x8<S>; GROUPS] {
        let (place, barred) = (self.place(node), self.mesh.barred(node));
        let table = &self.tables[place];
        let mut best = [i32x8::splat(simd, 0); GROUPS];
        for group in 0..GROUPS {
            best[group] = i32x8::load_array(simd, labels[group]);
        }
        for from in 0..8 * GROUPS {
            let (label, costs) = (i32x8::splat(simd, labels[from / 8][from % 8]), &table[from / 8][from % 8]);
            if barred == 0 {
                for group in 0..GROUPS {
                    best[group] = best[group].max(label - i32x8::load_array(simd, costs[group]));
                }
            } else {
                let allowed = turns_from(barred, self.mesh.moves(), Direction(from as u8)).to_le_bytes();
                for group in 0..GROUPS {
                    let turned = best[group].max(label - i32x8::load_array(simd, costs[group]));
                    best[group] =
                        mask32x8::from_bitmask(simd, allowed[group].into()).select(turned, best[group]);
                }
            }
        }
        best
    }
}
