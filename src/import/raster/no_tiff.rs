//! What takes the place of the TIFF reader in a build without it.

use super::{Raster, Source};
use crate::import::TerrainOptions;
use crate::{Error, Result};

pub(super) fn open(_: Source, _: &TerrainOptions) -> Result<Raster> {
    Err(Error::input("this build of Hillwise cannot read TIFF files").fix("Turn on its `gis` feature."))
}
