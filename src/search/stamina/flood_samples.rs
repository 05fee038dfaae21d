//! Floods from and to some stations, each kept for the part of the map that it covers, and the cells that pass a test
//! of them all.

use std::ops::Range;

use super::Problem;
use super::least_costs::Flood;
use crate::base::{Budget, parallel};
use crate::navmesh::Loads;
use crate::search::Field;
use crate::terrain::{Block, GridCell, Node};
use crate::{Cause, NavMesh};

/// Samples are judged in squares of this side, and in their halves only where the best and the worst bounds disagree.
const SQUARE: u32 = 64;
/// So many floods run between two looks at the memory.
const AT_ONCE: usize = 8;

/// The energy of a leg with the least payload and with the greatest.
pub(super) type Bounds = [f32; 2];

pub(super) struct FloodSamples {
    /// Only the middle cell of each square with this side is kept, where memory is short.
    pub side: u32,
    /// For each flood, one for each load; none if it did not run.
    floods: Vec<Vec<Samples>>,
}

/// Lower bounds on the energy. They are infinite outside a block, whose columns and rows count samples.
struct Samples {
    block: Block,
    least_wh: Vec<f32>,
}

impl Problem<'_> {
    /// `floods` come in pairs, from a station and to it. Also returns each one's bounds at the `stations`.
    pub(super) fn flood_samples(
        &mut self,
        loads: &Loads,
        floods: &[Option<Flood>],
        stations: &[Node],
    ) -> Result<(FloodSamples, Vec<Vec<Bounds>>), Cause> {
        let (grid, mut side) = (&self.mesh.terrain().grid, 1);
        'sides: while side <= grid.cols.min(grid.rows) {
            let (mut kept, mut between, mut bytes) = (Vec::new(), Vec::new(), 0);
            for some in floods.chunks(AT_ONCE) {
                let read = |_, field: &Field| {
                    let at_stations: Vec<_> =
                        stations.iter().map(|&it| below(field.least_at(it.into()))).collect();
                    (Samples::new(field, side), at_stations)
                };
                let wanted: Vec<Flood> = some.iter().flatten().copied().collect();
                let mut found = self.flood_each(loads, &wanted, None, read)?.into_iter();
                for flood in some {
                    let (samples, wh): (Vec<_>, Vec<_>) =
                        flood.and_then(|_| found.next()).unwrap_or_default().into_iter().unzip();
                    let at = |index: usize| {
                        [wh.first(), wh.last()].map(|wh| wh.map_or(f32::INFINITY, |wh| wh[index]))
                    };
                    between.push((0..stations.len()).map(at).collect());
                    bytes += samples.iter().map(|it| size_of_val(&it.least_wh[..])).sum::<usize>();
                    bytes += stations.len() * size_of::<Bounds>();
                    kept.push(samples);
                }
                // It goes by what all the floods will take at this rate.
                if self.budget.hold(bytes / kept.len() * floods.len()).is_err() {
                    side *= 2;
                    continue 'sides;
                }
            }
            return Ok((FloodSamples { side, floods: kept }, between));
        }
        Err(Cause::MemoryLimit)
    }
}

fn below(wh: f64) -> f32 {
    let near = wh as f32;
    (near - near.abs().min(f32::MAX) * f32::EPSILON).max(f32::MIN)
}

/// The samples among some columns or rows.
fn sampled(cells: &Range<u32>, side: u32) -> Range<u32> {
    let before = |cell: u32| cell.saturating_sub(side / 2).div_ceil(side);
    before(cells.start)..before(cells.end)
}

fn cell(GridCell { col, row }: GridCell, side: u32) -> GridCell {
    GridCell::new(col * side + side / 2, row * side + side / 2)
}

impl Samples {
    fn new(field: &Field, side: u32) -> Self {
        let (mesh, extent) = (&field.search.mesh, field.extent());
        let block = Block { cols: sampled(&extent.cols, side), rows: sampled(&extent.rows, side) };
        if side > 1 {
            let nodes = block.grid_cells().map(|sample| mesh.terrain().grid.node(cell(sample, side)));
            return Self { least_wh: nodes.map(|node| below(field.least_at(node.into()))).collect(), block };
        }
        let mut least_wh = vec![0.0; block.cols.len() * block.rows.len()];
        crate::base::pages::prefer_huge(&mut least_wh);
        field.read(&block, &mut least_wh, block.cols.len(), |node, shifted| {
            if shifted.is_finite() {
                below(field.at_least(shifted) + field.query.shift(mesh, node))
            } else {
                f32::INFINITY
            }
        });
        Self { block, least_wh }
    }

    /// The least bound in a block, and the greatest.
    fn extremes(&self, block: &Block) -> [f32; 2] {
        let Some(shared) = block.overlap(&self.block) else { return [f32::INFINITY; 2] };
        // Eight at a time, so that the loop can use vectors.
        let (mut least, mut most) =
            ([f32::INFINITY; 8], [if shared == *block { f32::MIN } else { f32::INFINITY }; 8]);
        let mut take = |run: &[f32]| {
            for ((least, most), &wh) in least.iter_mut().zip(&mut most).zip(run) {
                (*least, *most) =
                    (if wh < *least { wh } else { *least }, if wh > *most { wh } else { *most });
            }
        };
        for row in shared.rows {
            let first = (row - self.block.rows.start) as usize * self.block.cols.len();
            let run = &self.least_wh[first + (shared.cols.start - self.block.cols.start) as usize..]
                [..shared.cols.len()];
            let (eights, rest) = run.as_chunks::<8>();
            for run in eights {
                take(run);
            }
            take(rest);
        }
        [least.into_iter().fold(f32::INFINITY, f32::min), most.into_iter().fold(f32::MIN, f32::max)]
    }
}

impl FloodSamples {
    /// In order, the cells with room for a charger whose legs from and to each station pass a test. Shorter legs never
    /// fail it.
    pub fn passing(
        &self,
        mesh: &NavMesh,
        budget: &Budget,
        passes: &(dyn Fn(&[[Bounds; 2]]) -> bool + Sync),
    ) -> Result<Vec<Node>, Cause> {
        let (terrain, grid) = (mesh.terrain(), &mesh.terrain().grid);
        let [cols, rows] = [grid.cols, grid.rows].map(|count| sampled(&(0..count), self.side).end);
        let mut taken: Vec<Node> = terrain.resources().iter().map(|it| grid.node(it.cell)).collect();
        taken.sort_unstable();
        let is_free =
            |node: &Node| mesh.rules().obstacle(*node).is_none() && taken.binary_search(node).is_err();
        let bands = parallel::map(rows.div_ceil(SQUARE) as usize, |(): &mut (), band| {
            let span = |first: u32, end: u32| first..end.min(first + SQUARE);
            let (rows, mut budget) = (span(band as u32 * SQUARE, rows), budget.fork());
            let mut open: Vec<_> = (0..cols)
                .step_by(SQUARE as usize)
                .map(|col| Block { cols: span(col, cols), rows: rows.clone() })
                .collect();
            let mut runs = Vec::new();
            while let Some(block) = open.pop() {
                budget.look()?;
                let [best, worst] = self.extremes(&block);
                if !passes(&best) {
                    continue;
                }
                if best == worst || passes(&worst) {
                    runs.extend(block.rows.map(|row| (row, block.cols.start, block.cols.end)));
                } else {
                    open.extend(halves(block));
                }
            }
            runs.sort_unstable();
            let samples = runs
                .into_iter()
                .flat_map(|(row, first, end)| (first..end).map(move |col| GridCell::new(col, row)));
            Ok(samples.map(|sample| grid.node(cell(sample, self.side))).filter(is_free).collect())
        });
        Ok(bands.into_iter().collect::<Result<Vec<Vec<Node>>, Cause>>()?.concat())
    }

    /// For each station, the least bounds from it and to it in a block; and then the greatest.
    fn extremes(&self, block: &Block) -> [Vec<[Bounds; 2]>; 2] {
        let of_flood = |loads: &Vec<Samples>| {
            let light = loads.first().map_or([f32::INFINITY; 2], |samples| samples.extremes(block));
            [light, loads.get(1).map_or(light, |samples| samples.extremes(block))]
        };
        let of_station = |ways: &[Vec<Samples>; 2]| {
            let ways = ways.each_ref().map(of_flood);
            <(_, _)>::from([0, 1].map(|end| ways.map(|loads| loads.map(|extremes| extremes[end]))))
        };
        self.floods.as_chunks().0.iter().map(of_station).unzip::<_, _, Vec<_>, Vec<_>>().into()
    }
}

/// A block of more than one sample, cut across its longer side.
fn halves(Block { cols, rows }: Block) -> [Block; 2] {
    let cut = |span: &Range<u32>| {
        [span.start..span.start.midpoint(span.end), span.start.midpoint(span.end)..span.end]
    };
    if cols.len() > rows.len() {
        cut(&cols).map(|cols| Block { cols, rows: rows.clone() })
    } else {
        cut(&rows).map(|rows| Block { cols: cols.clone(), rows })
    }
}
