//! `hillwise drive`, and `hillwise batch --drive`.

use serde_json::{Value, json};

use crate::batch::{columns, rows};
use crate::folder::{FAILURE, Folder, ROUTE, assert_near};

/// The old map lacks the top of the wall, and the places.
const TRUE: &str = "A........#..\n.#######.#..\n.#######.#.B\n.#######.#..\n.########...\n............\n";
const OLD: &str = "............\n.#######.#..\n.#######.#..\n.#######.#..\n.########...\n............\n";
const TRIP: &str = "true.txt --moves 4 --believe old.txt --sense 2";
const BATCH: &str = "batch true.txt --moves 4 --random 30 --seed 2";
/// A level road of 2 km, of which 32 Wh cover about a half.
const ROAD: &str =
    "road.csv --cell-size 100 --robot rover.toml --set stamina.capacity_wh=32 --from 0,0 --to 20,0";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("true.txt", TRUE);
    folder.write("old.txt", OLD);
    folder.write("road.csv", format!("{}0\n", "0,".repeat(20)).repeat(2));
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn a_wrong_map_costs_a_replan_and_a_detour() {
    let folder = folder();
    let driven = folder.json(0, &format!("drive {TRIP} --out trip.json --out trip.csv"));
    let plan = folder.json(0, "plan true.txt --moves 4");
    assert!(plan.as_object().unwrap().keys().all(|key| driven.get(key).is_some()));
    // It sees the wall from 7,0, and goes back.
    assert_eq!([&driven["distance_m"], &driven["informed"]["distance_m"]], [33.0, 19.0]);
    assert_eq!(plan["distance_m"], 19.0);
    assert_eq!([&driven["replans"], &driven["turned_back_at"]], [&json!(1), &Value::Null]);
    assert_near(&driven["excess"], 14.0 / 19.0);
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("trip.json")).unwrap(), driven);
    for route in ["trip.json", "trip.csv"] {
        assert_eq!(folder.json(0, &format!("check true.txt --route {route}"))["distance_m"], 33.0);
    }
    let run = folder.exits(0, &format!("drive {TRIP}"));
    assert!(run.out.contains("73.7% in distance") && run.err.is_empty(), "{}{}", run.out, run.err);
}

#[test]
fn a_range_that_is_not_safe_is_raised_with_a_warning() {
    let folder = folder();
    assert!(folder.json(0, "drive true.txt --sense 0")["sense_m"].as_f64() > Some(1.0));
    for command in ["drive", "batch"] {
        assert!(folder.exits(0, &format!("{command} true.txt --sense 0")).err.contains("raised to"));
    }
}

#[test]
fn after_turning_back_the_route_goes_on_home() {
    let folder = folder();
    let placed = "--crs EPSG:32611 --origin 400000,3800000 --out trip.gpx --out trip.plan";
    let driven = folder.json(1, &format!("drive {ROAD} --turn-back {placed}"));
    let path = driven["path"].as_array().unwrap();
    assert_eq!([&driven["outcome"], &driven["informed"]["outcome"]], ["exhausted"; 2]);
    assert_eq!([&driven["turned_back_at"], &driven["failure"]["index"], &path[5]["col"]], [5; 3]);
    assert!(path.len() == 11 && path[10]["col"] == 0 && driven["excess"].is_null());
    assert!(text(&folder, "trip.gpx").contains("turned back") && !folder.path("trip.plan").exists());
    let row = &rows(&folder, &format!("batch {ROAD} --turn-back"))[0];
    assert_eq!([&row["turned_back"], &row["stopped_col"]], [&json!(true), &json!(5)]);
    assert_eq!(folder.json(1, &format!("drive {ROAD}"))["path"][10]["col"], 10);
}

#[test]
fn a_drive_is_drawn_still_and_moving() {
    let folder = folder();
    folder.exits(1, &format!("drive {ROAD} --turn-back --out trip.png --out trip.gif"));
    folder.assert_draws("trip.png", &[ROUTE, FAILURE]);
    let film = folder.read("trip.gif");
    let frames = gif::DecodeOptions::new().read_info(&film[..]).unwrap().into_iter();
    assert_eq!(frames.map(Result::unwrap).filter(|frame| frame.height > 1).count(), 11);
}

#[test]
fn flags_for_an_image_spare_a_believed_map_that_is_none() {
    let folder = folder();
    folder.write_png("spike.png", 21, 2);
    let trip = "spike.png --believe road.csv --cell-size 100 --height-range 0,5 --from 0,0 --to 20,0";
    assert_eq!(folder.json(0, &format!("drive {trip}"))["distance_m"], 2000.0);
    assert_eq!(rows(&folder, &format!("batch {trip}"))[0]["distance_m"], 2000.0);
}

#[test]
fn what_cannot_be_driven_is_refused() {
    let folder = folder();
    folder.write("edges.txt", "dock gate 3\ngate yard 4\n");
    folder.write("trips.scen", "version 1\n0\ttrue.txt\t12\t6\t0\t0\t1\t0\t1\n");
    folder.write("bad.toml", "terrains = \"true.txt\"\n[drive]\nsense_m = -1\n");
    for (command, flag) in [("drive", ""), ("batch", "--drive")] {
        folder.refuses(&format!("{command} edges.txt --from dock --to gate {flag}"), &["edge list"]);
        folder.refuses(&format!("{command} true.txt --believe site.toml"), &["same cells"]);
        folder.refuses(&format!("{command} true.txt --believe lost.txt"), &["lost.txt"]);
        folder.refuses(&format!("{command} true.txt --sense -1"), &["metres from 0"]);
        folder.write("old.csv", folder.read("road.csv"));
        folder.refuses(&format!("{command} {ROAD} --believe old.csv --out old.csv"), &["inputs"]);
    }
    folder.refuses("batch true.txt --drive --drives 5", &["uncertainty"]);
    folder.refuses("batch true.txt --drive --scen trips.scen", &["published"]);
    folder.refuses("batch true.txt --drive --needs", &["--needs"]);
    folder.refuses("batch bad.toml", &["bad.toml:3", "sense_m"]);
}

#[test]
fn a_row_has_the_figures_of_the_same_drive() {
    let folder = folder();
    let (driven, row) =
        (folder.json(0, &format!("drive {TRIP}")), &rows(&folder, &format!("batch {TRIP}"))[0]);
    for key in ["outcome", "distance_m", "replans", "excess"] {
        assert_eq!(row[key], driven[key], "{key}");
    }
    assert_eq!([&row["informed_outcome"], &row["turned_back"]], [&json!("reached"), &json!(false)]);
    assert!(rows(&folder, "batch true.txt")[0].get("replans").is_none());
}

#[test]
fn driven_rows_are_the_same_from_flags_or_a_file_on_any_threads() {
    let folder = folder();
    let whole = rows(&folder, &format!("{BATCH} --believe old.txt --sense 2 --threads 1"));
    let study = "terrains = \"true.txt\"\nmoves = 4\nseed = 2\n[trips]\nrandom = 30\n[drive]\nbelieve = \"old.txt\"\n";
    folder.write("study.toml", format!("{study}sense_m = 9\n"));
    assert_eq!(rows(&folder, "batch study.toml --sense 2 --threads 3"), whole);
    assert!(columns(&whole, &["replans"]).iter().any(|replans| replans != "0"));
}

#[test]
fn the_summary_has_medians_and_is_rebuilt_from_the_database() {
    let folder = folder();
    let command = format!("{BATCH} --drive --sense 2");
    let (rows, summary) =
        (rows(&folder, &command), folder.json(0, &format!("{command} --db a.db --out a.html")));
    for key in ["replans", "excess"] {
        let mut values: Vec<f64> = rows.iter().map(|row| row[key].as_f64().unwrap()).collect();
        values.sort_by(f64::total_cmp);
        let spread = &summary["parties"][0]["drive"][key];
        assert!(values[29] > 0.0 && spread["p50"] == values[14] && spread["max"] == values[29], "{key}");
    }
    assert_eq!(folder.json(0, "report --db a.db"), summary);
    assert!(text(&folder, "a.html").contains("excess distance"));
    assert!(folder.exits(0, &command).out.contains("excess distance"));
}

#[test]
fn the_fingerprint_has_the_settings_and_the_believed_map_but_not_its_name() {
    let folder = folder();
    folder.write("copy.txt", OLD);
    let summary = |flags: &str| folder.json(0, &format!("batch true.txt {flags}"));
    let all =
        ["", "--drive", "--sense 3", "--turn-back", "--believe true.txt", "--believe old.txt"].map(summary);
    for (index, one) in all.iter().enumerate() {
        assert!(all[..index].iter().all(|other| other["fingerprint"] != one["fingerprint"]));
    }
    assert_eq!(summary("--believe copy.txt")["fingerprint"], all[5]["fingerprint"]);
    assert_eq!([&all[5]["inputs"][1]["role"], &all[5]["inputs"][1]["name"]], ["belief", "old.txt"]);
}
