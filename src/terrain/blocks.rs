//! Round obstacles, laid on a terrain that already has its places and resources.

use std::sync::Arc;

use super::{GridCell, GridPoint, ON_THE_LINE, Terrain};
use crate::base::names::folded;
use crate::{Error, Result};

/// The most places and resources that a warning names.
const MOST_LISTED: usize = 5;

impl Terrain {
    /// Takes the ground from the cell that holds each centre, and from every cell whose own centre is within the
    /// radius in metres. Places and resources on that ground are left out, with a warning.
    pub(crate) fn with_blocks(self, discs: &[(GridPoint, f64)]) -> Result<Self> {
        let (grid, mut cells) = (&self.grid, self.no_cells());
        // The whole numbers within `reach` of `middle`, and below `count`.
        let span = |middle: f64, reach: f64, count: u32| {
            let [first, last] =
                [(middle - reach - ON_THE_LINE).ceil(), (middle + reach + ON_THE_LINE).floor()];
            (first as u32).min(count)..((last + 1.0) as u32).min(count)
        };
        for &(centre, radius_m) in discs {
            cells.extend(grid.covers(centre).then(|| grid.index(grid.grid_cell_holding(centre))));
            let [east_m, north_m] = grid.size_at_m(centre.row.clamp(0.0, f64::from(grid.rows - 1)));
            for row in span(centre.row, radius_m / north_m, grid.rows) {
                let off_m = (f64::from(row) - centre.row) * north_m;
                let half_m = (radius_m * radius_m - off_m * off_m).max(0.0).sqrt();
                let (cols, first) =
                    (span(centre.col, half_m / east_m, grid.cols), grid.index(GridCell::new(0, row)));
                cells.insert_range(first + cols.start as usize..first + cols.end as usize);
            }
        }
        let cover_all = |_| Error::input("the obstacles leave no ground").fix("Make them smaller.");
        let mut terrain = self.close(cells, "under an obstacle").map_err(cover_all)?;
        terrain.drop_groundless_sites();
        Ok(terrain)
    }

    fn drop_groundless_sites(&mut self) {
        let (mut sites, mut lost) = (super::Sites::clone(&self.sites), Vec::new());
        let resources = self.resources().iter().filter_map(|it| Some((it.name.as_deref()?, it.cell)));
        let covered = resources.chain(self.places()).filter(|&(_, cell)| !self.is_ground(cell));
        sites.covered.extend(covered.map(|(name, cell)| (folded(name), cell)));
        let mut keeps = |title: String, cell| {
            lost.extend((!self.is_ground(cell)).then(|| format!("{title} at {cell}")));
            self.is_ground(cell)
        };
        sites.places.retain(|name, cell| keeps(format!("the place `{name}`"), *cell));
        sites.resources.retain(|resource| keeps(format!("the {}", resource.kind.name()), resource.cell));
        if lost.is_empty() {
            return;
        }
        sites.index_resources();
        self.sites = Arc::new(sites);
        let rest = lost.len().saturating_sub(MOST_LISTED);
        lost.truncate(MOST_LISTED);
        lost.extend((rest > 0).then(|| format!("and {rest} more")));
        self.warnings.push(format!("Left out, under an obstacle: {}.", lost.join("; ")));
    }
}
