//! What a robot does at a waypoint.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The longest dwell, the greatest power and the greatest payload.
const MOST: f64 = 1e9;

/// Work at a waypoint. The robot turns to any heading, stands for the dwell, and then has the payload for the rest of
/// the trip. The default is no work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Work {
    /// How long it takes.
    pub dwell_s: f64,
    /// The power that it draws, on top of the robot's `idle_w`.
    pub work_w: f64,
    /// The mass that is taken on, or left if negative.
    pub payload_kg: f64,
    /// The heading while it works, clockwise from the map's north; `None` for any.
    pub heading_deg: Option<f64>,
}

impl Work {
    /// The names of its values, in files and results.
    pub(crate) const KEYS: [&str; 4] = ["dwell_s", "work_w", "payload_kg", "heading_deg"];

    /// Work from a value, or none, for each of [`Work::KEYS`]. An error has the key at fault.
    pub(crate) fn checked([dwell_s, work_w, payload_kg, heading_deg]: [Option<f64>; 4]) -> Result<Self> {
        let [dwell_s, work_w, payload_kg] = [dwell_s, work_w, payload_kg].map(|it| it.unwrap_or(0.0) + 0.0);
        let ranges = [
            (dwell_s, 0.0, MOST, "Give the seconds for which the robot stands there."),
            (work_w, 0.0, MOST, "Give the watts that the work draws beside idle_w."),
            (payload_kg, -MOST, MOST, "Give the kilograms taken on, or a negative number for those left."),
            (heading_deg.unwrap_or(0.0), -360.0, 360.0, "Give degrees clockwise from north: 90 is east."),
        ];
        for (key, (value, least, most, fix)) in Self::KEYS.into_iter().zip(ranges) {
            if !(least..=most).contains(&value) {
                let cause = format!("{key} is {value}, but must be from {least} to {most}");
                return Err(Error::input(cause).fix(fix).for_key(key));
            }
        }
        Ok(Self { dwell_s, work_w, payload_kg, heading_deg })
    }

    /// Each of [`Work::KEYS`] with its value, unless that is the default.
    pub(crate) fn values(self) -> [(&'static str, Option<f64>); 4] {
        let [dwell_s, work_w, payload_kg] =
            [self.dwell_s, self.work_w, self.payload_kg].map(|value| (value != 0.0).then_some(value));
        let values = [dwell_s, work_w, payload_kg, self.heading_deg];
        std::array::from_fn(|index| (Self::KEYS[index], values[index]))
    }
}
