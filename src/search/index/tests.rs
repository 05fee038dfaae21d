use std::cell::Cell as Count;
use std::sync::Arc;

use super::*;
use crate::model::Direction;
use crate::search::Search;
use crate::search::classic::Tree;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{Cancel, Cell, Generator, Objective, Robot};

fn recipe(dice: &mut Dice, mesh: &NavMesh) -> IndexPlan {
    let landmarks = dice.pick(&[0, 2, 8, 8]);
    IndexPlan {
        floods: [SearchDirection::Forward, SearchDirection::Backward]
            .map(|flow| (dice.node(mesh.terrain()), flow))
            .to_vec(),
        components: landmarks > 0 || dice.chance(0.5),
        landmarks,
        partition: landmarks > 0 && dice.chance(0.7),
        partition_from: 0.0,
    }
}

fn prepared_search(mesh: &NavMesh, metric: &Metric, recipe: &IndexPlan) -> Search {
    let mut search = Search::new(mesh);
    search.switch(
        mesh,
        Some(Arc::new(SearchIndex::new(mesh, metric.clone(), recipe, &Limits::new()).unwrap())),
    );
    search
}

/// Holds a route against a flood of the plain search; returns whether it gets to the goal.
fn assert_best(mesh: &NavMesh, metric: &Metric, [start, goal]: [Node; 2], found: &Found) -> bool {
    let mut plain = Tree::default();
    crate::search::grid::plain::run(
        &mut plain,
        mesh,
        &Query::new(metric, start, Target::Everywhere),
        &mut Budget::unlimited(),
    )
    .unwrap();
    let nearest = plain
        .nodes()
        .map(|index| Node(index as u32))
        .min_by_key(|&node| mesh.terrain().grid.remoteness(node, goal))
        .unwrap();
    assert_eq!((found.nodes[0], found.nodes[found.nodes.len() - 1]), (start, nearest));
    let cost = |pair: &[Node]| {
        let way = Direction::each(mesh.exits(pair[0])).find(|&way| mesh.neighbour(pair[0], way) == pair[1]);
        metric.move_cost(mesh, pair[0], way.expect("each move is allowed"))
    };
    assert_close(found.nodes.windows(2).map(cost).sum(), plain.cost(nearest.index()).unwrap(), 1e-5);
    assert_close(found.shifted, plain.cost(nearest.index()).unwrap(), found.rounding.max(1e-5));
    nearest == goal
}

#[test]
fn whatever_is_prepared_the_route_is_the_best_one_to_the_nearest_cell() {
    let [blocked, by_partition_tables, by_cached_flood, by_components] = [(); 4].map(|()| Count::new(0));
    let count = |count: &Count<u32>, is_so: bool| count.set(count.get() + u32::from(is_so));
    for_each_seed(120, |dice| {
        let mesh = dice.mesh(90).build().unwrap();
        let [metric, other] = [(); 2].map(|()| Metric::new(&mesh, dice.pick(Objective::ALL).prices()));
        let recipe = recipe(dice, &mesh);
        let mut search = prepared_search(&mesh, &metric, &recipe);
        let prepared = search.prepared.clone().unwrap();
        for round in 0..12 {
            let mut ends = [(); 2].map(|()| dice.node(mesh.terrain()));
            if round < 2 {
                ends[round] = recipe.floods[round].0;
            }
            let (metric, weight) =
                (if round == 2 { &other } else { &metric }, dice.pick(&[Some(1.0), Some(1.0), None]));
            let found = search.route(metric, ends, weight, &mut Budget::unlimited()).unwrap();
            let is_reached = assert_best(&mesh, metric, ends, &found);
            count(&blocked, !is_reached);
            count(&by_cached_flood, prepared.shared_route(metric, ends).is_some());
            count(&by_components, !is_reached && prepared.tables.components.nearest(&mesh, ends).is_some());
            count(
                &by_partition_tables,
                prepared.partition_route(metric, ends, &mut Budget::unlimited()).unwrap().is_some(),
            );
        }
    });
    let counts = [blocked, by_partition_tables, by_cached_flood, by_components].map(Count::into_inner);
    assert!(counts.iter().all(|&count| count >= 50), "{counts:?}");
}

#[test]
fn an_island_in_a_void_has_its_component() {
    let height_m = |cell: Cell| if cell.col < 12 && cell.row < 12 { 0.0 } else { f64::NAN };
    let terrain = crate::Terrain::from_fn(300, 200, [1.0; 2], height_m).unwrap();
    let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
    let metric = Metric::new(&mesh, Objective::Distance.prices());
    let components = Components::new(&mesh, &metric, &Limits::new()).unwrap();
    let [start, goal, shore] =
        [(0, 0), (200, 5), (11, 5)].map(|(col, row)| terrain.grid.node(Cell::new(col, row)));
    assert_eq!(components.nearest(&mesh, [start, goal]), Some(shore));
}

fn hills() -> crate::NavMeshBuilder {
    let terrain = Generator::new(230, 150).seed(3).surfaces(true).generate().unwrap();
    NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap())
}

#[test]
fn on_hills_the_index_answers_alike_on_any_processor() {
    let meshes = [hills().build().unwrap(), hills().baseline().build().unwrap()];
    let metric = Metric::new(&meshes[0], Objective::Energy.prices());
    let recipe = IndexPlan { components: true, landmarks: 8, partition: true, ..IndexPlan::default() };
    let prepared = meshes
        .each_ref()
        .map(|mesh| SearchIndex::new(mesh, metric.clone(), &recipe, &Limits::new()).unwrap());
    assert!(prepared[0].tables.partition.as_ref().unwrap().bytes() <= PartitionTables::bill(&meshes[0], 8).0);
    let answered = Count::new(0);
    for_each_seed(60, |dice| {
        let ends = [(); 2].map(|()| dice.node(meshes[0].terrain()));
        let [wide, baseline] = prepared
            .each_ref()
            .map(|prepared| prepared.partition_route(&metric, ends, &mut Budget::unlimited()).unwrap());
        assert_eq!(wide.as_ref().map(|found| &found.nodes), baseline.as_ref().map(|found| &found.nodes));
        answered.set(
            answered.get()
                + u32::from(wide.is_some_and(|found| assert_best(&meshes[0], &metric, ends, &found))),
        );
    });
    assert!(answered.get() >= 30, "{}", answered.get());
}

#[test]
fn only_what_repays_itself_and_fits_is_prepared() {
    let terrain = crate::Terrain::from_fn(1200, 600, [10.0; 2], |_| 0.0).unwrap();
    let (mesh, grid) = (NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap(), &terrain.grid);
    let kinds = |demand: &Demand, uses, bytes| {
        let recipe = demand.recipe(&mesh, &Metric::new(&mesh, Objective::Distance.prices()), uses, bytes);
        (recipe.floods.len(), recipe.components, recipe.landmarks > 0, recipe.partition)
    };
    let guided = Uses { guided: 1, ..Uses::default() };
    let [few, some, many] = [5, 40, 10_000].map(|legs| Demand::random(grid, legs));
    assert_eq!(kinds(&few, guided, SearchIndex::BYTES), (0, false, false, false));
    assert_eq!(kinds(&some, guided, SearchIndex::BYTES), (0, true, false, false));
    assert_eq!(kinds(&many, guided, SearchIndex::BYTES), (0, true, true, true));
    assert_eq!(kinds(&many, guided, 60 << 20), (0, true, true, false));
    assert_eq!(kinds(&many, guided, 0), (0, false, false, false));
    assert_eq!(
        kinds(&many, Uses { unguided: 1, ..Uses::default() }, SearchIndex::BYTES),
        (0, true, false, false)
    );
    let from_one = Demand::of(grid, || grid.cells().step_by(73).map(|goal| [Cell::new(5, 5), goal]));
    assert_eq!(kinds(&from_one, guided, SearchIndex::BYTES), (1, false, false, false));
}

#[test]
fn preparing_can_be_cancelled() {
    let (mesh, cancel) = (hills().build().unwrap(), Cancel::new());
    cancel.cancel();
    for recipe in [
        IndexPlan { partition: true, ..IndexPlan::default() },
        IndexPlan { components: true, ..IndexPlan::default() },
    ] {
        let metric = Metric::new(&mesh, Objective::Energy.prices());
        assert_eq!(
            SearchIndex::new(&mesh, metric, &recipe, &Limits::new().cancel(&cancel)).err(),
            Some(Cause::Cancelled)
        );
    }
}
