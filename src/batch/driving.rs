//! Trials in which the robot does not know the true ground, and learns it as it goes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Manifest, Map, TerrainSource};
use crate::Terrain;

/// What the robot knows and sees in each trial of an [`Experiment`](super::Experiment), whose
/// terrains are then the true ground.
/// Each value is as in a [`Drive`](crate::Drive).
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
    pub(crate) sense_m: Option<f64>,
    pub(crate) turns_back: bool,
}

impl Driving {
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
        sense.into_iter().chain([(Manifest::DRIVEN_KEY.to_owned(), self.turns_back.to_string())])
    }
}
