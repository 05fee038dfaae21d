//! What the bindings in this repository need beyond the public API.
//!
//! **None of this is promised.** It may change or go in any release.

mod arrays;
mod keywords;
mod snapshot;
mod study;

pub use arrays::{flood_plane, heights_plane, index_of, reach_plane, surfaces_plane};
pub use keywords::{Classes, ExperimentParts, RobotGiven, TerrainGiven};
pub use keywords::{describe, open_experiment, open_terrain, profile, terrain_of_samples};
pub use snapshot::Snapshot;
pub use study::{Results, Values};

pub use crate::base::names::printable;
pub use crate::batch::portable::Portable;
pub use crate::batch::resident::Resident;
pub use crate::io::file::check_spared;
