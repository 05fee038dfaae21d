//! A good order for more waypoints than can be ordered exactly, with the visits to chargers that it needs.
//!
//! One flood from each station gives the [`legs`]. On those, [`improve`] searches among orders, each of which [`split`]
//! cuts into sorties, and [`bound`] says how far from the best the result can be. The legs leave out the turns at their
//! ends, so the order is then driven on the grid, and only the replay confirms it.

mod bound;
mod improve;
mod legs;
mod split;

use super::mission::{GridMission, GridSite, MissionStop};
use super::unserved::Why;
use super::{Problem, Unlimited};
use crate::Cause;
use crate::model::Effort;
use crate::route::PlannedStop;
use crate::search::Method;
use legs::Legs;
use split::{Splitter, Tour};

/// The share of the battery that each try keeps in hand for what the legs leave out.
const MARGINS: [f64; 6] = [0.001, 0.004, 0.01, 0.025, 0.06, 0.15];
/// The changes to the order that the first try makes for each waypoint, and that each later one does.
const ROUNDS: [usize; 2] = [150, 60];

/// What ordering a mission showed of all its orders.
pub(crate) struct AnyOrder {
    /// A lower bound on the cost.
    pub least: f64,
    /// Whether some two waypoints have no route between them either way.
    pub is_blocked: bool,
    /// Whether the robot has too little in all.
    pub is_exhausted: bool,
    /// The waypoints that cannot be served, by their places as given.
    pub unserved: Vec<(usize, Why)>,
}

impl AnyOrder {
    /// Whether no order gets there.
    pub fn is_hopeless(&self) -> bool {
        self.is_blocked || self.is_exhausted || !self.unserved.is_empty()
    }
}

impl Problem<'_> {
    /// Puts the waypoints in a good order. If the order needs chargers, it also leaves in `best` the route that it
    /// finds through them, if any.
    pub fn order(&mut self, method: Method) -> Result<AnyOrder, Cause> {
        let mut legs = Legs::new(self)?;
        let first = legs.first_order();
        let mut tour = Splitter::new(&legs, 0.0).tour(&first);
        if !legs.shortfalls(&tour.stations).is_empty() {
            legs.add_chargers(self)?;
            tour = Splitter::new(&legs, 0.0).tour(&first);
        }
        let least = bound::least(&legs, self);
        let has_wh = self.battery.start_wh + self.refills_wh();
        let mut found = AnyOrder {
            least,
            is_blocked: legs.has_pair_apart(),
            is_exhausted: self.prices == Effort::ENERGY && least > has_wh,
            unserved: Vec::new(),
        };
        if !legs.shortfalls(&tour.stations).is_empty() {
            found.unserved = self.unserved(&[])?;
        }
        if found.unserved.is_empty() && !found.is_blocked {
            let suspects = self.find_sorties(&mut legs, &mut tour, method)?;
            if self.best.is_none() && !suspects.is_empty() && legs.has_chargers() {
                found.unserved = self.unserved(&suspects)?;
            }
        }
        let sites = tour.stations.iter().filter_map(|&station| self.mission.waypoints.get(station));
        self.mission =
            GridMission { unordered: self.mission.unordered, ..self.mission.through(sites.cloned()) };
        Ok(found)
    }

    /// Improves a tour and drives it, until the replay confirms one. Returns the places, as given, of the waypoints at
    /// which the last try fell short.
    fn find_sorties(
        &mut self,
        legs: &mut Legs,
        tour: &mut Tour,
        method: Method,
    ) -> Result<Vec<usize>, Cause> {
        let mut suspects = Vec::new();
        for (number, margin) in MARGINS.into_iter().enumerate() {
            let rounds = ROUNDS[number.min(1)] * self.mission.unordered;
            *tour = improve::improved(&mut Splitter::new(legs, margin), tour, rounds, self.budget)?;
            suspects = legs.shortfalls(&tour.stations);
            if !legs.has_chargers() || !suspects.is_empty() {
                break;
            }
            suspects = self.drive(legs, &tour.stations, method)?;
            if self.best.is_some() {
                break;
            }
        }
        Ok(suspects.iter().filter_map(|&station| Some(self.mission.waypoints.get(station)?.given)).collect())
    }

    /// Drives through some stations and considers the route. The legs learn what they really take. Returns the stations
    /// at which it falls short.
    fn drive(&mut self, legs: &mut Legs, stations: &[usize], method: Method) -> Result<Vec<usize>, Cause> {
        let passed =
            |station| GridSite { node: legs.node(station), given: usize::MAX, name: None, work: None };
        let sites = stations[1..stations.len() - 1].iter();
        let sites = sites
            .map(|&station| self.mission.waypoints.get(station).cloned().unwrap_or_else(|| passed(station)));
        let goals = vec![legs.node(stations[stations.len() - 1])];
        let mission = GridMission { goals, returns: false, ..self.mission.through(sites) };
        let mut route = match self.for_mission(mission.clone()).unlimited(method)? {
            Unlimited::Route(route) => route,
            Unlimited::Blocked { missed, .. } => {
                let place =
                    if let MissionStop::Waypoint(place) = missed { place } else { stations.len() - 2 };
                legs.close(stations[place], stations[place + 1]);
                return Ok(stations[place..=place + 1].to_vec());
            }
            Unlimited::Unbounded(_) => return Ok(Vec::new()),
        };
        // Each station's point of the course, on arriving and on leaving.
        let (mut points, mut works) = (vec![[0, 0]], 0);
        for (call, index) in mission.calls_on(&route) {
            let arrival = index + works;
            works += usize::from(mission.work_site(call).is_some());
            points.push([arrival, index + works]);
        }
        let charges = stations.iter().zip(&points).filter(|&(&station, _)| legs.is_charger(station));
        route.stops = charges.map(|(_, point)| PlannedStop::full(point[0])).collect();
        route.stops.dedup();
        let course = self.course(&route);
        self.consider_on(&course, route.clone());
        self.consider_course(&course, route);
        let profiles = points.windows(2).map(|pair| course.profile_between(pair[0][1], pair[1][0]));
        legs.learn(stations, profiles);
        Ok(legs.shortfalls(stations))
    }
}
