//! Robots with a turning radius: their routes can be driven as they stand, and their failures are honest.

use std::cell::Cell as Count;

use dubins_paths::f64::{DubinsPath, PosRot};
use nalgebra::Vector2;

use crate::worlds::{assert_close, for_each_seed};
use crate::{
    Agent, Algorithm, Cause, Cell, Finish, Itinerary, Limits, NavMesh, Navigator, Objective, Outcome,
    Position, Report, Resource, Robot, RobotBuilder, Smoothing, Terrain, Trip,
};

fn car(radius_m: f64) -> RobotBuilder {
    let values =
        [("mass_kg", 50.0), ("speed_mps", 1.0), ("rolling_resistance", 0.1), ("incline.climb_deg", 20.0)];
    let car = values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value));
    car.set("stamina.capacity_wh", 1e4).set("turn_radius_m", radius_m)
}

fn reversing(radius_m: f64) -> RobotBuilder {
    car(radius_m).set("reverse_speed_mps", 0.5)
}

fn agent(terrain: &Terrain, robot: RobotBuilder) -> Agent {
    Agent::new(&NavMesh::builder(terrain, &robot.build().unwrap()).build().unwrap())
}

/// Level ground of 1 m cells, wherever `is_open` says.
fn level(cols: u32, rows: u32, is_open: impl Fn(u32, u32) -> bool) -> Terrain {
    Terrain::from_fn(cols, rows, [1.0; 2], |cell| if is_open(cell.col, cell.row) { 0.0 } else { f64::NAN })
        .unwrap()
}

/// Checks from the points alone that no curve is too tight and that each cusp is marked, and has `check` agree.
#[track_caller]
fn assert_drivable(agent: &Agent, report: &Report) {
    let (route, radius_m) = (&report.route, agent.mesh.robot().turn_radius_m());
    assert_eq!(report.outcome, Outcome::Reached, "{report}");
    let grid = &agent.mesh.terrain().grid;
    for three in route.path.windows(3) {
        let [a, b, c] = [0, 1, 2].map(|at| grid.grid_point([three[at].point.x, three[at].point.y]));
        let [east_m, north_m] = grid.size_at_m(b.row);
        let [first, second] =
            [(a, b), (b, c)].map(|(a, b)| Vector2::new((b.col - a.col) * east_m, (b.row - a.row) * north_m));
        assert_eq!(three[1].cusp, first.dot(&second) < 0.0);
        let second = if three[1].cusp { -second } else { second };
        assert!((first + second).norm() >= 2.0 * first.angle(&second).sin() * radius_m * (1.0 - 1e-4) - 1e-6);
        assert!(!three[1].turns_on_spot);
    }
    let mut itinerary =
        Itinerary::new(route.path.iter().map(|at| Position::Map { x: at.point.x, y: at.point.y }));
    itinerary.headings_deg = [route.from_heading_deg, route.to_heading_deg];
    let itinerary = route.stops.iter().fold(itinerary, |all, stop| all.stop_for(stop.index, stop.gained_wh));
    let checked = agent.check(&itinerary).unwrap();
    assert_eq!(checked.outcome, Outcome::Reached, "{checked}");
    assert_close(checked.route.energy_wh, route.energy_wh, 1e-6);
    assert_close(checked.route.time_s, route.time_s, 1e-6);
}

#[test]
fn on_open_ground_the_length_is_the_optimum_whatever_the_radius() {
    let field = level(500, 500, |_, _| true);
    for radius_m in [0.1, 1.0, 6.0, 50.0] {
        let agents =
            std::cell::RefCell::new([car(radius_m), reversing(radius_m)].map(|robot| agent(&field, robot)));
        for_each_seed(6, |dice| {
            let reach = (2.0 * radius_m).clamp(2.0, 40.0) as u32;
            let ends =
                [(); 2].map(|()| [250 - reach + dice.below(2 * reach), 250 - reach + dice.below(2 * reach)]);
            let headings_deg = [(); 2].map(|()| dice.between(0.0, 360.0));
            let [from, to] = ends.map(|[col, row]| Cell::new(col, row));
            let trip = Trip::new(from, to).from_heading_deg(headings_deg[0]).to_heading_deg(headings_deg[1]);
            let [forwards_m, either_m] = agents.borrow_mut().each_mut().map(|agent| {
                let report = agent.plan(&trip.clone().objective(Objective::Distance)).unwrap();
                assert_drivable(agent, &report);
                report.route.distance_m
            });
            let [from, to] = [0, 1].map(|end| {
                PosRot::from_floats(
                    ends[end][0].into(),
                    -f64::from(ends[end][1]),
                    (90.0 - headings_deg[end]).to_radians(),
                )
            });
            assert_close(forwards_m, DubinsPath::shortest_from(from, to, radius_m).unwrap().length(), 0.002);
            assert!(either_m <= forwards_m * 1.002);
        });
    }
}

#[test]
fn a_dead_end_takes_a_three_point_turn_or_blocks_the_robot() {
    let street = level(30, 6, |_, _| true);
    let trip = Trip::new(Cell::new(20, 4), Cell::new(5, 1)).from_heading_deg(90.0).to_heading_deg(270.0);
    let mut backing = agent(&street, reversing(4.0));
    let report = backing.plan(&trip).unwrap();
    assert_drivable(&backing, &report);
    let backwards = report.route.path.windows(2).filter(|pair| pair[0].reversing);
    let backwards_m: f64 = backwards.map(|pair| pair[1].distance_m - pair[0].distance_m).sum();
    assert!((1..=2).contains(&report.route.path.iter().filter(|at| at.cusp).count()), "{report}");
    assert_close(report.route.time_s, report.route.distance_m + backwards_m, 1e-9);

    let report = agent(&street, car(4.0)).plan(&trip).unwrap();
    assert_eq!(
        (report.outcome, report.proved, report.failure.unwrap().cause),
        (Outcome::Blocked, true, Cause::TurnRadius)
    );
    assert!(report.reason.contains(&report.resolution.unwrap().to_string()), "{report}");
}

#[test]
fn a_switchback_road_is_driven_if_its_hairpins_are_wide_enough() {
    let is_road = |col: u32, row: u32| row % 10 < 4 || if row < 10 { col > 33 } else { col < 6 };
    let height = |cell: Cell| if is_road(cell.col, cell.row) { 0.2 * f64::from(cell.row) } else { f64::NAN };
    let (road, trip) =
        (Terrain::from_fn(40, 24, [1.0; 2], height).unwrap(), Trip::new(Cell::new(1, 1), Cell::new(38, 22)));
    let mut nimble = agent(&road, car(4.0));
    let report = nimble.plan(&trip).unwrap();
    assert_drivable(&nimble, &report);
    assert!(report.route.turned_deg > 340.0 && report.optimality_gap.unwrap() < 0.2, "{report}");
    assert_eq!(agent(&road, car(8.0)).plan(&trip).unwrap().outcome, Outcome::Blocked);
}

#[test]
fn a_winding_lane_that_a_car_has_driven_is_never_blocked() {
    for_each_seed(40, |dice| {
        let (radius_m, mut at, mut angle_rad) = (dice.between(1.0, 9.0), Vector2::new(50.0, 50.0), 0.0_f64);
        let mut track = vec![at];
        for _ in 0..4 {
            let steer = dice.pick(&[-1.0, 0.0, 1.0]) / radius_m;
            for _ in 0..dice.below(120) {
                angle_rad += 0.1 * steer;
                at += 0.1 * Vector2::new(angle_rad.cos(), angle_rad.sin());
                track.push(at);
            }
        }
        let is_lane = |col, row| {
            track.iter().any(|at| (at - Vector2::new(f64::from(col), f64::from(row))).norm() < 1.8)
        };
        let mut agent = agent(&level(100, 100, is_lane), car(radius_m));
        let trip = Trip::new(Cell::new(50, 50), Cell::new(at.x.round() as u32, at.y.round() as u32));
        let report = agent.plan(&trip.from_heading_deg(90.0)).unwrap();
        assert!(track.len() < 100 || report.outcome == Outcome::Reached, "{report}");
    });
}

#[test]
fn a_gap_that_can_be_entered_is_not_one_that_can_be_left() {
    let yard = level(24, 13, |col, row| col < 14 || (5..8).contains(&row));
    let (there, mut forwards) = (Trip::new(Cell::new(3, 3), Cell::new(21, 6)), agent(&yard, car(2.5)));
    let report = forwards.plan(&there).unwrap();
    assert_drivable(&forwards, &report);
    let and_back = there.finish(Finish::AtStart);
    let report = forwards.plan(&and_back).unwrap();
    assert_eq!((report.outcome, report.heading_for), (Outcome::Blocked, Some(Cell::new(3, 3))), "{report}");
    let mut backing = agent(&yard, reversing(2.5));
    let report = backing.plan(&and_back).unwrap();
    assert_drivable(&backing, &report);
    let report = forwards.plan(&and_back.limits(Limits::new().work(5000))).unwrap();
    assert_eq!((report.outcome, report.proved), (Outcome::Undecided, false));
}

#[test]
fn a_maze_is_for_robots_that_turn_tightly() {
    let maze = level(9, 9, |col, row| row % 2 == 0 || col == if row % 4 == 1 { 8 } else { 0 });
    let (trip, mut tight) = (Trip::new(Cell::new(0, 0), Cell::new(8, 8)), agent(&maze, car(0.1)));
    let report = tight.plan(&trip).unwrap();
    assert_drivable(&tight, &report);
    assert_eq!(agent(&maze, car(5.0)).plan(&trip).unwrap().outcome, Outcome::Blocked);
    let corner = Itinerary::new([Cell::new(0, 0), Cell::new(8, 0), Cell::new(8, 2)]);
    assert_eq!(tight.check(&corner).unwrap().failure.unwrap().cause, Cause::TurnRadius);
}

#[test]
fn it_charges_on_the_way_and_visits_its_waypoints() {
    let field =
        level(100, 40, |_, _| true).with_resource(Resource::charger(Cell::new(50, 30), Some(100.0))).unwrap();
    let trip = Trip::new(Cell::new(2, 10), Cell::new(97, 10))
        .via(Cell::new(20, 15))
        .from_heading_deg(0.0)
        .explained();
    let mut short = agent(&field, car(3.0).set("stamina.capacity_wh", 0.9));
    let report = short.plan(&trip).unwrap();
    assert_drivable(&short, &report);
    assert_eq!(report.route.stops.len(), 1);
    assert_eq!(report.route.path[report.waypoints[0].index.unwrap()].cell, Cell::new(20, 15));

    let report = agent(&field, car(3.0).set("stamina.capacity_wh", 0.3)).plan(&trip).unwrap();
    assert_eq!((report.outcome, report.proved), (Outcome::Exhausted, true));
    let mut larger = agent(&field, car(3.0).set("stamina.capacity_wh", report.needs.capacity_wh.unwrap()));
    assert_eq!(larger.plan(&trip).unwrap().outcome, Outcome::Reached);
    // A robot that turned on the spot would get there, so nothing is proved.
    let about_turn = Trip::new(Cell::new(50, 10), Cell::new(40, 10)).from_heading_deg(90.0);
    assert_eq!(
        agent(&field, car(3.0).set("stamina.capacity_wh", 0.2)).plan(&about_turn).unwrap().outcome,
        Outcome::Undecided
    );
}

#[test]
fn every_route_in_a_random_world_can_be_driven() {
    let reached = Count::new(0);
    for_each_seed(150, |dice| {
        let (terrain, mut robot) =
            (dice.terrain(20), dice.turning_robot().set("turn_radius_m", dice.pick(&[0.1, 0.5, 2.0])));
        if dice.chance(0.5) {
            robot = robot.set("reverse_speed_mps", 0.4);
        }
        let mut trip =
            Trip::new(dice.cell(&terrain), dice.cell(&terrain)).objective(dice.pick(Objective::ALL));
        (trip.options.from_heading_deg, trip.options.to_heading_deg) =
            (dice.heading_deg(), dice.heading_deg());
        trip.options.via.extend(dice.chance(0.3).then(|| dice.cell(&terrain).into()));
        let mut agent = agent(&terrain, robot);
        let report = agent.plan(&trip.limits(Limits::new().work(20_000))).unwrap();
        if report.outcome == Outcome::Reached {
            assert_drivable(&agent, &report);
            assert_eq!(report.route.path.last().unwrap().cell, report.goal);
            reached.set(reached.get() + 1);
        }
        assert!(report.route.path.iter().all(|at| !at.turns_on_spot), "{report}");
        assert!(!report.reason.contains("too near a limit"), "{report}");
    });
    assert!(reached.get() > 30, "{reached:?}");
}

#[test]
fn smoothing_keeps_exact_ends_the_spacing_and_the_clearance() {
    let mut agent = agent(&level(60, 40, |col, row| !(25..35).contains(&col) || row >= 25), car(3.0));
    let trip = Trip::new(Position::Map { x: 2.3, y: 18.1 }, Position::Map { x: 57.2, y: 17.9 });
    let [near_m, far_m] = [0.0, 3.0].map(|clearance_m| {
        let report = agent
            .plan(&trip.clone().smoothed(Smoothing::new().spacing_m(0.3).clearance_m(clearance_m)))
            .unwrap();
        assert_drivable(&agent, &report);
        let path = &report.route.path;
        assert!(path.windows(2).all(|pair| pair[1].distance_m - pair[0].distance_m <= 0.3 + 1e-9));
        assert_close(path[path.len() - 1].point.x, 57.2, 1e-12);
        let gap_m = |at: &crate::RoutePoint| {
            (at.point.x - at.point.x.clamp(25.0, 35.0)).hypot(at.point.y - at.point.y.max(15.0))
        };
        path.iter().map(gap_m).fold(f64::INFINITY, f64::min)
    });
    assert!(far_m > near_m + 0.5, "{near_m} {far_m}");
}

#[test]
fn a_navigator_replans_from_the_robots_heading_and_other_work_is_refused() {
    let mut agent = agent(&level(40, 40, |_, _| true), car(3.0));
    let trip = Trip::new(Cell::new(10, 20), Cell::new(30, 20));
    let mut navigator = Navigator::new(&agent.mesh, &trip).unwrap();
    navigator.arrive(Cell::new(15, 20), 100.0).unwrap();
    assert_close(navigator.route().unwrap().route.distance_m, 15.0, 1e-9);
    navigator.face(270.0).unwrap();
    assert!(navigator.route().unwrap().route.distance_m > 24.0);

    let fleet = crate::fleet::Fleet::new(agent.mesh.terrain()).robot(
        "a",
        agent.mesh.robot(),
        Cell::new(0, 0),
        Cell::new(9, 0),
    );
    for error in [
        agent.plan(&trip.clone().algorithm(Algorithm::BreadthFirst)).unwrap_err(),
        agent.plan(&trip.clone().weight(1.5)).unwrap_err(),
        agent.reach(Cell::new(0, 0), Finish::AtGoal, &Limits::new()).unwrap_err(),
        agent.flood(Cell::new(0, 0), Objective::Time).unwrap_err(),
        agent.drive(&crate::Drive::new(trip)).unwrap_err(),
        fleet.plan().unwrap_err(),
    ] {
        assert!(error.to_string().contains("is for robots that turn on the spot"), "{error}");
    }
}
