//! What all bands of one search share.

use super::moves::Pricer;
use super::tiling::Tiling;
use crate::NavMesh;
use crate::search::Query;
use crate::search::grid::scale::Scale;
use crate::search::grid::vector_heuristic::VectorHeuristic;

pub(super) struct Job<'a> {
    pub mesh: &'a NavMesh,
    pub query: &'a Query,
    pub scale: &'a Scale,
    pub tiling: Tiling,
    pub heuristic: Option<VectorHeuristic<'a>>,
    pub pricer: Pricer<'a>,
}
