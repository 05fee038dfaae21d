//! Samples that stand for no data: the one that is declared, and the usual ones that files do not declare.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use crate::base::dispatch;
use crate::import::raster::{Coding, Samples, Sink};
use crate::terrain::Block;
use crate::{Error, Result, Terrain, TerrainOptions};

/// Tools write the largest `f32`, or `f64`, to different numbers of digits.
const HUGE: f64 = 3.3e38;
/// The markers that files often do not declare. The last stands for any sample that is as huge.
const USUAL: [f64; 6] = [-32_768.0, -32_767.0, -9999.0, -99_999.0, -999_999.0, HUGE];
/// No cliff is this high.
const MOST_RISE_M: f64 = 9000.0;

/// Gives NaN in their place.
pub(super) struct Voids {
    inner: Box<dyn Samples>,
    /// As it is given, and as a file of `f32` holds it; and black, where colours hold heights.
    declared: [f64; 3],
    takes_usual: bool,
    /// Whether each of the usual markers was met.
    met: [AtomicBool; USUAL.len()],
}

impl Voids {
    pub fn new(
        inner: Box<dyn Samples>,
        coding: &Coding,
        options: &TerrainOptions,
        takes_usual: bool,
    ) -> Self {
        let declared = options.no_data.or(coding.no_data).unwrap_or(f64::NAN);
        let black = if options.encoding.is_some() && options.no_data.is_none() { 0.0 } else { f64::NAN };
        Self {
            inner,
            declared: [declared, (declared as f32).into(), black],
            takes_usual,
            met: Default::default(),
        }
    }

    pub fn warning(&self) -> Option<String> {
        let name =
            |&marker: &f64| if marker < 0.0 { format!("−{}", -marker) } else { "±3.4e38".to_owned() };
        let met: Vec<_> =
            USUAL.iter().zip(&self.met).filter(|(_, met)| met.load(Relaxed)).map(|it| name(it.0)).collect();
        (!met.is_empty()).then(|| {
            format!(
                "Cells of {} are taken as not ground, though the file does not say that they are. To settle it, give that as the value for no data (`no_data`), or give `nan` if they are heights.",
                met.join(" or ")
            )
        })
    }

    #[expect(clippy::float_cmp, reason = "a marker is one exact value")]
    #[inline(always)]
    fn clear(&self, run: &mut [f64]) {
        let [given, rounded, black] = self.declared;
        let is_declared = |sample: f64| sample == given || sample == rounded || sample == black;
        // Most runs have no marker, and need not be written.
        let is_marker = |sample: f64| is_declared(sample) || sample <= -9999.0 || sample >= HUGE;
        if run.iter().map(|&sample| u64::from(is_marker(sample))).sum::<u64>() == 0 {
            return;
        }
        let mut is_odd = false;
        for sample in run.iter_mut() {
            *sample = if is_declared(*sample) { f64::NAN } else { *sample };
            is_odd |= *sample <= -9999.0 || *sample >= HUGE;
        }
        for sample in run.iter_mut().filter(|_| is_odd && self.takes_usual) {
            let marker = if sample.abs() >= HUGE { HUGE } else { *sample };
            if let Some(kind) = USUAL.iter().position(|&usual| usual == marker) {
                // A file that declares a huge value means them all. The first test spares threads a shared write.
                if !(self.met[kind].load(Relaxed) || marker == HUGE && given.abs() >= HUGE) {
                    self.met[kind].store(true, Relaxed);
                }
                *sample = f64::NAN;
            }
        }
    }
}

/// The warning that a rise between two neighbouring samples raises, if only a marker for no data could make it.
pub(super) fn unknown_marker(rise_m: f64, terrain: &Terrain) -> Option<Error> {
    let [low_m, high_m] = terrain.source.as_ref().map_or(terrain, |source| &source.terrain).height_range_m();
    (rise_m > MOST_RISE_M.max(terrain.cell_size_m()[1])).then(|| {
        Error::input(format!(
            "two neighbouring heights are {rise_m:.0} m apart, so the lowest, {low_m} m, or the highest, {high_m} m, \
             may stand for no data"
        ))
        .fix("Give that sample as ‹no_data›, or give ‹no_data = nan› if all are heights.")
    })
}

impl Samples for Voids {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let level = Level::new();
        self.inner.read(block, &mut |first, run| {
            dispatch!(level, _ => self.clear(run));
            sink(first, run);
        })
    }

    fn band(&self, row: u32) -> Range<u32> {
        self.inner.band(row)
    }
}
