//! Measures a polyline by the rules for a step, a turn and work, as far as they allow.
//!
//! Work is a step of no length: it leads from one point of the course to another at the same place. So a charger
//! there may be used before it and after it, and what chooses stops need not know of it.

use std::borrow::Cow;

use nalgebra::Vector2;

use crate::base::Violation;
use crate::model::turn::heading_at;
use crate::model::{Effort, EnergyProfile, Heading, Headings, Rules, State, Step, Turn, cut_into_steps};
use crate::robot::Battery;
use crate::terrain::{Grid, GridPoint, Ground};
use crate::{Cell, NavMesh, Resource, Work};

/// A polyline whose steps and turns have been measured, as far as the first that is not allowed.
/// None of this depends on stamina, so one course serves any choice of stops.
pub(crate) struct Course {
    pub(super) mesh: NavMesh,
    pub(super) battery: Battery,
    /// How many times its expected size each draw is, for a margin.
    pub(super) draw_factor: f64,
    pub(super) headings: Headings,
    /// The points that the robot gets to, the start included.
    pub(super) points: Vec<CoursePoint>,
    pub(super) steps: Vec<Step>,
    /// The work that the robot gets to, in order, with what it takes.
    pub(super) works: Vec<(PlannedWork, Effort)>,
    /// What stops the robot at the last of `points`, if the polyline goes on or ends with a turn.
    pub(super) violation: Option<Violation>,
    /// For each point, when the robot arrives and leaves; empty unless the route has a timetable.
    pub(super) times_s: Vec<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct CoursePoint {
    pub grid_point: GridPoint,
    pub steps_before: usize,
    pub works_before: usize,
    /// The turn that the robot makes here, after any stop.
    pub turn: Turn,
    /// Whether it drives backwards from here; at the end, whether it did so to here.
    pub is_reversing: bool,
}

/// Work to do on a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlannedWork {
    /// The point of the polyline.
    pub index: usize,
    /// The waypoint's place as the trip gave it.
    pub given: usize,
    pub work: Work,
    pub name: Option<String>,
}

/// A stop to make at a point that holds a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlannedStop {
    /// The point of the course: that of the polyline, plus the works before the stop.
    pub index: usize,
    /// The most to take from a charger.
    pub most_wh: f64,
}

impl PlannedStop {
    pub fn full(index: usize) -> Self {
        Self { index, most_wh: f64::INFINITY }
    }
}

impl Course {
    /// Measures a route of at least one state, all on the map.
    pub fn new(mesh: &NavMesh, polyline: &[impl State], headings: Headings) -> Self {
        Self::with_work(mesh, polyline, headings, &[])
    }

    /// As [`Course::new`], with work in the order of the route.
    pub fn with_work(
        mesh: &NavMesh,
        polyline: &[impl State],
        headings: Headings,
        works: &[PlannedWork],
    ) -> Self {
        Self::judged_by(mesh, mesh.rules(), mesh.rules().heights(), polyline, headings, works)
    }

    /// Measures a route by other rules and heights than the navmesh's own, on the same grid.
    pub fn judged_by<S: State>(
        mesh: &NavMesh,
        rules: &Rules,
        ground: &impl Ground,
        polyline: &[S],
        headings: Headings,
        works: &[PlannedWork],
    ) -> Self {
        let mut course = Self {
            mesh: mesh.clone(),
            battery: rules.robot.battery,
            draw_factor: rules.robot.margin().draw_factor(),
            headings,
            points: Vec::with_capacity(polyline.len()),
            steps: Vec::with_capacity(polyline.len()),
            works: Vec::new(),
            violation: None,
            times_s: polyline.iter().map_while(|state| state.times_s()).collect(),
        };
        let polyline: Vec<GridPoint> =
            polyline.iter().map(|state| state.point(&rules.terrain.grid)).collect();
        let radius_m = if S::IS_ON_GRID { 0.0 } else { rules.robot.turn_radius_m };
        course.violation = course.measure(rules, ground, &polyline, works, radius_m).err();
        course
    }

    fn measure(
        &mut self,
        rules: &Rules,
        ground: &impl Ground,
        polyline: &[GridPoint],
        works: &[PlannedWork],
        radius_m: f64,
    ) -> Result<(), Violation> {
        let (grid, [first, last]) = (&rules.terrain.grid, self.headings);
        let may_reverse = radius_m > 0.0 && rules.robot.reverse_slowness.is_some();
        let (mut facing, mut is_reversing) = (first.vector(grid, polyline[0].row), false);
        let (mut rules, mut works) = (Cow::Borrowed(rules), works.iter().peekable());
        for (index, &here) in polyline.iter().enumerate() {
            let turn_at = |rules: &Rules, from: Option<Vector2<f64>>, to| {
                from.zip(to).map_or(Ok(Turn::default()), |headings| {
                    let turn = rules.turn_on(ground, here, headings.into())?;
                    if radius_m > 0.0 {
                        let (before, after) = (polyline[..index].iter().rev(), polyline[index + 1..].iter());
                        let runs_m = || [straight_m(grid, here, before), straight_m(grid, here, after)];
                        turn.check_radius(radius_m, runs_m)?;
                    }
                    Ok::<_, Violation>(turn)
                })
            };
            let steps_before = self.steps.len();
            self.arrive(here, is_reversing);
            if index == 0 {
                rules.obstacle_at(here).map_or(Ok(()), Err)?;
            }
            while let Some(planned) = works.next_if(|planned| planned.index == index) {
                let wanted = Heading::from(planned.work.heading_deg).vector(grid, here.row);
                self.last_point().turn = turn_at(&rules, facing, wanted)?;
                self.works.push((planned.clone(), rules.robot.work_effort(planned.work)));
                self.arrive(here, is_reversing);
                facing = wanted.or(facing);
                if planned.work.payload_kg != 0.0 && !rules.robot.is_unlimited() {
                    rules.to_mut().robot.add_payload(planned.work.payload_kg);
                }
            }
            let next = polyline.get(index + 1).copied();
            let leaving = match next {
                None => last.vector(grid, here.row),
                Some(next) if cut_into_steps(here, next).next().is_none() => None,
                Some(next) => {
                    let ahead = heading_at(grid, [here, next], here);
                    is_reversing = may_reverse && facing.is_some_and(|facing| facing.dot(&ahead) < 0.0);
                    Some(if is_reversing { -ahead } else { ahead })
                }
            };
            let turn = turn_at(&rules, facing, leaving);
            if let Some(next) = next.filter(|_| leaving.is_some()) {
                // A step that is not allowed is the plainer fault, so it is named before the turn towards it.
                for (from, to) in cut_into_steps(here, next) {
                    let step = rules.step_on(ground, from, to)?;
                    self.steps.push(Step { effort: rules.effort_in_gear(&step, is_reversing), ..step });
                }
                let ahead = heading_at(grid, [here, next], next);
                facing = Some(if is_reversing { -ahead } else { ahead });
            }
            let turn = turn.inspect_err(|_| self.steps.truncate(steps_before))?;
            let point = self.last_point();
            (point.turn, point.is_reversing) = (turn, is_reversing);
        }
        Ok(())
    }

    fn arrive(&mut self, grid_point: GridPoint, is_reversing: bool) {
        let (steps_before, works_before) = (self.steps.len(), self.works.len());
        self.points.push(CoursePoint {
            grid_point,
            steps_before,
            works_before,
            turn: Turn::default(),
            is_reversing,
        });
    }

    fn last_point(&mut self) -> &mut CoursePoint {
        self.points.last_mut().expect("the robot has arrived")
    }

    /// The work that leads from a point to the next, if no step does.
    #[inline]
    pub(super) fn work_from(&self, index: usize) -> Option<&(PlannedWork, Effort)> {
        let work = self.works.get(self.points[index].works_before)?;
        (work.0.index + self.points[index].works_before == index).then_some(work)
    }

    /// The number of points that the robot gets to, whatever its stamina.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// What stops the robot at its last point, whatever its stamina.
    pub fn violation(&self) -> Option<Violation> {
        self.violation
    }

    /// The cell of its last point.
    pub fn last_cell(&self) -> Cell {
        self.mesh.terrain().grid.cell_holding(self.points[self.len() - 1].grid_point)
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
        let resource = terrain.resource_index(terrain.grid.cell_holding(self.points[index].grid_point))?;
        Some((resource, &terrain.resources()[resource]))
    }

    /// The steps from a point to the next; none from the last.
    #[inline]
    pub(super) fn steps_from(&self, index: usize) -> &[Step] {
        let first = self.points[index].steps_before;
        &self.steps[first..self.points.get(index + 1).map_or(first, |next| next.steps_before)]
    }

    /// The energy of each turn, work and step from one point to the arrival at another. With `to` past the last point, that
    /// is all the rest, the last turn included.
    pub(super) fn energies_wh(&self, from: usize, to: usize) -> impl DoubleEndedIterator<Item = f64> {
        (from..to).flat_map(|index| {
            let steps = self.steps_from(index).iter().map(|step| step.effort.energy_wh);
            let work_wh = self.work_from(index).map_or(0.0, |(_, effort)| effort.energy_wh);
            [self.points[index].turn.effort.energy_wh, work_wh]
                .into_iter()
                .filter(|&wh| wh > 0.0)
                .chain(steps)
        })
    }

    /// What the way between two points does to any battery, with no stop.
    pub fn profile_between(&self, from: usize, to: usize) -> EnergyProfile {
        self.energies_wh(from, to)
            .map(EnergyProfile::step)
            .fold(EnergyProfile::default(), EnergyProfile::then)
    }

    /// What the whole course does to any battery, with no stop.
    pub fn energy_profile(&self) -> EnergyProfile {
        self.profile_between(0, self.len())
    }

    /// The heading that the trip or its work gives the robot at a point, if that is the last that it gets to.
    pub(super) fn given_heading(&self, index: usize, is_finished: bool) -> Heading {
        let CoursePoint { steps_before, works_before, .. } = self.points[index];
        let here =
            self.works[..works_before].iter().rev().take_while(|(it, _)| it.index + works_before == index);
        let worked =
            here.filter(|_| steps_before == self.steps.len()).find_map(|(it, _)| it.work.heading_deg);
        match self.headings {
            [_, last] if is_finished && last != Heading::Free => last,
            _ if worked.is_some() => worked.into(),
            [first, _] if self.steps.is_empty() => first,
            _ => Heading::Free,
        }
    }
}

/// How far some points lead straight on from a point.
fn straight_m<'a>(grid: &Grid, from: GridPoint, points: impl Iterator<Item = &'a GridPoint>) -> f64 {
    let (mut end, mut line) = (from, None::<Vector2<f64>>);
    for &next in points.skip_while(|&&next| cut_into_steps(from, next).next().is_none()) {
        let piece = heading_at(grid, [end, next], from);
        let line = line.get_or_insert(piece);
        if line.perp(&piece).abs() > 1e-6 * line.dot(&piece) {
            break;
        }
        end = next;
    }
    grid.run_m(from, end)
}
