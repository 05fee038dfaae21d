//! Terrain files that build on others, and round obstacles.

use hillwise::{Cell, Terrain, TerrainOptions};

use crate::folder::{Folder, SITE};

fn holes(terrain: &Terrain) -> String {
    let cells = terrain.cells().filter(|&cell| terrain.height_m(cell).is_none());
    cells.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outer_files_keys_act_as_flags_and_its_sites_are_added() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("far")).unwrap();
    folder.write(
        "far/outer.toml",
        "heightmap = \"../site.toml\"\ncell_size_m = 7\nheight_scale = 2\ngravity_mps2 = 3.71\n\
         [places]\nmast = \"3,0\"\n[[resources]]\nkind = \"pickup\"\nat = \"depot\"\nenergy_wh = 5\n",
    );
    folder.write("top.toml", "heightmap = \"far/outer.toml\"\n[places]\ndepot = \"1,0\"\n");
    let terrain = Terrain::open(folder.path("top.toml")).unwrap();
    assert_eq!(
        (terrain.cell_size_m(), terrain.height_range_m(), terrain.gravity_mps2()),
        ([7.0; 2], [0.0, 180.0], 3.71)
    );
    assert_eq!(terrain.places().collect::<Vec<_>>(), [("depot", Cell::new(1, 0)), ("mast", Cell::new(3, 0))]);
    assert_eq!(terrain.resources().iter().map(|it| it.cell.col).collect::<Vec<_>>(), [2, 0]);
    assert_eq!(
        terrain.files().map(|path| path.file_name().unwrap()).collect::<Vec<_>>(),
        ["top.toml", "outer.toml", "site.toml"]
    );
    let flagged =
        Terrain::open_with(folder.path("top.toml"), &TerrainOptions::new().cell_size_m([3.0; 2])).unwrap();
    assert_eq!((flagged.cell_size_m(), flagged.height_range_m()), ([3.0; 2], [0.0, 180.0]));
}

#[test]
fn a_bad_chain_of_files_is_refused_at_its_line() {
    let folder = Folder::new();
    folder.write("self.toml", "heightmap = \"./self.toml\"");
    folder.write("a.toml", "heightmap = \"b.toml\"");
    folder.write("b.toml", "\nheightmap = \"a.toml\"");
    folder.write("robot.toml", "heightmap = \"rover.toml\"");
    folder.write("typed.toml", "heightmap = \"site.toml\"\n[surface_map]\ngrid = \". .\"");
    (0..20)
        .for_each(|link| folder.write(&format!("{link}.toml"), format!("heightmap = \"{}.toml\"", link + 1)));
    folder.refuses("info self.toml", &["self.toml:1:", "leads back"]);
    folder.refuses("info a.toml", &["b.toml:2:", "a.toml", "leads back"]);
    folder.refuses("info robot.toml", &["rover.toml:1:", "robot profile"]);
    folder.refuses("info typed.toml", &["typed.toml:3:", "Move the grid to site.toml"]);
    folder.refuses("info 0.toml", &["more than 16"]);
}

#[test]
fn a_block_takes_its_own_cell_and_each_centre_within_its_radius() {
    let level = format!("cell_size_m = [10, 20]\nheights = \"\"\"\n{}\"\"\"\n", "0 0 0 0 0 0 0\n".repeat(5));
    for (keys, expected) in [
        ("at = \"3,2\"", "3,2"),
        ("at = \"3,2\"\nradius_m = 19.9", "2,2 3,2 4,2"),
        ("at = \"3,2\"\nradius_m = 20", "3,1 1,2 2,2 3,2 4,2 5,2 3,3"),
        ("at = \"0,0\"\nradius_m = 23", "0,0 1,0 2,0 0,1 1,1"),
        ("at = \"map:69,1\"\nradius_m = 1", "6,4"),
    ] {
        assert_eq!(
            holes(&Terrain::from_toml(&format!("{level}[[blocks]]\n{keys}")).unwrap()),
            expected,
            "{keys}"
        );
    }
    let outside = format!(
        "window = \"2,0,6,4\"\n{level}[[blocks]]\nat = \"0,2\"\nradius_m = 20\n[[blocks]]\nat = \"0,0\""
    );
    assert_eq!(holes(&Terrain::from_toml(&outside).unwrap()), "2,2");
    for (keys, line, words) in [
        ("radius_m = 5", 9, "has no at"),
        ("at = \"7,0\"", 10, "off the map"),
        ("at = \"1,0\"\nradius = 5", 11, "`radius_m`"),
        ("at = \"1,0\"\nradius_m = nan", 11, "from 0"),
        ("at = \"1,0\"\nradius_m = 1e300", 9, "leave no ground"),
    ] {
        let error = Terrain::from_toml(&format!("{level}[[blocks]]\n{keys}")).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn what_lies_under_a_block_is_left_out_with_a_warning() {
    let blocks = "[[resources]]\nkind = \"charger\"\nat = \"3,0\"\n[[blocks]]\nat = \"depot\"\n[[blocks]]\nat = \"2,0\"\n";
    let folder = Folder::new();
    folder.write("one.toml", format!("{SITE}{blocks}"));
    folder.write("two.toml", format!("heightmap = \"site.toml\"\n{blocks}"));
    for file in ["one.toml", "two.toml"] {
        let terrain = Terrain::open(folder.path(file)).unwrap();
        assert_eq!(
            (holes(&terrain).as_str(), terrain.places().count(), terrain.resources().len()),
            ("0,0 2,0 1,1", 0, 1)
        );
        assert_eq!(
            terrain.warnings(),
            ["Left out, under an obstacle: the place `depot` at 0,0; the charger at 2,0."]
        );
        let report = folder
            .json(0, &format!("plan {file} --robot rover.toml --set stamina.start_wh=0 --from 3,0 --to 4,0"));
        assert_eq!(report["stops"].as_array().unwrap().len(), 1);
    }
}
