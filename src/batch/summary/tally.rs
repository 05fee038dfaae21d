//! One party's trials, by outcome.

use super::rate::{Rate, Score};
use crate::Outcome;

/// How many of one party's trials ended in each way.
///
/// An invalid trip says nothing of a robot, and is left out of its success rate. An undecided one stays
/// in as not reached, so that a tight limit on work can only lower the rate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally([u64; Outcome::ALL.len()]);

impl Tally {
    /// How many trials had this outcome.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.0[outcome as usize]
    }

    /// How many trials there were, the invalid ones too.
    pub fn trials(&self) -> u64 {
        self.0.iter().sum()
    }

    /// How many trials were not invalid.
    pub fn valid(&self) -> u64 {
        self.trials() - self.count(Outcome::Invalid)
    }

    /// The share of the valid trials that were reached; `None` if there are none.
    pub fn success(&self) -> Option<Rate> {
        Score { reached: self.count(Outcome::Reached), valid: self.valid() }.rate()
    }

    /// Whether [`Tally::success`] is at least this share, from 0 to 1. With no valid trial it is not.
    pub fn meets(&self, share: f64) -> bool {
        self.success().is_some_and(|rate| rate.share >= share)
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        self.0[outcome as usize] += 1;
    }
}
