//! Missions with work: their files, schedules and sorties, placed chargers, and thinned `.plan` files.

use serde_json::{Value, json};

use crate::folder::{Folder, ROVER, assert_near};
use crate::routes::IN_UTM;

const ON_SITE: &str = "site.toml --robot rover.toml";
/// The work takes 10 Wh at the well, and 1 Wh at the gate.
const SURVEY: &str = r#"from = "depot"
return = true

[[waypoints]]
name = "=well"
at = "3,0"
dwell_s = 300
work_w = 80
payload_kg = 5

[[waypoints]]
name = "gate"
at = "1,0"
dwell_s = 90
heading_deg = 0
"#;
const TABLE: &str =
    "name,col,row,dwell_s,work_w,payload_kg,heading_deg\n=well,3,0,300,80,5,\ngate,1,0,90,,,0\n";

fn with_survey() -> Folder {
    let folder = Folder::new();
    folder.write("survey.toml", SURVEY);
    folder
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Level ground of 100 m cells with a dock at 0,0. The rover takes 3.06 Wh for a cell.
fn with_plain(cols: usize, rows: usize) -> Folder {
    let (folder, heights) = (Folder::new(), format!("{}\n", "0 ".repeat(cols)).repeat(rows));
    let dock = "[[resources]]\nkind = \"charger\"\nname = \"dock\"\nat = \"0,0\"\npower_w = 500";
    folder.write("site.toml", format!("cell_size_m = 100\nheights = \"\"\"\n{heights}\"\"\"\n{dock}"));
    folder
}

#[test]
fn a_mission_gives_a_schedule_as_json_text_and_csv() {
    let (folder, plan) = (with_survey(), format!("plan {ON_SITE} --mission survey.toml"));
    let report = folder.json(0, &format!("{plan} --schedule a.csv"));
    assert_near(&report["work_energy_wh"], 11.0);
    let schedule = &report["schedule"];
    assert_eq!(column(schedule, "kind"), json!(["start", "work", "work", "home"]));
    assert_eq!(column(schedule, "payload_kg"), json!([0.0, 5.0, 5.0, 5.0]));
    assert_near(&schedule[1]["end_s"], schedule[1]["start_s"].as_f64().unwrap() + 300.0);
    assert_eq!(
        [&schedule[3]["end_s"], &schedule[3]["end_wh"]],
        [&report["time_s"], &report["final_stamina_wh"]]
    );
    let table = String::from_utf8(folder.read("a.csv")).unwrap();
    assert!(table.lines().count() == 5 && table.contains("\n1,work,'=well,3,0,"), "{table}");
    assert!(folder.exits(0, &plan).out.lines().any(|line| line.contains("gate") && line.contains("work")));
    folder.refuses(&format!("{plan} --out survey.toml"), &["survey.toml"]);
}

#[test]
fn a_table_geojson_and_flags_give_the_same_mission() {
    let folder = with_survey();
    let report = folder.json(0, &format!("plan {ON_SITE} {IN_UTM} --mission survey.toml"));
    let point = |entry: usize, properties: Value| {
        let at = ["lon", "lat"].map(|key| &report["schedule"][entry][key]);
        json!({"type": "Feature", "geometry": {"type": "Point", "coordinates": at}, "properties": properties})
    };
    let features = [
        point(1, json!({"name": "=well", "dwell_s": 300, "work_w": 80, "payload_kg": 5, "colour": "red"})),
        point(2, json!({"name": "gate", "dwell_s": 90, "heading_deg": 0, "work_w": null})),
    ];
    folder.write("a.geojson", json!({"type": "FeatureCollection", "features": features}).to_string());
    folder.write("a.csv", TABLE);
    folder.write(
        "b.csv",
        format!("\u{feff}{}", TABLE.replace(',', ";").replace('\n', "\r\n").replace("dwell_s", "Dwell_S")),
    );
    let flags = "--waypoint {at='3,0',name='=well',dwell_s=300,work_w=80,payload_kg=5} \
                 --waypoint {at='1,0',name='gate',dwell_s=90,heading_deg=0}";
    for given in ["--mission a.geojson", "--mission a.csv", "--mission b.csv", flags] {
        let same = folder.json(0, &format!("plan {ON_SITE} {IN_UTM} --from depot --return {given}"));
        assert_eq!(same["schedule"], report["schedule"], "{given}");
    }
}

#[test]
fn a_bad_mission_is_refused_with_its_place() {
    let folder = Folder::new();
    for (name, text, words) in [
        ("a.toml", SURVEY.replace("dwell_s = 90", "dwel_s = 90"), ["a.toml:14", "dwell_s"]),
        ("a.toml", SURVEY.replace("300", "-300"), ["a.toml:7", "dwell_s"]),
        ("a.toml", SURVEY.replace("1,0", "9,0"), ["a.toml:11", "off the map"]),
        ("a.csv", TABLE.replace("dwell_s", "dwell_min"), ["dwell_min", "unit"]),
        ("a.csv", TABLE.replace("90", "soon"), ["a.csv:3", "soon"]),
    ] {
        folder.write(name, text);
        folder.refuses(&format!("plan {ON_SITE} --from depot --mission {name}"), &words);
    }
}

#[test]
fn every_file_of_a_route_keeps_its_work_and_a_bare_route_can_be_given_some() {
    let folder = with_survey();
    for file in ["a.json", "a.csv", "a.geojson", "a.gpx", "a.kml"] {
        let plan = folder.json(0, &format!("plan {ON_SITE} {IN_UTM} --mission survey.toml --out {file}"));
        let check = folder.json(0, &format!("check {ON_SITE} {IN_UTM} --route {file}"));
        assert_near(&check["energy_wh"], plan["energy_wh"].as_f64().unwrap());
        assert_eq!(column(&check["stops"], "name"), json!(["=well", "gate"]), "{file}");
    }
    let check = format!("check {ON_SITE} --mission survey.toml --route bare.csv");
    folder.write("bare.csv", "col,row\n0,0\n3,0\n0,0\n");
    assert_near(&folder.json(0, &check)["work_energy_wh"], 11.0);
    folder.write("bare.csv", "col,row\n0,0\n2,0\n0,0\n");
    let short = folder.json(1, &check);
    assert!(short["outcome"] == "rejected" && short["reason"].as_str().unwrap().contains("=well"), "{short}");
}

#[test]
fn a_drive_and_a_batch_do_the_work() {
    let folder = with_survey();
    let plan = folder.json(0, &format!("plan {ON_SITE} --mission survey.toml"));
    let driven = folder.json(0, &format!("drive {ON_SITE} --mission survey.toml --believe site.toml"));
    folder.exits(0, &format!("batch {ON_SITE} --mission survey.toml --out a.jsonl"));
    let row: Value = serde_json::from_slice(&folder.read("a.jsonl")).unwrap();
    for other in [driven, row] {
        assert_near(&other["energy_wh"], plan["energy_wh"].as_f64().unwrap());
    }
}

#[test]
fn many_sites_become_sorties_and_one_that_none_can_serve_is_named() {
    let folder = with_plain(30, 9);
    let sites: Vec<_> =
        (0..30).map(|site| format!("site {site},{},{},300\n", 1 + site % 6 * 2, site / 6 * 2)).collect();
    folder.write("a.csv", format!("name,col,row,dwell_s\n{}far,29,0,0\n", sites.concat()));
    let plan = format!("plan {ON_SITE} --mission a.csv --from dock --return --any-order");
    let failed = folder.json(1, &plan);
    assert_eq!([&failed["outcome"], &failed["unserved"][0]["name"]], ["exhausted", "far"]);
    let report = folder.json(0, &format!("{plan} --skip-unserved"));
    let kinds = column(&report["schedule"], "kind");
    let count = |kind: &str| kinds.as_array().unwrap().iter().filter(|it| *it == kind).count();
    assert!(count("work") == 30 && count("charger") >= 3 && report["unserved"] == failed["unserved"]);
    let share = report["lower_bound"].as_f64().unwrap() / report["energy_wh"].as_f64().unwrap();
    assert!((0.6..=1.0).contains(&share), "{share}");
}

#[test]
fn the_charger_that_is_needed_works() {
    let (folder, plan) = (with_plain(50, 3), format!("plan {ON_SITE} --from dock --to 49,1"));
    let cell = folder.json(1, &format!("{plan} --out a.png"))["needs"]["charger"].take();
    folder.exits(0, &format!("{plan} --charger {},{}", cell["col"], cell["row"]));
    folder.write("rover.toml", ROVER.replace("capacity_wh = 100", "capacity_wh = 60"));
    assert_eq!(folder.json(1, &plan)["needs"]["charger"], Value::Null);
}

#[test]
fn placed_chargers_are_written_as_a_terrain_that_serves_all() {
    let folder = with_plain(70, 3);
    let round = "--from dock --via 69,0 --via 40,2 --return";
    let sited =
        folder.json(0, &format!("site {ON_SITE} {round} --charger-power 300 --out sited.toml --out a.png"));
    assert_eq!(
        [&column(&sited["chargers"], "power_w"), &sited["lower_bound"]],
        [&json!([300.0, 300.0]), &json!(2)]
    );
    folder.exits(1, &format!("plan {ON_SITE} {round}"));
    folder.exits(0, &format!("plan sited.toml --robot rover.toml {round}"));

    folder.exits(0, &format!("site {ON_SITE} --from dock --area all --out sited.toml"));
    let reach = folder.json(0, "reach sited.toml --robot rover.toml --from dock --return");
    assert_eq!(reach["reachable_cells"], 210);
    folder.refuses(&format!("site {ON_SITE} --from dock --area all --via 3,0"), &["--area", "--via"]);
    folder.refuses(&format!("site {ON_SITE} {round} --out site.toml"), &["site.toml"]);
}

#[test]
fn a_plan_file_is_thinned_to_its_items_or_refused() {
    let folder = with_plain(9, 9);
    let plan =
        format!("plan {ON_SITE} {IN_UTM} --from dock --via 4,0 --via 5,4 --to 8,6 --smooth --out a.plan");
    let items =
        || serde_json::from_slice::<Value>(&folder.read("a.plan")).unwrap()["mission"]["items"].take();
    let points = folder.json(0, &plan)["path"].as_array().unwrap().len();
    assert!(2 * items().as_array().unwrap().len() < points);
    let run = folder.exits(0, &format!("{plan} --max-items 5 --acceptance-radius 2.5"));
    assert!(run.err.contains("5 items. Replayed") && items()[0]["params"][1] == 2.5, "{}", run.err);
    assert!(folder.exits(2, &format!("{plan} --max-items 3")).err.contains("--max-items"));
    assert!(folder.exits(2, &format!("{plan} --to-heading 90")).err.contains("--autopilot ardupilot"));
    folder.exits(0, &format!("{plan} --to-heading 90 --autopilot ardupilot"));
    assert_eq!(items().as_array().unwrap().last().unwrap()["command"], 213);
}

#[test]
fn a_last_waypoint_is_done_last_only_if_it_stands_in_for_the_goal() {
    let folder = with_plain(30, 1);
    folder.write("a.csv", "name,col,row,payload_kg\nfar,9,0,0\ndepot,1,0,-40\n");
    for (goal, first) in [("", "far"), ("--to 1,0", "depot")] {
        let trip = format!("{ON_SITE} --mission a.csv --from dock --any-order {goal}");
        let plan = folder.json(0, &format!("plan {trip}"));
        assert_eq!(plan["waypoints"][0]["name"], first);
        folder.exits(0, &format!("batch {trip} --out a.jsonl"));
        let row: Value = serde_json::from_slice(&folder.read("a.jsonl")).unwrap();
        assert_near(&row["energy_wh"], plan["energy_wh"].as_f64().unwrap());
    }
}

#[test]
fn a_goal_that_is_a_site_can_be_skipped_but_a_payload_that_is_left_later_cannot() {
    let (folder, trip) = (with_plain(50, 1), format!("{ON_SITE} --mission a.csv --from dock"));
    folder.write("a.csv", "name,col,row\nnear,5,0\nfar,45,0\nfurther,49,0\n");
    let report = folder.json(0, &format!("plan {trip} --skip-unserved"));
    assert_eq!(
        [&report["goal"]["col"], &column(&report["unserved"], "name")],
        [&json!(5), &json!(["far", "further"])]
    );
    folder.write("a.csv", "name,col,row,payload_kg,dwell_s\nfar,45,0,60,1e4\nnear,5,0,-60,0\n");
    let report = folder.json(1, &format!("plan {trip} --skip-unserved"));
    assert!(report["reason"].as_str().unwrap().contains("never skipped"), "{}", report["reason"]);
    folder.refuses(&format!("site {trip}"), &["far", "payload"]);
}

#[test]
fn a_check_gives_each_waypoint_on_one_cell_its_own_work_and_loses_none() {
    let folder = with_plain(12, 1);
    folder.write("bare.csv", "col,row\n5,0\n");
    for (sites, order) in
        [("5,0,0,0\n9,0,9,0\n5,0,60,0\n", ""), ("0,0,1,40\n5,0,0,0\n0,0,1,-20\n", "--any-order")]
    {
        folder.write("a.csv", format!("col,row,dwell_s,payload_kg\n{sites}"));
        let plan = folder
            .json(0, &format!("plan {ON_SITE} --from dock --return {order} --mission a.csv --out a.json"));
        for mission in ["a.csv", "bare.csv"] {
            let check = folder
                .json(0, &format!("check {ON_SITE} --route a.json --return {order} --mission {mission}"));
            assert_eq!(check["energy_wh"], plan["energy_wh"], "{sites} {mission}");
        }
    }
}

#[test]
fn no_charger_is_placed_that_the_plan_does_not_use() {
    let folder = with_plain(30, 5);
    folder.write("a.csv", "col,row,dwell_s\n5,2,60\n29,2,60\n");
    let sited = folder
        .json(0, "site site.toml --robot husky --set stamina.capacity_wh=60 --from 0,4 --mission a.csv");
    let stops = column(&sited["plan"]["stops"], "name");
    assert!(
        column(&sited["chargers"], "name")
            .as_array()
            .unwrap()
            .iter()
            .all(|it| stops.as_array().unwrap().contains(it))
    );
}
