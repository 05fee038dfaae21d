//! The grid of a terrain: which of a raster's cells it has, where they lie, and their size on the ground.

use std::sync::Arc;

use super::true_lengths;
use crate::import::TerrainOptions;
use crate::import::raster::Raster;
use crate::terrain::{Block, Crs, Cut, Grid, GridPoint, Heights, Placement, check_fits};
use crate::{Error, Result};

/// With no projection, cells are taken for degrees if they would be smaller than this in metres, or if they
/// would make the mean slope steeper than that.
const LEAST_STEP_M: f64 = 0.01;
const MOST_MEAN_SLOPE: f64 = 5.0;

/// The terrain's grid. The file or the options give a cell size. Lengths that may be untrue add to `ambiguities`.
pub(super) fn grid(layer: &Raster, options: &TerrainOptions, ambiguities: &mut Vec<Error>) -> Result<Grid> {
    let (crs, source) = (layer.crs.as_ref(), [layer.cols, layer.rows]);
    let placement = placement(layer, options)?;
    let block = match &options.window {
        Some(window) => window.block(source, &placement, crs)?,
        None => Block::whole(layer.cols, layer.rows),
    };
    let cut = cut(source, &block, options.resample.unwrap_or(1))?;
    let [cols, rows] = cut.size();
    check_fits(cols, rows).map_err(|error| {
        error.fix("Crop the map with ‹window›, or use larger cells. Only `hillwise plan`, and `LargeMap` in Rust, read a GeoTIFF a part at a time.")
    })?;
    if may_be_degrees(layer, options) && placement.steps().iter().any(|&step| step < LEAST_STEP_M) {
        return Err(degrees(&placement));
    }

    let mut one_size_m = options.cell_size_m;
    if let Some((crs, unit_m)) = crs.zip(crs.and_then(Crs::unit_m)).filter(|_| one_size_m.is_none()) {
        ambiguities.extend((!crs.states_unit()).then(|| {
            Error::input("the file does not give the unit of its coordinates")
                .fix("Name its projection with ‹crs›; if they are metres, ‹crs = \"local\"› will do.")
        }));
        one_size_m = true_lengths::cell_size_m(crs, unit_m, &placement, &cut.block)
            .map_err(|it| ambiguities.push(it))
            .ok();
    }
    sized(&cut, placement, crs, one_size_m)
}

/// The grid of the cells that a resampled one is made from.
pub(super) fn source_grid(grid: &Grid) -> Result<Grid> {
    let cut = Cut { factor: 1, ..grid.cut.clone() };
    let [cols, rows] = cut.size();
    check_fits(cols, rows)?;
    let one_size_m = grid.cell_size_m.map(|size_m| size_m / f64::from(grid.cut.factor));
    sized(&cut, grid.placement, grid.crs.as_deref(), Some(one_size_m).filter(|_| !grid.rows_differ()))
}

/// With no `one_size_m` for the source's cells, their size comes from the placement and the projection.
fn sized(cut: &Cut, placement: Placement, crs: Option<&Crs>, one_size_m: Option<[f64; 2]>) -> Result<Grid> {
    let ([_, rows], factor) = (cut.size(), f64::from(cut.factor));
    let varies = crs.filter(|crs| crs.unit_m().is_none() && one_size_m.is_none());
    let size_m = |row: f64| {
        let y = placement.xy(cut.in_source(GridPoint { col: 0.0, row }))[1];
        let (units_m, steps) = (crs.map_or([1.0; 2], |crs| crs.units_m(y)), placement.steps());
        one_size_m.unwrap_or([steps[0] * units_m[0], steps[1] * units_m[1]]).map(|size_m| size_m * factor)
    };
    if varies.is_some() && !placement.is_upright() {
        return Err(Error::input(
            "its rows do not follow lines of latitude, so its cells have no one size in a row",
        )
        .fix("Turn it north up with `gdalwarp -r bilinear`."));
    }
    if [0, rows - 1].into_iter().flat_map(|row| size_m(row.into())).any(f64::is_nan) {
        let [x, y] = placement.xy([0.0; 2]);
        return Err(Error::input(format!(
            "its corner at {x},{y} cannot be in its projection, which has no such latitude"
        ))
        .fix("Name the right projection with ‹crs›."));
    }
    let grid = Grid::placed(cut.clone(), placement, size_m(f64::from(rows - 1) / 2.0))?;
    let mut grid = if varies.is_some() { grid.with_row_sizes(size_m) } else { grid };
    grid.crs = crs.cloned().map(Arc::new);
    Ok(grid)
}

fn placement(layer: &Raster, options: &TerrainOptions) -> Result<Placement> {
    let (rows, crs) = (layer.rows, layer.crs.as_ref());
    if let Some(own) = layer.placement {
        return Ok(options.origin.map_or(own, |anchor_xy| Placement {
            anchor_at: [0.0, rows.into()],
            anchor_xy,
            ..own
        }));
    }
    let is_placed = crs.is_none_or(|crs| crs.name().is_none()) || options.origin.is_some();
    match (options.cell_size_m, crs.map_or(Some(1.0), Crs::unit_m)) {
        (Some(size_m), Some(unit_m)) if is_placed => Ok(Placement::north_up(
            options.origin.unwrap_or_default(),
            size_m.map(|size_m| size_m / unit_m),
            rows,
        )),
        _ => Err(Error::input("the map has a projection, but nothing says where in it the map lies")
            .fix("Put a world file beside it. Where the projection is in metres or feet, ‹origin› will do.")
            .for_key("crs")),
    }
}

/// Cells that are left over at the right and at the bottom are dropped.
fn cut(source: [u32; 2], block: &Block, factor: u32) -> Result<Cut> {
    let [cols, rows] =
        [&block.cols, &block.rows].map(|span| span.start..span.end - span.len() as u32 % factor);
    if cols.is_empty() || rows.is_empty() {
        let (cols, rows) = (block.cols.len(), block.rows.len());
        return Err(Error::input(format!("{cols} × {rows} cells hold no square of {factor} to resample"))
            .fix("Give the number of cells, not metres, that go along the side of a new one.")
            .for_key("resample"));
    }
    Ok(Cut { source, block: Block { cols, rows }, factor })
}

/// Whether nothing gives the unit of a raster's coordinates, and they would do for longitudes and latitudes.
pub(super) fn may_be_degrees(layer: &Raster, options: &TerrainOptions) -> bool {
    let unstated = layer.placement.filter(|_| layer.crs.is_none() && options.cell_size_m.is_none());
    unstated.is_some_and(|placement| {
        let centres = [[0.5; 2], [layer.cols, layer.rows].map(|count| f64::from(count) - 0.5)];
        placement.steps().iter().all(|&step| step < 1.0)
            && centres.map(|at| placement.xy(at)).iter().all(|[x, y]| x.abs() <= 360.001 && y.abs() <= 90.001)
    })
}

pub(super) fn check_not_degrees(grid: &Grid, heights: &Heights) -> Result<()> {
    let is_sheer = heights.mean_rise_m > MOST_MEAN_SLOPE * grid.cell_size_m[0].max(grid.cell_size_m[1]);
    if is_sheer { Err(degrees(&grid.placement)) } else { Ok(()) }
}

fn degrees(placement: &Placement) -> Error {
    let [step, _] = placement.steps();
    Error::input(format!("the file has no projection, and its cells, {step} wide, look like degrees"))
        .fix("If they are, give ‹crs = \"EPSG:4326\"›. If they are metres, give ‹crs = \"local\"›.")
        .for_key("crs")
}
