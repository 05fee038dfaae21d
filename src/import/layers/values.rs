//! Layers of numbers, from rasters in any format and projection: a `[[layers]]` table, or the grades of a ROS map.

use std::path::Path;

use super::fit::Fit;
use super::layer_file::LayerFile;
use crate::base::names::shown_path;

use crate::import::raster::{Coding, Raster, Source};

use crate::terrain::{Grid, GridCell};
use crate::{Error, LayerKind, Result, Terrain, TerrainOptions};

impl LayerFile {
    pub fn apply(&self, mut terrain: Terrain) -> Result<Terrain> {
        let (path, [scale, offset, no_data, fill]) = (&self.file, self.numbers);
        let source = Source::open(path)?;
        if source.scan_format().is_some() {
            return Err(
                Error::input("a scan or a mesh cannot be a layer").fix("Give a raster of its values.")
            );
        }
        let mut raster = source.into_layer(&TerrainOptions::new())?;
        let sidecars = std::mem::take(&mut raster.sidecars);
        let mut raster = raster.grades.take().map_or(raster, |grades| *grades);
        let own = raster.coding;
        (raster.coding.scale, raster.coding.offset) = (scale.or(own.scale), offset.or(own.offset));
        raster.coding.no_data = no_data.or(own.no_data);

        let (fit, warning) = Fit::new(&terrain.grid, &raster, "layer")?;
        let mut values = sample(&fit, path)?;
        if self.kind == LayerKind::SpeedFactor {
            fit.overlaps(path, |cell, _, sample| {
                if value_of(raster.coding, sample) == 0.0 {
                    values[terrain.grid.index(cell)] = 0.0;
                }
                Ok(())
            })?;
        }
        let is_bare = |cell| values[terrain.grid.index(cell)].is_nan();
        let ground = || terrain.cells().filter(|&cell| terrain.height_m(cell).is_some());
        let (bare, all) = (ground().filter(|&cell| is_bare(cell)).count(), ground().count());
        if bare == all && !fit.covers_any() {
            return Err(fit.miss());
        }
        let gap = (bare > 0 && fill.is_none()).then(|| {
            format!("The layer has no value for {bare} of the {all} cells of ground, so it leaves them as they are. To give them one, set its `fill`.")
        });
        let about = |warning: &String| format!("{}: {warning}", shown_path(path));
        terrain.warnings.extend(raster.warnings.iter().chain(&warning).chain(&gap).map(about));
        terrain.files.extend([path.clone()].into_iter().chain(sidecars));
        let grid = terrain.grid.clone();
        let value =
            |cell| Some(values[grid.index(cell)]).filter(|it| !it.is_nan()).or(fill).unwrap_or(f64::NAN);
        terrain.with_layer(self.kind, value).map_err(|error| {
            error.fix("In its [[layers]] table, give the `scale` that multiplies each sample, or the sample for `no_data`. To close a cell, give it a speed_factor of 0.")
        })
    }
}

/// The value under each of a terrain's cells, by [`Grid::index`]; NaN where there is none.
fn sample(fit: &Fit, path: &Path) -> Result<Vec<f64>> {
    let (grid, coding) = (fit.grid, fit.layer.coding);
    grid.check_room(size_of::<f64>() as u64)?;
    let mut values = vec![f64::NAN; grid.cols as usize * grid.rows as usize];

    fit.sample(path, |cell: GridCell, _, sample: f64| {
        values[grid.index(cell)] = value_of(coding, sample);
        Ok(())
    })?;
    Ok(values)
}

fn value_of(coding: Coding, sample: f64) -> f64 {
    // A file of `f32` holds the marker rounded.
    let markers = coding.no_data.map_or([f64::NAN; 2], |marker| [marker, (marker as f32).into()]);
    if markers.contains(&sample) {
        f64::NAN
    } else {
        sample * coding.scale.unwrap_or(1.0) + coding.offset.unwrap_or(0.0)
    }
}

/// Lays the grades of a ROS map as a penalty. `frame` is the terrain's grid as the map's coordinates place it.
pub(crate) fn add_grades(
    terrain: Terrain,
    frame: &Grid,
    grades: &Raster,
    options: &super::Overlays,
) -> Result<Terrain> {
    let most = options.grade_penalty.unwrap_or(1.0);
    if most == 0.0 {
        return Ok(terrain);
    }
    let values = sample(&Fit::new(frame, grades, "ROS map")?.0, Path::new(""))?;
    terrain.with_layer(LayerKind::Penalty, |cell| most * values[frame.index(cell)])
}
