//! Fits a robot's profile to its drive logs, and says how far to trust it. `docs/fitting.md` gives the method.
//!
//! ```
//! use hillwise::Robot;
//! use hillwise::fit::{Column, Fitter, Log, LogOptions};
//!
//! // Five minutes on level ground, driving and standing in turn.
//! let each = |value: fn(u32) -> f64| Column::Numbers((0..1500).map(value).collect());
//! let columns = [
//!     ("time_s".to_owned(), each(|row| 0.2 * f64::from(row))),
//!     ("speed_mps".to_owned(), each(|row| if row % 150 < 100 { 0.8 } else { 0.0 })),
//!     ("power_w".to_owned(), each(|row| if row % 150 < 100 { 120.0 } else { 45.0 })),
//! ];
//! let log = Log::from_columns("yard", &columns, &LogOptions::new())?;
//! let report = Fitter::new(&Robot::bundled("husky")?).level().fit(&[log])?;
//! let fitted = |key: &str| report.values.iter().find(|value| value.key == key).unwrap().fitted;
//! assert!((fitted("stamina.idle_w").unwrap() - 45.0).abs() < 0.5);
//! assert_eq!(fitted("stamina.drive_efficiency"), None); // that takes a climb
//! # Ok::<(), hillwise::Error>(())
//! ```
//!
//! `csv` and `bag` read a `log`, which `samples` cuts up once its noise is out. `energy` and `timing` fit the values,
//! the `fitter` does so again without each trial of `holdout`, and `margin` turns those errors into one figure.

mod bag;
mod columns;
mod csv;
mod denoise;
mod doubts;
mod energy;
mod fitter;
mod holdout;
mod judge;
mod log;
mod margin;
mod open;
mod predict;
mod profile;
pub(crate) mod report;
mod samples;
mod series;
mod solve;
mod timing;
mod track;
mod turning;
mod value;
pub(crate) mod words;

pub use columns::LogOptions;
pub use fitter::Fitter;
pub use log::{Column, Log};
pub use report::{Errors, FitReport, LogReport};
pub use value::Value;
