//! A raster's cells: their numbers, their map coordinates and their storage order.
//!
//! Every per-cell array ("plane") has the same padded layout, so a move is a fixed offset and no
//! search tests for the map's edge.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Block, Crs, Cut, GridCell, GridPoint, Node, Placement};
use crate::{Cell, Error, ErrorKind, Result};

/// The most cells that a terrain may have. Padded, their indices still fit an `i32`.
pub(crate) const MAX_CELLS: u64 = 1_500_000_000;
/// The most cells along one side: columns and rows are exact in an `f32`.
const MAX_SIDE: u64 = 16_000_000;
/// Cells of padding on each side: as far as a knight's move reaches.
pub(crate) const PAD: usize = 2;
pub(super) const LEAST_CELL_M: f64 = 1e-6;
/// Spare cells after the last row, so that a vector load from any cell stays in the plane.
const TAIL: usize = 16;

/// The size and place of a raster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub cols: u32,
    pub rows: u32,
    /// East, north; in the middle row, if rows differ.
    pub cell_size_m: [f64; 2],
    pub(super) row_sizes: Option<Arc<RowSizes>>,
    pub cut: Cut,
    /// The placement of the source grid.
    pub placement: Placement,
    pub crs: Option<Arc<Crs>>,
    /// Cells from one row of a plane to the next.
    pub stride: usize,
}

impl Grid {
    /// A whole grid with its lower left corner at 0, 0.
    pub fn new(cols: u32, rows: u32, cell_size_m: [f64; 2]) -> Result<Self> {
        Self::placed(Cut::whole(cols, rows), Placement::north_up([0.0; 2], cell_size_m, rows), cell_size_m)
    }

    pub fn placed(cut: Cut, placement: Placement, cell_size_m: [f64; 2]) -> Result<Self> {
        let [cols, rows] = cut.size();
        Self::check_size(cols.into(), rows.into())?;
        if let Some(size) = cell_size_m.iter().find(|size| !(LEAST_CELL_M..=1e6).contains(*size)) {
            return Err(Error::input(format!(
                "the cell size is {size} m, but must be from 0.000001 to 1000000"
            ))
            .fix("Give the distance in metres between two neighbouring samples.")
            .for_key("cell_size_m"));
        }
        let mut stride = cols as usize + 2 * PAD;
        if stride > 256 {
            // An odd number of cache lines a row spreads a column over all of the cache's sets.
            stride = (stride - 16).next_multiple_of(32) + 16;
        }
        Ok(Self { cols, rows, cell_size_m, row_sizes: None, cut, placement, crs: None, stride })
    }

    /// Refuses a raster that is empty or past the documented limits.
    pub fn check_size(cols: u64, rows: u64) -> Result<()> {
        if cols == 0 || rows == 0 {
            return Err(Error::input("the terrain has no cells").fix("Give at least one height."));
        }
        if cols.max(rows) > MAX_SIDE || cols * rows > MAX_CELLS {
            let cause = format!(
                "{cols} × {rows} cells is past the limit of {MAX_CELLS} cells, and of {MAX_SIDE} on a side"
            );
            return Err(Error::new(ErrorKind::TooLarge, cause).fix("Crop the map or use larger cells."));
        }
        Ok(())
    }

    pub fn plane_len(&self) -> usize {
        self.stride * (self.rows as usize + 2 * PAD) + TAIL
    }

    /// A plane full of `fill`, or an error if the allocator refuses.
    pub fn plane<T: Clone>(&self, fill: T) -> Result<Vec<T>> {
        let mut plane = Vec::new();
        plane.try_reserve_exact(self.plane_len()).map_err(|_| {
            Error::new(
                ErrorKind::TooLarge,
                format!("{} × {} cells do not fit in memory", self.cols, self.rows),
            )
            .fix("Crop the map or use larger cells.")
        })?;
        crate::base::pages::prefer_huge(plane.spare_capacity_mut());
        plane.resize(self.plane_len(), fill);
        Ok(plane)
    }

    /// The part of a plane in which row `r` of the map starts at `r × stride`.
    pub fn body(&self) -> std::ops::Range<usize> {
        let first = self.node(GridCell::new(0, 0)).index();
        first..first + self.stride * self.rows as usize
    }

    /// Where the cells of `row` lie in a plane.
    pub fn row(&self, row: u32) -> std::ops::Range<usize> {
        let first = self.node(GridCell::new(0, row)).index();
        first..first + self.cols as usize
    }

    /// All cells, row by row.
    pub fn grid_cells(&self) -> impl Iterator<Item = GridCell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| GridCell { col, row }))
    }

    /// All cells, row by row, as users number them.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cut = self.cut.clone();
        self.grid_cells().map(move |grid_cell| cut.cell(grid_cell))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.cut.contains(cell)
    }

    #[inline]
    pub fn grid_cell(&self, cell: impl AnyCell) -> GridCell {
        cell.grid_cell(self)
    }

    #[inline]
    pub fn node(&self, cell: impl AnyCell) -> Node {
        let GridCell { col, row } = cell.grid_cell(self);
        debug_assert!(col < self.cols && row < self.rows);
        Node(((row as usize + PAD) * self.stride + col as usize + PAD) as u32)
    }

    /// A cell as users number it.
    #[inline]
    pub fn cell(&self, cell: impl AnyCell) -> Cell {
        self.cut.cell(cell.grid_cell(self))
    }

    #[inline]
    pub(super) fn grid_cell_of_node(&self, node: Node) -> GridCell {
        let stride = self.stride as u32;
        GridCell { col: node.0 % stride - PAD as u32, row: node.0 / stride - PAD as u32 }
    }

    /// `None` for padding.
    #[inline]
    pub fn grid_cell_on_map(&self, node: Node) -> Option<GridCell> {
        let [col, row] =
            [node.0 % self.stride as u32, node.0 / self.stride as u32].map(|at| at.wrapping_sub(PAD as u32));
        (col < self.cols && row < self.rows).then_some(GridCell { col, row })
    }

    /// A cell's place among all, row by row.
    #[inline]
    pub fn index(&self, cell: impl AnyCell) -> usize {
        let GridCell { col, row } = cell.grid_cell(self);
        row as usize * self.cols as usize + col as usize
    }

    /// The inverse of [`Self::index`].
    pub fn nth(&self, index: usize) -> GridCell {
        GridCell::new((index % self.cols as usize) as u32, (index / self.cols as usize) as u32)
    }

    #[inline]
    pub fn centre(&self, cell: impl AnyCell) -> GridPoint {
        cell.grid_point(self)
    }

    /// The centre of the cell that has this column and row of the source, as if the map had no edge.
    pub fn centre_anywhere(&self, source: [i64; 2]) -> GridPoint {
        let GridPoint { col, row } = self.cut.grid_point(source.map(|at| at as f64 + 0.5));
        GridPoint { col: col.round(), row: row.round() }
    }

    /// The offset in a plane of a move by so many columns and rows.
    #[inline]
    pub fn offset(&self, cols: i32, rows: i32) -> i32 {
        rows * self.stride as i32 + cols
    }

    #[inline]
    pub fn map_xy(&self, at: impl AnyPoint) -> [f64; 2] {
        self.placement.xy(self.cut.in_source(at.grid_point(self)))
    }

    /// The inverse of [`Self::map_xy`]. A point within rounding of a centre or a line is put on it.
    pub fn grid_point(&self, xy: [f64; 2]) -> GridPoint {
        self.cut.grid_point(self.placement.at(xy))
    }

    /// Where its own columns and rows lie, as a file of them would say.
    pub fn own_placement(&self) -> Placement {
        let scaled = |step: [f64; 2]| step.map(|part| part * f64::from(self.cut.factor));
        let GridPoint { col, row } = self.cut.grid_point(self.placement.anchor_at);
        let Placement { anchor_xy, across, down, .. } = self.placement;
        Placement { anchor_at: [col + 0.5, row + 0.5], anchor_xy, across: scaled(across), down: scaled(down) }
    }

    /// Whether a point is on the map, its outer edge included.
    pub fn covers(&self, grid_point: GridPoint) -> bool {
        (-0.5..=f64::from(self.cols) - 0.5).contains(&grid_point.col)
            && (-0.5..=f64::from(self.rows) - 0.5).contains(&grid_point.row)
    }

    /// The cell that holds a point: on a line, the higher column or row; off the map, the nearest cell.
    #[inline]
    pub fn grid_cell_holding(&self, grid_point: GridPoint) -> GridCell {
        // `as` rounds towards zero and stops at zero.
        GridCell {
            col: ((grid_point.col + 0.5) as u32).min(self.cols - 1),
            row: ((grid_point.row + 0.5) as u32).min(self.rows - 1),
        }
    }

    /// The cell that holds a point, as users number it.
    #[inline]
    pub fn cell_holding(&self, grid_point: GridPoint) -> Cell {
        self.cell(self.grid_cell_holding(grid_point))
    }

    /// The four centres around a point on the map, with their bilinear weights. Some may be padding.
    #[inline]
    pub fn corners(&self, grid_point: GridPoint) -> [(Node, f64); 4] {
        let (col, row) = (grid_point.col + PAD as f64, grid_point.row + PAD as f64);
        let (east, south) = (col - f64::from(col as u32), row - f64::from(row as u32));
        let first = Node(row as u32 * self.stride as u32 + col as u32);
        [
            (first, (1.0 - east) * (1.0 - south)),
            (first.offset(1), east * (1.0 - south)),
            (first.offset(self.offset(0, 1)), (1.0 - east) * south),
            (first.offset(self.offset(1, 1)), east * south),
        ]
    }
}

/// A cell that is on the map.
pub(crate) trait AnyCell: Copy {
    fn grid_cell(self, grid: &Grid) -> GridCell;
}

/// A point, or a cell's centre.
pub(crate) trait AnyPoint: Copy {
    fn grid_point(self, grid: &Grid) -> GridPoint;
}

impl AnyCell for GridCell {
    #[inline(always)]
    fn grid_cell(self, _: &Grid) -> GridCell {
        self
    }
}

impl AnyCell for Node {
    #[inline(always)]
    fn grid_cell(self, grid: &Grid) -> GridCell {
        grid.grid_cell_of_node(self)
    }
}

impl AnyCell for Cell {
    #[inline(always)]
    fn grid_cell(self, grid: &Grid) -> GridCell {
        grid.cut.grid_cell(self)
    }
}

impl AnyPoint for GridPoint {
    #[inline(always)]
    fn grid_point(self, _: &Grid) -> GridPoint {
        self
    }
}

impl<T: AnyCell> AnyPoint for T {
    #[inline(always)]
    fn grid_point(self, grid: &Grid) -> GridPoint {
        let GridCell { col, row } = self.grid_cell(grid);
        GridPoint { col: col.into(), row: row.into() }
    }
}

impl Block {
    /// With so many more columns and rows on each side, as far as the map goes.
    pub fn grown(&self, [cols, rows]: [u32; 2], grid: &Grid) -> Self {
        let wider = |span: &Range<u32>, by: u32, end: u32| {
            span.start.saturating_sub(by)..span.end.saturating_add(by).min(end)
        };
        Self { cols: wider(&self.cols, cols, grid.cols), rows: wider(&self.rows, rows, grid.rows) }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RowSizes {
    /// East and north, for each row. Between rows they are linear.
    pub(crate) sizes_m: Vec<[f64; 2]>,
    /// The least on each axis, and the greatest.
    pub(crate) bounds_m: [[f64; 2]; 2],
}

#[cfg(test)]
mod tests {
    use super::*;

    fn oblong() -> Grid {
        Grid::placed(Cut::whole(4, 3), Placement::north_up([100.0, -40.0], [0.1, 2.0], 3), [0.1, 2.0])
            .unwrap()
    }

    fn cell_at(x: f64, y: f64) -> Option<Cell> {
        let grid_point = oblong().grid_point([x, y]);
        oblong().covers(grid_point).then(|| oblong().cell_holding(grid_point))
    }

    #[test]
    fn centres_and_nodes_convert_both_ways() {
        crate::worlds::for_each_seed(60, |dice| {
            let grid = dice.terrain(7).grid;
            for (index, cell) in grid.cells().enumerate() {
                assert_eq!(grid.grid_point(grid.map_xy(cell)), grid.centre(cell));
                assert_eq!(grid.centre_anywhere([cell.col.into(), cell.row.into()]), grid.centre(cell));
                assert_eq!((grid.cell(grid.node(cell)), grid.index(cell)), (cell, index));
                let GridPoint { col, row } = grid.centre(cell);
                let ([x, y], own) = (grid.map_xy(cell), grid.own_placement().xy([col + 0.5, row + 0.5]));
                assert!((x - own[0]).hypot(y - own[1]) < 1e-9);
            }
        });
    }

    #[test]
    fn a_point_on_a_line_goes_to_the_higher_column_and_row() {
        assert_eq!(cell_at(100.3, -38.0), Some(Cell::new(3, 2)));
        assert_eq!(cell_at(100.299_99, -37.999_99), Some(Cell::new(2, 1)));
    }

    #[test]
    fn the_outer_edge_is_inside() {
        assert_eq!(cell_at(100.0, -34.0), Some(Cell::new(0, 0)));
        assert_eq!(cell_at(100.4, -40.0), Some(Cell::new(3, 2)));
        for (x, y) in [(99.999_99, -35.0), (100.400_01, -35.0), (100.2, -33.999_99), (100.2, -40.000_01)] {
            assert_eq!(cell_at(x, y), None);
        }
    }

    #[test]
    fn the_largest_maps_have_indices_that_fit() {
        for cols in [1, 93, 253, 269, 38_729, MAX_SIDE] {
            let rows = (MAX_CELLS / cols).min(MAX_SIDE);
            let grid = Grid::new(cols as u32, rows as u32, [1.0; 2]).unwrap();
            assert!(i32::try_from(grid.plane_len()).is_ok());
            assert!(grid.stride >= cols as usize + 2 * PAD);
        }
        assert_eq!(Grid::new(40_000, 40_000, [1.0; 2]).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
