//! The results of one robot: a report and a reach. An agent lends them its navmesh to be drawn on.

use std::path::PathBuf;
use std::sync::Arc;

use hillwise::{Handoff, Itinerary, Picture, World, embed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::agent::Agent;
use crate::bridge::{Buffer, dump, is_named, load, parse, run};

#[pyclass(frozen, module = "hillwise._native")]
pub struct Report(Arc<hillwise::Report>);

impl From<hillwise::Report> for Report {
    fn from(report: hillwise::Report) -> Self {
        Self(Arc::new(report))
    }
}

impl Report {
    pub fn itinerary(&self) -> Itinerary {
        self.0.itinerary()
    }
}

#[pymethods]
impl Report {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load::<hillwise::Report>(py, snapshot).map(Self::from)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let report = Arc::clone(&self.0);
        Ok((dump(py, || Ok(Arc::unwrap_or_clone(report)))?,))
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn text(&self) -> String {
        hillwise::printable(&self.0.to_string())
    }

    fn png(&self, py: Python, agent: &Agent) -> PyResult<Vec<u8>> {
        let (report, mesh) = (Arc::clone(&self.0), agent.mesh.clone());
        run(py, move |_| Picture::of_trip(&mesh, &report).to_png())
    }

    fn save(&self, py: Python, agent: &Agent, path: PathBuf, profile_axis: &str) -> PyResult<()> {
        let (report, mesh, axis) = (Arc::clone(&self.0), agent.mesh.clone(), parse(profile_axis)?);
        run(py, move |_| {
            embed::check_spared(&path, mesh.terrain().files())?;
            if Picture::is_format_of(&path) {
                Picture::of_trip(&mesh, &report).profile_axis(axis).save(path)
            } else if World::is_format_of(&path) {
                World::of(mesh.terrain()).with_route(&report).save(path).map(drop)
            } else if is_named(&path, "plan") && !report.is_thinned() {
                report.thinned(&mesh, Handoff::default()).map_err(|error| error.in_file(&path))?.save(path)
            } else {
                report.save(path)
            }
        })
    }

    fn save_schedule(&self, py: Python, agent: &Agent, path: PathBuf) -> PyResult<()> {
        let (report, mesh) = (Arc::clone(&self.0), agent.mesh.clone());
        run(py, move |_| {
            embed::check_spared(&path, mesh.terrain().files())?;
            report.save_schedule(path)
        })
    }

    fn thinned(
        &self,
        py: Python,
        agent: &Agent,
        autopilot: &str,
        max_items: Option<usize>,
        acceptance_m: Option<f64>,
    ) -> PyResult<Self> {
        let (report, mesh, mut handoff) = (Arc::clone(&self.0), agent.mesh.clone(), Handoff::default());
        (handoff.autopilot, handoff.max_items, handoff.acceptance_m) =
            (parse(autopilot)?, max_items, acceptance_m);
        run(py, move |_| report.thinned(&mesh, handoff)).map(Self::from)
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Reach(Arc<hillwise::Reach>);

impl From<hillwise::Reach> for Reach {
    fn from(reach: hillwise::Reach) -> Self {
        Self(Arc::new(reach))
    }
}

#[pymethods]
impl Reach {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load::<hillwise::Reach>(py, snapshot).map(Self::from)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let reach = Arc::clone(&self.0);
        Ok((dump(py, || Ok(Arc::unwrap_or_clone(reach)))?,))
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn text(&self) -> String {
        hillwise::printable(&self.0.to_string())
    }

    fn plane(&self, py: Python) -> PyResult<Buffer> {
        let reach = Arc::clone(&self.0);
        run(py, move |_| embed::reach_plane(&reach).map(Buffer))
    }

    fn png(&self, py: Python, agent: &Agent) -> PyResult<Vec<u8>> {
        let (reach, mesh) = (Arc::clone(&self.0), agent.mesh.clone());
        run(py, move |_| Picture::of_reach(&mesh, &reach).to_png())
    }

    fn save(&self, py: Python, agent: &Agent, path: PathBuf) -> PyResult<()> {
        let (reach, mesh) = (Arc::clone(&self.0), agent.mesh.clone());
        run(py, move |_| {
            embed::check_spared(&path, mesh.terrain().files())?;
            if Picture::is_format_of(&path) {
                Picture::of_reach(&mesh, &reach).save(path)
            } else {
                reach.save(path)
            }
        })
    }
}
