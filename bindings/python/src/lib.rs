//! The native half of the Python package. Users see only the classes of `python/hillwise`, which wrap these.

mod agent;
mod bridge;
mod fit;
mod fleet;
mod inputs;
mod navigator;
mod planner;
mod results;
mod siting;
mod study;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agent::{Agent, Trip},
        fit::FitReport,
        fleet::FleetReport,
        inputs::{Robot, Terrain},
        navigator::Navigator,
        planner::Task,
        results::{Reach, Report},
        siting::SitingReport,
        study::{Resident, Results, Study},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_program(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| {
            let status = hillwise::run_program(args);
            // Rust does this as a program of its own ends.
            let _ = std::io::stdout().flush();
            status
        })
    }
}
