//! What a failed plan says that it needs.

use crate::folder::Folder;

/// Uphill for 2.09 Wh, short of the charger.
const UP: &str = "plan site.toml --robot rover.toml --from 0,0 --to 1,0";

/// The flags that a failure's summary offers, each of which must mend it.
fn working_remedies(trip: &str) -> Vec<String> {
    let folder = Folder::new();
    let summary = folder.exits(1, trip).out;
    assert!(summary.contains("\n  binds at "), "{summary}");
    let offered = summary.lines().filter_map(|line| Some(format!("--{}", line.split_once(": --")?.1)));
    offered.inspect(|flags| drop(folder.exits(0, &format!("{trip} {flags}")))).collect()
}

#[test]
fn a_larger_battery_works_as_printed() {
    let trip = format!("{UP} --set stamina.capacity_wh=2");
    assert_eq!(working_remedies(&trip), ["--set stamina.capacity_wh=2.092"]);
    assert_eq!(Folder::new().json(1, &trip)["needs"]["capacity_wh"], 2.092);
}

#[test]
fn a_fuller_start_comes_first_and_a_new_battery_is_set_full() {
    assert_eq!(
        working_remedies(&format!("{UP} --set stamina.capacity_wh=2 --set stamina.start_wh=1")),
        ["--set stamina.capacity_wh=2.092 --set stamina.start_wh=2.092"]
    );
    assert_eq!(
        working_remedies(&format!("{UP} --set stamina.start_wh=1"))[0],
        "--set stamina.start_wh=2.092"
    );
}

#[test]
fn an_extra_incline_counts_what_was_already_added() {
    // The slope is 11.31°.
    for added in ["", "--extra-incline 0.7"] {
        let remedies = working_remedies(&format!("{UP} --set incline.climb_deg=10 {added}"));
        let extra_deg: f64 = remedies[0].strip_prefix("--extra-incline ").unwrap().parse().unwrap();
        assert!((1.309..1.32).contains(&extra_deg) && remedies[0].len() < 24, "{remedies:?}");
    }
}

#[test]
fn an_extra_incline_comes_with_the_battery_that_it_also_takes() {
    let trip = format!("{UP} --set incline.climb_deg=10 --set stamina.capacity_wh=2");
    assert!(working_remedies(&trip)[0].ends_with(" --set stamina.capacity_wh=2.092"));
    let plan = Folder::new().json(1, &trip);
    assert_eq!(plan["needs"]["extra_incline_capacity_wh"], 2.092);
    assert!(plan["reason"].as_str().unwrap().contains("2.092 Wh"), "{}", plan["reason"]);
}
