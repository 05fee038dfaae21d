//! Each party's costs against one party's, over the trips that both finished. A weak party then narrows only its own pair.

use super::costs::MEASURES;
use crate::batch::Trial;
use crate::{Objective, Outcome};

/// The reference is known only at the end, so sums are kept for every party that may be it. Of more parties than this,
/// only some may.
const MOST_CANDIDATES: usize = 32;

/// By [`MEASURES`]; NaN where there is none.
type Costs = [f64; MEASURES.len()];

#[derive(Clone, Debug)]
pub(crate) struct CostPairs {
    parties: usize,
    /// Every so many parties, counted from the last, one is a candidate.
    stride: usize,
    /// By candidate, then by party.
    pairs: Vec<Vec<Pair>>,
    /// The terrain and trip at hand, who has finished it so far, and the candidates among those.
    trip: (usize, u64),
    finishers: Vec<(usize, Costs)>,
    candidates: Vec<(usize, Costs)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub trips: u64,
    /// The party's, and the reference's.
    sums: [Costs; 2],
}

impl Pair {
    /// The party's mean, and the reference's.
    pub fn means(&self, measure: Objective) -> Option<[f64; 2]> {
        let index = MEASURES.iter().position(|&known| known == measure)?;
        Some(self.sums.map(|sums| sums[index] / self.trips as f64)).filter(|means| !means[0].is_nan())
    }
}

impl CostPairs {
    pub(super) fn new(parties: usize) -> Self {
        let stride = parties.div_ceil(MOST_CANDIDATES).max(1);
        let pairs = vec![vec![Pair::default(); parties]; parties.div_ceil(stride)];
        Self { parties, stride, pairs, trip: (0, 0), finishers: Vec::new(), candidates: Vec::new() }
    }

    /// `has_battery` says whether its robot's energy means anything.
    pub(super) fn add(&mut self, trial: &Trial, has_battery: bool) {
        if trial.outcome != Outcome::Reached {
            return;
        }
        if std::mem::replace(&mut self.trip, (trial.terrain, trial.trip)) != self.trip {
            self.finishers.clear();
            self.candidates.clear();
        }
        let cost = |measure| trial.cost(measure).filter(|_| has_battery || measure != Objective::Energy);
        let own = MEASURES.map(|measure| cost(measure).unwrap_or(f64::NAN));
        let mut count = |candidate: usize, party: usize, costs: [Costs; 2]| {
            let pair = &mut self.pairs[candidate][party];
            pair.trips += 1;
            pair.sums
                .as_flattened_mut()
                .iter_mut()
                .zip(costs.as_flattened())
                .for_each(|(sum, cost)| *sum += cost);
        };
        for &(candidate, other) in &self.candidates {
            count(candidate, trial.party, [own, other]);
        }
        self.finishers.push((trial.party, own));
        let from_last = self.parties - 1 - trial.party;
        if from_last.is_multiple_of(self.stride) {
            for &(party, other) in &self.finishers {
                count(from_last / self.stride, party, [other, own]);
            }
            self.candidates.push((from_last / self.stride, own));
        }
    }

    /// The first of the candidates that finished the most trips, and each party's pair with it. `None` with one party,
    /// or if none of them finished any.
    pub(super) fn best(&self) -> Option<(usize, &[Pair])> {
        let all = self
            .pairs
            .iter()
            .enumerate()
            .map(|(at, pairs)| (self.parties - 1 - at * self.stride, &pairs[..]));
        all.max_by_key(|(party, pairs)| pairs[*party].trips)
            .filter(|(party, pairs)| self.parties > 1 && pairs[*party].trips > 0)
    }
}
