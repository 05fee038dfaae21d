//! The summary of a batch, held against the rows and against further runs.

use serde_json::Value;

use crate::folder::Folder;

const STUDY: &str = "batch site.toml --robot rover.toml --random 200 --seed 3";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn the_summary_has_the_figures_of_the_rows() {
    let folder = Folder::new();
    let summary = folder.json(0, &format!("{STUDY} --out rows.jsonl --out summary.JSON"));
    assert_eq!(summary, serde_json::from_str::<Value>(&text(&folder, "summary.JSON")).unwrap());

    let rows = text(&folder, "rows.jsonl");
    let rows = rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut times: Vec<f64> =
        rows.filter(|row| row["outcome"] == "reached").map(|row| row["time_s"].as_f64().unwrap()).collect();
    times.sort_by(f64::total_cmp);
    let party = &summary["parties"][0];
    assert!((1..200).contains(&times.len()));
    assert_eq!(party["success"]["share"], times.len() as f64 / 200.0);
    assert_eq!(party["costs"]["time_s"]["p90"], times[(9 * times.len()).div_ceil(10) - 1]);
    assert_eq!(summary["common_trips"], times.len());
}

#[test]
fn the_battery_named_finishes_its_share_and_the_least_has_nothing_to_spare() {
    let folder = Folder::new();
    folder.write(
        "ramp.toml",
        "cell_size_m = 30\nheights = \"\"\"\n0 3 5 9 10 14\n1 2 6 8 12 13\n0 4 7 7 11 15\n\"\"\"",
    );
    let party = |capacity_wh: f64| {
        let robot =
            format!("rover.toml --set stamina.reserve_wh=0.5 --set stamina.capacity_wh={capacity_wh}");
        folder.json(0, &format!("batch ramp.toml --robot {robot} --random 300 --seed 1"))["parties"][0].take()
    };
    let success = |capacity_wh| party(capacity_wh)["success"]["share"].as_f64().unwrap();
    for (has_wh, verdict) in [(3.0, "least"), (100.0, "enough")] {
        let sizing = party(has_wh)["battery"][0].take();
        let capacity_wh = sizing["capacity_wh"].as_f64().unwrap();
        assert_eq!(sizing["verdict"], verdict);
        assert!(capacity_wh < 100.0 && success(capacity_wh) >= 0.9, "{sizing}");
        assert!(verdict == "enough" || success(0.999 * capacity_wh) < 0.9, "{sizing}");
    }
}

#[test]
fn a_battery_that_is_never_run_down_is_sized_by_what_was_used() {
    let folder = Folder::new();
    let trip =
        "site.toml --robot rover.toml --from 3,0 --to 4,0 --set stamina.reserve_wh=7 --energy-margin 2";
    let used_wh = folder.json(0, &format!("plan {trip}"))["energy_wh"].as_f64().unwrap();
    let summary = folder.json(0, &format!("batch {trip}"));
    crate::folder::assert_near(&summary["parties"][0]["battery"][2]["capacity_wh"], used_wh + 9.0);
}

#[test]
fn tables_and_report_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    let [one, two] = [1, 2].map(|threads| {
        let flags = format!("--sweep stamina.capacity_wh=1,3,9 --threads {threads} --out report.html");
        (folder.exits(0, &format!("{STUDY} {flags}")).out, text(&folder, "report.html"))
    });
    assert_eq!(one, two);
    let (tables, report) = one;
    assert!(
        ["95% interval", "Costs in pairs", "Battery needed"].iter().all(|it| tables.contains(it)),
        "{tables}"
    );
    assert!(
        ["id=\"sweeps\"", "data:image/png", "layer blocked", "rover.toml"]
            .iter()
            .all(|it| report.contains(it))
    );
}

#[test]
fn a_shard_says_that_it_is_only_a_part() {
    let folder = Folder::new();
    let tables = folder.exits(0, &format!("{STUDY} --shard 1/2 --out report.html")).out;
    for said in [tables, text(&folder, "report.html")] {
        assert!(said.contains("cover 100 of its 200 trials"));
    }
}

#[test]
fn invalid_trips_alone_meet_no_minimum() {
    let folder = Folder::new();
    let batch = "batch site.toml --robot rover.toml --pairs trips.csv";
    folder.write("trips.csv", "from_col,from_row,to_col,to_row\n0,0,1,1\n0,0,4,0\n");
    folder.exits(0, &format!("{batch} --min-success 1"));
    folder.exits(1, &format!("{batch} --shard 1/2 --min-success 0"));
}
