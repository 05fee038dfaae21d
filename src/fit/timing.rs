//! Fits what sets a drive's time: the speed on each surface, the limit on power, and the rate of turning.
//!
//! Each is a median, so that starts, stops and stalls do not count.

use super::predict::{Basis, Predictor, Window};
use super::samples::Sample;
use super::series::{quantile, weighted_median};
use super::value::{KEPT, Value};
use crate::base::units::{distance, duration};

const POWER_KEY: &str = "stamina.max_drive_w";
const RATE_KEY: &str = "turn_rate_dps";
/// A robot that turns more slowly than this is cruising.
const CRUISING_DPS: f64 = 5.0;
/// A speed or a limit on power takes so many seconds of cruising.
const LEAST_S: f64 = 8.0;
/// A limit on power must take this share off the misses in time, and slow the robot by this factor where it binds.
const LEAST_GAIN: f64 = 0.2;
const LEAST_DELAY: f64 = 1.05;
const LIMITS_TRIED: u32 = 24;
const LEAST_TURN_DEG: f64 = 30.0;
const FEWEST_TURNS: usize = 3;
/// A turn that adds less than this share of its own time is a gentle curve, which says nothing of a corner.
const LEAST_LOST: f64 = 0.25;

/// A sample in which the robot drives straight ahead.
struct Cruise {
    surface: usize,
    length_m: f64,
    time_s: f64,
    driving_j: f64,
}

/// The values of time, fitted or kept. `predictor` has the fitted values of energy.
pub(super) fn fit(basis: &Basis, predictor: &Predictor, windows: &[Window]) -> Vec<Value> {
    let samples: Vec<&Sample> = windows.iter().copied().flatten().collect();
    let is_cruising = |it: &&&Sample| {
        it.is_under_way && !it.is_reversing && it.turn_rad < CRUISING_DPS.to_radians() * it.time_s
    };
    let cruises = samples.iter().filter(is_cruising).map(|sample| Cruise {
        surface: sample.surface,
        length_m: sample.length_m(),
        time_s: sample.time_s,
        driving_j: predictor.traction(sample).driving_j,
    });
    let cruises: Vec<Cruise> = cruises.collect();
    let value = |key: &str, found: Option<(f64, String)>, advice: &str| match found {
        _ if basis.keeps(key) => Value::new(&basis.profile, key, None, KEPT),
        Some((fitted, note)) => Value::new(&basis.profile, key, Some(fitted), note),
        None => Value::new(&basis.profile, key, None, advice),
    };

    let limit = value(
        POWER_KEY,
        power_limit(&cruises, basis.surfaces.len()),
        "log a climb so steep that the robot slows",
    );
    let limit_w = limit.fitted.unwrap_or(predictor.robot.max_drive_w);
    let paces = paces(&cruises, basis.surfaces.len(), limit_w);
    let speed = |surface: usize, usual_mps: f64| {
        let length_m: f64 = cruises.iter().filter(|it| it.surface == surface).map(|it| it.length_m).sum();
        let found = paces[surface]
            .map(|pace| (1.0 / pace / usual_mps, format!("from {} of cruising", distance(length_m))));
        let key = basis.key(surface, if basis.is_plain(surface) { "speed_mps" } else { "speed_factor" });
        value(&key, found, "log a straight, level drive there at the usual speed")
    };
    let (plain, others): (Vec<_>, Vec<_>) =
        (0..basis.surfaces.len()).partition(|&surface| basis.is_plain(surface));
    let mut values: Vec<Value> = plain.into_iter().map(|surface| speed(surface, 1.0)).collect();
    let usual_mps = values.first().and_then(|it| it.fitted).unwrap_or(1.0 / predictor.robot.plain.pace_spm);
    values.extend(others.into_iter().map(|surface| speed(surface, usual_mps)));
    let driving_s = |it: &Sample| {
        let pace = paces[it.surface].unwrap_or(predictor.grounds[it.surface].pace_spm);
        (it.length_m() * pace).max(predictor.traction(it).driving_j / limit_w)
    };
    values.extend([
        limit,
        value(RATE_KEY, turn_rate(&samples, driving_s), "log a few sharp turns of 90°, with the heading"),
    ]);
    values
}

/// The seconds for a metre on each surface, where a limit on power is not near.
fn paces(cruises: &[Cruise], surfaces: usize, limit_w: f64) -> Vec<Option<f64>> {
    let pace = |surface| {
        let free = || {
            cruises.iter().filter(move |it| it.surface == surface && it.driving_j < 0.9 * limit_w * it.time_s)
        };
        let is_enough = free().map(|it| it.time_s).sum::<f64>() >= LEAST_S;
        weighted_median(free().map(|it| [it.time_s / it.length_m, it.length_m])).filter(|_| is_enough)
    };
    (0..surfaces).map(pace).collect()
}

/// The limit that best explains the times, if one clearly does.
fn power_limit(cruises: &[Cruise], surfaces: usize) -> Option<(f64, String)> {
    let misses = |limit_w: f64, paces: &[Option<f64>]| -> f64 {
        let time_s =
            |it: &Cruise| (it.length_m * paces[it.surface].unwrap_or(0.0)).max(it.driving_j / limit_w);
        cruises.iter().map(|it| (time_s(it) / it.time_s).ln().abs().min(1.0) * it.time_s).sum()
    };
    let powers_w = || cruises.iter().map(|it| it.driving_j / it.time_s);
    let [low_w, high_w] = [0.3, 0.995].map(|share| quantile(powers_w(), share));
    let tries =
        (0..=LIMITS_TRIED).map(|index| low_w + (high_w - low_w) * f64::from(index) / f64::from(LIMITS_TRIED));
    let tries =
        tries.filter(|&limit_w| limit_w > 0.0).map(|limit_w| (limit_w, paces(cruises, surfaces, limit_w)));
    let tries = tries.map(|(limit_w, paces)| (misses(limit_w, &paces), limit_w, paces));
    let (_, rough_w, free) = tries.min_by(|a, b| a.0.total_cmp(&b.0))?;

    let is_slowed = |it: &&Cruise| {
        free[it.surface].is_some_and(|pace| it.driving_j / rough_w > LEAST_DELAY * it.length_m * pace)
    };
    let slowed: Vec<&Cruise> = cruises.iter().filter(is_slowed).collect();
    let limit_w = weighted_median(slowed.iter().map(|it| [it.driving_j / it.time_s, it.time_s]))?;
    let slowed_s: f64 = slowed.iter().map(|it| it.time_s).sum();
    let unlimited = misses(f64::INFINITY, &paces(cruises, surfaces, f64::INFINITY));
    // The gain is measured against the time that is slowed, however long the rest of the logs is.
    let usual = unlimited / cruises.iter().map(|it| it.time_s).sum::<f64>();
    let gain = unlimited - misses(limit_w, &free);
    let is_clear = gain > (LEAST_GAIN * unlimited).min(2.0 * usual * slowed_s).max(0.03 * slowed_s);
    (slowed_s >= LEAST_S && is_clear).then(|| (limit_w, format!("from {} at full power", duration(slowed_s))))
}

/// The rate at which turns take the time that they add to the driving.
fn turn_rate(samples: &[&Sample], driving_s: impl Fn(&Sample) -> f64) -> Option<(f64, String)> {
    let turns = samples.chunk_by(|a, b| (a.turn_rad > 0.0) == (b.turn_rad > 0.0)).filter_map(|turn| {
        let sum = |amount: &dyn Fn(&Sample) -> f64| turn.iter().map(|sample| amount(sample)).sum::<f64>();
        let (angle_deg, time_s) = (sum(&|it| it.turn_rad).to_degrees(), sum(&|it| it.time_s));
        let driving_s = sum(&driving_s);
        // Noisy positions seem to move during a turn on the spot.
        let is_on_spot = driving_s < 0.5 * time_s;
        let paces = turn.iter().map(|it| [it.time_s / it.turn_rad.to_degrees(), it.turn_rad]);
        let lost_s = if is_on_spot { angle_deg * weighted_median(paces)? } else { time_s - driving_s };
        (angle_deg >= LEAST_TURN_DEG
            && (is_on_spot || (turn[0].has_heading && lost_s >= LEAST_LOST * time_s)))
            .then_some([lost_s / angle_deg, angle_deg])
    });
    let turns: Vec<[f64; 2]> = turns.collect();
    let pace = weighted_median(turns.iter().copied())?;
    let turned_deg = samples.iter().map(|it| it.turn_rad).sum::<f64>().to_degrees();
    // With no heading, a pause at a corner may as well be a stop, unless most corners have one that goes with the angle.
    let is_sure = samples.iter().all(|it| it.has_heading)
        || (2.0 * turns.iter().map(|[_, angle_deg]| angle_deg).sum::<f64>() > turned_deg
            && quantile(turns.iter().map(|[own, _]| (own / pace - 1.0).abs()), 0.5) < 0.1);
    (turns.len() >= FEWEST_TURNS && is_sure).then(|| (1.0 / pace, format!("from {} turns", turns.len())))
}
