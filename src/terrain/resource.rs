//! Chargers and pickups: the places where a robot regains stamina.

use serde::{Deserialize, Serialize};

use super::Work;
use crate::{Cell, Error, Result};

/// What a [`Resource`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ResourceKind {
    /// Fills the battery, any number of times.
    #[non_exhaustive]
    Charger {
        /// Net of the robot's idle draw. With none, charging takes no time.
        power_w: Option<f64>,
    },
    /// Gives its energy once; what does not fit is lost.
    #[non_exhaustive]
    Pickup {
        /// The energy that it holds.
        energy_wh: f64,
    },
    /// Work at a waypoint. Only a [`Stop`](crate::Stop) has this kind: no terrain does.
    Work(Work),
}

impl ResourceKind {
    /// The [`name`](Self::name) of each kind that a terrain may have.
    pub(crate) const NAMES: [&str; 2] = ["charger", "pickup"];

    /// The key that says how much it gives, in files and results, and the value of that key.
    pub fn amount(&self) -> (&'static str, Option<f64>) {
        match *self {
            Self::Charger { power_w } => ("power_w", power_w),
            Self::Pickup { energy_wh } => ("energy_wh", Some(energy_wh)),
            Self::Work(work) => ("work_w", Some(work.work_w)),
        }
    }

    /// `charger`, `pickup` or `work`, as in files and results.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Charger { .. } => "charger",
            Self::Pickup { .. } => "pickup",
            Self::Work(_) => "work",
        }
    }
}

/// A charger or a pickup on one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    /// Where it is.
    pub cell: Cell,
    /// What it gives.
    pub kind: ResourceKind,
    /// What results call it.
    pub name: Option<String>,
}

impl Resource {
    /// A charger. With no power given, charging takes no time.
    pub fn charger(cell: Cell, power_w: Option<f64>) -> Self {
        Self { cell, kind: ResourceKind::Charger { power_w }, name: None }
    }

    /// A one-time pickup.
    pub fn pickup(cell: Cell, energy_wh: f64) -> Self {
        Self { cell, kind: ResourceKind::Pickup { energy_wh }, name: None }
    }

    /// Gives it a name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    pub(crate) fn check_amount(&self) -> Result<()> {
        if let ResourceKind::Work(_) = self.kind {
            return Err(
                Error::input("work is no part of a terrain").fix("Give it to a waypoint of the trip.")
            );
        }
        let (key, Some(amount)) = self.kind.amount() else { return Ok(()) };
        if (1e-9..=1e12).contains(&amount) {
            return Ok(());
        }
        Err(Error::input(format!("{key} is {amount}, but must be above 0 and at most 1e12"))
            .fix(format!("Give what the {} really delivers.", self.kind.name()))
            .for_key(key))
    }
}
