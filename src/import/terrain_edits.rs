//! Changes to a terrain, as the text of a terrain file that builds on it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{TerrainOptions, layers};
use crate::io::document::{Document, quoted};
use crate::{Error, Result, Terrain};

/// One thing that is put on a terrain. `at` is a position.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Edit {
    Charger { at: String, power_w: Option<f64> },
    Pickup { at: String, energy_wh: f64 },
    Obstacle { at: String, radius_m: Option<f64> },
}

/// The tables that make these edits.
pub(crate) fn tables(edits: &[Edit]) -> String {
    let table = |edit: &Edit| {
        let (head, at, key, amount) = match *edit {
            Edit::Charger { ref at, power_w } => {
                ("[[resources]]\nkind = \"charger\"", at, "power_w", power_w)
            }
            Edit::Pickup { ref at, energy_wh } => {
                ("[[resources]]\nkind = \"pickup\"", at, "energy_wh", Some(energy_wh))
            }
            Edit::Obstacle { ref at, radius_m } => ("[[blocks]]", at, "radius_m", radius_m),
        };
        let amount = amount.map(|amount| format!("{key} = {amount:?}\n")).unwrap_or_default();
        format!("\n{head}\nat = {}\n{amount}", quoted(at))
    };
    edits.iter().map(table).collect()
}

/// The keys that open these files with these options. They come above the [`tables`].
pub(crate) fn head(paths: &[PathBuf], options: &TerrainOptions) -> String {
    let names: Vec<_> = paths.iter().map(|path| quoted(&path.to_string_lossy())).collect();
    let heightmap = if let [one] = &names[..] { one.clone() } else { format!("[{}]", names.join(", ")) };
    let settings = [("heightmap", heightmap)].into_iter().chain(options.settings());
    settings.flat_map(|(key, value)| [key.to_owned(), format!(" = {value}\n")]).collect()
}

/// A path that holds in any folder.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl Terrain {
    /// The terrain that a file of these [`tables`] makes of this one.
    pub(crate) fn edited(&self, tables: &str) -> Result<Self> {
        let amended =
            Document::parse(tables).and_then(|document| layers::amend(self.clone(), &document.root()));
        amended.map_err(Error::unplaced)
    }
}
