//! Studies from Rust: what their fingerprints cover, and how runs skip, stop and fail.
#![cfg(all(feature = "batch", feature = "images"))]

use std::fs;

use hillwise::batch::{Ending, Experiment, Run, Shard, Study, Sweep, Trial};
use hillwise::{
    Algorithm, Cancel, Cell, Error, Finish, Generator, Moves, Objective, OptionValue, Resource, Robot,
    Terrain, TripOptions,
};

fn hills() -> Terrain {
    Generator::new(24, 16).generate().unwrap()
}

fn on(terrain: &Terrain) -> Experiment {
    Experiment::new().terrain("hills", terrain).robot(&Robot::bundled("husky").unwrap()).random_trips(10)
}

fn fingerprint(experiment: &Experiment) -> String {
    Study::new(experiment).unwrap().manifest().fingerprint.clone()
}

/// The trials that were delivered, less what may differ between runs.
fn trials(run: &Run, mut after_each: impl FnMut()) -> (Vec<Trial>, Ending) {
    let mut trials = Vec::new();
    let ending = run.for_each(|mut trial| {
        (trial.plan_ms, trial.expanded) = (0.0, 0);
        trials.push(trial);
        after_each();
        Ok::<(), Error>(())
    });
    (trials, ending.unwrap())
}

#[test]
fn all_that_decides_a_row_changes_the_fingerprint() {
    let (usual, husky) = (|| on(&hills()), Robot::bundled("husky").unwrap());
    let with_robot =
        |robot: &Robot| Experiment::new().terrain("hills", &hills()).robot(robot).random_trips(10);
    let dented = |cell| hills().height_m(cell).unwrap() + f64::from(u8::from(cell == Cell::new(23, 15)));
    let experiments = vec![
        usual(),
        usual().seed(1),
        usual().random_trips(11),
        usual().span_m([20.0, 50.0]),
        usual().start(Cell::new(1, 1)),
        usual().listed_trips([[Cell::new(0, 0), Cell::new(1, 1)]]),
        usual().listed_trips([[Cell::new(0, 0), Cell::new(1, 99)]]),
        usual().listed_trips([[Cell::new(0, 0), Cell::new(1, 98)]]),
        usual().algorithms([Algorithm::Simple]),
        usual().objective(Objective::Time),
        usual().moves(Moves::Four),
        usual().finish(Finish::AtStart),
        usual().weight(2.0),
        usual().work_limit(5),
        usual().needs(false),
        usual().set("mass_kg", 51.0),
        usual().sweep(Sweep::list("mass_kg", [51.0]).unwrap()),
        with_robot(&husky.with_extra_incline(1.0)),
        with_robot(&husky.to_builder().set("speed_mps", 2.0).build().unwrap()),
        on(&hills().with_gravity_mps2(3.71).unwrap()),
        on(&hills().with_resource(Resource::pickup(Cell::new(2, 2), 5.0)).unwrap()),
        on(&hills().with_surfaces(&["sand", "mud"], |cell| usize::from(cell.col > 3)).unwrap()),
        on(&hills().with_surfaces(&["sand", "mud"], |cell| usize::from(cell.col > 4)).unwrap()),
        on(&Terrain::from_fn(24, 16, [5.0; 2], |cell| hills().height_m(cell).unwrap()).unwrap()),
        on(&Terrain::from_fn(24, 16, [5.0; 2], dented).unwrap()),
    ];
    let all: std::collections::BTreeSet<_> = experiments.iter().map(fingerprint).collect();
    assert_eq!(all.len(), experiments.len());
    assert_eq!(fingerprint(&usual()), fingerprint(&usual().name("another")));
}

#[test]
fn a_fingerprint_follows_the_image_and_not_the_folder() {
    let [first, moved, other] = [0, 0, 1].map(|seed| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("site.toml");
        Generator::new(9, 9).seed(seed).relief_m(9.0).generate().unwrap().save(&path).unwrap();
        let experiment = Experiment::new().terrain_files(path).unwrap().random_trips(1);
        Study::new(&experiment).unwrap().manifest().clone()
    });
    assert!(first.fingerprint == moved.fingerprint && first.fingerprint != other.fingerprint);
    assert!(first.inputs.len() == 2 && first.inputs[1].sha256 != other.inputs[1].sha256);
}

#[test]
fn a_terrain_that_changes_after_the_check_ends_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late.toml");
    fs::write(&path, "cell_size_m = 1\nheights = \"0 1\"").unwrap();
    // After so large a terrain, no other is kept.
    let large = Terrain::from_fn(2000, 2000, [1.0; 2], |_| 0.0).unwrap();
    let experiment = Experiment::new().terrain("large", &large).terrain_files(&path).unwrap();
    let study = Study::new(&experiment.listed_trips([[Cell::new(0, 0), Cell::new(1, 0)]])).unwrap();
    let late = study.run().shard(Shard::new(2, 2).unwrap());
    assert_eq!(trials(&late, || ()).0.len(), 1);
    fs::write(&path, "cell_size_m = 1\nheights = \"0 2\"").unwrap();
    assert!(late.for_each(|_| Ok::<(), Error>(())).unwrap_err().to_string().contains("late has changed"));
}

#[test]
fn a_run_delivers_its_shard_less_what_is_skipped() {
    let experiment = on(&hills()).terrain("again", &hills()).algorithms([Algorithm::Auto, Algorithm::Simple]);
    let study = Study::new(&experiment).unwrap();
    let (whole, skipped) = (trials(&study.run().threads(1), || ()).0, [33..99, 3..4, 9..21, 12..15, 7..7]);
    for (shard, numbers) in [("1/1", 0..40), ("2/3", 12..26), ("1/30", 0..0)] {
        let run = study.run().threads(3).shard(shard.parse().unwrap()).skip(skipped.clone());
        let left = numbers.filter(|number| !skipped.iter().any(|range| range.contains(number)));
        let expected: Vec<Trial> = left.map(|number: u64| whole[number as usize].clone()).collect();
        assert_eq!(run.trials(), expected.len() as u64);
        assert_eq!(trials(&run, || ()), (expected, Ending::Finished));
    }
}

#[test]
fn a_cancelled_run_delivers_the_start_of_the_whole() {
    let (study, cancel) = (Study::new(&on(&hills()).random_trips(2000)).unwrap(), Cancel::new());
    let mut count = 0;
    let (part, ending) = trials(&study.run().threads(4).cancel(&cancel), || {
        count += 1;
        if count == 100 {
            cancel.cancel();
        }
    });
    assert!(ending == Ending::Cancelled && part.len() >= 100);
    assert!(trials(&study.run(), || ()).0.starts_with(&part));
}

#[test]
fn a_sink_that_fails_or_panics_stops_every_thread() {
    let study = Study::new(&on(&hills()).random_trips(20_000)).unwrap();
    let failed = study.run().threads(3).for_each(|_| Err(Box::<dyn std::error::Error>::from("full")));
    assert_eq!(failed.unwrap_err().to_string(), "full");
    let panics = std::panic::AssertUnwindSafe(|| trials(&study.run().threads(3), || panic!("broken")));
    assert!(std::panic::catch_unwind(panics).is_err());
}

#[test]
fn every_trip_option_changes_the_fingerprint() {
    let mut usual = TripOptions::default();
    (usual.smooth, usual.via) = (true, vec![Cell::new(3, 3).into()]);
    let of = |options: &TripOptions| fingerprint(&on(&hills()).trip_options(options.clone()));
    for spec in TripOptions::SPECS {
        let values = [
            OptionValue::Flag(true),
            OptionValue::Flag(false),
            OptionValue::Number(0.5),
            OptionValue::Number(2.0),
            OptionValue::List(vec!["5,5".to_owned()]),
        ];
        let names =
            ["dijkstra", "time", "euclidean", "needed"].map(|name| OptionValue::Text(name.to_owned()));
        let changed = values.iter().chain(&names).find_map(|value| {
            let mut options = usual.clone();
            options.set(spec.key, value).and_then(|()| options.check()).ok()?;
            (options.changes().count() != usual.changes().count() || spec.key == "via").then_some(options)
        });
        assert_ne!(of(&changed.expect(spec.key)), of(&usual), "{}", spec.key);
    }
}
