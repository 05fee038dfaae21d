//! `hillwise batch` from flags: its trips, its rows, and what must not change them.

use serde_json::{Value, json};

use crate::folder::{Folder, SITE, assert_near};

const SITE_BATCH: &str = "batch site.toml --robot rover.toml";

/// The rows of a run that succeeds, less what may differ between runs.
#[track_caller]
pub fn rows(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.exits(0, &format!("{arguments} --out rows.jsonl"));
    let mut rows: Vec<Value> =
        text(folder, "rows.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for row in rows.iter_mut().map(|row| row.as_object_mut().unwrap()) {
        assert!(row.remove("plan_ms").and(row.remove("expanded")).is_some());
    }
    rows
}

/// The values of some keys in each row, with spaces between them.
pub fn columns(rows: &[Value], keys: &[&str]) -> Vec<String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    rows.iter().map(|row| keys.iter().map(|&key| plain(&row[key])).collect::<Vec<_>>().join(" ")).collect()
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn a_row_has_the_figures_of_the_same_plan() {
    let folder = Folder::new();
    let trip = "site.toml --robot rover.toml --from 3,0 --to 4,0 --return --objective time";
    let (plan, rows) = (folder.json(0, &format!("plan {trip}")), rows(&folder, &format!("batch {trip}")));
    assert_eq!(rows.len(), 1);
    for key in ["outcome", "proved", "distance_m", "time_s", "energy_wh", "ascent_m", "min_stamina_wh"] {
        assert_eq!(rows[0][key], plan[key], "{key}");
    }
}

#[test]
fn an_exhausted_trial_says_what_battery_it_needs() {
    let folder = Folder::new();
    let trip = "site.toml --robot rover.toml --from depot --to 4,0 --set stamina.capacity_wh=1";
    let need_wh = folder.json(1, &format!("plan {trip}"))["needs"]["capacity_wh"].as_f64().unwrap();
    let row = &rows(&folder, &format!("batch {trip}"))[0];
    assert_near(&row["needs_capacity_wh"], need_wh);
    assert_eq!([&row["outcome"], &row["cause"]], ["exhausted", "stamina"]);
    assert_eq!(rows(&folder, &format!("batch {trip} --no-needs"))[0]["needs_capacity_wh"], json!(null));
}

#[test]
fn a_bad_trip_is_a_row_with_its_reason() {
    let folder = Folder::new();
    let pairs = "from_col,from_row,to_col,to_row\n0,0,4,0\n1,1,0,0\n0,0,-1,9\nx,0,2,0\n0.5,0,2,0\n0,0\n0,0,1,0,7\n0,0,4,1\n";
    folder.write("pairs.csv", pairs);
    let rows = rows(&folder, &format!("{SITE_BATCH} --pairs pairs.csv"));
    let expected = [
        ("reached 0 4", ""),
        ("invalid 1 0", "The start at 1,1 is not on ground."),
        ("invalid 0 -1", "The goal at -1,9 is off the map"),
        ("invalid null 2", "Line 5: from_col is `x`"),
        ("invalid null 2", "whole cells"),
        ("invalid 0 null", "to_col is empty"),
        ("invalid null null", "5 values"),
        ("blocked 0 4", "No route"),
    ];
    assert_eq!(columns(&rows, &["outcome", "from_col", "to_col"]), expected.map(|(row, _)| row));
    for (row, (_, words)) in rows.iter().zip(expected) {
        assert!(row["reason"].as_str().unwrap().contains(words), "{row}");
    }
    assert!(
        folder.exits(0, &format!("{SITE_BATCH} --pairs pairs.csv")).err.contains("6 of 8 trips are invalid")
    );
}

#[test]
fn trips_read_as_spreadsheets_save_them() {
    let folder = Folder::new();
    for pairs in [
        "\u{feff}Trips for May;;\r\n\r\nTo Row;Note;FROM_COL;to col;from_row\r\n0;a, b;0;4;0\r\n;;;;\r\n0;;2;0;1\r\n",
        "from_x (m);from_y (m);to_x (m);to_y (m)\n15,5;30,25;135;30\n75;10,0;1,5;39\n",
        "Start\tGoal\ndepot\t4,0\nmap:75,10\tdepot\n",
    ] {
        folder.write("pairs.csv", pairs);
        let rows = rows(&folder, &format!("{SITE_BATCH} --pairs pairs.csv"));
        let found = columns(&rows, &["from_col", "from_row", "to_col", "to_row", "outcome"]);
        assert_eq!(found, ["0 0 4 0 reached", "2 1 0 0 reached"], "{pairs}");
    }
    for (pairs, words) in [
        ("from,to,note\ndepot,depot,\"open\ndepot,depot,\n", "pairs.csv:2: a quote"),
        ("from_col,from_row,to_col,to_row\n0,0,1,\"0\n0,0,2,0\n", "pairs.csv:2: a quote"),
        ("from,to\n", "no trips"),
        ("0,0,4,0\n", "from_col,from_row,to_col,to_row"),
    ] {
        folder.write("pairs.csv", pairs);
        folder.refuses(&format!("{SITE_BATCH} --pairs pairs.csv"), &[words]);
    }
}

#[test]
fn rows_go_by_terrain_trip_robot_algorithm_and_swept_value() {
    let folder = Folder::new();
    for name in ["map-b.toml", "map-a.toml"] {
        folder.write(name, SITE.replace("[places]", "[places]\nend = \"4,0\""));
    }
    let arguments = "batch map-*.toml --places --robot rover.toml --robot spot --algorithm simple --algorithm astar \
                     --sweep mass_kg=9,5 --sweep incline.climb_deg=5..20:15";
    let rows = rows(&folder, arguments);
    let found =
        columns(&rows, &["terrain", "from_col", "robot", "algorithm", "mass_kg", "incline.climb_deg"]);
    let mut expected = vec![String::new()];
    for pair in [
        ["map-a", "map-b"],
        ["0", "4"],
        ["rover", "spot"],
        ["simple", "astar"],
        ["9.0", "5.0"],
        ["5.0", "20.0"],
    ] {
        expected = expected
            .iter()
            .flat_map(|start| pair.map(|next| format!("{start} {next}").trim().to_owned()))
            .collect();
    }
    assert_eq!(found, expected);
    assert_eq!(columns(&rows[4..6], &["trial", "outcome"]), ["4 blocked", "5 reached"]);
}

#[test]
fn terrains_may_follow_the_robots() {
    let folder = Folder::new();
    folder.write("site-2.toml", SITE);
    let expected = rows(&folder, "batch site-2.toml site.toml --robot husky rover.toml spot --random 3");
    assert_eq!(expected.len(), 18);
    for arguments in [
        "--robot husky rover.toml spot site-2.toml site.toml",
        "--robot husky site*.toml --robot rover.toml spot",
    ] {
        assert_eq!(rows(&folder, &format!("batch {arguments} --random 3")), expected);
    }
    folder.write("study.toml", "terrains = 'site*.toml'\ntrips.random = 3");
    assert_eq!(rows(&folder, "batch --robot husky rover.toml spot study.toml"), expected);

    folder.write("faulty.toml", "mass_kg = 50\nsped_mps = 1");
    folder.refuses("batch --robot husky faulty.toml site.toml --random 3", &["faulty.toml:2", "speed_mps"]);
    folder.refuses("batch --robot husky rover.toml spot --random 3", &["no terrain"]);
    folder.refuses("batch --places site.toml", &["`site.toml`", "--places", "before the flags"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_thread_count_holds_for_generating_terrain_too() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.write("study.toml", "generate.size = 300\ntrips.random = 100_000\nthreads = 1");
    let mut command = folder.command("batch study.toml --db study.db");
    command.env("RAYON_NUM_THREADS", "32").stderr(std::process::Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let has_begun = notes.any(|note| note.unwrap().starts_with("Storing"));
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_begun && threads < 16, "{threads}");
}

#[test]
fn threads_and_shards_change_no_row() {
    let folder = Folder::new();
    folder.exits(0, "generate --size 40x30 --surfaces --chargers 3 --pickups 2 --out hills.toml");
    let study = "batch hills.toml site.toml --robot husky --random 100 --seed 3 --algorithm auto,simple \
                 --sweep stamina.capacity_wh=3,400 --work-limit 600";
    let whole = rows(&folder, &format!("{study} --threads 1"));
    for outcome in ["reached", "exhausted", "blocked", "undecided"] {
        assert!(whole.iter().any(|row| row["outcome"] == outcome), "{outcome}");
    }
    assert_eq!(whole.len(), 800);
    assert!(whole == rows(&folder, &format!("{study} --threads 5")));
    assert!(whole == [1, 2, 3].map(|part| rows(&folder, &format!("{study} --shard {part}/3"))).concat());
    assert!(whole != rows(&folder, &study.replace("--seed 3", "--seed 4")));
}

#[test]
fn a_name_is_text_in_a_csv_whose_trips_can_be_read_back() {
    let folder = Folder::new();
    let first = rows(&folder, &format!("{SITE_BATCH} --random 9 --span 50,100 --set name==1,2 --out a.CSV"));
    assert!(first.iter().all(|row| (50.0..=100.0).contains(&row["span_m"].as_f64().unwrap())));
    assert_eq!(text(&folder, "a.CSV").matches(",\"'=1,2\",auto,").count(), 9);
    assert_eq!(first, rows(&folder, &format!("{SITE_BATCH} --pairs a.CSV --set name==1,2")));
}

#[test]
fn a_study_with_a_blank_name_is_named_after_its_terrain() {
    assert_eq!(Folder::new().json(0, &format!("{SITE_BATCH} --random 1 --name="))["name"], "site");
}

#[test]
fn too_little_success_sets_the_exit_status() {
    let folder = Folder::new();
    folder.write("pairs.csv", "from;to\ndepot;4,0\ndepot;4,1\ndepot;nowhere\n");
    let study = format!("{SITE_BATCH} --pairs pairs.csv --min-success");
    folder.exits(0, &format!("{study} 50%"));
    assert!(folder.exits(1, &format!("{study} 0.51 --out a.csv")).err.contains("reached 1 of 2 valid trips"));
    assert_eq!(text(&folder, "a.csv").lines().count(), 4);
}

#[test]
fn the_whole_experiment_is_checked_before_any_file_is_touched() {
    let folder = Folder::new();
    folder.write(
        "sand.toml",
        "cell_size_m = 1\nheights = \"0 0\"\n[surface_map]\ngrid = \"s s\"\nclasses = { s = \"sand\" }",
    );
    folder.write("a.csv", "from,to\ndepot,depot\n");
    for (arguments, words) in [
        ("", &["no trips", "--random"][..]),
        ("--random 0", &["at least one"]),
        ("--random 1e12", &["past the limit"]),
        ("--random 5 --span 500,inf", &["on site", "no trips", "122 m from corner to corner"]),
        ("--random 5 --from 1,1", &["the start", "not on ground"]),
        ("--places", &["two different places"]),
        ("--places depot,deport", &["Did you mean `depot`?"]),
        ("--random 5 sand.toml", &["on sand", "[surfaces.sand]"]),
        ("--random 5 none-*.toml", &["no file matches"]),
        ("--random 5 --sweep incline.climb_deg=20,120", &["rover with incline.climb_deg=120"]),
        ("--random 5 --sweep stamina.capacity=1,2", &["Did you mean `stamina.capacity_wh`?"]),
        ("--random 5 --sweep mass_kg=1..200:1 --sweep speed_mps=1..200:1", &["past the limit"]),
        ("--random 5 --sweep mass_kg=1 --sweep mass_kg=2", &["twice"]),
        ("--random 5 --weight 2 --algorithm dijkstra", &["takes no weight"]),
        ("--random 5 --shard 0/2", &["count from 1"]),
        ("--random 5 --min-success 95", &["95%"]),
        ("--random 5 --out none/b.csv", &["no folder"]),
        ("--random 5 --out b.xlsx", &[".jsonl"]),
        ("--pairs a.csv", &["replace one of the inputs"]),
    ] {
        folder.refuses(&format!("{SITE_BATCH} --out a.csv {arguments}"), words);
    }
    folder.refuses("batch site.toml --random 5 --sweep mass_kg=1", &["Add a robot"]);
    folder.refuses("batch site.toml --random 5 --objective energy", &["needs a robot"]);
    assert_eq!(text(&folder, "a.csv"), "from,to\ndepot,depot\n");
}

#[test]
#[cfg(unix)]
fn ctrl_c_sums_up_what_was_done_and_spares_an_earlier_file() {
    use std::io::read_to_string;
    use std::process::{Child, Command, Stdio};

    struct KilledOnDrop(Child);

    impl Drop for KilledOnDrop {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    let folder = Folder::new();
    folder.exits(0, "generate --size 300 --out hills.toml");
    folder.write("a.csv", "earlier");
    let mut command =
        folder.command("batch hills.toml --robot husky --random 200000 --weight 1.1 --out a.csv");
    let mut running = KilledOnDrop(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let child = &mut running.0;
    let id = child.id();
    let has_rows = || folder.is_being_written(id);
    assert!((0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        has_rows()
    }));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(read_to_string(child.stdout.take().unwrap()).unwrap().contains("husky"));
    let err = read_to_string(child.stderr.take().unwrap()).unwrap();
    assert!(err.contains("of 200000 trials. No file was written."));
    assert!(text(&folder, "a.csv") == "earlier");
}

#[test]
fn a_batch_takes_waypoints_other_goals_and_smoothing_from_flags_or_a_file() {
    let folder = Folder::new();
    folder.write(
        "field.toml",
        format!("cell_size_m = 10\nheights = \"\"\"\n{}\"\"\"", "0 0 0 0 0 0\n".repeat(4)),
    );
    let trip = "field.toml --robot rover.toml --from 0,0 --to 5,2";
    let mut distances = vec![folder.json(0, &format!("plan {trip}"))["distance_m"].clone()];
    for (flags, key) in [
        ("--via 0,3", "via = [\"0,3\"]"),
        ("--or-to 1,0", "or_to = [\"1,0\"]"),
        ("--smooth", "smooth = true"),
    ] {
        let distance = folder.json(0, &format!("plan {trip} {flags}"))["distance_m"].clone();
        assert_eq!(rows(&folder, &format!("batch {trip} {flags}"))[0]["distance_m"], distance, "{flags}");
        folder.write("study.toml", format!("terrains = [\"field.toml\"]\nrobots = [\"rover.toml\"]\n{key}"));
        assert_eq!(rows(&folder, "batch study.toml --from 0,0 --to 5,2")[0]["distance_m"], distance, "{key}");
        assert!(!distances.contains(&distance), "{flags}");
        distances.push(distance);
    }
}

/// A stored run resumes only under its own fingerprint.
#[test]
fn fingerprints_stay_those_of_stored_runs() {
    let steered = "--return --charge needed --objective time --gap 0.1 --weight 2 --heuristic euclidean";
    for (flags, fingerprint) in [("", "1df8c9b7c7295345"), (steered, "bd9cdb6b3b14ec11")] {
        let summary = Folder::new().json(0, &format!("{SITE_BATCH} --random 3 {flags}"));
        assert_eq!(&summary["fingerprint"].as_str().unwrap()[..16], fingerprint);
    }
}
