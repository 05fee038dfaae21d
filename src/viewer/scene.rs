//! A request's scene: a map with its edits, and a robot with its changes.

use serde_json::{Value, json};

use super::{Map, Profile};
use crate::{Cancel, Moves, Robot, Setting};

pub(super) struct Scene<'a> {
    pub map: &'a Map,
    /// As the tables of a terrain file; empty if there are none.
    pub edits: String,
    pub profile: &'a Profile,
    pub set: Vec<(String, Setting)>,
    pub extra_incline_deg: f64,
    /// With those changes.
    pub robot: Robot,
    pub moves: Moves,
    /// Set once nobody waits for the answer.
    pub cancel: &'a Cancel,
}

impl Scene<'_> {
    /// What a stamina gauge needs to know.
    pub fn robot_keys(&self) -> Value {
        let Self { robot, profile, .. } = self;
        let name = if robot.name() == profile.robot.name() { &profile.name } else { robot.name() };
        let metered = |wh: f64| (!robot.is_unlimited()).then_some(wh);
        json!({ "name": name, "capacity_wh": metered(robot.capacity_wh()), "reserve_wh": metered(robot.reserve_wh()) })
    }
}
