//! A report as a timetable: every site and stop by name, with its times and charge.

use super::{Finish, Outcome, Report};
use crate::base::names::named;
use crate::{Cell, ResourceKind, Stop};

/// What the robot does at an [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// It sets out.
    Start,
    /// It passes a waypoint that has no work.
    Waypoint,
    /// It works at a waypoint.
    Work,
    /// It stops at a charger.
    Charger,
    /// It takes a pickup.
    Pickup,
    /// It is at its goal.
    Goal,
    /// It is back at its start.
    Home,
    /// It can go no further.
    Failure,
}

named!(Activity, "activity", {
    Start => "start",
    Waypoint => "waypoint",
    Work => "work",
    Charger => "charger",
    Pickup => "pickup",
    Goal => "goal",
    Home => "home",
    Failure => "failure",
});

/// One line of a [schedule](Report::schedule).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// What the robot does.
    pub activity: Activity,
    /// The name of the site, the resource or the place; empty if it has none.
    pub name: String,
    /// Where it is.
    pub cell: Cell,
    /// An index into [`Route::path`](crate::Route::path).
    pub index: usize,
    /// From 1. A sortie ends with the charge after its last waypoint.
    pub sortie: usize,
    /// Distance from the start, along the slope.
    pub distance_m: f64,
    /// When it begins and when it ends, from the start of the trip.
    pub times_s: [f64; 2],
    /// Stamina before it and after it; infinite for [`Robot::unlimited`](crate::Robot::unlimited).
    pub stamina_wh: [f64; 2],
    /// What the robot has taken on so far, less what it has left.
    pub payload_kg: f64,
}

impl Report {
    /// The start, every waypoint that is visited, every stop and the end, in order.
    pub fn schedule(&self) -> Vec<Entry> {
        let (route, mut entries) = (&self.route, Vec::new());
        let Some(last) = route.path.len().checked_sub(1) else { return entries };
        let [start, goal] = self.end_names.clone().map(Option::unwrap_or_default);
        let mut stops = route.stops.iter().peekable();
        let first = self.passing(Activity::Start, start.clone(), 0);
        let start_wh =
            route.stops_at(0).first().map_or(first.stamina_wh[0] + route.path[0].turn_energy_wh, |stop| {
                stop.stamina_wh - stop.gained_wh
            });
        entries.push(Entry { times_s: [0.0; 2], stamina_wh: [start_wh; 2], ..first });

        let waypoints = self.waypoints.iter().filter_map(|waypoint| {
            let activity = if waypoint.has_work { Activity::Work } else { Activity::Waypoint };
            Some((activity, self.name_of(waypoint), waypoint.index.filter(|&index| index <= last)?))
        });
        let turn = self.goal_index().filter(|_| self.finish == Finish::AtStart && self.goal != self.start);
        for (activity, name, index) in
            waypoints.chain(turn.map(|index| (Activity::Goal, goal.clone(), index)))
        {
            let is_before = |stop: &&Stop| {
                stop.work().is_none() && stop.index < index + usize::from(activity == Activity::Work)
            };
            entries.extend(std::iter::from_fn(|| stops.next_if(is_before)).map(|stop| self.stopping(stop)));
            let work = stops.next_if(|_| activity == Activity::Work);
            entries.push(work.map_or_else(
                || self.passing(activity, name.clone(), index),
                |it| Entry { name: name.clone(), ..self.stopping(it) },
            ));
        }
        entries.extend(stops.map(|stop| self.stopping(stop)));
        entries.push(match (self.outcome, self.returns()) {
            (Outcome::Reached, true) => self.passing(Activity::Home, start, last),
            (Outcome::Reached, false) => self.passing(Activity::Goal, goal, last),
            _ => self.passing(Activity::Failure, String::new(), last),
        });

        // A point's own figures are on leaving it, which may be after a stop that is listed later.
        for place in (1..entries.len() - 1).rev() {
            if entries[place].times_s[0] > entries[place + 1].times_s[0] {
                let (time_s, stamina_wh) = (entries[place + 1].times_s[0], entries[place + 1].stamina_wh[0]);
                (entries[place].times_s, entries[place].stamina_wh) = ([time_s; 2], [stamina_wh; 2]);
            }
        }
        let is_site = |entry: &Entry| matches!(entry.activity, Activity::Waypoint | Activity::Work);
        let last_site = entries.iter().rposition(is_site).unwrap_or(0);
        let (mut sortie, mut payload_kg, mut has_served) = (1, 0.0, false);
        for (place, entry) in entries.iter_mut().enumerate() {
            payload_kg += entry.payload_kg;
            (entry.sortie, entry.payload_kg, has_served) = (sortie, payload_kg, has_served || is_site(entry));
            if entry.activity == Activity::Charger && place < last_site && std::mem::take(&mut has_served) {
                sortie += 1;
            }
        }
        entries
    }

    /// The point of the route at which the robot is at its goal, if it gets there.
    pub(crate) fn goal_index(&self) -> Option<usize> {
        let path = &self.route.path;
        if self.finish == Finish::AtGoal {
            return self.failure.is_none().then_some(path.len() - 1);
        }
        let from = self.waypoints.last().map_or(Some(0), |waypoint| waypoint.index)?;
        (from..path.len()).find(|&index| path[index].cell == self.goal)
    }

    /// Whether the trip was to leave its start and end there: after its goal, or as a round of waypoints.
    pub(crate) fn returns(&self) -> bool {
        self.finish == Finish::AtStart || (self.goal == self.start && !self.waypoints.is_empty())
    }

    fn passing(&self, activity: Activity, name: String, index: usize) -> Entry {
        let at = &self.route.path[index];
        let (times_s, stamina_wh) = ([at.time_s; 2], [at.stamina_wh; 2]);
        Entry {
            activity,
            name,
            cell: at.cell,
            index,
            sortie: 1,
            distance_m: at.distance_m,
            times_s,
            stamina_wh,
            payload_kg: 0.0,
        }
    }

    fn stopping(&self, stop: &Stop) -> Entry {
        let activity = match stop.resource.kind {
            ResourceKind::Charger { .. } => Activity::Charger,
            ResourceKind::Pickup { .. } => Activity::Pickup,
            ResourceKind::Work(_) => Activity::Work,
        };
        Entry {
            times_s: [stop.start_s, stop.start_s + stop.time_s],
            stamina_wh: [stop.stamina_wh - stop.gained_wh, stop.stamina_wh],
            payload_kg: stop.work().map_or(0.0, |work| work.payload_kg),
            ..self.passing(activity, stop.resource.name.clone().unwrap_or_default(), stop.index)
        }
    }
}
