//! Whether a trial bears out a published length.

use serde::{Deserialize, Serialize};

use super::Trial;
use crate::Outcome;

/// The least length of a trip by 8 moves on a typed map, in cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Published {
    pub length: f64,
    pub tolerance: f64,
}

impl Published {
    /// `None` if the battery or a limit ended the trial, which says nothing of the length.
    pub(super) fn matches(self, trial: &Trial) -> Option<bool> {
        match trial.outcome {
            Outcome::Exhausted | Outcome::Undecided => None,
            Outcome::Reached => trial.totals.map(|it| (it.distance_m - self.length).abs() <= self.tolerance),
            _ => Some(false),
        }
    }
}
