//! The turns of a drive, as a route has them.
//!
//! A plan has none of the small corrections that keep a robot on its line. So those are no turns here either, and a fit
//! counts their energy with the rolling resistance.

use super::denoise::{Precision, cleaned, distance, pieces};
use super::series::Series;

/// A swing to one side counts once it is wider than this.
const LEAST_SWING_DEG: f64 = 10.0;
/// A heading that changes more slowly is taken to drift.
const LEAST_RATE_DPS: f64 = 1.0;
const COMPASS: Precision = Precision { least_noise: 1e-3, most_rounding: 0.02, wander_s: 0.0 };

/// The radians turned so far, from an angle that does not wrap round.
pub(super) fn by_heading(heading: &Series) -> Series {
    let is_drift = |time_s: f64, turn: f64| turn.abs() < LEAST_RATE_DPS.to_radians() * time_s;
    let (points, noise) = cleaned(heading, COMPASS);
    let (heading, _) = pieces(&points, noise, heading.span());
    swings(
        &heading
            .accumulated(|time_s, [from], [to]| if is_drift(time_s, to - from) { 0.0 } else { to - from }),
    )
}

/// The radians turned so far, from the straight pieces of a track. Short or slow pieces have no heading.
pub(super) fn by_track(track: &Series<2>, least_m: f64, least_mps: f64) -> Option<Series> {
    let legs = track
        .0
        .windows(2)
        .filter(|leg| distance(leg[0].1, leg[1].1) > least_m.max(least_mps * (leg[1].0 - leg[0].0)));
    let ends = legs.flat_map(|leg| {
        let ((from_s, [x, y]), (to_s, [east, north])) = (leg[0], leg[1]);
        let (heading, corner_s) = ((north - y).atan2(east - x), (0.25 * (to_s - from_s)).min(0.01));
        [(from_s + corner_s, [heading]), (to_s - corner_s, [heading])]
    });
    Some(Series(ends.collect())).filter(|it| !it.0.is_empty()).map(|heading| swings(&heading.unwrapped()))
}

/// The sum so far of the swings between the extremes of a heading.
fn swings(heading: &Series) -> Series {
    let (angles, least): (Vec<f64>, _) = (heading.values().collect(), LEAST_SWING_DEG.to_radians());
    let (mut extremes, mut low, mut high, mut is_rising) = (Vec::new(), 0, 0, None);
    for (index, &angle) in angles.iter().enumerate() {
        low = if angle < angles[low] { index } else { low };
        high = if angle > angles[high] { index } else { high };
        if is_rising != Some(true) && angle - angles[low] > least {
            extremes.push(low);
            (is_rising, high) = (Some(true), index);
        } else if is_rising != Some(false) && angles[high] - angle > least {
            extremes.push(high);
            (is_rising, low) = (Some(false), index);
        }
    }
    extremes.push(if is_rising == Some(true) { high } else { low });
    let mut turns = vec![0.0; angles.len()];
    for swing in extremes.windows(2) {
        let sense = (angles[swing[1]] - angles[swing[0]]).signum();
        let mut furthest = sense * angles[swing[0]];
        for index in swing[0]..swing[1] {
            turns[index] = (sense * angles[index + 1] - furthest).max(0.0);
            furthest += turns[index];
        }
    }
    let mut turns = turns.into_iter();
    heading.accumulated(|_, _, _| turns.next().unwrap_or(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wobble_is_no_turn_and_a_swing_counts_whole() {
        let turned = |degrees: &[f64]| {
            let heading =
                Series((0..).map(f64::from).zip(degrees.iter().map(|deg| [deg.to_radians()])).collect());
            swings(&heading).change([0.0, 99.0]).to_degrees().round() as i32
        };
        assert_eq!(turned(&[0.0, 4.0, -4.0, 5.0, -3.0]), 0);
        assert_eq!(turned(&[0.0, 6.0, 3.0, 30.0, 25.0, 90.0, 85.0, 88.0, 45.0]), 135);
    }
}
