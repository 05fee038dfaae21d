//! Plans one trip by several algorithms, and sets their results side by side.

use std::time::{Duration, Instant};

use super::trip::RemediesWanted;
use super::{Agent, Outcome, Trip, choice};
use crate::base::Budget;
use crate::navmesh::Metric;
use crate::{
    Algorithm, Cause, Error, Heuristic, NavMesh, Network, NetworkReport, Objective, Position, ResourceKind,
    Result,
};

/// Costs that differ by less than this share differ only by the rounding of their sums.
const ROUNDING: f64 = 1e-9;

/// One trip, as each of several algorithms planned it.
///
/// ```
/// use hillwise::{Agent, Algorithm, Cell, NavMesh, Robot, Terrain, Trip};
///
/// let terrain = Terrain::from_fn(9, 9, [10.0, 10.0], |cell| f64::from(cell.col))?;
/// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
/// let comparison = Agent::new(&mesh).compare(&Trip::new(Cell::new(0, 4), Cell::new(8, 4)), &[])?;
/// let astar = comparison.attempts.iter().find(|attempt| attempt.algorithm == Algorithm::AStar);
/// assert_eq!(astar.unwrap().excess, Some(0.0));
/// assert_eq!(comparison.left_out[0].0, Algorithm::JumpPoint); // the ground is not level
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What the costs measure, with any penalty.
    pub objective: Objective,
    /// The least cost of any route that was reached. `None` if none was, or a negative cycle leaves no best.
    pub best: Option<f64>,
    /// The algorithms that ran, in order.
    pub attempts: Vec<Attempt>,
    /// The others, each with a clause that says why.
    pub left_out: Vec<(Algorithm, String)>,
    /// The warnings of the map and of the navmesh.
    pub warnings: Vec<String>,
    pub(crate) scene: Scene,
    pub(crate) has_penalty: bool,
    cycle: Option<Error>,
}

/// What one algorithm of a [`Comparison`] made of the trip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// Never `Auto`.
    pub algorithm: Algorithm,
    /// For A*, the estimate that it was given in place of its own.
    pub heuristic: Option<Heuristic>,
    /// For A*, the trip's weight; for the others, 1.
    pub weight: f64,
    /// `None` if it ended in a negative cycle.
    pub outcome: Option<Outcome>,
    /// The outcome in plain words.
    pub reason: String,
    /// As [`Report::proved`](crate::Report::proved).
    pub proved: bool,
    /// The cost of its route, if that was reached.
    pub cost: Option<f64>,
    /// The route's cost less [`Comparison::best`].
    pub excess: Option<f64>,
    /// The excess as a share of the best, if the best is above 0.
    pub excess_share: Option<f64>,
    /// As [`Report::optimality_gap`](crate::Report::optimality_gap).
    pub optimality_gap: Option<f64>,
    /// How many nodes or labels it took from its queues; `None` after a negative cycle.
    pub expanded: Option<u64>,
    /// Of one run that nobody watched, with the replay and with all that it had to prepare.
    pub time: Duration,
    pub(crate) trace: Trace,
}

#[derive(Clone, Debug)]
pub(crate) enum Map {
    Ground(NavMesh),
    Network(Network),
}

/// A map, and a trip's calls on it. Nodes are indices: into a plane, or among a network's nodes.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub map: Map,
    pub start: u32,
    pub waypoints: Vec<u32>,
    pub goals: Vec<u32>,
}

/// Where a search went, and its route.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// `None` unless it was watched to its end.
    pub explored: Option<Vec<u32>>,
    pub route: Vec<u32>,
    pub stops: Vec<(u32, ResourceKind)>,
    pub is_reached: bool,
}

impl Trace {
    pub fn on_network(network: &Network, report: &NetworkReport) -> Result<Self> {
        let nodes = |names: &[String]| -> Result<Vec<u32>> {
            names.iter().map(|name| Ok(network.node("a node of the report", name)?.index() as u32)).collect()
        };
        Ok(Self {
            explored: Some(nodes(&report.explored)?),
            route: nodes(&report.nodes)?,
            stops: Vec::new(),
            is_reached: report.outcome == Outcome::Reached,
        })
    }
}

impl Comparison {
    /// The outcome of the attempt that says the most: a route, or else a proof that there is none.
    ///
    /// # Errors
    /// If a negative cycle leaves no route the best. The error shows the cycle.
    pub fn outcome(&self) -> Result<Outcome> {
        let outcome = || self.decisive().and_then(|attempt| attempt.outcome).unwrap_or(Outcome::Undecided);
        self.cycle.clone().map_or_else(|| Ok(outcome()), Err)
    }

    pub(crate) fn decisive(&self) -> Option<&Attempt> {
        self.attempts.iter().min_by_key(|attempt| match attempt.outcome {
            None => 0,
            Some(Outcome::Reached) => 1,
            Some(_) if attempt.proved => 2,
            Some(Outcome::Undecided) => 3,
            Some(_) => 4,
        })
    }

    fn rank(&mut self) {
        let costs = self.attempts.iter().filter_map(|attempt| attempt.cost);
        self.best = costs.min_by(f64::total_cmp).filter(|_| self.cycle.is_none());
        let Some(best) = self.best else { return };
        for attempt in &mut self.attempts {
            let excess = attempt.cost.map(|cost| cost - best);
            attempt.excess = excess.map(|excess| if excess > ROUNDING * best.abs() { excess } else { 0.0 });
            attempt.excess_share = attempt.excess.filter(|_| best > 0.0).map(|excess| excess / best);
        }
    }
}

impl Agent {
    /// Plans a trip by each of `algorithms` that applies, or with none by all that do.
    ///
    /// The trip's own algorithm is not used, its heuristic and weight go to A* alone, and its limits hold for
    /// each algorithm afresh. A cancellation leaves out those that have not begun. If the trip is
    /// [`watched`](Trip::watched), each runs a second time, untimed, so that pictures can show where it went.
    ///
    /// # Errors
    /// If no algorithm applies, or as [`Agent::plan`]; but a negative cycle is in [`Comparison::outcome`].
    pub fn compare(&mut self, trip: &Trip, algorithms: &[Algorithm]) -> Result<Comparison> {
        let objective = self.objective(trip.options.objective)?;
        compare(&mut OnGround { agent: self, objective }, objective, trip, algorithms)
    }
}

impl Network {
    /// As [`Agent::compare`].
    ///
    /// # Errors
    /// If no algorithm applies, or as [`Network::plan`]; but a negative cycle is in [`Comparison::outcome`].
    pub fn compare(&self, trip: &Trip, algorithms: &[Algorithm]) -> Result<Comparison> {
        compare(&mut self.clone(), Objective::Cost, trip, algorithms)
    }
}

/// What plans trips on one kind of map.
trait Planner {
    fn map(&self) -> Map;

    fn node(&self, position: &Position) -> Result<u32>;

    fn choose(&self, trip: &Trip) -> Result<Algorithm>;

    /// Fills in all that one run tells.
    fn run(&mut self, trip: &Trip, attempt: &mut Attempt) -> Result<()>;
}

struct OnGround<'a> {
    agent: &'a mut Agent,
    objective: Objective,
}

impl Planner for OnGround<'_> {
    fn map(&self) -> Map {
        Map::Ground(self.agent.mesh.clone())
    }

    fn node(&self, position: &Position) -> Result<u32> {
        let terrain = self.agent.mesh.terrain();
        Ok(terrain.grid.node(terrain.locate(position)?).0)
    }

    fn choose(&self, trip: &Trip) -> Result<Algorithm> {
        let mesh = &self.agent.mesh;
        choice::on_mesh(mesh, &Metric::new(mesh, self.objective.prices()), &trip.options)
    }

    fn run(&mut self, trip: &Trip, attempt: &mut Attempt) -> Result<()> {
        // Or the first would pay for the memory of all.
        self.agent.search.forget();
        let report = timed(&mut attempt.time, || self.agent.plan(trip))?;
        let node = |cell| self.agent.mesh.terrain().grid.node(cell).0;
        let (route, is_reached) = (&report.route, report.outcome == Outcome::Reached);
        attempt.trace = Trace {
            explored: Some(report.explored.iter().copied().map(node).collect()),
            route: route.path.iter().map(|point| node(point.cell)).collect(),
            stops: route.refills().map(|(_, stop)| (node(stop.resource.cell), stop.resource.kind)).collect(),
            is_reached,
        };
        attempt.cost = is_reached.then(|| route.cost(self.objective));
        (attempt.outcome, attempt.proved) = (Some(report.outcome), report.proved);
        (attempt.optimality_gap, attempt.expanded) = (report.optimality_gap, Some(report.expanded));
        attempt.reason = report.reason;
        Ok(())
    }
}

impl Planner for Network {
    fn map(&self) -> Map {
        Map::Network(self.clone())
    }

    fn node(&self, position: &Position) -> Result<u32> {
        Ok(Network::node(self, "a call", &position.to_string())?.index() as u32)
    }

    fn choose(&self, trip: &Trip) -> Result<Algorithm> {
        choice::on_network(self, &trip.options)
    }

    fn run(&mut self, trip: &Trip, attempt: &mut Attempt) -> Result<()> {
        let report = timed(&mut attempt.time, || self.plan(trip))?;
        (attempt.trace, attempt.cost) = (Trace::on_network(self, &report)?, report.cost);
        (attempt.outcome, attempt.proved) = (Some(report.outcome), report.proved);
        (attempt.optimality_gap, attempt.expanded) = (report.optimality_gap, Some(report.expanded));
        attempt.reason = report.reason;
        Ok(())
    }
}

fn timed<T>(time: &mut Duration, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let done = work();
    *time = began.elapsed();
    done
}

fn compare(
    planner: &mut impl Planner,
    objective: Objective,
    trip: &Trip,
    algorithms: &[Algorithm],
) -> Result<Comparison> {
    let (chosen, refused) = choose(planner, trip, algorithms)?;
    let mut left_out: Vec<_> =
        refused.into_iter().map(|(algorithm, error)| (algorithm, error.cause().to_owned())).collect();
    let is_cancelled = || Budget::new(&trip.limits).look() == Err(Cause::Cancelled);
    let (mut attempts, mut cycle) = (Vec::new(), None);
    for algorithm in chosen {
        if is_cancelled() && !attempts.is_empty() {
            left_out.push((algorithm, "the comparison was cancelled".to_owned()));
            continue;
        }
        let own = by(trip, algorithm);
        let mut attempt = Attempt::new(&own);
        match planner.run(&own, &mut attempt) {
            Err(error) if error.is_negative_cycle() => {
                attempt.reason = error.to_string();
                cycle = Some(error);
            }
            other => other?,
        }
        attempt.trace.explored = None;
        if let Some(expanded) = attempt.expanded.filter(|_| trip.is_watched) {
            // A limit on work stops it where the clock stopped the first run.
            let limits = own.limits.clone().time(Duration::MAX).work(expanded.min(own.limits.work));
            let mut again = Attempt::new(&own);
            if planner.run(&own.limits(limits).watched(), &mut again).is_ok() && !is_cancelled() {
                attempt.trace.explored = again.trace.explored;
            }
        }
        attempts.push(attempt);
    }
    let nodes = |calls: &[Position]| calls.iter().map(|call| planner.node(call)).collect::<Result<_>>();
    let scene = Scene {
        map: planner.map(),
        start: planner.node(&trip.start)?,
        waypoints: nodes(&trip.options.sites().map(|site| site.at).collect::<Vec<_>>())?,
        goals: trip.goals().map(|goal| planner.node(goal)).collect::<Result<_>>()?,
    };
    let warnings = match &scene.map {
        Map::Ground(mesh) => mesh.all_warnings(),
        Map::Network(network) => network.warnings().to_vec(),
    };
    let has_penalty = matches!(&scene.map, Map::Ground(mesh) if mesh.terrain().has_penalty());
    let mut comparison =
        Comparison { objective, best: None, attempts, left_out, warnings, scene, has_penalty, cycle };
    comparison.rank();
    Ok(comparison)
}

type Refusal = (Algorithm, Error);

/// The algorithms that apply, and the others; each once.
fn choose(
    planner: &impl Planner,
    trip: &Trip,
    asked: &[Algorithm],
) -> Result<(Vec<Algorithm>, Vec<Refusal>)> {
    by(trip, Algorithm::AStar).options.check()?;
    let all: Vec<_> = Algorithm::ALL.iter().copied().filter(|&it| it != Algorithm::Auto).collect();
    let asked = if asked.is_empty() { &all } else { asked };
    if (trip.options.steers()) && !asked.contains(&Algorithm::AStar) {
        return Err(Error::input("only astar takes a heuristic or a weight, and it is not to be compared")
            .fix("Add it, or leave them out."));
    }
    let (mut chosen, mut refused) = (Vec::new(), Vec::<Refusal>::new());
    for &algorithm in asked {
        match planner.choose(&by(trip, algorithm)) {
            Ok(algorithm) if !chosen.contains(&algorithm) => chosen.push(algorithm),
            Err(error) if refused.iter().all(|(other, _)| *other != algorithm) => {
                refused.push((algorithm, error));
            }
            _ => {}
        }
    }
    // Bellman-Ford suits every map, so what stops it is wrong with the trip.
    match refused.iter().min_by_key(|(algorithm, _)| *algorithm != Algorithm::BellmanFord) {
        Some((_, error)) if chosen.is_empty() => Err(error.clone()),
        _ => Ok((chosen, refused)),
    }
}

/// The trip as one algorithm is timed on it.
fn by(trip: &Trip, algorithm: Algorithm) -> Trip {
    let mut options = trip.options.for_algorithm(algorithm);
    if algorithm == Algorithm::Auto {
        (options.heuristic, options.weight) = (None, 1.0);
    }
    Trip { options, asks: RemediesWanted::Nothing, is_watched: false, ..trip.clone() }
}

impl Attempt {
    fn new(trip: &Trip) -> Self {
        Self {
            algorithm: trip.options.algorithm,
            heuristic: trip.options.heuristic,
            weight: trip.options.weight,
            outcome: None,
            reason: String::new(),
            proved: false,
            cost: None,
            excess: None,
            excess_share: None,
            optimality_gap: None,
            expanded: None,
            time: Duration::ZERO,
            trace: Trace::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cancel, Cell, Limits, Robot, Terrain};

    fn field() -> (Agent, Trip) {
        let terrain = Terrain::from_fn(30, 20, [1.0; 2], |_| 0.0).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
        (Agent::new(&mesh), Trip::new(Cell::new(1, 2), Cell::new(27, 13)))
    }

    #[test]
    fn a_watched_attempt_explores_what_its_plan_does() {
        let (mut agent, trip) = field();
        let unwatched = agent.compare(&trip, &[]).unwrap();
        assert!(unwatched.attempts.iter().all(|attempt| attempt.trace.explored.is_none()));
        let comparison = agent.compare(&trip.clone().watched(), &[]).unwrap();
        assert_eq!(comparison.attempts.len(), Algorithm::ALL.len() - 1);
        for attempt in comparison.attempts {
            let report = agent.plan(&trip.clone().algorithm(attempt.algorithm).watched()).unwrap();
            let nodes = report.explored.iter().map(|&cell| agent.mesh.terrain().grid.node(cell).0);
            assert_eq!(attempt.trace.explored, Some(nodes.collect()), "{}", attempt.algorithm);
        }
    }

    #[test]
    fn a_cancelled_comparison_leaves_out_what_has_not_begun() {
        let ((mut agent, trip), cancel) = (field(), Cancel::new());
        cancel.cancel();
        let trip = trip.limits(Limits::new().cancel(&cancel)).watched();
        let comparison = agent.compare(&trip, &[Algorithm::Dijkstra, Algorithm::AStar]).unwrap();
        assert_eq!((comparison.outcome(), comparison.best), (Ok(Outcome::Undecided), None));
        assert_eq!(comparison.left_out, [(Algorithm::AStar, "the comparison was cancelled".to_owned())]);
        assert!(comparison.attempts[0].trace.explored.is_none());
    }
}
