//! A route that doubles back keeps to the right, as traffic does, so that both ways show.

use super::canvas::{Canvas, Paint};
use super::colour::{INK, PAPER};
use super::geometry::{Xy, lerp, xy};

/// The distance between the points of an evened line, in pixels.
const PITCH: f64 = 3.0;
/// A line's heading is taken over this many points each way, so that small zigzags do not shake it.
const SPAN: usize = 4;
const BETWEEN_ARROWS: f64 = 150.0;

/// The line moved to its right. At a sharp turn it closes in on the turning point.
pub(super) fn keeping_right(points: &[(Xy, f64)], by: f64) -> Vec<(Xy, f64)> {
    let points = evened(points);
    let line: Vec<Xy> = points.iter().map(|&(at, _)| at).collect();
    let moved = |(index, &(at, value)): (usize, &(Xy, f64))| {
        let ahead = heading(&line, index);
        (at.shifted(-ahead.y * by, ahead.x * by), value)
    };
    points.iter().enumerate().map(moved).collect()
}

/// Arrowheads that show which way a line `width` wide is driven.
pub(super) fn draw_arrows(canvas: &mut Canvas, points: &[(Xy, f64)], width: f64) {
    let line: Vec<Xy> = evened(points).into_iter().map(|(at, _)| at).collect();
    let (size, every) = (0.4 * width + 5.0, (BETWEEN_ARROWS / PITCH) as usize);
    let mut due = every / 3;
    for (index, &at) in line.iter().enumerate() {
        let ahead = heading(&line, index);
        // On a bend, an arrow would point off the line.
        if index >= due && ahead.x.hypot(ahead.y) > 0.99 {
            let corners = [[1.3, 0.0], [-0.9, 1.0], [-0.4, 0.0], [-0.9, -1.0]].map(|[along, right]| {
                at.shifted(
                    size * (along * ahead.x - right * ahead.y),
                    size * (along * ahead.y + right * ahead.x),
                )
            });
            canvas.polygon(&corners, Paint::fill(INK).outlined(PAPER, 1.2));
            due = index + every;
        }
    }
}

/// A copy of a line, with points added so that none is more than [`PITCH`] from the next.
fn evened(points: &[(Xy, f64)]) -> Vec<(Xy, f64)> {
    let pieces = points.windows(2).flat_map(|pair| {
        let ((from, first), (to, last)) = (pair[0], pair[1]);
        let count = (from.distance(to) / PITCH).ceil().max(1.0);
        let shares = (0..count as u32).map(move |index| f64::from(index) / count);
        shares.map(move |share| (from.towards(to, share), lerp([first, last], share)))
    });
    pieces.chain(points.last().copied()).collect()
}

/// A unit vector along the line, which shrinks to nothing where the line turns right round.
fn heading(line: &[Xy], index: usize) -> Xy {
    let (from, to) = (line[index.saturating_sub(SPAN)], line[(index + SPAN).min(line.len() - 1)]);
    let length = from.distance(to).max(PITCH * SPAN as f64);
    xy((to.x - from.x) / length, (to.y - from.y) / length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ways_out_and_back_lie_side_by_side() {
        let out_and_back = [(xy(0.0, 50.0), 0.0), (xy(90.0, 50.0), 1.0), (xy(0.0, 50.0), 2.0)];
        let lanes = keeping_right(&out_and_back, 4.0);
        let halfway: Vec<Xy> =
            lanes.iter().map(|&(at, _)| at).filter(|at| (at.x - 45.0).abs() < 0.1).collect();
        assert_eq!(halfway, [xy(45.0, 54.0), xy(45.0, 46.0)]);
    }
}
