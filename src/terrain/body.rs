//! The world that a map is of.

/// A planet or a moon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Earth,
    Moon,
    Mars,
    Other,
}
