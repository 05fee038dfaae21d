//! Chargers that were placed, and the areas that they are placed for.

use std::path::PathBuf;
use std::sync::Arc;

use hillwise::{Cell, Error, Picture, Terrain, embed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::agent::Agent;
use crate::bridge::{is_named, run};
use crate::results::{Reach, Report};

#[derive(FromPyObject)]
pub enum Area {
    /// A byte for each cell, row by row.
    Mask(PyBackedBytes),
    File(PathBuf),
}

impl Area {
    pub fn cells(&self, terrain: &Terrain) -> hillwise::Result<Vec<Cell>> {
        match self {
            Self::Mask(mask) => {
                Ok(terrain.cells().zip(&**mask).filter(|it| *it.1 != 0).map(|it| it.0).collect())
            }
            Self::File(path) => terrain.cells_in_file(path),
        }
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct SitingReport(Arc<hillwise::SitingReport>);

impl From<hillwise::SitingReport> for SitingReport {
    fn from(report: hillwise::SitingReport) -> Self {
        Self(Arc::new(report))
    }
}

#[pymethods]
impl SitingReport {
    fn json(&self) -> String {
        self.0.to_json()
    }

    fn text(&self) -> String {
        hillwise::printable(&self.0.to_string())
    }

    fn toml(&self) -> String {
        self.0.to_toml()
    }

    fn agent(&self) -> Agent {
        Agent::on(self.0.mesh.clone())
    }

    fn plan(&self) -> Option<Report> {
        self.0.plan.clone().map(Report::from)
    }

    fn reach(&self) -> Option<Reach> {
        self.0.reach.clone().map(Reach::from)
    }

    fn png(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        let sited = Arc::clone(&self.0);
        run(py, move |_| Picture::of_siting(&sited).map(|picture| picture.to_png()).transpose())
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let sited = Arc::clone(&self.0);
        run(py, move |_| {
            embed::check_spared(&path, sited.mesh.terrain().files())?;
            let (cause, fix) = match Picture::of_siting(&sited) {
                _ if is_named(&path, "json") => return sited.save_json(path),
                Some(picture) if Picture::is_format_of(&path) => return picture.save(path),
                None if Picture::is_format_of(&path) => ("nothing was planned", "See the report's reason."),
                _ => (
                    "the extension names no format",
                    "End the name with .json or .png. For a terrain's file, add to_toml() to it.",
                ),
            };
            Err(Error::input(cause).fix(fix).in_file(&path))
        })
    }
}
