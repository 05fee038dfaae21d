//! Trials in which the robot does not know the true ground, and learns it as it goes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Experiment, Map, Parties, TerrainSource};
use crate::{Agent, Drive, Error, NavMesh, Result, Terrain, Trip};

/// What the robot knows and sees in each trial of an [`Experiment`], whose terrains are then the true ground.
/// Each value is as in a [`Drive`].
///
/// ```
/// use hillwise::Generator;
/// use hillwise::batch::{Driving, Experiment, Study};
///
/// let experiment = Experiment::new().generated("hills", Generator::new(24, 24)).random_trips(3);
/// Study::new(&experiment.driving(Driving::new().sense_m(20.0)))?.run().for_each(|trial| {
///     assert!(trial.driven.is_some_and(|driven| driven.excess > Some(-1e-6)));
///     Ok::<(), hillwise::Error>(())
/// })?;
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Driving {
    #[serde(skip)]
    pub(crate) belief: Option<Arc<dyn TerrainSource>>,
    sense_m: Option<f64>,
    turns_back: bool,
}

/// A way to drive, with its believed map open.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    driving: Driving,
    pub belief: Option<Terrain>,
}

impl Driving {
    /// A key that is among the settings of every study that drives.
    pub(super) const KEY: &str = "drive.turn_back";

    /// A robot that knows nothing, and sees ten cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// The map that it sets out with. Every terrain must have the same cells.
    pub fn believing(self, map: &Terrain) -> Self {
        Self { belief: Some(Arc::new(Map::from(map.clone()))), ..self }
    }

    /// How far it sees.
    pub fn sense_m(self, sense_m: f64) -> Self {
        Self { sense_m: Some(sense_m), ..self }
    }

    /// Has it turn back while it can still get home.
    pub fn turning_back(self) -> Self {
        Self { turns_back: true, ..self }
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = (String, String)> {
        let sense = self.sense_m.map(|sense_m| ("drive.sense_m".to_owned(), sense_m.to_string()));
        sense.into_iter().chain([(Self::KEY.to_owned(), self.turns_back.to_string())])
    }
}

impl Driver {
    /// `None` if the experiment only plans.
    pub fn of(experiment: &Experiment) -> Result<Option<Self>> {
        let Some(driving) = experiment.driving.clone() else { return Ok(None) };
        if experiment.uncertainty.is_some() {
            return Err(Error::input("uncertainty tests a fixed plan, and a robot that replans has none")
                .fix("Leave out the uncertainty, or --drive."));
        }
        if experiment.trips.scenarios().is_some() {
            return Err(Error::input("published lengths are for a robot that knows the map")
                .fix("Leave out --drive, or give the trips with --pairs or --random."));
        }
        let belief = match driving.belief.as_ref().map(|source| source.open(experiment)).transpose()? {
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
                let driven = agent.drive(&self.drive(parties.terms.trip(party.algorithm, [cell; 2])))?;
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
