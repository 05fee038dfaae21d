//! Where the tables of all regions are kept.

use super::matrix::Matrix;
use super::region::{Region, Split, Tables};
use crate::NavMesh;
use crate::navmesh::Metric;
use crate::search::grid::scale::Scale;

pub(crate) struct PartitionTables {
    pub(super) mesh: NavMesh,
    pub(super) metric: Metric,
    pub(super) scale: Scale,
    pub(super) root: Region,
    pub words: Matrix,
    /// How many levels its regions hold.
    pub(super) levels: usize,
}

impl PartitionTables {
    #[inline(always)]
    pub(super) fn tables(&self, region: &Region, split: &Split) -> Tables<&[u32]> {
        region.tables(split, self.words(region), <[u32]>::split_at)
    }

    #[inline(always)]
    pub(super) fn words(&self, region: &Region) -> &[u32] {
        &self.words.all()[region.words.clone()]
    }
}
