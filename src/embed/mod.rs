//! For programs that wrap Hillwise, as its own command line and Python package do: arrays, keywords, snapshots,
//! and text that is safe to print.

mod arrays;
pub(crate) mod describe;
pub mod edits;
mod keywords;
mod samples;
mod snapshot;
mod study;
mod tiles;

pub use arrays::{
    flood_plane, heights_plane, index_of, layer_plane, passable_plane, reach_plane, surfaces_plane,
    with_layer,
};
pub use keywords::{
    Classes, ExperimentParts, RobotGiven, TerrainGiven, open_experiment, open_terrain, profile,
    terrain_of_samples,
};
pub use snapshot::Snapshot;
pub use study::{Results, Values};

pub use crate::base::names::shown_path;
pub use crate::base::pages::share_heap_if_limited;
pub use crate::batch::portable::Portable;
pub use crate::batch::resident::Resident;
pub use crate::batch::under_test::Nonsense;
pub use crate::import::samples::{write_missing_samples, write_samples};
pub use crate::io::file::check_spared;
pub use crate::io::shell;
pub use crate::render::surface_colours;
pub use describe::{describe, layer_keys, layer_values, refusals, surface_limits};
pub use samples::Samples;
pub use tiles::{TILE_CELLS, Tile, cell_slope_deg};
