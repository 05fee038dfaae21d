//! Moves ends and waypoints from the centres of their cells to the points that were asked for.

use super::track::{Detour, StepMeter, Stretch, TrackBuilder, TrackPoint, coincide};
use crate::terrain::GridPoint;

/// How many points before or after an anchor it may be joined to.
const MOST_SKIPPED: usize = 4;
/// The points, in cells from halfway, by which to go where the straight way is too steep.
const DETOURS: [f64; 7] = [0.0, -0.25, 0.25, -0.5, 0.5, -1.0, 1.0];

/// An anchor stays where it is if no allowed way joins it to the track, or stamina would not last.
pub(super) fn joined(meter: &StepMeter, track: &[TrackPoint]) -> Vec<TrackPoint> {
    let mut draft = TrackBuilder::new(meter, track);
    for (index, point) in track.iter().enumerate() {
        let Some(grid_point) = meter.wanted(point) else { continue };
        draft.keep_until(index);
        if index == 0 {
            draft.points[0].grid_point = grid_point;
        }
        match way_by(meter, &draft, track, grid_point) {
            Some(detour) => draft.take(detour),
            None if index == 0 => draft.points[0] = *point,
            None => {}
        }
    }
    draft.keep_until(track.len() - 1);
    let mut points = draft.points;
    points.dedup_by(|next, first| {
        let is_same = coincide(first.grid_point, next.grid_point);
        if is_same && first.anchor.is_none() {
            (first.anchor, first.grid_point) = (next.anchor, next.grid_point);
        }
        is_same
    });
    meter.turned(points, [None; 2]).unwrap_or_else(|| track.to_vec())
}

/// The cheapest way from the draft, by a new place for its last point, back to the old track.
fn way_by(
    meter: &StepMeter,
    draft: &TrackBuilder,
    track: &[TrackPoint],
    grid_point: GridPoint,
) -> Option<Detour> {
    let (index, last) = (draft.reached, draft.points.len() - 1);
    let earlier = (1..=MOST_SKIPPED.min(last)).map(|back| last - back);
    let free = earlier.take_while(|&from| from + 1 == last || draft.points[from + 1].anchor.is_none());
    let ways_in = free.filter_map(|from| {
        Some((from, draft.ending_at(link(meter, draft.points[from].grid_point, grid_point)?, index)))
    });
    let later = (index + 1..track.len()).take(MOST_SKIPPED);
    let free = later.take_while(|&to| to == index + 1 || track[to - 1].anchor.is_none());
    let exits =
        free.filter_map(|to| Some((to, draft.ending_at(link(meter, grid_point, track[to].grid_point)?, to))));
    let exits: Vec<_> = exits.chain((index + 1 == track.len()).then(|| (index, Vec::new()))).collect();
    let detours = ways_in.chain((index == 0).then(|| (0, Vec::new()))).flat_map(|(kept, way_in)| {
        exits
            .iter()
            .filter_map(move |(until, exit)| draft.detour(kept, &[&way_in[..], exit].concat(), *until))
    });
    detours.min_by(|a, b| (a.new.cost - a.old.cost).total_cmp(&(b.new.cost - b.old.cost)))
}

/// The straight way, or else the cheapest with one bend.
fn link(meter: &StepMeter, from: GridPoint, to: GridPoint) -> Option<Vec<TrackPoint>> {
    meter.through(from, [to]).or_else(|| {
        let middle = from.towards(to, 0.5);
        let around =
            DETOURS.iter().flat_map(|cols| DETOURS.map(|rows| [middle.col + cols, middle.row + rows]));
        let centres = [from, to].map(|end| meter.grid().centre(meter.grid().grid_cell_holding(end)));
        let bends = around.map(|[col, row]| meter.settled(GridPoint { col, row })).chain(centres);
        let ways = bends.filter_map(|bend| meter.through(from, [bend, to]));
        ways.min_by(|a, b| Stretch::to_each(a).cost.total_cmp(&Stretch::to_each(b).cost))
    })
}
