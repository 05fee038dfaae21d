//! Terrains and robots. As in every class here, the constructor takes what `__getnewargs__` gives to `pickle`.

use std::path::PathBuf;

use hillwise::{Setting, World, embed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::bridge::{Buffer, dump, exception, load, parse, run};

#[pyclass(frozen, module = "hillwise._native")]
pub struct Terrain(pub hillwise::Terrain);

#[pymethods]
impl Terrain {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load(py, snapshot).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let terrain = self.0.clone();
        Ok((dump(py, || Ok(terrain))?,))
    }

    #[staticmethod]
    fn open(py: Python, paths: Vec<PathBuf>, keywords: String) -> PyResult<Self> {
        run(py, move |_| embed::open_terrain(&paths, &keywords)).map(Self)
    }

    /// `samples` are `f64`, row by row.
    #[staticmethod]
    fn of_samples(
        py: Python,
        size: [u64; 2],
        samples: PyBackedBytes,
        classes: Option<(Vec<String>, PyBackedBytes)>,
        keywords: String,
    ) -> PyResult<Self> {
        run(py, move |_| {
            let samples = samples.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
            let classes = classes.map(|(names, classes)| (names, classes.to_vec()));
            embed::terrain_of_samples(size, samples, classes.as_ref(), &keywords).map(Self)
        })
    }

    fn describe(&self) -> String {
        embed::describe(&self.0, None).to_string()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn heights(&self, py: Python) -> PyResult<Buffer> {
        let terrain = self.0.clone();
        run(py, move |_| embed::heights_plane(&terrain).map(Buffer))
    }

    fn surfaces(&self, py: Python) -> PyResult<Buffer> {
        let terrain = self.0.clone();
        run(py, move |_| embed::surfaces_plane(&terrain).map(Buffer))
    }

    fn layer(&self, py: Python, kind: &str) -> PyResult<Buffer> {
        let (terrain, kind) = (self.0.clone(), parse(kind)?);
        run(py, move |_| embed::layer_plane(&terrain, kind).map(Buffer))
    }

    /// `values` are `f64`, row by row.
    fn with_layer(&self, py: Python, kind: &str, size: [u64; 2], values: PyBackedBytes) -> PyResult<Self> {
        let (terrain, kind) = (self.0.clone(), parse(kind)?);
        run(py, move |_| embed::with_layer(terrain, kind, size, &values).map(Self))
    }

    fn save_world(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let terrain = self.0.clone();
        run(py, move |_| World::of(&terrain).save(path).map(drop))
    }

    fn locate(&self, py: Python, position: &str) -> PyResult<(u32, u32)> {
        let (terrain, position) = (self.0.clone(), parse(position)?);
        run(py, move |_| terrain.locate(&position).map(|cell| (cell.col, cell.row)))
    }

    fn index(&self, position: &str) -> PyResult<(u32, u32)> {
        embed::index_of(&self.0, &parse(position)?).map(Into::into).map_err(|error| exception(&error))
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Robot(pub hillwise::Robot);

#[derive(FromPyObject, IntoPyObject)]
enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
}

#[pymethods]
impl Robot {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load(py, snapshot).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let robot = self.0.clone();
        Ok((dump(py, || Ok(robot))?,))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        run(py, move |_| hillwise::Robot::open(path)).map(Self)
    }

    #[staticmethod]
    fn bundled(name: &str) -> PyResult<Self> {
        hillwise::Robot::bundled(name).map(Self).map_err(|error| exception(&error))
    }

    #[staticmethod]
    fn of_keys(keys: Vec<(String, Value)>) -> PyResult<Self> {
        let builder = keys.into_iter().fold(hillwise::Robot::builder(), |all, (key, value)| match value {
            Value::Flag(flag) => all.set(&key, flag),
            Value::Number(number) => all.set(&key, number),
            Value::Text(text) => all.set(&key, &*text),
        });
        builder.build().map(Self).map_err(|error| exception(&error))
    }

    fn keys(&self) -> Vec<(String, Value)> {
        let value = |setting| match setting {
            Setting::Flag(flag) => Some(Value::Flag(flag)),
            Setting::Number(number) => Some(Value::Number(number)),
            Setting::Text(text) => Some(Value::Text(text)),
            _ => None,
        };
        embed::profile(&self.0).into_iter().filter_map(|(key, own)| Some((key, value(own)?))).collect()
    }

    fn name(&self) -> &str {
        self.0.name()
    }
}

/// With none, the robot that has no limits.
pub fn robot_or_unlimited(robot: Option<&Robot>) -> hillwise::Robot {
    robot.map_or_else(hillwise::Robot::unlimited, |robot| robot.0.clone())
}
