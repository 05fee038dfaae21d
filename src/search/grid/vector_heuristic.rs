//! A*'s estimate for eight cells at once. Without landmarks, its plain twin is
//! [`Metric::estimate`](crate::navmesh::Metric::estimate).

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use super::scale::Scale;
use super::vector_steps::{VectorSteps, length};
use crate::search::index::landmarks::LandmarkBounds;
use crate::search::{Query, SearchDirection};
use crate::terrain::Node;
use crate::{Moves, NavMesh};

/// An estimate of the cost to one goal, in the units of a [`Scale`].
pub(super) struct VectorHeuristic<'a> {
    heights: &'a [f32],
    stride: i32,
    /// The goal's column and row in the plane, and its height.
    col: i32,
    row: i32,
    height: f32,
    facets: [[f32; 2]; 4],
    run_per_rise: [f32; 2],
    rolling: f32,
    /// The metric's prices, times the weight.
    per_metre: f32,
    steps: VectorSteps,
    /// The pace and the rolling resistance that make a delay and braking least.
    pace: f32,
    most_rolling: f32,
    /// −1 for a backward search, whose goal is where routes start.
    sign: f32,
    landmark_bounds: Vec<LandmarkBounds<'a>>,
    /// The cheapest turn, and the moves whose lines lead to the goal with none.
    turn: Option<(u32, Moves)>,
}

impl<'a> VectorHeuristic<'a> {
    pub fn new(mesh: &'a NavMesh, query: &Query, scale: &Scale, goal: Node, weight: f64) -> Self {
        let metric = &query.metric;
        let (heights, stride) = (&mesh.rules().heights().offsets_m, mesh.terrain().grid.stride as i32);

        Self {
            heights,
            stride,
            col: goal.0 as i32 % stride,
            row: goal.0 as i32 / stride,
            height: heights[goal.index()],
            facets: metric.facets.map(|facet| facet.map(|run_m| run_m as f32)),
            run_per_rise: metric.best_run_per_rise.map(|ratio| ratio as f32),
            rolling: metric.least.rolling_resistance as f32,
            per_metre: (metric.least.per_metre * weight / scale.unit) as f32,
            steps: VectorSteps::new(metric, scale.unit / weight),
            pace: metric.bounding.pace_spm as f32,
            most_rolling: metric.greatest.rolling_resistance as f32,
            sign: if query.flow == SearchDirection::Forward { 1.0 } else { -1.0 },
            landmark_bounds: Vec::new(),
            turn: None,
        }
    }

    pub fn with(self, landmark_bounds: Vec<LandmarkBounds<'a>>) -> Self {
        Self { landmark_bounds, ..self }
    }

    /// Also counts a turn from each cell that is not in line with the goal. On level ground, that rules out nearly all
    /// the cells whose routes would otherwise tie.
    pub fn with_a_turn(self, mesh: &NavMesh, query: &Query, scale: &Scale) -> Self {
        let units = query.metric.per_radian_range[0] * mesh.least_turn_rad() / scale.unit - 2.0;
        Self {
            turn: (query.ends.is_some() && units > 0.0).then(|| (units.min(4e7) as u32, mesh.moves())),
            ..self
        }
    }

    /// The estimates, which stop a little short of 2³¹.
    #[inline(always)]
    pub fn estimates<S: Simd>(&self, simd: S, nodes: [u32; 8]) -> u32x8<S> {
        let rise =
            f32x8::splat(simd, self.height) - f32x8::from_fn(simd, |lane| self.heights[nodes[lane] as usize]);
        let rise = rise * self.sign;
        let (cols, rows) = self.offsets(u32x8::load_array(simd, nodes).bitcast());
        let mut run = (rise * self.run_per_rise[0]).max(rise * -self.run_per_rise[1]);
        for [east, south] in self.facets {
            run = run.max(cols * east + rows * south);
        }
        let rolling = run * self.rolling;
        let braking = (-rise - rolling).max(0.0);
        let length = length(run, rise);
        let mut cost = length * self.per_metre + (rolling * self.steps.lift + braking * self.steps.waste);
        if let Some(losses) = &self.steps.losses {
            let work = [(rolling + rise).max(0.0), (-rise - run * self.most_rolling).max(0.0)];
            cost += losses.cost(work, run.max(f32::MIN_POSITIVE), length * self.pace);
        }
        let mut most: u32x8<S> = cost.min(2.1e9).to_int::<i32x8<S>>().bitcast();
        for bounds in &self.landmark_bounds {
            most = most.max(bounds.estimates(simd, nodes));
        }
        let Some((turn, moves)) = self.turn else { return most };
        let (more, fewer) = (cols.max(rows), cols.min(rows));
        let mut is_in_line = fewer.simd_eq(0.0);
        for ratio in [1.0, 2.0].into_iter().take(moves.count() as usize / 8) {
            is_in_line |= more.simd_eq(fewer * ratio);
        }
        is_in_line.select(most, most.min(2_100_000_000) + turn)
    }

    /// How many columns and rows each cell is from the goal.
    #[inline(always)]
    fn offsets<S: Simd>(&self, nodes: i32x8<S>) -> (f32x8<S>, f32x8<S>) {
        // Vectors have no integer division, so guess the row in `f32`, and then mend the guess.
        let per_row = 1.0 / self.stride as f32;
        let rough: i32x8<S> = (nodes.to_float::<f32x8<S>>() * per_row).to_int();
        let rest: f32x8<S> = (nodes - rough * self.stride).to_float();
        let row = rough + ((rest + 0.5) * per_row).floor().to_int::<i32x8<S>>();
        let col = nodes - row * self.stride;
        ((col - self.col).to_float::<f32x8<S>>().abs(), (row - self.row).to_float::<f32x8<S>>().abs())
    }
}
