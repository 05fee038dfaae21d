//! Many trials: an experiment, its rows, and their statistics.
//!
//! A *party* is one robot with one algorithm or planner under test, and one value of each sweep. A *trial* is one party
//! on one trip. Trials are numbered by terrain, then by trip, then by party, and always come in that order.

mod cache;
pub(crate) mod columns;
mod digest;
mod driver;
mod driving;
mod exemptions;
mod experiment;
pub(crate) mod file;
mod hashed;
mod manifest;
mod network;
mod parties;
mod planner_pool;
#[cfg(feature = "cli")]
pub(crate) mod portable;
mod prepared_map;
mod published;
mod queue;
mod random;
#[cfg(feature = "cli")]
pub(crate) mod resident;
pub(crate) mod rows;
mod run;
mod settings;
mod shard;
mod source;
mod study;
pub(crate) mod summary;
mod sweep;
mod trial;
mod trial_options;
mod trips;
mod trips_csv;
mod uncertainty;
pub(crate) mod under_test;

pub use rows::RowFile;

pub(crate) use digest::Digest;
pub use driving::Driving;
pub use experiment::{Delivery, Experiment};
pub(crate) use manifest::Relief;
pub use manifest::{Input, Manifest, Party, TerrainNote};
pub(crate) use parties::Parties;
pub(crate) use published::Published;
pub use run::{Ending, Run};
pub use shard::Shard;
pub(crate) use source::{End, Map, TerrainSource, TripSource};
pub use study::Study;
pub use summary::{Rate, Summary, Tally};
pub use sweep::Sweep;
pub use trial::{Driven, Drives, Totals, Trial};
pub use uncertainty::Uncertainty;
pub use under_test::{Answer, Planner, Program, RouteFile, Task};
