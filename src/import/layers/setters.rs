//! The methods of `TerrainOptions` that lay something over the heights.

use std::path::Path;

use super::Layers;
use crate::TerrainOptions;
use crate::import::{SurfacePreset, UnknownCells};

impl TerrainOptions {
    /// A raster of classes, which is resampled onto the heights if it says where it lies. It replaces the
    /// whole of a terrain file's `[surface_map]`, so it needs a preset or classes.
    pub fn surface_map(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.surfaces.file = Some(path.as_ref().to_owned());
        self
    }

    /// Names the surface map's classes as those of a well-known product.
    pub fn surface_preset(mut self, preset: SurfacePreset) -> Self {
        self.layers.surfaces.preset = Some(preset);
        self
    }

    /// Names one class of the surface map, in place of any other name that it has. `class` is a number, a
    /// colour as `#rrggbb`, `transparent` or `no_data`.
    pub fn surface_class(mut self, class: &str, surface: &str) -> Self {
        self.layers.surfaces.classes.push((class.trim().to_owned(), surface.trim().to_owned()));
        self
    }

    /// Adds a GeoJSON file of zones. No cell that one of them enters is ground.
    pub fn keep_out(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.keep_out.push(path.as_ref().to_owned());
        self
    }

    /// Adds a ROS map, in the terrain's map coordinates. No cell that one of its obstacles enters is ground.
    pub fn obstacles(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.obstacles.push(path.as_ref().to_owned());
        self
    }

    /// For a ROS map, whether it is the terrain or holds its obstacles.
    pub fn unknown_cells(mut self, rule: UnknownCells) -> Self {
        self.layers.unknown_cells = Some(rule);
        self
    }

    /// Adds a GeoJSON file of places, chargers and pickups.
    pub fn sites(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.sites.push(path.as_ref().to_owned());
        self
    }

    /// The options, with paths that hold in any folder.
    pub(crate) fn with_absolute_paths(mut self) -> Self {
        let Layers { surfaces, keep_out, obstacles, sites, .. } = &mut self.layers;
        for path in surfaces.file.iter_mut().chain(keep_out).chain(obstacles).chain(sites) {
            *path = crate::io::file::absolute(path);
        }
        self
    }
}

impl TerrainOptions {
    /// The options, with each path as results give it.
    pub(crate) fn with_shown_paths(mut self) -> Self {
        let Layers { keep_out, obstacles, sites, surfaces, .. } = &mut self.layers;
        for path in keep_out.iter_mut().chain(obstacles).chain(sites).chain(&mut surfaces.file) {
            *path = crate::base::names::shown_path(path).into();
        }
        self
    }
}
