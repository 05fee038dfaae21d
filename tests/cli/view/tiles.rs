//! The bytes of tiles and layers, against the library's own terrain and navmesh.

use std::collections::BTreeSet;

use hillwise::{
    Agent, Cell, Finish, Itinerary, Limits, Moves, NavMesh, Outcome, Robot, Terrain, TerrainOptions, Trip,
};
use serde_json::{Value, json};

use super::viewer::{Viewer, write_hills};
use crate::folder::Folder;

/// The cell of each sample of a tile, by the formula of `docs/api.md`.
fn cells(map: &Value, [level, x, y]: [i64; 3]) -> Vec<Cell> {
    let number = |value: &Value| value.as_i64().unwrap();
    let side = number(&map["tile_cells"]);
    let along = |tile: i64, count: &str, axis: &str| -> Vec<u32> {
        let own =
            (0..side + 3).map(|i| ((tile * side + i - 1) * (1 << level)).clamp(0, number(&map[count]) - 1));
        own.map(|own| (number(&map["first_cell"][axis]) + own * number(&map["resample"])) as u32).collect()
    };
    let cols = along(x, "cols", "col");
    along(y, "rows", "row")
        .into_iter()
        .flat_map(|row| cols.iter().map(move |&col| Cell::new(col, row)))
        .collect()
}

/// Each cell of a map that fits in one tile, with its four bytes.
fn layers(viewer: &Viewer, scene: &Value, field: &Value) -> Vec<(Cell, [u8; 4])> {
    let bytes =
        viewer.post("layers", &json!({ "scene": scene, "tiles": [[0, 0, 0]], "field": field })).bytes();
    let cells = cells(&viewer.get("maps/hills").json(), [0, 0, 0]);
    assert_eq!(bytes.len(), 4 * cells.len());
    let samples = cells.into_iter().zip(bytes.as_chunks().0.iter().copied());
    samples.collect::<BTreeSet<_>>().into_iter().collect()
}

fn small_hills() -> (Folder, Viewer, Terrain) {
    let folder = Folder::new();
    write_hills(&folder, 36, 23);
    let (viewer, terrain) =
        (Viewer::start(&folder, "hills.toml"), Terrain::open(folder.path("hills.toml")).unwrap());
    (folder, viewer, terrain)
}

#[test]
fn tiles_hold_the_ground_of_an_oblong_window() {
    let folder = Folder::new();
    write_hills(&folder, 560, 290);
    let viewer = Viewer::start(&folder, "hills.toml --window 5,3,550,280 --resample 2");
    let options = TerrainOptions::new().window("5,3,550,280".parse().unwrap()).resample(2);
    let terrain = Terrain::open_with(folder.path("hills.toml"), &options).unwrap();
    let map = viewer.get("maps/hills").json();
    let tiles = [[0, 0, 0], [0, 2, 0], [0, 1, 1], [1, 1, 0], [24, 0, 0]];
    let layers = viewer.post("layers", &json!({ "tiles": tiles })).bytes();
    let mut layers = layers.chunks(4);
    for tile @ [level, x, y] in tiles {
        let (bytes, cells) =
            (viewer.get(&format!("maps/hills/tiles/{level}/{x}/{y}")).bytes(), cells(&map, tile));
        assert_eq!(bytes.len(), 6 * cells.len());
        for (index, &cell) in cells.iter().enumerate() {
            let height_m = f64::from(f32::from_le_bytes(bytes.as_chunks().0[index]));
            assert_eq!(layers.next().unwrap()[0], if height_m.is_nan() { 3 } else { 0 });
            let Some(expected_m) = terrain.height_m(cell) else {
                assert!(height_m.is_nan(), "{cell}");
                continue;
            };
            assert!((height_m + map["min_height_m"].as_f64().unwrap() - expected_m).abs() < 1e-4, "{cell}");
            let surface = &map["surfaces"][usize::from(bytes[5 * cells.len() + index])];
            assert_eq!(surface["name"].as_str(), terrain.surface(cell));
            if index % 1500 == 0 {
                let slope_deg =
                    viewer.get(&format!("maps/hills/cells/{}/{}", cell.col, cell.row)).json()["slope_deg"]
                        .take();
                assert_eq!(bytes[4 * cells.len() + index], (2.0 * slope_deg.as_f64().unwrap()).round() as u8);
            }
        }
    }
    assert_eq!(layers.next(), None);
    for tile in ["0/3/0", "0/0/2", "1/0/1", "25/0/0", "0/4294967295/0"] {
        viewer.get(&format!("maps/hills/tiles/{tile}")).refuses(404, "there is no");
    }
    viewer.get("maps/hills/cells/4/3").refuses(404, "5,3 to 550,280");
}

#[test]
fn move_bits_are_the_moves_that_the_replay_allows() {
    #[rustfmt::skip]
    const SHIFTS: [[i32; 2]; 16] = [
        [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1],
        [1, -2], [2, -1], [2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2],
    ];
    let (_folder, viewer, terrain) = small_hills();
    let robot = Robot::bundled("husky").unwrap().to_builder().set("incline.climb_deg", 12.0).build().unwrap();
    let mesh = NavMesh::builder(&terrain, &robot).moves(Moves::Sixteen).build().unwrap();
    let agent = Agent::new(&mesh);
    for (moves, mask) in [(4, 0b0101_0101), (8, 0xff), (16, 0xffff)] {
        let scene = json!({ "robot": "husky", "set": { "incline.climb_deg": 12 }, "moves": moves });
        let mut standings = BTreeSet::new();
        for (cell, [standing, level, near, far]) in layers(&viewer, &scene, &Value::Null) {
            let is_allowed = |[cols, rows]: [i32; 2]| {
                let to = Cell::new(cell.col.wrapping_add_signed(cols), cell.row.wrapping_add_signed(rows));
                mesh.is_passable(cell)
                    && mesh.is_passable(to)
                    && agent.check(&Itinerary::new([cell, to])).unwrap().outcome == Outcome::Reached
            };
            let expected: u16 = (0..16).map(|bit| u16::from(is_allowed(SHIFTS[bit])) << bit).sum();
            assert_eq!((u16::from_le_bytes([near, far]), level), (expected & mask, 0), "{cell}");
            assert_eq!(
                (standing < 2, standing == 3),
                (mesh.is_passable(cell), terrain.height_m(cell).is_none())
            );
            standings.insert(standing);
        }
        assert_eq!(standings, BTreeSet::from([0, 1, 2, 3]));
    }
}

#[test]
fn an_obstacle_is_marked_and_has_no_moves() {
    let (_folder, viewer, _) = small_hills();
    let scene = json!({ "edits": [{ "kind": "obstacle", "at": "3,3", "radius_m": 11 }] });
    let marked = layers(&viewer, &scene, &Value::Null).into_iter().filter(|(_, bytes)| bytes[0] == 4);
    assert_eq!(marked.collect::<Vec<_>>(), [2, 3, 4].map(|col| (Cell::new(col, 3), [4, 0, 0, 0])));
    let request = json!({ "scene": scene, "trip": { "from": "3,3", "to": "9,9" } });
    viewer.post("plan", &request).refuses(400, "the start at 3,3 is under an obstacle");
}

#[test]
fn fields_hold_the_search_and_the_reach_until_newer_ones_come() {
    let (folder, viewer, terrain) = small_hills();
    let robot = Robot::bundled("husky").unwrap().to_builder().set("stamina.start_wh", 20.0).build().unwrap();
    let mut agent = Agent::new(&NavMesh::builder(&terrain, &robot).build().unwrap());
    let scene = json!({ "robot": "husky", "set": { "stamina.start_wh": 20 } });

    let watched = json!({ "scene": scene, "trip": { "from": "2,2", "to": "9,12" }, "watch": true });
    let searched = viewer.post("plan", &watched).json()["field"].take();
    let explored = agent.plan(&Trip::new(Cell::new(2, 2), Cell::new(9, 12)).watched()).unwrap().explored;
    for (cell, [_, level, ..]) in layers(&viewer, &scene, &searched) {
        let share =
            explored.iter().position(|&it| it == cell).map(|turn| turn as f64 / (explored.len() - 1) as f64);
        assert_eq!(level, share.map_or(0, |share| 1 + (254.0 * share).round() as u8), "{cell}");
    }

    for (finish, flag) in [(Finish::AtGoal, ""), (Finish::AtStart, "--return")] {
        let answer = viewer
            .post("reach", &json!({ "scene": scene, "from": "2,2", "return": !flag.is_empty() }))
            .json();
        let arguments = format!("reach hills.toml --robot husky --set stamina.start_wh=20 --from 2,2 {flag}");
        assert_eq!(answer["reach"], folder.json(0, &arguments));
        let (reach, most_wh) = (
            agent.reach(Cell::new(2, 2), finish, &Limits::new()).unwrap(),
            answer["most_wh"].as_f64().unwrap(),
        );
        for (cell, [_, level, ..]) in layers(&viewer, &scene, &answer["field"]) {
            let wh = if flag.is_empty() { reach.stamina_wh(cell) } else { reach.spare_wh(cell) };
            assert_eq!(level, wh.map_or(0, |wh| 1 + (254.0 * wh / most_wh).round() as u8), "{cell}");
        }
    }
    let unlimited = viewer.post("reach", &json!({ "from": "2,2" })).json();
    assert!(unlimited["most_wh"].is_null());
    assert!(
        layers(&viewer, &json!({}), &unlimited["field"])
            .iter()
            .all(|(_, it)| it[1] == if it[0] == 3 { 0 } else { 255 })
    );

    (0..32).for_each(|_| drop(viewer.post("plan", &watched).bytes()));
    viewer.post("layers", &json!({ "tiles": [], "field": searched })).refuses(410, "no longer kept");
}
