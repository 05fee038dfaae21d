//! What every module needs: errors, units, cells and points, and the limits that stop work.

mod algebra;
mod budget;
mod cause;
pub(crate) mod error;
mod feature;
mod memory;
pub(crate) mod names;
pub(crate) mod pages;
pub(crate) mod parallel;
mod position;
mod simd;
pub(crate) mod units;
mod weight;

pub(crate) use budget::Budget;
pub use budget::{Cancel, Limits};
pub use cause::Cause;
pub(crate) use cause::Violation;
pub(crate) use feature::with_feature;
pub(crate) use memory::available_bytes;
pub use position::{Cell, Point, Pose, Position};
pub(crate) use simd::dispatch;
#[cfg(test)]
pub(crate) use simd::levels;
pub(crate) use weight::check_weight;
