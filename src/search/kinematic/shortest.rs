//! The few curves among which is the shortest between two poses on an open plane: Dubins's (1957) for a robot that only
//! drives forwards, and Reeds and Shepp's (1990) for one that also reverses.
//!
//! Each word, such as left, straight, left, is solved for a radius of 1 and a start at the origin. Its mirror images
//! in space and in time come from solving it for a mirrored goal. An arc's angle is known only up to whole turns, so
//! one solution serves both kinds of robot.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::Vector2;

use super::curve::{Curve, Piece, PlanePose, curve, wrapped};

/// A piece shorter than this many radii is only rounding.
const ROUNDING: f64 = 1e-7;
const LEFT: f64 = 1.0;
const RIGHT: f64 = -1.0;

/// A goal, in radii from a start at the origin that faces along x.
#[derive(Clone, Copy)]
struct Goal {
    x: f64,
    y: f64,
    angle: f64,
}

/// A robot's turning radius, and whether it can reverse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steering {
    pub radius_m: f64,
    pub may_reverse: bool,
}

impl Steering {
    /// Calls `visit` with each curve from a pose to a point, and to a heading there if one is given. With none, only an
    /// arc and a line are tried.
    pub fn each_curve(
        self,
        from: PlanePose,
        (to, angle_rad): (Vector2<f64>, Option<f64>),
        mut visit: impl FnMut(Curve),
    ) {
        let seen = from.sees(to) / self.radius_m;
        let times: &[f64] = if self.may_reverse { &[1.0, -1.0] } else { &[1.0] };
        for (&time, side) in times.iter().flat_map(|time| [(time, 1.0), (time, -1.0)]) {
            let mut offer = |word: &[(f64, f64)]| {
                let piece =
                    |&(steer, length): &(f64, f64)| Piece { steer: side * steer, length_m: time * length };
                self.offer(curve(word.iter().map(piece)), &mut visit);
            };
            let (x, y) = (time * seen.x, side * seen.y);
            let Some(angle) = angle_rad.map(|angle_rad| time * side * (angle_rad - from.angle_rad)) else {
                let straight = root(x * x + (y - 1.0).powi(2) - 1.0);
                offer(&[(LEFT, (y - 1.0).atan2(x) + 1_f64.atan2(straight)), (0.0, straight)]);
                continue;
            };
            let goal = Goal { x, y, angle };
            goal.three_pieces(&mut offer);
            if self.may_reverse {
                goal.four_arcs(&mut offer);
                goal.with_quarter_turns(&mut offer);
                goal.end_first().with_quarter_turns(&mut |word| {
                    let mut reversed = [(0.0, 0.0); 5];
                    reversed.iter_mut().zip(word.iter().rev()).for_each(|(own, piece)| *own = *piece);
                    offer(&reversed);
                });
            }
        }
    }

    /// Passes on a word that has a solution, in metres: with its arcs the shorter way round, and also forwards only.
    fn offer(self, word: Curve, visit: &mut impl FnMut(Curve)) {
        if word.iter().any(|piece| piece.length_m.is_nan()) {
            return;
        }
        let short = word.map(|Piece { steer, length_m }| {
            let length = if steer == 0.0 { length_m } else { wrapped(length_m) };
            Piece { steer, length_m: if length.abs() < ROUNDING { 0.0 } else { length * self.radius_m } }
        });
        let is_forwards = short.iter().all(|piece| piece.length_m >= 0.0);
        if self.may_reverse || is_forwards {
            visit(short);
        }
        if !is_forwards
            && word[3].length_m == 0.0
            && short.iter().all(|it| it.steer != 0.0 || it.length_m >= 0.0)
        {
            let round =
                |length_m: f64| if length_m < 0.0 { length_m + TAU * self.radius_m } else { length_m };
            visit(short.map(|piece| Piece { length_m: round(piece.length_m), ..piece }));
        }
    }
}

/// The length of a line between two circles, from its square: 0 where they touch but for rounding, and NaN where they cross.
fn root(square: f64) -> f64 {
    if square.abs() < ROUNDING * 1e-5 { 0.0 } else { square.sqrt() }
}

/// Takes a word: each piece's steer and length. A length is NaN where the word has no solution.
type Offer<'a> = dyn FnMut(&[(f64, f64)]) + 'a;

impl Goal {
    /// From the centre of the start's left circle to that of the goal's left or right one.
    fn between_centres(self, steer: f64) -> Vector2<f64> {
        let (sine, cosine) = self.angle.sin_cos();
        Vector2::new(self.x - steer * sine, self.y - 1.0 + steer * cosine)
    }

    /// The goal whose words, last piece first, lead to this one.
    fn end_first(self) -> Self {
        let (sine, cosine) = self.angle.sin_cos();
        Self { x: self.x * cosine + self.y * sine, y: self.x * sine - self.y * cosine, ..self }
    }

    fn three_pieces(self, offer: &mut Offer) {
        let [same, other] = [LEFT, RIGHT].map(|steer| self.between_centres(steer));
        let bearing = if same.norm() < ROUNDING { 0.0 } else { same.y.atan2(same.x) };
        offer(&[(LEFT, bearing), (0.0, same.norm()), (LEFT, self.angle - bearing)]);

        let straight = root(other.norm_squared() - 4.0);
        let first = other.y.atan2(other.x) + 2_f64.atan2(straight);
        offer(&[(LEFT, first), (0.0, straight), (RIGHT, first - self.angle)]);

        let middle = -2.0 * (0.25 * same.norm()).asin();
        let first = bearing + 0.5 * middle + PI;
        offer(&[(LEFT, first), (RIGHT, middle), (LEFT, self.angle - first + middle)]);
    }

    /// The two middle arcs are equally long.
    fn four_arcs(self, offer: &mut Offer) {
        let between = self.between_centres(RIGHT);
        let (opposed, alike) =
            ((0.5 + 0.25 * between.norm()).acos(), -(1.25 - between.norm_squared() / 16.0).acos());
        for (second, third) in
            [(opposed, -opposed), (alike, alike)].into_iter().filter(|(arc, _)| !arc.is_nan())
        {
            // The chain of the four circles' centres, were the first arc of no length. That arc turns it to fit.
            let link = |angle: f64| Vector2::new(angle.sin(), -angle.cos());
            let chain = link(0.0) - link(-second) + link(third - second);
            let first = chain.perp(&between).atan2(chain.dot(&between));
            offer(&[
                (LEFT, first),
                (RIGHT, second),
                (LEFT, third),
                (RIGHT, first - second + third - self.angle),
            ]);
        }
    }

    /// An arc, a quarter turn backwards, a line backwards, and the rest.
    fn with_quarter_turns(self, offer: &mut Offer) {
        let [same, other] = [LEFT, RIGHT].map(|steer| self.between_centres(steer));
        let quarter = (RIGHT, -FRAC_PI_2);
        let along = root(same.norm_squared() - 4.0);
        let first = same.y.atan2(same.x) + along.atan2(-2.0);
        offer(&[(LEFT, first), quarter, (0.0, 2.0 - along), (LEFT, self.angle - FRAC_PI_2 - first)]);

        let bearing = other.y.atan2(other.x);
        let first = bearing + FRAC_PI_2;
        offer(&[(LEFT, first), quarter, (0.0, 2.0 - other.norm()), (RIGHT, first + FRAC_PI_2 - self.angle)]);

        let along = root(other.norm_squared() - 4.0);
        let first = bearing + along.atan2(-2.0);
        offer(&[(LEFT, first), quarter, (0.0, 4.0 - along), (LEFT, -FRAC_PI_2), (RIGHT, first - self.angle)]);
    }
}
