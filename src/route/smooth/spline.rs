//! Curves in a plane, in metres: two arcs join any two places, and a cardinal spline runs through knots on them.

use nalgebra::{Rotation2, Vector2};

use crate::model::turn::MOST_BEND_DEG;

pub(super) type Xy = Vector2<f64>;

/// A point, and a heading of length 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub at: Xy,
    pub heading: Xy,
}

pub(super) struct Spline {
    pub tension: f64,
    /// The most between two points: in all, and along each axis.
    pub spacing_m: f64,
    pub cell_size_m: Xy,
}

impl Spline {
    /// Adds the points after `from` of a curve to `to`. `None` if it would be a wide loop.
    pub fn join(&self, from: Place, to: Place, points: &mut Vec<Xy>) -> Option<()> {
        // The tangents of both arcs are equally long (Bolton, 1975).
        let chord = to.at - from.at;
        let (along, spread) =
            (chord.dot(&(from.heading + to.heading)), 2.0 * (1.0 - from.heading.dot(&to.heading)));
        let tangent_m =
            chord.norm_squared() / (along + (along * along + spread * chord.norm_squared()).sqrt());
        if !(tangent_m > 0.0 && tangent_m < 2.0 * chord.norm()) {
            return None;
        }
        let (first, second) = (from.at + from.heading * tangent_m, to.at - to.heading * tangent_m);
        let joint = Place { at: (first + second) / 2.0, heading: (second - first).try_normalize(0.0)? };
        self.arc(from, joint.at, points);
        self.arc(joint, to.at, points);
        Some(())
    }

    /// The knots go on round the circle for one more at each end, which gives the spline the arc's headings there.
    fn arc(&self, from: Place, to: Xy, points: &mut Vec<Xy>) {
        let chord = to - from.at;
        let half = from.heading.perp(&chord).atan2(from.heading.dot(&chord));
        let spans = (2.0 * half.abs() / MOST_BEND_DEG.to_radians()).ceil().max(1.0);
        let shrink = if half.abs() < 1e-9 { 1.0 / spans } else { (half / spans).sin() / half.sin() };
        let turn = Rotation2::new(2.0 * half / spans);
        let (mut knot, mut side) = (from.at, Rotation2::new(half / spans - half) * chord * shrink);
        let mut before = turn.inverse() * side;
        for _ in 0..spans as u32 {
            let after = turn * side;
            let [leaving, arriving] =
                [before + side, side + after].map(|across| across * (1.0 - self.tension) / 2.0);
            // Tension hurries the middle of a span.
            let parts = (side.norm() / self.spacing_m).max(side.component_div(&self.cell_size_m).amax());
            let count = (parts * (1.1 + 0.5 * self.tension)).ceil().max(2.0);
            points.extend((1..=count as u32).map(|part| {
                let t = f64::from(part) / count;
                knot + side * (t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
            }));
            (knot, before, side) = (knot + side, side, after);
        }
    }
}
