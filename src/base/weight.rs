//! The range of a weight, on a map's surface or on a graph's edge.

use crate::{Error, Result};

/// Sums of larger weights would swallow the smaller ones.
const MOST_WEIGHT: f64 = 1e12;

pub(crate) fn check_weight(what: impl std::fmt::Display, weight: f64) -> Result<()> {
    if weight.abs() <= MOST_WEIGHT {
        return Ok(());
    }
    Err(Error::input(format!("the weight of `{what}` is {weight:e}, but must be within ±{MOST_WEIGHT:e}"))
        .fix("Give a smaller number."))
}
