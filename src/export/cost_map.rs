//! A cost map as a raster.

use std::path::Path;

use super::rasters::WRITERS;
use super::value_map::ValueMap;
use crate::io::file;
use crate::{CostMap, Objective, Result};

impl CostMap<'_> {
    /// The extensions that [`CostMap::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|&(extension, _)| extension)
    }

    /// What the costs are called, with their unit: `energy_wh`, `time_s` or `distance_m`. On a terrain with a penalty,
    /// `_plus_penalty` follows.
    pub fn name(&self) -> &'static str {
        self.values().0
    }

    /// Writes each cell's cost as a 32-bit float, as [`Reach::save`](crate::Reach::save) writes a raster.
    ///
    /// # Errors
    /// If the extension is not `tif`, `asc`, `csv` or `npy`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, (name, unit)) = (path.as_ref(), self.values());
        let value = |cell| self.cost(cell).map(|cost| cost as f32);
        ValueMap { grid: &self.grid, value: &value, name, unit }
            .save(path, *file::writer_for(path, WRITERS, "a cost map")?)
    }

    fn values(&self) -> (&'static str, &'static str) {
        let (names, unit) = match self.objective {
            Objective::Energy => (["energy_wh", "energy_wh_plus_penalty"], "Wh"),
            Objective::Time => (["time_s", "time_s_plus_penalty"], "s"),
            Objective::Distance => (["distance_m", "distance_m_plus_penalty"], "m"),
            Objective::Cost => (["cost", "cost_plus_penalty"], ""),
        };
        (names[usize::from(self.has_penalty)], unit)
    }
}
