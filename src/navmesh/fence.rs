//! Notes which sides of a part of a larger map any search has come near. If none has, each search went just as it would
//! have on the whole map, and what it proved holds there.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::NavMesh;
use crate::terrain::Block;

#[derive(Debug)]
pub(crate) struct Fence {
    /// The cells whose moves are sure to be those of the whole map.
    inner: Block,
    /// A bit for each of the sides that [`Fence::crossed`] gives.
    crossed: AtomicU8,
}

impl Fence {
    /// Whether a search has crossed it: before its first column, after its last, before its first row and after its last.
    pub fn crossed(&self) -> [bool; 4] {
        [0, 1, 2, 3].map(|side| self.crossed.load(Ordering::Relaxed) >> side & 1 == 1)
    }

    /// Forgets the searches so far, and returns what [`Fence::restore`] takes.
    pub fn clear(&self) -> u8 {
        self.crossed.swap(0, Ordering::Relaxed)
    }

    pub fn restore(&self, crossed: u8) {
        self.crossed.fetch_or(crossed, Ordering::Relaxed);
    }
}

impl NavMesh {
    /// Puts a fence round a block, which holds for every navmesh that is made from this one.
    pub(crate) fn fence(&mut self, inner: Block) -> Arc<Fence> {
        Arc::clone(
            Arc::make_mut(&mut self.0).fence.insert(Arc::new(Fence { inner, crossed: AtomicU8::new(0) })),
        )
    }

    /// Tells any fence of a block that a search has got to.
    #[inline]
    pub(crate) fn note_searched(&self, searched: impl FnOnce() -> Block) {
        let Some(Fence { inner, crossed }) = self.0.fence.as_deref() else { return };
        let Block { cols, rows } = searched();
        let sides = [
            cols.start < inner.cols.start,
            cols.end > inner.cols.end,
            rows.start < inner.rows.start,
            rows.end > inner.rows.end,
        ];
        crossed.fetch_or(
            sides.into_iter().rev().fold(0, |bits, side| bits << 1 | u8::from(side)),
            Ordering::Relaxed,
        );
    }

    /// How many columns and rows away a cell can bear on the moves of another.
    pub(crate) fn reach(&self) -> [u32; 2] {
        self.0.reach()
    }
}
