use std::cell;

use super::oracle::Case;
use crate::worlds::{Dice, for_each_seed};
use crate::{
    Agent, Cell, Finish, Itinerary, NavMesh, Navigator, Objective, Outcome, Patch, Position, Report,
    Resource, Robot, Smoothing, Terrain, Trip,
};

fn cells(report: &Report) -> Vec<Cell> {
    report.route.path.iter().map(|at| at.cell).collect()
}

#[track_caller]
fn assert_same_cost(got: &Report, fresh: &Report) {
    assert_eq!(got.outcome, fresh.outcome);
    let [cost, least] = [got, fresh].map(|report| report.route.cost(fresh.objective.unwrap()));
    assert!(
        got.outcome != Outcome::Reached || (cost - least).abs() <= 2e-5 * least.abs() + 1e-5,
        "{cost} is not {least}"
    );
}

/// A navmesh built afresh on what a navigator believes.
fn rebuilt(navigator: &Navigator) -> Agent {
    let mesh = navigator.mesh();
    Agent::new(&NavMesh::builder(mesh.terrain(), mesh.robot()).moves(mesh.moves()).build().unwrap())
}

fn open_cell(dice: &mut Dice, mesh: &NavMesh) -> Cell {
    (0..20)
        .map(|_| dice.cell(mesh.terrain()))
        .find(|&cell| mesh.is_passable(cell))
        .unwrap_or_else(|| dice.cell(mesh.terrain()))
}

#[test]
fn a_replanned_route_costs_the_same_as_a_fresh_one() {
    let mended = cell::Cell::new(0);
    for_each_seed(250, |dice| {
        let mesh = if dice.chance(0.3) { dice.fine_mesh(30) } else { dice.mesh(30) }.build().unwrap();
        let (mut here, goal, objective) =
            (open_cell(dice, &mesh), open_cell(dice, &mesh), dice.pick(Objective::ALL));
        let mut navigator = Navigator::new(&mesh, &Trip::new(here, goal).objective(objective)).unwrap();
        for _ in 0..10 {
            let path = cells(navigator.route().unwrap());
            here = if dice.chance(0.1) {
                dice.cell(navigator.mesh().terrain())
            } else {
                path[(path.len() - 1).min(1)]
            };
            navigator.arrive(here, 1e5).unwrap();
            let reach = dice.pick(&[2, 4, 30]);
            navigator.observe(&dice.patch(navigator.mesh().terrain(), here, reach)).unwrap();
            let (before, report) = (navigator.replans(), navigator.route().unwrap().clone());
            assert!(report.start == here || !navigator.mesh().is_passable(here));
            let mut trip = Trip::new(report.start, goal).objective(objective);
            trip.options.from_heading_deg = report.route.from_heading_deg;
            match rebuilt(&navigator).plan(&trip) {
                Ok(fresh) => assert_same_cost(&report, &fresh),
                Err(_) => assert!(
                    report.outcome == Outcome::Blocked && navigator.mesh().terrain().height_m(goal).is_none()
                ),
            }
            mended.set(
                mended.get() + u32::from(report.outcome == Outcome::Reached && navigator.replans() > before),
            );
        }
    });
    assert!(mended.get() > 100, "{mended:?}");
}

#[test]
fn so_it_does_where_stamina_binds_and_resources_come_and_go() {
    let stopping = cell::Cell::new(0);
    for_each_seed(400, |dice| {
        let case = Case { waypoints: Vec::new(), finish: Finish::AtGoal, ..Case::random(dice) };
        let mut navigator = Navigator::new(&case.mesh, &case.trip()).unwrap();
        for _ in 0..3 {
            let path = navigator.route().unwrap().route.path.clone();
            let (at, cell) = (path[(path.len() - 1).min(1)], dice.cell(case.mesh.terrain()));
            let stamina_wh = at.stamina_wh.max(0.0) * dice.pick(&[1.0, 0.9, 0.5, 0.0]);
            navigator.arrive(at.cell, stamina_wh).unwrap();
            let news = match dice.below(3) {
                0 => Patch::new().no_resource(cell),
                1 => Patch::new().resource(Resource::charger(cell, Some(200.0))),
                _ => Patch::new().surface(cell, "sand"),
            };
            navigator.observe(&news).unwrap();
            let report = navigator.route().unwrap().clone();
            let now = Case {
                mesh: rebuilt(&navigator).mesh().clone(),
                start: report.start,
                headings_deg: [report.route.from_heading_deg, case.headings_deg[1]],
                ..case.clone()
            };
            assert_eq!(now.least_cost(1).is_some(), report.outcome == Outcome::Reached);
            assert_same_cost(&report, &Agent::new(&now.mesh).plan(&now.trip()).unwrap());
            stopping.set(
                stopping.get()
                    + u32::from(report.outcome == Outcome::Reached && !report.route.stops.is_empty()),
            );
        }
    });
    assert!(stopping.get() > 50, "{stopping:?}");
}

#[test]
fn with_no_news_it_keeps_its_route_through_every_call() {
    for_each_seed(300, |dice| {
        let case = Case::with_any_battery(dice);
        let plan = Agent::new(&case.mesh).plan(&case.trip()).unwrap();
        let mut navigator = Navigator::new(&case.mesh, &case.trip()).unwrap();
        if plan.outcome != Outcome::Reached {
            return assert!(
                navigator.route().unwrap().outcome == plan.outcome || !case.mesh.is_passable(case.start)
            );
        }
        let (fresh, plan) = (plan, navigator.route().unwrap().clone());
        assert_same_cost(&plan, &fresh);
        for (index, at) in plan.route.path.iter().enumerate().skip(1) {
            navigator.arrive(at.cell, at.stamina_wh).unwrap();
            let report = navigator.route().unwrap();
            assert_eq!(cells(report), cells(&plan)[index..]);
            assert_eq!(
                report.goal,
                *cells(report).last().filter(|_| report.finish == Finish::AtGoal).unwrap_or(&report.goal)
            );
            assert!(
                report
                    .waypoints
                    .iter()
                    .all(|it| case.waypoints.get(it.given).is_none_or(|&cell| cell == it.cell))
            );
        }
        assert!(navigator.has_arrived() && navigator.replans() == 0);
    });
}

fn field() -> NavMesh {
    let terrain = Terrain::from_fn(120, 120, [2.0; 2], |cell| {
        (0.2 * f64::from(cell.col)).sin() + (0.13 * f64::from(cell.row)).cos()
    });
    let robot = Robot::builder()
        .set("mass_kg", 50.0)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.1)
        .set("radius_m", 0.6)
        .set("incline.climb_deg", 45.0)
        .set("stamina.capacity_wh", 480.0)
        .set("stamina.idle_w", 40.0);
    NavMesh::builder(&terrain.unwrap(), &robot.build().unwrap()).build().unwrap()
}

#[test]
fn a_change_near_the_robot_takes_little_search() {
    let (mesh, trip) = (field(), Trip::new(Cell::new(3, 5), Cell::new(115, 110)));
    let mut navigator = Navigator::new(&mesh, &trip).unwrap();
    let first = navigator.route().unwrap().clone();
    let ahead = first.route.path[4].cell;
    for patch in
        [Patch::new().obstacle(ahead), Patch::new().height_m(ahead, mesh.terrain().height_m(ahead).unwrap())]
    {
        assert!(navigator.observe(&patch).unwrap() && !navigator.observe(&patch).unwrap());
        let report = navigator.route().unwrap().clone();
        assert!(10 * report.expanded < first.expanded, "{} of {}", report.expanded, first.expanded);
        assert_eq!(
            rebuilt(&navigator).check(&Itinerary::new(cells(&report))).unwrap().outcome,
            Outcome::Reached
        );
    }
    assert_same_cost(navigator.route().unwrap(), &first);
    assert!(mesh.is_passable(ahead));
}

#[test]
fn a_call_counts_within_the_tolerance_and_bad_news_is_refused() {
    let trip = Trip::new(Cell::new(0, 0), Cell::new(20, 0)).via(Cell::new(10, 10));
    let mut navigator = Navigator::new(&field(), &trip).unwrap().tolerance_m(3.0);
    for (cell, left, has_arrived) in
        [(Cell::new(20, 0), 1, false), (Cell::new(11, 11), 0, false), (Cell::new(19, 0), 0, true)]
    {
        navigator.arrive(cell, 400.0).unwrap();
        assert_eq!(
            (navigator.route().unwrap().waypoints.len(), navigator.has_arrived()),
            (left, has_arrived)
        );
    }
    for (cell, stamina_wh, cause) in [
        (Cell::new(120, 0), 1.0, "off the map"),
        (Cell::new(1, 1), 481.0, "from 0 to 480"),
        (Cell::new(1, 1), f64::NAN, "NaN"),
    ] {
        assert!(navigator.arrive(cell, stamina_wh).unwrap_err().to_string().contains(cause));
    }
    navigator.observe(&Patch::new().obstacle(Cell::new(19, 0))).unwrap();
    assert!(navigator.route().unwrap_err().to_string().contains("the robot at 19,0 is not on ground"));
}

#[test]
fn too_near_an_obstacle_it_backs_off_and_a_smoothed_route_starts_where_it_is() {
    let terrain = Terrain::from_fn(60, 30, [0.1; 2], |_| 0.0).unwrap();
    let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap()).build().unwrap();
    let at = |x, y| Position::Map { x, y };
    let trip = Trip::new(at(0.52, 1.51), at(5.53, 1.48)).finish(Finish::AtStart).smoothed(Smoothing::new());
    let mut navigator = Navigator::new(&mesh, &trip).unwrap();
    navigator.arrive(at(1.03, 1.44), 400.0).unwrap();
    let report = navigator.route().unwrap();
    let (path, turn) = (&report.route.path, report.waypoints[0].index.unwrap());
    assert_eq!(
        [0, turn, path.len() - 1].map(|index| path[index].point.x.to_string()),
        ["1.03", "5.53", "0.52"]
    );

    navigator.observe(&Patch::new().obstacle(Cell::new(15, 15))).unwrap();
    let report = navigator.route().unwrap();
    assert!(
        report.outcome == Outcome::Reached && report.reason.contains("back off to 8,15"),
        "{}",
        report.reason
    );
}
