//! The cells of a part of a terrain.

use std::path::Path;

use crate::base::with_feature;
use crate::{Cell, Result, Terrain, Window};

impl Terrain {
    /// The cells in a window.
    ///
    /// # Errors
    /// If the window is off the map, or in degrees that the terrain does not have.
    pub fn cells_in(&self, window: &Window) -> Result<Vec<Cell>> {
        let block = window.block(self.grid.cut.source, &self.grid.placement, self.grid.crs.as_deref())?;
        Ok(self
            .cells()
            .filter(|cell| block.cols.contains(&cell.col) && block.rows.contains(&cell.row))
            .collect())
    }

    /// The cells that the shapes of a GeoJSON file touch.
    ///
    /// # Errors
    /// If the file cannot be read, or its coordinates cannot be placed on the terrain.
    pub fn cells_in_file(&self, path: impl AsRef<Path>) -> Result<Vec<Cell>> {
        with_feature!("gis", "read GeoJSON", super::layers::features::area(self, path.as_ref()))
    }
}
