//! Passable ground as an `OccupancyGrid`.

use std::ops::Range;

use hillwise::NavMesh;

use crate::layout::Layout;
use crate::msg::{Header, OccupancyGrid, Time};

/// A larger terrain gets larger squares, so that the message stays within 4 MB.
const MOST_SQUARES: f64 = 2048.0 * 2048.0;
/// An overlap of less than this share of a cell is only rounding.
const HAIR: f64 = 1e-4;
const FREE: i8 = 0;
const OCCUPIED: i8 = 100;

/// The message holds only squares. One is free only if every cell that it overlaps is passable.
/// The header is left for the sender.
pub fn draw(mesh: &NavMesh, layout: &Layout) -> OccupancyGrid {
    let extent_m = [0, 1].map(|axis| f64::from(layout.counts[axis]) * layout.sides_m[axis]);
    let least_m = (extent_m[0] * extent_m[1] / MOST_SQUARES).sqrt();
    let square_m = layout.sides_m[0].min(layout.sides_m[1]).max(least_m);
    let [xs, ys] = [0, 1].map(|axis| spans(layout.counts[axis], square_m / layout.sides_m[axis]));
    let is_free = |xs: &Range<u32>, ys: &Range<u32>| {
        ys.clone().all(|y| xs.clone().all(|x| mesh.is_passable(layout.cell(x, y))))
    };
    let squares = ys.iter().flat_map(|ys| xs.iter().map(move |xs| (xs, ys)));
    OccupancyGrid {
        header: Header::new(Time::ZERO, ""),
        map_load_time: Time::ZERO,
        resolution: square_m as f32,
        width: xs.len() as u32,
        height: ys.len() as u32,
        origin: layout.corner.into(),
        data: squares.map(|(xs, ys)| if is_free(xs, ys) { FREE } else { OCCUPIED }).collect(),
    }
}

/// Along one axis, the cells under each square that fits; a square is `side` cells long.
fn spans(cells: u32, side: f64) -> Vec<Range<u32>> {
    let edge = |square: u32| f64::from(square) * side;
    let hair = HAIR * side.min(1.0);
    let squares = ((f64::from(cells) + hair) / side) as u32;
    (0..squares)
        .map(|at| (edge(at) + hair) as u32..((edge(at + 1) - hair).ceil() as u32).min(cells))
        .collect()
}

#[cfg(test)]
mod tests {
    use hillwise::{Cell, Robot, Terrain};

    use super::*;

    /// Three cells by two, with a hole at the top left.
    fn drawn(cell_size_m: [f64; 2]) -> OccupancyGrid {
        let height = |cell| if cell == Cell::new(0, 0) { f64::NAN } else { 0.0 };
        let terrain = Terrain::from_fn(3, 2, cell_size_m, height).unwrap().with_origin(-7.0, 20.0).unwrap();
        draw(
            &NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap(),
            &Layout::of(&terrain).unwrap(),
        )
    }

    #[test]
    fn rows_run_up_from_the_lower_left_corner() {
        let grid = drawn([2.0, 2.0]);
        assert_eq!((grid.width, grid.height, grid.resolution), (3, 2, 2.0));
        assert_eq!(grid.origin, crate::tf::tests::pose([-7.0, 20.0, 0.0]));
        assert_eq!(grid.data, [0, 0, 0, 100, 0, 0]);
    }

    #[test]
    fn a_square_that_overlaps_an_oblong_hole_is_occupied() {
        let grid = drawn([3.0, 2.0]);
        assert_eq!((grid.width, grid.height, grid.resolution), (4, 2, 2.0));
        assert_eq!(grid.data, [0, 0, 0, 0, 100, 100, 0, 0]);
    }

    #[test]
    fn squares_larger_than_cells_miss_none_under_them() {
        assert_eq!(spans(8, 2.5), [0..3, 2..5, 5..8]);
        assert_eq!(spans(2, 1.0 + 1e-9), [0..1, 1..2]);
    }
}
