//! The gravity on a map.

use super::{Body, Terrain};
use crate::{Error, Result};

pub(crate) const EARTH_GRAVITY_MPS2: f64 = 9.806_65;

impl Body {
    fn gravity_mps2(self) -> Option<f64> {
        match self {
            Self::Earth => Some(EARTH_GRAVITY_MPS2),
            Self::Moon => Some(1.62),
            Self::Mars => Some(3.71),
            Self::Other => None,
        }
    }
}

pub(crate) fn check_gravity(gravity_mps2: f64) -> Result<()> {
    if gravity_mps2 > 0.0 && gravity_mps2 <= 1000.0 {
        return Ok(());
    }
    Err(Error::input(format!("gravity_mps2 is {gravity_mps2}, but must be above 0 and at most 1000"))
        .fix("The Earth has 9.80665, Mars 3.71 and the Moon 1.62.")
        .for_key("gravity_mps2"))
}

impl Terrain {
    /// Sets gravity, in place of that of the map's body or of a robot's profile.
    ///
    /// # Errors
    /// If it is not above 0 and at most 1000.
    pub fn with_gravity_mps2(self, gravity_mps2: f64) -> Result<Self> {
        check_gravity(gravity_mps2)?;
        Ok(Self { gravity_mps2: Some(gravity_mps2), ..self })
    }

    /// The gravity that was set, or that of the body which the projection is of, or else the Earth's.
    /// A profile may replace that last default: see [`NavMesh::gravity_mps2`](crate::NavMesh::gravity_mps2).
    pub fn gravity_mps2(&self) -> f64 {
        self.stated_gravity_mps2().unwrap_or(EARTH_GRAVITY_MPS2)
    }

    /// The gravity that was set, or that of the body which the projection is of.
    pub(crate) fn stated_gravity_mps2(&self) -> Option<f64> {
        self.gravity_mps2.or_else(|| self.body()?.gravity_mps2())
    }

    /// The gravity for a robot whose profile names `profile_mps2`. A map of an unknown body must state its own.
    pub(crate) fn gravity_or(&self, profile_mps2: Option<f64>) -> Result<f64> {
        match self.stated_gravity_mps2() {
            None if self.body().is_some() => Err(Error::input(
                "the map is not of the Earth, the Moon or Mars, and its gravity is not given",
            )
            .fix("Give it in m/s² with ‹gravity_mps2›.")),
            stated => Ok(stated.or(profile_mps2).unwrap_or(EARTH_GRAVITY_MPS2)),
        }
    }

    fn body(&self) -> Option<Body> {
        self.grid.crs.as_ref()?.body()
    }
}
