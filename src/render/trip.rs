//! The picture of one trip: its verdict, its figures, its map and its profiles.

use std::collections::BTreeMap;

use super::canvas::Canvas;
use super::colour::{CHARGER_SHADE, UNCERTAIN};
use super::frame::{Frame, Window};
use super::legend::Entry;
use super::marks::Marks;
use super::page::Page;
use super::relief;
use super::shade::Shade;
use super::symbol::{Symbol, draw_hint};
use super::track::{ProfileAxis, Track};
use super::turns::Turns;
use crate::base::units::{Unit, apart, distance, duration, energy, percent, round, weighted};
use crate::{Algorithm, Cause, Cell, Error, Failure, NavMesh, Outcome, Report, Result, Waypoint};

/// With more waypoints than this, their names would hide the map.
const MOST_NAMED: usize = 15;

pub(super) fn draw(
    mesh: &NavMesh,
    report: &Report,
    title: Option<&str>,
    axis: ProfileAxis,
) -> Result<Canvas> {
    check(mesh, report)?;
    let grid = &mesh.terrain().grid;
    let mut page = Page::new(title, &plain_title(mesh, report));
    page.outcome(report.outcome, &report.reason);
    let remedies: Vec<_> = report.needs.remedies().map(|remedy| remedy.to_string()).collect();
    // The reason names the first, so one alone needs no list.
    if remedies.len() > 1 {
        page.verdict("NEEDS", UNCERTAIN, &remedies.join(", or "));
    }
    page.figures(&figures(mesh, report));
    let track = Track::new(mesh, &report.route);
    page.map(grid, Window::around(grid, &cells(report), 0.4), |canvas, frame| {
        let shade = Shade::new(grid, &report.charger_cells, CHARGER_SHADE, "One more charger here would do");
        let ground = relief::draw(canvas, mesh, frame, shade.as_ref().map(|it| it as _));
        [
            draw_route(canvas, frame, mesh, report, &track, |_| ()),
            Vec::from_iter(shade.map(Shade::legend)),
            ground,
        ]
        .concat()
    });
    if track.moves() {
        track.draw_profiles(&mut page, &events(report), axis);
    }
    Ok(page.finish())
}

pub(super) fn plain_title(mesh: &NavMesh, report: &Report) -> String {
    let subject = if mesh.robot().is_unlimited() { "Route" } else { mesh.robot().name() };
    let to = if is_round(report) { String::new() } else { format!(" to {}", report.goal) };
    let back = if report.returns() { " and back" } else { "" };
    format!("{subject} from {}{to}{back}", report.start)
}

/// A report's fields are public, and nothing ties it to the navmesh that it came from.
pub(super) fn check(mesh: &NavMesh, report: &Report) -> Result<()> {
    let (grid, route) = (&mesh.terrain().grid, &report.route);
    let visits = report.waypoints.iter().filter_map(|waypoint| waypoint.index);
    let stops = route.stops.iter().map(|stop| stop.index);
    let indices = stops.chain(visits).chain(report.failure.map(|failure| failure.index));
    let fits = indices.max().unwrap_or(0) < route.path.len()
        && cells(report).into_iter().all(|cell| grid.contains(cell))
        && route.path.iter().all(|at| grid.covers(grid.grid_point([at.point.x, at.point.y])))
        && route.final_stamina_wh.is_infinite() == mesh.robot().is_unlimited();
    fits.then_some(()).ok_or_else(|| {
        Error::input("the report does not fit this terrain and robot")
            .fix("Draw it with the navmesh that it was planned on.")
    })
}

/// The cells that the map must show.
pub(super) fn cells(report: &Report) -> Vec<Cell> {
    let path = report.route.path.iter().map(|point| point.cell);
    let waypoints = report.waypoints.iter().map(|waypoint| waypoint.cell);
    let waypoints = waypoints
        .chain(report.unserved.iter().map(|site| site.cell))
        .chain(report.charger_cells.iter().copied());
    let others = [
        Some(report.start),
        Some(report.goal),
        report.heading_for,
        report.needs.binds_at,
        report.needs.charger,
    ];
    path.chain(waypoints).chain(others.into_iter().flatten()).collect()
}

/// Whether the trip has no goal but to visit its waypoints and come home.
fn is_round(report: &Report) -> bool {
    report.returns() && report.goal == report.start
}

/// The points of the route that the profiles mark.
pub(super) fn events(report: &Report) -> Vec<(usize, Symbol)> {
    let route = &report.route;
    let mut events = vec![(0, Symbol::Start)];
    events.extend(route.refills().map(|(_, stop)| (stop.index, Symbol::of_stop(stop.resource.kind))));
    let numbered = report.waypoints.iter().zip(1..);
    events
        .extend(numbered.filter_map(|(waypoint, number)| Some((waypoint.index?, Symbol::Waypoint(number)))));
    events.extend(report.goal_index().filter(|_| !is_round(report)).map(|index| (index, Symbol::Goal)));
    events.extend(match report.failure {
        Some(failure) => Some((failure.index, Symbol::Failure)),
        None => report.returns().then_some((route.path.len() - 1, Symbol::Start)),
    });
    events.extend(report.turning_point().map(|_| (route.path.len() - 1, Symbol::Start)));
    events
}

/// What a cell that the robot was heading for is to the trip.
fn role(report: &Report, cell: Cell) -> String {
    match report.waypoints.iter().position(|waypoint| waypoint.index.is_none() && waypoint.cell == cell) {
        Some(index) => format!("waypoint {}", index + 1),
        None if cell == report.start && report.returns() => "the start".to_owned(),
        None => "the goal".to_owned(),
    }
}

/// Draws all but the ground. What `between` draws lies over the route, and under the marks.
pub(super) fn draw_route(
    canvas: &mut Canvas,
    frame: &Frame,
    mesh: &NavMesh,
    report: &Report,
    track: &Track,
    between: impl FnOnce(&mut Canvas),
) -> Vec<Entry> {
    let (route, turns_back) = (&report.route, report.turning_point().is_some());
    let mut marks = Marks::new(mesh.terrain(), frame);
    let mut hint = None;
    if let Some(failure) = &report.failure {
        let grid_point = track.grid_point(failure.index);
        marks.add(
            grid_point,
            Symbol::Failure,
            if turns_back { "Turned back".to_owned() } else { cause_in_brief(failure) },
        );
        if let Some(next) = report.heading_for.filter(|&next| next != route.path[failure.index].cell) {
            let ends = [frame.place(grid_point), frame.place(next)];
            draw_hint(canvas, ends);
            marks.keep_off(&ends);
            hint = Some(Entry::hint(&format!("Straight line to {}, not driven", role(report, next))));
        }
    }
    marks.keep_off(&track.draw_on_map(canvas, frame));
    let turns = Turns { mesh, route, track, frame };
    turns.pointers().iter().for_each(|ends| marks.keep_off(ends));
    let turn = turns.draw(canvas, report.smoothed);
    marks.add(
        track.grid_point(0),
        Symbol::Start,
        if report.returns() || turns_back { "Start and end" } else { "Start" },
    );
    if !is_round(report) {
        marks.add(
            report
                .goal_index()
                .map_or(mesh.terrain().grid.centre(report.goal), |index| track.grid_point(index)),
            Symbol::Goal,
            "Goal",
        );
    }
    let is_served = |waypoint: &Waypoint| report.unserved.iter().all(|site| site.given != waypoint.given);
    for (waypoint, number) in report.waypoints.iter().zip(1..).filter(|(waypoint, _)| is_served(waypoint)) {
        let symbol = if waypoint.index.is_some() { Symbol::Waypoint } else { Symbol::MissedWaypoint };
        let grid_point =
            waypoint.index.map_or(mesh.terrain().grid.centre(waypoint.cell), |index| track.grid_point(index));
        let name = report.names.get(&waypoint.given).filter(|&name| {
            report.waypoints.len() <= MOST_NAMED && mesh.terrain().name_at(waypoint.cell) != Some(name)
        });
        marks.add(grid_point, symbol(number), name.cloned().unwrap_or_default());
    }
    for site in &report.unserved {
        marks.add(
            site.cell,
            Symbol::Unserved,
            if report.unserved.len() <= MOST_NAMED { &site.name } else { "" },
        );
    }
    if let Some(cell) = report.needs.charger {
        marks.add(cell, Symbol::NewCharger, "Charger needed");
    }
    if let Some(cell) = report.needs.binds_at {
        let what = if report.outcome == Outcome::Blocked { "Incline" } else { "Stamina" };
        marks.add(cell, Symbol::Binding, format!("{what} binds here"));
    }
    between(canvas);
    let mut gains = BTreeMap::new();
    for (_, stop) in route.refills() {
        let key = (route.path[stop.index].cell, Symbol::of_stop(stop.resource.kind));
        *gains.entry(key).or_insert(0.0) += stop.gained_wh;
    }
    for ((cell, symbol), gained_wh) in gains {
        marks.add(cell, symbol, format!("+{}", energy(gained_wh)));
    }
    track.legend().into_iter().chain(marks.draw(canvas).0).chain(turn).chain(hint).collect()
}

pub(super) fn figures(mesh: &NavMesh, report: &Report) -> Vec<(&'static str, String)> {
    let route = &report.route;
    let caption = if report.failure.is_some() { "Distance driven" } else { "Distance" };
    let mut figures = Vec::from_iter(route.weighted_cost.map(|cost| ("Cost", weighted(cost))));
    figures.extend([(caption, distance(route.distance_m)), ("Time", duration(route.time_s))]);
    if !mesh.robot().is_unlimited() {
        figures.push(("Energy", energy(route.energy_wh)));
        figures
            .extend((route.turn_energy_wh > 0.0).then(|| ("Of which turning", energy(route.turn_energy_wh))));
        figures.extend((route.work_energy_wh > 0.0).then(|| ("Of which work", energy(route.work_energy_wh))));
        figures.extend(
            (route.energy_upper_wh > route.energy_wh)
                .then(|| ("Energy with margin", energy(route.energy_upper_wh))),
        );
        figures.push(("Stamina left", energy(route.final_stamina_wh)));
    }
    figures.extend(mesh.terrain().has_penalty().then(|| ("Penalty", round(route.penalty))));
    let refills = route.refills().count();
    let counts = [
        ("Sites worked", route.stops.len() - refills),
        ("Unserved", report.unserved.len()),
        ("Stops", refills),
    ];
    figures.extend(
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(what, count)| (what, count.to_string())),
    );
    if let Some(gap) = report.optimality_gap.filter(|&gap| gap > 0.0) {
        figures.push((
            if report.resolution.is_some() { "Above the bound" } else { "Above the best" },
            format!("≤ {}", percent(gap)),
        ));
    }
    if !mesh.terrain().is_symbolic() {
        figures.extend([
            ("Ascent", Unit::METRE.show(route.ascent_m)),
            ("Descent", Unit::METRE.show(route.descent_m)),
            ("Steepest climb", format!("{:.1}°", route.max_climb_deg)),
        ]);
    }
    if let (Some(algorithm), Some(objective), Some(moves)) =
        (report.algorithm, report.objective, report.moves)
    {
        // The simple path minimises nothing.
        let aim = if algorithm == Algorithm::Simple { String::new() } else { format!(", {objective}") };
        let smoothed = if report.smoothed { ", smoothed" } else { "" };
        let ways = report
            .resolution
            .map_or_else(|| format!("{moves} directions{smoothed}"), |_| "lines and arcs".to_owned());
        figures.push(("Search", format!("{algorithm}{aim}, {ways}")));
    }
    figures
}

fn cause_in_brief(failure: &Failure) -> String {
    let incline = |what: &str| match failure.value.zip(failure.limit) {
        Some((value, limit)) => {
            let (value, limit) = apart(value, limit);
            format!("{what} of {value}°, limit {limit}°")
        }
        None => format!("{what} too steep"),
    };
    match failure.cause {
        Cause::Climb => return incline("Climb"),
        Cause::Descent => return incline("Descent"),
        Cause::Side => return incline("Side slope"),
        Cause::Turn => return incline("Turn on a slope"),
        Cause::TurnRadius => "Turn too tight",
        Cause::Stamina => "Out of stamina",
        Cause::Surface => "Impassable surface",
        Cause::Layer => "Speed factor of 0",
        Cause::NoGround => "No ground ahead",
        Cause::Ledge => "Ledge too high",
        Cause::Radius => "Too near an obstacle",
        Cause::DeadEnd => "Dead end",
        Cause::TimeLimit => "Search ran out of time",
        Cause::WorkLimit => "Search came to its work limit",
        Cause::MemoryLimit => "Search ran out of memory",
        Cause::PickupLimit => "Too many pickups to search",
        Cause::Cancelled => "Search cancelled",
        Cause::Unfinished => "Route stops short",
        Cause::NoRoute | Cause::Crash | Cause::Nonsense => "No route",
        Cause::Obstacle => "Obstacle ahead",
    }
    .to_owned()
}
