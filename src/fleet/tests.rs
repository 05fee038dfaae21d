use std::cell;
use std::time::Duration;

use super::*;
use crate::worlds::{Dice, assert_close, for_each_seed};
use crate::{Agent, Cell, Itinerary, Outcome, Point, Resource};

fn map(rows: &[&str], size_m: f64) -> Terrain {
    let height_m = |cell: Cell| {
        if rows[cell.row as usize].as_bytes()[cell.col as usize] == b'#' { f64::NAN } else { 0.0 }
    };
    Terrain::from_fn(rows[0].len() as u32, rows.len() as u32, [size_m; 2], height_m).unwrap()
}

fn fleet(terrain: &Terrain, robot: &Robot, trips: &[[u32; 4]]) -> Fleet {
    let add = |fleet: Fleet, (index, it): (usize, &[u32; 4])| {
        fleet.robot(format!("r{index}"), robot, Cell::new(it[0], it[1]), Cell::new(it[2], it[3]))
    };
    trips.iter().enumerate().fold(Fleet::new(terrain), add)
}

/// The plain twin of the checker: where each robot is at many moments, compared pair by pair.
fn assert_never_meet(report: &FleetReport) {
    let moving = |journey: &Journey, time_s: f64| {
        let next = journey.path.partition_point(|visit| visit.time_s <= time_s);
        let (from, to) = (journey.path[next - 1], journey.path[next.min(journey.path.len() - 1)]);
        (from.cell, to.cell, if time_s < from.time_s.midpoint(to.time_s) { from.cell } else { to.cell })
    };
    for moment in 0..300 {
        let time_s = (report.makespan_s + 1.0) * (f64::from(moment) + 0.371_93) / 300.0;
        let places: Vec<_> = report.robots.iter().map(|journey| moving(journey, time_s)).collect();
        for (index, a) in places.iter().enumerate() {
            for b in &places[..index] {
                let is_same_middle =
                    (a.0.col + a.1.col, a.0.row + a.1.row) == (b.0.col + b.1.col, b.0.row + b.1.row);
                assert!(a.2 != b.2 && (!is_same_middle || a.0 == b.0), "{a:?} and {b:?} at {time_s}");
            }
        }
    }
}

fn ends(dice: &mut Dice, terrain: &Terrain, most: u32) -> Vec<[Cell; 2]> {
    let mut ends: Vec<[Cell; 2]> = Vec::new();
    for _ in 0..most {
        let pair = [dice.cell(terrain), dice.cell(terrain)];
        if ends.iter().all(|other| other[0] != pair[0] && other[1] != pair[1]) {
            ends.push(pair);
        }
    }
    ends
}

#[test]
fn mixed_robots_never_meet_and_keep_their_limits() {
    let counts = [(); 3].map(|()| cell::Cell::new(0));
    for_each_seed(300, |dice| {
        let mut terrain = dice.terrain(7);
        for _ in 0..8 {
            let cell = dice.cell(&terrain);
            let resource = if dice.chance(0.6) {
                Resource::charger(cell, Some(300.0))
            } else {
                Resource::pickup(cell, 0.2)
            };
            terrain = terrain.clone().with_resource(resource).unwrap_or(terrain);
        }
        let (moves, mut robots) = (dice.pick(&[Moves::Four, Moves::Eight]), Vec::new());
        let mut fleet = Fleet::new(&terrain).moves(moves).limits(Limits::new().work(30_000));
        for (index, [start, goal]) in ends(dice, &terrain, 6).into_iter().enumerate() {
            let robot =
                dice.robot().set("radius_m", 0.0).set("stamina.capacity_wh", dice.pick(&[0.1, 0.25, 1e6]));
            robots.push(robot.set("incline.side_deg", dice.pick(&[90.0, 90.0, 30.0])).build().unwrap());
            fleet = fleet.robot(index.to_string(), &robots[index], start, goal);
        }
        let report = fleet.plan().unwrap();
        assert_never_meet(&report);
        assert!(report.sum_of_costs_s >= report.lower_bound_s * (1.0 - 1e-4));
        for (journey, robot) in
            report.robots.iter().zip(&robots).filter(|(it, _)| it.outcome == Outcome::Reached)
        {
            let itinerary = Itinerary::new(journey.path.iter().map(|visit| visit.cell));
            let itinerary =
                journey.stops.iter().fold(itinerary, |itinerary, stop| itinerary.stop(stop.index));
            let alone =
                Agent::new(&NavMesh::builder(&terrain, robot).build().unwrap()).check(&itinerary).unwrap();
            assert_eq!((alone.outcome, journey.path.last().unwrap().cell), (Outcome::Reached, journey.goal));
            assert_close(
                journey.energy_wh,
                alone.route.energy_wh + robot.idle_w * journey.waited_s / 3600.0,
                1e-6,
            );
            assert!(journey.path.iter().all(|visit| visit.stamina_wh > -1e-6));
            for (count, has) in counts.iter().zip([true, journey.waited_s > 0.0, !journey.stops.is_empty()]) {
                count.set(count.get() + u32::from(has));
            }
        }
    });
    assert!(counts.iter().all(|count| count.get() > 10), "{counts:?}");
}

#[test]
fn a_crowd_is_solved_in_step() {
    let (terrain, stepped) = (map(&["......"; 5], 1.0), cell::Cell::new(0));
    for_each_seed(4, |dice| {
        let add = |fleet: Fleet, [start, goal]: [Cell; 2]| {
            fleet.robot(start.to_string(), &Robot::unlimited(), start, goal)
        };
        let fleet = ends(dice, &terrain, 60).into_iter().fold(Fleet::new(&terrain), add);
        let report = fleet
            .moves(dice.pick(&[Moves::Four, Moves::Eight]))
            .limits(Limits::new().work(20_000))
            .plan()
            .unwrap();
        assert!(report.outcome == Outcome::Reached && report.robots.len() > 16, "{}", report.reason);
        assert_never_meet(&report);
        stepped.set(stepped.get() + u32::from(report.method == Method::Lacam));
    });
    assert!(stepped.get() > 0);
}

#[test]
fn robots_follow_step_aside_and_do_not_cross() {
    let costs = |rows: &[&str], moves, trips: &[[u32; 4]]| {
        let report = fleet(&map(rows, 1.0), &Robot::unlimited(), trips).moves(moves).plan().unwrap();
        assert_never_meet(&report);
        format!("{} {:.2} {:.2}", report.outcome, report.sum_of_costs_s, report.lower_bound_s)
    };
    assert_eq!(costs(&["....."], Moves::Four, &[[0, 0, 3, 0], [1, 0, 4, 0]]), "reached 6.00 6.00");
    assert_eq!(costs(&[".....", "##.##"], Moves::Four, &[[0, 0, 4, 0], [4, 0, 0, 0]]), "reached 11.00 8.00");
    // One that is at its goal already makes way, and comes back.
    assert_eq!(costs(&["...", "#.#"], Moves::Four, &[[0, 0, 2, 0], [1, 0, 1, 0]]), "reached 4.00 2.00");
    assert_eq!(costs(&["..", ".."], Moves::Eight, &[[0, 0, 1, 1], [1, 0, 0, 1]]), "reached 3.62 2.83");
}

#[test]
fn those_that_are_left_behind_are_named_and_stay_put() {
    let terrain = map(&["...#.", "#####", "....."], 1.0);
    let trips = [[0, 0, 2, 0], [2, 0, 0, 0], [0, 2, 4, 2], [4, 0, 1, 2]];
    let report = fleet(&terrain, &Robot::unlimited(), &trips[..3]).plan().unwrap();
    assert_eq!(
        (report.outcome, report.reason.as_str()),
        (Outcome::Undecided, "1 of 3 robots reached their goals. No plan was found for: r0, r1.")
    );
    assert_eq!(report.robots.iter().map(|journey| journey.path.len()).collect::<Vec<_>>(), [1, 1, 5]);
    let report = fleet(&terrain, &Robot::unlimited(), &trips).plan().unwrap();
    assert!(report.outcome == Outcome::Blocked && report.reason.contains("Blocked, even alone: r3."));
    let hurried =
        fleet(&terrain, &Robot::unlimited(), &trips[2..3]).limits(Limits::new().time(Duration::ZERO));
    assert_eq!(hurried.plan().unwrap().outcome, Outcome::Undecided);
}

/// A robot that takes 1 Wh for a cell of 10 m, and 0.01 Wh for a second of waiting.
fn rover(capacity_wh: f64) -> Robot {
    let values = [
        ("mass_kg", 324.0 / 9.806_65),
        ("speed_mps", 1.0),
        ("rolling_resistance", 1.0),
        ("incline.climb_deg", 30.0),
    ];
    let robot = values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value));
    robot.set("stamina.idle_w", 36.0).set("stamina.capacity_wh", capacity_wh).build().unwrap()
}

#[test]
fn a_charger_serves_one_at_a_time_and_a_pickup_one_only() {
    let (terrain, trips) = (map(&["........."; 3], 10.0), [[0, 0, 8, 0], [0, 2, 8, 2]]);
    let charged = terrain.clone().with_resource(Resource::charger(Cell::new(4, 1), Some(360.0))).unwrap();
    let report = fleet(&charged, &rover(6.0), &trips).plan().unwrap();
    assert_never_meet(&report);
    let mut spans: Vec<_> = report
        .robots
        .iter()
        .map(|it| (it.path[it.stops[0].index].time_s, it.stops[0].time_s, it.waited_s))
        .collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(spans[1].0 > spans[0].0 + spans[0].1, "{spans:?}");
    // The second makes up for what it drew while it waited.
    assert_close(spans[1].1, spans[0].1 + 0.1 * spans[1].2, 1e-6);
    assert_eq!(fleet(&charged, &rover(4.6), &trips).plan().unwrap().outcome, Outcome::Undecided);

    let pickup =
        |terrain: Terrain, col| terrain.with_resource(Resource::pickup(Cell::new(col, 1), 4.0)).unwrap();
    let [one, two] = [&[4][..], &[4, 5]].map(|cols| {
        fleet(&cols.iter().copied().fold(terrain.clone(), pickup), &rover(6.0), &trips).plan().unwrap()
    });
    assert_eq!((one.outcome, two.outcome), (Outcome::Undecided, Outcome::Reached));
    assert_ne!(two.robots[0].stops[0].resource, two.robots[1].stops[0].resource);
}

#[test]
fn a_robot_that_cannot_move_holds_up_only_those_that_it_must() {
    let outcomes =
        |fleet: Fleet| fleet.plan().unwrap().robots.iter().map(|it| it.outcome.name()).collect::<Vec<_>>();
    let trips = [[0, 0, 3, 0], [3, 0, 0, 0], [0, 2, 5, 2], [3, 2, 0, 2]];
    let walled = fleet(&map(&["....#."; 3], 1.0), &Robot::unlimited(), &trips);
    assert_eq!(outcomes(walled), ["reached", "reached", "blocked", "undecided"]);

    let field = map(&["........."; 3], 10.0).with_resource(Resource::charger(Cell::new(4, 1), None)).unwrap();
    for capacity_wh in [6.0, 8.05] {
        let pair = fleet(&field, &rover(capacity_wh), &[[0, 1, 8, 1]]).robot(
            "flat",
            &rover(1.5),
            Cell::new(2, 1),
            Cell::new(8, 0),
        );
        assert_eq!(outcomes(pair), ["reached", "exhausted"]);
    }
}

#[test]
fn a_limit_keeps_the_routes_found_so_far() {
    let trips: Vec<_> = (0..6).map(|row| [0, row, 19, row]).collect();
    let fleet = fleet(&map(&["...................."; 6], 1.0), &Robot::unlimited(), &trips);
    let reached = |work| {
        let report = fleet.clone().limits(Limits::new().work(work)).plan().unwrap();
        report.robots.iter().filter(|it| it.outcome == Outcome::Reached).count()
    };
    assert!((700..900).step_by(20).map(reached).any(|count| (1..6).contains(&count)));
}

#[test]
fn the_checker_finds_each_kind_of_collision() {
    let model = fleet(&map(&["."], 1.0), &Robot::unlimited(), &[[0; 4]]).plan().unwrap().robots.remove(0);
    let journey = |points: &[(u32, u32, f64)]| {
        let point = Point { x: 0.0, y: 0.0, z: 0.0 };
        let path = points.iter().map(|&(col, row, time_s)| Visit {
            cell: Cell::new(col, row),
            point,
            time_s,
            stamina_wh: 0.0,
        });
        Journey { path: path.collect(), ..model.clone() }
    };
    let verdict = |other: &[_]| {
        check::keep_apart(&[journey(&[(1, 0, 0.0), (2, 1, 2.0)]), journey(other)]).err().unwrap_or_default()
    };
    assert_eq!(verdict(&[(0, 0, 0.0), (1, 0, 2.0)]), "");
    assert!(verdict(&[(0, 0, 0.0), (1, 0, 1.99)]).contains("both hold 1,0"));
    assert!(verdict(&[(3, 1, 0.0), (3, 1, 50.0), (2, 1, 51.0)]).contains("both hold 2,1"));
    assert!(verdict(&[(2, 1, 0.0), (1, 0, 2.0)]).contains("swap or cross"));
    assert!(verdict(&[(2, 0, 0.0), (2, 0, 1.9), (1, 1, 3.0)]).contains("swap or cross"));
    assert_eq!(verdict(&[(2, 0, 0.0), (2, 0, 2.0), (1, 1, 3.0)]), "");
}

#[test]
fn the_checker_refuses_a_robot_that_hurries_jumps_or_runs_flat() {
    use timetable::Stay;
    let terrain = map(&["..."], 10.0);
    let members = fleet(&terrain, &rover(2.1), &[[0, 0, 2, 0]]).members().unwrap();
    let verdict = |stays: &[(u32, f64, f64)]| {
        let stay = |&(col, arrive_s, leave_s): &(u32, f64, f64)| Stay {
            node: terrain.grid.node(Cell::new(col, 0)),
            arrive_s,
            leave_s,
            stops: false,
        };
        check::replay(&members, &[Some(stays.iter().map(stay).collect())]).err().unwrap_or_default()
    };
    assert_eq!(verdict(&[(0, 0.0, 9.0), (1, 19.0, 19.0), (2, 29.0, 29.0)]), "");
    assert!(verdict(&[(0, 0.0, 11.0), (1, 21.0, 21.0), (2, 31.0, 31.0)]).contains("out of stamina"));
    assert!(verdict(&[(0, 0.0, 0.0), (1, 9.0, 10.0), (2, 20.0, 20.0)]).contains("speed"));
    assert!(verdict(&[(0, 0.0, 0.0), (2, 20.0, 20.0)]).contains("jumps"));
    assert!(verdict(&[(0, 0.0, 0.0), (1, 10.0, 10.0)]).contains("to its goal"));
}

#[test]
fn a_fleet_that_makes_no_sense_is_refused() {
    let (terrain, point) = (map(&["..#"], 0.5), Robot::unlimited());
    let one = fleet(&terrain, &point, &[[0, 0, 1, 0]]);
    for (fleet, cause) in [
        (Fleet::new(&terrain), "no robots"),
        (one.clone().moves(Moves::Sixteen), "4 or 8"),
        (one.robot("r0", &point, Cell::new(1, 0), Cell::new(0, 0)), "two robots are called `r0`"),
        (fleet(&terrain, &point, &[[0, 0, 1, 0], [1, 0, 1, 0]]), "`r0` and `r1` both have their goal at 1,0"),
        (fleet(&terrain, &point, &[[2, 0, 1, 0]]), "the start of `r0` at 2,0 is not on ground"),
        (fleet(&terrain, &Robot::bundled("husky").unwrap(), &[[0, 0, 1, 0]]), "`resample = 3`"),
    ] {
        let error = fleet.plan().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
