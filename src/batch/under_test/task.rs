//! What a planner under test is asked, and the clock by which it is timed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::Answer;
use super::reply::Reply;
use crate::{Cancel, Cell, Mission, NavMesh, Objective, Setting, Site};

/// One trial, as a [`Planner`](super::Planner) is given it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// As [`Trial::number`](crate::batch::Trial::number).
    pub trial: u64,
    /// As [`Trial::terrain`](crate::batch::Trial::terrain).
    pub terrain: usize,
    /// What rows call the terrain.
    pub terrain_name: String,
    /// The trip's place among those of its terrain, from 0.
    pub trip: u64,
    /// What rows call the robot.
    pub robot_name: String,
    /// The terrain, the robot with any swept values, and the moves that Hillwise itself may make.
    pub mesh: NavMesh,
    /// The cell in which the route must start.
    pub start: Cell,
    /// The cell that it must get to.
    pub goal: Cell,
    /// The waypoints that it must visit, and whether it must return.
    pub mission: Mission,
    /// The robot's headings at the start and at the end, where they are not free.
    pub headings_deg: [Option<f64>; 2],
    /// What the study minimises.
    pub objective: Objective,
    /// How long the planner has.
    pub time_limit: Duration,
    pub(super) clock: Arc<Mutex<Clock>>,
    pub(super) cancel: Cancel,
}

#[derive(Debug)]
pub(super) struct Clock {
    pub began: Instant,
    /// The time that the planner says it took; NaN if that is not known.
    pub reported_ms: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { began: Instant::now(), reported_ms: None }
    }
}

impl Task {
    /// Whether its answer is no longer wanted: its time is up, or the run has been stopped.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Leaves all that the planner has done so far out of its time and its limit, such as preparing a map.
    pub fn restart_clock(&self) {
        self.clock().began = Instant::now();
    }

    /// Gives the trial's `plan_ms`, in place of the time that the call takes. The limit still goes by the call.
    pub fn report_time_ms(&self, plan_ms: f64) {
        self.clock().reported_ms = Some(plan_ms);
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.clock().began.elapsed()
    }

    pub(super) fn clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The request that a [`Program`](super::Program) gets, less its `arrays`.
    pub fn to_json(&self) -> Value {
        let (terrain, robot) = (self.mesh.terrain(), self.mesh.robot());
        let point = |cell: Cell| {
            let [x, y] = terrain.centre(cell);
            json!({ "col": cell.col, "row": cell.row, "x": x, "y": y })
        };
        let waypoint = |site: &Site| terrain.locate(&site.at).ok().map(point);
        let setting = |(key, value): (&str, &Setting)| {
            let value = match value {
                Setting::Flag(flag) => json!(flag),
                Setting::Number(number) => json!(number),
                Setting::Text(text) => json!(text),
            };
            (key.to_owned(), value)
        };
        let resource = |it: &crate::Resource| {
            let (mut keys, (key, amount)) = (point(it.cell), it.kind.amount());
            (keys["kind"], keys[key]) = (json!(it.kind.name()), json!(amount));
            keys
        };
        json!({
            "trial": self.trial,
            "trip": self.trip,
            "from": point(self.start),
            "to": point(self.goal),
            "via": self.mission.waypoints.iter().map(waypoint).collect::<Value>(),
            "any_order": self.mission.any_order,
            "return": self.mission.returns,
            "from_heading_deg": self.headings_deg[0],
            "to_heading_deg": self.headings_deg[1],
            "objective": self.objective.name(),
            "time_limit_s": self.time_limit.as_secs_f64(),
            "robot": self.robot_name,
            "profile": robot.to_builder().values().map(setting).collect::<Map<_, _>>(),
            "terrain": self.terrain_name,
            "cell_size_m": terrain.cell_size_m(),
            "first_cell": terrain.cells().next().map(point),
            "resample": terrain.resample(),
            "resources": terrain.resources().iter().map(resource).collect::<Value>(),
        })
    }

    /// The answer in a line such as a [`Program`](super::Program) writes.
    ///
    /// # Errors
    /// If the line reports an error, or is no answer to this task.
    pub fn read_reply(&self, line: &str) -> Answer {
        let reply = Reply::parse(line)?;
        reply.check_is_for(self.trial)?;
        reply.plan_ms.into_iter().for_each(|plan_ms| self.report_time_ms(plan_ms));
        reply.route(line)
    }
}
