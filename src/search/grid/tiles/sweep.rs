//! Lowers a tile's labels until no move or turn inside it can: sweeps down its rows and up them, a row to a vector.
//!
//! A row takes the offers of the rows before it, and then passes them along itself in four steps of 1, 2, 4 and 8 cells
//! (Hillis and Steele, 1986). So one sweep follows any route that does not turn back, and only rows beside a change
//! are looked at again.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u32x16};
use fearless_simd_macros::simd;

use super::moves::{TileMoves, shifted};
use super::tiling::{FAR, Row, SIDE, Tiling, ring};

/// For each row, a bit for each cell.
pub(super) type Marks = [u16; SIDE];

/// Which rows have changed since the tile was last swept, and whether to sweep upwards first.
#[derive(Clone, Copy)]
pub(super) struct Stale {
    pub rows: u16,
    pub is_upward: bool,
}

/// Returns the cells whose labels fell.
#[inline(always)]
pub(super) fn settle<S: Simd>(
    simd: S,
    tiling: &Tiling,
    labels: &mut [Row],
    moves: &TileMoves,
    stale: Stale,
) -> Marks {
    match (tiling.ways, tiling.planes) {
        (8, 1) => sweep::<S, 8, 1>(simd, labels, moves, stale),
        (8, _) => sweep::<S, 8, 8>(simd, labels, moves, stale),
        (_, 1) => sweep::<S, 16, 1>(simd, labels, moves, stale),
        _ => sweep::<S, 16, 16>(simd, labels, moves, stale),
    }
}

/// The greatest of some labels, but for [`FAR`].
#[inline(always)]
pub(super) fn dearest<S: Simd>(simd: S, labels: &[Row]) -> u32 {
    let mut most = i32x16::splat(simd, 1);
    for row in labels {
        // One more than `FAR` is negative.
        most = most.max((u32x16::load_array_ref(simd, row) + 1).bitcast::<i32x16<S>>());
    }
    most.reduce_max() as u32 - 1
}

#[simd]
fn sweep<S: Simd, const WAYS: usize, const PLANES: usize>(
    simd: S,
    labels: &mut [Row],
    moves: &TileMoves,
    Stale { rows, mut is_upward }: Stale,
) -> Marks {
    let labels = labels.as_chunks_mut::<PLANES>().0.first_chunk_mut::<SIDE>().expect("it is a whole tile");
    let (on_map, span) = ((1_u32 << moves.rows) - 1, WAYS / 8);
    let (mut fallen, mut stale) = ([0; SIDE], u32::from(rows));
    // The rows that have yet to take offers from the rows that this sweep comes from, and from the others.
    let [mut ahead, mut behind] = [0_u32; 2];
    while stale | ahead != 0 {
        while stale | ahead != 0 {
            let waiting = stale | ahead;
            let row = if is_upward { waiting.ilog2() } else { waiting.trailing_zeros() } as usize % SIDE;
            let (is_stale, at) = (stale >> row & 1 == 1, RowOf { simd, moves, row, is_upward });
            (stale, ahead) = (stale & !(1 << row), ahead & !(1 << row));
            let Some(cells) = at.lower::<WAYS, PLANES>(labels, is_stale) else { continue };
            fallen[row] |= cells.to_bitmask() as u16;
            let reach = (1 << span) - 1;
            let [below, above] = [reach << (row + 1) & on_map, reach << row >> span];
            [ahead, behind] =
                if is_upward { [ahead | above, behind | below] } else { [ahead | below, behind | above] };
        }
        ([ahead, behind], is_upward) = ([behind, 0], !is_upward);
    }
    fallen
}

/// One row in one sweep.
#[derive(Clone, Copy)]
struct RowOf<'a, S> {
    simd: S,
    moves: &'a TileMoves,
    row: usize,
    is_upward: bool,
}

/// A row's labels for facing each way from east to west, by the north or by the south.
type Half<S> = [u32x16<S>; 9];

impl<S: Simd> RowOf<'_, S> {
    /// Takes all offers from the rows before, and returns the cells whose labels fell. `None` if the row is as it was.
    #[inline(always)]
    fn lower<const WAYS: usize, const PLANES: usize>(
        self,
        labels: &mut [[Row; PLANES]; SIDE],
        is_stale: bool,
    ) -> Option<mask32x16<S>> {
        let (Self { simd, moves, row, is_upward }, west) = (self, WAYS / 2);
        let (mut half, mut fallen) = (self.load::<WAYS, PLANES>(&labels[row]), mask32x16::splat(simd, false));
        for index in 1..west {
            let ([cols, rows], place) = (ring(WAYS, index).shift(), self.place::<WAYS>(index));
            let before = labels.get(row.wrapping_add_signed(if is_upward { rows } else { -rows } as isize));
            let before = before.map_or(&[FAR; SIDE], |before| &before[place % PLANES]);
            let offer = shifted(u32x16::load_array_ref(simd, before), cols) + moves.cost(simd, place, row);
            fallen |= offer.simd_lt(half[index]);
            half[index % PLANES] = half[index % PLANES].min(offer);
        }
        if !is_stale && !fallen.any_true() {
            return None;
        }
        if PLANES == 1 {
            let [eastward, westward] = self.pass_along::<WAYS>([half[0]; 2]);
            let least = eastward.min(westward);
            least.store_array(&mut labels[row][0]);
            return Some(fallen | least.simd_lt(half[0]));
        }
        loop {
            self.turn::<WAYS>(&mut half);
            let eastward = shifted(half[0], 1) + moves.cost(simd, 0, row);
            let westward = shifted(half[west], -1) + moves.cost(simd, west, row);
            if !(eastward.simd_lt(half[0]) | westward.simd_lt(half[west])).any_true() {
                break;
            }
            let [eastward, westward] = self.pass_along::<WAYS>([half[0], half[west]]);
            fallen |= eastward.simd_lt(half[0]) | westward.simd_lt(half[west]);
            (half[0], half[west]) = (eastward, westward);
        }
        self.store::<WAYS, PLANES>(&half, &mut labels[row]);
        let back = Self { is_upward: !is_upward, ..self };
        let mut rest = back.load::<WAYS, PLANES>(&labels[row]);
        back.turn::<WAYS>(&mut rest);
        back.store::<WAYS, PLANES>(&rest, &mut labels[row]);
        Some(fallen)
    }

    /// The place in the ring of one of the half that points the way of the sweep.
    #[inline(always)]
    fn place<const WAYS: usize>(self, index: usize) -> usize {
        (if self.is_upward { WAYS - index } else { index }) % WAYS
    }

    #[inline(always)]
    fn load<const WAYS: usize, const PLANES: usize>(self, labels: &[Row; PLANES]) -> Half<S> {
        let mut half = [u32x16::splat(self.simd, FAR); _];
        for (index, own) in half.iter_mut().enumerate().take(WAYS / 2 + 1) {
            *own = u32x16::load_array_ref(self.simd, &labels[self.place::<WAYS>(index) % PLANES]);
        }
        half
    }

    #[inline(always)]
    fn store<const WAYS: usize, const PLANES: usize>(self, half: &Half<S>, labels: &mut [Row; PLANES]) {
        for (index, own) in half.iter().enumerate().take(WAYS / 2 + 1) {
            own.store_array(&mut labels[self.place::<WAYS>(index) % PLANES]);
        }
    }

    /// Lowers each label of a half to what turning from any other costs. A turn is allowed if each part of it is.
    #[inline(always)]
    fn turn<const WAYS: usize>(self, half: &mut Half<S>) {
        let (mut turns, count) = ([half[0]; 8], WAYS / 2);
        for index in 0..count {
            turns[index] =
                self.moves.turn(self.simd, if self.is_upward { count - 1 - index } else { index }, self.row);
            half[index + 1] = half[index + 1].min(half[index] + turns[index]);
        }
        for index in (0..count).rev() {
            half[index] = half[index].min(half[index + 1] + turns[index]);
        }
    }

    /// Lowers the labels for facing east, and those for facing west, by any number of moves that way.
    #[inline(always)]
    fn pass_along<const WAYS: usize>(self, [mut east, mut west]: [u32x16<S>; 2]) -> [u32x16<S>; 2] {
        let Self { simd, moves, row, .. } = self;
        east = east.min(shifted(east, 1) + moves.cost(simd, 0, row));
        west = west.min(shifted(west, -1) + moves.cost(simd, WAYS / 2, row));
        for doubling in 0..3 {
            east = east.min(shifted(east, 2 << doubling) + moves.run(simd, false, doubling, row));
            west = west.min(shifted(west, -2 << doubling) + moves.run(simd, true, doubling, row));
        }
        [east, west]
    }
}
