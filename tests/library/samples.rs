//! The sample files: each is built in, and does what its comment says.
#![cfg(feature = "cli")]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// Every file under `root/folder`, by its path from `root`.
fn files(root: &Path, folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let path = folder.join(entry.unwrap().file_name());
        match fs::read(root.join(&path)) {
            Ok(bytes) => found.push((path, bytes)),
            Err(_) => found.extend(files(root, &path)),
        }
    }
    found.sort();
    found
}

fn init(folder: &Path) -> Assert {
    cargo_bin_cmd!("hillwise").arg("init").arg(folder).assert()
}

#[test]
fn every_sample_in_the_project_is_written() {
    let dir = tempfile::tempdir().unwrap();
    init(dir.path()).success();
    for folder in ["terrain", "configs"].map(Path::new) {
        let (written, kept) = (files(dir.path(), folder), files(Path::new("."), folder));
        assert!(written == kept, "the table in src/import/samples.rs must list all of {}", folder.display());
    }
}

#[test]
fn an_edited_sample_stops_all_writing() {
    let dir = tempfile::tempdir().unwrap();
    init(dir.path()).success();
    let written = files(dir.path(), Path::new(""));
    init(dir.path()).success();
    assert!(files(dir.path(), Path::new("")) == written);
    let [first, last] = ["configs/robots/husky.toml", "terrain/depot.txt"].map(|name| dir.path().join(name));
    fs::remove_file(&first).unwrap();
    fs::write(&last, "mine").unwrap();
    let refusal = init(dir.path()).code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("depot.txt"));
    assert!(!first.exists());
    assert_eq!(fs::read(last).unwrap(), b"mine");
}

/// The result of the program with these arguments.
fn result(arguments: &str) -> Value {
    let run = cargo_bin_cmd!("hillwise").args(arguments.split_whitespace()).arg("--json").output();
    serde_json::from_slice(&run.unwrap().stdout).unwrap()
}

/// Each command in a sample's comment, with the outcome stated below it.
fn claims(path: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(path).unwrap();
    let after = |label| text.lines().filter_map(move |line| Some(line.split_once(label)?.1.to_owned()));
    after("hillwise ")
        .filter(|command| ["plan ", "drive ", "fleet "].iter().any(|name| command.starts_with(name)))
        .zip(after("Outcome: "))
        .collect()
}

fn first_route(name: &str) -> Value {
    result(&claims(Path::new(&format!("terrain/{name}.toml")))[0].0)
}

#[test]
fn each_terrain_and_mission_has_the_outcome_that_it_states() {
    for (path, _) in
        ["terrain", "configs/missions"].into_iter().flat_map(|it| files(Path::new("."), Path::new(it)))
    {
        if path.extension().unwrap() == "toml" {
            let claims = claims(&path);
            assert!(!claims.is_empty(), "{}", path.display());
            for (command, outcome) in claims {
                assert_eq!(result(&command)["outcome"], outcome, "{command}");
            }
        }
    }
}

#[test]
fn each_route_shows_what_its_sample_is_for() {
    let figure = |name: &str, key: &str| first_route(name)[key].as_f64().unwrap();
    let crosses_row = |name: &str, row: u32| {
        first_route(name)["path"].as_array().unwrap().iter().any(|at| at["row"] == row)
    };
    assert!(figure("jacksboro", "distance_m") > 4000.0);
    assert!((90.0..150.0).contains(&figure("jacksboro", "final_stamina_wh")));
    assert!(figure("switchbacks", "distance_m") > 180.0);
    assert!(crosses_row("marsh", 1) && crosses_row("detour", 4));
    assert_eq!(first_route("relay")["stops"].as_array().unwrap().len(), 1);
    assert!(
        crosses_row("crossing", 3) && !crosses_row("crossing_old", 3) && figure("crossing", "excess") > 0.05
    );
    let dunes = first_route("dunes");
    assert!(dunes["proved"] == true && dunes["needs"]["capacity_wh"].as_f64().unwrap() > 480.0);
}
