//! Starting and stopping, and searches that take long.

use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use super::viewer::{JSON, Viewer};
use crate::folder::Folder;

#[test]
fn what_cannot_be_served_is_refused() {
    let (folder, taken) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    folder.exits(0, "init");
    let port = taken.local_addr().unwrap().port();
    folder.refuses(
        &format!("view site.toml --no-open --port {port}"),
        &[&format!("port {port} is in use"), "--port 0"],
    );
    for (arguments, words) in [
        ("terrain/depot.txt", "edge list"),
        ("--resample 2", "none is named"),
        ("--believe site.toml", "none is named"),
        ("site.toml --believe terrain/mesa.toml", "the same cells"),
        ("site.toml --agents 3", "--scen"),
        ("site.toml --robot huskey", "`husky`"),
        ("site.toml --host rover", "not an IP address"),
        ("site.toml --allow-host http://rover/", "not a host name"),
    ] {
        folder.refuses(&format!("view --no-open --port 0 {arguments}"), &[words]);
    }
}

#[test]
fn with_no_port_two_viewers_find_one_each() {
    let folder = Folder::new();
    let viewers = [(); 2].map(|()| Viewer::of(&mut folder.command("view site.toml --no-open")));
    assert_ne!(viewers[0].address, viewers[1].address);
    assert!(viewers.iter().all(|viewer| viewer.get("").status == 200));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_browser_it_still_serves_until_ctrl_c() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    let mut viewer =
        Viewer::of(folder.command("view site.toml --port 0").env_clear().env("PATH", folder.path("none")));
    let mut notes = BufReader::new(viewer.child.stderr.take().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().starts_with("No browser could be opened")));
    assert_eq!(viewer.get("").status, 200);
    let interrupt = format!("kill -INT {}", viewer.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(viewer.child.wait().unwrap().code(), Some(0));
}

fn is_unanswered(stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

#[test]
fn long_plans_block_nothing_else_and_end_with_their_connections() {
    let folder = Folder::new();
    folder.write_png("wide.png", 1200, 1200);
    let viewer = Viewer::start(&folder, "wide.png --cell-size 10 --height-range 0,1");
    let quick = || viewer.post("plan", &json!({ "trip": { "from": "0,0", "to": "3,3" } }));
    let via: Vec<_> = (0..100).map(|index| format!("{},{}", index % 2 * 1199, index * 12)).collect();
    let trip =
        json!({ "from": "600,0", "to": "0,0", "via": via, "algorithm": "bellman-ford", "time_limit_s": 600 });
    let start_long =
        || viewer.open("POST /api/v1/plan", &[&viewer.host(), JSON], &json!({ "trip": trip }).to_string());

    let mut long = Vec::new();
    let refusal = loop {
        long.push(start_long());
        assert!(long.len() < 100, "there is no limit");
        let response = quick();
        if response.status != 200 {
            break response;
        }
    };
    refusal.refuses(429, "already running");
    assert!(long.len() >= 8);
    for response in [
        viewer.get("maps/wide/tiles/2/1/1"),
        viewer.get("maps/wide/cells/5/5"),
        viewer.post("layers", &json!({ "scene": { "robot": "husky" }, "tiles": [[0, 0, 0]] })),
    ] {
        assert_eq!(response.status, 200);
    }

    // The first began before the rest, so while it runs, only a cancellation can free a slot.
    long.truncate(1);
    while quick().status != 200 {
        assert!(is_unanswered(&long[0]));
    }
    assert!(is_unanswered(&long[0]));
}
