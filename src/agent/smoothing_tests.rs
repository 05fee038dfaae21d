//! Smoothed routes: their targets, what they must keep, and that they always pass the check.

use nalgebra::{Isometry3, Vector2, Vector3};

use crate::terrain::GridPoint;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{
    Agent, Cell, Charge, Finish, Itinerary, NavMesh, Objective, Outcome, Position, Report, Resource, Robot,
    RobotBuilder, Route, Smoothing, Terrain, Trip,
};

fn rover() -> RobotBuilder {
    let values = [
        ("mass_kg", 50.0),
        ("speed_mps", 1.0),
        ("rolling_resistance", 0.1),
        ("incline.climb_deg", 20.0),
        ("stamina.capacity_wh", 1e3),
        ("stamina.idle_w", 40.0),
    ];
    values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value))
}

/// An agent on 60 × 40 cells of a metre.
fn on(robot: RobotBuilder, height_m: impl Fn(f64, f64) -> f64) -> Agent {
    let terrain = Terrain::from_fn(60, 40, [1.0; 2], |cell| height_m(cell.col.into(), cell.row.into()));
    Agent::new(&NavMesh::builder(&terrain.unwrap(), &robot.build().unwrap()).build().unwrap())
}

/// Level, but for a block from x = 25 to 35 that reaches from the north down to y = 15.
fn block(col: f64, row: f64) -> f64 {
    if (25.0..35.0).contains(&col) && row < 25.0 { f64::NAN } else { 0.0 }
}

fn gap_to_block_m(at: &Vector2<f64>) -> f64 {
    (at.x - at.x.clamp(25.0, 35.0)).hypot(at.y - at.y.max(15.0))
}

fn map(x: f64, y: f64) -> Position {
    Position::Map { x, y }
}

fn smooth(agent: &mut Agent, trip: Trip) -> Report {
    agent.plan(&trip.smoothed(Smoothing::new())).unwrap()
}

fn points(route: &Route) -> Vec<Vector2<f64>> {
    route.path.iter().map(|at| Vector2::new(at.point.x, at.point.y)).collect()
}

fn turns(route: &Route) -> usize {
    route.path.iter().filter(|at| at.turns_on_spot).count()
}

#[test]
fn on_a_plane_within_the_limits_it_is_the_straight_line() {
    for_each_seed(20, |dice| {
        let steepness = dice.pick(&[0.0, 0.1, 0.25]);
        let [east, south] = [(); 2].map(|()| dice.between(-steepness, steepness));
        let robot = rover().set("stamina.regen_efficiency", dice.pick(&[0.0, 0.5]));
        let mut agent = on(robot, |col, row| east * col + south * row);
        let ends = [(); 2].map(|()| [dice.between(0.5, 59.5), dice.between(0.5, 39.5)]);
        let [from, to] = ends.map(|[x, y]| map(x, y));
        let line = agent.check(&Itinerary::new([from.clone(), to.clone()])).unwrap().route;
        let route = smooth(&mut agent, Trip::new(from, to)).route;
        assert_close(route.distance_m, line.distance_m, 1e-6);
        assert_close(route.energy_wh, line.energy_wh, 1e-5);
        let path = points(&route);
        assert_eq!([path[0], path[path.len() - 1]], ends.map(Vector2::from));
    });
}

#[test]
fn a_pose_lies_flat_on_the_slope_and_faces_the_next_point() {
    let mut agent = on(rover(), |col, row| 0.25 * col - 0.125 * row);
    let normal = Vector3::new(-0.25, -0.125, 1.0).normalize();
    let trip = Trip::new(Cell::new(3, 30), Cell::new(50, 9)).via(Cell::new(20, 2));
    for route in [agent.plan(&trip).unwrap().route, smooth(&mut agent, trip.clone()).route] {
        for pair in route.path.windows(2) {
            let (frame, next) = (Isometry3::from(pair[0].pose()), nalgebra::Point3::from(pair[1].point));
            let ahead = frame.inverse() * next;
            assert!((frame * Vector3::z() - normal).norm() < 1e-6);
            assert!(ahead.x > 0.0 && ahead.y.hypot(ahead.z) < 1e-6, "{ahead}");
        }
    }
    let alone = agent.plan(&Trip::new(Cell::new(3, 3), Cell::new(3, 3))).unwrap().route.path[0].pose();
    assert!((Isometry3::from(alone) * Vector3::z() - normal).norm() < 1e-6);
}

#[test]
fn switchbacks_stay_as_turns_on_the_spot() {
    let mut agent = on(rover().set("incline.side_deg", 90.0), |_, row| -0.5 * row);
    let route = smooth(&mut agent, Trip::new(map(30.2, 2.3), map(30.6, 37.9))).route;
    assert!(route.max_climb_deg <= 20.001 && turns(&route) > 0);
    assert!(route.distance_m >= 0.5 * 35.6 / 20.001_f64.to_radians().sin());
    assert_eq!(points(&route).last(), Some(&Vector2::new(30.6, 37.9)));
}

#[test]
fn curves_keep_the_spacing() {
    for tension in [0.0, 0.3, 0.5] {
        let mut agent = on(rover(), block);
        let trip = Trip::new(Cell::new(5, 3), Cell::new(55, 3));
        let route =
            agent.plan(&trip.smoothed(Smoothing::new().tension(tension).spacing_m(0.3))).unwrap().route;
        assert_eq!(turns(&route), 0, "{tension}");
        for three in points(&route).windows(3) {
            let (a, b) = (three[1] - three[0], three[2] - three[1]);
            assert!(a.norm() <= 0.3 + 1e-9 && a.angle(&b) < 12_f64.to_radians());
        }
    }
}

#[test]
fn clearance_keeps_away_from_an_obstacle() {
    let mut agent = on(rover(), block);
    let [near, far] = [0.0, 3.0].map(|clearance_m| {
        let trip = Trip::new(Cell::new(2, 15), Cell::new(57, 15));
        let route = agent.plan(&trip.smoothed(Smoothing::new().clearance_m(clearance_m))).unwrap().route;
        (points(&route).iter().map(gap_to_block_m).fold(f64::INFINITY, f64::min), route.energy_wh)
    });
    assert!(near.0 < 1.0 && far.0 > 2.5 && far.1 < 1.1 * near.1, "{near:?} {far:?}");
}

#[test]
fn no_line_or_curve_comes_within_the_radius_of_an_obstacle() {
    for_each_seed(20, |dice| {
        let radius_m = dice.pick(&[0.2, 0.45, 0.9, 2.3]);
        let mut agent = on(rover().set("radius_m", radius_m), block);
        let [from, to] = [0, 40].map(|west| Cell::new(west + dice.below(20), dice.below(30)));
        let path = points(&smooth(&mut agent, Trip::new(from, to)).route);
        assert!(path.len() > 20);
        for (pair, share) in
            path.windows(2).flat_map(|pair| (0..10).map(move |tenth| (pair, f64::from(tenth) / 10.0)))
        {
            let at = pair[0].lerp(&pair[1], share);
            assert!(gap_to_block_m(&at) >= 0.999 * radius_m, "{at} with {radius_m}");
        }
    });
}

#[test]
fn an_exact_start_within_the_radius_is_still_kept() {
    let mut agent = on(rover().set("radius_m", 0.45), block);
    let route = smooth(&mut agent, Trip::new(map(24.9, 30.2), Cell::new(50, 10))).route;
    assert_eq!(points(&route)[0], Vector2::new(24.9, 30.2));
}

#[test]
fn an_exact_end_that_stamina_cannot_reach_is_not_claimed() {
    let trip = Trip::new(Cell::new(0, 0), map(10.9, 39.5));
    let enough_wh = on(rover(), |_, _| 0.0).plan(&trip).unwrap().route.energy_wh * 1.001;
    let report = smooth(&mut on(rover().set("stamina.start_wh", enough_wh), |_, _| 0.0), trip);
    assert_eq!(
        (report.outcome, points(&report.route).pop()),
        (Outcome::Reached, Some(Vector2::new(10.5, 39.5)))
    );
    assert!(report.reason.contains("For the goal, it keeps to the cell's centre"), "{}", report.reason);
}

/// A world with resources, and often a battery that needs them.
fn world(dice: &mut Dice) -> NavMesh {
    let terrain = dice.terrain(16);
    let mut cells: Vec<Cell> = (0..8).map(|_| dice.cell(&terrain)).collect();
    cells.sort();
    cells.dedup();
    let resource = |cell| match dice.below(3) {
        0 => Resource::pickup(cell, 0.2),
        1 => Resource::charger(cell, None),
        _ => Resource::charger(cell, Some(50.0)),
    };
    let terrain = cells.into_iter().map(resource).try_fold(terrain, Terrain::with_resource).unwrap();
    let robot = dice.turning_robot().set("stamina.capacity_wh", dice.pick(&[0.3, 0.6, 1.5, 1e6]));
    let robot = robot.build().unwrap();
    NavMesh::builder(&terrain, &robot).moves(dice.pick(crate::Moves::ALL)).build().unwrap()
}

/// A trip whose positions are up to `off` cells from centres, and those positions.
fn trip(dice: &mut Dice, terrain: &Terrain, off: f64) -> (Trip, Vec<Position>) {
    let positions: Vec<Position> = (0..2 + dice.below(3))
        .map(|_| {
            let GridPoint { col, row } = terrain.grid.centre(dice.cell(terrain));
            let grid_point =
                GridPoint { col: col + dice.between(-off, off), row: row + dice.between(-off, off) };
            let [x, y] = terrain.grid.map_xy(grid_point);
            map(x, y)
        })
        .collect();
    let trip =
        positions[2..].iter().cloned().fold(Trip::new(positions[0].clone(), positions[1].clone()), Trip::via);
    let (mut trip, finish) = (trip, dice.pick(&[Finish::AtGoal, Finish::AtGoal, Finish::AtStart]));
    (trip.options.from_heading_deg, trip.options.to_heading_deg) = (dice.heading_deg(), dice.heading_deg());
    (trip.finish(finish).objective(dice.pick(Objective::ALL)).charge(dice.pick(Charge::ALL)), positions)
}

#[test]
fn every_smoothed_route_passes_the_check_and_keeps_its_calls() {
    let with_stops = std::cell::Cell::new(0);
    for_each_seed(300, |dice| {
        let (mesh, off) = (world(dice), dice.pick(&[0.0, 0.49]));
        let ((trip, positions), mut agent) = (trip(dice, mesh.terrain(), off), Agent::new(&mesh));
        let smoothing = Smoothing::new()
            .tension(dice.pick(&[0.0, 0.0, 0.5]))
            .spacing_m(dice.pick(&[0.4, f64::INFINITY]))
            .clearance_m(dice.pick(&[0.0, 0.0, 2.0]));
        let (grid, report) =
            (agent.plan(&trip).unwrap(), agent.plan(&trip.clone().smoothed(smoothing)).unwrap());
        if grid.outcome != Outcome::Reached {
            return assert_eq!(report, grid);
        }
        let route = &report.route;
        let mut itinerary = Itinerary::new(route.path.iter().map(|at| map(at.point.x, at.point.y)));
        itinerary.headings_deg = [route.from_heading_deg, route.to_heading_deg];
        let itinerary =
            route.stops.iter().fold(itinerary, |all, stop| all.stop_for(stop.index, stop.gained_wh));
        let checked = agent.check(&itinerary).unwrap();
        assert!(report.smoothed && checked.outcome == Outcome::Reached, "{}", checked.reason);
        for &objective in Objective::ALL {
            assert_close(checked.route.cost(objective), route.cost(objective), 1e-7);
        }
        assert_eq!(turns(&checked.route), turns(route));

        let visits = report.waypoints.iter().map(|via| (via.index.unwrap(), &positions[2 + via.given]));
        let end = (route.path.len() - 1, &positions[usize::from(report.finish == Finish::AtGoal)]);
        for (index, position) in visits.chain([(0, &positions[0]), end]) {
            let at = route.path[index];
            assert_eq!(at.cell, mesh.terrain().locate(position).unwrap());
            assert!(map(at.point.x, at.point.y) == *position || report.reason.contains("cell's centre"));
        }
        let used = |route: &Route| route.stops.iter().map(|stop| stop.resource.cell).collect::<Vec<_>>();
        if trip.options.charge == Charge::Full {
            assert_eq!(used(route), used(&grid.route));
        }
        with_stops.set(with_stops.get() + usize::from(!route.stops.is_empty()));
        let [before, after] = [&grid.route, route].map(|route| route.cost(grid.objective.unwrap()));
        assert!(report.optimality_gap.is_none_or(
            |gap| after <= before + (gap + 1e-8) * before.abs() || grid.optimality_gap > Some(0.0)
        ));
    });
    assert!(with_stops.get() > 5, "{with_stops:?}");
}

#[test]
fn straightening_never_raises_the_cost() {
    let cheaper = std::cell::Cell::new(0);
    for_each_seed(300, |dice| {
        let mesh = world(dice);
        let ((trip, _), mut agent) = (trip(dice, mesh.terrain(), 0.0), Agent::new(&mesh));
        let [before, after] = [trip.clone(), trip.smoothed(Smoothing::new().tension(1.0))]
            .map(|trip| agent.plan(&trip).unwrap())
            .map(|report| report.route.cost(report.objective.unwrap()));
        assert!(after <= before + 1e-8 * before.abs().max(1.0), "{before} became {after}");
        cheaper.set(cheaper.get() + usize::from(after < before - 1e-3 * before.abs()));
    });
    assert!(cheaper.get() > 15, "{cheaper:?}");
}

#[test]
fn a_charger_gives_only_what_the_smoothed_route_needs() {
    let terrain = Terrain::from_fn(60, 40, [1.0; 2], |_| 0.0).unwrap();
    let terrain = terrain.with_resource(Resource::charger(Cell::new(20, 10), Some(100.0))).unwrap();
    let robot = rover().set("stamina.start_wh", 0.7).build().unwrap();
    let mut agent = Agent::new(&NavMesh::builder(&terrain, &robot).build().unwrap());
    let route = smooth(&mut agent, Trip::new(Cell::new(0, 0), Cell::new(59, 0)).charge(Charge::Needed)).route;
    assert_eq!(route.path[route.stops[0].index].cell, Cell::new(20, 10));
    assert!(route.final_stamina_wh.abs() < 1e-9, "{}", route.final_stamina_wh);
}
