//! An experiment's settings as its file would give them, for the manifest and so for the fingerprint.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::parties::Parties;
use super::trips::Choice;
use super::{Experiment, Manifest};
use crate::{Edges, Setting};

/// Each key with its value in TOML. No file's name is among them.
pub(super) fn of(experiment: &Experiment, parties: &Parties) -> Vec<(String, String)> {
    let (options, trips) = (&parties.options, &experiment.trips);
    let mut algorithms = Vec::new();
    for party in parties.list.iter().filter(|party| party.planner.is_none()) {
        if !algorithms.contains(&party.algorithm) {
            algorithms.push(party.algorithm);
        }
    }
    let choice = match &trips.choice {
        Some(Choice::Random(count)) => ("trips.random", Some(count.to_string())),
        Some(Choice::Places(names)) if names.is_empty() => ("trips.places", Some(true.to_string())),
        Some(Choice::Places(names)) => ("trips.places", Some(list(names.iter().map(quoted)))),
        Some(Choice::Listed(..)) | None => ("trips.pairs", None),
    };
    let of_search = [
        ("algorithms", Some(list(algorithms.iter().map(quoted)))),
        ("moves", Some(experiment.moves.to_string())),
        ("directed", (experiment.edges == Edges::Directed).then(|| true.to_string())),
    ];
    // Every run has listed these, so a stored one is still known by its fingerprint. A manifest has the objective apart.
    let always = ["weight", "gap", "charge", "return"];
    let changed: Vec<_> = options.trip.changes().map(|(spec, _)| spec.key).collect();
    let is_listed =
        |key| (always.contains(&key) || changed.contains(&key)) && !["algorithm", "objective"].contains(&key);
    let of_trips = options.trip.values().filter(|(spec, _)| is_listed(spec.key));
    let of_trips = of_trips.map(|(spec, value)| (spec.key, value.map(|value| value.to_string())));
    let has_planners = !experiment.planners.is_empty();
    let of_study = [
        ("needs", Some(options.needs.to_string())),
        (
            "extra_incline_deg",
            (experiment.extra_incline_deg > 0.0).then(|| experiment.extra_incline_deg.to_string()),
        ),
        ("work_limit", experiment.work_limit.map(|limit| limit.to_string())),
        (
            "memory_limit_mib",
            experiment.memory_limit_bytes.map(|bytes| (bytes as f64 / f64::from(1 << 20)).to_string()),
        ),
        (
            Manifest::PLANNERS_KEY,
            has_planners.then(|| list(experiment.planners.iter().map(|it| quoted(&it.name)))),
        ),
        (
            "planner_time_limit_s",
            has_planners.then(|| experiment.planner_time_limit.as_secs_f64().to_string()),
        ),
        choice,
        ("ends_at_last_site", options.ends_at_last_site.then(|| true.to_string())),
        ("trips.from", trips.fixed[0].as_ref().map(quoted)),
        ("trips.to", trips.fixed[1].as_ref().map(quoted)),
        ("trips.span_m", trips.span_m.map(list)),
    ];
    let set = experiment.overrides.iter().map(|(key, setting)| {
        let value = if let Setting::Text(text) = setting { quoted(text) } else { setting.to_string() };
        (format!("set.{key}"), value)
    });
    let swept =
        experiment.sweeps.iter().map(|sweep| (format!("sweep.{}", sweep.key()), list(sweep.values())));
    of_search
        .into_iter()
        .chain(of_trips)
        .chain(of_study)
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .chain(
            experiment
                .scale
                .clone()
                .with_shown_paths()
                .settings()
                .map(|(key, value)| (key.to_owned(), value)),
        )
        .chain(set)
        .chain(swept)
        .chain(experiment.uncertainty.iter().flat_map(super::Uncertainty::settings))
        .chain(experiment.driving.iter().flat_map(super::Driving::settings))
        .chain(own_margins(experiment, parties))
        .collect()
}

/// The margins that come from the robots' profiles, as notes that an experiment's file may hold.
fn own_margins(experiment: &Experiment, parties: &Parties) -> BTreeMap<String, String> {
    let mut notes = BTreeMap::new();
    for (party, &variant) in parties.list.iter().zip(&parties.variant_of) {
        let margin = parties.variants[variant].margin();
        for (key, value) in margin.keys() {
            let is_swept = experiment.sweeps.iter().any(|sweep| sweep.key() == key);
            if value > 0.0 && !is_swept && !experiment.overrides.contains_key(key) {
                notes.insert(format!("meta.{}.{key}", quoted(&party.robot)), value.to_string());
            }
        }
    }
    notes
}

/// JSON's strings are TOML's too.
fn quoted(text: impl Display) -> String {
    serde_json::Value::from(text.to_string()).to_string()
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
