//! Runs a trial as a drive.

use super::{Driving, Experiment, Map, Parties};
use crate::{Agent, Drive, Error, NavMesh, Result, Terrain, Trip, TripOptions};

/// A way to drive, with its believed map open.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    driving: Driving,
    pub belief: Option<Terrain>,
}

impl Driver {
    /// `None` if the experiment only plans.
    pub fn of(experiment: &Experiment) -> Result<Option<Self>> {
        let Some(driving) = experiment.driving.clone() else { return Ok(None) };
        if experiment.uncertainty.is_some() {
            return Err(Error::input("uncertainty tests a fixed plan, and a robot that replans has none")
                .fix("Leave out the uncertainty, or ‹drive›."));
        }
        if experiment.trips.scenarios().is_some() {
            return Err(Error::input("published lengths are for a robot that knows the map")
                .fix("Leave out ‹drive›, or give the trips with ‹trips.pairs› or ‹trips.random›."));
        }
        let belief =
            match driving.belief.as_ref().map(|source| source.open(&experiment.map_reading())).transpose()? {
                Some(Map::Terrain(terrain)) => Some(*terrain),
                Some(Map::Network(_)) => {
                    return Err(Error::input("the believed map is an edge list").fix("Give a terrain."));
                }
                None => None,
            };
        Ok(Some(Self { driving, belief }))
    }

    pub fn drive(&self, trip: Trip) -> Drive {
        let drive = self.belief.iter().fold(Drive::new(trip), Drive::believing);
        let drive = self.driving.sense_m.into_iter().fold(drive, Drive::sense_m);
        if self.driving.turns_back { drive.turning_back() } else { drive }
    }

    /// Refuses what every drive of some party on a terrain would, by asking for a trip that goes nowhere.
    /// Gives a warning if a robot must see further than was asked.
    pub fn check(
        &self,
        experiment: &Experiment,
        parties: &Parties,
        truth: &Terrain,
    ) -> Result<Option<String>> {
        let Some(cell) = truth.cells().find(|&cell| truth.height_m(cell).is_some()) else { return Ok(None) };
        let mut most_m = 0.0_f64;
        for (index, robot) in parties.variants.iter().enumerate() {
            let mut agent = Agent::new(&NavMesh::builder(truth, robot).moves(experiment.moves).build()?);
            for (party, _) in parties.list.iter().zip(&parties.variant_of).filter(|&(_, &own)| own == index) {
                let options = TripOptions {
                    via: Vec::new(),
                    waypoints: Vec::new(),
                    or_to: Vec::new(),
                    ..parties.options.of(party.algorithm)
                };
                let driven = agent.drive(&self.drive(Trip::new(cell, cell).options(options)))?;
                most_m = most_m.max(driven.sense_m);
            }
        }
        Ok(self.driving.sense_m.filter(|&asked_m| asked_m < most_m).map(|asked_m| {
            format!(
                "the range of {asked_m} m was raised to as much as {most_m:.2} m, the least that shows a robot \
                 whether its next move is safe."
            )
        }))
    }
}
