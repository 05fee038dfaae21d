//! Planners under test: a Python function, a program, or a file of routes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use hillwise::batch::{self, Answer, Experiment, Program};
use hillwise::embed::Nonsense;
use hillwise::{Itinerary, Position};
use pyo3::prelude::*;

use crate::agent::Agent;
use crate::bridge::lock;
use crate::results::Report;

const BETWEEN_LOOKS: Duration = Duration::from_millis(1);

#[derive(FromPyObject)]
pub enum Planner {
    Routes(PathBuf),
    Program(Vec<OsString>),
    Function(Py<PyAny>),
}

pub fn add_all(experiment: Experiment, planners: Vec<(String, Planner)>) -> hillwise::Result<Experiment> {
    planners.into_iter().try_fold(experiment, |all, (name, planner)| match planner {
        Planner::Routes(path) => all.routes_file(&name, path),
        Planner::Program(words) => Ok(all.planner(&name, Program::start(words)?)),
        Planner::Function(call) => {
            Ok(all.planner(&name, Function { call, is_busy: Mutex::default(), freed: Condvar::new() }))
        }
    })
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Task(batch::Task);

#[pymethods]
impl Task {
    fn json(&self) -> String {
        self.0.to_json().to_string()
    }

    fn agent(&self) -> Agent {
        Agent::on(self.0.mesh.clone())
    }

    fn is_on(&self, agent: &Agent) -> bool {
        self.0.mesh.is_clone_of(&agent.mesh)
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn restart_clock(&self) {
        self.0.restart_clock();
    }

    fn report_time_ms(&self, plan_ms: f64) {
        self.0.report_time_ms(plan_ms);
    }
}

#[derive(FromPyObject)]
enum Route {
    Report(Py<Report>),
    Points(Vec<String>),
}

/// Calls take turns: the function need not be safe for threads, and no call's time includes another's hold on the GIL.
struct Function {
    /// A `_planner.Caller`.
    call: Py<PyAny>,
    is_busy: Mutex<bool>,
    freed: Condvar,
}

impl batch::Planner for Function {
    fn plan(&self, task: &batch::Task) -> Answer {
        let mut is_busy = lock(&self.is_busy);
        while *is_busy {
            is_busy =
                self.freed.wait_timeout(is_busy, BETWEEN_LOOKS).unwrap_or_else(PoisonError::into_inner).0;
            task.restart_clock();
        }
        *is_busy = true;
        drop(is_busy);
        let answer = Python::try_attach(|py| self.ask(py, task));
        *lock(&self.is_busy) = false;
        self.freed.notify_one();
        answer.unwrap_or_else(|| Err("Python has ended".into()))
    }
}

impl Function {
    fn ask(&self, py: Python, task: &batch::Task) -> Answer {
        let given = self.call.call1(py, (Task(task.clone()),)).and_then(|given| given.extract(py));
        let (route, crash, nonsense): (Option<Route>, Option<String>, Option<String>) =
            given.map_err(|error| error.to_string())?;
        match (route, crash, nonsense) {
            (_, Some(why), _) => Err(why.into()),
            (.., Some(why)) => Err(Nonsense(why).into()),
            (None, ..) => Ok(None),
            (Some(Route::Report(report)), ..) => Ok(Some(report.get().itinerary())),
            (Some(Route::Points(points)), ..) => {
                let points: hillwise::Result<Vec<Position>> = points.iter().map(|it| it.parse()).collect();
                Ok(Some(Itinerary::new(points.map_err(|error| Nonsense(error.to_string()))?)))
            }
        }
    }
}
