//! Hillwise's searches beside petgraph's and the `pathfinding` crate's, in one run, on one thread.
//!
//! `HILLWISE_DATA` names the folder that holds `dem/tujunga.png`; without it a generated map of the same
//! size stands in. `HILLWISE_CASES` names one with that map's chargers and pickups; without it they are
//! placed at random. Arguments pick sections by name. Every answer is checked, and a wrong one panics.

mod batches;
mod classic;
mod courier;
mod fleets;
mod growth;
mod layers;
mod losses;
mod missions;
mod peers;
mod replanning;
mod scaling;
mod smoothing;
mod stamina;
mod stopwatch;
mod turning;

use hillwise::{Agent, Cell, Generator, NavMesh, Objective, Outcome, Robot, Terrain, TerrainOptions, Trip};
use peers::Peers;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use stopwatch::{race, row};

const QUERIES: usize = 100;
const FLOODS: usize = 8;

fn main() -> hillwise::Result<()> {
    if scaling::is_child() {
        return scaling::child();
    }
    if let Some(trials) = batches::child_trials() {
        return batches::child(trials);
    }
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let wants = |section: &str| wanted.is_empty() || wanted.iter().any(|name| name == section);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let (terrain, robot) = (main_map()?, rover()?);
    if wants("plain") {
        println!("\nOne surface");
        one_thread.install(|| beside_peers(&terrain, &robot))?;
    }
    if wants("surfaces") {
        println!("\nPatches of sand and road");
        one_thread.install(|| beside_peers(&patched(&terrain)?, &robot))?;
    }
    if wants("layers") {
        one_thread.install(|| layers::report(&terrain, &robot))?;
    }
    if wants("losses") {
        let turning = robot.to_builder().set("turn_resistance_m", 0.1).set("turn_rate_dps", 45.0).build()?;
        one_thread.install(|| {
            losses::report("one surface", &terrain, &robot)?;
            losses::report("patches of sand and road", &patched(&terrain)?, &robot)?;
            losses::report("turns that cost", &terrain, &turning)
        })?;
    }
    if wants("turning") {
        one_thread.install(|| turning::report(&terrain, &robot))?;
    }
    if let Some(data) = std::env::var_os("HILLWISE_DATA").filter(|_| wants("cars")) {
        one_thread.install(|| turning::cars(data.as_ref(), &robot))?;
    }
    if wants("weights") {
        weights(&NavMesh::builder(&terrain, &robot).build()?);
    }
    if wants("smoothing") {
        smoothing::report(&NavMesh::builder(&terrain, &robot).build()?);
    }
    if wants("stamina") {
        one_thread.install(|| stamina::report(&terrain, &robot))?;
    }
    if wants("missions") {
        one_thread.install(|| missions::report(&terrain, &robot))?;
    }
    if wants("replanning") {
        one_thread.install(|| replanning::report(&NavMesh::builder(&terrain, &robot).build()?))?;
    }
    if wants("batches") {
        batches::report(&terrain, &robot, &one_thread)?;
    }
    if wants("fleets") {
        one_thread.install(|| fleets::report(&terrain))?;
    }
    if wants("classic") {
        one_thread.install(classic::report)?;
    }
    if wants("courier") {
        courier::report()?;
    }
    if wants("growth") {
        growth::report(&one_thread)?;
    }
    if wants("scaling") {
        scaling::report(&robot)?;
    }
    Ok(())
}

fn main_map() -> hillwise::Result<Terrain> {
    let Some(folder) = std::env::var_os("HILLWISE_DATA") else {
        println!("HILLWISE_DATA is not set, so this is a generated map of 1197 × 643 cells");
        return Generator::new(1197, 643).seed(1).generate();
    };
    println!("dem/tujunga.png, least energy, 8 moves");
    let scale = TerrainOptions::new().cell_size_m([30.0; 2]).height_range_m([0.0, 3276.75]);
    Terrain::open_with(std::path::Path::new(&folder).join("dem/tujunga.png"), &scale)
}

fn patched(terrain: &Terrain) -> hillwise::Result<Terrain> {
    let patch = |cell: Cell| [0, 0, 1, 0, 2][(cell.col / 23 * 7 + cell.row / 17 * 3) as usize % 5];
    terrain.clone().with_surfaces(&["plain", "sand", "road"], patch)
}

/// A 50 kg rover whose battery never runs out. Its turns are free and always allowed, as they are for the peers.
fn rover() -> hillwise::Result<Robot> {
    let values = [
        ("mass_kg", 50.0),
        ("speed_mps", 1.0),
        ("rolling_resistance", 0.1),
        ("incline.climb_deg", 25.0),
        ("incline.descent_deg", 30.0),
        ("incline.side_deg", 90.0),
        ("stamina.capacity_wh", 1e6),
        ("stamina.idle_w", 40.0),
        ("stamina.drive_efficiency", 0.7),
        ("surfaces.sand.rolling_resistance", 0.35),
        ("surfaces.sand.speed_factor", 0.6),
        ("surfaces.road.rolling_resistance", 0.015),
        ("surfaces.road.speed_factor", 2.0),
    ];
    values.into_iter().fold(Robot::builder(), |robot, (key, value)| robot.set(key, value)).build()
}

/// Seeded pairs of cells, anywhere on the map.
fn random_pairs(terrain: &Terrain) -> impl Iterator<Item = (Cell, Cell)> + use<> {
    let (mut random, cols, rows) = (ChaCha8Rng::seed_from_u64(1), terrain.cols(), terrain.rows());
    let mut cell = move || Cell::new(random.next_u32() % cols, random.next_u32() % rows);
    std::iter::repeat_with(move || (cell(), cell()))
}

fn trips_with_a_route(mesh: &NavMesh) -> Vec<(Cell, Cell)> {
    let mut agent = Agent::new(mesh);
    let reached = |&(from, to): &_| {
        agent.plan(&Trip::new(from, to)).is_ok_and(|report| report.outcome == Outcome::Reached)
    };
    random_pairs(mesh.terrain()).filter(reached).take(QUERIES).collect()
}

fn energies(agent: &mut Agent, trips: &[(Cell, Cell)], weight: f64) -> Vec<f64> {
    let plan =
        |&(from, to): &_| agent.plan(&Trip::new(from, to).weight(weight)).expect("the ends are on ground");
    trips.iter().map(plan).map(|report| report.route.energy_wh + report.route.penalty).collect()
}

/// The largest relative difference, which must be tiny: too cheap is as wrong as too dear.
fn disagreement(
    ours: impl IntoIterator<Item = Option<f64>>,
    theirs: impl IntoIterator<Item = Option<f64>>,
) -> f64 {
    let differ = |pair| match pair {
        (Some::<f64>(a), Some::<f64>(b)) => (a - b).abs() / b.max(1.0),
        (None, None) => 0.0,
        _ => f64::INFINITY,
    };
    let worst = ours.into_iter().zip(theirs).map(differ).fold(0.0, f64::max);
    assert!(worst < 1e-4, "costs differ by {worst}");
    worst
}

fn beside_peers(terrain: &Terrain, robot: &Robot) -> hillwise::Result<()> {
    let mesh = NavMesh::builder(terrain, robot).build()?;
    let (peers, trips) = (Peers::new(&mesh, Objective::Energy), trips_with_a_route(&mesh));
    floods_beside(&peers, &mesh, &trips)?;
    queries_beside(&peers, &mesh, &trips);
    Ok(())
}

fn floods_beside(peers: &Peers, mesh: &NavMesh, trips: &[(Cell, Cell)]) -> hillwise::Result<()> {
    let (mut agent, terrain, robot) = (Agent::new(mesh), mesh.terrain(), mesh.robot());
    let cells =
        || (0..terrain.rows()).flat_map(|row| (0..terrain.cols()).map(move |col| Cell::new(col, row)));
    let (mut totals, mut worst) = ([0.0; 4], 0.0_f64);
    for &(source, _) in &trips[..FLOODS] {
        let (mut by_petgraph, mut by_pathfinding) = (None, None);
        let times = race(
            3,
            [
                &mut || drop(NavMesh::builder(terrain, robot).build()),
                &mut || drop(agent.flood(source, Objective::Energy)),
                &mut || by_petgraph = Some(peers.petgraph_flood(source)),
                &mut || by_pathfinding = Some(peers.pathfinding_flood(source)),
            ],
        );
        totals = std::array::from_fn(|rival| totals[rival] + times[rival]);
        let costs = agent.flood(source, Objective::Energy)?;
        let ours = || cells().map(|cell| costs.cost(cell));
        worst = worst.max(disagreement(ours(), cells().map(by_petgraph.expect("it ran"))));
        worst = worst.max(disagreement(ours(), cells().map(by_pathfinding.expect("it ran"))));
    }
    let [build, ours, petgraph, pathfinding] = totals.map(|total| total / FLOODS as f64);
    row("whole-map flood", ours, &[("petgraph", petgraph), ("pathfinding", pathfinding)], worst);
    println!("  {:<16}{build:>8.2} ms   {:.2} floods", "navmesh build", build / ours);

    Ok(())
}

fn queries_beside(peers: &Peers, mesh: &NavMesh, trips: &[(Cell, Cell)]) {
    let mut agent = Agent::new(mesh);
    let mut answers = [(); 3].map(|()| Vec::new());
    let [a, b, c] = &mut answers;
    let times = race(
        3,
        [
            &mut || *a = energies(&mut agent, trips, 1.0),
            &mut || *b = trips.iter().map(|&trip| peers.petgraph_astar(trip)).collect(),
            &mut || *c = trips.iter().map(|&trip| peers.pathfinding_astar(trip)).collect(),
        ],
    );
    let [ours, petgraph, pathfinding] = times.map(|total| total / trips.len() as f64);
    let [a, b, c] = answers.map(|costs| costs.into_iter().map(Some));
    let worst = disagreement(a.clone(), b).max(disagreement(a, c));
    row("one A* query", ours, &[("petgraph", petgraph), ("pathfinding", pathfinding)], worst);
}

fn weights(mesh: &NavMesh) {
    println!("\nWeighted A*");
    let (mut agent, trips) = (Agent::new(mesh), trips_with_a_route(mesh));
    for weight in [1.01, 1.05, 1.1, 1.2, 1.5, 2.0] {
        // One agent serves both, trip by trip: where its memory happens to lie matters as much as a small weight.
        let (agent, mut totals, mut worst) = (std::cell::RefCell::new(&mut agent), [0.0; 2], 0.0_f64);
        for &trip in &trips {
            let (mut found, mut best) = (0.0, 0.0);
            let energy = |weight| energies(&mut agent.borrow_mut(), &[trip], weight)[0];
            let times = race(3, [&mut || found = energy(weight), &mut || best = energy(1.0)]);
            (totals, worst) = ([totals[0] + times[0], totals[1] + times[1]], worst.max(found / best));
        }
        assert!(worst <= weight + 1e-5, "weight {weight} gave {worst} times the best");
        println!(
            "  weight {weight:<5} {:.2} of the time; at worst {worst:.3} times the best energy",
            totals[0] / totals[1]
        );
    }
}
