//! A route as a `.plan` file of QGroundControl: a mission for a ground rover, with a waypoint at each turn.

use serde_json::{Value, json};

use super::{Fix, Track};
use crate::{Error, ErrorKind, Outcome, Report, ResourceKind, Result, Route, Stop};

/// MAVLink's `MAV_CMD_NAV_WAYPOINT`, `MAV_FRAME_GLOBAL_RELATIVE_ALT`, `MAV_TYPE_GROUND_ROVER` and
/// `MAV_AUTOPILOT_GENERIC`; and the ground station's own number for altitudes above home.
const NAV_WAYPOINT: u8 = 16;
const RELATIVE_FRAME: u8 = 3;
const GROUND_ROVER: u8 = 10;
const ANY_AUTOPILOT: u8 = 0;
const RELATIVE_MODE: u8 = 1;
/// MAVLink counts items in 16 bits, and home may take one.
const MOST_ITEMS: usize = 65_534;
/// A straight line on a map is not quite one on the ground, so a long one has waypoints this far apart.
const MOST_LEG_M: f64 = 500.0;
/// `ArduPilot` reads a hold as a signed 16-bit number of seconds, and takes one past this for no hold.
const MOST_HOLD_S: f64 = 32_767.0;

pub(crate) fn write(report: &Report) -> Result<String> {
    let (track, route) = (Track::new(report)?, &report.route);
    let Some(home) = track.fixes.first().filter(|_| report.outcome == Outcome::Reached) else {
        return Err(Error::input(format!(
            "the outcome is {}, so a mission would strand the robot",
            report.outcome
        ))
        .fix("For the part that can be driven, write another format."));
    };
    check_stops(route)?;
    if let Some(at) = route.path.iter().find(|at| at.reversing) {
        return Err(Error::input(format!(
            "the route reverses at {}, and a mission's waypoints are driven forwards",
            at.cell
        ))
        .fix("Leave `reverse_speed_mps` out of the profile, or write another format."));
    }
    let kept = waypoints(&track.fixes);
    let count: f64 = kept.iter().map(|fix| holds(fix).0).sum();
    if count > MOST_ITEMS as f64 {
        let cause = format!("the mission has {count} waypoints, past MAVLink's limit of {MOST_ITEMS}");
        return Err(Error::new(ErrorKind::TooLarge, cause).fix("Plan it in parts, or use ‹resample›."));
    }
    let items = kept.into_iter().flat_map(|fix| std::iter::repeat_n(fix, holds(fix).0 as usize));
    let item = |(number, fix): (usize, &Fix)| {
        let (hold_s, above_m) = (holds(fix).1, fix.at.point.z - home.at.point.z);
        json!({
            "type": "SimpleItem", "command": NAV_WAYPOINT, "doJumpId": number, "autoContinue": true,
            "frame": RELATIVE_FRAME, "AltitudeMode": RELATIVE_MODE, "Altitude": above_m, "AMSLAltAboveTerrain": null,
            // The two radii and the heading are left to the autopilot.
            "params": [hold_s, 0, 0, null, fix.lat, fix.lon, above_m],
        })
    };
    let driving_s = route.time_s - route.stops.iter().map(|stop| stop.time_s).sum::<f64>();
    let speed_mps = Some(route.distance_m / driving_s).filter(|speed| speed.is_normal()).unwrap_or(1.0);
    let plan = json!({
        "fileType": "Plan", "version": 1, "groundStation": "Hillwise",
        "geoFence": {"version": 2, "circles": [], "polygons": []},
        "rallyPoints": {"version": 2, "points": []},
        "mission": {
            "version": 2, "firmwareType": ANY_AUTOPILOT, "vehicleType": GROUND_ROVER,
            "globalPlanAltitudeMode": RELATIVE_MODE, "cruiseSpeed": speed_mps, "hoverSpeed": speed_mps,
            "plannedHomePosition": [home.lat, home.lon, home.at.point.z],
            "items": (1..).zip(items).map(item).collect::<Vec<Value>>(),
        },
    });
    Ok(format!("{plan:#}\n"))
}

/// Refuses a stop at a charger whose power is not known, since nothing then says how long the rover must stay.
fn check_stops(route: &Route) -> Result<()> {
    let is_untimed = |stop: &&Stop| stop.resource.kind == ResourceKind::Charger { power_w: None };
    route.stops.iter().find(is_untimed).map_or(Ok(()), |stop| {
        Err(Error::input(format!(
            "the charger at {} has no power_w, so a mission cannot say how long to stop there",
            stop.resource.cell
        ))
        .fix("Give the charger its `power_w`, or write another format."))
    })
}

/// How many waypoints a point takes, and the seconds to hold at each. A long stop is several holds at one place.
/// A pickup gets a second, because a rover cuts the corner at a waypoint with no hold.
fn holds(fix: &Fix) -> (f64, f64) {
    let Some(time_s) = fix.stop.map(|stop| stop.time_s.max(1.0)) else { return (1.0, 0.0) };
    let count = (time_s / MOST_HOLD_S).ceil();
    (count, (time_s / count).ceil())
}

/// An autopilot holds few waypoints, so those in the middle of a straight line are left out.
fn waypoints<'a>(fixes: &'a [Fix]) -> Vec<&'a Fix<'a>> {
    let mut kept: Vec<&Fix> = Vec::new();
    for (index, fix) in fixes.iter().enumerate() {
        let is_idle = kept.last().zip(fixes.get(index + 1)).is_some_and(|(last, next)| {
            let step =
                |from: &Fix, to: &Fix| [to.at.point.x - from.at.point.x, to.at.point.y - from.at.point.y];
            let ([ax, ay], [bx, by]) = (step(last, fix), step(fix, next));
            let is_straight = (ax * by - ay * bx).abs() < 1e-6 * (ax * bx + ay * by);
            is_straight && fix.label.is_none() && next.at.distance_m - last.at.distance_m <= MOST_LEG_M
        });
        kept.extend((!is_idle).then_some(fix));
    }
    kept
}
