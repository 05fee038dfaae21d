//! What a robot of a fleet does when.

use crate::Cell;
use crate::fleet::Journey;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Doing {
    Driving,
    Waiting,
    Charging,
}

/// For each point but the last: what the robot does next, where, and from when until when.
pub(crate) fn spells(journey: &Journey) -> impl Iterator<Item = (Doing, Cell, [f64; 2])> {
    journey.path.windows(2).enumerate().map(|(index, pair)| {
        let doing = if pair[0].cell != pair[1].cell {
            Doing::Driving
        } else if journey.stops.iter().any(|stop| stop.index == index && stop.time_s > 0.0) {
            Doing::Charging
        } else {
            Doing::Waiting
        };
        (doing, pair[0].cell, [pair[0].time_s, pair[1].time_s])
    })
}
