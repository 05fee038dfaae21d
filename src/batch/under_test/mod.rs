//! A user's own planner, run beside Hillwise's in a study. It only proposes: the replay judges its routes.

mod answer;
mod planner;
mod process;
mod program;
mod reply;
mod route_file;
mod task;
mod trial;

pub use answer::{Answer, Nonsense};
pub(super) use planner::Named;
pub use planner::Planner;

pub use program::Program;
pub use route_file::RouteFile;
pub use task::Task;
pub(super) use trial::{UnderTest, check_study};
