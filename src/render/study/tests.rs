use super::{curves, ground, map};
use crate::batch::summary::samples::{manifest, random_trials, summary, trial};
use crate::batch::{Manifest, Relief};
use crate::{Cell, Outcome};

fn page(manifest: &Manifest) -> String {
    summary(manifest, &random_trials(manifest, 1)).to_html()
}

/// The page without its images, whose encoding may spell anything.
fn without_images(page: &str) -> String {
    page.split('"').filter(|part| !part.starts_with("data:")).collect::<Vec<_>>().join("\"")
}

#[test]
fn a_full_study_has_every_section_and_fetches_nothing() {
    let page = page(&Manifest { drives: 20, ..manifest(&["husky", "spot"], &[100.0, 200.0, 400.0], 2, 300) });
    for id in
        ["success", "sweeps", "length", "terrain", "map", "pairs", "battery", "uncertainty", "reproduce"]
    {
        assert!(
            page.contains(&format!("<section id=\"{id}\"")) && page.contains(&format!("href=\"#{id}\"")),
            "{id}"
        );
    }
    for fact in ["Hillwise 1.2.3", "18446744073709551615", &"a0".repeat(32), &"f1".repeat(32)] {
        assert!(page.contains(fact), "{fact}");
    }
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(
        ["<script", "src=", "url(", "@import", "://"].iter().all(|it| !without_images(&page).contains(it))
    );
}

#[test]
fn users_text_stays_text() {
    let text = "<x>\"x='&x;";
    let mut manifest = manifest(&[text], &[100.0, 200.0], 2, 20);
    let input = &mut manifest.inputs[0];
    let (key, value) = &mut manifest.settings[0];
    let names =
        [&mut manifest.name, &mut manifest.version, &mut manifest.terrains[0].name, &mut manifest.sweeps[0]];
    for name in names.into_iter().chain([&mut input.name, &mut input.role, key, value]) {
        text.clone_into(name);
    }
    let page = page(&manifest);
    assert!(page.contains("&#60;x&#62;") && ["<x", "\"x=", "&x;"].iter().all(|raw| !page.contains(raw)));
}

#[test]
fn odd_studies_make_sound_pages() {
    let mut bare = manifest(&["rover"], &[100.0], 1, 5);
    (bare.terrains[0].relief, bare.terrains[0].longest_span_m) = (Relief::default(), 0.0);
    let crowded = manifest(
        &["a", "b", "c", "d", "e", "f"],
        &[9.0, 20.0, 40.0, 60.0, 80.0, 100.0, 150.0, 200.0, 300.0, 400.0],
        200,
        3,
    );
    let hopeless = Manifest { drives: 10, ..manifest(&["rover"], &[0.0, 0.001], 1, 50) };
    let empty = summary(&hopeless, &[]).to_html();
    assert!(empty.contains("cover 0 of its 100 trials"));
    for page in [page(&bare), page(&crowded), page(&hopeless), empty] {
        assert!(["NaN", "inf"].iter().all(|word| !without_images(&page).contains(word)));
        assert!(page.len() < 5_000_000);
    }
}

#[test]
fn a_sweep_has_a_curve_for_each_robot_through_its_values_in_order() {
    let manifest = manifest(&["a", "b"], &[400.0, 100.0], 1, 1);
    let outcomes = [Outcome::Reached, Outcome::Exhausted, Outcome::Blocked, Outcome::Invalid];
    let trials: Vec<_> =
        (0..).zip(outcomes).map(|(number, it)| trial(&manifest, number, it, 150.0)).collect();
    let charts = curves::by_sweep(&summary(&manifest, &trials));
    let lines: Vec<_> = charts[0].curves.iter().map(|it| format!("{} {}", it.label, it.line)).collect();
    assert_eq!(lines, ["a M64.9 252.0 487.1 10.0", "b M487.1 252.0"]);
}

#[test]
fn a_failure_is_marked_on_its_cell() {
    let manifest = manifest(&["rover"], &[100.0], 1, 2);
    let mut trials = [0, 1].map(|number| trial(&manifest, number, Outcome::Blocked, 1.0));
    (trials[0].stopped_at, trials[1].stopped_at) = (Some(Cell::new(70, 20)), None);
    let map = &map::all(&summary(&manifest, &trials))[0];
    let numbers = map.layers[0].marks.trim_matches(['M', 'z']).split(' ').map(|it| it.parse().unwrap());
    let corners: Vec<f64> = numbers.collect();
    let [x, y] = [0, 1].map(|axis| corners.iter().skip(axis).step_by(2).sum::<f64>() / 4.0);
    assert!((x / map.width - 70.5 / 100.0).abs() < 0.002 && (y / map.height - 20.5 / 80.0).abs() < 0.002);
    assert!((map.width / map.height - 3000.0 / 1600.0).abs() < 0.01);
    assert_eq!(map.tally, "2 of 2 trials not reached; no place is known for 1");
}

#[test]
fn a_weak_party_narrows_only_its_own_pair() {
    let manifest = manifest(&["strong", "fair", "weak"], &[100.0], 1, 10);
    let trials: Vec<_> = (0..30)
        .map(|number| {
            let (trip, party) = (number / 3, number % 3);
            let outcome = if trip < [10, 8, 1][party as usize] { Outcome::Reached } else { Outcome::Blocked };
            trial(&manifest, number, outcome, (trip + party) as f64)
        })
        .collect();
    let document: serde_json::Value = serde_json::from_str(&summary(&manifest, &trials).to_json()).unwrap();
    assert_eq!(document["common_trips"], 1);
    for (party, trips, means) in [(1, 8, [4.5, 3.5]), (2, 1, [2.0, 0.0])] {
        let pair = &document["parties"][party]["costs_in_pair"];
        assert_eq!((&pair["reference"], &pair["trips"]), (&0.into(), &trips.into()));
        assert_eq!(pair["energy_wh"], serde_json::json!(means));
    }
}

#[test]
fn a_relief_that_does_not_match_its_size_is_not_drawn() {
    let mut terrain = manifest(&["rover"], &[100.0], 1, 1).terrains.remove(0);
    assert!(ground::image(&terrain, 32).is_some());
    terrain.relief.levels.pop();
    assert_eq!(ground::image(&terrain, 32), None);
}
