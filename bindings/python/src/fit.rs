//! Drive logs, and profiles fitted to them.

use std::path::PathBuf;

use hillwise::fit::{self, Column, Fitter, LogOptions};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::bridge::run;
use crate::inputs::{Robot, Terrain};

/// A file, or a table with its name. Its numbers are `f64`.
#[derive(FromPyObject)]
enum Given {
    Table(String, Vec<(String, Values)>),
    File(PathBuf),
}

#[derive(FromPyObject)]
enum Values {
    Numbers(PyBackedBytes),
    Texts(Vec<String>),
}

/// The names of columns with their headings, the topics, whether the drives are level, and the keys to keep.
type Options = (Vec<(String, String)>, Vec<String>, bool, Vec<String>);

#[pyclass(frozen, module = "hillwise._native")]
pub struct FitReport {
    report: fit::FitReport,
    inputs: Vec<PathBuf>,
}

#[pymethods]
impl FitReport {
    #[staticmethod]
    #[pyo3(signature = (logs, robot, terrain, options, only_scores))]
    fn of(
        py: Python,
        logs: Vec<Given>,
        robot: &Robot,
        terrain: Option<&Terrain>,
        options: Options,
        only_scores: bool,
    ) -> PyResult<Self> {
        let (columns, topics, is_level, kept) = options;
        let options =
            columns.iter().fold(LogOptions::new(), |all, (name, heading)| all.column(name, heading));
        let options = topics.iter().fold(options, |all, topic| all.topic(topic));
        let fitter = terrain.into_iter().fold(Fitter::new(&robot.0), |all, terrain| all.terrain(&terrain.0));
        let fitter =
            kept.iter().fold(if is_level { fitter.level() } else { fitter }, |all, key| all.keep(key));
        run(py, move |_| {
            let logs =
                logs.into_iter().map(|log| log.read(&options)).collect::<hillwise::Result<Vec<_>>>()?;
            let report = if only_scores { fitter.score(&logs) } else { fitter.fit(&logs) }?;
            let files = logs.iter().flat_map(fit::Log::files);
            Ok(Self {
                report,
                inputs: files.map(|file| std::path::absolute(file).unwrap_or(file.clone())).collect(),
            })
        })
    }

    fn robot(&self) -> Robot {
        Robot(self.report.robot.clone())
    }

    fn json(&self) -> String {
        self.report.to_json()
    }

    fn text(&self) -> String {
        self.report.to_string()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let (report, inputs) = (self.report.clone(), self.inputs.clone());
        run(py, move |_| hillwise::embed::check_spared(&path, &inputs).and_then(|()| report.save(&path)))
    }
}

impl Given {
    fn read(self, options: &LogOptions) -> hillwise::Result<fit::Log> {
        let column = |values| match values {
            Values::Numbers(bytes) => {
                Column::Numbers(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect())
            }
            Values::Texts(texts) => Column::Texts(texts),
        };
        match self {
            Self::File(path) => fit::Log::open(path, options),
            Self::Table(name, columns) => {
                let columns: Vec<_> =
                    columns.into_iter().map(|(heading, values)| (heading, column(values))).collect();
                fit::Log::from_columns(&name, &columns, options)
            }
        }
    }
}
