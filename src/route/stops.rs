//! Picks the stops that let a robot finish a given course.
//!
//! A stop never lowers stamina, so the only real choice is when to take a pickup that the course passes
//! more than once. The search keeps the most stamina for each set of such pickups that is still there.

use std::collections::{BTreeMap, BTreeSet};

use super::course::{Course, PlannedStop};

/// The most choices tried along one course, which bounds the time. It covers a dozen pickups that are
/// each passed twice.
const MOST_CHOICES: usize = 1 << 17;

/// Stops for a course.
pub(crate) struct Picked {
    /// Stops that finish it with none to spare, or else that get furthest.
    pub stops: Vec<PlannedStop>,
    /// False if the course was not finished and some choices were not tried.
    pub certain: bool,
}

#[derive(Clone, Copy)]
struct Choice {
    stamina_wh: f64,
    /// The choice's last stop, in the list of all choices' stops.
    last: Option<usize>,
}

impl Course {
    pub fn pick_stops(&self) -> Picked {
        if !self.has_resources() || self.finishes(&[]) {
            return Picked { stops: Vec::new(), certain: true };
        }
        // Most courses do with taking whatever gives the most stamina now.
        let mut picked = self.furthest(1);
        if !(picked.certain || self.finishes(&picked.stops)) {
            picked = self.furthest(MOST_CHOICES);
        }
        if self.finishes(&picked.stops) {
            return Picked { stops: self.without_needless(picked.stops, |_| true), certain: true };
        }
        picked
    }

    /// The stops that get furthest, of about `effort` choices.
    fn furthest(&self, effort: usize) -> Picked {
        let visits: Vec<_> =
            (0..self.len()).filter_map(|index| Some((index, self.resource_at(index)?))).collect();
        let last_visit: BTreeMap<usize, usize> = visits.iter().map(|&(index, (id, _))| (id, index)).collect();
        let width = (effort / visits.len().max(1)).max(1);
        // Each stop is its point and the stop before it. Choices go by the pickups taken that the course comes back to.
        let mut stops: Vec<(usize, Option<usize>)> = Vec::new();
        let mut choices = vec![(BTreeSet::new(), Choice { stamina_wh: self.battery.start_wh, last: None })];
        let (mut here, mut certain) = (0, true);
        for (index, (id, resource)) in visits {
            let profile = self.profile_between(here, index);
            let recurs = resource.kind.effect().is_single_use() && last_visit[&id] > index;
            let mut next: BTreeMap<BTreeSet<usize>, Choice> = BTreeMap::new();
            let mut keep = |taken, choice: Choice| {
                let rival = next.entry(taken).or_insert(choice);
                *rival = if rival.stamina_wh < choice.stamina_wh { choice } else { *rival };
            };
            for (taken, choice) in
                choices.iter().filter(|(_, choice)| profile.is_affordable(&self.battery, choice.stamina_wh))
            {
                let stamina_wh = profile.left_wh(&self.battery, choice.stamina_wh);
                let mut after = taken.clone();
                if !recurs {
                    after.remove(&id);
                }
                keep(after.clone(), Choice { stamina_wh, ..*choice });
                if !taken.contains(&id) {
                    after.extend(recurs.then_some(id));
                    stops.push((index, choice.last));
                    let stamina_wh =
                        resource.kind.effect().apply(&self.battery, stamina_wh, f64::INFINITY).stamina_wh;
                    keep(after, Choice { stamina_wh, last: Some(stops.len() - 1) });
                }
            }
            if next.is_empty() {
                break;
            }
            (choices, here) = (next.into_iter().collect(), index);
            choices.sort_by(|a, b| b.1.stamina_wh.total_cmp(&a.1.stamina_wh).then(a.0.len().cmp(&b.0.len())));
            certain &= choices.len() <= width;
            choices.truncate(width);
        }
        let made = std::iter::successors(choices[0].1.last, |&stop| stops[stop].1);
        let mut stops: Vec<_> = made.map(|stop| PlannedStop::full(stops[stop].0)).collect();
        stops.reverse();
        Picked { stops, certain }
    }

    /// Leaves out each stop without which the course is still finished, and `acceptable`.
    pub fn without_needless(
        &self,
        mut stops: Vec<PlannedStop>,
        acceptable: impl Fn(&[PlannedStop]) -> bool,
    ) -> Vec<PlannedStop> {
        let mut index = 0;
        while index < stops.len() {
            let stop = stops.remove(index);
            if !(self.finishes(&stops) && acceptable(&stops)) {
                stops.insert(index, stop);
                index += 1;
            }
        }
        stops
    }

    /// Whether stamina lasts to the end with these stops.
    pub fn finishes(&self, stops: &[PlannedStop]) -> bool {
        let battery = self.battery;
        let last_stop = stops.iter().try_fold((0, battery.start_wh), |(here, stamina_wh), stop| {
            let stamina_wh = self.drive(stamina_wh, here, stop.index)?;
            let effect = self.resource_at(stop.index)?.1.kind.effect();
            Some((stop.index, effect.apply(&battery, stamina_wh, stop.most_wh).stamina_wh))
        });
        last_stop.and_then(|(here, stamina_wh)| self.drive(stamina_wh, here, self.len())).is_some()
    }

    /// The stamina on arriving at one point from another, with no stop between.
    pub(super) fn drive(&self, stamina_wh: f64, from: usize, to: usize) -> Option<f64> {
        let battery = self.battery;
        self.energies_wh(from, to).try_fold(stamina_wh, |left_wh, spent_wh| battery.after(left_wh, spent_wh))
    }
}
