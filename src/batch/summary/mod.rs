//! The statistics of a study, gathered a trial at a time.
//!
//! Memory grows with the parties and terrains, not with the trials. Every figure depends only on the rows,
//! so a study read back from a database sums up as it did live.

mod battery;
mod cost_pairs;
mod costs;
mod distribution;
pub(crate) mod failures;
mod json;
mod lengths;
mod pair_tables;
mod pairs;
mod rate;
mod replanning;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(feature = "batch")]
mod save;
mod survival;
pub(crate) mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod words;

pub use rate::Rate;
pub use tally::Tally;

use self::battery::Batteries;
use self::cost_pairs::CostPairs;
use self::costs::Costs;
use self::failures::FailureMap;
use self::lengths::Lengths;
use self::pairs::Pairs;
use self::rate::Score;
use self::replanning::Replanning;
use self::survival::Survival;
use super::{Manifest, Trial};
use crate::Outcome;
use crate::base::units::round_up;

/// Percentiles are exact in a study of up to this many trials, or of up to this many trips.
const EXACT_TRIALS: usize = 50_000;
const EXACT_TRIPS: usize = 1_000;
const MOST_BANDS: f64 = 10.0;

/// What the trials of a study add up to: success with its interval, costs, the battery needed, and how
/// plans fare under uncertainty. `Display` gives tables for a terminal. The methods behind each figure
/// are in `docs/batch.md`.
#[derive(Clone, Debug)]
pub struct Summary {
    manifest: Manifest,
    /// Each of these has an entry for each party.
    tallies: Vec<Tally>,
    batteries: Vec<Batteries>,
    lengths: Vec<Lengths>,
    replannings: Vec<Replanning>,
    pub(crate) survivals: Vec<Survival>,
    /// By party, then by band of trip length, or by terrain.
    pub(crate) by_length: Vec<Vec<Score>>,
    pub(crate) by_terrain: Vec<Vec<Score>>,
    /// The width of a band of trip length.
    pub(crate) band_m: f64,
    pub(crate) costs: Costs,
    cost_pairs: CostPairs,
    /// By terrain.
    pub(crate) failures: Vec<FailureMap>,
    /// For each party that has a planner under test.
    pairs: Vec<Pairs>,
    /// The reason of the first invalid trial that has one.
    first_invalid: Option<String>,
}

impl Summary {
    /// The summary of none of an experiment's trials.
    pub fn new(manifest: &Manifest) -> Self {
        let (parties, terrains) = (manifest.parties.len(), &manifest.terrains);
        let most_exact = (EXACT_TRIALS / parties.max(1)).max(EXACT_TRIPS);
        let longest_m = terrains.iter().map(|terrain| terrain.longest_span_m).fold(0.0, f64::max);
        let band_m = if longest_m > 0.0 { round_up(longest_m / MOST_BANDS) } else { 1.0 };
        let bands = ((longest_m / band_m).ceil() as usize).max(1);
        Self {
            manifest: manifest.clone(),
            tallies: vec![Tally::default(); parties],
            batteries: manifest.parties.iter().map(|it| Batteries::new(it, most_exact)).collect(),
            lengths: vec![Lengths::default(); parties],
            replannings: vec![Replanning::new(most_exact); parties],
            survivals: vec![Survival::default(); parties],
            by_length: vec![vec![Score::default(); bands]; parties],
            by_terrain: vec![vec![Score::default(); terrains.len()]; parties],
            band_m,
            costs: Costs::new(parties, most_exact),
            cost_pairs: CostPairs::new(parties),
            failures: terrains.iter().map(|terrain| FailureMap::new(terrain, terrains.len())).collect(),
            pairs: Pairs::of(manifest, most_exact),
            first_invalid: None,
        }
    }

    /// Counts a trial. Trials must come once each, in rising order of number; any may be missing.
    ///
    /// # Panics
    /// If the trial's party or terrain is not in the manifest.
    pub fn add(&mut self, trial: &Trial) {
        let party = trial.party;
        self.tallies[party].add(trial.outcome);
        self.by_terrain[party][trial.terrain].add(trial.outcome);
        if let Some(span_m) = trial.span_m {
            let bands = &mut self.by_length[party];
            let band = ((span_m / self.band_m) as usize).min(bands.len() - 1);
            bands[band].add(trial.outcome);
        }
        if trial.outcome == Outcome::Invalid && !trial.reason.is_empty() {
            self.first_invalid.get_or_insert_with(|| trial.reason.clone());
        }
        // With another battery, a robot that learns as it goes would take another way, and so might a planner
        // under test.
        match &trial.driven {
            Some(driven) => self.replannings[party].add(driven),
            None if self.manifest.parties[party].planner.is_some() => {}
            None => self.batteries[party].add(trial),
        }
        self.lengths[party].add(trial);
        if let Some(drives) = &trial.drives {
            self.survivals[party].add(drives);
        }
        self.costs.add(trial);
        self.cost_pairs.add(trial, self.manifest.parties[party].capacity_wh.is_some());
        self.pairs.iter_mut().for_each(|pairs| pairs.add(trial));
        self.failures[trial.terrain].add(trial);
    }

    /// The experiment that it sums up.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// How many trials were added.
    pub fn trials(&self) -> u64 {
        self.tallies.iter().map(Tally::trials).sum()
    }

    /// Whether it covers the whole experiment, and not just a shard or a run that was stopped.
    pub fn is_complete(&self) -> bool {
        self.trials() == self.manifest.trials()
    }

    /// The outcomes of each of [`Manifest::parties`].
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// How many trials contradict a published length: they miss it, and an inexact search does not explain that.
    pub fn contradictions(&self) -> u64 {
        self.lengths.iter().map(|lengths| lengths.contradictions).sum()
    }

    /// How many trips the whole experiment has.
    pub(crate) fn trips(&self) -> u64 {
        self.manifest.terrains.iter().map(|terrain| terrain.trips).sum()
    }

    /// The share of a party's drives that got to the goal.
    pub(crate) fn survival(&self, party: usize) -> Option<Rate> {
        let survival = &self.survivals[party];
        Rate::wilson(survival.share()?, self.sample_size(survival, survival.plans))
    }

    /// The share of a party's valid trips that have a plan, and end at the goal when it is driven.
    pub(crate) fn arrival(&self, party: usize) -> Option<Rate> {
        let (survival, valid) = (&self.survivals[party], self.tallies[party].valid());
        let share = survival.share().unwrap_or(0.0) * survival.plans as f64 / valid as f64;
        Rate::wilson(share, self.sample_size(survival, valid))
    }

    /// The drives of one plan share its weak spots, so a trip counts once however often it is driven.
    /// That is safe whatever their correlation: a share with mean `p` varies by at most `p (1 − p)`.
    /// An experiment of one trip asks about that plan alone, and given the plan its drives are independent.
    fn sample_size(&self, survival: &Survival, trips: u64) -> u64 {
        if self.trips() == 1 { survival.drives().max(trips) } else { trips }
    }
}
