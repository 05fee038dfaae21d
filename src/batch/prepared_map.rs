//! One map, ready for its trials, and the making of their rows.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::network::{Named, NodeTrips};
use super::planner_pool::{Member, PlannerPool, Worker};
use super::trips::{Placed, TripList, sentence};
use super::under_test::UnderTest;
use super::{Driven, Drives, Map, Study, Totals, Trial};
use crate::base::available_bytes;
use crate::search::grid::memory::GridSearch;
use crate::search::index::SearchIndex;
use crate::{Cancel, Drive, Error, ErrorKind, Limits, NavMesh, Outcome, Position, Report, Result, Terrain};

/// The default limit on a trial's work, and what each cell or edge of the map adds to it.
const USUAL_WORK: u64 = 100_000_000;
const USUAL_WORK_A_CELL: u64 = 20;
/// What each thread takes for its searches, beside their labels.
const SEARCH_BYTES_A_CELL: u64 = 24;

pub(super) struct PreparedMap<'a> {
    study: &'a Study,
    terrain: usize,
    /// The number of its first trial.
    first: u64,
    scene: Arc<Scene>,
    stop: &'a Cancel,
}

/// All that is prepared for it.
pub(super) enum Scene {
    Terrain(Box<Ground>),
    Network(NodeTrips, Limits),
}

pub(super) struct Ground {
    trips: TripList,
    /// One for each of the parties' variants.
    meshes: Vec<NavMesh>,
    pool: Arc<PlannerPool>,
}

impl Ground {
    fn new(study: &Study, terrain: &Terrain, index: usize, limits: Limits, stop: &Cancel) -> Result<Self> {
        let (experiment, parties) = (&study.experiment, &study.parties);
        let trips = TripList::new(&experiment.trips, terrain, experiment.seed, index)?;
        let meshes = parties
            .variants
            .iter()
            .map(|robot| NavMesh::builder(terrain, robot).moves(experiment.moves).build());
        let meshes = meshes.take_while(|_| !stop.is_cancelled()).collect::<Result<Vec<_>>>()?;
        if stop.is_cancelled() {
            return Err(Error::input("the run was cancelled"));
        }
        let members = parties.list.iter().zip(&parties.variant_of).map(|(party, &mesh_id)| Member {
            mesh: meshes[mesh_id].clone(),
            algorithm: party.algorithm,
            is_ours: party.planner.is_none(),
        });
        let pool = Arc::new(PlannerPool::new(
            members.collect(),
            parties.options.clone(),
            limits,
            &trips,
            preparation_bytes(study, &meshes)?,
            experiment.cache.as_deref(),
        )?);
        Ok(Self { trips, meshes, pool })
    }
}

/// The most memory that a terrain's preparation may keep. It is an error if the threads' own searches do not fit.
fn preparation_bytes(study: &Study, meshes: &[NavMesh]) -> Result<usize> {
    let (grid, threads) = (&meshes[0].terrain().grid, rayon::current_num_threads() as u64);
    let own = |mesh: &NavMesh| {
        GridSearch::heading_bytes_per_cell(mesh) as u64
            + study.driver.as_ref().map_or(0, |_| Drive::bytes_per_cell(mesh, true))
    };
    let own = SEARCH_BYTES_A_CELL + meshes.iter().map(own).max().unwrap_or(0);
    grid.check_room(threads * own)
        .map_err(|error| error.fix("Use fewer threads, or a smaller part of the map."))?;
    let spare =
        available_bytes().map_or(u64::MAX, |all| all.saturating_sub(threads * own * grid.plane_len() as u64));
    // While it is made, a preparation takes up to twice what it keeps.
    let most =
        study.experiment.memory_limit_bytes.map_or(SearchIndex::BYTES, |limit| limit.min(SearchIndex::BYTES));
    Ok((spare / 2).min(most as u64) as usize)
}

impl Scene {
    pub fn new(study: &Study, index: usize, stop: &Cancel) -> Result<Self> {
        let (experiment, map) = (&study.experiment, study.map(index)?);
        let work = experiment.work_limit.unwrap_or(USUAL_WORK + USUAL_WORK_A_CELL * map.size());
        let limits = Limits::new().time(Duration::MAX).work(work).cancel(stop);
        let limits = experiment.memory_limit_bytes.into_iter().fold(limits, Limits::memory_bytes);
        Ok(match &map {
            Map::Terrain(terrain) => {
                Self::Terrain(Box::new(Ground::new(study, terrain, index, limits, stop)?))
            }
            Map::Network(network) => Self::Network(NodeTrips::new(experiment, network, index)?, limits),
        })
    }
}

impl<'a> PreparedMap<'a> {
    pub fn new(study: &'a Study, index: usize, first: u64, stop: &'a Cancel) -> Result<Self> {
        Ok(Self::of_scene(study, index, first, Arc::new(Scene::new(study, index, stop)?), stop))
    }

    pub fn of_scene(study: &'a Study, index: usize, first: u64, scene: Arc<Scene>, stop: &'a Cancel) -> Self {
        Self { study, terrain: index, first, scene, stop }
    }

    /// The trials with these numbers, in order; `None` if the run was stopped meanwhile, since a search
    /// may then have been cut short. `worker` is the thread's own on this stage, if it has one yet.
    pub fn trials(&self, worker: &mut Option<Worker>, numbers: Range<u64>) -> Result<Option<Vec<Trial>>> {
        let trials: Vec<Trial> = numbers.map(|number| self.unplanned(number)).collect();
        let wanted = trials[0].trip..trials[trials.len() - 1].trip + 1;
        match &*self.scene {
            Scene::Terrain(ground) => {
                let worker = worker.get_or_insert_with(|| Worker::new(&ground.pool));
                let plan = |trial: &mut _, placed: &_| self.on_ground(ground, worker, trial, placed);
                self.complete(trials, &ground.trips.get(wanted)?, plan)
            }
            Scene::Network(trips, limits) => self.complete(trials, &trips.get(wanted)?, |trial, named| {
                self.on_network(trips, limits, trial, named)
            }),
        }
    }

    /// Plans party by party, which keeps one mesh in the cache.
    fn complete<T>(
        &self,
        mut trials: Vec<Trial>,
        trips: &[T],
        mut plan: impl FnMut(&mut Trial, &T) -> Result<()>,
    ) -> Result<Option<Vec<Trial>>> {
        let (parties, first_trip) = (&self.study.manifest().parties, trials[0].trip);
        let scenarios = self.study.experiment.trips.scenarios();
        for offset in 0..parties.len().min(trials.len()) {
            for trial in trials[offset..].iter_mut().step_by(parties.len()) {
                match plan(trial, &trips[(trial.trip - first_trip) as usize]) {
                    // All else has been checked, so this is a negative cycle on this trip's way.
                    Err(error) if error.kind() == ErrorKind::Input => {
                        trial.reason = sentence(&error.unplaced().to_string());
                    }
                    planned => planned?,
                }
                if let Some(published) = scenarios.and_then(|scenarios| scenarios.published(trial.trip)) {
                    let applies = parties[trial.party].exemption.is_none();
                    trial.published_length = Some(published.length);
                    trial.matches_published = published.matches(trial).filter(|_| applies);
                }
                if self.stop.is_cancelled() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(trials))
    }

    fn on_ground(
        &self,
        ground: &Ground,
        worker: &mut Worker,
        trial: &mut Trial,
        placed: &Placed,
    ) -> Result<()> {
        [trial.from, trial.to] = placed.shown;
        match &placed.ends {
            Err(reason) => trial.reason.clone_from(reason),
            &Ok(ends) => {
                let report = if let Some(planner) = self.under_test(trial.party) {
                    let mesh = &ground.meshes[self.study.parties.variant_of[trial.party]];
                    trial.span_m = Some(ground.trips.span_m(ends));
                    let Some(report) = planner.run(mesh, ends, trial)? else { return Ok(()) };
                    report
                } else if let Some(driver) = &self.study.driver {
                    let driven = timed(&mut trial.plan_ms, || worker.drive(trial.party, ends, driver))?;
                    trial.driven = Some(Driven {
                        replans: driven.replans,
                        turned_back: driven.turned_back_at.is_some(),
                        informed_outcome: driven.informed.outcome,
                        excess: driven.excess(),
                    });
                    driven.report
                } else {
                    timed(&mut trial.plan_ms, || worker.plan(trial.party, ends))?
                };
                trial.span_m = Some(ground.trips.span_m(ends));
                trial.weighted_cost = self.study.has_costs.then(|| report.route.effort().cost);
                trial.drives = self.drives(ground, trial, &report);
                fill(trial, report);
            }
        }
        Ok(())
    }

    fn under_test(&self, party: usize) -> Option<UnderTest<'_>> {
        let (experiment, manifest) = (&self.study.experiment, self.study.manifest());
        let name = manifest.parties[party].planner.as_ref()?;
        let named = experiment.planners.iter().find(|named| named.name == *name)?;
        Some(UnderTest { named, experiment, manifest, stop: self.stop })
    }

    fn on_network(&self, trips: &NodeTrips, limits: &Limits, trial: &mut Trial, named: &Named) -> Result<()> {
        trial.nodes = Some(named.names.clone());
        if let Some(reason) = &named.fault {
            trial.reason.clone_from(reason);
            return Ok(());
        }
        let parties = &self.study.parties;
        let trip = parties
            .options
            .trip(parties.list[trial.party].algorithm, named.names.clone().map(Position::Place));
        let report = timed(&mut trial.plan_ms, || trips.network.plan(&trip.limits(limits.clone())))?;
        trial.algorithm_used = Some(report.algorithm);
        trial.outcome = report.outcome;
        trial.proved = report.proved;
        trial.cause = report.cause;
        trial.weighted_cost = report.cost;
        trial.optimality_gap = report.optimality_gap;
        trial.expanded = report.expanded;
        if report.outcome != Outcome::Reached {
            trial.reason = report.reason;
        }
        Ok(())
    }

    fn drives(&self, ground: &Ground, trial: &Trial, report: &Report) -> Option<Drives> {
        let experiment = &self.study.experiment;
        let uncertainty = experiment.uncertainty.filter(|_| report.outcome == Outcome::Reached)?;
        let truths = uncertainty.truths(experiment.seed, trial.terrain, trial.trip);
        Some(truths.drive(
            &ground.meshes[self.study.parties.variant_of[trial.party]],
            &report.route,
            self.stop,
        ))
    }

    /// An invalid trial, with no ends and no reason yet.
    fn unplanned(&self, number: u64) -> Trial {
        let (place, parties) = (number - self.first, self.study.parties.list.len() as u64);
        Trial {
            number,
            terrain: self.terrain,
            trip: place / parties,
            party: (place % parties) as usize,
            ..Trial::blank()
        }
    }
}

fn timed<T>(ms: &mut f64, work: impl FnOnce() -> T) -> T {
    let (began, done) = (Instant::now(), work());
    *ms = began.elapsed().as_nanos() as f64 / 1e6;
    done
}

fn fill(trial: &mut Trial, report: Report) {
    let route = &report.route;
    trial.algorithm_used = report.algorithm;
    trial.outcome = report.outcome;
    trial.proved = report.proved;
    trial.cause = report.failure.map(|failure| failure.cause);
    trial.stopped_at = report.failure.map(|failure| route.path[failure.index].cell);
    trial.totals = Some(Totals {
        distance_m: route.distance_m,
        time_s: route.time_s,
        energy_wh: route.energy_wh,
        energy_upper_wh: route.energy_upper_wh,
        ascent_m: route.ascent_m,
        penalty: route.penalty,
        min_stamina_wh: Some(route.min_stamina_wh).filter(|wh| wh.is_finite()),
        stops: route.stops.len() as u32,
    });
    trial.optimality_gap = report.optimality_gap;
    trial.needs_capacity_wh = report.needs.capacity_wh;
    trial.expanded = report.expanded;
    if report.outcome != Outcome::Reached {
        trial.reason = report.reason;
    }
}
