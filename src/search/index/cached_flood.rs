//! One flood, kept for all the trips that start, or end, at its cell.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask32x8, u32x8};
use fearless_simd_macros::simd;

use crate::base::{Budget, dispatch};
use crate::model::{Direction, Heading};

use crate::search::grid::memory::GridSearch;

use crate::search::grid::kernel::{Group, Kernel, units};
use crate::search::grid::scale::Scale;
use crate::search::{Arrival, Field, Found, Query, SearchDirection};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Stands for the direction of a cell that the flood did not reach.
const NO_WAY: u8 = u8::MAX;

pub(super) struct CachedFlood {
    query: Query,
    rounding: f64,
    /// A plane: the direction in which each cell is nearer to the source.
    ways: Vec<u8>,
    /// Where turns matter: the same flood with headings, from any heading at its source.
    headed: Option<(GridSearch, Query, Option<Scale>)>,
}

impl CachedFlood {
    pub fn bytes_per_cell(mesh: &NavMesh) -> usize {
        1 + GridSearch::heading_bytes_per_cell(mesh)
    }

    pub fn new(mesh: &NavMesh, query: Query, budget: &mut Budget) -> Result<Self, Cause> {
        let mut search = GridSearch::new(mesh);
        let field = search.run(query.clone(), budget)?;
        let ways = if let Some((scale, labels)) = field.scale.zip(field.labels()) {
            dispatch!(mesh.level(), simd => ways(simd, mesh, &query, &scale, &labels.plane))
        } else {
            let mut ways = vec![NO_WAY; mesh.terrain().grid.plane_len()];
            for node in field.nodes() {
                let parent = field.search.tree.parent(node.index());
                ways[node.index()] = parent.map_or(0, |parent| mesh.direction(node, Node(parent as u32)).0);
            }
            ways
        };
        let rounding = field.rounding();

        let mut headed = None;
        if mesh.needs_headings() {
            let query = query.clone().headed(mesh, &[(Heading::Free, 0.0)], Arrival::EVERY_WAY);
            match search.run(query.clone(), budget).map(|field| field.scale) {
                Ok(scale @ Some(_)) => headed = Some((search, query, scale)),
                // The plain search's memory is too much to keep, and a trip can do without this flood.
                Ok(None) | Err(Cause::MemoryLimit) => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(Self { query, rounding, ways, headed })
    }

    pub fn headed(&self) -> Option<Field<'_>> {
        let (search, query, scale) = self.headed.as_ref()?;
        Some(Field { search, query: query.clone(), scale: *scale, radius: f64::INFINITY })
    }

    pub fn reaches(&self, node: Node) -> bool {
        self.ways[node.index()] != NO_WAY
    }

    /// The best route between the flood's source and a cell.
    pub fn route(&self, mesh: &NavMesh, mut node: Node) -> Option<Found> {
        let (mut nodes, mut shifted) = (vec![self.reaches(node).then_some(node)?], 0.0);
        while node != self.query.source {
            let way = Direction(self.ways[node.index()]);
            node = mesh.neighbour(node, way);
            shifted += self.query.cost(mesh, node, way.opposite());
            nodes.push(node);
        }
        if self.query.flow == SearchDirection::Forward {
            nodes.reverse();
        }
        Some(Found { nodes, shifted, rounding: self.rounding })
    }
}

/// For each cell, the neighbour that offers it the best label.
#[simd]
fn ways<S: Simd>(simd: S, mesh: &NavMesh, query: &Query, scale: &Scale, labels: &[u32]) -> Vec<u8> {
    let (grid, kernel) =
        (&mesh.terrain().grid, Kernel::new(simd, mesh, &query.metric, scale, query.flow.opposite()));
    let allowed =
        if query.flow == SearchDirection::Forward { mesh.entry_planes() } else { mesh.exit_planes() };
    let (rows, mut ways) = (kernel.rows(labels), vec![NO_WAY; labels.len()]);
    ways[query.source.index()] = 0;
    for index in (0..grid.rows).flat_map(|row| grid.row(row)).filter(|&index| labels[index] != 0) {
        let (node, mut best) = (Node(index as u32), 0);
        for &group in Group::of(mesh.moves()) {
            let around: u32x8<S> = kernel.around(group, &rows, node);
            let is_before = mask32x8::from_bitmask(simd, allowed[group as usize][index].into())
                & around.simd_gt(labels[index]);
            let offers =
                is_before.select(around - units(kernel.any_costs(group, node)), u32x8::splat(simd, 0));
            let most = offers.reduce_max();
            if most > best {
                (best, ways[index]) =
                    (most, 8 * group as u8 + offers.simd_eq(most).to_bitmask().trailing_zeros() as u8);
            }
        }
    }
    ways
}
