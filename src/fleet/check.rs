//! Checks a joint plan: the replay drives each robot by its timetable, and no two may then collide.
//!
//! It takes nothing from the planner but the times of each robot: collisions are found by
//! comparing the paths as they are reported.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use super::timetable::{Stay, Timed};
use super::{Journey, Visit};
use crate::model::{Direction, is_before};
use crate::route::{Course, Event, PlannedStop};
use crate::{Cause, Cell, Failure, Outcome, Route, Stop};

/// Each robot's journey, or what is wrong with the plan. One with no route stays at its start, `Undecided`.
pub(super) fn replay(members: &[Member], routes: &[Option<Timed>]) -> Result<Vec<Journey>, String> {
    let journeys = members.iter().zip(routes).map(|(member, route)| {
        drive(member, route.as_deref()).map_err(|fault| format!("`{}` {fault}", member.name))
    });
    let journeys: Vec<Journey> = journeys.collect::<Result<_, _>>()?;
    keep_apart(&journeys).map(|()| journeys)
}

fn drive(member: &Member, route: Option<&[Stay]>) -> Result<Journey, String> {
    let (mesh, terrain, robot) = (&member.mesh, member.mesh.terrain(), member.mesh.robot());
    let grid = &terrain.grid;
    let visit = |stay: &Stay, time_s, stamina_wh| Visit {
        cell: grid.cell(stay.node),
        point: terrain.point_at(grid.centre(stay.node)),
        time_s,
        stamina_wh,
    };
    let mut journey = Journey {
        name: member.name.clone(),
        outcome: if route.is_some() { Outcome::Reached } else { Outcome::Undecided },
        reason: String::new(),
        goal: grid.cell(member.goal),
        path: vec![visit(&Stay::at_start(member.start, 0.0), 0.0, robot.start_wh())],
        stops: Vec::new(),
        least_s: member.least_s,
        waited_s: 0.0,
        distance_m: 0.0,
        energy_wh: 0.0,
        energy_upper_wh: 0.0,
        penalty: 0.0,
    };
    let Some(route) = route else { return Ok(journey) };
    if route.first().map(|stay| stay.node) != Some(member.start)
        || route.last().map(|stay| stay.node) != Some(member.goal)
    {
        return Err("does not go from its start to its goal".to_owned());
    }
    let fault = |index: usize, what: &str| Err(format!("{what} at {}", grid.cell(route[index].node)));
    let mut stops = Vec::new();
    for (index, pair) in route.windows(2).enumerate() {
        if !Direction::each(mesh.moves().bits()).any(|way| mesh.neighbour(pair[0].node, way) == pair[1].node)
        {
            return fault(index, "jumps");
        }
        if pair[0].stops && terrain.resource_at(grid.cell(pair[0].node)).is_none() {
            return fault(index, "finds no resource");
        }
        stops.extend(pair[0].stops.then(|| PlannedStop::full(index)));
    }
    let (path, mut stop_places, mut off_schedule) = (&mut journey.path, Vec::new(), None);
    let replay = Course::new(mesh, route, member.headings).replay_watched(
        &stops,
        |index, event, [time_s, stamina_wh]| {
            let (stay, last) = (&route[index], path.len() - 1);
            match event {
                Event::Arrived if index == 0 => return,
                Event::Arrived if is_before(time_s, stay.arrive_s) || is_before(stay.arrive_s, time_s) => {
                    off_schedule.get_or_insert(index - 1);
                }
                Event::Arrived | Event::Turned => {}
                Event::Stopped => {
                    stop_places.push(last);
                    path.pop_if(|arrival| arrival.time_s >= time_s);
                }
                Event::Waited => journey.waited_s += time_s - path[last].time_s,
            }
            path.push(visit(stay, if event == Event::Arrived { stay.arrive_s } else { time_s }, stamina_wh));
        },
    );
    match (replay.failure, off_schedule) {
        (_, Some(index)) => return fault(index, "does not keep its own speed"),
        (Some(Failure { cause: Cause::Stamina, index, .. }), _) => {
            return fault(index, "runs out of stamina");
        }
        (Some(Failure { index, .. }), _) => {
            return fault(index, "makes a move or a turn that is not allowed");
        }
        (None, None) => {}
    }
    let Route { stops, distance_m, energy_wh, energy_upper_wh, penalty, .. } = replay.route;
    let stops = stops.into_iter().zip(stop_places).map(|(stop, index)| Stop { index, ..stop }).collect();
    Ok(Journey { stops, distance_m, energy_wh, energy_upper_wh, penalty, ..journey })
}

/// What no two robots may use at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    Cell(Cell),
    /// The middle of a move, as the sum of its ends. It is shared by a move, its reverse and any that crosses it.
    Middle([u32; 2]),
}

/// From when, until when, by which robot, and for a move, from which cell.
type Use = (f64, f64, usize, Option<Cell>);

pub(super) fn keep_apart(journeys: &[Journey]) -> Result<(), String> {
    let (mut uses, mut taken) = (BTreeMap::<Space, Vec<Use>>::new(), BTreeSet::new());
    for (robot, journey) in journeys.iter().enumerate() {
        let mut since_s = 0.0;
        for pair in journey.path.windows(2).filter(|pair| pair[0].cell != pair[1].cell) {
            let (from, to) = (pair[0], pair[1]);
            let (middle, middle_s) =
                ([from.cell.col + to.cell.col, from.cell.row + to.cell.row], from.time_s.midpoint(to.time_s));
            uses.entry(Space::Cell(from.cell)).or_default().push((since_s, middle_s, robot, None));
            uses.entry(Space::Middle(middle)).or_default().push((
                from.time_s,
                to.time_s,
                robot,
                Some(from.cell),
            ));
            since_s = middle_s;
        }
        let end = journey.path[journey.path.len() - 1].cell;
        uses.entry(Space::Cell(end)).or_default().push((since_s, f64::INFINITY, robot, None));
        let mut pickups = journey.stops.iter().filter(|stop| stop.resource.kind.effect().is_single_use());
        if let Some(stop) = pickups.find(|stop| !taken.insert(stop.resource.cell)) {
            return Err(format!("`{}` finds the pickup at {} gone", journey.name, stop.resource.cell));
        }
    }
    for (space, mut uses) in uses {
        uses.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (index, &(_, until_s, robot, from)) in uses.iter().enumerate() {
            let mut meanwhile = uses[index + 1..].iter().take_while(|other| is_before(other.0, until_s));
            // Two that go the same way are kept apart by the cells at its ends.
            if let Some(&(time_s, _, other, _)) = meanwhile.find(|other| from.is_none() || other.3 != from) {
                let what = if let Space::Cell(cell) = space {
                    format!("both hold {cell}")
                } else {
                    "swap or cross".to_owned()
                };
                return Err(format!(
                    "`{}` and `{}` {what} after {time_s} s",
                    journeys[robot].name, journeys[other].name
                ));
            }
        }
    }
    Ok(())
}
