//! Why a search in whole numbers was given up.

use crate::Cause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// A cost grew too large for a label.
    Overflow,
    /// A weight has not paid.
    Impatient,
    /// The search's budget ran out.
    Stopped(Cause),
}
