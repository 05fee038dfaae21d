//! The joint plan of many robots.

use std::path::PathBuf;
use std::sync::Arc;

use hillwise::fleet::{self, Fleet};
use hillwise::{Animation, Picture, Position, embed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::bridge::{dump, is_named, limits, load, parse, run};
use crate::inputs::{Robot, Terrain, robot_or_unlimited};

/// A robot's name, its profile, its start, its goal and the headings at those.
type Member = (String, Option<Py<Robot>>, String, String, [Option<f64>; 2]);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct FleetKeys {
    /// A scenario's file, which takes the place of `robots`.
    scenario: Option<PathBuf>,
    robots: Vec<Member>,
    profile: Option<Py<Robot>>,
    moves: String,
    seed: u64,
    limits: (f64, f64),
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct FleetReport(Arc<(Fleet, fleet::FleetReport)>);

#[pymethods]
impl FleetReport {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load(py, snapshot).map(Arc::new).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let planned = Arc::clone(&self.0);
        Ok((dump(py, || Ok(Arc::unwrap_or_clone(planned)))?,))
    }

    /// Plans the fleet, and also gives the warnings.
    #[staticmethod]
    fn plan(py: Python, terrain: &Terrain, keys: FleetKeys) -> PyResult<(Self, Vec<String>)> {
        let (mut fleet, moves) = (Fleet::new(&terrain.0), parse(&keys.moves)?);
        let default = robot_or_unlimited(keys.profile.as_ref().map(Py::get));
        for (name, own, start, goal, [from, to]) in keys.robots {
            let profile = own.as_ref().map_or(&default, |own| &own.get().0);
            fleet = fleet
                .robot(name, profile, parse::<Position>(&start)?, parse::<Position>(&goal)?)
                .headings_deg(from, to);
        }
        run(py, move |cancel| {
            if let Some(path) = keys.scenario {
                fleet = Fleet::open(fleet.terrain(), path, &default)?;
            }
            let fleet = fleet.moves(moves).seed(keys.seed).limits(limits(keys.limits).cancel(cancel));
            let (warnings, report) = (fleet.warnings(), fleet.plan()?);
            Ok((Self(Arc::new((fleet, report))), warnings))
        })
    }

    fn json(&self) -> String {
        self.0.1.to_json()
    }

    fn text(&self) -> String {
        hillwise::printable(&self.0.1.to_string())
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        let planned = Arc::clone(&self.0);
        run(py, move |_| Picture::of_fleet(&planned.0, &planned.1).to_png())
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let planned = Arc::clone(&self.0);
        run(py, move |_| {
            embed::check_spared(&path, planned.0.terrain().files())?;
            match &*planned {
                (fleet, report) if Picture::is_format_of(&path) => {
                    Picture::of_fleet(fleet, report).save(path)
                }
                (fleet, report) if is_named(&path, "gif") => Animation::of_fleet(fleet, report).save(path),
                (_, report) => report.save(path),
            }
        })
    }
}
