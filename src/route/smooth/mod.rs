//! Makes a grid route drivable: exact ends, straight lines at any angle, clearance, and round corners.
//!
//! Each stage replaces pieces of a track that the robot can finish with others that the rules allow and
//! stamina affords. So what a stage cannot better stays as it was. The replay has the last word.

pub(crate) mod clearance;
mod corners;
mod ends;
pub(crate) mod grid_route;
pub(crate) mod radius_check;
mod settings;
mod spline;
mod straighten;
mod track;

use super::{Course, Replay};
use crate::base::Budget;
use crate::terrain::GridPoint;
use crate::{Cause, Objective};
use clearance::Clearance;
use grid_route::GridRoute;
use track::{StepMeter, TrackBuilder, TrackPoint};

pub use settings::Smoothing;

/// The share of a route's cost that clearance may add.
pub(crate) const CLEARANCE_SHARE: f64 = 0.1;

pub(crate) struct Smoothed {
    pub replay: Replay,
    /// For each anchor, its point of the route, and whether that is just where it should be.
    pub anchors: Vec<(usize, bool)>,
    /// The limit, if any, that left the work unfinished.
    pub stopped: Option<Cause>,
}

impl GridRoute<'_> {
    /// `None` if the replay confirms no stage, not even the route as it was given.
    pub fn smooth(&self, smoothing: &Smoothing, budget: Budget) -> Option<Smoothed> {
        let (mesh, effects) = self.effects();
        let mut meter = StepMeter::new(self, mesh.rules(), effects, budget);
        let given = meter.track(self.grid_points)?;
        meter.set_scale(&given);
        let mut straight = self.straightened(&meter, ends::joined(&meter, &given));
        // Straightening may have saved the stamina, or opened the way, that an end was short of.
        if straight.iter().any(|point| meter.wanted(point).is_some()) {
            straight = self.straightened(&meter, ends::joined(&meter, &straight));
        }
        let mut track = straight.clone();
        if smoothing.clearance_m > 0.0 {
            meter.clearance = Some(Clearance::new(meter.rules, smoothing.clearance_m));
            track = straighten::cleared(&meter, &track, CLEARANCE_SHARE);
        }
        if smoothing.spacing_m.is_finite() {
            track = spaced(&meter, &track, smoothing.spacing_m);
        }
        let round = corners::rounded(&meter, &track, smoothing);
        let stopped = meter.budget.get_mut().spend(0).err();
        [round, track, straight, given]
            .iter()
            .find_map(|track| Some(Smoothed { stopped, ..self.drive(track)? }))
    }

    /// Whether energy costs time too, at a charger further on.
    fn pays_for_charging(&self) -> bool {
        let mut stops = self.anchors.iter().flat_map(|anchor| &anchor.stops);
        self.objective == Objective::Time
            && stops.any(|stop| stop.resource.kind.effect().seconds_per_wh > 0.0)
    }

    fn straightened(&self, meter: &StepMeter, track: Vec<TrackPoint>) -> Vec<TrackPoint> {
        let straight = straighten::straightened(meter, &track, self.pays_for_charging());
        let time_s = |track| self.drive(track).map_or(f64::INFINITY, |driven| driven.replay.route.time_s);
        let is_slower = self.pays_for_charging() && time_s(&straight) > time_s(&track) * (1.0 + 1e-9);
        if is_slower { track } else { straight }
    }

    fn drive(&self, track: &[TrackPoint]) -> Option<Smoothed> {
        let grid_points: Vec<GridPoint> = track.iter().map(|point| point.grid_point).collect();
        let held: Vec<(usize, usize)> =
            track.iter().enumerate().filter_map(|(index, point)| Some((point.anchor?, index))).collect();
        // Anchors that fell on one grid point share the first one's point.
        let anchors = self.anchors.iter().enumerate().map(|(number, anchor)| {
            let (_, index) = held[held.partition_point(|&(other, _)| other <= number) - 1];
            (index, track::coincide(grid_points[index], anchor.grid_point))
        });
        let anchors: Vec<(usize, bool)> = anchors.collect();
        let (works, stops) = self.planned(anchors.iter().map(|&(index, _)| index));
        let course = Course::with_work(self.mesh, &grid_points, self.headings, &works);
        if course.len() < grid_points.len() + works.len() {
            return None;
        }
        let replay = course.replay(&if self.trims { course.trim(&stops) } else { stops });
        replay.failure.is_none().then_some(Smoothed { anchors, replay, stopped: None })
    }
}

/// Cuts each piece of a track into equal parts no longer than `spacing_m`, where those are allowed too.
fn spaced(meter: &StepMeter, track: &[TrackPoint], spacing_m: f64) -> Vec<TrackPoint> {
    let mut draft = TrackBuilder::new(meter, track);
    for (index, pair) in (1..).zip(track.windows(2)) {
        let (from, to) = (pair[0].grid_point, pair[1].grid_point);
        let count = (meter.grid().run_m(from, to) / spacing_m).ceil() as u32;
        let between =
            (1..count).map(|part| meter.settled(from.towards(to, f64::from(part) / f64::from(count))));
        let kept = draft.points.len() - 1;
        let parts = meter.through(from, between.chain([to])).map(|parts| draft.ending_at(parts, index));
        match parts.and_then(|parts| draft.detour(kept, &parts, index)) {
            Some(detour) => draft.take(detour),
            None => draft.keep_until(index),
        }
    }
    draft.points
}
