//! The routes for a map's tiles: its ground, and what a robot makes of it.

use serde::Deserialize;

use super::answer::{Answer, BYTES, Refusal, Reply, check_count};
use super::app_state::AppState;
use super::scene_keys::SceneKeys;
use crate::embed::Tile;
use crate::{Cancel, Terrain};

const MOST_TILES: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    tiles: Vec<[u32; 3]>,
    field: Option<u64>,
}

pub(super) fn layers(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    check_count("tiles", request.tiles.len(), MOST_TILES)?;
    let scene = request.scene.check(app, cancel)?;
    let unedited = &scene.map.terrain;
    let field = request.field.map(|id| app.fields.get(id, scene.map)).transpose()?;
    let tiles =
        request.tiles.iter().map(|&tile| Tile::new(unedited, tile)).collect::<crate::Result<Vec<_>>>()?;
    let (mesh, levels) = (app.moves(&scene)?, field.as_ref().map(|field| &field.levels[..]));
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.layers(&mesh, unedited, levels)).collect();
    Ok(Answer::new(BYTES, bytes))
}

pub(super) fn ground(terrain: &Terrain, tile: [u32; 3]) -> Reply {
    Ok(Answer::new(BYTES, Tile::new(terrain, tile).map_err(Refusal::not_found)?.ground(terrain)))
}
