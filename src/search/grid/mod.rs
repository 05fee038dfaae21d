//! Searches between cells of a navmesh, with no stamina.

pub(crate) mod best_first;
mod buckets;
pub(crate) mod flood;
pub(crate) mod headed;
pub(crate) mod jump;
pub(crate) mod kernel;
pub(crate) mod labels;
pub(crate) mod layout;
mod order;
pub(crate) mod plain;
pub(crate) mod poses;
pub(crate) mod priced;
pub(crate) mod query;
pub(crate) mod scale;
mod turn_kernel;
mod vector_heuristic;
mod vector_losses;
mod vector_rates;
