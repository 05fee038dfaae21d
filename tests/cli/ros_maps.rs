//! The maps of ROS, as terrains and as obstacles.

use serde_json::json;

use crate::folder::{Folder, assert_near};

const YAML: &str = "image: map.pgm\nresolution: 0.5\norigin: [-1.0, 2.0, 0.0]\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.196\n";

/// A row's cells: `.` is ground.
fn row(folder: &Folder, terrain: &str, cols: u32) -> String {
    let is_ground = |col| !folder.json(0, &format!("info {terrain} --at {col},0"))["at"]["z"].is_null();
    (0..cols).map(|col| if is_ground(col) { '.' } else { '#' }).collect()
}

#[test]
fn each_mode_reads_greys_as_map_server_does() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 7 1 255  254 206 205 104 102 100 0");
    for (from, to, blocked, free) in [
        ("", "", "..#####", "....###"),
        ("0.196", "0.25", "...####", "....###"),
        ("negate: 0", "negate: true", "######.", "###...."),
        ("negate: 0", "negate: 0\nmode: scale", "....###", "....###"),
        ("negate: 0", "negate: 1\nmode: raw", "######.", ".....#."),
    ] {
        folder.write("map.yaml", YAML.replacen(from, to, 1));
        assert_eq!(
            [row(&folder, "map.yaml", 7), row(&folder, "map.yaml --unknown-cells free", 7)],
            [blocked, free],
            "{to}"
        );
    }
    folder.write("map.yaml", format!("{YAML}mode: scale").replace("pgm", "png"));
    let pixel = |col, _| image::LumaA([[255, 255], [255, 254], [150, 255]][col as usize]);
    image::GrayAlphaImage::from_fn(3, 1, pixel).save(folder.path("map.png")).unwrap();
    assert_eq!(row(&folder, "map.yaml", 3), ".#.");
    assert_near(&folder.json(0, "info map.yaml --at 2,0")["at"]["penalty"], 0.53);
}

#[test]
fn grades_are_a_penalty_that_routes_keep_away_from() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 5 2 255  0 90 90 90 0  0 0 0 0 0");
    folder.write("map.yaml", format!("{YAML}mode: raw"));
    folder.write("flat.toml", "cell_size_m = 0.5\norigin = [-1, 2]\nheights = '''\n0 0 0 0 0\n0 0 0 0 0'''");
    for terrain in ["map.yaml", "flat.toml --obstacles map.yaml"] {
        let plan = |flags| folder.json(0, &format!("plan {terrain} --from 0,0 --to 4,0 {flags}"));
        for (flags, distance_m, penalty) in [
            ("", 1.0 + 2.0_f64.sqrt(), 0.0),
            ("--grade-penalty 0.1", 2.0, 0.135),
            ("--grade-penalty 0", 2.0, 0.0),
        ] {
            assert_near(&plan(flags)["distance_m"], distance_m);
            assert_near(&plan(flags)["penalty"], penalty);
        }
    }
}

#[test]
fn a_colour_counts_by_its_luma() {
    let folder = Folder::new();
    // By their means, yellow and magenta would both be unknown, and green and red both occupied.
    folder.write("map.ppm", "P3 5 1 255  255 255 0  255 0 255  0 255 0  255 0 0  102 102 102");
    folder.write("map.yaml", YAML.replace("pgm", "ppm"));
    assert_eq!(
        [row(&folder, "map.yaml", 5), row(&folder, "map.yaml --unknown-cells free", 5)],
        [".####", "...##"]
    );
}

#[test]
fn the_grade_of_an_inscribed_obstacle_is_closed() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 4 1 255  0 98 99 100");
    folder.write("map.yaml", format!("{YAML}mode: raw"));
    assert_eq!(row(&folder, "map.yaml", 4), "..##");
}

#[test]
fn a_map_turns_about_its_lower_left_corner() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 3 2 255  254 254 254 254 0 254");
    folder.write("map.yaml", YAML);
    assert_eq!(folder.json(0, "info map.yaml")["first_centre"], json!([-0.75, 2.75]));
    folder.write("map.yaml", YAML.replace("0.0]", "1.5707963267948966]"));
    let plan = folder.json(0, "plan map.yaml --from map:-1.25,2.25 --to map:-1.25,3.25");
    assert_eq!(
        [&plan["start"], &plan["goal"]],
        [&json!({ "col": 0, "row": 1 }), &json!({ "col": 2, "row": 1 })]
    );
    assert_near(&plan["distance_m"], 2.0);
}

#[test]
fn an_obstacle_takes_each_cell_that_it_enters() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 8 1 255  254 254 254 0 254 254 205 254");
    folder.write("map.yaml", YAML);
    let hill = "origin = [-1, 2]\ncell_size_m = [1, 0.5]\nheights = '1 2 3 4 5'\n";
    folder.write("hill.toml", hill);
    folder.write("walled.toml", format!("{hill}obstacles = 'map.yaml'\nunknown_cells = 'free'"));
    assert_eq!(row(&folder, "hill.toml --obstacles map.yaml", 5), ".#.#.");
    assert_eq!(row(&folder, "hill.toml --keep-out map.yaml", 5), ".#...");
    assert_eq!(row(&folder, "walled.toml", 5), ".#...");
    assert_eq!(row(&folder, "walled.toml --origin 0,2 --cell-size 0.25", 5), "..##.");
    assert_eq!(folder.exits(0, "info hill.toml --obstacles map.yaml").err, "");
    folder.refuses("info walled.toml --origin 70,0", &["map.yaml", "covers none"]);
    folder.refuses("info hill.toml --obstacles site.toml", &["site.toml", "not the YAML"]);
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn public_maps_have_the_free_cells_that_their_thresholds_give() {
    let data = std::path::PathBuf::from(std::env::var("HILLWISE_DATA").expect("HILLWISE_DATA is set"));
    for (name, blocked) in [("depot.yaml", 5947), ("tb3_sandbox.yaml", 139_553)] {
        assert_eq!(hillwise::Terrain::open(data.join("ros").join(name)).unwrap().no_data_cells(), blocked);
    }
}

#[test]
fn a_fault_has_its_line() {
    let folder = Folder::new();
    folder.write("map.pgm", "P2 1 1 255 254");
    for (from, to, words) in [
        ("map.pgm", "gone.pgm", ["map.yaml:1", "no file"]),
        ("0.5", "0,05", ["map.yaml:2", "resolution"]),
        (", 0.0]", "]", ["map.yaml:3", "yaw"]),
        ("negate: 0\n", "", ["map.yaml", "no `negate`"]),
        ("image", "```yaml\nimage", ["map.yaml:1", "Markdown"]),
        ("0.6", "65", ["map.yaml:5", "from 0 to 1"]),
        ("0.196", "0.7", ["map.yaml:6", "swapped"]),
        ("0.196", "0.1\nmode: binary", ["map.yaml:7", "trinary"]),
        ("0.196", "0.1\nnegate: 1", ["map.yaml:7", "once"]),
    ] {
        folder.write("map.yaml", YAML.replacen(from, to, 1));
        folder.refuses("info map.yaml", &words);
    }
    // With a byte order mark, Windows' line ends, and no telling name.
    folder.write("map.txt", format!("\u{feff}{}", YAML.replace('\n', "\r\n")));
    assert_eq!(row(&folder, "map.txt", 1), ".");
}
