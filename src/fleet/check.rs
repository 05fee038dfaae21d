//! Replays a joint plan. Every figure that a user sees comes from here.
//!
//! It takes nothing from the planner but the times of each robot: moves are judged by the rule for a step, and
//! collisions by comparing the paths as they are reported.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use super::timetable::{Stay, Timed};
use super::{Journey, Visit};
use crate::model::{refill_wh, seconds_per_wh};
use crate::robot::JOULES_PER_WH;
use crate::{Cell, Moves, Outcome, ResourceKind, Stop};

/// Each robot's journey, or what is wrong with the plan. One with no route stays at its start, `Undecided`.
pub(super) fn replay(members: &[Member], routes: &[Option<Timed>]) -> Result<Vec<Journey>, String> {
    let journeys = members.iter().zip(routes).map(|(member, route)| {
        drive(member, route.as_deref()).map_err(|fault| format!("`{}` {fault}", member.name))
    });
    let journeys: Vec<Journey> = journeys.collect::<Result<_, _>>()?;
    keep_apart(&journeys).map(|()| journeys)
}

/// Whether one time is before another by more than rounding.
fn is_before(a_s: f64, b_s: f64) -> bool {
    a_s + 4e-9 + 1e-14 * a_s.abs() < b_s
}

fn drive(member: &Member, route: Option<&[Stay]>) -> Result<Journey, String> {
    let (mesh, terrain, robot) = (&member.mesh, member.mesh.terrain(), member.mesh.robot());
    let (grid, battery) = (&terrain.grid, robot.battery);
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
        path: vec![visit(&Stay::at_start(member.start, 0.0), 0.0, battery.start_wh)],
        stops: Vec::new(),
        least_s: member.least_s,
        waited_s: 0.0,
        distance_m: 0.0,
        energy_wh: 0.0,
    };
    let Some(route) = route else { return Ok(journey) };
    if route.first().map(|stay| stay.node) != Some(member.start)
        || route.last().map(|stay| stay.node) != Some(member.goal)
    {
        return Err("does not go from its start to its goal".to_owned());
    }
    for pair in route.windows(2) {
        let (stay, next) = (&pair[0], &pair[1]);
        let Visit { cell, mut time_s, mut stamina_wh, .. } = journey.path[journey.path.len() - 1];
        let fault = |what: &str| format!("{what} at {cell}");
        if stay.stops {
            let resource = terrain.resource_at(cell).ok_or_else(|| fault("finds no resource"))?;
            let gained_wh = refill_wh(&battery, resource.kind, stamina_wh, f64::INFINITY);
            let (index, takes_s) = (journey.path.len() - 1, gained_wh * seconds_per_wh(resource.kind));
            journey.stops.push(Stop { index, resource: resource.clone(), gained_wh, time_s: takes_s });
            (time_s, stamina_wh) = (time_s + takes_s, (stamina_wh + gained_wh).min(battery.capacity_wh));
            journey.path.truncate(if takes_s > 0.0 { index + 1 } else { index });
            journey.path.push(visit(stay, time_s, stamina_wh));
        }
        let mut spend = |energy_wh: f64| {
            journey.energy_wh += energy_wh;
            stamina_wh = battery.after(stamina_wh, energy_wh).ok_or_else(|| fault("runs out of stamina"))?;
            Ok::<_, String>(stamina_wh)
        };
        if is_before(time_s, stay.leave_s) {
            journey.waited_s += stay.leave_s - time_s;
            journey.path.push(visit(
                stay,
                stay.leave_s,
                spend(robot.idle_w * (stay.leave_s - time_s) / JOULES_PER_WH)?,
            ));
            time_s = stay.leave_s;
        }
        let (from, to) = (grid.local(stay.node), grid.local(next.node));
        let apart = [from.col.abs_diff(to.col), from.row.abs_diff(to.row)];
        if !(apart[0] + apart[1] == 1 || (apart == [1, 1] && mesh.moves() == Moves::Eight)) {
            return Err(fault("jumps"));
        }
        let step = mesh
            .rules()
            .step(grid.centre(from), grid.centre(to))
            .map_err(|_| fault("makes a move that is not allowed"))?;
        if is_before(time_s + step.effort.time_s, next.arrive_s)
            || is_before(next.arrive_s, time_s + step.effort.time_s)
        {
            return Err(fault("does not keep its own speed"));
        }
        journey.distance_m += step.effort.length_m;
        journey.path.push(visit(next, next.arrive_s, spend(step.effort.energy_wh)?));
    }
    Ok(journey)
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
        let mut pickups =
            journey.stops.iter().filter(|stop| matches!(stop.resource.kind, ResourceKind::Pickup { .. }));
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
