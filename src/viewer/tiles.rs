//! A map in tiles of bytes, at any detail: its ground, and what a robot makes of it.

use serde::Deserialize;

use super::answer::{Answer, BYTES, Refusal, Reply, check_count};
use super::app_state::AppState;
use super::scene::SceneKeys;
use crate::model::Direction;
use crate::terrain::{Grid, GridCell, Ground, Node};
use crate::{Cancel, NavMesh, Terrain};

pub(super) const TILE_CELLS: u32 = 128;
const SAMPLES: usize = (TILE_CELLS as usize + 3).pow(2);
const MOST_TILES: usize = 256;
/// At this level, one tile holds the largest map.
const TOP_LEVEL: u32 = 24;

/// Columns east and rows south of the move that each bit stands for.
#[rustfmt::skip]
const COMPASS: [[i32; 2]; 16] = [
    [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1],
    [1, -2], [2, -1], [2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2],
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    tiles: Vec<[u32; 3]>,
    field: Option<u64>,
}

/// The first byte of a sample of `layers`.
enum Standing {
    Open,
    Steep,
    Impassable,
    NoGround,
    Obstacle,
}

pub(super) fn slope_deg(terrain: &Terrain, node: Node) -> f64 {
    let [east, north] = terrain.heights.gradient(&terrain.grid, node);
    (east * east + north * north).sqrt().atan().to_degrees()
}

pub(super) fn ground(terrain: &Terrain, tile: [u32; 3]) -> Reply {
    let (grid, heights) = (&terrain.grid, &terrain.heights);
    let nodes: Vec<Node> =
        samples(grid, tile).map_err(Refusal::not_found)?.map(|local| grid.node(local)).collect();
    let base_m = heights.base_m - terrain.height_range_m()[0];
    let if_ground = |node, byte: &dyn Fn() -> u8| if heights.is_ground(node) { byte() } else { 0 };
    let mut bytes = Vec::with_capacity(6 * SAMPLES);
    bytes.extend(nodes.iter().flat_map(|&node| ((base_m + heights.offset_m(node)) as f32).to_le_bytes()));
    bytes.extend(
        nodes.iter().map(|&node| if_ground(node, &|| (2.0 * slope_deg(terrain, node)).round() as u8)),
    );
    bytes.extend(nodes.iter().map(|&node| if_ground(node, &|| terrain.surface_id(node))));
    Ok(Answer::new(BYTES, bytes))
}

pub(super) fn layers(shop: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    check_count("tiles", request.tiles.len(), MOST_TILES)?;
    let scene = request.scene.check(shop, cancel)?;
    let (unedited, grid) = (&scene.map.terrain, &scene.map.terrain.grid);
    let field = request.field.map(|id| shop.fields.get(id, scene.map)).transpose()?;
    let tiles = request.tiles.iter().map(|&tile| samples(grid, tile).map_err(Refusal::bad));
    let (tiles, mesh) = (tiles.collect::<Reply<Vec<_>>>()?, shop.moves(&scene)?);
    let compass = [0, 8].map(compass_bits);
    let mut bytes = Vec::with_capacity(4 * SAMPLES * tiles.len());
    for local in tiles.into_iter().flatten() {
        let node = grid.node(local);
        let [near, far] = mesh.exits(node).to_le_bytes().map(usize::from);
        let [near, far] = (compass[0][near] | compass[1][far]).to_le_bytes();
        let level = field.as_ref().map_or(0, |field| field.levels[grid.index(local)]);
        bytes.extend([standing(&mesh, unedited, node) as u8, level, near, far]);
    }
    Ok(Answer::new(BYTES, bytes))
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

/// The cells of a tile, row by row, or why there is no such tile.
fn samples(grid: &Grid, [level, x, y]: [u32; 3]) -> Result<impl Iterator<Item = GridCell> + use<>, String> {
    if level > TOP_LEVEL {
        return Err(format!("there is no level {level}. Give one from 0 to {TOP_LEVEL}."));
    }
    let [across, down] = [grid.cols, grid.rows]
        .map(|side| u64::from(side - 1).div_ceil(u64::from(TILE_CELLS) << level).max(1));
    if u64::from(x) >= across || u64::from(y) >= down {
        return Err(format!(
            "there is no tile {x},{y} at level {level}. Give one from 0,0 to {},{}.",
            across - 1,
            down - 1
        ));
    }
    let along = move |tile: u32, side: u32| {
        let first = i64::from(tile * TILE_CELLS) - 1;
        (first..first + i64::from(TILE_CELLS) + 3)
            .map(move |at| (at << level).clamp(0, i64::from(side - 1)) as u32)
    };
    let cols = grid.cols;
    Ok(along(y, grid.rows).flat_map(move |row| along(x, cols).map(move |col| GridCell::new(col, row))))
}
