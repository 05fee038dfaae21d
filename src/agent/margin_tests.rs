//! A margin plans as tighter limits do, while a check goes by the true ones.

use std::cell::Cell as Count;

use super::oracle::Case;
use crate::worlds::for_each_seed;
use crate::{Agent, Finish, Itinerary, Limits, Outcome, Report};

fn plan(case: &Case) -> Report {
    Agent::new(&case.mesh).plan(&case.trip().explained()).unwrap()
}

/// A copy of a case with these amounts taken off its limits in the profile itself.
fn tightened(case: &Case, slope_deg: f64, energy_wh: f64) -> Case {
    let robot = case.mesh.robot();
    let mut values = vec![("stamina.reserve_wh".to_owned(), robot.reserve_wh() + energy_wh)];
    for (table, surface) in [("incline", "plain"), ("surfaces.sand", "sand"), ("surfaces.road", "road")] {
        for (kind, deg) in ["climb", "descent", "side", "turn"]
            .iter()
            .zip(robot.surface_model(surface).unwrap().incline.degrees)
        {
            values.push((format!("{table}.{kind}_deg"), if deg < 90.0 { deg - slope_deg } else { deg }));
        }
    }
    case.with(&values.iter().map(|(key, value)| (key.as_str(), *value)).collect::<Vec<_>>())
}

#[test]
fn a_margin_plans_as_tighter_limits_and_its_needs_mend_the_trip() {
    let (batteries, inclines, forgiven) = (Count::new(0), Count::new(0), Count::new(0));
    for_each_seed(500, |dice| {
        let bare = Case::random(dice);
        let robot = bare.mesh.robot();
        let slope_deg = dice.pick(&[0.0, 2.0, 9.0]);
        let energy_wh = (robot.start_wh() - robot.reserve_wh()) * dice.pick(&[0.02, 0.3]);
        let case = bare.with(&[("margin.slope_deg", slope_deg), ("margin.energy_wh", energy_wh)]);
        let (got, want) = (plan(&case), plan(&tightened(&bare, slope_deg, energy_wh)));
        assert_eq!((got.outcome, &got.route, got.needs), (want.outcome, &want.route, want.needs));
        assert_eq!(got.margin, case.mesh.robot().margin());
        assert_eq!(got.reason.contains("This holds with a margin of"), got.outcome != Outcome::Reached);
        let reach = |case: &Case| {
            Agent::new(&case.mesh)
                .reach(case.start, Finish::AtGoal, &Limits::new())
                .unwrap()
                .reachable_cells()
        };
        assert_eq!(reach(&case), reach(&tightened(&bare, slope_deg, energy_wh)));

        if let Some(wh) = got.needs.capacity_wh {
            let mended = case.with(&[("stamina.capacity_wh", wh), ("stamina.start_wh", wh)]);
            assert_eq!(plan(&mended).outcome, Outcome::Reached);
            batteries.set(batteries.get() + 1);
        }
        if let Some(deg) = got.needs.extra_incline_deg {
            let mended = case.on(&case.mesh.robot().with_extra_incline(deg), case.mesh.moves());
            assert_ne!(plan(&mended).outcome, Outcome::Blocked);
            inclines.set(inclines.get() + 1);
        }

        let bold = plan(&bare);
        let itinerary = Itinerary::new(bold.route.path.iter().map(|at| at.cell));
        assert_eq!(Agent::new(&case.mesh).check(&itinerary), Agent::new(&bare.mesh).check(&itinerary));
        forgiven
            .set(forgiven.get() + u32::from(bold.outcome == Outcome::Reached && got.outcome != bold.outcome));
    });
    let counts = [batteries.get(), inclines.get(), forgiven.get()];
    assert!(counts.iter().all(|&count| count >= 20), "{counts:?}");
}
