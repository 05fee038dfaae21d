//! Lines and arcs in a plane.

use std::f64::consts::{PI, TAU};

use nalgebra::Vector2;

/// A place in metres, and a heading in radians anticlockwise from the x axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlanePose {
    pub at: Vector2<f64>,
    pub angle_rad: f64,
}

/// A line, or an arc at the turning radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Piece {
    /// 1 for a left turn, −1 for a right one, and 0 for none.
    pub steer: f64,
    /// Negative if the robot drives backwards.
    pub length_m: f64,
}

/// Pieces in a row. Those that are not needed have no length.
pub(super) type Curve = [Piece; 5];

pub(super) fn curve(pieces: impl IntoIterator<Item = Piece>) -> Curve {
    let mut pieces = pieces.into_iter();
    std::array::from_fn(|_| pieces.next().unwrap_or_default())
}

/// An angle as one from −π to π.
pub(super) fn wrapped(angle_rad: f64) -> f64 {
    angle_rad - TAU * ((angle_rad + PI) / TAU).floor()
}

impl PlanePose {
    pub fn ahead(self) -> Vector2<f64> {
        let (sine, cosine) = self.angle_rad.sin_cos();
        Vector2::new(cosine, sine)
    }

    pub fn after(self, Piece { steer, length_m }: Piece, radius_m: f64) -> Self {
        let half_rad = 0.5 * steer * length_m / radius_m;
        let chord_m = if half_rad == 0.0 { length_m } else { 2.0 * radius_m * steer * half_rad.sin() };
        let middle = Self { angle_rad: self.angle_rad + half_rad, ..self };
        Self { at: self.at + middle.ahead() * chord_m, angle_rad: self.angle_rad + 2.0 * half_rad }
    }

    pub fn turned_round(self) -> Self {
        Self { angle_rad: self.angle_rad + PI, ..self }
    }

    /// A point as this pose sees it: ahead, and to the left.
    pub fn sees(self, point: Vector2<f64>) -> Vector2<f64> {
        let (ahead, offset) = (self.ahead(), point - self.at);
        Vector2::new(ahead.dot(&offset), ahead.perp(&offset))
    }
}
