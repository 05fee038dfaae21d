//! How near points are to cells that are not passable. It looks only around the points that are asked about.

use std::cell::RefCell;
use std::collections::HashMap;

use nalgebra::Vector2;

use super::radius_check::{cells_around, offset_m};
use crate::model::Rules;
use crate::terrain::{GridCell, GridPoint};

/// The most cells that a clearance may span, which bounds the time to look around one.
pub(super) const MOST_CELLS: u32 = 64;

pub(crate) struct Clearance<'a> {
    rules: &'a Rules,
    wanted_m: f64,
    /// For each cell asked about, the nearest obstacle that may matter.
    nearest: RefCell<HashMap<GridCell, Option<GridCell>>>,
}

impl<'a> Clearance<'a> {
    pub fn new(rules: &'a Rules, wanted_m: f64) -> Self {
        Self { rules, wanted_m, nearest: RefCell::default() }
    }

    /// The share of the clearance that a point lacks.
    pub fn missing(&self, grid_point: GridPoint) -> f64 {
        self.gap_m(grid_point).map_or(0.0, |gap_m| (1.0 - gap_m.norm() / self.wanted_m).max(0.0))
    }

    /// The clearest point straight away from the nearest obstacle, if a point is too near one.
    pub fn away(&self, grid_point: GridPoint) -> Option<GridPoint> {
        const TRIES: u32 = 8;
        let (grid, gap_m) = (&self.rules.terrain.grid, self.gap_m(grid_point)?);
        let short_m = Some(self.wanted_m - gap_m.norm()).filter(|&short_m| short_m > 0.01 * self.wanted_m)?;
        let (shift_m, [east_m, north_m]) =
            (gap_m.try_normalize(0.0)? * short_m, grid.size_at_m(grid_point.row));
        let end =
            GridPoint { col: grid_point.col + shift_m.x / east_m, row: grid_point.row + shift_m.y / north_m };
        let tries = (1..=TRIES).map(|count| grid_point.towards(end, f64::from(count) / f64::from(TRIES)));
        let open = tries.take_while(|&at| grid.covers(at) && self.rules.obstacle_at(at).is_none());
        open.map(|at| (self.missing(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    /// Metres along the columns and the rows to a point, from the nearest obstacle of the centres around it.
    fn gap_m(&self, grid_point: GridPoint) -> Option<Vector2<f64>> {
        let (grid, mut nearest) = (&self.rules.terrain.grid, self.nearest.borrow_mut());
        let around = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(|[cols, rows]| {
            grid.grid_cell_holding(GridPoint { col: grid_point.col + cols, row: grid_point.row + rows })
        });
        let obstacles =
            around.into_iter().filter_map(|cell| *nearest.entry(cell).or_insert_with(|| self.find(cell)));
        obstacles
            .map(|cell| offset_m(grid, cell, grid_point))
            .min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
    }

    fn find(&self, cell: GridCell) -> Option<GridCell> {
        let grid = &self.rules.terrain.grid;
        let centre = grid.centre(cell);
        let reach =
            grid.size_at_m(centre.row).map(|size_m| ((self.wanted_m / size_m) as u32).min(MOST_CELLS) + 2);
        let is_obstacle = |&other: &GridCell| self.rules.obstacle(grid.node(other)).is_some();
        let obstacles = cells_around(grid, [centre; 2], reach).filter(is_obstacle);
        obstacles.min_by_key(|&other| offset_m(grid, other, centre).norm_squared().to_bits())
    }
}
