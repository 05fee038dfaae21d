//! What a terrain holds, as JSON.

use serde_json::{Map, Value, json};

use crate::{Cell, Resource, Robot, Terrain};

/// Why no trip can be planned on a terrain as it was opened.
pub fn refusals(terrain: &Terrain) -> impl Iterator<Item = String> {
    terrain.ambiguities.iter().map(|error| format!("Planning is refused, as {}", error.clone().unplaced()))
}

/// The keys of `hillwise info --json`, with those of the cell `at`.
#[expect(clippy::missing_panics_doc, reason = "a terrain has cells")]
pub fn describe(terrain: &Terrain, at: Option<Cell>) -> Value {
    let [min_height_m, max_height_m] = terrain.height_range_m();
    let first = terrain.cells().next().expect("it has cells");
    let place =
        |(name, Cell { col, row }): (&str, Cell)| (name.to_owned(), json!({ "col": col, "row": row }));
    let resource = |Resource { cell, kind, name, .. }: &Resource| {
        let mut keys = json!({ "kind": kind.name(), "name": name, "col": cell.col, "row": cell.row });
        let (key, amount) = kind.amount();
        keys[key] = json!(amount);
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
        "layers": layer_keys(terrain),
        "places": terrain.places().map(place).collect::<Map<_, _>>(),
        "resources": terrain.resources().iter().map(resource).collect::<Value>(),
        "warnings": terrain.warnings().iter().cloned().chain(refusals(terrain)).collect::<Value>(),
    });
    if let Some(cell) = at {
        let (z, surface) = (terrain.height_m(cell), terrain.surface(cell));
        document["at"] = json!({ "col": cell.col, "row": cell.row, "z": z, "surface": surface });
        for (kind, value) in layer_values(terrain, cell) {
            document["at"][kind] = value;
        }
    }
    document
}

/// Each kind of layer that a terrain has, with its least and its greatest value.
pub fn layer_keys(terrain: &Terrain) -> Value {
    terrain
        .layer_ranges()
        .map(|(kind, [min, max])| json!({ "kind": kind.name(), "min": min, "max": max }))
        .collect()
}

/// A cell's value in each of those.
pub fn layer_values(terrain: &Terrain, cell: Cell) -> Map<String, Value> {
    terrain
        .layer_ranges()
        .map(|(kind, _)| (kind.name().to_owned(), json!(terrain.layer(kind, cell))))
        .collect()
}

/// The limits in force for a robot on each of a terrain's surfaces, with its margin. They are null where it may not
/// stand, and `is_known` is false where its profile has no word on the surface.
pub fn surface_limits(terrain: &Terrain, robot: &Robot) -> Value {
    let keys = |name: &str| {
        let model = robot.surface_model(name).ok();
        let degrees = model.filter(|model| model.passable).map(|model| model.incline.degrees);
        let [climb_deg, descent_deg, side_deg] = [0, 1, 2].map(|index| Some(degrees?[index]));
        json!({
            "name": name, "is_known": robot.check_knows([name]).is_ok(),
            "climb_deg": climb_deg, "descent_deg": descent_deg, "side_deg": side_deg,
        })
    };
    terrain.surface_names().into_iter().map(keys).collect()
}
