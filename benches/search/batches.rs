//! Whole studies, from checking the experiment to the last row, preparation included.

use std::process::Command;

use hillwise::batch::{Experiment, RowFile, Study, Summary, Trial};
use hillwise::{Agent, Atlas, Cell, Generator, Itinerary, NavMesh, Objective, Outcome, Robot, Terrain, Trip};
use rayon::ThreadPool;

use crate::peers::Peers;
use crate::stopwatch::{median, peak_bytes, race};
use crate::{disagreement, random_pairs};

const TRIPS: usize = 10_000;
/// How many of them the slower planners get.
const SAMPLE: usize = 200;
/// Set, to a number of trials, in the process whose memory is measured.
const CHILD: &str = "HILLWISE_BENCH_TRIALS";

pub fn report(terrain: &Terrain, robot: &Robot, one_thread: &ThreadPool) -> hillwise::Result<()> {
    println!("\nBatches");
    let mesh = NavMesh::builder(terrain, robot).build()?;
    let candidates: Vec<_> = random_pairs(terrain).take(2 * TRIPS).collect();
    let outcomes = run(terrain, robot, &candidates, 0).into_iter().map(|trial| trial.outcome);
    let trips = candidates.iter().zip(outcomes).filter(|&(_, outcome)| outcome == Outcome::Reached);
    let trips: Vec<_> = trips.map(|(&trip, _)| trip).take(TRIPS).collect();
    assert_eq!(trips.len(), TRIPS);
    random_trips(&mesh, &trips, &candidates[..TRIPS])?;
    one_thread.install(|| preparations(&mesh, &trips))?;
    one_start(&mesh, &trips)?;
    for trials in [100_000, 1_000_000] {
        let status = Command::new(std::env::current_exe().expect("it has a path"))
            .env(CHILD, trials.to_string())
            .status();
        assert!(status.is_ok_and(|status| status.success()));
    }
    Ok(())
}

pub fn run(terrain: &Terrain, robot: &Robot, trips: &[(Cell, Cell)], threads: usize) -> Vec<Trial> {
    let experiment = Experiment::new()
        .terrain("map", terrain)
        .robot(robot)
        .listed_trips(trips.iter().map(|&trip| <[Cell; 2]>::from(trip)));
    let (study, mut trials) = (Study::new(&experiment).expect("it is sound"), Vec::new());
    let keep = |trial| {
        trials.push(trial);
        Ok::<(), hillwise::Error>(())
    };
    study.run().threads(threads).for_each(keep).expect("it runs");
    trials
}

fn energy_wh(trial: &Trial) -> Option<f64> {
    trial.totals.filter(|_| trial.outcome == Outcome::Reached).map(|totals| totals.energy_wh)
}

fn random_trips(mesh: &NavMesh, trips: &[(Cell, Cell)], any: &[(Cell, Cell)]) -> hillwise::Result<()> {
    let (terrain, robot, peers) = (mesh.terrain(), mesh.robot(), Peers::new(mesh, Objective::Energy));
    let trials = run(terrain, robot, trips, 0);
    let capacity_wh = median(trials.iter().filter_map(energy_wh).collect());
    let weak = robot.to_builder().set("stamina.capacity_wh", capacity_wh).build()?;
    let (mut by_petgraph, mut by_weak) = (Vec::new(), Vec::new());
    let [petgraph, one, failing, two, blocked] = race(
        5,
        [
            &mut || {
                by_petgraph = trips[..SAMPLE].iter().map(|&trip| Some(peers.petgraph_astar(trip))).collect()
            },
            &mut || drop(run(terrain, robot, trips, 1)),
            &mut || by_weak = run(terrain, &weak, trips, 1),
            &mut || drop(run(terrain, robot, trips, 2)),
            &mut || drop(run(terrain, robot, any, 1)),
        ],
    );
    for (weak, trial) in by_weak.iter().zip(&trials) {
        let need_wh = energy_wh(trial).expect("it has a route");
        assert_eq!(weak.outcome == Outcome::Exhausted, need_wh > capacity_wh + 1e-9);
        assert!(
            weak.needs_capacity_wh
                .map_or(weak.outcome == Outcome::Reached, |wh| (1.0..1.001).contains(&(wh / need_wh)))
        );
    }
    let worst = disagreement(trials.iter().map(energy_wh), by_petgraph);
    let (each, petgraph) = (one / TRIPS as f64, petgraph / SAMPLE as f64);
    println!(
        "  {TRIPS} trips with a route: {each:.3} ms each; petgraph {petgraph:.1} ms ({:.0}×); costs within {worst:.0e}",
        petgraph / each
    );
    println!("  with a battery that fails half: {:.2} of the time", failing / one);
    println!("  with blocked trips left in: {:.2} of the time", blocked / one);
    println!("  on two threads: {:.2}× as fast", one / two);
    Ok(())
}

/// What each kind of preparation takes and gains. The memory that it may have decides the kind.
fn preparations(mesh: &NavMesh, trips: &[(Cell, Cell)]) -> hillwise::Result<()> {
    for (name, bytes) in [("nothing", 0), ("landmarks", 72 << 20), ("partition", 2 << 30)] {
        let builder = Atlas::builder(mesh).trips(trips).memory_bytes(bytes);
        let atlas = builder.clone().build()?;
        let mut agent = Agent::with_atlas(&atlas);
        let mut plan =
            || trips[..SAMPLE].iter().for_each(|&(from, to)| drop(agent.plan(&Trip::new(from, to))));
        let [preparing, planning] = race(3, [&mut || drop(builder.clone().build()), &mut plan]);
        let (mib, each) = (atlas.memory_bytes() >> 20, planning / SAMPLE as f64);
        println!("  {name:<10} prepared in {preparing:>4.0} ms and {mib:>3} MiB; then {each:.2} ms a trip");
    }
    Ok(())
}

/// The replays are timed as checks of the same routes.
fn one_start(mesh: &NavMesh, trips: &[(Cell, Cell)]) -> hillwise::Result<()> {
    let start = trips[0].0;
    let trips: Vec<_> = trips.iter().map(|&(_, goal)| (start, goal)).collect();
    let (mut agent, checker) =
        (Agent::with_atlas(&Atlas::builder(mesh).trips(&trips).build()?), Agent::new(mesh));
    let mut routes = Vec::new();
    for &(from, to) in &trips {
        routes.push(Itinerary::new(agent.plan(&Trip::new(from, to))?.route.path.iter().map(|at| at.cell)));
    }
    let mut trials = Vec::new();
    let [flood, study, replays] = race(
        5,
        [
            &mut || drop(agent.flood(start, Objective::Energy)),
            &mut || trials = run(mesh.terrain(), mesh.robot(), &trips, 1),
            &mut || routes.iter().for_each(|route| drop(checker.check(route))),
        ],
    );
    let [preparing] = race(5, [&mut || drop(Atlas::builder(mesh).trips(&trips).build())]);
    let costs = agent.flood(start, Objective::Energy)?;
    disagreement(trials.iter().map(energy_wh), trips.iter().map(|&(_, goal)| costs.cost(goal)));
    println!(
        "  one start, {TRIPS} goals: {study:.0} ms, of which preparing is {:.1} floods; checking the routes takes {replays:.0} ms",
        preparing / flood
    );
    Ok(())
}

pub fn child_trials() -> Option<u64> {
    std::env::var(CHILD).ok()?.parse().ok()
}

/// Does what `batch --out rows.csv` does, and prints the process's peak memory.
pub fn child(trials: u64) -> hillwise::Result<()> {
    let experiment =
        Experiment::new().generated("small", Generator::new(64, 64).seed(1)).robot(&Robot::bundled("spot")?);
    let (study, folder) = (
        Study::new(&experiment.random_trips(trials))?,
        tempfile::tempdir().expect("there is a temporary folder"),
    );
    let (mut summary, mut rows) =
        (Summary::new(study.manifest()), RowFile::create(folder.path().join("rows.csv"), study.manifest())?);
    let start = std::time::Instant::now();
    study.run().for_each(|trial| {
        summary.add(&trial);
        rows.write(&trial)
    })?;
    std::hint::black_box(summary.to_json());
    let memory = peak_bytes().map_or("measured only on Linux".to_owned(), |bytes| {
        format!("{:.1} MiB", bytes / f64::from(1 << 20))
    });
    println!(
        "  {trials} trials on 64 × 64 cells, on all cores: {:.1} s, peak memory {memory}",
        start.elapsed().as_secs_f64()
    );
    Ok(())
}
