use super::*;
use crate::base::Budget;
use crate::navmesh::Metric;
use crate::search::classic::Tree;
use crate::search::grid::plain;
use crate::terrain::Node;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{Moves, Objective, Robot, Terrain};

fn query(dice: &mut Dice, mesh: &NavMesh) -> Query {
    let metric = Metric::new(mesh, dice.pick(Objective::ALL).prices());
    let (source, goal) = (dice.node(mesh.terrain()), dice.node(mesh.terrain()));
    let weight = dice.pick(&[1.0, 1.0, 1.01, 1.2, 3.0]);
    let aim = match dice.below(3) {
        0 => Target::Everywhere,
        1 => Target::Until(vec![goal, dice.node(mesh.terrain())]),
        _ => Target::Towards { goal, weight },
    };
    Query {
        flow: dice.pick(&[SearchDirection::Forward, SearchDirection::Backward]),
        ..Query::new(&metric, source, aim)
    }
}

#[test]
fn the_fast_search_finds_the_costs_of_the_plain_one() {
    let fast_runs = std::cell::Cell::new(0);
    for_each_seed(300, |dice| {
        let mesh = dice.mesh(30).build().unwrap();
        // One search serves several queries, so memory left uncleared would show.
        let (mut search, mut plain) = (Search::new(&mesh), Tree::default());
        for _ in 0..4 {
            let query = query(dice, &mesh);
            plain::run(
                &mut plain,
                &mesh,
                &Query { aim: Target::Everywhere, ..query.clone() },
                &mut Budget::unlimited(),
            )
            .unwrap();
            let field = search.run(query.clone(), &mut Budget::unlimited()).unwrap();
            fast_runs.set(fast_runs.get() + usize::from(field.scale.is_some()));
            let weight = if let Target::Towards { weight, .. } = query.aim { weight } else { 1.0 };
            let all = || mesh.terrain().grid.cells().map(|cell| mesh.terrain().grid.node(cell)).collect();
            for node in query.goals().map_or_else(all, <[Node]>::to_vec) {
                assert_eq!(field.cost(node).is_some(), plain.cost(node.index()).is_some());
                let Some(best) = plain.cost(node.index()) else { continue };
                let shifted = field.cost(node).unwrap() - query.shift(&mesh, node);
                assert!(
                    weight > 1.0
                        || matches!(query.aim, Target::Towards { .. })
                        || field.least_shifted(node) <= best
                );
                let share = field.rounding().max(1e-5);
                assert!(
                    shifted >= best * (1.0 - share) - 1e-12 && shifted <= best * (weight + share) + 1e-12
                );
                let path = field.path(node).unwrap();
                assert_eq!((path[0], path[path.len() - 1]), (query.source, node));
            }
        }
    });
    assert!((800..1200).contains(&fast_runs.get()), "both searches must be tried: {}", fast_runs.get());
}

#[test]
fn wide_and_baseline_searches_agree_bit_for_bit() {
    for_each_seed(200, |dice| {
        let builder = dice.mesh(30);
        let meshes = [builder.clone().build().unwrap(), builder.baseline().build().unwrap()];
        let query = query(dice, &meshes[0]);
        let [wide, baseline] = meshes.map(|mesh| {
            let mut search = Search::new(&mesh);
            let mut budget = Budget::unlimited();
            let field = search.run(query.clone(), &mut budget).unwrap();
            (budget.expanded, field.nodes().map(|node| (node, field.cost(node))).collect::<Vec<_>>())
        });
        assert_eq!(wide, baseline);
    });
}

#[test]
fn a_route_too_dear_for_whole_numbers_is_still_found() {
    // A corridor that winds through every second row is far longer than the map is wide.
    let side = 101;
    let is_wall = |col: u32, row: u32| row % 2 == 1 && col != if row % 4 == 1 { side - 1 } else { 0 };
    let terrain =
        Terrain::from_fn(side, side, [1.0; 2], |c| if is_wall(c.col, c.row) { f64::NAN } else { 0.0 })
            .unwrap();
    let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).moves(Moves::Four).build().unwrap();
    let [source, goal] = [0, side - 1].map(|at| terrain.grid.node(crate::Cell::new(at, at)));
    let metric = Metric::new(&mesh, Objective::Distance.prices());
    let mut search = Search::new(&mesh);
    let field = search
        .run(Query::new(&metric, source, Target::Towards { goal, weight: 1.0 }), &mut Budget::unlimited())
        .unwrap();
    assert!(field.scale.is_none());
    assert_close(field.cost(goal).unwrap(), 51.0 * 100.0 + 100.0, 1e-12);
}
