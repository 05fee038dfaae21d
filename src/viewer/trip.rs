//! A request's trip.

use std::time::Duration;

use serde::Deserialize;

use super::answer::{Refusal, Reply, check_count};
use crate::{Cancel, Finish, Limits, Order, Position, Smoothing, Trip};

const MOST_WAYPOINTS: usize = 100;
const LONGEST_S: f64 = 600.0;

/// As a request has it. A key that is null has its default.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TripKeys {
    from: Option<String>,
    to: Option<String>,
    via: Option<Vec<String>>,
    any_order: Option<bool>,
    #[serde(rename = "return")]
    returns: Option<bool>,
    smooth: Option<bool>,
    pub algorithm: Option<String>,
    pub objective: Option<String>,
    pub charge: Option<String>,
    pub time_limit_s: Option<f64>,
}

impl TripKeys {
    pub fn ends(&self) -> Reply<[Position; 2]> {
        let end = |text: &Option<String>, role: &str, key: &str| match text {
            Some(text) => Ok(text.parse()?),
            None => Err(Refusal::bad(format!("the trip has no {role}. Give `{key}` in `trip`."))),
        };
        Ok([end(&self.from, "start", "from")?, end(&self.to, "goal", "to")?])
    }

    pub fn via(&self) -> Reply<Vec<Position>> {
        let via = self.via.as_deref().unwrap_or_default();
        check_count("waypoints", via.len(), MOST_WAYPOINTS)?;
        via.iter().map(|text| Ok(text.parse()?)).collect()
    }

    /// With no waypoints, there is no order to choose.
    pub fn is_any_order(&self) -> bool {
        self.any_order == Some(true) && self.via.as_ref().is_some_and(|via| !via.is_empty())
    }

    pub fn returns(&self) -> bool {
        self.returns == Some(true)
    }

    pub fn is_smooth(&self) -> bool {
        self.smooth == Some(true)
    }

    pub fn limits(&self, cancel: &Cancel) -> Reply<Limits> {
        limits(self.time_limit_s, cancel)
    }

    /// The trip from cell to cell.
    pub fn unsmoothed(&self, cancel: &Cancel) -> Reply<Trip> {
        let [from, to] = self.ends()?;
        let trip = (self.via()?.into_iter().fold(Trip::new(from, to), Trip::via))
            .order(if self.is_any_order() { Order::Any } else { Order::Given })
            .finish(if self.returns() { Finish::AtStart } else { Finish::AtGoal })
            .algorithm(self.algorithm.as_deref().map(str::parse).transpose()?.unwrap_or_default())
            .charge(self.charge.as_deref().map(str::parse).transpose()?.unwrap_or_default())
            .limits(self.limits(cancel)?);
        Ok(self.objective.as_deref().map(str::parse).transpose()?.into_iter().fold(trip, Trip::objective))
    }

    /// The trip as `hillwise plan` asks it.
    pub fn to_plan(&self, cancel: &Cancel) -> Reply<Trip> {
        let trip = self.unsmoothed(cancel)?.explained();
        Ok(if self.is_smooth() { trip.smoothed(Smoothing::new()) } else { trip })
    }
}

pub(super) fn limits(time_limit_s: Option<f64>, cancel: &Cancel) -> Reply<Limits> {
    let limits = Limits::new().cancel(cancel);
    match time_limit_s {
        None => Ok(limits),
        Some(time_s) if (0.0..=LONGEST_S).contains(&time_s) => {
            Ok(limits.time(Duration::from_secs_f64(time_s)))
        }
        Some(time_s) => {
            Err(Refusal::bad(format!("time_limit_s is {time_s:?}. Give seconds from 0 to {LONGEST_S}.")))
        }
    }
}
