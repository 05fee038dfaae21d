//! A report as JSON, and the route in such a file.
//!
//! The structs here are the promised keys, kept apart from [`Report`] so that either can grow alone.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::import::route::{Read, failed_as};
use crate::io::decimal;
use crate::{
    Algorithm, Cell, Error, Heuristic, Itinerary, Margin, Moves, Objective, Position, Report, Result, Stop,
};

#[derive(Serialize)]
pub(super) struct Document<'a> {
    outcome: &'a str,
    reason: &'a str,
    proved: bool,
    algorithm: Option<&'a str>,
    heuristic: Option<&'a str>,
    objective: Option<&'a str>,
    moves: Option<u32>,
    margin: MarginKeys,
    start: CellKeys,
    goal: CellKeys,
    waypoints: Vec<WaypointKeys>,
    returns: bool,
    smoothed: bool,
    failure: Option<FailureKeys>,
    distance_m: f64,
    time_s: f64,
    energy_wh: Option<f64>,
    cost: Option<f64>,
    ascent_m: f64,
    descent_m: f64,
    max_climb_deg: f64,
    max_descent_deg: f64,
    max_side_deg: f64,
    final_stamina_wh: Option<f64>,
    min_stamina_wh: Option<f64>,
    regen_lost_wh: Option<f64>,
    optimality_gap: Option<f64>,
    expanded: u64,
    warnings: &'a [String],
    needs: NeedsKeys,
    stops: Vec<StopKeys<'a>>,
    path: Vec<PointKeys>,
}

#[derive(Serialize)]
pub(crate) struct CellKeys {
    pub col: u32,
    pub row: u32,
}

#[derive(Serialize)]
pub(super) struct MarginKeys {
    slope_deg: f64,
    energy_wh: f64,
}

impl From<Margin> for MarginKeys {
    fn from(Margin { slope_deg, energy_wh }: Margin) -> Self {
        Self { slope_deg, energy_wh }
    }
}

#[derive(Serialize)]
struct WaypointKeys {
    col: u32,
    row: u32,
    given: usize,
    index: Option<usize>,
}

#[derive(Serialize)]
struct FailureKeys {
    cause: &'static str,
    index: usize,
    value: Option<f64>,
    limit: Option<f64>,
}

#[derive(Serialize)]
struct NeedsKeys {
    capacity_wh: Option<f64>,
    start_wh: Option<f64>,
    moves: Option<u32>,
    extra_incline_deg: Option<f64>,
    extra_incline_capacity_wh: Option<f64>,
    binds_at: Option<CellKeys>,
}

#[derive(Serialize)]
pub(crate) struct StopKeys<'a> {
    index: usize,
    kind: &'a str,
    name: Option<&'a str>,
    gained_wh: Option<f64>,
    time_s: f64,
}

impl<'a> StopKeys<'a> {
    pub fn of(stop: &'a Stop, is_metered: bool) -> Self {
        Self {
            index: stop.index,
            kind: stop.resource.kind.name(),
            name: stop.resource.name.as_deref(),
            gained_wh: is_metered.then_some(stop.gained_wh),
            time_s: stop.time_s,
        }
    }
}

#[derive(Serialize)]
struct PointKeys {
    col: u32,
    row: u32,
    x: f64,
    y: f64,
    z: f64,
    #[serde(flatten)]
    degrees: Option<DegreeKeys>,
    distance_m: f64,
    time_s: f64,
    stamina_wh: Option<f64>,
    heading_deg: f64,
    pitch_deg: f64,
    roll_deg: f64,
    turns_on_spot: bool,
}

#[derive(Serialize)]
struct DegreeKeys {
    lon: f64,
    lat: f64,
}

impl Report {
    /// The report as `hillwise plan --json` prints it. Numbers keep every digit. For a robot with no
    /// limits, energy and stamina are `null`.
    ///
    /// ```
    /// use hillwise::{Agent, Cell, NavMesh, Robot, Terrain, Trip};
    ///
    /// let terrain = Terrain::from_heights(2, 1, [4.0, 4.0], &[0.0, 3.0])?;
    /// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
    /// let json = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(1, 0)))?.to_json();
    /// assert!(json.contains(r#""distance_m": 5.0"#) && json.contains(r#""energy_wh": null"#));
    /// # Ok::<(), hillwise::Error>(())
    /// ```
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Document::of(self)).expect("every key is text") + "\n"
    }
}

impl<'a> Document<'a> {
    pub fn of(report: &'a Report) -> Self {
        let route = &report.route;
        let metered = |value_wh: f64| route.final_stamina_wh.is_finite().then_some(value_wh);
        let cell = |Cell { col, row }| CellKeys { col, row };
        let waypoints = report.waypoints.iter().map(|waypoint| WaypointKeys {
            col: waypoint.cell.col,
            row: waypoint.cell.row,
            given: waypoint.given,
            index: waypoint.index,
        });
        let stops = route.stops.iter().map(|stop| StopKeys::of(stop, route.final_stamina_wh.is_finite()));
        let path = route.path.iter().map(|at| (at, at.pose())).map(|(at, pose)| PointKeys {
            col: at.cell.col,
            row: at.cell.row,
            x: at.point.x,
            y: at.point.y,
            z: at.point.z,
            degrees: report.lon_lat(at).map(|[lon, lat]| DegreeKeys { lon, lat }),
            distance_m: at.distance_m,
            time_s: at.time_s,
            stamina_wh: metered(at.stamina_wh),
            heading_deg: pose.heading_deg,
            pitch_deg: pose.pitch_deg,
            roll_deg: pose.roll_deg,
            turns_on_spot: at.turns_on_spot,
        });
        Self {
            outcome: report.outcome.name(),
            reason: &report.reason,
            proved: report.proved,
            algorithm: report.algorithm.map(Algorithm::name),
            heuristic: report.heuristic.map(Heuristic::name),
            objective: report.objective.map(Objective::name),
            moves: report.moves.map(Moves::count),
            margin: report.margin.into(),
            start: cell(report.start),
            goal: cell(report.goal),
            waypoints: waypoints.collect(),
            returns: report.returns(),
            smoothed: report.smoothed,
            failure: report.failure.map(|failure| FailureKeys {
                cause: failure.cause.name(),
                index: failure.index,
                value: failure.value,
                limit: failure.limit,
            }),
            distance_m: route.distance_m,
            time_s: route.time_s,
            energy_wh: metered(route.energy_wh),
            cost: route.weighted_cost,
            ascent_m: route.ascent_m,
            descent_m: route.descent_m,
            max_climb_deg: route.max_climb_deg,
            max_descent_deg: route.max_descent_deg,
            max_side_deg: route.max_side_deg,
            final_stamina_wh: metered(route.final_stamina_wh),
            min_stamina_wh: metered(route.min_stamina_wh),
            regen_lost_wh: metered(route.regen_lost_wh),
            optimality_gap: report.optimality_gap,
            expanded: report.expanded,
            warnings: &report.warnings,
            needs: NeedsKeys {
                capacity_wh: report.needs.capacity_wh,
                start_wh: report.needs.start_wh,
                moves: report.needs.moves.map(Moves::count),
                extra_incline_deg: report.needs.extra_incline_deg,
                extra_incline_capacity_wh: report.needs.extra_incline_capacity_wh,
                binds_at: report.needs.binds_at.map(cell),
            },
            stops: stops.collect(),
            path: path.collect(),
        }
    }
}

/// Each item stays text at first, since its place in the file gives its line.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `path`")]
struct GivenRoute<'a> {
    #[serde(borrow)]
    path: Vec<&'a RawValue>,
    #[serde(borrow)]
    stops: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    outcome: serde_json::Value,
}

#[derive(Deserialize)]
struct GivenPoint {
    x: Option<f64>,
    y: Option<f64>,
    col: Option<Whole>,
    row: Option<Whole>,
    lon: Option<f64>,
    lat: Option<f64>,
}

#[derive(Deserialize)]
struct GivenStop {
    index: Whole,
    gained_wh: Option<f64>,
}

/// A count, which other programs may write as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        decimal::whole(value).map(Self).ok_or_else(|| format!("{value} is not a whole number from 0"))
    }
}

/// The route in a report's JSON, and the line of each point.
pub(crate) fn read(text: &str) -> Result<Read> {
    let given: GivenRoute = serde_json::from_str(text).map_err(|error| malformed(&error, 1))?;
    let mut itinerary =
        Itinerary { stops_short: given.outcome.as_str().and_then(failed_as), ..Itinerary::default() };
    let mut lines = Vec::with_capacity(given.path.len());
    for (item, line) in with_lines(text, &given.path) {
        itinerary.points.push(match object(item, line)? {
            GivenPoint { x: Some(x), y: Some(y), .. } => Position::Map { x, y },
            GivenPoint { col: Some(Whole(col)), row: Some(Whole(row)), .. } => Cell { col, row }.into(),
            GivenPoint { lon: Some(lon), lat: Some(lat), .. } => Position::LonLat { lon, lat },
            _ => {
                return Err(Error::input("this point has no position")
                    .fix("Give it x and y, col and row, or lon and lat.")
                    .at_line(line));
            }
        });
        lines.push(line);
    }
    for (item, line) in with_lines(text, &given.stops.unwrap_or_default()) {
        let GivenStop { index: Whole(index), gained_wh } = object(item, line)?;
        let index = index as usize;
        if index >= lines.len() {
            let cause = format!("a stop has the index {index}, but the path has {} points", lines.len());
            return Err(Error::input(cause).fix("Count the path's points from 0.").at_line(line));
        }
        itinerary = itinerary.stop_for(index, gained_wh.unwrap_or(f64::INFINITY));
    }
    Ok((itinerary, lines))
}

/// Pairs each of `items`, which are parts of `text` in order, with the line on which it starts.
fn with_lines<'a>(text: &'a str, items: &'a [&RawValue]) -> impl Iterator<Item = (&'a str, usize)> {
    items.iter().scan((0, 1), |(counted, line), item| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        *line += text[*counted..start].matches('\n').count();
        *counted = start;
        Some((item.get(), *line))
    })
}

fn object<'a, T: Deserialize<'a>>(item: &'a str, line: usize) -> Result<T> {
    // Serde would also fill a struct from a list, by order, and so guess what the numbers mean.
    if !item.starts_with('{') {
        return Err(Error::input("this item is not an object")
            .fix(r#"Write a point as {"col": 3, "row": 4}, and a stop as {"index": 0}."#)
            .at_line(line));
    }
    serde_json::from_str(item).map_err(|error| malformed(&error, line))
}

fn malformed(error: &serde_json::Error, first_line: usize) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause = if error.is_eof() { "the file ends too soon" } else { cause };
    Error::input(format!("this is not a route in JSON: {cause}"))
        .fix("Give a file that `hillwise plan` wrote, GeoJSON, or a CSV with the columns x,y or col,row.")
        .at_line(first_line + error.line().saturating_sub(1))
}
