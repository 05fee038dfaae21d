//! Files in and out: one file for each format. Nothing below this module touches the disk.

mod cell_weights;
mod comparison;
mod cost_map;
mod courier;
mod decimal;
mod document;
mod drive;
mod edge_list;
#[cfg(feature = "batch")]
pub(crate) mod experiment_file;
#[cfg(feature = "batch")]
mod experiment_inputs;
#[cfg(feature = "batch")]
mod experiment_tables;
pub(crate) mod file;
mod fleet_file;
mod fleet_results;
#[cfg(feature = "gis")]
mod geojson;
#[cfg(feature = "gis")]
mod geokeys;
#[cfg(feature = "gis")]
mod geotiff;
mod load;
mod mesh;
mod network_results;
mod overlay;
mod profile;
#[cfg(feature = "cli")]
mod profile_save;
mod raster;
mod reach;
mod results;
mod route;
mod route_csv;
mod route_json;
mod samples;
mod scenarios;
#[cfg(feature = "cli")]
pub(crate) mod shell;
mod sketch;
#[cfg(feature = "batch")]
mod spool;
#[cfg(feature = "batch")]
mod study_summary;
mod summary;
mod symbols;
mod table;
#[cfg(feature = "cli")]
pub(crate) mod terrain_edits;
pub(crate) mod terrain_file;
mod terrain_options;
mod terrain_save;
pub(crate) mod text;
mod text_grid;
#[cfg(feature = "gis")]
mod tiff_tags;
#[cfg(feature = "gis")]
mod track;
#[cfg(feature = "batch")]
pub(crate) mod trial_rows;
#[cfg(feature = "batch")]
mod trips_csv;
mod value_map;
mod window;
#[cfg(feature = "gis")]
mod xml;

pub use overlay::{SurfacePreset, UnknownCells};
pub(crate) use samples::write_samples;
pub use terrain_options::{HeightEncoding, HeightUnit, TerrainOptions};
#[cfg(feature = "batch")]
pub use trial_rows::RowFile;
pub use window::Window;
