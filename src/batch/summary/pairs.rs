//! A planner under test against Hillwise's own, paired trip by trip for each robot.

use std::collections::BTreeMap;

use super::distribution::Distribution;
use crate::batch::parties::proves_best;
use crate::batch::{Manifest, Trial};
use crate::{Cause, Objective, Outcome};

/// Costs that differ by less than this share are equal: the searches round to about that.
const TIE: f64 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    /// The planner's party, and the one that it is held against, which comes before it in each trip.
    pub party: usize,
    pub reference: usize,
    objective: Objective,
    /// The reference's latest trial.
    ours: Option<Result>,
    /// The trips by whether Hillwise reached, and then by whether the planner did.
    pub reached: [[u64; 2]; 2],
    /// What lost the trips that Hillwise reached, and the others.
    pub losses: [BTreeMap<Cause, u64>; 2],
    /// Relative, over the trips that both reached and for which the best is proved.
    pub(super) excess: Distribution,
    /// The greatest of those, with its trial.
    pub worst: Option<(f64, u64)>,
    pub as_good: u64,
    /// The greatest proved gap of the routes that stand for the best.
    pub widest_gap: f64,
    /// Over the trips that both reached and timed: Hillwise's time, the planner's, and their ratio.
    pub(super) times_ms: [Distribution; 2],
    pub(super) time_ratio: Distribution,
}

#[derive(Clone, Copy, Debug)]
struct Result {
    trip: (usize, u64),
    /// `None` unless it was reached.
    cost: Option<f64>,
    gap: Option<f64>,
    plan_ms: f64,
}

impl Pairs {
    /// One for each party that has a planner under test.
    pub(super) fn of(manifest: &Manifest, most_exact: usize) -> Vec<Self> {
        let (parties, none) = (&manifest.parties, Distribution::new(most_exact));
        let pairs = |party: usize| {
            let own = &parties[party];
            let reference = parties[..party].iter().position(|other| {
                other.planner.is_none()
                    && proves_best(other.algorithm)
                    && other.robot == own.robot
                    && other.swept == own.swept
            })?;
            Some(Self {
                party,
                reference,
                objective: manifest.objective,
                ours: None,
                reached: [[0; 2]; 2],
                losses: Default::default(),
                excess: none.clone(),
                worst: None,
                as_good: 0,
                widest_gap: 0.0,
                times_ms: [none.clone(), none.clone()],
                time_ratio: none.clone(),
            })
        };
        (0..parties.len()).filter(|&party| parties[party].planner.is_some()).filter_map(pairs).collect()
    }

    pub(super) fn add(&mut self, trial: &Trial) {
        if trial.outcome == Outcome::Invalid || ![self.party, self.reference].contains(&trial.party) {
            return;
        }
        let (trip, plan_ms) = ((trial.terrain, trial.trip), trial.plan_ms);
        let result = Result { trip, cost: self.cost(trial), gap: trial.optimality_gap, plan_ms };
        if trial.party == self.reference {
            self.ours = Some(result);
        } else if let Some(ours) = self.ours.filter(|ours| ours.trip == trip) {
            self.reached[usize::from(ours.cost.is_some())][usize::from(result.cost.is_some())] += 1;
            if let Some(cause) = trial.cause {
                *self.losses[usize::from(ours.cost.is_none())].entry(cause).or_default() += 1;
            }
            if let Some((best, cost)) = ours.cost.zip(result.cost) {
                self.add_finished([ours, result], (cost - best, best), trial.number);
            }
        }
    }

    fn add_finished(&mut self, [ours, theirs]: [Result; 2], (more, best): (f64, f64), number: u64) {
        let excess = if more == 0.0 { 0.0 } else { more / best.abs() };
        if let Some(gap) = ours.gap.filter(|_| excess.is_finite()) {
            self.excess.add(excess);
            self.as_good += u64::from(excess <= TIE);
            self.widest_gap = self.widest_gap.max(gap);
            self.worst = self.worst.filter(|&(worst, _)| worst >= excess).or(Some((excess, number)));
        }
        if theirs.plan_ms.is_finite() && ours.plan_ms > 0.0 {
            self.times_ms[0].add(ours.plan_ms);
            self.times_ms[1].add(theirs.plan_ms);
            self.time_ratio.add(theirs.plan_ms / ours.plan_ms);
        }
    }

    /// What the study minimises, with any penalty. Energy is the expected one, since a checked route has no margin.
    fn cost(&self, trial: &Trial) -> Option<f64> {
        let penalty = trial.totals.filter(|_| trial.outcome == Outcome::Reached)?.penalty;
        Some(trial.cost(self.objective)? + penalty)
    }

    /// The chance that two planners which succeed equally often would differ so much on these trips: the exact test of
    /// Q. McNemar, "Note on the sampling error of the difference between correlated proportions or percentages", 1947.
    pub fn p_value(&self) -> f64 {
        two_sided_sign_test(self.reached[1][0], self.reached[0][1])
    }
}

fn two_sided_sign_test(ups: u64, downs: u64) -> f64 {
    let (fewer, all) = (ups.min(downs), (ups + downs) as f64);
    // In logarithms, since the first term is 2 to the power of minus `all`.
    let terms = (0..=fewer).scan(-all * std::f64::consts::LN_2, |log, count| {
        let term = log.exp();
        *log += ((all - count as f64) / (count + 1) as f64).ln();
        Some(term)
    });
    (2.0 * terms.sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_sums_both_tails_of_the_binomial() {
        for (ups, downs, expected) in [(0, 0, 1.0), (5, 0, 2.0 / 32.0), (1, 9, 22.0 / 1024.0), (7, 7, 1.0)] {
            assert!((two_sided_sign_test(ups, downs) - expected).abs() < 1e-12, "{ups} {downs}");
        }
        // Two standard deviations, for which the normal curve with a continuity correction gives 0.0466.
        assert!((two_sided_sign_test(5100, 4900) - 0.0466).abs() < 1e-4);
    }
}
