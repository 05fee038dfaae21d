//! What writing a file must not lose, leave behind or give away.

use crate::folder::{ACROSS, Folder, SITE};
use crate::routes::IN_UTM;

fn names(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn generate_replaces_only_what_it_left_itself() {
    let folder = Folder::new();
    folder.refuses("generate --size 20 --out site.toml", &["site.toml", "--force"]);
    assert_eq!(folder.read("site.toml"), SITE.as_bytes());
    for seed in 0..2 {
        folder.exits(0, &format!("generate --size 20 --seed {seed} --out a.toml"));
    }
    folder.write("a.toml", [folder.read("a.toml"), b"dock = '1,1'\n".to_vec()].concat());
    folder.refuses("generate --size 20 --out a.toml", &["--force"]);
    folder.exits(0, "generate --size 20 --out a.toml --force");
}

#[test]
fn a_terrain_that_cannot_be_written_whole_replaces_nothing() {
    let folder = Folder::new();
    folder.exits(0, "generate --size 20 --surfaces --out a.toml");
    let files = || ["a.toml", "a.heights.png", "a.surfaces.png"].map(|name| folder.read(name));
    let before = files();
    let mut permissions = folder.path("a.heights.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.heights.png"), permissions).unwrap();
    folder.refuses("generate --size 30 --surfaces --out a.toml", &["a.heights.png"]);
    assert_eq!(files(), before);
}

#[test]
fn a_grid_with_no_projection_leaves_no_earlier_one_beside_it() {
    let folder = Folder::new();
    folder.exits(0, &format!("reach site.toml {IN_UTM} --from 0,0 --out a.asc"));
    assert!(folder.path("a.prj").exists());
    folder.exits(0, "reach site.toml --from 0,0 --out a.asc");
    assert_eq!(names(&folder), ["a.asc", "rover.toml", "site.toml"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_no_draft() {
    let folder = Folder::new();
    let mut batch = folder.command("batch site.toml --random 300000 --out a.csv");
    let mut child = batch.stderr(std::process::Stdio::null()).spawn().unwrap();
    while !folder.is_being_written(child.id()) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(names(&folder), ["rover.toml", "site.toml"]);
}

#[test]
fn results_hold_warnings_but_no_absolute_paths() {
    let folder = Folder::new();
    folder.write("none.json", r#"{"type": "FeatureCollection", "features": []}"#);
    folder.write("trips.csv", "from,to\ndepot,depot\n");
    let [site, rover, zones, trips] = ["site.toml", "rover.toml", "none.json", "trips.csv"]
        .map(|name| folder.path(name).display().to_string());
    let inputs = format!("{site} --robot {rover} --keep-out {zones}");
    folder.exits(0, &format!("batch {inputs} --pairs {trips} --out a.html --out a.json --db a.db"));
    folder.exits(0, "report a.db --out b.html --out b.json");
    let mut results = ["a.html", "a.json", "b.html", "b.json"]
        .map(|name| String::from_utf8(folder.read(name)).unwrap())
        .to_vec();
    for command in ["plan --to 4,0", "drive --to 4,0", "compare --to 4,0", "reach", "reach --cost time"] {
        results.push(folder.json(0, &format!("{command} {inputs} --from 0,0"))["warnings"].to_string());
    }
    results.push(folder.json(0, &format!("mesh {inputs}"))["warnings"].to_string());
    for text in results {
        assert!(text.contains("No keep-out zone of none.json"), "{text:.300}");
        assert!(!text.contains(folder.path("").to_str().unwrap()), "{text:.300}");
    }
    let plan = folder.json(0, &format!("{ACROSS} --set surfaces.snad.speed_factor=2"));
    assert!(plan["warnings"][0].as_str().unwrap().contains("changes nothing"));
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("site.toml", SITE.replace("depot = ", "\"a\\u001b[2J\\u009bb\" = "));
    for command in ["info site.toml", "info site.toml --json", "plan site.toml --from nowhere --to 0,0"] {
        let run = folder.run(command);
        let all = run.out + &run.err;
        assert!(all.contains("a\\u001b[2J\\u009bb") && !all.contains(['\u{1b}', '\u{9b}']), "{all}");
    }
}
