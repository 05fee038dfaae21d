//! From rasters of any format to a terrain: where it lies, what its samples mean, and which are ground.

mod bands;
mod fill;
mod geometry;
mod mosaic;
mod scale;
#[cfg(test)]
mod tests;
mod true_lengths;
mod voids;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layers::values;
use super::raster::{Raster, Source, Standing};
use super::{TerrainOptions, Window};
use crate::terrain::{Block, Crs, Grid, Heights, MAX_SIGMA_CELLS, Placement, Rounding, SourceCells};
use crate::{Cell, Error, ErrorKind, Result, Terrain};
use bands::Bands;
use scale::Scale;
use voids::Voids;

/// Opens one raster, or the tiles of one grid. An error that the options must mend names no file.
pub(super) fn from_files(sources: Vec<Source>, options: &TerrainOptions) -> Result<Terrain> {
    let paths: Vec<PathBuf> = sources.iter().map(|source| source.path.clone()).collect();
    let mut layers: Vec<_> =
        sources.into_iter().map(|source| source.into_layer(options)).collect::<Result<_>>()?;
    let grades: Vec<_> = layers.iter_mut().filter_map(|layer| layer.grades.take()).collect();
    let standing: Vec<_> = layers.iter_mut().filter_map(|layer| layer.standing.take()).collect();
    let joined = Raster {
        taken: layers[0].taken,
        gravity_mps2: layers[0].gravity_mps2,
        ..mosaic::join(layers, &paths, options)?
    };
    let placement = joined.placement;
    let mut terrain = from_layer(joined, Some(&paths[0]), options)?;
    for (grades, placement) in grades.iter().filter_map(|grades| Some((grades, placement?))) {
        let mut frame = terrain.grid.clone();
        (frame.placement, frame.crs) = (placement, None);
        terrain = values::add_grades(terrain, &frame, grades, &options.overlays)?;
    }
    for (standing, placement) in standing.iter().filter_map(|standing| Some((standing, placement?))) {
        add_standing(&mut terrain, &placement, standing)?;
    }

    terrain.files.splice(0..0, paths);
    Ok(terrain)
}

/// `placement` is that of the whole source grid, before any option moved it. A cell gets all that stands on any part of it.
fn add_standing(terrain: &mut Terrain, placement: &Placement, standing: &Standing) -> Result<()> {
    let (grid, first) = (&terrain.grid, placement.at(standing.placement.xy([0.5; 2])));
    let mut plane =
        terrain.standing.take().map_or_else(|| grid.plane(0), |plane| Ok(Arc::unwrap_or_clone(plane)))?;
    for (row, bands) in (first[1] as u32..).zip(standing.bands.chunks(standing.cols as usize)) {
        for (col, bands) in
            (first[0] as u32..).zip(bands).filter(|&(col, _)| grid.contains(Cell { col, row }))
        {
            plane[grid.node(Cell { col, row }).index()] |= bands;
        }
    }
    terrain.standing = plane.iter().any(|&bands| bands != 0).then(|| Arc::new(plane));
    Ok(())
}

pub(super) fn not_for_large_maps(why: &str) -> Error {
    Error::input(format!("the map {why}, so it cannot be read a part at a time")).fix("Open it as a terrain.")
}

/// The map's first cell, as level ground, with no sample read.
fn outline(layer: Raster, path: Option<&Path>, options: &TerrainOptions) -> Result<Terrain> {
    if path.is_none() || options.window.is_some() || options.resample.is_some_and(|cells| cells > 1) {
        return Err(not_for_large_maps("is typed, resampled or has a window"));
    } else if options.overlays.has_costs() {
        return Err(not_for_large_maps("has surfaces, layers or a ROS map"));
    }
    let first = options.clone().window(Window::cells(Cell::new(0, 0), Cell::new(0, 0)));
    let grid = geometry::grid(&layer, &first, &mut Vec::new())?;
    let mut terrain = Terrain::new(grid.clone(), Heights::new(&grid, |_| 0.0)?);
    terrain.outside.blur_cells = (3.0 * options.smooth_heights_cells.unwrap_or(0.0)).ceil() as u32;
    terrain.files = layer.sidecars;
    Ok(terrain)
}

pub(super) fn from_layer(
    mut layer: Raster,
    path: Option<&Path>,
    options: &TerrainOptions,
) -> Result<Terrain> {
    if layer.crs.is_none() {
        layer.crs = options.crs.as_deref().map(Crs::parse).transpose()?;
    }
    let in_file = |error: Error| path.into_iter().fold(error, Error::in_file);
    let in_file_or_key = |error: Error| if error.key().is_some() { error } else { in_file(error) };
    scale::check_given(&layer, path, options)?;
    if options.is_outline {
        return outline(layer, path, options);
    }
    let mut ambiguities = layer.ambiguities.clone();
    let grid = geometry::grid(&layer, options, &mut ambiguities).map_err(in_file_or_key)?;
    let scale = Scale::new(&layer, options, &mut ambiguities).map_err(in_file_or_key)?;
    let (cut, warns_of_degrees) = (&grid.cut, geometry::may_be_degrees(&layer, options));
    let rounding = match (options.height_level_m, layer.coding.grey_level) {
        (Some(level_m), _) => Some(Rounding::Known(level_m)),
        (None, Some(level)) => Some(Rounding::Known(scale.step_m(level))),
        // Typed heights, and a caller's own, stay as they are.
        (None, None) => path.map(|_| Rounding::Possible(scale.step_m(1.0))),
    };
    let voids = Voids::new(layer.samples, &layer.coding, options, options.no_data.is_none());
    let bands = Bands { samples: &voids, block: cut.block.clone(), progress: options.progress.as_ref() };
    let sigma_cells = options.smooth_heights_cells.unwrap_or(0.0);
    let read_whole = |grid: Grid, sigma_cells: f64| {
        let heights = fill::heights(&bands, &grid, scale).map_err(in_file)?;
        let (max_rise_m, mut terrain) = (heights.max_rise_m, Terrain::new(grid, heights));
        terrain.rounding = rounding;
        Ok::<_, Error>((max_rise_m, terrain.smoothed(sigma_cells)?))
    };
    let (max_rise_m, mut terrain) = if cut.factor == 1 {
        read_whole(grid.clone(), sigma_cells)?
    } else {
        let means = fill::means(&bands, &grid).map_err(in_file)?;
        let means = Bands { samples: &means, block: Block::whole(grid.cols, grid.rows), progress: None };
        let heights = fill::heights(&means, &grid, scale).map_err(in_file)?;
        let (mut max_rise_m, mut terrain) = (0.0, Terrain::new(grid.clone(), heights).smoothed(sigma_cells)?);
        let source_sigma = (sigma_cells * f64::from(cut.factor)).min(MAX_SIGMA_CELLS);
        match geometry::source_grid(&grid).and_then(|grid| read_whole(grid, source_sigma)) {
            Ok((rise_m, source)) => {
                max_rise_m = rise_m;
                terrain.source =
                    Some(Arc::new(SourceCells { terrain: source, means: Arc::clone(&terrain.heights) }));
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => ambiguities.push(
                Error::input(format!("the source's cells are needed to find cliffs, but {}", error.cause()))
                    .fix("Take a part with ‹window›."),
            ),
            Err(error) => return Err(error),
        }
        (max_rise_m, terrain)
    };
    if warns_of_degrees {
        geometry::check_not_degrees(&grid, &terrain.heights)?;
    }
    if path.is_some() && options.no_data.is_none() && layer.coding.grey_level.is_none() {
        ambiguities.extend(voids::unknown_marker(max_rise_m, &terrain));
    }
    let idle = options.formats.settings().filter(|(key, _)| !layer.taken.contains(key));
    let idle = idle.map(|(key, _)| format!("`{key}` changes nothing, since it is for another format."));
    terrain.warnings = layer.warnings.into_iter().chain(voids.warning()).chain(idle).collect();
    (terrain.ambiguities, terrain.files) = (ambiguities.into_iter().map(in_file).collect(), layer.sidecars);
    layer.gravity_mps2.into_iter().try_fold(terrain, Terrain::with_gravity_mps2)
}
