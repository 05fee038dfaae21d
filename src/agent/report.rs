//! The answer to a trip: whether the robot gets there, by which way, and if not, why not.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Finish, Handoff};
use crate::base::names::named;
use crate::route::Replay;
use crate::route::itinerary::Listed;
use crate::search::kinematic::Resolution;
use crate::terrain::Crs;
use crate::{
    Algorithm, Cell, Failure, Heuristic, Itinerary, Margin, Moves, NavMesh, Objective, Position, Route,
    RoutePoint, Site, Stop,
};

/// How a trip ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The replay confirms the route.
    Reached,
    /// The simple path walked into a corner.
    Trapped,
    /// Stamina runs out.
    Exhausted,
    /// No allowed route exists, whatever the stamina.
    Blocked,
    /// A limit or a cancellation came before a route or a proof.
    Undecided,
    /// A step or a turn of the route given to [`Agent::check`](crate::Agent::check) is not allowed, or it stops short of its goal.
    Rejected,
    /// In a batch only: the trip could not be asked.
    Invalid,
}

named!(Outcome, "outcome", {
    Reached => "reached",
    Trapped => "trapped",
    Exhausted => "exhausted",
    Blocked => "blocked",
    Undecided => "undecided",
    Rejected => "rejected",
    Invalid => "invalid",
});

/// What would mend a proved failure. Each is enough alone, but for an incline that also takes a battery, and is rounded up to at least four digits.
/// It is `None` if it would not help, was not asked for, or was not found within the limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Needs {
    /// Sixteen moves, where the navmesh has fewer.
    pub moves: Option<Moves>,
    /// After [`Outcome::Exhausted`]: the least charge to set out with, in the same battery.
    pub start_wh: Option<f64>,
    /// After [`Outcome::Exhausted`]: the smallest battery, starting full, with the same reserve and margin.
    pub capacity_wh: Option<f64>,
    /// After [`Outcome::Exhausted`]: a cell at which one more charger gets it there, as planning again has shown.
    pub charger: Option<Cell>,
    /// After [`Outcome::Blocked`]: the fewest degrees that, added to every incline limit, open a route.
    pub extra_incline_deg: Option<f64>,
    /// The smallest battery, starting full, that gets there with [`Needs::extra_incline_deg`], if the robot's own
    /// charge would not.
    pub extra_incline_capacity_wh: Option<f64>,
    /// The place that sets the charge, the battery or the incline needed, whichever comes first: where
    /// the mended route is lowest on stamina, or starts a step or a turn too steep that it cannot go round.
    pub binds_at: Option<Cell>,
}

/// A waypoint of a trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is.
    pub cell: Cell,
    /// The waypoint's place among the waypoints as they were given, from 0.
    pub given: usize,
    /// The point of [`Route::path`] at which it is visited; `None` if the trip fails before.
    pub index: Option<usize>,
    /// Whether it has work, which is among [`Route::stops`] if it is visited.
    pub has_work: bool,
}

/// A waypoint that the robot could not serve even if it were the only one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unserved {
    /// Where it is.
    pub cell: Cell,
    /// Its place among the waypoints as they were given, from 0.
    pub given: usize,
    /// Its name, or else "waypoint" and its number from 1.
    pub name: String,
    /// [`Outcome::Blocked`] or [`Outcome::Exhausted`]. Either is proved.
    pub outcome: Outcome,
    /// Why, in one sentence.
    pub reason: String,
}

/// The result of planning a trip or checking a route.
///
/// "Proved" and "best" mean: among routes made of [`Report::moves`] on this grid, that keep
/// [`Report::margin`]. Where there is a [`Report::resolution`], a proof is for lines and arcs at that resolution.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How the trip ended.
    pub outcome: Outcome,
    /// The outcome in plain words.
    pub reason: String,
    /// True for [`Outcome::Reached`], and for a failure that no route of these moves escapes.
    pub proved: bool,
    /// The algorithm that was used; `None` for a checked route.
    pub algorithm: Option<Algorithm>,
    /// The estimate that A* was given in place of its own.
    pub heuristic: Option<Heuristic>,
    /// What was minimised; `None` for a checked route.
    pub objective: Option<Objective>,
    /// The moves that routes were made of; `None` for a checked route.
    pub moves: Option<Moves>,
    /// What the plan was to keep in hand; zero for a checked route.
    pub margin: Margin,
    /// The cell where the trip starts.
    pub start: Cell,
    /// The cell that it was to reach; of several goals, the one that it made for.
    pub goal: Cell,
    /// The waypoints, in the order in which it visits them.
    pub waypoints: Vec<Waypoint>,
    /// The waypoints that cannot be served: those that were [skipped](crate::Trip::skipping_unserved) or, after a
    /// failure, that stand in the way. With up to 12 waypoints, only an [`explained`](crate::Trip::explained) trip looks.
    pub unserved: Vec<Unserved>,
    /// Where it was to end.
    pub finish: Finish,
    /// The cell that it was making for when it failed: a waypoint, the goal or, on the way home, the start.
    pub heading_for: Option<Cell>,
    /// The route, or the part of it that can be driven.
    pub route: Route,
    /// For a robot with a turning radius: how finely the search told its poses apart.
    pub resolution: Option<Resolution>,
    /// Whether the route was [smoothed](crate::Trip::smoothed). That of a failure never is.
    pub smoothed: bool,
    /// What stopped it, unless it was reached.
    pub failure: Option<Failure>,
    /// What would mend a failure, if the trip was [`explained`](crate::Trip::explained).
    pub needs: Needs,
    /// With [`Needs::charger`]: the cells at which one more charger would do, by bounds that leave out the turn there.
    /// One at the edge may fall short.
    pub charger_cells: Vec<Cell>,
    /// No route of these moves costs less than this, by the objective. `None` unless a route was found and a bound proved.
    pub lower_bound: Option<f64>,
    /// A proved bound on the route's relative excess over the best; 0 if it is the best or, smoothed, no worse.
    pub optimality_gap: Option<f64>,
    /// How many cells or labels the searches took from their queues.
    pub expanded: u64,
    /// If the trip was [`watched`](crate::Trip::watched): the cells that were expanded, in order, each once.
    pub explored: Vec<Cell>,
    /// The warnings of the terrain and of the navmesh.
    pub warnings: Vec<String>,
    /// Whether a penalty is a part of its objective.
    pub(crate) has_penalty: bool,
    /// The terrain's coordinate system.
    pub(crate) crs: Option<Arc<Crs>>,
    /// The names of the waypoints that have one, by their places as given.
    pub(crate) names: BTreeMap<usize, String>,
    /// The names of any places at the start and at the goal.
    pub(crate) end_names: [Option<String>; 2],
    /// What a `.plan` file of it is written with. The radius is always set, and the most items only once it is thinned.
    pub(crate) handoff: Handoff,
}

impl Report {
    /// The longitude and the latitude of a point of its route, where the terrain's projection gives them:
    /// WGS 84 degrees on the Earth, and elsewhere the body's own. Longitudes run from −180 to 180.
    pub fn lon_lat(&self, at: &RoutePoint) -> Option<[f64; 2]> {
        self.crs.as_ref()?.lon_lat([at.point.x, at.point.y])
    }

    /// What a waypoint is called: its name, or else "waypoint" and its number from 1 as it was given.
    pub fn name_of(&self, waypoint: &Waypoint) -> String {
        Site::called(waypoint.given, self.names.get(&waypoint.given))
    }

    /// Its route with its stops, work and headings, to be [checked](crate::Agent::check) for another robot or map.
    pub fn itinerary(&self) -> Itinerary {
        let Route { path, stops, from_heading_deg, to_heading_deg, .. } = &self.route;
        let listed = |stop: &Stop| {
            let work = stop.work().map(|work| Listed::Work(work, stop.resource.name.clone()));
            (stop.index, work.unwrap_or(Listed::Refill(stop.gained_wh)))
        };
        Itinerary {
            stops: stops.iter().map(listed).collect(),
            stops_short: (self.outcome != Outcome::Reached).then(|| self.outcome.name()),
            headings_deg: [*from_heading_deg, *to_heading_deg],
            ..Itinerary::new(path.iter().map(|at| Position::Map { x: at.point.x, y: at.point.y }))
        }
    }

    /// A report on a replay that claims nothing about other routes.
    pub(super) fn new(
        mesh: &NavMesh,
        outcome: Outcome,
        reason: String,
        [start, goal]: [Cell; 2],
        replay: Replay,
    ) -> Self {
        Self {
            outcome,
            reason,
            proved: outcome == Outcome::Reached,
            algorithm: None,
            heuristic: None,
            objective: None,
            moves: None,
            margin: Margin::default(),
            start,
            goal,
            waypoints: Vec::new(),
            unserved: Vec::new(),
            charger_cells: Vec::new(),
            lower_bound: None,
            names: BTreeMap::new(),
            handoff: Handoff {
                acceptance_m: Some(mesh.terrain().cell_size_m().into_iter().fold(4.0, f64::min) / 4.0),
                ..Handoff::default()
            },
            end_names: [start, goal].map(|cell| mesh.terrain().name_at(cell).map(str::to_owned)),
            finish: Finish::AtGoal,
            heading_for: replay.failure.map(|_| goal),
            needs: Needs::default(),
            route: replay.route,
            resolution: None,
            smoothed: false,
            failure: replay.failure,
            optimality_gap: None,
            expanded: 0,
            explored: Vec::new(),
            warnings: mesh.all_warnings(),
            has_penalty: mesh.terrain().has_penalty(),
            crs: mesh.terrain().grid.crs.clone(),
        }
    }
}
