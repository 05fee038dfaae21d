//! One value of a fitted profile, and where it came from.

use serde::Serialize;

/// A value that a fit looks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Value {
    /// The profile's key, such as `surfaces.sand.rolling_resistance`.
    pub key: String,
    /// What the given profile said, if anything.
    pub given: Option<f64>,
    /// What the logs say; `None` if they cannot tell, so that the given value stays.
    pub fitted: Option<f64>,
    /// What it rests on, or else the drive that would settle it.
    pub note: String,
}

impl Value {
    /// `fitted` is rounded to four digits.
    pub(super) fn new(
        profile: &crate::RobotBuilder,
        key: &str,
        fitted: Option<f64>,
        note: impl Into<String>,
    ) -> Self {
        let fitted = fitted.map(|value| format!("{value:.3e}").parse().unwrap_or(value));
        Self { key: key.to_owned(), given: profile.number(key), fitted, note: note.into() }
    }
}

/// A profile with the values that were fitted.
pub(super) fn applied(profile: &crate::RobotBuilder, values: &[Value]) -> crate::RobotBuilder {
    let fitted = values.iter().filter_map(|value| Some((&value.key, value.fitted?)));
    fitted.fold(profile.clone(), |profile, (key, value)| profile.set(key, value))
}

pub(super) const KEPT: &str = "as asked";
