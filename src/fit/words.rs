//! A fit in plain words.

use std::fmt;

use super::report::{Errors, FitReport};
use crate::base::units::{energy, excess};

impl Errors {
    /// "19 drives", or "10 parts of drives".
    pub(crate) fn trials_in_words(&self) -> String {
        let [one, many] =
            if self.whole_drives { ["drive", "drives"] } else { ["part of a drive", "parts of drives"] };
        format!("{} {}", self.trials, if self.trials == 1 { one } else { many })
    }
}

/// An error with its sign, or a dash if there is none.
pub(crate) fn signed(error: Option<f64>) -> String {
    error.map_or("–".to_owned(), |error| format!("{:+.1}%", (1000.0 * error).round() / 10.0 + 0.0))
}

impl FitReport {
    /// How far to trust the profile, in two sentences.
    pub fn verdict(&self) -> String {
        let (errors, margin) = (&self.errors, self.robot.margin().energy_percent);
        let (trials, left_out) =
            (errors.trials_in_words(), if self.is_score() { "" } else { ", each left out of the fit" });
        let allowed = match margin {
            _ if !self.is_score() => format!("Plans keep {margin}% in hand; by the others' errors alone, "),
            0.0 => "With no relative margin, ".to_owned(),
            _ => format!("With its margin of {margin}%, "),
        };
        format!(
            "On {trials}{left_out}, the median error in energy is {}, with a bias of {}. {allowed}{} of {} took no more than was allowed for.",
            excess(errors.median),
            signed(Some(errors.bias)),
            errors.within_margin,
            errors.trials
        )
    }
}

/// The verdict, the values and the logs, as `hillwise fit` prints them.
impl fmt::Display for FitReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.verdict())?;
        let number =
            |value: Option<f64>, none: &str| value.map_or(none.to_owned(), |value| value.to_string());
        let width = self.values.iter().map(|value| value.key.chars().count()).max().unwrap_or(0);
        if !self.is_score() {
            writeln!(f, "\n  {:width$}  {:>8}  {:>8}", "", "given", "fitted")?;
        }
        for value in &self.values {
            let (given, fitted) = (number(value.given, "–"), number(value.fitted, "kept"));
            writeln!(f, "  {:width$}  {given:>8}  {fitted:>8}  {}", value.key, value.note)?;
        }
        let width = self.logs.iter().map(|log| log.file.chars().count()).max().unwrap_or(0);
        writeln!(f, "\n  {:width$}  {:>10}  {:>10}  {:>7}", "", "measured", "predicted", "error")?;
        for log in &self.logs {
            let [measured, predicted] = [log.measured_wh, log.predicted_wh].map(energy);
            writeln!(f, "  {:width$}  {measured:>10}  {predicted:>10}  {:>7}", log.file, signed(log.error))?;
        }
        Ok(())
    }
}
