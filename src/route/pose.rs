//! Which way the robot faces at a point of its route, and how it leans.

use super::{Bearing, RoutePoint};
use crate::Pose;

impl RoutePoint {
    /// The robot's pose on the step that leaves this point; at the end, on the step that arrives, or with the
    /// heading that the trip gave. It faces away from a step that it drives backwards. With no step and no heading,
    /// it faces north.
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
