//! Divides the logs into the trials that a profile is judged on. A fit leaves each out in turn.

use super::predict::{Window, total};
use super::samples::Samples;

const WINDOW_S: f64 = 5.0;
/// With fewer logs, each is cut into parts, to make about twice as many trials.
const FEWEST_LOGS: usize = 5;
/// A log with more of some surface's time is cut too, as the others could not stand in for it.
const MOST_OF_A_SURFACE: f64 = 0.9;
const FEWEST_PARTS: usize = 3;

/// A drive, or a part of one.
pub(super) struct Trial<'a> {
    /// An index into the logs.
    pub log: usize,
    pub windows: Vec<Window<'a>>,
}

/// A trial for each log.
pub(super) fn whole(logs: &[Samples]) -> Vec<Trial<'_>> {
    let windows = |samples| {
        let time_s = total(samples, |sample| sample.time_s);
        let each_s = time_s / (time_s / WINDOW_S).round().max(1.0);
        let (mut so_far_s, mut number) = (0.0, 0);
        samples.split_inclusive(move |sample| {
            so_far_s += sample.time_s;
            // A turn that is inferred from the track may be anywhere in a pause, so no window ends there.
            if sample.turn_rad > 0.0 && !sample.has_heading && sample.run_m == 0.0 {
                return false;
            }
            let before = std::mem::replace(&mut number, ((so_far_s + 0.1 * sample.time_s) / each_s) as u64);
            number > before
        })
    };
    logs.iter()
        .enumerate()
        .map(|(log, samples)| Trial { log, windows: windows(&samples.all).collect() })
        .collect()
}

/// The trials of a fit: whole logs where there are enough like them, and else parts.
pub(super) fn to_leave_out(logs: &[Samples], surfaces: usize) -> Vec<Trial<'_>> {
    let time_s =
        |log: &Samples, surface| total(&log.all, |it| if it.surface == surface { it.time_s } else { 0.0 });
    let totals_s: Vec<f64> =
        (0..surfaces).map(|surface| logs.iter().map(|log| time_s(log, surface)).sum()).collect();
    let parts = |Trial { log, windows }| {
        let own_s = total(&logs[log].all, |it| it.time_s);
        let stands_alone = (0..surfaces).any(|surface| {
            time_s(&logs[log], surface) > (MOST_OF_A_SURFACE * totals_s[surface]).max(0.1 * own_s)
        });
        let count = match logs.len() {
            count if count < FEWEST_LOGS => (2 * FEWEST_LOGS).div_ceil(count),
            _ if stands_alone => FEWEST_PARTS,
            _ => 1,
        };
        let (windows, count): (Vec<_>, _) = (Vec::clone(&windows), count.min(Vec::len(&windows)));
        let edge = move |part: usize, all: usize| part * all / count;
        (0..count).map(move |part| Trial {
            log,
            windows: windows[edge(part, windows.len())..edge(part + 1, windows.len())].to_vec(),
        })
    };
    whole(logs).into_iter().flat_map(parts).collect()
}
