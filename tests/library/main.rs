//! The library through its public API. It is one program, since each takes long to link.

mod batch;
mod generate;
mod geotiff;
mod grids;
mod heightmaps;
mod layers;
mod model;
mod petgraph;
mod robot_files;
mod samples;
mod terrain_files;
