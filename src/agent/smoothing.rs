//! Smooths the route of a report, and brings the rest of the report into line with it.

use std::time::Instant;

use super::{Finish, Outcome, Report, Trip, words};
use crate::base::Budget;
use crate::route::{Anchor, GridRoute, Smoothed};
use crate::terrain::GridPoint;
use crate::{Charge, NavMesh, Position, Result, Stop, Terrain};

/// What an anchor is to the trip.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Start,
    /// With its place in the report.
    Waypoint(usize),
    Goal,
    Home,
    Stop,
}

/// A point of the grid route that must stay, and the position that the trip gave for it.
pub(super) type Call<'a> = (usize, Role, Option<&'a Position>);

/// The report as it is, unless the trip asks for smoothing. A failure keeps its grid route, since its
/// figures, its proof and its remedies are about that. Planning `began` at some time.
pub(super) fn apply(mesh: &NavMesh, trip: &Trip, mut report: Report, began: Instant) -> Result<Report> {
    let (Some(smoothing), terrain) = (&trip.options.smoothing(), mesh.terrain()) else { return Ok(report) };
    smoothing.check(terrain, report.route.distance_m)?;
    if report.outcome != Outcome::Reached {
        return Ok(report);
    }
    let objective = super::objective(mesh, report.objective)?;
    let grid_points: Vec<GridPoint> =
        report.route.path.iter().map(|at| terrain.grid.grid_point([at.point.x, at.point.y])).collect();
    let calls = calls(terrain, trip, &report);
    let anchors = anchors(terrain, &report, &grid_points, &calls)?;
    let rough = GridRoute {
        mesh,
        grid_points: &grid_points,
        anchors: &anchors,
        headings: report.route.headings(),
        objective,
        trims: trip.options.charge == Charge::Needed,
    };
    let budget = Budget::new(&trip.limits.clone().after(began.elapsed()).work(u64::MAX));
    let Some(Smoothed { replay, anchors, stopped }) = rough.smooth(smoothing, budget) else {
        report.reason.push_str(" The route could not be smoothed.");
        return Ok(report);
    };

    let (mut route, mut missed) = (replay.route, Vec::new());
    for (&(_, role, position), (index, is_exact)) in calls.iter().zip(anchors) {
        if let Role::Waypoint(place) = role {
            report.waypoints[place].index = Some(index);
        }
        match position {
            // Converting to cells and back may have changed the last digit.
            Some(&Position::Map { x, y }) if is_exact => {
                (route.path[index].point.x, route.path[index].point.y) = (x, y)
            }
            _ if !is_exact => missed.push(name(role, &report)),
            _ => {}
        }
    }
    // Waypoints at one place may have a point each, and their work all be at the first.
    let (mut works, mut latest) = (route.stops.iter().filter(|stop| stop.work().is_some()).rev(), usize::MAX);
    for waypoint in report.waypoints.iter_mut().rev() {
        let worked = waypoint.has_work.then(|| works.next()).flatten().map(|stop| stop.index);
        latest = worked.or(waypoint.index).map_or(latest, |index| index.min(latest));
        waypoint.index = Some(latest);
    }
    let rest = report.reason.strip_prefix(&words::reached(&report.route)).unwrap_or_default();
    report.reason = format!("{}{rest}{}", words::reached(&route), not_exact(&missed));
    report
        .reason
        .extend(stopped.map(|cause| format!(" Smoothing {}, so it is unfinished.", words::stopped(cause))));
    let costs = [&report.route, &route].map(|route| route.cost(objective));
    report.optimality_gap = report.optimality_gap.and_then(|gap| new_gap(gap, costs));
    Ok(Report { route, smoothed: true, lower_bound: None, ..report })
}

/// An anchor for each call. Work goes to its own waypoint's, and any other stop with the one before it at its point.
fn anchors<'a>(
    terrain: &Terrain,
    report: &'a Report,
    grid_points: &[GridPoint],
    calls: &[Call],
) -> Result<Vec<Anchor<'a>>> {
    let (mut anchors, mut stops) = (Vec::<Anchor>::new(), report.route.stops.iter().peekable());
    for &(index, role, position) in calls {
        let mut has_work = matches!(role, Role::Waypoint(place) if report.waypoints[place].has_work);
        let mut is_own =
            |stop: &&Stop| stop.index == index && (stop.work().is_none() || std::mem::take(&mut has_work));
        let mut own: Vec<&Stop> = std::iter::from_fn(|| stops.next_if(&mut is_own)).collect();
        let grid_point = match position {
            Some(position) => terrain.grid_point_on_map("the position", position)?,
            None => own.first().map_or(grid_points[index], |stop| terrain.resource_point(stop.resource.cell)),
        };
        let same = anchors.iter_mut().rev().take_while(|it| it.index == index && it.grid_point == grid_point);
        same.last().into_iter().for_each(|first| first.stops.append(&mut own));
        anchors.push(Anchor { index, grid_point, stops: own });
    }
    Ok(anchors)
}

/// In the order of the route.
pub(super) fn calls<'a>(terrain: &Terrain, trip: &'a Trip, report: &Report) -> Vec<Call<'a>> {
    let (path, returns) = (&report.route.path, report.finish == Finish::AtStart);
    let mut calls = vec![(0, Role::Start, Some(&trip.start))];
    calls.extend(report.waypoints.iter().enumerate().filter_map(|(place, waypoint)| {
        Some((waypoint.index?, Role::Waypoint(place), trip.options.waypoint_at(waypoint.given)))
    }));
    let (last, after) = (path.len() - 1, calls[calls.len() - 1].0);
    let turn = (after..last).find(|&index| returns && path[index].cell == report.goal);
    let goal = trip.goals().find(|goal| terrain.locate(goal).is_ok_and(|cell| cell == report.goal));
    calls.push((turn.unwrap_or(last), Role::Goal, goal));
    calls.extend(returns.then_some((last, Role::Home, Some(&trip.start))));
    let is_new = |index: &usize| calls.binary_search_by_key(index, |call| call.0).is_err();
    let stops: Vec<usize> = report.route.stops.iter().map(|stop| stop.index).filter(is_new).collect();
    calls.extend(stops.into_iter().map(|index| (index, Role::Stop, None)));
    calls.sort_by_key(|call| call.0);
    calls
}

pub(super) fn name(role: Role, report: &Report) -> String {
    match role {
        Role::Start => "the start".to_owned(),
        Role::Waypoint(place) => format!("the waypoint at {}", report.waypoints[place].cell),
        Role::Goal => "the goal".to_owned(),
        Role::Home => "the end".to_owned(),
        Role::Stop => "a stop".to_owned(),
    }
}

/// A sentence with a space before it, if any position was missed.
pub(super) fn not_exact(missed: &[String]) -> String {
    let which = match missed {
        [] => return String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, others @ ..] => format!("{first} and {} other positions", others.len()),
    };
    format!(
        " For {which}, it keeps to the cell's centre: no way to the exact point was found within the limits and the stamina."
    )
}

/// The bound on the excess over the best grid route, for a route whose cost has changed.
pub(super) fn new_gap(gap: f64, [before, after]: [f64; 2]) -> Option<f64> {
    if before > 0.0 {
        Some(after * (1.0 + gap) / before - 1.0).map(|gap| if gap > 1e-9 { gap } else { 0.0 })
    } else {
        (after <= before).then_some(gap)
    }
}
