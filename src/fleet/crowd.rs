//! A seeded fleet around one trip, whose routes cross it and each other.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Fleet;
use crate::base::Budget;
use crate::terrain::{Block, GridCell};
use crate::{Agent, Cell, Error, Limits, NavMesh, Objective, Outcome, Position, Result, Trip};

/// How many trips in a row may fail before the area grows.
const PATIENCE: u32 = 40;
/// How many cells are drawn in search of one that is free.
const MOST_DRAWS: u32 = 400;
/// A trial's search may expand this many cells for each of the area's.
const WORK_PER_CELL: u64 = 50;

impl Fleet {
    /// A fleet of `count` robots of the agent's profile. The first goes between `ends`, with their headings. The
    /// others have ends of their own near those, and can each make their trip alone.
    ///
    /// # Errors
    /// If an end is not on ground, the robot is wider than a cell, or too few such trips are found.
    pub fn crowd(
        agent: &mut Agent,
        (ends, headings_deg): (&[Position; 2], [Option<f64>; 2]),
        count: usize,
        seed: u64,
        limits: &Limits,
    ) -> Result<Self> {
        let mesh = agent.mesh().clone();
        let (terrain, grid) = (mesh.terrain(), &mesh.terrain().grid);
        let first = [terrain.locate_as("the start", &ends[0])?, terrain.locate_as("the goal", &ends[1])?];
        // A robot that is too wide is refused before any search.
        Self::new(terrain).check_width(&name(0), mesh.robot())?;

        let [from, to] = first.map(|cell| grid.grid_cell(cell));
        let middle = Block::of(GridCell::new(from.col.midpoint(to.col), from.row.midpoint(to.row)));
        let span = from.col.abs_diff(to.col).max(from.row.abs_diff(to.row));
        let mut reach = (span / 2 + 2).max(2 * count.isqrt() as u32);
        let (mut dice, mut budget) = (ChaCha8Rng::seed_from_u64(seed), Budget::new(limits));
        let (mut trips, mut taken, mut failures) = (vec![first], BTreeSet::from(first), 0);
        while trips.len() < count {
            budget.look().map_err(|_| too_many(count, trips.len(), "in the time allowed"))?;
            let area = middle.grown([reach; 2], grid);
            let cells = area.cols.len() as u64 * area.rows.len() as u64;
            let limits = budget.limits_left().work(WORK_PER_CELL * cells);
            if let Some([start, goal]) = draw_trip(&mesh, &area, &taken, &mut dice)
                && agent.plan(&Trip::new(start, goal).objective(Objective::Time).limits(limits))?.outcome
                    == Outcome::Reached
            {
                trips.push([start, goal]);
                taken.extend([start, goal]);
                failures = 0;
            } else if failures < PATIENCE {
                failures += 1;
            } else if area == Block::whole(grid.cols, grid.rows) {
                return Err(too_many(count, trips.len(), "on this map"));
            } else {
                (reach, failures) = (reach * 2, 0);
            }
        }
        let add = |fleet: Self, (index, [start, goal]): (usize, [Cell; 2])| {
            let [from, to] = headings_deg.map(|deg| deg.filter(|_| index == 0));
            fleet.robot(name(index), mesh.robot(), start, goal).headings_deg(from, to)
        };
        Ok(trips.into_iter().enumerate().fold(Self::new(terrain).moves(mesh.moves()).seed(seed), add))
    }
}

fn name(index: usize) -> String {
    format!("robot-{}", index + 1)
}

/// Two free cells of an area. The second is of the whole of it, or as often of a part around the first, so that a
/// robot of short range finds a trip too.
fn draw_trip(
    mesh: &NavMesh,
    area: &Block,
    taken: &BTreeSet<Cell>,
    dice: &mut ChaCha8Rng,
) -> Option<[Cell; 2]> {
    let grid = &mesh.terrain().grid;
    let halvings = (dice.next_u32() % 8).saturating_sub(4);
    let mut draw = |area: &Block, other: Option<Cell>| {
        let mut within = |span: &std::ops::Range<u32>| span.start + dice.next_u32() % (span.end - span.start);
        (0..MOST_DRAWS)
            .map(|_| grid.cell(GridCell::new(within(&area.cols), within(&area.rows))))
            .find(|&cell| mesh.is_passable(cell) && !taken.contains(&cell) && Some(cell) != other)
    };
    let start = draw(area, None)?;
    let reach = (area.cols.len().max(area.rows.len()) as u32 >> halvings).max(2);
    let near = Block::of(grid.grid_cell(start)).grown([reach; 2], grid).overlap(area)?;
    Some([start, draw(&near, Some(start))?])
}

fn too_many(count: usize, found: usize, place: &str) -> Error {
    Error::input(format!("{count} robots are asked for, but trips were found for only {found} {place}"))
        .fix(format!("Ask for at most {found}, or choose a robot that can go further."))
}
