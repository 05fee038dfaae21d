//! Numbers on axes and scales: round ticks, and a true minus sign.

pub(super) use crate::base::units::round_up;

use crate::base::units;
use crate::base::units::Unit;

impl Unit {
    /// At most `most + 1` round values within a range, each with its text in this unit.
    pub(super) fn ticks(self, [low, high]: [f64; 2], most: usize) -> Vec<(f64, String)> {
        let (low, high) = (low / self.size, high / self.size);
        if high - low <= 1e-12 * high.abs() {
            return vec![(low * self.size, brief(low))];
        }
        let step = round_up((high - low) / most as f64);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64)
            .map(|count| count as f64 * step)
            .map(|value| (value * self.size, format!("{value:.decimals$}").replace('-', "−")))
            .collect()
    }
}

/// As in a report's sentences, but with a true minus sign.
pub(super) fn brief(value: f64) -> String {
    let text = units::round(value);
    if text == "-0" { "0".to_owned() } else { text.replace('-', "−") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(unit: Unit, range: [f64; 2]) -> Vec<String> {
        unit.ticks(range, 4).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round_and_within_the_range() {
        assert_eq!(texts(Unit::METRE, [-130.0, 260.0]), ["−100", "0", "100", "200"]);
        assert_eq!(texts(Unit::METRE, [999.7, 1000.0]), ["999.7", "999.8", "999.9", "1000.0"]);
        assert_eq!(texts(Unit::of_length(7300.0), [0.0, 7300.0]), ["0", "2", "4", "6"]);
        assert_eq!(texts(Unit::METRE, [3.0, 3.0]), ["3"]);
    }
}
