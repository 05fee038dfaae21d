//! Headings and turning radii, through each command.

use serde_json::{Value, json};

use crate::batch::rows;
use crate::folder::{Folder, assert_near};

/// A right angle takes this robot 10 s and 0.1 Wh, and a cell of 10 m takes it the same.
const ROBOT: &str = "mass_kg = 50\nspeed_mps = 1\nrolling_resistance = 0\nturn_rate_dps = 9
incline = { climb_deg = 25 }\nstamina = { capacity_wh = 100, idle_w = 36 }\n";
const LEVEL: &str = "level.csv --cell-size 10 --robot robot.toml";
/// Four cells to the east, from facing north to facing west: three right angles.
const TRIP: &str = "--from 2,3 --to 6,3 --from-heading 0 --to-heading -90";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("robot.toml", ROBOT);
    folder.write("level.csv", format!("{}0\n", "0,".repeat(9)).repeat(7));
    folder
}

#[test]
fn every_command_pays_for_the_turns_at_both_ends() {
    let folder = folder();
    folder.write("pairs.csv", "from_col,from_row,to_col,to_row\n2,3,6,3\n");
    folder.write(
        "fleet.toml",
        "[[robots]]\nstart = '2,3'\ngoal = '6,3'\nfrom_heading_deg = 0\nto_heading_deg = 270",
    );
    let plan = folder.json(0, &format!("plan {LEVEL} {TRIP} --out r.json --out r.csv"));
    assert_near(&plan["turned_deg"], 270.0);
    assert_near(&plan["turn_energy_wh"], 0.3);
    assert_eq!([&plan["from_heading_deg"], &plan["to_heading_deg"]], [0.0, 270.0]);
    folder.write("line.csv", "col,row\n2,3\n6,3\n");
    let results: [Value; 9] = [
        plan,
        folder.json(0, &format!("plan {LEVEL} {TRIP} --algorithm simple")),
        folder.json(0, &format!("plan {LEVEL} {TRIP} --algorithm jps")),
        folder.json(0, &format!("check {LEVEL} --route r.json")),
        folder.json(0, &format!("check {LEVEL} --route r.csv")),
        folder.json(0, &format!("check {LEVEL} --route line.csv --from-heading 0 --to-heading 270")),
        folder.json(0, &format!("drive {LEVEL} {TRIP} --sense 50")),
        rows(&folder, &format!("batch {LEVEL} --pairs pairs.csv --from-heading 0 --to-heading 270"))
            .remove(0),
        folder.json(0, &format!("fleet {LEVEL} --scenario fleet.toml"))["robots"][0].clone(),
    ];
    for result in &results {
        assert_near(&result["energy_wh"], 0.7);
    }
}

#[test]
fn a_reach_is_smaller_behind_the_robot() {
    let folder = folder();
    let reach = format!("reach {LEVEL} --from 4,3 --set stamina.capacity_wh=0.16");
    assert_eq!(folder.json(0, &reach)["reachable_cells"], 9);
    assert_eq!(folder.json(0, &format!("{reach} --from-heading 90"))["reachable_cells"], 2);
}

#[test]
fn a_car_gets_curves_that_check_accepts_and_no_corners() {
    let (folder, car) = (folder(), format!("{LEVEL} --set turn_radius_m=8 --set reverse_speed_mps=1"));
    let plan = folder.json(0, &format!("plan {car} {TRIP} --out r.json --out r.csv"));
    let path = plan["path"].as_array().unwrap();
    assert!(path.iter().all(|point| point["turns_on_spot"] == false) && plan["resolution"].is_object());
    assert!(
        path.iter().any(|point| point["cusp"] == true) && path.iter().any(|point| point["reversing"] == true)
    );
    for file in ["r.json", "r.csv"] {
        let check = folder.json(0, &format!("check {car} --route {file}"));
        assert_near(&check["energy_wh"], plan["energy_wh"].as_f64().unwrap());
    }
    folder.write("corner.csv", "col,row\n2,3\n6,3\n6,5\n");
    let failure = &folder.json(1, &format!("check {car} --route corner.csv"))["failure"];
    assert_eq!([&failure["cause"], &failure["index"]], [&json!("turn_radius"), &json!(4)]);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let (folder, car) = (folder(), format!("{LEVEL} --set turn_radius_m=8"));
    folder.write("pairs.csv", "from,to,From heading deg\n\"2,3\",\"6,3\",90\n");
    folder.refuses(&format!("batch {LEVEL} --pairs pairs.csv"), &["from_heading_deg", "--from-heading"]);
    folder.refuses(&format!("plan {LEVEL} --from 2,3 --to 6,3 --to-heading 400"), &["--to-heading", "360"]);

    folder.refuses(&format!("reach {car} --from 2,3"), &["turn_radius_m"]);
    folder.refuses(&format!("drive {car} {TRIP} --sense 50"), &["turn_radius_m"]);
    folder.refuses(&format!("plan {car} {TRIP} --algorithm bfs"), &["bfs", "turn"]);
}
