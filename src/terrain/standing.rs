//! What a scan shows to stand on or over each cell, as a bit for each band of height above the ground.
//!
//! A terrain knows no robot, so it keeps every band, and each robot minds those between its step and its height.

/// Where each run of bands starts, in metres, and how tall its bands are. The last band has no top.
const RUNS: [(f64, f64); 4] = [(0.0, 0.02), (0.4, 0.05), (1.5, 0.1), (3.0, 0.5)];
const FIRST_BANDS: [u32; 4] = [0, 20, 42, 57];
/// A height this near to the edge of a band is on it.
const HAIR_M: f64 = 1e-6;
const LEAST_BODY_M: f64 = 0.15;

/// The band that holds a height above 0. One on an edge is in the lower band.
fn band(height_m: f64) -> u32 {
    let height_m = (height_m - HAIR_M).max(0.0);
    let run = RUNS.iter().rposition(|&(from_m, _)| height_m >= from_m).unwrap_or(0);
    FIRST_BANDS[run].saturating_add(((height_m - RUNS[run].0) / RUNS[run].1) as u32).min(u64::BITS - 1)
}

/// The bands of something that reaches from one height to another; none if it is wholly in the ground.
pub(crate) fn filled(low_m: f64, high_m: f64) -> u64 {
    if high_m > 0.0 && low_m <= high_m {
        (u64::MAX << band(low_m)) & (u64::MAX >> (u64::BITS - 1 - band(high_m)))
    } else {
        0
    }
}

/// The bands that could hold something which is over a robot's step, and not over its height. One that steps about as
/// high as it is tall still needs some room above its step, or no wall would stop it.
pub(crate) fn in_the_way(step_m: f64, height_m: f64) -> u64 {
    filled(step_m + 2.0 * HAIR_M, height_m.max(step_m + LEAST_BODY_M))
}

/// The bottom and the top of each thing in some bands, from the lowest. Gaps of up to two bands are taken as a part of it.
#[cfg(feature = "images")]
pub(crate) fn spans_m(mut bands: u64) -> impl Iterator<Item = [f64; 2]> {
    let bottom_m = |band: u32| {
        let run = FIRST_BANDS.iter().rposition(|&first| band >= first).unwrap_or(0);
        RUNS[run].0 + f64::from(band - FIRST_BANDS[run]) * RUNS[run].1
    };
    std::iter::from_fn(move || {
        let first = (bands != 0).then(|| bands.trailing_zeros())?;
        let end =
            (first + 1..u64::BITS).find(|&band| (bands >> band).trailing_zeros() >= 3).unwrap_or(u64::BITS);
        bands &= u64::MAX.checked_shl(end).unwrap_or(0);
        Some([bottom_m(first), bottom_m(end)])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worlds::for_each_seed;

    #[test]
    fn a_robot_minds_all_that_is_in_its_way_and_little_else() {
        for_each_seed(2000, |dice| {
            let (step_m, height_m) =
                (dice.pick(&[0.0, 0.06, 0.13, 0.3]), dice.pick(&[0.39, 0.5, 1.0, 2.05, 4.0]));
            let at_m = dice.between(0.001, 1.3 * height_m);
            let is_minded = filled(at_m, at_m) & in_the_way(step_m, height_m) != 0;
            if step_m < at_m && at_m <= height_m {
                assert!(is_minded, "{at_m}");
            } else if at_m < step_m - 0.02 || at_m > height_m.max(step_m + LEAST_BODY_M) + 0.05 {
                assert!(!is_minded, "{at_m}");
            }
        });
        assert_eq!(in_the_way(0.0, f64::INFINITY), u64::MAX);
        assert_eq!([filled(-1.0, 0.0), filled(f64::NAN, f64::NAN)], [0; 2]);
        assert_ne!(in_the_way(0.5, 0.3) & filled(0.6, 0.6), 0);
    }
}
