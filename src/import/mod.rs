//! Reads files: one module for each format.

pub(crate) mod cell_weights;
mod edge_list;
#[cfg(feature = "gis")]
pub(crate) mod geojson;
mod layers;
mod load;
pub(crate) mod profile;
pub(crate) mod raster;
pub(crate) mod route;
pub(crate) mod scenarios;
pub(crate) mod symbols;
#[cfg(feature = "cli")]
pub(crate) mod terrain_edits;
pub(crate) mod terrain_file;
mod terrain_options;
mod window;

pub use layers::{SurfacePreset, UnknownCells};
pub use terrain_options::{HeightEncoding, HeightUnit, TerrainOptions};
pub use window::Window;
