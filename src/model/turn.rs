//! The rule for a turn: what it takes, and whether it is allowed.

use nalgebra::Vector2;

use super::Rules;
use super::effort::Effort;
use super::heading::on_ground;
use crate::Cause;
use crate::base::Violation;
use crate::robot::Incline;
use crate::terrain::{Grid, GridPoint, Ground};

/// A bend of up to this many degrees is always allowed.
const STRAIGHT_DEG: f64 = 0.01;
/// Headings this near are the same one, as a move and in degrees.
const ROUNDING_RAD: f64 = 1e-14;
/// The most that a heading may change at one point while the robot drives on.
pub(crate) const MOST_BEND_DEG: f64 = 12.0;

/// A turn at a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    /// Clockwise on the grid, the shorter way.
    pub angle_rad: f64,
    /// Tangents of the steepest side slope that it sweeps through, and of the ground's slope; 0 for no turn.
    pub slopes: [f64; 2],
    pub effort: Effort,
}

impl Turn {
    /// Whether the bend is so small that it is always allowed.
    #[inline]
    pub fn is_straight(&self) -> bool {
        self.angle_rad.abs() <= STRAIGHT_DEG.to_radians()
    }

    /// The fewest degrees that, added to every limit, would allow it; not above 0 if it is allowed.
    pub fn excess_deg(&self, limits: &Incline) -> f64 {
        let excess = |kind: usize| Incline::least_deg(self.slopes[kind]) - limits.degrees[2 + kind];
        excess(0).max(excess(1))
    }

    /// Refuses a bend that a robot with a turning radius cannot drive. `runs_m` are the straight lines before and
    /// after it, which are taken for chords of its curve.
    pub fn check_radius(&self, radius_m: f64, runs_m: impl FnOnce() -> [f64; 2]) -> Result<(), Violation> {
        if self.is_straight() {
            return Ok(());
        }
        let ([before_m, after_m], (sine, cosine)) =
            (runs_m(), (self.angle_rad.abs() - STRAIGHT_DEG.to_radians()).sin_cos());
        let chord_m = (before_m * before_m + after_m * after_m + 2.0 * before_m * after_m * cosine).sqrt();
        let is_corner = self.angle_rad.abs() > MOST_BEND_DEG.to_radians();
        let own_m = if is_corner { 0.0 } else { chord_m / (2.0 * sine) };
        if own_m >= radius_m {
            return Ok(());
        }
        Err(Violation { cause: Cause::TurnRadius, excess: Some((own_m, radius_m)) })
    }
}

/// The heading of a segment at a point on it, as a vector along the grid's east and north.
#[inline]
pub(crate) fn heading_at(grid: &Grid, [from, to]: [GridPoint; 2], at: GridPoint) -> Vector2<f64> {
    on_ground(grid, [to.col - from.col, to.row - from.row], at.row)
}

/// The tangent of the side slope at one heading.
#[inline]
pub(crate) fn side_slope(gradient: Vector2<f64>, heading: Vector2<f64>) -> f64 {
    gradient.perp(&heading).abs() / heading.norm()
}

impl Rules {
    /// Judges a turn between two headings.
    #[inline]
    pub fn turn(&self, at: GridPoint, headings: [Vector2<f64>; 2]) -> Result<Turn, Violation> {
        self.turn_on(self.heights(), at, headings)
    }

    /// Judges a turn where the ground has other heights than the map's.
    #[inline]
    pub fn turn_on(
        &self,
        heights: &impl Ground,
        at: GridPoint,
        headings @ [from, to]: [Vector2<f64>; 2],
    ) -> Result<Turn, Violation> {
        if to.perp(&from).abs() < ROUNDING_RAD * from.dot(&to) {
            return Ok(Turn::default());
        }
        let (turn, limits) = self.survey_turn(heights, at, headings);
        match (0..2).find(|&kind| turn.slopes[kind] > limits.tangents[2 + kind]) {
            None => Ok(turn),
            Some(kind) => Err(Violation {
                cause: Cause::Turn,
                excess: Some((turn.slopes[kind].atan().to_degrees(), limits.degrees[2 + kind])),
            }),
        }
    }

    /// Measures a turn, however steep the ground, and gives the limits that hold there.
    pub fn survey_turn(
        &self,
        heights: &impl Ground,
        at: GridPoint,
        [from, to]: [Vector2<f64>; 2],
    ) -> (Turn, &Incline) {
        let grid = &self.terrain.grid;
        let ground = self.surface_model(grid.node(grid.grid_cell_holding(at)));
        let angle_rad = to.perp(&from).atan2(from.dot(&to));
        let effort = self.robot.turn_effort(self.gravity_mps2, ground) * angle_rad.abs();
        let mut turn = Turn { angle_rad, slopes: [0.0; 2], effort };
        if !turn.is_straight() {
            let gradient = Vector2::from(heights.gradient_at(grid, at));
            let slope = gradient.norm();
            // Between an uphill heading and a downhill one, the robot faces along the contour.
            let keeps_sense = gradient.dot(&from) * gradient.dot(&to) > 0.0;
            let ends = side_slope(gradient, from).max(side_slope(gradient, to));
            turn.slopes = [if keeps_sense { ends.min(slope) } else { slope }, slope];
        }
        (turn, &ground.incline)
    }
}
