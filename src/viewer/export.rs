//! `POST /export`: a route, its schedule, its searches, a mission, a robot or a terrain as a file.

use serde::Deserialize;

use super::answer::{Answer, Refusal, Reply, check_count};
use super::app_state::AppState;
use super::files::{Axis, File};
use super::maps::file_stem;
use super::scene::Scene;
use super::scene_keys::SceneKeys;
use super::trip::TripKeys;
use crate::{Algorithm, Cancel, Picture};

const TOML: &str = "application/toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    trip: Option<TripKeys>,
    format: String,
    profile_axis: Option<Axis>,
    algorithms: Option<Vec<String>>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let scene = request.scene.check(app, cancel)?;
    let no_trip = TripKeys::default();
    let (keys, stem) = (request.trip.as_ref().unwrap_or(&no_trip), file_stem(&scene.map.id));
    match (request.format.as_str(), &request.algorithms) {
        (format, Some(algorithms)) => searches(app, &scene, keys, format, algorithms),
        ("mission", _) => {
            Ok(Answer::new(TOML, keys.mission()?.to_string()).named(&format!("{stem}-mission.toml")))
        }
        ("robot", _) => robot(&scene),
        ("terrain", _) => {
            // A file that could not be read back is refused.
            app.terrain(&scene)?;
            let text = format!("{}{}", scene.map.source.head, scene.edits);
            Ok(Answer::new(TOML, text).named(&scene.map.edited_file()))
        }
        (format, _) if crate::World::extensions().any(|known| known == format) => Err(Refusal::bad(
            "a simulator's world is several files, so the viewer cannot export it. Add `--out` to the command.",
        )),
        (format, _) => {
            let known = File::route_formats().chain(["mission", "robot", "terrain"]);
            let file =
                File::new(scene.map, "route", format, known)?.of_route(request.profile_axis.as_ref())?;
            let trip = keys.to_plan(cancel)?;
            let (report, mesh) =
                app.with_agent(&scene, |agent| Ok((agent.plan(&trip)?, agent.mesh().clone())))?;
            if file.is_picture() {
                file.picture(Picture::of_trip(&mesh, &report).title(keys.title(&scene)?))
            } else {
                file.route(&mesh, report)
            }
        }
    }
}

fn robot(scene: &Scene) -> Reply {
    if scene.robot.is_unlimited() {
        return Err(Refusal::bad("a robot with no limits has no profile. Choose another."));
    }
    let text = scene.robot.to_builder().with_extra_incline(scene.extra_incline_deg).to_toml();
    Ok(Answer::new(TOML, text).named(&format!("{}-robot.toml", file_stem(&scene.profile.id))))
}

fn searches(app: &AppState, scene: &Scene, keys: &TripKeys, format: &str, names: &[String]) -> Reply {
    check_count("algorithms", names.len(), Algorithm::ALL.len())?;
    let file = File::new(scene.map, "searches", format, Picture::EXTENSIONS.into_iter().chain(["json"]))?;
    let algorithms = names.iter().map(|name| name.parse()).collect::<crate::Result<Vec<Algorithm>>>()?;
    let trip = keys.to_plan(scene.cancel)?.watched();
    let comparison = app.with_agent(scene, |agent| agent.compare(&trip, &algorithms))?;
    if file.is_picture() {
        file.picture(Picture::of_comparison(&comparison).title(keys.title(scene)?))
    } else {
        Ok(file.holding(comparison.to_json()))
    }
}
