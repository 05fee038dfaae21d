//! The ground that a driving robot has not yet seen.

use super::board::NEVER;
use super::colour::{OPEN, Tint};
use super::frame::Frame;
use super::geometry::xy;
use super::legend::Entry;
use crate::DriveReport;
use crate::terrain::Grid;

pub(super) fn entry(text: &str) -> Entry {
    Entry::swatch(OPEN, Tint::UnseenMask, text)
}

/// For each pixel of the map, the first point of the route from which its cell is seen, or [`NEVER`].
pub(super) fn turns(frame: &Frame, driven: &DriveReport) -> Vec<u32> {
    let (map, grid) = (frame.map, &frame.grid);
    let grid_cell = |right: u32, down: u32| {
        let at = xy(map.left + f64::from(right) + 0.5, map.top + f64::from(down) + 0.5);
        grid.grid_cell(grid.cell_holding(frame.grid_point(at)))
    };
    let cols: Vec<u32> = (0..map.width as u32).map(|right| grid_cell(right, 0).col).collect();
    let rows: Vec<u32> = (0..map.height as u32).map(|down| grid_cell(0, down).row).collect();
    sightings(grid, driven, &cols, &rows)
}

/// The first point of the route from which each cell is seen, for some rows at some columns, which both rise.
fn sightings(grid: &Grid, driven: &DriveReport, cols: &[u32], rows: &[u32]) -> Vec<u32> {
    let within = |all: &[u32], centre: u32, reach: u32| {
        all.partition_point(|&at| at < centre.saturating_sub(reach))
            ..all.partition_point(|&at| at <= centre.saturating_add(reach))
    };
    let (mut turns, mut last_spans) = (vec![NEVER; cols.len() * rows.len()], vec![0..0; rows.len()]);
    let radius_m = driven.sense_m * (1.0 + 1e-9);
    for (turn, point) in (0..).zip(&driven.report.route.path) {
        let (centre, [east_m, north_m]) = (grid.grid_cell(point.cell), grid.size_of_m(grid.node(point.cell)));
        for row in within(rows, centre.row, (radius_m / north_m) as u32) {
            let apart_m = f64::from(rows[row].abs_diff(centre.row)) * north_m;
            let span =
                within(cols, centre.col, ((radius_m.powi(2) - apart_m.powi(2)).sqrt() / east_m) as u32);
            let last = std::mem::replace(&mut last_spans[row], span.clone());
            for col in (span.start..span.end.min(last.start)).chain(span.start.max(last.end)..span.end) {
                let pixel = &mut turns[row * cols.len() + col];
                *pixel = turn.min(*pixel);
            }
        }
    }
    turns
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Agent, Cell, Drive, NavMesh, Robot, Terrain, Trip};

    #[test]
    fn the_mask_lifts_from_each_cell_as_the_robot_first_sees_it() {
        let wall = |cell: Cell| if cell.col == 20 && cell.row > 3 { f64::NAN } else { 0.0 };
        let terrain = Terrain::from_fn(40, 25, [2.0, 3.0], wall).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
        for sense_m in [0.0, 6.0, 13.5, 1e12] {
            let drive = Drive::new(Trip::new(Cell::new(1, 22), Cell::new(38, 20))).sense_m(sense_m);
            let driven = Agent::new(&mesh).drive(&drive).unwrap();
            let [cols, rows] = [40, 25].map(|count| (0..count).collect::<Vec<_>>());
            let turns = sightings(&terrain.grid, &driven, &cols, &rows);
            assert_eq!(turns.iter().filter(|&&turn| turn != NEVER).count() as u64, driven.seen_cells);
            for (cell, turn) in terrain.cells().zip(turns) {
                let mut path = driven.report.route.path.iter();
                let first = path.position(|at| terrain.grid.run_m(at.cell, cell) <= driven.sense_m + 1e-6);
                assert_eq!(first.map_or(NEVER, |first| first as u32), turn, "{cell} within {sense_m} m");
            }
        }
    }
}
