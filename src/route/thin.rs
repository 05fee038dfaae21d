//! A route through fewer of its own points, for a follower that holds only so many.
//!
//! A chord may replace the points that it passes near, if the rules allow it and the turns at its ends. The fewest
//! chords are then a shortest path (Imai and Iri, 1988). The route's own next piece is always kept open after a chord,
//! so the end is always reached, and the replay has the last word.

use super::{Course, PlannedStop, Replay, Route, room_m};
use crate::NavMesh;
use crate::model::{Heading, cut_into_steps};
use crate::terrain::GridPoint;

/// The most corners that one chord skips.
const MOST_SKIPPED: usize = 100;
/// A leg that is too short counts as this many.
const SHORT_LEG: usize = 8;

/// How to thin a route.
#[derive(Clone, Copy)]
pub(crate) struct Thinning {
    /// How far a chord may pass from a point that it replaces.
    pub tolerance_m: f64,
    /// The lengths of leg to keep to, where that can be done.
    pub leg_m: [f64; 2],
}

impl Route {
    /// The points at which it ends, bends, stops or is `kept`, and others no more than `most_m` apart.
    pub(crate) fn corners(&self, kept: &[usize], most_m: f64) -> Vec<usize> {
        let mut corners: Vec<usize> = Vec::new();
        for (index, at) in self.path.iter().enumerate() {
            let is_idle = corners.last().zip(self.path.get(index + 1)).is_some_and(|(&last, next)| {
                let last = &self.path[last];
                let [[ax, ay], [bx, by]] =
                    [[last, at], [at, next]].map(|[a, b]| [b.point.x - a.point.x, b.point.y - a.point.y]);
                (ax * by - ay * bx).abs() < 1e-6 * (ax * bx + ay * by)
                    && next.distance_m - last.distance_m <= most_m
            });
            corners.extend(
                (!is_idle || kept.contains(&index) || !self.stops_at(index).is_empty()).then_some(index),
            );
        }
        corners
    }

    /// The points of the route, as the rules take them.
    pub(crate) fn polyline(&self, mesh: &NavMesh) -> Vec<GridPoint> {
        let terrain = mesh.terrain();
        // A smoothed route has points between the centres.
        let place = |at: &super::RoutePoint| match [at.point.x, at.point.y] {
            xy if xy.map(f64::to_bits) == terrain.centre(at.cell).map(f64::to_bits) => {
                terrain.grid.centre(at.cell)
            }
            xy => terrain.grid.grid_point(xy),
        };
        self.path.iter().map(place).collect()
    }

    /// The replay of the route through fewer points, and their indices in this one. Its stops and `kept` points stay.
    pub(crate) fn thinned(&self, mesh: &NavMesh, kept: &[usize], thinning: Thinning) -> (Replay, Vec<usize>) {
        let points = self.polyline(mesh);
        let indices = self.fewest(mesh, &points, kept, thinning);
        let moved = |index: usize| indices.partition_point(|&own| own < index);
        let mut works = self.works();
        for work in &mut works {
            work.index = moved(work.index);
        }
        let polyline: Vec<GridPoint> = indices.iter().map(|&index| points[index]).collect();
        let course = Course::with_work(mesh, &polyline, self.headings(), &works);
        let stops =
            self.refills().map(|(place, stop)| PlannedStop::full(place - stop.index + moved(stop.index)));
        let stops: Vec<_> = stops.filter(|stop| stop.index < course.len()).collect();
        let is_part = |(_, stop): (_, &super::Stop)| {
            !stop.resource.kind.effect().is_single_use() && stop.stamina_wh < mesh.robot().capacity_wh()
        };
        (course.replay(&if self.refills().any(is_part) { course.trim(&stops) } else { stops }), indices)
    }

    fn fewest(&self, mesh: &NavMesh, points: &[GridPoint], kept: &[usize], thinning: Thinning) -> Vec<usize> {
        let (grid, [least_m, most_m]) = (&mesh.terrain().grid, thinning.leg_m);
        let corners = self.corners(kept, most_m);
        let is_fixed = |index: usize| kept.contains(&index) || !self.stops_at(index).is_empty();
        let count = |from: usize, to: usize| {
            if grid.run_m(points[from], points[to]) < least_m { SHORT_LEG } else { 1 }
        };
        // For each point, the fewest legs that get there, and the point before.
        let mut best = vec![(0, 0)];
        for to in 1..points.len() {
            let mut own = (best[to - 1].0 + count(to - 1, to), to - 1);
            if let Ok(place) = corners.binary_search(&to) {
                let earlier = (0..place).rev().take(MOST_SKIPPED);
                let earlier = earlier.take_while(|&from| from + 1 == place || !is_fixed(corners[from + 1]));
                let near =
                    earlier.take_while(|&from| grid.run_m(points[corners[from]], points[to]) <= most_m);
                let mut chords: Vec<_> =
                    near.map(|from| (best[corners[from]].0 + count(corners[from], to), from)).collect();
                chords.retain(|&(legs, _)| legs < own.0);
                chords.sort_unstable();
                let chord = chords.into_iter().find(|&(_, from)| {
                    let (start, skipped) = (corners[from], &corners[from + 1..place]);
                    skipped.iter().all(|&by| {
                        apart_m(mesh, [points[start], points[to]], points[by]) <= thinning.tolerance_m
                    }) && self.allows(mesh, points, [best[start].1, start, to])
                });
                own = chord.map_or(own, |(legs, from)| (legs, corners[from]));
            }
            best.push(own);
        }
        let mut indices: Vec<usize> =
            std::iter::successors(Some(points.len() - 1), |&to| (to > 0).then(|| best[to].1)).collect();
        indices.reverse();
        indices
    }

    /// Whether a robot that comes from one point may drive a chord between two others, and then go on along the route.
    fn allows(&self, mesh: &NavMesh, points: &[GridPoint], [before, from, to]: [usize; 3]) -> bool {
        let ([first, last], next) = (self.headings(), (to + 1).min(points.len() - 1));
        let headings =
            [if from == 0 { first } else { Heading::Free }, if next == to { last } else { Heading::Free }];
        let mut works = self.works();
        works.retain(|work| work.index == from || work.index == to);
        for work in &mut works {
            work.index = if work.index == from { 1 } else { 2 };
        }

        let course =
            Course::with_work(mesh, &[before, from, to, next].map(|index| points[index]), headings, &works);
        let rules = mesh.rules();
        let least_m = [from, to]
            .map(|end| room_m(rules, points[end], points[end]))
            .into_iter()
            .fold(rules.robot.radius_m, f64::min);
        course.violation().is_none()
            && cut_into_steps(points[from], points[to])
                .all(|(a, b)| room_m(rules, a, b) * (1.0 + 1e-6) >= least_m)
    }
}

/// The distance from a point to a segment.
fn apart_m(mesh: &NavMesh, [from, to]: [GridPoint; 2], point: GridPoint) -> f64 {
    let [along, own] =
        [to, point].map(|end| nalgebra::Vector2::from(mesh.terrain().grid.displacement_m(from, end)));
    (own - along * (own.dot(&along) / along.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)).norm()
}
