//! `hillwise check` and route files.

use serde_json::json;

use crate::folder::{ACROSS, Folder, assert_near};

const CHECK: &str = "check site.toml --robot rover.toml --route";

#[test]
fn checking_a_plan_gives_its_figures_again() {
    let folder = Folder::new();
    // The simple path makes a stop that it does not need, so only the file can tell of it.
    for (robot, search, stops) in [
        ("", "--moves 16", 0),
        ("--set stamina.capacity_wh=4", "", 1),
        ("--set stamina.start_wh=4", "--charge needed", 1),
        ("", "--algorithm simple", 1),
    ] {
        let plan = folder.json(0, &format!("{ACROSS} {robot} {search} --out a.csv --out a.json"));
        assert_eq!(plan["stops"].as_array().unwrap().len(), stops);
        for file in ["a.csv", "a.json"] {
            let mut check = folder.json(0, &format!("{CHECK} {file} {robot}"));
            for key in ["algorithm", "objective", "moves", "lower_bound", "optimality_gap", "expanded"] {
                check[key] = plan[key].clone();
            }
            assert_eq!(check, plan, "{file} {robot} {search}");
        }
    }
}

#[test]
fn points_between_centres_survive_a_round_trip() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y\n3.3,31.7\n101.9,38.1\n");
    let first = folder.json(0, &format!("{CHECK} a.csv --out b.csv"));
    let again = folder.json(0, &format!("{CHECK} b.csv"));
    assert_near(&again["energy_wh"], first["energy_wh"].as_f64().unwrap());
    assert_near(&again["path"][0]["x"], 3.3);
}

#[test]
fn the_first_step_that_fails_is_named() {
    let folder = Folder::new();
    folder.write("a.csv", "col,row\n2,1\n4,1\n0,1\n");
    let result = folder.json(1, &format!("{CHECK} a.csv"));
    assert_eq!(
        json!([result["outcome"], result["failure"]["cause"], result["failure"]["index"]]),
        json!(["rejected", "climb", 1])
    );
}

#[test]
fn a_spreadsheets_unicode_text_reads_like_a_clean_file() {
    let folder = Folder::new();
    folder.write("clean.csv", "x,y\n15.5,30\n75,30\n");
    let saved = "\u{feff}Survey\t\t\r\n\t\t\r\nY\tNote\tX\r\n30\tgate\t15,5\r\n\r\n30\t\t75\r\n";
    folder.write("saved.txt", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.json(0, &format!("{CHECK} saved.txt")), folder.json(0, &format!("{CHECK} clean.csv")));
}

#[test]
fn a_bad_point_is_named_by_file_and_line() {
    let folder = Folder::new();
    for (route, words) in [
        ("Survey\ncol,row\n0,0\n\n9,0\n", ["route:5: ", "off the map"]),
        ("col,row\n0,0\nfour,0\n", ["route:3: ", "`four`"]),
        ("lon,lat\n-84.2,36.5\n", ["route:2: ", "no projection"]),
        ("col,row,stop_kind\n0,0,\n1,0,charger\n", ["route:3: ", "no resource"]),
        ("{\"path\": [\n{\"col\": 0, \"row\": 0},\n{\"col\": 9, \"row\": 0}]}", ["route:3: ", "off the map"]),
    ] {
        folder.write("route", route);
        folder.refuses(&format!("{CHECK} route"), &words);
    }
}
