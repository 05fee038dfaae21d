//! A value for each of a terrain's own cells, row by row, as the bytes of an array in this machine's order.

use crate::terrain::{Block, Grid, GridCell};
use crate::{Cell, CostMap, Error, ErrorKind, LayerKind, NavMesh, Position, Reach, Result, Terrain};

/// The row and the column of such an array that hold a position.
///
/// # Errors
/// If it is off the map.
pub fn index_of(terrain: &Terrain, position: &Position) -> Result<[u32; 2]> {
    let GridCell { col, row } =
        terrain.grid.grid_cell_holding(terrain.grid_point_on_map("the position", position)?);
    Ok([row, col])
}

/// Heights in metres as `f64`; NaN where there is no ground.
///
/// # Errors
/// If they do not fit in memory.
pub fn heights_plane(terrain: &Terrain) -> Result<Vec<u8>> {
    let (grid, heights) = (&terrain.grid, &terrain.heights);
    plane(grid, |cell| (heights.base_m + heights.offset_m(grid.node(cell))).to_ne_bytes())
}

/// Indices into [`Terrain::surface_names`] as `i16`; −1 where there is no ground.
///
/// # Errors
/// If they do not fit in memory.
pub fn surfaces_plane(terrain: &Terrain) -> Result<Vec<u8>> {
    plane(&terrain.grid, |cell| {
        let node = terrain.grid.node(cell);
        (if terrain.heights.is_ground(node) { terrain.surface_id(node).into() } else { -1_i16 }).to_ne_bytes()
    })
}

/// A layer's values as `f32`; NaN where it has none.
///
/// # Errors
/// If they do not fit in memory.
pub fn layer_plane(terrain: &Terrain, kind: LayerKind) -> Result<Vec<u8>> {
    plane(&terrain.grid, |cell| {
        (terrain.layer(kind, terrain.grid.cell(cell)).unwrap_or(f64::NAN) as f32).to_ne_bytes()
    })
}

/// Whether the robot may stand on each cell, as a byte.
///
/// # Errors
/// If they do not fit in memory.
pub fn passable_plane(mesh: &NavMesh) -> Result<Vec<u8>> {
    let grid = &mesh.terrain().grid;
    plane(grid, |cell| [mesh.is_passable(grid.cell(cell)).into()])
}

/// Adds a layer from `[cols, rows]` values as `f64`: one for each of the terrain's own cells, or of its source's.
///
/// # Errors
/// If there is another number of them, or as [`Terrain::with_layer`].
pub fn with_layer(terrain: Terrain, kind: LayerKind, size: [u64; 2], values: &[u8]) -> Result<Terrain> {
    let (grid, values) = (terrain.grid.clone(), values.as_chunks().0);
    let is_own = size == [grid.cols, grid.rows].map(u64::from);
    if !(is_own || size == grid.cut.source.map(u64::from)) || values.len() as u64 != size[0] * size[1] {
        let ([cols, rows], own) = (size, (grid.rows, grid.cols));
        return Err(Error::input(format!("the {kind} layer has the shape ({rows}, {cols})"))
            .fix(format!("Give it that of the heights, {own:?}.")));
    }
    let index = |cell: Cell| {
        if is_own { grid.index(cell) } else { cell.row as usize * size[0] as usize + cell.col as usize }
    };
    terrain.with_layer(kind, |cell| f64::from_ne_bytes(values[index(cell)]))
}

/// [`Reach::stamina_wh`], or with a return [`Reach::spare_wh`], as `f64`; NaN beyond the reach.
///
/// # Errors
/// If they do not fit in memory.
pub fn reach_plane(reach: &Reach) -> Result<Vec<u8>> {
    plane(&reach.grid, |cell| reach.value_wh(reach.grid.cell(cell)).unwrap_or(f64::NAN).to_ne_bytes())
}

/// Costs as `f32`; NaN where there is no route.
///
/// # Errors
/// If they do not fit in memory.
pub fn flood_plane(costs: &CostMap) -> Result<Vec<u8>> {
    let Some(field) = &costs.field else { return plane(&costs.grid, |_| f32::NAN.to_ne_bytes()) };
    let (cols, rows, mesh) = (costs.grid.cols, costs.grid.rows, &field.search.mesh);
    let mut values = room_for(&costs.grid)?;
    values.resize(cols as usize * rows as usize, [0; 4]);
    field.read(&Block::whole(cols, rows), &mut values, cols as usize, |node, shifted| {
        let cost = if shifted.is_finite() { shifted + field.query.shift(mesh, node) } else { f64::NAN };
        (cost as f32).to_ne_bytes()
    });
    Ok(values.into_flattened())
}

fn room_for<T>(grid: &Grid) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(grid.cols as usize * grid.rows as usize).map_err(|_| {
        let cause = format!("an array of {} × {} cells does not fit in memory", grid.cols, grid.rows);
        Error::new(ErrorKind::TooLarge, cause).fix("Crop the map or use larger cells.")
    })?;
    crate::base::pages::prefer_huge(values.spare_capacity_mut());
    Ok(values)
}

fn plane<const N: usize>(grid: &Grid, value: impl Fn(GridCell) -> [u8; N]) -> Result<Vec<u8>> {
    let mut values = room_for(grid)?;
    for row in 0..grid.rows {
        values.extend((0..grid.cols).map(|col| value(GridCell { col, row })));
    }
    Ok(values.into_flattened())
}
