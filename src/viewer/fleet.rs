//! `POST /fleet`: many robots at once, from the map's scenario or around a trip.

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Refusal, Reply};
use super::app_state::AppState;
use super::command::Line;
use super::files::File;
use super::scene_keys::SceneKeys;
use super::trip::TripKeys;
use crate::fleet::{Fleet, FleetReport};
use crate::{Cancel, Moves, Picture};

const MOST_ROBOTS: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    trip: Option<TripKeys>,
    count: Option<usize>,
    seed: Option<u64>,
    format: Option<String>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let (mut scene, no_trip) = (request.scene.check(app, cancel)?, TripKeys::default());
    if scene.moves == Moves::Sixteen {
        scene.moves = Moves::Eight;
    }
    let (trip, seed) = (request.trip.as_ref().unwrap_or(&no_trip), request.seed.unwrap_or(0));
    let known = || FleetReport::extensions().chain(Picture::EXTENSIONS);
    let file =
        request.format.as_deref().map(|format| File::new(scene.map, "fleet", format, known())).transpose()?;
    let (limits, began) = (trip.limits(cancel)?, std::time::Instant::now());
    let fleet = match (request.count, &scene.map.fleet) {
        (Some(count @ 1..=MOST_ROBOTS), _) => {
            let (ends, options) = (trip.ends()?, trip.options()?);
            if !options.waypoints.is_empty() {
                return Err(Refusal::bad(
                    "a fleet does no work at `waypoints`. Take it away, or show the trip.",
                ));
            }
            let headings_deg = [options.from_heading_deg, options.to_heading_deg];
            app.with_agent(&scene, |agent| Fleet::crowd(agent, (&ends, headings_deg), count, seed, &limits))?
        }
        (Some(count), _) => {
            return Err(Refusal::bad(format!(
                "count is {count}. Give a number of robots from 1 to {MOST_ROBOTS}."
            )));
        }
        (None, Some(fleet)) => fleet.on(&app.terrain(&scene)?).moves(scene.moves).seed(seed),
        (None, None) => {
            return Err(Refusal::bad(
                "this map has no scenario. Give a `count` and a `trip`, or start the viewer with --scenario.",
            ));
        }
    };
    let capacities_wh: Value =
        fleet.trips().map(|(robot, _)| (!robot.is_unlimited()).then(|| robot.capacity_wh())).collect();
    let fleet = fleet.limits(limits.after(began.elapsed()));
    let report = fleet.plan()?;
    match file {
        Some(file) if file.is_picture() => {
            file.picture(Picture::of_fleet(&fleet, &report).title(&scene.map.id))
        }
        Some(file) => Ok(file.holding(if file.is("csv") { report.to_csv() } else { report.to_json() })),
        None => {
            let line = Line::fleet(&scene, trip, request.count, seed)?;
            Ok(Answer::report(
                "report",
                &report.to_json(),
                &line.beside(json!({ "capacities_wh": capacities_wh })),
            ))
        }
    }
}
