use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Uncertainty;
use super::drive::{LEAST_FACTOR, Truth};
use super::field::{Field, normal};
use crate::terrain::noise::random;
use crate::terrain::{GridCell, Heights};
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{
    Agent, Cancel, Cause, Cell, Charge, Finish, Itinerary, Moves, NavMesh, Outcome, Report, Resource, Robot,
    RobotBuilder, Route, Setting, Terrain, Trip,
};

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[track_caller]
fn assert_within(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "{got} is not {want}");
}

#[test]
fn draws_are_normal_into_the_tails() {
    let draws: Vec<f64> = (0..2_000_000).map(|index| normal(random(1, index))).collect();
    assert_within(mean(draws.iter().copied()), 0.0, 0.005);
    assert_within(mean(draws.iter().map(|z| z * z)), 1.0, 0.007);
    for (beyond, share, tolerance) in
        [(0.5, 0.3085, 0.01), (1.0, 0.1587, 0.02), (2.0, 0.022_75, 0.04), (3.0, 0.001_35, 0.1)]
    {
        assert_close(mean(draws.iter().map(|z| f64::from(z.abs() > beyond))), 2.0 * share, tolerance);
    }
}

#[test]
fn the_height_error_has_its_sigma_and_its_correlation_everywhere() {
    let cell_size_m = [10.0, 15.0];
    for length_m in [0.0, 4.0, 12.0, 45.0, 3000.0] {
        let fields: Vec<Field> =
            (0..20_000).map(|seed| Field::new(random(5, seed), length_m, cell_size_m)).collect();
        for here in [GridCell::new(0, 0), GridCell::new(7, 2), GridCell::new(15_999_000, 90)] {
            assert_within(mean(fields.iter().map(|field| field.at(here))), 0.0, 0.025);
            for [cols, rows] in [[0, 0], [1, 0], [0, 1], [2, 2], [5, 0], [0, 3], [9, 1], [300, 0]] {
                let there = GridCell::new(here.col + cols, here.row + rows);
                let apart_m = (f64::from(cols) * cell_size_m[0]).hypot(f64::from(rows) * cell_size_m[1]);
                let want = if apart_m > 0.0 { (-(apart_m / length_m).powi(2)).exp() } else { 1.0 };
                assert_within(mean(fields.iter().map(|field| field.at(here) * field.at(there))), want, 0.04);
            }
        }
    }
}

#[test]
fn one_field_has_the_stated_heights_and_slopes() {
    let field = Field::new(3, 8.0, [1.0; 2]);
    let cells = || (0..250_000).map(|index| GridCell::new(index % 500 * 5, index / 500 * 5));
    assert_close(mean(cells().map(|cell| field.at(cell).powi(2))), 1.0, 0.02);
    let rise = |cell: GridCell| field.at(GridCell::new(cell.col + 1, cell.row)) - field.at(cell);
    assert_close(mean(cells().map(|cell| rise(cell).powi(2))), 2.0 * (1.0 - (-1.0_f64 / 64.0).exp()), 0.03);
}

fn plain() -> Terrain {
    Terrain::from_fn(30, 5, [10.0; 2], |_| 0.0).unwrap()
}

/// A robot that takes 0.1362 Wh for a cell of `plain`.
fn rover() -> RobotBuilder {
    let keys = ["mass_kg", "speed_mps", "rolling_resistance", "incline.climb_deg", "stamina.capacity_wh"];
    keys.iter()
        .zip([50.0, 1.0, 0.1, 20.0, 10.0])
        .fold(Robot::builder(), |robot, (key, value)| robot.set(key, value))
}

fn wide() -> Uncertainty {
    Uncertainty::new()
        .height_error_m(1.0)
        .correlation_length_m(25.0)
        .rolling_spread(1.0)
        .mass_spread(0.1)
        .charge_spread(0.5)
}

#[test]
fn draws_are_physical_independent_and_have_their_spread() {
    let (terrain, robot) =
        (plain(), rover().set("stamina.reserve_wh", 1.0).set("stamina.start_wh", 6.0).build().unwrap());
    let truths: Vec<Truth> = (0..20_000).map(|drive| wide().truths(1, 0, 0).truth(drive, &terrain)).collect();
    assert!(
        truths
            .iter()
            .all(|truth| truth.rolling_factor >= LEAST_FACTOR
                && (1.0..=10.0).contains(&truth.start_wh(&robot)))
    );
    assert_close(mean(truths.iter().map(|truth| (truth.mass_factor - 1.0).powi(2))), 0.01, 0.03);
    assert_within(mean(truths.iter().map(|truth| f64::from(truth.rolling_factor > 2.0))), 0.1587, 0.01);
    assert_within(mean(truths.iter().map(|truth| f64::from(truth.start_wh(&robot) < 3.5))), 0.3085, 0.01);
    let both =
        |truth: &Truth| truth.rolling_factor > 1.0 && truth.mass_factor > 1.0 && truth.start_wh(&robot) > 6.0;
    assert_within(mean(truths.iter().map(|truth| f64::from(both(truth)))), 0.125, 0.01);
}

/// Stored studies are resumed on other machines and by later versions, which must meet the same truths.
#[test]
fn a_truth_is_fixed_to_the_bit_by_seed_terrain_trip_and_drive() {
    let bits = |seed, terrain, trip, drive| {
        let truth = wide().truths(seed, terrain, trip).truth(drive, &plain());
        [truth.field.at(GridCell::new(3, 4)), truth.mass_factor].map(f64::to_bits)
    };
    assert_eq!(bits(1, 2, 3, 4), [13_823_749_506_347_947_434, 4_606_345_022_303_849_038]);
    for other in [bits(0, 2, 3, 4), bits(1, 0, 3, 4), bits(1, 2, 0, 4), bits(1, 2, 3, 0), bits(1, 2, 4, 3)] {
        assert!(other.iter().all(|value| !bits(1, 2, 3, 4).contains(value)));
    }
}

/// A reached plan on a random world, often with stops, a margin and little to spare.
fn random_plan(dice: &mut Dice) -> (NavMesh, Route) {
    loop {
        let (mut terrain, robot, moves) = (dice.terrain(9), dice.robot(), dice.pick(Moves::ALL));
        let trip = Trip::new(dice.cell(&terrain), dice.cell(&terrain))
            .finish(dice.pick(&[Finish::AtGoal, Finish::AtStart]))
            .charge(dice.pick(Charge::ALL));
        let plan = |terrain: &Terrain, robot: RobotBuilder| {
            let mesh = NavMesh::builder(terrain, &robot.build().unwrap()).moves(moves).build().unwrap();
            let report = Agent::new(&mesh).plan(&trip).unwrap();
            (report.outcome == Outcome::Reached && report.route.path.len() > 3)
                .then_some((mesh, report.route))
        };
        let Some((_, free)) = plan(&terrain, robot.clone()) else { continue };
        let spent_wh = (1e6 - free.min_stamina_wh).max(0.01);
        for _ in 0..dice.below(4) {
            let cell = dice.pick(&free.path).cell;
            let resource = if dice.chance(0.7) {
                Resource::charger(cell, Some(100.0))
            } else {
                Resource::pickup(cell, 0.3 * spent_wh)
            };
            terrain = terrain.clone().with_resource(resource).unwrap_or(terrain);
        }
        let robot = robot
            .set("stamina.capacity_wh", spent_wh * dice.between(0.6, 1.4))
            .set("stamina.reserve_wh", spent_wh * dice.pick(&[0.0, 0.1]))
            .set("margin.energy_wh", spent_wh * dice.pick(&[0.0, 0.1]))
            .set("margin.slope_deg", dice.pick(&[0.0, 2.0]));
        if let Some(found) = plan(&terrain, robot) {
            return found;
        }
    }
}

/// The plain twin of a drive: builds the whole varied terrain and robot, and checks the route on them.
fn checked(mesh: &NavMesh, plan: &Route, truth: &Truth, sigma_m: f64) -> Report {
    let (map, robot) = (mesh.terrain(), mesh.robot());
    let height_m = |cell: GridCell| {
        map.height_m(map.grid.cell(cell))
            .map_or(f64::NAN, |height_m| height_m + sigma_m * truth.field.at(cell))
    };
    let names = map.surface_names();
    let mut terrain = Terrain::new(map.grid.clone(), Heights::new(&map.grid, height_m).unwrap())
        .with_gravity_mps2(map.gravity_mps2())
        .and_then(|terrain| terrain.with_surfaces(&names, |cell| map.surface_id(map.grid.node(cell)).into()))
        .unwrap();
    for (kind, _) in map.layer_ranges() {
        let factor = if kind == crate::LayerKind::RollingResistance { truth.rolling_factor } else { 1.0 };
        terrain =
            terrain.with_layer(kind, |cell| factor * map.layer(kind, cell).unwrap_or(f64::NAN)).unwrap();
    }
    // Given no stops, a check would pick its own.
    for resource in map.resources().iter().filter(|_| !plan.stops.is_empty()) {
        terrain = terrain.with_resource(resource.clone()).unwrap();
    }
    let rolling = |surface| {
        Setting::from(robot.surface_model(surface).unwrap().rolling_resistance * truth.rolling_factor)
    };
    let varied = (robot.without_margin().to_builder())
        .set("mass_kg", robot.mass_kg * truth.mass_factor)
        .set("stamina.start_wh", truth.start_wh(robot))
        .set("rolling_resistance", rolling("plain"))
        .set("surfaces.sand.rolling_resistance", rolling("sand"))
        .set("surfaces.road.rolling_resistance", rolling("road"));
    let agent = Agent::new(&NavMesh::builder(&terrain, &varied.build().unwrap()).build().unwrap());
    let mut itinerary = Itinerary::new(plan.path.iter().map(|at| at.cell));
    for stop in &plan.stops {
        let trial = agent.check(&itinerary.clone().stop(stop.index)).unwrap().route;
        let full = trial.stops.iter().find(|made| made.index == stop.index);
        let arrived_wh = full.map_or(0.0, |made| trial.path[stop.index].stamina_wh - made.gained_wh);
        itinerary = itinerary.stop_for(stop.index, (plan.path[stop.index].stamina_wh - arrived_wh).max(0.0));
    }
    agent.check(&itinerary).unwrap()
}

#[test]
fn a_drive_is_a_check_on_the_whole_varied_world() {
    let seen = RefCell::new(BTreeMap::<Option<Cause>, u32>::new());
    for_each_seed(300, |dice| {
        let (mesh, plan) = random_plan(dice);
        let sigma_m = dice.pick(&[0.0, 0.05, 0.3]);
        let uncertainty =
            Uncertainty::new().drives(4).height_error_m(sigma_m).correlation_length_m(dice.pick(&[0.0, 4.0]));
        let truths = uncertainty.rolling_spread(0.2).mass_spread(0.1).charge_spread(0.05).truths(
            dice.below(99).into(),
            1,
            2,
        );
        let mut causes = BTreeMap::new();
        for (drive, got) in (0..).zip(truths.replays(&mesh, &plan)) {
            let want = checked(&mesh, &plan, &truths.truth(drive, mesh.terrain()), sigma_m);
            let cause = want.failure.map(|failure| failure.cause);
            assert_eq!(
                (got.failure.map(|failure| failure.cause), got.route.path.len()),
                (cause, want.route.path.len())
            );
            // The whole terrain rounds its heights to seven digits.
            assert_within(got.route.final_stamina_wh, want.route.final_stamina_wh, 1e-5);
            assert_within(got.route.max_side_deg, want.route.max_side_deg, 1e-3);
            *causes.entry(cause).or_insert(0) += 1;
            *seen.borrow_mut().entry(cause).or_default() += 1;
        }
        let drives = truths.drive(&mesh, &plan, &Cancel::new());
        assert_eq!(drives.survived, causes.remove(&None).unwrap_or(0));
        assert!(drives.stopped_by.into_iter().map(|(cause, count)| (Some(cause), count)).eq(causes));
    });
    let seen = seen.into_inner();
    assert!(seen.len() == 6 && seen.values().all(|&count| count >= 3), "{seen:?}");
}

#[test]
fn with_no_spread_every_drive_is_the_plan() {
    let stops = std::cell::Cell::new(0);
    for_each_seed(400, |dice| {
        let (mesh, plan) = random_plan(dice);
        let truths = Uncertainty::new().drives(2).truths(0, 0, 0);
        assert_eq!(truths.drive(&mesh, &plan, &Cancel::new()).survived, 2);
        let route = truths.replays(&mesh, &plan).next().unwrap().route;
        assert_close(route.time_s, plan.time_s, 1e-12);
        stops.set(stops.get() + route.stops.len());
    });
    assert!(stops.get() > 50, "{stops:?}");
}

/// The share of 2,000 drives that survive the plan from one end of a terrain to the other.
fn survival(terrain: &Terrain, robot: &Robot, charge: Charge, uncertainty: Uncertainty) -> f64 {
    let mesh = NavMesh::builder(terrain, robot).build().unwrap();
    let report =
        Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(29, 0)).charge(charge)).unwrap();
    assert_eq!(report.outcome, Outcome::Reached);
    f64::from(uncertainty.drives(2000).truths(7, 0, 0).drive(&mesh, &report.route, &Cancel::new()).survived)
        / 2000.0
}

#[test]
fn an_energy_margin_buys_the_share_of_the_normal_curve_that_it_covers() {
    let terrain = plain().with_resource(Resource::charger(Cell::new(2, 0), None)).unwrap();
    let leg_wh = 27.0 * 50.0 * 9.806_65 / 3600.0;
    let with = |sigmas: f64, charge| {
        let robot = rover().set("stamina.start_wh", 2.0).set("margin.energy_wh", sigmas * 0.1 * leg_wh);
        survival(&terrain, &robot.build().unwrap(), charge, Uncertainty::new().mass_spread(0.1))
    };
    for (sigmas, share) in [(0.0, 0.5), (1.0, 0.841), (2.0, 0.977)] {
        assert_within(with(sigmas, Charge::Needed), share, 0.03);
    }
    assert_within(with(0.0, Charge::Full), 1.0, 0.0);
}

#[test]
fn a_slope_margin_buys_survival_with_a_way_round() {
    // A ridge of 19.3° lies across all but the last row.
    let terrain =
        Terrain::from_fn(30, 5, [10.0; 2], |cell| if cell.col == 15 && cell.row < 4 { 3.5 } else { 0.0 })
            .unwrap();
    let uncertainty = Uncertainty::new().height_error_m(0.3).correlation_length_m(15.0);
    let with = |margin_deg: f64| {
        let robot = rover().set("stamina.regen_efficiency", 1.0).set("margin.slope_deg", margin_deg);
        survival(&terrain, &robot.build().unwrap(), Charge::Full, uncertainty)
    };
    assert!(with(0.0) < 0.6 && with(8.0) > 0.99, "{} {}", with(0.0), with(8.0));
}

#[test]
fn a_robot_with_no_limits_always_survives() {
    assert_within(survival(&plain(), &Robot::unlimited(), Charge::Full, wide()), 1.0, 0.0);
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let new = Uncertainty::new;
    for (uncertainty, words) in [
        (new().drives(0), "drives is 0"),
        (new().drives(1_000_001), "from 1 to 1000000"),
        (new().mass_spread(10.0), "Write 10% as 0.1"),
        (new().rolling_spread(-0.1), "rolling_spread is -0.1"),
        (new().charge_spread(f64::NAN), "charge_spread is NaN"),
        (new().height_error_m(0.5), "no correlation length"),
        (wide().correlation_length_m(f64::INFINITY), "correlation_length_m is inf"),
    ] {
        let error = uncertainty.check().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!((new().check(), wide().check()), (Ok(()), Ok(())));
}
