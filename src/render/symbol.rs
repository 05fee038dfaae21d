//! The signs for points and lines. They differ in shape as well as colour, so they read in grey.

use super::canvas::{Canvas, Paint};
use super::colour::{CAUTION, CHARGER, Colour, FAILURE, INK, PAPER, PICKUP, ROBOTS, ROUTE, Scale};
use super::geometry::{Xy, lerp};
use super::text::{Anchor, Style};
use crate::ResourceKind;

/// In the order of drawing: a later one lies over an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    Turn,
    Reversing,
    Cusp,
    Heading,
    Place,
    Wait,
    /// The place that sets what a failed trip needs. It is often a resource, which it must not push aside.
    Binding,
    Pickup,
    Charger,
    UsedPickup,
    UsedCharger,
    NewCharger,
    Unserved,
    /// With its number in the order of visits, from 1.
    MissedWaypoint(usize),
    Waypoint(usize),
    Start,
    Goal,
    /// With the index of one of a few robots, whose colour it takes.
    StartOf(usize),
    GoalOf(usize),
    Replan,
    Robot,
    Failure,
}

impl Symbol {
    pub fn of_resource(kind: ResourceKind) -> Self {
        if kind.effect().is_single_use() { Self::Pickup } else { Self::Charger }
    }

    pub fn of_stop(kind: ResourceKind) -> Self {
        if Self::of_resource(kind) == Self::Charger { Self::UsedCharger } else { Self::UsedPickup }
    }

    /// As the legend shows it.
    pub fn plain(self) -> Self {
        match self {
            Self::StartOf(_) => Self::Start,
            Self::GoalOf(_) => Self::Goal,
            other => other,
        }
    }

    /// The corners of a goal's star.
    pub fn star(at: Xy, radius: f64) -> [Xy; 10] {
        std::array::from_fn(|index| {
            let (sin, cos) = (index as f64 * std::f64::consts::PI / 5.0).sin_cos();
            let reach = if index.is_multiple_of(2) { 1.15 } else { 0.52 };
            at.shifted(reach * sin * radius, -reach * cos * radius)
        })
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Turn => "Turn on the spot",
            Self::Reversing => "Driven backwards",
            Self::Cusp => "Change of gear",
            Self::Heading => "The way that the robot faces",
            Self::Place => "Named place",
            Self::Pickup => "Pickup",
            Self::Charger => "Charger",
            Self::UsedPickup => "Pickup, used",
            Self::UsedCharger => "Charger, used",
            Self::NewCharger => "Charger to add",
            Self::Unserved => "Waypoint that cannot be served",
            Self::Binding => "The place that sets what is needed",
            Self::MissedWaypoint(_) => "Waypoint, not reached",
            Self::Waypoint(_) => "Waypoint, numbered in the order of visits",
            Self::Wait => "Where a robot waits",
            Self::Start | Self::StartOf(_) => "Start",
            Self::Goal | Self::GoalOf(_) => "Goal",
            Self::Replan => "Where it replans",
            Self::Robot => "The robot",
            Self::Failure => "Where it fails",
        }
    }

    pub fn radius(self) -> f64 {
        match self {
            Self::Place => 5.0,
            Self::Turn => 8.0,
            Self::Pickup | Self::Charger | Self::Wait => 10.0,
            Self::Cusp => 6.0,

            Self::Start | Self::StartOf(_) | Self::Robot | Self::Replan => 11.0,
            Self::UsedPickup
            | Self::UsedCharger
            | Self::NewCharger
            | Self::Unserved
            | Self::Failure
            | Self::Reversing
            | Self::Heading => 13.0,
            Self::Binding | Self::MissedWaypoint(_) | Self::Waypoint(_) => 14.0,
            Self::Goal | Self::GoalOf(_) => 16.0,
        }
    }

    /// Draws it at `zoom` times its usual size.
    pub fn draw(self, canvas: &mut Canvas, at: Xy, zoom: f64) {
        const BOLT: [[f64; 2]; 6] =
            [[0.22, -0.72], [-0.42, 0.12], [-0.04, 0.12], [-0.22, 0.72], [0.42, -0.12], [0.04, -0.12]];
        const DIAMOND: [[f64; 2]; 4] = [[0.0, -1.15], [1.15, 0.0], [0.0, 1.15], [-1.15, 0.0]];
        let radius = self.radius() * zoom;
        let shape = |corners: &[[f64; 2]]| -> Vec<Xy> {
            corners.iter().map(|[right, down]| at.shifted(right * radius, down * radius)).collect()
        };
        let solid = |colour: Colour| Paint::fill(colour).outlined(PAPER, 2.0 * zoom);
        let own = if let Self::StartOf(robot) | Self::GoalOf(robot) = self { ROBOTS[robot] } else { INK };
        // A resource is hollow until it is used.
        let resource = |colour: Colour| match self {
            Self::Charger | Self::Pickup => (Paint::fill(PAPER).outlined(colour, 1.8 * zoom), colour),
            _ => (solid(colour), PAPER),
        };
        match self {
            // These lie on the route, which shows through them.
            Self::Turn | Self::Replan => {
                let colour = if self == Self::Turn { INK } else { ROUTE };
                canvas.circle(at, radius, Paint::stroke(PAPER, 3.6).faded(0.8));
                canvas.circle(at, radius, Paint::stroke(colour, 1.8));
            }
            Self::Cusp => canvas.polygon(&shape(&DIAMOND), Paint::fill(CAUTION).outlined(INK, 1.8 * zoom)),
            Self::Heading => draw_arrow(canvas, [at.shifted(-radius, 0.0), at.shifted(radius, 0.0)]),
            Self::Reversing => {
                let line = shape(&[[-1.0, 0.0], [1.0, 0.0]]);
                canvas.line(&line, Paint::stroke(INK, 9.0));
                canvas.line(&line, Paint::stroke(PAPER, 4.0).dashed(4.0, 9.0));
            }
            Self::Place => {
                canvas.polygon(&shape(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]), solid(INK));
            }
            Self::Charger | Self::UsedCharger => {
                let (body, sign) = resource(CHARGER);
                canvas.circle(at, radius, body);
                canvas.polygon(&shape(&BOLT), Paint::fill(sign));
            }
            Self::NewCharger => {
                canvas.circle(at, radius, Paint::fill(CAUTION).outlined(INK, 1.8 * zoom));
                canvas.polygon(&shape(&BOLT), Paint::fill(INK));
            }
            Self::Unserved => {
                canvas.circle(at, 0.85 * radius, Paint::fill(PAPER).outlined(FAILURE, 2.6 * zoom));
                canvas.line(&shape(&[[-0.58, 0.58], [0.58, -0.58]]), Paint::stroke(FAILURE, 2.6 * zoom));
            }
            Self::Pickup | Self::UsedPickup => {
                let (body, sign) = resource(PICKUP);
                canvas.polygon(&shape(&DIAMOND), body);
                for arm in [[[-0.42, 0.0], [0.42, 0.0]], [[0.0, -0.42], [0.0, 0.42]]] {
                    canvas.line(&shape(&arm), Paint::stroke(sign, 0.2 * radius));
                }
            }
            Self::Binding => {
                let triangle = shape(&[[0.0, -1.05], [1.05, 0.8], [-1.05, 0.8]]);
                canvas.polygon(&triangle, Paint::fill(CAUTION).outlined(INK, 1.6 * zoom));
                canvas.line(&shape(&[[0.0, -0.36], [0.0, 0.14]]), Paint::stroke(INK, 0.18 * radius));
                canvas.circle(at.shifted(0.0, 0.48 * radius), 0.11 * radius, Paint::fill(INK));
            }
            Self::Waypoint(number) => draw_number(canvas, at, radius, number, solid(INK), PAPER),
            Self::MissedWaypoint(number) => {
                draw_number(canvas, at, radius, number, Paint::fill(PAPER).outlined(INK, 1.8 * zoom), INK);
            }
            Self::Wait => {
                canvas.circle(at, radius, Paint::fill(PAPER).outlined(INK, 1.8 * zoom));
                for right in [-0.26, 0.26] {
                    canvas.line(&shape(&[[right, -0.36], [right, 0.36]]), Paint::stroke(INK, 0.24 * radius));
                }
            }
            Self::Start | Self::StartOf(_) => {
                canvas.circle(at, radius, solid(own));
                canvas.circle(at, 0.42 * radius, Paint::fill(PAPER));
            }
            Self::Goal | Self::GoalOf(_) => canvas.polygon(&Self::star(at, radius), solid(own)),

            Self::Robot => canvas.circle(at, radius, Paint::fill(CAUTION).outlined(INK, 2.4 * zoom)),
            Self::Failure => {
                canvas.circle(at, radius, solid(FAILURE));
                for arm in [[[-0.36, -0.36], [0.36, 0.36]], [[-0.36, 0.36], [0.36, -0.36]]] {
                    canvas.line(&shape(&arm), Paint::stroke(PAPER, 0.22 * radius));
                }
            }
        }
    }
}

fn draw_number(canvas: &mut Canvas, at: Xy, radius: f64, number: usize, disc: Paint, digits: Colour) {
    let size = radius * if number < 100 { 1.1 } else { 0.8 };
    canvas.circle(at, radius, disc);
    canvas.text(at, &number.to_string(), Style::new(size).bold().coloured(digits).anchored(Anchor::Middle));
}

/// A line coloured by the value at each point, in a dark casing that parts it from any ground.
pub(super) fn draw_ribbon(canvas: &mut Canvas, points: &[(Xy, f64)], scale: &Scale, width: f64) {
    const LONGEST_PIECE: f64 = 6.0;
    let line: Vec<Xy> = points.iter().map(|&(at, _)| at).collect();
    canvas.line(&line, Paint::stroke(PAPER, width + 6.0).faded(0.7));
    canvas.line(&line, Paint::stroke(INK, width + 2.6));
    for pair in points.windows(2) {
        let ((from, first), (to, last)) = (pair[0], pair[1]);
        let pieces = (from.distance(to) / LONGEST_PIECE).ceil();
        for piece in (0..pieces as u32).map(f64::from) {
            let colour = scale.colour(lerp([first, last], (piece + 0.5) / pieces));
            let ends = [piece, piece + 1.0].map(|end| from.towards(to, end / pieces));
            canvas.line(&ends, Paint::stroke(colour, width));
        }
    }
}

/// An arrow from one place to another, with a pale edge that parts it from any ground.
pub(super) fn draw_arrow(canvas: &mut Canvas, [from, tip]: [Xy; 2]) {
    let neck = tip.towards(from, 13.0 / from.distance(tip));
    let (right, down) = (0.55 * (tip.y - neck.y), 0.55 * (neck.x - tip.x));
    canvas.line(&[from, neck], Paint::stroke(PAPER, 6.0));
    canvas.polygon(
        &[tip, neck.shifted(right, down), neck.shifted(-right, -down)],
        Paint::fill(INK).outlined(PAPER, 1.5),
    );
    canvas.line(&[from, neck], Paint::stroke(INK, 3.0));
}

/// A dashed line that only points the way: nobody drives it.
pub(super) fn draw_hint(canvas: &mut Canvas, ends: [Xy; 2]) {
    canvas.line(&ends, Paint::stroke(PAPER, 5.5).dashed(7.0, 9.0).faded(0.85));
    canvas.line(&ends, Paint::stroke(INK, 2.2).dashed(7.0, 9.0));
}
