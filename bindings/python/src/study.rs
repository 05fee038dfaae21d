//! Experiments, their results, and their stay on a cluster's worker.

use std::path::PathBuf;
use std::sync::Arc;

use hillwise::batch::{self, Experiment, Shard, Trial};
use hillwise::embed::{self, ExperimentParts, Portable, RobotGiven, Snapshot, TerrainGiven, Values};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::bridge::{Buffer, dump, load, parse, run};
use crate::inputs::{Robot, Terrain};
use crate::planner::{Planner, add_all};

#[derive(FromPyObject)]
enum Source {
    Terrain(String, Py<Terrain>),
    Files(PathBuf),
}

#[derive(FromPyObject)]
enum Profile {
    Robot(Py<Robot>),
    File(PathBuf),
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Study(Arc<batch::Study>);

#[pymethods]
impl Study {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        run(py, move |_| Portable::restore(&snapshot)?.into_study()).map(Arc::new).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let study = Arc::clone(&self.0);
        Ok((dump(py, move || Portable::of(&study))?,))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf, planners: Vec<(String, Planner)>) -> PyResult<Self> {
        run(py, |_| batch::Study::new(&add_all(Experiment::open(path)?, planners)?)).map(Arc::new).map(Self)
    }

    #[staticmethod]
    fn of_parts(
        py: Python,
        terrains: Vec<Source>,
        robots: Vec<Profile>,
        trips: Option<Vec<[String; 2]>>,
        belief: Option<&Terrain>,
        planners: Vec<(String, Planner)>,
        keywords: String,
    ) -> PyResult<Self> {
        let terrains = terrains.into_iter().map(|source| match source {
            Source::Terrain(name, terrain) => TerrainGiven::Object(name, terrain.get().0.clone().into()),
            Source::Files(pattern) => TerrainGiven::Files(pattern),
        });
        let robots = robots.into_iter().map(|profile| match profile {
            Profile::Robot(robot) => RobotGiven::Object(robot.get().0.clone().into()),
            Profile::File(path) => RobotGiven::File(path),
        });
        let belief = belief.map(|belief| belief.0.clone());
        let parts = ExperimentParts { terrains: terrains.collect(), robots: robots.collect(), trips, belief };
        run(py, move |_| batch::Study::new(&add_all(embed::open_experiment(parts, &keywords)?, planners)?))
            .map(Arc::new)
            .map(Self)
    }

    fn name(&self) -> &str {
        &self.0.manifest().name
    }

    fn fingerprint(&self) -> &str {
        &self.0.manifest().fingerprint
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// The number of a shard's first trial, and the one after its last.
    fn span(&self, shard: &str) -> PyResult<(u64, u64)> {
        let trials = parse::<Shard>(shard)?.trials(self.0.manifest());
        Ok((trials.start, trials.end))
    }

    fn run(&self, py: Python, threads: usize, shard: &str) -> PyResult<Results> {
        let (study, shard) = (Arc::clone(&self.0), parse(shard)?);
        run(py, move |cancel| {
            let mut trials = Vec::new();
            study.run().threads(threads).shard(shard).cancel(cancel).for_each(|trial| {
                trials.push(trial);
                hillwise::Result::<()>::Ok(())
            })?;
            Ok(Results::of(&study, trials))
        })
    }

    /// Joins what [`Resident::trials`] gave, in order.
    fn join(&self, py: Python, parts: Vec<PyBackedBytes>) -> PyResult<Results> {
        let study = Arc::clone(&self.0);
        run(py, move |_| {
            let mut trials = Vec::new();
            for part in parts {
                trials.extend(Vec::<Trial>::restore(&part)?);
            }
            Ok(Results::of(&study, trials))
        })
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Resident(Arc<embed::Resident>);

#[pymethods]
impl Resident {
    /// From the snapshot of a [`Study`].
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        let study = run(py, move |_| Portable::restore(&snapshot)?.into_study())?;
        Ok(Self(Arc::new(embed::Resident::new(study))))
    }

    fn trials<'py>(&self, py: Python<'py>, first: u64, end: u64) -> PyResult<Bound<'py, PyBytes>> {
        let resident = Arc::clone(&self.0);
        dump(py, move || resident.trials(first..end))
    }

    fn stop(&self) {
        self.0.stop();
    }

    fn preparations(&self) -> u64 {
        self.0.preparations()
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Results(Arc<embed::Results>);

impl Results {
    fn of(study: &batch::Study, trials: Vec<Trial>) -> Self {
        Self(Arc::new(embed::Results::of(study, trials)))
    }
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load(py, snapshot).map(Arc::new).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let results = Arc::clone(&self.0);
        Ok((dump(py, || Ok(Arc::unwrap_or_clone(results)))?,))
    }

    fn count(&self) -> usize {
        self.0.trials.len()
    }

    /// Each with its name, its kind and its values.
    fn columns(&self, py: Python) -> PyResult<Vec<(String, &'static str, Py<PyAny>)>> {
        let results = Arc::clone(&self.0);
        let wholes = |all: Vec<i64>| Buffer(all.into_iter().flat_map(i64::to_ne_bytes).collect());
        let numbers = |all: Vec<f64>| Buffer(all.into_iter().flat_map(f64::to_ne_bytes).collect());
        let column = |(name, values)| match values {
            Values::Flags(all) => Ok((name, "flags", all.into_py_any(py)?)),
            Values::Wholes(all) => Ok((name, "int64", wholes(all).into_py_any(py)?)),
            Values::Numbers(all) => Ok((name, "float64", numbers(all).into_py_any(py)?)),
            Values::Texts(texts, indices) => Ok((name, "texts", (texts, wholes(indices)).into_py_any(py)?)),
        };
        run(py, move |_| Ok(results.columns()))?.into_iter().map(column).collect()
    }

    fn json(&self, py: Python) -> PyResult<String> {
        let results = Arc::clone(&self.0);
        run(py, move |_| Ok(results.summary().to_json()))
    }

    fn text(&self, py: Python) -> PyResult<String> {
        let results = Arc::clone(&self.0);
        run(py, move |_| Ok(hillwise::printable(&results.summary().to_string())))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let results = Arc::clone(&self.0);
        run(py, move |_| results.save(&path))
    }
}
