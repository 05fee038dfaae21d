//! What the node says of a goal: a whole path or none, one of Nav2's codes, and the outcome as JSON.

use hillwise::nalgebra::Isometry3;
use hillwise::{Cause, NavMesh, Outcome, Report};
use serde_json::{Value, json};

use crate::msg::Pose;

/// The error codes of `ComputePathToPose`. Nav2's behaviour trees answer `Unknown`, `Timeout` and `NoValidPath` by
/// spinning and backing up. That mends no battery, so the last three are codes that Nav2 does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    None = 0,
    Unknown = 200,
    InvalidPlanner = 201,
    TfError = 202,
    StartOutsideMap = 203,
    GoalOutsideMap = 204,
    StartOccupied = 205,
    GoalOccupied = 206,
    Timeout = 207,
    NoValidPath = 208,
    NoViapointsGiven = 209,
    Exhausted = 290,
    NeedsStop = 291,
    BatteryUnknown = 292,
}

/// Why there was no search.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub code: Code,
    pub outcome: Outcome,
    pub reason: String,
}

impl Code {
    /// For a question that could not be asked.
    pub fn because(self, reason: impl Into<String>) -> Refusal {
        Refusal { code: self, outcome: Outcome::Invalid, reason: reason.into() }
    }
}

impl From<hillwise::Error> for Refusal {
    fn from(error: hillwise::Error) -> Self {
        Code::Unknown.because(error.to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub code: Code,
    pub reason: String,
    /// The goal is reached, but not just as was asked. The reason says how.
    pub has_caveat: bool,
    /// Empty unless the goal is reached.
    pub poses: Vec<Pose>,
    /// For each stop, how many poses are left.
    stops: Vec<usize>,
    pub json: Value,
}

impl From<Refusal> for Answer {
    fn from(Refusal { code, outcome, reason }: Refusal) -> Self {
        let json = json!({ "outcome": outcome.name(), "reason": reason, "error_code": code as u16 });
        Self { code, reason, has_caveat: false, poses: Vec::new(), stops: Vec::new(), json }
    }
}

impl Answer {
    /// No path holds, and a search is under way.
    pub fn planning() -> Self {
        let reason = "A route is being planned.";
        let json = json!({ "outcome": "planning", "reason": reason, "error_code": null });
        Self { json, ..Code::Unknown.because(reason).into() }
    }

    /// Whether the reason is one that the caller must hear.
    pub fn is_warning(&self) -> bool {
        self.code != Code::None || self.has_caveat
    }

    pub fn of(report: &Report, mesh: &NavMesh) -> Self {
        let code = match (report.outcome, report.failure.map(|failure| failure.cause)) {
            (Outcome::Reached, _) => Code::None,
            (Outcome::Blocked, _) if !mesh.is_passable(report.start) => Code::StartOccupied,
            (Outcome::Blocked, _) => Code::NoValidPath,
            (Outcome::Exhausted, _) => Code::Exhausted,
            (_, Some(Cause::TimeLimit)) => Code::Timeout,
            _ => Code::Unknown,
        };
        let (mut poses, mut stops) = (Vec::<Isometry3<f64>>::new(), Vec::new());
        if code == Code::None {
            poses.extend(report.route.path.iter().map(|point| Isometry3::from(point.pose())));
            stops.extend(report.route.stops.iter().map(|stop| poses.len() - stop.index));
        }
        let mut keys: serde_json::Map<String, Value> =
            serde_json::from_str(&report.to_json()).unwrap_or_default();
        keys.remove("path");
        keys.insert("error_code".into(), (code as u16).into());
        // A stop's index says nothing to a reader who is given no path.
        let listed = keys.get_mut("stops").and_then(Value::as_array_mut).into_iter().flatten();
        for (keys, stop) in listed.zip(&report.route.stops) {
            let point = report.route.path[stop.index].point;
            (keys["x"], keys["y"]) = (point.x.into(), point.y.into());
        }
        let poses = poses.into_iter().map(Pose::from).collect();
        Self {
            code,
            reason: report.reason.clone(),
            has_caveat: false,
            poses,
            stops,
            json: Value::Object(keys),
        }
    }

    /// Takes the path away from a route that has stops. The outcome still lists them.
    pub fn needing_stop(mut self, reason: String) -> Self {
        let code = Code::NeedsStop;
        self.json["outcome"] = "needs_stop".into();
        self.json["reason"] = reason.as_str().into();
        self.json["error_code"] = (code as u16).into();
        Self { json: self.json, ..code.because(reason).into() }
    }

    /// Whether it says more than that the robot should drive on, or that it still fails in the same words.
    pub fn is_news_after(&self, last: &Self) -> bool {
        if self.poses.is_empty() {
            return (self.code, &self.reason) != (last.code, &last.reason);
        }
        let stops_ahead = last.stops.iter().filter(|&&left| left <= self.poses.len());
        self.has_caveat != last.has_caveat
            || !last.poses.ends_with(&self.poses)
            || !stops_ahead.eq(&self.stops)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use hillwise::nalgebra::Vector3;
    use hillwise::{Agent, Cancel, Cell, Limits, Robot, Terrain, Trip};

    use super::*;

    /// On a strip that rises 1 m in 10 to the east, with water at column 7 and a hole at 9.
    fn answer(from: u32, to: u32, start_wh: f64, limits: Limits) -> Answer {
        let height = |cell: Cell| if cell.col == 9 { f64::NAN } else { f64::from(cell.col) };
        let terrain = Terrain::from_fn(12, 1, [10.0; 2], height).unwrap();
        let terrain = terrain.with_surfaces(&["plain", "water"], |cell| usize::from(cell.col == 7)).unwrap();
        let robot = Robot::bundled("husky").unwrap().to_builder().set("stamina.start_wh", start_wh);
        let mesh = NavMesh::builder(&terrain, &robot.build().unwrap()).build().unwrap();
        let report = Agent::new(&mesh)
            .plan(&Trip::new(Cell::new(from, 0), Cell::new(to, 0)).to_heading_deg(0.0).limits(limits));
        Answer::of(&report.unwrap(), &mesh)
    }

    #[test]
    fn a_failure_has_its_code_and_no_part_of_a_path() {
        let cancel = Cancel::new();
        cancel.cancel();
        for (answer, code) in [
            (answer(0, 11, 400.0, Limits::new()), Code::NoValidPath),
            (answer(0, 6, 2.0, Limits::new()), Code::Exhausted),
            (answer(7, 0, 400.0, Limits::new()), Code::StartOccupied),
            (answer(0, 6, 400.0, Limits::new().time(Duration::ZERO)), Code::Timeout),
            (answer(0, 6, 400.0, Limits::new().cancel(&cancel)), Code::Unknown),
        ] {
            let json = &answer.json;
            assert_eq!((answer.code, answer.poses.len(), json.get("path")), (code, 0, None), "{json}");
            assert_eq!(json["error_code"], code as u16);
        }
    }

    #[test]
    fn the_last_pose_faces_as_the_goal_does_and_leans_with_the_slope() {
        let poses = answer(0, 3, 400.0, Limits::new()).poses;
        let [first, last] = [0, 3].map(|index| poses[index].isometry().unwrap());
        assert!((first * Vector3::x() - Vector3::new(10.0, 0.0, 1.0).normalize()).norm() < 1e-6);
        assert!((last * Vector3::x() - Vector3::y()).norm() < 1e-6);
        assert!((last * Vector3::z() - first * Vector3::z()).norm() < 1e-6);
    }

    #[test]
    fn the_rest_of_a_path_is_no_news() {
        let [whole, rest, flat] =
            [(0, 400.0), (2, 300.0), (2, 1.0)].map(|(at, wh)| answer(at, 6, wh, Limits::new()));
        assert!(!rest.is_news_after(&whole) && !flat.is_news_after(&flat));
        assert!(whole.is_news_after(&rest) && flat.is_news_after(&rest) && rest.is_news_after(&flat));
    }
}
