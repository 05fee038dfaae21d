//! A summary as JSON. The structs here are the promised keys, kept apart so that either side can grow.

use std::collections::BTreeMap;

use serde::Serialize;

use super::battery::{PERCENTS, Sizing};
use super::distribution::{Distribution, RELATIVE_ERROR};
use super::pairs::Pairs;
use super::rate::Score;
use super::tables::FAILURES;
use super::{Rate, Summary};
use crate::{Objective, Outcome};

#[derive(Serialize)]
struct Document<'a> {
    name: &'a str,
    version: &'a str,
    fingerprint: &'a str,
    /// As text, since many readers of JSON round integers above 2⁵³.
    seed: String,
    objective: &'a str,
    trials: u64,
    expected_trials: u64,
    complete: bool,
    common_trips: u64,
    percentile_error: f64,
    drives_per_plan: u32,
    warnings: &'a [String],
    parties: Vec<PartyKeys<'a>>,
    settings: BTreeMap<&'a str, &'a str>,
    inputs: Vec<InputKeys<'a>>,
}

#[derive(Serialize)]
struct InputKeys<'a> {
    role: &'a str,
    name: &'a str,
    sha256: &'a str,
}

#[derive(Serialize)]
struct PartyKeys<'a> {
    robot: &'a str,
    algorithm: &'a str,
    swept: BTreeMap<&'a str, f64>,
    capacity_wh: Option<f64>,
    trials: u64,
    #[serde(flatten)]
    score: ScoreKeys,
    outcomes: BTreeMap<&'a str, u64>,
    costs: Option<CostKeys>,
    published: Option<PublishedKeys<'a>>,
    battery: Vec<BatteryKeys>,
    uncertainty: Option<UncertaintyKeys>,
    drive: Option<DriveKeys>,
    paired: Option<PairedKeys<'a>>,
    costs_in_pair: Option<CostPairKeys>,
    by_length: Vec<BandKeys>,
    by_terrain: Vec<TerrainKeys<'a>>,
}

#[derive(Serialize)]
struct ScoreKeys {
    valid: u64,
    reached: u64,
    success: Option<RateKeys>,
}

#[derive(Serialize)]
struct RateKeys {
    share: f64,
    low: f64,
    high: f64,
}

#[derive(Serialize)]
struct CostKeys {
    energy_wh: Option<SpreadKeys>,
    time_s: Option<SpreadKeys>,
    distance_m: Option<SpreadKeys>,
    cost: Option<SpreadKeys>,
}

#[derive(Serialize)]
struct PublishedKeys<'a> {
    checked: u64,
    matching: u64,
    contradictions: u64,
    worst_difference: Option<f64>,
    exemption: Option<&'a str>,
}

#[derive(Serialize)]
struct SpreadKeys {
    mean: f64,
    min: f64,
    p10: f64,
    p50: f64,
    p90: f64,
    p95: f64,
    p99: f64,
    max: f64,
}

#[derive(Serialize)]
struct BatteryKeys {
    share: f64,
    verdict: &'static str,
    capacity_wh: Option<f64>,
}

#[derive(Serialize)]
struct UncertaintyKeys {
    plans: u64,
    plans_never_stopped: u64,
    drives: u64,
    survived: u64,
    survival: Option<RateKeys>,
    arrival: Option<RateKeys>,
    stopped_by: BTreeMap<&'static str, u64>,
}

#[derive(Serialize)]
struct DriveKeys {
    informed_reached: u64,
    turned_back: u64,
    replans: Option<SpreadKeys>,
    compared: u64,
    excess: Option<SpreadKeys>,
}

#[derive(Serialize)]
struct PairedKeys<'a> {
    against: &'a str,
    both_reached: u64,
    only_hillwise_reached: u64,
    only_planner_reached: u64,
    neither_reached: u64,
    p_value: f64,
    lost_by: BTreeMap<&'static str, u64>,
    also_failed_by: BTreeMap<&'static str, u64>,
    compared: u64,
    as_good: u64,
    excess: Option<SpreadKeys>,
    worst_trial: Option<u64>,
    widest_gap: f64,
    plan_ms: Option<SpreadKeys>,
    hillwise_plan_ms: Option<SpreadKeys>,
    time_ratio: Option<SpreadKeys>,
}

#[derive(Serialize)]
struct CostPairKeys {
    reference: usize,
    trips: u64,
    energy_wh: Option<[f64; 2]>,
    time_s: Option<[f64; 2]>,
    distance_m: Option<[f64; 2]>,
    cost: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct BandKeys {
    from_m: f64,
    to_m: f64,
    #[serde(flatten)]
    score: ScoreKeys,
}

#[derive(Serialize)]
struct TerrainKeys<'a> {
    terrain: &'a str,
    #[serde(flatten)]
    score: ScoreKeys,
}

impl Summary {
    /// The summary as `hillwise batch --json` prints it. Numbers keep every digit.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let manifest = &self.manifest;
        let document = Document {
            name: &manifest.name,
            version: &manifest.version,
            fingerprint: &manifest.fingerprint,
            seed: manifest.seed.to_string(),
            objective: manifest.objective.name(),
            trials: self.trials(),
            expected_trials: manifest.trials(),
            complete: self.is_complete(),
            common_trips: self.costs.trips,
            percentile_error: if self.costs.is_exact()
                && self.replannings.iter().all(|it| it.replans.is_exact())
                && self.pairs.iter().all(|it| it.excess.is_exact() && it.time_ratio.is_exact())
            {
                0.0
            } else {
                RELATIVE_ERROR
            },
            drives_per_plan: manifest.drives,
            warnings: &manifest.warnings,
            parties: (0..manifest.parties.len()).map(|party| PartyKeys::of(self, party)).collect(),
            settings: manifest.settings.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect(),
            inputs: (manifest.inputs.iter())
                .map(|input| InputKeys { role: &input.role, name: &input.name, sha256: &input.sha256 })
                .collect(),
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }
}

impl<'a> PartyKeys<'a> {
    fn of(summary: &'a Summary, index: usize) -> Self {
        let manifest = &summary.manifest;
        let (party, tally) = (&manifest.parties[index], &summary.tallies[index]);
        let outcomes = FAILURES.into_iter().chain([Outcome::Reached, Outcome::Invalid]);
        let spread = |measure| summary.cost(index, measure).and_then(SpreadKeys::of);
        let (lengths, replanning) = (summary.lengths[index], &summary.replannings[index]);
        let edge_m = |band: usize| band as f64 * summary.band_m;
        Self {
            robot: &party.robot,
            algorithm: party.method(),
            swept: manifest.sweeps.iter().map(String::as_str).zip(party.swept.iter().copied()).collect(),
            capacity_wh: party.capacity_wh,
            trials: tally.trials(),
            score: Score { reached: tally.count(Outcome::Reached), valid: tally.valid() }.into(),
            outcomes: outcomes.map(|outcome| (outcome.name(), tally.count(outcome))).collect(),
            costs: (summary.costs.is_compared(index) && summary.costs.trips > 0).then(|| CostKeys {
                energy_wh: spread(Objective::Energy),
                time_s: spread(Objective::Time),
                distance_m: spread(Objective::Distance),
                cost: spread(Objective::Cost),
            }),
            published: manifest.has_scenarios().then_some(PublishedKeys {
                checked: lengths.checked,
                matching: lengths.matching,
                contradictions: lengths.contradictions,
                worst_difference: lengths.worst_difference,
                exemption: party.exemption.as_deref(),
            }),
            battery: (PERCENTS.into_iter())
                .filter_map(|percent| {
                    Some(BatteryKeys::of(percent, summary.batteries[index].sizing(percent)?))
                })
                .collect(),
            uncertainty: (manifest.drives > 0).then(|| UncertaintyKeys::of(summary, index)),
            drive: manifest.is_driven().then(|| DriveKeys {
                informed_reached: replanning.informed_reached,
                turned_back: replanning.turned_back,
                replans: SpreadKeys::of(&replanning.replans),
                compared: replanning.excess.count(),
                excess: SpreadKeys::of(&replanning.excess),
            }),
            paired: summary
                .pairs
                .iter()
                .find(|pairs| pairs.party == index)
                .map(|pairs| PairedKeys::of(summary, pairs)),
            costs_in_pair: summary.cost_pairs.best().map(|(reference, pairs)| {
                let [energy_wh, time_s, distance_m, cost] =
                    super::costs::MEASURES.map(|it| pairs[index].means(it));
                CostPairKeys { reference, trips: pairs[index].trips, energy_wh, time_s, distance_m, cost }
            }),
            by_length: (summary.by_length[index].iter().enumerate())
                .filter(|_| !manifest.has_edge_lists())
                .map(|(at, &score)| BandKeys {
                    from_m: edge_m(at),
                    to_m: edge_m(at + 1),
                    score: score.into(),
                })
                .collect(),
            by_terrain: (manifest.terrains.iter().zip(&summary.by_terrain[index]))
                .map(|(terrain, &score)| TerrainKeys { terrain: &terrain.name, score: score.into() })
                .collect(),
        }
    }
}

impl<'a> PairedKeys<'a> {
    fn of(summary: &'a Summary, pairs: &Pairs) -> Self {
        let [[neither_reached, only_planner_reached], [only_hillwise_reached, both_reached]] = pairs.reached;
        let [lost_by, also_failed_by] = pairs
            .losses
            .each_ref()
            .map(|losses| losses.iter().map(|(cause, &count)| (cause.name(), count)).collect());
        let [hillwise_plan_ms, plan_ms] = pairs.times_ms.each_ref().map(SpreadKeys::of);
        Self {
            against: summary.manifest.parties[pairs.reference].method(),
            both_reached,
            only_hillwise_reached,
            only_planner_reached,
            neither_reached,
            p_value: pairs.p_value(),
            lost_by,
            also_failed_by,
            compared: pairs.excess.count(),
            as_good: pairs.as_good,
            excess: SpreadKeys::of(&pairs.excess),
            worst_trial: pairs.worst.map(|(_, trial)| trial),
            widest_gap: pairs.widest_gap,
            plan_ms,
            hillwise_plan_ms,
            time_ratio: SpreadKeys::of(&pairs.time_ratio),
        }
    }
}

impl From<Score> for ScoreKeys {
    fn from(score: Score) -> Self {
        Self { valid: score.valid, reached: score.reached, success: score.rate().map(RateKeys::from) }
    }
}

impl From<Rate> for RateKeys {
    fn from(Rate { share, low, high }: Rate) -> Self {
        Self { share, low, high }
    }
}

impl SpreadKeys {
    fn of(values: &Distribution) -> Option<Self> {
        Some(Self {
            mean: values.mean()?,
            min: values.percentile(0)?,
            p10: values.percentile(10)?,
            p50: values.percentile(50)?,
            p90: values.percentile(90)?,
            p95: values.percentile(95)?,
            p99: values.percentile(99)?,
            max: values.percentile(100)?,
        })
    }
}

impl BatteryKeys {
    fn of(percent: u64, sizing: Sizing) -> Self {
        let (verdict, capacity_wh) = match sizing {
            Sizing::Least(capacity_wh) => ("least", Some(capacity_wh)),
            Sizing::Enough(capacity_wh) => ("enough", Some(capacity_wh)),
            Sizing::Impossible => ("impossible", None),
            Sizing::Unknown => ("unknown", None),
        };
        Self { share: percent as f64 / 100.0, verdict, capacity_wh }
    }
}

impl UncertaintyKeys {
    fn of(summary: &Summary, party: usize) -> Self {
        let survival = &summary.survivals[party];
        Self {
            plans: survival.plans,
            plans_never_stopped: survival.sound_plans,
            drives: survival.drives(),
            survived: survival.survived,
            survival: summary.survival(party).map(RateKeys::from),
            arrival: summary.arrival(party).map(RateKeys::from),
            stopped_by: survival.stopped_by.iter().map(|(cause, &count)| (cause.name(), count)).collect(),
        }
    }
}
