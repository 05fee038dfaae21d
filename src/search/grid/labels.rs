//! The best cost so far of every cell, in memory that is cleared only where it was touched.
//!
//! A label counts down from [`SOURCE`] as the cost grows, and zero means "not reached". So fresh zeroed
//! pages are ready for use, and a short search on a huge map never touches most of them.

use std::ops::Range;

use crate::terrain::Node;

/// The label of a cell whose cost is zero.
pub(crate) const SOURCE: u32 = i32::MAX as u32;
/// Added to a label, this makes it better than any rival, so the cell is never reopened.
pub(super) const CLOSED: u32 = 1 << 31;
/// Cells are cleared in spans of this many.
pub(super) const SPAN: usize = 64;

#[derive(Default)]
pub(crate) struct Labels {
    pub plane: Vec<u32>,
    /// Whether each span may hold labels. All that do lie in `extent`.
    spans: Vec<bool>,
    extent: Range<usize>,
}

impl Labels {
    pub fn of(plane: Vec<u32>) -> Self {
        let spans = plane.len().div_ceil(SPAN);
        Self { plane, spans: vec![true; spans], extent: 0..spans }
    }

    /// Makes every one of `len` cells "not reached", but for the source.
    pub fn start(&mut self, len: usize, source: Node) {
        if self.plane.is_empty() {
            self.plane = vec![0; len.next_multiple_of(SPAN)];
            crate::base::pages::prefer_huge(&mut self.plane);
            self.spans = vec![false; len.div_ceil(SPAN)];
        }
        let labels = &mut self.plane.as_chunks_mut::<SPAN>().0[self.extent.clone()];
        for (labels, touched) in labels.iter_mut().zip(&mut self.spans[self.extent.clone()]) {
            if std::mem::take(touched) {
                labels.fill(0);
            }
        }
        self.plane[source.index()] = SOURCE;
        self.extent = source.index() / SPAN..source.index() / SPAN;
        self.touch(&[source.0]);
    }

    /// Notes that these cells' labels have been written.
    #[inline(always)]
    pub fn touch(&mut self, nodes: &[u32]) {
        let (low, high) =
            nodes.iter().fold((u32::MAX, 0), |(low, high), &node| (low.min(node), high.max(node)));
        self.extent =
            self.extent.start.min(low as usize / SPAN)..self.extent.end.max(high as usize / SPAN + 1);
        let spans = &mut self.spans[..];
        for &node in nodes {
            spans[node as usize / SPAN] = true;
        }
    }

    /// `cost` is below [`SOURCE`].
    pub fn set(&mut self, node: Node, cost: u32) {
        self.plane[node.index()] = SOURCE - cost;
        self.touch(&[node.0]);
    }

    #[inline]
    pub fn cost(&self, node: Node) -> Option<u32> {
        let label = self.plane[node.index()] & !CLOSED;
        (label != 0).then(|| SOURCE - label)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.touched().flatten().filter(|&node| self.plane[node] != 0).map(|node| Node(node as u32))
    }

    /// Ranges of cells that hold all those that were touched.
    pub fn touched(&self) -> impl Iterator<Item = Range<usize>> {
        self.extent.clone().filter(|&span| self.spans[span]).map(|span| span * SPAN..(span + 1) * SPAN)
    }
}
