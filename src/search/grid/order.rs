//! How the fast search orders its queue, and how it spends a weight `w` above 1.
//!
//! Merely multiplying the estimate makes A* reopen so many cells that it is slower than with no weight.
//! Two other ways keep the cost within `w` times the least:
//!
//! - **Greedy.** The estimate is multiplied by `w`, and no cell is expanded twice (Likhachev, Gordon and
//!   Thrun, 2003). Their proof leaves `w − 1` cheapest moves to spare, and buckets no wider than that use
//!   it up. This is far faster once `w` makes up for the estimate's error; short of that, its small
//!   batches cost more than it saves.
//! - **Grudging.** A cell takes a new label only if that would be better even at `w` times the move's
//!   cost. So each cell of the best route keeps a label within `w` times its own cost, in any order, and
//!   the estimate may be multiplied by anything up to `w`. This saves a little.

use super::scale::Scale;
use super::vector_heuristic::VectorHeuristic;
use crate::NavMesh;
use crate::search::index::landmarks::Landmarks;
use crate::search::{Query, Target};

/// From this weight on, greed pays on all the maps measured.
const SURELY_GREEDY: f64 = 1.35;
/// Multiplying a grudging search's estimate by more than this makes some searches longer.
const MOST_WHEN_GRUDGING: f64 = 1.025;

pub(super) struct QueueOrder<'a> {
    pub heuristic: Option<VectorHeuristic<'a>>,
    /// A bucket is 2 to this power wide.
    pub width: u32,
    /// Whether no cell is expanded twice.
    pub closes: bool,
    /// A move must better a label even at this many times its cost.
    pub margin: f32,
    /// The most cells to expand before trying the next order.
    pub patience: u64,
}

impl<'a> QueueOrder<'a> {
    /// The orders to try in turn. The last has no limit on its patience.
    pub fn attempts(
        mesh: &'a NavMesh,
        query: &Query,
        scale: &Scale,
        landmarks: Option<&'a Landmarks>,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let plain =
            Self { heuristic: None, width: scale.fineness, closes: false, margin: 1.0, patience: u64::MAX };
        let Target::Towards { goal, weight } = query.aim else {
            return [Some(plain), None].into_iter().flatten();
        };
        let heuristic = |weight| Some(VectorHeuristic::new(mesh, query, scale, goal, weight));
        if let Some(landmarks) = landmarks.filter(|_| weight <= 1.0) {
            // Keys lie closer together when the estimate is good, so buckets must be narrower to tell them apart.
            let heuristic =
                heuristic(1.0).map(|heuristic| heuristic.with(landmarks.landmark_bounds(query, goal)));
            return [Some(Self { heuristic, width: plain.width - 2, ..plain }), None].into_iter().flatten();
        }
        let greedy = (weight >= 1.001).then(|| {
            let [from, to] = [query.source, goal].map(|node| mesh.terrain().grid.grid_cell(node));
            let moves = f64::from(from.col.abs_diff(to.col).max(from.row.abs_diff(to.row)));
            let patience = if weight < SURELY_GREEDY {
                ((2.0 + 30.0 * (weight - 1.0)) * moves) as u64
            } else {
                u64::MAX
            };
            let spare = (weight - 1.0).min(1.0) * f64::from(1_u32 << scale.fineness);
            Self {
                heuristic: heuristic(weight),
                width: (spare as u32).ilog2(),
                closes: true,
                // A cell has several headings, so it cannot be closed. A margin keeps the bound in any order.
                margin: if query.ends.is_some() { weight as f32 } else { 1.0 },
                patience,
            }
        });
        // Half-width buckets halve the cells that A* expands twice; a margin does the same.
        let grudging = Self {
            heuristic: heuristic(weight.min(MOST_WHEN_GRUDGING)),
            width: if weight > MOST_WHEN_GRUDGING { plain.width } else { plain.width - 1 },
            margin: weight as f32,
            ..plain
        };
        [greedy, Some(grudging)].into_iter().flatten()
    }
}
