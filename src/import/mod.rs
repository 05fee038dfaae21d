//! Reads files: one module for each format.

mod area;
pub(crate) mod cell_weights;

mod edge_list;
mod format_options;
mod format_setters;
#[cfg(feature = "gis")]
pub(crate) mod geojson;
mod keys;
mod large_map;
pub(crate) mod layers;
mod load;
pub(crate) mod mission;
pub(crate) mod profile;
pub(crate) mod raster;
pub(crate) mod route;
pub(crate) mod samples;
pub(crate) mod scenarios;
pub(crate) mod symbols;
pub(crate) mod terrain_file;
mod terrain_options;
pub(crate) mod text_grid;
mod window;

pub(crate) use samples::write_samples;

pub use format_options::{ByteOrder, FirstRow, UpAxis};
pub use large_map::LargeMap;
pub use layers::{SurfacePreset, UnknownCells};
pub use terrain_options::{HeightEncoding, HeightUnit, TerrainOptions};
pub use window::Window;
