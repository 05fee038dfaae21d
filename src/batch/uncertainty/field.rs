//! A stationary, correlated random field that can be read at any cell, with no storage.
//!
//! It is white noise on a lattice, blurred by a cubic B-spline: a process convolution.
//! The weights have unit norm, so the variance is 1 at every point, and the lattice has a random
//! shift, so no cell is special. It uses only integer hashing and correctly rounded operations, so
//! every platform gives the same bits.

use crate::terrain::GridCell;
use crate::terrain::noise::random;

/// The lattice's spacing in correlation lengths. With it, the correlation is within 0.015 of
/// `exp(−(d / length)²)` in every direction, and the field's slopes have the variance that this implies.
const SPACING: f64 = 0.835;
/// The lattice points under a cell, on each axis. Cells this far apart share none.
const TAPS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    seed: u64,
    /// Lattice points for each column, and for each row.
    scale: [f64; 2],
    shift: [f64; 2],
}

impl Field {
    pub fn new(seed: u64, length_m: f64, cell_size_m: [f64; 2]) -> Self {
        let most = TAPS as f64;
        let scale =
            |size_m: f64| if length_m > 0.0 { (size_m / (SPACING * length_m)).min(most) } else { most };
        let shift = |axis| f64::from(random(seed, axis) as u16) / 65_536.0;
        Self { seed: random(seed, 2), scale: cell_size_m.map(scale), shift: [0, 1].map(shift) }
    }

    /// A value with mean 0 and variance 1.
    pub fn at(&self, cell: GridCell) -> f64 {
        let (left, across) = weights(f64::from(cell.col) * self.scale[0] + self.shift[0]);
        let (top, down) = weights(f64::from(cell.row) * self.scale[1] + self.shift[1]);
        let mut sum = 0.0;
        for (row, row_weight) in (top..).zip(down) {
            for (col, col_weight) in (left..).zip(across) {
                sum += row_weight * col_weight * bell(random(self.seed, row << 32 | col));
            }
        }
        let squares = |weights: [f64; TAPS]| weights.iter().map(|weight| weight * weight).sum::<f64>();
        sum / (squares(across) * squares(down)).sqrt()
    }
}

/// The first lattice point under a position on one axis, and the spline's weights from there, times six.
fn weights(position: f64) -> (u64, [f64; TAPS]) {
    let first = position as u32;
    let past = position - f64::from(first);
    let (near, far) = (|t: f64| 4.0 + t * t * (3.0 * t - 6.0), |t: f64| t * t * t);
    (first.into(), [far(1.0 - past), near(past), near(1.0 - past), far(past)])
}

/// A normal value with mean 0 and variance 1. One [`bell`] alone would be too thin in the tails.
pub(super) fn normal(seed: u64) -> f64 {
    (0..16).map(|index| bell(random(seed, index))).sum::<f64>() / 4.0
}

/// Turns random bits into a nearly normal value with mean 0 and variance 1: 48 coin flips, and a
/// uniform part that fills the gaps between their counts. A logarithm would differ between platforms.
fn bell(bits: u64) -> f64 {
    let (heads, fill) = (f64::from((bits >> 16).count_ones()), (f64::from(bits as u16) + 0.5) / 65_536.0);
    (heads + fill - 24.5) * (12.0_f64 / 145.0).sqrt()
}
