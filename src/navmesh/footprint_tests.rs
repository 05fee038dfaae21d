//! A Husky on cells of 10 cm. Its footprint is 0.7 m, its step 0.13 m and its radius 0.6 m.

use crate::terrain::noise::random;
use crate::worlds::{assert_close, for_each_seed};
use crate::{Agent, Cause, Cell, NavMesh, Outcome, Report, Robot, Terrain, Trip};

fn husky() -> Robot {
    Robot::bundled("husky").unwrap()
}

/// A robot as wide, with neither key.
fn point() -> Robot {
    Robot::builder()
        .set("mass_kg", 50.0)
        .set("speed_mps", 1.0)
        .set("radius_m", 0.6)
        .set("footprint_m", 0.0)
        .set("rolling_resistance", 0.1)
        .set("incline.climb_deg", 20.0)
        .set("incline.side_deg", 20.0)
        .set("stamina.capacity_wh", 480.0)
        .build()
        .unwrap()
}

fn yard(robot: &Robot, height_m: impl Fn(f64, f64) -> f64) -> NavMesh {
    let terrain =
        Terrain::from_fn(60, 41, [0.1; 2], |cell| 300.0 + height_m(cell.col.into(), cell.row.into()));
    NavMesh::builder(&terrain.unwrap(), robot).build().unwrap()
}

fn cross(mesh: &NavMesh, row: u32) -> Report {
    Agent::new(mesh).plan(&Trip::new(Cell::new(2, row), Cell::new(57, row))).unwrap()
}

fn ledges(mesh: &NavMesh) -> Vec<Cell> {
    let is_ledge = |&cell: &Cell| mesh.rules().obstacle(mesh.terrain().grid.node(cell)) == Some(Cause::Ledge);
    mesh.terrain().cells().filter(is_ledge).collect()
}

#[test]
fn a_kerb_is_crossed_up_to_the_step_and_no_higher() {
    for slope in [0.0, 0.03, -0.03] {
        let kerb = |robot: &Robot, high_m: f64| {
            yard(robot, |col, _| slope * col + if col < 30.0 { 0.0 } else { high_m })
        };
        assert_eq!(cross(&kerb(&husky(), 0.13), 20).outcome, Outcome::Reached);
        for too_high_m in [0.135, -0.135] {
            let wall = kerb(&husky(), too_high_m);
            assert_eq!(cross(&wall, 20).outcome, Outcome::Blocked);
            assert!(
                ledges(&wall).len() == 82 && ledges(&wall).iter().all(|cell| (29..=30).contains(&cell.col))
            );
        }
    }
    let kerb = |col: f64, _| if col < 30.0 { 0.0 } else { 0.08 };
    assert_eq!(cross(&yard(&point(), kerb), 20).outcome, Outcome::Blocked);
    let route = cross(&yard(&husky(), kerb), 20).route;
    assert_close(route.max_climb_deg, (0.08_f64 / 0.7).atan().to_degrees(), 1e-4);
    assert_close(route.ascent_m, 0.08, 1e-4);
}

#[test]
fn a_blurred_ledge_and_stairs_are_ledges() {
    let blurred = yard(&husky(), |col, _| 0.11 * (col - 29.0).clamp(0.0, 2.0));
    assert!(ledges(&blurred).len() == 123 && cross(&blurred, 20).outcome == Outcome::Blocked);
    let ridge = |rises_m: &'static [f64]| {
        move |col: f64, _| rises_m.iter().take((col - 29.0).max(0.0) as usize).sum()
    };
    assert_eq!(cross(&yard(&husky(), ridge(&[0.09, 0.21, 0.09])), 20).outcome, Outcome::Blocked);
    assert_eq!(
        cross(&yard(&Robot::bundled("jackal").unwrap(), ridge(&[0.09, 0.09])), 20).outcome,
        Outcome::Blocked
    );
    let slanted = yard(&husky(), |col, row| 0.092 * (col + row - 48.0).clamp(0.0, 4.0));
    assert!(ledges(&slanted).contains(&Cell::new(30, 20)));
    let stairs = yard(&husky(), |col, _| 0.17 * ((col - 20.0).clamp(0.0, 18.0) / 3.0).floor());
    assert_eq!(cross(&stairs, 20).outcome, Outcome::Blocked);
}

#[test]
fn the_radius_keeps_it_from_the_lip_of_a_cliff() {
    // The lip bulges towards the straight way.
    let cliff = |col: f64, row: f64| if row > 22.0 && (20.0..40.0).contains(&col) { -3.0 } else { 0.0 };
    let nearest = |robot: &Robot| {
        let path = cross(&yard(robot, cliff), 20).route.path;
        assert_eq!(path.last().unwrap().cell, Cell::new(57, 20));
        path.iter().filter(|at| (20..40).contains(&at.cell.col)).map(|at| at.cell.row).max().unwrap()
    };
    assert_eq!([nearest(&point()), nearest(&husky())], [20, 15]);
    for deep_m in [1.8, 2.1, 5.0] {
        let steep = yard(&husky(), |_, row| (0.3 * (20.0 - row)).clamp(-deep_m, 0.0));
        assert_eq!([13, 14].map(|row| steep.is_passable(Cell::new(30, row))), [true, false], "{deep_m}");
    }
}

#[test]
fn a_thin_pole_is_not_averaged_away() {
    let mesh = yard(&husky(), |col, row| if (col as u32, row as u32) == (30, 20) { 0.5 } else { 0.0 });
    let report = cross(&mesh, 20);
    let apart_m = |cell: Cell| 0.1 * (f64::from(cell.col) - 30.0).hypot(f64::from(cell.row) - 20.0);
    assert!(report.outcome == Outcome::Reached && report.route.path.iter().all(|at| apart_m(at.cell) > 0.65));
    let posts =
        yard(&husky(), |col, _| if col as u32 % 2 == 1 && col > 9.0 && col < 50.0 { 0.1 } else { 0.0 });
    assert_eq!(ledges(&posts), []);
}

#[test]
fn an_even_slope_is_no_ledge_however_steep() {
    for rise_m in [0.02, 0.09, 0.3, 2.0] {
        let ramp = yard(&husky(), |col, _| rise_m * (col - 20.0).clamp(0.0, 15.0));
        // Past 45° it is a cliff, with a lip and a foot.
        assert!(ledges(&ramp).iter().all(|cell| rise_m > 0.1 && !(22..34).contains(&cell.col)), "{rise_m}");
        let report = cross(&ramp, 20);
        assert_eq!(report.outcome == Outcome::Reached, rise_m < 0.1);
        assert_eq!(ledges(&yard(&husky(), |col, row| rise_m * (col - 0.6 * row))), []);
    }
    let ramp = cross(&yard(&husky(), |col, _| 0.04 * col), 20).route;
    assert_close(ramp.max_climb_deg, 0.4_f64.atan().to_degrees(), 1e-4);
}

#[test]
fn sensor_noise_neither_blocks_it_nor_adds_much() {
    let noise = |col: f64, row: f64| 0.07 * ((random(col as u64, row as u64) % 1000) as f64 / 1000.0 - 0.5);
    let (rough, level) = (cross(&yard(&husky(), noise), 20), cross(&yard(&husky(), |_, _| 0.0), 20));
    assert_eq!(rough.outcome, Outcome::Reached);
    assert_close(rough.route.energy_wh, level.route.energy_wh, 0.02);
    assert!(rough.route.ascent_m < 0.1);
}

#[test]
fn the_average_is_that_of_a_plain_sum() {
    for_each_seed(20, |dice| {
        let (width_m, heights_m) = (dice.between(0.5, 6.0), [(); 169].map(|()| dice.between(0.0, 1.0)));
        let terrain = Terrain::from_heights(13, 13, [1.0, 2.0], &heights_m).unwrap();
        let mesh =
            NavMesh::builder(&terrain, &husky().to_builder().set("footprint_m", width_m).build().unwrap());
        let share = |at: usize, size_m: f64| {
            let (middle_m, half_m) = ((at as f64 - 6.0) * size_m, 0.5 * width_m.max(size_m));
            ((middle_m + 0.5 * size_m).min(half_m) - (middle_m - 0.5 * size_m).max(-half_m)).max(0.0)
                / (2.0 * half_m)
        };
        let mean_m: f64 = (0..169).map(|at| heights_m[at] * share(at % 13, 1.0) * share(at / 13, 2.0)).sum();
        assert_close(
            mesh.build().unwrap().rules().heights().offset_m(terrain.grid.node(Cell::new(6, 6))),
            mean_m,
            1e-5,
        );
    });
}

#[test]
fn neither_key_changes_anything_on_larger_cells() {
    for_each_seed(40, |dice| {
        let mesh = dice.mesh(12).build().unwrap();
        let robot = mesh.robot().to_builder().set("footprint_m", 0.69).set("step_m", 0.0).build().unwrap();
        let sized = mesh.builder_for(&robot).build().unwrap();
        let trip = Trip::new(dice.cell(mesh.terrain()), dice.cell(mesh.terrain()));
        assert!(sized.exit_planes() == mesh.exit_planes());
        assert_eq!(Agent::new(&sized).plan(&trip).unwrap(), Agent::new(&mesh).plan(&trip).unwrap());
    });
}

#[test]
fn a_footprint_of_over_a_thousand_cells_is_refused() {
    let vast = husky().to_builder().set("footprint_m", 700.0).build().unwrap();
    let error = NavMesh::builder(yard(&husky(), |_, _| 0.0).terrain(), &vast).build().unwrap_err();
    assert!(error.to_string().contains("7000 cells"), "{error}");
}

#[test]
#[cfg(feature = "gis")]
#[ignore = "needs the public data in HILLWISE_DATA"]
fn on_a_rover_yard_routes_keep_clear_of_rocks() {
    let folder = std::env::var("HILLWISE_DATA").expect("HILLWISE_DATA names the folder");
    let terrain = Terrain::open(format!("{folder}/dem/ames.tif")).unwrap();
    let mesh = NavMesh::builder(&terrain, &husky()).build().unwrap();
    let (rocks, grid) = (ledges(&mesh), &terrain.grid);
    let open: Vec<Cell> = terrain.cells().filter(|&cell| mesh.is_passable(cell)).collect();
    assert!(!rocks.is_empty() && 10 * rocks.len() < open.len(), "{} of {}", rocks.len(), open.len());
    let mut reached = 0;
    for trip in 0..20 {
        let [from, to] = [0, 1].map(|end| open[random(trip, end) as usize % open.len()]);
        let report = Agent::new(&mesh).plan(&Trip::new(from, to)).unwrap();
        reached += u32::from(report.outcome == Outcome::Reached);
        assert!(report.route.path.iter().all(|at| rocks.iter().all(|&rock| grid.run_m(at.cell, rock) > 0.8)));
    }
    assert!(reached >= 15, "{reached}");
}
