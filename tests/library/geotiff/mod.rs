//! Heights from TIFF files, with no need of GDAL.
#![cfg(feature = "gis")]
#![expect(clippy::float_cmp, reason = "whole samples and coordinates are read exactly")]

mod faults;
mod large;
mod layouts;
mod meanings;
mod public;
mod writer;

use hillwise::{Result, Terrain, TerrainOptions};

/// Opens `map.tif`, with other files beside it.
fn open_with(tiff: &[u8], beside: &[(&str, &[u8])], options: &TerrainOptions) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in beside.iter().chain(&[("map.tif", tiff)]) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Terrain::open_with(folder.path().join("map.tif"), options)
}

fn open(tiff: &[u8]) -> Result<Terrain> {
    open_with(tiff, &[], &TerrainOptions::new())
}

#[track_caller]
fn assert_heights(terrain: &Terrain, expected: impl Fn(u32, u32) -> Option<f64>) {
    for cell in terrain.cells() {
        let (found, expected) = (terrain.height_m(cell), expected(cell.col, cell.row));
        let is_near = found.zip(expected).is_some_and(|(found, expected)| (found - expected).abs() < 1e-4);
        assert!(is_near || found == expected, "{cell} is {found:?}, not {expected:?}");
    }
}

#[track_caller]
fn assert_says(result: Result<Terrain>, words: &str) {
    let error = result.map(drop).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}
