use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::Summary;
use super::samples::{manifest, random_trials, summary, trial};
use crate::Outcome::{Blocked, Exhausted, Invalid, Reached, Trapped, Undecided};
use crate::batch::{Drives, Manifest, Trial};
use crate::{Algorithm, Cause, Outcome};

/// Runs of like trials: how many, their outcome and their energy.
fn runs(manifest: &Manifest, runs: &[(usize, Outcome, f64)]) -> Vec<Trial> {
    let rows = runs.iter().flat_map(|&(count, outcome, wh)| std::iter::repeat_n((outcome, wh), count));
    (0..).zip(rows).map(|(number, (outcome, wh))| trial(manifest, number, outcome, wh)).collect()
}

fn keys(summary: &Summary) -> Value {
    serde_json::from_str(&summary.to_json()).unwrap()
}

/// What a robot with 100 Wh needs for 90%, 95% and 99% of some trips.
fn battery(trials: &[(usize, Outcome, f64)]) -> Vec<String> {
    let manifest = manifest(&["rover"], &[100.0], 1, 100);
    let keys = keys(&summary(&manifest, &runs(&manifest, trials)));
    let sizings = keys["parties"][0]["battery"].as_array().unwrap().iter();
    sizings.map(|it| format!("{} {}", it["verdict"].as_str().unwrap(), it["capacity_wh"])).collect()
}

#[test]
fn invalid_trials_are_left_out_and_undecided_ones_count_against() {
    let manifest = manifest(&["rover"], &[100.0], 1, 13);
    let trials =
        runs(&manifest, &[(7, Reached, 1.0), (2, Undecided, 1.0), (1, Blocked, 1.0), (3, Invalid, 1.0)]);
    let summary = summary(&manifest, &trials);
    let tally = &summary.tallies()[0];
    assert_eq!((tally.trials(), tally.valid(), tally.count(Undecided)), (13, 10, 2));
    assert!(tally.meets(0.7) && !tally.meets(0.700_001));
    assert!(summary.is_complete() && !summary.to_string().contains("Only part"));
}

#[test]
fn a_party_with_no_valid_trial_meets_nothing() {
    let manifest = manifest(&["rover"], &[100.0], 1, 3);
    for count in [0, 3] {
        let summary = summary(&manifest, &runs(&manifest, &[(count, Invalid, 0.0)]));
        assert!(!summary.tallies()[0].meets(0.0));
        assert_eq!(keys(&summary)["parties"][0]["success"], Value::Null);
        assert!(!summary.to_string().contains("NaN"));
    }
}

#[test]
fn a_part_says_so() {
    let manifest = manifest(&["a", "b"], &[100.0], 2, 1000);
    let summary = summary(&manifest, &random_trials(&manifest, 1)[..1001]);
    assert!(summary.to_string().contains("cover 1,001 of its 4,000 trials (25.0%)"), "{summary}");
    assert_eq!(keys(&summary)["complete"], false);
}

#[test]
fn costs_are_over_the_trips_that_all_who_finish_any_finish() {
    for seed in 0..60 {
        // The smallest battery finishes a first trip late, or never; and some rows are missing.
        let manifest = manifest(&["a", "b"], &[[0.0, 20.0, 150.0][seed as usize % 3], 200.0, 400.0], 2, 30);
        let mut trials = random_trials(&manifest, seed);
        trials.retain(|trial| (trial.number * 7 + seed) % 31 != 0);
        let keys = keys(&summary(&manifest, &trials));

        trials.retain(|trial| trial.outcome == Reached);
        let compared = (0..6).filter(|&party| trials.iter().any(|trial| trial.party == party)).count();
        let trips = trials.chunk_by(|a, b| (a.terrain, a.trip) == (b.terrain, b.trip));
        let common: Vec<&[Trial]> = trips.filter(|trip| trip.len() == compared).collect();
        assert_eq!(keys["common_trips"], common.len());
        for party in 0..6 {
            let own = common.iter().copied().flatten().filter(|trial| trial.party == party);
            let mut sorted: Vec<f64> = own.map(|trial| trial.totals.unwrap().energy_wh).collect();
            sorted.sort_by(f64::total_cmp);
            let found = &keys["parties"][party]["costs"]["energy_wh"];
            assert_eq!(found["p50"], json!(sorted.get(sorted.len().saturating_sub(1) / 2)));
            assert_eq!(found["max"], json!(sorted.last()));
        }
    }
}

#[test]
fn a_robot_with_no_limits_has_no_energy_and_needs_no_battery() {
    let mut manifest = manifest(&["free"], &[100.0], 1, 2);
    manifest.parties[0].capacity_wh = None;
    let summary = summary(&manifest, &runs(&manifest, &[(2, Reached, 5.0)]));
    let party = &keys(&summary)["parties"][0];
    assert_eq!((&party["costs"]["energy_wh"], &party["battery"]), (&Value::Null, &json!([])));
    assert_eq!(party["costs"]["distance_m"]["mean"], 60.0);
    assert!(!summary.to_string().contains("Wh"));
}

#[test]
fn a_battery_is_sized_only_as_far_as_the_rows_prove() {
    let known = [(89, Reached, 50.0), (1, Reached, 60.0), (4, Exhausted, 120.0), (1, Exhausted, 130.0)];
    let with = |more: &[(usize, Outcome, f64)]| battery(&[&known, more].concat());
    assert_eq!(with(&[(5, Exhausted, 300.0)]), ["enough 60.0", "least 130.0", "least 300.0"]);
    assert_eq!(with(&[(5, Blocked, 1.0)]), ["enough 60.0", "least 130.0", "impossible null"]);
    assert_eq!(
        with(&[(1, Blocked, 1.0), (4, Undecided, 1.0)]),
        ["enough 60.0", "enough 130.0", "unknown null"]
    );
    assert_eq!(with(&[(2, Blocked, 1.0), (3, Trapped, 1.0)])[2], "impossible null");
    assert_eq!(battery(&[(1, Exhausted, 140.0), (9, Invalid, 0.0)]), ["least 140.0"; 3]);
}

#[test]
fn a_need_below_what_reached_trips_used_does_not_shrink_the_battery() {
    assert_eq!(battery(&[(50, Reached, 100.0), (50, Exhausted, 70.0)]), ["enough 100.0"; 3]);
}

#[test]
fn the_battery_of_a_large_study_is_enough_and_barely_more() {
    let manifest = manifest(&["rover"], &[20.0], 1, 70_000);
    let mut trials = random_trials(&manifest, 5);
    trials.retain(|trial| matches!(trial.outcome, Reached | Exhausted));
    let found_wh = keys(&summary(&manifest, &trials))["parties"][0]["battery"][1]["capacity_wh"].as_f64();
    let finished = |wh: f64| trials.iter().filter(|trial| trial.totals.unwrap().energy_wh <= wh).count();
    assert!(100 * finished(found_wh.unwrap()) >= 95 * trials.len());
    assert!(100 * finished(found_wh.unwrap() / 1.004) < 95 * trials.len());
}

fn driven(trips: u64, mut survived: impl FnMut() -> Option<u32>) -> Summary {
    let manifest = Manifest { drives: 50, ..manifest(&["rover"], &[100.0], 1, trips) };
    let trials = (0..trips).map(|number| match survived() {
        Some(survived) => {
            let stopped_by = (survived < 50).then_some((Cause::Climb, 50 - survived)).into_iter().collect();
            Trial { drives: Some(Drives { survived, stopped_by }), ..trial(&manifest, number, Reached, 1.0) }
        }
        None => trial(&manifest, number, Blocked, 1.0),
    });
    summary(&manifest, &trials.collect::<Vec<_>>())
}

#[test]
fn the_survival_interval_holds_when_a_plan_fails_on_all_its_drives_or_none() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let rates =
        (0..400).map(|_| driven(40, || Some(if random.next_u32() % 5 == 0 { 0 } else { 50 })).survival(0));
    let covered = rates.flatten().filter(|rate| (rate.low..=rate.high).contains(&0.8)).count();
    assert!((365..400).contains(&covered), "{covered} of 400");
}

#[test]
fn arrival_counts_the_trips_that_have_no_plan() {
    let mut survived = [Some(50), Some(25), None, None].into_iter();
    let keys = keys(&driven(4, || survived.next().flatten()));
    let found = &keys["parties"][0]["uncertainty"];
    assert_eq!((&found["survival"]["share"], &found["arrival"]["share"]), (&json!(0.75), &json!(0.375)));
    assert_eq!((&found["stopped_by"], &found["plans_never_stopped"]), (&json!({"climb": 25}), &json!(1)));
}

#[test]
fn the_drives_of_an_only_trip_each_count() {
    let rate = driven(1, || Some(40)).survival(0).unwrap();
    assert_eq!(format!("{:.3} {:.3}", rate.low, rate.high), "0.670 0.888");
}

#[test]
fn bands_of_length_and_terrains_each_add_up_to_the_whole() {
    let manifest = manifest(&["rover"], &[100.0], 3, 200);
    let trials = random_trials(&manifest, 2);
    let keys = keys(&summary(&manifest, &trials));
    let party = &keys["parties"][0];
    for split in ["by_length", "by_terrain"] {
        let valid: u64 = party[split].as_array().unwrap().iter().filter_map(|it| it["valid"].as_u64()).sum();
        assert_eq!(party["valid"], valid);
    }
    let band = &party["by_length"][1];
    let within = trials.iter().filter(|it| it.span_m.is_some_and(|span_m| (500.0..1000.0).contains(&span_m)));
    assert_eq!((&band["from_m"], &band["to_m"]), (&json!(500.0), &json!(1000.0)));
    assert_eq!(band["reached"], within.filter(|trial| trial.outcome == Reached).count());
}

#[test]
fn tables_fit_a_terminal_and_names_cannot_command_it() {
    let mut manifest =
        Manifest { drives: 20, ..manifest(&["lunar_rover", "a\x1b[2J\nb"], &[250.0, 400.0], 1, 20_000) };
    manifest.parties[3].algorithm = Algorithm::Dijkstra;
    let text = summary(&manifest, &random_trials(&manifest, 3)).to_string();
    assert!(text.lines().all(|line| line.chars().count() <= 100 && !line.contains('\x1b')), "{text}");
    for word in
        ["exhausted", "undecided", "invalid", "p99", "within 0.2%", "proved blocked", "climb", "a [2J b"]
    {
        assert!(text.contains(word), "no {word} in {text}");
    }
}
