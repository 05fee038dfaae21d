//! Fleets on Moving AI's maps, and a mixed one on the hills. Each plan has passed the library's checker.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use hillwise::fleet::Fleet;
use hillwise::{Agent, Cell, Moves, NavMesh, Outcome, Robot, Terrain, Trip};

use crate::random_pairs;

pub fn report(hills: &Terrain) -> hillwise::Result<()> {
    println!("\nFleets");
    let names = ["husky", "jackal", "spot", "anymal"];
    let profiles: Vec<Robot> = names.into_iter().map(Robot::bundled).collect::<Result<_, _>>()?;
    // All cross one valley, in a square of 60 × 60 cells.
    let near = |cell: Cell| Cell::new(500 + cell.col % 60, 300 + cell.row % 60);
    run("hills, crossing", &drawn(hills, &profiles, 20, Moves::Eight, near)?)?;
    let large = |robot: &Robot| robot.to_builder().set("stamina.capacity_wh", 1e4).build();
    let profiles: Vec<Robot> = profiles.iter().map(large).collect::<Result<_, _>>()?;
    run("hills, anywhere", &drawn(hills, &profiles, 20, Moves::Eight, |cell| cell)?)?;

    let Some(folder) = std::env::var_os("HILLWISE_DATA") else {
        println!("  HILLWISE_DATA is not set, so Moving AI's maps are left out");
        return Ok(());
    };
    let (folder, point) = (Path::new(&folder).join("movingai"), [Robot::unlimited()]);
    let terrain = Terrain::open(folder.join("random-32-32-10.map"))?;
    let scenarios = folder.join("random-32-32-10-random-1.scen");
    for (count, moves) in [(100, Moves::Four), (400, Moves::Four), (400, Moves::Eight)] {
        run("random-32-32-10", &Fleet::open_moving_ai(&terrain, &scenarios, count, &point[0])?.moves(moves))?;
    }
    let berlin = Terrain::open(folder.join("Berlin_1_256.map"))?;
    for (moves, count) in
        [Moves::Four, Moves::Eight].into_iter().flat_map(|moves| [(moves, 100), (moves, 1000)])
    {
        run("Berlin_1_256", &drawn(&berlin, &point, count, moves, |cell| cell)?)?;
    }
    Ok(())
}

/// Robots of each profile in turn, on random trips that each can make alone.
fn drawn(
    terrain: &Terrain,
    profiles: &[Robot],
    count: usize,
    moves: Moves,
    place: fn(Cell) -> Cell,
) -> hillwise::Result<Fleet> {
    let agent = |robot| Ok(Agent::new(&NavMesh::builder(terrain, robot).moves(moves).build()?));
    let mut agents: Vec<Agent> = profiles.iter().map(agent).collect::<hillwise::Result<_>>()?;
    let (mut fleet, mut taken, mut pairs) =
        (Fleet::new(terrain).moves(moves), HashSet::new(), random_pairs(terrain));
    for robot in 0..count {
        let kind = robot % profiles.len();
        let suits = |&(from, to): &(Cell, Cell)| {
            !taken.contains(&from)
                && !taken.contains(&to)
                && agents[kind]
                    .plan(&Trip::new(from, to))
                    .is_ok_and(|report| report.outcome == Outcome::Reached)
        };
        let (from, to) = pairs
            .by_ref()
            .map(|(from, to)| (place(from), place(to)))
            .find(suits)
            .expect("there is no end of pairs");
        taken.extend([from, to]);
        fleet = fleet.robot(robot.to_string(), &profiles[kind], from, to);
    }
    Ok(fleet)
}

fn run(name: &str, fleet: &Fleet) -> hillwise::Result<()> {
    let start = Instant::now();
    let report = fleet.plan()?;
    println!(
        "  {name:<16}{:>5} robots, {} moves: {} by {} in {:.2} s, at {:.3} times the lower bound",
        report.robots.len(),
        report.moves,
        report.outcome,
        report.method,
        start.elapsed().as_secs_f64(),
        report.sum_of_costs_s / report.lower_bound_s
    );
    Ok(())
}
