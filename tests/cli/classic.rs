//! Mazes, city maps and edge lists.

use serde_json::json;

use crate::folder::{Folder, assert_near};

const MAZE: &str = "A..x.\n.x.x.\n.x...\n...xB\n";
const CITY: &str = "3 20 10\n.O.\n.O.\n...\n1 0\n0\n";

#[test]
fn a_maze_is_planned_from_a_to_b_by_every_algorithm() {
    let folder = Folder::new();
    folder.write("maze", MAZE);
    for algorithm in ["bfs", "dijkstra", "astar", "bellman-ford", "jps", "junction"] {
        let report = folder.json(0, &format!("plan maze --algorithm {algorithm}"));
        assert_eq!((&report["algorithm"], &report["cost"]), (&json!(algorithm), &json!(null)));
        assert_near(&report["distance_m"], 7.0);
    }
    assert_eq!(folder.json(0, "plan maze --moves 4")["algorithm"], "bfs");
    assert_near(&folder.json(0, "plan maze --to 2,0 --cell-size 5 --robot husky")["distance_m"], 10.0);
    folder.write("open.txt", "A.....\n......\n.....B\n");
    assert_eq!(folder.json(0, "plan open.txt")["algorithm"], "jps");
    folder.write("yard.toml", "heightmap = \"maze\"\ncell_weights = { x = 0.5 }\n");
    assert!(folder.json(0, "plan yard.toml --moves 4")["cost"].as_f64().unwrap() < 6.0);

    folder.write("no_start.txt", MAZE.replace('A', "."));
    folder.refuses("plan no_start.txt", &["no_start.txt:1:", "no A", "--from"]);
    folder.refuses("plan site.toml --to 0,0", &["no start"]);
    folder.refuses("plan maze --directed", &["--directed"]);
}

#[test]
fn a_search_that_does_not_suit_says_why() {
    let folder = Folder::new();
    folder.write("maze.txt", MAZE);
    folder.write("city.txt", CITY);
    folder.refuses("plan site.toml --from 0,0 --to 4,0 --algorithm jps", &["not level", "astar"]);
    folder.refuses("plan city.txt --from 0,0 --to 2,0 --algorithm jps", &["different weights"]);
    folder.refuses("plan maze.txt --algorithm jps --moves 4", &["8 directions", "--moves 8"]);
    folder.refuses("plan maze.txt --algorithm bfs --heuristic octile", &["no heuristic"]);
    let report = folder.json(0, "plan maze.txt --heuristic manhattan");
    assert_eq!((&report["heuristic"], &report["optimality_gap"]), (&json!("manhattan"), &json!(null)));
    assert!(report["reason"].as_str().unwrap().contains("no gap is proved"));
    assert_eq!(folder.json(0, "plan maze.txt --heuristic manhattan --moves 4")["optimality_gap"], 0.0);
}

#[test]
fn a_step_costs_its_length_times_the_mean_weight_of_its_cells() {
    let folder = Folder::new();
    folder.write("city.txt", CITY);
    let trip = "plan city.txt --from 0,0 --to 2,0 --moves 4";
    for (flags, objective, cost, distance_m) in [
        ("", "cost", 3.0, 2.0),
        ("--cell-weight O=9", "cost", 6.0, 6.0),
        ("--cell-weight O=wall --cell-weight .=2", "cost", 12.0, 6.0),
        ("--cell-weight O=9 --objective distance", "distance", 10.0, 2.0),
        ("--cell-weight O=9 --robot husky", "energy", 10.0, 2.0),
    ] {
        let report = folder.json(0, &format!("{trip} {flags}"));
        assert_eq!(report["objective"], objective);
        assert_near(&report["cost"], cost);
        assert_near(&report["distance_m"], distance_m);
    }
    folder.refuses(&format!("{trip} --cell-weight O=-5"), &["negative cycle", " → ", "1,0"]);
    folder
        .refuses(&format!("{trip} --cell-weight O=-5 --algorithm astar"), &["`O` weighs -5", "bellman-ford"]);
    assert_near(&folder.json(0, "plan site.toml --from 1,0 --to 2,0 --cell-weight plain=2")["cost"], 60.0);
    folder.refuses("plan site.toml --from 1,0 --to 2,0 --cell-weight plane=2", &["`plane`", "`plain`"]);
}

#[test]
fn an_edge_list_gives_its_nodes_and_their_cost() {
    let folder = Folder::new();
    folder.write("roads.txt", "dock yard 2\ndock ramp 5\nramp yard -4\nyard =gate 1\n");
    let trip = "plan roads.txt --from dock --to =gate";
    let report = folder.json(0, &format!("{trip} --directed --out route.csv"));
    assert_eq!((&report["nodes"], &report["cost"]), (&json!(["dock", "ramp", "yard", "=gate"]), &json!(2.0)));
    assert_eq!(folder.read("route.csv"), b"node,cost\ndock,0\nramp,5\nyard,1\n'=gate,2\n");
    assert_eq!(folder.json(1, "plan roads.txt --directed --from yard --to dock")["outcome"], "blocked");
    folder.refuses(trip, &["negative cycle", "ramp → yard", "--directed"]);
    folder.refuses(&format!("{trip} --directed --algorithm dijkstra"), &["roads.txt:3:", "bellman-ford"]);
    folder.refuses("plan roads.txt --from dok --to yard", &["roads.txt", "lines 1 to 4", "`dock`"]);
    folder.refuses(&format!("{trip} --robot husky"), &["--robot"]);
    folder.refuses(&format!("{trip} --out route.gpx"), &["route.gpx", ".json"]);
    folder.refuses("info roads.txt", &["edge list"]);
}

#[test]
fn three_numbers_a_line_are_edges_or_heights_by_the_start() {
    let folder = Folder::new();
    folder.write("table.csv", "0,0,1\n10,0,1\n0,10,3\n10,10,1\n");
    assert_eq!(folder.json(0, "plan table.csv --from 0 --to 10")["cost"], 1.0);
    folder.write("table.csv", "x,y,z\n0,0,1\n10,0,1\n0,10,3\n10,10,1\n");
    assert_near(&folder.json(0, "plan table.csv --from 0,1 --to 1,1")["distance_m"], 10.0);
    folder.write("lattice.txt", "0,0 0,1\n0,1 1,1\n1,1 2,2 5\n0,1 2,2 2\n");
    let report = folder.json(0, "plan lattice.txt --from 0,0 --via 1,1 --to 2,2 --return");
    assert_eq!(report["nodes"], json!(["0,0", "0,1", "1,1", "0,1", "2,2", "0,1", "0,0"]));
}
