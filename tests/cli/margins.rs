//! Plans that keep inside the robot's limits.

use serde_json::json;

use crate::folder::{Folder, ROVER};

/// Uphill at 11.31° for 2.09 Wh, short of the charger.
const UP: &str = "plan site.toml --robot rover.toml --from 0,0 --to 1,0";

#[test]
fn a_result_says_which_margin_it_kept() {
    let folder = Folder::new();
    assert_eq!(
        folder.json(0, UP)["margin"],
        json!({"slope_deg": 0.0, "energy_wh": 0.0, "energy_percent": 0.0})
    );
    let flags = folder.json(0, &format!("{UP} --slope-margin 13.6 --energy-margin 97.9"));
    assert_eq!(flags["margin"], json!({"slope_deg": 13.6, "energy_wh": 97.9, "energy_percent": 0.0}));
    assert!(flags["reason"].as_str().unwrap().ends_with("a margin of 13.6° on slope and 97.9 Wh on energy."));
    folder.write("rover.toml", format!("{ROVER}[margin]\nslope_deg = 13.6\nenergy_wh = 5\n"));
    assert_eq!(folder.json(0, &format!("{UP} --set margin.energy_wh=97.9")), flags);
}

#[test]
fn a_failure_holds_only_with_its_margin_and_its_remedy_keeps_that() {
    let folder = Folder::new();
    for (margin, words) in
        [("--slope-margin 13.7", "13.7° on slope"), ("--energy-margin 98", "98 Wh on energy")]
    {
        let summary = folder.exits(1, &format!("{UP} {margin}")).out;
        assert!(summary.contains(&format!("This holds with a margin of {words};")), "{summary}");
        let remedy = summary.lines().find_map(|line| line.split_once(": --")).unwrap().1;
        folder.exits(0, &format!("{UP} {margin} --{remedy}"));
    }
}

#[test]
fn reach_keeps_the_margin_and_check_does_not() {
    let folder = Folder::new();
    folder.exits(0, &format!("{UP} --out up.csv"));
    folder.write("rover.toml", format!("{ROVER}[margin]\nslope_deg = 20\nenergy_wh = 99\n"));
    assert_eq!(
        folder.json(0, "check site.toml --robot rover.toml --route up.csv")["margin"]["slope_deg"],
        0.0
    );
    let reach = "reach site.toml --robot rover.toml --from 0,0";
    let kept = folder.json(0, reach);
    assert!(kept["reachable_cells"] == 2 && kept["margin"]["energy_wh"] == 99.0, "{kept}");
    assert!(kept["reason"].as_str().unwrap().contains("with a margin of 20° on slope"));
    assert_eq!(folder.json(0, &format!("{reach} --slope-margin 0 --energy-margin 0"))["reachable_cells"], 8);
}

#[test]
fn a_margin_that_leaves_nothing_is_refused() {
    let folder = Folder::new();
    let refuses = |flags: &str, words: &[&str]| folder.refuses(&format!("{UP} {flags}"), words);
    refuses("--slope-margin 25", &["--slope-margin 25: ", "nothing of the climb limit of 25°"]);
    refuses("--slope-margin 8 --set incline.side_deg=7.1", &["side slope limit of 7.1°"]);
    refuses(
        "--energy-margin 60 --set stamina.reserve_wh=40",
        &["--energy-margin 60: ", "nothing of the 100 Wh"],
    );
    refuses("--energy-margin 11 --set stamina.start_wh=10", &["nothing of the 10 Wh"]);
    refuses("--energy-margin -1", &["watt-hours from 0"]);
    refuses("--slope-margin 5°", &["with no unit"]);
    folder.refuses("plan site.toml --from 0,0 --to 1,0 --slope-margin 2", &["--slope-margin", "Add --robot"]);
    folder.write("rover.toml", format!("{ROVER}[margin]\nslope_deg = 30\n"));
    refuses("", &["rover.toml:12: margin.slope_deg is 30"]);
}

#[test]
fn a_surface_limits_the_margin_only_where_the_map_has_it() {
    let folder = Folder::new();
    folder.write("rover.toml", format!("{ROVER}[surfaces.ice]\nclimb_deg = 6\n"));
    folder.exits(0, &format!("{UP} --slope-margin 6"));
    let icy = "cell_size_m = 9\nheights = \"0 0\"\n[surface_map]\ngrid = \". i\"\nclasses = { i = \"ice\" }";
    folder.write("site.toml", icy);
    folder.exits(0, &format!("{UP} --slope-margin 5.9"));
    folder.refuses(&format!("{UP} --slope-margin 6"), &["climb limit of 6° on ice"]);
    folder.exits(1, &format!("{UP} --slope-margin 6 --set surfaces.ice.passable=false"));
}

#[test]
fn a_relative_margin_gives_both_energies_in_plans_batches_and_databases() {
    let folder = Folder::new();
    let across = format!("{} --relative-margin 25", crate::folder::ACROSS);
    let plan = folder.json(0, &across);
    let [expected_wh, upper_wh] = ["energy_wh", "energy_upper_wh"].map(|key| plan[key].as_f64().unwrap());
    assert!((upper_wh / expected_wh - 1.25).abs() < 1e-12 && plan["margin"]["energy_percent"] == 25.0);
    assert!(folder.exits(0, &across).out.contains("4.84 Wh expected, 6.05 Wh with the margin"));
    assert_eq!(folder.json(0, &format!("{across} --set stamina.capacity_wh=6"))["stops"][0]["index"], 2);

    folder.write("trips.csv", "from_col,from_row,to_col,to_row\n0,0,4,0\n");
    folder.exits(0, "batch site.toml --robot rover.toml --pairs trips.csv --relative-margin 25 --db a.db");
    folder.exits(0, "report a.db --out rows.csv");
    let rows = String::from_utf8(folder.read("rows.csv")).unwrap();
    assert!(
        rows.contains("energy_wh,energy_upper_wh") && rows.contains(&format!("{expected_wh},{upper_wh}")),
        "{rows}"
    );
}

#[test]
fn a_swept_battery_weighs_what_its_density_says() {
    let folder = Folder::new();
    folder.write("trips.csv", "from_col,from_row,to_col,to_row\n0,0,4,0\n");
    let sweep = "--set stamina.wh_per_kg=10 --sweep stamina.capacity_wh=100,300";
    folder.exits(0, &format!("batch site.toml --robot rover.toml --pairs trips.csv {sweep} --out rows.csv"));
    let rows = String::from_utf8(folder.read("rows.csv")).unwrap();
    for (row, mass_kg) in rows.lines().skip(1).zip([50, 70]) {
        let plan = folder.json(0, &format!("{} --set mass_kg={mass_kg}", crate::folder::ACROSS));
        assert!(row.contains(&format!(",{},", plan["energy_wh"])), "{row}");
    }
}
