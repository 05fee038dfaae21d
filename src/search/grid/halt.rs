//! Why a search in whole numbers was given up.

use crate::Cause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// A cost grew too large for a label.
    Overflow,
    /// The search expanded as many cells as its order of the queue allows.
    Impatient,
    /// The search's budget ran out.
    Stopped(Cause),
}
