//! What a checked route must do on its way: the stops that it lists, and the waypoints of any mission.

use std::collections::{BTreeMap, HashSet};

use super::report::Waypoint;
use crate::base::error::Subject;
use crate::route::itinerary::Listed;
use crate::route::{PlannedStop, PlannedWork};
use crate::{Cell, Error, Itinerary, Mission, NavMesh, Result, Site, Terrain, Work};

#[derive(Default)]
pub(super) struct Duties {
    pub works: Vec<PlannedWork>,
    pub stops: Vec<PlannedStop>,
    /// In the order of the route, and then those that it misses.
    pub waypoints: Vec<Waypoint>,
    pub names: BTreeMap<usize, String>,
    /// A sentence on the first part of the mission that the route leaves out.
    pub undone: Option<String>,
    /// The goal of a mission that returns from one.
    pub goal: Option<Cell>,
}

/// A stop, or a waypoint that has no work.
struct Duty {
    /// The point of the polyline, and that of the route as it was given.
    index: usize,
    corner: usize,
    what: Option<Listed>,
    /// Its place in the mission.
    given: Option<usize>,
}

impl Duties {
    /// `cells` hold the points of the polyline, and `corners` says which of those the itinerary gave.
    pub fn new(mesh: &NavMesh, itinerary: &Itinerary, cells: &[Cell], corners: &[usize]) -> Result<Self> {
        let listed = itinerary.stops.iter().map(|(corner, what)| {
            let index = *corners
                .get(*corner)
                .ok_or_else(|| itinerary.place(wrong(*corner, "it has no such point")))?;
            Ok(Duty { index, corner: *corner, what: Some(what.clone()), given: None })
        });
        let (mut all, mut duties) = (listed.collect::<Result<Vec<_>>>()?, Self::default());
        all.sort_by_key(|duty| duty.index);
        let missed =
            itinerary.mission.as_ref().map(|it| duties.add_mission(mesh.terrain(), it, cells, &mut all));
        let missed = missed.transpose()?.unwrap_or_default();
        let first = itinerary.mission.as_ref().map_or(0, |mission| mission.waypoints.len());
        duties.add_all(mesh, all, cells, first).map_err(|error| itinerary.place(error))?;
        duties.waypoints.extend(missed);
        Ok(duties)
    }

    /// Puts the mission's waypoints among the duties, and returns those that the route misses.
    fn add_mission(
        &mut self,
        terrain: &Terrain,
        mission: &Mission,
        cells: &[Cell],
        all: &mut Vec<Duty>,
    ) -> Result<Vec<Waypoint>> {
        mission.check_on(terrain)?;
        let (last, mut missed, mut latest) = (cells[cells.len() - 1], Vec::new(), 0);
        if let Some(start) =
            mission.from.as_ref().map(|at| terrain.locate(at)).transpose()?.filter(|&it| it != cells[0])
        {
            self.undone = Some(format!("The route starts at {}, but the mission at {start}.", cells[0]));
        }
        let sites = mission.waypoints.iter().map(|site| Ok((terrain.locate(&site.at)?, site.work()?)));
        let sites: Vec<(Cell, Option<Work>)> = sites.collect::<Result<_>>()?;
        for (given, site) in mission.waypoints.iter().enumerate() {
            let ((cell, work), later) = (sites[given], &sites[given + 1..]);
            let from = if mission.any_order { 0 } else { latest };
            let what = work.map(|work| Listed::Work(work, site.known_as()));
            self.names.extend(site.known_as().map(|name| (given, name)));
            // Its own work, if the route lists that; or else any there that is no other waypoint's.
            let listed = |duty: &Duty| match &duty.what {
                Some(Listed::Work(listed, name)) if duty.index >= from && cells[duty.index] == cell => {
                    (duty.given.is_none() && work.is_some()).then(|| (*listed, name.clone()))
                }
                _ => None,
            };
            let is_others = |listed| later.iter().any(|&(at, work)| at == cell && work == Some(listed));
            let candidates = all.iter_mut().filter_map(|duty| Some((listed(duty)?, duty)));
            let own = candidates
                .filter(|((listed, _), _)| Some(*listed) == work || !is_others(*listed))
                .min_by_key(|((listed, name), _)| (Some(*listed) != work, *name != site.known_as()));
            if let Some((_, duty)) = own {
                (duty.what, duty.given, latest) = (what, Some(given), latest.max(duty.index));
            } else if let Some(index) = (from..cells.len()).find(|&index| cells[index] == cell) {
                all.insert(
                    all.partition_point(|duty| duty.index <= index),
                    Duty { index, corner: 0, what, given: Some(given) },
                );
                latest = latest.max(index);
            } else {
                let name = Site::called(given, site.known_as().as_ref());
                let when = if cells.contains(&cell) { " in the mission's order" } else { "" };
                self.undone.get_or_insert(format!("The route does not visit {name}, at {cell}{when}."));
                missed.push(Waypoint { cell, given, index: None, has_work: work.is_some() });
            }
        }
        let goal = mission.goal(&cells[0].into()).map(|at| terrain.locate(at)).transpose()?;
        let end = if mission.returns { Some(cells[0]) } else { goal };
        self.goal = goal.filter(|_| mission.returns && mission.to.is_some());
        if let Some(goal) = self.goal.filter(|goal| !cells[latest..].contains(goal)) {
            self.undone
                .get_or_insert(format!("The route does not go to the goal, at {goal}, after its waypoints."));
        }
        if let Some(end) = end.filter(|&end| end != last) {
            self.undone.get_or_insert(format!("The route ends at {last}, but the mission at {end}."));
        }
        Ok(missed)
    }

    /// Work that is no waypoint of the mission is numbered from `next`.
    fn add_all(&mut self, mesh: &NavMesh, all: Vec<Duty>, cells: &[Cell], mut next: usize) -> Result<()> {
        let (terrain, mut taken, mut payload_kg) = (mesh.terrain(), HashSet::new(), 0.0);
        for Duty { index, corner, what, given } in all {
            let (cell, given) = (cells[index], given.unwrap_or(next));
            match what {
                None => self.waypoints.push(Waypoint { cell, given, index: Some(index), has_work: false }),
                Some(Listed::Work(work, name)) => {
                    payload_kg += work.payload_kg;
                    let checked = Work::checked(work.values().map(|(_, value)| value));
                    checked.and(mesh.robot().check_payload(payload_kg)).map_err(|error| {
                        if given == next { error.with_subject(Subject::Item(corner)) } else { error }
                    })?;
                    next += usize::from(given == next);
                    self.names.extend(name.clone().map(|name| (given, name)));
                    self.waypoints.push(Waypoint { cell, given, index: Some(index), has_work: true });
                    self.works.push(PlannedWork { index, given, work, name });
                }
                Some(Listed::Refill(most_wh)) => {
                    let id =
                        terrain.resource_index(cell).ok_or_else(|| wrong(corner, "no resource is there"))?;
                    let index = index + self.works.len();
                    if terrain.resources()[id].kind.effect().is_single_use() && !taken.insert(id) {
                        return Err(wrong(corner, "it has already taken that pickup"));
                    }
                    if self.stops.last().is_some_and(|last| last.index == index) {
                        return Err(wrong(corner, "it lists that stop twice"));
                    }
                    if most_wh.is_nan() || most_wh < 0.0 {
                        return Err(wrong(corner, "the energy gained there is not 0 or more"));
                    }
                    self.stops.push(PlannedStop { index, most_wh });
                }
            }
        }
        Ok(())
    }
}

fn wrong(corner: usize, why: &str) -> Error {
    Error::input(format!("the route stops at point {}, but {why}", corner.saturating_add(1)))
        .fix("Mend the stop, or list none and let the check pick them.")
        .with_subject(Subject::Item(corner))
}
