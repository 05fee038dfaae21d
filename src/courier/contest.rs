//! What a city's file says: the facts that the dispatcher and the referee both start from.

use crate::Cell;

/// The most robots that the rules allow.
pub const MOST_ROBOTS: u32 = 100;

#[derive(Clone, Debug)]
pub(crate) struct Contest {
    pub rules: Rules,
    /// Oldest first.
    pub orders: Vec<DeliveryOrder>,
}

/// All that is known before the first minute.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub side: u32,
    /// Row by row.
    pub is_open: Vec<bool>,
    pub max_tips: u32,
    pub robot_cost: u64,
    pub minutes: u32,
    pub announced_orders: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DeliveryOrder {
    /// From 0.
    pub minute: u32,
    pub from: Cell,
    pub to: Cell,
    pub line: usize,
}
