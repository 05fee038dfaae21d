//! A navmesh with its planners, and the trips that they take.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hillwise::{
    Cancel, Finish, Itinerary, Limits, Mission, NavMesh, OptionKind, OptionValue, Position, Siting,
    TripOptions, embed,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::bridge::{Buffer, dump, exception, limits, load, lock, parse, run};
use crate::inputs::{Robot, Terrain, robot_or_unlimited};
use crate::results::{Reach, Report};
use crate::siting::{Area, SitingReport};

#[pyclass(frozen, module = "hillwise._native")]
pub struct Trip {
    pub trip: hillwise::Trip,
    pub limits: Limits,
}

/// A mission's file, and whether to take it in any order and to return, whatever the file says.
type MissionGiven = (PathBuf, bool, bool);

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
        agent: &Agent,
        ends: [Option<String>; 2],
        mission: Option<PathBuf>,
        given: Vec<(String, Value)>,
        needs: bool,
        within: (f64, f64),
    ) -> PyResult<Self> {
        let [start, goal] = ends.map(|end| end.as_deref().map(parse::<Position>).transpose());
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
        let trip = trip(&agent.mesh, [start?, goal?], mission, options).map_err(|error| exception(&error))?;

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
            OptionKind::Sites => "sites",
        };
        TripOptions::SPECS.iter().map(|spec| (spec.key, kind(spec.kind))).collect()
    }
}

/// The ends replace those of a mission's file, and the options add to it.
fn trip(
    mesh: &NavMesh,
    [start, goal]: [Option<Position>; 2],
    file: Option<PathBuf>,
    mut options: TripOptions,
) -> hillwise::Result<hillwise::Trip> {
    let mut mission = file.map_or(Ok(Mission::default()), Mission::open)?;
    mission.from.take_if(|_| start.is_some());
    mission.to.take_if(|_| goal.is_some());
    mission.check_on(mesh.terrain())?;
    (mission.from, mission.to) = (start.or(mission.from), goal.or(mission.to));
    mission.waypoints.append(&mut options.waypoints);
    let (cause, fix) = match &mission.from {
        None => ("the trip has no start", "Give start."),
        Some(start) if mission.goal(start).is_none() => ("the trip has no goal", "Give goal, or waypoints."),
        Some(_) => return mission.trip_with(options),
    };
    Err(hillwise::Error::input(cause).fix(fix))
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

    fn passable(&self, py: Python) -> PyResult<Buffer> {
        let mesh = self.mesh.clone();
        run(py, move |_| embed::passable_plane(&mesh).map(Buffer))
    }

    fn plan(&self, py: Python, trip: &Trip) -> PyResult<Report> {
        let (trip, limits) = (trip.trip.clone(), trip.limits.clone());
        self.ask(py, |agent, cancel| agent.plan(&trip.limits(limits.cancel(cancel))).map(Report::from))
    }

    fn check(
        &self,
        py: Python,
        route: Route,
        mission: Option<MissionGiven>,
        headings_deg: [Option<f64>; 2],
    ) -> PyResult<Report> {
        let [from, to] = headings_deg;
        let route = match route {
            Route::Report(report) => Ok(report.get().itinerary()),
            Route::File(path) => Err(path),
            Route::Points(points) => {
                Ok(Itinerary::new(points.iter().map(|it| parse(it)).collect::<PyResult<Vec<Position>>>()?))
            }
        };
        self.ask(py, move |agent, _| {
            let mut route =
                from.into_iter().fold(route.or_else(Itinerary::open)?, Itinerary::from_heading_deg);
            if let Some((path, any_order, returns)) = mission {
                let mut mission = Mission::open(path)?;
                mission.any_order |= any_order;
                mission.returns |= returns;
                route = route.mission(mission);
            }
            agent.check(&to.into_iter().fold(route, Itinerary::to_heading_deg)).map(Report::from)
        })
    }

    fn site(&self, py: Python, trip: &Trip, power_w: Option<f64>) -> PyResult<SitingReport> {
        let (siting, limits) = (Siting::of_trip(trip.trip.clone()), trip.limits.clone());
        let siting = power_w.into_iter().fold(siting, Siting::power_w);
        self.ask(py, move |agent, cancel| agent.site(&siting.limits(limits.cancel(cancel))).map(Into::into))
    }

    fn site_area(
        &self,
        py: Python,
        home: &str,
        area: Area,
        power_w: Option<f64>,
        within: (f64, f64),
    ) -> PyResult<SitingReport> {
        let (home, terrain) = (parse::<Position>(home)?, self.mesh.terrain().clone());
        self.ask(py, move |agent, cancel| {
            let siting = Siting::of_area(home, area.cells(&terrain)?).limits(limits(within).cancel(cancel));
            agent.site(&power_w.into_iter().fold(siting, Siting::power_w)).map(Into::into)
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

#[derive(FromPyObject)]
enum Route {
    Report(Py<Report>),
    File(PathBuf),
    Points(Vec<String>),
}

fn finish(returns: bool) -> Finish {
    if returns { Finish::AtStart } else { Finish::AtGoal }
}
