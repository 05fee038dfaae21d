//! `hillwise info`: what a terrain holds, as Hillwise reads it.

use clap::Args;

use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::{console, outputs, values};
use crate::embed::{describe, refusals};
use crate::{Cell, Position, Resource, Terrain, World};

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

    /// Also write the terrain as a .world for Gazebo or an .xml for MuJoCo; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<std::path::PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    terrain: TerrainArgs,
}

impl Info {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> = World::extensions().collect();
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        let terrain = self.terrain.open()?;
        refusals(&terrain).for_each(console::warn);
        let at = self.at.as_ref().map(|at| terrain.locate(at)).transpose()?;
        console::print(&if self.json {
            format!("{:#}", describe(&terrain, at))
        } else {
            format!("{}\n{}", self.terrain.files(), summary(&terrain, at))
        })?;
        self.out.iter().try_for_each(|path| outputs::save_world(World::of(&terrain), path, ""))?;
        Ok(Status::Done)
    }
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
    lines.extend(
        terrain
            .layer_ranges()
            .map(|(kind, [low, high])| ("layer", format!("{kind}, {} to {}", short(low), short(high)))),
    );
    let first = terrain.cells().next().expect("it has cells");
    let [x, y] = terrain.centre(first).map(|at| (at * 1e7).round() / 1e7);
    lines.push(("first", format!("cell {first}, with its centre at map:{x},{y}")));
    if terrain.no_data_cells() > 0 {
        let all = u64::from(cols) * u64::from(rows);
        lines.push(("no ground", format!("{} of {all} cells", terrain.no_data_cells())));
    }
    lines.extend(listed("place", terrain.places().map(|(name, cell)| format!("{name} at {cell}")).collect()));
    lines.extend(listed("resource", terrain.resources().iter().map(resource_line).collect()));
    lines.extend(at.map(|cell| match terrain.height_m(cell).zip(terrain.surface(cell)) {
        Some((z, surface)) => {
            let value = |(kind, _)| Some(format!(", {kind} {}", short(terrain.layer(kind, cell)?)));
            let values: String = terrain.layer_ranges().filter_map(value).collect();
            ("at", format!("{cell}: {} m high, {surface}{values}", short(z)))
        }
        None => ("at", format!("{cell}: no ground")),
    }));
    lines.iter().map(|(label, text)| format!("  {label:<9} {text}")).collect::<Vec<_>>().join("\n")
}

fn listed(label: &str, items: Vec<String>) -> impl Iterator<Item = (&str, String)> {
    let rest = (items.len() > MOST_LISTED)
        .then(|| ("", format!("and {} more; --json lists all", items.len() - MOST_LISTED)));
    items.into_iter().take(MOST_LISTED).map(move |item| (label, item)).chain(rest)
}

fn resource_line(resource: &Resource) -> String {
    let name = resource.name.as_ref().map_or_else(String::new, |name| format!(" {name:?}"));
    let (key, amount) = resource.kind.amount();
    let unit = if key.ends_with("_wh") { "Wh" } else { "W" };
    let amount = amount.map(|amount| format!(": {amount} {unit}")).unwrap_or_default();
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
