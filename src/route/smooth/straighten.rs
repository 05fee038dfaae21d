//! Replaces runs of a track with straight lines at any angle.
//!
//! A pass finds the best way through some of the track's points, by the track itself and by shortcuts that
//! skip 2, 4, 8 and more of them. Longer shortcuts start at fewer points, so each length takes about twice
//! the track's steps to judge. Passes over all points find where to bend, and those over corners merge lines.

use super::track::{StepMeter, Stretch, TrackPoint, bends, coincide, corners};
use crate::terrain::GridPoint;

/// A bend must save the cost of this share of a cell.
const BEND_SHARE: f64 = 0.05;
/// The share of the cost by which sums of the same steps may differ.
const ROUNDING: f64 = 1e-11;

#[derive(Clone, Copy)]
enum Among {
    /// With the longest shortcut, in points.
    Points(usize),
    /// As `Points`, and also places beside them that are further from obstacles.
    Sidesteps(usize),
    Corners,
}

/// A straighter track that costs no more. If it `spares_stamina`, it also arrives everywhere with as much.
pub(super) fn straightened(meter: &StepMeter, track: &[TrackPoint], spares_stamina: bool) -> Vec<TrackPoint> {
    let passes = [Among::Points(32), Among::Corners, Among::Points(8), Among::Corners];
    passes.into_iter().fold(track.to_vec(), |track, among| {
        Pass::new(meter, &track, among, 0.0, spares_stamina).run().unwrap_or(track)
    })
}

/// Moves a track away from obstacles, for at most a `share` more of its cost.
pub(super) fn cleared(meter: &StepMeter, track: &[TrackPoint], share: f64) -> Vec<TrackPoint> {
    let mut track = track.to_vec();
    for index in 1..track.len() {
        let TrackPoint { grid_point, stretch, .. } = track[index];
        track[index].stretch = meter.replayed(track[index - 1].grid_point, grid_point).unwrap_or(stretch);
    }
    let cost = Stretch::to_each(&track).cost;
    let passes = [Among::Sidesteps(64), Among::Corners, Among::Sidesteps(16), Among::Corners, Among::Corners];
    passes.into_iter().fold(track, |track, among| {
        let allowance = cost + share * cost.abs() - Stretch::to_each(&track).cost;
        Pass::new(meter, &track, among, allowance.max(0.0), false).run().unwrap_or(track)
    })
}

/// The best way found to a point of the track, or to the place beside it.
#[derive(Clone, Copy)]
struct ShortcutLabel {
    grid_point: GridPoint,
    /// The place that it comes from, and the turn from there to the rest of the track.
    behind: Option<GridPoint>,
    rejoin: Stretch,
    /// What it costs more than the track does to there, before any turn.
    extra: f64,
    burden: f64,
    /// After any stop, and before any turn.
    stamina_wh: f64,
    /// The place and the side that it takes a shortcut from; `None` if it follows the track.
    from: Option<(usize, usize)>,
}

struct Pass<'a> {
    meter: &'a StepMeter<'a>,
    track: &'a [TrackPoint],
    among: Among,
    /// The points that shortcuts may join.
    places: Vec<usize>,
    /// For each place: on the track, and beside it.
    labels: Vec<[Option<ShortcutLabel>; 2]>,
    /// For each place, the track's cost to there, before any turn.
    costs: Vec<f64>,
    needs_wh: Vec<f64>,
    /// For each point, the least stamina to arrive with, less the energy of the track's turn there.
    spared_wh: Vec<f64>,
    allowance: f64,
    bend_burden: f64,
}

impl<'a> Pass<'a> {
    fn new(
        meter: &'a StepMeter<'a>,
        track: &'a [TrackPoint],
        among: Among,
        allowance: f64,
        spares_stamina: bool,
    ) -> Self {
        let (battery, mut spared_wh) = (&meter.rules.robot.battery, vec![f64::NEG_INFINITY; track.len()]);
        let mut arrived_wh = battery.start_wh;
        for (spared_wh, pair) in spared_wh[1..].iter_mut().zip(track.windows(2)).filter(|_| spares_stamina) {
            arrived_wh = meter.drive_wh(&pair[0], &pair[1], arrived_wh).unwrap_or(battery.reserve_wh);
            *spared_wh = arrived_wh * (1.0 - f64::EPSILON * 64.0) - pair[1].turn.profile.energy_wh;
        }
        let stamina_wh = meter.refilled_wh(&track[0], battery.start_wh);
        let start = ShortcutLabel {
            grid_point: track[0].grid_point,
            behind: None,
            rejoin: track[0].turn,
            extra: 0.0,
            burden: 0.0,
            stamina_wh,
            from: None,
        };
        Self {
            meter,
            track,
            among,
            places: if matches!(among, Among::Corners) { corners(track) } else { (0..track.len()).collect() },
            labels: vec![[Some(start), None]],
            costs: vec![0.0],
            needs_wh: meter.needs_wh(track),
            spared_wh,
            allowance: allowance + ROUNDING * meter.per_metre * Stretch::to_each(track).length_m,
            bend_burden: BEND_SHARE * meter.per_metre * meter.cell_m(),
        }
    }

    fn run(mut self) -> Option<Vec<TrackPoint>> {
        // The last anchor, and the last place at which the track bends.
        let (mut anchor, mut bend) = (0, 0);
        for place in 1..self.places.len() {
            let (index, before) = (self.places[place], self.places[place - 1]);
            let (point, last) = (&self.track[index], self.labels[place - 1][0]?);
            let piece = Stretch::to_each(&self.track[before + 1..index]).then(point.stretch);
            let (stretch, previous) = (last.rejoin.then(piece), self.track[index - 1].grid_point);
            let (behind, rejoin) = if index == before + 1 && coincide(previous, point.grid_point) {
                (last.behind, self.rejoin(last.behind, index)?)
            } else {
                (Some(previous), point.turn)
            };
            if before > 0 && bends(self.track, before) {
                bend = place - 1;
            }
            let turns = last.from.is_some() || bend == place - 1;
            let arrived_wh = stretch.profile.left_wh(&self.meter.rules.robot.battery, last.stamina_wh);
            let along = ShortcutLabel {
                grid_point: point.grid_point,
                behind,
                rejoin,
                extra: last.extra + last.rejoin.cost - self.track[before].turn.cost,
                burden: last.burden + self.meter.burden(stretch) + if turns { self.bend_burden } else { 0.0 },
                stamina_wh: self.meter.refilled_wh(point, arrived_wh),
                from: None,
            };
            self.costs.push(self.costs[place - 1] + self.track[before].turn.cost + piece.cost);
            let mut best = [Some(along), None];
            let grid_points = [Some(point.grid_point), self.beside(point)];
            for start in self.starts(place, anchor) {
                for (from, to) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    let is_new = from + to > 0 || start < bend;
                    let Some(grid_point) = grid_points[to].filter(|_| is_new) else { continue };
                    let found = self.shortcut((start, from), place, grid_point);
                    let burden = |label: &ShortcutLabel| label.burden + label.rejoin.cost;
                    best[to] = found
                        .filter(|new| best[to].is_none_or(|old| burden(new) < burden(&old)))
                        .or(best[to]);
                }
            }
            self.labels.push(best);
            anchor = if point.anchor.is_some() { place } else { anchor };
        }
        self.best_way()
    }

    /// The turn at a point of the track towards the next, for a robot that comes from some place.
    fn rejoin(&self, behind: Option<GridPoint>, index: usize) -> Option<Stretch> {
        self.meter.turn(
            behind,
            (self.track[index].grid_point, self.track[index].anchor),
            self.track.get(index + 1).map(|next| next.grid_point),
        )
    }

    fn beside(&self, point: &TrackPoint) -> Option<GridPoint> {
        let is_free = matches!(self.among, Among::Sidesteps(_)) && point.anchor.is_none();
        let grid_point = self.meter.clearance.as_ref().filter(|_| is_free)?.away(point.grid_point)?;
        Some(self.meter.settled(grid_point)).filter(|&grid_point| self.meter.grid().covers(grid_point))
    }

    /// The places from which to try a shortcut to one, none before the last anchor.
    fn starts(&self, place: usize, anchor: usize) -> impl Iterator<Item = usize> + use<> {
        let (along, is_end) = (place - anchor, self.track[self.places[place]].anchor.is_some());
        let (longest, odd) = match self.among {
            Among::Points(longest) | Among::Sidesteps(longest) => (longest, None),
            Among::Corners => (usize::MAX, Some(3).filter(|&span| span < along)),
        };
        let doubling = std::iter::successors(Some(1_usize), |span| Some(span * 2)).take_while(move |&span| {
            span <= along.min(longest) && (is_end || along.is_multiple_of(span.div_ceil(2)))
        });
        doubling.chain(odd).chain(is_end.then_some(along)).map(move |span| place - span)
    }

    fn shortcut(
        &self,
        (start, side): (usize, usize),
        place: usize,
        grid_point: GridPoint,
    ) -> Option<ShortcutLabel> {
        let (first, index) = (self.labels[start][side]?, self.places[place]);
        let (point, battery) = (&self.track[index], &self.meter.rules.robot.battery);
        let line = self.meter.measure(first.grid_point, grid_point).filter(|line| line.length_m > 0.0)?;
        let at = (first.grid_point, self.track[self.places[start]].anchor);
        let stretch = self.meter.turn(first.behind, at, Some(grid_point))?.then(line);
        let behind = Some(first.grid_point);
        let rejoin = if grid_point == point.grid_point { self.rejoin(behind, index)? } else { point.turn };
        let extra = first.extra + stretch.cost - (self.costs[place] - self.costs[start]);
        let arrived_wh = stretch.profile.left_wh(battery, first.stamina_wh);
        let (stamina_wh, rejoin_wh) = (self.meter.refilled_wh(point, arrived_wh), rejoin.profile.energy_wh);
        let lasts = stretch.profile.is_affordable(battery, first.stamina_wh)
            && stamina_wh - rejoin_wh >= self.needs_wh[index]
            && arrived_wh - rejoin_wh >= self.spared_wh[index];
        (lasts && extra + rejoin.cost - point.turn.cost <= self.allowance).then(|| ShortcutLabel {
            grid_point,
            behind,
            rejoin,
            extra,
            burden: first.burden + self.meter.burden(stretch) + self.bend_burden,
            stamina_wh,
            from: Some((start, side)),
        })
    }

    /// `None` in the rare case that a line is no longer allowed once its points are settled.
    fn best_way(&self) -> Option<Vec<TrackPoint>> {
        let (mut points, mut place, mut side) = (Vec::new(), self.places.len() - 1, 0);
        while place > 0 {
            let (label, index) = (self.labels[place][side]?, self.places[place]);
            if let Some((start, from)) = label.from {
                let mut line =
                    self.meter.through(self.labels[start][from]?.grid_point, [label.grid_point])?;
                line.last_mut()?.anchor = self.track[index].anchor;
                points.extend(line.into_iter().rev());
                (place, side) = (start, from);
            } else {
                place -= 1;
                points.extend(self.track[self.places[place] + 1..=index].iter().rev());
            }
        }
        points.push(self.track[0]);
        points.reverse();
        self.meter.turned(points, [None; 2])
    }
}
