//! Generated terrain, and saving any terrain.

use hillwise::{Agent, Cell, ErrorKind, Generator, NavMesh, Outcome, Position, Robot, Terrain, Trip};

fn cells(terrain: &Terrain) -> impl Iterator<Item = Cell> + use<> {
    let cols = terrain.cols();
    (0..terrain.rows()).flat_map(move |row| (0..cols).map(move |col| Cell::new(col, row)))
}

fn fingerprint(terrain: &Terrain) -> u64 {
    let parts = cells(terrain).map(|cell| {
        terrain.height_m(cell).unwrap().to_bits() ^ u64::from(terrain.surface(cell).unwrap().as_bytes()[2])
    });
    parts.fold(0, |sum, part| sum.rotate_left(7).wrapping_mul(31).wrapping_add(part))
}

fn furnished() -> Generator {
    Generator::new(90, 60).seed(7).surfaces(true).chargers(2).pickups(3)
}

#[test]
fn a_seed_gives_the_same_terrain_everywhere() {
    let terrain = furnished().generate().unwrap();
    assert_eq!(
        (fingerprint(&terrain), terrain.resources()[4].cell),
        (686_274_820_614_854_643, Cell::new(53, 28))
    );
    assert_ne!(fingerprint(&furnished().seed(8).generate().unwrap()), fingerprint(&terrain));
}

#[test]
#[cfg(feature = "parallel")]
fn the_number_of_threads_changes_nothing() {
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        fingerprint(&pool.install(|| furnished().generate()).unwrap())
    });
    assert_eq!(one, five);
}

#[test]
#[expect(clippy::float_cmp, reason = "the relief is exact")]
fn every_size_has_the_relief_asked_for() {
    for (cols, rows) in [(2, 1), (1, 300), (17, 16), (300, 40)] {
        for relief_m in [0.0, 120.0] {
            let terrain = Generator::new(cols, rows).relief_m(relief_m).surfaces(true).generate().unwrap();
            assert_eq!(terrain.height_range_m(), [0.0, relief_m], "{cols} × {rows}");
        }
    }
    assert_eq!(Generator::new(1, 1).surfaces(true).generate().unwrap().places().count(), 2);
}

#[test]
fn the_defaults_can_be_crossed_from_corner_to_corner() {
    let robot = Robot::bundled("husky").unwrap().to_builder().set("incline.climb_deg", 25.0);
    let robot = robot.set("incline.descent_deg", 25.0).build().unwrap();
    let [start, goal] = ["start", "goal"].map(|name| Position::Place(name.into()));
    for seed in 0..24 {
        let terrain =
            Generator::new(40 + 12 * seed, 150).seed(seed.into()).surfaces(seed % 2 == 0).generate().unwrap();
        let mesh = NavMesh::builder(&terrain, &robot).build().unwrap();
        let report = Agent::new(&mesh).plan(&Trip::new(start.clone(), goal.clone())).unwrap();
        assert_eq!(report.outcome, Outcome::Reached, "seed {seed}");
        assert!(report.route.distance_m > 500.0, "seed {seed}");
    }
}

#[test]
fn resources_keep_out_of_the_water() {
    let terrain = furnished().chargers(300).pickups(200).generate().unwrap();
    assert!(terrain.surface_names().contains(&"water"));
    let count = |kind| terrain.resources().iter().filter(|resource| resource.kind.name() == kind).count();
    assert_eq!((count("charger"), count("pickup")), (300, 200));
    assert!(terrain.resources().iter().all(|resource| terrain.surface(resource.cell) != Some("water")));
}

#[test]
fn impossible_settings_are_refused() {
    let small = || Generator::new(3, 2);
    assert!(small().chargers(4).generate().is_ok());
    for generator in [
        small().chargers(5),
        small().chargers(usize::MAX).pickups(1),
        small().relief_m(-1.0),
        small().feature_size_m(f64::NAN),
        small().cell_size_m(0.0),
        Generator::new(0, 2),
    ] {
        assert_eq!(generator.generate().unwrap_err().kind(), ErrorKind::Input, "{generator:?}");
    }
    assert_eq!(Generator::new(50_000, 50_000).generate().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[cfg(feature = "images")]
mod saving {
    use hillwise::Resource;

    use super::*;

    /// Saves and opens a terrain, and checks that only its heights moved, by at most `error_m`.
    fn assert_survives(terrain: &Terrain, error_m: f64) {
        let folder = tempfile::tempdir().unwrap();
        let paths = terrain.save(folder.path().join("it's v1.2.toml")).unwrap();
        assert_eq!(paths.len(), std::fs::read_dir(folder.path()).unwrap().count());
        let read = Terrain::open(&paths[0]).unwrap();
        for cell in cells(terrain) {
            assert_eq!(read.surface(cell), terrain.surface(cell));
            let [after, before] = [&read, terrain].map(|terrain| terrain.height_m(cell).unwrap_or_default());
            assert!((after - before).abs() <= error_m, "{after} for {before}");
        }
        assert_eq!(
            (read.cell_size_m(), read.gravity_mps2()),
            (terrain.cell_size_m(), terrain.gravity_mps2())
        );
        assert_eq!(read.resources(), terrain.resources());
        assert!(read.places().eq(terrain.places()));
    }

    #[test]
    fn generated_heights_keep_sixteen_bits() {
        assert_survives(&furnished().relief_m(65.0).generate().unwrap(), 0.001);
    }

    #[test]
    fn round_heights_holes_and_odd_names_survive_exactly() -> hillwise::Result<()> {
        let name = "\"é\\\n\x7f]";
        let terrain = Terrain::from_heights(3, 2, [0.5, 30.0], &[-400.0, 0.25, 7.0, f64::NAN, 850.0, 3.0])?
            .with_gravity_mps2(1.62)?
            .with_surfaces(&["plain", name], |cell| cell.col as usize % 2)?
            .with_place(name, Cell::new(2, 1))?
            .with_resource(Resource::charger(Cell::new(0, 0), None).named(name))?;
        assert_survives(&terrain, 0.0);
        assert_survives(&Terrain::from_heights(1, 1, [1.0; 2], &[8848.0])?.with_origin(5.0, -0.25)?, 0.0);
        Ok(())
    }

    #[test]
    fn what_the_files_cannot_hold_writes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let terrain = |high_m| Terrain::from_heights(2, 1, [1.0; 2], &[0.0, high_m]).unwrap();
        for (terrain, name) in [
            (terrain(1.0), "a.png"),
            (terrain(1e5), "a.toml"),
            (Terrain::from_toml("cell_size_m = 1\nwindow = '1,0,1,0'\nheights = '0 1'").unwrap(), "a.toml"),
        ] {
            assert_eq!(terrain.save(folder.path().join(name)).unwrap_err().kind(), ErrorKind::Input);
        }
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
