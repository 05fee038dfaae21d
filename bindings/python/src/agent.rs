//! A navmesh with its planners, and the trips that they take.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hillwise::{
    Cancel, Finish, Itinerary, Limits, NavMesh, OptionKind, OptionValue, Position, TripOptions, embed,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::bridge::{Buffer, dump, exception, limits, load, lock, parse, run};
use crate::inputs::{Robot, Terrain, robot_or_unlimited};
use crate::results::{Reach, Report};

#[pyclass(frozen, module = "hillwise._native")]
pub struct Trip {
    pub trip: hillwise::Trip,
    pub limits: Limits,
}

#[derive(FromPyObject)]
enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<String>),
}

#[pymethods]
impl Trip {
    #[new]
    fn new(
        ends: [String; 2],
        given: Vec<(String, Value)>,
        needs: bool,
        within: (f64, f64),
    ) -> PyResult<Self> {
        let [start, goal] = ends;
        let mut options = TripOptions::default();
        for (key, value) in given {
            let value = match value {
                Value::Flag(flag) => OptionValue::Flag(flag),
                Value::Number(number) => OptionValue::Number(number),
                Value::Text(text) => OptionValue::Text(text),
                Value::List(texts) => OptionValue::List(texts),
            };
            options.set(&key, &value).map_err(|error| exception(&error))?;
        }
        let trip =
            hillwise::Trip::new(parse::<Position>(&start)?, parse::<Position>(&goal)?).options(options);
        Ok(Self { trip: if needs { trip.explained() } else { trip }, limits: limits(within) })
    }

    /// Each option's key and its kind.
    #[staticmethod]
    fn options() -> Vec<(&'static str, &'static str)> {
        let kind = |kind| match kind {
            OptionKind::Flag => "flag",
            OptionKind::Number => "number",
            OptionKind::Choice(_) => "choice",
            OptionKind::Positions => "positions",
        };
        TripOptions::SPECS.iter().map(|spec| (spec.key, kind(spec.kind))).collect()
    }
}

#[pyclass(frozen, module = "hillwise._native")]
pub struct Agent {
    pub mesh: NavMesh,
    /// Each keeps its search memory. There are as many as there were ever calls at once.
    idle: Arc<Mutex<Vec<hillwise::Agent>>>,
}

impl Agent {
    pub fn on(mesh: NavMesh) -> Self {
        Self { mesh, idle: Arc::default() }
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        question: impl FnOnce(&mut hillwise::Agent, &Cancel) -> hillwise::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (mesh, idle) = (self.mesh.clone(), Arc::clone(&self.idle));
        run(py, move |cancel| {
            let mut agent = lock(&idle).pop().unwrap_or_else(|| hillwise::Agent::new(&mesh));
            let answer = question(&mut agent, cancel);
            lock(&idle).push(agent);
            answer
        })
    }
}

#[pymethods]
impl Agent {
    #[new]
    fn new(py: Python, snapshot: PyBackedBytes) -> PyResult<Self> {
        load(py, snapshot).map(Self::on)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let mesh = self.mesh.clone();
        Ok((dump(py, || Ok(mesh))?,))
    }

    #[staticmethod]
    fn build(py: Python, terrain: &Terrain, robot: Option<&Robot>, moves: &str) -> PyResult<Self> {
        let builder = NavMesh::builder(&terrain.0, &robot_or_unlimited(robot)).moves(parse(moves)?);
        run(py, |_| builder.build()).map(Self::on)
    }

    fn terrain(&self) -> Terrain {
        Terrain(self.mesh.terrain().clone())
    }

    fn robot(&self) -> Option<Robot> {
        Some(self.mesh.robot()).filter(|robot| robot.capacity_wh().is_finite()).cloned().map(Robot)
    }

    fn warnings(&self) -> Vec<String> {
        self.mesh.warnings()
    }

    fn plan(&self, py: Python, trip: &Trip) -> PyResult<Report> {
        let (trip, limits) = (trip.trip.clone(), trip.limits.clone());
        self.ask(py, |agent, cancel| agent.plan(&trip.limits(limits.cancel(cancel))).map(Report::from))
    }

    /// Each stop is the index of a point, and the energy to take there.
    fn check(
        &self,
        py: Python,
        points: Vec<String>,
        stops: Vec<(usize, f64)>,
        headings_deg: [Option<f64>; 2],
    ) -> PyResult<Report> {
        let points = points.into_iter().map(|point| parse(&point)).collect::<PyResult<Vec<Position>>>()?;
        let route = stops.into_iter().fold(Itinerary::new(points), |all, (at, wh)| all.stop_for(at, wh));
        self.ask(py, move |agent, _| agent.check(&facing(route, headings_deg)).map(Report::from))
    }

    fn check_file(&self, py: Python, path: PathBuf, headings_deg: [Option<f64>; 2]) -> PyResult<Report> {
        self.ask(py, move |agent, _| {
            agent.check(&facing(Itinerary::open(path)?, headings_deg)).map(Report::from)
        })
    }

    fn reach(&self, py: Python, start: Pose, returns: bool, within: (f64, f64)) -> PyResult<Reach> {
        let (start, heading_deg) = placed(start)?;
        self.ask(py, move |agent, cancel| {
            agent
                .reach_facing(start, heading_deg, finish(returns), &limits(within).cancel(cancel))
                .map(Reach::from)
        })
    }

    fn flood(&self, py: Python, start: Pose, objective: &str) -> PyResult<Buffer> {
        let ((start, heading_deg), objective) = (placed(start)?, parse(objective)?);
        self.ask(py, move |agent, _| {
            embed::flood_plane(&agent.flood_facing(start, heading_deg, objective)?).map(Buffer)
        })
    }
}

/// A position and any heading.
type Pose = (String, Option<f64>);

fn placed((position, heading_deg): Pose) -> PyResult<(Position, Option<f64>)> {
    Ok((parse(&position)?, heading_deg))
}

fn facing(route: Itinerary, [from, to]: [Option<f64>; 2]) -> Itinerary {
    to.into_iter().fold(from.into_iter().fold(route, Itinerary::from_heading_deg), Itinerary::to_heading_deg)
}

fn finish(returns: bool) -> Finish {
    if returns { Finish::AtStart } else { Finish::AtGoal }
}
