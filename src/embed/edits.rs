//! Changes to a terrain, as the text of a terrain file that builds on it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::import::layers;
use crate::io::document::{Document, quoted};
use crate::{Error, Result, Terrain, TerrainOptions};

/// One thing that is put on a terrain, or taken off it. `at` is a position.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the keys of a terrain file")]
pub enum Edit {
    /// With no power, charging takes no time.
    Charger {
        at: String,
        power_w: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// A pickup of so much energy.
    Pickup {
        at: String,
        energy_wh: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// Takes away the charger or the pickup that is there.
    None { at: String },
    /// With no radius, it closes one cell.
    Obstacle { at: String, radius_m: Option<f64> },
}

/// The tables that make these edits.
pub fn tables(edits: &[Edit]) -> String {
    let table = |edit: &Edit| {
        let resource = |kind: &str| format!("[[resources]]\nkind = \"{kind}\"");
        let (head, at, name, key, amount) = match edit {
            Edit::Charger { at, power_w, name } => (resource("charger"), at, name, "power_w", *power_w),
            Edit::Pickup { at, energy_wh, name } => {
                (resource("pickup"), at, name, "energy_wh", Some(*energy_wh))
            }
            Edit::None { at } => (resource("none"), at, &None, "", None),
            Edit::Obstacle { at, radius_m } => ("[[blocks]]".to_owned(), at, &None, "radius_m", *radius_m),
        };
        let name = name.as_ref().map(|name| format!("name = {}\n", quoted(name))).unwrap_or_default();
        let amount = amount.map(|amount| format!("{key} = {amount:?}\n")).unwrap_or_default();
        format!("\n{head}\nat = {}\n{name}{amount}", quoted(at))
    };
    edits.iter().map(table).collect()
}

/// The keys that open these files with these options from any folder. They come above the [`tables`].
pub fn head_anywhere(paths: &[PathBuf], options: TerrainOptions) -> String {
    let paths: Vec<_> = paths.iter().map(|path| crate::io::file::absolute(path)).collect();
    head(&paths, &options.with_absolute_paths())
}

/// The keys that open these files with these options, with each path as it is given.
pub fn head(paths: &[PathBuf], options: &TerrainOptions) -> String {
    let names: Vec<_> = paths.iter().map(|path| quoted(&path.to_string_lossy())).collect();
    let heightmap = if let [one] = &names[..] { one.clone() } else { format!("[{}]", names.join(", ")) };
    let settings = [("heightmap", heightmap)].into_iter().chain(options.settings());
    settings.flat_map(|(key, value)| [key.to_owned(), format!(" = {value}\n")]).collect()
}

impl Terrain {
    /// The terrain that a file of these [`tables`] makes of this one.
    ///
    /// # Errors
    /// If an edit is off the map or out of range.
    pub fn edited(&self, tables: &str) -> Result<Self> {
        let amended =
            Document::parse(tables).and_then(|document| layers::amend(self.clone(), &document.root()));
        amended.map_err(Error::unplaced)
    }
}
