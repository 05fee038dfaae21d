//! Work at waypoints, against brute force.

use super::oracle::Case;
use super::stamina_tests::{Tally, meadow};
use crate::route::Thinning;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{
    Activity, Agent, Algorithm, Cell, Charge, Drive, Finish, Itinerary, Navigator, Order, Outcome, Report,
    Resource, Site, Smoothing, Stop, Trip, Work,
};

fn plan(case: &Case, trip: &Trip) -> Report {
    Agent::new(&case.mesh).plan(trip).unwrap()
}

#[track_caller]
fn assert_costs(case: &Case, report: &Report, least: f64) {
    let cost = report.route.cost(case.objective);
    assert!((cost - least).abs() <= 3e-5 * least.abs() + 1e-6, "{cost} is not {least}");
}

/// Every waypoint is visited, and its own work is done there.
#[track_caller]
fn assert_done(case: &Case, report: &Report) {
    assert_eq!(report.waypoints.len(), case.waypoints.len());
    assert!(case.order == Order::Any || report.waypoints.is_sorted_by_key(|waypoint| waypoint.given));
    assert!(
        report
            .waypoints
            .iter()
            .all(|it| report.route.path[it.index.unwrap()].cell == case.waypoints[it.given])
    );
    let asked = report.waypoints.iter().filter_map(|it| Some((it.index?, case.works[it.given]?)));
    assert!(asked.eq(report.route.stops.iter().filter_map(|stop| Some((stop.index, stop.work()?)))));
}

#[test]
fn verdict_and_cost_are_those_of_brute_force() {
    let tally = Tally::default();
    for_each_seed(250, |dice| {
        let case = Case::tight(dice, Case::with_work);
        let report = plan(&case, &case.trip().algorithm(dice.pick(&[Algorithm::Auto, Algorithm::Dijkstra])));
        let least = case.least_cost(1);
        tally.count("exhausted", least.is_none());
        let Some(least) = least else {
            return assert_eq!((report.outcome, report.proved), (Outcome::Exhausted, true));
        };
        assert_eq!((report.outcome, report.optimality_gap), (Outcome::Reached, Some(0.0)));
        assert_costs(&case, &report, least);
        assert_done(&case, &report);
        let stops = &report.route.stops;
        let is_pair = |first: bool| {
            stops.windows(2).any(|it| {
                it[0].index == it[1].index && it.iter().map(|stop| stop.work().is_some()).eq([first, !first])
            })
        };
        tally.count("a stop before work", is_pair(false));
        tally.count("a stop after work", is_pair(true));
    });
    tally.assert_each_at_least(5);
}

#[test]
fn with_an_ample_battery_every_exact_algorithm_finds_the_least_cost() {
    let tally = Tally::default();
    for_each_seed(400, |dice| {
        let case = Case::with_work(dice);
        let algorithm = dice.pick(&[Algorithm::Auto, Algorithm::Dijkstra, Algorithm::BellmanFord]);
        let (report, least) =
            (plan(&case, &case.trip().algorithm(algorithm).explained()), case.least_cost(1));
        tally.count("blocked", least.is_none());
        tally.count("unserved", !report.unserved.is_empty());
        match least {
            Some(least) => assert_costs(&case, &report, least),
            None => assert_eq!((report.outcome, report.proved), (Outcome::Blocked, true)),
        }
        let bolder = |deg| case.on(&case.mesh.robot().with_extra_incline(deg), case.mesh.moves());
        assert!(
            report
                .needs
                .extra_incline_deg
                .is_none_or(|deg| plan(&bolder(deg), &case.trip()).outcome == Outcome::Reached)
        );
    });
    tally.assert_each_at_least(30);
}

#[test]
fn more_dwell_never_turns_a_failure_into_a_success() {
    let tally = Tally::default();
    for_each_seed(400, |dice| {
        let case = Case::tight(dice, Case::with_work);
        let mut longer = case.clone();
        longer.works.iter_mut().flatten().for_each(|work| work.dwell_s *= dice.between(1.0, 4.0));
        let [before, after] =
            [&case, &longer].map(|case| plan(case, &case.trip()).outcome == Outcome::Reached);
        assert!(before || !after);
        tally.count("failed", !before);
        tally.count("fails only with more", before && !after);
    });
    tally.assert_each_at_least(20);
}

#[test]
fn the_charger_that_is_named_works_and_none_is_missed() {
    let tally = Tally::default();
    for_each_seed(300, |dice| {
        let plain = |dice: &mut Dice| {
            let mut cases = std::iter::repeat_with(|| Case::with_any_battery(dice));
            let case = cases.find(|case| !case.mesh.needs_headings()).unwrap();
            case.with(&[("stamina.regen_efficiency", 0.0)])
        };
        let make = dice.pick(&[Case::with_work, Case::with_any_battery, plain]);
        let case = Case::tight(dice, make);

        let (robot, share) = (case.mesh.robot(), dice.pick(&[1.0, 0.6, 0.35]));
        let smaller = |wh: f64| robot.reserve_wh() + share * (wh - robot.reserve_wh());
        let case = case.with(&[
            ("stamina.start_wh", smaller(robot.start_wh())),
            ("stamina.capacity_wh", smaller(robot.capacity_wh())),
        ]);
        let report = plan(&case, &case.trip().explained());
        if report.outcome != Outcome::Exhausted {
            return assert_eq!((report.needs.charger, report.charger_cells.len()), (None, 0));
        }
        let works = |&cell: &Cell| {
            let other = case.with_resource(Resource::charger(cell, None));
            other.is_some_and(|other| plan(&other, &case.trip().gap(1.0)).outcome == Outcome::Reached)
        };
        let all: Vec<Cell> = case.mesh.terrain().cells().filter(works).collect();
        assert!(report.needs.charger.map_or(all.is_empty(), |cell| all.contains(&cell)), "{all:?}");
        let has_pickups = case.mesh.terrain().resources().iter().any(|it| it.kind.name() == "pickup");
        if !has_pickups && (case.order == Order::Given || case.waypoints.len() < 2) {
            assert!(all.iter().all(|cell| report.charger_cells.contains(cell)));
            let is_plain =
                !case.mesh.needs_headings() && robot.regen_efficiency == 0.0 && case.works.is_empty();
            assert!(!is_plain || all.len() == report.charger_cells.len());
            tally.count("shaded exactly", is_plain && all.len() > 1);
        }
        tally.count("one would do", !all.is_empty());
        tally.count("none would do", all.is_empty());
    });
    tally.assert_each_at_least(5);
}

#[test]
fn a_waypoint_is_unserved_just_when_the_trip_fails_with_it_alone() {
    let tally = Tally::default();
    for_each_seed(400, |dice| {
        let mut case = Case::tight(dice, Case::with_work);
        for work in case.works.iter_mut().flatten() {
            (work.payload_kg, work.dwell_s) = (0.0, work.dwell_s * dice.pick(&[1.0, 10.0]));
        }
        let only = |kept: &[usize]| {
            let (waypoints, works) =
                kept.iter().map(|&index| (case.waypoints[index], case.works[index])).unzip();
            let alone = Case { waypoints, works, ..case.clone() };
            plan(&alone, &alone.trip().gap(1.0)).outcome == Outcome::Reached
        };
        let report = plan(&case, &case.trip().explained());
        let unserved: Vec<usize> = report.unserved.iter().map(|site| site.given).collect();
        if only(&[]) {
            assert_eq!(
                unserved,
                (0..case.waypoints.len()).filter(|&index| !only(&[index])).collect::<Vec<_>>()
            );
            let rest: Vec<_> = (0..case.waypoints.len()).filter(|index| !unserved.contains(index)).collect();
            let skipping = plan(&case, &case.trip().skipping_unserved());
            assert_eq!(
                (skipping.outcome == Outcome::Reached, &skipping.unserved),
                (only(&rest), &report.unserved)
            );
            tally.count("skipped", skipping.outcome == Outcome::Reached && !unserved.is_empty());
        }
    });
    tally.assert_each_at_least(20);
}

#[test]
fn a_saved_route_and_a_smoothed_one_do_the_same_work() {
    let tally = Tally::default();
    for_each_seed(300, |dice| {
        let case = Case::tight(dice, Case::with_work);
        let trip = case.trip().charge(dice.pick(Charge::ALL));
        let trip = if dice.chance(0.5) { trip.smoothed(Smoothing::new()) } else { trip };
        let report = plan(&case, &trip);
        if report.outcome != Outcome::Reached {
            return;
        }
        assert_done(&case, &report);
        for text in [report.to_json(), report.to_csv()] {
            let checked =
                Agent::new(&case.mesh).check(&crate::import::route::read(&text).unwrap().0).unwrap();
            assert_eq!(checked.outcome, Outcome::Reached, "{}\n{text}", checked.reason);
            assert_close(checked.route.energy_wh, report.route.energy_wh, 1e-4);
            assert!(
                checked.route.stops.iter().filter_map(Stop::work).eq(report
                    .route
                    .stops
                    .iter()
                    .filter_map(Stop::work))
            );
        }
        let schedule = report.schedule();
        assert!(schedule.iter().flat_map(|entry| entry.times_s).is_sorted_by(|a, b| *a <= b + 1e-9));
        assert_eq!(
            schedule
                .iter()
                .filter(|entry| matches!(entry.activity, Activity::Work | Activity::Waypoint))
                .count(),
            case.waypoints.len()
        );
        let grid = plan(&case, &case.trip());
        tally.count("shorter", report.smoothed && report.route.distance_m < 0.99 * grid.route.distance_m);
        tally.count("too few are smoothed", report.smoothed || !trip.options.smooth);
    });
    tally.assert_each_at_least(15);
}

#[test]
fn a_thinned_route_keeps_its_work_and_its_tolerance_and_passes_the_check() {
    let tally = Tally::default();
    for_each_seed(200, |dice| {
        let case = Case::with_work(dice);
        let trip = if dice.chance(0.7) { case.trip().smoothed(Smoothing::new()) } else { case.trip() };
        let report = plan(&case, &trip);
        if report.outcome != Outcome::Reached {
            return;
        }
        let kept: Vec<usize> = report.waypoints.iter().filter_map(|it| it.index).collect();
        let thinning = Thinning { tolerance_m: dice.pick(&[0.01, 0.3, 3.0]), leg_m: [0.2, 1e3] };
        let (replay, indices) = report.route.thinned(&case.mesh, &kept, thinning);
        assert!(indices.is_sorted() && kept.iter().all(|index| indices.contains(index)));
        let xy = |index: usize| {
            let at = report.route.path[index].point;
            nalgebra::Vector2::new(at.x, at.y)
        };
        for pair in indices.windows(2) {
            let on = |part: u32| xy(pair[0]).lerp(&xy(pair[1]), f64::from(part) / 1000.0);
            // Some cells are a few percent smaller on the ground than in the map's coordinates.
            let slack_m = 1.04 * thinning.tolerance_m + (on(1) - on(0)).norm() + 1e-6;
            assert!(
                (pair[0]..pair[1]).all(|by| (0..=1000).any(|part| (on(part) - xy(by)).norm() <= slack_m))
            );
        }
        tally.count("halved", 2 * indices.len() < report.route.path.len());
        tally.count("confirmed", replay.failure.is_none());
        if replay.failure.is_none() {
            let thin = Report { route: replay.route, ..report.clone() };
            let checked = Agent::new(&case.mesh).check(&thin.itinerary()).unwrap();
            assert_eq!(checked.outcome, Outcome::Reached, "{}", checked.reason);
            assert_close(checked.route.energy_wh, thin.route.energy_wh, 1e-4);
            assert_close(checked.route.work_energy_wh, report.route.work_energy_wh, 1e-9);
        }
    });
    tally.assert_each_at_least(20);
}

#[test]
fn a_robot_that_replans_or_drives_does_the_work_at_the_planned_cost() {
    for_each_seed(250, |dice| {
        let case = Case::tight(dice, Case::with_work);
        let planned = plan(&case, &case.trip());
        if planned.outcome != Outcome::Reached {
            return;
        }
        let drive = Drive::new(case.trip()).believing(case.mesh.terrain());
        let driven = Agent::new(&case.mesh).drive(&drive).unwrap().report;
        assert_eq!(driven.outcome, Outcome::Reached, "{}", driven.reason);
        assert_costs(&case, &driven, planned.route.cost(case.objective));
        assert_done(&case, &driven);
        let blind = Agent::new(&case.mesh)
            .drive(&Drive::new(case.trip()).sense_m(0.0).turning_back())
            .unwrap()
            .report;
        assert!(blind.route.min_stamina_wh >= case.mesh.robot().reserve_wh() - 1e-6);
    });
}

/// On the meadow, a move takes 1 Wh and so does each second of work.
fn survey() -> Trip {
    Trip::new(Cell::new(0, 0), Cell::new(0, 0))
        .visit(Site::new(Cell::new(3, 0)).named("well").dwell_s(2.0).work_w(1800.0))
}

#[test]
fn work_takes_its_dwell_at_the_idle_power_and_its_own() {
    let report = meadow(5, 9.0, []).plan(&survey()).unwrap();
    assert_eq!((report.route.energy_wh, report.route.work_energy_wh, report.route.time_s), (9.0, 3.0, 8.0));
    let entry = &report.schedule()[1];
    assert_eq!(
        (entry.activity, &*entry.name, entry.times_s, entry.stamina_wh),
        (Activity::Work, "well", [3.0, 5.0], [6.0, 3.0])
    );
    let short = meadow(5, 5.5, []).plan(&survey()).unwrap();
    assert_eq!(
        (short.outcome, short.waypoints[0].index, short.route.path.len()),
        (Outcome::Exhausted, None, 4)
    );
}

#[test]
fn a_charger_at_the_work_may_be_used_before_it_and_after_it() {
    let report = meadow(5, 3.0, [Resource::charger(Cell::new(3, 0), None)]).plan(&survey()).unwrap();
    let stops: Vec<_> = report
        .route
        .stops
        .iter()
        .map(|stop| (stop.index, stop.resource.kind.name(), stop.gained_wh))
        .collect();
    assert_eq!(stops, [(3, "charger", 3.0), (3, "work", -3.0), (3, "charger", 3.0)]);
}

#[test]
fn being_at_a_waypoint_does_not_do_its_work() {
    let mut navigator = Navigator::new(meadow(5, 9.0, []).mesh(), &survey()).unwrap();
    assert!(navigator.finish_work(9.0).is_err());
    navigator.arrive(Cell::new(3, 0), 6.0).unwrap();
    assert_close(navigator.route().unwrap().route.energy_wh, 6.0, 1e-9);
    navigator.finish_work(3.0).unwrap();
    assert_close(navigator.route().unwrap().route.energy_wh, 3.0, 1e-9);
    navigator.arrive(Cell::new(0, 0), 0.0).unwrap();
    assert!(navigator.has_arrived() && navigator.replans() == 0);
}

#[test]
fn the_simple_path_works_where_it_can_and_stops_where_it_cannot() {
    let trip = survey().algorithm(Algorithm::Simple).finish(Finish::AtStart);
    let outcomes = [9.0, 5.5]
        .map(|wh| meadow(5, wh, []).plan(&trip).unwrap())
        .map(|it| (it.outcome, it.route.work_energy_wh));
    assert_eq!(outcomes, [(Outcome::Reached, 3.0), (Outcome::Exhausted, 0.0)]);
}

#[test]
fn no_work_may_leave_more_than_the_robot_has() {
    let trip = survey().visit(Site::new(Cell::new(1, 0)).payload_kg(-1.0));
    assert!(meadow(5, 99.0, []).plan(&trip).unwrap_err().to_string().contains("can leave 1 kg"));
    let route = Itinerary::new([Cell::new(0, 0)]).work(0, Work { payload_kg: -2.0, ..Work::default() });
    assert!(meadow(5, 99.0, []).check(&route).unwrap_err().to_string().contains("can leave 2 kg"));
}
