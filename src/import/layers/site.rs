//! A place or a resource, as a file gives it.

use crate::{Cell, Error, Position, Resource, Result};

pub(super) struct Site {
    /// `None` if the terrain's projection cannot place it.
    pub at: Option<Position>,
    pub role: Use,
}

pub(super) enum Use {
    Place(String),
    /// A resource whose cell is yet to be found.
    Resource(Resource),
}

impl Use {
    pub fn resource(
        kind: &str,
        name: Option<String>,
        [power_w, energy_wh]: [Option<f64>; 2],
    ) -> Result<Self> {
        let (kind, cell) = (kind.trim().to_lowercase(), Cell::new(0, 0));
        let foreign = |key: &str, rule: &str| {
            Err(Error::input(format!("a {kind} has no {key}"))
                .fix(format!("Leave it out. {rule}"))
                .for_key(key))
        };
        let resource = match (kind.as_str(), power_w, energy_wh) {
            ("charger", _, None) => Resource::charger(cell, power_w),
            ("charger", ..) => {
                return foreign("energy_wh", "It fills the battery, at the rate of `power_w`.");
            }
            ("pickup", None, Some(energy_wh)) => Resource::pickup(cell, energy_wh),
            ("pickup", _, Some(_)) => return foreign("power_w", "It gives its `energy_wh` at once."),
            ("pickup", ..) => {
                return Err(
                    Error::input("this pickup has no energy_wh").fix("Give the watt-hours that it holds.")
                );
            }
            (other, ..) => {
                let error = Error::input(format!("there is no kind of resource `{other:.40}`"));
                return Err(error.suggest(other, ["charger", "pickup"]).for_key("kind"));
            }
        };
        Ok(Self::Resource(Resource { name, ..resource }))
    }

    pub(crate) fn title(&self) -> String {
        match self {
            Self::Place(name) => format!("the place `{name}`"),
            Self::Resource(Resource { kind, name: Some(name), .. }) => {
                format!("the {} `{name}`", kind.name())
            }
            Self::Resource(Resource { kind, .. }) => format!("the {}", kind.name()),
        }
    }
}
