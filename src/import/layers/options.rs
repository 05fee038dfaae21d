//! The files and settings of the overlays, from a terrain's file, an experiment's, or a caller.

use std::path::{Path, PathBuf};

use super::SurfacePreset;
use super::surfaces::SurfaceOptions;
use crate::base::names::named;
use crate::io::document::Table;
use crate::{Result, TerrainOptions};

/// What becomes of the cells that a ROS map does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownCells {
    /// They are not ground. This is the default.
    Blocked,
    /// They are ground.
    Free,
}

named!(UnknownCells, "rule for unknown cells", { Blocked => "blocked", Free => "free" });

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlays {
    pub(super) surfaces: SurfaceOptions,
    pub(super) keep_out: Vec<PathBuf>,
    pub(super) obstacles: Vec<PathBuf>,
    pub(super) sites: Vec<PathBuf>,
    pub unknown_cells: Option<UnknownCells>,
}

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

    /// The same, with paths that hold in any folder.
    #[cfg(feature = "cli")]
    pub(crate) fn with_absolute_paths(mut self) -> Self {
        let Overlays { surfaces, keep_out, obstacles, sites, .. } = &mut self.layers;
        for path in surfaces.file.iter_mut().chain(keep_out).chain(obstacles).chain(sites) {
            *path = crate::import::terrain_edits::absolute(path);
        }
        self
    }
}

impl Overlays {
    pub const KEYS: [&str; 5] = ["surface_map", "keep_out", "obstacles", "unknown_cells", "sites"];

    pub fn from_table(root: &Table, folder: &Path) -> Result<Self> {
        let files = |key| {
            let listed = root.get(key).map(|value| value.as_list().unwrap_or_else(|| vec![value]));
            listed.iter().flatten().map(|value| value.file(folder)).collect::<Result<_>>()
        };
        let surfaces =
            root.get("surface_map").map(|value| SurfaceOptions::from_table(&value.table()?, folder));
        let rule = root.get("unknown_cells");
        Ok(Self {
            surfaces: surfaces.transpose()?.unwrap_or_default(),
            keep_out: files("keep_out")?,
            obstacles: files("obstacles")?,
            sites: files("sites")?,
            unknown_cells: rule
                .map(|rule| rule.text()?.parse().map_err(|error| rule.place(error)))
                .transpose()?,
        })
    }

    /// These, and where they are silent, the other's. Lists of files are joined, so that no zone is lost.
    pub fn or(&self, other: &Self) -> Self {
        let both = |own: &[PathBuf], others: &[PathBuf]| {
            let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
            let is_new = |path: &&PathBuf| !others.iter().any(|other| real(other) == real(path));
            others.iter().chain(own.iter().filter(is_new)).cloned().collect()
        };
        Self {
            surfaces: self.surfaces.or(&other.surfaces),
            keep_out: both(&self.keep_out, &other.keep_out),
            obstacles: both(&self.obstacles, &other.obstacles),
            sites: both(&self.sites, &other.sites),
            unknown_cells: self.unknown_cells.or(other.unknown_cells),
        }
    }

    /// Each key that is set, with its value in TOML.
    #[cfg(feature = "batch")]
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let SurfaceOptions { file, preset, classes, .. } = &self.surfaces;
        let path = |path: &PathBuf| quoted(&path.to_string_lossy());
        let paths = |paths: &[PathBuf]| {
            (!paths.is_empty())
                .then(|| format!("[{}]", paths.iter().map(path).collect::<Vec<_>>().join(", ")))
        };
        let classes: std::collections::BTreeMap<_, _> = classes.iter().cloned().collect();
        let classes: Vec<_> = classes
            .iter()
            .map(|(class, surface)| format!("{} = {}", quoted(class), quoted(surface)))
            .collect();
        [
            ("keep_out", paths(&self.keep_out)),
            ("obstacles", paths(&self.obstacles)),
            ("sites", paths(&self.sites)),
            ("surface_map.file", file.as_ref().map(path)),
            ("surface_map.preset", preset.map(|preset| quoted(preset.name()))),
            ("surface_map.classes", (!classes.is_empty()).then(|| format!("{{ {} }}", classes.join(", ")))),
            ("unknown_cells", self.unknown_cells.map(|rule| quoted(rule.name()))),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
    }
}

#[cfg(feature = "batch")]
impl TerrainOptions {
    /// The same options with each path as results give it.
    pub(crate) fn with_shown_paths(mut self) -> Self {
        let Overlays { keep_out, obstacles, sites, surfaces, .. } = &mut self.layers;
        for path in keep_out.iter_mut().chain(obstacles).chain(sites).chain(&mut surfaces.file) {
            *path = crate::base::names::shown_path(path).into();
        }
        self
    }
}
