//! Missions with more waypoints than can be ordered exactly.

use super::stamina_tests::{Tally, meadow};
use crate::worlds::{Dice, for_each_seed};
use crate::{
    Activity, Agent, Cell, Generator, NavMesh, Objective, Order, Outcome, Resource, Robot, Site, Trip,
};

const DOCK: Cell = Cell::new(10, 10);

fn round(sites: impl IntoIterator<Item = Site>) -> Trip {
    sites.into_iter().fold(Trip::new(DOCK, DOCK).order(Order::Any), Trip::visit)
}

/// Four arms of four sites each, one to four cells from the dock. Each site takes 1 Wh, so each arm takes 12.
fn cross() -> Vec<Site> {
    let arm = |[cols, rows]: [i32; 2]| {
        (1..=4).map(move |step| Cell::new((10 + cols * step) as u32, (10 + rows * step) as u32))
    };
    [[1, 0], [0, 1], [-1, 0], [0, -1]]
        .into_iter()
        .flat_map(arm)
        .map(|cell| Site::new(cell).dwell_s(1.0))
        .collect()
}

#[test]
fn sites_become_sorties_that_each_get_home() {
    let report = meadow(21, 12.0, [Resource::charger(DOCK, None)]).plan(&round(cross())).unwrap();
    assert_eq!((report.outcome, report.route.energy_wh), (Outcome::Reached, 48.0));
    let schedule = report.schedule();
    let sites_in =
        |sortie| schedule.iter().filter(|it| it.sortie == sortie && it.activity == Activity::Work).count();
    assert_eq!([1, 2, 3, 4, 5].map(sites_in), [4, 4, 4, 4, 0]);
    assert!((47.0..=48.0).contains(&report.lower_bound.unwrap()), "{:?}", report.lower_bound);
}

#[test]
fn each_site_that_no_sortie_serves_is_named_with_its_reason() {
    let far = Site::new(Cell::new(16, 10)).named("mast").dwell_s(1.0);
    let (trip, mut agent) =
        (round(cross()).visit(far).explained(), meadow(21, 12.0, [Resource::charger(DOCK, None)]));
    let report = agent.plan(&trip).unwrap();
    assert_eq!((report.outcome, report.proved), (Outcome::Exhausted, true));
    let [only] = &report.unserved[..] else { panic!("{:?}", report.unserved) };
    assert_eq!((&*only.name, only.given, only.outcome), ("mast", 16, Outcome::Exhausted));
    assert_eq!(only.reason, "A sortie to it takes at least 13 Wh, and the robot can spend 12.");
    let chargers = [DOCK, report.needs.charger.unwrap()].map(|cell| Resource::charger(cell, None));
    assert_eq!(meadow(21, 12.0, chargers).plan(&trip).unwrap().outcome, Outcome::Reached);
    let rest = agent.plan(&trip.skipping_unserved()).unwrap();
    assert_eq!((rest.outcome, rest.waypoints.len(), rest.unserved), (Outcome::Reached, 16, report.unserved));
}

#[test]
fn far_sites_are_served_through_a_chain_of_chargers() {
    let chargers = [10, 19, 28].map(|col| Resource::charger(Cell::new(col, 10), Some(100.0)));
    let sites = (0..14).map(|index| Site::new(Cell::new(28 + index % 3, 8 + index / 3)).dwell_s(1.0));
    for objective in [Objective::Energy, Objective::Time, Objective::Distance] {
        let report =
            meadow(32, 10.0, chargers.clone()).plan(&round(sites.clone()).objective(objective)).unwrap();
        assert_eq!((report.outcome, report.route.works().len()), (Outcome::Reached, 14));
    }
}

fn hills(dice: &mut Dice) -> (NavMesh, Vec<Site>) {
    let mut terrain = Generator::new(21, 21)
        .seed(dice.below(99).into())
        .cell_size_m(10.0)
        .relief_m(15.0)
        .generate()
        .unwrap();
    for cell in [DOCK, Cell::new(3, 17)].into_iter().take(1 + dice.below(2) as usize) {
        terrain = terrain.with_resource(Resource::charger(cell, Some(200.0))).unwrap();
    }
    let robot = Robot::bundled("husky").unwrap().to_builder().set("stamina.reserve_wh", 0.0);
    let robot = robot
        .set("stamina.capacity_wh", dice.between(25.0, 60.0))
        .set("stamina.regen_efficiency", dice.pick(&[0.0, 0.0, 0.5]));
    let payload_kg = dice.pick(&[0.0, -2.0, 3.0]);
    let sites = (0..13)
        .map(|_| Site::new(dice.cell(&terrain)).dwell_s(dice.between(0.0, 90.0)).payload_kg(payload_kg))
        .collect();
    (NavMesh::builder(&terrain, &robot.build().unwrap()).build().unwrap(), sites)
}

#[test]
fn no_order_beats_the_bound_and_the_order_found_is_driven_as_well_as_can_be() {
    let tally = Tally::default();
    for_each_seed(12, |dice| {
        let ((mesh, sites), objective) =
            (hills(dice), dice.pick(&[Objective::Energy, Objective::Energy, Objective::Distance]));
        let mut agent = Agent::new(&mesh);
        let report = agent.plan(&round(sites.clone()).objective(objective).skipping_unserved()).unwrap();
        assert_eq!((report.outcome, report.waypoints.len() + report.unserved.len()), (Outcome::Reached, 13));
        let in_order = round(report.waypoints.iter().map(|it| sites[it.given].clone())).order(Order::Given);
        let exact = agent.plan(&in_order.objective(objective)).unwrap().route.cost(objective);
        assert!(
            report.lower_bound.unwrap() <= exact * (1.0 + 1e-9)
                && report.route.cost(objective) < 1.03 * exact
        );
        tally.count("sorties", report.route.refills().count() > 0);
    });
    tally.assert_each_at_least(6);
}
