//! Ground that is not what its samples first seem: resampled, rounded, finer than the robot, or marked as missing.

use serde_json::json;

use crate::folder::{Folder, assert_near};

/// Rows of comma-separated heights.
fn rows(cols: u32, rows: u32, height: impl Fn(f64, f64) -> f64) -> String {
    let row =
        |y: u32| (0..cols).map(|x| height(x.into(), y.into()).to_string()).collect::<Vec<_>>().join(",");
    (0..rows).map(|y| row(y) + "\n").collect()
}

#[test]
fn a_cliff_on_the_source_cells_still_blocks_a_resampled_map() {
    let folder = Folder::new();
    for (edge, factor) in [(4.0, 2), (3.0, 2), (4.0, 3), (6.0, 4)] {
        folder.write("a.csv", rows(12, 12, |x, _| if x < edge { 0.0 } else { 2.0 }));
        let trip = format!("a.csv --cell-size 1 --resample {factor} --robot husky --from 0,0 --to 11,0");
        for command in ["plan", "plan --moves 16", "drive"] {
            assert_eq!(
                folder.json(1, &format!("{command} {trip}"))["outcome"],
                "blocked",
                "{command} {trip}"
            );
        }
        folder.write("route.csv", "col,row\n0,0\n11,0\n");
        folder.exits(
            1,
            &format!("check a.csv --cell-size 1 --resample {factor} --robot husky --route route.csv"),
        );
    }
}

#[test]
fn an_even_slope_is_unchanged_by_resampling() {
    let folder = Folder::new();
    folder.write("a.csv", rows(16, 16, |x, y| 0.45 * x + 0.1 * y));
    folder.write("coarse.csv", rows(8, 8, |x, y| 0.9 * x + 0.2 * y));
    let fine =
        folder.json(0, "plan a.csv --cell-size 1 --resample 2 --robot rover.toml --from 0,0 --to 15,9");
    let coarse = folder.json(0, "plan coarse.csv --cell-size 2 --robot rover.toml --from 0,0 --to 7,4");
    for key in ["energy_wh", "max_climb_deg", "max_side_deg"] {
        assert_near(&fine[key], coarse[key].as_f64().unwrap());
    }
}

#[test]
fn a_river_narrower_than_a_cell_closes_the_cells_that_it_enters() {
    let folder = Folder::new();
    let header =
        |cols, rows, size| format!("ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize {size}\n");
    folder.write("a.asc", header(4, 2, 30) + "0 0 0 0\n0 0 0 0\n");
    // It misses every centre.
    folder.write("cover.asc", header(12, 6, 10) + &"1 1 1 1 1 2 2 1 1 1 1 1\n".repeat(6));
    let trip = "plan a.asc --surface-map cover.asc --surface-class 1=grass --robot husky --from 0,0 --to 3,0";
    let plan = folder.json(1, &format!("{trip} --surface-class 2=water"));
    assert_eq!(
        json!([plan["failure"]["cause"], plan["path"].as_array().unwrap().len()]),
        json!(["surface", 1])
    );
    folder.exits(0, &format!("{trip} --surface-class 2=water --set surfaces.water.passable=true"));
    folder.exits(0, &format!("{trip} --surface-class 2=sand"));
    folder.refuses(&format!("{trip} --surface-class 2=watr"), &["watr"]);

    let grid = ". . w . . .\n".repeat(2);
    let typed = format!("cell_size_m = 5\nheights = '''\n{}'''\n", "0 0 0 0 0 0\n".repeat(2));
    folder
        .write("a.toml", format!("{typed}[surface_map]\ngrid = '''\n{grid}'''\nclasses = {{ w = 'water' }}"));
    folder.exits(1, "plan a.toml --resample 2 --robot husky --from 0,0 --to 5,0");
}

#[test]
fn the_stairs_of_a_rounded_ramp_do_not_block_unless_they_were_typed() {
    let folder = Folder::new();
    let ramp = |x: f64, _| (x * 5_f64.to_radians().tan()).round();
    folder.write("a.csv", rows(80, 9, ramp));
    image::GrayImage::from_fn(80, 9, |x, _| image::Luma([ramp(x.into(), 0.0) as u8]))
        .save(folder.path("a.png"))
        .unwrap();
    let trip = "--cell-size 1 --robot rover.toml --from 0,4 --to 79,4";
    for map in ["a.csv", "a.png --height-range 0,255"] {
        let plan = folder.json(0, &format!("plan {map} {trip}"));
        assert!((4.5..6.5).contains(&plan["max_climb_deg"].as_f64().unwrap()), "{}", plan["max_climb_deg"]);
        assert!(plan["warnings"][0].as_str().unwrap().contains("height level of 0"));
        folder.exits(0, &format!("drive {map} {trip}"));
        folder.exits(1, &format!("plan {map} {trip} --height-level 0"));
        folder.exits(1, &format!("plan {map} {trip} --set incline.climb_deg=3"));
    }
    folder.exits(0, &format!("plan a.csv {trip} --resample 2"));
    folder.write("a.toml", format!("heights = '''\n{}'''", rows(80, 9, ramp).replace(',', " ")));
    folder.exits(1, &format!("plan a.toml {trip}"));
    folder.write("wall.csv", rows(80, 9, |x, _| f64::from(x > 40.0)));
    folder.exits(1, &format!("plan wall.csv {trip}"));
}

#[test]
fn cells_finer_than_a_robot_need_its_size() {
    let folder = Folder::new();
    folder.write("a.csv", rows(60, 40, |x, _| if x < 30.0 { 0.0 } else { 0.04 }));
    let trip = "plan a.csv --cell-size 0.05 --robot rover.toml --from 5,20 --to 55,20";
    folder.refuses(trip, &["rover", "footprint_m and step_m", "--set footprint_m=0"]);
    folder.refuses(&format!("{trip} --set footprint_m=0.5"), &["Give it step_m"]);
    folder.exits(0, &format!("{trip} --set footprint_m=0.5 --set step_m=0.1"));
    for point in ["footprint_m=0", "radius_m=0"] {
        folder.exits(1, &format!("{trip} --set {point}"));
    }
}

#[test]
fn slopes_that_32_bits_cannot_hold_are_refused() {
    let folder = Folder::new();
    folder.write("a.csv", rows(9, 9, |x, y| if x + y == 0.0 { 0.0 } else { 3000.0 + 0.004_641_8 * x }));
    let trip = "plan a.csv --cell-size 0.01 --robot rover.toml --set radius_m=0 --from 2,5 --to 8,5";
    folder.refuses(trip, &["seven digits", "--no-data"]);
    let climb_deg = folder.json(0, &format!("{trip} --no-data 0"))["max_climb_deg"].as_f64().unwrap();
    assert!((climb_deg - 24.9).abs() < 0.01, "{climb_deg}");
}

#[test]
fn markers_for_no_data_are_not_ground() {
    let folder = Folder::new();
    for marker in ["-32767", "-99999"] {
        folder.write("a.csv", format!("5,5,5,5,5\n5,5,{marker},5,5\n"));
        assert_eq!(folder.json(0, "info a.csv --cell-size 10")["no_data_cells"], 1);
    }
    folder.write("a.csv", "5,5,5,5,5\n5,5,65535,5,5\n");
    folder.refuses("plan a.csv --cell-size 10 --from 0,0 --to 4,0", &["65535", "--no-data"]);
    let colour = |col, _| image::Rgb(if col == 0 { [0; 3] } else { [1, 134, 170] });
    image::RgbImage::from_fn(3, 1, colour).save(folder.path("a.png")).unwrap();
    for encoding in ["terrain-rgb", "terrarium"] {
        assert_eq!(
            folder.json(0, &format!("info a.png --cell-size 10 --encoding {encoding}"))["no_data_cells"],
            1
        );
    }
}

#[test]
fn commas_that_may_group_thousands_and_a_row_that_may_be_a_spacer_are_refused() {
    let folder = Folder::new();
    folder.write("a.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n998 1,000 1,012\n");
    folder.refuses("info a.asc", &["a.asc:6", "thousands"]);
    folder.write("a.csv", "5,5,5,5,5\n,,,,\n5,5,5,5,5\n");
    let trip = "plan a.csv --cell-size 10 --from 0,0 --to 0,2";
    assert!(folder.exits(2, trip).err.contains("spacer"));
    folder.exits(1, &format!("{trip} --no-data nan"));
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_even_with_an_end_marker() {
    let folder = Folder::new();
    let noise = |col: u32, row: u32| image::Luma([(col * 7 + row * row) as u8]);
    image::GrayImage::from_fn(64, 64, noise).save(folder.path("a.jpg")).unwrap();
    let (whole, info) = (folder.read("a.jpg"), "info a.jpg --cell-size 1 --height-range 0,9");
    folder.exits(0, info);
    for tenths in [5, 7, 9] {
        folder.write("a.jpg", [&whole[..whole.len() * tenths / 10], &[0xff, 0xd9]].concat());
        folder.refuses(info, &["a.jpg", "truncated"]);
    }
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn the_example_on_zion_in_the_readme_is_reached() {
    let (folder, data) = (Folder::new(), std::env::var("HILLWISE_DATA").unwrap());
    let readme = include_str!("../../README.md").replace("\\\n", " ");
    let command = readme.lines().find_map(|line| line.strip_prefix("hillwise plan zion.tif")).unwrap();
    folder.write("closed.geojson", r#"{"type": "FeatureCollection", "features": []}"#);
    let command = command.replace("nlcd.tif", &format!("{data}/dem/zion_nlcd.tif"));
    folder.exits(0, &format!("plan {data}/dem/zion_srtm.tif {command}"));
}
