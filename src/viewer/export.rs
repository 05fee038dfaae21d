//! `POST /export`: a route, its schedule, a mission, a robot or a terrain as a file.

use serde::Deserialize;

use super::answer::{Answer, JSON, Refusal, Reply};
use super::app_state::AppState;
use super::maps::file_stem;
use super::scene::Scene;
use super::scene_keys::SceneKeys;
use super::trip::TripKeys;
use crate::{Cancel, Error, Handoff, Picture, Report};

pub(super) const PICTURE: &str = "png";
const SCHEDULE: &str = "schedule";
const CSV: &str = "text/csv; charset=utf-8";
const TOML: &str = "application/toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    trip: Option<TripKeys>,
    format: String,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let scene = request.scene.check(app, cancel)?;
    let no_trip = TripKeys::default();
    let (trip, stem) = (request.trip.as_ref().unwrap_or(&no_trip), file_stem(&scene.map.id));
    match request.format.as_str() {
        "mission" => {
            Ok(Answer::new(TOML, trip.mission()?.to_string()).named(&format!("{stem}-mission.toml")))
        }
        SCHEDULE => {
            let trip = trip.to_plan(cancel)?;
            let report = app.with_agent(&scene, |agent| agent.plan(&trip))?;
            Ok(Answer::new(CSV, report.schedule_csv()).named(&format!("{stem}-schedule.csv")))
        }
        "robot" => robot(&scene),
        "terrain" => {
            // A file that could not be read back is refused.
            app.terrain(&scene)?;
            let text = format!("{}{}", scene.map.source.head, scene.edits);
            Ok(Answer::new(TOML, text).named(&scene.map.edited_file()))
        }
        format if format == PICTURE || Report::extensions().any(|known| known == format) => {
            route(app, &scene, trip, format, cancel)
        }
        format if crate::World::extensions().any(|known| known == format) => Err(Refusal::bad(
            "a simulator's world is several files, so the viewer cannot export it. Add `--out` to the command.",
        )),
        format => {
            let (format, known) = (
                format!("{format:.40}"),
                Report::extensions().chain([PICTURE, SCHEDULE, "mission", "robot", "terrain"]),
            );
            Err(Error::input(format!("there is no format `{format}`")).suggest(&format, known).into())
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

fn route(app: &AppState, scene: &Scene, keys: &TripKeys, format: &str, cancel: &Cancel) -> Reply {
    if format != PICTURE {
        Report::check_extension(format, &scene.map.terrain)?;
    }
    let trip = keys.to_plan(cancel)?;
    let (report, mesh) = app.with_agent(scene, |agent| Ok((agent.plan(&trip)?, agent.mesh().clone())))?;
    let answer = if format == PICTURE {
        let [from, to] = keys.ends()?;
        let picture = Picture::of_trip(&mesh, &report).title(format!("{}: {from} to {to}", scene.map.id));
        Answer::new("image/png", picture.to_png()?)
    } else {
        let media_type = match format {
            "csv" => CSV,
            "geojson" => "application/geo+json",
            "gpx" => "application/gpx+xml",
            "kml" => "application/vnd.google-earth.kml+xml",
            _ => JSON,
        };
        let report = if format == "plan" { report.thinned(&mesh, Handoff::default())? } else { report };
        Answer::new(media_type, report.to_text(format)?)
    };
    Ok(answer.named(&format!("{}-route.{format}", file_stem(&scene.map.id))))
}
