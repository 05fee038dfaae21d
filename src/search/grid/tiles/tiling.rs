//! How a map is cut into overlapping tiles, and how a tile keeps its labels.

use crate::model::Direction;
use crate::terrain::GridCell;
use crate::{Moves, NavMesh};

/// The cells along a tile's side: one vector.
pub(super) const SIDE: usize = 16;
/// The label of a cell with no route, and the cost of what is not allowed. Two of these add up without overflow.
pub(crate) const FAR: u32 = i32::MAX as u32;
/// A map has about this many bands, so that threads can share them evenly. Narrow bands cause more visits.
const BANDS: usize = 24;
const BAND_TILES: [usize; 2] = [4, 16];

/// One label for each cell of a tile's row.
pub(super) type Row = [u32; SIDE];

/// The moves clockwise from east. Every second is one of the eight.
const RING: [u8; 16] = [7, 8, 6, 9, 5, 10, 4, 11, 3, 12, 0, 13, 1, 14, 2, 15];

/// The move at a place in the ring of so many.
#[inline(always)]
pub(super) fn ring(ways: usize, place: usize) -> Direction {
    Direction(RING[place * (16 / ways) % 16])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    East,
    South,
    West,
    North,
}

/// A tile's column and row among the tiles.
pub(super) type Tile = [usize; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiling {
    /// The moves in the ring: 16, or else 8, of which a navmesh of four allows no diagonal.
    pub ways: usize,
    /// The labels of a cell: one, or the cost of facing each of those ways there. A tile has, row by row, a [`Row`] of each.
    pub planes: usize,
    /// The cells from a tile to the next. The rest of its side is their overlap.
    pub step: usize,
    /// The columns and rows of tiles.
    pub count: [usize; 2],
    /// A band has 2 to this power rows of tiles.
    band_bits: u32,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// 0 for a side that is crossed along a row, and 1 for one that is crossed along a column.
    pub fn axis(self) -> usize {
        self as usize % 2
    }
}

impl Tiling {
    pub fn new(mesh: &NavMesh, has_headings: bool) -> Self {
        let (grid, overlap) = (&mesh.terrain().grid, mesh.moves().span() as usize);
        let (ways, step) = (if mesh.moves() == Moves::Sixteen { 16 } else { 8 }, SIDE - overlap);
        let count = [grid.cols, grid.rows]
            .map(|cells| (cells as usize).saturating_sub(overlap).div_ceil(step).max(1));
        // A map of a few tiles, as only tests have, still gets several bands.
        let least = if count[1] < BAND_TILES[0] { 1 } else { BAND_TILES[0] };
        let band_bits = (count[1] / BANDS).clamp(least, BAND_TILES[1]).ilog2();
        Self { ways, planes: if has_headings { ways } else { 1 }, step, count, band_bits }
    }

    pub fn overlap(&self) -> usize {
        SIDE - self.step
    }

    pub fn bands(&self) -> usize {
        self.count[1].div_ceil(1 << self.band_bits)
    }

    pub fn band_of(&self, [_, row]: Tile) -> usize {
        row >> self.band_bits
    }

    pub fn band_tiles(&self) -> usize {
        self.count[0] << self.band_bits
    }

    /// A tile's number in its band.
    pub fn number(&self, [col, row]: Tile) -> usize {
        (row & ((1 << self.band_bits) - 1)) * self.count[0] + col
    }

    /// The inverse of [`Self::number`].
    pub fn tile(&self, band: usize, number: usize) -> Tile {
        [number % self.count[0], (band << self.band_bits) + number / self.count[0]]
    }

    /// The [`Row`]s of a tile, of a band, and of one edge.
    pub fn tile_rows(&self) -> usize {
        SIDE * self.planes
    }

    pub fn band_rows(&self) -> usize {
        self.band_tiles() * self.tile_rows()
    }

    pub fn edge_rows(&self) -> usize {
        self.overlap() * self.planes
    }

    pub fn corner(&self, tile: Tile) -> GridCell {
        GridCell::new((tile[0] * self.step) as u32, (tile[1] * self.step) as u32)
    }

    /// The last tile that has a cell, and the cell's column and row in it.
    #[inline]
    pub fn home(&self, GridCell { col, row }: GridCell) -> (Tile, [usize; 2]) {
        let [(col, x), (row, y)] =
            [(col as usize, self.count[0]), (row as usize, self.count[1])].map(|(at, count)| {
                // Dividing by a constant is several times quicker.
                let tile =
                    if self.step == SIDE - 1 { at / (SIDE - 1) } else { at / (SIDE - 2) }.min(count - 1);
                (tile, at - tile * self.step)
            });
        ([col, row], [x, y])
    }

    pub fn beside(&self, mut tile: Tile, side: Side) -> Option<Tile> {
        let (axis, by) = (side.axis(), if self.first_line(side) == 0 { -1 } else { 1 });
        tile[axis] = tile[axis].checked_add_signed(by).filter(|&at| at < self.count[axis])?;
        Some(tile)
    }

    /// The first column or row of the overlap on one side.
    pub fn first_line(&self, side: Side) -> usize {
        if matches!(side, Side::East | Side::South) { self.step } else { 0 }
    }

    /// The planes of the labels that can leave by a side.
    pub fn leaving(&self, side: Side) -> impl Iterator<Item = usize> + use<> {
        let (planes, quarter) = (self.planes, self.ways / 4);
        let first = (side as usize + 3) * quarter + 1;
        (first..first + (2 * quarter - 1).min(planes)).map(move |place| place & (planes - 1))
    }

    /// The plane of the labels for facing along a move.
    #[inline]
    pub fn plane_of(&self, way: Direction) -> usize {
        const PLACES: [u8; 16] = [10, 12, 14, 8, 6, 4, 2, 0, 1, 3, 5, 7, 9, 11, 13, 15];
        usize::from(PLACES[way.index()]) * self.planes / 16
    }
}
