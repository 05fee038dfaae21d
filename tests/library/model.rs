//! The rules of docs/model.md, one at a time, on maps small enough to work out by hand.

use hillwise::{
    Agent, Algorithm, Cause, Cell, Itinerary, Moves, NavMesh, Outcome, Position, Report, Resource, Robot,
    RobotBuilder, Terrain, Trip,
};

/// Rows are split by `/`, and `#` is not ground. Cells are 12 m wide and 8 m tall.
fn map(rows: &str) -> Terrain {
    let heights: Vec<f64> = rows.split([' ', '/']).map(|word| word.parse().unwrap_or(f64::NAN)).collect();
    let count = rows.split('/').count();
    Terrain::from_heights((heights.len() / count) as u32, count as u32, [12.0, 8.0], &heights).unwrap()
}

/// A flat move east costs it `FLAT_WH`.
fn robot() -> RobotBuilder {
    Robot::builder()
        .set("mass_kg", 20.0)
        .set("speed_mps", 0.5)
        .set("rolling_resistance", 0.15)
        .set("incline.climb_deg", 30.0)
        .set("stamina.capacity_wh", 100.0)
        .set("stamina.idle_w", 10.0)
        .set("stamina.drive_efficiency", 0.8)
}

const FLAT_WH: f64 = (20.0 * 9.806_65 * 0.15 * 12.0 / 0.8 + 240.0) / 3600.0;

fn agent(terrain: &Terrain, robot: RobotBuilder) -> Agent {
    Agent::new(&NavMesh::builder(terrain, &robot.build().unwrap()).build().unwrap())
}

fn check(terrain: &Terrain, robot: RobotBuilder, points: &str) -> Report {
    let points = points.split(' ').map(|point| point.parse::<Position>().unwrap());
    agent(terrain, robot).check(&Itinerary::new(points)).unwrap()
}

fn cause(report: &Report) -> Option<Cause> {
    report.failure.map(|failure| failure.cause)
}

#[track_caller]
fn assert_near(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-4, "{got} is not {want}");
}

#[test]
fn the_documented_step_costs_what_the_manual_says() {
    let route = check(&map("100 105"), robot(), "0,0 1,0").route;
    assert_near(route.distance_m, 13.0);
    assert_near(route.time_s, 26.0);
    assert_near(route.energy_wh, 1927.13 / 3600.0);
    assert_near(route.max_climb_deg, 22.6199);
}

#[test]
fn a_full_battery_loses_what_it_regenerates() {
    let route = check(&map("5 0"), robot().set("stamina.regen_efficiency", 0.5), "0,0 1,0").route;
    let energy_wh = (0.5 * 20.0 * 9.806_65 * (1.8 - 5.0) + 260.0) / 3600.0;
    assert_near(route.energy_wh, energy_wh);
    assert_near(route.regen_lost_wh, -energy_wh);
    assert_near(route.final_stamina_wh, 100.0);
}

#[test]
fn each_incline_is_allowed_up_to_its_limit_and_no_further() {
    let slope = map("0 12/0 12");
    for (key, points, fault) in [
        ("incline.climb_deg", "0,0 1,0", Cause::Climb),
        ("incline.descent_deg", "1,0 0,0", Cause::Descent),
        ("incline.side_deg", "0,0 0,1", Cause::Side),
    ] {
        for (limit, expected) in [(45.001, None), (45.0, None), (44.999, Some(fault))] {
            assert_eq!(cause(&check(&slope, robot().set(key, limit), points)), expected, "{key} = {limit}");
        }
    }
}

#[test]
fn a_diagonal_neither_cuts_a_corner_nor_tunnels_through_a_ridge() {
    assert_eq!(cause(&check(&map("0 #/0 0"), robot(), "0,0 1,1")), Some(Cause::NoGround));
    assert_eq!(cause(&check(&map("0 10/10 0"), robot(), "0,0 1,1")), Some(Cause::Climb));
    assert_eq!(cause(&check(&map("0 5/5 0"), robot(), "0,0 1,1")), None);
}

#[test]
fn a_step_is_priced_by_its_share_of_each_cell() {
    let terrain = map("0 0").with_surfaces(&["plain", "mud"], |cell| cell.col as usize).unwrap();
    // 2 m of plain ground, and then 6 m of mud at half the speed.
    let route = check(&terrain, robot().set("surfaces.mud.speed_factor", 0.5), "map:10,3 map:18,3").route;
    assert_near(route.time_s, 4.0 + 24.0);
}

#[test]
fn a_check_names_the_first_step_that_fails() {
    let report = check(&map("0 0 0 0 9 0"), robot(), "0,0 1,0 5,0");
    assert_eq!(
        (report.outcome, report.failure.unwrap().index, report.route.path.len()),
        (Outcome::Rejected, 3, 4)
    );
    assert_eq!(
        report.reason,
        "After 36 m, at 3,0, the next step from point 2 to point 3 climbs at 36.9°, and the limit there is 30°."
    );
}

#[test]
fn stamina_may_fall_to_the_reserve_but_not_below() {
    for (capacity_wh, expected) in
        [(1.0 + 2.0 * FLAT_WH, None), (1.0 + 2.0 * FLAT_WH - 1e-8, Some(Cause::Stamina))]
    {
        let robot = robot().set("stamina.capacity_wh", capacity_wh).set("stamina.reserve_wh", 1.0);
        assert_eq!(cause(&check(&map("0 0 0"), robot, "0,0 2,0")), expected);
    }
}

#[test]
fn a_check_leaves_a_pickup_for_when_it_fits() {
    let terrain = map("0 0 0 0").with_resource(Resource::pickup(Cell::new(1, 0), 5.0)).unwrap();
    let small = || robot().set("stamina.capacity_wh", 5.0 * FLAT_WH - 0.01);
    let points = [0, 1, 2, 3, 2, 1, 0].map(|col| Cell::new(col, 0));
    let larger = || robot().set("stamina.capacity_wh", 5.0 * FLAT_WH);
    assert_eq!(agent(&terrain, small()).check(&Itinerary::new(points)).unwrap().outcome, Outcome::Exhausted);
    let longer = Itinerary::new(points.into_iter().chain([Cell::new(1, 0)]));
    let report = agent(&terrain, larger()).check(&longer).unwrap();
    assert_eq!(report.route.stops.iter().map(|stop| stop.index).collect::<Vec<_>>(), [5]);
    assert_eq!(agent(&terrain, larger()).check(&longer.clone().stop(1)).unwrap().outcome, Outcome::Exhausted);
    assert!(agent(&terrain, larger()).check(&longer.stop(1).stop(5)).is_err());
}

#[test]
fn a_charger_takes_the_time_that_its_power_needs() {
    let terrain = map("0 0 0 0").with_resource(Resource::charger(Cell::new(2, 0), Some(360.0))).unwrap();
    let route = check(&terrain, robot().set("stamina.capacity_wh", 2.5 * FLAT_WH), "0,0 3,0").route;
    assert_near(route.time_s, 72.0 + 20.0 * FLAT_WH);
    assert_near(route.min_stamina_wh, 0.5 * FLAT_WH);
}

#[test]
fn the_simple_path_is_trapped_where_a_search_goes_round() {
    let mut agent = agent(&map("0 0 0 0/0 # # 0/0 0 # 0/# # # 0"), robot());
    let trip = Trip::new(Cell::new(0, 2), Cell::new(3, 2));
    assert_eq!(agent.plan(&trip).unwrap().outcome, Outcome::Reached);
    let simple = agent.plan(&trip.algorithm(Algorithm::Simple)).unwrap();
    assert_eq!((simple.outcome, simple.proved, simple.route.path.len()), (Outcome::Trapped, false, 2));
}

#[test]
fn sixteen_moves_climb_what_eight_cannot() {
    // A slope of 36.9° to the east: 31.9° on a diagonal, and 24.2° on a knight's move.
    let (terrain, robot) =
        (map("0 9 18/0 9 18/0 9 18"), robot().set("incline.side_deg", 90.0).build().unwrap());
    let [eight, sixteen] = [Moves::Eight, Moves::Sixteen].map(|moves| {
        let mesh = NavMesh::builder(&terrain, &robot).moves(moves).build().unwrap();
        Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(2, 0))).unwrap()
    });
    assert_eq!((eight.outcome, eight.proved, cause(&eight)), (Outcome::Blocked, true, Some(Cause::Climb)));
    assert_near(sixteen.route.max_climb_deg, 24.2277);
}

#[test]
fn the_incline_binds_at_the_step_that_has_no_way_round() {
    // Both ledges in the top row are 9 m high, but the first has a ramp beside it.
    let terrain = map("0 9 9 9 18/0 9 9 # #/0 4 8 # #");
    let report =
        agent(&terrain, robot()).plan(&Trip::new(Cell::new(0, 0), Cell::new(4, 0)).explained()).unwrap();
    assert_eq!((report.needs.extra_incline_deg, report.needs.binds_at), (Some(6.87), Some(Cell::new(3, 0))));
}

#[test]
fn a_blocked_trip_shows_only_what_the_battery_can_drive() {
    let report = agent(&map("0 0 0 0 90"), robot().set("stamina.start_wh", 1.5 * FLAT_WH))
        .plan(&Trip::new(Cell::new(0, 0), Cell::new(4, 0)))
        .unwrap();
    assert_eq!(
        (report.outcome, cause(&report), report.route.path.len()),
        (Outcome::Blocked, Some(Cause::Stamina), 2)
    );
    assert!(report.reason.contains("at 3,0, 12 m short of the goal, the way on climbs"), "{}", report.reason);
}
