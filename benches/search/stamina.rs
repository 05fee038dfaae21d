//! Planning under the stamina rule, timed in whole-map floods.

use hillwise::{
    Agent, Algorithm, Cell, Limits, NavMesh, Objective, Outcome, Report, Resource, Robot, Terrain, Trip,
};

use crate::stopwatch::{median, race};
use crate::{energies, random_pairs, trips_with_a_route};

/// Trips of each kind.
const TRIPS: usize = 21;

pub fn report(plain: &Terrain, robot: &Robot) -> hillwise::Result<()> {
    println!("\nStamina, in floods: median and worst");
    let mesh = NavMesh::builder(plain, robot).build()?;
    let chargers =
        with_resources(plain, "tujunga_chargers.toml", 20, |cell| Resource::charger(cell, Some(500.0)))?;
    let pickups = with_resources(plain, "tujunga_pickups.toml", 12, |cell| Resource::pickup(cell, 250.0))?;
    let agent = |terrain: &Terrain, capacity_wh: f64, regen: f64| {
        let robot =
            robot.to_builder().set("stamina.capacity_wh", capacity_wh).set("stamina.regen_efficiency", regen);
        Agent::new(
            &NavMesh::builder(terrain, &robot.build().expect("it is valid")).build().expect("it builds"),
        )
    };

    let (trips, mut free, mut limited) =
        (trips_with_a_route(&mesh), Agent::new(&mesh), agent(&chargers, 10_000.0, 0.0));
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let [with, without] = race(
        5,
        [&mut || ours = energies(&mut limited, &trips, 1.0), &mut || {
            theirs = energies(&mut free, &trips, 1.0)
        }],
    );
    assert_eq!(ours, theirs);
    println!("  the limit does not bind: {:.2} of the time of plain A*", with / without);

    let mut bench = Bench { unlimited: free, source: trips[0].0 };
    let stops = |least: usize| {
        move |report: &Report| report.outcome == Outcome::Reached && report.route.stops.len() >= least
    };
    let exhausted = |report: &Report| report.outcome == Outcome::Exhausted;
    let [energy, time] = [Objective::Energy, Objective::Time];
    bench.fixed(
        "least energy, 20 chargers, 600 Wh, 2+ stops",
        agent(&chargers, 600.0, 0.0),
        energy,
        stops(2),
    );
    bench.fixed("the same, regenerating 50%", agent(&chargers, 600.0, 0.5), energy, stops(2));
    bench.fixed("least energy, 12 pickups, 600 Wh, 1+ stops", agent(&pickups, 600.0, 0.0), energy, stops(1));
    bench.fixed(
        "least energy, 12 pickups, 1000 Wh, 1+ stops",
        agent(&pickups, 1000.0, 0.0),
        energy,
        stops(1),
    );
    for objective in [time, Objective::Distance] {
        // A battery halfway between what the leanest route takes and what the best one does.
        let cases: Vec<_> = trips
            .iter()
            .filter_map(|&(from, to)| {
                let trip = Trip::new(from, to).objective(objective);
                let [lean, best] = [trip.clone().objective(energy), trip.clone()]
                    .map(|trip| plan(&mut bench.unlimited, &trip).route.energy_wh);
                (best > 1.02 * lean).then(|| (agent(plain, lean.midpoint(best), 0.0), trip))
            })
            .take(TRIPS)
            .collect();
        let timings = cases.into_iter().map(|(mut agent, trip)| bench.time(&mut agent, &trip)).collect();
        print(&format!("least {objective}, no resources, the limit binds"), timings);
    }
    bench.fixed("least time, 20 chargers, 600 Wh, 1+ stops", agent(&chargers, 600.0, 0.0), time, stops(1));
    bench.fixed("exhausted, no resources, 600 Wh", agent(plain, 600.0, 0.0), energy, exhausted);
    bench.fixed("exhausted, 20 chargers, 300 Wh", agent(&chargers, 300.0, 0.0), energy, exhausted);
    bench.fixed("exhausted, 12 pickups, 600 Wh", agent(&pickups, 600.0, 0.0), energy, exhausted);
    Ok(())
}

fn with_resources(
    plain: &Terrain,
    file: &str,
    count: usize,
    resource: fn(Cell) -> Resource,
) -> hillwise::Result<Terrain> {
    match std::env::var_os("HILLWISE_CASES") {
        Some(folder) => Terrain::open(std::path::Path::new(&folder).join(file)),
        None => random_pairs(plain)
            .skip(1000)
            .take(count)
            .try_fold(plain.clone(), |terrain, (cell, _)| terrain.with_resource(resource(cell))),
    }
}

/// Labels may take 256 MiB here; a search that wanted more would show as a gap too wide, or as a panic.
fn plan(agent: &mut Agent, trip: &Trip) -> Report {
    let report = agent
        .plan(&trip.clone().limits(Limits::new().memory_bytes(256 << 20)))
        .expect("the ends are on ground");
    assert!(report.proved, "{}", report.reason);
    report
}

struct Bench {
    unlimited: Agent,
    source: Cell,
}

struct Timing {
    floods: f64,
    gap: f64,
}

impl Bench {
    /// Times the first random trips whose least-energy report is of the wanted kind.
    fn fixed(
        &mut self,
        name: &str,
        mut agent: Agent,
        objective: Objective,
        is_wanted: impl Fn(&Report) -> bool,
    ) {
        let trips = random_pairs(agent.mesh().terrain()).take(2000).map(|(from, to)| Trip::new(from, to));
        let trips: Vec<Trip> = trips.filter(|trip| is_wanted(&plan(&mut agent, trip))).take(TRIPS).collect();
        print(
            name,
            trips.into_iter().map(|trip| self.time(&mut agent, &trip.objective(objective))).collect(),
        );
    }

    /// Times a trip in turns with a flood, and checks that Dijkstra gives the same verdict.
    fn time(&mut self, agent: &mut Agent, trip: &Trip) -> Timing {
        let other = plan(agent, &trip.clone().algorithm(Algorithm::Dijkstra));
        let mut report = other.clone();
        let [ours, flood] = race(
            3,
            [&mut || report = plan(agent, trip), &mut || {
                drop(self.unlimited.flood(self.source, Objective::Energy))
            }],
        );
        assert_eq!(report.outcome, other.outcome);
        Timing { floods: ours / flood, gap: report.optimality_gap.unwrap_or(0.0) }
    }
}

fn print(name: &str, timings: Vec<Timing>) {
    let (floods, gaps): (Vec<f64>, Vec<f64>) =
        timings.into_iter().map(|timing| (timing.floods, timing.gap)).unzip();
    let worst = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
    if floods.is_empty() {
        return println!("  {name:<48} no such trip on this map");
    }
    println!(
        "  {name:<48}{:>6.1}{:>7.1}   {} trips, gap at most {:.2}%",
        median(floods.clone()),
        worst(&floods),
        floods.len(),
        100.0 * worst(&gaps)
    );
}
