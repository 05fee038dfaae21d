//! A plan's `command` and its exports give the same report in a shell.

use std::process::Command;

use serde_json::{Value, json};

use super::viewer::{Viewer, position, write_hills};
use crate::folder::{Folder, ROVER, SITE};

/// Plans, and asserts that the answer's command prints the same report.
#[track_caller]
fn plan_both_ways(viewer: &Viewer, folder: &Folder, request: &Value) -> Value {
    let answer = viewer.post("plan", request).json();
    if let Some(expected) = answer["terrain_file"].as_str() {
        assert_eq!(
            viewer.export(folder, &json!({ "scene": request["scene"], "format": "terrain" })),
            expected
        );
    }
    let line = answer["command"].as_str().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("hillwise() {{ \"$PROGRAM\" \"$@\"; }}; {line} --json")])
        .env("PROGRAM", assert_cmd::cargo::cargo_bin!("hillwise"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let printed = &out[out.find('{').unwrap_or_else(|| panic!("{line}\n{err}"))..];
    assert_eq!(answer["report"], serde_json::from_str::<Value>(printed).unwrap(), "{line}");
    answer
}

#[test]
fn each_sample_suggests_the_trip_of_its_comment() {
    let folder = Folder::new();
    let viewer = Viewer::start(&folder, "");
    let outcomes = [
        ("jacksboro", "reached"),
        ("switchbacks", "reached"),
        ("marsh", "reached"),
        ("relay", "reached"),
        ("detour", "reached"),
        ("survey", "reached"),
        ("horseshoe", "trapped"),
        ("dunes", "exhausted"),
        ("mesa", "blocked"),
        ("crossing", "reached"),
        ("causeway", "reached"),
        ("maze", "reached"),
    ];
    for (id, outcome) in outcomes {
        let it = &viewer.get(&format!("maps/{id}")).json()["suggested"];
        let trip = json!({
            "from": position(&it["from"]),
            "to": position(&it["to"]),
            "via": it["via"].as_array().unwrap().iter().map(position).collect::<Value>(),
            "any_order": it["any_order"],
            "return": it["return"],
            "algorithm": it["algorithm"],
        });
        let scene = json!({ "map": id, "robot": it["robot"], "set": it["set"] });
        let answer = plan_both_ways(&viewer, &folder, &json!({ "scene": scene, "trip": trip }));
        assert_eq!(answer["report"]["outcome"], outcome, "{id}");
        assert!(answer["command"].as_str().unwrap().starts_with(&format!(
            "hillwise init --keep .hillwise-samples && hillwise plan .hillwise-samples/terrain/{id}."
        )));
    }
    let scene = json!({ "map": "maze", "edits": [{ "kind": "obstacle", "at": "1,2" }] });
    let answer =
        plan_both_ways(&viewer, &folder, &json!({ "scene": scene, "trip": { "from": "A", "to": "B" } }));
    assert_eq!(answer["report"]["outcome"], "blocked");
}

#[test]
fn every_key_of_a_scene_and_a_trip_reaches_the_command() {
    let folder = Folder::new();
    write_hills(&folder, 60, 40);
    let viewer = Viewer::start(&folder, "hills.toml --window 3,2,56,37 --resample 2 --cell-weight sand=3");
    let edits = json!([
        { "kind": "obstacle", "at": "30,20", "radius_m": 45.5 },
        { "kind": "charger", "at": "24,9", "power_w": 300 },
        { "kind": "pickup", "at": "41,25", "energy_wh": 4 },
        { "kind": "pickup", "at": "30,22", "energy_wh": 400 },
    ]);
    // One server answers them all, so its navmeshes and agents are used again.
    for (start_wh, moves, edits) in
        [(480.0, 16, json!([])), (40.5, 16, json!([])), (40.5, 4, edits.clone()), (30.0, 4, edits)]
    {
        let set = json!({ "stamina.start_wh": start_wh, "incline.climb_deg": 15, "surfaces.water.passable": true, "name": "O'Neil $x" });
        let scene =
            json!({ "robot": "husky", "set": set, "extra_incline_deg": 2.5, "moves": moves, "edits": edits });
        for trip in [
            json!({ "from": "4,5", "to": "map:525,70", "smooth": true, "any_order": true }),
            json!({ "from": "4,5", "to": "50,33", "via": ["44,5", "8,30"], "any_order": true, "return": true }),
            json!({ "from": "4,5", "to": "50,33", "algorithm": "dijkstra", "objective": "time", "charge": "needed", "time_limit_s": 500 }),
            json!({ "from": "4,5", "to": "50,33", "or_to": ["44,5"], "weight": 1.5, "heuristic": "euclidean", "gap": 0.2 }),
        ] {
            let answer =
                plan_both_ways(&viewer, &folder, &json!({ "scene": scene, "trip": trip, "watch": true }));
            assert_eq!(answer["robot"]["name"], "O'Neil $x");
            assert_eq!(answer["warnings"].to_string().contains("under an obstacle"), moves == 4);
        }
    }
}

#[test]
fn odd_names_are_quoted() {
    let folder = Folder::new();
    let (site, robot) = ("-it's <b>$HOME & é.toml", "my `rover`.toml");
    folder.write(site, SITE.replace("depot", "\"--the 'depot'; *\""));
    folder.write(robot, ROVER);
    let viewer = Viewer::of(Viewer::command(&folder, "").args(["--robot", robot, "--", site]));
    let map = viewer.get("maps/-it's%20%3Cb%3E$HOME%20&%20%C3%A9").json();
    assert_eq!(map["name"], "-it's <b>$HOME & é");
    for edits in [json!([]), json!([{ "kind": "pickup", "at": "--the 'depot'; *", "energy_wh": 1 }])] {
        let scene = json!({ "robot": "my `rover`", "edits": edits });
        let trip = json!({ "from": "--the 'depot'; *", "to": "4,0" });
        let answer = plan_both_ways(&viewer, &folder, &json!({ "scene": scene, "trip": trip }));
        assert_eq!(answer["report"]["outcome"], "reached");
    }
}

#[test]
fn an_exported_heightmap_keeps_its_flags_in_any_folder() {
    let folder = Folder::new();
    folder.write_png("peak.png", 21, 15);
    folder.write_png("cover.png", 21, 15);
    let point = json!({ "type": "Point", "coordinates": [15.0001, 45.1538] });
    folder.write(
        "sites.geojson",
        json!({ "type": "Feature", "properties": { "name": "hut" }, "geometry": point }).to_string(),
    );
    let viewer = Viewer::start(
        &folder,
        "peak.png --cell-size 5,4 --height-range -3,9 --origin 499990,5000000 --crs EPSG:32633 --smooth-heights 0.8 \
         --no-data nan --surface-map cover.png --surface-class 0=grass --surface-class 255=rock --sites sites.geojson",
    );
    let trip = json!({ "from": "hut", "to": "20,7" });
    let plain = plan_both_ways(&viewer, &folder, &json!({ "scene": { "robot": "spot" }, "trip": trip }));
    let scene = json!({ "robot": "spot", "edits": [{ "kind": "obstacle", "at": "14,7", "radius_m": 17 }] });
    let edited = plan_both_ways(&viewer, &folder, &json!({ "scene": scene, "trip": trip }));
    assert!(edited["report"]["distance_m"].as_f64() > plain["report"]["distance_m"].as_f64());

    let elsewhere = Folder::new();
    let file = viewer.export(&elsewhere, &json!({ "scene": scene, "format": "terrain" }));
    let arguments = format!("plan {file} --robot spot --from hut --to 20,7");
    assert_eq!(elsewhere.json(0, &arguments), edited["report"]);
    for format in viewer.get("maps/peak").json()["formats"].as_array().unwrap() {
        let name =
            viewer.export(&folder, &json!({ "scene": scene, "trip": trip, "format": format["format"] }));
        if format["format"] == "png" {
            assert_eq!(image::open(folder.path(&name)).unwrap().width(), 1600);
        } else if format["format"] == "svg" {
            assert!(String::from_utf8(folder.read(&name)).unwrap().contains(">peak: "));
        } else {
            elsewhere.exits(0, &format!("{arguments} --out {name}"));
            assert!(folder.read(&name) == elsewhere.read(&name), "{name}");
        }
    }
}

#[test]
fn an_exported_robot_makes_the_same_plans() {
    let folder = Folder::new();
    write_hills(&folder, 40, 30);
    let viewer = Viewer::start(&folder, "hills.toml");
    let set = json!({
        "name": "a \"b\"",
        "incline.climb_deg": 6,
        "surfaces.sand.side_deg": 4,
        "surfaces.wet clay.climb_deg": 89,
        "stamina.start_wh": 200,
        "margin.slope_deg": 1,
    });
    let trip = json!({ "from": "1,1", "to": "38,27" });
    let reports = [0.0, 7.5].map(|extra_deg| {
        let scene = json!({ "robot": "husky", "set": set, "extra_incline_deg": extra_deg });
        let file = viewer.export(&folder, &json!({ "scene": scene, "format": "robot" }));
        let printed = folder.run(&format!("plan hills.toml --robot {file} --from 1,1 --to 38,27 --json"));
        let report = viewer.post("plan", &json!({ "scene": scene, "trip": trip })).json()["report"].take();
        assert_eq!(report, serde_json::from_str::<Value>(&printed.out).expect(&printed.err));
        report
    });
    assert_ne!(reports[0]["path"], reports[1]["path"]);
}

#[test]
fn each_remedy_mends_its_failure() {
    let folder = Folder::new();
    let viewer = Viewer::start(&folder, "");
    for (scene, count) in [
        (json!({ "map": "marsh", "robot": "husky", "set": { "stamina.start_wh": 2 } }), 2),
        (json!({ "map": "dunes", "robot": "husky", "set": {} }), 1),
        (json!({ "map": "mesa", "robot": "spot", "extra_incline_deg": 3 }), 1),
        (json!({ "map": "switchbacks", "robot": "husky", "set": { "incline.climb_deg": 15 } }), 2),
    ] {
        let trip = json!({ "from": "start", "to": "goal" });
        let failed = viewer.post("plan", &json!({ "scene": scene, "trip": trip })).json();
        let remedies = failed["remedies"].as_array().unwrap();
        assert!(remedies.len() >= count, "{scene}: {remedies:?}");
        for remedy in remedies {
            let mut mended = scene.clone();
            for (key, value) in remedy["scene"].as_object().unwrap() {
                match value.as_object() {
                    Some(set) => mended[key].as_object_mut().unwrap().extend(set.clone()),
                    None => mended[key] = value.clone(),
                }
            }

            let answer = viewer.post("plan", &json!({ "scene": mended, "trip": trip })).json();
            assert_eq!(answer["report"]["outcome"], "reached", "{remedy}");
        }
    }
}
