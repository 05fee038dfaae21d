//! `hillwise compare`, and the pictures of typed maps and edge lists.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::folder::{Folder, assert_near};

const MAZE: &str = "A..x.\n.x.x.\n.x...\n...xB\n";
const ROADS: &str = "dock yard 2\ndock ramp 5\nramp yard -4\nyard gate 1\n";
const WALL: [u8; 3] = [0x4a, 0x50, 0x5a];
const ROUTE: [u8; 3] = [0xe0, 0x4a, 0x12];

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn picture(folder: &Folder, name: &str) -> image::RgbImage {
    image::load_from_memory(&folder.read(name)).unwrap().to_rgb8()
}

fn count(picture: &image::RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

#[test]
fn each_row_is_what_plan_gives() {
    let folder = Folder::new();
    let trip = "site.toml --robot rover.toml --from depot --to 4,0";
    let comparison = folder.json(0, &format!("compare {trip}"));
    assert_eq!(column(&comparison["left_out"], "algorithm"), json!(["jps"]));
    assert_eq!(comparison["attempts"].as_array().unwrap().len(), 7);
    for attempt in comparison["attempts"].as_array().unwrap() {
        let report =
            folder.json(0, &format!("plan {trip} --algorithm {}", attempt["algorithm"].as_str().unwrap()));
        assert_eq!((&attempt["cost"], &attempt["expanded"]), (&report["energy_wh"], &report["expanded"]));
    }
    let blocked = folder.json(1, "compare site.toml --robot rover.toml --from depot --to 4,1");
    assert_eq!((&blocked["outcome"], &blocked["best"]), (&json!("blocked"), &json!(null)));
    assert_eq!(column(&blocked["attempts"], "excess"), json!(vec![Value::Null; 7]));
    folder.refuses("compare site.toml --from 0,0 --to 9,9", &["the goal"]);
    folder.refuses(&format!("compare {trip} --algorithm jps"), &["not level"]);
    folder.refuses(&format!("compare {trip} --out a.csv"), &[".png or .svg or .gif"]);
}

#[test]
fn a_heuristic_and_a_weight_go_to_astar_alone() {
    let folder = Folder::new();
    folder.write("maze.txt", MAZE);
    let command = "compare maze.txt --algorithm jps --heuristic manhattan --weight 2";
    let attempts = &folder.json(0, &format!("{command} --algorithm astar --algorithm jps"))["attempts"];
    assert_eq!(column(attempts, "heuristic"), json!([null, "manhattan"]));
    assert_eq!(column(attempts, "weight"), json!([1.0, 2.0]));
    folder.refuses(command, &["only astar"]);
    folder.refuses("compare maze.txt --weight 0.5", &["from 1 to 100"]);
    let table = folder.exits(0, "compare maze.txt --moves 4").out;
    assert!(
        table.starts_with("The least distance is 7 m") && table.contains("Left out jps: it needs 8"),
        "{table}"
    );
}

#[test]
fn excess_is_a_share_only_of_a_best_above_zero() {
    let folder = Folder::new();
    for (last, best, share) in [(1, 2.0, json!(0.5)), (-1, 0.0, json!(null)), (-7, -6.0, json!(null))] {
        folder.write("roads.txt", ROADS.replace("gate 1", &format!("gate {last}")));
        let comparison = folder.json(0, "compare roads.txt --directed --from dock --to gate");
        let bfs = &comparison["attempts"][0];
        assert_near(&comparison["best"], best);
        assert_eq!(
            (&bfs["algorithm"], &bfs["excess"], &bfs["excess_share"]),
            (&json!("bfs"), &json!(1.0), &share)
        );
    }
}

#[test]
fn a_negative_cycle_leaves_no_best() {
    let folder = Folder::new();
    folder.write("roads.txt", ROADS);
    let run = folder.exits(2, "compare roads.txt --from dock --to gate --json --out a.png");
    let comparison: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(column(&comparison["attempts"], "outcome"), json!(["reached", "reached", "negative_cycle"]));
    assert_eq!(column(&comparison["attempts"], "excess"), json!([null, null, null]));
    assert!(run.err.contains("ramp → yard") && folder.path("a.png").exists(), "{}", run.err);
}

#[test]
fn the_searches_spread_and_then_the_routes_show() {
    let folder = Folder::new();
    let row = ".".repeat(39);
    folder.write("open.txt", format!("A{row}\n.{row}\n{row}B\n"));
    folder.exits(0, "compare open.txt --algorithm dijkstra --algorithm astar --out a.gif --out a.png");
    let (file, still) = (folder.read("a.gif"), picture(&folder, "a.png"));
    let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
    assert_eq!((decoder.width().into(), decoder.height().into()), still.dimensions());
    let route = decoder.global_palette().unwrap().chunks(3).position(|colour| colour == ROUTE).unwrap() as u8;
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let changed = frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count();
        frames.push((changed > 0, frame.buffer.contains(&route)));
    }
    // The first has the legend's line.
    assert_eq!(frames, [vec![(true, true)], vec![(true, false); 60], vec![(true, true)]].concat());
    assert!(count(&still, ROUTE) > 2000);
}

#[test]
fn a_typed_map_is_drawn_in_flat_tiles() {
    let folder = Folder::new();
    folder.write("maze.txt", MAZE);
    folder.exits(0, "plan maze.txt --out plan.png --out route.csv");
    folder.exits(0, "check maze.txt --route route.csv --out check.png");
    folder.exits(0, "reach maze.txt --from A --out reach.png");
    for name in ["plan.png", "check.png", "reach.png"] {
        // Five walls of 210 pixels a side, less what labels cover; and no profile under the map.
        let picture = picture(&folder, name);
        assert!((200_000..222_000).contains(&count(&picture, WALL)) && picture.height() < 1300, "{name}");
    }
}

#[test]
fn an_edge_list_is_drawn_the_same_each_time_up_to_a_size() {
    let folder = Folder::new();
    folder.write("roads.txt", format!("{ROADS}gate gate 1\ngate yard 3\n<a&b> far 1\n"));
    for name in ["a.png", "b.png"] {
        folder.exits(0, &format!("plan roads.txt --directed --from dock --to gate --out {name}"));
    }
    assert!(folder.read("a.png") == folder.read("b.png") && count(&picture(&folder, "a.png"), ROUTE) > 1000);
    folder.exits(1, "plan roads.txt --directed --from dock --to far --out a.png");
    assert_eq!(count(&picture(&folder, "a.png"), ROUTE), 0);

    let mut chain = String::new();
    (0..500).for_each(|node| writeln!(chain, "n{node} n{}", node + 1).unwrap());
    folder.write("chain.txt", chain);
    for command in ["plan", "compare"] {
        folder.refuses(&format!("{command} chain.txt --from n0 --to n9 --out c.png"), &["500 nodes", "501"]);
        folder.exits(0, &format!("{command} chain.txt --from n0 --to n9"));
    }
}

#[test]
fn a_small_maze_is_printed_with_its_route() {
    let folder = Folder::new();
    folder.write("maze.txt", MAZE);
    let out = folder.exits(0, "plan maze.txt --moves 4").out;
    assert!(out.ends_with("\n\n  A**#.\n  .#*#.\n  .#***\n  ...#B\n  A start, B goal, * route\n"), "{out}");
    folder.write("stars.txt", "A.*B\n*..x\n");
    assert!(folder.exits(0, "plan stars.txt --cell-weight *=2").out.contains("  AooB\n  *..#\n"));
    folder.write("wide.txt", format!("A{}B\n", ".".repeat(77)));
    assert!(!folder.exits(0, "plan wide.txt").out.contains('*'));
}
