//! The files that lie beside a raster and say where it is: its `.aux.xml`, its world file and its `.prj`.

use std::path::{Path, PathBuf};

use super::{Raster, notes};
use crate::import::TerrainOptions;
use crate::io::{decimal, text};
use crate::terrain::{Crs, Placement};
use crate::{Error, Result};

/// Adds what a raster's own file leaves out, and what the options replace.
pub(super) fn complete(mut layer: Raster, path: &Path, options: &TerrainOptions) -> Result<Raster> {
    notes::complete(&mut layer, path, options)?;
    if let Some(world) = world_file(path).filter(|_| layer.placement.is_none()) {
        layer.placement = Some(placement(&text::read(&world)?).map_err(|error| error.in_file(&world))?);
        layer.sidecars.push(world);
    }
    if let Some(text) = &options.crs {
        layer.crs = Some(Crs::parse(text)?);
    } else if let Some(prj) = projection_file(path).filter(|_| layer.crs.is_none()) {
        layer.crs = Some(Crs::parse(&text::read(&prj)?).map_err(|error| error.in_file(&prj))?);
        layer.sidecars.push(prj);
    }
    Ok(layer)
}

pub(super) fn projection_file(raster: &Path) -> Option<PathBuf> {
    beside(raster, ["prj".to_owned()])
}

/// For `a.tif`, that is `a.tfw`, `a.tifw` or `a.wld`.
pub(super) fn world_file(raster: &Path) -> Option<PathBuf> {
    let own = raster.extension().and_then(|own| own.to_str()).unwrap_or_default().to_lowercase();
    let short = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    beside(raster, [short, own + "w", "wld".to_owned()])
}

/// For `a.tif` and `msk`, that is `a.tif.msk`.
pub(super) fn appended(raster: &Path, extension: &str) -> Option<PathBuf> {
    let mut name = raster.as_os_str().to_owned();
    name.push(".x");
    beside(Path::new(&name), [extension.to_owned()])
}

fn beside(raster: &Path, extensions: impl IntoIterator<Item = String>) -> Option<PathBuf> {
    let spellings = extensions.into_iter().flat_map(|lower| [lower.clone(), lower.to_uppercase()]);
    spellings.map(|extension| raster.with_extension(extension)).find(|path| path != raster && path.is_file())
}

/// Six numbers: what a column adds to x and y, what a row adds, and the centre of the first cell.
fn placement(text: &str) -> Result<Placement> {
    const FIX: &str = "Give six numbers, one a line: the cell's width, 0, 0, minus its height, and x and y of the top left cell's centre.";
    let words = (1..)
        .zip(text.lines())
        .flat_map(|(line, words)| words.split_whitespace().map(move |word| (line, word)));
    // No world file groups thousands, so a comma is a decimal one.
    let number = |(line, word): (usize, &str)| {
        decimal::parse(&word.replace(',', "."), Some(decimal::Mark::Point))
            .map_err(|_| Error::input(format!("`{word:.40}` is not a number")).fix(FIX).at_line(line))
    };
    match words.map(number).collect::<Result<Vec<f64>>>()?[..] {
        [ax, ay, dx, dy, x, y] => {
            Ok(Placement { anchor_at: [0.5; 2], anchor_xy: [x, y], across: [ax, ay], down: [dx, dy] })
        }
        ref numbers => Err(Error::input(format!("the world file has {} numbers", numbers.len())).fix(FIX)),
    }
}
