//! `POST /scene`: the limits that are in force in a scene, and where positions lie in it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Reply, cell_keys, check_count};
use super::app_state::AppState;
use super::scene_keys::SceneKeys;
use crate::Cancel;
use crate::embed::surface_limits;

const MOST_POSITIONS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    positions: Option<Vec<String>>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let positions = request.positions.as_deref().unwrap_or_default();
    check_count("positions", positions.len(), MOST_POSITIONS)?;
    let scene = request.scene.check(app, cancel)?;
    let terrain = app.terrain(&scene)?;
    let cell = |text: &String| terrain.locate(&text.parse().ok()?).ok().map(cell_keys);
    Ok(Answer::json(&json!({
        "surfaces": surface_limits(&terrain, &scene.robot),
        "cells": positions.iter().map(cell).collect::<Value>(),
    })))
}
