//! How a command ends.

use crate::Outcome;

/// A result whose error is a whole message: the place, the cause and the fix.
pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How the program ends.
#[derive(Clone, Copy)]
pub enum Status {
    Done = 0,
    NotReached = 1,
    Error = 2,
    Undecided = 3,
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Reached => Self::Done,
            Outcome::Undecided => Self::Undecided,
            _ => Self::NotReached,
        }
    }
}
