//! Replaces the corners of a track with curves.
//!
//! A curve leaves the track some way before a corner and joins it as far after. It cuts the corner; or, where
//! that is barred or the corner must stay, it swings out and passes through it.

use super::Smoothing;
use super::spline::{Place, Spline, Xy};
use super::track::{Detour, StepMeter, TrackBuilder, TrackPoint, bends, corners};
use crate::model::turn::MOST_BEND_DEG;
use crate::terrain::GridPoint;

/// The furthest from a corner that a curve starts, in cells, unless the robot is large.
const MOST_REACH: f64 = 8.0;
/// The tightest curve, in cells.
const LEAST_RADIUS: f64 = 1.0 / 16.0;
/// A curve that adds this share to the cost of what it replaces is as good as free.
const CHEAP: f64 = 0.005;
/// Points nearer than this, in cells, are too near to tell a heading by.
const SLIVER: f64 = 1e-3;

pub(super) fn rounded(meter: &StepMeter, track: &[TrackPoint], smoothing: &Smoothing) -> Vec<TrackPoint> {
    if smoothing.tension >= 1.0 {
        return track.to_vec();
    }
    let (mut draft, corners) = (TrackBuilder::new(meter, track), corners(track));
    // Where the straight line to the next corner starts.
    let mut line_start = track[0].grid_point;
    for pair in corners.windows(2).skip(1) {
        let (index, next) = (pair[0], pair[1]);
        if index < draft.reached {
            continue;
        }
        draft.keep_until(index);
        let (grid, grid_point) = (meter.grid(), track[index].grid_point);
        let share = if next + 1 == track.len() { 1.0 } else { 0.5 };
        let room_m =
            grid.run_m(line_start, grid_point).min(share * grid.run_m(grid_point, track[next].grid_point));
        line_start = grid_point;
        let corner = Corner { meter, draft: &draft, ahead: &track[index..], smoothing };
        if let Some(curve) = bends(track, index).then(|| corner.best_curve(room_m)).flatten() {
            line_start = curve.end;
            draft.take(curve.detour);
        }
    }
    draft.keep_until(track.len() - 1);
    draft.points
}

struct Curve {
    detour: Detour,
    /// Where it meets the track again.
    end: GridPoint,
    /// What it adds to the burden, and whether that is next to nothing.
    extra: f64,
    is_cheap: bool,
}

/// The last point of a draft.
struct Corner<'a> {
    meter: &'a StepMeter<'a>,
    draft: &'a TrackBuilder<'a>,
    /// The old track, from the corner on.
    ahead: &'a [TrackPoint],
    smoothing: &'a Smoothing,
}

impl Corner<'_> {
    /// The widest curve that is cheap. Failing that, if the robot would have to stop, the cheapest.
    fn best_curve(&self, room_m: f64) -> Option<Curve> {
        let (robot, points, cell_m) = (&self.meter.rules.robot, &self.draft.points, self.meter.cell_m());
        let (before, after) =
            (-self.xy(points[points.len() - 2].grid_point), self.xy(self.ahead[1].grid_point));
        let angle = before.angle(&after);
        let must_stop = angle > MOST_BEND_DEG.to_radians();
        let widest_m = room_m.min((MOST_REACH * cell_m).max(4.0 * robot.radius_m));
        let least_m = LEAST_RADIUS * cell_m * (angle / 2.0).tan();
        let halved = std::iter::successors(Some(widest_m * (1.0 - self.smoothing.tension)), |reach_m| {
            Some(reach_m / 2.0)
        });
        let near = halved.take(if must_stop { 8 } else { 2 }).take_while(|&reach_m| reach_m > least_m);
        let far = [1.05 * least_m].into_iter().filter(|&reach_m| must_stop && reach_m < widest_m);
        let reaches = near.chain(far);

        // It stands for work anyway.
        if self.meter.works(self.ahead[0].anchor).next().is_some() {
            return None;
        }
        let is_anchor = self.ahead[0].anchor.is_some();
        // The robot turns on the spot rather than drive a loop.
        let may_swing = (must_stop || is_anchor) && angle < 120_f64.to_radians();
        let halfway = (before.normalize() + after.normalize()).try_normalize(1e-6);
        let halfway = halfway.unwrap_or(Xy::new(-before.y, before.x).normalize());
        let ways = [(!is_anchor).then_some(None), may_swing.then_some(Some(halfway))];
        let mut best: Option<Curve> = None;
        for through in ways.into_iter().flatten() {
            for curve in reaches.clone().filter_map(|reach_m| self.curve(reach_m, through)) {
                if curve.is_cheap {
                    return Some(curve);
                }
                if must_stop && best.as_ref().is_none_or(|best| curve.extra < best.extra) {
                    best = Some(curve);
                }
            }
        }
        best
    }

    /// The curve that reaches so far each way, if it is allowed. `through` is its heading at the corner.
    fn curve(&self, reach_m: f64, through: Option<Xy>) -> Option<Curve> {
        let (meter, behind, corner) = (self.meter, &self.draft.points, self.ahead[0]);
        let (back, from) = self.place(behind.iter().rev(), reach_m)?;
        let (on, to) = self.place(self.ahead.iter(), reach_m)?;
        let (from, kept) = (Place { heading: -from.heading, ..from }, behind.len() - 1 - back);
        let Smoothing { tension, spacing_m, .. } = *self.smoothing;
        let spline = Spline { tension, spacing_m, cell_size_m: self.cell_size_m() };
        let (mut points, mut middle) = (vec![from.at], None);
        if let Some(heading) = through {
            let place = Place { at: Xy::zeros(), heading };
            spline.join(from, place, &mut points)?;
            middle = Some(points.len() - 1);
            spline.join(place, to, &mut points)?;
        } else {
            spline.join(from, to, &mut points)?;
        }
        let grid_point =
            |(number, &at)| if middle == Some(number) { corner.grid_point } else { self.grid_point(at) };
        let mut grid_points: Vec<GridPoint> = points.iter().enumerate().map(grid_point).collect();
        let (first, last, end) = (behind[kept].grid_point, self.ahead[on].grid_point, self.grid_point(to.at));
        let is_sliver =
            |a: GridPoint, b: GridPoint| (a.col - b.col).abs().max((a.row - b.row).abs()) < SLIVER;
        grid_points.pop_if(|end| is_sliver(*end, last));
        grid_points.push(last);
        let grid_points = &grid_points[usize::from(is_sliver(first, grid_points[0]))..];
        // Where the curve starts on an earlier one, it must not make that one's last bend too sharp.
        let earlier = kept.checked_sub(1).map(|index| behind[index].grid_point);
        let earlier =
            earlier.filter(|&earlier| !self.is_sharp([earlier, first, behind[kept + 1].grid_point]));
        let line = |grid_points: &mut dyn Iterator<Item = GridPoint>| {
            let line: Vec<GridPoint> = earlier.into_iter().chain([first]).chain(grid_points).collect();
            line.windows(3).all(|three| !self.is_sharp([three[0], three[1], three[2]])).then_some(())
        };
        line(&mut grid_points.iter().copied())?;

        let until = self.draft.reached + on;
        let mut points = self.draft.ending_at(meter.through(first, grid_points.iter().copied())?, until);
        if points.len() > grid_points.len() {
            line(&mut points.iter().map(|point| point.grid_point))?;
        }
        if corner.anchor.is_some() {
            let (_, inner) = points.split_last_mut()?;
            inner.iter_mut().find(|point| point.grid_point == corner.grid_point)?.anchor = corner.anchor;
        }
        let detour = self.draft.detour(kept, &points, until)?;
        let extra = meter.burden(detour.new) - meter.burden(detour.old);
        Some(Curve { detour, end, extra, is_cheap: extra <= CHEAP * meter.per_metre * 2.0 * reach_m })
    }

    /// The place so far along some track points from the corner, or at the next anchor, and the number of the point
    /// after it.
    fn place<'p>(
        &self,
        points: impl Iterator<Item = &'p TrackPoint>,
        reach_m: f64,
    ) -> Option<(usize, Place)> {
        let (mut here, mut left_m) = (Xy::zeros(), reach_m);
        for (number, point) in points.enumerate().skip(1) {
            let next = self.xy(point.grid_point);
            let (run_m, heading) = ((next - here).norm(), (next - here).try_normalize(0.0)?);
            if left_m <= run_m + SLIVER * self.meter.cell_m() || point.anchor.is_some() {
                return Some((number, Place { at: here + heading * left_m.min(run_m), heading }));
            }
            (here, left_m) = (next, left_m - run_m);
        }
        None
    }

    fn is_sharp(&self, [a, b, c]: [GridPoint; 3]) -> bool {
        let [first, second] =
            [(a, b), (b, c)].map(|(from, to)| Xy::from(self.meter.grid().displacement_m(from, to)));
        first.dot(&second) < MOST_BEND_DEG.to_radians().cos() * first.norm() * second.norm()
    }

    fn cell_size_m(&self) -> Xy {
        self.meter.grid().size_at_m(self.ahead[0].grid_point.row).into()
    }

    /// Metres from the corner, along the columns and the rows.
    fn xy(&self, grid_point: GridPoint) -> Xy {
        let corner = self.ahead[0].grid_point;
        Xy::new(grid_point.col - corner.col, grid_point.row - corner.row).component_mul(&self.cell_size_m())
    }

    fn grid_point(&self, at: Xy) -> GridPoint {
        let (corner, cells) = (self.ahead[0].grid_point, at.component_div(&self.cell_size_m()));
        self.meter.settled(GridPoint { col: corner.col + cells.x, row: corner.row + cells.y })
    }
}
