//! Reads the labels that a search by tiles left. Where tiles overlap, the least counts.

use std::ops::Range;

use super::tiling::{FAR, Row, SIDE, Tile};
use super::{TileSearch, rows};
use crate::model::Direction;
use crate::terrain::{Block, Grid, GridCell, Node};

impl TileSearch {
    /// The least cost of getting to a cell, in units.
    #[inline]
    pub fn cost(&self, grid: &Grid, node: Node) -> Option<u32> {
        self.least(grid, node, 0..self.tiling.planes)
    }

    /// The least cost of getting to a cell and facing along a move there.
    #[inline]
    pub fn facing(&self, grid: &Grid, node: Node, way: Direction) -> Option<u32> {
        let plane = self.tiling.plane_of(way);
        self.least(grid, node, plane..plane + 1)
    }

    #[inline]
    fn least(&self, grid: &Grid, node: Node, planes: Range<usize>) -> Option<u32> {
        let (tiling, mut least) = (&self.tiling, FAR);
        let ([col, row], [x, y]) = tiling.home(grid.grid_cell_on_map(node)?);
        for north in 0..=usize::from(row > 0 && y < tiling.overlap()) {
            for west in 0..=usize::from(col > 0 && x < tiling.overlap()) {
                if let Some(labels) = self.labels([col - west, row - north]) {
                    let labels = &labels[(y + north * tiling.step) * tiling.planes..][planes.clone()];
                    least = labels.iter().fold(least, |least, row| least.min(row[x + west * tiling.step]));
                }
            }
        }
        (least < FAR).then_some(least)
    }

    #[inline]
    fn labels(&self, tile: Tile) -> Option<&[Row]> {
        let (tiling, band) = (&self.tiling, self.tiling.band_of(tile));
        self.bands[band].labels(tiling, &rows(&self.memory)[band * tiling.band_rows()..], tiling.number(tile))
    }

    /// Writes the cost of each cell of a row from a first one on; [`FAR`] where there is none.
    pub fn read_row(&self, first: GridCell, costs: &mut [u32]) {
        let (tiling, cols) = (&self.tiling, first.col as usize..first.col as usize + costs.len());
        let ([first_col, row], [_, y]) = tiling.home(first);
        costs.fill(FAR);
        for north in 0..=usize::from(row > 0 && y < tiling.overlap()) {
            for col in first_col.saturating_sub(1)..cols.end.div_ceil(tiling.step).min(tiling.count[0]) {
                let Some(labels) = self.labels([col, row - north]) else { continue };
                let planes = &labels[(y + north * tiling.step) * tiling.planes..][..tiling.planes];
                // Labels fit an `i32`, whose minimum every processor has for vectors.
                let lesser = |a: u32, b: u32| (a as i32).min(b as i32) as u32;
                let least =
                    planes[1..].iter().fold(planes[0], |a, b| std::array::from_fn(|x| lesser(a[x], b[x])));
                let west = col * tiling.step;
                let (own, wanted) =
                    (cols.start.saturating_sub(west).min(SIDE), west.saturating_sub(cols.start));
                for (cost, &least) in costs[wanted..].iter_mut().zip(&least[own..]) {
                    *cost = lesser(*cost, least);
                }
            }
        }
    }

    /// The cells of each tile that the search got to.
    pub fn blocks<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = Block> + 'a {
        let tiles = self.bands.iter().enumerate().flat_map(move |(index, band)| {
            band.touched.iter().map(move |&number| self.tiling.tile(index, number as usize))
        });
        tiles.filter(|&tile| self.labels(tile).is_some()).map(|tile| {
            let GridCell { col, row } = self.tiling.corner(tile);
            Block { cols: col..grid.cols.min(col + SIDE as u32), rows: row..grid.rows.min(row + SIDE as u32) }
        })
    }
}
