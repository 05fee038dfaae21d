//! An agent in a control loop: it is told what the robot finds, and keeps the route the best.

use std::time::Instant;

use super::{Agent, Finish, Outcome, Report, Trip, Unserved, Waypoint, plan, smoothing, words};
use crate::base::Budget;
use crate::model::Heading;
use crate::model::turn::MOST_BEND_DEG;
use crate::navmesh::{Metric, Update};
use crate::route::PlannedStop;
use crate::search::stamina::Candidate;
use crate::search::stamina::mission::{GridMission, GridSite};
use crate::terrain::{GridPoint, Node};
use crate::{Error, Limits, NavMesh, Patch, Position, Result, Site};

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
    mission: GridMission,
    /// The waypoints that it has visited, in order, and those that it has skipped.
    visited: Vec<GridSite>,
    skipped: Vec<Unserved>,
    /// Where the whole trip started.
    home: Position,
    /// Whether a robot that is too near an obstacle gets a route from a cell with room.
    backs_off: bool,
    tolerance_m: f64,
    /// Whether it has made every call, and whether it can also take up its last heading.
    is_at_end: bool,
    has_arrived: bool,
    /// The last route from where the robot last was on it; `None` before the first.
    ahead: Option<Candidate>,
    /// For each cell of that route, the robot's heading on arriving.
    headings: Vec<Heading>,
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
    pub(crate) fn of_mission(mesh: &NavMesh, trip: &Trip, mission: GridMission) -> Self {
        let mut navigator = Self {
            agent: Agent::new(mesh),
            trip: trip.clone(),
            visited: Vec::new(),
            skipped: Vec::new(),
            mission,
            home: trip.start.clone(),
            backs_off: false,
            tolerance_m: 0.0,
            is_at_end: false,
            has_arrived: false,
            ahead: None,
            headings: Vec::new(),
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

    /// Tells it the robot's heading, clockwise from the map's north, after [`arrive`](Self::arrive) has told it where.
    ///
    /// # Errors
    /// If the heading is not from −360 to 360.
    pub fn face(&mut self, heading_deg: f64) -> Result<()> {
        self.turn_to(Heading::checked("heading_deg", Some(heading_deg))?);
        Ok(())
    }

    pub(crate) fn turn_to(&mut self, heading: Heading) {
        (self.mission.headings[0], self.report) = (heading, None);
        self.has_arrived = self.is_at_end && self.may_end();
    }

    /// Whether the robot, where it is, can take up the heading that the trip ends with.
    fn may_end(&self) -> bool {
        let (mesh, GridMission { start, headings: [own, last], .. }) = (self.mesh(), &self.mission);
        if mesh.robot().turn_radius_m == 0.0 {
            return mesh.turn(*start, *own, *last).is_some();
        }
        let grid = &mesh.terrain().grid;
        let [own, last] = [own, last].map(|heading| heading.vector(grid, grid.centre(*start).row));
        own.zip(last).is_none_or(|(own, last)| own.angle(&last) <= MOST_BEND_DEG.to_radians())
    }

    /// Tells it where the robot is, on its route or not, and with what stamina. That may be below the reserve,
    /// and is ignored for [`Robot::unlimited`](crate::Robot::unlimited).
    ///
    /// On its route, the robot is taken to face the way that it came, and elsewhere to be free to face any way. Tell it
    /// the true heading with [`face`](Self::face).
    ///
    /// Being at a waypoint does not do its work: tell it of that with [`finish_work`](Self::finish_work).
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
        let place = self.ahead.as_ref().and_then(|ahead| ahead.nodes.iter().position(|&on| on == node));
        if node != self.mission.start {
            self.mission.headings[0] =
                place.and_then(|place| self.headings.get(place).copied()).unwrap_or_default();
        }
        (self.trip.start, self.mission.start, self.report) = (position, node, None);
        self.make_calls(grid_point);
        if let (Some(ahead), Some(driven)) = (&mut self.ahead, place) {
            self.headings.drain(..driven);
            ahead.nodes.drain(..driven);
            let passed = driven + ahead.works.partition_point(|work| work.index < driven);
            ahead
                .works
                .retain_mut(|work| work.index.checked_sub(driven).map(|index| work.index = index).is_some());
            ahead
                .stops
                .retain_mut(|stop| stop.index.checked_sub(passed).map(|index| stop.index = index).is_some());
        }
        Ok(())
    }

    /// Tells it that the robot has done the work at the waypoint where it is, and with what stamina it is left. From
    /// now on it has the payload, and it faces any heading of the work.
    ///
    /// # Errors
    /// If no work is due where the robot last arrived, or the stamina is not from 0 to the capacity. Nothing has then
    /// changed.
    pub fn finish_work(&mut self, stamina_wh: f64) -> Result<()> {
        self.work(stamina_wh).map(drop)
    }

    /// As [`Navigator::finish_work`], and says whose work it was.
    pub(crate) fn work(&mut self, stamina_wh: f64) -> Result<GridSite> {
        let (position, mission) = (self.trip.start.clone(), &self.mission);
        let grid_point = self.mesh().terrain().grid_point_on_map("the robot", &position)?;
        let planned = self.ahead.as_ref().and_then(|ahead| ahead.works.first()).map(|work| work.given);
        let due = mission.waypoints.iter().take(mission.unordered.max(1));
        let due = due.filter(|site| site.work.is_some() && self.is_at(grid_point, site.node));
        let site = due.min_by_key(|site| Some(site.given) != planned).cloned().ok_or_else(|| {
            Error::input(format!("no work is due at {position}"))
                .fix("Tell it with `arrive` that the robot is at the next waypoint with work.")
        })?;
        self.arrive(position, stamina_wh)?;
        self.visit(site.given);
        self.carry(site.payload_kg());
        if site.heading() != Heading::Free {
            self.mission.headings[0] = site.heading();
        }
        if let Some(ahead) = self.ahead.as_mut().filter(|_| planned == Some(site.given)) {
            let passed = ahead.works.remove(0).index;
            ahead.stops.retain(|stop| stop.index != passed);
            ahead.stops.iter_mut().for_each(|stop| stop.index -= usize::from(stop.index > passed));
        }
        self.make_calls(grid_point);
        Ok(site)
    }

    /// Gives the robot a payload, or takes one off.
    pub(crate) fn carry(&mut self, payload_kg: f64) {
        if payload_kg != 0.0 {
            self.agent.search.change(&mut self.agent.mesh, |mesh| *mesh = mesh.laden(payload_kg), |()| &[]);
            self.report = None;
        }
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

    /// As [`Navigator::route`], with these limits from now on.
    pub(crate) fn route_within(&mut self, limits: Limits) -> Result<&Report> {
        self.trip.limits = limits;
        self.route()
    }

    /// Whether the robot is at the end of its trip, with every waypoint visited and at most a turn on the spot left.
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

    /// The waypoints: first those visited, in order.
    pub(crate) fn order(&self) -> impl Iterator<Item = &GridSite> {
        self.visited.iter().chain(&self.mission.waypoints)
    }

    fn is_at(&self, grid_point: GridPoint, node: Node) -> bool {
        node == self.mission.start || self.mesh().terrain().grid.run_m(grid_point, node) <= self.tolerance_m
    }

    /// Takes a waypoint off the mission.
    fn visit(&mut self, given: usize) {
        self.visited.extend(self.mission.site(given).cloned());
        self.mission = self.mission.keeping(|site| site.given != given);
    }

    /// Takes off the mission what the robot does by being here.
    fn make_calls(&mut self, grid_point: GridPoint) {
        let passed = |own: &Self| {
            let mut open = own.mission.waypoints.iter().take(own.mission.unordered.max(1));
            open.find(|site| site.work.is_none() && own.is_at(grid_point, site.node)).map(|site| site.given)
        };
        while let Some(given) = passed(self) {
            self.visit(given);
        }
        let is_at_goal = |own: &Self| {
            own.mission.waypoints.is_empty()
                && own.mission.goals.iter().any(|&goal| own.is_at(grid_point, goal))
        };
        if self.mission.returns && is_at_goal(self) {
            (self.mission.goals, self.mission.returns) = (vec![self.mission.home], false);
            (self.trip.goal, self.trip.options.or_to) = (self.home.clone(), Vec::new());
        }
        self.is_at_end = is_at_goal(self);
        self.has_arrived = self.is_at_end && self.may_end();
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
        let (began, has_radius) = (Instant::now(), self.mesh().robot().turn_radius_m > 0.0);
        let (mut report, route, headings) = if has_radius {
            let report = self.agent.plan_curves(&trip, &mission)?;
            let (grid, path) = (&self.mesh().terrain().grid, report.route.path.iter());
            let (nodes, headings) =
                path.map(|at| (grid.node(at.cell), Heading::Degrees(at.pose().heading_deg))).unzip();
            let worked =
                report.waypoints.iter().filter_map(|via| mission.site(via.given)?.worked_at(via.index?));
            let route = Candidate { nodes, works: worked.collect(), stops: Vec::new() };
            (report, route, headings)
        } else {
            let (report, route) = self.agent.plan_mission(&trip, &mission, self.ahead.as_ref())?;
            let headings =
                self.mesh().turns_on(&route.nodes, mission.headings).map(|(_, arrival, _)| arrival).collect();
            (report, route, headings)
        };
        self.headings = headings;
        if trip.options.skip_unserved {
            self.skipped.append(&mut report.unserved);
            report.unserved.clone_from(&self.skipped);
            self.mission = self.mission.keeping(|site| self.skipped.iter().all(|it| it.given != site.given));
            self.make_calls(self.mesh().terrain().grid_point_on_map("the robot", &self.trip.start)?);
        }
        let terrain = self.mesh().terrain();
        if !mission.returns {
            report.finish = Finish::AtGoal;
        } else if mission.start != mission.home {
            let (index, given) = (report.goal_index(), trip.options.waypoint_count());
            report.waypoints.push(Waypoint { cell: report.goal, given, index, has_work: false });
            report.names.insert(given, report.end_names[1].take().unwrap_or_else(|| "the goal".to_owned()));
            let goals: Vec<_> = trip.goals().cloned().collect();
            (trip.goal, trip.options.or_to) = (self.home.clone(), Vec::new());
            trip.options.waypoints.extend(
                goals
                    .into_iter()
                    .find(|it| terrain.locate(it).is_ok_and(|cell| cell == report.goal))
                    .map(Site::new),
            );
            (report.goal, report.finish) = (terrain.grid.cell(mission.home), Finish::AtGoal);
        }
        report.reason.extend(room.map(|_| words::backs_off(report.start)));
        self.replans += u64::from(self.ahead.as_ref().is_some_and(|ahead| ahead.nodes != route.nodes));
        let stops = report.route.refills().map(|(index, _)| PlannedStop::full(index)).collect();
        self.ahead = Some(Candidate { stops, ..route });
        if has_radius { Ok(report) } else { smoothing::apply(self.mesh(), &trip, report, began) }
    }

    /// A limit or a cancellation only leaves the floods to the first replan.
    fn prepare_replans(&mut self) {
        let (Some(report), Some(ahead)) = (&self.report, &self.ahead) else { return };
        let metric = Metric::new(&self.agent.mesh, report.objective.expect("it was planned").prices());
        let is_mended = self.trip.options.algorithm.is_steered() && !self.trip.options.steers();
        // Mending knows nothing of headings, so it serves only where turns cost nothing.
        let has_free_turns = !metric.prices_turns() && self.agent.mesh.robot().turn_radius_m == 0.0;
        if !is_mended || !has_free_turns || metric.is_negative() || report.outcome == Outcome::Blocked {
            return;
        }
        self.agent.search.keep_replanners();
        let (mut budget, mut from) = (Budget::new(&self.trip.limits), 0);
        for (_, to) in self.mission.calls_on(ahead) {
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
