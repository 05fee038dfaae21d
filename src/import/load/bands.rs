//! Reads a block of a raster on all cores, a band of rows at a time.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::Result;
use crate::base::parallel::for_each_chunk;
use crate::import::raster::Samples;
use crate::import::terrain_options::Progress;
use crate::terrain::Block;

/// A band has at least about so many cells.
const LEAST_CELLS: usize = 1 << 18;

pub(super) struct Bands<'a> {
    pub samples: &'a dyn Samples,
    pub block: Block,
    pub progress: Option<&'a Progress>,
}

impl Bands<'_> {
    /// Calls `take(tally, out, col, run)` for each run of samples, whose first is in the block's column `col`.
    /// `out` has a row of `stride` for each `factor` rows of the block, and `take` gets the run's own.
    /// Returns each band's tally.
    pub fn read<T: Send, Tally: Default + Send>(
        &self,
        mut out: &mut [T],
        stride: usize,
        factor: u32,
        take: impl Fn(&mut Tally, &mut [T], usize, &mut [f64]) + Sync,
    ) -> Result<Vec<Tally>> {
        let mut bands = Vec::new();
        for rows in self.rows(factor) {
            let own = out
                .split_off_mut(..rows.len() / factor as usize * stride)
                .expect("it has room for the block");
            bands.push((Block { rows, ..self.block.clone() }, own, Ok(Tally::default())));
        }
        let cells = |block: &Block| block.cols.len() as u64 * block.rows.len() as u64;
        let (done, has_failed) = (AtomicU64::new(0), AtomicBool::new(false));
        let report = |more: u64| {
            if let Some(Progress(report)) = self.progress {
                report(done.fetch_add(more, Relaxed) + more, cells(&self.block));
            }
        };
        for_each_chunk(&mut bands, 1, |(): &mut (), _, band| {
            let [(block, out, result)] = band else { return };
            if has_failed.load(Relaxed) {
                return;
            }
            let (mut tally, mut counted, mut reported) = (Tally::default(), 0, 0);
            let read = self.samples.read(block, &mut |first, run| {
                let out = &mut out[((first.row - block.rows.start) / factor) as usize * stride..][..stride];
                take(&mut tally, out, (first.col - block.cols.start) as usize, run);
                // One band may be the whole map.
                counted += run.len() as u64;
                if counted - reported > 4 * LEAST_CELLS as u64 {
                    report(counted - std::mem::replace(&mut reported, counted));
                }
            });
            has_failed.fetch_or(read.is_err(), Relaxed);
            *result = read.map(|()| tally);
            report(cells(block) - reported);
        });
        bands.into_iter().map(|(.., result)| result).collect()
    }

    /// Bands end where the file's own do, as far as whole squares of `factor` allow.
    fn rows(&self, factor: u32) -> Vec<Range<u32>> {
        let Range { start: first, end: last } = self.block.rows;
        let (mut bands, mut start) = (Vec::new(), first);
        while start < last {
            // One of the file's bands that a square straddles is decoded twice, so then take several at once.
            let (mut end, mut taken) = (start, 0);
            while end < last
                && ((end - start) as usize * self.block.cols.len() < LEAST_CELLS
                    || (taken < 8 && (end - start) % factor != 0))
            {
                (end, taken) = (self.samples.band(end).end.clamp(end + 1, last), taken + 1);
            }
            end = start + (end - start).next_multiple_of(factor);
            bands.push(start..end);
            start = end;
        }
        bands
    }
}
