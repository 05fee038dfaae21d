//! A simulator's frame: metres on the ground, with x along the terrain's rows, y up its columns, and z up.

use std::fmt::Write;

use nalgebra::UnitQuaternion;

use crate::terrain::GridPoint;
use crate::{Outcome, Report, Terrain};

/// Simulators draw in `f32`, so coordinates that are farther than this from 0 are moved.
const FARTHEST_M: f64 = 1e5;

pub(super) struct Frame {
    pub cols: usize,
    pub rows: usize,
    pub cell_m: [f64; 2],
    pub gravity_mps2: f64,
    /// The centre of the top left cell.
    first: [f64; 2],
    /// A sentence on where its origin is.
    pub note: String,
}

/// A point of a route, with the robot's attitude on leaving it.
pub(super) struct Waypoint {
    pub at: [f64; 3],
    /// Right-handed about x forward, y left and z up: so yaw is anticlockwise from east, and pitch positive nose down.
    pub roll_pitch_yaw: [f64; 3],
    time_s: f64,
    is_reversing: bool,
    outcome: Outcome,
}

impl Frame {
    /// The map's own coordinates, if they are such metres already; else from the middle of the map.
    pub fn new(terrain: &Terrain) -> Self {
        let (grid, cell_m) = (&terrain.grid, terrain.cell_size_m());
        let (placement, counts) = (grid.own_placement(), [grid.cols, grid.rows].map(f64::from));
        let (first, steps) = (placement.xy([0.5; 2]), placement.steps());
        let is_own = terrain.crs().is_none()
            && placement.is_upright()
            && (0..2).all(|axis| {
                (steps[axis] / cell_m[axis] - 1.0).abs() < 1e-9 && first[axis].abs() < FARTHEST_M
            });
        let (first, note) = if is_own {
            (first, "Its coordinates and heights are the map's own.".to_owned())
        } else {
            let [x, y] = placement.xy(counts.map(|count| count / 2.0));
            let note = format!(
                "Its origin is at map:{x},{y}, its axes are those of the map's grid, and its heights are the map's own."
            );
            ([(1.0 - counts[0]) / 2.0 * cell_m[0], (counts[1] - 1.0) / 2.0 * cell_m[1]], note)
        };
        Self {
            cols: grid.cols as usize,
            rows: grid.rows as usize,
            cell_m,
            gravity_mps2: terrain.gravity_mps2(),
            first,
            note,
        }
    }

    /// The point that is so many columns and rows from the centre of the top left cell.
    pub fn xy(&self, col: f64, row: f64) -> [f64; 2] {
        [self.first[0] + col * self.cell_m[0], self.first[1] - row * self.cell_m[1]]
    }

    pub fn route(&self, terrain: &Terrain, report: &Report) -> Vec<Waypoint> {
        let turn_rad = terrain.grid.placement.turn_rad();
        let waypoint = |point: &crate::RoutePoint| {
            let (pose, GridPoint { col, row }) =
                (point.pose(), terrain.grid.grid_point([point.point.x, point.point.y]));
            let ([x, y], yaw) = (self.xy(col, row), (90.0 - pose.heading_deg).to_radians() - turn_rad);
            Waypoint {
                at: [x, y, point.point.z],
                roll_pitch_yaw: [
                    pose.roll_deg.to_radians(),
                    -pose.pitch_deg.to_radians(),
                    yaw.sin().atan2(yaw.cos()),
                ],
                time_s: point.time_s,
                is_reversing: point.reversing,
                outcome: report.outcome,
            }
        };
        report.route.path.iter().map(waypoint).collect()
    }
}

impl Waypoint {
    /// With w first.
    pub fn quaternion(&self) -> [f64; 4] {
        let [roll, pitch, yaw] = self.roll_pitch_yaw;
        let turn = UnitQuaternion::from_euler_angles(roll, pitch, yaw);
        [turn.w, turn.i, turn.j, turn.k]
    }
}

/// To nine decimals, and never −0.
pub(super) fn short(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}

pub(super) fn table(route: &[Waypoint]) -> String {
    let mut text = "x,y,z,roll_rad,pitch_rad,yaw_rad,qw,qx,qy,qz,time_s,reversing,outcome\n".to_owned();
    for point in route {
        for number in
            point.at.into_iter().chain(point.roll_pitch_yaw).chain(point.quaternion()).chain([point.time_s])
        {
            let _ = write!(text, "{},", short(number));
        }
        let _ = writeln!(text, "{},{}", point.is_reversing, point.outcome);
    }
    text
}
