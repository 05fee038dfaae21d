//! A reach as a summary, as JSON, and as a raster.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::rasters::WRITERS;
use super::route_json::MarginKeys;
use super::value_map::ValueMap;
use crate::base::units::percent;
use crate::io::file;
use crate::{Cause, Cell, Finish, Reach, Result};

#[derive(Serialize)]
struct Document<'a> {
    reachable_cells: u64,
    area_m2: f64,
    proved: bool,
    limit: Option<&'static str>,
    reason: String,
    start: CellKeys,
    #[serde(rename = "return")]
    returns: bool,
    moves: u32,
    margin: MarginKeys,
    values: &'static str,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct CellKeys {
    col: u32,
    row: u32,
}

impl Reach {
    /// The figures as one JSON object, without the cells. `docs/commands.md` lists the keys.
    #[expect(clippy::missing_panics_doc, reason = "it cannot fail")]
    pub fn to_json(&self) -> String {
        let document = Document {
            reachable_cells: self.reachable_cells(),
            area_m2: self.area_m2(),
            proved: self.proved(),
            limit: self.limit().map(Cause::name),
            reason: self.reason(),
            start: CellKeys { col: self.start().col, row: self.start().row },
            returns: self.finish() == Finish::AtStart,
            moves: self.moves.bits().count_ones(),
            margin: self.margin().into(),
            values: self.values().0,
            warnings: &self.warnings,
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }

    /// The extensions that [`Reach::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        ["json"].into_iter().chain(WRITERS.iter().map(|&(extension, _)| extension))
    }

    /// Writes JSON, or a raster, as the extension says in any letter case; whole or not at all.
    ///
    /// A raster holds [`Reach::stamina_wh`], or with a return [`Reach::spare_wh`], as 32-bit floats.
    /// For [`Robot::unlimited`](crate::Robot::unlimited) it holds 1 in each cell that is reached.
    /// An `.asc` of a terrain that has a projection gets a `.prj` file beside it.
    ///
    /// # Errors
    /// If the extension is not `json`, `tif`, `asc`, `csv` or `npy`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let rasters = WRITERS.iter().map(|&(extension, write)| (extension, Some(write)));
        let writers: Vec<_> = [("json", None)].into_iter().chain(rasters).collect();
        let Some(write) = *file::writer_for(path, &writers, "a reach")? else {
            return file::write_atomically(path, |out| out.write_all(self.to_json().as_bytes()));
        };
        let (name, unit) = self.values();
        ValueMap { grid: &self.grid, value: &|cell| self.sample(cell), name, unit }.save(path, write)
    }

    /// What a raster holds, and its unit.
    fn values(&self) -> (&'static str, &'static str) {
        match self.finish() {
            _ if self.stamina_wh(self.start()) == Some(f64::INFINITY) => ("reachable", ""),
            Finish::AtGoal => ("stamina_wh", "Wh"),
            Finish::AtStart => ("spare_wh", "Wh"),
        }
    }

    fn sample(&self, cell: Cell) -> Option<f32> {
        // Rounding may leave stamina a hair below a reserve of 0.
        self.value_wh(cell).map(|value_wh| if value_wh.is_finite() { value_wh.max(0.0) as f32 } else { 1.0 })
    }
}

/// A sentence, then the figures, rounded. The layout is for people and may change.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = u64::from(self.grid.cols) * u64::from(self.grid.rows);
        let share = |cells: u64| format!("{cells} of {all} cells, {}", percent(cells as f64 / all as f64));
        write!(f, "{}\n  reach     {}", self.reason(), share(self.reachable_cells()))?;
        if self.finish() == Finish::AtStart {
            let one_way = self.grid.cells().filter(|&cell| self.stamina_wh(cell).is_some()).count();
            write!(f, "\n  one way   {}", share(one_way as u64))?;
        }
        let why = match self.limit() {
            None => return write!(f, "\n  proved    for {} directions on this grid", self.moves),
            Some(Cause::TimeLimit) => "ran out of time",
            Some(Cause::WorkLimit) => "came to its limit on work",
            Some(Cause::MemoryLimit) => "ran out of memory",
            Some(_) => "was cancelled",
        };
        write!(f, "\n  unproved  the search {why}: these cells are sure, but there may be more")
    }
}
