//! Lower bounds from the exact costs to and from a few cells on the map's rim (Goldberg and Harrelson, 2005).
//!
//! Each landmark gives every cell a *level*, and no route costs less than its fall in level.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::{Query, SearchDirection};
use crate::terrain::Node;

pub(crate) struct Landmarks {
    pub(crate) marks: Vec<Landmark>,
    /// One level is 2 to this power in the fast search's units.
    pub shift: u32,
}

pub(crate) struct Landmark {
    /// The way in which its flood went.
    pub(crate) flow: SearchDirection,
    /// A plane of costs, rounded down and capped; upside down after a forward flood.
    pub(crate) levels: Vec<u16>,
}

/// One landmark's estimates for A*.
pub(crate) struct LandmarkBounds<'a> {
    levels: &'a [u16],
    sign: i32,
    at_goal: i32,
    shift: u32,
}

impl Landmarks {
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    pub fn levels(&self, mark: usize) -> &[u16] {
        &self.marks[mark].levels
    }

    /// One landmark's bound on the cost between two cells; far from tight if it is negative.
    pub fn bound(&self, mark: usize, [from, to]: [Node; 2]) -> i64 {
        let levels = self.levels(mark);
        (i64::from(levels[from.index()]) - i64::from(levels[to.index()]) - 1) << self.shift
    }

    /// The few landmarks with the highest bounds between two cells, the best first.
    pub fn best(&self, ends: [Node; 2], count: usize) -> Vec<usize> {
        let mut marks: Vec<_> = (0..self.len()).map(|mark| (-self.bound(mark, ends), mark)).collect();
        marks.sort_unstable();
        marks.into_iter().take(count).map(|(_, mark)| mark).collect()
    }

    /// The way to search between two cells: a landmark guides best when it lies ahead.
    pub fn best_flow(&self, ends: [Node; 2]) -> SearchDirection {
        self.best(ends, 1).first().map_or(SearchDirection::Forward, |&mark| self.marks[mark].flow.opposite())
    }

    /// The estimates for a search. More than four cost more to look up than they save.
    pub fn landmark_bounds(&self, query: &Query, goal: Node) -> Vec<LandmarkBounds<'_>> {
        let (ends, sign) = if query.flow == SearchDirection::Forward {
            ([query.source, goal], 1)
        } else {
            ([goal, query.source], -1)
        };
        let bounds = |mark| {
            let levels = self.levels(mark);
            LandmarkBounds {
                levels,
                sign,
                at_goal: sign * i32::from(levels[goal.index()]),
                shift: self.shift,
            }
        };
        self.best(ends, 4).into_iter().map(bounds).collect()
    }
}

impl LandmarkBounds<'_> {
    /// The estimates, which stop short of 2³¹.
    #[inline(always)]
    pub fn estimates<S: Simd>(&self, simd: S, nodes: [u32; 8]) -> u32x8<S> {
        let levels = i32x8::from_fn(simd, |lane| i32::from(self.levels[nodes[lane] as usize]));
        ((levels * self.sign - (self.at_goal + 1)).max(0) << self.shift).bitcast()
    }
}
