//! `hillwise fit`.

mod bags;
mod drive;
mod public;
mod tables;

use serde_json::Value;

use crate::folder::{ACROSS, Folder};
use drive::{HILLY, Plan, TRUTH, drive, table};

const BY_POSITION: &str = "time_s,power_w,x,y,z,heading_deg,surface";

/// A folder with six drives, and the command that fits the rover to them.
fn drives(plan: Plan, header: &str) -> (Folder, String) {
    let folder = Folder::new();
    let names: Vec<_> = (0..6).map(|seed| format!("{seed}.csv")).collect();
    for (seed, name) in (0..).zip(&names) {
        folder.write(name, table(&drive(seed, plan), header));
    }
    (folder, format!("fit {} --robot rover.toml", names.join(" ")))
}

fn number(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
}

#[track_caller]
fn assert_recovers<'a>(report: &Value, truth: impl IntoIterator<Item = (&'a str, f64)>) {
    let found = truth.into_iter().map(|(key, value)| (key, number(&report["profile"], key) / value - 1.0));
    let misses: Vec<_> = found.filter(|(_, error)| error.is_nan() || error.abs() > 0.03).collect();
    assert!(misses.is_empty(), "{misses:.3?} in {}", report["profile"]);
}

fn value<'a>(report: &'a Value, key: &str) -> &'a Value {
    report["values"].as_array().unwrap().iter().find(|value| value["key"] == key).unwrap()
}

#[test]
fn a_known_profile_comes_back_from_each_kind_of_log() {
    for (plan, header) in [
        (HILLY, BY_POSITION),
        (Plan { jitter_m: 0.15, ..HILLY }, BY_POSITION),
        (Plan { spikes: 0.01, ..HILLY }, BY_POSITION),
        (HILLY, "time_s,voltage_v,current_a,lon,lat,pitch_deg,heading_deg,surface"),
        (HILLY, "time_s,power_w,speed_mps,yaw_rate_dps,pitch_deg,surface"),
    ] {
        let (folder, fit) = drives(plan, header);
        let report = folder.json(0, &fit);
        assert_recovers(&report, TRUTH);
        let absent = ["max_drive_w", "force_loss_per_kn", "brake_draw"]
            .map(|key| report["profile"]["stamina"].get(key));
        assert_eq!(
            (absent, report["profile"]["surfaces"]["sand"].get("slip_w")),
            ([None; 3], None),
            "{header}"
        );
        assert_eq!(report["profile"]["incline"], serde_json::json!({ "climb_deg": 25.0, "side_deg": 90.0 }));
        assert!(plan.spikes > 0.0 || number(&report, "/errors/median") < 0.01, "{}", report["errors"]);
    }
}

#[test]
fn with_no_heading_the_track_gives_the_turns() {
    let (folder, fit) = drives(HILLY, "time_s,power_w,x,y,z,surface");
    let report = folder.json(0, &fit);
    assert_recovers(
        &report,
        TRUTH.into_iter().filter(|(key, _)| key.contains("rolling") || key.contains("speed")),
    );
    assert!(
        (number(&report, "/profile/turn_resistance_m") / 0.2 - 1.0).abs() < 0.15,
        "{}",
        report["profile"]
    );
}

#[test]
fn so_do_a_limit_on_power_and_a_loss_that_grows_with_force() {
    for (plan, key, truth) in [
        (Plan { max_drive_w: 170.0, ..HILLY }, "/stamina/max_drive_w", 170.0),
        (Plan { force_loss_per_kn: 4.0, ..HILLY }, "/stamina/force_loss_per_kn", 4.0),
    ] {
        let (folder, fit) = drives(plan, BY_POSITION);
        assert_recovers(&folder.json(0, &fit), TRUTH.into_iter().chain([(key, truth)]));
    }
}

#[test]
fn level_ground_leaves_the_efficiency_as_given_and_says_what_would_settle_it() {
    let (folder, fit) = drives(Plan { steepest_deg: 0.0, ..HILLY }, BY_POSITION);
    let report = folder.json(0, &format!("{fit} --set stamina.drive_efficiency=0.31 --keep turn_rate_dps"));
    assert_recovers(
        &report,
        [("/stamina/drive_efficiency", 0.31), ("/rolling_resistance", 0.04), ("/stamina/idle_w", 35.0)],
    );
    for (key, note) in [
        ("stamina.drive_efficiency", "a climb"),
        ("stamina.regen_efficiency", "a descent"),
        ("turn_rate_dps", "as asked"),
    ] {
        let kept = value(&report, key);
        assert!(kept["fitted"].is_null() && kept["note"].as_str().unwrap().contains(note), "{kept}");
    }
}

#[test]
fn a_poor_first_guess_does_not_hide_regeneration() {
    let (folder, fit) = drives(HILLY, BY_POSITION);
    let guess = "--set rolling_resistance=0.5 --set stamina.drive_efficiency=1 --set stamina.idle_w=0";
    assert_recovers(&folder.json(0, &format!("{fit} {guess}")), TRUTH);
}

#[test]
fn each_error_is_of_a_profile_that_never_saw_that_drive() {
    let (folder, fit) = drives(HILLY, BY_POSITION);
    let mut rows = drive(0, HILLY);
    for row in &mut rows {
        row.power_w *= 1.5;
    }
    folder.write("0.csv", table(&rows, BY_POSITION));
    let all = folder.json(0, &fit);
    folder.exits(0, &format!("{} --out rest.toml", fit.replace("0.csv", "")));
    let scored = folder.json(0, "fit 0.csv --robot rest.toml --score");
    assert_eq!(all["logs"][0]["predicted_wh"], scored["logs"][0]["predicted_wh"]);
    assert!((number(&all, "/logs/0/error") + 1.0 / 3.0).abs() < 0.01);
    assert_eq!(
        (all["errors"]["within_margin"].as_u64(), scored["errors"]["within_margin"].as_u64()),
        (Some(5), Some(0))
    );
    assert!(number(&all, "/profile/margin/energy_percent") > 30.0);
}

#[test]
fn the_profile_gives_its_sources_and_plans_keep_its_margin() {
    let folder = Folder::new();
    folder.write("a.csv", table(&drive(1, HILLY), BY_POSITION).replace("sand", "<b>\"Dry\"</b> & v1.2"));
    let report = folder.json(0, "fit a.csv --robot rover.toml --out mine.toml --out fit.html");
    assert_eq!((&report["errors"]["whole_drives"], &report["errors"]["trials"]), (&false.into(), &10.into()));
    let [profile, page] = ["mine.toml", "fit.html"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    let line = |key: &str| profile.lines().find(|line| line.starts_with(key)).unwrap();
    assert!(line("mass_kg").ends_with("# given") && line("idle_w").contains("# fitted: from "), "{profile}");
    assert_eq!(folder.json(0, "fit a.csv --robot mine.toml --score")["profile"], report["profile"]);
    assert!(!page.contains("<b>") && page.matches("<svg").count() == 4 && !page.contains("NaN"));

    let plan = folder.json(0, &ACROSS.replace("rover", "mine"));
    let (margin, upper_wh) =
        (number(&report, "/profile/margin/energy_percent"), number(&plan, "/energy_upper_wh"));
    assert!(margin > 0.0 && (upper_wh / number(&plan, "/energy_wh") - 1.0 - margin / 100.0).abs() < 1e-9);
    assert!((number(&plan, "/final_stamina_wh") + upper_wh - 100.0).abs() < 1e-9);
    folder.refuses("fit a.csv --robot rover.toml --out rover.toml", &["replace"]);
    folder.refuses("fit a.csv --robot rover.toml --score", &["surface", "fit one"]);
}

#[test]
fn a_terrain_gives_the_heights_and_surfaces_that_a_log_lacks() {
    let folder = Folder::new();
    let row = |text: fn(u32) -> String| (0..8).map(text).collect::<Vec<_>>().join(" ") + "\n";
    let (heights, grid) = (row(|col| (2 * col).to_string()).repeat(2), row(|_| "s".to_owned()).repeat(2));
    let surfaces = format!("[surface_map]\ngrid = \"\"\"\n{grid}\"\"\"\nclasses = {{ s = \"sand\" }}");
    folder.write("ramp.toml", format!("cell_size_m = 20\nheights = \"\"\"\n{heights}\"\"\"\n{surfaces}"));
    let log = |last: u32| {
        (0..=last).map(|time| format!("{time},200,{},20\n", 20 + time)).collect::<Vec<_>>().concat()
    };
    folder.write("up.csv", format!("time_s,power_w,x,y\n{}", log(100)));
    folder.write("off.csv", format!("time_s,power_w,x,y\n{}", log(200)));
    let score = "fit up.csv --robot rover.toml --set surfaces.sand.rolling_resistance=0.3 --score";
    let predicted_j =
        |flags| 3600.0 * number(&folder.json(0, &format!("{score} {flags}")), "/logs/0/predicted_wh");
    let expected_j = |work_m: f64| 50.0 * 9.806_65 * work_m / 0.7 + 4000.0;
    assert!((predicted_j("--terrain ramp.toml") - expected_j(40.0)).abs() < 1.0);
    assert!((predicted_j("--level") - expected_j(10.0)).abs() < 1.0);
    folder.refuses(score, &["up.csv", "--terrain", "--level"]);
    folder.refuses(
        &format!("{} --terrain ramp.toml", score.replace("up.", "off.")),
        &["off.csv", "141 s", "no ground"],
    );
}
