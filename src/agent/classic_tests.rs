use std::cell::Cell as Count;

use petgraph::algo::{dijkstra, floyd_warshall};
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{
    Agent, Algorithm, Cell, Edges, Heuristic, Limits, Moves, NavMesh, Network, Objective, Outcome, Position,
    Resource, Robot, Terrain, Trip,
};

/// Level ground with walls, scattered or in blocks.
fn level(dice: &mut Dice, most_side: u32) -> Terrain {
    let (cols, rows) = (1 + dice.below(most_side), 1 + dice.below(most_side));
    let (share, block) = (dice.pick(&[0.0, 0.01, 0.1, 0.3, 0.4]), dice.pick(&[1, 1, 2, 7]));
    let walls: Vec<bool> = (0..cols * rows).map(|index| index > 0 && dice.chance(share)).collect();
    let height = |cell: Cell| {
        if walls[(cell.row / block * cols + cell.col / block) as usize] { f64::NAN } else { 3.0 }
    };
    Terrain::from_fn(cols, rows, dice.pick(&[[1.0, 1.0], [1.0, 1.0], [0.3, 2.0]]), height).unwrap()
}

fn random_trip(dice: &mut Dice, terrain: &Terrain) -> Trip {
    Trip::new(dice.cell(terrain), dice.cell(terrain))
}

/// Holds an exact algorithm equal to Dijkstra; returns whether the trip is reached.
fn assert_as_dijkstra(agent: &mut Agent, trip: &Trip, algorithm: Algorithm) -> bool {
    let other = agent.plan(&trip.clone().algorithm(algorithm)).unwrap();
    let plain = trip.clone().options(crate::TripOptions { heuristic: None, ..trip.options.clone() });
    let best = agent.plan(&plain.algorithm(Algorithm::Dijkstra)).unwrap();
    let objective = best.objective.unwrap();
    assert_eq!(
        (other.outcome, other.proved, other.optimality_gap),
        (best.outcome, true, best.optimality_gap)
    );
    assert_eq!(other.route.path.last().unwrap().cell, best.route.path.last().unwrap().cell);
    if best.outcome == Outcome::Reached {
        let slack = 1e-5 * (best.route.cost(objective).abs() + best.route.distance_m);
        assert!((other.route.cost(objective) - best.route.cost(objective)).abs() <= slack, "{algorithm}");
    }
    best.outcome == Outcome::Reached
}

#[test]
fn jump_points_junctions_and_auto_agree_with_dijkstra_on_level_ground() {
    let reached = Count::new(0);
    for_each_seed(150, |dice| {
        let most_side = dice.pick(&[8, 8, 20, 20, 30, 100]);
        let terrain = level(dice, most_side);
        let robot = if dice.chance(0.3) { dice.robot().build().unwrap() } else { Robot::unlimited() };
        for moves in [Moves::Eight, Moves::Four] {
            let mut agent = Agent::new(&NavMesh::builder(&terrain, &robot).moves(moves).build().unwrap());
            for _ in 0..4 {
                let trip = random_trip(dice, &terrain);
                let own = if moves == Moves::Eight { Algorithm::JumpPoint } else { Algorithm::Junction };
                reached.set(reached.get() + u32::from(assert_as_dijkstra(&mut agent, &trip, own)));
                assert_as_dijkstra(&mut agent, &trip, Algorithm::Auto);
            }
        }
    });
    assert!(reached.get() > 700, "{}", reached.get());
}

#[test]
fn bellman_ford_junctions_and_sound_heuristics_agree_with_dijkstra_on_hills() {
    let reached = Count::new(0);
    for_each_seed(400, |dice| {
        let mesh = dice.mesh(14).build().unwrap();
        let mut agent = Agent::new(&mesh);
        for _ in 0..2 {
            let mut trip = random_trip(dice, mesh.terrain()).objective(dice.pick(Objective::ALL));
            if dice.chance(0.2) {
                trip = trip.via(dice.cell(mesh.terrain()));
            }
            assert_as_dijkstra(&mut agent, &trip, Algorithm::BellmanFord);
            reached
                .set(reached.get() + u32::from(assert_as_dijkstra(&mut agent, &trip, Algorithm::Junction)));
            let heuristic = dice.pick(Heuristic::ALL);
            let trip = trip.heuristic(heuristic);
            if heuristic.can_overestimate(mesh.moves()) {
                let report = agent.plan(&trip).unwrap();
                assert_eq!(report.optimality_gap, None);
                assert_eq!(report.reason.contains("overestimate"), report.outcome == Outcome::Reached);
            } else {
                assert_as_dijkstra(&mut agent, &trip, Algorithm::AStar);
            }
        }
    });
    assert!(reached.get() > 250, "{}", reached.get());
}

#[test]
fn breadth_first_takes_the_fewest_moves_and_depth_first_finds_a_route_if_there_is_one() {
    for_each_seed(400, |dice| {
        let mesh = dice.freely_turning_mesh(12);
        let (start, goal) = (dice.cell(mesh.terrain()), dice.cell(mesh.terrain()));
        let fewest =
            dijkstra(&mesh, start, Some(goal), |_| 1).get(&goal).copied().filter(|_| mesh.is_passable(start));
        let [breadth, depth] = [Algorithm::BreadthFirst, Algorithm::DepthFirst]
            .map(|algorithm| Agent::new(&mesh).plan(&Trip::new(start, goal).algorithm(algorithm)).unwrap());
        let outcome = if fewest.is_some() { Outcome::Reached } else { Outcome::Blocked };
        assert_eq!((breadth.outcome, depth.outcome, depth.optimality_gap), (outcome, outcome, None));
        assert!(fewest.is_none_or(|moves: usize| breadth.route.path.len() == moves + 1));
    });
}

#[test]
fn only_the_exact_algorithms_go_out_of_their_way_for_a_charger() {
    let terrain = Terrain::from_fn(9, 5, [100.0; 2], |_| 0.0).unwrap();
    let terrain = terrain.with_resource(Resource::charger(Cell::new(4, 2), None)).unwrap();
    let robot = Robot::bundled("husky").unwrap();
    let trip = Trip::new(Cell::new(0, 0), Cell::new(8, 0));
    let plan = |robot: &Robot, trip: Trip| {
        Agent::new(&NavMesh::builder(&terrain, robot).build().unwrap()).plan(&trip).unwrap()
    };
    let straight_wh = plan(&robot, trip.clone()).route.energy_wh;
    let robot = robot
        .to_builder()
        .set("stamina.reserve_wh", 0.0)
        .set("stamina.capacity_wh", 0.7 * straight_wh)
        .build()
        .unwrap();
    for algorithm in [Algorithm::BellmanFord, Algorithm::JumpPoint, Algorithm::Junction] {
        let report = plan(&robot, trip.clone().algorithm(algorithm));
        assert_eq!(
            (report.outcome, report.route.stops.len(), report.optimality_gap),
            (Outcome::Reached, 1, Some(0.0))
        );
    }
    let report = plan(&robot, trip.clone().heuristic(Heuristic::Manhattan));
    assert_eq!((report.outcome, report.optimality_gap), (Outcome::Reached, None));
    for algorithm in [Algorithm::BreadthFirst, Algorithm::DepthFirst] {
        let report = plan(&robot, trip.clone().algorithm(algorithm));
        assert_eq!((report.outcome, report.proved), (Outcome::Exhausted, false));
    }
}

#[test]
fn negative_cells_give_the_best_route_or_a_true_cycle() {
    let [bounded, unbounded] = [(); 2].map(|()| Count::new(0));
    for_each_seed(300, |dice| {
        let terrain = level(dice, 6);
        let marked = [(); 2].map(|()| dice.cell(&terrain));
        let terrain = terrain.with_surfaces(&["plain", "W"], |cell| marked.contains(&cell).into()).unwrap();
        let terrain = terrain.with_weight("W", dice.pick(&[-0.5, -1.0, -5.0])).unwrap();
        let mesh =
            NavMesh::builder(&terrain, &Robot::unlimited()).moves(dice.pick(Moves::ALL)).build().unwrap();
        let (start, goal) = (dice.cell(&terrain), dice.cell(&terrain));
        let (mut agent, trip) = (Agent::new(&mesh), Trip::new(start, goal));
        let refusal = agent.plan(&trip.clone().algorithm(Algorithm::AStar)).unwrap_err();
        assert!(refusal.to_string().contains("bellman-ford") && agent.flood(start, Objective::Cost).is_err());
        // Every move has a reverse of the same cost, so any that is negative makes a cycle.
        let mut least = 0.0_f64;
        let costs = dijkstra(&mesh, start, None, |edge| {
            least = least.min(edge.weight().weighted_cost);
            edge.weight().weighted_cost.max(0.0)
        });
        let (count, is_right) = match (agent.plan(&trip), costs.get(&goal)) {
            (Ok(report), None) => (&bounded, report.outcome == Outcome::Blocked),
            (Ok(report), Some(&best)) => {
                assert_close(report.route.weighted_cost.unwrap(), best, 1e-9);
                (&bounded, least >= 0.0 && report.optimality_gap == Some(0.0))
            }
            (Err(error), best) => {
                (&unbounded, best.is_some() && least < 0.0 && error.to_string().contains(" → "))
            }
        };
        assert!(is_right);
        count.set(count.get() + 1);
    });
    assert!(bounded.get() > 50 && unbounded.get() > 50);
}

fn between(start: usize, goal: usize) -> Trip {
    Trip::new(Position::Place(start.to_string()), Position::Place(goal.to_string()))
}

#[test]
fn on_a_network_every_algorithm_agrees_with_floyd_and_warshall() {
    let [reached, cycles] = [(); 2].map(|()| Count::new(0));
    for_each_seed(1500, |dice| {
        let (count, edges) = (1 + dice.below(10), dice.pick(&[Edges::Directed, Edges::Undirected]));
        let weights = dice.pick(&[&[1.0][..], &[0.0, 1.0, 2.5, 7.0], &[-2.0, 1.0, 2.5, 3.0, 7.0, 9.0]]);
        let list: Vec<(u32, u32, f64)> = (0..=dice.below(2 * count))
            .map(|_| (dice.below(count), dice.below(count), dice.pick(weights)))
            .collect();
        let network =
            Network::from_edges(list.iter().map(|&(a, b, w)| (a.to_string(), b.to_string(), w)), edges)
                .unwrap();
        let (start, goal) = (dice.pick(&list).0, dice.pick(&list).1);
        let mut graph = DiGraph::<(), f64>::from_edges(&list);
        graph.extend_with_edges(
            list.iter().filter(|_| edges == Edges::Undirected).map(|&(a, b, w)| (b, a, w)),
        );
        let leads = |from, to| petgraph::algo::has_path_connecting(&graph, from, to, None);
        let is_on_the_way = |node| leads(start.into(), node) && leads(node, goal.into());
        let mut part = graph.clone();
        part.retain_edges(|part, edge| {
            part.edge_endpoints(edge).is_some_and(|(a, b)| is_on_the_way(a) && is_on_the_way(b))
        });
        let has_negative_loop =
            part.edge_references().any(|edge| edge.source() == edge.target() && *edge.weight() < 0.0);
        let best = floyd_warshall(&part, |edge| *edge.weight()).ok().filter(|_| !has_negative_loop);
        let best = best.map(|all| is_on_the_way(start.into()).then(|| all[&(start.into(), goal.into())]));

        let is_negative = list.iter().any(|edge| edge.2 < 0.0);
        for &algorithm in Algorithm::ALL {
            let report = network.plan(&between(start as usize, goal as usize).algorithm(algorithm));
            let says = |words| report.as_ref().unwrap_err().to_string().contains(words);
            match (algorithm, best) {
                (Algorithm::Simple | Algorithm::JumpPoint, _) => assert!(says("needs a grid")),
                (Algorithm::BreadthFirst | Algorithm::DepthFirst, _) => {
                    assert_eq!(report.unwrap().cost.is_some(), is_on_the_way(start.into()));
                }
                (Algorithm::Dijkstra | Algorithm::AStar | Algorithm::Junction, _) if is_negative => {
                    assert!(says("bellman-ford"));
                }
                (_, None) => {
                    assert!(says("negative cycle") && says("costs -"));
                    cycles.set(cycles.get() + 1);
                }
                (_, Some(best)) => {
                    assert_eq!(report.unwrap().cost, best, "{algorithm}");
                    reached.set(reached.get() + u32::from(best.is_some()));
                }
            }
        }
    });
    assert!(reached.get() > 2000 && cycles.get() > 100);
}

#[test]
fn a_cycle_that_sums_to_zero_is_not_negative_whatever_the_rounding() {
    let edges = [("0", "1", 0.7), ("1", "2", 0.1), ("2", "3", 0.7), ("3", "1", -0.8), ("3", "4", 1.0)];
    let report = Network::from_edges(edges, Edges::Directed).unwrap().plan(&between(0, 4)).unwrap();
    assert_eq!(report.nodes, ["0", "1", "2", "3", "4"]);
}

#[test]
fn depth_first_follows_a_long_corridor_on_a_small_stack() {
    let terrain = Terrain::from_fn(100_000, 1, [1.0; 2], |_| 0.0).unwrap();
    let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
    let trip = Trip::new(Cell::new(0, 0), Cell::new(99_999, 0)).algorithm(Algorithm::DepthFirst);
    let thread =
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || Agent::new(&mesh).plan(&trip));
    assert_eq!(thread.unwrap().join().unwrap().unwrap().route.path.len(), 100_000);
}

#[test]
fn watching_changes_nothing_and_every_search_keeps_to_its_limits() {
    let terrain = Terrain::from_fn(30, 30, [1.0; 2], |c| {
        if c.col % 4 == 2 && (c.row + c.col) % 9 > 1 { f64::NAN } else { 0.0 }
    });
    let mut agent = Agent::new(&NavMesh::builder(&terrain.unwrap(), &Robot::unlimited()).build().unwrap());
    for &algorithm in Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Simple) {
        let trip = Trip::new(Cell::new(0, 0), Cell::new(29, 29)).algorithm(algorithm);
        let (plain, mut watched) = (agent.plan(&trip).unwrap(), agent.plan(&trip.clone().watched()).unwrap());
        let explored = std::mem::take(&mut watched.explored);
        assert_eq!(plain, watched);
        assert!(
            explored[0] == plain.start && (5..=plain.expanded).contains(&(explored.len() as u64)),
            "{algorithm}"
        );
        assert_eq!(agent.plan(&trip.limits(Limits::new().work(3))).unwrap().outcome, Outcome::Undecided);
    }
}
