//! A route as a `.plan` file of QGroundControl: a mission for a ground rover, in commands that its firmware obeys.
//!
//! PX4's rovers ignore a waypoint's hold time. They also brake only for a sharp turn, or for a waypoint with no
//! direction after it. So a stop is a waypoint and then a timed loiter at the very same place, which `ArduPilot` obeys
//! too. Neither takes a rover's acceptance radius from the mission, so the user must set that as a parameter.

use serde_json::{Value, json};

use super::{Fix, Track};
use crate::route::Thinning;
use crate::{Autopilot, Error, ErrorKind, Handoff, NavMesh, Outcome, Report, ResourceKind, Result, Stop};

/// MAVLink's commands: `MAV_CMD_NAV_WAYPOINT`, `_NAV_LOITER_TIME`, `_DO_CHANGE_SPEED` and `_NAV_SET_YAW_SPEED`.
const WAYPOINT: u8 = 16;
const LOITER_TIME: u8 = 19;
const CHANGE_SPEED: u8 = 178;
const SET_YAW_SPEED: u8 = 213;
/// `MAV_FRAME_MISSION`, `MAV_FRAME_GLOBAL_RELATIVE_ALT`, `MAV_TYPE_GROUND_ROVER` and `SPEED_TYPE_GROUNDSPEED`; and the
/// ground station's own number for altitudes above home.
const NO_FRAME: u8 = 2;
const RELATIVE_FRAME: u8 = 3;
const GROUND_ROVER: u8 = 10;
const GROUND_SPEED: u8 = 1;
const RELATIVE_MODE: u8 = 1;
/// MAVLink counts items in 16 bits, and home may take one.
const MOST_ITEMS: usize = 65_534;
/// A straight line on a map is not quite one on the ground, so a long one has waypoints this far apart.
const MOST_LEG_M: f64 = 500.0;
/// `ArduPilot` reads a time as a signed 16-bit number of seconds, and takes one past this for none.
const MOST_HOLD_S: f64 = 32_767.0;
/// A leg is driven at up to so many times its speed, to save changes: the first of these that fits, or else any.
const SPEED_SLACKS: [f64; 3] = [1.1, 1.3, 2.0];
/// How often the tolerance may double from a quarter of the acceptance radius.
const MOST_DOUBLINGS: i32 = 10;

impl Handoff {
    fn limit(self) -> usize {
        self.max_items.unwrap_or(if self.autopilot == Autopilot::ArduPilot { 700 } else { 500 })
    }

    /// Tells, before any planning, whether its values make sense.
    ///
    /// # Errors
    /// If the items are not from 2 to 65,534, or the radius is not from 0.01 to 100 m.
    pub fn check(self) -> Result<()> {
        if !(2..=MOST_ITEMS).contains(&self.limit()) {
            let cause = format!("a mission cannot be held to {} items", self.limit());
            return Err(Error::input(cause).fix(format!("Give ‹max_items› from 2 to {MOST_ITEMS}.")));
        }
        match self.acceptance_m.filter(|radius_m| !(0.01..=100.0).contains(radius_m)) {
            None => Ok(()),
            Some(radius_m) => Err(Error::input(format!("the acceptance radius is {radius_m} m"))
                .fix("Give from 0.01 to 100 metres.")),
        }
    }
}

impl Report {
    /// The report on this route through as few of its points as an autopilot needs, replayed on the navmesh that it
    /// was planned on. Its stops and waypoints stay. [Saved](Report::save) as `.plan`, each point is a waypoint.
    ///
    /// # Errors
    /// If the route cannot be a `.plan`, or no thinner one that the replay confirms fits in the items.
    pub fn thinned(&self, mesh: &NavMesh, handoff: Handoff) -> Result<Self> {
        handoff.check()?;
        let handoff = Handoff {
            max_items: Some(handoff.limit()),
            acceptance_m: handoff.acceptance_m.or(self.handoff.acceptance_m),
            ..handoff
        };
        check(self, handoff)?;
        let (radius_m, kept) = (handoff.acceptance_m.unwrap_or(1.0), visited(self));
        let doubled = (0..=MOST_DOUBLINGS).map(|times| 0.25 * radius_m * 2_f64.powi(times));
        let mut fewest = usize::MAX;
        for tolerance_m in doubled.chain([0.0]) {
            let (replay, indices) =
                self.route.thinned(mesh, &kept, Thinning { tolerance_m, leg_m: [radius_m, MOST_LEG_M] });
            if replay.failure.is_some() {
                continue;
            }
            let reason = crate::agent::words::reached(&replay.route);
            let mut thin = Self {
                route: replay.route,
                reason,
                handoff,
                optimality_gap: None,
                lower_bound: None,
                ..self.clone()
            };
            for index in thin.waypoints.iter_mut().filter_map(|waypoint| waypoint.index.as_mut()) {
                *index = indices.partition_point(|&own| own < *index);
            }
            fewest = fewest.min(items(&Track::new(&thin)?).len());
            if fewest <= handoff.limit() {
                return Ok(thin);
            }
        }
        Err(too_many(fewest.min(items(&Track::new(self)?).len()), handoff.limit()))
    }

    /// Whether it came from [`Report::thinned`].
    pub fn is_thinned(&self) -> bool {
        self.handoff.max_items.is_some()
    }

    /// How many items its `.plan` file has, and the acceptance radius that the autopilot must be set to.
    ///
    /// # Errors
    /// If the terrain has no WGS 84 degrees.
    pub fn plan_items(&self) -> Result<(usize, f64)> {
        Ok((items(&Track::new(self)?).len(), self.handoff.acceptance_m.unwrap_or(1.0)))
    }
}

pub(crate) fn write(report: &Report) -> Result<String> {
    check(report, report.handoff)?;
    let track = Track::new(report)?;
    let (mut items, home) = (items(&track), &track.fixes[0]);
    if items.len() > report.handoff.limit() {
        return Err(too_many(items.len(), report.handoff.limit()));
    }
    (1..).zip(&mut items).for_each(|(number, item)| item["doJumpId"] = json!(number));
    let speeds = items
        .iter()
        .filter(|item| item["command"] == CHANGE_SPEED)
        .filter_map(|item| item["params"][1].as_f64());
    let speed_mps = speeds.reduce(f64::max).unwrap_or(1.0);
    // `MAV_AUTOPILOT`.
    let firmware = match report.handoff.autopilot {
        Autopilot::Any => 0,
        Autopilot::ArduPilot => 3,
        Autopilot::Px4 => 12,
    };
    let plan = json!({
        "fileType": "Plan", "version": 1, "groundStation": "Hillwise",
        "geoFence": {"version": 2, "circles": [], "polygons": []},
        "rallyPoints": {"version": 2, "points": []},
        "mission": {
            "version": 2, "firmwareType": firmware, "vehicleType": GROUND_ROVER,
            "globalPlanAltitudeMode": RELATIVE_MODE, "cruiseSpeed": speed_mps, "hoverSpeed": speed_mps,
            "plannedHomePosition": [home.lat, home.lon, home.at.point.z],
            "items": items,
        },
    });
    Ok(format!("{plan:#}\n"))
}

fn too_many(count: usize, limit: usize) -> Error {
    Error::new(ErrorKind::TooLarge, format!("the mission takes {count} items, past the limit of {limit}"))
        .fix("Plan it in parts or with ‹smooth = true›, or raise ‹max_items› if the autopilot holds more.")
}

/// Refuses a route that the rover would not drive as it was planned.
fn check(report: &Report, handoff: Handoff) -> Result<()> {
    super::check_placed(report.crs.as_deref())?;
    let route = &report.route;
    let untimed =
        route.stops.iter().find(|stop| stop.resource.kind == ResourceKind::Charger { power_w: None });
    let has_heading = route.to_heading_deg.is_some()
        || route.stops.iter().filter_map(Stop::work).any(|work| work.heading_deg.is_some());
    let (cause, fix) = if report.outcome != Outcome::Reached || route.path.is_empty() {
        (
            format!("the outcome is {}, so a mission would strand the robot", report.outcome),
            "For the part that can be driven, write another format.",
        )
    } else if let Some(stop) = untimed {
        (
            format!(
                "the charger at {} has no power_w, so a mission cannot say how long to stop there",
                stop.resource.cell
            ),
            "Give the charger its `power_w`, or write another format.",
        )
    } else if let Some(at) = route.path.iter().find(|at| at.reversing) {
        (
            format!("the route reverses at {}, and a mission's waypoints are driven forwards", at.cell),
            "Leave `reverse_speed_mps` out of the profile, or write another format.",
        )
    } else if has_heading && handoff.autopilot != Autopilot::ArduPilot {
        (
            "the route has a heading to take up, and PX4's rovers obey no command for that".to_owned(),
            "Give ‹autopilot = \"ardupilot\"›, or leave the heading out.",
        )
    } else {
        return Ok(());
    };
    Err(Error::input(cause).fix(fix))
}

fn visited(report: &Report) -> Vec<usize> {
    report.waypoints.iter().filter_map(|waypoint| waypoint.index).collect()
}

/// The items, with as many changes of speed as fit.
fn items(track: &Track) -> Vec<Value> {
    let mut fitting = SPEED_SLACKS.into_iter().map(|slack| items_with(track, slack));
    fitting
        .find(|items| items.len() <= track.report.handoff.limit())
        .unwrap_or_else(|| items_with(track, f64::INFINITY))
}

fn items_with(track: &Track, slack: f64) -> Vec<Value> {
    let (report, route, home_m) = (track.report, &track.report.route, track.fixes[0].at.point.z);
    let is_thin = report.handoff.max_items.is_some();
    let corners =
        if is_thin { (0..route.path.len()).collect() } else { route.corners(&visited(report), MOST_LEG_M) };
    let speeds: Vec<f64> = corners.windows(2).map(|pair| speed_mps(report, pair[0], pair[1])).collect();
    let (mut items, mut set_mps) = (Vec::new(), 0.0);
    for (place, &index) in corners.iter().enumerate() {
        let fix = &track.fixes[track.fixes.partition_point(|fix| fix.index < index)];
        let at = |command: u8, [first, second]: [f64; 2]| {
            let above_m = fix.at.point.z - home_m;
            json!({
                "type": "SimpleItem", "command": command, "autoContinue": true, "frame": RELATIVE_FRAME,
                "AltitudeMode": RELATIVE_MODE, "Altitude": above_m, "AMSLAltAboveTerrain": null,
                "params": [first, second, 0, null, fix.lat, fix.lon, above_m],
            })
        };
        let face =
            |heading_deg: f64| order(SET_YAW_SPEED, [true_heading_deg(report, fix, heading_deg), 0.0, 0.0]);
        items.push(at(WAYPOINT, [0.0, report.handoff.acceptance_m.unwrap_or(0.0)]));
        for stop in route.stops_at(index) {
            items.extend(stop.work().and_then(|work| work.heading_deg).map(face));
            // A pickup gets a second. A long stop is several loiters.
            let count = (stop.time_s.max(1.0) / MOST_HOLD_S).ceil();
            let loiter = at(LOITER_TIME, [(stop.time_s.max(1.0) / count).ceil(), 0.0]);
            items.extend(std::iter::repeat_n(loiter, (count as usize).min(MOST_ITEMS + 1)));
        }
        items.extend(route.to_heading_deg.filter(|_| place + 1 == corners.len()).map(face));
        // No leg is driven slower than it was planned, which would take more of the idle power.
        if let Some(&own) =
            speeds.get(place).filter(|&&own| own > 0.0 && !(own..=slack * own).contains(&set_mps))
        {
            let ranges = speeds[place..].iter().filter(|&&it| it > 0.0).scan([own; 2], |range, &next| {
                *range = [range[0].min(next), range[1].max(next)];
                Some(*range)
            });
            set_mps = ranges
                .take_while(|[least, most]| *most <= slack * least)
                .last()
                .map_or(own, |range| range[1]);
            items.push(order(CHANGE_SPEED, [GROUND_SPEED.into(), set_mps, -1.0]));
        }
    }
    items
}

/// An item that has no place.
fn order(command: u8, [first, second, third]: [f64; 3]) -> Value {
    json!({"type": "SimpleItem", "command": command, "autoContinue": true, "frame": NO_FRAME, "params": [first, second, third, 0, 0, 0, 0]})
}

/// The mean speed from one point to another, to a hundredth and rounded up; 0 if they are at one place.
fn speed_mps(report: &Report, from: usize, to: usize) -> f64 {
    let (route, path) = (&report.route, &report.route.path[from..=to]);
    let standing_s = route
        .stops_at(to)
        .iter()
        .map(|stop| stop.time_s)
        .chain(path[1..].iter().map(|at| at.turn_s))
        .sum::<f64>();
    let (first, last) = (path[0], path[path.len() - 1]);
    let speed_mps = (last.distance_m - first.distance_m) / (last.time_s - first.time_s - standing_s);
    if speed_mps.is_normal() { (speed_mps * 100.0 - 1e-6).ceil() / 100.0 } else { 0.0 }
}

/// A heading from the map's north as one from true north.
fn true_heading_deg(report: &Report, fix: &Fix, heading_deg: f64) -> f64 {
    let (Some(crs), (east, north)) = (&report.crs, heading_deg.to_radians().sin_cos()) else {
        return heading_deg;
    };
    let [east_m, north_m] = crs.units_m(fix.at.point.y);
    let ahead = crs.lon_lat([fix.at.point.x + east / east_m, fix.at.point.y + north / north_m]);
    ahead.map_or(heading_deg, |[lon, lat]| {
        let across = ((lon - fix.lon + 540.0) % 360.0 - 180.0) * fix.lat.to_radians().cos();
        across.atan2(lat - fix.lat).to_degrees().rem_euclid(360.0)
    })
}
