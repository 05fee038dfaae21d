//! The methods of `TerrainOptions` that lay something over the heights.

use std::path::{Path, PathBuf};

use super::Overlays;
use super::layer_file::LayerFile;
use crate::import::{SurfacePreset, UnknownCells};
use crate::{LayerKind, TerrainOptions};

impl TerrainOptions {
    /// A raster of classes, which is resampled onto the heights if it says where it lies. It replaces the
    /// whole of a terrain file's `[surface_map]`, so it needs a preset or classes.
    pub fn surface_map(mut self, path: impl AsRef<Path>) -> Self {
        self.overlays.surfaces.file = Some(path.as_ref().to_owned());
        self
    }

    /// Names the surface map's classes as those of a well-known product.
    pub fn surface_preset(mut self, preset: SurfacePreset) -> Self {
        self.overlays.surfaces.preset = Some(preset);
        self
    }

    /// Names one class of the surface map, in place of any other name that it has. `class` is a number, a
    /// colour as `#rrggbb`, `transparent` or `no_data`.
    pub fn surface_class(mut self, class: &str, surface: &str) -> Self {
        self.overlays.surfaces.classes.push((class.trim().to_owned(), surface.trim().to_owned()));
        self
    }

    /// Adds a GeoJSON file of zones. No cell that one of them enters is ground.
    pub fn keep_out(mut self, path: impl AsRef<Path>) -> Self {
        self.overlays.keep_out.push(path.as_ref().to_owned());
        self
    }

    /// Adds a ROS map, in the terrain's map coordinates. No cell that one of its obstacles enters is ground.
    pub fn obstacles(mut self, path: impl AsRef<Path>) -> Self {
        self.overlays.obstacles.push(path.as_ref().to_owned());
        self
    }

    /// For a ROS map, whether it is the terrain or holds its obstacles.
    pub fn unknown_cells(mut self, rule: UnknownCells) -> Self {
        self.overlays.unknown_cells = Some(rule);
        self
    }

    /// Adds a GeoJSON file of places, chargers and pickups.
    pub fn sites(mut self, path: impl AsRef<Path>) -> Self {
        self.overlays.sites.push(path.as_ref().to_owned());
        self
    }

    /// Adds a [layer](crate::Terrain::with_layer) from a raster, whose value under each cell's centre counts.
    pub fn layer(mut self, kind: LayerKind, path: impl AsRef<Path>) -> Self {
        self.overlays.layers.push(LayerFile::new(kind, path.as_ref()));
        self
    }

    /// The penalty for a metre at grade 100 of a ROS map; by default 1. With 0, grades cost nothing.
    pub fn grade_penalty(mut self, penalty: f64) -> Self {
        self.overlays.grade_penalty = Some(penalty);
        self
    }

    /// The options, with paths that hold in any folder.
    pub(crate) fn with_absolute_paths(self) -> Self {
        self.with_paths(crate::io::file::absolute)
    }

    /// The options, with each path as results give it.
    pub(crate) fn with_shown_paths(self) -> Self {
        self.with_paths(|path| crate::base::names::shown_path(path).into())
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let Overlays { surfaces, layers, keep_out, obstacles, sites, .. } = &mut self.overlays;
        let layers = layers.iter_mut().map(|layer| &mut layer.file);
        for path in surfaces.file.iter_mut().chain(layers).chain(keep_out).chain(obstacles).chain(sites) {
            *path = change(path);
        }
        self
    }
}
