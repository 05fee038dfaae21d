//! Lays curves on the terrain, and measures them by the rules for a step and a turn.

use nalgebra::Vector2;

use super::curve::{Curve, Piece, PlanePose, curve};
use super::shortest::Steering;
use crate::model::turn::heading_at;
use crate::model::{Heading, Rate, cut_into_steps};
use crate::navmesh::Metric;
use crate::route::{Clearance, room_m};
use crate::search::SearchDirection;
use crate::terrain::{Grid, GridPoint, Ground};
use crate::{NavMesh, Smoothing};

/// The most that an arc turns between two points: a little under what a robot may drive through.
const CHORD_RAD: f64 = 11.3 * std::f64::consts::PI / 180.0;
/// A piece shorter than this share of the radius and of a cell is too short to tell a heading by.
const SLIVER: f64 = 1e-3;
/// A metre right beside an obstacle counts as so many more metres of the cheapest ground.
const CROWDING_WEIGHT: f64 = 2.0;
/// Where rows differ, the route is taken to stay within so many rows of its calls.
const ROWS_AROUND: f64 = 200.0;

/// A curve between two poses that the robot can drive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: PlanePose,
    pub curve: Curve,
    pub to: PlanePose,
    /// Shifted.
    pub cost: f64,
    /// Whether it ends at a call.
    pub calls: bool,
}

pub(super) struct CurveMeter<'a> {
    pub mesh: &'a NavMesh,
    pub metric: &'a Metric,
    pub steering: Steering,
    /// The size of a cell in the plane of the curves, and its shorter side.
    size_m: [f64; 2],
    pub cell_m: f64,
    /// The cost of a metre on the cheapest level ground, forwards and backwards.
    pub per_metre: [f64; 2],
    longest_m: f64,
    clearance: Option<Clearance<'a>>,
}

impl<'a> CurveMeter<'a> {
    pub fn new(mesh: &'a NavMesh, metric: &'a Metric, calls: &[GridPoint], shape: Smoothing) -> Self {
        let (grid, robot) = (&mesh.terrain().grid, mesh.robot());
        let rows =
            [f64::min, f64::max].map(|pick| calls.iter().map(|call| call.row).fold(calls[0].row, pick));
        let size_m = grid.size_at_m(rows[0].midpoint(rows[1]));
        // Where rows differ, the plane is stretched on the ground. A wider radius makes up for that.
        let extremes_m = [rows[0] - ROWS_AROUND, rows[1] + ROWS_AROUND]
            .map(|row| grid.size_at_m(row.min(grid.rows.into())));
        let ratios = extremes_m.iter().flat_map(|own| [own[0] / size_m[0], own[1] / size_m[1]]);
        let stretch = ratios.map(|ratio| ratio.max(1.0 / ratio)).fold(1.0, f64::max);
        let cell_m = size_m[0].min(size_m[1]);
        let ground = mesh.rules().costs.extremes(mesh.terrain()).into_iter();
        let backwards = ground.map(|ground| {
            let slower = crate::robot::SurfaceModel {
                pace_spm: ground.pace_spm * robot.reverse_slowness.unwrap_or(1.0),
                ..ground
            };
            metric.cost(Rate::new(robot, metric.prices, &slower), 1.0, 0.0)
        });
        Self {
            mesh,
            metric,
            steering: Steering {
                radius_m: robot.turn_radius_m * stretch.powi(3),
                may_reverse: robot.reverse_slowness.is_some(),
            },
            size_m,
            cell_m,
            per_metre: [metric.cost(metric.least, 1.0, 0.0), backwards.fold(f64::INFINITY, f64::min)],
            longest_m: (0.999 * cell_m).min(shape.spacing_m / stretch),
            clearance: (shape.clearance_m > 0.0).then(|| Clearance::new(mesh.rules(), shape.clearance_m)),
        }
    }

    pub fn grid(&self) -> &'a Grid {
        &self.mesh.terrain().grid
    }

    pub fn in_plane(&self, point: GridPoint) -> Vector2<f64> {
        Vector2::new(point.col * self.size_m[0], -point.row * self.size_m[1])
    }

    #[inline]
    pub fn on_grid(&self, at: Vector2<f64>) -> GridPoint {
        GridPoint { col: at.x / self.size_m[0], row: -at.y / self.size_m[1] }
    }

    /// The angle in the plane of a heading at a point.
    pub fn angle_rad(&self, heading: Heading, at: GridPoint) -> Option<f64> {
        let (vector, [east_m, north_m]) =
            (heading.vector(self.grid(), at.row)?, self.grid().size_at_m(at.row));
        Some((vector.y * self.size_m[1] / north_m).atan2(vector.x * self.size_m[0] / east_m))
    }

    pub fn heading(&self, pose: PlanePose) -> Heading {
        Heading::of_vector(self.grid(), self.facing(pose))
    }

    /// A pose's heading on the true ground.
    fn facing(&self, pose: PlanePose) -> Vector2<f64> {
        let at = self.on_grid(pose.at);
        heading_at(self.grid(), [at, self.on_grid(pose.at + pose.ahead())], at)
    }

    /// What a curve would cost on the cheapest level ground. A hair for its length breaks ties where driving is free.
    pub fn least_cost(&self, curve: &Curve) -> f64 {
        let cost = |&Piece { steer, length_m }: &Piece| {
            let turning = steer.abs() * self.metric.per_radian_range[0] / self.steering.radius_m;
            length_m.abs() * (self.per_metre[usize::from(length_m < 0.0)] + turning + f64::EPSILON)
        };
        curve.iter().map(cost).sum()
    }

    /// The height of a point above the terrain's base; `None` if the robot cannot be there.
    #[inline]
    pub fn height_m(&self, at: Vector2<f64>) -> Option<f64> {
        let (point, rules) = (self.on_grid(at), self.mesh.rules());
        let is_open = self.grid().covers(point) && rules.obstacle_at(point).is_none();
        is_open.then(|| rules.heights().offset_at_m(self.grid(), point))
    }

    /// The points of a curve after its start, each with whether the robot drives backwards to it. The last is `to`.
    fn points(
        &self,
        from: PlanePose,
        curve: Curve,
        to: PlanePose,
    ) -> impl Iterator<Item = (GridPoint, bool)> {
        let (radius_m, last) =
            (self.steering.radius_m, curve.iter().rposition(|piece| piece.length_m != 0.0));
        // By the robot's own radius, so that the bends stay as slight where the plane is stretched on the ground.
        let chord_m = CHORD_RAD * self.mesh.robot().turn_radius_m;
        let starts = curve.into_iter().scan(from, move |pose, piece| {
            Some((std::mem::replace(pose, pose.after(piece, radius_m)), piece))
        });
        starts.take(last.map_or(0, |last| last + 1)).enumerate().flat_map(move |(index, (start, piece))| {
            let longest_m = if piece.steer == 0.0 { self.longest_m } else { self.longest_m.min(chord_m) };
            let (count, ahead) = ((piece.length_m.abs() / longest_m).ceil() as u32, start.ahead());
            (1..=count).map(move |part| {
                let length_m = piece.length_m * f64::from(part) / f64::from(count);
                let at = match piece.steer {
                    _ if Some(index) == last && part == count => to.at,
                    0.0 => start.at + ahead * length_m,
                    _ => start.after(Piece { length_m, ..piece }, radius_m).at,
                };
                (self.on_grid(at), length_m < 0.0)
            })
        })
    }

    /// The edge along a curve, if the robot can drive it for less than `most`. In a backward search the robot comes
    /// the other way.
    pub fn measure(
        &self,
        from: PlanePose,
        curve: Curve,
        to: PlanePose,
        (flow, most): (SearchDirection, f64),
    ) -> Option<Edge> {
        let (rules, grid, metric) = (self.mesh.rules(), self.grid(), self.metric);
        let sliver_m = SLIVER * self.cell_m.min(self.steering.radius_m);
        if curve.iter().any(|piece| piece.length_m != 0.0 && piece.length_m.abs() < sliver_m) {
            return None;
        }
        let (mut here, mut facing, mut cost) = (self.on_grid(from.at), self.facing(from), 0.0);
        for (next, is_reversing) in self.points(from, curve, to) {
            if !grid.covers(next) || cost >= most {
                return None;
            }
            let (first, last) = if flow == SearchDirection::Forward { (here, next) } else { (next, here) };
            for (from, to) in cut_into_steps(first, last) {
                let step = rules.step(from, to).ok()?;
                if room_m(rules, from, to) * (1.0 + 1e-6) < rules.robot.radius_m {
                    return None;
                }
                let effort = rules.effort_in_gear(&step, is_reversing);
                let missing = self.clearance.as_ref().map_or(0.0, |near| near.missing(from.towards(to, 0.5)));
                cost += metric.prices.dot(effort) - metric.lift.per_metre * step.measures.rise_m
                    + CROWDING_WEIGHT * self.per_metre[0] * missing * effort.length_m;
            }
            let sense = if is_reversing { -1.0 } else { 1.0 };
            cost += self.turn_cost(here, [facing, heading_at(grid, [here, next], here) * sense])?;
            (facing, here) = (heading_at(grid, [here, next], next) * sense, next);
        }
        // Turning to the pose's own heading makes each edge stand alone. The turn to the next chord is no more.
        cost += self.turn_cost(here, [facing, self.facing(to)])?;
        (cost < most).then_some(Edge { from, curve, to, cost, calls: false })
    }

    #[inline]
    fn turn_cost(&self, at: GridPoint, headings @ [from, to]: [Vector2<f64>; 2]) -> Option<f64> {
        if from.perp(&to).abs() < 1e-9 * from.dot(&to) {
            return Some(0.0);
        }
        Some(self.metric.prices.dot(self.mesh.rules().turn(at, headings).ok()?.effort))
    }

    /// The cheapest-looking of the first few curves to a point, or to a pose, that the robot can drive.
    pub fn connect(
        &self,
        from: PlanePose,
        goals: impl IntoIterator<Item = (Vector2<f64>, Option<f64>)>,
        tries: usize,
        (flow, most): (SearchDirection, f64),
    ) -> Option<Edge> {
        let mut curves = Vec::new();
        for goal in goals {
            self.steering.each_curve(from, goal, |curve| curves.push((self.least_cost(&curve), curve, goal)));
        }
        let mut floor = f64::NEG_INFINITY;
        for _ in 0..tries {
            let untried = curves.iter().enumerate().filter(|(_, it)| it.0 < most && it.0 >= floor);
            let (cost, curve, (at, angle_rad)) =
                curves.swap_remove(untried.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?.0);
            let turned_rad: f64 =
                curve.iter().map(|it| it.steer * it.length_m / self.steering.radius_m).sum();
            let to = PlanePose { at, angle_rad: angle_rad.unwrap_or(from.angle_rad + turned_rad) };
            if let Some(edge) = self.measure(from, curve, to, (flow, most)) {
                return Some(edge);
            }
            // Several words may give the very same curve.
            let pieces = |curve: &Curve| {
                curve.iter().filter(|it| it.length_m != 0.0).map(|it| it.steer).collect::<Vec<_>>()
            };
            curves.retain(|other| (other.0 - cost).abs() > 1e-9 * cost || pieces(&other.1) != pieces(&curve));
            floor = cost;
        }
        None
    }

    /// The edges of a backward search as the robot drives them.
    pub fn reversed(edges: &[Edge]) -> Vec<Edge> {
        let starts_at_call = std::iter::once(true).chain(edges.iter().map(|edge| edge.calls));
        let reverse = |(edge, calls): (&Edge, bool)| Edge {
            from: edge.to.turned_round(),
            curve: curve(edge.curve.into_iter().rev().map(|piece| Piece { steer: -piece.steer, ..piece })),
            to: edge.from.turned_round(),
            calls,
            ..*edge
        };
        let mut reversed: Vec<Edge> = edges.iter().zip(starts_at_call).map(reverse).collect();
        reversed.reverse();
        reversed
    }

    /// The points of a route as they are read back from their coordinates, and the index of each call that it makes.
    pub fn polyline(&self, start: GridPoint, edges: &[Edge]) -> (Vec<GridPoint>, Vec<usize>) {
        let (grid, mut points, mut calls) = (self.grid(), vec![start], vec![0]);
        for edge in edges {
            points.extend(
                self.points(edge.from, edge.curve, edge.to)
                    .map(|(point, _)| grid.grid_point(grid.map_xy(point))),
            );
            calls.extend(edge.calls.then_some(points.len() - 1));
        }
        (points, calls)
    }
}
