//! A planner's answer as a line of JSON: a route as `plan --json` has it, with the keys that say what it answers.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Answer, Nonsense};
use crate::import::route::json;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Reply {
    trial: Option<u64>,
    pub trip: Option<u64>,
    pub terrain: Option<String>,
    pub robot: Option<String>,
    pub plan_ms: Option<f64>,
    error: Option<String>,
    #[serde(default, deserialize_with = "is_given")]
    path: Option<bool>,
}

/// Tells a null from a key that is missing.
fn is_given<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<bool>, D::Error> {
    Option::<IgnoredAny>::deserialize(value).map(|given| Some(given.is_some()))
}

impl Reply {
    pub fn parse(line: &str) -> Result<Self, Nonsense> {
        let shown = line.trim();
        if !shown.starts_with('{') {
            return Err(Nonsense(format!("`{shown:.60}` is not an object in JSON")));
        }
        let reply: Self =
            serde_json::from_str(line).map_err(|error| Nonsense(format!("in `{shown:.60}`: {error}")))?;
        match reply.plan_ms {
            Some(plan_ms) if plan_ms < 0.0 => Err(Nonsense(format!("its plan_ms is {plan_ms}"))),
            _ => Ok(reply),
        }
    }

    pub fn check_is_for(&self, trial: u64) -> Result<(), Nonsense> {
        match self.trial {
            Some(own) if own == trial => Ok(()),
            Some(own) => Err(Nonsense(format!("it is for trial {own}, not {trial}"))),
            None => Err(Nonsense("it does not repeat the request's `trial`".to_owned())),
        }
    }

    /// `line` is the one that it was parsed from.
    pub fn route(self, line: &str) -> Answer {
        match (self.error, self.path) {
            (Some(error), _) => Err(error.into()),
            (None, Some(true)) => match json::read(line) {
                Ok((itinerary, _)) => Ok(Some(itinerary).filter(|it| !it.points.is_empty())),
                Err(error) => Err(Nonsense(error.unplaced().to_string()).into()),
            },
            (None, Some(false)) => Ok(None),
            (None, None) => Err(Nonsense("it has neither a `path` nor an `error`".to_owned()).into()),
        }
    }
}
