//! Replaces runs of a route's edges with the shortest curves between their ends, where those cost less.

use super::meter::{CurveMeter, Edge};
use crate::base::Budget;
use crate::search::SearchDirection;

/// The edges that each pass joins at most. The first passes take out the lattice's zigzags.
const PASSES: [usize; 8] = [4, 4, 2, 3, 2, 2, 2, 2];
/// One curve may cost this share more than the edges that it replaces, which covers rounding.
const TIE: f64 = 1e-9;

/// The route's last heading may change if it `ends_freely`. A limit only leaves the route longer.
pub(super) fn shortened(
    meter: &CurveMeter,
    mut edges: Vec<Edge>,
    ends_freely: bool,
    budget: &mut Budget,
) -> Vec<Edge> {
    for span in PASSES {
        let (mut shorter, mut rest) = (Vec::new(), &edges[..]);
        while let Some(first) = rest.first() {
            let count = rest
                .iter()
                .take(span)
                .position(|edge| edge.calls)
                .map_or(span.min(rest.len()), |call| call + 1);
            let (last, cost) = (&rest[count - 1], rest[..count].iter().map(|edge| edge.cost).sum::<f64>());
            let goal =
                (last.to.at, Some(last.to.angle_rad).filter(|_| !(ends_freely && count == rest.len())));
            let limit = (SearchDirection::Forward, cost * (1.0 + TIE));
            let edge =
                (count > 1 && budget.spend(1).is_ok()).then(|| meter.connect(first.from, [goal], 1, limit));
            let (edge, taken) = match edge.flatten() {
                Some(edge) => (Edge { calls: last.calls, ..edge }, count),
                None => (*first, 1),
            };
            shorter.push(edge);
            rest = &rest[taken..];
        }
        edges = shorter;
    }
    edges
}
