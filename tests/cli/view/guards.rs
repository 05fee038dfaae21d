//! What the server refuses, and that it says why.

use serde_json::{Value, json};

use super::viewer::{JSON, Viewer};
use crate::folder::Folder;

const PLAN: &str = r#"{"trip": {"from": "0,0", "to": "4,0"}}"#;

#[test]
fn only_its_own_hosts_and_origin_are_answered() {
    let viewer = Viewer::start(&Folder::new(), "site.toml --allow-host Rover.example");
    let send = |headers: &[&str]| viewer.send("POST /api/v1/plan", &[headers, &[JSON]].concat(), PLAN);
    for host in ["localhost", "LOCALHOST:9", "127.0.0.1:65535", "[::1]:8000", "[::1]", "rover.example:80"] {
        let headers = [format!("Host: {host}"), format!("Origin: http://{host}")];
        assert_eq!(send(&[&headers[0], &headers[1]]).status, 200, "{host}");
    }
    for host in ["other.example", "localhost.other.example", "localhost:80@other.example", "192.0.2.1", ""] {
        send(&[&format!("Host: {host}")]).refuses(403, "--allow-host");
        viewer.send("GET /", &[&format!("Host: {host}")], "").refuses(403, "--allow-host");
    }
    send(&[]).refuses(403, "host");
    for origin in
        ["http://other.example", "null", "http://localhost:81", "http://localhost:80.other.example", ""]
    {
        send(&["Host: localhost:80", &format!("Origin: {origin}")]).refuses(403, "Origin");
    }
}

#[test]
fn every_response_has_the_strict_headers() {
    let viewer = Viewer::start(&Folder::new(), "site.toml");
    let page = viewer.send("GET /?map=site", &[&viewer.host()], "");
    assert_eq!((page.status, page.header("content-type")), (200, "text/html; charset=utf-8"));
    assert_eq!(page.body, viewer.send("GET /index.html", &[&viewer.host()], "").body);
    for response in [page, viewer.get(""), viewer.get("maps/site/tiles/0/0/0"), viewer.get("nothing")] {
        let policy = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'";
        let values = ["content-security-policy", "x-content-type-options", "cache-control"]
            .map(|name| response.header(name));
        assert_eq!(values, [policy, "nosniff", "no-store"]);
    }
}

#[test]
fn no_path_in_a_request_is_read() {
    let viewer = Viewer::start(&Folder::new(), "site.toml");
    for path in [
        "/rover.toml",
        "/../rover.toml",
        "/%2e%2e/rover.toml",
        "/api/v1/maps/site.toml",
        "/api/v2/",
        "/api/v1x",
    ] {
        viewer.send(&format!("GET {path}"), &[&viewer.host()], "").refuses(404, "there is no");
    }
    for (key, file) in [("robot", "rover.toml"), ("map", "site.toml")] {
        viewer
            .post("export", &json!({ "scene": { key: file }, "format": "terrain" }))
            .refuses(400, &format!("there is no {key}"));
    }
}

#[test]
fn a_request_of_the_wrong_form_is_refused() {
    let viewer = Viewer::start(&Folder::new(), "site.toml");
    let host = viewer.host();
    let post = |body: &str| {
        viewer.send("POST /api/v1/plan", &[&host, "Content-Type: application/json; charset=utf-8"], body)
    };
    viewer.get("plan").refuses(405, "Use POST");
    viewer.send("DELETE /api/v1/maps/site", &[&host], "").refuses(405, "Use GET");
    viewer.send("POST /api/v1/plan", &[&host], "").refuses(415, "Content-Type");
    viewer.send("POST /api/v1/plan", &[&host, "Content-Type: text/plain"], PLAN).refuses(415, "Content-Type");
    viewer.get("maps/site/cells/-1/0").refuses(400, "whole number");
    viewer.get("maps/site/cells/5/0").refuses(404, "off the map");
    for body in ["", "[]", "{", "{\"trip\": 1}", "{}"] {
        post(body).refuses(400, "the body cannot be read");
    }
    let padded = |bytes: usize| PLAN.to_owned() + &" ".repeat(bytes - PLAN.len());
    assert_eq!(post(&padded(1 << 20)).status, 200);
    post(&padded((1 << 20) + 1)).refuses(413, "1 MiB");
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let viewer = Viewer::start(&Folder::new(), "site.toml");
    let edit = |edit: Value| json!({ "edits": [edit] });
    for (scene, words) in [
        (json!({ "robbot": "husky" }), "`robbot`"),
        (json!({ "robot": "huskey" }), "Did you mean `husky`?"),
        (json!({ "set": { "mass_kg": 5 } }), "Choose a robot"),
        (json!({ "robot": "husky", "set": { "mass": 5 } }), "Did you mean `mass_kg`?"),
        (json!({ "robot": "husky", "set": { "mass_kg": [5] } }), "mass_kg must be one value"),
        (json!({ "robot": "husky", "set": { "stamina.start_wh": 999 } }), "more than stamina.capacity_wh"),
        (json!({ "extra_incline_deg": -1 }), "from 0 to 90"),
        (json!({ "moves": 6 }), "number of moves"),
        (edit(json!({ "kind": "wall", "at": "1,0" })), "`wall`"),
        (edit(json!({ "kind": "obstacle", "at": "1,0", "radius": 1 })), "`radius`"),
        (edit(json!({ "kind": "obstacle", "at": "1,0", "radius_m": -1 })), "radius_m is -1"),
        (edit(json!({ "kind": "obstacle", "at": "1,0", "radius_m": 1e300 })), "2048 cells"),
        (edit(json!({ "kind": "obstacle", "at": "1,0", "radius_m": 900 })), "leave no ground"),
        (edit(json!({ "kind": "obstacle", "at": "9,9" })), "off the map"),
        (edit(json!({ "kind": "charger", "at": "2,0" })), "already holds a charger"),
        (edit(json!({ "kind": "charger", "at": "x\"\n[[blocks]]\u{7f}" })), "no place of that name"),
        (edit(json!({ "kind": "pickup", "at": "1,1", "energy_wh": 5 })), "not on ground"),
        (edit(json!({ "kind": "pickup", "at": "1,0", "energy_wh": 0 })), "energy_wh is 0"),
        (json!({ "edits": vec![json!({ "kind": "obstacle", "at": "1,0" }); 1001] }), "limit of 1000"),
    ] {
        viewer
            .post("plan", &json!({ "scene": scene, "trip": { "from": "0,0", "to": "4,0" } }))
            .refuses(400, words);
    }
    for (key, value, words) in [
        ("goal", json!("1,0"), "`goal`"),
        ("to", Value::Null, "no goal"),
        ("to", json!("1.5,0"), "not a position"),
        ("to", json!("1,1"), "The nearest ground"),
        ("via", json!(vec!["1,0"; 501]), "limit of 500"),
        ("algorithm", json!("dijkstr"), "Did you mean `dijkstra`?"),
        ("objective", json!("energy"), "needs a robot's profile"),
        ("time_limit_s", json!(601), "from 0 to 600"),
    ] {
        let mut trip = json!({ "from": "0,0", "to": "4,0" });
        trip[key] = value;
        viewer.post("plan", &json!({ "trip": trip })).refuses(400, words);
    }
    for route in ["plan", "reach", "drive", "fleet", "courier", "layers", "export"] {
        viewer.post(route, &json!({ "stray": 1 })).refuses(400, "`stray`");
    }
    viewer.post("layers", &json!({ "tiles": vec![[0, 0, 0]; 257] })).refuses(400, "limit of 256");
    viewer.post("layers", &json!({ "tiles": [[0, 1, 0]] })).refuses(400, "no tile");
    viewer.post("export", &json!({ "format": "../x.csv" })).refuses(400, "no format");
    viewer.post("export", &json!({ "format": "csv" })).refuses(400, "no start");
    viewer.post("export", &json!({ "format": "robot" })).refuses(400, "no profile");
}
