//! The loop of a drive: look, replan if there is news, stop, and move or work.
//!
//! It ends because the robot leaves a plan only on news, for an errand or to go home. Each cell is news at
//! most twice, and each resource is an errand at most once.

use std::collections::{BTreeSet, VecDeque};

use super::sensor::Sensor;
use super::{Drive, DriveReport, Intention};
use crate::agent::trip::RemediesWanted;
use crate::agent::verdict::Verdict;
use crate::agent::{Navigator, plan, words};
use crate::base::Budget;
use crate::model::{EnergyProfile, Heading};
use crate::route::PlannedStop;
use crate::search::stamina::Candidate;
use crate::search::stamina::mission::GridMission;
use crate::terrain::{Node, Trust};
use crate::{Agent, Cause, Cell, Failure, NavMesh, Outcome, Patch, Report, Result, Trip, Work};

pub(super) struct Simulation<'a> {
    truth: &'a NavMesh,
    drive: &'a Drive,
    mission: GridMission,
    senses: Sensor,
    /// On the map as the robot believes it, where cells that it is not sure of have the trust `unsure`.
    outward: Navigator,
    unsure: Trust,
    /// On only the ground that it is sure of, with a way home from where it is.
    homeward: Option<(Navigator, RemainingRoute)>,
    /// Whether its map has been wrong in anything, and in a height.
    has_learnt: bool,
    is_surprised: bool,
    /// The resource that it is going to, and all that it has gone to, because no plan lasts.
    errand: Option<Cell>,
    errands: BTreeSet<Cell>,
    /// What it has done so far, and the true ground for its present payload.
    driven: Candidate,
    laden: NavMesh,
    heading: Heading,
    stamina_wh: f64,
    replans: u64,
    expanded: u64,
    intentions: Vec<Intention>,
    /// The clock of the whole drive.
    clock: Budget,
}

/// A point of a plan.
#[derive(Clone, Copy, PartialEq)]
struct Point {
    node: Node,
    /// The work that leads here from the point before, on the same cell; else a move does.
    work: Option<Work>,
    /// The most to take from the resource here, if the robot stops.
    most_wh: Option<f64>,
}

impl From<Node> for Point {
    fn from(node: Node) -> Self {
        Self { node, work: None, most_wh: None }
    }
}

/// What is left of a plan, from where the robot is.
#[derive(Clone, Default)]
struct RemainingRoute {
    points: VecDeque<Point>,
    /// What ends it short of its goal.
    setback: Option<Setback>,
}

type Setback = (Outcome, Failure);

impl RemainingRoute {
    fn new(mesh: &NavMesh, report: &Report) -> Self {
        let grid = &mesh.terrain().grid;
        let mut points = VecDeque::<Point>::new();
        for (index, at) in report.route.path.iter().enumerate() {
            let mut point = Point::from(grid.node(at.cell));
            for stop in report.route.stops_at(index) {
                match stop.work() {
                    None => point.most_wh = Some(stop.gained_wh),
                    work => points.push_back(std::mem::replace(
                        &mut point,
                        Point { work, ..grid.node(at.cell).into() },
                    )),
                }
            }
            points.push_back(point);
        }
        Self { points, setback: report.failure.map(|failure| (report.outcome, failure)) }
    }

    fn is(&self, outcome: Outcome) -> bool {
        self.setback.map_or(Outcome::Reached, |(own, _)| own) == outcome
    }
}

impl<'a> Simulation<'a> {
    pub fn new(truth: &'a NavMesh, drive: &'a Drive, mission: GridMission, clock: Budget) -> Result<Self> {
        let (terrain, start) = (truth.terrain(), mission.start);
        let senses = Sensor::new(truth, drive.belief.as_ref(), drive.sense_m);
        let unsure = if drive.belief.is_none() && senses.has_slopes { Trust::Hopeful } else { Trust::Sure };
        let mut belief = match &drive.belief {
            Some(map) => terrain.believed_as(&NavMesh::ground_for(map, truth.robot())?)?,
            None => terrain.blank(mission.goals[0], unsure)?,
        };
        // It knows that its calls are on ground, whatever its map says.
        let holes = mission.targets().into_iter().filter(|&node| !belief.heights.is_ground(node));
        let heights = holes
            .map(|node| terrain.grid.cell(node))
            .filter_map(|cell| Some((cell, terrain.height_m(cell)?)));
        let mending = heights.fold(Patch::new(), |patch, (cell, height_m)| patch.height_m(cell, height_m));
        belief.apply(&mending)?;
        let mesh = |terrain| NavMesh::builder(&terrain, truth.robot()).moves(truth.moves()).build();
        let trip = Trip { asks: RemediesWanted::Nothing, is_watched: false, ..drive.trip.clone() };
        let homeward = if drive.turns_back {
            let (map, trip) =
                (mesh(terrain.blank(start, Trust::Wary)?)?, side_trip(truth, drive, start, start));
            let way = RemainingRoute { points: [start.into()].into(), setback: None };
            Some((Navigator::of_mission(&map, &trip, plan::mission(&map, &trip)?), way))
        } else {
            None
        };
        Ok(Self {
            outward: Navigator::of_mission(&mesh(belief)?, &trip, mission.clone()),
            has_learnt: drive.belief.is_none(),
            is_surprised: false,
            errand: None,
            errands: BTreeSet::new(),
            driven: vec![start].into(),
            laden: truth.clone(),
            heading: mission.headings[0],
            stamina_wh: truth.robot().start_wh(),
            replans: 0,
            expanded: 0,
            intentions: Vec::new(),
            truth,
            drive,
            mission,
            senses,
            unsure,
            homeward,
            clock,
        })
    }

    pub fn run(mut self, informed: Report) -> Result<DriveReport> {
        let mut way = RemainingRoute::default();
        let setback = self.set_out(&mut way)?;
        let turn = self.driven.nodes.len() - 1;
        let turned_back_at = (setback.is_some() && self.homeward.is_some() && turn > 0).then_some(turn);
        if turned_back_at.is_some() {
            self.go_home(&mut way)?;
        }
        let report =
            self.report(setback.map(|(outcome, it)| (outcome, Failure { index: turn, ..it })), &informed);
        Ok(DriveReport {
            report,
            informed,
            replans: self.replans,
            turned_back_at,
            sense_m: self.senses.seen.radius_m,
            seen_cells: self.senses.seen.nodes.count_ones(..) as u64,
            intentions: self.intentions,
        })
    }

    /// Drives until the trip is done, or something ends it.
    fn set_out(&mut self, way: &mut RemainingRoute) -> Result<Option<Setback>> {
        let mut is_stale = true;
        loop {
            if let Err(cause) = self.clock.look() {
                return Ok(Some((Outcome::Undecided, Failure::new(cause.into(), 0))));
            }
            is_stale |= self.look()?;
            if std::mem::take(&mut is_stale) {
                let fresh = self.replan()?;
                self.take(way, fresh);
            }
            if way.is(Outcome::Exhausted)
                && self.has_learnt
                && let Some(errand) = self.find_errand()?
            {
                self.take(way, errand);
            }
            if self.errand.is_some() && way.points.len() == 1 {
                (self.errand, is_stale) = (None, true);
                self.stop(f64::INFINITY)?;
                continue;
            }
            let (mut most_wh, next) = (way.points[0].most_wh, way.points.get(1).copied());
            let Some(next) = next.filter(|_| !way.is(Outcome::Undecided)) else {
                if self.homeward.is_none() || way.setback.is_none() {
                    most_wh.map(|most_wh| self.stop(most_wh)).transpose()?;
                }
                return Ok(way.setback);
            };
            if let Some(setback) = self.secure(most_wh, next)? {
                // A full charge may yet make the move safe.
                (most_wh, is_stale) = (Some(f64::INFINITY), true);
                if self.gain_wh(most_wh) <= 0.0 || self.secure(most_wh, next)?.is_some() {
                    return Ok(Some(setback));
                }
            }
            self.advance(way, most_wh)?;
        }
    }

    fn go_home(&mut self, way: &mut RemainingRoute) -> Result<()> {
        let Some((_, known)) = &self.homeward else { return Ok(()) };
        self.take(way, known.clone());
        let mut is_stale = true;
        while way.points.len() > 1 {
            // It may have charged since that way was planned, and a limit may stop a replan, but the way holds.
            if (self.look()? | std::mem::take(&mut is_stale))
                && let Ok(fresh) = self.way_home((self.here(), self.heading), self.stamina_wh)?
            {
                self.take(way, fresh);
            }
            if way.points.len() > 1 {
                self.advance(way, way.points[0].most_wh)?;
            }
        }
        Ok(())
    }

    fn here(&self) -> Node {
        self.driven.last()
    }

    fn cell(&self, node: Node) -> Cell {
        self.truth.terrain().grid.cell(node)
    }

    /// Tells the robot's maps what it sees, and says whether there is news.
    fn look(&mut self) -> Result<bool> {
        let (sight, belief) = (self.senses.look(self.here()), self.outward.mesh().terrain());
        self.is_surprised |= self.senses.is_surprised(&sight, belief);
        let is_news = self.outward.observe(&self.senses.patch(&sight, belief, self.unsure))?;
        if let Some((homeward, _)) = &mut self.homeward {
            homeward.observe(&self.senses.patch(&sight, homeward.mesh().terrain(), Trust::Wary))?;
        }
        self.has_learnt |= is_news;
        Ok(is_news)
    }

    fn replan(&mut self) -> Result<RemainingRoute> {
        if let Some(resource) = self.errand.take() {
            let report = self.plan_errand(resource)?;
            if report.outcome == Outcome::Reached {
                self.errand = Some(resource);
                return Ok(RemainingRoute::new(self.truth, &report));
            }
        }
        let report = self.outward.route_within(self.clock.limits_left())?;
        self.expanded += report.expanded;
        // Where seen heights meet wrong ones, the map has cliffs that the ground has not.
        if report.outcome == Outcome::Blocked
            && self.is_surprised
            && self.senses.has_slopes
            && self.unsure == Trust::Sure
        {
            self.unsure = Trust::Hopeful;
            self.outward.observe(&self.senses.unseen_ground(self.outward.mesh().terrain()))?;
            return self.replan();
        }
        Ok(RemainingRoute::new(self.truth, report))
    }

    /// The way to a resource in sight that gives more than going there and back takes.
    fn find_errand(&mut self) -> Result<Option<RemainingRoute>> {
        let (belief, battery) = (self.outward.mesh().terrain(), self.truth.robot().battery);
        let is_near = |cell: Cell| belief.grid.run_m(self.here(), cell) <= self.senses.seen.radius_m;
        let near =
            belief.resources().iter().filter(|it| is_near(it.cell) && !self.errands.contains(&it.cell));
        for (cell, kind) in near.map(|resource| (resource.cell, resource.kind)).collect::<Vec<_>>() {
            let report = self.plan_errand(cell)?;
            let gained_wh =
                kind.effect().apply(&battery, report.route.final_stamina_wh, f64::INFINITY).gained_wh;
            if report.outcome == Outcome::Reached && gained_wh > 2.0 * report.route.energy_upper_wh.max(0.0) {
                self.errand = Some(cell);
                self.errands.insert(cell);
                return Ok(Some(RemainingRoute::new(self.truth, &report)));
            }
        }
        Ok(None)
    }

    fn plan_errand(&mut self, resource: Cell) -> Result<Report> {
        let (belief, goal) = (self.outward.mesh(), self.truth.terrain().grid.node(resource));
        let trip = side_trip(self.truth, self.drive, self.here(), goal).limits(self.clock.limits_left());
        let mission = GridMission {
            start: self.here(),
            goals: vec![goal],
            returns: false,
            headings: [self.heading, Heading::Free],
            ..self.mission.through([])
        };
        let (report, _) = Agent::new(belief).plan_mission(&trip, &mission, None)?;
        self.expanded += report.expanded;
        Ok(report)
    }

    /// Takes a new way in place of the old.
    fn take(&mut self, way: &mut RemainingRoute, fresh: RemainingRoute) {
        let is_other = way.points.iter().zip(&fresh.points).any(|(old, new)| old.node != new.node);
        self.replans += u64::from(is_other);
        if self.drive.trip.is_watched && (is_other || fresh.points.len() != way.points.len()) {
            let cells = fresh
                .points
                .iter()
                .filter(|point| point.work.is_none())
                .map(|point| self.cell(point.node))
                .collect();
            self.intentions.push(Intention { index: self.driven.nodes.len() - 1, cells });
        }
        *way = fresh;
    }

    /// If the robot is to keep a way home, finds one for after this stop and this move or work, or else says why there is none.
    fn secure(&mut self, most_wh: Option<f64>, next: Point) -> Result<Option<Setback>> {
        let (cell, stamina_wh) =
            (self.cell(self.here()), self.after_move_wh(self.stamina_wh + self.gain_wh(most_wh), next));
        let (heading, payload_kg) = (self.heading_to(next), next.work.map_or(0.0, |work| work.payload_kg));
        let Some((homeward, _)) = &mut self.homeward else { return Ok(None) };
        homeward.carry(payload_kg);
        let pickup = homeward.mesh().terrain().resource_at(cell).cloned();
        let pickup = pickup.filter(|it| most_wh.is_some() && it.kind.effect().is_single_use());
        if pickup.is_some() {
            homeward.observe(&Patch::new().no_resource(cell))?;
        }
        let found = self.way_home((next.node, heading), stamina_wh)?;
        let (homeward, known) = self.homeward.as_mut().expect("it is still there");
        homeward.carry(-payload_kg);
        homeward.observe(&pickup.into_iter().fold(Patch::new(), Patch::resource))?;
        Ok(found.map(|way| *known = way).err())
    }

    fn way_home(
        &mut self,
        (from, heading): (Node, Heading),
        stamina_wh: f64,
    ) -> Result<Result<RemainingRoute, Setback>> {
        let cell = self.cell(from);
        let (homeward, _) = self.homeward.as_mut().expect("the robot turns back");
        homeward.arrive(cell, stamina_wh)?;
        homeward.turn_to(heading);
        let report = homeward.route_within(self.clock.limits_left())?;
        self.expanded += report.expanded;
        let way = RemainingRoute::new(self.truth, report);
        Ok(way
            .setback
            .map_or(Ok(way), |(outcome, it)| Err((outcome, Failure { value: None, limit: None, ..it }))))
    }

    /// What a stop here would give.
    fn gain_wh(&self, most_wh: Option<f64>) -> f64 {
        let (belief, battery) = (self.outward.mesh().terrain(), self.truth.robot().battery);
        let resource = belief.resource_at(self.cell(self.here()));
        resource
            .zip(most_wh)
            .map_or(0.0, |(it, most_wh)| it.kind.effect().apply(&battery, self.stamina_wh, most_wh).gained_wh)
    }

    /// The stamina after the move or the work that leads to a point.
    fn after_move_wh(&self, stamina_wh: f64, next: Point) -> f64 {
        let (truth, here) = (&self.laden, self.here());
        let turn = truth.turn(here, self.heading, self.heading_to(next)).unwrap_or_default();
        let profile = match next.work {
            Some(work) => EnergyProfile::step(truth.robot().work_effort(work).energy_wh),
            None => truth.energy_profile(here, truth.direction(here, next.node)),
        };
        profile.after_turn(turn.energy_wh).left_wh(&truth.robot().battery, stamina_wh)
    }

    fn heading_to(&self, next: Point) -> Heading {
        match next.work {
            Some(work) => work.heading_deg.map_or(self.heading, |deg| Some(deg).into()),
            None => Heading::Along(self.truth.direction(self.here(), next.node)),
        }
    }

    fn stop(&mut self, most_wh: f64) -> Result<()> {
        let (gained_wh, index, cell) = (
            self.gain_wh(Some(most_wh)),
            self.driven.nodes.len() - 1 + self.driven.works.len(),
            self.cell(self.here()),
        );
        if gained_wh <= 0.0 {
            return Ok(());
        }
        self.stamina_wh = (self.stamina_wh + gained_wh).min(self.truth.robot().capacity_wh());
        let before_wh = self.driven.stops.pop_if(|stop| stop.index == index).map_or(0.0, |stop| stop.most_wh);
        self.driven.stops.push(PlannedStop { index, most_wh: before_wh + gained_wh });
        if self.truth.terrain().resource_at(cell).is_some_and(|it| it.kind.effect().is_single_use()) {
            for navigator in [&mut self.outward].into_iter().chain(self.homeward.as_mut().map(|it| &mut it.0))
            {
                navigator.observe(&Patch::new().no_resource(cell))?;
            }
        }
        self.outward.arrive(cell, self.stamina_wh)
    }

    /// Makes any stop, and the next move or work.
    fn advance(&mut self, way: &mut RemainingRoute, most_wh: Option<f64>) -> Result<()> {
        most_wh.map(|most_wh| self.stop(most_wh)).transpose()?;
        way.points.pop_front();
        let next = way.points[0];
        self.stamina_wh = self.after_move_wh(self.stamina_wh, next);
        self.heading = self.heading_to(next);
        if let Some(work) = next.work {
            let site = self.outward.work(self.stamina_wh)?;
            self.driven.works.extend(site.worked_at(self.driven.nodes.len() - 1));
            self.laden = self.laden.laden(work.payload_kg);
            self.homeward.iter_mut().for_each(|(homeward, _)| homeward.carry(work.payload_kg));
        } else {
            self.driven.nodes.push(next.node);
            self.outward.arrive(self.cell(next.node), self.stamina_wh)?;
        }
        self.outward.turn_to(self.heading);
        Ok(())
    }

    fn report(&self, setback: Option<Setback>, informed: &Report) -> Report {
        let [first, last] = self.mission.headings;
        let headings = [first, if setback.is_none() { last } else { Heading::Free }];
        let mut replay = self.driven.course(self.truth, headings).replay(&self.driven.stops);
        // The replay has the last word, though the robot has seen all that each move depends on.
        let refused = |failure: Failure| {
            (if failure.cause == Cause::Stamina { Outcome::Exhausted } else { Outcome::Blocked }, failure)
        };
        debug_assert_eq!(replay.route.path.len(), self.driven.nodes.len());
        let setback = replay.failure.map(refused).or(setback);
        // A plan that ran out of time had only what was left.
        let whole_s = Some(self.drive.trip.limits.time.as_secs_f64());
        replay.failure = setback
            .map(|(_, it)| if it.cause == Cause::TimeLimit { Failure { limit: whole_s, ..it } } else { it });
        let (outcome, reason) = match setback {
            None => (Outcome::Reached, words::reached(&replay.route)),
            Some(_) if self.truth.rules().obstacle(self.mission.start).is_some() => {
                (informed.outcome, informed.reason.clone())
            }
            Some((outcome, failure)) => {
                (outcome, words::gave_up(&replay.route, outcome, &failure, self.homeward.is_some()))
            }
        };
        let proved = outcome == Outcome::Reached || (informed.proved && informed.outcome == outcome);
        let verdict = Verdict::new(outcome, reason, self.driven.clone(), replay);
        let mission = self.mission.through(self.outward.order().cloned());
        let Report { algorithm, heuristic, objective, moves, margin, finish, .. } = *informed;
        let report = plan::report(self.truth, &mission, Verdict { proved, ..verdict });
        Report { algorithm, heuristic, objective, moves, margin, finish, expanded: self.expanded, ..report }
    }
}

/// A trip for the least energy, or with no battery the robot's default.
fn side_trip(truth: &NavMesh, drive: &Drive, from: Node, to: Node) -> Trip {
    let grid = &truth.terrain().grid;
    Trip::new(grid.cell(from), grid.cell(to)).charge(drive.trip.options.charge)
}

impl Agent {
    /// Drives a trip with this navmesh as the true ground. The robot senses, replans and makes one move at a
    /// time. It never makes a move that is not allowed, and it always ends.
    ///
    /// # Errors
    /// As [`Agent::plan`]; if the believed map has other cells, or a surface that the robot's profile does not
    /// name; if the range of its senses is negative; if the trip is smoothed or skips waypoints; or if the robot has a
    /// turning radius.
    pub fn drive(&mut self, drive: &Drive) -> Result<DriveReport> {
        drive.check()?;
        self.mesh.robot().check_turns_on_spot("a simulated drive")?;
        self.mesh.terrain().grid.check_room(Drive::bytes_per_cell(&self.mesh, drive.turns_back))?;
        let trip = Trip { is_watched: false, ..drive.trip.clone() };
        let clock = Budget::new(&trip.limits);
        let informed = self.plan(&trip)?;
        // The robot's own map need not have the true one's places.
        let drive =
            Drive { trip: Trip { start: informed.start.into(), ..drive.trip.clone() }, ..drive.clone() };
        Simulation::new(&self.mesh, &drive, plan::mission(&self.mesh, &trip)?, clock)?.run(informed)
    }
}
