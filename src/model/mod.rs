//! Every rule of `docs/model.md`, each written once: a step, a stop and stamina.

mod clearance;
pub(crate) mod footprint;
mod ledge;
mod moves;
mod rules;
mod source;
mod stamina;

pub(crate) use moves::Direction;
pub use moves::Moves;
pub(crate) use rules::{Rules, Step, cut_into_steps};
pub(crate) use stamina::{EnergyProfile, refill_wh, seconds_per_wh};
