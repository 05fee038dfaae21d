//! What every module needs: errors, units, cells and points, and the limits that stop work.

mod algebra;
mod budget;
mod cause;
pub(crate) mod error;
mod memory;
pub(crate) mod names;
pub(crate) mod pages;
pub(crate) mod parallel;
mod position;
pub(crate) mod units;

pub(crate) use budget::Budget;
pub use budget::{Cancel, Limits};
pub use cause::Cause;
pub(crate) use cause::Violation;
pub(crate) use memory::{available_bytes, check_fits};
pub use position::{Cell, Point, Pose, Position};
