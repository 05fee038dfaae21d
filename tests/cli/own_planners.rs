//! A user's own planner in a batch: a file of routes, a program, and a function.

use std::time::Duration;

use hillwise::batch::{Experiment, Study, Task};
use hillwise::{Cause, Cell, Itinerary, Terrain};
use serde_json::{Value, json};

use crate::batch::{columns, rows};
use crate::folder::{Folder, assert_near};

/// Each trip goes round a hole at 1,1.
const STUDY: &str = "batch yard.toml --pairs trips.csv --moves 4";

fn yard(trips: usize) -> Folder {
    let folder = Folder::new();
    folder.write("yard.toml", "cell_size_m = 10\nheights = '''\n0 0 0\n0 # 0\n0 0 0\n0 0 0'''\n");
    folder.write("trips.csv", format!("from_col,from_row,to_col,to_row\n{}", "0,1,2,1\n".repeat(trips)));
    folder
}

/// The outcome and the cause of each trial of one planner.
fn verdicts(rows: &[Value], name: &str) -> Vec<String> {
    let own: Vec<_> = rows.iter().filter(|row| row["algorithm"] == name).cloned().collect();
    columns(&own, &["outcome", "cause"])
}

/// The best route, a longer one, one through the hole, one that stops short, none, and one that cannot be read.
const ROUTES: &str = "trip,col,row,plan_ms\n0,0,1,5\n0,0,0,\n0,2,0,\n0,2,1,\n1,0,1,7\n1,0,3,\n1,2,3,\n1,2,1,\n\
    2,0,1,\n2,2,1,\n3,0,1,\n3,0,0,\n5,0,one,\n";

#[test]
fn a_file_of_routes_is_judged_and_paired_with_the_best() {
    let folder = yard(6);
    folder.write("mine.csv", ROUTES);
    let study = format!("{STUDY} --routes mine.csv");
    assert_eq!(
        verdicts(&rows(&folder, &study), "mine"),
        [
            "reached null",
            "reached null",
            "rejected no_ground",
            "rejected unfinished",
            "undecided no_route",
            "rejected nonsense"
        ]
    );
    let summary = folder.json(0, &study);
    let paired = &summary["parties"][1]["paired"];
    let counts = ["both_reached", "only_hillwise_reached", "only_planner_reached", "as_good", "worst_trial"];
    assert_eq!(counts.map(|key| paired[key].clone()), [2, 4, 0, 1, 3]);
    assert_near(&paired["excess"]["mean"], 0.25);
    assert_near(&paired["plan_ms"]["mean"], 6.0);
    assert_near(&paired["p_value"], 0.125);
    assert_eq!(paired["lost_by"], json!({ "no_ground": 1, "unfinished": 1, "no_route": 1, "nonsense": 1 }));

    let live = folder.exits(0, &format!("{study} --db a.db --out live.html --out live.csv"));
    assert_eq!(folder.exits(0, "report a.db --out again.html --out again.csv").out, live.out);
    assert!(
        folder.read("live.html") == folder.read("again.html")
            && folder.read("live.csv") == folder.read("again.csv")
    );
}

#[test]
fn routes_that_fit_no_trial_are_refused() {
    let folder = yard(2);
    for (routes, words) in [
        (ROUTES, &["mine.csv", "10", "trip 2", "2 trips"][..]),
        ("col,row\n0,1\n", &["no column `trip`"]),
        ("trip,col,row\n0,0,1\n1,0,1\n0,2,1\n", &["already has a route", "line 2"]),
        ("{\"trip\": 0, \"robot\": \"husky\", \"path\": null}\n", &["no robot `husky`"]),
    ] {
        folder.write("mine.csv", routes);
        folder.refuses(&format!("{STUDY} --routes mine.csv"), words);
    }
    folder.write("mine.csv", "trip,col,row\n0,0,1\n");
    folder.refuses(&format!("{STUDY} --routes astar=mine.csv"), &["cannot be called `astar`"]);
    folder.refuses(
        &format!("{STUDY} --routes mine.csv --drive --sense 20"),
        &["planner under test", "--drive"],
    );
}

#[cfg(unix)]
fn write_program(folder: &Folder, name: &str, script: &str) {
    // A file that this process has just written may be too busy to run, so another makes it.
    folder.write("draft", format!("#!/bin/sh\n{script}"));
    let install =
        std::process::Command::new("install").args([folder.path("draft"), folder.path(name)]).status();
    assert!(install.unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_program_that_hangs_ends_or_babbles_loses_that_trial_alone() {
    let folder = yard(9);
    let script = r#"
while read -r request; do
    echo "$request" >> requests.jsonl
    trial=$(echo "$request" | sed 's/.*"trial":\([0-9]*\).*/\1/')
    case $request in
    *'"trip":1'[,}]*) sleep 600 ;;
    *'"trip":2'[,}]*) sleep 600 & exit 3 ;;
    *'"trip":3'[,}]*) echo thinking ;;
    *'"trip":4'[,}]*) echo "{\"trial\": $trial, \"error\": \"no <GPU>\"}" ;;
    *'"trip":5'[,}]*) echo "{\"trial\": $trial, \"path\": null}" ;;
    *'"trip":6'[,}]*) echo "{\"trial\": 99, \"path\": null}" ;;
    *'"trip":7'[,}]*) echo "{\"trial\": $trial, \"path\": [{\"col\": 0, \"row\": 1}, {\"x\": 1e300}]}" ;;
    *) echo "{\"trial\": $trial, \"path\": [{\"col\":0,\"row\":1},{\"col\":0,\"row\":0},{\"col\":2,\"row\":0},{\"col\":2,\"row\":1}]}" ;;
    esac
done"#;
    write_program(&folder, "mine", script);
    let rows = rows(&folder, &format!("{STUDY} --planner ./mine --planner-time-limit 2 --threads 1"));
    let (crash, nonsense) = ("undecided crash", "rejected nonsense");
    assert_eq!(
        verdicts(&rows, "mine"),
        [
            "reached null",
            "undecided time_limit",
            crash,
            nonsense,
            crash,
            "undecided no_route",
            nonsense,
            nonsense,
            "reached null"
        ]
    );
    assert_eq!(verdicts(&rows, "auto"), ["reached null"; 9]);
    assert!(
        rows[5]["reason"].to_string().contains("exit status: 3")
            && rows[9]["reason"].to_string().contains("no <GPU>")
    );
    let requests = String::from_utf8(folder.read("requests.jsonl")).unwrap();
    let first: Value = serde_json::from_str(requests.lines().next().unwrap()).unwrap();
    assert_eq!(first["to"], json!({ "col": 2, "row": 1, "x": 25.0, "y": 25.0 }));
    assert!(!std::path::Path::new(first["arrays"]["heights_m"].as_str().unwrap()).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_clock_waits_for_a_program_to_start() {
    let folder = yard(1);
    write_program(&folder, "mine", r#"sleep 2.5; read -r request; echo '{"trial": 1, "path": null}'"#);
    let rows = rows(&folder, &format!("{STUDY} --planner ./mine --planner-time-limit 2"));
    assert_eq!(verdicts(&rows, "mine"), ["undecided no_route"]);
}

#[cfg(unix)]
#[test]
fn no_file_can_have_a_program_run() {
    let folder = yard(1);
    write_program(&folder, "mine", "touch ran");
    for key in ["planner = './mine'", "planners = ['./mine']"] {
        folder.write("study.toml", format!("terrains = ['yard.toml']\n{key}\n[trips]\nrandom = 1\n"));
        folder.refuses("batch study.toml", &["study.toml", "--planner"]);
    }
    assert!(!folder.path("ran").exists());
    folder.refuses(&format!("{STUDY} --planner ./absent"), &["`./absent` cannot be started"]);
}

#[test]
fn a_function_that_panics_or_hangs_loses_that_trial_alone() {
    let planner = |task: &Task| match task.trip {
        0 => panic!("on purpose"),
        1 => {
            while !task.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            Ok(None)
        }
        2 => Ok(Some(Itinerary::new([task.start, Cell::new(u32::MAX, 0), task.goal]))),
        _ => Ok(Some(Itinerary::new([task.start, task.goal]))),
    };
    let experiment = Experiment::new()
        .terrain("flat", &Terrain::from_heights(4, 4, [1.0; 2], &[0.0; 16]).unwrap())
        .random_trips(4)
        .planner("mine", planner)
        .planner_time_limit(Duration::from_secs(1));
    let mut causes = Vec::new();
    let keep = |trial: hillwise::batch::Trial| {
        causes.extend((trial.party == 1).then_some(trial.cause));
        hillwise::Result::<()>::Ok(())
    };
    Study::new(&experiment).unwrap().run().for_each(keep).unwrap();
    assert_eq!(causes, [Some(Cause::Crash), Some(Cause::TimeLimit), Some(Cause::Nonsense), None]);
}
