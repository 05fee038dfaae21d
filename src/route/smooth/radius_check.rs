//! Keeps the robot's radius clear between centres.
//!
//! The step rule measures the radius from the centres of cells, which is where grid routes run. A line at any
//! angle may graze a cell's very corner, so it is measured itself.

use nalgebra::Vector2;

use crate::Cause;
use crate::model::Rules;
use crate::terrain::{Grid, GridCell, GridPoint};

/// The cells of the map within so many columns and rows of those that hold two points.
pub(super) fn cells_around(
    grid: &Grid,
    ends: [GridPoint; 2],
    [cols, rows]: [u32; 2],
) -> impl Iterator<Item = GridCell> {
    let [a, b] = ends.map(|end| grid.grid_cell_holding(end));
    let span = |a: u32, b: u32, reach: u32, count: u32| {
        a.min(b).saturating_sub(reach)..=(count - 1).min(a.max(b).saturating_add(reach))
    };
    let across = span(a.col, b.col, cols, grid.cols);
    span(a.row, b.row, rows, grid.rows)
        .flat_map(move |row| across.clone().map(move |col| GridCell { col, row }))
}

/// Metres along the columns and the rows to a point, from the nearest part of a cell.
pub(super) fn offset_m(grid: &Grid, cell: GridCell, grid_point: GridPoint) -> Vector2<f64> {
    let [east_m, north_m] = grid.size_at_m(grid_point.row);
    let outside = |cells: f64| cells - cells.clamp(-0.5, 0.5);
    Vector2::new(
        outside(grid_point.col - f64::from(cell.col)) * east_m,
        outside(grid_point.row - f64::from(cell.row)) * north_m,
    )
}

/// How near an allowed step comes to a cell that the robot cannot use, or its radius if that is less.
#[inline]
pub(crate) fn room_m(rules: &Rules, from: GridPoint, to: GridPoint) -> f64 {
    let (grid, radius_m) = (&rules.terrain.grid, rules.robot.radius_m);
    // One of the centres around a step is nearer to any obstacle than the step is.
    if radius_m == 0.0
        || cells_around(grid, [from, to], [1, 1]).all(|cell| rules.obstacle(grid.node(cell)).is_none())
    {
        return radius_m;
    }
    let reach = grid.size_at_m(from.row).map(|size_m| (radius_m / size_m).ceil() as u32);
    let is_solid =
        |&cell: &GridCell| rules.obstacle(grid.node(cell)).is_some_and(|cause| cause != Cause::Radius);
    cells_around(grid, [from, to], reach)
        .filter(is_solid)
        .map(|cell| gap_m(grid, cell, from, to))
        .fold(radius_m, f64::min)
}

/// From a cell to a step that does not cross it: they are nearest at an end of one or a corner of the other.
fn gap_m(grid: &Grid, cell: GridCell, from: GridPoint, to: GridPoint) -> f64 {
    let (run_m, centre) = (Vector2::from(grid.displacement_m(from, to)), grid.centre(cell));
    let by_corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(|[cols, rows]| {
        let corner_m = Vector2::from(
            grid.displacement_m(from, GridPoint { col: centre.col + cols, row: centre.row + rows }),
        );
        corner_m
            - run_m * (corner_m.dot(&run_m) / run_m.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    });
    let by_ends = [from, to].map(|end| offset_m(grid, cell, end));
    by_corners.iter().chain(&by_ends).map(Vector2::norm_squared).fold(f64::INFINITY, f64::min).sqrt()
}
