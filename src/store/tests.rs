//! Each rule is tested on both kinds of database.

use std::sync::{Barrier, mpsc};
use std::{fs, thread};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::batch::{Driven, Drives, Input, Party, Relief, TerrainNote, Totals};
use crate::{Algorithm, Cause, Cell, Objective, Outcome};

const VERSION_1: &str = include_str!("../../tests/stored/version-1.sql");

macro_rules! on_both {
    ($($rule:ident),+ $(,)?) => {
        mod with_sqlite {$(
            #[test]
            fn $rule() {
                let folder = tempfile::tempdir().unwrap();
                super::$rule(&super::Database::file(folder.path().join("a.db")));
            }
        )+}

        mod with_postgres {$(
            #[test]
            #[ignore = "needs the cluster of .ci/postgres"]
            fn $rule() {
                super::$rule(&super::empty_postgres());
            }
        )+}
    };
}

on_both!(
    version_1_is_still_read,
    odd_values_come_back_exactly,
    writers_at_once_store_each_trial_once,
    a_run_is_known_by_its_fingerprint_alone,
    a_failed_batch_stores_nothing,
    a_lone_trial_is_committed_while_work_goes_on,
    foreign_and_newer_databases_are_refused_untouched,
    an_edited_run_is_an_error_and_no_panic,
    a_deleted_run_takes_no_trials_and_leaves_none_to_the_next,
);

fn empty_postgres() -> Database {
    let cluster = std::env::var("HILLWISE_CLUSTER").expect("run this through .ci/postgres");
    let [password, port] =
        ["password", "port"].map(|name| fs::read_to_string(format!("{cluster}/{name}")).unwrap());
    let named =
        |name: &str| format!("postgres://hillwise:{password}@127.0.0.1:{port}/{name}").parse().unwrap();
    let name = thread::current().name().unwrap().rsplit(':').next().unwrap().to_owned();
    execute(&named("postgres"), &format!("DROP DATABASE IF EXISTS {name}"));
    execute(&named("postgres"), &format!("CREATE DATABASE {name}"));
    named(&name)
}

fn connection(database: &Database) -> Box<dyn Connection> {
    database.connect(Opening::OrCreate).map_err(Error::from).unwrap()
}

fn execute(database: &Database, sql: &str) {
    connection(database).execute(sql).map_err(Error::from).unwrap();
}

fn texts(database: &Database, sql: &str) -> Vec<String> {
    connection(database).column(sql).map_err(Error::from).unwrap()
}

fn read(store: &mut Store, run: &StoredRun) -> Result<Vec<Trial>> {
    store.trials(run, 0..u64::MAX)?.collect()
}

#[track_caller]
fn assert_refused<T: fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

/// The manifest in the stored file, with this many trips.
fn manifest(trips: u64) -> Manifest {
    let relief =
        Relief { cols: 2, rows: 1, range_m: [-3.5, 12.0], levels: vec![1, 65534], surfaces: vec![0, 1] };
    let name = "ridge".to_owned();
    Manifest {
        warnings: vec!["on hill: Left out: the place `a`.".to_owned()],
        name: name.clone(),
        version: "0.1.0".into(),
        fingerprint: "f00d".into(),
        seed: u64::MAX,
        objective: Objective::Time,
        settings: vec![("moves".into(), "8".into()), ("note".into(), "\"a\0b␀\"".into())],
        inputs: vec![Input { role: "terrain".into(), name: "ridge.toml".into(), sha256: "beef".into() }],
        terrains: vec![TerrainNote {
            name,
            cols: 7,
            rows: 5,
            corner: Cell::new(40, 9),
            resample: 2,
            cell_size_m: [30.0, 20.0],
            trips,
            longest_span_m: 99.5,
            relief,
            axes: Some(crate::terrain::axes::Axes::of(
                &crate::terrain::Grid::new(7, 5, [30.0, 20.0]).unwrap(),
            )),
        }],
        sweeps: vec!["mass_kg".into()],
        parties: vec![
            Party {
                robot: "rover".into(),
                algorithm: Algorithm::Auto,
                swept: vec![50.0],
                capacity_wh: Some(480.0),
                floor_wh: 48.0,
                exemption: None,
                planner: None,
            },
            Party {
                robot: "ghost".into(),
                algorithm: Algorithm::AStar,
                swept: vec![62.5],
                capacity_wh: None,
                floor_wh: 0.0,
                exemption: Some("it is wide".into()),
                planner: None,
            },
        ],
        drives: 9,
        needs: true,
    }
}

/// The first trial in the stored file, under this number.
fn trial(number: u64) -> Trial {
    let min_stamina_wh = Some(470.5);
    Trial {
        number,
        terrain: 0,
        trip: number / 2,
        party: number as usize % 2,
        from: Some([1, 2]),
        to: Some([3, 4]),
        nodes: None,
        span_m: Some(99.5),
        algorithm_used: Some(Algorithm::JumpPoint),
        outcome: Outcome::Reached,
        proved: true,
        cause: None,
        reason: String::new(),
        stopped_at: None,
        totals: Some(Totals {
            distance_m: 101.5,
            time_s: 102.5,
            energy_wh: -3.25,
            energy_upper_wh: -3.25,
            ascent_m: 4.5,
            penalty: 0.0,
            min_stamina_wh,
            stops: 2,
        }),
        weighted_cost: Some(-7.5),
        published_length: Some(101.25),
        matches_published: Some(false),
        optimality_gap: Some(0.125),
        needs_capacity_wh: None,
        drives: Some(Drives { survived: 6, stopped_by: [(Cause::Climb, 2), (Cause::Stamina, 1)].into() }),
        driven: Some(Driven {
            replans: 5,
            turned_back: false,
            informed_outcome: Outcome::Reached,
            excess: Some(0.375),
        }),
        expanded: 77,
        plan_ms: 0.25,
    }
}

fn started(database: &Database, trips: u64) -> (Store, StoredRun) {
    let mut store = Store::open_or_create(database).unwrap();
    let run = store.run_of(&manifest(trips)).unwrap();
    (store, run)
}

fn version_1_is_still_read(database: &Database) {
    execute(database, &VERSION_1.replace(" X'", if database.path().is_some() { " X'" } else { r" '\x" }));
    let (mut store, run) = started(database, 2);
    assert_eq!((run.id, run.trials, &*run.started_utc), (1, 4, "2026-01-02 03:04:05"));
    let mut stored = Manifest { warnings: Vec::new(), ..manifest(2) };
    for terrain in &mut stored.terrains {
        (terrain.axes, terrain.relief.surfaces) = (None, Vec::new());
    }
    assert_eq!(store.manifest(&run).unwrap(), stored);
    let failed = Trial { proved: false, optimality_gap: None, drives: None, driven: None, ..trial(1) };
    let exhausted = Trial {
        outcome: Outcome::Exhausted,
        cause: Some(Cause::Stamina),
        reason: "It's flat.".into(),
        stopped_at: Some(Cell::new(6, 3)),
        totals: Some(Totals {
            distance_m: 11.0,
            time_s: 12.0,
            energy_wh: 13.0,
            energy_upper_wh: 13.0,
            ascent_m: 14.0,
            ..Totals::default()
        }),
        needs_capacity_wh: Some(512.5),
        driven: Some(Driven {
            replans: 0,
            turned_back: true,
            informed_outcome: Outcome::Blocked,
            excess: None,
        }),
        expanded: 78,
        plan_ms: 0.5,
        ..failed.clone()
    };
    let invalid = Trial {
        nodes: Some(["dock".into(), String::new()]),
        number: 3,
        trip: 1,
        from: Some([-1, 0]),
        to: None,
        span_m: None,
        outcome: Outcome::Invalid,
        reason: "No goal.".into(),
        totals: None,
        expanded: 0,
        plan_ms: 0.0,
        ..failed
    };
    let version = || texts(database, "SELECT CAST(version AS TEXT) FROM hillwise_schema");
    assert_eq!(read(&mut store, &run).unwrap(), [trial(0), exhausted.clone(), invalid.clone()]);
    assert_eq!(version(), ["1"]);

    execute(database, "CREATE VIEW mine AS SELECT * FROM results");
    let totals = trial(2).totals.map(|totals| Totals { energy_upper_wh: -2.0, penalty: 0.75, ..totals });
    let added = Trial { totals, ..trial(2) };
    store.append(&run, std::slice::from_ref(&added)).unwrap();
    assert_eq!(read(&mut store, &run).unwrap(), [trial(0), exhausted, added, invalid]);
    assert_eq!(version(), ["2"]);
    assert_eq!(texts(database, "SELECT outcome FROM results WHERE energy_upper_wh = 13"), ["exhausted"]);
    let names = "SELECT experiment || terrain || robot || swept || outcome FROM mine WHERE trial = 1";
    assert_eq!(texts(database, names), ["ridgeridgeghostmass_kg=62.5exhausted"]);
}

fn odd_values_come_back_exactly(database: &Database) {
    const TEXTS: [&str; 6] = ["", "\0␀0␀\0", "'); DROP TABLE runs; --", "\\u0000\\\"{},\r\n", "NaN", "山🤖"];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN_POSITIVE, 5e-324, 0.1, 2e18];
    let reals = odd.into_iter().chain(std::iter::repeat_with(|| f64::from_bits(random.next_u64())));
    let trials: Vec<_> = (0..2 * trials::PAGE)
        .zip(reals)
        .map(|(index, real)| Trial {
            from: Some([i64::MIN, i64::MAX]),
            span_m: Some(real),
            outcome: Outcome::ALL[index % Outcome::ALL.len()],
            cause: Some(Cause::ALL[index % Cause::ALL.len()]),
            reason: TEXTS[index % TEXTS.len()].into(),
            stopped_at: Some(Cell::new(u32::MAX, 0)),
            totals: Some(Totals { energy_wh: real, energy_upper_wh: real / 2.0, ..Totals::default() }),
            plan_ms: real,
            ..trial(index as u64)
        })
        .collect();
    let mut manifest = Manifest { name: TEXTS.concat(), ..manifest(trials::PAGE as u64) };
    manifest.terrains[0].relief = Relief { range_m: [f64::NAN, f64::NEG_INFINITY], ..Relief::default() };
    let mut store = Store::open_or_create(database).unwrap();
    let run = store.run_of(&manifest).unwrap();
    store.append(&run, &trials).unwrap();

    // As text, NaN equals itself.
    let mut store = Store::open(database).unwrap();
    assert_eq!(store.runs().unwrap(), std::slice::from_ref(&run));
    assert_eq!(format!("{:?}", store.manifest(&run).unwrap()), format!("{manifest:?}"));
    let back = read(&mut store, &run).unwrap();
    assert_eq!(back.len(), trials.len());
    back.iter().zip(&trials).for_each(|(back, sent)| assert_eq!(format!("{back:?}"), format!("{sent:?}")));
}

fn writers_at_once_store_each_trial_once(database: &Database) {
    const SHARDS: [u64; 6] = [0, 1, 2, 0, 1, 2];
    let gate = Barrier::new(SHARDS.len());
    thread::scope(|scope| {
        for shard in SHARDS {
            let gate = &gate;
            scope.spawn(move || {
                gate.wait();
                let (mut store, run) = started(database, 2500);
                let mut own = (shard..5000).step_by(3).map(trial);
                store
                    .record(&run, |recorder| own.try_for_each(|trial| recorder.add(trial)))
                    .unwrap()
                    .unwrap();
            });
        }
    });
    let (mut store, run) = started(database, 2500);
    assert_eq!(store.runs().unwrap().len(), 1);
    assert!(read(&mut store, &run).unwrap().into_iter().eq((0..5000).map(trial)));
}

fn a_run_is_known_by_its_fingerprint_alone(database: &Database) {
    let (mut store, run) = started(database, 2);
    store.append(&run, &[trial(1), trial(3)]).unwrap();
    assert_eq!(store.run_of(&Manifest { name: "renamed".into(), ..manifest(2) }).unwrap(), run);
    store.append(&run, &[Trial { plan_ms: 9.0, ..trial(1) }]).unwrap();
    assert_eq!(read(&mut store, &run).unwrap(), [trial(1), trial(3)]);
    assert_eq!(store.stored(&run).unwrap(), [1..2, 3..4]);
    assert!(store.trials(&run, 1..3).unwrap().eq([Ok(trial(1))]));

    let changed = store.run_of(&Manifest { fingerprint: "cafe".into(), ..manifest(2) }).unwrap();
    assert_eq!([&run, &changed].map(|run| (run.id, store.count(run).unwrap())), [(1, 2), (2, 0)]);
    assert!(store.stored(&changed).unwrap().is_empty() && read(&mut store, &changed).unwrap().is_empty());
}

fn a_failed_batch_stores_nothing(database: &Database) {
    let (mut store, run) = started(database, 2);
    execute(database, "ALTER TABLE failed_drives RENAME TO hidden");
    let endless = store.record(&run, |recorder| while recorder.add(trial(0)).is_ok() {});
    assert_refused(endless, "failed_drives");
    assert_eq!(store.count(&run).unwrap(), 0);
}

fn a_lone_trial_is_committed_while_work_goes_on(database: &Database) {
    let (mut store, run) = started(database, 2);
    let mut watcher = Store::open(database).unwrap();
    let work = |recorder: &recorder::Recorder| {
        recorder.add(trial(0)).unwrap();
        (0..6000).any(|_| {
            thread::sleep(Duration::from_millis(20));
            watcher.count(&run).unwrap() == 1
        })
    };
    assert!(store.record(&run, work).unwrap());
}

fn foreign_and_newer_databases_are_refused_untouched(database: &Database) {
    let state = || {
        let tables = texts(database, connection(database).dialect().tables);
        (tables, database.path().map(|path| fs::read(path).unwrap()))
    };
    assert!(state().0.is_empty());
    assert_refused(Store::open(database), "is empty");
    for (sql, words) in [
        ("CREATE TABLE runs (miles BIGINT)", "not a Hillwise database"),
        (
            "CREATE TABLE hillwise_schema (version BIGINT); INSERT INTO hillwise_schema VALUES (3)",
            "version 3",
        ),
    ] {
        execute(database, sql);
        let before = state();
        assert_refused(Store::open(database), words);
        assert_refused(Store::open_or_create(database), words);
        assert_eq!(state(), before);
    }
}

fn an_edited_run_is_an_error_and_no_panic(database: &Database) {
    for (edit, words) in [
        ("UPDATE trials SET party = 2", "trials.party"),
        ("UPDATE trials SET outcome = 'flew'", "trials.outcome"),
        ("UPDATE terrains SET relief_rows = 2", "terrains.relief"),
        ("DELETE FROM sweep_values WHERE party = 1", "lacks some"),
    ] {
        let (mut store, run) = started(database, 2);
        store.append(&run, &[Trial { drives: None, ..trial(0) }]).unwrap();
        execute(database, edit);
        assert_refused(read(&mut store, &run), words);
        execute(database, "DELETE FROM runs");
    }
}

fn a_deleted_run_takes_no_trials_and_leaves_none_to_the_next(database: &Database) {
    let (mut store, run) = started(database, 2);
    store.append(&run, &[trial(0)]).unwrap();
    let as_a_shell_would = if database.path().is_some() { "PRAGMA foreign_keys = OFF;" } else { "" };
    execute(database, &format!("{as_a_shell_would} DELETE FROM runs"));
    let next = store.run_of(&Manifest { fingerprint: "cafe".into(), ..manifest(2) }).unwrap();
    assert_refused(store.append(&run, &[trial(1)]), "no longer");
    assert_eq!(store.count(&next).unwrap(), 0);
}

#[test]
fn a_file_that_is_no_database_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trips.csv");
    for content in ["\n".to_owned(), "a,b\n".to_owned(), "1,2\n".repeat(5000)] {
        fs::write(&path, &content).unwrap();
        assert_refused(Store::open_or_create(&Database::file(&path)), "not an SQLite database");
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
    }
    assert_refused(Store::open_or_create(&Database::file(folder.path())), "is a folder");
    assert_refused(
        Store::open_or_create(&Database::file(folder.path().join("a/b.db"))),
        "folder does not exist",
    );
    assert_refused(Store::open(&Database::file(folder.path().join("b.db"))), "no such database");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_locked_file_is_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::file(folder.path().join("a.db"));
    let (store, run) = started(&database, 2);
    let (sender, waits) = mpsc::channel();
    let mut store = store.on_wait(move |error| sender.send(error.to_string()).unwrap());
    let mut other = connection(&database);
    assert!(other.execute("BEGIN EXCLUSIVE").is_ok());
    thread::scope(|scope| {
        scope.spawn(|| store.append(&run, &[trial(0)]).unwrap());
        assert!(waits.recv().unwrap().contains("locked"));
        drop(other);
    });
    assert_eq!(store.count(&run).unwrap(), 1);
}

#[test]
fn a_server_that_never_greets_is_given_up_on() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://ann@{}/db?connect_timeout=1&sslmode=disable", silent.local_addr().unwrap());
    assert_refused(Store::open(&url.parse().unwrap()), "did not answer within 1 s");
}
