//! Drives, fleets and couriers, against the commands of the same names.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::viewer::{Viewer, position};
use crate::folder::Folder;

fn with_samples() -> Folder {
    let folder = Folder::new();
    folder.exits(0, "init");
    folder
}

#[test]
fn a_drive_believes_the_old_map_and_says_what_it_meant_to_do() {
    let folder = with_samples();
    let maps = "terrain/crossing.toml --believe terrain/crossing_old.toml";
    let expected =
        folder.json(0, &format!("drive {maps} --robot husky --from farm --to mill --sense 50 --turn-back"));
    for arguments in ["", maps] {
        let scene = json!({ "map": "crossing", "robot": "husky" });
        let request = json!({ "scene": scene, "trip": { "from": "farm", "to": "mill" }, "sense_m": 50, "turn_back": true });
        let answer = Viewer::start(&folder, arguments).post("drive", &request).json();
        assert_eq!((&answer["report"], &answer["robot"]["capacity_wh"]), (&expected, &json!(480.0)));
        let intentions = answer["intentions"].as_array().unwrap();
        assert!(intentions.len() > 1);
        for intention in intentions {
            let (here, cells) = (
                &expected["path"][intention["index"].as_u64().unwrap() as usize],
                intention["cells"].as_array().unwrap(),
            );
            assert_eq!(cells[0], json!([here["col"], here["row"]]));
            assert_eq!(cells[cells.len() - 1], json!([expected["goal"]["col"], expected["goal"]["row"]]));
        }
    }
}

#[test]
fn a_scenario_is_planned_on_the_edited_map() {
    let folder = with_samples();
    let scenario = "--scenario configs/fleets/causeway.toml";
    let scene = json!({ "map": "causeway", "moves": 16, "edits": [{ "kind": "charger", "at": "2,9" }] });
    for arguments in [String::new(), format!("terrain/causeway.toml {scenario}")] {
        let viewer = Viewer::start(&folder, &arguments);
        let answer = viewer.post("fleet", &json!({ "scene": scene, "seed": 3 })).json();
        let file = viewer.export(&folder, &json!({ "scene": scene, "format": "terrain" }));
        assert_eq!(answer["report"], folder.json(0, &format!("fleet {file} {scenario} --seed 3")));
        assert_eq!(answer["capacities_wh"], json!([480.0, 480.0, 270.0, 605.0]));
    }
}

#[test]
fn a_seeded_fleet_has_distinct_ends_that_each_robot_can_make() {
    let viewer = Viewer::start(&Folder::new(), "");
    let request = |count: u32, seed: u32| {
        let (scene, trip) =
            (json!({ "map": "mesa", "robot": "spot" }), json!({ "from": "1,12", "to": "18,1" }));
        viewer.post("fleet", &json!({ "scene": scene, "trip": trip, "count": count, "seed": seed }))
    };
    let report = request(12, 1).json()["report"].take();
    assert_eq!(report["outcome"], "reached");
    let robots = report["robots"].as_array().unwrap();
    let ends: Vec<_> =
        robots.iter().flat_map(|robot| [&robot["path"][0], &robot["goal"]]).map(position).collect();
    assert_eq!(ends[..2], ["1,12", "18,1"]);
    assert_eq!(ends.iter().collect::<BTreeSet<_>>().len(), 24);
    assert_eq!(request(12, 1).json()["report"], report);
    assert_ne!(request(12, 2).json()["report"], report);
    request(200, 1).refuses(400, "trips were found for only");
    request(201, 1).refuses(400, "from 1 to 200");
    request(0, 1).refuses(400, "from 1 to 200");
    viewer.post("fleet", &json!({})).refuses(400, "no scenario");
}

/// Where a robot of a courier's answer is at a time, and what it did in the second before.
fn robot_at(answer: &Value, robot: &Value, time_s: &Value) -> (Value, char) {
    let robot = &answer["robots"][robot.as_u64().unwrap() as usize];
    let done = &robot["actions"].as_str().unwrap()
        [..(time_s.as_u64().unwrap() - answer["from_s"].as_u64().unwrap()) as usize];
    let moved = |axis: &str, less, more| {
        robot[axis].as_u64().unwrap() + done.matches(more).count() as u64 - done.matches(less).count() as u64
    };
    (json!({ "col": moved("col", 'L', 'R'), "row": moved("row", 'U', 'D') }), done.chars().last().unwrap())
}

#[test]
fn a_couriers_orders_are_taken_and_put_down_where_and_when_it_says() {
    let folder = with_samples();
    let viewer = Viewer::start(&folder, "terrain/city.txt");
    let answer = viewer.post("courier", &json!({ "robots": 2 })).json();
    assert_eq!(answer["day"], folder.json(0, "courier terrain/city.txt --robots 2"));
    let orders = answer["orders"].as_array().unwrap();
    assert_eq!(answer["day"]["orders"], orders.len());
    assert_eq!(answer["day"]["tips"], orders.iter().filter_map(|order| order["tip"].as_u64()).sum::<u64>());
    for order in orders.iter().filter(|order| !order["delivered_s"].is_null()).step_by(7) {
        let part = viewer.post("courier", &json!({ "robots": 2, "order": order["order"] })).json();
        assert_eq!(part["from_s"], order["appears_s"]);
        assert!(part["orders"].as_array().unwrap().contains(order));
        for answer in [&answer, &part] {
            assert_eq!(robot_at(answer, &order["robot"], &order["taken_s"]), (order["from"].clone(), 'T'));
            assert_eq!(robot_at(answer, &order["robot"], &order["delivered_s"]), (order["to"].clone(), 'P'));
        }
    }
    viewer.post("courier", &json!({ "order": 0 })).refuses(400, "no order 0");
    viewer.post("courier", &json!({ "from_s": 1e9 })).refuses(400, "from 0 to 1440");
    viewer.post("courier", &json!({ "robots": 101 })).refuses(400, "from 1 to 100");
}

#[test]
fn a_long_day_comes_an_hour_at_a_time() {
    let folder = Folder::new();
    folder.write("town.txt", format!("3 200 1\n...\n.#.\n...\n150 150\n{}", "1\n1 1 3 3\n".repeat(150)));
    let answer = Viewer::start(&folder, "town.txt").post("courier", &json!({ "from_s": 1830.5 })).json();
    assert_eq!([&answer["from_s"], &answer["to_s"], &answer["duration_s"]], [1830, 5430, 9000]);
    assert_eq!(answer["robots"][0]["actions"].as_str().unwrap().len(), 3600);
    let orders = answer["orders"].as_array().unwrap();
    assert_eq!([&orders[0]["order"], &orders[orders.len() - 1]["order"]], [32, 91]);
    Viewer::start(&folder, "site.toml").post("courier", &json!({})).refuses(400, "city");
}
