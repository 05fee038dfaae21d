//! What is laid over a terrain's heights: keep-out zones, obstacles, surfaces, layers, places and resources.

mod blocks;
#[cfg(feature = "gis")]
pub(crate) mod features;
mod fit;
mod layer_file;
mod obstacles;
mod options;
mod overlap;
mod setters;
mod site;
mod sites;
mod surfaces;
pub(super) mod values;

pub(super) use options::Overlays;
pub use options::UnknownCells;
pub use surfaces::SurfacePreset;

use super::raster::Source;
use crate::base::with_feature;
use crate::io::document::Table;
use crate::terrain::closures::KEPT_OUT;
use crate::{Error, Result, Terrain};

/// `root` is the terrain's own file, whose overlays are among these. Zones and ROS maps take their ground
/// first, and blocks last.
pub(super) fn apply(mut terrain: Terrain, overlays: &Overlays, root: Option<&Table>) -> Result<Terrain> {
    for path in &overlays.keep_out {
        let closed = if path.is_file() && Source::open(path)?.is_ros_map() {
            // As in Nav2's keep-out filter, a mask's unknown cells close nothing.
            obstacles::apply(terrain, path, overlays, (UnknownCells::Free, KEPT_OUT))
        } else {
            with_feature!("gis", "read GeoJSON", features::keep_out(terrain, path))
        };
        terrain = closed.map_err(|error: Error| error.in_file(path))?;
    }
    for path in &overlays.obstacles {
        let unknown = overlays.unknown_cells.unwrap_or(UnknownCells::Blocked);
        terrain = obstacles::apply(terrain, path, overlays, (unknown, "occupied or unknown on the ROS map"))
            .map_err(|error| error.in_file(path))?;
    }
    let table = root.and_then(|root| root.get("surface_map")).map(|value| value.table()).transpose()?;
    terrain = surfaces::apply(terrain, &overlays.surfaces, table.as_ref())?;
    for layer in &overlays.layers {
        terrain = layer.apply(terrain).map_err(|error| error.in_file(&layer.file))?;
    }
    terrain = sites::add(terrain, &overlays.sites, root)?;
    terrain.files.extend([&overlays.keep_out, &overlays.sites].into_iter().flatten().cloned());
    root.into_iter().try_fold(terrain, blocks::apply)
}

/// Adds a file's own places, resources and blocks to a terrain that is already whole.
pub(crate) fn amend(terrain: Terrain, root: &Table) -> Result<Terrain> {
    blocks::apply(sites::add(terrain, &[], Some(root))?, root)
}
