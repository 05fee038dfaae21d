//! `hillwise fleet`: its scenarios, its results and its pictures.

use std::fmt::Write;

use serde_json::{Value, json};

use super::folder::Folder;

/// A corridor with a bay, and at 0,2 a cell that is cut off.
const CORRIDOR: &str = "type octile\nheight 3\nwidth 5\nmap\n.....\n@@@.@\n.@@@@\n";
const SWAP: &str = "\
format = 1
[meta]
by = \"us\"
[[robots]]
name = \"=east\"
start = \"0,0\"
goal = \"4,0\"

[[robots]]
from = \"4,0\"
to = \"0,0\"
";
const SCEN: &str = "version 1\n0\thall.map\t5\t3\t0\t0\t4\t0\t4\n0\thall.map\t5\t3\t4\t0\t0\t0\t4\n";
const FLEET: &str = "fleet hall.map --moves 4 --scenario swap.toml";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("hall.map", CORRIDOR);
    folder.write("swap.toml", SWAP);
    folder.write("hall.scen", SCEN);
    folder
}

/// One value of each robot.
fn each(fleet: &Value, pointer: &str) -> Vec<Value> {
    fleet["robots"].as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn both_kinds_of_scenario_give_one_plan() {
    let folder = folder();
    folder.write("swap.toml", format!("\u{feff}{}", SWAP.replace('\n', "\r\n")));
    let fleet = folder.json(0, FLEET);
    assert_eq!(each(&fleet, "/name"), ["=east", "robot-2"]);
    assert_eq!([&fleet["lower_bound_s"], &fleet["moves"]], [&json!(8.0), &json!(4)]);
    let arrivals: Vec<_> = each(&fleet, "/arrival_s").iter().map(|it| it.as_f64().unwrap()).collect();
    assert!(fleet["sum_of_costs_s"] == arrivals[0] + arrivals[1] && arrivals[0] + arrivals[1] > 8.0);
    assert_eq!(fleet["makespan_s"], arrivals[0].max(arrivals[1]));
    assert!(each(&fleet, "/path/0/stamina_wh").iter().all(Value::is_null));
    let scen = "fleet hall.map --moves 4 --scen hall.scen --agents";
    assert_eq!(each(&folder.json(0, &format!("{scen} 2")), "/path"), each(&fleet, "/path"));
    assert_eq!(each(&folder.json(0, &format!("{scen} 1")), "/arrival_s"), [4.0]);
    folder.write("hall.scen", SCEN.replace("hall", "yard"));
    assert!(folder.exits(0, &format!("{scen} 1")).err.contains("another name"));
}

#[test]
fn the_files_hold_every_point_and_names_stay_text() {
    let folder = folder();
    let fleet = folder.json(0, &format!("{FLEET} --out plan.json --out plan.CSV"));
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("plan.json")).unwrap(), fleet);
    let rows: Vec<_> = csv::Reader::from_path(folder.path("plan.CSV")).unwrap().records().flatten().collect();
    let points: Vec<_> = each(&fleet, "/path").iter().flat_map(|it| it.as_array().unwrap().clone()).collect();
    assert!(rows.len() == points.len() && &rows[0][0] == "'=east");
    for (row, point) in rows.iter().zip(points) {
        assert!(
            point["col"] == row[2].parse::<u32>().unwrap()
                && point["time_s"] == row[7].parse::<f64>().unwrap()
        );
    }
}

#[test]
fn a_flag_overrides_a_robots_own_settings_which_override_its_profile() {
    let folder = folder();
    std::fs::create_dir(folder.path("plans")).unwrap();
    let own = SWAP.replace("name =", "robot = \"../rover.toml\"\nset = { stamina.start_wh = 70 }\nname =");
    folder.write("plans/swap.toml", own);
    let command = "fleet hall.map --cell-size 2 --scenario plans/swap.toml";
    let starts =
        |flags: &str| Value::from(each(&folder.json(0, &format!("{command} {flags}")), "/path/0/stamina_wh"));
    assert_eq!(starts("--extra-incline 2"), json!([70.0, null]));
    assert_eq!(starts("--robot husky"), json!([70.0, 480.0]));
    assert_eq!(starts("--set stamina.start_wh=9"), json!([9.0, null]));
    assert_eq!(starts("--robot husky --set stamina.start_wh=9"), json!([9.0, 9.0]));
    folder.refuses(&format!("{FLEET} --set mass_kg=3"), &["--robot"]);
}

#[test]
fn failures_come_first_and_set_the_status() {
    let folder = folder();
    folder.write(
        "swap.toml",
        SWAP.replace("to = \"0,0\"", "to = \"0,2\"").replace("goal = \"4,0\"", "goal = \"3,1\""),
    );
    let summary = folder.exits(1, &format!("{FLEET} --out plan.png")).out;
    assert!(summary.find("robot-2  blocked").unwrap() < summary.find("=east    reached").unwrap());
    folder.assert_draws("plan.png", &[crate::folder::FAILURE]);
    folder.write("swap.toml", SWAP);
    folder.write("hall.map", CORRIDOR.replace("@.@", "@@@"));
    assert_eq!(folder.json(3, &format!("{FLEET} --time-limit 1"))["outcome"], "undecided");
}

#[test]
fn a_crowd_is_listed_in_part_and_filmed() {
    let (folder, mut scen) = (folder(), "version 1\n".to_owned());
    folder.write("hall.map", format!("type octile\nheight 2\nwidth 25\nmap\n{0}\n{0}\n", ".".repeat(25)));
    (0..25).for_each(|col| writeln!(scen, "0 hall.map 25 2 {col} 0 {col} 1 1").unwrap());
    folder.write("hall.scen", scen);
    assert!(
        folder
            .exits(0, "fleet hall.map --scen hall.scen --agents 25 --out plan.gif")
            .out
            .contains("and 5 more")
    );
    let film = folder.read("plan.gif");
    let frames = gif::DecodeOptions::new().read_info(&film[..]).unwrap().into_iter();
    assert_eq!(frames.map(Result::unwrap).filter(|frame| frame.height > 1).count(), 5);
}

#[test]
fn a_fault_in_a_scenario_is_named_with_its_line() {
    let folder = folder();
    for (old, new, line, words) in [
        ("goal", "gaol", 7, "Did you mean `goal`"),
        ("goal = \"4,0\"", "", 4, "has no goal"),
        ("from", "start = \"1,0\"\nfrom", 11, "mean the same"),
        ("=east", " ", 5, "one line of text"),
        ("=east", "robot-2", 9, "two robots are called"),
        ("to = \"0,0\"", "to = \"4,0\"", 9, "both have their goal"),
        ("to = \"0,0\"", "to = \"1,1\"", 9, "the goal of `robot-2`"),
        ("from", "profile = \"husky\"\nfrom", 9, "--resample"),
        ("from", "profile = \"huski\"\nfrom", 10, "Did you mean `husky`"),
        ("from", "profile = \"lost.toml\"\nfrom", 10, "no file"),
        ("from", "set.mass_kg = 3\nfrom", 10, "has none"),
        ("from", "robot = \"rover.toml\"\nset.mass_kg = 3\nset.stamina.idle = 3\nfrom", 12, "idle_w"),
        ("[[robots]]", "[[robot]]", 4, "Did you mean `robots`"),
    ] {
        folder.write("swap.toml", SWAP.replace(old, new));
        folder.refuses(FLEET, &[&format!("swap.toml:{line}: "), words]);
    }
}

#[test]
fn flags_and_files_that_do_not_go_together_are_refused() {
    let folder = folder();
    folder.write("wall.scen", SCEN.replace("4\t0\t0\t0", "4\t1\t0\t0"));
    folder.write("scen.csv", SCEN);
    for (flags, words) in [
        ("", "--scenario"),
        ("--scen hall.scen", "--agents"),
        ("--scen hall.scen --agents 0", "at least 1"),
        ("--scen hall.scen --agents 3", "only 2"),
        ("--scen wall.scen --agents 2", "wall.scen:3: "),
        ("--scen swap.toml --agents 2", "`--scenario`"),
        ("--scenario hall.scen", "`--scen`"),
        ("--scenario swap.toml --agents 1", "--agents"),
        ("--scenario swap.toml --moves 16", "4, 8"),
        ("--scenario swap.toml --out plan.gpx", ".gif"),
        ("--scen scen.csv --agents 1 --out scen.csv", "inputs"),
    ] {
        folder.refuses(&format!("fleet hall.map {flags}"), &[words]);
    }
    folder.refuses("fleet site.toml --scen hall.scen --agents 1", &["hall.scen:2: ", "5 × 3"]);
}

#[test]
fn the_sample_shares_its_charger() {
    let folder = folder();
    folder.exits(0, "init");
    let fleet = folder.json(0, "fleet terrain/causeway.toml --scenario configs/fleets/causeway.toml");
    let stops = each(&fleet, "/stops");
    assert!(stops[..2].iter().all(|own| own[0]["name"] == "boathouse" && own[0]["kind"] == "charger"));
    assert!(each(&fleet, "/waited_s")[..2].iter().any(|it| it.as_f64().unwrap() > 60.0));
}
