//! Terrains typed into a TOML file.

use hillwise::{Cell, Resource, Terrain, TerrainOptions};

/// Six lines, with a hole at 1,1.
const HILL: &str = "cell_size_m = [10, 20]
heights = \"\"\"
0 1 2

-0.5 # 3
\"\"\"
";

fn heights(terrain: &Terrain) -> Vec<Option<f64>> {
    (0..6).map(|at| terrain.height_m(Cell::new(at % 3, at / 3))).collect()
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let error = Terrain::from_toml(text).unwrap_err();
    assert_eq!(error.line(), Some(line), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn every_key_reaches_the_terrain() {
    let terrain = Terrain::from_toml(&format!(
        r#"{HILL}gravity_mps2 = 3.71
        [surface_map]
        grid = """
        . . s
        w # s
        """
        classes = {{ s = "sand", w = "water", m = "mud" }}
        [[resources]]
        kind = "Charger"
        name = "dock"
        at = "map:25,5"
        power_w = 500
        [[resources]]
        kind = "pickup"
        at = "depot"
        energy_wh = 60
        [places]
        depot = "1,0""#
    ))
    .unwrap();
    assert_eq!(heights(&terrain), [Some(0.0), Some(1.0), Some(2.0), Some(-0.5), None, Some(3.0)]);
    assert_eq!((terrain.cell_size_m(), terrain.gravity_mps2()), ([10.0, 20.0], 3.71));
    assert_eq!(terrain.surface_names(), ["plain", "sand", "water"]);
    assert_eq!(terrain.surface(Cell::new(0, 1)), Some("water"));
    let dock = Resource::charger(Cell::new(2, 1), Some(500.0)).named("dock");
    assert_eq!(terrain.resources(), [dock, Resource::pickup(Cell::new(1, 0), 60.0)]);
}

#[test]
fn rows_pasted_from_a_spreadsheet_read_the_same() {
    let clean = heights(&Terrain::from_toml(HILL).unwrap());
    for separator in ["\t", ",", ", ", ";", " ; ", "\u{a0}"] {
        let rows = "0 1 2\r\n−0.5 # 3".replace(' ', separator);
        let text = format!("cell_size_m = 1\r\nheights = '''{rows}'''");
        assert_eq!(heights(&Terrain::from_toml(&text).unwrap()), clean, "{separator:?}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line_in_the_file() {
    for (row, words) in [
        ("0 1", "2 cells, but the first row has 3"),
        ("0 1,5 2", "decimal comma"),
        ("0;1,5;2", "decimal comma"),
        ("0,,2", "empty cell"),
        ("0 inf 2", "`inf` is not a height"),
        ("0 1m 2", "no unit"),
    ] {
        assert_refused(&HILL.replace("-0.5 # 3", row), 5, words);
    }
    assert_refused("cell_size_m = 1\nheights = '''0 1\n2'''", 3, "1 cells");
    assert_refused("cell_size_m = 1\nheights = \"0 1\\n2\"", 2, "1 cells");
    assert_refused("cell_size_m = 1\nheights = ''", 2, "no cells");
}

#[test]
fn an_error_points_at_its_line() {
    for (last_lines, line, words) in [
        ("gravity = 3", 7, "Did you mean `gravity_mps2`?"),
        ("gravity_mps2 = 0", 7, "above 0"),
        ("height_range_m = [0, 1]", 7, "for images"),
        ("smooth_heights_cells = -1", 7, "from 0 to 100"),
        ("heightmap = 'a.png'", 2, "both"),
        ("[places]\na = '1,1'", 8, "not on ground"),
        ("[places]\na = [1, 0]", 8, "in quotes"),
        ("[places]\ngravity_mps2 = 3", 8, "Move it above"),
        ("[surface_map]\ngrid = '. . .'\nclasses = {}", 8, "3 × 1"),
        ("[surface_map]\ngrid = '''\n. . .\n. . x'''\nclasses = {}", 10, "`x`"),
        ("[resources]\nkind = 'charger'", 7, "[[resources]]"),
        ("[[resources]]\nkind = 'charger'\nat = '3,0'", 9, "off the map"),
        ("[[resources]]\nkind = 'chargr'\nat = '0,0'", 8, "`charger`"),
        ("[[resources]]\nkind = 'charger'\nat = '0,0'\npower_w = -1", 10, "above 0"),
        ("[[resources]]\nkind = 'charger'\nat = '0,0'\nenergy_wh = 1", 10, "has no energy_wh"),
        ("[[resources]]\nkind = 'pickup'\nat = '0,0'", 7, "has no energy_wh"),
        ("keep_out = 'nowhere.geojson'", 7, "no file"),
        ("[surface_map]\npreset = 'nlc'", 8, "`nlcd`"),
        ("[surface_map]\npreset = 'nlcd'", 7, "have no map"),
    ] {
        assert_refused(&format!("{HILL}{last_lines}\n"), line, words);
    }
    assert_refused(&HILL.replace("20", "0"), 1, "cell size");
    assert_refused("\nheightmap = 'nowhere.png'", 2, "no file nowhere.png");
}

#[test]
fn options_replace_the_files_values() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spike.toml");
    std::fs::write(&path, "cell_size_m = 5\nsmooth_heights_cells = 1\nheights = '0 1 0'").unwrap();
    assert!(Terrain::open(&path).unwrap().height_range_m()[1] < 0.5);
    let options = TerrainOptions::new().cell_size_m([2.0, 3.0]).smooth_heights_cells(0.0);
    let terrain = Terrain::open_with(&path, &options).unwrap();
    assert_eq!((terrain.cell_size_m(), terrain.height_range_m()), ([2.0, 3.0], [0.0, 1.0]));
}
