//! Tables of costs, and their "min-plus" algebra: a sum chains two routes, and a minimum picks one.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// The cost of no route. Two costs add up without overflow, and every result is cut back to this.
pub(super) const FAR: u32 = i32::MAX as u32;
/// Rows are padded with [`FAR`] to a multiple of this.
pub(super) const LANES: usize = 16;
/// The rows of a product that are worked out together, in registers.
const ROWS_AT_ONCE: usize = 6;

/// The length of a padded row.
pub(super) fn padded(len: usize) -> usize {
    len.max(1).next_multiple_of(LANES)
}

/// A table with padded rows, which starts on a cache line.
pub(crate) struct Matrix {
    words: Vec<u32>,
    start: usize,
    len: usize,
    pub width: usize,
}

impl Matrix {
    pub fn far(rows: usize, cols: usize) -> Self {
        Self::within(vec![FAR; rows * padded(cols) + LANES], padded(cols))
    }

    /// One long row, in memory that the system hands over as it is written.
    pub fn blank(len: usize) -> Self {
        let mut words = vec![0; len + LANES];
        crate::base::pages::prefer_huge(&mut words);
        Self::within(words, len)
    }

    fn within(words: Vec<u32>, width: usize) -> Self {
        let start = words.as_ptr().align_offset(LANES * size_of::<u32>()).min(LANES);
        Self { start, len: words.len() - LANES, words, width }
    }

    #[inline(always)]
    pub fn all(&self) -> &[u32] {
        &self.words[self.start..][..self.len]
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [u32] {
        &mut self.words[self.start..][..self.len]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.words[self.start + row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u32] {
        &mut self.words[self.start + row * self.width..][..self.width]
    }
}

/// Lowers `result[i][j]` to the least `left[i][k] + right[k][j]`. Rows of `result` are as wide as those
/// of `right`, and those of `left` are the padded number of rows of `right`.
#[inline(always)]
pub(super) fn lower_by_product<S: Simd>(
    simd: S,
    result: &mut [u32],
    left: &[u32],
    right: &[u32],
    width: usize,
) {
    let depth = right.len() / width;
    let stride = padded(depth);
    let mut panel = Matrix::far(depth, LANES);
    for col in (0..width).step_by(LANES) {
        let panel = panel.all_mut().as_chunks_mut::<LANES>().0;
        for (lanes, row) in panel.iter_mut().zip(right.chunks_exact(width)) {
            lanes.copy_from_slice(&row[col..col + LANES]);
        }
        for (result, left) in result.chunks_mut(ROWS_AT_ONCE * width).zip(left.chunks(ROWS_AT_ONCE * stride))
        {
            // A short last block repeats its last row.
            let bottom = left.len() / stride - 1;
            let rows: [&[u32]; ROWS_AT_ONCE] =
                std::array::from_fn(|row| &left[row.min(bottom) * stride..][..panel.len()]);
            let mut least = [u32x16::splat(simd, FAR); ROWS_AT_ONCE];
            for (via, lanes) in panel.iter().enumerate() {
                let lanes = u32x16::load_array_ref(simd, lanes);
                for row in 0..ROWS_AT_ONCE {
                    least[row] = least[row].min(lanes + rows[row][via]);
                }
            }
            for (result, least) in result.chunks_exact_mut(width).zip(least) {
                let result = &mut result[col..col + LANES];
                least.min(u32x16::from_slice(simd, result)).store_slice(result);
            }
        }
    }
}

/// Lowers each cost of a square table to that of the best chain (Floyd and Warshall, 1962), a block of
/// stopovers at a time.
#[inline(always)]
pub(super) fn close<S: Simd>(simd: S, table: &mut [u32], width: usize) {
    let len = table.len() / width;
    for first in (0..len).step_by(2 * LANES) {
        let count = (len - first).min(2 * LANES);
        let block = &mut table[first * width..][..count * width];
        let mut onward = Matrix::far(count, width);
        for via in 0..count {
            let onward = onward.row_mut(0);
            onward.copy_from_slice(&block[via * width..][..width]);
            for row in block.chunks_exact_mut(width) {
                let cost = row[first + via];
                for (lanes, onward) in
                    row.as_chunks_mut::<LANES>().0.iter_mut().zip(onward.as_chunks::<LANES>().0)
                {
                    (u32x16::load_array_ref(simd, onward) + cost)
                        .min(u32x16::load_array_ref(simd, lanes))
                        .store_array(lanes);
                }
            }
        }
        if count < len {
            onward.all_mut().copy_from_slice(block);
            let mut to_block = Matrix::far(len, count);
            for (index, row) in table.chunks_exact(width).enumerate() {
                to_block.row_mut(index)[..count].copy_from_slice(&row[first..first + count]);
            }
            lower_by_product(simd, table, to_block.all(), onward.all(), width);
        }
    }
}

/// Writes the columns of `table` as the rows of `result`, padding and all.
#[inline(always)]
pub(super) fn transpose(result: &mut [u32], table: &[u32], width: usize) {
    let (rows, stride) = (table.len() / width, padded(table.len() / width));
    for (block, result) in result.chunks_mut(LANES * stride).enumerate() {
        for (col, result) in (block * LANES..).zip(result.chunks_exact_mut(stride)) {
            for (cost, row) in result.iter_mut().zip(table.chunks_exact(width)) {
                *cost = row[col];
            }
            result[rows..].fill(FAR);
        }
    }
}

/// The least `first[k] + second[k]` of two padded rows.
#[inline(always)]
pub(super) fn least_sum<S: Simd>(simd: S, first: &[u32], second: &[u32]) -> u32 {
    let mut least = u32x16::splat(simd, FAR);
    for (first, second) in first.as_chunks::<LANES>().0.iter().zip(second.as_chunks::<LANES>().0) {
        least = least.min(u32x16::load_array_ref(simd, first) + u32x16::load_array_ref(simd, second));
    }
    least.reduce_min()
}

/// Appends each `k` at which `first[k] + second[k]` is `sum`.
#[inline(always)]
pub(super) fn find_sums<S: Simd>(simd: S, first: &[u32], second: &[u32], sum: u32, found: &mut Vec<usize>) {
    let pairs = first.as_chunks::<LANES>().0.iter().zip(second.as_chunks::<LANES>().0);
    for (block, (first, second)) in pairs.enumerate() {
        let sums = u32x16::load_array_ref(simd, first) + u32x16::load_array_ref(simd, second);
        let mut bits = sums.simd_eq(sum).to_bitmask();
        while bits != 0 {
            found.push(block * LANES + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
