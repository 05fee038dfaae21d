//! Which way the robot faces at a point of its route, and how it leans.

use super::{Bearing, RoutePoint};
use crate::Pose;

/// The most that a heading may change at one point while the robot drives on.
pub(super) const MOST_BEND_DEG: f64 = 12.0;
/// The square of its cosine.
const LEAST_COSINE_SQUARED: f64 = 0.956_772_728_821_3;

impl RoutePoint {
    /// The robot's pose on the step that leaves this point; at the end, on the step that arrives.
    /// On a route with no step, it faces north.
    pub fn pose(&self) -> Pose {
        let Bearing { run_m: [east_m, north_m], rise_m, tilt } = self.bearing;
        let pitch = rise_m.atan2(east_m.hypot(north_m));
        // Adding zero turns −0 into 0.
        Pose {
            point: self.point,
            heading_deg: (east_m.atan2(north_m).to_degrees() + 360.0) % 360.0,
            pitch_deg: pitch.to_degrees() + 0.0,
            roll_deg: (-tilt * pitch.cos()).atan().to_degrees() + 0.0,
        }
    }
}

/// Whether a robot must stop to turn from one run to the next: they bend too much, or the circle through
/// their three ends is tighter than `radius_m`.
#[inline]
pub(super) fn is_too_sharp([ax, ay]: [f64; 2], [bx, by]: [f64; 2], radius_m: f64) -> bool {
    let (dot, cross) = (ax * bx + ay * by, ax * by - ay * bx);
    let (first, second) = (ax * ax + ay * ay, bx * bx + by * by);
    dot * dot.abs() < LEAST_COSINE_SQUARED * first * second
        || (2.0 * cross * radius_m).powi(2) > first * second * (first + second + 2.0 * dot)
}
