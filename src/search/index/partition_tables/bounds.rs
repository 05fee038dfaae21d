//! The landmarks' bounds at the cells of a ring, which spare a query most of the tables.

use super::region::Region;
use crate::search::SearchDirection;
use crate::search::index::landmarks::Landmarks;
use crate::terrain::Node;

/// Smaller regions have tables that are as quick to read as to bound.
pub(super) const LEAST_RING: usize = 100;
/// How many landmarks a query uses.
const USED: usize = 8;

pub(super) struct Bounds {
    /// Each landmark that is used, with its levels at the start and at the goal.
    marks: Vec<(usize, [u16; 2])>,
    shift: u32,
    /// No route between the two costs less.
    pub least: u32,
}

impl Bounds {
    pub fn new(landmarks: &Landmarks, ends: [Node; 2]) -> Self {
        let best = landmarks.best(ends, USED);
        Self {
            least: best.first().map_or(0, |&mark| landmarks.bound(mark, ends).max(0) as u32),
            marks: best
                .into_iter()
                .map(|mark| (mark, ends.map(|node| landmarks.levels(mark)[node.index()])))
                .collect(),
            shift: landmarks.shift,
        }
    }

    /// For each cell of a ring, a bound on the cost from the start (forward) or to the goal (backward).
    #[inline(always)]
    pub fn at(&self, region: &Region, flow: SearchDirection) -> Vec<u32> {
        let mut falls = vec![0_u16; region.ring.len()];
        for &(mark, [at_start, at_goal]) in if region.levels.is_empty() { &[][..] } else { &self.marks } {
            for (fall, &level) in falls.iter_mut().zip(&region.levels[mark * region.ring.len()..]) {
                *fall = (*fall).max(if flow == SearchDirection::Forward {
                    at_start.saturating_sub(level)
                } else {
                    level.saturating_sub(at_goal)
                });
            }
        }
        let mut costs = vec![0; falls.len()];
        for (cost, fall) in costs.iter_mut().zip(falls) {
            *cost = u32::from(fall.saturating_sub(1)) << self.shift;
        }
        costs
    }
}

/// Copies the levels of the rings of a region and its parts to where they are read together; returns how many.
pub(super) fn take_levels(region: &mut Region, landmarks: &Landmarks) -> usize {
    if region.split.is_some() && region.ring.len() >= LEAST_RING {
        let levels = |mark| region.ring.iter().map(move |node| landmarks.levels(mark)[node.index()]);
        region.levels.reserve_exact(landmarks.len() * region.ring.len());
        (0..landmarks.len()).for_each(|mark| region.levels.extend(levels(mark)));
    }
    let Some(split) = &mut region.split else { return 0 };
    let [first, second] = &mut split.halves;
    let (first, second) = crate::base::parallel::join(
        || take_levels(&mut first.region, landmarks),
        || take_levels(&mut second.region, landmarks),
    );
    region.levels.len() + first + second
}
