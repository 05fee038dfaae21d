//! Point clouds and meshes as terrains.

use std::fmt::Write;

use hillwise::{Cell, Terrain, TerrainOptions};

use crate::folder::Folder;

const CORNER: [f64; 2] = [500_000.0, 4_100_000.0];

fn ground_m(x: f64, y: f64) -> f64 {
    100.0 + 0.1 * x + 0.05 * y
}

/// A slope of 30 × 20 m, with classes. A hedge runs from its south side to 5 m short of the north, a canopy 3 m up
/// crosses it all, and the ground has a gap of one cell and one of 5 × 5.
fn wood() -> Vec<([f64; 3], u8)> {
    let mut points = Vec::new();
    for [x, y] in (0..120 * 80).map(|at| [at % 120, at / 120].map(|it| (f64::from(it) + 0.5) / 4.0)) {
        let within = |xs: std::ops::Range<f64>, ys: std::ops::Range<f64>| xs.contains(&x) && ys.contains(&y);
        let mut add = |above_m, class| points.push(([x, y, ground_m(x, y) + above_m], class));
        if !within(5.0..6.0, 5.0..6.0) && !within(24.0..29.0, 2.0..7.0) {
            add(0.0, 2);
        }
        if within(10.0..11.0, 0.0..15.0) {
            for above_m in [0.35, 0.6, 0.9] {
                add(above_m, 4);
            }
        }
        if within(18.0..22.0, 0.0..20.0) {
            add(3.0, 5);
        }
    }
    points
}

fn write_las(folder: &Folder, name: &str, points: &[([f64; 3], u8)]) {
    let mut header = las::Builder::from((1, 2));
    let transform = |offset| las::Transform { scale: 0.001, offset };
    header.transforms = las::Vector { x: transform(CORNER[0]), y: transform(CORNER[1]), z: transform(0.0) };
    let keys = [1_u16, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32612].map(u16::to_le_bytes).concat();
    header.vlrs.push(las::Vlr {
        user_id: "LASF_Projection".into(),
        record_id: 34735,
        description: String::new(),
        data: keys,
    });
    let mut writer = las::Writer::from_path(folder.path(name), header.into_header().unwrap()).unwrap();
    for &([x, y, z], class) in points {
        let (x, y, classification) =
            (CORNER[0] + x, CORNER[1] + y, las::point::Classification::new(class).unwrap());
        writer.write_point(las::Point { x, y, z, classification, ..Default::default() }).unwrap();
    }
}

/// Writes points in every format, and gives the files' names.
fn write_all(folder: &Folder, points: &[([f64; 3], u8)]) -> [&'static str; 8] {
    let lines = points.iter().fold(String::new(), |mut all, ([x, y, z], _)| {
        writeln!(all, "{x} {y} {z}").unwrap();
        all
    });
    let bytes = |of: fn(f32) -> [u8; 4]| {
        points.iter().flat_map(|it| it.0).flat_map(|at| of(at as f32)).collect::<Vec<_>>()
    };
    let count = points.len();
    let ply = |format| {
        format!(
            "ply\nformat {format} 1.0\nelement vertex {count}\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
        )
    };
    let pcd = |data| {
        format!(
            "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {count}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {count}\nDATA {data}\n"
        )
    };
    folder.write("wood.xyz", &lines);
    folder.write("text.ply", (ply("ascii") + &lines).replace('\n', "\r\n"));
    folder.write("binary.PLY", [ply("binary_big_endian").into_bytes(), bytes(f32::to_be_bytes)].concat());
    folder.write("text.pcd", pcd("ascii") + &lines);
    folder.write("binary.pcd", [pcd("binary").into_bytes(), bytes(f32::to_le_bytes)].concat());
    write_las(folder, "wood.las", points);
    write_las(folder, "wood.laz", points);
    write_las(folder, "unclassed.las", &points.iter().map(|&(point, _)| (point, 1)).collect::<Vec<_>>());
    ["wood.xyz", "text.ply", "binary.PLY", "text.pcd", "binary.pcd", "wood.las", "wood.laz", "unclassed.las"]
}

fn open(folder: &Folder, name: &str, options: TerrainOptions) -> Terrain {
    Terrain::open_with(folder.path(name), &options.cell_size_m([1.0; 2])).unwrap()
}

/// Checks the heights of 30 × 20 cells, and gives the number that are not ground.
#[track_caller]
fn assert_is_the_slope(terrain: &Terrain, name: &str) -> u64 {
    assert_eq!((terrain.cols(), terrain.rows()), (30, 20), "{name}");
    for (cell, height_m) in terrain.cells().filter_map(|cell| Some((cell, terrain.height_m(cell)?))) {
        let true_m = ground_m(f64::from(cell.col) + 0.5, 19.5 - f64::from(cell.row));
        assert!((height_m - true_m).abs() < 0.005, "{name}: {height_m} at {cell} is not {true_m}");
    }
    terrain.no_data_cells()
}

/// The cause of the failure of a robot of some step and height that drives straight along a row.
fn cause(folder: &Folder, name: &str, row: u32, [step_m, height_m]: [f64; 2]) -> Option<String> {
    folder.write("route.csv", format!("col,row\n1,{row}\n23,{row}\n"));
    let robot = format!("--robot rover.toml --set step_m={step_m} --set height_m={height_m}");
    let run = folder.run(&format!("check {name} --cell-size 1 {robot} --route route.csv --json"));
    let report: serde_json::Value = serde_json::from_str(&run.out).expect(&run.err);
    Some(format!(
        "{} after {}",
        report["failure"]["cause"].as_str()?,
        report["path"].as_array()?.last()?["col"]
    ))
}

#[test]
fn every_format_gives_the_ground_under_a_hedge_and_a_canopy() {
    let folder = Folder::new();
    for name in write_all(&folder, &wood()) {
        let terrain = open(&folder, name, TerrainOptions::new());
        assert_eq!(assert_is_the_slope(&terrain, name), 25, "{name}");
        assert_eq!(terrain.height_m(Cell::new(24, 13)), None);
        assert_eq!(cause(&folder, name, 10, [0.15, 1.0]).as_deref(), Some("obstacle after 9"), "{name}");
        assert_eq!(cause(&folder, name, 2, [0.15, 1.0]), None, "{name}");
    }
    assert_eq!(cause(&folder, "wood.laz", 10, [1.0, 2.0]), None);
    assert_eq!(cause(&folder, "wood.laz", 2, [0.15, 3.5]).as_deref(), Some("obstacle after 17"));
    let plan =
        folder.json(0, "plan wood.laz --cell-size 1 --robot husky --from 1,10 --to map:500023.5,4100009.5");
    assert!(
        plan["path"].as_array().unwrap().iter().all(|at| at["col"] != 10 || at["row"].as_u64() < Some(5))
    );
    assert_eq!(folder.json(0, "info wood.laz --cell-size 1")["crs"], "EPSG:32612");
}

#[test]
fn a_gap_is_filled_only_if_it_is_under_the_stated_size() {
    let folder = Folder::new();
    write_las(&folder, "wood.las", &wood());
    for (gap_m, holes) in [(0.0, 26), (1.0, 26), (1.5, 25), (5.0, 25), (5.5, 0)] {
        let terrain = open(&folder, "wood.las", TerrainOptions::new().fill_gaps_m(gap_m));
        assert_eq!(assert_is_the_slope(&terrain, "wood.las"), holes, "{gap_m}");
    }
}

#[test]
fn what_hides_the_ground_is_solid_unless_it_is_scattered_as_leaves_are() {
    let folder = Folder::new();
    for (class, scatter_m, expected) in [
        (1, 0.0, Some("obstacle after 9")),
        (6, 1.0, Some("obstacle after 9")),
        (9, 0.0, Some("no_ground after 9")),
        (5, 1.0, None),
    ] {
        let ground = wood().into_iter().filter(|&(_, class)| class == 2);
        let top = |([x, y, z], _): ([f64; 3], u8)| {
            if (10.0..11.0).contains(&x) {
                ([x, y, z + 2.0 + scatter_m * y.fract()], class)
            } else {
                ([x, y, z], 2)
            }
        };
        write_las(&folder, "wall.las", &ground.map(top).collect::<Vec<_>>());
        assert_eq!(cause(&folder, "wall.las", 10, [0.15, 0.4]).as_deref(), expected, "{class}");
    }
}

#[test]
fn regular_points_are_gridded_at_a_larger_cell_size() {
    let (folder, ground) = (Folder::new(), wood().into_iter().filter(|&(_, class)| class == 2));
    write_all(&folder, &ground.collect::<Vec<_>>());
    assert_eq!(assert_is_the_slope(&open(&folder, "wood.xyz", TerrainOptions::new()), "wood.xyz"), 25);
}

#[test]
fn a_notch_in_a_face_is_no_ground_and_a_berm_between_centres_is_an_obstacle() {
    let folder = Folder::new();
    folder.write("floor.obj", "v 30 0 0\nv 30 5 0\nv 5 5 0\nv 5 20 0\nv 0 20 0\nv 0 0 0\nf 1 2 3 4 5 6\n");
    assert_eq!(open(&folder, "floor.obj", TerrainOptions::new()).no_data_cells(), 25 * 15);
    let lines = [(0.0, 0.0), (9.7, 0.0), (10.0, 0.4), (10.3, 0.0), (30.0, 0.0)];
    let vertices = lines.map(|(x, z)| format!("v {x} 0 {z}\nv {x} 20 {z}\n")).concat();
    folder.write("berm.obj", vertices + "f 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\nf 7 9 10 8\n");
    assert_eq!(cause(&folder, "berm.obj", 10, [0.15, 0.4]).as_deref(), Some("obstacle after 8"));
    assert_eq!(cause(&folder, "berm.obj", 10, [0.5, 0.4]), None);
}

#[test]
fn the_filter_takes_off_a_roof_and_a_false_echo_but_leaves_a_hill() {
    let (folder, hill_m) =
        (Folder::new(), |x: f64, y: f64| 6.0 * (-((x - 40.0).powi(2) + (y - 15.0).powi(2)) / 120.0).exp());
    let is_roof = |x: f64, y: f64| (5.0..17.0).contains(&x) && (8.0..20.0).contains(&y);
    let places = (0..120 * 60).map(|at| [at % 120, at / 120].map(|it| 0.25 + 0.5 * f64::from(it)));
    let points = places
        .map(|[x, y]| [x, y, if is_roof(x, y) { 4.0 } else { hill_m(x, y) }])
        .chain([[25.1, 4.1, -7.0]]);
    write_las(&folder, "farm.las", &points.map(|point| (point, 0)).collect::<Vec<_>>());
    let terrain = open(&folder, "farm.las", TerrainOptions::new());
    for cell in terrain.cells() {
        let (x, y) = (f64::from(cell.col) + 0.5, 29.5 - f64::from(cell.row));
        let is_right =
            terrain.height_m(cell).map_or(is_roof(x, y), |it_m| (it_m - hill_m(x, y)).abs() < 0.03);
        assert!(is_right, "{cell}: {:?}", terrain.height_m(cell));
    }
    assert_eq!(terrain.no_data_cells(), 144);
}

/// The slope, a wall where the hedge is, and a deck where the canopy is.
fn quads() -> [[[f64; 3]; 4]; 3] {
    let at = |x, y, above_m| [x, y, ground_m(x, y) + above_m];
    [
        [at(0.0, 0.0, 0.0), at(30.0, 0.0, 0.0), at(30.0, 20.0, 0.0), at(0.0, 20.0, 0.0)],
        [at(10.2, 0.0, 0.0), at(10.2, 14.9, 0.0), at(10.2, 14.9, 0.9), at(10.2, 0.0, 0.9)],
        [at(18.0, 0.0, 3.0), at(22.0, 0.0, 3.0), at(22.0, 20.0, 3.0), at(18.0, 20.0, 3.0)],
    ]
}

#[test]
fn a_mesh_gives_its_lowest_face_with_its_walls_as_obstacles() {
    let (folder, quads) = (Folder::new(), quads());
    let vertices = |line: &dyn Fn([f64; 3]) -> String| {
        quads.as_flattened().iter().copied().map(line).collect::<String>()
    };
    let faces = "f 1 2 3 4\nf 5 6 7 8\nf -4 -3 -2 -1\n";
    folder.write("yard.obj", vertices(&|[x, y, z]| format!("v {x} {y} {z}\n")) + faces);
    folder.write(
        "game.obj",
        vertices(&|[x, y, z]| format!("v {} {} {}\n", 100.0 * x, 100.0 * z, -100.0 * y)) + faces,
    );
    let header = "ply\nformat ascii 1.0\nelement vertex 12\nproperty double x\nproperty double y\nproperty double z\n\
        element face 3\nproperty list uchar int vertex_indices\nend_header\n";
    folder.write(
        "yard.ply",
        format!(
            "{header}{}4 0 1 2 3\n4 4 5 6 7\n4 8 9 10 11\n",
            vertices(&|[x, y, z]| format!("{x} {y} {z}\n"))
        ),
    );
    // Its header starts as that of a file of text does.
    let mut stl = [format!("{:80}", "solid yard").as_bytes(), &6_u32.to_le_bytes()].concat();
    for [a, b, c] in quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]) {
        stl.extend(
            [[0.0; 3], a, b, c].as_flattened().iter().flat_map(|&at| (at as f32).to_le_bytes()).chain([0; 2]),
        );
    }
    folder.write("yard.stl", stl);
    for name in ["yard.obj", "yard.ply", "yard.stl"] {
        assert_eq!(assert_is_the_slope(&open(&folder, name, TerrainOptions::new()), name), 0);
        assert_eq!(cause(&folder, name, 10, [0.15, 1.0]).as_deref(), Some("obstacle after 9"), "{name}");
        assert_eq!(cause(&folder, name, 2, [0.15, 1.0]), None, "{name}");
        assert_eq!(cause(&folder, name, 2, [0.15, 3.5]).as_deref(), Some("obstacle after 17"), "{name}");
    }
    folder.refuses("info game.obj --cell-size 1", &["game.obj", "--up-axis y"]);
    let options = TerrainOptions::new().up_axis(hillwise::UpAxis::Y).coordinate_scale(0.01);
    assert_eq!(assert_is_the_slope(&open(&folder, "game.obj", options), "game.obj"), 0);
}

#[test]
fn a_scan_that_is_cut_short_too_wide_or_has_no_cell_size_is_refused() {
    let folder = Folder::new();
    for name in &write_all(&folder, &wood())[1..] {
        folder.refuses(&format!("info {name}"), &[name, "--cell-size"]);
        folder.refuses(&format!("info {name} --cell-size 0.00001"), &[name, "30 × 20 m", "--cell-size"]);
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() / 2]);
        folder.refuses(&format!("info {name} --cell-size 1"), &[name]);
    }
    assert!(folder.exits(0, "info site.toml --fill-gaps 2").err.contains("`fill_gaps_m` changes nothing"));
}
