//! What takes the place of ROS maps in a build without them.

use super::{Raster, Source};
use crate::{Error, Result, TerrainOptions};

pub(super) fn open(_: Source, _: &TerrainOptions) -> Result<Raster> {
    Err(Error::input("this build of Hillwise cannot read ROS maps").fix("Turn on its `gis` feature."))
}
