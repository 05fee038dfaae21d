//! What a search minimises, in a form that is never negative, and a lower bound on it.
//!
//! Regeneration makes energy negative downhill. Taking `lift × rise` off every move's cost mends that,
//! and changes every route between two cells by the same amount. With `lift` as the cost of driving up
//! one metre, what is left of the work is rolling resistance, plus what braking wastes. That makes the
//! cheapest move as dear as it can be, and so the search's buckets as wide.

use super::NavMesh;
use crate::Moves;
use crate::base::names::named;
use crate::model::effort::Effort;
use crate::model::{Direction, Heading, Lift, Losses, Rate};
use crate::terrain::Node;

/// What the best route has least of. Any [penalty](crate::LayerKind::Penalty) is added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Objective {
    /// The sum of the energy of steps and turns, in watt-hours.
    Energy,
    /// Driving, turning and charging time, in seconds.
    Time,
    /// Length along the slope, in metres.
    Distance,
    /// The sum of each step's length times the mean [weight](crate::Terrain::with_weight) of its cells.
    Cost,
}

named!(Objective, "objective", { Energy => "energy", Time => "time", Distance => "distance", Cost => "cost" });

impl Objective {
    /// The cost of one metre, one second, one watt-hour, one weighted metre and one unit of penalty.
    pub(crate) fn prices(self) -> Effort {
        let only = |objective| f64::from(u8::from(self == objective));
        Effort {
            length_m: only(Self::Distance),
            time_s: only(Self::Time),
            energy_wh: only(Self::Energy),
            cost: only(Self::Cost),
            penalty: 1.0,
        }
    }
}

impl NavMesh {
    /// Prices with none for a penalty if there is none, so that two which give the same costs are equal.
    pub(crate) fn in_force(&self, prices: Effort) -> Effort {
        if self.terrain().has_penalty() { prices } else { Effort { penalty: 0.0, ..prices } }
    }
}

/// A weighted sum of length, time and energy on one navmesh. Its costs are shifted by `−lift × rise`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Metric {
    pub prices: Effort,
    /// By surface id, before any layer.
    pub rates: Vec<Rate>,
    /// The least and the greatest of each rate, over the passable ground.
    pub least: Rate,
    pub greatest: Rate,
    pub lift: Lift,
    pub losses: Option<Losses>,
    /// The rate for a bound that counts the losses: `least`, with a pace at which no surface is delayed less.
    pub bounding: Rate,
    /// By surface id: the cost of turning through a radian. Then the least and the greatest, over the passable ones.
    pub per_radian: Vec<f64>,
    pub per_radian_range: [f64; 2],
    /// The least run for each metre climbed, and for each metre descended.
    pub run_per_rise: [f64; 2],
    /// Those, or the gentler slopes at which a climb and a descent cost least, given the losses.
    pub best_run_per_rise: [f64; 2],
    /// The least run across some columns and rows is the greatest of these weighted sums of the two.
    pub facets: [[f64; 2]; 4],
}

impl Metric {
    pub fn new(mesh: &NavMesh, prices: Effort) -> Self {
        let (robot, surface_models, prices) =
            (mesh.robot(), &mesh.rules().costs.by_surface, mesh.in_force(prices));
        let rates: Vec<Rate> = surface_models.iter().map(|ground| Rate::new(robot, prices, ground)).collect();
        let extremes = mesh.rules().costs.extremes(mesh.terrain());
        let passable = || extremes.iter().map(|ground| (ground, Rate::new(robot, prices, ground)));
        let extreme = |pick: fn(f64, f64) -> f64| {
            let both = |a: Rate, b: Rate| Rate {
                per_metre: pick(a.per_metre, b.per_metre),
                rolling_resistance: pick(a.rolling_resistance, b.rolling_resistance),
                pace_spm: pick(a.pace_spm, b.pace_spm),
            };
            passable().map(|(_, rate)| rate).reduce(both).unwrap_or(rates[0])
        };
        // A limit of zero is taken as a very shallow one, which keeps the bound finite.
        let steepest = |kind: usize| passable().map(|(f, _)| f.incline.tangents[kind]).fold(1e-3, f64::max);
        let turning = |ground| prices.dot(robot.turn_effort(mesh.gravity_mps2(), ground));
        let turning_extreme = |pick: fn(f64, f64) -> f64| {
            passable().map(|(ground, _)| turning(ground)).reduce(pick).unwrap_or(0.0)
        };

        let (least, losses) = (extreme(f64::min), Losses::new(robot, mesh.gravity_mps2(), prices));
        let per_second = losses.map(|losses| losses.per_second).filter(|&cost| cost > 0.0);
        let pace_spm = per_second.map_or(0.0, |per_second| {
            let paces =
                passable().map(|(_, rate)| rate.pace_spm - (rate.per_metre - least.per_metre) / per_second);
            paces.fold(0.0, f64::max)
        });
        let run_per_rise = [1.0 / steepest(0), 1.0 / steepest(1)];
        let mut metric = Self {
            prices,
            losses,
            bounding: Rate { pace_spm, ..least },
            best_run_per_rise: run_per_rise,
            per_radian: surface_models.iter().map(turning).collect(),
            per_radian_range: [turning_extreme(f64::min), turning_extreme(f64::max)],
            least,
            greatest: extreme(f64::max),
            lift: Lift::new(robot, mesh.gravity_mps2(), prices),
            run_per_rise,
            facets: facets(mesh),
            rates,
        };
        if losses.is_some() {
            let best = |rise_m| cheapest_run_m(|run_m| metric.bound(run_m, rise_m));
            metric.best_run_per_rise = [run_per_rise[0].max(best(1.0)), run_per_rise[1].max(best(-1.0))];
        }
        metric
    }

    /// The least shifted cost of a step on any surface, losses included. It is convex in run and rise.
    fn bound(&self, run_m: f64, rise_m: f64) -> f64 {
        let losses =
            |losses: Losses| losses.cost(self.bounding, self.greatest.rolling_resistance, run_m, rise_m);
        self.cost(self.least, run_m, rise_m) + self.losses.map_or(0.0, losses)
    }

    /// The shifted cost of a step, less any losses. Unlike those, it never falls as the run or a rate grows.
    #[inline]
    pub fn cost(&self, rate: Rate, run_m: f64, rise_m: f64) -> f64 {
        self.lift.shifted_cost(rate, run_m, rise_m)
    }

    /// The shifted cost of an allowed move.
    #[inline]
    pub fn move_cost(&self, mesh: &NavMesh, node: Node, direction: Direction) -> f64 {
        let effort = mesh.effort(node, direction);
        let cost = self.prices.dot(effort) - self.shift(mesh, node, mesh.neighbour(node, direction));
        if self.is_negative() { cost } else { cost.max(0.0) }
    }

    /// The cost of a turn at a cell, if it is allowed.
    #[inline]
    pub fn turn_cost(&self, mesh: &NavMesh, node: Node, from: Heading, to: Heading) -> Option<f64> {
        mesh.turn(node, from, to).map(|effort| self.prices.dot(effort))
    }

    /// Whether a turn can cost anything.
    pub fn prices_turns(&self) -> bool {
        self.per_radian_range[1] > 0.0
    }

    /// Whether the map has negative weights that count. No shift mends those, and no estimate holds.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.least.per_metre < 0.0
    }

    /// Why a move's cost depends on more than its direction, if it does.
    pub fn unevenness(&self, mesh: &NavMesh) -> Option<&'static str> {
        let terrain = mesh.terrain();
        if mesh.rules().heights().max_rise_m > 0.0
            || mesh.rules().source.as_ref().is_some_and(|it| it.is_uneven())
        {
            Some("is not level")
        } else if self.cost(self.least, 1.0, 0.0) < self.cost(self.greatest, 1.0, 0.0)
            || (self.losses.is_some() && self.least != self.greatest)
        {
            Some(if !terrain.layers.is_empty() {
                "has cells of different costs"
            } else if self.prices.cost > 0.0 {
                "has cells of different weights"
            } else {
                "has surfaces of different costs"
            })
        } else {
            terrain.grid.rows_differ().then_some("has cells whose size differs from row to row")
        }
    }

    /// Whether every move has the same cost, which is not negative.
    pub fn prices_moves_alike(&self, mesh: &NavMesh) -> bool {
        let [east_m, north_m] = mesh.terrain().cell_size_m();
        mesh.moves() == Moves::Four
            && east_m.to_bits() == north_m.to_bits()
            && !self.is_negative()
            && !self.prices_turns()
            && self.unevenness(mesh).is_none()
    }

    /// What to add to the shifted cost of any route between two cells to get its true cost.
    #[inline]
    pub fn shift(&self, mesh: &NavMesh, from: Node, to: Node) -> f64 {
        self.lift.per_metre * mesh.rise_m(from, to)
    }

    /// A consistent lower bound on the shifted cost between two cells.
    ///
    /// No route has less run than the moves need on open ground, or than the rise needs at the steepest
    /// allowed slope. Since the cost is convex, one even step is the cheapest: of that run, or of the longer one
    /// that saves most in losses.
    pub fn estimate(&self, mesh: &NavMesh, from: Node, to: Node) -> f64 {
        let grid = &mesh.terrain().grid;
        let (a, b) = (grid.grid_cell(from), grid.grid_cell(to));
        let (cols, rows) = (f64::from(a.col.abs_diff(b.col)), f64::from(a.row.abs_diff(b.row)));
        let rise_m = mesh.rise_m(from, to);
        let for_rise_m = (rise_m * self.best_run_per_rise[0]).max(-rise_m * self.best_run_per_rise[1]);
        let run_m =
            self.facets.iter().map(|[east, south]| east * cols + south * rows).fold(for_rise_m, f64::max);
        self.bound(run_m, rise_m)
    }
}

/// Where a convex cost is least, by ternary search on the run's logarithm.
fn cheapest_run_m(cost: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (-14.0_f64, 21.0);
    for _ in 0..64 {
        let third = (high - low) / 3.0;
        if cost((low + third).exp()) <= cost((high - third).exp()) { high -= third } else { low += third }
    }
    low.exp()
}

/// The columns and rows of the moves of a quadrant, in order.
pub(super) fn fan(moves: Moves) -> &'static [[f64; 2]] {
    match moves {
        Moves::Four => &[[1.0, 0.0], [0.0, 1.0]],
        Moves::Eight => &[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        Moves::Sixteen => &[[1.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 1.0]],
    }
}

/// For each two neighbouring moves of a quadrant, the linear function that gives the least run of both.
fn facets(mesh: &NavMesh) -> [[f64; 2]; 4] {
    let fan = fan(mesh.moves());
    let run_m = |shift| mesh.terrain().grid.run_bounds_m(shift)[0];
    std::array::from_fn(|index| {
        let index = index % (fan.len() - 1);
        let (a, b) = (fan[index], fan[index + 1]);
        // Cramer's rule; the determinant of two neighbouring moves is 1.
        [run_m(a) * b[1] - run_m(b) * a[1], run_m(b) * a[0] - run_m(a) * b[0]]
    })
}
