//! Placing chargers.

use super::oracle::Case;
use super::stamina_tests::{Tally, meadow};
use crate::worlds::for_each_seed;
use crate::{Agent, Cell, Finish, Limits, Outcome, Resource, Site, Siting, Trip};

#[test]
fn placed_chargers_work_when_the_trip_is_planned_again_and_fewer_than_the_bound_do_not() {
    let tally = Tally::default();
    for_each_seed(150, |dice| {
        let case = Case::tight(dice, |dice| {
            let case = Case::with_work(dice);
            Case { goals: vec![case.start], finish: Finish::AtGoal, headings_deg: [None; 2], ..case }
        });
        let (robot, share) = (case.mesh.robot(), dice.pick(&[0.8, 0.5, 0.35]));
        let smaller_wh = robot.reserve_wh() + share * (robot.start_wh() - robot.reserve_wh());
        let case = case.with(&[("stamina.start_wh", smaller_wh), ("stamina.capacity_wh", smaller_wh)]);
        let sited = match Agent::new(&case.mesh).site(&Siting::of_trip(case.trip().gap(1.0))) {
            Ok(sited) => sited,
            Err(error) => return assert!(error.to_string().contains("whose payload"), "{error}"),
        };
        let gets_there = |case: &Case| {
            Agent::new(&case.mesh).plan(&case.trip().gap(1.0)).unwrap().outcome == Outcome::Reached
        };
        if sited.outcome == Outcome::Reached && sited.unserved.is_empty() {
            assert!(gets_there(
                &sited.chargers.iter().fold(case.clone(), |case, it| case.with_resource(it.clone()).unwrap())
            ));
            assert!(sited.lower_bound <= sited.chargers.len());
            tally.count("one", sited.chargers.len() == 1);
            tally.count("several", sited.chargers.len() > 1);
        }
        let mut with_one =
            case.mesh.terrain().cells().filter_map(|cell| case.with_resource(Resource::charger(cell, None)));
        assert!(sited.lower_bound < 1 || !gets_there(&case));
        assert!(sited.lower_bound < 2 || !with_one.any(|case| gets_there(&case)));
    });
    tally.assert_each_at_least(8);
}

#[test]
fn a_far_site_gets_the_shortest_chain() {
    // With 10 Wh, the last charger is at most 5 m short of the site, and the others are 10 m apart.
    let sited =
        meadow(36, 10.0, []).site(&Siting::of_trip(Trip::new(Cell::new(0, 0), Cell::new(35, 0)))).unwrap();
    assert_eq!((sited.outcome, sited.chargers.len(), sited.lower_bound), (Outcome::Reached, 3, 3));
}

#[test]
fn work_that_takes_more_than_the_battery_is_named_and_the_rest_is_served() {
    let work =
        [Site::new(Cell::new(3, 3)).named("drill").dwell_s(11.0), Site::new(Cell::new(9, 0)).dwell_s(2.0)];
    let trip = work.into_iter().fold(Trip::new(Cell::new(0, 0), Cell::new(0, 0)), Trip::visit);
    let sited = meadow(12, 10.0, []).site(&Siting::of_trip(trip).power_w(100.0)).unwrap();
    assert_eq!(
        (sited.outcome, sited.chargers.len(), &*sited.unserved[0].name),
        (Outcome::Reached, 1, "drill")
    );
}

#[test]
fn every_cell_of_an_area_is_served() {
    let mut agent = meadow(21, 16.0, [Resource::charger(Cell::new(10, 10), None)]);
    let siting = Siting::of_area(Cell::new(10, 10), agent.mesh().terrain().cells().collect());
    let sited = agent.site(&siting).unwrap();
    let reach = Agent::new(&sited.mesh).reach(Cell::new(10, 10), Finish::AtStart, &Limits::new()).unwrap();
    // No charger is within 8 m of two corners.
    assert_eq!((reach.reachable_cells(), sited.chargers.len(), sited.lower_bound), (21 * 21, 4, 4));
}
