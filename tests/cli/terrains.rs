//! `hillwise info`, `init` and `generate`.

use serde_json::json;

use crate::folder::{Folder, SUCCESS, assert_near};

#[test]
fn info_describes_the_terrain_and_one_cell() {
    let folder = Folder::new();
    let expected = json!({
        "cols": 5, "rows": 2, "cell_size_m": [30.0, 20.0], "min_height_m": 0.0, "max_height_m": 90.0,
        "no_data_cells": 1, "crs": null, "first_cell": { "col": 0, "row": 0 }, "resample": 1,
        "first_centre": [15.0, 30.0], "gravity_mps2": 9.806_65,
        "surfaces": ["plain"], "layers": [], "places": {"depot": {"col": 0, "row": 0}},
        "resources": [{"kind": "charger", "name": "=dock, \"east\"", "col": 2, "row": 0, "power_w": 360.0}],
        "at": {"col": 4, "row": 1, "z": 90.0, "surface": "plain"}, "warnings": [],
    });
    assert_eq!(folder.json(0, "info site.toml --at map:140,5"), expected);
    let summary = folder.exits(0, "info site.toml --at 1,1").out;
    for words in ["5 columns × 2 rows, 150 × 40 m", "0 to 90 m", "depot at 0,0", "1,1: no ground"] {
        assert!(summary.contains(words), "{summary}");
    }
}

#[test]
fn flags_give_an_image_its_scale() {
    let folder = Folder::new();
    folder.write_png("a.png", 4, 3);
    let scaled = "info a.png --cell-size 2,3 --height-range -400,-100";
    let result = folder.json(0, scaled);
    assert_eq!(result["cell_size_m"], json!([2.0, 3.0]));
    assert_near(&result["min_height_m"], -400.0);
    assert_near(&result["max_height_m"], -100.0);
    assert!(
        folder.json(0, &format!("{scaled} --smooth-heights 1"))["max_height_m"].as_f64().unwrap() < -150.0
    );
}

#[test]
fn the_commands_that_init_prints_draw_a_route_and_a_report() {
    for init in ["init", "init new/samples"] {
        let folder = Folder::new();
        let advice = folder.exits(0, init).out;
        let commands = advice.lines().filter_map(|line| line.trim().strip_prefix("hillwise "));
        let notes: Vec<_> = commands.map(|command| folder.exits(0, command).err).collect();
        assert_eq!(notes[0], "wrote route.png\n");
        assert!(notes[1].ends_with("wrote report.html\n"));
        folder.assert_draws("route.png", &[SUCCESS]);
    }
}

#[test]
fn generate_makes_what_was_asked_for() {
    let folder = Folder::new();
    let flags = "--size 48x32 --cell-size 5 --relief 20 --surfaces --chargers 2 --pickups 3";
    folder.exits(0, &format!("generate {flags} --out a.toml"));
    let result = folder.json(0, "info a.toml");
    assert_eq!(json!([result["cols"], result["rows"], result["cell_size_m"]]), json!([48, 32, [5.0, 5.0]]));
    assert_near(&result["max_height_m"], result["min_height_m"].as_f64().unwrap() + 20.0);
    assert!(result["surfaces"].as_array().unwrap().len() > 1);
    let resources = result["resources"].as_array().unwrap();
    assert_eq!([resources.len(), resources.iter().filter(|one| one["kind"] == "pickup").count()], [5, 3]);
}

#[test]
fn the_seed_decides_the_terrain() {
    let folder = Folder::new();
    let height = |seed: u32| {
        folder.exits(0, &format!("generate --size 32 --seed {seed} --out a.toml"));
        folder.json(0, "info a.toml --at 9,20")["at"]["z"].take()
    };
    assert_eq!(height(1), height(1));
    assert_ne!(height(1), height(2));
}

#[test]
fn a_file_takes_away_a_resource_and_a_covered_place_is_said_to_be() {
    let folder = Folder::new();
    let dock = "[[resources]]\nkind = 'charger'\nname = 'dock'\nat = '2,0'";
    folder
        .write("yard.toml", format!("cell_size_m = 1\nheights = '0 0 0 0'\n[places]\nbase = '0,0'\n{dock}"));
    let edits = "heightmap = 'yard.toml'\n[[blocks]]\nat = 'base'\n[[resources]]\nkind = 'none'\nat = ";
    folder.write("edited.toml", format!("{edits}'dock'"));
    assert_eq!(folder.json(0, "info edited.toml")["resources"], serde_json::json!([]));
    assert!(
        folder
            .exits(2, "plan edited.toml --from base --to 3,0")
            .err
            .contains("start at base is under an obstacle")
    );
    folder.write("edited.toml", format!("{edits}'1,0'"));
    folder.refuses("info edited.toml", &["edited.toml", "holds no resource"]);
}
