use crate::base::Budget;
use crate::model::{GridPose, Heading};
use crate::navmesh::Metric;
use crate::search::classic::Tree;
use crate::search::grid::plain;
use crate::search::grid::poses::Poses;
use crate::search::{Arrival, Field, Query, Search, SearchDirection, Target};
use crate::terrain::{Block, Node};
use crate::worlds::{Dice, for_each_seed};
use crate::{Cell, Generator, Moves, NavMesh, Objective, Robot, Terrain};

fn flood(dice: &mut Dice, mesh: &NavMesh) -> Query {
    let metric = Metric::new(mesh, dice.pick(Objective::ALL).prices());
    let query = Query::new(&metric, dice.node(mesh.terrain()), Target::Everywhere);
    let query = Query { flow: dice.pick(&[SearchDirection::Forward, SearchDirection::Backward]), ..query };
    query.headed(mesh, &[(dice.heading_deg().into(), 0.0)], Arrival::Facing(Heading::Free))
}

fn nodes(mesh: &NavMesh) -> impl Iterator<Item = Node> {
    mesh.terrain().grid.grid_cells().map(|cell| mesh.terrain().grid.node(cell))
}

fn costs(field: &Field) -> Vec<Option<f64>> {
    nodes(&field.search.mesh).map(|node| field.shifted(node)).collect()
}

#[test]
fn each_pose_has_the_cost_of_the_plain_search() {
    let far = std::cell::Cell::new(0);
    for_each_seed(60, |dice| {
        let mesh = dice.turning_mesh(70).large(true).build().unwrap();
        let (mut search, mut tree, query) = (Search::new(&mesh), Tree::default(), flood(dice, &mesh));
        // Memory that was left uncleared would show.
        search.run(flood(dice, &mesh), &mut Budget::unlimited()).unwrap();
        let field = search.run(query.clone(), &mut Budget::unlimited()).unwrap();
        let Some(_) = field.scale.and(query.ends.as_ref()) else { return };
        plain::run(&mut tree, &mesh, &query, &mut Budget::unlimited()).unwrap();
        far.set(far.get() + usize::from(field.search.tiles.blocks(&mesh.terrain().grid).count() > 3));
        for node in nodes(&mesh) {
            for way in crate::model::Direction::each(mesh.moves().bits()) {
                let own = field.shifted_at(GridPose::new(node, Some(way)));
                let best = tree.cost(Poses::new(&mesh, &query).index(node, way) as usize);
                assert_eq!(own.is_some(), best.is_some());
                assert!(
                    own.zip(best).is_none_or(|(own, best)| (own - best).abs() <= field.rounding() * best)
                );
            }
        }
    });
    assert!(far.get() > 10, "routes must cross tiles: {}", far.get());
}

#[test]
fn every_way_of_reading_a_field_agrees() {
    for_each_seed(60, |dice| {
        let mesh = dice.turning_mesh(70).large(true).build().unwrap();
        let (grid, mut search) = (&mesh.terrain().grid, Search::new(&mesh));
        let [goal, other] = [(); 2].map(|()| dice.node(mesh.terrain()));
        let query = Query { aim: Target::Until(vec![goal]), ..flood(dice, &mesh) };
        let field = search.run(query, &mut Budget::unlimited()).unwrap();
        let (plane, reached) =
            (field.plane(|shifted| shifted), || nodes(&mesh).filter(|&it| field.shifted(it).is_some()));
        assert!(
            nodes(&mesh)
                .all(|node| Some(plane[node.index()]).filter(|it| it.is_finite()) == field.shifted(node))
        );
        assert_eq!(Some(field.nearest(other)), reached().min_by_key(|&node| grid.remoteness(node, other)));
        assert!(reached().all(|node| field.extent().overlap(&Block::of(grid.grid_cell(node))).is_some()));
    });
}

/// Large enough for rounds to be shared between threads.
fn hills(moves: Moves) -> crate::NavMeshBuilder {
    let terrain = Generator::new(500, 440).seed(2).surfaces(true).generate().unwrap();
    NavMesh::builder(&terrain, &Robot::bundled("spot").unwrap()).moves(moves)
}

fn across(mesh: &NavMesh) -> (u64, Vec<Option<f64>>) {
    let [start, goal] = ["start", "goal"].map(|name| mesh.terrain().locate(&name.parse().unwrap()).unwrap());
    let [source, goal] = [start, goal].map(|cell| mesh.terrain().grid.node(cell));
    let query = Query::new(
        &Metric::new(mesh, Objective::Energy.prices()),
        source,
        Target::Towards { goal, weight: 1.0 },
    );
    let (mut search, mut budget) = (Search::new(mesh), Budget::unlimited());
    let field =
        search.run(query.headed(mesh, &[(Heading::Free, 0.0)], Arrival::EVERY_WAY), &mut budget).unwrap();
    (budget.expanded, costs(&field))
}

#[test]
#[cfg(feature = "parallel")]
fn any_number_of_threads_does_the_same_work() {
    let mesh = hills(Moves::Eight).build().unwrap();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| across(&mesh))
    };
    let alone = on(1);
    assert!(alone.0 > 140_000, "{}", alone.0);
    assert!(alone == on(2) && alone == on(5));
}

/// The same digests on x86-64 and on ARM show that routes do not depend on the processor.
#[test]
fn every_processor_gives_the_same_labels() {
    for level in crate::base::levels() {
        let digests = [Moves::Eight, Moves::Sixteen].map(|moves| {
            let (expanded, costs) = across(&hills(moves).level(level).build().unwrap());
            let bits = costs.into_iter().flatten().map(|cost| u64::from((cost as f32).to_bits()));
            bits.fold(expanded, |sum, bits| sum.rotate_left(5) ^ bits)
        });
        assert_eq!(digests, [8_682_355_245_781_483_900, 13_650_207_520_587_101_602], "{level:?}");
    }
}

#[test]
fn a_route_too_dear_for_whole_numbers_is_still_found() {
    let is_wall = |Cell { col, row }| row % 2 == 1 && col != if row % 4 == 1 { 130 } else { 0 };
    let terrain =
        Terrain::from_fn(131, 131, [1.0; 2], |cell| if is_wall(cell) { f64::NAN } else { 0.0 }).unwrap();
    let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).moves(Moves::Four).build().unwrap();
    let [source, end] = [Cell::new(0, 0), Cell::new(0, 130)].map(|cell| terrain.grid.node(cell));
    let query = Query::new(&Metric::new(&mesh, Objective::Distance.prices()), source, Target::Everywhere);
    let mut search = Search::new(&mesh);
    let field = search.run(query, &mut Budget::unlimited()).unwrap();
    assert!(mesh.is_large() && field.scale.is_none());
    assert_eq!(field.cost(end), Some(66.0 * 130.0 + 130.0));
}
