//! The routes that describe what is served: all of it, one map, and one cell.

use serde_json::{Value, json};

use super::answer::{Answer, Refusal, Reply, cell_keys};
use super::app_state::AppState;

use super::{Map, Profile};
use crate::embed::{TILE_CELLS, cell_slope_deg, layer_keys, layer_values};
use crate::{Algorithm, Cell, Objective, Picture, Report, Resource, Terrain};

pub(super) fn index(app: &AppState) -> Answer {
    Answer::json(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "maps": app.maps.iter().map(|map| json!({ "id": map.id, "name": map.id })).collect::<Value>(),
        "algorithms": Algorithm::ALL.iter().map(|algorithm| algorithm.name()).collect::<Value>(),
        "objectives": Objective::ALL.iter().map(|objective| objective.name()).collect::<Value>(),
        "trip_options": crate::TripOptions::default().values().map(option_keys).collect::<Value>(),
        "robots": app.profiles.iter().map(profile_keys).collect::<Value>(),
    }))
}

fn option_keys((spec, usual): (&crate::OptionSpec, Option<crate::OptionValue>)) -> Value {
    json!({ "key": spec.key, "group": spec.group, "help": spec.help.trim(), "kind": spec.kind, "default": usual })
}

fn profile_keys(Profile { id, name, robot, is_given, .. }: &Profile) -> Value {
    let limited = |number: f64| (!robot.is_unlimited()).then_some(number);
    let [climb_deg, descent_deg, side_deg] = robot.incline_deg().map(limited);
    json!({
        "id": id,
        "name": name,
        "is_given": is_given,
        "capacity_wh": limited(robot.capacity_wh()),
        "start_wh": limited(robot.start_wh()),
        "reserve_wh": limited(robot.reserve_wh()),
        "climb_deg": climb_deg,
        "descent_deg": descent_deg,
        "side_deg": side_deg,
    })
}

/// `terrain` is the map's own, or its belief.
pub(super) fn map(map: &Map, terrain: &Terrain) -> Answer {
    let surfaces = terrain.surface_names().into_iter().zip(crate::embed::surface_colours(terrain));
    let surface = |(name, colour)| json!({ "name": name, "colour": colour, "weight": terrain.weight(name) });
    let place = |(name, cell): (&str, Cell)| json!({ "name": name, "col": cell.col, "row": cell.row });
    let refusals =
        Report::extensions().map(|format| (format, Report::check_extension(format, terrain).err()));
    let formats = refusals.chain(Picture::EXTENSIONS.map(|format| (format, None))).map(
        |(format, refusal)| json!({ "format": format, "refusal": refusal.map(|error| error.to_string()) }),
    );
    Answer::json(&json!({
        "id": map.id,
        "name": map.id,
        "cols": terrain.cols(),
        "rows": terrain.rows(),
        "first_cell": terrain.cells().next().map(cell_keys),
        "resample": terrain.resample(),
        "cell_size_m": terrain.cell_size_m(),
        "min_height_m": terrain.height_range_m()[0],
        "max_height_m": terrain.height_range_m()[1],
        "crs": terrain.crs(),
        "is_grid": terrain.is_symbolic(),
        "is_weighted": terrain.is_weighted(),
        "is_city": map.city.is_some(),
        "has_belief": map.belief.is_some(),
        "scenario_robots": map.fleet.as_ref().map(|fleet| fleet.trips().count()),
        "tile_cells": TILE_CELLS,
        "surfaces": surfaces.map(surface).collect::<Value>(),
        "layers": layer_keys(terrain),
        "places": terrain.places().map(place).collect::<Value>(),
        "resources": terrain.resources().iter().map(resource_keys).collect::<Value>(),
        "formats": formats.collect::<Value>(),
        "warnings": terrain.warnings(),
        "suggested": map.suggested.to_json(),
    }))
}

fn resource_keys(Resource { cell, kind, name, .. }: &Resource) -> Value {
    let mut keys = json!({ "kind": kind.name(), "name": name, "col": cell.col, "row": cell.row, "power_w": null, "energy_wh": null });
    let (key, amount) = kind.amount();
    keys[key] = json!(amount);
    keys
}

pub(super) fn cell(terrain: &Terrain, cell: Cell) -> Reply {
    let cell = terrain.locate(&cell.into()).map_err(Refusal::not_found)?;
    let ([x, y], z) = (terrain.centre(cell), terrain.height_m(cell));
    let lon_lat = terrain.lon_lat([x, y]);
    Ok(Answer::json(&json!({
        "col": cell.col,
        "row": cell.row,
        "x": x,
        "y": y,
        "lon": lon_lat.map(|[lon, _]| lon),
        "lat": lon_lat.map(|[_, lat]| lat),
        "z": z,
        "slope_deg": cell_slope_deg(terrain, cell),
        "surface": terrain.surface(cell),
        "layers": layer_values(terrain, cell),
    })))
}
