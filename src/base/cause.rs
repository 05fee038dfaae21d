//! The reasons for which a robot cannot go on.

use super::names::named;

/// What stops a step, or a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// Stamina would fall below the reserve.
    Stamina,
    /// The ground rises too steeply.
    Climb,
    /// The ground falls too steeply.
    Descent,
    /// The ground tilts too much across the step.
    Side,
    /// The robot may not use a cell's surface.
    Surface,
    /// A cell has no ground.
    NoGround,
    /// A cell is nearer than the robot's radius to one that it cannot use.
    Radius,
    /// The simple path has visited every cell that it could move to.
    DeadEnd,
    /// The search ran out of time.
    TimeLimit,
    /// The search ran out of memory.
    MemoryLimit,
    /// There are too many pickups to try every choice of them.
    PickupLimit,
    /// The search was cancelled.
    Cancelled,
    /// The search expanded as many cells and labels as it may.
    WorkLimit,
    /// A cell is at a ledge higher than the robot's `step_m`.
    Ledge,
    /// The route given to [`Agent::check`](crate::Agent::check) is only the part of a failed trip that can be driven.
    Unfinished,
    /// A turn would swing the robot through too steep a side slope, or is on ground too steep to turn on.
    Turn,
    /// A bend is tighter than the robot's `turn_radius_m`.
    TurnRadius,
    /// A cell's speed factor is 0 in a layer.
    Layer,
    /// A scan shows something on a cell that is over the robot's `step_m`, and not over its `height_m`.
    Obstacle,
    /// A planner under test gave no route.
    NoRoute,
    /// A planner under test ended, panicked or reported an error.
    Crash,
    /// What a planner under test gave is no route.
    Nonsense,
}

named!(Cause, "cause", {
    Stamina => "stamina",
    Climb => "climb",
    Descent => "descent",
    Side => "side",
    Surface => "surface",
    NoGround => "no_ground",
    Radius => "radius",
    DeadEnd => "dead_end",
    TimeLimit => "time_limit",
    MemoryLimit => "memory_limit",
    PickupLimit => "pickup_limit",
    Cancelled => "cancelled",
    WorkLimit => "work_limit",
    Ledge => "ledge",
    Unfinished => "unfinished",
    Turn => "turn",
    TurnRadius => "turn_radius",
    Layer => "layer",
    Obstacle => "obstacle",
    NoRoute => "no_route",
    Crash => "crash",
    Nonsense => "nonsense",
});

/// Why a step cannot be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Violation {
    pub cause: Cause,
    /// The value met and the limit that it breaks, where the cause has them.
    pub excess: Option<(f64, f64)>,
}

impl From<Cause> for Violation {
    fn from(cause: Cause) -> Self {
        Self { cause, excess: None }
    }
}
