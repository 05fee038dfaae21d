//! Drives a polyline step by step, in `f64`, and stops at the first step that fails.

use super::pose::is_too_sharp;
use super::{Bearing, Failure, Route, RoutePoint, Stop};
use crate::base::Violation;
use crate::model::{Effort, EnergyProfile, Refill, Rules, State, Step, cut_into_steps, is_before};
use crate::robot::Battery;
use crate::terrain::{GridPoint, Ground};
use crate::{Cause, NavMesh, Resource};

/// A polyline whose steps have been measured, as far as the first that is not allowed.
/// None of this depends on stamina, so one course serves any choice of stops.
pub(crate) struct Course {
    mesh: NavMesh,
    pub(super) battery: Battery,
    /// The points that the robot gets to, the start included.
    grid_points: Vec<GridPoint>,
    /// For each of `grid_points`, the number of steps before it.
    steps_before: Vec<usize>,
    steps: Vec<Step>,
    /// What stops the robot at the last of `grid_points`, if the polyline goes on.
    violation: Option<Violation>,
    /// For each point, when the robot arrives and leaves; empty unless the route has a timetable.
    times_s: Vec<[f64; 2]>,
}

/// A stop to make at a point that holds a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlannedStop {
    pub index: usize,
    /// The most to take from a charger.
    pub most_wh: f64,
}

impl PlannedStop {
    pub fn full(index: usize) -> Self {
        Self { index, most_wh: f64::INFINITY }
    }
}

/// What the robot has just done at a point of its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Arrived,
    Stopped,
    /// The robot stood still until its timetable let it leave.
    Waited,
}

/// The verdict on a route.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub route: Route,
    pub failure: Option<Failure>,
}

impl Course {
    /// Measures a route of at least one state, all on the map.
    pub fn new(mesh: &NavMesh, polyline: &[impl State]) -> Self {
        Self::judged_by(mesh, mesh.rules(), mesh.rules().heights(), polyline)
    }

    /// Measures a route by other rules and heights than the navmesh's own, on the same grid.
    pub fn judged_by(mesh: &NavMesh, rules: &Rules, ground: &impl Ground, polyline: &[impl State]) -> Self {
        let mut course = Self {
            mesh: mesh.clone(),
            battery: rules.robot.battery,
            grid_points: vec![polyline[0].point(&mesh.terrain().grid)],
            steps_before: vec![0],
            steps: Vec::with_capacity(polyline.len()),
            violation: None,
            times_s: polyline.iter().map_while(|state| state.times_s()).collect(),
        };
        course.grid_points.reserve(polyline.len());
        course.steps_before.reserve(polyline.len());
        course.violation = course.extend(rules, ground, &polyline[1..]).err();
        course
    }

    fn extend(&mut self, rules: &Rules, ground: &impl Ground, rest: &[impl State]) -> Result<(), Violation> {
        let mut here = self.grid_points[0];
        rules.obstacle_at(here).map_or(Ok(()), Err)?;
        for next in rest.iter().map(|state| state.point(&rules.terrain.grid)) {
            for (from, to) in cut_into_steps(here, next) {
                self.steps.push(rules.step_on(ground, from, to)?);
            }
            self.grid_points.push(next);
            self.steps_before.push(self.steps.len());
            here = next;
        }
        Ok(())
    }

    /// The number of points that the robot gets to, whatever its stamina.
    pub fn len(&self) -> usize {
        self.grid_points.len()
    }

    /// This course for a robot with another battery.
    pub fn with_battery(self, battery: Battery) -> Self {
        Self { battery, ..self }
    }

    /// Whether the terrain has any resource.
    pub(super) fn has_resources(&self) -> bool {
        !self.mesh.terrain().resources().is_empty()
    }

    /// The resource on the cell that holds a point, and its index in the terrain.
    pub fn resource_at(&self, index: usize) -> Option<(usize, &Resource)> {
        let terrain = self.mesh.terrain();
        let resource = terrain.resource_index(terrain.grid.cell_holding(self.grid_points[index]))?;
        Some((resource, &terrain.resources()[resource]))
    }

    /// The steps between two points.
    pub fn steps(&self, from: usize, to: usize) -> &[Step] {
        &self.steps[self.steps_before[from]..self.steps_before[to]]
    }

    /// What all its steps do to any battery, with no stop.
    pub fn energy_profile(&self) -> EnergyProfile {
        self.steps.iter().fold(EnergyProfile::default(), |profile, step| {
            profile.then(EnergyProfile::step(step.effort.energy_wh))
        })
    }

    /// Drives the course. `stops` are in order, and use no pickup twice.
    pub fn replay(&self, stops: &[PlannedStop]) -> Replay {
        self.replay_watched(stops, |_, _, _| {})
    }

    /// Drives the course, and tells `watch` the index of the point, the time and the stamina after each event.
    pub fn replay_watched(
        &self,
        stops: &[PlannedStop],
        mut watch: impl FnMut(usize, Event, [f64; 2]),
    ) -> Replay {
        let (terrain, battery) = (self.mesh.terrain(), self.battery);
        let mut path = Vec::with_capacity(self.len());
        let (mut made, mut stops) = (Vec::new(), stops.iter().peekable());
        let mut tally =
            Tally { stamina_wh: battery.start_wh, min_stamina_wh: battery.start_wh, ..Tally::default() };
        let mut violation = self.violation;
        let axes = terrain.grid.placement.axes();
        for (index, &grid_point) in self.grid_points.iter().enumerate() {
            match self
                .steps(index.saturating_sub(1), index)
                .iter()
                .try_fold(tally, |t, step| t.after(&battery, step))
            {
                Ok(arrived) => tally = arrived,
                Err(flat) => {
                    violation = Some(flat);
                    break;
                }
            }
            watch(index, Event::Arrived, [tally.time_s, tally.stamina_wh]);
            let [arrives_s, leaves_s] = self.times_s.get(index).copied().unwrap_or([tally.time_s; 2]);
            tally.time_s = arrives_s;
            if let Some(stop) = stops.next_if(|stop| stop.index == index) {
                let (_, resource) = self.resource_at(index).expect("stops are planned at resources");
                let Refill { gained_wh, time_s, stamina_wh } =
                    resource.kind.effect().apply(&battery, tally.stamina_wh, stop.most_wh);
                (tally.time_s, tally.stamina_wh) = (tally.time_s + time_s, stamina_wh);
                watch(index, Event::Stopped, [tally.time_s, tally.stamina_wh]);
                made.push(Stop { index, resource: resource.clone(), gained_wh, time_s });
            }
            let mut flat = None;
            if leaves_s.is_finite() && is_before(tally.time_s, leaves_s) {
                let energy_wh = self.mesh.robot().idle_wh(leaves_s - tally.time_s);
                match tally.spend(&battery, Effort { energy_wh, ..Effort::default() }) {
                    Ok(waited) => tally = Tally { time_s: leaves_s, ..waited },
                    Err(short) => flat = Some(short),
                }
                watch(index, Event::Waited, [tally.time_s, tally.stamina_wh]);
            }
            let Tally { distance_m, time_s, stamina_wh, .. } = tally;
            let (cell, point) = (terrain.grid.cell_holding(grid_point), terrain.point_at(grid_point));
            let (bearing, turns_on_spot) = (self.bearing(index, axes), self.turns_on_spot(index));
            path.push(RoutePoint { cell, point, distance_m, time_s, stamina_wh, turns_on_spot, bearing });
            if flat.is_some() {
                violation = flat;
                break;
            }
        }
        let failure = violation.map(|violation| Failure::new(violation, path.len() - 1));
        Replay { route: tally.into_route(path, made, terrain.is_weighted()), failure }
    }

    /// The bearing of the step from a point, or else of the last. `axes` are the grid's east and north on the map.
    #[inline]
    fn bearing(&self, index: usize, [east, north]: [[f64; 2]; 2]) -> Bearing {
        if let Some(step) = self.steps.get(self.steps_before[index]).or(self.steps.last()) {
            let run_m = [0, 1].map(|axis| step.heading_m[0] * east[axis] + step.heading_m[1] * north[axis]);
            return Bearing { run_m, rise_m: step.rise_m, tilt: step.tilt };
        }
        let gradient =
            self.mesh.rules().heights().gradient_at(&self.mesh.terrain().grid, self.grid_points[index]);
        let slope = |axis: usize| gradient[0] * east[axis] + gradient[1] * north[axis];
        let [tilt, rise_m] =
            [0, 1].map(|axis| Some(slope(axis)).filter(|slope| slope.is_finite()).unwrap_or(0.0));
        Bearing { run_m: [0.0, 1.0], rise_m, tilt }
    }

    #[inline]
    fn turns_on_spot(&self, index: usize) -> bool {
        let (before, after) = self.steps.split_at(self.steps_before[index]);
        let radius_m = self.mesh.robot().turn_radius_m;
        before
            .last()
            .zip(after.first())
            .is_some_and(|(a, b)| is_too_sharp(a.heading_m, b.heading_m, radius_m))
    }
}

impl Failure {
    pub(crate) fn new(Violation { cause, excess }: Violation, index: usize) -> Self {
        Self { cause, index, value: excess.map(|(value, _)| value), limit: excess.map(|(_, limit)| limit) }
    }
}

/// The running totals of a replay.
#[derive(Clone, Copy, Default)]
struct Tally {
    distance_m: f64,
    time_s: f64,
    energy_wh: f64,
    cost: f64,
    ascent_m: f64,
    descent_m: f64,
    slopes: [f64; 3],
    stamina_wh: f64,
    min_stamina_wh: f64,
    regen_lost_wh: f64,
}

impl Tally {
    fn after(self, battery: &Battery, step: &Step) -> Result<Self, Violation> {
        Ok(Self {
            ascent_m: self.ascent_m + step.rise_m.max(0.0),
            descent_m: self.descent_m + (-step.rise_m).max(0.0),
            slopes: std::array::from_fn(|kind| self.slopes[kind].max(step.slopes[kind])),
            ..self.spend(battery, step.effort)?
        })
    }

    #[inline]
    fn spend(self, battery: &Battery, effort: Effort) -> Result<Self, Violation> {
        let unbounded_wh = self.stamina_wh - effort.energy_wh;
        let flat = Violation { cause: Cause::Stamina, excess: Some((unbounded_wh, battery.reserve_wh)) };
        let stamina_wh = battery.after(self.stamina_wh, effort.energy_wh).ok_or(flat)?;
        Ok(Self {
            distance_m: self.distance_m + effort.length_m,
            time_s: self.time_s + effort.time_s,
            energy_wh: self.energy_wh + effort.energy_wh,
            cost: self.cost + effort.cost,
            stamina_wh,
            min_stamina_wh: self.min_stamina_wh.min(stamina_wh),
            regen_lost_wh: self.regen_lost_wh
                + if unbounded_wh > stamina_wh { unbounded_wh - stamina_wh } else { 0.0 },
            ..self
        })
    }

    fn into_route(self, path: Vec<RoutePoint>, stops: Vec<Stop>, is_weighted: bool) -> Route {
        let [max_climb_deg, max_descent_deg, max_side_deg] =
            self.slopes.map(|slope| slope.atan().to_degrees());
        Route {
            path,
            stops,
            distance_m: self.distance_m,
            time_s: self.time_s,
            energy_wh: self.energy_wh,
            weighted_cost: is_weighted.then_some(self.cost),
            ascent_m: self.ascent_m,
            descent_m: self.descent_m,
            max_climb_deg,
            max_descent_deg,
            max_side_deg,
            final_stamina_wh: self.stamina_wh,
            min_stamina_wh: self.min_stamina_wh,
            regen_lost_wh: self.regen_lost_wh,
        }
    }
}
