//! What a robot that is larger than a cell makes of the ground: it rides on the mean, and minds only ledges.

use fixedbitset::FixedBitSet;

use super::ledge::Line;
use crate::terrain::{Grid, Heights, Node, Trust};
use crate::{Error, Result, Robot, Terrain};

/// The widest footprint, in cells. Averaging takes time in proportion.
const MOST_CELLS: f64 = 1000.0;
/// A ledge this much higher than the limit is still at it. It covers heights that were stored as `f32`.
const SLACK_M: f32 = 1e-4;
/// A robot with no radius is taken to be this wide, and none to be wider than that, in judging whether cells are
/// too small for a profile with no size.
const USUAL_WIDTH_M: f64 = 0.6;
const WIDEST_M: f64 = 1.4;

/// A robot's size in columns and rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    /// The size over which the ground is averaged.
    averaged: [f64; 2],
    /// The size within which the robot minds ledges, and the same in metres; 0 if it minds none.
    straddled: [f64; 2],
    straddled_m: f64,
}

impl Footprint {
    pub fn new(grid: &Grid, robot: &Robot) -> Result<Self> {
        let in_cells = |width_m: f64| grid.cell_size_m.map(|size_m| width_m / size_m);
        let averaged = in_cells(robot.footprint_m);
        if let Some(cells) = averaged.into_iter().find(|&cells| cells > MOST_CELLS) {
            let cause = format!(
                "footprint_m is {}, which is {cells:.0} cells, past the limit of {MOST_CELLS}",
                robot.footprint_m
            );
            return Err(Error::input(cause).fix("Check that it and the cell size are in metres."));
        }
        let straddled_m = robot.step_m.map_or(0.0, |_| width_m(robot));
        Ok(Self { averaged, straddled: in_cells(straddled_m), straddled_m })
    }

    /// How many columns and rows away a height can bear on a cell's gradient, or on whether it is at a ledge.
    pub fn reach(&self) -> [u32; 2] {
        [0, 1].map(|axis| {
            let for_gradient = (0.5 * (self.averaged[axis] - 1.0)).max(0.0).ceil() as u32 + 1;
            for_gradient.max(if self.straddled[axis] > 1.0 { cells(self.straddled[axis]) + 3 } else { 0 })
        })
    }

    /// `None` if cells are as large as the footprint.
    pub fn average(&self, terrain: &Terrain) -> Result<Option<Heights>> {
        let is_wider = self.averaged.iter().any(|&cells| cells > 1.0);
        is_wider.then(|| terrain.heights.averaged(&terrain.grid, self.averaged)).transpose()
    }

    /// The nodes at a ledge that the robot cannot cross; `None` if it minds none, or cells are as large as it.
    pub fn ledges(&self, terrain: &Terrain, robot: &Robot) -> Option<FixedBitSet> {
        let (grid, step_m, mut ledges) = (&terrain.grid, robot.step_m?, None);
        let is_sure =
            |&node: &usize| terrain.trust(terrain.surface_id(Node(node as u32)).into()) == Trust::Sure;
        for [cols, rows] in [[1, 0], [0, 1], [1, 1], [-1, 1]] {
            let [east_m, north_m] = grid.cell_size_m;
            let size_m = (f64::from(cols) * east_m).hypot(f64::from(rows) * north_m);
            let straddled = self.straddled_m / size_m;
            if straddled <= 1.0 {
                continue;
            }
            let ledges = ledges.get_or_insert_with(|| FixedBitSet::with_capacity(grid.plane_len()));
            let line = Line {
                offsets_m: &terrain.heights.offsets_m,
                step: grid.offset(cols, rows) as usize,
                face_m: (robot.rated_slope.min(1.0) * size_m) as f32,
                cliff_m: (robot.rated_slope.max(1.0) * size_m) as f32,
                // Along a diagonal, one rise takes in twice as much of the ground's own curve.
                runs: if cols * rows == 0 { 1 } else { 2 }..=cells(straddled) as isize,
                limit_m: step_m as f32 + SLACK_M,
            };
            for first in (0..grid.rows).flat_map(|row| grid.row(row)) {
                let Some(run) = line.ledge_from(first) else { continue };
                let nodes = (0..=run as usize).map(|at| first + at * line.step);
                nodes.filter(is_sure).for_each(|node| ledges.insert(node));
            }
        }
        ledges
    }
}

/// The whole cells in a width, whatever the rounding.
fn cells(width: f64) -> u32 {
    (width.min(MOST_CELLS) + 1e-9) as u32
}

/// The footprint, or else what the radius covers.
fn width_m(robot: &Robot) -> f64 {
    if robot.footprint_m > 0.0 { robot.footprint_m } else { 2.0 * robot.radius_m }
}

/// Refuses a profile that says too little of the robot's size for cells this small.
pub(crate) fn check_size(terrain: &Terrain, robot: &Robot) -> Result<()> {
    let [east_m, north_m] = terrain.cell_size_m();
    let (size_m, own_m) = (east_m.min(north_m), width_m(robot));
    let is_fine = 3.0 * size_m <= if own_m > 0.0 { own_m.min(WIDEST_M) } else { USUAL_WIDTH_M } + 1e-9;
    let [has_radius, has_footprint, has_step] =
        ["radius_m", "footprint_m", "step_m"].map(|key| robot.states(key));
    let is_point = (has_radius && own_m == 0.0) || (has_footprint && robot.footprint_m == 0.0);
    let is_level = terrain.heights.max_rise_m == 0.0;
    let (keys, danger) = match (has_footprint, has_step) {
        _ if !is_fine || is_point || (is_level && own_m > 0.0) => return Ok(()),
        (true, true) => return Ok(()),
        _ if is_level => ("radius_m", "it could pass through a gap of one cell"),
        (false, false) => (
            "radius_m, footprint_m and step_m",
            "a low kerb would block it, and the lip of a cliff would not",
        ),
        (true, false) => ("step_m", "a pole or a trench could be averaged away"),
        (false, true) => ("footprint_m", "a low kerb would block it"),
    };
    let name = robot.name();
    Err(Error::input(format!(
        "cells of {size_m:.3} m are much smaller than a robot, and the profile of {name} does not give its size, so {danger}"
    ))
    .fix(format!("Give it {keys}. If it is to count as a point, say so with ‹footprint_m = 0›.")))
}
