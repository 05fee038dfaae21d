//! The battery that a trip needs, where a larger one also weighs more.

use super::remedy::round_up;
use crate::{Cell, NavMesh};

/// A battery is taken once it is within this share of what it needs to be.
const PRECISION: f64 = 1e-3;
/// Past a battery of so many times the robot's mass, none is taken to do.
const MOST_MASSES: f64 = 100.0;
const MOST_TRIES: usize = 30;

/// The least capacity that is enough for a robot which carries it, and the place that needs all of it.
///
/// `first` is the need at the robot's own mass, and `need` gives it at another. It grows about evenly with the mass,
/// so the secant method finds where the two meet. Only a capacity that was tried at its own mass is returned.
pub(super) fn carried(
    mesh: &NavMesh,
    first: (f64, Cell),
    mut need: impl FnMut(&NavMesh) -> Option<(f64, Cell)>,
) -> Option<(f64, Cell)> {
    let robot = mesh.robot();
    if robot.kg_per_wh == 0.0 {
        return Some((round_up(first.0, f64::INFINITY), first.1));
    }
    let (mut before, mut next_wh, mut best) = ([robot.capacity_wh(), first.0], first.0, None::<(f64, Cell)>);
    for _ in 0..MOST_TRIES {
        let capacity_wh = round_up(next_wh * (1.0 + PRECISION / 4.0), f64::INFINITY);
        let is_portable = capacity_wh * robot.kg_per_wh < MOST_MASSES * robot.mass_kg;
        let Some((need_wh, cell)) = is_portable.then(|| need(&mesh.carrying(capacity_wh))).flatten() else {
            break;
        };
        if need_wh <= capacity_wh && best.is_none_or(|(best_wh, _)| capacity_wh < best_wh) {
            best = Some((capacity_wh, cell));
        }
        if (need_wh..=need_wh * (1.0 + PRECISION)).contains(&capacity_wh) {
            break;
        }
        let growth = (need_wh - before[1]) / (capacity_wh - before[0]);
        let meeting_wh = capacity_wh + (need_wh - capacity_wh) / (1.0 - growth);
        next_wh = if (0.0..1.0).contains(&growth) && meeting_wh > 0.0 { meeting_wh } else { need_wh };
        before = [capacity_wh, need_wh];
    }
    best
}
