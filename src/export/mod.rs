//! Writes results, maps and meshes: one module for each format.

pub(crate) mod arrays;
pub(crate) mod columns;
mod comparison;
mod cost_map;
mod drive;
#[cfg(feature = "gis")]
mod geotiff;
mod mesh;
mod network;
#[cfg(feature = "images")]
mod png;
#[cfg(feature = "cli")]
mod profile;
mod rasters;
mod reach;
mod results;
pub(crate) mod route_csv;
pub(crate) mod route_json;
mod schedule;
mod siting;
mod sketch;
pub(crate) mod summary;
mod terrain;
#[cfg(feature = "gis")]
pub(crate) mod track;
mod value_map;
mod visits;
#[cfg(feature = "images")]
pub(crate) mod world;
