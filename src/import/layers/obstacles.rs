//! A ROS map as obstacles over a heightmap. Each cell that an obstacle enters goes, so no thin wall is lost.
//! It says nothing of the ground beyond its own area.

use std::path::Path;

use super::{Overlays, UnknownCells, values};
use crate::import::raster::Source;
use crate::terrain::outline::CellMask;
use crate::terrain::{Block, Crs, GridCell, GridPoint};
use crate::{Error, Result, Terrain, TerrainOptions};

/// `why` is what errors say of a cell that it closes.
pub(super) fn apply(
    mut terrain: Terrain,
    path: &Path,
    overlays: &Overlays,
    (unknown, why): (UnknownCells, &'static str),
) -> Result<Terrain> {
    let (source, grid) = (Source::open(path)?, &terrain.grid);
    if !source.is_ros_map() {
        return Err(Error::input("this is not the YAML file of a ROS map")
            .fix("Give the file that has `image` and `resolution`. For GeoJSON, use ‹keep_out›."));
    }
    let unit_m = grid.crs.as_deref().map_or(Some(1.0), Crs::unit_m).ok_or_else(|| {
        Error::input("a ROS map is in metres, but the terrain's coordinates are not lengths on the ground")
            .fix("Reproject the heights to the map's frame, with `gdalwarp -r bilinear -t_srs`.")
    })?;
    let layer = source.into_layer(&TerrainOptions::new().unknown_cells(unknown))?;
    let own = layer.placement.expect("a ROS map has an origin");
    let on_grid = |at: [u32; 2]| {
        let GridPoint { col, row } = grid.grid_point(own.xy(at.map(f64::from)).map(|at_m| at_m / unit_m));
        [col + 0.5, row + 0.5]
    };
    let outline = |[west, north, east, south]: [u32; 4]| {
        vec![
            [[west, north], [east, north], [east, south], [west, south], [west, north]].map(on_grid).to_vec(),
        ]
    };

    if !CellMask::new(grid.cols, grid.rows).polygon(&outline([0, 0, layer.cols, layer.rows])) {
        let [x, y] = grid.map_xy(GridCell::new(0, grid.rows - 1)).map(|at| at * unit_m);
        return Err(Error::input("the ROS map covers none of the terrain").fix(format!(
            "Give its `origin` in the terrain's coordinates, in metres. The lower left cell is at {x},{y}."
        )));
    }
    let mut closed = CellMask::new(grid.cols, grid.rows);
    layer.samples.read(&Block::whole(layer.cols, layer.rows), &mut |GridCell { mut col, row }, run| {
        for part in run.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
            let end = col + part.len() as u32;
            if part[0].is_nan() {
                closed.polygon(&outline([col, row, end, row + 1]));
            }
            col = end;
        }
    })?;

    terrain.warnings.extend(layer.warnings);
    terrain.files.extend([path.to_owned()].into_iter().chain(layer.sidecars));
    let mut terrain = terrain.close(closed.cells, why)?;
    if let Some(grades) = layer.grades {
        let mut frame = terrain.grid.clone();
        (frame.placement, frame.crs) = (frame.placement.scaled(unit_m), None);
        terrain = values::add_grades(terrain, &frame, &grades, overlays)?;
    }
    Ok(terrain)
}
