//! `POST /reach`: all the ground that a robot can get to.

use serde::Deserialize;
use serde_json::json;

use super::answer::{Answer, Reply};
use super::app_state::AppState;
use super::scene_keys::SceneKeys;
use super::trip;
use crate::{Cancel, Finish, Position};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    from: String,
    from_heading_deg: Option<f64>,
    #[serde(rename = "return")]
    returns: Option<bool>,
    time_limit_s: Option<f64>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let (scene, from) = (request.scene.check(app, cancel)?, request.from.parse::<Position>()?);
    let finish = if request.returns == Some(true) { Finish::AtStart } else { Finish::AtGoal };
    let limits = trip::limits(request.time_limit_s, cancel)?;
    let reach =
        app.with_agent(&scene, |agent| agent.reach_facing(from, request.from_heading_deg, finish, &limits))?;
    let values_wh = || {
        scene.map.terrain.cells().enumerate().filter_map(|(index, cell)| Some((index, reach.value_wh(cell)?)))
    };
    let most_wh = (!scene.robot.is_unlimited()).then(|| values_wh().map(|(_, wh)| wh).fold(0.0, f64::max));
    let share = |wh: f64| most_wh.filter(|&most_wh| most_wh > 0.0).map_or(1.0, |most_wh| wh / most_wh);
    let field = app.fields.keep(scene.map, values_wh().map(|(index, wh)| (index, share(wh))), cancel);
    Ok(Answer::report("reach", &reach.to_json(), &json!({ "field": field, "most_wh": most_wh })))
}
