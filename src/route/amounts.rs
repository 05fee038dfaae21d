//! How much to take at each charger of a course, when it need not be all that fits.
//!
//! At each, take just enough to get to the next one that is no slower, or to the end; if that is more
//! than the battery can carry there, take what it can. No other amounts finish the course sooner
//! (Lin, Gertsch and Russell, 2007).

use super::course::{Course, PlannedStop};

impl Course {
    /// The least amounts for stops that finish the course when they take all that fits.
    pub fn trim(&self, stops: &[PlannedStop]) -> Vec<PlannedStop> {
        let kind = |stop: &PlannedStop| self.resource_at(stop.index).expect("stops are at resources").1.kind;
        let is_charger = |stop: &PlannedStop| !kind(stop).effect().is_single_use();
        let (mut trimmed, mut here, mut stamina_wh) = (Vec::new(), 0, self.battery.start_wh);
        for (position, stop) in stops.iter().enumerate() {
            let Some(arrived_wh) = self.drive(stamina_wh, here, stop.index) else { return stops.to_vec() };
            let later = &stops[position + 1..];
            let is_no_slower = |next: &PlannedStop| {
                is_charger(next) && kind(next).effect().seconds_per_wh <= kind(stop).effect().seconds_per_wh
            };
            let until = later.iter().position(is_no_slower).unwrap_or(later.len());
            let (mut need_wh, mut at) =
                (self.battery.reserve_wh, later.get(until).map_or(self.len(), |next| next.index));
            for next in later[..until].iter().rev() {
                need_wh = self.need_wh(need_wh, next.index, at);
                if !is_charger(next) {
                    need_wh = kind(next).effect().least_before_wh(&self.battery, need_wh);
                }
                at = next.index;
            }
            need_wh = self.need_wh(need_wh, stop.index, at);
            // A hair more covers the rounding of adding the steps up in the other direction.
            let most_wh = if need_wh > arrived_wh { need_wh * (1.0 + 1e-12) - arrived_wh } else { 0.0 };
            let refill = kind(stop).effect().apply(&self.battery, arrived_wh, most_wh);
            trimmed.extend((refill.gained_wh > 0.0).then_some(PlannedStop { index: stop.index, most_wh }));
            (here, stamina_wh) = (stop.index, refill.stamina_wh);
        }
        if self.finishes(&trimmed) { trimmed } else { stops.to_vec() }
    }

    /// Stops that charge to the same levels as a plan's did, whatever the robot arrives with.
    pub fn stops_like(&self, plan: &super::Route) -> Vec<PlannedStop> {
        let (mut here, mut stamina_wh) = (0, self.battery.start_wh);
        let stops = plan.refills().take_while(|&(index, _)| index < self.len()).map_while(|(index, stop)| {
            let arrived_wh = self.drive(stamina_wh, here, index)?;
            let most_wh = (stop.stamina_wh - arrived_wh).max(0.0);
            (here, stamina_wh) =
                (index, stop.resource.kind.effect().apply(&self.battery, arrived_wh, most_wh).stamina_wh);
            Some(PlannedStop { index, most_wh })
        });
        stops.collect()
    }

    /// The least stamina at one point that gets to another with `wanted_wh`, or as near it as can be.
    fn need_wh(&self, wanted_wh: f64, from: usize, to: usize) -> f64 {
        let before = |need_wh: f64, spent_wh: f64| {
            (need_wh + spent_wh).clamp(self.battery.reserve_wh, self.battery.capacity_wh)
        };
        self.energies_wh(from, to).rev().fold(wanted_wh, before)
    }
}
