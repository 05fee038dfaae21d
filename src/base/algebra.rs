//! Conversions between our points and poses and nalgebra's. A newer nalgebra gets its own beside these.

use nalgebra::{Isometry3, Point3, UnitQuaternion};

use super::{Point, Pose};

impl From<Point> for Point3<f64> {
    fn from(Point { x, y, z }: Point) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Point3<f64>> for Point {
    fn from(point: Point3<f64>) -> Self {
        Self { x: point.x, y: point.y, z: point.z }
    }
}

/// From the robot's frame (x ahead, y to the left, z up) to the map's (x east, y north, z up), as in ROS.
impl From<Pose> for Isometry3<f64> {
    fn from(pose: Pose) -> Self {
        let [roll, pitch, yaw] =
            [pose.roll_deg, -pose.pitch_deg, 90.0 - pose.heading_deg].map(f64::to_radians);
        Self::from_parts(Point3::from(pose.point).into(), UnitQuaternion::from_euler_angles(roll, pitch, yaw))
    }
}
