//! What guides a search over poses: for each call, the cost of getting there for a robot that turns freely.

use nalgebra::Vector2;

use super::meter::CurveMeter;
use crate::Cause;
use crate::base::Budget;
use crate::model::Headings;
use crate::search::{Query, Search, SearchDirection, Target};
use crate::terrain::{GridPoint, Node};

/// The calls of a trip in the order of a search, which for a backward one starts at the end and faces the other way.
pub(super) struct Guide {
    pub flow: SearchDirection,
    pub calls: Vec<Vector2<f64>>,
    /// At the first call and at the last.
    pub angles_rad: [Option<f64>; 2],
    /// For each call after the first.
    legs: Vec<Leg>,
}

struct Leg {
    goal: Node,
    /// The shifted costs of a range of nodes, or NaN where the flood did not get to.
    first: usize,
    costs: Vec<f32>,
    /// No other node costs less.
    radius: f64,
    /// The cost of the legs after it.
    rest: f64,
}

impl Guide {
    pub fn new(
        search: &mut Search,
        meter: &CurveMeter,
        (calls, [first, last]): (&[GridPoint], Headings),
        flow: SearchDirection,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let (grid, mut calls) = (meter.grid(), calls.to_vec());
        let headings = if flow == SearchDirection::Forward {
            [first, last]
        } else {
            [last.reversed(), first.reversed()]
        };
        if flow == SearchDirection::Backward {
            calls.reverse();
        }
        let (mut legs, mut rest, mut bytes) = (Vec::new(), 0.0, 0);
        for pair in calls.windows(2).rev() {
            let [start, goal] = [pair[0], pair[1]].map(|call| grid.node(grid.grid_cell_holding(call)));
            let query =
                Query { flow: flow.opposite(), ..Query::new(meter.metric, goal, Target::Until(vec![start])) };
            let field = budget.unwatched(|budget| search.run(query, budget))?;
            let (first, last) =
                field.nodes().fold((goal, goal), |(first, last), node| (first.min(node), last.max(node)));
            bytes += (last.index() - first.index()) * size_of::<f32>();
            budget.hold(bytes)?;
            let cost = |node| {
                field
                    .shifted(Node(node))
                    .filter(|&cost| cost <= field.radius)
                    .map_or(f32::NAN, |it| it as f32)
            };
            let costs = (first.0..=last.0).map(cost).collect();
            legs.push(Leg { goal, first: first.index(), costs, radius: field.radius, rest });
            rest += field.shifted(start).unwrap_or(f64::INFINITY);
        }
        legs.reverse();
        let angles_rad = [(headings[0], calls[0]), (headings[1], calls[calls.len() - 1])];
        Ok(Self {
            flow,
            calls: calls.iter().map(|&call| meter.in_plane(call)).collect(),
            angles_rad: angles_rad.map(|(heading, at)| meter.angle_rad(heading, at)),
            legs,
        })
    }

    /// The call at the end of a leg, and the heading there if that is given.
    pub fn goal(&self, leg: usize) -> (Vector2<f64>, Option<f64>) {
        (self.calls[leg + 1], self.angles_rad[1].filter(|_| leg + 1 == self.legs.len()))
    }

    pub fn legs(&self) -> usize {
        self.legs.len()
    }

    /// About what the legs after one cost.
    pub fn rest(&self, leg: usize) -> f64 {
        self.legs[leg].rest
    }

    /// About what the rest of a leg costs from a point where the robot can be; infinite if it has no route.
    #[inline]
    pub fn cost(&self, meter: &CurveMeter, leg: usize, at: Vector2<f64>) -> f64 {
        let (leg, grid, point) = (&self.legs[leg], meter.grid(), meter.on_grid(at));
        let known =
            |node: Node| leg.costs.get(node.index().wrapping_sub(leg.first)).filter(|cost| !cost.is_nan());
        let corners = grid
            .corners(point)
            .into_iter()
            .filter_map(|(node, share)| Some((f64::from(*known(node)?), share)));
        let (sum, shares) =
            corners.fold((0.0, 0.0), |(sum, shares), (cost, share)| (sum + cost * share, shares + share));
        if shares > 0.0 {
            return sum / shares;
        }
        // Beyond the flood, the cost still grows with the distance, which leads a search back to it.
        leg.radius.max(meter.per_metre[0] * grid.run_m(point, leg.goal))
    }
}
