//! Every rule of `docs/model.md`, each written once: a step, a turn, a stop and stamina.

mod cell_costs;
mod clearance;
pub(crate) mod effort;
pub(crate) mod footprint;
mod heading;
mod ledge;
mod moves;
mod rules;
mod source;
pub(crate) mod stairs;
mod stamina;
mod state;
mod stop;
pub(crate) mod turn;

pub(crate) use cell_costs::CellCosts;
pub(crate) use effort::{Effort, Lift, Losses, Rate, StepMeasures, Traction};
pub(crate) use heading::{GridPose, Heading, Headings};
pub(crate) use moves::Direction;
pub use moves::Moves;
pub(crate) use rules::{Rules, Step, cut_into_steps};
pub(crate) use stamina::EnergyProfile;
pub(crate) use state::{State, is_before};
pub use stop::Charge;
pub(crate) use stop::{Refill, StopEffect};
pub(crate) use turn::Turn;
