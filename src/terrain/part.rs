//! A block of a terrain as a terrain of its own, for work that is to cost no more than the block.

use std::sync::Arc;

use super::{Block, Cut, Grid, GridCell, Heights, Surfaces, Terrain};
use crate::Result;

impl Terrain {
    /// A block of the terrain, with the same heights, surface ids, layers and lengths, but no resources and no place on a map.
    pub(crate) fn part(&self, block: &Block) -> Result<Self> {
        let cut = Cut::whole(block.cols.len() as u32, block.rows.len() as u32);
        let mut grid = Grid::placed(cut, self.grid.placement, self.grid.cell_size_m)?;
        grid.row_sizes = self.grid.row_sizes.as_ref().map(|sizes| Arc::new(sizes.part(&block.rows)));
        let offsets_m = self.cut_plane(&self.heights.offsets_m, block, &grid, f32::NAN)?;
        let heights = Heights::from_offsets(&grid, offsets_m, self.heights.base_m, self.heights.range_m);
        let surfaces = match &self.surfaces {
            Some(own) => Some(Arc::new(Surfaces {
                names: own.names.clone(),
                trusts: own.trusts.clone(),
                ..Surfaces::new(self.cut_plane(&own.ids, block, &grid, 0)?)
            })),
            None => None,
        };
        let layers = self.layers.map(|kind, values| self.cut_plane(values, block, &grid, kind.neutral()))?;
        let standing = self
            .standing
            .as_ref()
            .map(|own| self.cut_plane(own, block, &grid, 0).map(Arc::new))
            .transpose()?;
        Ok(Self { surfaces, layers, standing, symbol_lines: self.symbol_lines, ..Self::new(grid, heights) })
    }

    fn cut_plane<T: Copy>(&self, plane: &[T], block: &Block, grid: &Grid, padding: T) -> Result<Vec<T>> {
        let mut part = grid.plane(padding)?;
        for (own_row, row) in (0..).zip(block.rows.clone()) {
            let first = self.grid.node(GridCell::new(block.cols.start, row)).index();
            part[grid.row(own_row)].copy_from_slice(&plane[first..first + block.cols.len()]);
        }
        Ok(part)
    }
}
