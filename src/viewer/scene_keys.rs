//! Reads and checks a request's scene.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Map;
use super::answer::{Refusal, Reply, check_count};
use super::app_state::AppState;
use super::scene::Scene;
use crate::embed::edits;
use crate::embed::edits::Edit;
use crate::{Cancel, Setting};

const MOST_EDITS: usize = 1000;

const MOST_SETTINGS: usize = 200;

/// An obstacle's radius, in cells.
const LARGEST_RADIUS: f64 = 2048.0;

/// As a request has it. A key that is null has its default.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneKeys {
    map: Option<String>,
    robot: Option<String>,
    set: Option<BTreeMap<String, Value>>,
    extra_incline_deg: Option<f64>,
    moves: Option<u32>,
    pub edits: Option<Vec<Edit>>,
}

impl SceneKeys {
    pub fn check<'a>(&self, app: &'a AppState, cancel: &'a Cancel) -> Reply<Scene<'a>> {
        let (map, profile) = (app.map(self.map.as_deref())?, app.profile(self.robot.as_deref())?);
        let (set, extra_incline_deg) = (self.settings()?, self.extra_incline_deg.unwrap_or(0.0));
        if !(0.0..=90.0).contains(&extra_incline_deg) {
            return Err(Refusal::bad(format!(
                "extra_incline_deg is {extra_incline_deg}. Give degrees from 0 to 90."
            )));
        }
        let robot = match set.first() {
            None => profile.robot.clone(),
            Some((key, _)) if profile.robot.is_unlimited() => {
                return Err(Refusal::bad(format!(
                    "`set` changes {key:.100} of a profile, but the scene has none. Choose a robot."
                )));
            }
            _ => set
                .iter()
                .fold(profile.robot.to_builder(), |all, (key, value)| all.set(key, value.clone()))
                .build()?,
        };
        Ok(Scene {
            map,
            edits: self.edits(map)?,
            profile,
            cancel,
            set,
            extra_incline_deg,
            robot: robot.with_extra_incline(extra_incline_deg),
            moves: self.moves.map(|moves| moves.to_string().parse()).transpose()?.unwrap_or_default(),
        })
    }

    fn settings(&self) -> Reply<Vec<(String, Setting)>> {
        check_count("keys in `set`", self.set.as_ref().map_or(0, BTreeMap::len), MOST_SETTINGS)?;
        let setting = |(key, value): (&String, &Value)| {
            let setting = (value.as_f64().map(Setting::from))
                .or_else(|| value.as_bool().map(Setting::from))
                .or_else(|| value.as_str().map(Setting::from));
            let wrong =
                || Refusal::bad(format!("{key:.100} must be one value. Give a number, text, true or false."));
            Ok((key.clone(), setting.ok_or_else(wrong)?))
        };
        self.set.iter().flatten().map(setting).collect()
    }

    fn edits(&self, map: &Map) -> Reply<String> {
        let edits = self.edits.as_deref().unwrap_or_default();
        check_count("edits", edits.len(), MOST_EDITS)?;
        let [east_m, north_m] = map.terrain.cell_size_m();
        let most_m = LARGEST_RADIUS * east_m.max(north_m);
        for edit in edits {
            if let Edit::Obstacle { radius_m: Some(radius_m), .. } = *edit
                && radius_m > most_m
            {
                return Err(Refusal::bad(format!(
                    "an obstacle's radius_m is {radius_m:?}, past the limit of {LARGEST_RADIUS} cells. Give at most {most_m}."
                )));
            }
        }
        Ok(edits::tables(edits))
    }
}
