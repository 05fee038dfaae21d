//! The files and settings of what lies over the heights, from a terrain's file, an experiment's, or a caller.

use std::path::{Path, PathBuf};

use super::layer_file::{LayerFile, check_grade_penalty};
use super::surfaces::options::SurfaceOptions;
use crate::Result;
use crate::base::names::named;
use crate::io::document::Table;

/// What becomes of the cells that a ROS map does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownCells {
    /// Unknown cells are not ground. This is the default.
    Blocked,
    /// Unknown cells are ground.
    Free,
}

named!(UnknownCells, "rule for unknown cells", { Blocked => "blocked", Free => "free" });

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlays {
    pub(super) surfaces: SurfaceOptions,
    pub(super) layers: Vec<LayerFile>,
    /// The penalty for a metre at grade 100 of a ROS map.
    pub(super) grade_penalty: Option<f64>,
    pub(super) keep_out: Vec<PathBuf>,
    pub(super) obstacles: Vec<PathBuf>,
    pub(super) sites: Vec<PathBuf>,
    pub unknown_cells: Option<UnknownCells>,
}

impl Overlays {
    pub fn from_table(root: &Table, folder: &Path) -> Result<Self> {
        let files = |key| {
            let listed = root.get(key).map(|value| value.as_list().unwrap_or_else(|| vec![value]));
            listed.iter().flatten().map(|value| value.file(folder)).collect::<Result<_>>()
        };
        let surfaces =
            root.get("surface_map").map(|value| SurfaceOptions::from_table(&value.table()?, folder));
        let rule = root.get("unknown_cells");
        let layers = root.get("layers").map(|value| value.tables()).transpose()?.unwrap_or_default();
        Ok(Self {
            layers: layers.iter().map(|table| LayerFile::from_table(table, folder)).collect::<Result<_>>()?,
            grade_penalty: root.get("grade_penalty").map(|value| value.number()).transpose()?,
            surfaces: surfaces.transpose()?.unwrap_or_default(),
            keep_out: files("keep_out")?,
            obstacles: files("obstacles")?,
            sites: files("sites")?,
            unknown_cells: rule
                .map(|rule| rule.text()?.parse().map_err(|error| rule.place(error)))
                .transpose()?,
        })
    }

    /// Whether they may make some ground cheaper than other.
    pub fn has_costs(&self) -> bool {
        self.surfaces.file.is_some()
            || self.surfaces.is_typed
            || !self.layers.is_empty()
            || !self.obstacles.is_empty()
    }

    pub fn check(&self) -> Result<()> {
        self.grade_penalty.into_iter().try_for_each(check_grade_penalty)
    }

    /// These, and where they are silent, the other's. Lists of files are joined, so that no zone is lost.
    pub fn or(&self, other: &Self) -> Self {
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        let is_kept = |old: &&LayerFile| {
            !self.layers.iter().any(|new| new.kind == old.kind && real(&new.file) == real(&old.file))
        };
        let both = |own: &[PathBuf], others: &[PathBuf]| {
            let is_new = |path: &&PathBuf| !others.iter().any(|other| real(other) == real(path));
            others.iter().chain(own.iter().filter(is_new)).cloned().collect()
        };
        Self {
            surfaces: self.surfaces.or(&other.surfaces),
            layers: other.layers.iter().filter(is_kept).chain(&self.layers).cloned().collect(),
            grade_penalty: self.grade_penalty.or(other.grade_penalty),
            keep_out: both(&self.keep_out, &other.keep_out),
            obstacles: both(&self.obstacles, &other.obstacles),
            sites: both(&self.sites, &other.sites),
            unknown_cells: self.unknown_cells.or(other.unknown_cells),
        }
    }

    /// Each key that is set, with its value in TOML.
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
        let layers: Vec<_> = self.layers.iter().map(LayerFile::to_toml).collect();
        [
            ("layers", (!layers.is_empty()).then(|| format!("[{}]", layers.join(", ")))),
            ("grade_penalty", self.grade_penalty.map(|penalty| format!("{penalty:?}"))),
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
