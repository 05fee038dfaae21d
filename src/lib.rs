//! Terrain-aware robot navigation: can this robot get there, by which way, and if not, why not?
//!
//! A [`Terrain`] and a [`Robot`] make a [`NavMesh`]. An [`Agent`] plans a [`Trip`] on it, and answers with
//! a [`Report`]. A trip that fails is an [`Outcome`]; an [`Error`] means that it could not be asked.
//!
//! ```
//! use hillwise::{Agent, Cell, NavMesh, Outcome, Robot, Terrain, Trip};
//!
//! // A slope that rises 6 m in every 10 m to the east: too steep for Spot to take head on.
//! let terrain = Terrain::from_fn(9, 9, [10.0, 10.0], |cell| 6.0 * f64::from(cell.col))?;
//! let mesh = NavMesh::builder(&terrain, &Robot::bundled("spot")?).build()?;
//! let report = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 4), Cell::new(8, 4)))?;
//! assert_eq!(report.outcome, Outcome::Reached);
//! assert!(report.route.max_climb_deg < 24.0); // it zigzags
//! # Ok::<(), hillwise::Error>(())
//! ```

#![cfg_attr(
    not(feature = "cli"),
    allow(unused, reason = "some items serve only modules that other features gate")
)]

mod agent;
mod base;
#[cfg(feature = "batch")]
pub mod batch;
#[cfg(feature = "cli")]
mod cli;
pub mod courier;
mod drive;
#[cfg(feature = "cli")]
pub mod embed;
mod export;
#[cfg(feature = "fit")]
pub mod fit;
#[cfg(feature = "flags")]
pub mod flags;
pub mod fleet;
mod import;
mod io;
mod model;
mod navmesh;
mod network;
#[cfg(feature = "render")]
mod render;
mod robot;
mod route;
mod search;
#[cfg(any(feature = "sqlite", feature = "postgres"))]
pub mod store;
mod terrain;
#[cfg(feature = "cli")]
mod viewer;
#[cfg(test)]
mod worlds;

pub use agent::{
    Activity, Agent, Atlas, AtlasBuilder, Attempt, Autopilot, Change, Comparison, CostMap, Entry, Finish,
    Handoff, Navigator, Needs, NetworkReport, OptionKind, OptionSpec, OptionValue, Order, Outcome, Reach,
    Remedy, Report, Siting, SitingReport, Trip, TripOptions, Unserved, Waypoint,
};
pub use base::error::{Error, ErrorKind, Result};
pub use base::names::printable;
pub use base::{Cancel, Cause, Cell, Limits, Point, Pose, Position};
#[cfg(feature = "cli")]
pub use cli::run_program;
pub use drive::{Drive, DriveReport, Intention};
#[cfg(feature = "images")]
pub use export::world::World;
pub use import::{
    ByteOrder, FirstRow, HeightEncoding, HeightUnit, LargeMap, SurfacePreset, TerrainOptions, UnknownCells,
    UpAxis, Window,
};
pub use model::{Charge, Moves};
pub use navmesh::{NavMesh, NavMeshBuilder, Objective, graph};
pub use network::{Edges, Network};
#[cfg(feature = "render")]
pub use render::{Animation, Picture, ProfileAxis};
pub use robot::{Margin, Robot, RobotBuilder, Setting};
pub use route::{Failure, Itinerary, Mission, Route, RoutePoint, Site, Smoothing, Stop};
pub use search::kinematic::Resolution;
pub use search::{Algorithm, Heuristic};
pub use terrain::{Generator, LayerKind, Patch, Resource, ResourceKind, Terrain, Work};
pub use {nalgebra, petgraph};

#[cfg(all(doctest, feature = "images"))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/driving.md")]
struct Driving;
