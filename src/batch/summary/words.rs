//! The figures and names of a summary, as people read them.

use super::{Rate, Summary};
use crate::base::units::Unit;
use crate::batch::Manifest;

/// What stands for a figure that does not exist.
pub(crate) const NONE: &str = "–";

impl Summary {
    /// The size of the experiment, in a line.
    pub(crate) fn scope(&self) -> String {
        let manifest = &self.manifest;
        let ground = match manifest.terrains.as_slice() {
            [only] if manifest.has_edge_lists() => format!("the edge list {}", printable(&only.name)),
            [only] => printable(&only.name),
            lists if manifest.has_edge_lists() => format!("{} edge lists", count(lists.len() as u64)),
            terrains => counted(terrains.len() as u64, "terrain", "terrains"),
        };
        let algorithm = manifest.parties.first().filter(|_| !has_many_algorithms(manifest));
        format!(
            "{} on {ground} × {} = {}; least {}{}; seed {}",
            if manifest.returns() {
                counted(self.trips(), "round trip", "round trips")
            } else {
                counted(self.trips(), "trip", "trips")
            },
            counted(manifest.parties.len() as u64, "party", "parties"),
            counted(manifest.trials(), "trial", "trials"),
            manifest.objective,
            algorithm.map_or_else(String::new, |party| format!(" by {}", party.algorithm)),
            manifest.seed
        )
    }

    /// A warning, if trials are missing.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let (trials, whole) = (self.trials(), self.manifest.trials());
        (!self.is_complete()).then(|| {
            format!(
                "Only part of the experiment: these figures cover {} of its {} ({}).",
                count(trials),
                counted(whole, "trial", "trials"),
                percent(trials as f64 / whole as f64)
            )
        })
    }
}

pub(crate) fn has_many_algorithms(manifest: &Manifest) -> bool {
    manifest.parties.windows(2).any(|pair| pair[0].method() != pair[1].method())
}

/// A swept key, less the table that it plainly belongs to.
pub(crate) fn sweep_name(manifest: &Manifest, sweep: usize) -> String {
    let key = &manifest.sweeps[sweep];
    let short = ["stamina.", "incline.", "surfaces."].iter().find_map(|table| key.strip_prefix(table));
    printable(short.unwrap_or(key))
}

/// A user's text, with nothing in it that would break a line or command a terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// In groups of three digits.
pub(crate) fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

pub(crate) fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// To one decimal, or as many more as it takes not to pass for none or all.
pub(crate) fn percent(share: f64) -> String {
    let room = 100.0 * share.min(1.0 - share);
    let decimals = if room > 0.0 { (-room.log10() - 1e-6).ceil().clamp(1.0, 9.0) as usize } else { 1 };
    format!("{:.decimals$}%", 100.0 * share)
}

pub(crate) fn interval(rate: Rate) -> String {
    format!("{}–{}", percent(rate.low).trim_end_matches('%'), percent(rate.high))
}

/// A capacity, rounded up to four digits so that it is still enough.
pub(super) fn capacity(capacity_wh: f64) -> String {
    let decimals = (3.0 - capacity_wh.log10().floor()).clamp(0.0, 9.0);
    let scale = 10_f64.powf(decimals);
    format!("{} Wh", (capacity_wh * scale - 1e-9).ceil().max(0.0) / scale + 0.0)
}

/// Between two lengths, in cells.
pub(super) fn difference(cells: f64) -> String {
    if cells > 0.0 && cells < 1e-3 {
        format!("{cells:.1e}")
    } else {
        figure(cells, Unit { name: "", size: 1.0 })
    }
}

/// A quantity in a unit that is named elsewhere, to three digits. Zeros at the end are kept, so that
/// a column of like figures lines up.
pub(super) fn figure(value: f64, unit: Unit) -> String {
    let value = value / unit.size;
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) };
    format!("{value:.*}", decimals as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_never_rounds_to_none_or_all() {
        let shares = [0.0, 1e-6, 0.001, 0.5, 0.999, 0.9996, 0.999_999, 1.0];
        let expected = ["0.0%", "0.0001%", "0.1%", "50.0%", "99.9%", "99.96%", "99.9999%", "100.0%"];
        assert_eq!(shares.map(percent), expected);
    }

    #[test]
    fn a_capacity_is_rounded_up() {
        let expected = ["0 Wh", "0.1235 Wh", "123.4 Wh", "123.5 Wh", "12346 Wh"];
        assert_eq!([0.0, 0.123_41, 123.4, 123.401, 12_345.1].map(capacity), expected);
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!([0, 999, 1000, 12_003_040].map(count), ["0", "999", "1,000", "12,003,040"]);
    }
}
