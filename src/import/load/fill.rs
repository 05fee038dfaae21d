//! Reads samples straight into a terrain's plane of heights, so that no second copy of the map is held.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4};

use super::bands::Bands;
use super::scale::Scale;
use crate::Result;
use crate::base::dispatch;
use crate::import::raster::Dense;
use crate::terrain::{Grid, Heights};

const LANES: usize = 8;

/// The least and the greatest sample, and whether an `f32` would round any.
struct SampleRange {
    least: f64,
    most: f64,
    rounds: bool,
}

impl Default for SampleRange {
    fn default() -> Self {
        Self { least: f64::INFINITY, most: f64::NEG_INFINITY, rounds: false }
    }
}

impl SampleRange {
    /// Copies a run of samples into as many cells, eight at a time. Its plain twin is [`Heights::new`].
    #[inline(always)]
    fn copy<S: Simd>(&mut self, simd: S, run: &[f64], cells: &mut [f32]) {
        let ((vectors, rest), (outs, tail)) = (run.as_chunks::<LANES>(), cells.as_chunks_mut::<LANES>());
        let zero = f64x4::splat(simd, 0.0);
        let (mut least, mut most) = ([f64x4::splat(simd, self.least); 2], [f64x4::splat(simd, self.most); 2]);
        let mut rounds = zero.simd_gt(zero);
        for (vector, out) in vectors.iter().zip(outs) {
            let wide = [f64x4::from_slice(simd, &vector[..4]), f64x4::from_slice(simd, &vector[4..])];
            let narrow = simd.narrow_f64x4(wide[0], wide[1]);
            narrow.store_slice(out);
            let kept: [_; 2] = simd.widen_f32x8(narrow).into();
            for half in 0..2 {
                least[half] = wide[half].simd_lt(least[half]).select(wide[half], least[half]);
                most[half] = wide[half].simd_gt(most[half]).select(wide[half], most[half]);
                rounds |= (wide[half] - kept[half]).abs().simd_gt(zero);
            }
        }
        self.least = least[0].min(least[1]).reduce_min();
        self.most = most[0].max(most[1]).reduce_max();
        self.rounds |= rounds.any_true();
        for (&sample, cell) in rest.iter().zip(tail) {
            *cell = sample as f32;
            (self.least, self.most) = (self.least.min(sample), self.most.max(sample));
            self.rounds |= (sample - f64::from(*cell)).abs() > 0.0;
        }
    }
}

/// Heights are kept as offsets from a base, which is known only once all are read. So the plane first holds the
/// samples themselves. If it cannot hold them exactly, they are read again.
pub(super) fn heights(bands: &Bands, grid: &Grid, scale: Scale) -> Result<Heights> {
    let mut plane = grid.plane(f32::NAN)?;
    let (body, level) = (&mut plane[grid.body()], Level::new());
    let surveys = bands.read(body, grid.stride, 1, |survey: &mut SampleRange, row, col, run| {
        dispatch!(level, simd => survey.copy(simd, run, &mut row[col..col + run.len()]));
    })?;
    // Processors differ on whether −0 is less than 0, so it becomes 0.
    let least = surveys.iter().map(|survey| survey.least).fold(f64::INFINITY, f64::min) + 0.0;
    let most = surveys.iter().map(|survey| survey.most).fold(f64::NEG_INFINITY, f64::max) + 0.0;
    let [a, b] = [least, most].map(|sample| scale.height_m(sample));
    let range_m = if least > most { [least, most] } else { [a.min(b), a.max(b)] };
    let base_m = Heights::base_for(range_m)?;

    let offset_m = |sample: f64| (scale.height_m(sample) - base_m) as f32;
    let are_offsets = scale == Scale::METRES && base_m == 0.0;
    let is_read_again = !are_offsets && surveys.iter().any(|survey| survey.rounds);
    if is_read_again {
        bands.read(body, grid.stride, 1, |(): &mut (), row, col, run| {
            row[col..].iter_mut().zip(&*run).for_each(|(cell, &sample)| *cell = offset_m(sample));
        })?;
    }
    Ok(Heights::from_rows(grid, plane, base_m, range_m, &|row| match (
        is_read_again || are_offsets,
        scale == Scale::METRES,
    ) {
        (true, _) => {}
        (false, true) => rewrite(level, row, |sample| (sample - base_m) as f32),
        (false, false) => rewrite(level, row, offset_m),
    }))
}

fn rewrite(level: Level, cells: &mut [f32], new: impl Fn(f64) -> f32) {
    dispatch!(level, _ => for cell in cells {
        *cell = new((*cell).into());
    });
}

/// The mean sample of each of a resampled grid's cells; NaN unless all that it stands for have data.
pub(super) fn means(bands: &Bands, grid: &Grid) -> Result<Dense<f64>> {
    let (cols, factor) = (grid.cols as usize, grid.cut.factor as usize);
    // Each is a sum and a count, side by side.
    let mut samples = vec![0.0; 2 * cols * grid.rows as usize];
    bands.read(samples.as_chunks_mut::<2>().0, cols, grid.cut.factor, |(): &mut (), row, col, run| {
        let (first, rest) = run.split_at((factor - col % factor).min(run.len()));
        for ([sum, count], part) in
            row[col / factor..].iter_mut().zip([first].into_iter().chain(rest.chunks(factor)))
        {
            (*sum, *count) = (*sum + part.iter().sum::<f64>(), *count + part.len() as f64);
        }
    })?;
    let (cells, whole) = (samples.len() / 2, (factor * factor) as f64);
    for cell in 0..cells {
        samples[cell] = if samples[2 * cell + 1] < whole { f64::NAN } else { samples[2 * cell] / whole };
    }
    samples.truncate(cells);
    samples.shrink_to_fit();
    Ok(Dense { cols: grid.cols, samples })
}
