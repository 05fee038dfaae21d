//! What the readers of route files share.

use crate::{Error, Itinerary, Outcome, ResourceKind, Result};

/// A route, and the line of each of its points.
pub(crate) type Read = (Itinerary, Vec<usize>);

/// The outcome of a trip that failed, if a file's text names one.
pub(crate) fn failed_as(outcome: &str) -> Option<&'static str> {
    outcome.parse().ok().filter(|&outcome| outcome != Outcome::Reached).map(Outcome::name)
}

/// The most energy to take at a point with this `stop_kind` and `stop_gained_wh`, if it is a stop.
pub(crate) fn stop_wh(kind: &str, gained_wh: Option<f64>) -> Result<Option<f64>> {
    match kind.to_lowercase().as_str() {
        "" => Ok(gained_wh),
        name if ResourceKind::NAMES.contains(&name) => Ok(gained_wh.or(Some(f64::INFINITY))),
        other => Err(Error::input(format!("stop_kind is `{other:.40}`"))
            .fix("Write charger or pickup, or leave it empty for no stop.")),
    }
}
