//! The motions that a search over poses tries, and how finely it tells poses apart.

use std::f64::consts::TAU;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::curve::{Curve, Piece, PlanePose, curve};
use super::meter::CurveMeter;
use crate::base::units::figure;

const LEAST_HEADINGS: u32 = 32;
/// The longest first step, in cells, of a robot that turns tightly.
const FIRST_STEP: f64 = 1.5;
/// A step is halved until it is under this many cells, but there are no more lattices than this.
const LAST_STEP: f64 = 0.5;
const MOST_LATTICES: usize = 4;
/// A step is this many squares long, so that it always leaves the one that it starts in.
const STEP_SQUARES: f64 = 1.42;

/// How finely a search for lines and arcs told poses apart. It kept one pose for each square and each heading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resolution {
    /// The side of a square.
    pub position_m: f64,
    /// The angle between two headings.
    pub heading_deg: f64,
}

/// "0.53 m and 11.3°".
impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} m and {:.1}°", figure((self.position_m * 1e3).round() / 1e3), self.heading_deg)
    }
}

/// A square and a heading.
pub(super) type Bin = [i32; 3];

pub(super) struct Lattice {
    pub step_m: f64,
    headings: u32,
    radius_m: f64,
    /// Each motion's change of heading, in headings, and 1 to drive forwards or −1 to drive backwards.
    pub motions: Vec<(i32, f64)>,
}

impl Lattice {
    /// From the coarsest to the finest.
    pub fn all(meter: &CurveMeter) -> Vec<Self> {
        let first_m =
            (FIRST_STEP * meter.cell_m).max(meter.steering.radius_m * TAU / f64::from(LEAST_HEADINGS));
        let halved = |&step_m: &f64| (step_m >= LAST_STEP * meter.cell_m).then_some(0.5 * step_m);
        std::iter::successors(Some(first_m), halved)
            .take(MOST_LATTICES)
            .map(|step_m| Self::new(meter, step_m))
            .collect()
    }

    fn new(meter: &CurveMeter, step_m: f64) -> Self {
        let radius_m = meter.steering.radius_m;
        let headings =
            ((TAU * radius_m / step_m - 1e-6).ceil() as u32).next_power_of_two().max(LEAST_HEADINGS);
        // Rounded up, so that the hardest motion is all arc: with a line after it, the robot would turn less tightly than it can.
        let most = ((step_m / radius_m / TAU * f64::from(headings) - 1e-6).ceil() as i32)
            .clamp(1, headings as i32 / 2);
        let turns = std::iter::successors(Some(1), |&turn| (turn < most).then(|| most.min(2 * turn)));
        let turns = std::iter::once(0).chain(turns.flat_map(|turn| [turn, -turn]));
        let gears: &[f64] = if meter.steering.may_reverse { &[1.0, -1.0] } else { &[1.0] };
        let motions = turns.flat_map(|turn| gears.iter().map(move |&gear| (turn, gear))).collect();
        Self { step_m, headings, radius_m, motions }
    }

    fn between_rad(&self) -> f64 {
        TAU / f64::from(self.headings)
    }

    pub fn angles_rad(&self) -> impl Iterator<Item = f64> + use<> {
        let between_rad = self.between_rad();
        (0..self.headings).map(move |heading| f64::from(heading) * between_rad)
    }

    pub fn resolution(&self) -> Resolution {
        Resolution { position_m: self.step_m / STEP_SQUARES, heading_deg: self.between_rad().to_degrees() }
    }

    #[inline]
    pub fn bin(&self, PlanePose { at, angle_rad }: PlanePose) -> Bin {
        let [x, y] = [at.x, at.y].map(|metres| (metres * STEP_SQUARES / self.step_m).floor() as i32);
        [x, y, (angle_rad / self.between_rad()).round() as i32 & (self.headings as i32 - 1)]
    }

    /// A motion from a pose and where it ends: an arc to one of the lattice's headings, and a line for the rest of a step.
    #[inline]
    pub fn motion(&self, from: PlanePose, (turn, gear): (i32, f64)) -> (Curve, PlanePose) {
        let heading = (from.angle_rad / self.between_rad()).round() + f64::from(turn);
        let angle_rad = if turn == 0 { 0.0 } else { heading * self.between_rad() - from.angle_rad };
        let arc = Piece {
            steer: gear * f64::from(turn.signum()),
            length_m: gear * self.radius_m * angle_rad.abs(),
        };
        let rest_m = Some(self.step_m - arc.length_m.abs()).filter(|&rest_m| rest_m > 0.05 * self.step_m);
        let line = Piece { steer: 0.0, length_m: gear * rest_m.unwrap_or(0.0) };
        let pieces = [arc, line].into_iter().filter(|piece| piece.length_m != 0.0);
        (curve(pieces.clone()), pieces.fold(from, |pose, piece| pose.after(piece, self.radius_m)))
    }
}
