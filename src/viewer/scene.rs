//! A request's scene: a map with its edits, and a robot with its changes.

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
