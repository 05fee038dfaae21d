//! How the map is halved, again and again, and where each part's tables lie.
//!
//! The two halves of a region overlap in a *strip* as thick as the longest move, so every route from one
//! to the other steps on it. A region's *ring* is its cells that lie on the strips of larger regions.
//! Both leave out cells that have no move.

use std::ops::Range;

use super::area::Area;
use super::matrix::{LANES, padded};
use super::tile::{SIDE, TREE_WORDS};
use crate::terrain::{GridCell, Node};
use crate::{Moves, NavMesh};

pub(crate) struct Region {
    pub area: Area,
    pub ring: Vec<Node>,
    /// For each landmark in turn, the levels of the ring; empty for a small region.
    pub levels: Vec<u16>,
    /// Where its tables lie among all. Those of its halves come next, up to `end`.
    pub words: Range<usize>,
    pub end: usize,
    /// `None` for a tile.
    pub split: Option<Box<Split>>,
}

pub(crate) struct Split {
    pub strip_len: usize,
    pub halves: [Half; 2],
}

pub(super) struct Half {
    pub region: Region,
    /// Where the cells of its ring are in the ring, and in the strip, of the whole.
    pub in_ring: Shared,
    pub in_strip: Shared,
}

/// The cells that a half's ring shares with a list of the whole's, as a few runs.
pub(super) struct Shared(Vec<Run>);

struct Run {
    half: usize,
    whole: usize,
    len: usize,
}

/// The tables of a region with halves. Each has a column for every cell of the strip, and all costs
/// are of the best routes inside the region.
pub(crate) struct Tables<T> {
    /// A row for each cell of the ring: the costs from it, and those to it.
    pub from_ring: T,
    pub to_ring: T,
    /// A row for each cell of the strip: the costs from it, and those to it.
    pub from_strip: T,
    pub to_strip: T,
    /// A bit for each entry of `from_strip`: whether the second half alone has a better route than the first.
    pub second: T,
}

pub(crate) fn thickness(mesh: &NavMesh) -> u32 {
    if mesh.moves() == Moves::Sixteen { 2 } else { 1 }
}

/// The words in each of the [`Tables`].
pub(crate) fn table_lens(ring: usize, strip: usize) -> [usize; 5] {
    let width = padded(strip);
    [
        ring * width,
        ring * width,
        strip * width,
        strip * width,
        (strip * width).div_ceil(32).next_multiple_of(LANES),
    ]
}

impl Region {
    /// Halves an area down to tiles. Its tables start at the word `start`.
    pub fn new(mesh: &NavMesh, area: Area, start: usize) -> Self {
        let ring: Vec<Node> = area.bands(mesh).into_iter().flat_map(|band| band.nodes(mesh)).collect();
        let Some((halves, strip)) = area.halved(thickness(mesh)) else {
            let end = start + ring.len() * TREE_WORDS;
            return Self { area, ring, levels: Vec::new(), words: start..end, end, split: None };
        };
        let strip: Vec<Node> = strip.nodes(mesh).collect();
        let words = start..start + table_lens(ring.len(), strip.len()).iter().sum::<usize>();
        let mut end = words.end;
        let halves = halves.map(|area| {
            let region = Self::new(mesh, area, end);
            end = region.end;
            Half {
                in_ring: Shared::new(mesh, &region, &ring),
                in_strip: Shared::new(mesh, &region, &strip),
                region,
            }
        });
        Self {
            area,
            ring,
            levels: Vec::new(),
            words,
            end,
            split: Some(Box::new(Split { strip_len: strip.len(), halves })),
        }
    }

    /// Cuts its own words into tables.
    #[inline(always)]
    pub fn tables<T>(&self, split: &Split, words: T, cut: impl Fn(T, usize) -> (T, T)) -> Tables<T> {
        let lens = table_lens(self.ring.len(), split.strip_len);
        let (from_ring, words) = cut(words, lens[0]);
        let (to_ring, words) = cut(words, lens[1]);
        let (from_strip, words) = cut(words, lens[2]);
        let (to_strip, second) = cut(words, lens[3]);
        Tables { from_ring, to_ring, from_strip, to_strip, second }
    }
}

impl Shared {
    fn new(mesh: &NavMesh, half: &Region, nodes: &[Node]) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for (whole, node) in nodes.iter().enumerate() {
            match runs.last_mut() {
                Some(run)
                    if run.whole + run.len == whole && half.ring.get(run.half + run.len) == Some(node) =>
                {
                    run.len += 1
                }
                _ if half.area.contains(mesh.terrain().grid.grid_cell(*node)) => {
                    let half =
                        half.ring.iter().position(|own| own == node).expect("it is on the half's ring");
                    runs.push(Run { half, whole, len: 1 });
                }
                _ => {}
            }
        }
        Self(runs)
    }

    /// The place in the half's ring of a cell of the whole's list.
    #[inline(always)]
    pub fn in_half(&self, whole: usize) -> Option<usize> {
        let run = self.0.iter().find(|run| whole.wrapping_sub(run.whole) < run.len)?;
        Some(run.half + whole - run.whole)
    }

    /// Each shared cell's place in the half's ring and in the whole's list.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().flat_map(|run| (run.half..run.half + run.len).zip(run.whole..))
    }

    /// Lowers the costs of the whole's list to those of the half's ring.
    #[inline(always)]
    pub fn lower(&self, whole: &mut [u32], half: &[u32]) {
        for run in &self.0 {
            for (cost, &offered) in whole[run.whole..][..run.len].iter_mut().zip(&half[run.half..][..run.len])
            {
                *cost = offered.min(*cost);
            }
        }
    }
}

impl Area {
    pub fn whole(mesh: &NavMesh) -> Self {
        Self([0..mesh.terrain().cols(), 0..mesh.terrain().rows()])
    }

    pub fn contains(&self, cell: GridCell) -> bool {
        self.0[0].contains(&cell.col) && self.0[1].contains(&cell.row)
    }

    /// The area's halves and their strip, unless it fits a tile. Cuts fall where they leave whole tiles.
    pub(crate) fn halved(&self, thickness: u32) -> Option<([Self; 2], Self)> {
        let axis = usize::from(self.0[1].len() > self.0[0].len());
        let (Range { start, end }, step) = (self.0[axis].clone(), SIDE as u32 - thickness);
        let tiles = (end - start).saturating_sub(thickness).div_ceil(step);
        let cut = start + tiles / 2 * step;
        (tiles > 1).then(|| {
            (
                [self.with(axis, start..cut + thickness), self.with(axis, cut..end)],
                self.with(axis, cut..cut + thickness),
            )
        })
    }

    /// The bands along those of its sides that are not the map's edge. They do not overlap.
    pub(crate) fn bands(&self, mesh: &NavMesh) -> Vec<Self> {
        let (mut rest, mut bands, thickness) = (self.clone(), Vec::new(), thickness(mesh));
        for (axis, whole) in Self::whole(mesh).0.iter().enumerate() {
            let Range { start, end } = self.0[axis];
            let inner_start = if start > 0 { start + thickness } else { start };
            let inner_end = if end < whole.end { end - thickness } else { end };
            bands.extend([rest.with(axis, start..inner_start), rest.with(axis, inner_end..end)]);
            rest.0[axis] = inner_start..inner_end;
        }
        bands
    }

    fn with(&self, axis: usize, range: Range<u32>) -> Self {
        let mut area = self.clone();
        area.0[axis] = range;
        area
    }

    fn len(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    /// The area's cells that have a move, in order along its longer side.
    pub(crate) fn nodes(self, mesh: &NavMesh) -> impl Iterator<Item = Node> {
        let is_wide = self.0[0].len() > self.0[1].len();
        let [cols, rows] = self.0;
        let (along, across) = if is_wide { (cols, rows) } else { (rows, cols) };
        let cell = move |a, b| if is_wide { GridCell::new(a, b) } else { GridCell::new(b, a) };
        let cells = along.flat_map(move |a| across.clone().map(move |b| cell(a, b)));
        cells
            .map(|cell| mesh.terrain().grid.node(cell))
            .filter(|&node| mesh.exits(node) | mesh.entries(node) != 0)
    }

    /// About how many words it takes at most, and how many sums make its tables, those of its parts included.
    pub fn bill(&self, mesh: &NavMesh, landmarks: usize) -> (usize, f64) {
        let ring: usize = self.bands(mesh).iter().map(Self::len).sum();
        let Some((halves, strip)) = self.halved(thickness(mesh)) else {
            return (
                ring * (TREE_WORDS + 1),
                (ring * self.len()) as f64 * 16.0 * f64::from(mesh.moves().count().max(8)),
            );
        };
        let [first, second] = halves.map(|half| half.bill(mesh, landmarks));
        let words = table_lens(ring, strip.len()).iter().sum::<usize>() + ring * (1 + landmarks.div_ceil(2));
        (
            words + first.0 + second.0,
            strip.len() as f64 * ((ring + strip.len()) as f64).powi(2) + first.1 + second.1,
        )
    }
}
