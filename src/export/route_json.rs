//! A report as JSON.
//!
//! The structs here are the promised keys, kept apart from [`Report`] so that either can grow alone.

use serde::Serialize;

use super::schedule::EntryKeys;
use crate::{Algorithm, Cell, Heuristic, Margin, Moves, Objective, Report, Resolution, Stop, Unserved, Work};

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
    unserved: Vec<UnservedKeys<'a>>,
    returns: bool,
    smoothed: bool,
    from_heading_deg: Option<f64>,
    to_heading_deg: Option<f64>,
    resolution: Option<Resolution>,
    failure: Option<FailureKeys>,
    distance_m: f64,
    time_s: f64,
    energy_wh: Option<f64>,
    energy_upper_wh: Option<f64>,
    cost: Option<f64>,
    penalty: f64,
    ascent_m: f64,
    descent_m: f64,
    max_climb_deg: f64,
    max_descent_deg: f64,
    max_side_deg: f64,
    turned_deg: f64,
    turn_energy_wh: Option<f64>,
    work_energy_wh: Option<f64>,
    final_stamina_wh: Option<f64>,
    min_stamina_wh: Option<f64>,
    regen_lost_wh: Option<f64>,
    optimality_gap: Option<f64>,
    lower_bound: Option<f64>,
    expanded: u64,
    warnings: &'a [String],
    needs: NeedsKeys,
    stops: Vec<StopKeys<'a>>,
    schedule: Vec<EntryKeys>,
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
    energy_percent: f64,
}

impl From<Margin> for MarginKeys {
    fn from(Margin { slope_deg, energy_wh, energy_percent }: Margin) -> Self {
        Self { slope_deg, energy_wh, energy_percent }
    }
}

#[derive(Serialize)]
struct WaypointKeys {
    col: u32,
    row: u32,
    given: usize,
    name: String,
    index: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct UnservedKeys<'a> {
    col: u32,
    row: u32,
    given: usize,
    name: &'a str,
    outcome: &'a str,
    reason: &'a str,
}

impl<'a> From<&'a Unserved> for UnservedKeys<'a> {
    fn from(Unserved { cell, given, name, outcome, reason }: &'a Unserved) -> Self {
        Self { col: cell.col, row: cell.row, given: *given, name, outcome: outcome.name(), reason }
    }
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
    charger: Option<CellKeys>,
    binds_at: Option<CellKeys>,
}

#[derive(Serialize)]
pub(crate) struct StopKeys<'a> {
    index: usize,
    kind: &'a str,
    name: Option<&'a str>,
    gained_wh: Option<f64>,
    time_s: f64,
    #[serde(flatten)]
    work: Option<Work>,
}

impl<'a> StopKeys<'a> {
    pub fn of(stop: &'a Stop, is_metered: bool) -> Self {
        Self {
            index: stop.index,
            kind: stop.resource.kind.name(),
            name: stop.resource.name.as_deref(),
            gained_wh: is_metered.then_some(stop.gained_wh),
            time_s: stop.time_s,
            work: stop.work(),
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
    turn_deg: f64,
    turn_energy_wh: Option<f64>,
    turns_on_spot: bool,
    reversing: bool,
    cusp: bool,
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
            name: report.name_of(waypoint),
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
            turn_deg: at.turn_deg,
            turn_energy_wh: metered(at.turn_energy_wh),
            turns_on_spot: at.turns_on_spot,
            reversing: at.reversing,
            cusp: at.cusp,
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
            unserved: report.unserved.iter().map(Into::into).collect(),
            returns: report.returns(),
            smoothed: report.smoothed,
            from_heading_deg: route.from_heading_deg,
            to_heading_deg: route.to_heading_deg,
            resolution: report.resolution,
            failure: report.failure.map(|failure| FailureKeys {
                cause: failure.cause.name(),
                index: failure.index,
                value: failure.value,
                limit: failure.limit,
            }),
            distance_m: route.distance_m,
            time_s: route.time_s,
            energy_wh: metered(route.energy_wh),
            energy_upper_wh: metered(route.energy_upper_wh),
            cost: route.weighted_cost,
            penalty: route.penalty,
            ascent_m: route.ascent_m,
            descent_m: route.descent_m,
            max_climb_deg: route.max_climb_deg,
            max_descent_deg: route.max_descent_deg,
            max_side_deg: route.max_side_deg,
            turned_deg: route.turned_deg,
            turn_energy_wh: metered(route.turn_energy_wh),
            work_energy_wh: metered(route.work_energy_wh),
            final_stamina_wh: metered(route.final_stamina_wh),
            min_stamina_wh: metered(route.min_stamina_wh),
            regen_lost_wh: metered(route.regen_lost_wh),
            optimality_gap: report.optimality_gap,
            lower_bound: report.lower_bound,
            expanded: report.expanded,
            warnings: &report.warnings,
            needs: NeedsKeys {
                capacity_wh: report.needs.capacity_wh,
                start_wh: report.needs.start_wh,
                moves: report.needs.moves.map(Moves::count),
                extra_incline_deg: report.needs.extra_incline_deg,
                extra_incline_capacity_wh: report.needs.extra_incline_capacity_wh,
                charger: report.needs.charger.map(cell),
                binds_at: report.needs.binds_at.map(cell),
            },
            stops: stops.collect(),
            schedule: EntryKeys::of(report),
            path: path.collect(),
        }
    }
}
