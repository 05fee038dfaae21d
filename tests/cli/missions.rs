//! `hillwise plan` with waypoints, returns, several goals and limits.

use serde_json::{Value, json};

use crate::folder::{ACROSS, Folder, assert_near};

const FROM_DEPOT: &str = "plan site.toml --robot rover.toml --from depot";

fn cols(result: &Value) -> Value {
    result["path"].as_array().unwrap().iter().map(|at| at["col"].clone()).collect()
}

#[test]
fn waypoints_are_visited_as_given_unless_any_order_will_do() {
    let (folder, trip) = (Folder::new(), format!("{ACROSS} --via 3,0 --via 1,0"));
    let given = folder.json(0, &trip);
    assert_eq!(cols(&given), json!([0, 1, 2, 3, 2, 1, 2, 3, 4]));
    assert_eq!(
        given["waypoints"][1],
        json!({"col": 1, "row": 0, "given": 1, "index": 5, "name": "waypoint 2"})
    );
    let best = folder.json(0, &format!("{trip} --any-order"));
    assert_eq!(cols(&best), json!([0, 1, 2, 3, 4]));
    assert_eq!(
        best["waypoints"][0],
        json!({"col": 1, "row": 0, "given": 1, "index": 1, "name": "waypoint 2"})
    );
    assert_eq!(best["returns"], false);
}

#[test]
fn a_return_ends_at_the_start_with_or_without_a_goal() {
    let folder = Folder::new();
    for (flag, summary) in [("--to", "0,0 to 2,0 and back"), ("--via", "a round from 0,0")] {
        let trip = format!("{FROM_DEPOT} {flag} 2,0 --return");
        let result = folder.json(0, &trip);
        assert_eq!([&cols(&result), &result["returns"]], [&json!([0, 1, 2, 1, 0]), &json!(true)]);
        assert!(folder.exits(0, &format!("{trip} --out a.png")).out.contains(summary));
    }
}

#[test]
fn of_several_goals_the_cheapest_that_can_be_reached_is_chosen() {
    let result = Folder::new().json(0, &format!("{FROM_DEPOT} --to 4,1 --to 4,0 --to 3,0"));
    assert_eq!(result["goal"], json!({"col": 3, "row": 0}));
}

#[test]
fn a_stop_can_take_only_what_is_needed() {
    let (folder, trip) = (Folder::new(), format!("{ACROSS} --set stamina.start_wh=4"));
    assert!(folder.json(0, &trip)["final_stamina_wh"].as_f64().unwrap() > 90.0);
    assert_near(&folder.json(0, &format!("{trip} --charge Needed"))["final_stamina_wh"], 0.0);
}

#[test]
fn a_search_with_no_time_is_undecided_and_one_with_no_limit_is_not() {
    let folder = Folder::new();
    let result = folder.json(3, &format!("{ACROSS} --time-limit 0 --out a.png"));
    assert_eq!([&result["outcome"], &result["failure"]["cause"]], ["undecided", "time_limit"]);
    for limit in ["inf", "1e300"] {
        folder.exits(0, &format!("{ACROSS} --time-limit {limit} --memory-limit {limit} --gap 0"));
    }
}
