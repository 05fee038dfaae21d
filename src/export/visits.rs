//! A route for formats that hold one stop at each point. A point with several stops is there once for each.

use crate::{Route, RoutePoint, Stop};

pub(super) struct Visit<'a> {
    /// The point's index in the path.
    pub index: usize,
    /// The point, with the time and the stamina after this stop, if another follows.
    pub at: RoutePoint,
    pub stop: Option<&'a Stop>,
}

pub(super) fn visits(route: &Route) -> impl Iterator<Item = Visit<'_>> {
    route.path.iter().enumerate().flat_map(|(index, point)| {
        let stops = route.stops_at(index);
        let count = stops.len().max(1);
        (0..count).map(move |place| {
            let (mut at, stop) = (*point, stops.get(place));
            if let Some(stop) = stop.filter(|_| place + 1 < count) {
                (at.time_s, at.stamina_wh) = (stop.start_s + stop.time_s, stop.stamina_wh);
            }
            // The turn is given once. On the first row of all, it leads back to the heading at the start.
            if place != if index == 0 { 0 } else { count - 1 } {
                (at.turn_deg, at.turn_energy_wh, at.turns_on_spot, at.cusp) = (0.0, 0.0, false, false);
            }
            Visit { index, at, stop }
        })
    })
}

impl Stop {
    /// What describes its work beside its time, under the names that route files use. Each is `None` at its default.
    pub(super) fn work_figures(&self) -> [(&'static str, Option<f64>); 3] {
        let [_, work_w, payload_kg, heading_deg] =
            self.work().unwrap_or_default().values().map(|(_, value)| value);
        [("stop_work_w", work_w), ("stop_payload_kg", payload_kg), ("stop_heading_deg", heading_deg)]
    }
}
