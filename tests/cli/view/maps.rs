//! What the viewer says of its maps, robots and cells.

use serde_json::{Value, json};

use super::viewer::Viewer;
use crate::folder::{Folder, ROVER, SITE, assert_near};

fn ids(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap()).collect()
}

#[test]
fn with_no_terrain_it_serves_the_samples_and_leaves_no_file() {
    let (folder, temporary) = (Folder::new(), tempfile::tempdir().unwrap());
    let viewer = Viewer::of(Viewer::command(&folder, "").env("TMPDIR", temporary.path()));
    assert_eq!([temporary.path(), &folder.path("")].map(|path| path.read_dir().unwrap().count()), [0, 2]);

    let index = viewer.get("").json();
    let mut served = ids(&index["maps"]);
    assert_eq!(served[0], "jacksboro");
    for id in &served {
        let map = viewer.get(&format!("maps/{id}")).json();
        assert_eq!(map["is_city"], *id == "city");
        assert_eq!(map["is_grid"], ["city", "maze"].contains(id));
        assert_eq!(map["has_belief"], *id == "crossing");
        assert_eq!(map["scenario_robots"], json!((*id == "causeway").then_some(4)));
    }
    folder.exits(0, "init");
    let files = folder.path("terrain").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stems: std::collections::BTreeSet<_> =
        files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    served.extend(["depot", "crossing_old"]);
    served.sort_unstable();
    assert_eq!(served, stems.iter().collect::<Vec<_>>());
}

#[test]
fn given_robots_come_first_with_ids_of_their_own() {
    let folder = Folder::new();
    folder.write("husky.toml", ROVER);
    let viewer =
        Viewer::start(&folder, "site.toml --robot husky.toml --robot Spot --robot ./husky.toml --robot spot");
    let robots = &viewer.get("").json()["robots"];
    assert_eq!(
        ids(robots),
        ["husky-2", "spot", "husky-3", "husky", "jackal", "anymal", "lunar_rover", "none"]
    );
    let expected = json!({
        "id": "husky-2", "name": "husky (husky.toml)", "is_given": true, "capacity_wh": 100.0, "start_wh": 100.0,
        "reserve_wh": 0.0, "climb_deg": 25.0, "descent_deg": 25.0, "side_deg": 90.0,
    });
    assert_eq!(robots[0], expected);
    assert_eq!([&robots[3]["is_given"], &robots[7]["capacity_wh"]], [&json!(false), &Value::Null]);
    assert_eq!(viewer.get("maps/site").json()["suggested"]["robot"], "husky-2");
}

#[test]
fn a_map_and_its_cells_are_described() {
    let folder = Folder::new();
    let viewer = Viewer::start(&folder, "site.toml");
    let map = viewer.get("maps/site").json();
    for (key, expected) in [
        ("cols", json!(5)),
        ("rows", json!(2)),
        ("cell_size_m", json!([30.0, 20.0])),
        ("max_height_m", json!(90.0)),
        ("places", json!([{ "name": "depot", "col": 0, "row": 0 }])),
        (
            "resources",
            json!([{ "kind": "charger", "name": "=dock, \"east\"", "col": 2, "row": 0, "power_w": 360.0, "energy_wh": null }]),
        ),
    ] {
        assert_eq!(map[key], expected, "{key}");
    }
    let formats = map["formats"].as_array().unwrap();
    let open: Vec<_> = formats.iter().filter(|it| it["refusal"].is_null()).map(|it| &it["format"]).collect();
    assert_eq!(open, ["json", "csv", "png", "svg"]);
    let gpx = json!({ "trip": { "from": "0,0", "to": "1,0" }, "format": "gpx" });
    viewer.post("export", &gpx).refuses(400, formats[3]["refusal"].as_str().unwrap());

    let cell = viewer.get("maps/site/cells/1/0").json();
    assert_eq!(
        json!([cell["x"], cell["y"], cell["z"], cell["surface"], cell["lon"]]),
        json!([45.0, 30.0, 6.0, "plain", null])
    );
    assert_near(&cell["slope_deg"], 0.1f64.atan().to_degrees());
    let hole = viewer.get("maps/site/cells/1/1").json();
    assert_eq!(
        json!([hole["x"], hole["z"], hole["slope_deg"], hole["surface"]]),
        json!([45.0, null, null, null])
    );

    let placed = Viewer::start(&folder, "site.toml --crs EPSG:32633 --origin 499955,0");
    assert_near(&placed.get("maps/site/cells/1/0").json()["lon"], 15.0);
}

#[test]
fn the_suggested_trip_follows_the_places_and_the_surfaces() {
    let folder = Folder::new();
    let with_places = |places: &str| SITE.replace("[places]", &format!("[places]\n{places}"));
    folder.write("two.toml", with_places("mast = \"3,0\""));
    folder.write("ends.toml", with_places("start = \"3,0\"\ngoal = \"1,0\""));
    folder.write(
        "lava.toml",
        format!(
            "{SITE}[surface_map]\ngrid = \"\"\"\n. . . . l\n. . . . .\n\"\"\"\nclasses = {{ l = \"lava\" }}"
        ),
    );
    folder.write("maze.txt", "#####\n#B A#\n#####\n");
    for (file, expected) in [
        ("two.toml", json!(["husky", 0, 3])),
        ("ends.toml", json!(["husky", 3, 1])),
        ("lava.toml", json!(["none", null, null])),
        ("maze.txt", json!(["none", 3, 1])),
    ] {
        let it = &Viewer::start(&folder, file)
            .get(&format!("maps/{}", file.split('.').next().unwrap()))
            .json()["suggested"];
        assert_eq!(json!([it["robot"], it["from"]["col"], it["to"]["col"]]), expected, "{file}");
    }
}
