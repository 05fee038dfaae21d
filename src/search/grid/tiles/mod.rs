//! Dijkstra and A* on a large map, a tile at a time and on all cores. Its plain twin is [`super::plain`].
//!
//! The queue holds tiles, as in the heap-cell method (Chacon and Vladimirsky, 2012). A *visit* prices a tile's moves,
//! and [sweeps](sweep) its rows until no label falls. Neighbouring tiles overlap by the longest move, so the labels that
//! fell on an *edge* are all that the next tile needs to hear of. Its key is the least of those, with A*'s estimate.
//! Any cheaper route passes an edge that still waits, so no route is left that costs less than the least key. Most tiles
//! are visited once or twice.
//!
//! Rows of tiles form [bands](band), each with a queue of its own. In a *round*, every band visits its tiles up to one
//! key, and then the bands exchange edges. Nothing in that depends on the number of threads.

mod band;
mod edge;
mod job;
mod moves;
mod read;
mod sweep;
#[cfg(test)]
mod tests;
mod tiling;

use super::halt::Halt;
use super::scale::Scale;
use super::vector_heuristic::VectorHeuristic;
use crate::base::Budget;
use crate::base::pages::prefer_huge;
use crate::base::parallel::{on_pool, share, threads};
use crate::search::index::landmarks::Landmarks;
use crate::search::{Query, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};
use band::Band;
use job::Job;
use moves::{Pricer, TileMoves};
use tiling::{Row, SIDE, Tiling};

pub(super) use tiling::FAR;

/// A round has about this share of the visits so far, within these bounds. A larger one goes further past the goal.
const ROUND_SHARE: usize = 16;
const ROUND_VISITS: [usize; 2] = [2, 512];
/// A search is shared between threads from this many visits on.
const SHARED_FROM: usize = 512;

/// With a weight, A* may go over the same ground again and again. Past this, one with none is sooner done.
const MOST_VISITS_A_TILE: usize = 2;

#[derive(Default)]
pub(crate) struct TileSearch {
    tiling: Tiling,
    /// Each band has a part, and fills it from its start. So a short search touches few pages.
    memory: Vec<u32>,
    bands: Vec<Band>,
    /// One for each thread.
    moves: Vec<TileMoves>,
}

/// How far a search has come.
struct Rounds<'a> {
    /// The goals that are still to be settled.
    goals: Option<&'a [Node]>,
    visits: usize,
    /// How far past the least key a round goes.
    window: u32,
}

impl TileSearch {
    /// The most memory that it takes for each cell.
    pub fn bytes_per_cell(mesh: &NavMesh, has_headings: bool) -> usize {
        let tiling = Tiling::new(mesh, has_headings);
        (tiling.tile_rows() * size_of::<Row>()).div_ceil(tiling.step * tiling.step)
    }

    /// Returns the shifted cost up to which Dijkstra's labels are final.
    pub fn run(
        &mut self,
        mesh: &NavMesh,
        query: &Query,
        scale: &Scale,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<f64, Halt> {
        match (self.attempt(mesh, query, scale, landmarks, budget), &query.aim) {
            (Err(Halt::Impatient), &Target::Towards { goal, .. }) => {
                let exact = Query { aim: Target::Towards { goal, weight: 1.0 }, ..query.clone() };
                self.attempt(mesh, &exact, scale, landmarks, budget)
            }
            (ended, _) => ended,
        }
    }

    fn attempt(
        &mut self,
        mesh: &NavMesh,
        query: &Query,
        scale: &Scale,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<f64, Halt> {
        let heuristic = match query.aim {
            Target::Towards { goal, weight } => {
                let bounds = landmarks.filter(|_| weight <= 1.0).map(|it| it.landmark_bounds(query, goal));
                let heuristic = VectorHeuristic::new(mesh, query, scale, goal, weight);
                Some(heuristic.with(bounds.unwrap_or_default()).with_a_turn(mesh, query, scale))
            }
            _ => None,
        };
        let tiling = Tiling::new(mesh, query.ends.is_some());
        let job = Job { mesh, query, scale, tiling, heuristic, pricer: Pricer::new(mesh, query, scale) };
        self.start(&job)?;
        let mut rounds = Rounds { goals: query.goals(), visits: 0, window: 1 << scale.fineness };
        if let Some(radius) = self.advance(&job, &mut rounds, SHARED_FROM, budget)? {
            return Ok(radius);
        }
        let radius = on_pool(|| self.advance(&job, &mut rounds, usize::MAX, budget))?;
        Ok(radius.expect("it has no limit on its visits"))
    }

    fn start(&mut self, job: &Job) -> Result<(), Halt> {
        let Job { mesh, query, tiling, .. } = *job;
        let words = (tiling.bands() * tiling.band_rows() + 1) * SIDE;
        if self.memory.len() < words {
            self.memory = Vec::new();
            let bytes = Self::bytes_per_cell(mesh, query.ends.is_some());
            mesh.terrain().grid.check_room(bytes as u64).map_err(|_| Halt::Stopped(Cause::MemoryLimit))?;
            self.memory = vec![0; words];
            prefer_huge(&mut self.memory);
        }
        self.tiling = tiling;
        self.bands.resize_with(tiling.bands(), Band::default);
        self.bands.iter_mut().zip(0..).for_each(|(band, index)| band.reset(&tiling, index));
        let (tile, _) = tiling.home(mesh.terrain().grid.grid_cell(query.source));
        let band = tiling.band_of(tile);
        let labels = rows_mut(&mut self.memory).chunks_mut(tiling.band_rows()).nth(band);
        self.bands[band].seed(job, labels.expect("each band has its part"), tile)
    }

    /// Runs rounds until the search ends, with its radius, or has made so many visits.
    fn advance(
        &mut self,
        job: &Job,
        rounds: &mut Rounds,
        most_visits: usize,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Halt> {
        let Job { mesh, query, scale, .. } = *job;
        while rounds.visits < most_visits {
            let least = self.bands.iter().filter_map(Band::least_key).min();
            let has_dear = || self.bands.iter().any(Band::has_dear_labels);
            let Some(least) = least.or_else(|| has_dear().then_some(scale.limit)) else {
                return Ok(Some(f64::INFINITY));
            };
            let floor = least.min(scale.limit - 1);
            if let Some(goals) = &mut rounds.goals {
                let settled = goals.iter().take_while(|&&goal| self.is_settled(job, goal, floor)).count();
                *goals = &goals[settled..];
                if goals.is_empty() || query.is_out_of_range(mesh, scale.least(floor)) {
                    return Ok(Some(f64::from(floor) * scale.unit));
                }
            }
            if least >= scale.limit {
                return Err(Halt::Overflow);
            }
            if matches!(query.aim, Target::Towards { weight, .. } if weight > 1.0)
                && rounds.visits
                    > SHARED_FROM + MOST_VISITS_A_TILE * self.bands.iter().map(Band::labelled).sum::<usize>()
            {
                return Err(Halt::Impatient);
            }
            let wanted = (rounds.visits / ROUND_SHARE).clamp(ROUND_VISITS[0], ROUND_VISITS[1]);
            let last_key = least.saturating_add(rounds.window);
            let [visits, cells] = self.round(job, last_key, wanted, rounds.visits >= SHARED_FROM);
            rounds.visits += visits;
            let change = (wanted as f64 / visits.max(1) as f64).clamp(0.5, 1.5);
            rounds.window = ((f64::from(rounds.window) * change) as u32).max(1 << (scale.fineness - 4));
            budget.spend(cells).map_err(Halt::Stopped)?;
        }
        Ok(None)
    }

    fn is_settled(&self, Job { mesh, query, scale, .. }: &Job, goal: Node, floor: u32) -> bool {
        let grid = &mesh.terrain().grid;
        if query.ends.is_none() {
            return self.cost(grid, goal).is_some_and(|cost| cost <= floor);
        }
        let arrival = |way| query.arrival(mesh, scale, (goal, way), |node| self.facing(grid, node, way));
        (goal == query.source || self.cost(grid, goal).is_some())
            && query.is_settled(mesh, goal, f64::from(floor) * scale.unit, arrival)
    }

    /// Visits tiles up to a key, but only so many in a band. Returns how many, and how many labels of cells fell.
    fn round(&mut self, job: &Job, last_key: u32, most_visits: usize, is_shared: bool) -> [usize; 2] {
        let parts = rows_mut(&mut self.memory).chunks_mut(job.tiling.band_rows());
        let is_due = |band: &Band| band.least_key().is_some_and(|key| key <= last_key);
        let mut due: Vec<_> =
            self.bands.iter_mut().zip(parts).filter(|it| is_due(it.0)).map(|it| (it, [0; 2])).collect();
        let threads = if is_shared { threads().min(due.len()) } else { 1 };
        self.moves.resize_with(self.moves.len().max(threads), TileMoves::default);
        share(due.iter_mut(), &mut self.moves[..threads], |moves, ((band, labels), counts)| {
            *counts = band.advance(job, labels, moves, last_key, most_visits);
        });
        let counts = due.iter().fold([0; 2], |sum, (_, own)| [sum[0] + own[0], sum[1] + own[1]]);
        for lower in 1..self.bands.len() {
            let [above, below] = self.bands.get_disjoint_mut([lower - 1, lower]).expect("they differ");
            Band::exchange(&job.tiling, above, below);
        }
        counts
    }
}

/// The part of some memory that starts on a cache line, as rows.
fn rows(memory: &[u32]) -> &[Row] {
    memory[unaligned(memory)..].as_chunks().0
}

fn rows_mut(memory: &mut [u32]) -> &mut [Row] {
    let skipped = unaligned(memory);
    memory[skipped..].as_chunks_mut().0
}

fn unaligned(memory: &[u32]) -> usize {
    memory.as_ptr().align_offset(size_of::<Row>()).min(SIDE)
}
