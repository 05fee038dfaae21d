//! What takes the place of GeoJSON in a build without it.

use std::path::Path;

use super::sites::Site;
use crate::{Error, Result, Terrain};

pub(super) fn keep_out(_: Terrain, _: &Path) -> Result<Terrain> {
    Err(no_geojson())
}

pub(super) fn sites(_: &Terrain, _: &Path) -> Result<Vec<(usize, Site)>> {
    Err(no_geojson())
}

fn no_geojson() -> Error {
    Error::input("this build of Hillwise cannot read GeoJSON").fix("Turn on its `gis` feature.")
}
