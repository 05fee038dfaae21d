use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoEdgesDirected, IntoNeighborsDirected};

use super::*;
use crate::model::Direction;
use crate::route::Course;
use crate::terrain::GridCell;
use crate::worlds::{assert_close, for_each_seed};

/// Holds every move of a navmesh to the replay, and counts those that are allowed.
fn assert_agrees_with_the_replay(mesh: &NavMesh) -> usize {
    let grid = &mesh.terrain().grid;
    let mut allowed = 0;
    for (cell, direction) in
        grid.grid_cells().flat_map(|cell| Direction::each(0xffff).map(move |way| (cell, way)))
    {
        let (node, [cols, rows]) = (grid.node(cell), direction.shift());
        let end = GridCell::new(cell.col.wrapping_add_signed(cols), cell.row.wrapping_add_signed(rows));
        let exists = end.col < grid.cols && end.row < grid.rows && mesh.moves().bits() & direction.bit() != 0;
        let replay =
            exists.then(|| Course::new(mesh, &[node, grid.node(end)], Default::default()).replay(&[]));
        let replay = replay.filter(|replay| replay.failure.is_none());
        assert_eq!(mesh.exits(node) & direction.bit() != 0, replay.is_some(), "{cell:?} to {end:?}");
        if let Some(replay) = replay {
            let effort = mesh.effort(node, direction);
            assert_close(effort.energy_wh, replay.route.energy_wh, 1e-12);
            assert_close(effort.time_s, replay.route.time_s, 1e-12);
            assert_close(effort.length_m, replay.route.distance_m, 1e-12);
            allowed += 1;
        }
        if exists {
            assert_eq!(
                mesh.exits(node) & direction.bit() != 0,
                mesh.entries(grid.node(end)) & direction.opposite().bit() != 0
            );
        }
    }
    allowed
}

#[test]
fn the_navmesh_allows_just_what_the_replay_allows() {
    let allowed = std::cell::Cell::new(0);
    for_each_seed(400, |dice| {
        allowed.set(allowed.get() + assert_agrees_with_the_replay(&dice.mesh(14).build().unwrap()));
    });
    assert!(allowed.get() > 20_000);
}

#[test]
fn so_it_does_for_a_robot_larger_than_a_cell() {
    let allowed = std::cell::Cell::new(0);
    for_each_seed(150, |dice| {
        allowed.set(allowed.get() + assert_agrees_with_the_replay(&dice.fine_mesh(14).build().unwrap()));
    });
    assert!(allowed.get() > 5000);
}

#[test]
fn bands_of_rows_join_without_a_seam() {
    for_each_seed(12, |dice| {
        assert_agrees_with_the_replay(&dice.mesh(100).build().unwrap());
    });
}

#[test]
fn slopes_within_rounding_of_a_limit_agree_too() {
    for_each_seed(150, |dice| {
        let mesh = dice.mesh(8).build().unwrap();
        let edges: Vec<_> = mesh.edge_references().collect();
        if edges.is_empty() {
            return;
        }
        let edge = *dice.pick(&edges).weight();
        let (key, deg) =
            dice.pick(&[("climb", edge.climb_deg), ("descent", edge.descent_deg), ("side", edge.side_deg)]);
        for nudge in [-1e-8, 0.0, 1e-8] {
            let limit = (deg.to_radians().tan() / (1.0 + 1e-5 + nudge)).atan().to_degrees();
            let robot = mesh.robot().to_builder().set(&format!("incline.{key}_deg"), limit).build().unwrap();
            assert_agrees_with_the_replay(
                &NavMesh::builder(mesh.terrain(), &robot).moves(mesh.moves()).build().unwrap(),
            );
        }
    });
}

#[test]
fn wide_and_baseline_builds_agree() {
    for_each_seed(200, |dice| {
        let builder = dice.mesh(40);
        assert_eq!(
            builder.clone().build().unwrap().exit_planes(),
            builder.baseline().build().unwrap().exit_planes()
        );
    });
}

#[test]
fn a_cell_is_passable_if_no_obstacle_is_nearer_than_the_radius() {
    for_each_seed(300, |dice| {
        let (terrain, radius_m) = (dice.terrain(12), dice.pick(&[0.35, 0.5, 0.51, 1.0, 1.5, 2.2, 4.0, 1e9]));
        let mesh = NavMesh::builder(&terrain, &dice.robot().set("radius_m", radius_m).build().unwrap())
            .build()
            .unwrap();
        let is_obstacle = |&cell: &Cell| {
            terrain.surface(cell).is_none_or(|s| s == "water")
                || terrain.layer(crate::LayerKind::SpeedFactor, cell) == Some(0.0)
        };
        let obstacles: Vec<Cell> = terrain.grid.cells().filter(is_obstacle).collect();
        for cell in terrain.grid.cells() {
            let [east_m, north_m] = terrain.grid.size_of_m(terrain.grid.node(cell));
            let gap = |a: u32, b: u32| (f64::from(a.abs_diff(b) / terrain.resample()) - 0.5).max(0.0);
            let clear = |o: &Cell| {
                (gap(o.col, cell.col) * east_m).hypot(gap(o.row, cell.row) * north_m) >= radius_m - 1e-12
            };
            assert_eq!(mesh.is_passable(cell), obstacles.iter().all(clear), "{cell}");
        }
    });
}

#[test]
fn the_estimate_is_consistent_and_zero_at_the_goal() {
    for_each_seed(200, |dice| {
        let mesh = dice.mesh(10).build().unwrap();
        let (goal, objective) = (dice.cell(mesh.terrain()), dice.pick(Objective::ALL));
        let estimate = mesh.estimate_to(goal, objective);
        assert_eq!(estimate(goal).to_bits(), 0);
        for edge in mesh.edge_references() {
            assert!(
                estimate(edge.source()) <= edge.weight().cost(objective) + estimate(edge.target()) + 1e-9
            );
        }
    });
}

#[test]
fn incoming_edges_are_the_outgoing_ones_seen_from_their_ends() {
    for_each_seed(50, |dice| {
        let mesh = dice.mesh(7).build().unwrap();
        let (cell, way) = (dice.cell(mesh.terrain()), petgraph::Direction::Incoming);
        let mut incoming: Vec<_> = mesh.edges_directed(cell, way).collect();
        assert!(mesh.neighbors_directed(cell, way).eq(incoming.iter().map(EdgeRef::source)));
        incoming.sort_by_key(|edge| (edge.source().row, edge.source().col));
        assert!(mesh.edge_references().filter(|edge| edge.target() == cell).eq(incoming));
    });
}
