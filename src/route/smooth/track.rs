//! A polyline whose pieces have been judged, and the means to replace some of them safely.

use std::cell::RefCell;

use super::clearance::Clearance;
use super::grid_route::{Anchor, GridRoute};
use super::radius_check::room_m;
use crate::Work;
use crate::base::Budget;
use crate::model::effort::Effort;
use crate::model::turn::heading_at;
use crate::model::{EnergyProfile, Heading, Headings, Rules, StopEffect, cut_into_steps};
use crate::robot::Battery;
use crate::terrain::{Grid, GridPoint};

/// A metre right beside an obstacle counts as so many more metres of ordinary ground.
const CROWDING_WEIGHT: f64 = 4.0;
/// Of two ways that cost the same, this much weight on length picks the shorter.
const LENGTH_WEIGHT: f64 = 1e-3;
/// A bend with a smaller tangent than this is only rounding.
const LEAST_BEND: f64 = 1e-5;

/// What some allowed steps and turns in a row take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    /// By the objective, with no charging.
    pub cost: f64,
    pub length_m: f64,
    /// The stretch's length, weighted by how much of the clearance is missing.
    pub crowded_m: f64,
    pub profile: EnergyProfile,
}

impl Stretch {
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            cost: self.cost + next.cost,
            length_m: self.length_m + next.length_m,
            crowded_m: self.crowded_m + next.crowded_m,
            profile: self.profile.then(next.profile),
        }
    }

    /// The way to each of some points, and the turn there.
    pub fn to_each(points: &[TrackPoint]) -> Self {
        points.iter().fold(Self::default(), |all, point| all.then(point.stretch).then(point.turn))
    }
}

/// A point of a track.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrackPoint {
    pub grid_point: GridPoint,
    /// The number of the anchor that it stands for.
    pub anchor: Option<usize>,
    /// From the point before.
    pub stretch: Stretch,
    /// Towards the next point, after any stop.
    pub turn: Stretch,
}

impl TrackPoint {
    /// A point whose turn is yet to be measured.
    fn new(grid_point: GridPoint, anchor: Option<usize>, stretch: Stretch) -> Self {
        Self { grid_point, anchor, stretch, turn: Stretch::default() }
    }
}

/// The last place on a track that differs from its end, which gives the heading there.
pub(super) fn behind(track: &[TrackPoint]) -> Option<GridPoint> {
    let end = track.last()?.grid_point;
    track.iter().rev().map(|point| point.grid_point).find(|&point| !coincide(point, end))
}

pub(super) fn coincide(a: GridPoint, b: GridPoint) -> bool {
    cut_into_steps(a, b).next().is_none()
}

/// Whether a track bends at a point that is not one of its ends.
pub(super) fn bends(track: &[TrackPoint], index: usize) -> bool {
    let [a, b, c] = [index - 1, index, index + 1].map(|index| track[index].grid_point);
    let (first, second) = ([b.col - a.col, b.row - a.row], [c.col - b.col, c.row - b.row]);
    (first[0] * second[1] - first[1] * second[0]).abs()
        > LEAST_BEND * (first[0] * second[0] + first[1] * second[1])
}

/// The points at which a track ends, bends or is anchored.
pub(super) fn corners(track: &[TrackPoint]) -> Vec<usize> {
    let is_end = |index: usize| index == 0 || index + 1 == track.len();
    (0..track.len())
        .filter(|&index| is_end(index) || track[index].anchor.is_some() || bends(track, index))
        .collect()
}

/// Measures pieces by the rules for a step and a turn.
pub(super) struct StepMeter<'a> {
    pub rules: &'a Rules,
    anchors: &'a [Anchor<'a>],
    /// For each anchor.
    effects: Vec<Vec<StopEffect>>,
    headings: Headings,
    prices: Effort,
    /// Once this runs out, no new way is allowed.
    pub budget: RefCell<Budget>,
    /// What a metre of this route usually costs; above 0.
    pub per_metre: f64,
    pub clearance: Option<Clearance<'a>>,
}

impl<'a> StepMeter<'a> {
    pub fn new(
        route: &GridRoute<'a>,
        rules: &'a Rules,
        effects: Vec<Vec<StopEffect>>,
        budget: Budget,
    ) -> Self {
        let prices = route.objective.prices();
        Self {
            rules,
            effects,
            anchors: route.anchors,
            headings: route.headings,
            prices,
            budget: budget.into(),
            per_metre: 1.0,
            clearance: None,
        }
    }

    pub fn set_scale(&mut self, track: &[TrackPoint]) {
        let cost: f64 = track.iter().map(|point| point.stretch.cost.abs()).sum();
        self.per_metre =
            Some(cost / Stretch::to_each(track).length_m).filter(|cost| cost.is_normal()).unwrap_or(1.0);
    }

    pub fn grid(&self) -> &'a Grid {
        &self.rules.terrain.grid
    }

    /// The shorter side of a cell.
    pub fn cell_m(&self) -> f64 {
        self.grid().cell_size_m[0].min(self.grid().cell_size_m[1])
    }

    /// A route as a track, with a point of its own for each anchor.
    pub fn track(&self, grid_points: &[GridPoint]) -> Option<Vec<TrackPoint>> {
        let (mut points, mut anchors) = (Vec::new(), self.anchors.iter().enumerate().peekable());
        for (index, &grid_point) in grid_points.iter().enumerate() {
            let mut next = || anchors.next_if(|(_, anchor)| anchor.index == index).map(|(number, _)| number);
            let stretch = self.replayed(grid_points[index.saturating_sub(1)], grid_point)?;
            points.push(TrackPoint::new(grid_point, next(), stretch));
            let others = std::iter::from_fn(next);
            points.extend(others.map(|number| TrackPoint::new(grid_point, Some(number), Stretch::default())));
        }
        self.turned(points, [None; 2])
    }

    /// The turn at a point between two others, by the headings of any work at its anchor. Where one is `None`, the
    /// point is that end of the trip.
    #[inline]
    pub fn turn(
        &self,
        before: Option<GridPoint>,
        (at, anchor): (GridPoint, Option<usize>),
        after: Option<GridPoint>,
    ) -> Option<Stretch> {
        let (grid, [first, last]) =
            (self.grid(), self.headings.map(|heading| move || heading.vector(self.grid(), at.row)));
        let mut from = before.map_or_else(first, |before| Some(heading_at(grid, [before, at], at)));
        let to = after
            .map_or_else(last, |after| (!coincide(at, after)).then(|| heading_at(grid, [at, after], at)));
        let worked =
            self.works(anchor).filter_map(|work| Heading::from(work.heading_deg).vector(grid, at.row));
        let mut effort = Effort::default();
        for to in worked.chain(to) {
            if let Some(from) = from.replace(to) {
                effort = effort + self.rules.turn(at, [from, to]).ok()?.effort;
            }
        }
        let profile = EnergyProfile::step(effort.energy_wh);
        Some(Stretch { cost: self.prices.dot(effort), profile, ..Stretch::default() })
    }

    /// Some points in a row with their turns, if all are allowed. They lie between two places, as for [`Self::turn`].
    pub fn turned(
        &self,
        mut points: Vec<TrackPoint>,
        [mut before, after]: [Option<GridPoint>; 2],
    ) -> Option<Vec<TrackPoint>> {
        for index in 0..points.len() {
            let (at, next) =
                (points[index].grid_point, points.get(index + 1).map(|it| it.grid_point).or(after));
            points[index].turn = self.turn(before, (at, points[index].anchor), next)?;
            before = if next.is_some_and(|next| coincide(at, next)) { before } else { Some(at) };
        }
        Some(points)
    }

    /// Where a point should be, if it is not there.
    pub fn wanted(&self, point: &TrackPoint) -> Option<GridPoint> {
        Some(self.anchors[point.anchor?].grid_point).filter(|&grid_point| grid_point != point.grid_point)
    }

    /// A point as it is read back from its coordinates, so that a saved route has the very same steps.
    #[inline]
    pub fn settled(&self, grid_point: GridPoint) -> GridPoint {
        self.grid().grid_point(self.grid().map_xy(grid_point))
    }

    /// A new way between two points; `None` if it is not allowed, or has no room for the robot's radius.
    #[inline]
    pub fn measure(&self, from: GridPoint, to: GridPoint) -> Option<Stretch> {
        self.budget.borrow_mut().spend(1).ok()?;
        self.replayed(from, to).filter(|_| cut_into_steps(from, to).all(|(from, to)| self.has_room(from, to)))
    }

    /// A step from or to an anchor that is itself too near an obstacle may come as near.
    #[inline]
    fn has_room(&self, from: GridPoint, to: GridPoint) -> bool {
        let gap_m = room_m(self.rules, from, to) * (1.0 + 1e-6);
        let excuses = |end: GridPoint| {
            self.anchors.iter().any(|anchor| anchor.grid_point == end)
                && gap_m >= room_m(self.rules, end, end)
        };
        gap_m >= self.rules.robot.radius_m || excuses(from) || excuses(to)
    }

    /// What the replay makes of the way between two points of a route; `None` if it is not allowed.
    #[inline]
    pub fn replayed(&self, from: GridPoint, to: GridPoint) -> Option<Stretch> {
        cut_into_steps(from, to).try_fold(Stretch::default(), |all, (from, to)| {
            let effort = self.rules.step(from, to).ok()?.effort;
            let missing = self.clearance.as_ref().map_or(0.0, |near| near.missing(from.towards(to, 0.5)));
            Some(all.then(Stretch {
                cost: self.prices.dot(effort),
                length_m: effort.length_m,
                crowded_m: missing * effort.length_m,
                profile: EnergyProfile::step(effort.energy_wh),
            }))
        })
    }

    /// The way through some points, with a track point at each and at the end of every step, and no turns yet.
    pub fn through(
        &self,
        mut here: GridPoint,
        grid_points: impl IntoIterator<Item = GridPoint>,
    ) -> Option<Vec<TrackPoint>> {
        let mut points = Vec::new();
        for next in grid_points {
            if !self.grid().covers(next) {
                return None;
            }
            let between = cut_into_steps(here, next).skip(1).map(|(start, _)| self.settled(start));
            for grid_point in between.chain([next]) {
                points.push(TrackPoint::new(grid_point, None, self.measure(here, grid_point)?));
                here = grid_point;
            }
        }
        Some(points)
    }

    /// What is minimised: the cost, and nearness to obstacles.
    #[inline]
    pub fn burden(&self, stretch: Stretch) -> f64 {
        stretch.cost
            + self.per_metre * (LENGTH_WEIGHT * stretch.length_m + CROWDING_WEIGHT * stretch.crowded_m)
    }

    /// The work at an anchor.
    pub fn works(&self, anchor: Option<usize>) -> impl Iterator<Item = Work> {
        anchor.into_iter().flat_map(|anchor| &self.anchors[anchor].stops).filter_map(|stop| stop.work())
    }

    fn effects(&self, point: &TrackPoint) -> &[StopEffect] {
        point.anchor.map_or(&[], |anchor| &self.effects[anchor])
    }

    /// The stamina on leaving a point, from that on arriving; minus infinity if it does not last for the work there.
    pub fn refilled_wh(&self, point: &TrackPoint, stamina_wh: f64) -> f64 {
        let battery = &self.rules.robot.battery;
        let after =
            |stamina_wh, effect: &StopEffect| battery.after(effect.most_after_wh(battery, stamina_wh), 0.0);
        self.effects(point).iter().try_fold(stamina_wh, after).unwrap_or(f64::NEG_INFINITY)
    }

    /// For each point, the least stamina to leave with, after its turn, that finishes the track.
    pub fn needs_wh(&self, track: &[TrackPoint]) -> Vec<f64> {
        let battery @ Battery { reserve_wh, .. } = self.rules.robot.battery;
        let (mut needs_wh, mut leaving_wh) = (vec![0.0; track.len()], reserve_wh);
        for (need_wh, point) in needs_wh.iter_mut().zip(track).rev() {
            *need_wh = leaving_wh;
            let turning_wh = leaving_wh + point.turn.profile.energy_wh;
            let arriving_wh = self
                .effects(point)
                .iter()
                .rfold(turning_wh, |wh, effect| effect.least_before_wh(&battery, wh));
            leaving_wh = (arriving_wh + point.stretch.profile.energy_wh)
                .max(reserve_wh + point.stretch.profile.head_wh);
        }
        needs_wh
    }

    /// The stamina on arriving at a point, from that on arriving at the one before; `None` if it does not last.
    pub fn drive_wh(&self, from: &TrackPoint, to: &TrackPoint, arrived_wh: f64) -> Option<f64> {
        let (battery, profile) = (&self.rules.robot.battery, from.turn.profile.then(to.stretch.profile));
        let stamina_wh = self.refilled_wh(from, arrived_wh);
        profile.is_affordable(battery, stamina_wh).then(|| profile.left_wh(battery, stamina_wh))
    }
}

/// A way that may replace part of a track.
pub(super) struct Detour {
    /// The new point at which it leaves, and the old one at which it comes back.
    kept: usize,
    until: usize,
    /// From the one to the other, both included.
    points: Vec<TrackPoint>,
    /// What it takes, and what the part that it replaces does.
    pub new: Stretch,
    pub old: Stretch,
}

/// A new track, made from an old one from start to end. The rest of the old one can always finish it.
pub(super) struct TrackBuilder<'a> {
    meter: &'a StepMeter<'a>,
    old: &'a [TrackPoint],
    needs_wh: Vec<f64>,
    pub points: Vec<TrackPoint>,
    /// The stamina on arriving at each of `points`.
    arrivals_wh: Vec<f64>,
    /// The point of the old track that the last of `points` stands for.
    pub reached: usize,
}

impl<'a> TrackBuilder<'a> {
    pub fn new(meter: &'a StepMeter<'a>, old: &'a [TrackPoint]) -> Self {
        let arrivals_wh = vec![meter.rules.robot.battery.start_wh];
        Self { meter, old, needs_wh: meter.needs_wh(old), points: vec![old[0]], arrivals_wh, reached: 0 }
    }

    /// Follows the old track as far as one of its points.
    pub fn keep_until(&mut self, index: usize) {
        if index > self.reached {
            self.append(&self.old[self.reached + 1..=index], index);
        }
    }

    /// Gives the last of some track points the anchor of the old point that it stands for.
    pub fn ending_at(&self, mut points: Vec<TrackPoint>, index: usize) -> Vec<TrackPoint> {
        points.last_mut().into_iter().for_each(|last| last.anchor = self.old[index].anchor);
        points
    }

    /// The way from the new point `kept`, by `points` to the old point `until`. `None` if a turn on it is not allowed,
    /// or stamina would not last to the end.
    pub fn detour(&self, kept: usize, points: &[TrackPoint], until: usize) -> Option<Detour> {
        let (meter, first) = (self.meter, self.points[kept]);
        let around = [behind(&self.points[..=kept]), self.old.get(until + 1).map(|next| next.grid_point)];
        let points = meter.turned([&[first], points].concat(), around)?;
        let arrived_wh = points
            .windows(2)
            .try_fold(self.arrivals_wh[kept], |wh, pair| meter.drive_wh(&pair[0], &pair[1], wh))?;
        let last = points.last()?;
        let lasts = meter.refilled_wh(last, arrived_wh) - last.turn.profile.energy_wh >= self.needs_wh[until];
        let old = [&self.points[kept + 1..], &self.old[self.reached + 1..=until]].map(Stretch::to_each);
        let (new, old) =
            (points[0].turn.then(Stretch::to_each(&points[1..])), first.turn.then(old[0]).then(old[1]));
        lasts.then_some(Detour { kept, until, points, new, old })
    }

    pub fn take(&mut self, Detour { kept, until, points, .. }: Detour) {
        self.points.truncate(kept);
        self.points.push(points[0]);
        self.arrivals_wh.truncate(kept + 1);
        self.append(&points[1..], until);
    }

    fn append(&mut self, points: &[TrackPoint], until: usize) {
        for point in points {
            let last = self.points.len() - 1;
            // Only rounding can make the old track's own way fall short.
            let arrived_wh = self.meter.drive_wh(&self.points[last], point, self.arrivals_wh[last]);
            self.arrivals_wh.push(arrived_wh.unwrap_or(self.meter.rules.robot.battery.reserve_wh));
            self.points.push(*point);
        }
        self.reached = until;
    }
}
