//! Samples that lie in a file as plain binary numbers, with no gaps and no compression.

use std::ops::Range;

use super::source::Shared;
use super::{Samples, Sink};
use crate::Result;
use crate::terrain::{Block, GridCell};

/// About so many bytes are read at once.
const PIECE_BYTES: usize = 1 << 22;

/// How a sample is stored.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub bytes: usize,
    /// Appends each sample that the bytes hold.
    decode: fn(&[u8], &mut Vec<f64>),
}

impl Number {
    /// `kind` is `i` for signed, `u` for unsigned or `f` for floating point.
    pub fn new(kind: char, bytes: usize, is_big_endian: bool) -> Option<Self> {
        macro_rules! decoder {
            ($type:ty, $widen:expr) => {
                if is_big_endian {
                    |bytes, out| out.extend(each(bytes).map(<$type>::from_be_bytes).map($widen))
                } else {
                    |bytes, out| out.extend(each(bytes).map(<$type>::from_le_bytes).map($widen))
                }
            };
        }
        let decode: fn(&[u8], &mut Vec<f64>) = match (kind, bytes) {
            ('i', 1) => decoder!(i8, f64::from),
            ('i', 2) => decoder!(i16, f64::from),
            ('i', 4) => decoder!(i32, f64::from),
            ('i', 8) => decoder!(i64, |sample| sample as f64),
            ('u', 1) => decoder!(u8, f64::from),
            ('u', 2) => decoder!(u16, f64::from),
            ('u', 4) => decoder!(u32, f64::from),
            ('u', 8) => decoder!(u64, |sample| sample as f64),
            ('f', 2) => decoder!(u16, half),
            ('f', 4) => decoder!(f32, f64::from),
            ('f', 8) => decoder!(f64, std::convert::identity),
            _ => return None,
        };
        Some(Self { bytes, decode })
    }
}

fn each<const N: usize>(bytes: &[u8]) -> impl Iterator<Item = [u8; N]> {
    bytes.as_chunks().0.iter().copied()
}

/// A float of 16 bits: a sign, five of exponent and ten of fraction.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, f64::from(bits & 1023));
    let size = match exponent {
        31 if fraction > 0.0 => f64::NAN,
        31 => f64::INFINITY,
        0 => 2.0 * fraction,
        _ => (1024.0 + fraction) * f64::from(1_u32 << exponent),
    };
    size / f64::from(if bits >> 15 == 0 { 1 << 25 } else { -1 << 25 })
}

pub(super) struct Raw {
    pub file: Shared,
    /// Where the first sample is.
    pub offset: u64,
    pub number: Number,
    pub cols: u32,
    pub rows: u32,
    /// Whether the file's lines of samples are columns, not rows.
    pub is_by_columns: bool,
}

impl Samples for Raw {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let (lines, part, length) = if self.is_by_columns {
            (&block.cols, &block.rows, self.rows)
        } else {
            (&block.rows, &block.cols, self.cols)
        };
        let Number { bytes: width, decode } = self.number;
        let (stride, wanted) = (length as usize * width, part.len() * width);
        let at_once = (PIECE_BYTES / stride).max(1);
        let (mut bytes, mut samples, mut run) = (Vec::new(), Vec::new(), Vec::new());
        for first in lines.clone().step_by(at_once) {
            let count = at_once.min((lines.end - first) as usize);
            let start = self.offset + u64::from(first) * stride as u64 + u64::from(part.start) * width as u64;
            self.file.read(start..start + ((count - 1) * stride + wanted) as u64, &mut bytes)?;
            for (line, bytes) in (first..).zip(bytes.chunks(stride)) {
                decode(&bytes[..wanted], &mut samples);
                if !self.is_by_columns {
                    sink(GridCell::new(part.start, line), &mut samples);
                    samples.clear();
                }
            }
            if self.is_by_columns {
                for (index, row) in part.clone().enumerate() {
                    run.clear();
                    run.extend(samples[index..].iter().step_by(part.len()));
                    sink(GridCell::new(first, row), &mut run);
                }
                samples.clear();
            }
        }
        Ok(())
    }

    fn band(&self, row: u32) -> Range<u32> {
        if self.is_by_columns { 0..self.rows } else { row..row + 1 }
    }
}
