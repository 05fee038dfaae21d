//! From a goal and the robot's state to a trip, or to the reason that there is none.

use std::time::Duration;

use hillwise::nalgebra::Isometry3;
use hillwise::{
    Cancel, Cell, Limits, NavMesh, Objective, Outcome, Position, Report, Robot, Trip, TripOptions,
};

use crate::answer::{Answer, Code, Refusal};

/// What holds for every trip.
#[derive(Clone)]
pub struct Settings {
    pub options: TripOptions,
    pub time_limit: Duration,
    /// Whether the callers of the actions make a route's stops.
    pub makes_stops: bool,
}

#[cfg(test)]
impl Settings {
    pub fn smooth(smooth: bool) -> Self {
        let mut options = TripOptions::default();
        options.smooth = smooth;
        Self { options, time_limit: Duration::from_hours(1), makes_stops: false }
    }
}

/// What is known of the robot, or why it is not.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub pose: Result<Isometry3<f64>, String>,
    /// The share of the battery; `None` before the first reading.
    pub charge: Option<Result<f64, String>>,
}

impl State {
    /// The charge that a trip would set out with, if it is above the reserve.
    pub fn stamina_wh(&self, robot: &Robot) -> Result<f64, Refusal> {
        let stamina_wh = match &self.charge {
            Some(share) => {
                share.clone().map_err(|why| Code::BatteryUnknown.because(why))? * robot.capacity_wh()
            }
            None => robot.start_wh(),
        };
        // A reading has only the digits of an `f32`.
        if stamina_wh <= robot.reserve_wh() * (1.0 + 1e-6) {
            let reason = format!("The battery is at or under its reserve of {} Wh.", robot.reserve_wh());
            return Err(Refusal { code: Code::Exhausted, outcome: Outcome::Exhausted, reason });
        }
        Ok(stamina_wh)
    }
}

/// Where to go, in the map's frame.
#[derive(Clone)]
pub struct Question {
    pub goal: Isometry3<f64>,
    /// To pass in this order, in place of the waypoints of the settings.
    pub via: Option<Vec<Position>>,
    /// In place of that of the settings.
    pub objective: Option<Objective>,
    pub cancel: Cancel,
}

/// Where the robot sets out, and with what.
#[derive(Clone)]
pub struct Start {
    pub position: Position,
    pub heading_deg: f64,
    pub cell: Cell,
    pub stamina_wh: f64,
}

/// What a `planner_id` asks to be least. `GridBased` is the one that Nav2's behaviour trees send, and
/// `plugins` are those that its parameters list.
pub fn objective(planner_id: &str, plugins: &[String]) -> Result<Option<Objective>, Refusal> {
    match planner_id {
        "" | "GridBased" => Ok(None),
        "energy" => Ok(Some(Objective::Energy)),
        "time" => Ok(Some(Objective::Time)),
        "distance" => Ok(Some(Objective::Distance)),
        _ if plugins.iter().any(|it| it == planner_id) => Ok(None),
        _ => Err(Code::InvalidPlanner
            .because(format!("There is no planner `{planner_id}`. Ask for energy, time or distance."))),
    }
}

/// The heading of a pose, clockwise from the map's north, to a thousandth of a degree: a quaternion that was sent as
/// `f32` then still points along a row.
pub fn heading_deg(pose: &Isometry3<f64>) -> f64 {
    ((90.0 - pose.rotation.euler_angles().2.to_degrees()) * 1e3).round() / 1e3
}

pub fn position(pose: &Isometry3<f64>) -> Position {
    Position::Map { x: pose.translation.x, y: pose.translation.y }
}

impl Question {
    pub fn new(goal: Isometry3<f64>) -> Self {
        Self { goal, via: None, objective: None, cancel: Cancel::new() }
    }

    fn end(&self) -> Position {
        position(&self.goal)
    }

    /// Makes the checks that need no search, in the order of their codes.
    pub fn start(&self, state: &State, mesh: &NavMesh) -> Result<Start, Refusal> {
        let (terrain, robot) = (mesh.terrain(), mesh.robot());
        let pose = state.pose.clone().map_err(|why| Code::TfError.because(why))?;
        let position = position(&pose);
        let locate = |position: &Position, role: &str, code: Code| {
            terrain.locate_named(role, position).map_err(|error| code.because(error.to_string()))
        };
        let cell = locate(&position, "The start", Code::StartOutsideMap)?;
        let end = self.end();
        let via = (1..).zip(self.via.iter().flatten()).map(|(number, it)| (format!("Waypoint {number}"), it));
        let goals: Vec<_> = (via.chain([("The goal".to_owned(), &end)]))
            .map(|(role, it)| locate(it, &role, Code::GoalOutsideMap).map(|cell| (role, cell)))
            .collect::<Result<_, _>>()?;
        let failure = |code, outcome, reason| Err(Refusal { code, outcome, reason });
        if terrain.height_m(cell).is_none() {
            let reason = format!("No route: the start, in cell {cell}, is not on ground.");
            return failure(Code::StartOccupied, Outcome::Blocked, reason);
        }
        if let Some((role, goal)) = goals.iter().find(|(_, cell)| !mesh.is_passable(*cell)) {
            let role = role.to_lowercase();
            let reason = format!("No route: the robot cannot stand at {role}, in cell {goal}.");
            return failure(Code::GoalOccupied, Outcome::Blocked, reason);
        }
        let stamina_wh = state.stamina_wh(robot)?;
        Ok(Start { position, heading_deg: heading_deg(&pose), cell, stamina_wh })
    }

    /// The answer from a report. It has a caveat if the robot must back off, or if smoothing fell short.
    pub fn answer(&self, report: &Report, mesh: &NavMesh, start: &Start, settings: &Settings) -> Answer {
        let path = &report.route.path;
        let at = |index: usize| path.get(index).map(|it| Position::Map { x: it.point.x, y: it.point.y });
        let passes_exactly = self.via.iter().all(|via| {
            report
                .waypoints
                .iter()
                .all(|it| via.get(it.given).is_none_or(|given| it.index.and_then(at).as_ref() == Some(given)))
        });
        let ends_elsewhere = settings.options.returns || !settings.options.or_to.is_empty();
        let ends_exactly = ends_elsewhere || at(path.len() - 1) == Some(self.end());
        let is_rough = settings.options.smooth && !(report.smoothed && passes_exactly && ends_exactly);
        let mut answer = Answer::of(report, mesh);
        answer.has_caveat = answer.code == Code::None && (is_rough || report.start != start.cell);
        answer
    }

    pub fn trip(&self, start: &Start, settings: &Settings) -> Trip {
        let limits = Limits::new().time(settings.time_limit).cancel(&self.cancel);
        let mut options = settings.options.clone();
        options.from_heading_deg.get_or_insert(start.heading_deg);
        options.to_heading_deg.get_or_insert(heading_deg(&self.goal));
        if let Some(via) = &self.via {
            (options.via, options.any_order) = (via.clone(), false);
        }
        let trip = Trip::new(start.position.clone(), self.end()).options(options).limits(limits);
        self.objective.into_iter().fold(trip, Trip::objective)
    }
}

#[cfg(test)]
mod tests {
    use hillwise::{Agent, Terrain};

    use super::*;

    /// On a strip from x = 0 to 30, with a hole from 10 to 20, and a reserve of a tenth.
    fn stamina_wh(from: f64, to: f64, charge: Option<Result<f64, String>>) -> Result<f64, Code> {
        let terrain = Terrain::from_heights(3, 1, [10.0; 2], &[0.0, f64::NAN, 0.0]).unwrap();
        let robot = Robot::bundled("husky").unwrap().to_builder().set("stamina.reserve_wh", 48.0);
        let mesh = NavMesh::builder(&terrain, &robot.build().unwrap()).build().unwrap();
        let goal = Isometry3::translation(to, 5.0, 0.0);
        let question = Question::new(goal);
        let start =
            question.start(&State { pose: Ok(Isometry3::translation(from, 5.0, 0.0)), charge }, &mesh);
        start.map(|start| start.stamina_wh).map_err(|refusal| refusal.code)
    }

    #[test]
    fn a_grid_route_has_a_caveat_only_where_a_smooth_one_was_asked_for() {
        let terrain = Terrain::from_heights(3, 1, [10.0; 2], &[0.0; 3]).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap()).build().unwrap();
        let goal = Isometry3::translation(25.0, 5.0, 0.0);
        let question = Question::new(goal);
        let start = question
            .start(&State { pose: Ok(Isometry3::translation(5.0, 5.0, 0.0)), charge: None }, &mesh)
            .unwrap();
        let [grid, smooth] = [false, true].map(Settings::smooth);
        let has_caveat = |(planned, asked)| {
            let report = Agent::new(&mesh).plan(&question.trip(&start, planned)).unwrap();
            question.answer(&report, &mesh, &start, asked).has_caveat
        };
        assert_eq!(
            [(&grid, &grid), (&smooth, &smooth), (&grid, &smooth)].map(has_caveat),
            [false, false, true]
        );
    }

    #[test]
    fn the_orientations_of_the_robot_and_the_goal_count() {
        let terrain = Terrain::from_heights(3, 1, [10.0; 2], &[0.0; 3]).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap()).build().unwrap();
        let pose =
            |x, yaw_deg: f64| Isometry3::new([x, 5.0, 0.0].into(), [0.0, 0.0, yaw_deg.to_radians()].into());
        let question = Question::new(pose(25.0, 90.0));
        let start = question.start(&State { pose: Ok(pose(5.0, 150.0)), charge: None }, &mesh).unwrap();
        let route = Agent::new(&mesh).plan(&question.trip(&start, &Settings::smooth(false))).unwrap().route;
        assert_eq!((route.from_heading_deg, route.to_heading_deg), (Some(300.0), Some(0.0)));
        assert!((route.turned_deg - 240.0).abs() < 1e-9, "{}", route.turned_deg);
    }

    #[test]
    fn each_bad_end_has_its_code() {
        assert_eq!(stamina_wh(-1.0, 31.0, None), Err(Code::StartOutsideMap));
        assert_eq!(stamina_wh(15.0, 1e300, None), Err(Code::GoalOutsideMap));
        assert_eq!(stamina_wh(15.0, 15.0, None), Err(Code::StartOccupied));
        assert_eq!(stamina_wh(5.0, 15.0, None), Err(Code::GoalOccupied));
        assert_eq!(objective("Smac", &[]).unwrap_err().code, Code::InvalidPlanner);
    }

    #[test]
    fn the_charge_is_the_reading_or_else_the_profiles() {
        assert_eq!(stamina_wh(5.0, 25.0, None), Ok(480.0));
        assert_eq!(stamina_wh(5.0, 25.0, Some(Ok(0.5))), Ok(240.0));
        assert_eq!(stamina_wh(5.0, 25.0, Some(Ok(0.1_f32.into()))), Err(Code::Exhausted));
        assert_eq!(stamina_wh(5.0, 25.0, Some(Err("80".into()))), Err(Code::BatteryUnknown));
    }
}
