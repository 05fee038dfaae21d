//! The trait of a planner under test.

use std::fmt;
use std::sync::Arc;

use super::{Answer, Task};
use crate::Result;
use crate::batch::{Input, Manifest};

/// A planner under test. Any function from a [`Task`] to an [`Answer`] is one.
///
/// Several threads call it at once. A call that panics, or that passes the
/// [time limit](crate::batch::Experiment::planner_time_limit), loses its trial alone. No thread can be ended from outside, so a
/// call that never returns runs on unless it watches [`Task::is_cancelled`].
///
/// ```
/// use hillwise::batch::{Experiment, Study, Task};
/// use hillwise::{Generator, Itinerary, Outcome, Robot};
///
/// let straight = |task: &Task| Ok(Some(Itinerary::new([task.start, task.goal])));
/// let experiment = Experiment::new()
///     .generated("hills", Generator::new(64, 48))
///     .robot(&Robot::bundled("husky")?)
///     .random_trips(20)
///     .planner("straight", straight);
/// let mut reached = [0, 0];
/// Study::new(&experiment)?.run().for_each(|trial| {
///     reached[trial.party] += u32::from(trial.outcome == Outcome::Reached);
///     Ok::<(), hillwise::Error>(())
/// })?;
/// assert!(reached[1] > 0);
/// # Ok::<(), hillwise::Error>(())
/// ```
pub trait Planner: Send + Sync {
    /// Plans one trip.
    ///
    /// # Errors
    /// Whatever kept it from an answer.
    fn plan(&self, task: &Task) -> Answer;

    /// What it is made from, for the study's fingerprint. Without any, only its name tells it from another.
    fn inputs(&self) -> Vec<Input> {
        Vec::new()
    }

    /// Looks at a study before its first trial.
    ///
    /// # Errors
    /// If it does not suit the study.
    fn check(&self, _: &Manifest) -> Result<()> {
        Ok(())
    }
}

impl<F: Fn(&Task) -> Answer + Send + Sync> Planner for F {
    fn plan(&self, task: &Task) -> Answer {
        self(task)
    }
}

/// A planner, with what results call it.
#[derive(Clone)]
pub(crate) struct Named {
    pub name: String,
    pub planner: Arc<dyn Planner>,
}

impl fmt::Debug for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
