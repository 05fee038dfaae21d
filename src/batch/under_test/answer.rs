//! What a planner under test gives back.

use std::fmt;

use crate::Itinerary;

/// A route, or `None` if the planner finds none. An error loses the trial, and its text is the trial's reason.
pub type Answer = std::result::Result<Option<Itinerary>, Box<dyn std::error::Error + Send + Sync>>;

/// Why an answer is no route. As a planner's error, it gives the trial the cause `nonsense`.
#[derive(Debug)]
pub struct Nonsense(pub String);

impl fmt::Display for Nonsense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Nonsense {}
