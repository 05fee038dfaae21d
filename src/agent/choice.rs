//! Whether a trip's settings make sense, and which algorithm answers it.

use crate::base::error::Subject;
use crate::navmesh::Metric;
use crate::search::Layout;
use crate::search::classic::Cycle;
use crate::{Algorithm, Error, Moves, NavMesh, Network, Objective, Result, TripOptions};

/// The most nodes of a cycle that an error lists.
const MOST_SHOWN: usize = 24;

/// The algorithm that a trip asks for, if it suits the map; for `Auto`, the fastest exact one.
pub(crate) fn on_mesh(mesh: &NavMesh, metric: &Metric, options: &TripOptions) -> Result<Algorithm> {
    if mesh.robot().turn_radius_m > 0.0 {
        return for_turning_radius(mesh, metric, options);
    }
    let is_guided = options.steers();
    let no_jumps = metric.unevenness(mesh);
    let algorithm = match options.algorithm {
        Algorithm::Auto if is_guided => Algorithm::AStar,
        Algorithm::Auto if metric.is_negative() => Algorithm::BellmanFord,
        Algorithm::Auto if no_jumps.is_some() || metric.prices_turns() => Algorithm::AStar,
        Algorithm::Auto => match (mesh.moves(), Layout::of(mesh)) {
            (Moves::Eight, Layout::Open | Layout::Maze) => Algorithm::JumpPoint,
            (_, Layout::Maze) if mesh.robot().is_unlimited() && metric.prices_moves_alike(mesh) => {
                Algorithm::BreadthFirst
            }
            _ => Algorithm::AStar,
        },
        algorithm => algorithm,
    };
    if metric.is_negative() {
        check_takes_negative(algorithm, &lightest(mesh))?;
        if !options.or_to.is_empty() || options.any_order {
            return Err(Error::input("with negative weights, a trip cannot choose among goals or orders")
                .fix("Give one goal, and the waypoints in their order."));
        }
    }
    match (algorithm, no_jumps) {
        (Algorithm::JumpPoint, Some(why)) => {
            Err(Error::input(format!("jps needs ground of one cost, but this map {why}"))
                .fix("Use astar or auto."))
        }
        (Algorithm::JumpPoint, None) if mesh.moves() != Moves::Eight => {
            Err(Error::input(format!("jps needs 8 directions, not {}", mesh.moves()))
                .fix("Give ‹moves = 8›, or use astar or auto."))
        }
        _ => Ok(algorithm),
    }
}

/// A robot with a turning radius has one search, which is an A* over poses.
fn for_turning_radius(mesh: &NavMesh, metric: &Metric, options: &TripOptions) -> Result<Algorithm> {
    let (what, fix) = if !options.algorithm.is_steered() {
        (format!("the algorithm {}", options.algorithm), "Use astar or auto.")
    } else if options.steers() {
        ("a heuristic or a weight".to_owned(), "Leave out ‹heuristic› and ‹weight›.")
    } else if options.tension.is_some_and(|tension| tension > 0.0) {
        ("a tension".to_owned(), "Leave out ‹tension›: its route is made of lines and arcs.")
    } else if options.waypoints.iter().any(|site| site.heading_deg.is_some()) {
        ("work with a heading".to_owned(), "Leave out the waypoints' `heading_deg`.")
    } else if metric.is_negative() {
        (format!("a negative weight ({})", lightest(mesh)), "Raise it with ‹cell_weights›.")
    } else {
        return Ok(Algorithm::AStar);
    };
    let name = mesh.robot().name();
    Err(Error::input(format!("{what} is for robots that turn on the spot, but {name} has a turn_radius_m"))
        .fix(fix))
}

/// The algorithm that a trip asks for, if it suits the network; for `Auto`, one chosen by its weights.
pub(crate) fn on_network(network: &Network, options: &TripOptions) -> Result<Algorithm> {
    let algorithm = match options.algorithm {
        Algorithm::Auto if network.negative_edge().is_some() => Algorithm::BellmanFord,
        Algorithm::Auto if network.is_uniform() => Algorithm::BreadthFirst,
        Algorithm::Auto => Algorithm::Dijkstra,
        algorithm => algorithm,
    };
    let placeless =
        |what: &str| Error::input(format!("{what} needs a grid, but an edge list's nodes have no positions"));
    if matches!(algorithm, Algorithm::Simple | Algorithm::JumpPoint) {
        return Err(placeless(algorithm.name()).fix("Use dijkstra or auto."));
    }
    if options.smooth {
        return Err(
            Error::input("an edge list has no ground to smooth a route on").fix("Leave out ‹smooth›.")
        );
    }
    if options.from_heading_deg.or(options.to_heading_deg).is_some() {
        return Err(placeless("a heading").fix("Leave out ‹from_heading_deg› and ‹to_heading_deg›."));
    }
    if options.steers() {
        return Err(placeless("an estimate").fix("Leave out the heuristic and the weight."));
    }
    if let Some(objective) = options.objective.filter(|&objective| objective != Objective::Cost) {
        return Err(Error::input(format!("an edge list has weights, but no {objective}"))
            .fix("Leave out the objective."));
    }
    if options.has_work() || options.skip_unserved {
        return Err(Error::input("an edge list has no robot to do work, or to skip what it cannot serve")
            .fix("Give the waypoints with ‹via›."));
    }
    if options.any_order {
        return Err(Error::input("on an edge list, a trip cannot choose among orders")
            .fix("Give the waypoints in their order."));
    }
    if let Some((edge, line)) = network.negative_edge() {
        check_takes_negative(algorithm, edge).map_err(|error| network.place(error, line))?;
    }
    Ok(algorithm)
}

/// The metric of an objective, for work that rests on Dijkstra's floods.
pub(super) fn for_floods(mesh: &NavMesh, objective: Objective) -> Result<Metric> {
    let metric = Metric::new(mesh, objective.prices());
    if metric.is_negative() {
        return Err(Error::input(format!("a flood cannot take negative weights, and {}", lightest(mesh)))
            .fix("Raise them, or plan each trip with bellman-ford."));
    }
    Ok(metric)
}

/// A clause that names the lightest surface.
fn lightest(mesh: &NavMesh) -> String {
    let terrain = mesh.terrain();
    let weights = terrain.surface_names().into_iter().map(|name| (name, terrain.weight(name)));
    let (name, weight) = weights.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    format!("`{name}` weighs {weight}")
}

/// `example` is a clause that names a negative weight.
fn check_takes_negative(algorithm: Algorithm, example: &str) -> Result<()> {
    match algorithm {
        Algorithm::Simple | Algorithm::BreadthFirst | Algorithm::DepthFirst | Algorithm::BellmanFord => {
            Ok(())
        }
        _ => Err(Error::input(format!("{algorithm} cannot take negative weights, and {example}"))
            .fix("Use ‹algorithm = \"bellman-ford\"›, with no heuristic or weight.")),
    }
}

/// The error that shows a negative cycle.
pub(super) fn unbounded<N>(Cycle { nodes, cost }: &Cycle<N>, name: impl Fn(&N) -> String) -> Error {
    let mut names: Vec<String> = nodes.iter().take(MOST_SHOWN).map(&name).collect();
    if nodes.len() > MOST_SHOWN {
        names.extend([format!("… ({} edges in all)", nodes.len() - 1), name(&nodes[0])]);
    }
    Error::input(format!(
        "no route is the best, as a negative cycle lies on the way: each time round {} costs {}",
        names.join(" → "),
        crate::base::units::figure(*cost)
    ))
    .with_subject(Subject::NegativeCycle)
}
