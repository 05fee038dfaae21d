//! Decides which moves are allowed from every cell: eight cells at a time, in `f32`, on all cores.
//!
//! Its plain twin is [`Rules::move_violation`], which it calls for each move that is too near a limit
//! for `f32` to tell, so the two never disagree. A move and its reverse share their slopes, so only the
//! moves that head south or east are measured, and each gives two bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, u32x8};
use fearless_simd_macros::simd;

use crate::base::dispatch;
use crate::base::parallel::for_each_chunk;
use crate::model::{Direction, Rules};
use crate::terrain::{Grid, Node, PAD};
use crate::{LayerKind, Moves, Result};

/// Rows that one thread takes at a time; few enough for its scratch planes to stay in cache.
const BAND_ROWS: usize = 32;
const LANES: usize = 8;
/// Cells before and after a band's scratch planes, for reads two columns past a row's ends.
const MARGIN: usize = 2 * LANES;
/// Stands for "no limit", since infinity would make NaN.
const STEEPEST: f64 = 1e15;

/// The measured halves of the two groups of eight moves.
const MEASURED: [[Direction; 4]; 2] = [
    [Direction(7), Direction(5), Direction(6), Direction(4)],
    [Direction(8), Direction(9), Direction(10), Direction(11)],
];

/// A plane with a bit for each allowed move out of a cell, for moves `8 × group` onwards.
pub(super) fn exits(rules: &Rules, moves: Moves, group: usize, level: Level) -> Result<Vec<u8>> {
    let grid = &rules.terrain.grid;
    let mut plane = grid.plane(0)?;
    let band_len = BAND_ROWS * grid.stride;
    let wanted = (moves.bits() >> (8 * group)) as u8;
    for_each_chunk(&mut plane[grid.body()], band_len, |band: &mut Band, index, exits| {
        let start = grid.body().start + index * band_len;
        dispatch!(level, simd => {
            band.load(simd, rules, start..start + exits.len(), group + 1);
            band.measure(simd, rules, MEASURED[group], start + exits.len());
            band.gather(simd, grid, MEASURED[group], start, wanted, exits);
        });
    });
    Ok(plane)
}

/// Scratch planes for a run of nodes that starts at `first`.
#[derive(Default)]
struct Band {
    first: usize,
    /// NaN where the cell is not passable.
    heights: Vec<f32>,
    /// Rise per cell, east and south.
    gradients: [Vec<f32>; 2],
    /// Tangents of the limits on climb, descent and side slope; empty on a map of one surface.
    limits: [Vec<f32>; 3],
    /// For each measured move: its own bit, and the bit of its reverse, which belongs to its far end.
    measured: Vec<u32>,
    bytes: Vec<u8>,
}

impl Band {
    /// Fills the scratch planes for `nodes` and `reach` rows on each side.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, rules: &Rules, nodes: std::ops::Range<usize>, reach: usize) {
        let (terrain, stride) = (&rules.terrain, rules.terrain.grid.stride);
        let body = terrain.grid.body();
        let first = nodes.start.saturating_sub(reach * stride).max(body.start);
        let ground = first..(nodes.end + reach * stride).min(body.end);
        let len = 2 * MARGIN + nodes.end + reach * stride - first;
        self.first = first;

        self.heights.clear();
        self.heights.resize(MARGIN, f32::NAN);
        self.heights.extend_from_slice(&rules.heights().offsets_m[ground.clone()]);
        self.heights.resize(len, f32::NAN);
        for (plane, step) in self.gradients.iter_mut().zip([1, stride]) {
            plane.resize(len, 0.0);
            let around = &rules.heights().offsets_m[ground.start - step..ground.end + step];
            differences(simd, around, step, &mut plane[MARGIN..MARGIN + ground.len()]);
        }
        if let Some(surfaces) = &terrain.surfaces {
            let ids = &surfaces.ids[ground.clone()];
            for (kind, plane) in self.limits.iter_mut().enumerate() {
                let table = by_surface(rules, |surface_model| {
                    surface_model.incline.tangents[kind].min(STEEPEST) as f32
                });
                plane.resize(len, 0.0);
                plane[MARGIN..].iter_mut().zip(ids).for_each(|(limit, &id)| *limit = table[usize::from(id)]);
            }
            let table =
                by_surface(rules, |surface_model| if surface_model.passable { 0.0 } else { f32::NAN });
            self.heights[MARGIN..]
                .iter_mut()
                .zip(ids)
                .for_each(|(height, &id)| *height += table[usize::from(id)]);
        }
        if let Some(speeds) = terrain.layers.get(LayerKind::SpeedFactor).filter(|it| it.has_others) {
            for (height, &factor) in self.heights[MARGIN..].iter_mut().zip(&speeds.values[ground.clone()]) {
                *height = if factor > 0.0 { *height } else { f32::NAN };
            }
        }
        if let Some(standing) = &terrain.standing {
            for (height, bands) in self.heights[MARGIN..].iter_mut().zip(&standing[ground.clone()]) {
                *height = if bands & rules.body == 0 { *height } else { f32::NAN };
            }
        }
        for closed in rules.ledges.iter().chain(&rules.crowded) {
            for (height, node) in self.heights[MARGIN..].iter_mut().zip(ground.clone()) {
                *height = if closed[node] { f32::NAN } else { *height };
            }
        }
    }

    /// Judges four moves and their reverses from every node before `end`.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, rules: &Rules, directions: [Direction; 4], end: usize) {
        let mut measured = std::mem::take(&mut self.measured);
        measured.clear();
        measured.resize((end - self.first).next_multiple_of(LANES), 0);
        let grid = &rules.terrain.grid;
        let sizes = Sizes::new(grid, [self.first, end].map(|node| (node / grid.stride - PAD) as i64));
        for direction in directions {
            let direction_limits = DirectionLimits::new(rules, sizes, direction);
            let [cols, rows] = direction.shift();
            let sweep = match (cols.abs() + rows.abs(), rules.terrain.surfaces.is_some()) {
                (1, false) => sweep::<S, 1, false>,
                (2, false) => sweep::<S, 2, false>,
                (_, false) => sweep::<S, 3, false>,
                (1, true) => sweep::<S, 1, true>,
                (2, true) => sweep::<S, 2, true>,
                (_, true) => sweep::<S, 3, true>,
            };
            sweep(simd, self, rules, direction_limits, &mut measured);
        }
        self.bytes.clear();
        self.bytes.extend(measured.iter().map(|&bits| bits as u8));
        self.measured = measured;
    }

    /// Hands each reverse move's bit to the cell where that move starts.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        _: S,
        grid: &Grid,
        directions: [Direction; 4],
        start: usize,
        wanted: u8,
        exits: &mut [u8],
    ) {
        let at = start - self.first;
        for direction in directions {
            let [there, back] = [direction, direction.opposite()].map(|way| (1 << (way.0 % 8)) & wanted);
            let [cols, rows] = direction.shift();
            let offset = grid.offset(cols, rows) as usize;
            exits.iter_mut().zip(&self.bytes[at..]).for_each(|(exit, bits)| *exit |= bits & there);
            let skipped = offset.saturating_sub(at).min(exits.len());
            let ends = exits[skipped..].iter_mut();
            ends.zip(&self.bytes[at.saturating_sub(offset)..]).for_each(|(exit, bits)| *exit |= bits & back);
        }
    }
}

fn by_surface(rules: &Rules, value: impl Fn(&crate::robot::SurfaceModel) -> f32) -> [f32; 256] {
    std::array::from_fn(|id| rules.costs.by_surface.get(id).map_or(0.0, &value))
}

/// Central differences, one-sided beside a gap. `around` starts `step` before the first cell.
#[simd]
fn differences<S: Simd>(_: S, around: &[f32], step: usize, out: &mut [f32]) {
    for (((out, &behind), &here), &ahead) in
        out.iter_mut().zip(around).zip(&around[step..]).zip(&around[2 * step..])
    {
        let (low, high) =
            (if behind.is_nan() { here } else { behind }, if ahead.is_nan() { here } else { ahead });
        *out = (high - low) * if behind.is_nan() | ahead.is_nan() { 1.0 } else { 0.5 };
    }
}

/// One cell size for a whole band, and the most by which any row's differs from it, as a share.
#[derive(Clone, Copy)]
struct Sizes {
    size_m: [f64; 2],
    spread: f64,
}

impl Sizes {
    fn new(grid: &Grid, [first_row, end_row]: [i64; 2]) -> Self {
        let size_m = grid.size_at_m(first_row.midpoint(end_row) as f64);
        let shares = (first_row..end_row + 2).flat_map(|row| {
            let own_m = grid.size_at_m(row as f64);
            [0, 1].map(|axis| (own_m[axis] / size_m[axis] - 1.0).abs())
        });
        Self { size_m, spread: shares.fold(0.0, f64::max) }
    }
}

/// The constants of one direction.
#[derive(Clone, Copy)]
struct DirectionLimits {
    direction: Direction,
    /// Offsets of the far end; of the two cells beside the move's middle; and, for a knight's move, of
    /// the two cells that it does not touch but whose heights count under its steps' middles.
    offsets: [isize; 5],
    half_run_m: f32,
    /// Turn a sum of two gradients into the rise across half a step's run.
    across: [f32; 2],
    /// The limits, as rises, on a map of one surface.
    limits: [f32; 3],
    /// Bounds the error of any rise computed here.
    near_limit_m: f32,
}

impl DirectionLimits {
    /// The bits of the move and of its reverse, in their group's byte.
    #[inline(always)]
    fn bits(&self) -> [u32; 2] {
        [1 << (self.direction.0 % 8), 1 << (self.direction.opposite().0 % 8)]
    }

    fn new(rules: &Rules, Sizes { size_m: [east_m, north_m], spread }: Sizes, direction: Direction) -> Self {
        let grid = &rules.terrain.grid;
        let [cols, rows] = direction.shift();
        let [step_cols, step_rows] =
            [cols, rows].map(|count| f64::from(count) / if direction.is_knight() { 2.0 } else { 1.0 });
        let half_run_m = 0.5 * (step_cols * east_m).hypot(step_rows * north_m);
        let [near, far] =
            if direction.is_knight() { direction.knight_middles() } else { [[cols, 0], [0, rows]] };
        let beside = [[far[0] - near[0], far[1] - near[1]], [2 * near[0], 2 * near[1]]];
        let aspect = (east_m / north_m).max(north_m / east_m);
        Self {
            direction,
            offsets: [[cols, rows], near, far, beside[0], beside[1]].map(|[c, r]| grid.offset(c, r) as isize),
            half_run_m: half_run_m as f32,
            across: [
                (0.25 * step_rows * north_m / east_m) as f32,
                (-0.25 * step_cols * east_m / north_m) as f32,
            ],
            limits: std::array::from_fn(|kind| {
                (rules.costs.by_surface[0].incline.tangents[kind].min(STEEPEST) * half_run_m) as f32
            }),
            // Each rise is a few sums of neighbours' differences, each rounded to 6e-8 of its size. A small
            // spread changes a limit by as much, and a side slope by twice as much.
            near_limit_m: if spread > 0.1 {
                f32::INFINITY
            } else {
                ((4e-6 + 4.0 * spread) * rules.heights().max_rise_m * aspect) as f32
            },
        }
    }
}

/// A band's planes as seen from one of the cells that a move depends on.
struct View<'a> {
    heights: &'a [[f32; LANES]],
    gradients: [&'a [[f32; LANES]]; 2],
    limits: [&'a [[f32; LANES]]; 3],
}

impl<'a> View<'a> {
    /// Every plane is cut to `len` vectors, so that the loop over them needs no bounds checks.
    #[inline(always)]
    fn new<const SURFACES: bool>(band: &'a Band, offset: isize, len: usize) -> Self {
        let cut = |plane: &'a Vec<f32>| &plane[MARGIN.wrapping_add_signed(offset)..].as_chunks().0[..len];
        let ([east, south], [climb, descent, side]) = (&band.gradients, &band.limits);
        Self {
            heights: cut(&band.heights),
            gradients: [cut(east), cut(south)],
            limits: if SURFACES { [cut(climb), cut(descent), cut(side)] } else { [&[]; 3] },
        }
    }

    #[inline(always)]
    fn height<S: Simd>(&self, simd: S, at: usize) -> f32x8<S> {
        f32x8::load_array(simd, self.heights[at])
    }

    /// Half of the rise across half a step, from this cell's gradient.
    #[inline(always)]
    fn tilt<S: Simd>(&self, simd: S, direction_limits: &DirectionLimits, at: usize) -> f32x8<S> {
        let [east, south] = self.gradients;
        f32x8::load_array(simd, east[at]) * direction_limits.across[0]
            + f32x8::load_array(simd, south[at]) * direction_limits.across[1]
    }
}

/// How far a step over two cells is past its limits, there and back. All slopes are given as rises over
/// half of its run: its first half's, its second half's, and the one across it.
#[inline(always)]
fn excess<S: Simd, const SURFACES: bool>(
    direction_limits: &DirectionLimits,
    [a, b]: [&View; 2],
    at: usize,
    [first, second, tilt]: [f32x8<S>; 3],
) -> [f32x8<S>; 2] {
    let mut limits = [first; 3];
    for (kind, limit) in limits.iter_mut().enumerate() {
        *limit = if SURFACES {
            f32x8::load_array(first.simd, a.limits[kind][at]).min(b.limits[kind][at])
                * direction_limits.half_run_m
        } else {
            f32x8::splat(first.simd, direction_limits.limits[kind])
        };
    }
    let ([climb, descent, side], up, down) = (limits, first.max(second), -first.min(second));
    let side = tilt.abs() - side;
    [(up - climb).max(down - descent).max(side), (down - climb).max(up - descent).max(side)]
}

/// Judges one direction and its reverse. `SPAN` is the number of columns and rows that it crosses.
#[simd]
fn sweep<S: Simd, const SPAN: u8, const SURFACES: bool>(
    simd: S,
    band: &Band,
    rules: &Rules,
    direction_limits: DirectionLimits,
    measured: &mut [u32],
) {
    let measured = measured.as_chunks_mut::<LANES>().0;
    let view = |cell: usize| {
        View::new::<SURFACES>(
            band,
            if cell < [0, 1, 3, 5][usize::from(SPAN)] { direction_limits.offsets[cell] } else { 0 },
            measured.len(),
        )
    };
    let (start, end, near, far, beside_start, beside_end) =
        (view(5), view(0), view(1), view(2), view(3), view(4));
    let (zero, [there, back]) = (u32x8::splat(simd, 0), direction_limits.bits());

    for (at, bits) in measured.iter_mut().enumerate() {
        let here = start.height(simd, at);
        let rise = end.height(simd, at) - here;
        let (first_tilt, last_tilt) =
            (start.tilt(simd, &direction_limits, at), end.tilt(simd, &direction_limits, at));
        let (a, b) = (near.height(simd, at) - here, far.height(simd, at) - here);
        // `touched` is NaN if the move touches a cell that is not passable; `used`, if it needs such a height.
        let (touched, used, [forwards, backwards]) = if SPAN < 3 {
            let middle = if SPAN == 1 { rise * 0.5 } else { (a + b + rise) * 0.25 };
            let second = if SPAN == 1 { middle } else { rise - middle };
            (
                middle,
                middle,
                excess::<S, SURFACES>(
                    &direction_limits,
                    [&start, &end],
                    at,
                    [middle, second, first_tilt + last_tilt],
                ),
            )
        } else {
            let (middle, tilt) = (
                (a + b) * 0.5,
                (near.tilt(simd, &direction_limits, at) + far.tilt(simd, &direction_limits, at)) * 0.5,
            );
            let early = a * 0.375 + (beside_start.height(simd, at) - here + b) * 0.125;
            let late = (rise + b) * 0.375 + (beside_end.height(simd, at) - here + a) * 0.125;
            let first = excess::<S, SURFACES>(
                &direction_limits,
                [&start, &near],
                at,
                [early, middle - early, first_tilt + tilt],
            );
            let second = excess::<S, SURFACES>(
                &direction_limits,
                [&far, &end],
                at,
                [late - middle, rise - late, tilt + last_tilt],
            );
            (middle + rise, early + late, [first[0].max(second[0]), first[1].max(second[1])])
        };

        let open = !touched.is_nan();
        let new = forwards.simd_le(0.0).select(zero + there, zero)
            | backwards.simd_le(0.0).select(zero + back, zero);
        *bits = (open.select(new, zero) | u32x8::load_array(simd, *bits)).to_array();
        let near_limit = forwards.abs().min(backwards.abs()).simd_lt(direction_limits.near_limit_m);
        let unsure = open & if SPAN < 3 { near_limit } else { near_limit | used.is_nan() };
        if unsure.any_true() {
            settle(
                rules,
                direction_limits,
                Node((band.first + at * LANES) as u32),
                unsure.to_bitmask(),
                bits,
            );
        }
    }
}

/// Judges again, in `f64`, the moves from the cells whose bits are set in `unsure`.
#[cold]
fn settle(
    rules: &Rules,
    direction_limits: DirectionLimits,
    first: Node,
    unsure: u64,
    bits: &mut [u32; LANES],
) {
    let [there, back] = direction_limits.bits();
    for lane in (0..LANES).filter(|lane| unsure >> lane & 1 == 1) {
        let (start, end) =
            (first.offset(lane as i32), first.offset(lane as i32 + direction_limits.offsets[0] as i32));
        let allowed = |node, way| u32::from(rules.move_violation(node, way).is_none());
        bits[lane] &= !(there | back);
        bits[lane] |= (there * allowed(start, direction_limits.direction))
            | (back * allowed(end, direction_limits.direction.opposite()));
    }
}
