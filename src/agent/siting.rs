//! Where to put chargers, so that every site of a mission or every cell of an area is served and the robot gets home.

use std::collections::BTreeSet;

use super::plan::{self, unserved};
use super::verdict::Verdict;
use super::{Agent, Finish, Outcome, Reach, Report, Trip, Unserved, charger, words};
use crate::base::Budget;
use crate::search::Method;
use crate::search::stamina::mission::GridMission;
use crate::search::stamina::siting::Cover;
use crate::search::stamina::unserved::Why;
use crate::search::stamina::{Problem, Unlimited};
use crate::terrain::Node;
use crate::{Cause, Cell, Error, Limits, NavMesh, Position, Resource, Result};

/// The share of the battery that each try keeps in hand, for the turns and the regeneration that floods leave out.
const MARGINS: [f64; 5] = [0.001, 0.005, 0.02, 0.06, 0.15];

/// A question for [`Agent::site`].
///
/// ```
/// use hillwise::{Agent, Cell, NavMesh, Outcome, Robot, Siting, Terrain, Trip};
///
/// let plain = Terrain::from_fn(120, 3, [100.0, 100.0], |_| 0.0)?;
/// let mesh = NavMesh::builder(&plain, &Robot::bundled("husky")?).build()?;
/// let sited = Agent::new(&mesh).site(&Siting::of_trip(Trip::new(Cell::new(0, 1), Cell::new(119, 1))))?;
/// assert_eq!(sited.outcome, Outcome::Reached);
/// assert!(sited.lower_bound >= 1 && sited.chargers.len() >= sited.lower_bound);
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Siting {
    trip: Trip,
    area: Option<Vec<Cell>>,
    power_w: Option<f64>,
}

/// The chargers that [`Agent::site`] placed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SitingReport {
    /// [`Outcome::Reached`] if all that any chargers could serve is served, and otherwise [`Outcome::Undecided`]; or
    /// [`Outcome::Blocked`], if the robot cannot stand at home or no route joins all the sites.
    pub outcome: Outcome,
    /// The outcome in plain words.
    pub reason: String,
    /// The new chargers, named `charger 1` and so on.
    pub chargers: Vec<Resource>,
    /// No fewer would do, on this grid with these moves.
    pub lower_bound: usize,
    /// The sites that no charger can help.
    pub unserved: Vec<Unserved>,
    /// The cells of an area that no allowed route leads to and back from, or that the robot cannot stand on.
    pub blocked_cells: usize,
    /// For sites: the plan with the new chargers.
    pub plan: Option<Report>,
    /// For an area: all that the robot gets to and back from with them.
    pub reach: Option<Reach>,
    /// The navmesh with the new chargers.
    pub mesh: NavMesh,
}

impl Siting {
    /// Serves a trip's waypoints and its goal, in one mission that ends back at its start.
    pub fn of_trip(trip: Trip) -> Self {
        Self { trip, area: None, power_w: None }
    }

    /// Serves each of some cells by a trip of its own, from home and back.
    pub fn of_area(home: impl Into<Position>, cells: Vec<Cell>) -> Self {
        let home = home.into();
        Self { area: Some(cells), ..Self::of_trip(Trip::new(home.clone(), home)) }
    }

    /// When to give up. The limits hold for the search, and afresh for each plan that confirms it.
    pub fn limits(self, limits: Limits) -> Self {
        Self { trip: self.trip.limits(limits), ..self }
    }

    /// The new chargers' power. By default, charging takes no time.
    pub fn power_w(self, power_w: f64) -> Self {
        Self { power_w: Some(power_w), ..self }
    }
}

impl Agent {
    /// Places as few chargers as it can, beside any that the terrain has, and plans again to confirm them.
    ///
    /// # Errors
    /// As [`Agent::plan`]; if the robot has no battery or has a turning radius; if the trip has several goals; or if
    /// the area has no cell on the map.
    pub fn site(&mut self, siting: &Siting) -> Result<SitingReport> {
        let (mesh, mut trip) = (self.mesh.clone(), siting.trip.clone());
        check(&mesh, siting)?;
        trip.options.returns = trip.goal != trip.start;
        let whole = plan::mission(&mesh, &trip)?;
        let mut budget = Budget::new(&trip.limits);
        let mut problem = Problem::new(&mesh, &mut self.search, &mut budget, whole.clone());
        let mut sited = SitingReport {
            outcome: Outcome::Undecided,
            reason: String::new(),
            chargers: Vec::new(),
            lower_bound: 0,
            unserved: Vec::new(),
            blocked_cells: 0,
            plan: None,
            reach: None,
            mesh: mesh.clone(),
        };
        let mut placer = Placer { siting, trip, mesh: &mesh, sited: &mut sited };
        let stopped = match mesh.rules().obstacle(whole.start) {
            Some(cause) => {
                let reason = format!("No charger can help: the start is on {}.", words::obstacle(cause));
                return Ok(SitingReport { outcome: Outcome::Blocked, reason, ..sited });
            }
            None => placer.place(&mut problem, &whole)?,
        };
        sited.reason = reason(&sited, siting.area.is_some(), stopped);
        Ok(sited)
    }
}

fn check(mesh: &NavMesh, siting: &Siting) -> Result<()> {
    siting.trip.options.check()?;
    mesh.robot().check_turns_on_spot("placing chargers")?;
    Resource::charger(Cell::new(0, 0), siting.power_w).check_amount()?;
    let (cause, fix) = if mesh.robot().is_unlimited() {
        ("a robot with no limits needs no charger", "Give a robot.")
    } else if !siting.trip.options.or_to.is_empty() {
        ("chargers are placed for every site, so there can be no choice of goals", "Give each as a waypoint.")
    } else if siting
        .area
        .as_ref()
        .is_some_and(|area| !area.iter().any(|&cell| mesh.terrain().grid.contains(cell)))
    {
        ("the area has no cell on the map", "Check its coordinates.")
    } else {
        return Ok(());
    };
    Err(Error::input(cause).fix(fix))
}

struct Placer<'a> {
    siting: &'a Siting,
    trip: Trip,
    mesh: &'a NavMesh,
    sited: &'a mut SitingReport,
}

impl Placer<'_> {
    /// Fills in the report, and returns the limit, if any, that cut the search short.
    fn place(&mut self, problem: &mut Problem, whole: &GridMission) -> Result<Option<Cause>> {
        let grid = &self.mesh.terrain().grid;
        let area = self
            .siting
            .area
            .iter()
            .flatten()
            .filter(|&&cell| grid.contains(cell))
            .map(|&cell| grid.node(cell));
        let area: BTreeSet<Node> = area.collect();
        if area.is_empty() {
            match problem.beyond_help() {
                Ok(whys) => self.leave_out(problem, whole, whys)?,
                Err(cause) => return Ok(Some(cause)),
            }
        }
        let mut missed = self.confirm(&[], &area, None)?;
        let open = self.open_cells(&area, &missed)?;
        missed.retain(|node| open.contains(node));
        if self.sited.outcome != Outcome::Undecided || (!area.is_empty() && missed.is_empty()) {
            return self.confirm(&[], &area, Some(&open)).map(|_| None);
        }
        self.sited.lower_bound = usize::from(self.is_proved());
        let work_wh = |work: Option<_>| self.mesh.robot().work_effort(work.unwrap_or_default()).energy_wh;
        let sites = problem.mission.waypoints.iter().map(|site| (site.node, work_wh(site.work)));
        let sites: Vec<_> =
            sites.chain(problem.mission.returns.then_some((problem.mission.goals[0], 0.0))).collect();
        let stopped = self.by_cover(problem, &sites, (&area, &open))?;
        if area.is_empty()
            && self.sited.lower_bound <= 1
            && (self.sited.chargers.len() > 1 || self.sited.outcome != Outcome::Reached)
        {
            self.by_one(problem)?;
        }
        self.drop_unused()?;

        Ok(stopped)
    }

    fn leave_out(
        &mut self,
        problem: &mut Problem,
        whole: &GridMission,
        whys: Vec<(usize, Why)>,
    ) -> Result<()> {
        let is_kept = |given: usize| whys.iter().all(|why| why.0 != given);
        problem.mission = whole.keeping(|site| is_kept(site.given));
        self.sited.unserved = unserved(self.mesh, whole, whys);
        self.trip.options.skip_unserved = !self.sited.unserved.is_empty();
        let Some(site) = self.sited.unserved.iter().find(|site| !whole.may_skip(site.given)) else {
            return Ok(());
        };
        Err(Error::input(format!(
            "no charger can help {}, whose payload may be left at another site",
            site.name
        ))
        .fix(format!("{} Take both out.", site.reason)))
    }

    fn by_cover(
        &mut self,
        problem: &mut Problem,
        sites: &[(Node, f64)],
        (area, open): (&BTreeSet<Node>, &BTreeSet<Node>),
    ) -> Result<Option<Cause>> {
        let is_exact = !self.mesh.needs_headings() && self.mesh.robot().regen_efficiency == 0.0;
        let mut cover = match Cover::new(problem, sites, &open.iter().copied().collect::<Vec<_>>()) {
            Ok(cover) => cover,
            Err(cause) => return Ok(Some(cause)),
        };
        let (mut missed, mut stopped) = (Vec::new(), None);
        for margin in is_exact.then_some(0.0).into_iter().chain(MARGINS) {
            cover.keep_in_hand(margin);
            match cover.distrust(&missed).and_then(|()| cover.complete()) {
                Ok(true) => stopped = cover.reduce(self.sited.lower_bound).err(),
                other => return Ok(other.err()),
            }
            self.sited.lower_bound = self.sited.lower_bound.max(cover.least());
            missed = self.confirm(&cover.placed(), area, Some(open))?;
            if self.sited.outcome != Outcome::Undecided {
                break;
            }
        }
        Ok(stopped)
    }

    /// Takes away the new chargers at which the plan does not stop.
    fn drop_unused(&mut self) -> Result<()> {
        let Some(plan) = self.sited.plan.as_ref().filter(|_| self.sited.outcome == Outcome::Reached) else {
            return Ok(());
        };
        let used = self
            .sited
            .chargers
            .iter()
            .filter(|&new| plan.route.stops.iter().any(|stop| stop.resource == *new));
        let used: Vec<Node> = used.map(|it| self.mesh.terrain().grid.node(it.cell)).collect();
        if used.len() < self.sited.chargers.len() { self.try_instead(&used) } else { Ok(()) }
    }

    /// Keeps these chargers in place of the report's, if they serve its sites.
    fn try_instead(&mut self, placed: &[Node]) -> Result<()> {
        let earlier = self.sited.clone();
        self.confirm(placed, &BTreeSet::new(), None)?;
        if self.sited.outcome != Outcome::Reached {
            *self.sited = earlier;
        }
        Ok(())
    }

    /// One charger may do where sorties out and back need more, by a route that serves sites on its way.
    fn by_one(&mut self, problem: &mut Problem) -> Result<()> {
        let Ok(Unlimited::Route(route)) = problem.unlimited(Method::astar(1.0)) else { return Ok(()) };
        match charger::find_on_grid(problem, &Verdict::exhausted(&problem.course(&route), route)) {
            Ok(Some(found)) => self.try_instead(&[self.mesh.terrain().grid.node(found.cell)])?,
            Ok(None) if !problem.mission.has_too_many() => self.sited.lower_bound = 2,
            _ => {}
        }
        Ok(())
    }

    /// The cells of an area that the robot could get to and back from with any battery. It does so to all but `missed`.
    fn open_cells(&mut self, area: &BTreeSet<Node>, missed: &[Node]) -> Result<BTreeSet<Node>> {
        if area.is_empty() || missed.is_empty() {
            return Ok(area.clone());
        }
        let reach = self.reach(&self.mesh.with_endless_battery())?;
        let grid = &self.mesh.terrain().grid;
        let is_open = |&node: &Node| {
            reach.contains(grid.cell(node)) || (!reach.proved() && self.mesh.rules().obstacle(node).is_none())
        };
        Ok(area.iter().copied().filter(is_open).collect())
    }

    fn reach(&self, mesh: &NavMesh) -> Result<Reach> {
        Agent::new(mesh).reach(self.trip.start.clone(), Finish::AtStart, &self.trip.limits)
    }

    fn is_proved(&self) -> bool {
        self.sited.plan.as_ref().is_some_and(|plan| plan.proved)
            || self.sited.reach.as_ref().is_some_and(Reach::proved)
    }

    /// Puts chargers in the report, with what planning makes of them. Returns the cells that they fail to serve, of those
    /// of an area that are `open`.
    fn confirm(
        &mut self,
        placed: &[Node],
        area: &BTreeSet<Node>,
        open: Option<&BTreeSet<Node>>,
    ) -> Result<Vec<Node>> {
        let (terrain, open) = (self.mesh.terrain(), open.unwrap_or(area));
        let names = (1..)
            .map(|number| format!("charger {number}"))
            .filter(|name| terrain.locate(&Position::Place(name.clone())).is_err());
        let charger =
            |(&node, name)| Resource::charger(terrain.grid.cell(node), self.siting.power_w).named(name);
        let is_same = placed.is_empty() && self.sited.chargers.is_empty();
        self.sited.chargers = placed.iter().zip(names).map(charger).collect();
        let mesh =
            self.sited.chargers.iter().fold(self.mesh.clone(), |mesh, it| mesh.with_charger(it.clone()));
        let missed: Vec<Node>;
        if area.is_empty() {
            let known = self.sited.plan.take().filter(|_| is_same);
            let plan = known.map_or_else(|| Agent::new(&mesh).plan(&self.trip), Ok)?;
            let is_new = |site: &&Unserved| self.sited.unserved.iter().all(|it| it.given != site.given);
            missed = plan.unserved.iter().filter(is_new).map(|site| terrain.grid.node(site.cell)).collect();
            self.sited.outcome = match plan.outcome {
                Outcome::Reached if missed.is_empty() => Outcome::Reached,
                Outcome::Blocked => Outcome::Blocked,
                _ => Outcome::Undecided,
            };
            self.sited.plan = Some(plan);
        } else {
            let reach = self.sited.reach.take().filter(|_| is_same).map_or_else(|| self.reach(&mesh), Ok)?;
            missed = open.iter().copied().filter(|&node| !reach.contains(terrain.grid.cell(node))).collect();
            self.sited.outcome = if missed.is_empty() { Outcome::Reached } else { Outcome::Undecided };
            (self.sited.reach, self.sited.blocked_cells) = (Some(reach), area.len() - open.len());
        }
        self.sited.mesh = mesh;
        Ok(missed)
    }
}

fn reason(sited: &SitingReport, is_area: bool, stopped: Option<Cause>) -> String {
    let (count, least) = (sited.chargers.len(), sited.lower_bound);
    let what = match (is_area, sited.unserved.is_empty() && sited.blocked_cells == 0) {
        (true, true) => "the whole area",
        (true, false) => "all of the area that it can drive to",
        (false, true) => "every site",
        (false, false) => "every other site",
    };
    let found = match (sited.outcome, &sited.plan) {
        (Outcome::Reached, _) if count == 0 => {
            format!("The robot serves {what} and gets home with no more chargers.")
        }
        (Outcome::Reached, _) => {
            let bound = if least == count {
                "No fewer would do".to_owned()
            } else {
                format!("It needs at least {least}")
            };
            format!(
                "With {}, the robot serves {what} and gets home. {bound}.",
                words::counted(count, "more charger")
            )
        }
        (Outcome::Blocked, Some(plan)) => return format!("No charger can help. {}", plan.reason),
        _ => format!("No chargers were found that serve {what}. It needs at least {least}."),
    };
    let cut_short = stopped.map(|cause| format!(" The search {}.", words::stopped(cause)));
    format!(
        "{}{found}{}",
        words::unserved(&sited.unserved, false).trim_start().to_owned()
            + if sited.unserved.is_empty() { "" } else { " " },
        cut_short.unwrap_or_default()
    )
}
