//! A map in tiles of bytes, at any detail: its ground, and what a robot makes of it. `docs/api.md` has the layout.

use crate::model::Direction;
use crate::terrain::{GridCell, Ground, Node};
use crate::{Error, NavMesh, Result, Terrain};

/// How many cells, or samples of a coarser level, lie along the side of a tile.
pub const TILE_CELLS: u32 = 128;

const SAMPLES: usize = (TILE_CELLS as usize + 3).pow(2);

/// At this level, one tile holds the largest map.
const TOP_LEVEL: u32 = 24;

/// Columns east and rows south of the move that each bit stands for.
#[rustfmt::skip]
const COMPASS: [[i32; 2]; 16] = [
    [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1],
    [1, -2], [2, -1], [2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2],
];

/// The first byte of a sample of `layers`.
enum Standing {
    Open,
    Steep,
    Impassable,
    NoGround,
    Obstacle,
}

fn standing(mesh: &NavMesh, unedited: &Terrain, node: Node) -> Standing {
    if !unedited.heights.is_ground(node) {
        Standing::NoGround
    } else if !mesh.terrain().heights.is_ground(node) {
        Standing::Obstacle
    } else if mesh.rules().obstacle(node).is_some() {
        Standing::Impassable
    } else if mesh.is_steep(node) {
        Standing::Steep
    } else {
        Standing::Open
    }
}

/// For each value of the byte of a navmesh's moves that starts at bit `first`, the same moves by [`COMPASS`].
fn compass_bits(first: u32) -> [u16; 256] {
    let bit = |direction: Direction| COMPASS.iter().position(|&shift| shift == direction.shift());
    std::array::from_fn(|byte| {
        Direction::each((byte as u16) << first).filter_map(bit).map(|bit| 1 << bit).sum()
    })
}

/// One tile of a terrain.
#[derive(Debug)]
pub struct Tile(Vec<GridCell>);

impl Tile {
    /// The tile in column `x` and row `y` of a level. Each level has half the detail of the one before.
    ///
    /// # Errors
    /// If the terrain has no such tile.
    pub fn new(terrain: &Terrain, [level, x, y]: [u32; 3]) -> Result<Self> {
        if level > TOP_LEVEL {
            return Err(Error::input(format!("there is no level {level}"))
                .fix(format!("Give one from 0 to {TOP_LEVEL}.")));
        }
        let (cols, rows) = (terrain.cols(), terrain.rows());
        let [across, down] =
            [cols, rows].map(|side| u64::from(side - 1).div_ceil(u64::from(TILE_CELLS) << level).max(1));
        if u64::from(x) >= across || u64::from(y) >= down {
            return Err(Error::input(format!("there is no tile {x},{y} at level {level}")).fix(format!(
                "Give one from 0,0 to {},{}.",
                across - 1,
                down - 1
            )));
        }
        let along = move |tile: u32, side: u32| {
            let first = i64::from(tile * TILE_CELLS) - 1;
            (first..first + i64::from(TILE_CELLS) + 3)
                .map(move |at| (at << level).clamp(0, i64::from(side - 1)) as u32)
        };
        Ok(Self(
            along(y, rows).flat_map(|row| along(x, cols).map(move |col| GridCell::new(col, row))).collect(),
        ))
    }

    /// The tile's heights, then its slopes, then its surfaces, then each of its layers.
    pub fn ground(&self, terrain: &Terrain) -> Vec<u8> {
        let (heights, nodes) = (&terrain.heights, self.0.iter().map(|&cell| terrain.grid.node(cell)));
        let base_m = heights.base_m - terrain.height_range_m()[0];
        let if_ground = |node, byte: &dyn Fn() -> u8| if heights.is_ground(node) { byte() } else { 0 };
        let mut bytes = Vec::with_capacity(6 * SAMPLES);
        bytes.extend(nodes.clone().flat_map(|node| ((base_m + heights.offset_m(node)) as f32).to_le_bytes()));
        bytes.extend(
            nodes.clone().map(|node| if_ground(node, &|| (2.0 * slope_deg(terrain, node)).round() as u8)),
        );
        bytes.extend(nodes.map(|node| if_ground(node, &|| terrain.surface_id(node))));
        for (kind, [low, high]) in terrain.layer_ranges() {
            let level = |value: f64| 1 + (254.0 * (value - low) / (high - low)).round() as u8;
            bytes.extend(
                self.0.iter().map(|&cell| terrain.layer(kind, terrain.grid.cell(cell)).map_or(0, level)),
            );
        }
        bytes
    }

    /// Four bytes a sample: how a robot stands there, its value in `field`, and its moves. `unedited` is the
    /// navmesh's terrain before any obstacle was added, and `field` has a byte for each of its cells.
    pub fn layers(&self, mesh: &NavMesh, unedited: &Terrain, field: Option<&[u8]>) -> Vec<u8> {
        let (grid, compass) = (&unedited.grid, [0, 8].map(compass_bits));
        let sample = |&cell: &GridCell| {
            let node = grid.node(cell);
            let [near, far] = mesh.exits(node).to_le_bytes().map(usize::from);
            let [near, far] = (compass[0][near] | compass[1][far]).to_le_bytes();
            [
                standing(mesh, unedited, node) as u8,
                field.map_or(0, |field| field[grid.index(cell)]),
                near,
                far,
            ]
        };
        self.0.iter().flat_map(sample).collect()
    }
}

fn slope_deg(terrain: &Terrain, node: Node) -> f64 {
    let [east, north] = terrain.heights.gradient(&terrain.grid, node);
    (east * east + north * north).sqrt().atan().to_degrees()
}

/// The slope of the ground at a cell; `None` if it is not ground.
pub fn cell_slope_deg(terrain: &Terrain, cell: crate::Cell) -> Option<f64> {
    terrain.height_m(cell).map(|_| slope_deg(terrain, terrain.grid.node(cell)))
}
