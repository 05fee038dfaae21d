//! `POST /plan`: a route, and what would mend a failure.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Reply};
use super::app_state::AppState;
use super::command::Line;
use super::scene::Scene;
use super::scene_keys::SceneKeys;
use super::trip::TripKeys;
use crate::embed::edits::Edit;
use crate::{Cancel, Cell, Change, Remedy};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    trip: TripKeys,
    watch: Option<bool>,
    /// False for the verdict alone.
    remedies: Option<bool>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let scene = request.scene.check(app, cancel)?;
    let trip = if request.remedies == Some(false) {
        request.trip.unexplained(cancel)?
    } else {
        request.trip.to_plan(cancel)?
    };
    let is_watched = request.watch == Some(true);
    let trip = if is_watched { trip.watched() } else { trip };
    let (report, taken, mesh) = app.with_agent(&scene, |agent| {
        let began = Instant::now();
        Ok((agent.plan(&trip)?, began.elapsed(), agent.mesh().clone()))
    })?;
    // The map's own warnings are given with the map.
    let of_edits = mesh.terrain().warnings().iter().skip(scene.map.terrain.warnings().len()).cloned();
    let mut rest = json!({
        "plan_ms": taken.as_secs_f64() * 1000.0,
        "robot": scene.robot_keys(),
        "warnings": of_edits.chain(mesh.warnings()).collect::<Value>(),

        "remedies": report.needs.remedies().map(|remedy| remedy_keys(remedy, &scene, &request.scene)).collect::<Value>(),
    });
    if is_watched {
        let last = report.explored.len().saturating_sub(1).max(1) as f64;
        let cells = report.explored.iter().enumerate();
        let shares =
            cells.filter_map(|(turn, &cell)| Some((mesh.terrain().index(cell)?, turn as f64 / last)));
        rest["explored"] = report.explored.len().into();
        rest["compare_command"] = Line::compare(&scene, &request.trip)?.text().into();
        rest["field"] = app.fields.keep(scene.map, shares, cancel).into();
    }
    Ok(Answer::report("report", &report.to_json(), &Line::plan(&scene, &request.trip)?.beside(rest)))
}

fn remedy_keys(remedy: Remedy, scene: &Scene, given: &SceneKeys) -> Value {
    let Change { moves, set, extra_incline_deg, charger } =
        remedy.change(&scene.robot, scene.extra_incline_deg);
    let with_charger = |cell: Cell| {
        let new = Edit::Charger { at: cell.to_string(), power_w: None, name: None };
        json!(given.edits.iter().flatten().chain([&new]).collect::<Vec<_>>())
    };
    let keys = [
        charger.map(|cell| ("edits", with_charger(cell))),
        moves.map(|moves| ("moves", json!(moves.count()))),
        (!set.is_empty()).then(|| ("set", set.into_iter().collect())),
        extra_incline_deg.map(|deg| ("extra_incline_deg", json!(deg))),
    ];
    let keys: Value = keys.into_iter().flatten().collect();
    json!({ "text": remedy.to_string(), "scene": keys })
}
