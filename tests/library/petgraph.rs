//! petgraph's own searches run on the navmesh and on its owned copy, and agree with the agent.

use hillwise::petgraph::algo::{astar, dijkstra, kosaraju_scc};
use hillwise::petgraph::graph::NodeIndex;
use hillwise::petgraph::visit::{EdgeRef, NodeIndexable};
use hillwise::{Agent, Cell, NavMesh, Objective, Robot, Terrain, Trip};

/// The ledge in the east can be driven down, but not up. The robot regenerates.
fn mesh() -> NavMesh {
    let heights = [9.0, 7.0, 6.0, 0.5, 8.0, f64::NAN, 6.0, 0.5, 7.0, 6.5, 6.0, 0.5];
    let robot = Robot::builder()
        .set("mass_kg", 50.0)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.05)
        .set("incline.climb_deg", 20.0)
        .set("incline.descent_deg", 35.0)
        .set("incline.side_deg", 90.0)
        .set("stamina.capacity_wh", 100.0)
        .set("stamina.regen_efficiency", 0.8);
    NavMesh::builder(&Terrain::from_heights(4, 3, [10.0, 8.0], &heights).unwrap(), &robot.build().unwrap())
        .build()
        .unwrap()
}

#[test]
fn dijkstra_and_astar_run_on_the_mesh_and_on_its_copy() {
    let (mesh, start, goal) = (mesh(), Cell::new(0, 0), Cell::new(3, 2));
    let (graph, index) = (mesh.to_graph(), |cell| NodeIndex::new(mesh.to_index(cell)));
    let route = Agent::new(&mesh).plan(&Trip::new(start, goal)).unwrap().route;
    assert!(route.energy_wh < 0.0);
    let shifted_wh = route.energy_wh + 0.8 * 50.0 * 9.806_65 * 8.5 / 3600.0;

    let (energy, estimate) = (Objective::Energy, mesh.estimate_to(goal, Objective::Energy));
    let on_copy = |node: NodeIndex| estimate(mesh.from_index(node.index()));
    let costs = [
        dijkstra(&mesh, start, Some(goal), |edge| edge.weight().cost(energy))[&goal],
        dijkstra(&graph, index(start), None, |edge| edge.weight().cost(energy))[&index(goal)],
        astar(&mesh, start, |cell| cell == goal, |edge| edge.weight().cost(energy), &estimate).unwrap().0,
        astar(&graph, index(start), |node| node == index(goal), |edge| edge.weight().cost(energy), on_copy)
            .unwrap()
            .0,
    ];
    assert!(costs.iter().all(|cost| (cost - shifted_wh).abs() < 1e-9), "{costs:?} are not {shifted_wh}");
    assert_eq!(Some(graph[index(goal)]), mesh.terrain().point(goal));
}

#[test]
fn components_follow_one_way_slopes() {
    let mut sizes: Vec<usize> = kosaraju_scc(&mesh()).iter().map(Vec::len).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [1, 3, 8]);
}
