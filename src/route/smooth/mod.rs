//! Makes a grid route drivable: exact ends, straight lines at any angle, clearance, and round corners.
//!
//! Each stage replaces pieces of a track that the robot can finish with others that the step rule allows and
//! stamina affords. So what a stage cannot better stays as it was. The replay has the last word.

mod clearance;
mod corners;
mod ends;
mod radius_check;
mod settings;
mod spline;
mod straighten;
mod track;

use super::{Course, PlannedStop, Replay};
use crate::model::seconds_per_wh;
use crate::terrain::GridPoint;
use crate::{NavMesh, Objective, ResourceKind};
use clearance::Clearance;
use track::{StepMeter, TrackBuilder, TrackPoint};

pub use settings::Smoothing;

/// The share of a route's cost that clearance may add.
const CLEARANCE_SHARE: f64 = 0.1;

/// A point of the grid route that must stay: an end, a waypoint or a stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub index: usize,
    /// Where in that point's cell it should be.
    pub spot: GridPoint,
    pub stop: Option<ResourceKind>,
}

/// A route to smooth, which the robot finishes if its stops take all that fits.
pub(crate) struct GridRoute<'a> {
    pub mesh: &'a NavMesh,
    pub spots: &'a [GridPoint],
    /// In order, from the first point to the last. Of several at one point, only the first may be a stop.
    pub anchors: &'a [Anchor],
    pub objective: Objective,
    /// Whether chargers give only what is needed.
    pub trims: bool,
}

pub(crate) struct Smoothed {
    pub replay: Replay,
    /// For each anchor, its point of the route, and whether that is just where it should be.
    pub anchors: Vec<(usize, bool)>,
}

impl GridRoute<'_> {
    /// `None` if the replay confirms no stage, not even the route as it was given.
    pub fn smooth(&self, smoothing: &Smoothing) -> Option<Smoothed> {
        let mut judge = StepMeter::new(self);
        let given = judge.track(self.spots)?;
        judge.set_scale(&given);
        let mut straight = self.straightened(&judge, ends::joined(&judge, &given));
        // Straightening may have saved the stamina, or opened the way, that an end was short of.
        if straight.iter().any(|point| judge.wanted(point).is_some()) {
            straight = self.straightened(&judge, ends::joined(&judge, &straight));
        }
        let mut track = straight.clone();
        if smoothing.clearance_m > 0.0 {
            judge.clearance = Some(Clearance::new(judge.rules, smoothing.clearance_m));
            track = straighten::cleared(&judge, &track, CLEARANCE_SHARE);
        }
        if smoothing.spacing_m.is_finite() {
            track = spaced(&judge, &track, smoothing.spacing_m);
        }
        let round = corners::rounded(&judge, &track, smoothing);
        [round, track, straight, given].iter().find_map(|track| self.drive(track))
    }

    /// Whether energy costs time too, at a charger further on.
    fn pays_for_charging(&self) -> bool {
        let mut stops = self.anchors.iter().filter_map(|anchor| anchor.stop);
        self.objective == Objective::Time && stops.any(|kind| seconds_per_wh(kind) > 0.0)
    }

    fn straightened(&self, judge: &StepMeter, track: Vec<TrackPoint>) -> Vec<TrackPoint> {
        let straight = straighten::straightened(judge, &track, self.pays_for_charging());
        let time_s = |track| self.drive(track).map_or(f64::INFINITY, |driven| driven.replay.route.time_s);
        let is_slower = self.pays_for_charging() && time_s(&straight) > time_s(&track) * (1.0 + 1e-9);
        if is_slower { track } else { straight }
    }

    fn drive(&self, track: &[TrackPoint]) -> Option<Smoothed> {
        let spots: Vec<GridPoint> = track.iter().map(|point| point.spot).collect();
        let held: Vec<(usize, usize)> =
            track.iter().enumerate().filter_map(|(index, point)| Some((point.anchor?, index))).collect();
        let stops = held.iter().filter(|&&(anchor, _)| self.anchors[anchor].stop.is_some());
        let stops: Vec<_> = stops.map(|&(_, index)| PlannedStop::full(index)).collect();
        let course = Course::new(self.mesh, &spots);
        if course.len() < spots.len() {
            return None;
        }
        let replay = course.replay(&if self.trims { course.trim(&stops) } else { stops });
        // Anchors that fell on one spot share the first one's point.
        let anchors = self.anchors.iter().enumerate().map(|(number, anchor)| {
            let (_, index) = held[held.partition_point(|&(other, _)| other <= number) - 1];
            (index, track::coincide(spots[index], anchor.spot))
        });
        replay.failure.is_none().then(|| Smoothed { anchors: anchors.collect(), replay })
    }
}

/// Cuts each piece of a track into equal parts no longer than `spacing_m`, where those are allowed too.
fn spaced(judge: &StepMeter, track: &[TrackPoint], spacing_m: f64) -> Vec<TrackPoint> {
    let mut draft = TrackBuilder::new(judge, track);
    for (index, pair) in (1..).zip(track.windows(2)) {
        let (from, to) = (pair[0].spot, pair[1].spot);
        let count = (judge.grid().run_m(from, to) / spacing_m).ceil() as u32;
        let between =
            (1..count).map(|part| judge.settled(from.towards(to, f64::from(part) / f64::from(count))));
        let kept = draft.points.len() - 1;
        let parts = judge.through(from, between.chain([to])).map(|parts| draft.ending_at(parts, index));
        match parts.filter(|parts| draft.affords(kept, parts, index)) {
            Some(parts) => draft.splice(kept, &parts, index),
            None => draft.keep_until(index),
        }
    }
    draft.points
}
