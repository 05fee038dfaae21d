//! Drives a course turn by turn and step by step, in `f64`, and stops at the first that fails.

use super::course::{Course, CoursePoint, PlannedStop};
use super::{Bearing, Failure, Route, RoutePoint, Stop};
use crate::base::Violation;
use crate::model::turn::MOST_BEND_DEG;
use crate::model::{Effort, Heading, Refill, Step, Turn, is_before};
use crate::robot::{Battery, JOULES_PER_WH};
use crate::terrain::Ground;
use crate::{Cause, Resource, ResourceKind};

/// What the robot has just done at a point of its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Arrived,
    Stopped,
    /// The robot made a turn that took time.
    Turned,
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
        let mut path: Vec<RoutePoint> = Vec::with_capacity(self.len());
        let (mut made, mut stops) = (Vec::new(), stops.iter().peekable());
        let mut tally =
            Tally { stamina_wh: battery.start_wh, min_stamina_wh: battery.start_wh, ..Tally::default() };
        let mut violation = self.violation;
        for (place, point) in self.points.iter().enumerate() {
            let index = place - point.works_before;
            watch(index, Event::Arrived, [tally.time_s, tally.stamina_wh]);
            let [arrives_s, leaves_s] = self.times_s.get(index).copied().unwrap_or([tally.time_s; 2]);
            tally.time_s = arrives_s;
            if let Some(stop) = stops.next_if(|stop| stop.index == place) {
                let resource = self.resource_at(place).expect("stops are planned at resources").1.clone();
                let Refill { gained_wh, time_s, stamina_wh } =
                    resource.kind.effect().apply(&battery, tally.stamina_wh, stop.most_wh);
                made.push(Stop { index, resource, gained_wh, time_s, start_s: tally.time_s, stamina_wh });
                (tally.time_s, tally.stamina_wh) = (tally.time_s + time_s, stamina_wh);
                watch(index, Event::Stopped, [tally.time_s, tally.stamina_wh]);
            }
            let left = self.depart(tally, &point.turn, leaves_s, |event, now| watch(index, event, now));
            let onward = left.and_then(|left| Ok((left, self.go_on(place, left, &mut made)?)));
            // A robot that cannot get to the next point makes no turn towards it.
            let (left, turn) = onward.map_or((tally, Turn::default()), |(left, _)| (left, point.turn));
            let is_finished = place + 1 == self.len() && onward.is_ok() && violation.is_none();
            let mut at = self.route_point(place, &left, &turn, is_finished);
            // The points before work and after it are one point of the route.
            if let Some(before) = path.pop_if(|_| place > 0 && self.work_from(place - 1).is_some()) {
                at.turn_deg += before.turn_deg;
                at.turn_energy_wh += before.turn_energy_wh;
                at.turn_s += before.turn_s;
                at.turns_on_spot |= before.turns_on_spot;
            }
            path.push(at);
            match onward {
                Ok((_, arrived)) => tally = arrived,
                Err(flat) => {
                    violation = Some(flat);
                    break;
                }
            }
        }
        let failure = violation.map(|violation| Failure::new(violation, path.len() - 1));
        let ends = [(self.headings[0], 0), (self.headings[1], self.len() - 1)];
        let [from_heading_deg, to_heading_deg] =
            ends.map(|(heading, index)| heading.degrees(&terrain.grid, self.points[index].grid_point.row));
        let route = self.expected(tally.into_route(path, made, terrain.is_weighted()));
        let to_heading_deg = to_heading_deg.filter(|_| failure.is_none());
        Replay { route: Route { from_heading_deg, to_heading_deg, ..route }, failure }
    }

    /// Does the work, or drives the steps, that lead from a point to the next.
    #[inline]
    fn go_on(&self, place: usize, left: Tally, made: &mut Vec<Stop>) -> Result<Tally, Violation> {
        let Some((planned, effort)) = self.work_from(place) else {
            return self
                .steps_from(place)
                .iter()
                .try_fold(left, |tally, step| tally.after(&self.battery, step));
        };
        let done = left.stand(&self.battery, *effort)?;
        let cell = self.mesh.terrain().grid.cell_holding(self.points[place].grid_point);
        made.push(Stop {
            index: planned.index,
            resource: Resource { cell, kind: ResourceKind::Work(planned.work), name: planned.name.clone() },
            gained_wh: 0.0 - effort.energy_wh,
            time_s: effort.time_s,
            start_s: left.time_s,
            stamina_wh: done.stamina_wh,
        });
        Ok(Tally { work_energy_wh: left.work_energy_wh + effort.energy_wh, ..done })
    }

    /// A point as the robot leaves it, after a turn.
    #[inline]
    fn route_point(&self, place: usize, left: &Tally, turn: &Turn, is_finished: bool) -> RoutePoint {
        let (terrain, CoursePoint { grid_point, steps_before, is_reversing, .. }) =
            (self.mesh.terrain(), self.points[place]);
        let axes = terrain.grid.placement.axes();
        let turn_deg =
            turn.angle_rad.to_degrees() * (axes[0][0] * axes[1][1] - axes[0][1] * axes[1][0]).signum();
        RoutePoint {
            cell: terrain.grid.cell_holding(grid_point),
            point: terrain.point_at(grid_point),
            distance_m: left.distance_m,
            time_s: left.time_s,
            stamina_wh: left.stamina_wh,
            turn_deg: turn_deg + 0.0,
            turn_energy_wh: turn.effort.energy_wh / self.draw_factor,
            turns_on_spot: turn_deg.abs() > MOST_BEND_DEG,
            reversing: is_reversing,
            turn_s: turn.effort.time_s,
            cusp: steps_before > 0 && self.points[place - 1].is_reversing != is_reversing,
            bearing: self.bearing(place, self.given_heading(place, is_finished), axes),
        }
    }

    /// Takes any relative margin out of a route's energy. Stamina keeps it.
    fn expected(&self, route: Route) -> Route {
        if self.draw_factor <= 1.0 {
            return route;
        }
        let (mut robot, gravity_mps2) = (self.mesh.robot().clone(), self.mesh.gravity_mps2());
        let mut regen_wh = 0.0;
        for place in (0..self.len())
            .take_while(|&place| place - self.points[place].works_before + 1 < route.path.len())
        {
            robot.mass_kg += self.work_from(place).map_or(0.0, |(planned, _)| planned.work.payload_kg);
            let steps = self.steps_from(place).iter();
            regen_wh += steps.map(|step| robot.traction(gravity_mps2, step.measures).regen_j).sum::<f64>()
                / JOULES_PER_WH;
        }
        Route {
            energy_wh: (route.energy_upper_wh + regen_wh) / self.draw_factor - regen_wh,
            turn_energy_wh: route.turn_energy_wh / self.draw_factor,
            work_energy_wh: route.work_energy_wh / self.draw_factor,
            ..route
        }
    }

    /// Makes a turn, and waits for any time at which a timetable has the robot leave.
    #[inline]
    fn depart(
        &self,
        mut tally: Tally,
        turn: &Turn,
        leaves_s: f64,
        mut watch: impl FnMut(Event, [f64; 2]),
    ) -> Result<Tally, Violation> {
        if turn.angle_rad != 0.0 {
            tally = tally.after_turn(&self.battery, turn)?;
            if turn.effort.time_s > 0.0 {
                watch(Event::Turned, [tally.time_s, tally.stamina_wh]);
            }
        }
        if leaves_s.is_finite() && is_before(tally.time_s, leaves_s) {
            let energy_wh = self.mesh.robot().idle_wh(leaves_s - tally.time_s);
            tally = Tally {
                time_s: leaves_s,
                ..tally.spend(&self.battery, Effort { energy_wh, ..Effort::default() })?
            };
            watch(Event::Waited, [tally.time_s, tally.stamina_wh]);
        }
        Ok(tally)
    }

    /// The bearing that the trip has `given` at a point; else that of the step from there, or of the last.
    /// `axes` are the grid's east and north on the map.
    #[inline]
    fn bearing(&self, index: usize, given: Heading, [east, north]: [[f64; 2]; 2]) -> Bearing {
        let (point, grid) = (&self.points[index], &self.mesh.terrain().grid);
        let on_map = |[a, b]: [f64; 2]| [0, 1].map(|axis| a * east[axis] + b * north[axis]);
        if let Some(step) =
            self.steps.get(point.steps_before).or(self.steps.last()).filter(|_| given == Heading::Free)
        {
            let sense = if point.is_reversing { -1.0 } else { 1.0 };
            let run_m = on_map(step.heading_m).map(|run_m| sense * run_m);
            return Bearing { run_m, rise_m: sense * step.measures.rise_m, tilt: sense * step.tilt };
        }
        let gradient = on_map(self.mesh.rules().heights().gradient_at(grid, point.grid_point));
        let [along_x, along_y] = gradient.map(|slope| if slope.is_finite() { slope } else { 0.0 });
        let (x, y) = given.degrees(grid, point.grid_point.row).unwrap_or(0.0).to_radians().sin_cos();
        Bearing { run_m: [x, y], rise_m: along_x * x + along_y * y, tilt: along_x * y - along_y * x }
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
    penalty: f64,
    ascent_m: f64,
    descent_m: f64,
    slopes: [f64; 3],
    turned_rad: f64,
    turn_energy_wh: f64,
    work_energy_wh: f64,
    stamina_wh: f64,
    min_stamina_wh: f64,
    regen_lost_wh: f64,
}

impl Tally {
    fn after(self, battery: &Battery, step: &Step) -> Result<Self, Violation> {
        Ok(Self {
            ascent_m: self.ascent_m + step.measures.rise_m.max(0.0),
            descent_m: self.descent_m + (-step.measures.rise_m).max(0.0),
            slopes: std::array::from_fn(|kind| self.slopes[kind].max(step.slopes[kind])),
            ..self.spend(battery, step.effort)?
        })
    }

    fn after_turn(self, battery: &Battery, turn: &Turn) -> Result<Self, Violation> {
        let [climb, descent, side] = self.slopes;
        Ok(Self {
            slopes: [climb, descent, side.max(turn.slopes[0])],
            turned_rad: self.turned_rad + turn.angle_rad.abs(),
            turn_energy_wh: self.turn_energy_wh + turn.effort.energy_wh,
            ..self.stand(battery, turn.effort)?
        })
    }

    /// A turn or work that takes nothing can be done even by a robot that is below its reserve.
    fn stand(self, battery: &Battery, effort: Effort) -> Result<Self, Violation> {
        let reserve_wh = if effort.energy_wh > 0.0 { battery.reserve_wh } else { f64::NEG_INFINITY };
        self.spend(&Battery { reserve_wh, ..*battery }, effort)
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
            penalty: self.penalty + effort.penalty,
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
            energy_upper_wh: self.energy_wh,
            weighted_cost: is_weighted.then_some(self.cost),
            penalty: self.penalty,
            ascent_m: self.ascent_m,
            descent_m: self.descent_m,
            max_climb_deg,
            max_descent_deg,
            max_side_deg,
            turned_deg: self.turned_rad.to_degrees(),
            turn_energy_wh: self.turn_energy_wh,
            work_energy_wh: self.work_energy_wh,
            from_heading_deg: None,
            to_heading_deg: None,
            final_stamina_wh: self.stamina_wh,
            min_stamina_wh: self.min_stamina_wh,
            regen_lost_wh: self.regen_lost_wh,
        }
    }
}
