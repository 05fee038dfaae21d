//! The moves between cell centres that routes are made of.

use crate::base::names::named;

/// The moves that a navmesh has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// North, east, south and west.
    Four,
    /// North, east, south, west and the diagonals.
    #[default]
    Eight,
    /// The eight moves and the knight's moves, which give shorter routes and shallower switchbacks.
    Sixteen,
}

named!(Moves, "number of moves", { Four => "4", Eight => "8", Sixteen => "16" });

impl Moves {
    /// 4, 8 or 16.
    pub fn count(self) -> u32 {
        self.bits().count_ones()
    }

    /// How many vectors of eight hold a value for each move.
    pub(crate) fn groups(self) -> usize {
        if self == Self::Sixteen { 2 } else { 1 }
    }

    /// A bit for each [`Direction`].
    pub(crate) fn bits(self) -> u16 {
        match self {
            Self::Four => 0b1010_1010,
            Self::Eight => 0xff,
            Self::Sixteen => 0xffff,
        }
    }
}

/// One of the sixteen moves. Its number is its bit in a set of moves, and its lane in a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Direction(pub u8);

/// Columns and rows of each move. The first eight are in the order in which two vector loads, of the
/// row above and the row below, give them; the last lane of each is then replaced from the middle row.
#[rustfmt::skip]
const SHIFTS: [[i32; 2]; 16] = [
    [-1, -1], [0, -1], [1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0],
    [2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2], [1, -2], [2, -1],
];
const OPPOSITES: [u8; 16] = [6, 5, 4, 7, 2, 1, 0, 3, 12, 13, 14, 15, 8, 9, 10, 11];

impl Direction {
    /// The directions whose bits are set, in order.
    #[inline]
    pub fn each(mut bits: u16) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let next = (bits != 0).then(|| Self(bits.trailing_zeros() as u8));
            bits &= bits.wrapping_sub(1);
            next
        })
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 & 15)
    }

    #[inline]
    pub fn bit(self) -> u16 {
        1 << self.index()
    }

    /// Columns east and rows south.
    #[inline]
    pub fn shift(self) -> [i32; 2] {
        SHIFTS[self.index()]
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(OPPOSITES[self.index()])
    }

    /// The bits of the opposites of the directions whose bits are set.
    #[inline]
    pub fn opposites(bits: u16) -> u16 {
        let [near, knights] = bits.to_le_bytes();
        // Moves 0 to 6 mirror about move 3, which swaps with move 7.
        let near = (near & 0x77).reverse_bits() >> 1 | (near & 0x88).rotate_left(4);
        u16::from_le_bytes([near, knights.rotate_left(4)])
    }

    #[inline]
    pub fn is_knight(self) -> bool {
        self.0 >= 8
    }

    /// The two cells between which a knight's move passes halfway: its first step crosses the first.
    #[inline]
    pub fn knight_middles(self) -> [[i32; 2]; 2] {
        let [cols, rows] = self.shift();
        [[cols / 2, rows / 2], [cols - cols / 2, rows - rows / 2]]
    }
}
