//! The world that a map is of.

/// A planet or a moon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Earth,
    Moon,
    Mars,
    Other,
}

impl Body {
    /// What to tell a user who has not set gravity.
    pub fn gravity_warning(self) -> Option<String> {
        let (map, line) = match self {
            Self::Earth => return None,
            Self::Moon => ("of the Moon", "gravity_mps2 = 1.62"),
            Self::Mars => ("of Mars", "gravity_mps2 = 3.71"),
            Self::Other => ("not of the Earth", "gravity_mps2"),
        };
        Some(format!(
            "The map is {map}, but energy is worked out with the Earth's gravity. Set `{line}` in a terrain file."
        ))
    }
}
