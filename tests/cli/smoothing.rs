//! `hillwise plan --smooth`.

use crate::folder::{ACROSS, Folder, assert_near};

#[test]
fn a_saved_smoothed_route_is_checked_with_the_same_figures() {
    let folder = Folder::new();
    folder.exits(0, "init");
    for radius_m in [0, 5] {
        let site = format!(
            "terrain/jacksboro.toml --crs EPSG:32616 --origin 700000,4000000 --robot husky --set turn_radius_m={radius_m}"
        );
        let trip = format!("plan {site} --from base --to summit");
        let files = ["a.json", "a.csv", "a.geojson", "a.gpx", "a.kml"];
        let outputs = files.map(|file| format!("--out {file}")).join(" ");
        let plan = folder.json(0, &format!("{trip} --smooth {outputs} --out a.plan --out a.png"));
        assert_eq!(plan["smoothed"], true);
        assert!(radius_m > 0 || plan["energy_wh"].as_f64() < folder.json(0, &trip)["energy_wh"].as_f64());
        for file in files {
            let check = folder.json(0, &format!("check {site} --route {file}"));
            for key in ["distance_m", "time_s", "energy_wh", "max_climb_deg", "final_stamina_wh"] {
                assert_near(&check[key], plan[key].as_f64().unwrap());
            }
            for key in ["heading_deg", "pitch_deg", "roll_deg"] {
                assert_near(&check["path"][7][key], plan["path"][7][key].as_f64().unwrap());
            }
        }
    }
}

#[test]
fn bad_settings_are_refused() {
    let folder = Folder::new();
    for (flags, word) in [
        ("--tension 0.5", "--smooth"),
        ("--smooth --tension 1.5", "from 0 to 1"),
        ("--smooth --spacing 0", "at least 0.001"),
        ("--smooth --clearance -1", "from 0 to 1280"),
    ] {
        folder.refuses(&format!("{ACROSS} {flags}"), &[word]);
    }
    folder.write("roads.txt", "dock gate 2\n");
    folder.refuses("plan roads.txt --from dock --to gate --smooth", &["no ground"]);
}

#[test]
fn a_place_in_coordinates_is_kept_exactly_and_found_in_any_letter_case() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "cell_size_m = 30\nheights = '0 0 0'\n[places]\n'Old Mill' = 'map:4,7'\nford = 'map:83,21'",
    );
    let path = folder.json(0, "plan a.toml --from FORD --to map:4,7 --smooth")["path"].take();
    assert_near(&path[0]["x"], 83.0);
    assert_near(&path[0]["y"], 21.0);
}
