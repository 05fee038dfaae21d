//! What not knowing the ground cost one party.

use super::distribution::Distribution;
use crate::Outcome;
use crate::batch::Driven;

#[derive(Clone, Debug)]
pub(super) struct Replanning {
    /// Of every trial that was driven.
    pub replans: Distribution,
    /// Of the driven trials that have an excess.
    pub excess: Distribution,
    pub turned_back: u64,
    pub informed_reached: u64,
}

impl Replanning {
    pub fn new(most_exact: usize) -> Self {
        let none = Distribution::new(most_exact);
        Self { replans: none.clone(), excess: none, turned_back: 0, informed_reached: 0 }
    }

    pub fn add(&mut self, driven: &Driven) {
        self.replans.add(driven.replans as f64);
        if let Some(excess) = driven.excess {
            self.excess.add(excess);
        }
        self.turned_back += u64::from(driven.turned_back);
        self.informed_reached += u64::from(driven.informed_outcome == Outcome::Reached);
    }
}
