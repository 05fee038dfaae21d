//! Searches between cells of a navmesh, with no stamina.

mod best_first;
mod buckets;
pub(crate) mod field;
mod flood;
mod halt;
mod headed;
pub(crate) mod jump;
pub(crate) mod kernel;
pub(crate) mod labels;
pub(crate) mod layout;
pub(crate) mod memory;
mod order;
pub(crate) mod plain;
pub(crate) mod poses;
pub(crate) mod priced;
pub(crate) mod query;
pub(crate) mod scale;
mod tiles;
mod turn_kernel;
mod vector_heuristic;
mod vector_rates;
mod vector_steps;
