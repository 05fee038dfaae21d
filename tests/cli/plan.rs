//! `hillwise plan` and its results.

use serde_json::{Value, json};

use crate::folder::{ACROSS, FAILURE, Folder, SUCCESS, assert_near};

#[test]
fn json_has_the_promised_keys() {
    let result = Folder::new().json(0, ACROSS);
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(
        keys(&result),
        "algorithm ascent_m cost descent_m distance_m energy_upper_wh energy_wh expanded failure final_stamina_wh \
         from_heading_deg goal heuristic lower_bound \
         margin max_climb_deg max_descent_deg max_side_deg min_stamina_wh moves needs objective optimality_gap \
         outcome path penalty proved reason regen_lost_wh resolution returns schedule smoothed start stops time_s to_heading_deg \
         turn_energy_wh turned_deg unserved warnings waypoints work_energy_wh"
    );
    assert_eq!(
        keys(&result["path"][0]),
        "col cusp distance_m heading_deg pitch_deg reversing roll_deg row stamina_wh time_s turn_deg turn_energy_wh \
         turns_on_spot x y z"
    );
    assert_eq!(
        keys(&result["needs"]),
        "binds_at capacity_wh charger extra_incline_capacity_wh extra_incline_deg moves start_wh"
    );
    assert_eq!([&result["moves"], &result["goal"]], [&json!(8), &json!({"col": 4, "row": 0})]);
}

#[test]
fn one_step_uphill_costs_what_the_model_says() {
    let result = Folder::new().json(0, "plan site.toml --robot rover.toml --from depot --to map:45,30");
    let length_m = 30.0_f64.hypot(6.0);
    assert_near(&result["distance_m"], length_m);
    assert_near(&result["energy_wh"], (50.0 * 9.806_65 * (3.0 + 6.0) / 0.7 + 40.0 * length_m) / 3600.0);
}

#[test]
fn the_summary_goes_to_standard_output_in_readable_units() {
    let run = Folder::new().exits(0, ACROSS);
    for words in ["Reached the goal", "0,0 to 4,0", "121 m", "2 min 1 s", "4.84 Wh", "the least energy"] {
        assert!(run.out.contains(words), "{}", run.out);
    }
    assert_eq!(run.err, "");
}

#[test]
fn with_no_robot_energy_is_null_and_the_objective_is_distance() {
    let folder = Folder::new();
    let result = folder.json(0, "plan site.toml --from 0,0 --to 1,0 --out a.csv");
    assert_eq!(result["objective"], "distance");
    for key in ["energy_wh", "final_stamina_wh", "min_stamina_wh", "regen_lost_wh"] {
        assert_eq!(result.get(key), Some(&Value::Null), "{key}");
    }
    assert_eq!(result["path"][1].get("stamina_wh"), Some(&Value::Null));
    assert!(String::from_utf8(folder.read("a.csv")).unwrap().contains("\n0,0,15,30,0,0,0,,,,,,90,"));
}

#[test]
fn search_flags_reach_the_planner_in_any_letter_case() {
    let folder = Folder::new();
    let result = folder.json(0, &format!("{ACROSS} --algorithm Dijkstra --objective TIME --moves 16"));
    assert_eq!(
        json!([result["algorithm"], result["objective"], result["moves"]]),
        json!(["dijkstra", "time", 16])
    );
    assert_near(&folder.json(0, &format!("{ACROSS} --weight 1.5"))["optimality_gap"], 0.5);
}

#[test]
fn a_goal_that_is_not_reached_exits_1_and_still_writes_its_files() {
    let folder = Folder::new();
    let run = folder.exits(1, "plan site.toml --robot rover.toml --from 0,0 --to 4,1 --out a.json");
    let result: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!([&result["outcome"], &result["failure"]["cause"]], ["blocked", "climb"]);
    assert!(run.out.contains("proved for 8 directions") && run.err.contains("only the part"));
    let flat = folder.json(1, &format!("{ACROSS} --algorithm simple --set stamina.start_wh=0.1"));
    assert_eq!(flat["outcome"], "exhausted");
}

#[test]
fn overrides_are_checked_together_and_the_last_of_a_key_wins() {
    let sets =
        "--set stamina.start_wh=7 --set stamina.start_wh=150 --set stamina.capacity_wh=200 --set name=7";
    assert_near(&Folder::new().json(0, &format!("{ACROSS} {sets}"))["path"][0]["stamina_wh"], 150.0);
}

#[test]
fn an_override_for_a_surface_that_the_map_lacks_gets_a_warning() {
    let run = Folder::new().exits(0, &format!("{ACROSS} --set surfaces.watr.passable=False"));
    assert!(run.err.starts_with("warning: --set surfaces.watr") && run.err.contains("no surface `watr`"));
}

#[test]
fn a_file_comes_before_a_bundled_robot_of_the_same_name() {
    let folder = Folder::new();
    let start_wh =
        || folder.json(0, "plan site.toml --robot husky --from 0,0 --to 0,0")["final_stamina_wh"].take();
    assert_near(&start_wh(), hillwise::Robot::bundled("husky").unwrap().start_wh());
    folder.write("husky", folder.read("rover.toml"));
    assert_near(&start_wh(), 100.0);
}

#[test]
fn the_extension_picks_the_format_in_any_letter_case() {
    let folder = Folder::new();
    let run = folder.exits(0, &format!("{ACROSS} --json --out a.JSON --out b.Csv --out c.PNG"));
    assert_eq!(folder.read("a.JSON"), run.out.as_bytes());
    assert!(folder.read("b.Csv").starts_with(b"col,row,x,y,z,distance_m,time_s,stamina_wh,"));
    folder.assert_draws("c.PNG", &[SUCCESS]);
    // On the map, the route runs due east in the yellow of a full battery.
    let picture = image::load_from_memory(&folder.read("c.PNG")).unwrap().into_rgb8();
    let is_yellow = |pixel: &&image::Rgb<u8>| pixel[0] > 210 && pixel[1] > 210 && pixel[2] < 70;
    let mut map = picture.rows().take(picture.height() as usize / 2);
    assert!(map.any(|row| row.filter(is_yellow).count() > picture.width() as usize / 3));
    folder.exits(1, "plan site.toml --robot rover.toml --from 0,0 --to 4,1 --out d.png");
    folder.assert_draws("d.png", &[FAILURE]);
}

#[test]
fn a_name_stays_text_in_csv_and_json() {
    let folder = Folder::new();
    let result = folder.json(0, &format!("{ACROSS} --set stamina.capacity_wh=4 --out a.csv"));
    assert_eq!(result["stops"][0]["name"], "=dock, \"east\"");
    assert!(String::from_utf8(folder.read("a.csv")).unwrap().contains(r#",charger,"'=dock, ""east""","#));
}
