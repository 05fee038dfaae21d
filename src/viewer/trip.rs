//! A request's trip.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::answer::{Refusal, Reply, check_count};
use super::scene::Scene;
use crate::{Cancel, Limits, Mission, OptionValue, Position, Trip, TripOptions};

const MOST_WAYPOINTS: usize = 500;
const LONGEST_S: f64 = 600.0;

/// As a request has it. A key that is null has its default.
#[derive(Default, Deserialize)]
pub(super) struct TripKeys {
    from: Option<String>,
    to: Option<String>,
    pub time_limit_s: Option<f64>,
    #[serde(flatten)]
    options: BTreeMap<String, Option<OptionValue>>,
}

impl TripKeys {
    pub fn ends(&self) -> Reply<[Position; 2]> {
        let end = |text: &Option<String>, role: &str, key: &str| match text {
            Some(text) => Ok(text.parse()?),
            None => Err(Refusal::bad(format!("the trip has no {role}. Give `{key}` in `trip`."))),
        };
        Ok([end(&self.from, "start", "from")?, end(&self.to, "goal", "to")?])
    }

    pub fn options(&self) -> Reply<TripOptions> {
        let mut options = TripOptions::default();
        for (key, value) in self.options.iter().filter_map(|(key, value)| Some((key, value.as_ref()?))) {
            options.set(key, value)?;
        }
        check_count("waypoints", options.waypoint_count(), MOST_WAYPOINTS)?;
        // With no waypoints, there is no order to choose.
        options.any_order &= options.waypoint_count() > 0;
        Ok(options)
    }

    /// Its ends, its waypoints and their order.
    pub fn mission(&self) -> Reply<Mission> {
        let ([from, to], options, mut mission) = (self.ends()?, self.options()?, Mission::default());
        (mission.from, mission.to, mission.waypoints) = (Some(from), Some(to), options.sites().collect());
        (mission.returns, mission.any_order) = (options.returns, options.any_order);
        Ok(mission)
    }

    fn with(&self, options: TripOptions, cancel: &Cancel) -> Reply<Trip> {
        let [from, to] = self.ends()?;
        Ok(Trip::new(from, to).options(options).limits(self.limits(cancel)?))
    }

    pub fn unsmoothed_options(&self) -> Reply<TripOptions> {
        let mut options = self.options()?;
        (options.smooth, options.tension, options.spacing_m, options.clearance_m) = (false, None, None, None);
        Ok(options)
    }

    /// The trip from cell to cell.
    pub fn unsmoothed(&self, cancel: &Cancel) -> Reply<Trip> {
        self.with(self.unsmoothed_options()?, cancel)
    }

    /// What a picture of it is called.
    pub fn title(&self, Scene { map, profile, .. }: &Scene) -> Reply<String> {
        let ([from, to], options) = (self.ends()?, self.options()?);
        let via = match options.waypoint_count() {
            0 => String::new(),
            1 => " via a waypoint".to_owned(),
            count => format!(" via {count} waypoints"),
        };
        let back = if options.returns { " and back" } else { "" };
        // The picture itself gives the robot's own name.
        let robot = if profile.name == profile.robot.name() {
            String::new()
        } else {
            format!(", by {}", profile.name)
        };
        Ok(format!("{}: {from} to {to}{via}{back}{robot}", map.id))
    }

    /// The trip as `hillwise plan` asks it.
    pub fn to_plan(&self, cancel: &Cancel) -> Reply<Trip> {
        Ok(self.unexplained(cancel)?.explained())
    }

    pub fn unexplained(&self, cancel: &Cancel) -> Reply<Trip> {
        self.with(self.options()?, cancel)
    }

    pub fn limits(&self, cancel: &Cancel) -> Reply<Limits> {
        limits(self.time_limit_s, cancel)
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
