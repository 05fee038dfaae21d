//! `hillwise courier`.

use hillwise::courier::City;

use crate::folder::{Folder, ROUTE};

const CITY: &str = include_str!("../../terrain/city.txt");

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("city.txt", CITY);
    folder
}

#[test]
fn the_score_is_that_of_the_written_log() {
    let folder = folder();
    let result = folder.json(0, "courier city.txt --out log.txt");
    let log = String::from_utf8(folder.read("log.txt")).unwrap();
    let score = CITY.parse::<City>().unwrap().referee(&log).unwrap();
    assert!(result["score"] == score.total && result["delivered"] == score.delivered);
    assert!(score.total > result["baseline_score"].as_u64().unwrap());
    assert_eq!(folder.json(0, "courier city.txt --robots 7")["robots"], 7);
}

#[test]
fn routes_are_listed_and_drawn() {
    let folder = folder();
    let all = folder.json(0, "courier city.txt --routes --algorithm dijkstra --out a.png --out a.csv");
    let costs = all["routes"].as_array().unwrap().iter().map(|route| route["cost"].as_f64().unwrap());
    assert_eq!(all["orders"], costs.len());
    assert_eq!(folder.json(0, "courier city.txt --nearest")["routes"][0]["cost"], costs.fold(1e9, f64::min));
    folder.assert_draws("a.png", &[ROUTE]);
    assert!(folder.read("a.csv").starts_with(b"order,"));
}

#[test]
fn a_wrong_header_is_a_warning_and_wrong_flags_are_refused() {
    let folder = folder();
    folder.write("odd.txt", "2 9 1\n..\n..\n1 5\n1\n1 1 2 2\n");
    assert!(folder.exits(0, "courier odd.txt").err.contains("warning: The header in line 4 says 5 orders"));
    folder.refuses("courier city.txt --robots 101", &["1 to 100"]);
    folder.refuses("courier city.txt --out city.txt", &["one of the inputs"]);
    folder.refuses("courier city.txt --algorithm bfs", &["--routes"]);
    folder.refuses("courier site.toml", &["site.toml:1", "N MaxTips Cost"]);
}

#[test]
fn an_order_is_added_unless_it_cannot_be_delivered() {
    let folder = Folder::new();
    folder.write("town.txt", "3 20 5\n.#.\n.#.\n.#.\n2 1\n0\n1\n1 1 3 1\n");
    let day = folder.json(0, "courier town.txt --robots 2 --order 0,0,1,0,2");
    assert_eq!((&day["orders"], &day["delivered"]), (&2.into(), &2.into()));
    for (order, cause) in [
        ("0,0,0,2,0", "cut off"),
        ("0,1,0,0,0", "inside a wall"),
        ("0,0,0,0,3", "outside the map"),
        ("2,0,0,0,1", "after the end"),
        ("0,0,0", "five whole numbers"),
    ] {
        folder.refuses(&format!("courier town.txt --order {order}"), &[cause]);
    }
}
