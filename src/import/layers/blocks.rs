//! The round obstacles of a terrain's file.

use crate::import::keys::keys;
use crate::io::document::Table;
use crate::terrain::GridPoint;
use crate::{Result, Terrain};

/// Takes the ground under each of the file's `[[blocks]]`.
pub(super) fn apply(terrain: Terrain, root: &Table) -> Result<Terrain> {
    let Some(list) = root.get("blocks") else { return Ok(terrain) };
    let discs = list.tables()?.iter().map(|table| disc(&terrain, table)).collect::<Result<Vec<_>>>()?;
    terrain.with_blocks(&discs).map_err(|error| list.place(error))
}

/// A block's centre and its radius. One outside the part of the map that was opened may still reach into it.
fn disc(terrain: &Terrain, table: &Table) -> Result<(GridPoint, f64)> {
    const ROLE: &str = "the obstacle";
    table.allow_only(&["at", "radius_m"], &keys())?;
    let radius_m = table.get("radius_m").map_or(Ok(0.0), |radius| match radius.number()? {
        radius_m if radius_m >= 0.0 && radius_m.is_finite() => Ok(radius_m),
        other => Err(radius
            .error(format!("radius_m is {other}, but must be a number from 0"))
            .fix("Give the obstacle's radius in metres, or 0 for one cell.")),
    })?;
    let at = table.require("at", "\"120,85\"")?;
    let position = at.position()?;
    let centre = if terrain.is_cut_off(&position) {
        terrain.grid_point_anywhere(ROLE, &position)
    } else {
        terrain.grid_point_on_map(ROLE, &position)
    };
    Ok((centre.map_err(|error| at.place(error))?, radius_m))
}
