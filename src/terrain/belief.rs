//! The map that a simulated robot sets out with, on the grid and the height base of the true one.

use std::sync::Arc;

use super::{Heights, Layers, Node, PLAIN, Surfaces, Terrain, Trust};
use crate::{Error, Result};

impl Terrain {
    /// Plain ground everywhere, level with one of this terrain's cells, and with no resources.
    pub(crate) fn blank(&self, level_with: Node, trust: Trust) -> Result<Self> {
        let (grid, level_m) = (&self.grid, self.heights.offsets_m[level_with.index()]);
        let mut offsets_m = grid.plane(f32::NAN)?;
        (0..grid.rows).for_each(|row| offsets_m[grid.row(row)].fill(level_m));
        let range_m = [self.heights.base_m + f64::from(level_m); 2];
        let heights = Heights::from_offsets(grid, offsets_m, self.heights.base_m, range_m);
        let mut blank = self.imagined(Arc::new(heights));
        if trust != Trust::Sure {
            let mut surfaces = Surfaces::new(grid.plane(0)?);
            surfaces.intern(PLAIN, trust)?;
            blank.surfaces = Some(Arc::new(surfaces));
        }
        Ok(blank)
    }

    /// The heights, surfaces, layers and resources of another map of the same cells.
    pub(crate) fn believed_as(&self, map: &Self) -> Result<Self> {
        self.check_same_cells(map)?;
        let (base_m, mut heights) = (self.heights.base_m, Arc::clone(&map.heights));
        if heights.base_m.to_bits() != base_m.to_bits() {
            let rebased = heights
                .offsets_m
                .iter()
                .map(|&offset_m| (heights.base_m - base_m + f64::from(offset_m)) as f32);
            heights = Arc::new(Heights::from_offsets(&self.grid, rebased.collect(), base_m, heights.range_m));
        }
        let mut belief = Self {
            surfaces: map.surfaces.clone(),
            layers: map.layers.clone(),
            standing: map.standing.clone(),
            sites: Arc::clone(&map.sites),
            ..self.imagined(heights)
        };
        belief.symbol_lines = self.symbol_lines.or(map.symbol_lines);
        Ok(belief)
    }

    fn imagined(&self, heights: Arc<Heights>) -> Self {
        Self {
            heights,
            rounding: None,
            surfaces: None,
            layers: Layers::default(),
            standing: None,
            closures: Vec::new(),
            sites: Arc::default(),
            ..self.clone()
        }
    }

    /// Checks that another map has the same cells, as one that a robot believes must.
    ///
    /// # Errors
    /// If their sizes or their places differ.
    #[expect(clippy::missing_panics_doc, reason = "a terrain has cells")]
    pub fn check_same_cells(&self, map: &Self) -> Result<()> {
        let describe = |terrain: &Self| {
            let [east_m, north_m] = terrain.cell_size_m();
            format!(
                "{} × {} cells of {east_m} × {north_m} m, {}",
                terrain.cols(),
                terrain.rows(),
                terrain.grid.cut.extent()
            )
        };
        let is_sized = self
            .cell_size_m()
            .iter()
            .zip(map.cell_size_m())
            .all(|(own_m, its_m)| (its_m / own_m - 1.0).abs() < 1e-6);
        let first = self.grid.cells().next().expect("a terrain has cells");
        let cause = if self.grid.cut != map.grid.cut || !is_sized {
            format!("the believed map has {}, but the true one has {}", describe(map), describe(self))
        } else if self.crs().is_some()
            && map.crs().is_some()
            && (self.crs() != map.crs()
                || self.grid.cell_holding(self.grid.grid_point(map.centre(first))) != first
                || !self.grid.covers(self.grid.grid_point(map.centre(first))))
        {
            "the believed map is of another place than the true one, or in another projection".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::input(cause).fix("Give two maps of the same cells."))
    }
}
