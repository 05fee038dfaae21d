//! What searches on a navmesh keep from one to the next.

use super::best_first::BestFirst;
use super::headed::HeadedSearch;
use super::tiles::TileSearch;
use crate::NavMesh;
use crate::search::classic::Tree;

/// Reusable memory for searches on one navmesh.
pub(crate) struct GridSearch {
    pub mesh: NavMesh,
    pub(super) cells: BestFirst,
    pub(super) poses: HeadedSearch,
    pub(super) tiles: TileSearch,
    pub tree: Tree,
    /// Whether the last search in whole numbers went by tiles.
    pub(super) is_tiled: bool,
}

impl GridSearch {
    pub fn new(mesh: &NavMesh) -> Self {
        Self {
            mesh: mesh.clone(),
            cells: BestFirst::default(),
            poses: HeadedSearch::default(),
            tiles: TileSearch::default(),
            tree: Tree::default(),
            is_tiled: false,
        }
    }

    /// The memory that a search with headings takes for each cell; none on a navmesh that needs none.
    pub fn heading_bytes_per_cell(mesh: &NavMesh) -> usize {
        if mesh.needs_headings() { TileSearch::bytes_per_cell(mesh, true) } else { 0 }
    }
}
