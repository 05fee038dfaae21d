//! An agent in a control loop: it is told what the robot finds, and keeps the route the best.

use super::{Agent, Finish, Outcome, Report, Trip, Waypoint, plan, smoothing, words};
use crate::base::Budget;
use crate::navmesh::{Metric, Update};
use crate::route::PlannedStop;
use crate::search::stamina::mission::{MOST_EXACT, Mission, MissionStop};
use crate::search::stamina::problem::Candidate;
use crate::terrain::{GridPoint, Node};
use crate::{Error, NavMesh, Patch, Position, Result};

/// Guides a robot along one [`Trip`] while its map changes.
///
/// Tell it where the robot is with [`arrive`](Self::arrive), and what it has seen with
/// [`observe`](Self::observe), in any order and as often as you like; then ask for its [`route`](Self::route).
/// That costs the same as a route planned afresh, and stays the same route for as long as that is the best.
///
/// It changes a map of its own: the navmesh that it was given stays as it is.
///
/// ```
/// use hillwise::{Cell, NavMesh, Navigator, Patch, Robot, Terrain, Trip};
///
/// let terrain = Terrain::from_fn(9, 3, [2.0, 2.0], |_| 0.0)?;
/// let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky")?).build()?;
/// let mut navigator = Navigator::new(&mesh, &Trip::new(Cell::new(0, 1), Cell::new(8, 1)))?;
/// while !navigator.has_arrived() {
///     let next = navigator.route()?.route.path[1];
///     // Drive there, and look around.
///     navigator.arrive(next.cell, next.stamina_wh)?;
///     navigator.observe(&Patch::new().obstacle(Cell::new(5, 1)))?;
/// }
/// assert_eq!(navigator.replans(), 1);
/// # Ok::<(), hillwise::Error>(())
/// ```
pub struct Navigator {
    agent: Agent,
    /// The whole trip, but from where the robot is.
    trip: Trip,
    /// What is left of it.
    mission: Mission,
    /// The waypoints' places as they were given: those visited, in order, and then the mission's.
    given: Vec<usize>,
    /// Where the whole trip started.
    home: Position,
    /// Whether a robot that is too near an obstacle gets a route from a cell with room.
    backs_off: bool,
    tolerance_m: f64,
    has_arrived: bool,
    /// The last route from where the robot last was on it; `None` before the first.
    ahead: Option<Candidate>,
    /// `None` once it has been told something new.
    report: Option<Report>,
    replans: u64,
}

impl Navigator {
    /// Copies the map, plans the trip, and floods back from its goal, so that replanning will be quick. The flood
    /// takes four bytes a cell, for each of the first four legs.
    ///
    /// # Errors
    /// As [`Agent::plan`].
    pub fn new(mesh: &NavMesh, trip: &Trip) -> Result<Self> {
        trip.options.check()?;
        let mut navigator =
            Self { backs_off: true, ..Self::of_mission(mesh, trip, plan::mission(mesh, trip)?) };
        navigator.agent.search.change(&mut navigator.agent.mesh, NavMesh::unshare, |()| &[]);
        navigator.route()?;
        navigator.prepare_replans();
        Ok(navigator)
    }

    /// A navigator that plans only when it is asked.
    pub(crate) fn of_mission(mesh: &NavMesh, trip: &Trip, mission: Mission) -> Self {
        let mut navigator = Self {
            agent: Agent::new(mesh),
            trip: trip.clone(),
            given: (0..mission.waypoints.len()).collect(),
            mission,
            home: trip.start.clone(),
            backs_off: false,
            tolerance_m: 0.0,
            has_arrived: false,
            ahead: None,
            report: None,
            replans: 0,
        };
        navigator.make_calls(mesh.terrain().grid.centre(navigator.mission.start));
        navigator
    }

    /// Counts a waypoint or a goal as visited once the robot is within this distance of its cell's centre, as well
    /// as on the cell. Use it where cells are smaller than the robot's errors in steering. Less than 0, or NaN, is 0.
    #[must_use]
    pub fn tolerance_m(mut self, tolerance_m: f64) -> Self {
        self.tolerance_m = tolerance_m;
        let before = (self.mission.waypoints.len(), self.mission.returns);
        if let Ok(grid_point) = self.mesh().terrain().grid_point_on_map("the robot", &self.trip.start) {
            self.make_calls(grid_point);
        }
        self.report.take_if(|_| before != (self.mission.waypoints.len(), self.mission.returns));
        self
    }

    /// Tells it where the robot is, on its route or not, and with what stamina. That may be below the reserve,
    /// and is ignored for [`Robot::unlimited`](crate::Robot::unlimited).
    ///
    /// After taking a pickup, also [`observe`](Self::observe) that it is gone.
    ///
    /// # Errors
    /// If the position is off the map or not on ground, or the stamina is not from 0 to the capacity.
    /// Nothing has then changed.
    pub fn arrive(&mut self, position: impl Into<Position>, stamina_wh: f64) -> Result<()> {
        let (position, terrain, robot) = (position.into(), self.mesh().terrain(), self.mesh().robot());
        let node = terrain.grid.node(terrain.locate_as("the robot", &position)?);
        let grid_point = terrain.grid_point_on_map("the robot", &position)?;
        if !robot.is_unlimited() {
            // A replay may leave a hair less than nothing.
            if !(-1e-6..=robot.capacity_wh()).contains(&stamina_wh) {
                let cause =
                    format!("the stamina is {stamina_wh} Wh, but must be from 0 to {}", robot.capacity_wh());
                return Err(Error::input(cause).fix("Give watt-hours, not a share of the battery."));
            }
            self.agent.search.change(&mut self.agent.mesh, |mesh| mesh.set_start_wh(stamina_wh), |()| &[]);
        }
        (self.trip.start, self.mission.start, self.report) = (position, node, None);
        self.make_calls(grid_point);
        if let Some(ahead) = &mut self.ahead
            && let Some(driven) = ahead.nodes.iter().position(|&on| on == node)
        {
            ahead.nodes.drain(..driven);
            ahead
                .stops
                .retain_mut(|stop| stop.index.checked_sub(driven).map(|index| stop.index = index).is_some());
        }
        Ok(())
    }

    /// Tells it what the robot has seen, and returns whether any of that is news. It takes time in proportion to
    /// the patch.
    ///
    /// # Errors
    /// As [`NavMesh::update`].
    pub fn observe(&mut self, patch: &Patch) -> Result<bool> {
        fn blocks(update: &Result<Update>) -> &[crate::terrain::Block] {
            update.as_ref().map_or(&[], |update| &update.blocks)
        }
        let update = self.agent.search.change(&mut self.agent.mesh, |mesh| mesh.patch(patch), blocks)?;
        self.report.take_if(|_| !update.is_empty());
        Ok(!update.is_empty())
    }

    /// The rest of the trip, from where the robot is. It replans if it has been told anything since it was last
    /// asked. On a trip that returns, the goal is a waypoint once the robot has left home.
    ///
    /// If the robot is too near an obstacle for its radius, the route starts at the nearest cell with room that it
    /// can drive to, and the reason says so.
    ///
    /// # Errors
    /// If the robot's own cell has lost its ground, or as [`Agent::plan`].
    pub fn route(&mut self) -> Result<&Report> {
        let report = match self.report.take() {
            Some(report) => report,
            None => self.replan()?,
        };
        Ok(self.report.insert(report))
    }

    /// Whether the robot is at the end of its trip, with every waypoint visited.
    pub fn has_arrived(&self) -> bool {
        self.has_arrived
    }

    /// How many times it has given a route other than the rest of the one before.
    pub fn replans(&self) -> u64 {
        self.replans
    }

    /// The map as it now believes it, for a robot that sets out with its present stamina. While a clone of it
    /// is kept, the next change copies the map.
    pub fn mesh(&self) -> &NavMesh {
        &self.agent.mesh
    }

    /// The waypoints' places as they were given: first those visited, in order.
    pub(crate) fn order(&self) -> &[usize] {
        &self.given
    }

    /// Takes off the mission what the robot does by being here.
    fn make_calls(&mut self, grid_point: GridPoint) {
        let (grid, mission) = (&self.agent.mesh.terrain().grid, &mut self.mission);
        let start = mission.start;
        let is_here = |&node: &Node| node == start || grid.run_m(grid_point, node) <= self.tolerance_m;
        let open = if self.trip.options.any_order { usize::MAX } else { 1 };
        while let Some(index) = mission.waypoints.iter().take(open).position(is_here) {
            let visited = self.given.len() - mission.waypoints.len();
            self.given[visited..=visited + index].rotate_right(1);
            mission.waypoints.remove(index);
        }
        let is_at_goal =
            |mission: &Mission| mission.waypoints.is_empty() && mission.goals.iter().any(is_here);
        if mission.returns && is_at_goal(mission) {
            (mission.goals, mission.returns) = (vec![mission.home], false);
            (self.trip.goal, self.trip.options.or_to) = (self.home.clone(), Vec::new());
        }
        mission.is_free = self.trip.options.any_order && mission.waypoints.len() <= MOST_EXACT;
        self.has_arrived = is_at_goal(mission);
    }

    fn replan(&mut self) -> Result<Report> {
        self.mesh().terrain().locate_as("the robot", &self.trip.start)?;
        if self.ahead.is_some() {
            self.agent.search.keep_replanners();
        }
        let (mut trip, mut mission) = (self.trip.clone(), self.mission.clone());
        let room = self.mesh().rules().nearest_room(mission.start).filter(|_| self.backs_off);
        if let Some(node) = room {
            (trip.start, mission.start) = (self.mesh().terrain().grid.cell(node).into(), node);
        }
        let (mut report, nodes) = self.agent.plan_mission(&trip, mission.clone(), self.ahead.as_ref())?;
        let (terrain, visited) = (self.mesh().terrain(), self.given.len() - mission.waypoints.len());
        report
            .waypoints
            .iter_mut()
            .for_each(|waypoint| waypoint.given = self.given[visited + waypoint.given]);
        if !mission.returns {
            report.finish = Finish::AtGoal;
        } else if mission.start != mission.home {
            let mut calls = mission.calls_on(&nodes).into_iter();
            let index = calls.find(|&(call, _)| matches!(call, MissionStop::Goal(_))).map(|(_, index)| index);
            let index = index.filter(|&index| index < report.route.path.len());
            report.waypoints.push(Waypoint { cell: report.goal, given: self.given.len(), index });
            let goals: Vec<_> = trip.goals().cloned().collect();
            (trip.goal, trip.options.or_to) = (self.home.clone(), Vec::new());
            trip.options.via.extend(
                goals.into_iter().find(|it| terrain.locate(it).is_ok_and(|cell| cell == report.goal)),
            );
            (report.goal, report.finish) = (terrain.grid.cell(mission.home), Finish::AtGoal);
        }
        report.reason.extend(room.map(|_| words::backs_off(report.start)));
        self.replans += u64::from(self.ahead.as_ref().is_some_and(|ahead| ahead.nodes != nodes));
        let stops = report.route.stops.iter().map(|stop| PlannedStop::full(stop.index)).collect();
        self.ahead = Some(Candidate { nodes, stops });
        smoothing::apply(self.mesh(), &trip, report)
    }

    /// A limit or a cancellation only leaves the floods to the first replan.
    fn prepare_replans(&mut self) {
        let (Some(report), Some(ahead)) = (&self.report, &self.ahead) else { return };
        let metric = Metric::new(&self.agent.mesh, report.objective.expect("it was planned").prices());
        let is_mended = self.trip.options.algorithm.is_steered() && !self.trip.options.steers();
        if !is_mended || metric.is_negative() || report.outcome == Outcome::Blocked {
            return;
        }
        self.agent.search.keep_replanners();
        let (mut budget, mut from) = (Budget::new(&self.trip.limits), 0);
        for (_, to) in self.mission.calls_on(&ahead.nodes) {
            if self.agent.search.prepare_replan(&metric, &ahead.nodes[from..=to], &mut budget).is_err() {
                return;
            }
            from = to;
        }
    }
}

impl std::fmt::Debug for Navigator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Navigator")
            .field("mesh", self.mesh())
            .field("trip", &self.trip)
            .finish_non_exhaustive()
    }
}
