use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use super::oracle::Case;
use crate::worlds::for_each_seed;
use crate::{
    Agent, Algorithm, Cancel, Cause, Cell, Charge, Finish, Itinerary, Limits, Moves, NavMesh, Objective,
    Order, Outcome, Report, Resource, Robot, Terrain, Trip,
};

/// Counts the kinds of world that a test met, so that it can insist on plenty of each.
#[derive(Default)]
pub(super) struct Tally(RefCell<BTreeMap<&'static str, usize>>);

impl Tally {
    pub fn count(&self, kind: &'static str, happened: bool) {
        *self.0.borrow_mut().entry(kind).or_default() += usize::from(happened);
    }

    #[track_caller]
    pub fn assert_each_at_least(&self, least: usize) {
        assert!(self.0.borrow().values().all(|&count| count >= least), "{:?}", self.0.borrow());
    }
}

fn plan(case: &Case, trip: &Trip) -> Report {
    Agent::new(&case.mesh).plan(trip).unwrap()
}

fn gets_there(case: &Case) -> bool {
    plan(case, &case.trip()).outcome == Outcome::Reached
}

/// Whether the route, with these of its stops, passes a check.
fn holds(case: &Case, report: &Report, skipped: Option<usize>, charge: Charge) -> Option<f64> {
    let stops: Vec<_> = report
        .route
        .stops
        .iter()
        .enumerate()
        .filter(|&(at, _)| Some(at) != skipped)
        .map(|(_, stop)| stop)
        .collect();
    let course = crate::route::Course::new(
        &case.mesh,
        &report
            .route
            .path
            .iter()
            .map(|point| case.mesh.terrain().grid.centre(point.cell))
            .collect::<Vec<_>>(),
        report.route.headings(),
    );
    let most_wh = |gained_wh| if charge == Charge::Full { f64::INFINITY } else { gained_wh };
    let replay = course.replay(
        &stops
            .iter()
            .map(|s| crate::route::PlannedStop { index: s.index, most_wh: most_wh(s.gained_wh) })
            .collect::<Vec<_>>(),
    );
    replay.failure.is_none().then(|| replay.route.cost(case.objective))
}

fn assert_makes_every_call(case: &Case, report: &Report) {
    let path = &report.route.path;
    let indices: Vec<usize> = report.waypoints.iter().map(|waypoint| waypoint.index.unwrap()).collect();
    assert!(indices.is_sorted() && indices.len() == case.waypoints.len());
    assert!(case.order == Order::Any || report.waypoints.is_sorted_by_key(|waypoint| waypoint.given));
    assert!(report.waypoints.iter().all(|w| path[w.index.unwrap()].cell == case.waypoints[w.given]));
    assert!(
        case.goals.contains(&report.goal)
            && path[indices.last().copied().unwrap_or(0)..].iter().any(|p| p.cell == report.goal)
    );
    assert_eq!(
        path[path.len() - 1].cell,
        if case.finish == Finish::AtStart { case.start } else { report.goal }
    );
    let itinerary = Itinerary::new(path.iter().map(|point| point.cell));
    let itinerary = report
        .route
        .stops
        .iter()
        .fold(itinerary, |itinerary, stop| itinerary.stop_for(stop.index, stop.gained_wh));
    assert_eq!(Agent::new(&case.mesh).check(&itinerary).unwrap().outcome, Outcome::Reached);
}

#[test]
fn verdict_and_cost_are_those_of_brute_force() {
    let tally = Tally::default();
    for_each_seed(1500, |dice| {
        let case = Case::random(dice);
        let report = plan(&case, &case.trip().algorithm(dice.pick(&[Algorithm::AStar, Algorithm::Dijkstra])));
        assert!(report.proved);
        let least = case.least_cost(1);
        tally.count("exhausted", least.is_none());
        let Some(least) = least else { return assert_eq!(report.outcome, Outcome::Exhausted) };
        assert_eq!((report.outcome, report.optimality_gap), (Outcome::Reached, Some(0.0)));
        let cost = report.route.cost(case.objective);
        assert!((cost - least).abs() <= 2e-5 * least.abs() + 1e-6, "{cost} is not {least}");
        assert_makes_every_call(&case, &report);
        for stop in 0..report.route.stops.len() {
            assert!(
                holds(&case, &report, Some(stop), Charge::Full).is_none_or(|without| without > cost),
                "a needless stop"
            );
        }

        let unlimited = case.with(&[("stamina.capacity_wh", 1e6), ("stamina.start_wh", 1e6)]);
        let binds = cost > plan(&unlimited, &case.trip()).route.cost(case.objective) + 1e-5;
        let regenerates = case.mesh.robot().regen_efficiency > 0.0;
        tally.count(case.objective.name(), binds && !regenerates);
        tally.count(
            ["energy, regenerating", "time, regenerating", "distance, regenerating", "cost, regenerating"]
                [case.objective as usize],
            binds && regenerates,
        );
        tally.count("several stops", report.route.stops.len() > 1);
        tally.count("no resources", binds && case.mesh.terrain().resources().is_empty());
    });
    tally.assert_each_at_least(10);
}

#[test]
fn a_gap_is_a_true_bound_and_no_more_than_was_asked() {
    let tally = Tally::default();
    for_each_seed(1000, |dice| {
        let (case, asked) = (Case::random(dice), dice.pick(&[0.01, 0.3]));
        let weight = dice.pick(&[1.0, 1.0 + asked]);
        let report = plan(&case, &case.trip().gap(asked).weight(weight));
        let Some(least) = case.least_cost(1) else { return assert_eq!(report.outcome, Outcome::Exhausted) };
        let gap = report.optimality_gap.unwrap();
        assert!(gap <= asked && (gap == 0.0 || case.objective != Objective::Energy || weight > 1.0));
        // A gap leaves out the rounding that `docs/searches.md` allows.
        let rounding = if gap > 0.0 { 3e-4 } else { 2e-5 };
        assert!(report.route.cost(case.objective) - least <= (gap + rounding) * least.abs() + 1e-6);
        tally.count("inexact", gap > 0.0);
    });
    tally.assert_each_at_least(50);
}

#[test]
fn charging_only_what_is_needed_beats_any_other_amounts() {
    let tally = Tally::default();
    for_each_seed(1200, |dice| {
        let case = Case { objective: Objective::Time, ..Case::random(dice) };
        let report = plan(&case, &case.trip().charge(Charge::Needed));
        let Some(least) = case.least_cost(12) else { return assert_eq!(report.outcome, Outcome::Exhausted) };
        let time_s = report.route.cost(Objective::Time);
        assert_eq!(report.optimality_gap, Some(0.0));
        assert!(time_s <= least * (1.0 + 2e-5), "{time_s} is above {least}");
        assert!((holds(&case, &report, None, Charge::Needed).unwrap() - time_s).abs() < 1e-6);
        assert_makes_every_call(&case, &report);
        tally.count("sooner", time_s < plan(&case, &case.trip()).route.cost(Objective::Time) - 1e-3);
    });
    tally.assert_each_at_least(100);
}

#[test]
fn the_battery_or_charge_needed_is_enough_and_a_thousandth_less_is_not() {
    let tally = Tally::default();
    for_each_seed(800, |dice| {
        let case = Case::random(dice);
        let report = plan(&case, &case.trip().explained());
        let battery = |wh| case.with(&[("stamina.capacity_wh", wh), ("stamina.start_wh", wh)]);
        let (robot, needs) = (case.mesh.robot(), report.needs);
        if report.outcome == Outcome::Reached {
            assert_eq!(needs, crate::Needs::default());
            return assert!(
                gets_there(&battery(robot.capacity_wh() * dice.between(1.0, 1.5))),
                "more battery lost a route"
            );
        }
        let need_wh = needs.capacity_wh.unwrap();
        assert!(gets_there(&battery(need_wh)) && needs.binds_at.is_some());
        assert!(0.999 * need_wh < robot.reserve_wh() || battery(0.999 * need_wh).least_cost(1).is_none());
        let charge = |wh| case.with(&[("stamina.start_wh", wh)]);
        assert_eq!(needs.start_wh.is_some(), gets_there(&charge(robot.capacity_wh())));
        assert!(needs.start_wh.is_none_or(
            |wh| gets_there(&charge(wh)) && !gets_there(&charge((0.999 * wh).max(robot.reserve_wh())))
        ));
        assert_eq!(needs.moves.is_some(), gets_there(&case.on(robot, Moves::Sixteen)));
        tally.count("start", needs.start_wh.is_some());
        tally.count("moves", needs.moves.is_some());
    });
    tally.assert_each_at_least(25);
}

#[test]
fn the_extra_incline_needed_opens_a_route_and_a_hundredth_of_a_degree_less_does_not() {
    let tally = Tally::default();
    for_each_seed(1000, |dice| {
        let case = Case::with_any_battery(dice);
        let report = plan(&case, &case.trip().explained());
        assert_eq!(
            report.outcome,
            if case.least_cost(1).is_some() { Outcome::Reached } else { Outcome::Blocked }
        );
        let opens = |deg: f64| {
            gets_there(&case.on(&case.mesh.robot().with_extra_incline(deg.max(0.0)), case.mesh.moves()))
        };
        if report.outcome == Outcome::Blocked {
            let extra = report.needs.extra_incline_deg;
            assert!(extra.map_or_else(|| !opens(90.0), |deg| opens(deg) && !opens(deg - 0.01)));
            assert_eq!(report.needs.moves.is_some(), gets_there(&case.on(case.mesh.robot(), Moves::Sixteen)));
            assert!(report.heading_for.is_some() || !case.mesh.is_passable(case.start));
            assert_eq!(report.needs.binds_at.is_some(), extra.is_some());
            tally.count("steep", extra.is_some());
            tally.count("walled", extra.is_none());
        }
    });
    tally.assert_each_at_least(100);
}

#[test]
fn a_search_short_of_memory_never_lies() {
    let tally = Tally::default();
    for_each_seed(1000, |dice| {
        let case = Case::random(dice);
        let report = plan(
            &case,
            &case.trip().limits(Limits::new().memory_bytes(dice.pick(&[0, 1500, 4000]))).explained(),
        );
        match (report.outcome, case.least_cost(1)) {
            (Outcome::Undecided, _) => {
                assert_eq!((report.proved, report.failure.unwrap().cause), (false, Cause::MemoryLimit))
            }
            (Outcome::Reached, Some(least)) => {
                let excess = report.route.cost(case.objective) - least;
                assert!(report.optimality_gap.is_none_or(|gap| excess <= (gap + 2e-5) * least.abs() + 1e-6));
            }
            (outcome, least) => assert_eq!((outcome, least), (Outcome::Exhausted, None)),
        }
        tally.count("undecided", report.outcome == Outcome::Undecided);
        tally.count("cut short", report.optimality_gap.is_some_and(|gap| gap > 0.0));
    });
    tally.assert_each_at_least(10);
}

/// Flat ground of 1 m cells, and a robot for which a straight move takes 1 Wh.
pub(super) fn meadow(side: u32, capacity_wh: f64, resources: impl IntoIterator<Item = Resource>) -> Agent {
    let terrain = Terrain::from_fn(side, side, [1.0; 2], |_| 0.0).unwrap();
    let terrain = resources.into_iter().try_fold(terrain, Terrain::with_resource).unwrap();
    let values = [
        ("mass_kg", 1.0),
        ("speed_mps", 1.0),
        ("rolling_resistance", 0.0),
        ("incline.climb_deg", 10.0),
        ("stamina.idle_w", 3600.0),
    ];
    let robot = values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value));
    Agent::new(
        &NavMesh::builder(&terrain, &robot.set("stamina.capacity_wh", capacity_wh).build().unwrap())
            .build()
            .unwrap(),
    )
}

#[test]
fn a_cancelled_or_timed_out_search_is_undecided() {
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, cause) in [
        (Limits::new().cancel(&cancel), Cause::Cancelled),
        (Limits::new().time(Duration::ZERO), Cause::TimeLimit),
    ] {
        let report = meadow(9, 99.0, [])
            .plan(&Trip::new(Cell::new(0, 0), Cell::new(8, 8)).limits(limits).explained())
            .unwrap();
        assert_eq!(
            (report.outcome, report.proved, report.failure.unwrap().cause),
            (Outcome::Undecided, false, cause)
        );
    }
}

#[test]
fn a_battery_of_just_what_the_trip_takes_is_enough() {
    let trip = Trip::new(Cell::new(0, 0), Cell::new(8, 0));
    let outcomes =
        [8.0, 8.0 - 1e-8].map(|capacity_wh| meadow(9, capacity_wh, []).plan(&trip).unwrap().outcome);
    assert_eq!(outcomes, [Outcome::Reached, Outcome::Exhausted]);
}

#[test]
fn a_long_chain_of_pickups_is_followed() {
    let pickups = (1..100).map(|step| Resource::pickup(Cell::new(2 * step, 1 + step % 2), 2.5));
    let report = meadow(200, 3.0, pickups)
        .plan(&Trip::new(Cell::new(0, 0), Cell::new(199, 0)).limits(Limits::new().memory_bytes(1 << 20)))
        .unwrap();
    assert_eq!(report.outcome, Outcome::Reached);
    assert!(report.route.stops.len() > 90);
}

#[test]
fn pickups_that_hold_too_little_in_all_need_no_search_to_prove_it() {
    let pickups = (1..=40).map(|step| Resource::pickup(Cell::new(step, 0), 2.0));
    let trip = Trip::new(Cell::new(0, 0), Cell::new(55, 0)).finish(Finish::AtStart);
    let report = meadow(56, 20.0, pickups).plan(&trip.limits(Limits::new().memory_bytes(0))).unwrap();
    assert_eq!((report.outcome, report.proved), (Outcome::Exhausted, true));
}

#[test]
fn a_limit_that_leaves_a_need_unknown_is_named() {
    let trip = Trip::new(Cell::new(0, 0), Cell::new(8, 0)).limits(Limits::new().memory_bytes(0)).explained();
    let report = meadow(9, 5.0, [Resource::pickup(Cell::new(0, 0), 1.0)]).plan(&trip).unwrap();
    assert_eq!(report.needs.capacity_wh, None);
    assert_eq!(report.reason, "Out of stamina after 5 m. The search for remedies ran out of memory.");
}

#[test]
fn a_check_finds_stops_just_when_some_choice_of_them_finishes() {
    let tally = Tally::default();
    for_each_seed(1500, |dice| {
        let case = Case::random(dice);
        let mut nodes = vec![case.mesh.terrain().grid.node(case.start)];
        for _ in 0..dice.below(12) {
            let here = nodes[nodes.len() - 1];
            let ways: Vec<_> = crate::model::Direction::each(case.mesh.exits(here)).collect();
            nodes.extend((!ways.is_empty()).then(|| case.mesh.neighbour(here, dice.pick(&ways))));
        }
        let course = crate::route::Course::new(&case.mesh, &nodes, Default::default());
        let visits: Vec<_> =
            (0..course.len()).filter_map(|index| Some((index, course.resource_at(index)?))).collect();
        let finishes = |chosen: u32| {
            let made = (0..).zip(&visits).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|(_, visit)| visit);
            let pickups: Vec<usize> = made
                .clone()
                .filter(|(_, (_, r))| r.kind.name() == "pickup")
                .map(|(_, (id, _))| *id)
                .collect();
            let stops: Vec<_> = made.map(|&(index, _)| crate::route::PlannedStop::full(index)).collect();
            std::collections::BTreeSet::from_iter(&pickups).len() == pickups.len() && course.finishes(&stops)
        };
        let picked = course.pick_stops();
        assert!(picked.certain);
        assert_eq!(course.finishes(&picked.stops), (0..1 << visits.len()).any(finishes));
        tally.count("stops", !picked.stops.is_empty() && course.finishes(&picked.stops));
    });
    tally.assert_each_at_least(50);
}

#[test]
fn many_waypoints_get_a_good_order_and_an_honest_gap() {
    // Twenty points round a square, given in a scrambled order. The best tour is the square itself.
    let round =
        |step: u32| [(step % 5, 0), (5, step % 5), (5 - step % 5, 5), (0, 5 - step % 5)][step as usize / 5];
    let trip = (0..20)
        .map(|index| round(index * 7 % 20))
        .fold(Trip::new(Cell::new(0, 0), Cell::new(0, 0)), |trip, (col, row)| {
            trip.via(Cell::new(3 * col, 3 * row))
        });
    let trip = trip.order(Order::Any);
    let report = meadow(16, 99.0, []).plan(&trip).unwrap();
    assert!(
        (report.route.distance_m - 60.0).abs() < 1e-9
            && report.waypoints.iter().all(|waypoint| waypoint.index.is_some())
    );
    assert!(
        (59.5..=60.0 + 1e-9).contains(&report.lower_bound.unwrap()) && report.optimality_gap.unwrap() < 0.01
    );
    let short = meadow(16, 59.0, []).plan(&trip).unwrap();
    assert_eq!((short.outcome, short.proved), (Outcome::Exhausted, true));
}

#[test]
fn the_battery_alone_is_that_of_the_whole_explanation() {
    let exhausted = std::cell::Cell::new(0);
    for_each_seed(400, |dice| {
        let case = Case::random(dice);
        let [alone, whole] = [case.trip().asking_for_battery(), case.trip().explained()]
            .map(|trip| Agent::new(&case.mesh).plan(&trip).unwrap().needs.capacity_wh);
        assert_eq!(alone.is_some(), whole.is_some());
        let Some((alone, whole)) = alone.zip(whole) else { return };
        crate::worlds::assert_close(alone, whole, 1e-3);
        let mended = case.with(&[("stamina.capacity_wh", alone), ("stamina.start_wh", alone)]);
        assert_eq!(Agent::new(&mended.mesh).plan(&mended.trip()).unwrap().outcome, Outcome::Reached);
        exhausted.set(exhausted.get() + 1);
    });
    assert!(exhausted.get() >= 40, "{}", exhausted.get());
}
