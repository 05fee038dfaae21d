//! One row of a study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Algorithm, Cause, Cell, Objective, Outcome};

/// What one party made of one trip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The trial's place in the whole experiment, from 0, whatever the shard.
    pub number: u64,
    /// An index into [`Manifest::terrains`](super::Manifest::terrains).
    pub terrain: usize,
    /// The trip's place among those of its terrain, from 0.
    pub trip: u64,
    /// An index into [`Manifest::parties`](super::Manifest::parties).
    pub party: usize,
    /// The column and row of the start, which may be off the map; `None` if it could not be read.
    pub from: Option<[i64; 2]>,
    /// The column and row of the goal, which may be off the map; `None` if it could not be read.
    pub to: Option<[i64; 2]>,
    /// On an edge list, the names of the two in place of those. One that could not be read is empty.
    pub nodes: Option<[String; 2]>,
    /// The horizontal distance between the two; `None` if the trip is invalid, or on an edge list.
    pub span_m: Option<f64>,
    /// The algorithm that ran, which is never `Auto`; `None` if the trip is invalid, or for a planner under test.
    pub algorithm_used: Option<Algorithm>,
    /// How it ended.
    pub outcome: Outcome,
    /// As [`Report::proved`](crate::Report::proved).
    pub proved: bool,
    /// What stopped it.
    pub cause: Option<Cause>,
    /// Why it failed or is invalid, in plain words; empty if it was reached.
    pub reason: String,
    /// Where the robot could not go on.
    pub stopped_at: Option<Cell>,
    /// Of the route, or of the part that can be driven; `None` if the trip is invalid, on an edge list, or if a planner
    /// under test gave no route.
    pub totals: Option<Totals>,
    /// The route's [cost](Objective::Cost), in a study that has weights or minimises them.
    pub weighted_cost: Option<f64>,
    /// The least length, as the trip's scenario gives it.
    pub published_length: Option<f64>,
    /// Whether the route has that length; `None` if the length does not apply, or the battery or a limit
    /// ended the trial.
    pub matches_published: Option<bool>,
    /// As [`Report::optimality_gap`](crate::Report::optimality_gap).
    pub optimality_gap: Option<f64>,
    /// As [`Needs::capacity_wh`](crate::Needs::capacity_wh), if the experiment asks for needs.
    pub needs_capacity_wh: Option<f64>,
    /// How a reached plan fared under uncertainty, if the experiment has any.
    pub drives: Option<Drives>,
    /// In a study that is [driven](super::Experiment::driving), how a valid trial compares.
    pub driven: Option<Driven>,
    /// Cells or labels taken from queues.
    pub expanded: u64,
    /// The time that planning took. It alone differs from run to run. It is NaN for a file of routes that gives none.
    pub plan_ms: f64,
}

/// The figures of a [`Route`](crate::Route).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// Length along the slope.
    pub distance_m: f64,
    /// Driving and charging.
    pub time_s: f64,
    /// The expected energy.
    pub energy_wh: f64,
    /// That energy with any relative margin.
    pub energy_upper_wh: f64,
    /// The sum of the steps that rise.
    pub ascent_m: f64,
    /// As [`Route::penalty`](crate::Route::penalty).
    pub penalty: f64,
    /// The least stamina; `None` for a robot with no limits.
    pub min_stamina_wh: Option<f64>,
    /// How many chargers and pickups were used.
    pub stops: u32,
}

impl Trial {
    /// The first trial of a study, invalid, with no ends and no reason.
    pub(crate) fn blank() -> Self {
        Self {
            number: 0,
            terrain: 0,
            trip: 0,
            party: 0,
            from: None,
            to: None,
            nodes: None,
            span_m: None,
            algorithm_used: None,
            outcome: Outcome::Invalid,
            proved: false,
            cause: None,
            reason: String::new(),
            stopped_at: None,
            totals: None,
            weighted_cost: None,
            published_length: None,
            matches_published: None,
            optimality_gap: None,
            needs_capacity_wh: None,
            drives: None,
            driven: None,
            expanded: 0,
            plan_ms: 0.0,
        }
    }

    /// The trial's energy, time, distance or weighted cost, if it has that.
    pub fn cost(&self, objective: Objective) -> Option<f64> {
        match objective {
            Objective::Energy => self.totals.map(|totals| totals.energy_wh),
            Objective::Time => self.totals.map(|totals| totals.time_s),
            Objective::Distance => self.totals.map(|totals| totals.distance_m),
            Objective::Cost => self.weighted_cost,
        }
    }
}

/// The figures of a [`DriveReport`](crate::DriveReport).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Driven {
    /// How many times the robot took another way than it had planned.
    pub replans: u64,
    /// Whether it gave up and went home.
    pub turned_back: bool,
    /// How the trip ends for a robot that knew everything.
    pub informed_outcome: Outcome,
    /// As [`DriveReport::excess`](crate::DriveReport::excess).
    pub excess: Option<f64>,
}

/// One plan, driven on variations of the truth.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drives {
    /// How many drives got to the goal.
    pub survived: u32,
    /// How many each cause stopped. No count is 0.
    pub stopped_by: BTreeMap<Cause, u32>,
}

impl Drives {
    /// How many drives there were.
    pub fn count(&self) -> u32 {
        self.survived + self.stopped_by.values().sum::<u32>()
    }
}
