use std::cell;

use crate::agent::oracle::Case;
use crate::worlds::for_each_seed;
use crate::{Agent, Cell, Drive, DriveReport, Itinerary, NavMesh, Outcome, Resource, Robot, Terrain, Trip};

fn cells(report: &crate::Report) -> Vec<Cell> {
    report.route.path.iter().map(|at| at.cell).collect()
}

/// Drives, and holds the route to a check on the true ground.
fn driven(truth: &NavMesh, drive: &Drive) -> DriveReport {
    let done = Agent::new(truth).drive(drive).unwrap();
    let stops = done.report.route.stops.iter();
    let itinerary =
        stops.fold(Itinerary::new(cells(&done.report)), |it, stop| it.stop_for(stop.index, stop.gained_wh));
    if truth.is_passable(done.report.start) {
        assert_eq!(Agent::new(truth).check(&itinerary).unwrap().outcome, Outcome::Reached);
    }
    assert!(done.excess().is_none_or(|excess| excess > -1e-3 || done.informed.route.energy_wh < 0.0));
    assert!(done.report.outcome != Outcome::Reached || done.informed.outcome == Outcome::Reached);
    done
}

#[test]
fn with_a_true_map_the_trip_is_the_plan() {
    for_each_seed(400, |dice| {
        let case = if dice.chance(0.7) { Case::random(dice) } else { Case::with_any_battery(dice) };
        let done = driven(&case.mesh, &Drive::new(case.trip()).believing(case.mesh.terrain()).sense_m(0.0));
        let (trip, plan) = (&done.report, &done.informed);
        assert_eq!(
            (trip.outcome, trip.proved, cells(trip), done.replans),
            (plan.outcome, plan.proved, cells(plan), 0)
        );
        assert_eq!(trip.failure, plan.failure);
        assert!(
            (trip.route.time_s - plan.route.time_s).abs() < 1e-6
                && trip.route.stops.len() == plan.route.stops.len()
        );
    });
}

#[test]
fn knowing_nothing_it_gets_there_unless_it_takes_a_way_with_no_return() {
    let (reached, replanned) = (cell::Cell::new(0), cell::Cell::new(0));
    for_each_seed(200, |dice| {
        let truth = if dice.chance(0.3) { dice.fine_mesh(22) } else { dice.mesh(22) }.build().unwrap();
        let goal = dice.cell(truth.terrain());
        let trip = Trip::new(dice.cell(truth.terrain()), goal);
        let done = driven(&truth, &Drive::new(trip).sense_m(dice.pick(&[0.0, 0.0, 9.0])));
        let end = *cells(&done.report).last().unwrap();
        // Whenever it gives up, there truly is no route from where it is.
        assert_eq!(Agent::new(&truth).plan(&Trip::new(end, goal)).unwrap().outcome, done.report.outcome);
        reached.set(reached.get() + u32::from(done.report.outcome == Outcome::Reached));
        replanned.set(replanned.get() + u32::from(done.replans > 0));
    });
    assert!(reached.get() > 40 && replanned.get() > 20, "{reached:?} {replanned:?}");
}

#[test]
fn on_a_wrong_map_it_keeps_every_limit_and_can_always_get_home() {
    let turned = cell::Cell::new(0);
    for_each_seed(250, |dice| {
        let mut truth = if dice.chance(0.3) { dice.fine_mesh(16) } else { dice.mesh(16) }.build().unwrap();
        let (belief, start, goal) =
            (truth.terrain().clone(), dice.cell(truth.terrain()), dice.cell(truth.terrain()));
        for _ in 0..6 {
            truth.update(&dice.patch(&belief, start, 16)).unwrap();
        }
        let (mut terrain, capacity_wh) = (truth.terrain().clone(), dice.pick(&[0.1, 0.4, 1.5, 1e6]));
        for _ in 0..4 {
            let cell = dice.cell(&terrain);
            let resource = if dice.chance(0.5) {
                Resource::charger(cell, None)
            } else {
                Resource::pickup(cell, 0.3 * capacity_wh)
            };
            terrain = terrain.clone().with_resource(resource).unwrap_or(terrain);
        }
        let robot = truth.robot().to_builder().set("stamina.capacity_wh", capacity_wh).build().unwrap();
        let truth = NavMesh::builder(&terrain, &robot).moves(truth.moves()).build().unwrap();
        if terrain.height_m(goal).is_none() {
            return;
        }
        let drive = Drive::new(Trip::new(start, goal).charge(dice.pick(crate::Charge::ALL))).sense_m(0.0);
        let drive = if dice.chance(0.6) { drive.believing(&belief) } else { drive };
        driven(&truth, &drive);
        let careful = driven(&truth, &drive.turning_back());
        let end = *cells(&careful.report).last().unwrap();
        assert_eq!(end, if careful.report.outcome == Outcome::Reached { goal } else { start });
        turned.set(turned.get() + u32::from(careful.turned_back_at.is_some_and(|index| index > 0)));
    });
    assert!(turned.get() > 25, "{turned:?}");
}

fn husky(terrain: &Terrain, capacity_wh: f64) -> NavMesh {
    let robot = Robot::bundled("husky").unwrap().to_builder().set("stamina.capacity_wh", capacity_wh).build();
    NavMesh::builder(terrain, &robot.unwrap()).build().unwrap()
}

#[test]
fn it_finds_chargers_and_without_them_turns_back_at_half_its_range() {
    // A kilometre takes 44 Wh.
    let plain = Terrain::from_fn(101, 9, [10.0; 2], |_| 0.0).unwrap();
    let charger =
        |terrain: Terrain, col| terrain.with_resource(Resource::charger(Cell::new(col, 6), None)).unwrap();
    let drive = Drive::new(Trip::new(Cell::new(0, 4), Cell::new(100, 4)).watched()).sense_m(50.0);
    let done = driven(&husky(&[25, 50, 75].into_iter().fold(plain.clone(), charger), 16.0), &drive);
    assert_eq!((done.report.outcome, done.report.route.stops.len()), (Outcome::Reached, 3));
    assert!(
        done.intentions.len() > 3
            && done.intentions.iter().all(|it| it.cells[0] == cells(&done.report)[it.index])
    );

    let [bold, careful] =
        [drive.clone(), drive.turning_back()].map(|drive| driven(&husky(&plain, 16.0), &drive));
    assert_eq!(
        (bold.report.outcome, bold.report.route.path.len(), bold.turned_back_at),
        (Outcome::Exhausted, 37, None)
    );
    assert_eq!(
        (careful.report.outcome, careful.turned_back_at),
        (Outcome::Exhausted, Some(17)),
        "turning round takes energy too"
    );
    assert!(
        careful.report.reason.starts_with("Turned back after 170 m, at 17,4: one more move"),
        "{}",
        careful.report.reason
    );
}

#[test]
fn a_map_with_the_wrong_datum_does_not_wall_it_in() {
    let hills = |base_m: f64| {
        Terrain::from_fn(40, 20, [5.0; 2], |cell| base_m + (0.3 * f64::from(cell.col)).sin()).unwrap()
    };
    let drive = Drive::new(Trip::new(Cell::new(1, 10), Cell::new(38, 10))).sense_m(30.0);
    let done = driven(&husky(&hills(100.0), 480.0), &drive.clone().believing(&hills(130.0)));
    assert!(done.excess().unwrap() < 0.05 && done.seen_cells < 800);

    let holed =
        Terrain::from_fn(40, 20, [5.0; 2], |cell| if cell.col < 36 { 0.0 } else { f64::NAN }).unwrap();
    assert_eq!(
        driven(&husky(&hills(0.0), 480.0), &drive.clone().believing(&holed)).report.outcome,
        Outcome::Reached
    );

    let other = Terrain::from_fn(40, 21, [5.0; 2], |_| 0.0).unwrap();
    let mut agent = Agent::new(&husky(&hills(0.0), 480.0));
    assert!(agent.drive(&drive.clone().believing(&other)).unwrap_err().to_string().contains("40 × 21 cells"));
    assert!(agent.drive(&drive.sense_m(-1.0)).unwrap_err().to_string().contains("0 or more"));
}
