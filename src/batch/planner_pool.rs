//! All of a study's planning: what threads share on one terrain, and what each keeps for itself.
//!
//! A report may depend on the party, the trip and the whole experiment, but never on the thread, the
//! shard or the trials that came before.

use std::path::Path;
use std::sync::Arc;

use super::cache;
use super::driver::Driver;
use super::trial_options::TrialOptions;
use super::trips::TripList;
use crate::navmesh::Metric;
use crate::search::index::{Demand, SearchIndex, Tables, Uses};
use crate::{Agent, Algorithm, Cell, DriveReport, Error, Limits, NavMesh, Report, Result, Trip};

/// A party on one terrain.
pub(super) struct Member {
    pub mesh: NavMesh,
    pub algorithm: Algorithm,
    /// False for a planner under test, for which nothing is prepared.
    pub is_ours: bool,
}

/// The parties on one terrain, shared by all threads.
pub(super) struct PlannerPool {
    /// Each with what was prepared for it.
    members: Vec<(Member, Option<Arc<SearchIndex>>)>,
    options: TrialOptions,
    limits: Limits,
}

/// One thread's planner on one terrain.
pub(super) struct Worker {
    pool: Arc<PlannerPool>,
    /// One agent serves every party, so a thread has one search's memory.
    agent: Agent,
}

/// Parties whose moves, and the costs of those, are the same: they may differ in their batteries, say.
struct PartyGroup {
    mesh: NavMesh,
    metric: Metric,
    uses: Uses,
}

impl PlannerPool {
    /// Prepares what repays itself on `trips`, which are all that the terrain has, in every shard.
    /// `members` are in the order of the parties. It keeps about `bytes` at most.
    pub fn new(
        members: Vec<Member>,
        options: TrialOptions,
        limits: Limits,
        trips: &TripList,
        mut bytes: usize,
        cache: Option<&Path>,
    ) -> Result<Self> {
        let mut groups = Vec::new();
        let group_of: Vec<Option<usize>> =
            members.iter().map(|member| PartyGroup::join(&mut groups, member, &options)).collect();
        let grid = &members[0].mesh.terrain().grid;
        let legs = |[from, to]: [Cell; 2]| {
            [[from, to], [to, from]].into_iter().take(1 + usize::from(options.trip.returns))
        };
        let demand = if groups.is_empty() {
            Demand::default()
        } else {
            let (sample, each) = trips.sample()?;
            Demand::of(grid, || sample.iter().copied().flat_map(legs)).times(each)
        };

        let (mut prepared, unlimited) = (Vec::new(), limits.clone().work(u64::MAX));
        for (waiting, group) in (0..groups.len()).rev().zip(groups) {
            // The groups that are still waiting keep enough for their landmarks, or else an even share.
            let kept =
                waiting * (bytes / (waiting + 1)).min(SearchIndex::MODEST_BYTES_PER_CELL * grid.plane_len());
            let recipe = demand.recipe(&group.mesh, &group.metric, group.uses, bytes - kept);
            let cancelled = |_| Error::input("the run was cancelled");
            let make = || Tables::new(&group.mesh, &group.metric, &recipe, &unlimited).map_err(cancelled);
            let tables = match cache.filter(|_| recipe.components) {
                Some(folder) => cache::tables(folder, (&group.mesh, &group.metric, &recipe), make)?,
                None => make()?,
            };
            let done = SearchIndex::with(tables, &group.mesh, group.metric, &recipe, &unlimited)
                .map_err(cancelled)?;
            bytes = bytes.saturating_sub(done.bytes());
            prepared.push(Arc::new(done));
        }
        let members = members
            .into_iter()
            .zip(group_of)
            .map(|(member, group)| (member, group.map(|group| Arc::clone(&prepared[group]))));
        Ok(Self { members: members.collect(), options, limits })
    }
}

impl PartyGroup {
    /// Adds a member to its group, and returns that group's place. One that can use nothing prepared has none.
    fn join(
        groups: &mut Vec<Self>,
        Member { mesh, algorithm, is_ours }: &Member,
        options: &TrialOptions,
    ) -> Option<usize> {
        let is_on_grid = mesh.robot().turn_radius_m == 0.0;
        let metric = Some(Metric::new(mesh, options.objective.prices()))
            .filter(|it| *is_ours && is_on_grid && !it.is_negative())?;
        let count: fn(&mut Uses) = match options.algorithm_on(mesh, *algorithm).ok()? {
            Algorithm::AStar if options.trip.heuristic.is_some() => return None,
            Algorithm::AStar if options.trip.weight <= 1.0 => |uses| uses.guided += 1,
            Algorithm::Dijkstra => |uses| uses.unguided += 1,
            Algorithm::AStar | Algorithm::JumpPoint | Algorithm::Junction => |uses| uses.weighted += 1,
            _ => return None,
        };
        let ground =
            |mesh: &NavMesh| mesh.rules().averaged.as_ref().map(|_| mesh.robot().footprint_m.to_bits());
        let is_alike = |group: &Self| {
            group.metric == metric
                && ground(&group.mesh) == ground(mesh)
                // Only one of the two may have had the stairs of rounded heights smoothed.
                && group.mesh.terrain().rounding.is_some() == mesh.terrain().rounding.is_some()
                && group.mesh.exit_planes() == mesh.exit_planes()
                && group.mesh.barred_planes() == mesh.barred_planes()
        };
        let place = groups.iter().position(is_alike).unwrap_or_else(|| {
            groups.push(Self { mesh: mesh.clone(), metric, uses: Uses::default() });
            groups.len() - 1
        });
        count(&mut groups[place].uses);
        Some(place)
    }
}

impl Worker {
    pub fn new(pool: &Arc<PlannerPool>) -> Self {
        Self { pool: Arc::clone(pool), agent: Agent::new(&pool.members[0].0.mesh) }
    }

    /// Plans from one ground cell to another.
    pub fn plan(&mut self, party: usize, ends: [Cell; 2]) -> Result<Report> {
        let trip = self.turn_to(party, ends);
        self.agent.plan(&if self.pool.options.needs { trip.asking_for_battery() } else { trip })
    }

    /// Drives from one ground cell to another.
    pub fn drive(&mut self, party: usize, ends: [Cell; 2], driver: &Driver) -> Result<DriveReport> {
        let trip = self.turn_to(party, ends);
        self.agent.drive(&driver.drive(trip))
    }

    /// Makes the agent a party's, and returns that party's trip.
    fn turn_to(&mut self, party: usize, ends: [Cell; 2]) -> Trip {
        let (pool, (member, prepared)) = (&*self.pool, &self.pool.members[party]);
        self.agent.switch(&member.mesh, prepared.as_ref());
        pool.options.trip(member.algorithm, ends).limits(pool.limits.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::{Experiment, Parties};
    use crate::{Heuristic, Robot, Terrain};

    /// The bytes prepared for each cell of a level field, with many trips to come.
    fn prepared(experiment: Experiment, algorithm: Algorithm, weight: f64) -> Option<usize> {
        let terrain = Terrain::from_heights(40, 40, [1.0; 2], &[0.0; 1600]).unwrap();
        let terrain = terrain.with_weight("plain", weight).unwrap();
        let experiment = experiment.random_trips(2000);
        let trips = TripList::new(&experiment.trips, &terrain, 0, 0).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
        let options = Parties::new(&experiment).unwrap().options;
        let pool = PlannerPool::new(
            vec![Member { mesh, algorithm, is_ours: true }],
            options,
            Limits::new(),
            &trips,
            SearchIndex::BYTES,
            None,
        )
        .unwrap();
        pool.members[0].1.as_ref().map(|prepared| prepared.bytes() / 1600)
    }

    #[test]
    fn only_what_a_party_can_use_is_prepared() {
        let plainly = |algorithm| prepared(Experiment::new(), algorithm, 1.0);
        let (landmarks, components) =
            (plainly(Algorithm::AStar).unwrap(), plainly(Algorithm::JumpPoint).unwrap());
        assert!(landmarks >= components + 16, "{landmarks} {components}");
        assert_eq!([Algorithm::Auto, Algorithm::Junction].map(plainly), [Some(components); 2]);
        assert_eq!(
            [Algorithm::BreadthFirst, Algorithm::DepthFirst, Algorithm::BellmanFord].map(plainly),
            [None; 3]
        );
        assert_eq!(prepared(Experiment::new().heuristic(Heuristic::Octile), Algorithm::Auto, 1.0), None);
        assert_eq!(prepared(Experiment::new(), Algorithm::Auto, -1.0), None);
    }
}
