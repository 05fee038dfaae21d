//! Turns, against a plain Dijkstra on cells and headings that asks the replay about each turn and move.

use std::cell::Cell as Count;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use crate::model::{Direction, Heading};
use crate::navmesh::Metric;
use crate::route::Course;
use crate::terrain::Node;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{
    Agent, Algorithm, Atlas, Cause, Cell, Finish, Heuristic, Itinerary, Limits, Moves, NavMesh, Navigator,
    Objective, Outcome, Report, Resource, Robot, RobotBuilder, Smoothing, Terrain, Trip,
};

/// The cost of a route of cells, if the replay confirms it.
fn replayed(mesh: &NavMesh, nodes: &[Node], headings: [Heading; 2], objective: Objective) -> Option<f64> {
    let replay = Course::new(mesh, nodes, headings).replay(&[]);
    replay.failure.is_none().then(|| replay.route.cost(objective))
}

/// The least cost of each cell and heading.
fn dijkstra(
    mesh: &NavMesh,
    (start, first): (Node, Heading),
    objective: Objective,
) -> Vec<(Node, Heading, f64)> {
    let (metric, mut settled) = (Metric::new(mesh, objective.prices()), HashMap::new());
    let mut queue = BinaryHeap::from([Reverse((0, start, None))]);
    while let Some(Reverse((shifted, node, way))) = queue.pop() {
        let (shifted, heading) = (f64::from_bits(shifted), way.map_or(first, Heading::Along));
        if settled.contains_key(&(node, way)) {
            continue;
        }
        settled.insert((node, way), (node, heading, shifted + metric.shift(mesh, start, node)));
        for way in Direction::each(mesh.exits(node)) {
            let next = mesh.neighbour(node, way);
            if let Some(cost) = replayed(mesh, &[node, next], [heading, Heading::Free], objective) {
                let shifted = shifted + (cost - metric.shift(mesh, node, next)).max(0.0);
                queue.push(Reverse((shifted.to_bits(), next, Some(way))));
            }
        }
    }
    settled.into_values().filter(|_| mesh.rules().obstacle(start).is_none()).collect()
}

fn least(
    mesh: &NavMesh,
    poses: &[(Node, Heading, f64)],
    (goal, last): (Node, Heading),
    objective: Objective,
) -> Option<f64> {
    let ends = poses.iter().filter(|pose| pose.0 == goal);
    ends.filter_map(|&(_, own, cost)| Some(cost + replayed(mesh, &[goal], [own, last], objective)?))
        .reduce(f64::min)
}

fn trip(dice: &mut Dice, terrain: &Terrain) -> Trip {
    let mut trip = Trip::new(dice.cell(terrain), dice.cell(terrain)).objective(dice.pick(Objective::ALL));
    (trip.options.from_heading_deg, trip.options.to_heading_deg) = (dice.heading_deg(), dice.heading_deg());
    trip
}

fn cost(report: &Report) -> Option<f64> {
    (report.outcome == Outcome::Reached).then(|| report.route.cost(report.objective.unwrap()))
}

#[track_caller]
fn assert_same(got: Option<f64>, want: Option<f64>) {
    assert_eq!(got.is_some(), want.is_some(), "{got:?} {want:?}");
    got.zip(want)
        .into_iter()
        .for_each(|(got, want)| assert!((got - want).abs() < 1e-4 * want.abs().max(0.1), "{got} {want}"));
}

fn rover() -> RobotBuilder {
    let values =
        [("mass_kg", 50.0), ("speed_mps", 1.0), ("rolling_resistance", 0.1), ("incline.climb_deg", 25.0)];
    let rover = values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value));
    rover.set("stamina.capacity_wh", 1e3).set("incline.side_deg", 20.0)
}

fn agent(terrain: &Terrain, robot: RobotBuilder) -> Agent {
    Agent::new(&NavMesh::builder(terrain, &robot.build().unwrap()).build().unwrap())
}

/// A plane that rises to the north at 22°.
fn slope() -> Terrain {
    Terrain::from_fn(9, 9, [2.0; 2], |cell| -2.0 * f64::from(cell.row) * 22_f64.to_radians().tan()).unwrap()
}

#[test]
fn every_search_agrees_with_dijkstra_on_cells_and_headings() {
    let (blocked_by_turns, dearer) = (Count::new(0), Count::new(0));
    for_each_seed(250, |dice| {
        let builder = dice.turning_mesh(14);
        let mesh = if dice.chance(0.2) { builder.baseline() } else { builder }.build().unwrap();
        let (terrain, mut agent, trip) = (mesh.terrain(), Agent::new(&mesh), trip(dice, mesh.terrain()));
        let ([first, last], objective) = (trip.options.headings(), trip.options.objective.unwrap());
        let [start, goal] =
            [&trip.start, &trip.goal].map(|end| terrain.grid.node(terrain.locate(end).unwrap()));
        let poses = dijkstra(&mesh, (start, first), objective);
        let want = least(&mesh, &poses, (goal, last), objective);
        for algorithm in [Algorithm::Auto, Algorithm::Dijkstra, Algorithm::BellmanFord, Algorithm::Junction] {
            let report = agent.plan(&trip.clone().algorithm(algorithm)).unwrap();
            assert_same(cost(&report), want);
            assert!(report.proved && report.optimality_gap.is_none_or(|gap| gap == 0.0), "{report}");
            if want.is_none() && !poses.is_empty() {
                let nearest = poses.iter().map(|pose| terrain.grid.remoteness(pose.0, goal)).min().unwrap().1;
                assert_eq!(report.route.path.last().unwrap().cell, terrain.grid.cell(nearest));
            }
            blocked_by_turns.set(
                blocked_by_turns.get() + u32::from(report.failure.is_some_and(|it| it.cause == Cause::Turn)),
            );
            dearer.set(dearer.get() + u32::from(report.route.turn_energy_wh > 0.0));
        }
        assert_same(cost(&agent.plan(&trip.clone().heuristic(Heuristic::Euclidean)).unwrap()), want);
        for algorithm in [Algorithm::BreadthFirst, Algorithm::DepthFirst] {
            assert_eq!(
                cost(&agent.plan(&trip.clone().algorithm(algorithm)).unwrap()).is_some(),
                want.is_some()
            );
        }
        let weight = dice.pick(&[1.1, 1.5, 3.0]);
        let got = cost(&agent.plan(&trip.clone().weight(weight)).unwrap());
        assert_eq!(got.is_some(), want.is_some());
        assert!(
            got.zip(want).is_none_or(|(got, want)| got <= want + (weight - 1.0) * want.abs() + 1e-5),
            "{got:?} {want:?}"
        );

        let costs = agent.flood_facing(trip.start.clone(), trip.options.from_heading_deg, objective).unwrap();
        for cell in terrain.grid.cells() {
            assert_same(
                costs.cost(cell),
                least(&mesh, &poses, (terrain.grid.node(cell), Heading::Free), objective),
            );
        }
    });
    assert!(blocked_by_turns.get() > 25 && dearer.get() > 100, "{blocked_by_turns:?} {dearer:?}");
}

#[test]
fn the_navmesh_and_the_rule_agree_on_every_turn_after_any_patch() {
    for_each_seed(60, |dice| {
        let mut mesh = dice.turning_mesh(10).build().unwrap();
        let middle = dice.cell(mesh.terrain());
        mesh.update(&dice.patch(mesh.terrain(), middle, 2)).unwrap();
        let (grid, ways) = (&mesh.terrain().grid, Direction::each(mesh.moves().bits()).map(Heading::Along));
        for cell in grid.cells().filter(|&cell| mesh.is_passable(cell)) {
            for (from, to) in ways.clone().flat_map(|from| ways.clone().map(move |to| (from, to))) {
                let shortcut = mesh.turn(grid.node(cell), from, to).map(|turn| turn.energy_wh);
                assert_same(shortcut, replayed(&mesh, &[grid.node(cell)], [from, to], Objective::Energy));
            }
        }
    });
}

#[test]
fn a_route_reversed_on_level_ground_costs_the_same() {
    for_each_seed(100, |dice| {
        let (holes, sand) = (dice.below(5) + 3, dice.below(4) + 2);
        let height =
            |cell: Cell| if (cell.col * 7 + cell.row * cell.row) % (2 * holes) == 1 { f64::NAN } else { 0.0 };
        let terrain = Terrain::from_fn(12, 9, [2.0, 3.0], height).unwrap();
        let terrain =
            terrain.with_surfaces(&["plain", "sand"], |cell| usize::from(cell.col % sand == 0)).unwrap();
        let (mut agent, there) = (agent(&terrain, dice.turning_robot()), trip(dice, &terrain));
        let mut back = Trip { start: there.goal.clone(), goal: there.start.clone(), ..there.clone() };
        [back.options.to_heading_deg, back.options.from_heading_deg] =
            there.options.headings().map(|heading| heading.reversed().degrees(&terrain.grid, 0.0));
        assert_same(cost(&agent.plan(&there).unwrap()), cost(&agent.plan(&back).unwrap()));
    });
}

#[test]
fn a_higher_turning_cost_never_lowers_the_total() {
    for_each_seed(100, |dice| {
        let (terrain, robot) = (dice.terrain(12), dice.turning_robot());
        let trip = trip(dice, &terrain).via(dice.cell(&terrain)).objective(Objective::Energy);
        let totals = [0.0, 0.05, 0.5, 5.0].map(|it| {
            cost(&agent(&terrain, robot.clone().set("turn_resistance_m", it)).plan(&trip).unwrap())
        });
        for pair in totals.windows(2) {
            assert_eq!(pair[0].is_some(), pair[1].is_some());
            assert!(pair[0].zip(pair[1]).is_none_or(|(low, high)| low <= high + 1e-5), "{totals:?}");
        }
    });
}

#[test]
fn an_atlas_and_a_navigator_give_the_costs_of_a_fresh_plan() {
    for_each_seed(40, |dice| {
        let mesh = dice.turning_mesh(30).build().unwrap();
        let (terrain, hub, mut plain) = (mesh.terrain(), dice.cell(mesh.terrain()), Agent::new(&mesh));
        let legs: Vec<_> = (0..3000)
            .map(|n| [(hub, dice.cell(terrain)), (dice.cell(terrain), hub)][n % 2])
            .take(60)
            .collect();
        let others: Vec<_> = (0..20).map(|_| (dice.cell(terrain), dice.cell(terrain))).collect();
        let all = [&legs[..], &others.repeat(3), &legs.repeat(20)].concat();
        for atlas in [Atlas::builder(&mesh).trips(&all), Atlas::builder(&mesh).random_trips(1_000_000)] {
            let mut helped = Agent::with_atlas(&atlas.build().unwrap());
            for &(from, to) in legs.iter().take(8).chain(&others[..8]) {
                let trip = Trip { start: from.into(), goal: to.into(), ..trip(dice, terrain) }
                    .objective(Objective::Energy);
                assert_same(cost(&helped.plan(&trip).unwrap()), cost(&plain.plan(&trip).unwrap()));
            }
        }

        let trip = trip(dice, terrain);
        let mut navigator = Navigator::new(&mesh, &trip).unwrap();
        for _ in 0..4 {
            let [here, next, ..] = navigator.route().unwrap().route.path[..] else { break };
            navigator.arrive(next.cell, next.stamina_wh).unwrap();
            navigator.observe(&dice.patch(navigator.mesh().terrain(), next.cell, 3)).unwrap();
            let rest = Trip { start: next.cell.into(), ..trip.clone() };
            let heading =
                Heading::Along(mesh.direction(terrain.grid.node(here.cell), terrain.grid.node(next.cell)));
            let rest = rest.from_heading_deg(
                heading.degrees(&terrain.grid, terrain.grid.centre(next.cell).row).unwrap(),
            );
            let Ok(fresh) = Agent::new(navigator.mesh()).plan(&rest) else { break };
            assert_same(cost(navigator.route().unwrap()), cost(&fresh));
        }
    });
}

#[test]
fn a_turn_takes_what_the_rule_says() {
    let terrain = Terrain::from_fn(2, 1, [10.0; 2], |_| 0.0).unwrap();
    let robot = rover().set("turn_resistance_m", 0.2).set("turn_rate_dps", 45.0).set("stamina.idle_w", 36.0);
    let trip = Trip::new(Cell::new(0, 0), Cell::new(1, 0)).from_heading_deg(-60.0).to_heading_deg(0.0);
    let route = agent(&terrain, robot).plan(&trip).unwrap().route;
    assert_close(route.turned_deg, 240.0, 1e-12);
    assert_close(route.time_s, 10.0 + 240.0 / 45.0, 1e-12);
    assert_close(
        route.turn_energy_wh,
        (50.0 * 9.806_65 * 0.2 * 240_f64.to_radians() + 36.0 * 240.0 / 45.0) / 3600.0,
        1e-12,
    );
    let turns: Vec<_> =
        route.path.iter().map(|at| (at.turn_deg.round(), at.pose().heading_deg.round())).collect();
    assert_eq!(turns, [(150.0, 90.0), (-90.0, 0.0)]);
}

#[test]
fn a_turn_may_not_sweep_past_the_side_limit_and_a_failure_says_where() {
    let mut agent = agent(&slope(), rover());
    let zigzag = Itinerary::new([Cell::new(2, 6), Cell::new(4, 4), Cell::new(2, 2)]);
    assert_eq!(agent.check(&zigzag).unwrap().outcome, Outcome::Reached);
    let over_the_top =
        agent.check(&Itinerary::new([Cell::new(2, 6), Cell::new(4, 4), Cell::new(6, 6)])).unwrap();
    let failure = over_the_top.failure.unwrap();
    assert_eq!((failure.cause, over_the_top.route.path[failure.index].cell), (Cause::Turn, Cell::new(4, 4)));
    assert_close(failure.value.unwrap(), 22.0, 1e-5);

    let up = Trip::new(Cell::new(4, 7), Cell::new(4, 1)).explained();
    assert_eq!(agent.plan(&up).unwrap().outcome, Outcome::Reached);
    for trip in
        [up.clone().finish(Finish::AtStart), up.clone().to_heading_deg(180.0), up.from_heading_deg(180.0)]
    {
        let report = agent.plan(&trip).unwrap();
        assert_eq!(
            (report.outcome, report.failure.unwrap().cause),
            (Outcome::Blocked, Cause::Turn),
            "{report}"
        );
        assert!(report.proved && report.reason.contains("needs a turn that meets a slope of 22"), "{report}");
        assert_close(report.needs.extra_incline_deg.unwrap(), 2.0, 2e-3);
    }
}

#[test]
fn a_robot_charges_before_it_turns_even_at_its_goal() {
    let terrain = Terrain::from_fn(2, 1, [10.0; 2], |_| 0.0).unwrap();
    let terrain = terrain.with_resource(Resource::charger(Cell::new(1, 0), None)).unwrap();
    let robot = rover().set("turn_resistance_m", 0.3).set("stamina.capacity_wh", 0.15);
    let report = agent(&terrain, robot)
        .plan(&Trip::new(Cell::new(0, 0), Cell::new(1, 0)).to_heading_deg(270.0))
        .unwrap();
    assert_eq!((report.outcome, report.route.stops.len()), (Outcome::Reached, 1));
    assert_close(report.route.final_stamina_wh, 0.15 - report.route.turn_energy_wh, 1e-9);
}

#[test]
fn a_loop_can_be_the_way_to_turn() {
    let terrain = Terrain::from_fn(2, 1, [1.0; 2], |_| 0.0)
        .unwrap()
        .with_surfaces(&["sand", "plain"], |cell| cell.col as usize);
    let mut agent = agent(&terrain.unwrap(), rover().set("surfaces.sand.turn_resistance_m", 5.0));
    let trip = Trip::new(Cell::new(0, 0), Cell::new(0, 0)).from_heading_deg(90.0).to_heading_deg(270.0);
    let route = agent.plan(&trip).unwrap().route;
    assert!(route.path.len() == 3 && route.turn_energy_wh < 1e-12, "{route:?}");
}

#[test]
fn only_robots_whose_turns_can_matter_search_with_headings() {
    let needs = |robot| agent(&slope(), robot).mesh.needs_headings();
    let bold = || rover().set("incline.side_deg", 23.0);
    assert!(!needs(bold()) && !needs(bold().set("surfaces.sand.turn_resistance_m", 1.0)));
    assert!(
        needs(rover())
            && needs(bold().set("incline.turn_deg", 21.0))
            && needs(bold().set("turn_rate_dps", 90.0))
    );
    for ways in Moves::ALL.iter().map(|moves| moves.bits()).chain((0..16).map(|way| 1 << way)) {
        assert_eq!(
            Direction::opposites(ways),
            Direction::each(ways).map(|way| way.opposite().bit()).sum::<u16>()
        );
    }
}

#[test]
fn the_time_limit_covers_smoothing() {
    let terrain = Terrain::from_fn(20, 20, [1.0; 2], |_| 0.0).unwrap();
    let (mut agent, trip) = (agent(&terrain, rover()), Trip::new(Cell::new(0, 0), Cell::new(12, 5)));
    let report = agent.plan(&trip).unwrap();
    let trip = trip.smoothed(Smoothing::new()).limits(Limits::new().time(Duration::ZERO));
    let late =
        super::smoothing::apply(&agent.mesh, &trip, report.clone(), std::time::Instant::now()).unwrap();
    assert!(late.reason.ends_with("Smoothing ran out of time, so it is unfinished."), "{late}");
    assert_close(late.route.distance_m, report.route.distance_m, 1e-12);
}
