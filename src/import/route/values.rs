//! What the readers of route files share.

use crate::route::itinerary::Listed;
use crate::{Error, Itinerary, Outcome, ResourceKind, Result, Work};

/// A route, and the line of each of its points.
pub(crate) type Read = (Itinerary, Vec<usize>);

/// The outcome of a trip that failed, if a file's text names one.
pub(crate) fn failed_as(outcome: &str) -> Option<&'static str> {
    outcome.parse().ok().filter(|&outcome| outcome != Outcome::Reached).map(Outcome::name)
}

/// A point's values that describe a stop, in a table or a map's file.
#[derive(Clone, Default)]
pub(crate) struct StopValues {
    pub kind: String,
    pub name: Option<String>,
    /// For each of [`StopValues::NUMBERS`].
    pub numbers: [Option<f64>; 5],
}

impl StopValues {
    pub const NUMBERS: [&str; 5] =
        ["stop_gained_wh", "stop_time_s", "stop_work_w", "stop_payload_kg", "stop_heading_deg"];

    /// The stop, if there is one.
    pub fn listed(&self) -> Result<Option<Listed>> {
        let [gained_wh, work @ ..] = self.numbers;
        match self.kind.to_lowercase().as_str() {
            "work" => Ok(Some(Listed::Work(Work::checked(work)?, self.name.clone()))),
            _ if work[1..] != [None; 3] => {
                Err(Error::input("this point has the values of work, but that is not its kind of stop")
                    .fix("Give it the kind `work`."))
            }
            "" => Ok(gained_wh.map(Listed::Refill)),
            name if ResourceKind::NAMES.contains(&name) => {
                Ok(Some(Listed::Refill(gained_wh.unwrap_or(f64::INFINITY))))
            }
            other => Err(Error::input(format!("stop_kind is `{other:.40}`"))
                .fix("Write charger, pickup or work, or leave it empty for no stop.")),
        }
    }
}
