//! What a heading in the state costs, and what a turning radius does.

use std::path::Path;

use hillwise::{Agent, Cell, NavMesh, Objective, Outcome, Robot, Terrain, Trip};

use crate::peers::Peers;
use crate::stopwatch::{race, row};
use crate::{FLOODS, QUERIES, batches, disagreement, energies, random_pairs, trips_with_a_route};

const RESISTANCE_M: f64 = 0.1;
const RATE_DPS: f64 = 45.0;
const TRIALS: usize = 2000;

/// Times a robot whose turns are free beside one whose turns cost, and one that may not turn everywhere either.
pub fn report(terrain: &Terrain, free: &Robot) -> hillwise::Result<()> {
    println!("\nTurning: free, with costs, and with costs and a side limit of 30°");
    let priced = free.to_builder().set("turn_resistance_m", RESISTANCE_M).set("turn_rate_dps", RATE_DPS);
    let robots = [free.clone(), priced.clone().build()?, priced.set("incline.side_deg", 30.0).build()?];
    let meshes =
        robots.each_ref().map(|robot| NavMesh::builder(terrain, robot).build().expect("it is sound"));
    let (trips, [mut a, mut b, mut c]) = (trips_with_a_route(&meshes[2]), meshes.each_ref().map(Agent::new));
    let print = |what: &str, count: usize, times: [f64; 3]| {
        let [free, priced, limited] = times.map(|time| time / count as f64);
        let (by_costs, by_limits) = (priced / free, limited / free);
        println!(
            "  {what:<16}{free:>8.2} ms {priced:>8.2} ms ({by_costs:.2}×) {limited:>8.2} ms ({by_limits:.2}×)"
        );
    };

    let flood = |agent: &mut Agent| {
        trips[..FLOODS].iter().for_each(|trip| drop(agent.flood(trip.0, Objective::Energy)))
    };
    print(
        "whole-map flood",
        FLOODS,
        race(5, [&mut || flood(&mut a), &mut || flood(&mut b), &mut || flood(&mut c)]),
    );
    let query = |agent: &mut Agent| drop(energies(agent, &trips, 1.0));
    print(
        "one A* query",
        QUERIES,
        race(3, [&mut || query(&mut a), &mut || query(&mut b), &mut || query(&mut c)]),
    );
    let many: Vec<_> = random_pairs(terrain).take(TRIALS).collect();
    let study = |robot: usize| drop(batches::run(terrain, &robots[robot], &many, 1));
    print("a batch's trial", TRIALS, race(1, [&mut || study(0), &mut || study(1), &mut || study(2)]));

    let peers = Peers::new(&meshes[0], Objective::Energy);
    // The rover's weight, efficiency and idle draw.
    let wh_per_radian = (50.0 * 9.80665 * RESISTANCE_M / 0.7 + 40.0 / RATE_DPS.to_radians()) / 3600.0;
    let (some, mut ours, mut theirs) = (&trips[..QUERIES / 4], Vec::new(), Vec::new());
    let times = race(
        1,
        [&mut || ours = energies(&mut b, some, 1.0), &mut || {
            theirs = some.iter().map(|&trip| peers.pathfinding_headed(trip, wh_per_radian)).collect()
        }],
    )
    .map(|time| time / some.len() as f64);
    let worst = disagreement(ours.into_iter().map(Some), theirs.into_iter().map(Some));
    row("with costs", times[0], &[("pathfinding", times[1])], worst);
    Ok(())
}

/// Times a robot with a turning radius beside the same robot turning on the spot.
pub fn cars(data: &Path, rover: &Robot) -> hillwise::Result<()> {
    let terrain = Terrain::open(data.join("dem/ames.tif"))?;
    println!("\nA turning radius, across dem/ames.tif");
    let spot = NavMesh::builder(&terrain, rover).build()?;
    let span = terrain.cols().min(terrain.rows()) / 2;
    let is_across =
        |&(from, to): &(Cell, Cell)| from.col.abs_diff(to.col).max(from.row.abs_diff(to.row)) > span;
    let trips: Vec<_> = trips_with_a_route(&spot).into_iter().filter(is_across).take(10).collect();
    let mut on_grid = Agent::new(&spot);
    for (radius_m, reverses) in [(2.0, false), (5.0, false), (5.0, true), (20.0, false)] {
        let car = rover.to_builder().set("turn_radius_m", radius_m);
        let car = if reverses { car.set("reverse_speed_mps", 0.5) } else { car };
        let (mut agent, mut reports) =
            (Agent::new(&NavMesh::builder(&terrain, &car.build()?).build()?), Vec::new());
        let mut plan = |&(from, to): &_| agent.plan(&Trip::new(from, to)).expect("the ends are on ground");
        let [grid, curved] = race(
            3,
            [&mut || drop(energies(&mut on_grid, &trips, 1.0)), &mut || {
                reports = trips.iter().map(&mut plan).collect()
            }],
        )
        .map(|time| time / trips.len() as f64);
        let reached = reports.iter().filter(|report| report.outcome == Outcome::Reached).count();
        let energy: f64 = reports.iter().map(|report| report.route.energy_wh).sum();
        let share = energy / energies(&mut on_grid, &trips, 1.0).iter().sum::<f64>();
        println!(
            "  {radius_m:>2} m, reversing {reverses:<5} {curved:>7.1} ms; on the grid {grid:.2} ms ({:.1}×); \
             {reached} of {} reached; {share:.3} of its energy",
            curved / grid,
            trips.len(),
        );
    }
    Ok(())
}
