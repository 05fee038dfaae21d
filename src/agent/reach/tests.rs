//! Holds a reach equal to a brute-force search over cell, heading, stamina and pickups used.

use std::cell::Cell as Counter;
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crate::model::{Direction, Heading};
use crate::terrain::Node;
use crate::worlds::{Dice, for_each_seed};
use crate::{
    Agent, Cancel, Cause, Cell, Finish, Limits, Moves, NavMesh, Reach, Resource, ResourceKind, Robot, Terrain,
};

/// A cell, a bit for each pickup that is gone, and the last move where that matters.
type State = (Node, u32, Option<Direction>);

/// The states one action on: a stop, or a move with the energy of its turn and its steps.
fn actions(mesh: &NavMesh, (node, used, way): State) -> Vec<(State, Vec<f64>)> {
    let terrain = mesh.terrain();
    let stop = terrain.resource_index(terrain.grid.cell(node)).and_then(|index| {
        // A stop is a step that gives energy.
        match terrain.resources()[index].kind {
            ResourceKind::Charger { .. } => Some(((node, used, way), vec![-mesh.robot().capacity_wh()])),
            ResourceKind::Pickup { energy_wh } => {
                (used >> index & 1 == 0).then(|| ((node, used | 1 << index, way), vec![-energy_wh]))
            }
            ResourceKind::Work(_) => None,
        }
    });
    let moves = Direction::each(mesh.exits(node)).filter_map(|direction| {
        let turn = mesh.turn(node, way.map_or(Heading::Free, Heading::Along), Heading::Along(direction))?;
        let (first, second) = mesh.step_efforts(node, direction);
        let steps = [turn, first].into_iter().chain(second).map(|step| step.energy_wh).collect();
        Some(((mesh.neighbour(node, direction), used, mesh.needs_headings().then_some(direction)), steps))
    });
    moves.chain(stop).collect()
}

/// For each cell, the most stamina on arrival and the most to spare.
fn brute_force(mesh: &NavMesh, start: Cell) -> [HashMap<Node, f64>; 2] {
    let (battery, home) = (mesh.robot().battery, mesh.terrain().grid.node(start));
    if !mesh.is_passable(start) {
        return [HashMap::new(), HashMap::new()];
    }
    let raise = |map: &mut HashMap<Node, f64>, node, wh: f64| {
        map.entry(node).and_modify(|best| *best = wh.max(*best)).or_insert(wh);
    };
    let (mut most, mut arrivals) =
        (HashMap::from([((home, 0, None), battery.start_wh)]), HashMap::from([(home, battery.start_wh)]));
    let mut before: HashMap<State, HashMap<State, Vec<f64>>> = HashMap::new();
    let mut queue = VecDeque::from([(home, 0, None)]);
    while let Some(state) = queue.pop_front() {
        for (next, steps) in actions(mesh, state) {
            let Some(left) = steps.iter().try_fold(most[&state], |wh, &step| battery.after(wh, step)) else {
                continue;
            };
            before.entry(next).or_default().insert(state, steps);
            if next.0 != state.0 {
                raise(&mut arrivals, next.0, left);
            }
            if most.get(&next).is_none_or(|&known| left > known + 1e-13) {
                most.insert(next, left);
                queue.push_back(next);
            }
        }
    }
    let mut queue: VecDeque<State> = most.keys().copied().filter(|state| state.0 == home).collect();
    let mut least: HashMap<State, f64> = queue.iter().map(|&state| (state, battery.reserve_wh)).collect();
    while let Some(state) = queue.pop_front() {
        for (&earlier, steps) in before.get(&state).into_iter().flatten() {
            let need = steps.iter().rev().try_fold(least[&state], |wh, step| {
                Some((wh + step).max(battery.reserve_wh)).filter(|&wh| wh <= battery.capacity_wh + 1e-9)
            });
            if let Some(need) =
                need.filter(|&need| least.get(&earlier).is_none_or(|&known| need < known - 1e-13))
            {
                least.insert(earlier, need);
                queue.push_back(earlier);
            }
        }
    }
    let mut spares = HashMap::new();
    for (state, need) in least.into_iter().filter(|(state, need)| most[state] - need >= -1e-9) {
        raise(&mut spares, state.0, most[&state] - need);
    }
    [arrivals, spares]
}

/// A tiny world whose battery lasts a few moves: without its resources, and with them.
fn world(dice: &mut Dice) -> ([NavMesh; 2], Cell) {
    let bare =
        std::iter::repeat_with(|| dice.terrain(8)).find(|land| land.cols() * land.rows() >= 12).unwrap();
    let robot = if dice.chance(0.3) { dice.turning_robot() } else { dice.robot() };
    let (robot, moves) = (robot.set("radius_m", dice.pick(&[0.0, 0.0, 0.0, 0.5])), dice.pick(Moves::ALL));
    let mesh =
        |terrain: &Terrain, robot: &Robot| NavMesh::builder(terrain, robot).moves(moves).build().unwrap();
    let roomy = mesh(&bare, &robot.clone().build().unwrap());
    let nodes = bare.grid.cells().map(|cell| bare.grid.node(cell));
    let energies: Vec<f64> =
        nodes.flat_map(|node| actions(&roomy, (node, 0, None))).map(|(_, steps)| steps[1].abs()).collect();
    let usable_wh = dice.between(1.0, 6.0) * (energies.iter().sum::<f64>() / energies.len() as f64).max(1e-3);
    let reserve_wh = dice.pick(&[0.0, 0.3]) * usable_wh;
    let robot = robot
        .set("stamina.capacity_wh", reserve_wh + usable_wh)
        .set("stamina.reserve_wh", reserve_wh)
        .set("stamina.start_wh", reserve_wh + usable_wh * dice.pick(&[1.0, 1.0, 0.8, 0.5]))
        .build()
        .unwrap();
    let (mut terrain, chargers) = (bare.clone(), dice.pick(&[0.0, 0.0, 0.3, 0.7]));
    for _ in 0..dice.below(8) {
        let cell = dice.cell(&terrain);
        let pickup = Resource::pickup(cell, usable_wh * dice.between(0.2, 1.2));
        let resource = if dice.chance(chargers) { Resource::charger(cell, None) } else { pickup };
        terrain = terrain.clone().with_resource(resource).unwrap_or(terrain);
    }
    ([mesh(&bare, &robot), mesh(&terrain, &robot)], dice.cell(&bare))
}

fn reach(mesh: &NavMesh, start: Cell, finish: Finish, limits: &Limits) -> Reach {
    Agent::new(mesh).reach(start, finish, limits).unwrap()
}

/// Asserts that no value is above the truth, and, if the reach is proved, none below.
fn assert_true(mesh: &NavMesh, reach: &Reach, [arrivals, spares]: &[HashMap<Node, f64>; 2]) {
    let (grid, returns) = (&mesh.terrain().grid, reach.finish() == Finish::AtStart);
    for cell in grid.cells() {
        let [arrival, spare] = [arrivals, spares].map(|truth| truth.get(&grid.node(cell)).copied());
        for (got, want) in
            [(reach.stamina_wh(cell), arrival), (reach.spare_wh(cell), spare.filter(|_| returns))]
        {
            assert!(got <= want.map(|wh| wh + 1e-9), "{cell}: {got:?} is above {want:?}");
            assert!(!reach.proved() || got >= want.map(|wh| wh - 1e-9), "{cell}: {got:?} is below {want:?}");
        }
    }
    let cells = if returns { spares.len() } else { arrivals.len() };
    assert!(!reach.proved() || reach.reachable_cells() == cells as u64);
}

#[test]
fn cells_and_values_equal_brute_force() {
    let counts: [Counter<u32>; 5] = Default::default();
    for_each_seed(3000, |dice| {
        let ([bare, mesh], start) = world(dice);
        let (truth, limits) = (brute_force(&mesh, start), Limits::new().time(Duration::MAX));
        let [out, back] = [Finish::AtGoal, Finish::AtStart].map(|finish| {
            let found = reach(&mesh, start, finish, &limits);
            assert!(found.proved());
            assert_true(&mesh, &found, &truth);
            [found.reachable_cells(), reach(&bare, start, finish, &limits).reachable_cells()]
        });
        let mut agent = Agent::new(&mesh);
        let open = agent.flood(start, crate::Objective::Distance).unwrap();
        let binds =
            mesh.terrain().grid.cells().filter(|&cell| open.cost(cell).is_some()).count() as u64 > out[0];
        let helps = back[0] > back[1];
        let seen =
            [binds, back[0] < out[0], out[0] > out[1], helps, helps && mesh.robot().regen_efficiency > 0.0];
        for (count, seen) in counts.iter().zip(seen) {
            count.set(count.get() + u32::from(seen));
        }
    });
    assert!(counts.iter().all(|count| count.get() > 200), "too few worlds bind: {counts:?}");
}

#[test]
fn a_memory_limit_leaves_only_what_is_sure() {
    let (cut_short, helped) = (Counter::new(0), Counter::new(0));
    for_each_seed(1500, |dice| {
        let ([bare, mesh], start) = world(dice);
        let limits = Limits::new().memory_bytes(dice.below(6000) as usize);
        let found = reach(&mesh, start, dice.pick(&[Finish::AtGoal, Finish::AtStart]), &limits);
        assert_true(&mesh, &found, &brute_force(&mesh, start));
        if !found.proved() {
            assert_eq!(found.limit(), Some(Cause::MemoryLimit));
            let without = reach(&bare, start, found.finish(), &limits).reachable_cells();
            cut_short.set(cut_short.get() + 1);
            helped.set(helped.get() + u32::from(found.reachable_cells() > without));
        }
    });
    assert!(cut_short.get() > 200 && helped.get() > 100, "{cut_short:?} {helped:?}");
}

/// A flat row of cells, on which each move takes 1 Wh.
fn row(cols: u32, capacity_wh: f64, resources: impl IntoIterator<Item = Resource>) -> NavMesh {
    let flat = Terrain::from_fn(cols, 1, [10.0, 4.0], |_| 0.0).unwrap();
    let terrain = resources.into_iter().try_fold(flat, Terrain::with_resource).unwrap();
    let robot = Robot::builder()
        .set("mass_kg", 1.0)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.0)
        .set("incline.climb_deg", 20.0)
        .set("stamina.capacity_wh", capacity_wh)
        .set("stamina.idle_w", 360.0);
    NavMesh::builder(&terrain, &robot.build().unwrap()).build().unwrap()
}

#[test]
fn a_pickup_serves_one_way_only_and_may_wait_for_the_way_home() {
    // Taken on the way out, 1 Wh of it would fit. On the way home, all 4 Wh do.
    let mesh = row(12, 6.0, [Resource::pickup(Cell::new(1, 0), 4.0)]);
    let found = reach(&mesh, Cell::new(0, 0), Finish::AtStart, &Limits::new());
    assert_eq!((found.reachable_cells(), found.area_m2()), (4, 160.0));
    assert_eq!([3, 4].map(|col| found.spare_wh(Cell::new(col, 0))), [Some(1.0), None]);
    assert_eq!([7, 8, 99].map(|col| found.stamina_wh(Cell::new(col, 0))), [Some(0.0), None, None]);
}

#[test]
fn a_long_chain_of_pickups_is_followed() {
    let mesh = row(700, 3.0, (1..=200).map(|index| Resource::pickup(Cell::new(3 * index, 0), 3.0)));
    let found = reach(&mesh, Cell::new(0, 0), Finish::AtGoal, &Limits::new());
    assert_eq!((found.proved(), found.reachable_cells()), (true, 604));
}

#[test]
fn no_time_or_a_cancellation_leaves_the_start_unproved() {
    let (mesh, start, cancel) = (row(9, 4.0, []), Cell::new(2, 0), Cancel::new());
    cancel.cancel();
    for (limits, cause) in [
        (Limits::new().time(Duration::ZERO), Cause::TimeLimit),
        (Limits::new().cancel(&cancel), Cause::Cancelled),
    ] {
        for finish in [Finish::AtGoal, Finish::AtStart] {
            let found = reach(&mesh, start, finish, &limits);
            assert_eq!(
                (found.limit(), found.reachable_cells(), found.contains(start)),
                (Some(cause), 1, true)
            );
        }
    }
}

#[test]
fn an_unlimited_robot_reaches_all_connected_ground() {
    for_each_seed(200, |dice| {
        let ([_, mesh], start) = world(dice);
        let mesh = NavMesh::builder(mesh.terrain(), &Robot::unlimited()).build().unwrap();
        let (found, mut agent) = (reach(&mesh, start, Finish::AtStart, &Limits::new()), Agent::new(&mesh));
        let open = agent.flood(start, crate::Objective::Distance).unwrap();
        for cell in mesh.terrain().grid.cells() {
            assert_eq!(
                [found.stamina_wh(cell), found.spare_wh(cell)],
                [open.cost(cell).map(|_| f64::INFINITY); 2]
            );
        }
    });
}

#[test]
fn a_return_that_is_cut_short_keeps_what_both_floods_have_covered() {
    let plain = crate::Terrain::from_fn(300, 300, [5.0; 2], |_| 0.0).unwrap();
    let mesh = NavMesh::builder(&plain, &Robot::bundled("husky").unwrap()).build().unwrap();
    let found = reach(&mesh, Cell::new(150, 150), Finish::AtStart, &Limits::new().work(60_000));
    assert_eq!(found.limit(), Some(Cause::WorkLimit));
    assert!((15_000..60_000).contains(&found.reachable_cells()), "{}", found.reachable_cells());
}
