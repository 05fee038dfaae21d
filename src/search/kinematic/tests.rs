//! The shortest curves end where they should, and none that random driving finds is shorter.

use std::f64::consts::PI;

use nalgebra::Vector2;

use super::curve::{Curve, Piece, PlanePose, wrapped};
use super::shortest::Steering;
use crate::worlds::{Dice, assert_close, for_each_seed};

fn pose(dice: &mut Dice, reach_m: f64) -> PlanePose {
    let at = Vector2::new(dice.between(-reach_m, reach_m), dice.between(-reach_m, reach_m));
    PlanePose { at, angle_rad: dice.between(-PI, PI) }
}

fn length_m(curve: &[Piece]) -> f64 {
    curve.iter().map(|piece| piece.length_m.abs()).sum()
}

fn curves(steering: Steering, from: PlanePose, to: (Vector2<f64>, Option<f64>)) -> Vec<Curve> {
    let mut all = Vec::new();
    steering.each_curve(from, to, |curve| all.push(curve));
    all
}

fn shortest_m(steering: Steering, from: PlanePose, to: PlanePose) -> f64 {
    curves(steering, from, (to.at, Some(to.angle_rad)))
        .iter()
        .map(|it| length_m(it))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn every_curve_ends_at_its_goal() {
    for_each_seed(500, |dice| {
        let steering = Steering { radius_m: dice.pick(&[0.3, 1.0, 6.0]), may_reverse: dice.chance(0.5) };
        let (from, to) = (pose(dice, 4.0), pose(dice, 4.0));
        for angle_rad in [None, Some(to.angle_rad)] {
            let all = curves(steering, from, (to.at, angle_rad));
            assert!(!all.is_empty());
            for curve in all {
                let end = curve.iter().fold(from, |pose, &piece| pose.after(piece, steering.radius_m));
                assert!((end.at - to.at).norm() < 1e-5, "{curve:?}");
                assert!(
                    angle_rad.is_none_or(|angle_rad| wrapped(end.angle_rad - angle_rad).abs() < 1e-5),
                    "{curve:?}"
                );
                assert!(steering.may_reverse || curve.iter().all(|piece| piece.length_m >= 0.0));
            }
        }
    });
}

#[test]
fn no_way_of_driving_is_shorter() {
    for_each_seed(20_000, |dice| {
        let (steering, from) = (Steering { radius_m: 1.0, may_reverse: dice.chance(0.7) }, pose(dice, 1.0));
        let (least_m, most_m) = (if steering.may_reverse { -1.6 } else { 0.0 }, dice.pick(&[0.5, 1.6, 4.0]));
        let driven: Vec<Piece> = (0..2 + dice.below(4))
            .map(|_| Piece { steer: dice.pick(&[-1.0, 0.0, 1.0]), length_m: dice.between(least_m, most_m) })
            .collect();
        let to = driven.iter().fold(from, |pose, &piece| pose.after(piece, 1.0));
        assert!(shortest_m(steering, from, to) <= length_m(&driven) + 1e-6, "{driven:?}");
    });
}

#[test]
fn turning_round_on_the_spot_has_its_known_lengths() {
    let from = PlanePose { at: Vector2::zeros(), angle_rad: 0.0 };
    let length = |may_reverse| shortest_m(Steering { radius_m: 2.0, may_reverse }, from, from.turned_round());
    assert_close(length(false), 2.0 * 7.0 * PI / 3.0, 1e-9);
    assert_close(length(true), 2.0 * PI, 1e-9);
}
