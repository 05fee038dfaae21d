//! The files that lie beside a raster and say where it is: its `.aux.xml`, its world file and its `.prj`.

use std::path::Path;

use super::Raster;
use super::beside::{appended, projection_file, world_file};
use crate::base::with_feature;
use crate::import::TerrainOptions;
use crate::io::{decimal, text};
use crate::terrain::{Crs, Placement};
use crate::{Error, Result};

/// Adds what a raster's own file leaves out, and what the options replace.
pub(super) fn complete(mut layer: Raster, path: &Path, options: &TerrainOptions) -> Result<Raster> {
    if let Some(notes) = appended(path, "aux.xml")
        && (cfg!(feature = "gis") || places_or_scales(&notes)?)
    {
        let read: Result<()> = with_feature!(
            "gis",
            "read this file, which places or scales the map",
            super::notes::complete(&mut layer, path, options)
        );
        read.map_err(|error| error.in_file(notes))?;
    }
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

/// Whether an `.aux.xml` file holds more than statistics.
fn places_or_scales(notes: &Path) -> Result<bool> {
    let text = text::read(notes)?.to_lowercase();
    Ok(["<srs", "<geotransform", "<gcp", "<nodatavalue", "<scale", "<offset", "<unittype"]
        .iter()
        .any(|tag| text.contains(tag)))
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
