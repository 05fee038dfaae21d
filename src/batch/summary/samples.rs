//! Made-up studies for tests.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Summary;
use crate::batch::{Drives, Input, Manifest, Party, Relief, TerrainNote, Totals, Trial};
use crate::{Algorithm, Cause, Cell, Objective, Outcome};

/// Each robot with each capacity, which is swept if there are several. Terrains are 3 km by 1.6 km.
pub(crate) fn manifest(robots: &[&str], capacities_wh: &[f64], terrains: usize, trips: u64) -> Manifest {
    let is_swept = capacities_wh.len() > 1;
    let party = |robot: &str, capacity_wh: f64| Party {
        robot: robot.to_owned(),
        algorithm: Algorithm::Auto,
        swept: if is_swept { vec![capacity_wh] } else { Vec::new() },
        capacity_wh: Some(capacity_wh),
        floor_wh: 0.0,
        exemption: None,
        planner: None,
    };
    let level =
        |at: u32| 32_000.0 + 30_000.0 * (f64::from(at % 50) / 6.0).sin() * (f64::from(at / 50) / 5.0).cos();
    let levels: Vec<u16> = (0..50 * 40).map(|at| level(at) as u16).collect();
    let terrain = |index| TerrainNote {
        name: format!("hills-{index}"),
        cols: 100,
        rows: 80,
        corner: Cell::new(0, 0),
        resample: 1,
        cell_size_m: [30.0, 20.0],
        trips,
        longest_span_m: 3000.0,
        relief: Relief {
            cols: 50,
            rows: 40,
            range_m: [100.0, 400.0],
            levels: levels.clone(),
            surfaces: Vec::new(),
        },
        axes: None,
    };
    Manifest {
        warnings: Vec::new(),
        name: "Sample".to_owned(),
        version: "1.2.3".to_owned(),
        fingerprint: "f1".repeat(32),
        seed: u64::MAX,
        objective: Objective::Energy,
        settings: vec![("moves".to_owned(), "8".to_owned())],
        inputs: vec![Input {
            role: "terrain".to_owned(),
            name: "hills.toml".to_owned(),
            sha256: "a0".repeat(32),
        }],
        terrains: (0..terrains).map(terrain).collect(),
        sweeps: if is_swept { vec!["stamina.capacity_wh".to_owned()] } else { Vec::new() },
        parties: robots.iter().flat_map(|robot| capacities_wh.iter().map(|&wh| party(robot, wh))).collect(),
        drives: 0,
        needs: true,
    }
}

/// A trial on a trip that takes this energy, for a robot with no reserve.
pub(crate) fn trial(manifest: &Manifest, number: u64, outcome: Outcome, energy_wh: f64) -> Trial {
    let (parties, trips) = (manifest.parties.len() as u64, manifest.terrains[0].trips);
    let (party, is_valid) = ((number % parties) as usize, outcome != Outcome::Invalid);
    let capacity_wh = manifest.parties[party].capacity_wh;
    Trial {
        number,
        terrain: (number / parties / trips) as usize,
        trip: number / parties % trips,
        party,
        from: Some([0, 0]),
        to: Some([99, 79]),
        span_m: is_valid.then_some(10.0 * energy_wh.abs()),
        nodes: None,
        algorithm_used: None,
        outcome,
        proved: matches!(outcome, Outcome::Reached | Outcome::Exhausted | Outcome::Blocked),
        cause: None,
        reason: String::new(),
        stopped_at: (is_valid && outcome != Outcome::Reached).then_some(Cell::new(70, 20)),
        totals: is_valid.then_some(Totals {
            distance_m: 12.0 * energy_wh.abs(),
            time_s: 15.0 * energy_wh.abs(),
            energy_wh,
            min_stamina_wh: capacity_wh.map(|full_wh| (full_wh - energy_wh).clamp(0.0, full_wh)),
            ..Totals::default()
        }),
        weighted_cost: None,
        published_length: None,
        matches_published: None,
        optimality_gap: None,
        needs_capacity_wh: (outcome == Outcome::Exhausted).then_some(energy_wh),
        drives: None,
        driven: None,
        expanded: 0,
        plan_ms: 0.0,
    }
}

/// All of an experiment's trials, with every outcome among them.
pub(crate) fn random_trials(manifest: &Manifest, seed: u64) -> Vec<Trial> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut energy_wh = 0.0;
    let trials = (0..manifest.trials()).map(|number| {
        let mut below = |limit: u32| random.next_u32() % limit;
        let party = number as usize % manifest.parties.len();
        if party == 0 {
            energy_wh = f64::from(below(280_000)) / 1e3;
        }
        let energy_wh = energy_wh * (1.0 + 0.01 * party as f64);
        let outcome = match below(200) {
            0..4 => Outcome::Blocked,
            4 => Outcome::Trapped,
            5 => Outcome::Undecided,
            6 => Outcome::Invalid,
            _ if Some(energy_wh) > manifest.parties[party].capacity_wh => Outcome::Exhausted,
            _ => Outcome::Reached,
        };
        let mut trial = trial(manifest, number, outcome, energy_wh);
        trial.stopped_at = trial.stopped_at.map(|_| Cell::new(below(50) + below(50), below(40) + below(40)));
        trial.drives = (outcome == Outcome::Reached && manifest.drives > 0).then(|| {
            let (cause, stopped) =
                ([Cause::Stamina, Cause::Climb][below(2) as usize], below(manifest.drives / 2));
            let stopped_by = (stopped > 0).then_some((cause, stopped)).into_iter().collect();
            Drives { survived: manifest.drives - stopped, stopped_by }
        });
        trial
    });
    trials.collect()
}

pub(crate) fn summary(manifest: &Manifest, trials: &[Trial]) -> Summary {
    let mut summary = Summary::new(manifest);
    for trial in trials {
        summary.add(trial);
    }
    summary
}
