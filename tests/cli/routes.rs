//! Routes in longitude and latitude: the files that hold them, and reading those back.

use serde_json::{Value, json};

use crate::folder::{ACROSS, Folder, SITE, assert_near};

/// Puts the site's first centre on the middle meridian of its zone, at the equator.
pub const IN_UTM: &str = "--crs EPSG:32611 --origin 499985,-30";
const CHECK: &str = "check site.toml --robot rover.toml --route";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn results_have_degrees_where_they_are_known() {
    let folder = Folder::new();
    let plan = folder.json(0, &format!("{ACROSS} {IN_UTM} --out a.csv"));
    // The map shrinks lengths by 0.9996 there, and a degree of the equator is 111,319.49 m.
    let lon = -117.0 + 120.0 / 0.9996 / 111_319.49;
    assert!((plan["path"][4]["lon"].as_f64().unwrap() - lon).abs() < 1e-9, "{plan}");
    assert_near(&plan["path"][4]["lat"], 0.0);
    let table = text(&folder, "a.csv");
    assert!(
        table.contains("stop_time_s,lon,lat,heading_deg")
            && table.contains(&format!(",{},", plan["path"][4]["lon"]))
    );

    assert!(folder.json(0, &format!("{ACROSS} --out a.csv"))["path"][0].get("lon").is_none());
    assert!(text(&folder, "a.csv").contains("stop_time_s,heading_deg"));
}

#[test]
fn every_file_checks_with_the_figures_of_its_plan() {
    let folder = Folder::new();
    let files = ["a.csv", "a.json", "a.geojson", "a.gpx", "a.kml"];
    // The second has a shift of datum, the third is in feet, and the fourth lies across the antimeridian.
    for place in [
        IN_UTM,
        "--crs EPSG:27700 --origin 400000,300000",
        "--crs EPSG:2229 --origin 6500000,1900000 --height-unit m",
        "--crs EPSG:32760 --origin 819400,8118000",
    ] {
        for (robot, search) in [
            ("--robot rover.toml", "--to 3,1 --moves 16"),
            ("--robot rover.toml --set stamina.start_wh=4", "--to 4,0 --return --charge needed"),
            ("--robot rover.toml", "--to 4,0 --algorithm simple"),
            ("", "--to 4,1"),
            ("", "--to depot"),
        ] {
            let outs = files.join(" --out ");
            let plan =
                folder.json(0, &format!("plan site.toml {place} {robot} --from depot {search} --out {outs}"));
            for file in files {
                let check = folder.json(0, &format!("check site.toml {place} {robot} --route {file}"));
                for key in ["path", "stops", "distance_m", "energy_wh", "max_climb_deg"] {
                    assert_eq!(check[key], plan[key], "{key} of {file}: {place} {robot} {search}");
                }
            }
        }
    }
}

#[test]
fn only_a_point_within_rounding_of_a_centre_is_put_on_it() {
    let folder = Folder::new();
    folder.write("a.csv", "lat,lon\n0,-117\n0.0000000,-116.9997304\n0,-116.9994605\n");
    let path = &folder.json(0, &format!("{CHECK} a.csv {IN_UTM}"))["path"];
    assert_eq!([&path[0]["x"], &path[1]["x"]], [500_000.0, 500_030.0]);
    assert!((path.as_array().unwrap().last().unwrap()["x"].as_f64().unwrap() - 500_060.033).abs() < 0.002);
}

#[test]
fn geojson_may_name_other_coordinates() {
    let folder = Folder::new();
    let line =
        |crs: &str, points| json!({"type": "LineString", "crs": crs, "coordinates": points}).to_string();
    folder.write("own", line("map", [[15, 30], [135, 30]]));
    folder.write("south", line("EPSG:32711", [[500_000, 10_000_000], [500_120, 10_000_000]]));
    let plan = folder.json(0, ACROSS);
    assert_eq!(folder.json(0, &format!("{CHECK} own"))["energy_wh"], plan["energy_wh"]);
    assert_eq!(folder.json(0, &format!("{CHECK} south {IN_UTM}"))["energy_wh"], plan["energy_wh"]);
    folder.refuses(&format!("{CHECK} south"), &["south:1: ", "EPSG:32711", "--crs"]);
}

#[test]
fn a_format_that_needs_degrees_says_so_before_planning() {
    let folder = Folder::new();
    for (place, why) in [
        ("", "no projection"),
        ("--crs EPSG:26711 --origin 500000,4000000", "cannot work out degrees"),
        ("--crs IAU:30130 --origin 0,0", "not on the Earth"),
    ] {
        for file in ["a.geojson", "a.GPX", "a.kml", "a.plan"] {
            let run = folder.exits(2, &format!("{ACROSS} {place} --out a.csv --out {file}"));
            assert!(run.out.is_empty() && run.err.contains(file) && run.err.contains(why), "{}", run.err);
            assert!(!folder.path("a.csv").exists());
        }
    }
}

#[test]
fn a_mission_has_the_turns_and_waits_at_a_charger() {
    let folder = Folder::new();
    let trip = format!("plan site.toml --robot rover.toml {IN_UTM} --from 0,1 --out a.plan");
    let plan = folder.json(0, &format!("{trip} --to 4,0 --set stamina.start_wh=5"));
    let mission = serde_json::from_slice::<Value>(&folder.read("a.plan")).unwrap()["mission"].take();
    let (path, wait_s) = (&plan["path"], plan["stops"][0]["time_s"].as_f64().unwrap().ceil());
    let at = |command: u8, first: [f64; 2], at: usize, above_m: f64| {
        json!([command, [first[0], first[1], 0, null, path[at]["lat"], path[at]["lon"], above_m]])
    };
    let expected = [
        at(16, [0.0, 1.0], 0, 0.0),
        json!([178, [1.0, 1.0, -1.0, 0, 0, 0, 0]]),
        at(16, [0.0, 1.0], 1, 0.0),
        at(16, [0.0, 1.0], 3, 6.0),
        at(19, [wait_s, 0.0], 3, 6.0),
        at(16, [0.0, 1.0], 5, 6.0),
    ];
    let items = mission["items"].as_array().unwrap();
    assert_eq!(
        items.iter().map(|item| json!([item["command"], item["params"]])).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(mission["plannedHomePosition"], json!([path[0]["lat"], path[0]["lon"], 0.0]));
    assert_near(&mission["cruiseSpeed"], 1.0);
    folder.refuses(&format!("{CHECK} a.plan"), &["mission"]);

    let earlier = folder.read("a.plan");
    let run = folder.exits(1, &format!("{trip} --to 4,1 --out a.gpx"));
    assert!(run.err.contains("a.plan was not written") && folder.read("a.plan") == earlier, "{}", run.err);
    assert!(text(&folder, "a.gpx").contains("part of a route (blocked)"));
}

#[test]
fn a_name_stays_text_in_xml() {
    let folder = Folder::new();
    folder.write("site.toml", SITE.replace("=dock", r"</name>&\u0001"));
    folder.exits(0, &format!("{ACROSS} {IN_UTM} --algorithm simple --out a.gpx --out a.kml"));
    for file in ["a.gpx", "a.kml"] {
        assert!(text(&folder, file).contains("<name>&lt;/name&gt;&amp; , \"east\"</name>"), "{file}");
    }
}

#[test]
fn a_table_of_trips_may_be_in_degrees() {
    let folder = Folder::new();
    folder
        .write("trips.csv", "Start Lat;Start Lon;Goal Lat;Goal Lon\n0;-117;0;-116,9989\n0;-117;0,01;-117\n");
    folder.exits(0, &format!("batch site.toml {IN_UTM} --robot rover.toml --pairs trips.csv --out a.jsonl"));
    let rows: Vec<Value> = text(&folder, "a.jsonl").lines().map(|row| row.parse().unwrap()).collect();
    assert_eq!(
        json!([rows[0]["to_col"], rows[0]["outcome"], rows[1]["outcome"]]),
        json!([4, "reached", "invalid"])
    );
    assert!(rows[1]["reason"].as_str().unwrap().contains("(lonlat:-117,0.01) is off the map"));
}

#[test]
fn every_file_of_a_failed_trip_knows_that_it_stops_short() {
    let folder = Folder::new();
    for file in ["a.csv", "a.json", "a.geojson", "a.gpx", "a.kml"] {
        folder.exits(
            1,
            &format!("plan site.toml {IN_UTM} --robot rover.toml --from 0,0 --to 4,1 --out {file}"),
        );
        let check = folder.json(1, &format!("{CHECK} {file} {IN_UTM} --out a.plan"));
        assert_eq!([&check["outcome"], &check["failure"]["cause"]], ["rejected", "unfinished"], "{file}");
        assert!(!folder.path("a.plan").exists());
    }
}

#[test]
fn a_garmin_route_is_judged_by_its_whole_line() {
    let folder = Folder::new();
    let path = folder.json(0, &format!("{ACROSS} {IN_UTM}"))["path"].take();
    let [first, second, third] =
        [0, 1, 2].map(|at| format!(r#"lat="{}" lon="{}""#, path[at]["lat"], path[at]["lon"]));
    let shape = format!(
        "<extensions><gpxx:RoutePointExtension><gpxx:rpt {third}/></gpxx:RoutePointExtension></extensions>"
    );
    folder.write("a.gpx", format!("<gpx><rte><rtept {first}>{shape}</rtept><rtept {second}/></rte></gpx>"));
    let check = folder.json(0, &format!("{CHECK} a.gpx {IN_UTM}"));
    let cols: Value = check["path"].as_array().unwrap().iter().map(|at| at["col"].clone()).collect();
    assert_eq!(cols, json!([0, 1, 2, 1]));
}

#[test]
fn a_mission_stops_for_as_long_as_a_charge_takes_or_is_refused() {
    let folder = Folder::new();
    let trip = format!("{ACROSS} {IN_UTM} --set stamina.start_wh=4");
    folder.write("site.toml", SITE.replace("360", "4"));
    let stop_s = folder.json(0, &format!("{trip} --out a.plan"))["stops"][0]["time_s"].as_f64().unwrap();
    let mission: Value = serde_json::from_slice(&folder.read("a.plan")).unwrap();
    let holds = mission["mission"]["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["command"] == 19)
        .map(|item| item["params"][0].as_f64().unwrap());
    assert!(stop_s > 70_000.0 && holds.clone().all(|hold_s| hold_s < 32_768.0));
    assert!((0.0..4.0).contains(&(holds.sum::<f64>() - stop_s)));
    folder.write("site.toml", SITE.replace("power_w = 360", ""));
    assert!(folder.exits(2, &format!("{trip} --out b.plan")).err.contains("power_w"));
    assert!(!folder.path("b.plan").exists());
}

#[test]
fn tables_may_have_the_headings_of_other_tools() {
    let folder = Folder::new();
    folder.write("a.csv", "Easting,Northing\n15,30\n135,30\n");
    assert_eq!(folder.json(0, &format!("{CHECK} a.csv"))["goal"]["col"], 4);
    folder.write("a.csv", "start_lat,start_lon,end_lat,end_lon\n0,-117,0,-116.999\n");
    folder.exits(0, &format!("batch site.toml {IN_UTM} --pairs a.csv --out b.csv"));
    assert!(text(&folder, "b.csv").contains(",0,0,4,0,"), "{}", text(&folder, "b.csv"));
}
