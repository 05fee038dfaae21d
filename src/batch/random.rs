//! Random trips: even over all ordered pairs of different ground cells whose span is within a band.
//!
//! Each trip has a `ChaCha8` stream of its own, so any one can be drawn alone, and more trips only add to
//! the list. A pair is proposed evenly from a set that holds every wanted one, until one is wanted.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::base::units::distance;
use crate::terrain::{Grid, GridCell};
use crate::{Cell, Error, Result, Terrain};

/// A band that this many proposals all miss is too rare to draw from.
const MOST_TRIES: u32 = 200_000;

pub(super) struct Sampler {
    terrain: Terrain,
    span_m: [f64; 2],
    key: [u8; 32],
    proposal: Proposal,
}

enum Proposal {
    /// Each end that is not fixed is one of these cells.
    Cells([Option<Cell>; 2], CellSet),
    /// A shift within the band, then a start. It suits narrow bands and long ones.
    Shifts(Vec<Shifts>),
}

/// The shifts within the band that go so many rows one way and some columns one way.
struct Shifts {
    rows: i64,
    /// The fewest columns, signed, and how many more there may be.
    cols: i64,
    count: u64,
    /// How many proposals these and all earlier shifts make.
    total: u64,
}

/// Cells, of which the `n`th is found quickly.
struct CellSet {
    words: Vec<u64>,
    /// How many cells each word and all earlier ones hold.
    totals: Vec<u32>,
}

impl Sampler {
    /// At most one end is fixed. `seeds` are the experiment's, and the terrain's place in it.
    pub fn new(
        terrain: &Terrain,
        fixed: [Option<Cell>; 2],
        span_m: [f64; 2],
        seeds: [u64; 2],
    ) -> Result<Self> {
        let (grid, anchor) = (&terrain.grid, fixed[0].or(fixed[1]));
        let cells = CellSet::new(grid, |cell| {
            terrain.height_m(cell).is_some()
                && anchor.is_none_or(|anchor| in_band(grid, span_m, [anchor, cell]))
        });
        let shifts = shifts(grid, span_m);
        let shifted = shifts.last().map_or(0, |last| last.total);
        if shifted == 0 || cells.len() < 2 - u64::from(anchor.is_some()) {
            return Err(out_of_band(grid, span_m, "no"));
        }
        let is_narrow = anchor.is_none() && shifted < cells.len().pow(2);
        let proposal = if is_narrow { Proposal::Shifts(shifts) } else { Proposal::Cells(fixed, cells) };
        let mut key = *b"________________hillwise trips 1";
        key[..16].copy_from_slice(seeds.map(u64::to_le_bytes).as_flattened());
        Ok(Self { terrain: terrain.clone(), span_m, key, proposal })
    }

    pub fn draw(&self, trip: u64) -> Result<[Cell; 2]> {
        let (mut rng, grid) = (ChaCha8Rng::from_seed(self.key), &self.terrain.grid);
        rng.set_stream(trip);
        let is_wanted = |ends: &[Cell; 2]| {
            ends.iter().all(|&end| self.terrain.height_m(end).is_some()) && in_band(grid, self.span_m, *ends)
        };
        let mut proposals = (0..MOST_TRIES).filter_map(|_| self.propose(&mut rng));
        proposals.find(is_wanted).ok_or_else(|| out_of_band(grid, self.span_m, "few or no"))
    }

    /// `None` if the goal is off the map.
    fn propose(&self, rng: &mut ChaCha8Rng) -> Option<[Cell; 2]> {
        let grid = &self.terrain.grid;
        match &self.proposal {
            Proposal::Cells(fixed, cells) => {
                Some(fixed.map(|end| {
                    end.unwrap_or_else(|| grid.cell(grid.nth(cells.nth(below(rng, cells.len())))))
                }))
            }
            Proposal::Shifts(all) => {
                let pick = below(rng, all[all.len() - 1].total);
                let shifts = &all[all.partition_point(|shifts| shifts.total <= pick)];
                let further = below(rng, shifts.count) as i64;
                let cols = shifts.cols + if shifts.cols < 0 { -further } else { further };
                let mut start = |side: u32, shift: i64| below(rng, room(side, shift)) as i64 - shift.min(0);
                let from = [start(self.terrain.cols(), shifts.cols), start(self.terrain.rows(), shifts.rows)];
                let ends = [from, [from[0] + cols, from[1] + shifts.rows]];
                let ends @ [_, to] = ends.map(|[col, row]| GridCell::new(col as u32, row as u32));
                (to.col < grid.cols && to.row < grid.rows).then(|| ends.map(|end| grid.cell(end)))
            }
        }
    }
}

fn in_band(grid: &Grid, [low_m, high_m]: [f64; 2], [from, to]: [Cell; 2]) -> bool {
    from != to && (low_m..=high_m).contains(&grid.run_m(from, to))
}

/// How many starts along a side leave room for a shift.
fn room(side: u32, shift: i64) -> u64 {
    u64::from(side) - shift.unsigned_abs()
}

fn shifts(grid: &Grid, [low_m, high_m]: [f64; 2]) -> Vec<Shifts> {
    let (mut all, mut total) = (Vec::new(), 0);
    // The band's columns, from `first` up to but not including `end`, only draw in as the rows grow.
    let (mut first, mut end) = (grid.cols, grid.cols);
    for rows in 0..grid.rows {
        let runs_m = |cols: u32| grid.run_bounds_m([cols.into(), rows.into()]);
        while first > 0 && runs_m(first - 1)[1] >= low_m {
            first -= 1;
        }
        while end > 0 && runs_m(end - 1)[0] > high_m {
            end -= 1;
        }
        for (east, south) in [(1, 1), (-1, 1), (1, -1), (-1, -1)] {
            // No shift of 0 is counted twice, and none stays put.
            let least = first.max(u32::from(east < 0 || rows == 0));
            if least < end && (rows > 0 || south > 0) {
                let (cols, rows, count) =
                    (east * i64::from(least), south * i64::from(rows), u64::from(end - least));
                total += count * room(grid.cols, cols) * room(grid.rows, rows);
                all.push(Shifts { rows, cols, count, total });
            }
        }
    }
    all
}

fn out_of_band(grid: &Grid, [low_m, high_m]: [f64; 2], how_many: &str) -> Error {
    let across_m = grid.run_m(GridCell::new(0, 0), GridCell::new(grid.cols - 1, grid.rows - 1));
    let [east_m, north_m] = grid.cell_size_m;
    Error::input(format!("{how_many} trips between two ground cells span from {low_m} to {high_m} m")).fix(
        format!(
            "Widen the span: cells are {} apart, and the map is {} from corner to corner.",
            distance(east_m.min(north_m)),
            distance(across_m)
        ),
    )
}

/// An even draw from `0..bound`.
fn below(rng: &mut ChaCha8Rng, bound: u64) -> u64 {
    let fair = u64::MAX - u64::MAX % bound;
    loop {
        let word = rng.next_u64();
        if word < fair {
            return word % bound;
        }
    }
}

impl CellSet {
    fn new(grid: &Grid, holds: impl Fn(Cell) -> bool) -> Self {
        let mut words = vec![0_u64; (grid.cols as usize * grid.rows as usize).div_ceil(64)];
        grid.cells()
            .enumerate()
            .for_each(|(index, cell)| words[index / 64] |= u64::from(holds(cell)) << (index % 64));
        let totals = words.iter().scan(0, |total, word| {
            *total += word.count_ones();
            Some(*total)
        });
        Self { totals: totals.collect(), words }
    }

    fn len(&self) -> u64 {
        self.totals[self.totals.len() - 1].into()
    }

    /// The index in the grid of the set's cell number `n`.
    fn nth(&self, n: u64) -> usize {
        let at = self.totals.partition_point(|&total| u64::from(total) <= n);
        let before = u64::from(self.totals[at] - self.words[at].count_ones());
        let word = (before..n).fold(self.words[at], |word, _| word & (word - 1));
        64 * at + word.trailing_zeros() as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const ANY: [f64; 2] = [0.0, f64::INFINITY];

    fn holed(cols: u32, rows: u32, every: u32) -> Terrain {
        let height_m = |cell: Cell| if (cell.col + 2 * cell.row) % every == 1 { f64::NAN } else { 0.0 };
        Terrain::from_fn(cols, rows, [3.0, 4.0], height_m).unwrap()
    }

    #[test]
    fn every_pair_in_the_band_is_as_likely_and_no_other_comes() {
        let depot = Some(Cell::new(2, 0));
        for (every, fixed, span_m) in [
            (1, [None; 2], ANY),
            (3, [None; 2], ANY),
            (1, [None; 2], [4.0, 9.0]),
            (4, [None; 2], [5.0, 5.0]),
            (5, [None; 2], [12.0, 99.0]),
            (3, [depot, None], [0.0, 7.0]),
            (3, [None, depot], ANY),
        ] {
            let terrain = holed(5, 3, every);
            let ground = |end: Option<Cell>| {
                terrain.grid.cells().filter(move |&cell| end.is_none_or(|end| end == cell))
            };
            let pairs = ground(fixed[0]).flat_map(|from| ground(fixed[1]).map(move |to| [from, to]));
            let wanted = pairs.filter(|ends| ends.iter().all(|&end| terrain.height_m(end).is_some()));
            let mut counts: BTreeMap<_, u32> =
                wanted.filter(|&ends| in_band(&terrain.grid, span_m, ends)).map(|ends| (ends, 0)).collect();
            let sampler = Sampler::new(&terrain, fixed, span_m, [1, 0]).unwrap();
            for trip in 0..400 * counts.len() as u64 {
                *counts.get_mut(&sampler.draw(trip).unwrap()).unwrap() += 1;
            }
            assert!(counts.values().all(|count| (320..480).contains(count)), "{span_m:?}: {counts:?}");
        }
    }

    #[test]
    fn a_seed_gives_the_same_trips_in_every_release() {
        let first = |span_m, seeds| {
            let sampler = Sampler::new(&holed(300, 200, 7), [None; 2], span_m, seeds).unwrap();
            [0, 1].map(|trip| sampler.draw(trip).unwrap()).map(|[from, to]| format!("{from} {to}")).join("; ")
        };
        assert_eq!(
            [first(ANY, [0, 0]), first(ANY, [7, 0]), first(ANY, [7, 1]), first([50.0, 60.0], [7, 0])],
            [
                "170,172 195,38; 103,27 282,144",
                "14,85 78,52; 14,82 100,125",
                "56,169 47,74; 55,152 29,193",
                "260,170 241,172; 145,66 132,75"
            ]
        );
    }

    #[test]
    fn a_band_that_holds_no_trip_is_an_error() {
        let ends = |cell: Cell| if cell.col.is_multiple_of(49) { 0.0 } else { f64::NAN };
        let islands = Terrain::from_fn(50, 1, [1.0; 2], ends).unwrap();
        for (terrain, span_m) in [
            (holed(5, 3, 1), [15.0, 99.0]),
            (holed(5, 3, 1), [3.1, 3.9]),
            (holed(1, 1, 1), ANY),
            (islands, [1.0, 48.0]),
        ] {
            let drawn = Sampler::new(&terrain, [None; 2], span_m, [0, 0]).and_then(|sampler| sampler.draw(0));
            assert!(drawn.unwrap_err().to_string().contains("no trips between two ground cells"));
        }
    }
}
