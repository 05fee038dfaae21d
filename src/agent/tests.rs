use petgraph::algo::{astar, dijkstra};
use petgraph::visit::EdgeRef;

use crate::worlds::{assert_close, for_each_seed};
use crate::{Agent, Algorithm, Itinerary, Objective, Outcome, Trip};

#[test]
fn astar_equals_dijkstra_equals_petgraph_and_every_route_replays() {
    let reached = std::cell::Cell::new(0);
    for_each_seed(800, |dice| {
        let mesh = dice.freely_turning_mesh(12);
        let (start, goal, objective) =
            (dice.cell(mesh.terrain()), dice.cell(mesh.terrain()), dice.pick(Objective::ALL));
        let best =
            dijkstra(&mesh, start, Some(goal), |edge| edge.weight().cost(objective)).get(&goal).copied();
        let guided = astar(
            &mesh,
            start,
            |cell| cell == goal,
            |e| e.weight().cost(objective),
            mesh.estimate_to(goal, objective),
        );
        let mut agent = Agent::new(&mesh);
        for algorithm in [Algorithm::Dijkstra, Algorithm::AStar] {
            let report =
                agent.plan(&Trip::new(start, goal).objective(objective).algorithm(algorithm)).unwrap();
            assert!(report.proved);
            let Some(best) = best.filter(|_| mesh.is_passable(start)) else {
                assert_eq!(report.outcome, Outcome::Blocked);
                continue;
            };
            let robot = mesh.robot();
            let rise_m = report.route.ascent_m - report.route.descent_m;
            let shift = objective.prices().energy_wh
                * robot.regen_efficiency
                * robot.mass_kg
                * mesh.gravity_mps2()
                * rise_m
                / 3600.0;
            assert_close(report.route.cost(objective) - shift, best, 1e-5);
            assert_close(guided.as_ref().unwrap().0, best, 1e-9);
            let checked =
                agent.check(&Itinerary::new(report.route.path.iter().map(|point| point.cell))).unwrap();
            assert_eq!(
                (checked.outcome, checked.goal, &checked.route),
                (Outcome::Reached, goal, &report.route)
            );
            reached.set(reached.get() + 1);
        }
    });
    assert!(reached.get() > 500);
}

#[test]
fn a_weighted_route_costs_at_most_that_many_times_the_best() {
    let dearer = std::cell::Cell::new(0);
    for_each_seed(800, |dice| {
        let mesh = dice.mesh(25).build().unwrap();
        let (objective, weight) = (dice.pick(Objective::ALL), dice.pick(&[1.01, 1.05, 1.3, 2.0]));
        let trip = Trip::new(dice.cell(mesh.terrain()), dice.cell(mesh.terrain())).objective(objective);
        let [best, quick] =
            [1.0, weight].map(|weight| Agent::new(&mesh).plan(&trip.clone().weight(weight)).unwrap());
        assert_eq!(quick.outcome, best.outcome);
        if let Some(gap) = quick.optimality_gap {
            let (best, found) = (best.route.cost(objective), quick.route.cost(objective));
            assert!(gap <= weight - 1.0 && found - best <= (gap + 1e-5) * best.abs() + 1e-9);
            dearer.set(dearer.get() + usize::from(found > best + 1e-6));
        }
    });
    assert!(dearer.get() > 20);
}

#[test]
fn the_simple_path_never_beats_the_best_and_never_goes_back() {
    for_each_seed(300, |dice| {
        let mesh = dice.mesh(12).build().unwrap();
        let trip = Trip::new(dice.cell(mesh.terrain()), dice.cell(mesh.terrain()));
        let [best, simple] = [Algorithm::AStar, Algorithm::Simple]
            .map(|a| Agent::new(&mesh).plan(&trip.clone().algorithm(a)).unwrap());
        let cells: std::collections::HashSet<_> = simple.route.path.iter().map(|point| point.cell).collect();
        assert_eq!(cells.len(), simple.route.path.len());
        if simple.outcome == Outcome::Reached {
            assert_eq!(best.outcome, Outcome::Reached);
            assert!(
                simple.route.cost(crate::Objective::Energy)
                    >= best.route.cost(crate::Objective::Energy) - 1e-6
            );
        }
    });
}
