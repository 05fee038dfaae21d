//! The values to try for one number of a robot's profile.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// The most values in one sweep.
const MOST_VALUES: usize = 10_000;

/// A key of a profile, and the values to try for it.
///
/// ```
/// use hillwise::batch::Sweep;
///
/// let sweep: Sweep = "stamina.capacity_wh=50,100..400:150".parse()?;
/// assert_eq!(sweep.values(), [50.0, 100.0, 250.0, 400.0]);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    key: String,
    values: Vec<f64>,
}

impl Sweep {
    /// These values, in this order.
    ///
    /// # Errors
    /// If there are none or over 10,000, or one is not finite or comes twice.
    pub fn list(key: &str, values: impl IntoIterator<Item = f64>) -> Result<Self> {
        // Adding 0 turns -0 into 0.
        let values: Vec<f64> = values.into_iter().take(MOST_VALUES + 1).map(|value| value + 0.0).collect();
        if values.len() > MOST_VALUES {
            let cause = format!("the sweep of {key} is past the limit of {MOST_VALUES} values");
            return Err(Error::new(ErrorKind::TooLarge, cause).fix("Take larger steps."));
        }
        let repeated = (1..values.len()).find(|&index| values[..index].contains(&values[index]));
        let (fault, fix) = if values.is_empty() {
            ("no values".to_owned(), "Give at least one.")
        } else if let Some(wild) = values.iter().find(|value| !value.is_finite()) {
            (format!("the value {wild}"), "Give finite numbers.")
        } else if let Some(index) = repeated {
            (format!("{} twice", values[index]), "Give each value once, with a decimal point and no comma.")
        } else {
            return Ok(Self { key: key.to_owned(), values });
        };
        Err(Error::input(format!("the sweep of {key} has {fault}")).fix(fix))
    }

    /// From `from` up to `to`, which is included if a step lands on it.
    ///
    /// # Errors
    /// If the range does not rise, or as [`Sweep::list`].
    pub fn range(key: &str, from: f64, to: f64, step: f64) -> Result<Self> {
        if !(from <= to && step > 0.0 && (to - from + step).is_finite()) {
            let cause = format!("the sweep of {key} cannot go from {from} to {to} in steps of {step}");
            return Err(Error::input(cause).fix("Give the lower end first, and a step above 0."));
        }
        let last = ((to - from) / step + 1e-9) as u64;
        // Three steps of 0.1 are meant to make 0.3.
        let tidy = |value: f64| format!("{value:.12e}").parse().unwrap_or(value);
        Self::list(key, (0..=last).map(|index| tidy(from + index as f64 * step)))
    }

    /// The key, such as `stamina.capacity_wh`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The values.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

/// `KEY=VALUES`, where the values are numbers or ranges `FROM..TO:STEP`, with commas between them.
impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || {
            Error::input(format!("`{text}` is not a sweep")).fix(
                "List the values, as in stamina.capacity_wh=100,200,400, \
                 or give a range and its step, as in incline.climb_deg=10..30:5.",
            )
        };
        let number = |text: &str| text.trim().parse::<f64>().map_err(|_| malformed());
        let (key, items) =
            text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or_else(malformed)?;
        let (key, mut values) = (key.trim(), Vec::new());
        for item in items.split(',') {
            match item.split_once("..") {
                _ if values.len() > MOST_VALUES => break,
                // `1...5` could end at 5 or at 0.5.
                Some((_, rest)) if rest.starts_with('.') => return Err(malformed()),
                Some((from, rest)) => {
                    let (to, step) = rest.split_once(':').ok_or_else(malformed)?;
                    values.extend(Self::range(key, number(from)?, number(to)?, number(step)?)?.values);
                }
                None => values.push(number(item)?),
            }
        }
        Self::list(key, values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_round_values_and_ends_at_or_before_its_end() {
        assert_eq!("k=0..0.3:0.1".parse::<Sweep>().unwrap().values, [0.0, 0.1, 0.2, 0.3]);
        assert_eq!(" k = 10 .. 29 : 10, 5".parse::<Sweep>().unwrap().values, [10.0, 20.0, 5.0]);
    }

    #[test]
    fn a_sweep_that_makes_no_sense_is_refused() {
        for text in
            ["k", "=1", "k=", "k=1..5", "k=5..1:1", "k=1..5:0", "k=1,1", "k=nan", "k=0...5:1", "k=0..inf:1"]
        {
            assert_eq!(text.parse::<Sweep>().unwrap_err().kind(), ErrorKind::Input, "{text}");
        }
        assert_eq!("k=0..1e30:1".parse::<Sweep>().unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
