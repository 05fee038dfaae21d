//! Missions: the best order beside brute force, and sorties beside `PyVRP` on the same leg costs.

use std::io::Write;
use std::process::{Command, Stdio};

use hillwise::{
    Agent, Cell, Finish, Limits, NavMesh, Objective, Order, Outcome, Report, Resource, Result, Robot, Site,
    Terrain, Trip,
};

use super::stopwatch::race;

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/pyvrp_sorties.py");
/// Five minutes at 80 W, beside the rover's idle 40 W.
const WORK_WH: f64 = 10.0;
const SETS: usize = 3;

pub fn report(terrain: &Terrain, robot: &Robot) -> Result<()> {
    println!("\nMissions");
    let dock = Cell::new(terrain.cols() / 2, terrain.rows() / 2);
    let docked = terrain.clone().with_resource(Resource::charger(dock, None))?;
    let with = |wh: f64| {
        NavMesh::builder(&docked, &robot.to_builder().set("stamina.capacity_wh", wh).build()?).build()
    };
    let near = Agent::new(&with(1900.0)?).reach(dock, Finish::AtStart, &Limits::new())?;
    let mut cells = super::random_pairs(terrain).map(|pair| pair.0).filter(|&cell| near.contains(cell));
    let mut stations =
        |count: usize| [dock].into_iter().chain(cells.by_ref().take(count)).collect::<Vec<_>>();

    for (count, battery_wh) in [(4, 2000.0), (6, 2000.0), (8, 2000.0), (8, 3000.0), (8, 1e6)] {
        let (mut agent, mut worst, mut slowest) = (Agent::new(&with(battery_wh)?), 0.0_f64, 0.0_f64);
        for _ in 0..SETS {
            let stations = stations(count);
            let (report, floods) = timed(&mut agent, &stations)?;
            let mut rest: Vec<usize> = (1..=count).collect();
            let best = brute_force(&legs(&mut agent, &stations)?, battery_wh, (0, battery_wh), &mut rest);
            worst = worst.max(super::disagreement([Some(report.route.energy_wh)], [Some(best)]));
            slowest = slowest.max(floods);
        }
        println!(
            "  {count} sites, {battery_wh} Wh: brute force within {worst:.0e}, in at most {slowest:.1} floods"
        );
    }
    for battery_wh in [2000.0, 4000.0, 1e6] {
        let mut agent = Agent::new(&with(battery_wh)?);
        for _ in 0..SETS {
            let stations = stations(100);
            let (report, floods) = timed(&mut agent, &stations)?;
            let (ours, sorties) =
                (report.route.energy_wh, report.schedule().last().map_or(0, |it| it.sortie));
            let peer = pyvrp(&legs(&mut agent, &stations)?, battery_wh)
                .map_or("PyVRP is not installed".to_owned(), |wh| format!("{:.4} times PyVRP's", ours / wh));
            println!(
                "  100 sites, {battery_wh} Wh: {sorties} sorties, {ours:.0} Wh, {peer}, {:.3} times the bound, \
                 in {:.2} times the legs' floods",
                ours / report.lower_bound.expect("it has a bound"),
                floods / stations.len() as f64
            );
        }
    }
    Ok(())
}

/// The plan of a round from the first station, and its time in the mean of the stations' floods.
fn timed(agent: &mut Agent, stations: &[Cell]) -> Result<(Report, f64)> {
    let sites = stations[1..].iter().map(|&cell| Site::new(cell).dwell_s(300.0).work_w(80.0));
    let trip = sites.fold(Trip::new(stations[0], stations[0]).order(Order::Any).gap(0.0), Trip::visit);
    let (mut other, mut report) = (Agent::new(agent.mesh()), None);
    let mut flood = || stations.iter().for_each(|&from| drop(other.flood(from, Objective::Energy)));
    let [ours, floods] = race(1, [&mut || report = Some(agent.plan(&trip)), &mut flood]);
    let report = report.expect("it ran")?;
    assert_eq!(report.outcome, Outcome::Reached, "{}", report.reason);
    Ok((report, ours / floods * stations.len() as f64))
}

/// The watt-hours from each station to each other, with the work at the second.
fn legs(agent: &mut Agent, stations: &[Cell]) -> Result<Vec<Vec<f64>>> {
    let row = |&from: &Cell| {
        let costs = agent.flood(from, Objective::Energy)?;
        let work_wh = |to: Cell| if to == stations[0] || to == from { 0.0 } else { WORK_WH };
        Ok(stations.iter().map(|&to| costs.cost(to).expect("all can get home") + work_wh(to)).collect())
    };
    stations.iter().map(row).collect()
}

/// The least energy over every order of the `rest`, and every choice of when to go home and charge.
fn brute_force(legs: &[Vec<f64>], full_wh: f64, (here, has_wh): (usize, f64), rest: &mut [usize]) -> f64 {
    if has_wh < legs[here][0] {
        return f64::INFINITY;
    }
    let mut best = match (here, rest.is_empty()) {
        (_, true) => legs[here][0],
        (0, false) => f64::INFINITY,
        _ => legs[here][0] + brute_force(legs, full_wh, (0, full_wh), rest),
    };
    for next in 0..rest.len() {
        rest.swap(0, next);
        let (to, wh) = (rest[0], legs[here][rest[0]]);
        best = best.min(wh + brute_force(legs, full_wh, (to, has_wh - wh), &mut rest[1..]));
        rest.swap(0, next);
    }
    best
}

fn pyvrp(legs: &[Vec<f64>], battery_wh: f64) -> Option<f64> {
    let mut command = Command::new("python3");
    let mut peer = command.arg(PEER).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    write!(peer.stdin.take()?, "[{battery_wh}, {legs:?}]").ok()?;
    String::from_utf8(peer.wait_with_output().ok()?.stdout).ok()?.trim().parse().ok()
}
