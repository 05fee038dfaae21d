//! The terms of the drive's energy, a relative margin, and a battery that has a mass.

use std::cell::Cell as Count;

use super::oracle::Case;
use crate::worlds::{assert_close, for_each_seed};
use crate::{Agent, Cell, Itinerary, NavMesh, Outcome, Report, Robot, RobotBuilder, Terrain, Trip};

fn rover() -> RobotBuilder {
    Robot::builder()
        .set("mass_kg", 50.0)
        .set("speed_mps", 1.0)
        .set("rolling_resistance", 0.1)
        .set("gravity_mps2", 10.0)
        .set("incline.climb_deg", 45.0)
        .set("stamina.capacity_wh", 100.0)
        .set("stamina.idle_w", 40.0)
        .set("stamina.drive_efficiency", 0.5)
}

/// One step of 40 m across, with this rise.
fn step(robot: RobotBuilder, rise_m: f64) -> Report {
    let terrain = Terrain::from_heights(2, 1, [40.0; 2], &[0.0, rise_m]).unwrap();
    let terrain = terrain.with_surfaces(&["sand"], |_| 0).unwrap();
    let mesh =
        NavMesh::builder(&terrain, &robot.set("surfaces.sand.passable", true).build().unwrap()).build();
    Agent::new(&mesh.unwrap()).plan(&Trip::new(Cell::new(0, 0), Cell::new(1, 0)).explained()).unwrap()
}

fn plan(case: &Case) -> Report {
    Agent::new(&case.mesh).plan(&case.trip().explained()).unwrap()
}

#[test]
fn each_term_takes_what_the_manual_says() {
    // The step is 50 m long. Its work is 17,000 J up, at a force of 425 N, and −13,000 J down.
    for (keys, rise_m, time_s, energy_j) in [
        (&[][..], 30.0, 50.0, 36_000.0),
        (&[("stamina.max_drive_w", 400.0)], 30.0, 85.0, 37_400.0),
        (&[("stamina.max_drive_w", 700.0)], 30.0, 50.0, 36_000.0),
        (&[("stamina.force_loss_per_kn", 2.0)], 30.0, 50.0, 50_450.0),
        (&[("stamina.force_loss_per_kn", 2.0), ("stamina.max_drive_w", 500.0)], 30.0, 96.9, 52_326.0),
        (&[("stamina.force_loss_per_kn", 2.0), ("stamina.max_drive_w", 1.0)], -30.0, 50.0, 2000.0),
        (&[("stamina.brake_draw", 0.1)], -30.0, 50.0, 3300.0),
        (&[("surfaces.sand.slip_w", 10.0), ("surfaces.sand.speed_factor", 0.5)], 30.0, 100.0, 39_000.0),
    ] {
        let route =
            step(keys.iter().fold(rover(), |robot, &(key, value)| robot.set(key, value)), rise_m).route;
        assert_close(route.time_s, time_s, 1e-9);
        assert_close(route.energy_wh * 3600.0, energy_j, 1e-9);
    }
}

#[test]
fn a_relative_margin_adds_to_draws_and_not_to_regeneration() {
    let robot = || rover().set("stamina.regen_efficiency", 0.5).set("margin.energy_percent", 10.0);
    for (rise_m, expected_j, upper_j) in [(30.0, 36_000.0, 39_600.0), (-30.0, -4500.0, -4300.0)] {
        let route = step(robot().set("stamina.start_wh", 50.0), rise_m).route;
        assert_close(route.energy_wh * 3600.0, expected_j, 1e-9);
        assert_close(route.energy_upper_wh * 3600.0, upper_j, 1e-9);
        assert_close(route.final_stamina_wh, 50.0 - upper_j / 3600.0, 1e-9);
    }
    let short = step(robot().set("stamina.capacity_wh", 10.5), 30.0);
    assert_eq!((short.outcome, short.needs.capacity_wh), (Outcome::Exhausted, Some(11.001)));
    assert!(short.reason.contains("a margin of 10% on energy"), "{}", short.reason);
}

#[test]
fn the_expected_energy_is_what_the_route_takes_with_no_margin() {
    let reached = Count::new(0);
    for_each_seed(200, |dice| {
        let bare = Case::with_any_battery(dice);
        let planned = plan(&bare.with(&[("margin.energy_percent", dice.pick(&[3.0, 40.0]))])).route;
        let itinerary = Itinerary::new(planned.path.iter().map(|at| at.cell));
        let itinerary = planned.from_heading_deg.into_iter().fold(itinerary, Itinerary::from_heading_deg);
        let itinerary = planned.to_heading_deg.into_iter().fold(itinerary, Itinerary::to_heading_deg);
        let checked = Agent::new(&bare.mesh).check(&itinerary).unwrap().route;
        assert_close(planned.energy_wh, checked.energy_wh, 1e-9);
        assert_close(planned.turn_energy_wh, checked.turn_energy_wh, 1e-9);
        assert_close(planned.time_s, checked.time_s, 1e-9);
        reached.set(reached.get() + u32::from(planned.energy_upper_wh > planned.energy_wh));
    });
    assert!(reached.get() > 50, "{reached:?}");
}

#[test]
fn a_larger_battery_weighs_more() {
    let robot = rover().set("stamina.wh_per_kg", 10.0).build().unwrap();
    let with = |robot: &Robot, wh: f64| robot.to_builder().set("stamina.capacity_wh", wh).build().unwrap();
    let larger = with(&robot, 300.0);
    assert_eq!([&robot, &larger, &with(&larger, 50.0)].map(|it| it.mass_kg().round() as u32), [50, 70, 45]);
    assert!(rover().set("stamina.wh_per_kg", 1.0).build().unwrap_err().to_string().contains("weighs 100 kg"));

    // Up the step, each kilogram takes 680 J. So C = 10 + (C − 5) / wh_per_kg × 680 / 3600, in watt-hours.
    let small = |wh_per_kg| {
        let keys = rover().set("stamina.capacity_wh", 5.0).build().unwrap().to_builder();
        step(keys.set("stamina.wh_per_kg", wh_per_kg), 30.0)
    };
    assert_close(small(0.5).needs.capacity_wh.unwrap(), 13.036, 2e-3);
    let hopeless = small(0.15);
    assert_eq!(hopeless.needs.capacity_wh, None);
    assert!(hopeless.reason.ends_with("No battery was found that gets it there."), "{}", hopeless.reason);
}

#[test]
fn the_battery_of_a_remedy_carries_its_own_mass() {
    let heavier = Count::new(0);
    for_each_seed(200, |dice| {
        let light = Case::random(dice);
        let robot = light.mesh.robot();
        let case = light.with(&[("stamina.wh_per_kg", robot.capacity_wh() / (0.3 * robot.mass_kg()))]);
        let Some(need_wh) = plan(&case).needs.capacity_wh else { return };
        let outcome = |wh| plan(&case.with(&[("stamina.capacity_wh", wh), ("stamina.start_wh", wh)])).outcome;
        assert_eq!(outcome(need_wh), Outcome::Reached);
        assert!(0.99 * need_wh < robot.reserve_wh() || outcome(0.99 * need_wh) == Outcome::Exhausted);
        heavier.set(heavier.get() + u32::from(Some(need_wh / 1.01) > plan(&light).needs.capacity_wh));
    });
    assert!(heavier.get() > 10, "{heavier:?}");
}
