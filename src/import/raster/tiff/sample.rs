//! From the bytes of one row to numbers.

use crate::base::dispatch;
use std::ops::Range;

use fearless_simd::Level;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// What was taken from each sample before it was compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Predictor {
    None,
    /// The sample to its left.
    Samples,
    /// The byte to the left of each of its own, once a row's bytes are sorted from the highest to the lowest.
    Bytes,
}

/// How a row holds its samples.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub kind: Kind,
    pub bits: usize,
    pub is_big_endian: bool,
    pub predictor: Predictor,
    /// The samples from one cell to the next.
    pub stride: usize,
}

impl Format {
    pub fn is_readable(self) -> bool {
        match (self.kind, self.bits) {
            (_, 16 | 32 | 64) | (Kind::Unsigned | Kind::Signed, 8) => true,
            // Writers disagree on the order of three bytes.
            (Kind::Unsigned, 1..=23 | 25..=31) => self.predictor == Predictor::None,
            _ => false,
        }
    }

    /// Undoes the predictor.
    pub fn restore(self, row: &mut [u8], scratch: &mut Vec<u8>) {
        match (self.predictor, self.bits) {
            (Predictor::None, _) => {}
            (Predictor::Samples, 8) => self.add_up::<1>(row),
            (Predictor::Samples, 16) => self.add_up::<2>(row),
            (Predictor::Samples, 32) => self.add_up::<4>(row),
            (Predictor::Samples, _) => self.add_up::<8>(row),
            (Predictor::Bytes, 8) => self.gather::<1>(row, scratch),
            (Predictor::Bytes, 16) => self.gather::<2>(row, scratch),
            (Predictor::Bytes, 32) => self.gather::<4>(row, scratch),
            (Predictor::Bytes, _) => self.gather::<8>(row, scratch),
        }
    }

    fn add_up<const N: usize>(self, row: &mut [u8]) {
        let samples = row.as_chunks_mut::<N>().0;
        let swap = |samples: &mut [[u8; N]]| samples.iter_mut().for_each(|sample| sample.reverse());
        let add = |sum: u64, sample: &mut [u8; N]| {
            let mut wide = [0; 8];
            wide[..N].copy_from_slice(sample);
            let sum = sum.wrapping_add(u64::from_le_bytes(wide));
            sample.copy_from_slice(&sum.to_le_bytes()[..N]);
            sum
        };
        if self.is_big_endian {
            swap(samples);
        }
        if self.stride == 1 {
            samples.iter_mut().fold(0, add);
        } else {
            for band in 0..self.stride {
                samples[band..].iter_mut().step_by(self.stride).fold(0, add);
            }
        }
        if self.is_big_endian {
            swap(samples);
        }
    }

    fn gather<const N: usize>(self, row: &mut [u8], scratch: &mut Vec<u8>) {
        self.add_up::<1>(row);
        scratch.clear();
        scratch.extend_from_slice(row);
        let samples = row.as_chunks_mut::<N>().0;
        let len = samples.len();
        let planes: [&[u8]; N] = std::array::from_fn(|at| {
            &scratch[len * if self.is_big_endian { at } else { N - 1 - at }..][..len]
        });
        for (index, sample) in samples.iter_mut().enumerate() {
            for (byte, plane) in sample.iter_mut().zip(planes) {
                *byte = plane[index];
            }
        }
    }

    /// Replaces `out` with one band's samples in these columns of a restored row.
    pub fn read(self, row: &[u8], band: usize, cols: Range<usize>, out: &mut Vec<f64>) {
        out.resize(cols.len(), 0.0);
        let places = cols.start * self.stride + band..(cols.end - 1) * self.stride + band + 1;
        match (self.kind, self.bits) {
            (Kind::Unsigned, 8) => self.each(row, places, out, |bytes| u8::from_le_bytes(bytes).into()),
            (Kind::Unsigned, 16) => self.each(row, places, out, |bytes| u16::from_le_bytes(bytes).into()),
            (Kind::Unsigned, 32) => self.each(row, places, out, |bytes| u32::from_le_bytes(bytes).into()),
            (Kind::Unsigned, 64) => self.each(row, places, out, |bytes| u64::from_le_bytes(bytes) as f64),
            (Kind::Signed, 8) => self.each(row, places, out, |bytes| i8::from_le_bytes(bytes).into()),
            (Kind::Signed, 16) => self.each(row, places, out, |bytes| i16::from_le_bytes(bytes).into()),
            (Kind::Signed, 32) => self.each(row, places, out, |bytes| i32::from_le_bytes(bytes).into()),
            (Kind::Signed, _) => self.each(row, places, out, |bytes| i64::from_le_bytes(bytes) as f64),
            (Kind::Float, 16) => self.each(row, places, out, |bytes| half::f16::from_le_bytes(bytes).into()),
            (Kind::Float, 32) => self.each(row, places, out, |bytes| f32::from_le_bytes(bytes).into()),
            (Kind::Float, _) => self.each(row, places, out, f64::from_le_bytes),
            // These are packed with the highest bit first, in either byte order.
            (Kind::Unsigned, bits) => fill(
                out,
                places.step_by(self.stride).map(|place| {
                    let (first, end) = (place * bits, (place + 1) * bits);
                    let word = row[first / 8..end.div_ceil(8)]
                        .iter()
                        .fold(0, |word, &byte| word << 8 | u64::from(byte));
                    f64::from((word >> (end.next_multiple_of(8) - end)) as u32 & ((1 << bits) - 1))
                }),
            ),
        }
    }

    /// `number` takes the lowest byte first.
    fn each<const N: usize>(
        self,
        row: &[u8],
        places: Range<usize>,
        out: &mut [f64],
        number: impl Fn([u8; N]) -> f64,
    ) {
        let samples = row.as_chunks::<N>().0[places].iter().copied();
        let swapped = |mut bytes: [u8; N]| {
            bytes.reverse();
            number(bytes)
        };
        // A loop with no step can use vectors.
        match (self.is_big_endian, self.stride) {
            (false, 1) => dispatch!(Level::new(), _ => fill(out, samples.map(&number))),
            (true, 1) => fill(out, samples.map(swapped)),
            (false, stride) => fill(out, samples.step_by(stride).map(&number)),
            (true, stride) => fill(out, samples.step_by(stride).map(swapped)),
        }
    }
}

#[inline(always)]
fn fill(out: &mut [f64], samples: impl Iterator<Item = f64>) {
    for (out, sample) in out.iter_mut().zip(samples) {
        *out = sample;
    }
}
