//! The plain sentences of a report.

use crate::base::units::{apart, distance, round};
use crate::search::stamina::mission::MissionStop;
use crate::search::stamina::unserved::Why;
use crate::{Cause, Cell, Failure, Heuristic, Margin, Moves, Needs, Outcome, Robot, Route, Unserved};

pub(crate) fn reached(route: &Route) -> String {
    let is_round = matches!(&route.path[..], [first, _, .., last] if first.cell == last.cell);
    let feat = if is_round { "Got back to the start" } else { "Reached the goal" };
    let refills = route.refills().count();
    let works = match route.stops.len() - refills {
        0 => String::new(),
        count => format!("{} work at {}", if refills > 0 { "," } else { " and" }, counted(count, "site")),
    };
    let stops = if refills > 0 { format!("{works} and {}", counted(refills, "stop")) } else { works };
    let left = match route.final_stamina_wh {
        left_wh if left_wh.is_finite() => format!(", with {} Wh left", round(left_wh.max(0.0))),
        _ => String::new(),
    };
    format!("{feat} after {}{stops}{left}.", distance(route.distance_m))
}

/// "one stop", "3 stops".
pub(crate) fn counted(count: usize, what: &str) -> String {
    if count == 1 { format!("one {what}") } else { format!("{count} {what}s") }
}

/// Why a waypoint cannot be served.
pub(super) fn why_unserved(why: Why) -> String {
    match why {
        Why::Obstacle(cause) => format!("It is on {}.", obstacle(cause)),
        Why::NoWayThere => "No allowed route leads there.".to_owned(),
        Why::NoWayOn => "No allowed route leads from there to the end of the trip.".to_owned(),
        Why::NoTurn => "The robot cannot make the turn that it needs there.".to_owned(),
        Why::TooFar(None) => "Stamina runs out on every route by it.".to_owned(),
        Why::TooFar(Some([takes_wh, has_wh])) => {
            let (takes_wh, has_wh) = apart(takes_wh, has_wh);
            format!("A sortie to it takes at least {takes_wh} Wh, and the robot can spend {has_wh}.")
        }
    }
}

/// A sentence with a space before it, if any waypoint cannot be served.
pub(super) fn unserved(all: &[Unserved], are_skipped: bool) -> String {
    let which = match all {
        [] => return String::new(),
        [only] => only.name.clone(),
        [first, second] => format!("{} and {}", first.name, second.name),
        [first, others @ ..] => format!("{} and {} other waypoints", first.name, others.len()),
    };
    if are_skipped {
        format!(" It leaves out {which}, which it cannot serve.")
    } else {
        format!(" It cannot serve {which} at all.")
    }
}

pub(super) const NOT_SKIPPED: &str =
    " A site whose payload may be left at another is never skipped: take both out.";

/// Where a route ends: "3.1 km, at 120,85".
pub(super) fn end_of(route: &Route) -> String {
    let cell = route.path.last().expect("a route has a start").cell;
    format!("{}, at {cell}", distance(route.distance_m))
}

/// What is wrong with a step, to follow "the step".
pub(super) fn fault(failure: &Failure) -> String {
    let (value, limit) = apart(failure.value.unwrap_or_default(), failure.limit.unwrap_or_default());
    match failure.cause {
        Cause::Climb => format!("climbs at {value}°, and the limit there is {limit}°"),
        Cause::Descent => format!("descends at {value}°, and the limit there is {limit}°"),
        Cause::Side => format!("has a side slope of {value}°, and the limit there is {limit}°"),
        Cause::Turn => {
            format!("needs a turn that meets a slope of {value}°, and the limit there is {limit}°")
        }
        Cause::TurnRadius if failure.value == Some(0.0) => {
            format!("needs a turn on the spot, and the robot's tightest curve has a radius of {limit} m")
        }
        Cause::TurnRadius => {
            format!("needs a curve with a radius of {value} m, and the robot's tightest has {limit} m")
        }
        Cause::Stamina => format!("would leave {value} Wh, below the reserve of {limit} Wh"),
        cause => format!("touches {}", obstacle(cause)),
    }
}

/// A cell that is not passable.
pub(super) fn obstacle(cause: Cause) -> &'static str {
    match cause {
        Cause::Surface => "a surface that the robot may not use",
        Cause::Layer => "a cell whose speed factor is 0 in a layer",
        Cause::Obstacle => "something that the robot can pass neither over nor under",
        Cause::Ledge => "a ledge too high for the robot",
        Cause::Radius => "a cell too near an obstacle for the robot's radius",
        _ => "a cell with no ground",
    }
}

/// What a limit did to a search.
pub(crate) fn stopped(cause: Cause) -> &'static str {
    match cause {
        Cause::TimeLimit => "ran out of time",
        Cause::WorkLimit => "came to its limit on work",
        Cause::MemoryLimit => "ran out of memory",
        Cause::PickupLimit => "met too many pickups",
        Cause::Cancelled => "was cancelled",
        Cause::TurnRadius => "came too near a limit to tell",
        _ => "came too near the reserve to tell",
    }
}

/// Why a search for remedies found none: a sentence with a space before it.
pub(super) fn no_remedy(cause: Cause) -> String {
    match cause {
        Cause::Stamina => " No battery was found that gets it there.".to_owned(),
        _ => format!(" The search for remedies {}.", stopped(cause)),
    }
}

pub(super) fn undecided(cause: Cause) -> String {
    format!("The search {} before it found a route or proved that there is none.", stopped(cause))
}

/// A sentence with a space before it.
pub(super) fn backs_off(start: Cell) -> String {
    format!(
        " The robot is too near an obstacle, so it must first back off to {start}, where the route starts."
    )
}

/// Why a simulated robot ended its trip, or turned back.
pub(crate) fn gave_up(route: &Route, outcome: Outcome, failure: &Failure, goes_home: bool) -> String {
    let at = &route.path[failure.index];
    let (place, is_for_home) =
        (format!("after {}, at {}", distance(at.distance_m), at.cell), goes_home && failure.value.is_none());
    let why = match (outcome, failure.cause) {
        (Outcome::Undecided, cause) => format!("a search {}", stopped(cause)),
        (Outcome::Trapped, _) => "the simple path was in a dead end".to_owned(),
        (Outcome::Exhausted, _) if is_for_home => {
            "one more move would have left too little stamina to get home".to_owned()
        }
        (Outcome::Exhausted, _) | (_, Cause::Stamina) => "it was out of stamina".to_owned(),
        (_, Cause::Climb | Cause::Descent | Cause::Side | Cause::Turn) if is_for_home => {
            "it had seen no way home from the next cell".to_owned()
        }
        _ => format!("it knew of no route, and the way on {}", fault(failure)),
    };
    match (goes_home, failure.index) {
        (true, 1..) => {
            format!("Turned back {place}: {why}. It got home after {}.", distance(route.distance_m))
        }
        _ => format!("Stopped {place}: {why}."),
    }
}

pub(super) const NO_REMEDY_IN_A_PART: &str =
    " To find what would open a route, take a part of the map with a window.";

pub(super) fn call(call: MissionStop, at: Cell) -> String {
    match call {
        MissionStop::Waypoint(_) => format!("the waypoint at {at}"),
        MissionStop::Goal(_) => "the goal".to_owned(),
        MissionStop::Home => "home".to_owned(),
    }
}

/// A sentence with a space before it.
pub(super) fn overestimates(heuristic: Heuristic, moves: Moves) -> String {
    format!(" The {heuristic} heuristic can overestimate with {moves} directions, so no gap is proved.")
}

/// A sentence on the margin, if there is one, with a space before it.
pub(super) fn margin(margin: Margin, is_kept: bool) -> String {
    if margin.is_zero() {
        String::new()
    } else if is_kept {
        format!(" It keeps a margin of {margin}.")
    } else {
        format!(" This holds with a margin of {margin}; the robot's own limits are wider.")
    }
}

/// A sentence for each need, the cheapest first, each with a space before it.
pub(super) fn remedy(needs: &Needs, robot: &Robot) -> String {
    let start = needs
        .start_wh
        .map(|wh| format!(" Setting out with {wh} Wh would do it; it has {}.", robot.start_wh()));
    let battery = needs.capacity_wh.filter(|_| start.is_none());
    let remedies = [
        needs.moves.map(|moves| format!(" Planning with {moves} directions would do it.")),
        start,
        battery.map(|wh| format!(" A {wh} Wh battery would do it; this one has {}.", robot.capacity_wh())),
        needs
            .charger
            .filter(|_| needs.capacity_wh.is_none())
            .map(|cell| format!(" A charger at {cell} would do it.")),
        needs.extra_incline_deg.map(|deg| match needs.extra_incline_capacity_wh {
            None => format!(" Another {deg}° on every incline limit would open a route."),
            Some(wh) => format!(
                " Another {deg}° on every incline limit would open a route, which also takes a full {wh} Wh \
                 battery; it sets out with {}.",
                robot.start_wh()
            ),
        }),
    ];
    remedies.into_iter().flatten().collect()
}
