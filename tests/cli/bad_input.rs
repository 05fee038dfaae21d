//! Bad input exits 2, with its place, its cause and its fix.

use crate::folder::{ACROSS, Folder, ROVER, SITE};

const SCALE: &str = "--cell-size 1 --height-range 0,1";

#[test]
fn a_bad_profile_is_named_by_file_and_line() {
    let folder = Folder::new();
    for (good, bad, words) in [
        ("mass_kg = 50", "mass_kg = -50", ["rover.toml:1: ", "mass_kg is -50", "minus sign"]),
        ("mass_kg = 50", "mass_kg = nan", ["rover.toml:1: ", "mass_kg is NaN", "Give a number"]),
        ("efficiency = 0.7", "efficiency = 70", ["rover.toml:10: ", "drive_efficiency is 70", "0.7"]),
        ("climb_deg", "clim_deg", ["rover.toml:5: ", "clim_deg", "Did you mean"]),
    ] {
        folder.write("rover.toml", ROVER.replace(good, bad));
        folder.refuses(ACROSS, &words);
    }
}

#[test]
fn a_bad_terrain_is_named_by_file_and_line() {
    let folder = Folder::new();
    let small_surface_map =
        "[surface_map]\nclasses = { s = \"sand\" }\ngrid = \"\"\"\n. .\n. .\n\"\"\"\n[places]";
    for (good, bad, words) in [
        ("0 # 6 6 90", "0 # 6 6", ["site.toml:4: ", "row"]),
        ("cell_size_m", "cellsize_m", ["site.toml:1: ", "`cell_size_m`"]),
        ("at = \"2,0\"", "at = \"5,0\"", ["site.toml:11: ", "off the map"]),
        ("[places]", small_surface_map, ["site.toml:", "2 × 2"]),
    ] {
        folder.write("site.toml", SITE.replace(good, bad));
        folder.refuses(ACROSS, &words);
    }
}

#[test]
fn a_missing_file_or_robot_is_named() {
    let folder = Folder::new();
    folder.refuses("info sight.toml", &["sight.toml: ", "no such file"]);
    folder.refuses("check site.toml --route a.csv", &["a.csv: ", "no such file"]);
    folder.refuses(&ACROSS.replace("rover.toml", "robot.toml"), &["robot.toml: ", "no such file"]);
    folder.refuses(&ACROSS.replace("rover.toml", "huskey"), &["`huskey`", "`husky`"]);
}

#[test]
fn an_image_must_be_whole_and_grey_and_have_a_scale() {
    let folder = Folder::new();
    folder.write_png("a.png", 300, 200);
    folder.refuses("info a.png", &["a.png: ", "--cell-size", "--height-range"]);
    let whole = folder.read("a.png");
    folder.write("cut.png", &whole[..whole.len() / 2]);
    folder.refuses(&format!("info cut.png {SCALE}"), &["cut.png: ", "cut"]);
    let colours = image::RgbImage::from_fn(8, 8, |col, row| image::Rgb([col as u8 * 30, 200, row as u8]));
    colours.save(folder.path("photo.png")).unwrap();
    folder.refuses(&format!("info photo.png {SCALE}"), &["photo.png: ", "colour"]);
}

#[test]
fn a_size_past_the_limit_is_refused() {
    let folder = Folder::new();
    folder.write("huge.pgm", "P5 100000 100000 255\n\0");
    folder.refuses(&format!("info huge.pgm {SCALE}"), &["huge.pgm: ", "limit"]);
    for size in ["100000", "2x20000000", "99999999999"] {
        folder.refuses(&format!("generate --size {size} --out a.toml"), &["limit"]);
    }
    assert!(!folder.path("a.toml").exists());
}

#[test]
fn a_bad_end_is_named() {
    let folder = Folder::new();
    for (ends, words) in [
        ("--from 1,1 --to 0,0", ["start", "nearest ground"]),
        ("--from 0,0 --to 5,0", ["goal", "off the map"]),
        ("--from depto --to 0,0", ["start", "`depot`"]),
        ("--from 0,0 --to 1,0 --to 9,0", ["goal", "off the map"]),
        ("--from 0,0 --to 1,0 --via 2,0 --via 1,1", ["waypoint 2", "nearest ground"]),
        ("--from 0,0 --via 1,0", ["--to", "--return"]),
        ("--from 0,0 --return", ["--to", "--via"]),
        ("--from -1,0 --to 0,0", ["--from", "not a position"]),
        ("--from 0,0 --to --json", ["--to", "missing"]),
    ] {
        folder.refuses(&format!("plan site.toml {ends}"), &words);
    }
}

#[test]
fn a_bad_flag_is_named() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--set mass_kg=60 --set speed_mps=-1", ["error: --set speed_mps=-1: ", "above 0"]),
        ("--set start_wh=5", ["error: --set start_wh=5: ", "`stamina.start_wh`"]),
        ("--set mass_kg=60kg", ["error: --set mass_kg=60kg: ", "no unit"]),
        ("--set mass_kg", ["--set", "a key and a value"]),
        ("--algorithm dykstra", ["--algorithm", "dijkstra"]),
        ("--moves 6", ["--moves", "4, 8, 16"]),
        ("--weight 0.5", ["weight", "from 1"]),
        ("--weight nan", ["--weight", "not a number"]),
        ("--gap -0.1", ["gap", "-0.1"]),
        ("--gap 1%", ["--gap", "not a number"]),
        ("--charge half", ["--charge", "full, needed"]),
        ("--time-limit -1", ["--time-limit", "from 0"]),
        ("--time-limit 5s", ["--time-limit", "no unit"]),
        ("--time-limit nan", ["--time-limit", "not a time"]),
        ("--memory-limit 1GB", ["--memory-limit", "mebibytes"]),
        ("--extra-incline -2", ["--extra-incline", "0 to 90"]),
        ("--any-order", ["needs waypoints", "--via"]),
        ("--cell-size 30m", ["--cell-size", "no unit"]),
        ("--height-range 850", ["--height-range", "-400,850"]),
    ] {
        folder.refuses(&format!("{ACROSS} {flags}"), &words);
    }
    folder.refuses("plan site.toml --from 0,0 --to 1,0 --set mass_kg=5", &["--set", "--robot"]);
    folder.refuses("generate --size 10by10 --out a.toml", &["--size", "1024x512"]);
}

#[test]
fn every_output_is_checked_before_any_input_is_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder.csv")).unwrap();
    for (out, cause) in
        [("a.pdf", ".png"), ("a", ".json"), ("no/a.csv", "no folder"), ("folder.csv", "a folder")]
    {
        let arguments = format!("plan nothing.toml --from 0,0 --to 1,0 --out good.csv --out {out}");
        folder.refuses(&arguments, &[&format!("--out {out}: "), cause]);
    }
    folder.refuses("generate --out a.png", &["--out a.png: ", ".toml"]);
    assert!(!folder.path("good.csv").exists());
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    folder.write_png("map.png", 4, 3);
    folder.write("map.toml", "heightmap = \"map.png\"\ncell_size_m = 1\nheight_range_m = [0, 1]\n");
    folder.write("a.csv", "col,row\n0,0\n");
    let before = [folder.read("map.png"), folder.read("a.csv")];
    for arguments in [
        &format!("plan map.png {SCALE} --from 0,0 --to 1,0 --out ./map.png"),
        "plan map.toml --from 0,0 --to 1,0 --out map.png",
        "check map.toml --route a.csv --out a.csv",
    ] {
        folder.refuses(arguments, &["one of the inputs"]);
    }
    assert_eq!([folder.read("map.png"), folder.read("a.csv")], before);
}
