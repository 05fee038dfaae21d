//! Placed chargers as text, as JSON and as a terrain file.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::route_json::{Document, UnservedKeys};
use super::summary;
use crate::io::document::quoted;
use crate::io::file;
use crate::{Resource, Result, SitingReport};

/// The promised keys.
#[derive(Serialize)]
struct Keys<'a> {
    outcome: &'a str,
    reason: &'a str,
    chargers: Vec<ChargerKeys<'a>>,
    lower_bound: usize,
    unserved: Vec<UnservedKeys<'a>>,
    blocked_cells: usize,
    plan: Option<Document<'a>>,
}

#[derive(Serialize)]
struct ChargerKeys<'a> {
    name: Option<&'a str>,
    col: u32,
    row: u32,
    x: f64,
    y: f64,
    lon: Option<f64>,
    lat: Option<f64>,
    power_w: Option<f64>,
}

impl SitingReport {
    /// The report as `hillwise site --json` prints it.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let terrain = self.mesh.terrain();
        let chargers = self.chargers.iter().map(|Resource { cell, kind, name }| {
            let [x, y] = terrain.centre(*cell);
            let [lon, lat] = terrain.lon_lat([x, y]).map_or([None; 2], |degrees| degrees.map(Some));
            ChargerKeys {
                name: name.as_deref(),
                col: cell.col,
                row: cell.row,
                x,
                y,
                lon,
                lat,
                power_w: kind.amount().1,
            }
        });
        let keys = Keys {
            outcome: self.outcome.name(),
            reason: &self.reason,
            chargers: chargers.collect(),
            lower_bound: self.lower_bound,
            unserved: self.unserved.iter().map(Into::into).collect(),
            blocked_cells: self.blocked_cells,
            plan: self.plan.as_ref().map(Document::of),
        };
        serde_json::to_string_pretty(&keys).expect("every key is text") + "\n"
    }

    /// The new chargers as `[[resources]]` tables, to add to a terrain's file.
    pub fn to_toml(&self) -> String {
        let table = |Resource { cell, kind, name }: &Resource| {
            let name = name.as_deref().map(|name| format!("name = {}\n", quoted(name))).unwrap_or_default();
            let power = kind.amount().1.map(|power_w| format!("power_w = {power_w:?}\n")).unwrap_or_default();
            format!("\n[[resources]]\nkind = \"charger\"\n{name}at = \"{cell}\"\n{power}")
        };
        self.chargers.iter().map(table).collect()
    }

    /// Writes [`SitingReport::to_json`] to a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_json(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write_atomically(path.as_ref(), |out| out.write_all(self.to_json().as_bytes()))
    }

    /// Writes a terrain file: `head`, the lines that name the terrain that it builds on, and then the new chargers.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_terrain(&self, path: impl AsRef<Path>, head: &str) -> Result<()> {
        file::write_atomically(path.as_ref(), |out| write!(out, "{head}{}", self.to_toml()))
    }
}

/// The reason, then the chargers. The layout is for people and may change.
impl fmt::Display for SitingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chargers = self
            .chargers
            .iter()
            .map(|it| ("place", format!("{} at {}", it.name.as_deref().unwrap_or_default(), it.cell)));
        let unserved = self
            .unserved
            .iter()
            .map(|it| ("unserved", format!("{}, at {}. {}", it.name, it.cell, it.reason)));
        let blocked = (self.blocked_cells > 0).then(|| {
            ("left out", format!("{} cells, to which no allowed route leads and back", self.blocked_cells))
        });
        let plan = self.plan.as_ref().map(|plan| ("plan", plan.reason.clone()));
        summary::write(
            f,
            &self.reason,
            &chargers.chain(unserved).chain(blocked).chain(plan).collect::<Vec<_>>(),
        )
    }
}
