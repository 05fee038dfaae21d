//! The navmesh in files.

use std::collections::BTreeMap;

use quick_xml::events::Event;
use serde_json::json;

use crate::folder::Folder;

/// On the site, the hole and the cliff leave 9 cells. The cliff's has no move.
const MESH: &str = "mesh site.toml --robot rover.toml";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn graphs_hold_each_move_with_its_slope_and_its_costs() {
    let folder = Folder::new();
    let counts = folder.json(0, &format!("{MESH} --out a.graphml --out a.dot"));
    assert_eq!(counts, json!({ "nodes": 9, "edges": 20, "warnings": [] }));

    let (graphml, mut items) = (text(&folder, "a.graphml"), BTreeMap::<String, BTreeMap<String, f64>>::new());
    let (mut reader, mut item, mut key) =
        (quick_xml::Reader::from_str(&graphml), String::new(), String::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => {
                let values = tag.attributes().map(|attribute| attribute.unwrap().value.to_string());
                *(if tag.name().as_ref() == "data" { &mut key } else { &mut item }) =
                    values.collect::<Vec<_>>().join(" -> ");
            }
            Event::Text(value) if !value.trim().is_empty() => {
                items.entry(item.clone()).or_default().insert(key.clone(), value.parse().unwrap());
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(
        (items.len(), items["c2_1"]["x"], items["c2_1"]["y"], items["c2_1"]["z"]),
        (29, 75.0, 10.0, 6.0)
    );
    let (up, down) = (&items["c0_0 -> c1_0"], &items["c1_0 -> c0_0"]);
    for (got, want) in [
        (up["climb_deg"], 11.3099),
        (up["length_m"], 30.5941),
        (up["energy_wh"], 2.0911),
        (down["energy_wh"], 0.3399),
    ] {
        assert!((got - want).abs() < 1e-4, "{got} is not {want}");
    }

    let dot = text(&folder, "a.dot");
    assert_eq!(dot.matches(" [col=").count() + dot.matches(" -> ").count(), items.len());
    for (item, values) in &items {
        let line = dot.lines().find(|line| line.starts_with(&format!("{item} ["))).unwrap();
        assert!(values.iter().all(|(key, value)| line.contains(&format!("{key}={value}"))), "{line}");
    }
    folder.exits(0, "mesh site.toml --out a.dot");
    assert!(!text(&folder, "a.dot").contains("energy"));
}

#[test]
fn an_obj_has_faces_that_look_up_and_a_line_for_each_pair() {
    let folder = Folder::new();
    folder.exits(0, &format!("{MESH} --out a.obj"));
    let obj = text(&folder, "a.obj");
    let lines = |kind: &str| obj.lines().filter_map(|line| line.strip_prefix(kind)).collect::<Vec<_>>();
    assert_eq!((lines("v ").len(), lines("v ")[6], lines("l ").len()), (9, "75 10 6", 10));
    assert_eq!(lines("f "), ["3 7 8 4"]);
}

#[test]
fn a_file_that_cannot_be_written_is_refused() {
    let folder = Folder::new();
    folder.refuses(&format!("{MESH} --out a.stl"), &[".graphml"]);
    folder.refuses(&format!("{MESH} --out gone/a.obj"), &["no folder"]);
}
