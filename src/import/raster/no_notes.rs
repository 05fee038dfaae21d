//! What takes the place of the reader of `.aux.xml` files in a build without it.

use std::path::Path;

use super::{Raster, sidecar};
use crate::import::TerrainOptions;
use crate::io::{file, text};
use crate::{Error, Result};

pub(super) fn complete(_: &mut Raster, raster: &Path, _: &TerrainOptions) -> Result<()> {
    let Some(path) = sidecar::appended(raster, "aux.xml") else { return Ok(()) };
    let text = text::read(&path)?.to_lowercase();
    if ["<srs", "<geotransform", "<gcp", "<nodatavalue", "<scale", "<offset", "<unittype"]
        .iter()
        .any(|tag| text.contains(tag))
    {
        return Err(Error::input(
            "this file places or scales the map, and this build of Hillwise cannot read it",
        )
        .fix("Turn on its `gis` feature.")
        .in_file(path));
    }
    Ok(())
}
