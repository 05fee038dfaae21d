//! Judges a route that someone else made.

use super::duties::Duties;
use super::{Agent, Finish, Outcome, Report, words};
use crate::base::error::Subject;
use crate::model::cut_into_steps;
use crate::route::Course;
use crate::terrain::GridPoint;
use crate::{Cause, Error, ErrorKind, Failure, Itinerary, Result, Site, Stop, Terrain};

/// The most steps in a checked route; its replay then takes a few gigabytes.
const MOST_STEPS: f64 = 2e7;

impl Agent {
    /// Replays a polyline, and names the first step or turn that fails, if any does.
    ///
    /// It judges by the robot's true limits, whatever [`Margin`](crate::Margin) its plans keep.
    /// The report's path has the given points and the ends of the steps between them. A route from the file of a
    /// trip that failed is never reached, as it stops short of its goal.
    ///
    /// # Errors
    /// If there are no points, one is off the map, a stop is not at a resource that can be used, or its
    /// work is out of range.
    pub fn check(&self, itinerary: &Itinerary) -> Result<Report> {
        let terrain = self.mesh.terrain();
        let corners = corners(terrain, itinerary).map_err(|error| itinerary.place(error))?;
        let (polyline, corner_indices) = in_steps(&corners);
        let cells: Vec<_> = polyline.iter().map(|&point| terrain.grid.cell_holding(point)).collect();
        let Duties { works, stops, mut waypoints, names, undone, goal } =
            Duties::new(&self.mesh, itinerary, &cells, &corner_indices)?;
        let course = Course::judged_by(
            &self.mesh,
            &self.mesh.rules().without_margin(),
            self.mesh.rules().heights(),
            &polyline,
            itinerary.headings()?,
            &works,
        );
        let (stops, certain) = if stops.is_empty() {
            let picked = course.pick_stops();
            (picked.stops, picked.certain)
        } else {
            (stops, true)
        };
        let mut replay = course.replay(&stops);
        let unfinished = Failure::new(Cause::Unfinished.into(), replay.route.path.len() - 1);
        replay.failure =
            replay.failure.or((itinerary.stops_short.is_some() || undone.is_some()).then_some(unfinished));
        let worked = replay.route.stops.iter().filter_map(Stop::work).count();
        let next_work = works.get(worked).filter(|work| work.index + 1 == replay.route.path.len());
        let (outcome, reason) = match &mut replay.failure {
            None => (Outcome::Reached, words::reached(&replay.route)),
            Some(failure) if failure.cause == Cause::Unfinished && itinerary.stops_short.is_none() => {
                (Outcome::Rejected, undone.unwrap_or_default())
            }
            Some(failure) if failure.cause == Cause::Unfinished => {
                let (ending, end) = (itinerary.stops_short.unwrap_or_default(), words::end_of(&replay.route));
                let reason = format!(
                    "The route does not get to its goal: it is from a trip that ended {ending}. It stops after {end}."
                );
                (Outcome::Rejected, reason)
            }
            Some(failure) if failure.cause == Cause::Stamina && !certain => {
                (failure.cause, failure.value, failure.limit) = (Cause::PickupLimit, None, None);
                (
                    Outcome::Undecided,
                    "The route passes too many pickups twice to try every choice: list its stops.".to_owned(),
                )
            }
            Some(failure) if self.mesh.rules().obstacle_at(polyline[0]).is_some() => {
                (Outcome::Rejected, format!("The route starts on {}.", words::obstacle(failure.cause)))
            }
            Some(failure) => {
                let what = match next_work {
                    Some(work) => format!("the work at {}", Site::called(work.given, work.name.as_ref())),
                    None if failure.index + 1 == polyline.len() => "taking up the last heading".to_owned(),
                    None => {
                        let point = corner_indices.partition_point(|&index| index <= failure.index);
                        format!("the next step from point {point} to point {}", point + 1)
                    }
                };
                let reason =
                    format!("After {}, {what} {}.", words::end_of(&replay.route), words::fault(failure));
                (if failure.cause == Cause::Stamina { Outcome::Exhausted } else { Outcome::Rejected }, reason)
            }
        };
        let (mut worked, mut is_made) = (0..worked, true);
        for waypoint in waypoints.iter_mut().filter(|waypoint| waypoint.index.is_some()) {
            is_made &= waypoint.index < Some(replay.route.path.len())
                && (!waypoint.has_work || worked.next().is_some());
            waypoint.index = waypoint.index.filter(|_| is_made);
        }
        let finish = if goal.is_some() { Finish::AtStart } else { Finish::AtGoal };
        let ends = [cells[0], goal.unwrap_or(cells[cells.len() - 1])];
        Ok(Report { waypoints, finish, names, ..Report::new(&self.mesh, outcome, reason, ends, replay) })
    }
}

fn corners(terrain: &Terrain, itinerary: &Itinerary) -> Result<Vec<GridPoint>> {
    let on_map = |(index, position)| {
        terrain
            .grid_point_of_route(
                &format!("point {} of the route", index + 1),
                position,
                itinerary.crs.as_deref(),
            )
            .map_err(|e| e.with_subject(Subject::Item(index)))
    };
    let corners: Vec<GridPoint> =
        itinerary.points.iter().enumerate().map(|point: (usize, _)| on_map(point)).collect::<Result<_>>()?;
    if corners.is_empty() {
        return Err(Error::input("the route has no points").fix("Give at least its start."));
    }
    let steps: f64 = corners
        .windows(2)
        .map(|pair| (pair[1].col - pair[0].col).abs().max((pair[1].row - pair[0].row).abs()))
        .sum();
    if steps > MOST_STEPS {
        let cause = format!("the route crosses {steps:.0} cells, past the limit of {MOST_STEPS}");
        return Err(Error::new(ErrorKind::TooLarge, cause).fix("Check it in parts."));
    }
    Ok(corners)
}

/// Adds the end of every step, so that a robot can stop or fail there, and gives each corner's new index.
/// A knight's move stays whole, as it is in a planned route.
fn in_steps(corners: &[GridPoint]) -> (Vec<GridPoint>, Vec<usize>) {
    let (mut polyline, mut indices) = (vec![corners[0]], vec![0]);
    for pair in corners.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let area = ((to.col - from.col) * (to.row - from.row)).abs();
        let centres = [from.col, from.row, to.col, to.row].iter().all(|value| value.fract() == 0.0);
        if !(centres && area as u64 == 2) {
            polyline.extend(cut_into_steps(from, to).skip(1).map(|(start, _)| start));
        }
        indices.push(polyline.len());
        polyline.push(to);
    }
    (polyline, indices)
}
