//! The one rule that judges all motion: what a step costs and whether it is allowed, in `f64`.
//!
//! A step is a straight segment that spans at most one cell on each axis. The replay calls this rule,
//! and so does the navmesh wherever its faster arithmetic is too near a limit to tell.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use nalgebra::Vector2;

use super::effort::{Effort, StepMeasures};
use super::footprint::Footprint;
use super::{CellCosts, Direction, clearance};
use crate::base::Violation;
use crate::robot::{Incline, SurfaceModel};
use crate::terrain::standing::in_the_way;
use crate::terrain::{GridCell, GridPoint, Ground, Heights, Node, ON_THE_LINE};
use crate::{Cause, LayerKind, Moves, Result, Robot, Terrain};

/// A robot on a terrain.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub terrain: Terrain,
    pub robot: Robot,
    pub gravity_mps2: f64,
    pub costs: CellCosts,
    footprint: Footprint,
    /// The bands of height above the ground in which the robot would meet something.
    pub body: u64,
    /// The mean of the ground under the robot; `None` if cells are as large as its footprint.
    pub averaged: Option<Arc<Heights>>,
    /// The nodes at a ledge that it cannot cross; `None` if it minds none.
    pub ledges: Option<Arc<FixedBitSet>>,
    /// The nodes within the robot's radius of one that it cannot use; `None` if it fits in a cell.
    pub crowded: Option<Arc<FixedBitSet>>,
    /// The robot on the cells that the terrain was resampled from.
    pub source: Option<Arc<Self>>,
}

/// A step over passable cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// East and north.
    pub heading_m: [f64; 2],
    pub measures: StepMeasures,
    /// The ground's rise for each metre to its right.
    pub tilt: f64,
    /// Tangents of its climb, descent and side slope.
    pub slopes: [f64; 3],
    pub limits: Incline,
    pub effort: Effort,
}

impl Step {
    /// The fewest degrees that, added to every limit, would allow it; not above 0 if it is allowed.
    pub fn excess_deg(&self) -> f64 {
        let excess = |kind: usize| Incline::least_deg(self.slopes[kind]) - self.limits.degrees[kind];
        (0..3).map(excess).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The first incline limit that the step breaks.
    #[inline]
    pub fn violation(&self) -> Option<Violation> {
        let broken = (0..3).find(|&kind| self.slopes[kind] > self.limits.tangents[kind])?;
        Some(Violation {
            cause: [Cause::Climb, Cause::Descent, Cause::Side][broken],
            excess: Some((self.slopes[broken].atan().to_degrees(), self.limits.degrees[broken])),
        })
    }
}

/// Cuts a segment into the fewest equal steps; one of no length has none.
pub(crate) fn cut_into_steps(from: GridPoint, to: GridPoint) -> impl Iterator<Item = (GridPoint, GridPoint)> {
    let span = (to.col - from.col).abs().max((to.row - from.row).abs());
    let count = if span > ON_THE_LINE { (span - ON_THE_LINE) as u32 + 1 } else { 0 };
    let at =
        move |index| if index == count { to } else { from.towards(to, f64::from(index) / f64::from(count)) };
    (0..count).map(move |index| (at(index), at(index + 1)))
}

impl Rules {
    pub fn new(terrain: &Terrain, robot: &Robot) -> Result<Self> {
        let (terrain, robot) = (terrain.clone(), robot.clone());
        let footprint = Footprint::new(&terrain.grid, &robot)?;
        let mut rules = Self {
            gravity_mps2: terrain.gravity_or(robot.gravity_mps2).unwrap_or(terrain.gravity_mps2()),
            source: Self::of_source(&terrain, &robot)?,
            costs: CellCosts::default(),
            averaged: footprint.average(&terrain)?.map(Arc::new),
            ledges: footprint.ledges(&terrain, &robot).map(Arc::new),
            crowded: None,
            body: if robot.is_unlimited() {
                0
            } else {
                in_the_way(robot.step_m.unwrap_or(0.0), robot.height_m.unwrap_or(f64::INFINITY))
            },
            footprint,
            terrain,
            robot,
        };
        rules.costs.extend(&rules.terrain, &rules.robot)?;
        let is_usable = |node| rules.obstacle(node).is_none();
        rules.crowded =
            clearance::crowded(&rules.terrain.grid, rules.robot.radius_m, is_usable).map(Arc::new);
        Ok(rules)
    }

    /// A copy of the rules that goes by the robot's true limits. It takes no pass over the map.
    pub fn without_margin(&self) -> Self {
        let mut rules =
            Self { robot: self.robot.without_margin().clone(), costs: CellCosts::default(), ..self.clone() };
        rules.costs.extend(&rules.terrain, &rules.robot).expect("it has the same surfaces");
        rules
    }

    /// How many columns and rows away a height can bear on a cell's slopes, or on whether it is at a ledge.
    pub fn ground_reach(&self) -> [u32; 2] {
        self.footprint.reach()
    }

    /// How many columns and rows away an obstacle can crowd a cell.
    pub fn radius_reach(&self) -> [u32; 2] {
        let grid = &self.terrain.grid;
        let side = grid.cols.max(grid.rows);
        grid.size_bounds_m()[0].map(|size_m| ((self.robot.radius_m / size_m + 0.5) as u32).min(side))
    }

    /// The ground that slopes and costs come from.
    #[inline]
    pub fn heights(&self) -> &Heights {
        self.averaged.as_ref().unwrap_or(&self.terrain.heights)
    }

    /// A cell's limits and turning costs, which no layer changes.
    #[inline]
    pub fn surface_model(&self, node: Node) -> &SurfaceModel {
        self.costs.surface(&self.terrain, node)
    }

    /// All of a cell's costs.
    #[inline]
    pub fn ground(&self, node: Node) -> SurfaceModel {
        self.costs.at(&self.terrain, node)
    }

    /// Why a cell is not passable.
    #[inline]
    pub fn obstacle(&self, node: Node) -> Option<Cause> {
        if !self.terrain.heights.is_ground(node) {
            Some(Cause::NoGround)
        } else if !self.surface_model(node).passable {
            Some(Cause::Surface)
        } else if self.terrain.layers.at(LayerKind::SpeedFactor, node) == 0.0 {
            Some(Cause::Layer)
        } else if self.terrain.standing_at(node) & self.body != 0 {
            Some(Cause::Obstacle)
        } else if self.ledges.as_ref().is_some_and(|ledges| ledges[node.index()]) {
            Some(Cause::Ledge)
        } else {
            self.crowded.as_ref().is_some_and(|crowded| crowded[node.index()]).then_some(Cause::Radius)
        }
    }

    /// Why the robot cannot be at a point: every cell that the point touches must be passable.
    #[inline]
    pub fn obstacle_at(&self, grid_point: GridPoint) -> Option<Cause> {
        let grid = &self.terrain.grid;
        let nudged = |by: f64| {
            grid.grid_cell_holding(GridPoint { col: grid_point.col + by, row: grid_point.row + by })
        };
        let (first, last) = (nudged(-ON_THE_LINE), nudged(ON_THE_LINE));
        if first == last {
            return self.obstacle(grid.node(first));
        }
        let touched = [first, GridCell::new(last.col, first.row), GridCell::new(first.col, last.row), last];
        touched.into_iter().find_map(|cell| self.obstacle(grid.node(cell)))
    }

    /// Judges a step between two points on the map.
    #[inline]
    pub fn step(&self, from: GridPoint, to: GridPoint) -> Result<Step, Violation> {
        self.step_on(self.heights(), from, to)
    }

    /// Judges a step where the ground has other heights than the map's.
    #[inline]
    pub fn step_on(&self, heights: &impl Ground, from: GridPoint, to: GridPoint) -> Result<Step, Violation> {
        let step = self.survey_on(heights, from, to)?;
        step.violation().map_or(Ok(step), Err)
    }

    /// Measures a step, however steep; an error if it touches a cell that is not passable.
    pub fn survey(&self, from: GridPoint, to: GridPoint) -> Result<Step, Violation> {
        self.survey_on(self.heights(), from, to)
    }

    fn survey_on(&self, heights: &impl Ground, from: GridPoint, to: GridPoint) -> Result<Step, Violation> {
        let grid = &self.terrain.grid;
        let (a, b) = (crossing(from.col, to.col), crossing(from.row, to.row));
        // Between these shares of the way the step stays in one cell, so they show all that it touches.
        let breaks = [0.0, a.min(b), a.max(b), 1.0];
        if let Some(cause) = breaks.iter().find_map(|&share| self.obstacle_at(from.towards(to, share))) {
            return Err(cause.into());
        }

        let (mut cells, mut limits) = (StepMeasures::new(0.0, 0.0), Incline::NONE);
        for (enter, leave) in breaks.into_iter().zip(&breaks[1..]).filter(|&(a, b)| b - a > ON_THE_LINE) {
            let ground =
                self.ground(grid.node(grid.grid_cell_holding(from.towards(to, enter.midpoint(*leave)))));
            cells = cells.over(leave - enter, &ground);
            limits = limits.strictest(&ground.incline);
        }

        let heading = Vector2::from(grid.displacement_m(from, to));
        let run_m = heading.norm();
        let (start, end) = (heights.offset_at_m(grid, from), heights.offset_at_m(grid, to));
        let middle = heights.offset_at_m(grid, from.towards(to, 0.5));
        let (first, second) = ((middle - start) / (0.5 * run_m), (end - middle) / (0.5 * run_m));
        let gradients =
            Vector2::from(heights.gradient_at(grid, from)) + Vector2::from(heights.gradient_at(grid, to));
        let tilt = 0.5 * gradients.perp(&heading) / run_m;
        // Adding zero turns −0 into 0.
        let mut slopes = [first.max(second).max(0.0) + 0.0, (-first).max(-second).max(0.0) + 0.0, tilt.abs()];

        self.add_source_slopes([from, to], &mut slopes)?;
        let measures = StepMeasures { run_m, rise_m: end - start, ..cells };
        let effort = self.robot.effort(self.gravity_mps2, measures);
        Ok(Step { heading_m: heading.into(), measures, tilt, slopes, limits, effort })
    }

    /// What a step takes in either gear.
    #[inline]
    pub fn effort_in_gear(&self, step: &Step, is_reversing: bool) -> Effort {
        if is_reversing { self.robot.reverse_effort(self.gravity_mps2, step.measures) } else { step.effort }
    }

    /// The one or two steps of a move from a cell, which must end on the map.
    pub fn steps_of(
        &self,
        node: Node,
        direction: Direction,
    ) -> impl Iterator<Item = (GridPoint, GridPoint)> + use<> {
        let from = self.terrain.grid.centre(node);
        let [cols, rows] = direction.shift();
        cut_into_steps(from, GridPoint { col: from.col + f64::from(cols), row: from.row + f64::from(rows) })
    }

    /// For a cell that only the radius rules out: the passable one that the fewest straight moves lead to, were
    /// it not for the radius. It looks no further than the robot is wide.
    pub fn nearest_room(&self, node: Node) -> Option<Node> {
        self.obstacle(node).filter(|&cause| cause == Cause::Radius)?;
        let (slim, grid) = (Self { crowded: None, ..self.clone() }, &self.terrain.grid);
        let (mut ring, mut met) = (vec![node], BTreeSet::from([node]));
        for _ in 0..2 * self.radius_reach().into_iter().sum::<u32>() {
            let moves =
                ring.iter().flat_map(|&from| Direction::each(Moves::Four.bits()).map(move |way| (from, way)));
            let ends = moves.filter_map(|(from, way)| {
                let to = from.offset(grid.offset(way.shift()[0], way.shift()[1]));
                (slim.obstacle(to).is_none() && slim.move_violation(from, way).is_none()).then_some(to)
            });
            ring = ends.filter(|&to| met.insert(to)).collect();
            let open = ring.iter().filter(|&&to| self.obstacle(to).is_none());
            if let Some(&room) = open.min_by_key(|&&to| grid.remoteness(to, node)) {
                return Some(room);
            }
        }
        None
    }

    /// Why a move between two cells of the map is not allowed.
    pub fn move_violation(&self, node: Node, direction: Direction) -> Option<Violation> {
        self.steps_of(node, direction).find_map(|(from, to)| self.step(from, to).err())
    }
}

/// The share of the way at which a step crosses a line between cells, on one axis; 1 if it does not.
#[inline]
fn crossing(from: f64, to: f64) -> f64 {
    let line = f64::from((from.min(to) + 0.5) as u32) + 0.5;
    if line < from.max(to) { (line - from) / (to - from) } else { 1.0 }
}
