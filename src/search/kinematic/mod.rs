//! Routes of lines and arcs, for a robot that cannot turn on the spot. `docs/searches.md` gives the method.
//!
//! A search over poses cannot try them all, so it tells them apart only down to some [`Resolution`]. It starts
//! coarse, and goes finer if that finds nothing. It runs from each end in turn, since a pose that is hard to get to is
//! quick to leave.

mod curve;
mod guide;
mod hybrid;
mod lattice;
mod meter;
mod shorten;
mod shortest;
#[cfg(test)]
mod tests;

use super::{Search, SearchDirection};
use crate::base::Budget;
use crate::model::{Heading, Headings};
use crate::navmesh::Metric;
use crate::terrain::GridPoint;
use crate::{Cause, Smoothing};
use guide::Guide;
use hybrid::{Ending, Hybrid};
use lattice::Lattice;
use meter::{CurveMeter, Edge};

pub use lattice::Resolution;

/// The first try may take so many poses, and so many more for each step of the straight way through the calls.
const FIRST_POSES: [f64; 2] = [3000.0, 30.0];
/// Each round of tries may take this many times as many.
const GROWTH: usize = 6;

/// A trip through some points, for a robot with a turning radius.
pub(crate) struct CurvedTrip<'a> {
    pub metric: &'a Metric,
    /// From the start to the end.
    pub calls: &'a [GridPoint],
    pub headings: Headings,
    /// Only its spacing and its clearance count.
    pub shape: Smoothing,
    /// The most rounds of tries.
    pub rounds: u32,
}

/// A route as its points, which may stop short.
pub(crate) struct CurvedRoute {
    pub points: Vec<GridPoint>,
    /// The index of each call that it makes, the start included.
    pub calls: Vec<usize>,
    /// The robot's heading at the start, which tells whether it sets out backwards.
    pub heading: Heading,
    /// That of the search that found it or, if it stops short, of the finest that ran out of poses.
    pub resolution: Resolution,
}

impl Search {
    /// A route through every call. Or else, if none exists at some resolution, one that gets as near as any.
    pub fn curved_route(&mut self, trip: &CurvedTrip, budget: &mut Budget) -> Result<CurvedRoute, Cause> {
        let mesh = self.grid.mesh.clone();
        let meter = CurveMeter::new(&mesh, trip.metric, trip.calls, trip.shape);
        let mut guides = [None, None];
        let lattices = Lattice::all(&meter);
        let run_m: f64 = trip.calls.windows(2).map(|pair| mesh.terrain().grid.run_m(pair[0], pair[1])).sum();
        let mut most_poses = (FIRST_POSES[0] + FIRST_POSES[1] * run_m / lattices[0].step_m) as usize;
        // The lattices before `open` have no route. `nearest` is the best try of a forward search.
        let (mut open, mut nearest) = (0, Vec::new());
        let route = |edges: &[Edge], lattice: &Lattice| {
            let (points, calls) = meter.polyline(trip.calls[0], edges);
            let own = edges.first().map_or(Heading::Free, |edge| meter.heading(edge.from));
            let heading = if trip.headings[0] == Heading::Free { own } else { trip.headings[0] };
            CurvedRoute { points, calls, heading, resolution: lattice.resolution() }
        };
        for _ in 0..trip.rounds {
            // One coarse lattice is too little to go by, and the finer ones get one more round.
            let is_last_round = open > 1;
            for (level, lattice) in lattices.iter().enumerate().skip(open) {
                for (guide, flow) in
                    guides.iter_mut().zip([SearchDirection::Forward, SearchDirection::Backward])
                {
                    let guide = match guide {
                        Some(guide) => guide,
                        None => {
                            guide.insert(Guide::new(self, &meter, (trip.calls, trip.headings), flow, budget)?)
                        }
                    };
                    match Hybrid::new(&meter, guide, lattice).run(most_poses, budget) {
                        Ok(Ending::Found(edges)) => {
                            let edges = if flow == SearchDirection::Forward {
                                edges
                            } else {
                                CurveMeter::reversed(&edges)
                            };
                            let edges =
                                shorten::shortened(&meter, edges, trip.headings[1] == Heading::Free, budget);
                            return Ok(route(&edges, lattice));
                        }
                        Ok(Ending::Short { edges, is_exhausted }) => {
                            if flow == SearchDirection::Forward {
                                nearest = edges;
                            }
                            if is_exhausted {
                                open = level + 1;
                                break;
                            }
                        }
                        Err(_) if open > 1 => return Ok(route(&nearest, &lattices[open - 1])),
                        Err(cause) => return Err(cause),
                    }
                }
            }
            if is_last_round || open == lattices.len() {
                let edges = shorten::shortened(&meter, nearest, false, budget);
                return Ok(route(&edges, &lattices[open - 1]));
            }
            most_poses = most_poses.saturating_mul(GROWTH);
        }
        Err(Cause::WorkLimit)
    }
}
