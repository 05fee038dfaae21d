//! `hillwise info`: what a terrain holds, as Hillwise reads it.

use clap::Args;
use serde_json::{Map, Value, json};

use super::terrain::TerrainArgs;
use super::{Result, Status, console, values};
use crate::{Cell, Position, Resource, ResourceKind, Terrain};

const EXAMPLES: &str = "\
Examples:
  hillwise info terrain/jacksboro.toml --at summit
  hillwise info valley.png --cell-size 30 --height-range -400,850 --json";

/// The most places, and the most resources, that the summary lists.
const MOST_LISTED: usize = 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    /// Also describe the cell at COL,ROW, map:X,Y or a named place
    #[arg(long, value_name = "POSITION", value_parser = values::position, allow_hyphen_values = true)]
    at: Option<Position>,

    /// Print the result as JSON, in place of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    terrain: TerrainArgs,
}

impl Info {
    pub fn run(&self) -> Result<Status> {
        let terrain = self.terrain.open()?;
        refusals(&terrain).for_each(console::warn);
        let at = self.at.as_ref().map(|at| terrain.locate(at)).transpose()?;
        console::print(&if self.json {
            format!("{:#}", document(&terrain, at))
        } else {
            format!("{}\n{}", self.terrain.files(), summary(&terrain, at))
        })?;
        Ok(Status::Done)
    }
}

/// Why no trip can be planned on a terrain as it was opened.
fn refusals(terrain: &Terrain) -> impl Iterator<Item = String> {
    terrain.ambiguities.iter().map(|error| format!("Planning is refused, as {}", error.clone().unplaced()))
}

pub fn document(terrain: &Terrain, at: Option<Cell>) -> Value {
    let [min_height_m, max_height_m] = terrain.height_range_m();
    let first = terrain.cells().next().expect("it has cells");
    let place =
        |(name, Cell { col, row }): (&str, Cell)| (name.to_owned(), json!({ "col": col, "row": row }));
    let resource = |Resource { cell, kind, name, .. }: &Resource| {
        let mut keys = json!({ "kind": kind.name(), "name": name, "col": cell.col, "row": cell.row });
        match kind {
            ResourceKind::Charger { power_w, .. } => keys["power_w"] = json!(power_w),
            ResourceKind::Pickup { energy_wh, .. } => keys["energy_wh"] = json!(energy_wh),
        }
        keys
    };
    let mut document = json!({
        "cols": terrain.cols(),
        "rows": terrain.rows(),
        "cell_size_m": terrain.cell_size_m(),
        "min_height_m": min_height_m,
        "max_height_m": max_height_m,
        "no_data_cells": terrain.no_data_cells(),
        "crs": terrain.crs(),
        "first_cell": { "col": first.col, "row": first.row },
        "first_centre": terrain.centre(first),
        "resample": terrain.resample(),
        "gravity_mps2": terrain.gravity_mps2(),
        "surfaces": terrain.surface_names(),
        "places": terrain.places().map(place).collect::<Map<_, _>>(),
        "resources": terrain.resources().iter().map(resource).collect::<Value>(),
        "warnings": terrain.warnings().iter().cloned().chain(refusals(terrain)).collect::<Value>(),
    });
    if let Some(cell) = at {
        let (z, surface) = (terrain.height_m(cell), terrain.surface(cell));
        document["at"] = json!({ "col": cell.col, "row": cell.row, "z": z, "surface": surface });
    }
    document
}

fn summary(terrain: &Terrain, at: Option<Cell>) -> String {
    let (cols, rows, [east_m, north_m]) = (terrain.cols(), terrain.rows(), terrain.cell_size_m());
    let [low, high] = terrain.height_range_m().map(short);
    let extent = size([f64::from(cols) * east_m, f64::from(rows) * north_m]);
    let mut lines = vec![
        ("size", format!("{cols} columns × {rows} rows, {extent}")),
        ("cell", size([east_m, north_m])),
        ("heights", format!("{low} to {high} m")),
        ("gravity", format!("{} m/s²", terrain.gravity_mps2())),
        ("surfaces", terrain.surface_names().join(", ")),
    ];
    lines.extend(terrain.crs().map(|crs| ("crs", crs.to_owned())));
    let first = terrain.cells().next().expect("it has cells");
    let [x, y] = terrain.centre(first).map(|at| (at * 1e7).round() / 1e7);
    lines.push(("first", format!("cell {first}, with its centre at map:{x},{y}")));
    if terrain.no_data_cells() > 0 {
        let all = u64::from(cols) * u64::from(rows);
        lines.push(("no ground", format!("{} of {all} cells", terrain.no_data_cells())));
    }
    lines.extend(listed("place", terrain.places().map(|(name, cell)| format!("{name} at {cell}")).collect()));
    lines.extend(listed("resource", terrain.resources().iter().map(describe).collect()));
    lines.extend(at.map(|cell| match terrain.height_m(cell).zip(terrain.surface(cell)) {
        Some((z, surface)) => ("at", format!("{cell}: {} m high, {surface}", short(z))),
        None => ("at", format!("{cell}: no ground")),
    }));
    lines.iter().map(|(label, text)| format!("  {label:<9} {text}")).collect::<Vec<_>>().join("\n")
}

fn listed(label: &str, items: Vec<String>) -> impl Iterator<Item = (&str, String)> {
    let rest = (items.len() > MOST_LISTED)
        .then(|| ("", format!("and {} more; --json lists all", items.len() - MOST_LISTED)));
    items.into_iter().take(MOST_LISTED).map(move |item| (label, item)).chain(rest)
}

fn describe(resource: &Resource) -> String {
    let name = resource.name.as_ref().map_or_else(String::new, |name| format!(" {name:?}"));
    let amount = match resource.kind {
        ResourceKind::Charger { power_w: Some(power_w), .. } => format!(": {power_w} W"),
        ResourceKind::Pickup { energy_wh, .. } => format!(": {energy_wh} Wh"),
        _ => String::new(),
    };
    format!("{}{name} at {}{amount}", resource.kind.name(), resource.cell)
}

fn size([east_m, north_m]: [f64; 2]) -> String {
    let (scale, unit) = if east_m.min(north_m) < 1000.0 { (1.0, "m") } else { (1000.0, "km") };
    format!("{} × {} {unit}", short(east_m / scale), short(north_m / scale))
}

/// Two decimals, or six below 1, with no zeros at the end.
fn short(value: f64) -> String {
    let scale = if value.abs() < 1.0 { 1e6 } else { 100.0 };
    ((value * scale).round() / scale + 0.0).to_string()
}
