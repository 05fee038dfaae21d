//! `hillwise batch` on typed maps and edge lists, and against published lengths.

use serde_json::{Value, json};

use crate::batch::{columns, rows};
use crate::folder::{Folder, assert_near};

const YARD: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.T..\n....\n";
const SCENARIOS: &str =
    "version 1\n0\tyard.map\t4\t3\t0\t0\t3\t0\t3\n0\tyard.map\t4\t3\t0\t0\t3\t2\t4.41421\n";
const CITY: &str = "3 20 10\n.O.\n.O.\n...\n1 0\n0\n";
const ROADS: &str = "dock yard 2\nyard 07 3\ndock 07 9\nx:1 dock 1\n";

fn yard() -> Folder {
    let folder = Folder::new();
    folder.write("yard.map", YARD);
    folder.write("yard.scen", SCENARIOS);
    folder
}

fn published(summary: &Value) -> Vec<String> {
    let parties: Vec<_> =
        summary["parties"].as_array().unwrap().iter().map(|it| it["published"].clone()).collect();
    columns(&parties, &["checked", "matching", "contradictions"])
}

#[test]
fn only_an_exact_search_can_contradict_a_published_length() {
    let folder = yard();
    let study = "batch yard.map --scen yard.scen --algorithm astar,jps,dfs";
    let summary = folder.json(0, study);
    assert_eq!(published(&summary)[..2], ["2 2 0"; 2]);
    assert!(summary["parties"][2]["published"]["matching"].as_u64().unwrap() < 2);
    assert_eq!(
        columns(&rows(&folder, study)[3..4], &["published_length", "matches_published"]),
        ["4.41421 true"]
    );
    folder.write("study.toml", "terrains = 'yard.map'\ntrips.scen = 'yard.scen'\nheuristic = 'octile'");
    assert_eq!(published(&folder.json(0, "batch study.toml --robot rover.toml")), ["2 2 0"]);
    assert_eq!(
        published(&folder.json(0, "batch study.toml --robot rover.toml --set stamina.capacity_wh=0.01")),
        ["0 0 0"]
    );

    // One is too short by a hair, and one starts in a wall.
    folder.write("yard.scen", SCENARIOS.replace("4.41421", "4.41420") + "0 yard.map 4 3 1 1 0 0 1.41421\n");
    let summary = folder.json(1, &format!("{study} --db a.db"));
    assert_eq!(published(&summary)[..2], ["3 1 2"; 2]);
    let worst = summary["parties"][0]["published"]["worst_difference"].as_f64().unwrap();
    assert!((worst - (3.0 + 2_f64.sqrt() - 4.4142)).abs() < 1e-9, "{worst}");
    assert_eq!(folder.json(1, "report a.db"), summary);
    let text = folder.exits(1, "report a.db --out a.html").out;
    for text in [text, String::from_utf8(folder.read("a.html")).unwrap()] {
        assert!(
            ["1.4e-5", "5 trials contradict", "trip 1"].iter().all(|words| text.contains(words)),
            "{text}"
        );
    }
}

#[test]
fn published_lengths_that_do_not_apply_are_not_checked() {
    let folder = yard();
    for (flags, words) in [
        ("--moves 4", "8 directions, not 4"),
        ("--return", "return"),
        ("--cell-size 2", "cells of 1 m"),
        ("--cell-weight T=2", "weights"),
        ("--robot rover.toml --set radius_m=0.9", "rover cannot make every move"),
    ] {
        let study = format!("batch yard.map --scen yard.scen {flags}");
        let text = folder.exits(0, &study).out;
        assert!(text.contains("Not checked") && text.contains(words), "{text}");
        assert_eq!(columns(&rows(&folder, &study), &["matches_published"]), ["null"; 2]);
    }
    folder.write("yard.scen", format!("{SCENARIOS}0 yard.map 5 3 0 0 1 0 1\n"));
    folder.refuses("batch yard.map --scen yard.scen", &["yard.scen:4:", "5 × 3", "4 × 3"]);
    folder.refuses("batch yard.map site.toml --scen yard.scen", &["one map"]);
}

#[test]
#[ignore = "needs public maps in the folder HILLWISE_DATA"]
fn public_scenarios_have_their_published_lengths() {
    let data = std::path::PathBuf::from(std::env::var_os("HILLWISE_DATA").unwrap()).join("movingai");
    for (map, scenarios, count) in [
        ("arena.map", "arena.map.scen", 160),
        ("random-32-32-10.map", "random-32-32-10-random-1.scen", 461),
        ("maze512-32-9.map", "maze512-32-9.map.scen", 8010),
    ] {
        let folder = Folder::new();
        folder.write(map, std::fs::read(data.join(map)).unwrap());
        folder.write(scenarios, std::fs::read(data.join(scenarios)).unwrap());
        let summary = folder.json(0, &format!("batch {map} --scen {scenarios} --algorithm astar,jps"));
        assert_eq!(published(&summary), vec![format!("{count} {count} 0"); 2], "{map}");
    }
}

#[test]
fn weights_are_minimised_summed_up_and_fingerprinted() {
    let folder = Folder::new();
    folder.write("city.txt", CITY);
    let trip = "city.txt --from 0,0 --to 2,0";
    let (row, summary) =
        (&rows(&folder, &format!("batch {trip}"))[0], folder.json(0, &format!("batch {trip} --db a.db")));
    assert_eq!(
        columns(std::slice::from_ref(row), &["cost", "distance_m", "algorithm_used"]),
        ["3.0 2.0 astar"]
    );
    assert_eq!(summary["objective"], "cost");
    assert_near(&summary["parties"][0]["costs"]["cost"]["p50"], 3.0);
    assert_eq!(folder.json(0, "report a.db"), summary);

    let plain = folder.json(0, "batch site.toml --from 0,0 --to 2,0");
    assert_eq!(
        (&plain["objective"], &plain["parties"][0]["costs"]["cost"]),
        (&json!("distance"), &json!(null))
    );
    let fingerprint = |weight: u8| {
        folder.write("own.toml", format!("heightmap = 'city.txt'\ncell_weights = {{ O = {weight} }}"));
        folder.json(0, "batch own.toml --random 1")["fingerprint"].clone()
    };
    assert_ne!(fingerprint(3), fingerprint(4));
}

#[test]
fn a_search_that_does_not_suit_is_refused_and_a_negative_cycle_is_a_row() {
    let folder = Folder::new();
    folder.write("city.txt", "3 20 10\nW#.\nW#.\n.#.\n");
    folder.refuses("batch site.toml --random 9 --algorithm astar,jps --db a.db", &["on site", "not level"]);
    folder.refuses("batch city.txt --random 9 --algorithm dijkstra --db a.db", &["on city", "bellman-ford"]);
    folder.refuses("batch city.txt --random 9 --algorithm bfs --heuristic octile", &["no heuristic"]);
    assert!(!folder.path("a.db").exists());
    folder.write("pairs.csv", "from;to\n0,0;0,2\n2,0;2,2\n");
    let rows = rows(&folder, "batch city.txt --pairs pairs.csv");
    assert_eq!(
        columns(&rows, &["outcome", "algorithm_used", "cost"]),
        ["invalid null null", "reached bellman-ford 2.0"]
    );
    assert!(rows[0]["reason"].as_str().unwrap().contains("negative cycle"));
}

#[test]
fn every_algorithm_is_a_party_and_threads_change_no_row() {
    let folder = Folder::new();
    folder.write("maze.txt", "A..x..x.\n.x.x..x.\n.x....xx\n...x...B\n");
    assert_eq!(columns(&rows(&folder, "batch maze.txt"), &["from_col", "to_col", "to_row"]), ["0 7 3"]);
    let study =
        "batch maze.txt --random 80 --algorithm dijkstra,auto,astar,bellman-ford,jps,junction,bfs,dfs";
    let whole = rows(&folder, &format!("{study} --threads 1"));
    assert!(whole == rows(&folder, &format!("{study} --threads 4")));
    for trip in whole.chunks(8) {
        assert!(trip.iter().all(|row| row["outcome"] == trip[0]["outcome"]));
        for row in trip[..6].iter().filter(|row| row["outcome"] == "reached") {
            assert_near(&row["distance_m"], trip[0]["distance_m"].as_f64().unwrap());
        }
    }
    let steered = rows(&folder, "batch maze.txt --algorithm auto,dijkstra --heuristic manhattan");
    assert_eq!(columns(&steered, &["algorithm_used", "optimality_gap"]), ["astar null", "dijkstra 0.0"]);
}

#[test]
fn trips_on_an_edge_list_name_nodes() {
    let folder = Folder::new();
    folder.write("roads.txt", ROADS);
    folder.write("pairs.csv", "from,to\ndock,07\n07,x:1\n\ndock,7\n");
    let found = |flags: &str| rows(&folder, &format!("batch roads.txt {flags}"));
    let shown = |flags: &str| columns(&found(flags), &["from", "to", "outcome", "cost"]);
    assert_eq!(
        shown("--pairs pairs.csv"),
        ["dock 07 reached 5.0", "07 x:1 reached 6.0", "dock 7 invalid null"]
    );
    assert_eq!(shown("--pairs pairs.csv --directed")[1], "07 x:1 blocked null");
    assert!(found("--pairs pairs.csv")[2]["reason"].as_str().unwrap().starts_with("Line 5: the goal is `7`"));
    assert_eq!(shown("--from x:1 --to yard --return"), ["x:1 yard reached 6.0"]);

    let random = found("--random 300 --threads 3 --out a.csv");
    let pairs: std::collections::BTreeSet<_> = columns(&random, &["from", "to"]).into_iter().collect();
    assert!(pairs.len() == 12 && random.iter().all(|row| row["from"] != row["to"]));
    assert!(random == found("--pairs a.csv --threads 1"));
    assert!(found("--random 20 --to dock").iter().all(|row| row["to"] == "dock" && row["from"] != "dock"));

    let summary = folder.json(0, "batch roads.txt --pairs pairs.csv --db a.db --out a.html");
    assert_near(&summary["parties"][0]["costs"]["cost"]["mean"], 5.5);
    assert_eq!(folder.json(0, "report a.db"), summary);
    assert_eq!(rows(&folder, "report a.db"), found("--pairs pairs.csv"));
    for (flags, words) in [
        ("", "no trips"),
        ("--from dock --to yart", "Did you mean `yard`?"),
        ("--random 5 --algorithm jps", "needs a grid"),
        ("--random 5 --directed --robot husky", "Leave out the robots"),
        ("--random 5 site.toml", "one study"),
    ] {
        folder.refuses(&format!("batch roads.txt {flags}"), &[words]);
    }
    folder.refuses("batch site.toml --random 5 --directed", &["only an edge list"]);
}

#[test]
fn options_that_a_generated_terrain_goes_without_are_warned_of() {
    let folder = Folder::new();
    folder.write("study.toml", "generate.size = 16\ntrips.random = 1");
    assert!(!folder.exits(0, "batch study.toml").err.contains("goes without"));
    assert!(
        folder.exits(0, "batch study.toml --cell-size 3").err.contains("cell_size_m, so this goes without")
    );
}
