//! Finds a joint plan: by priorities with restarts (Erdmann and Lozano-Pérez, 1987), or else by `LaCAM`.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use super::sipp::Ways;
use super::timetable::{Routes, Stay, Timed, Timetable};
use super::{Method, check, lacam, sipp};
use crate::base::Budget;
use crate::model::{Direction, Heading};
use crate::search::Search;
use crate::terrain::noise::random;
use crate::{Agent, Cause, Limits, Result};

/// The most orders to try, and the most labels after which to try another.
const MOST_ORDERS: usize = 30;
const MOST_LABELS: u64 = 5_000_000;
/// With more than one robot to this many cells of ground, priorities seldom work.
const CROWDED: u64 = 4;

pub(super) struct Planner {
    pub members: Vec<Member>,
    /// The limit, if any, that ended the search.
    pub stopped: Option<Cause>,
    pub budget: Budget,
    search: Search,
    /// The seed, and how many numbers have been drawn.
    dice: [u64; 2],
}

impl Planner {
    /// Plans each robot alone.
    pub fn new(mut members: Vec<Member>, limits: &Limits, seed: u64) -> Result<Self> {
        let (budget, mut agents) = (Budget::new(limits), BTreeMap::new());
        let mut order: Vec<usize> = (0..members.len()).collect();
        // Those that were left with no pickups choose first in a second round.
        for _ in 0..2 {
            let mut claimed = BTreeSet::new();
            for &robot in &order {
                let member = &mut members[robot];
                let agent = agents.entry(member.profile).or_insert_with(|| Agent::new(&member.mesh));
                member.plan_alone(agent, &mut claimed, &budget.limits_left())?;
            }
            order.sort_by_key(|&robot| !members[robot].lacks_pickups());
            if !members[order[0]].lacks_pickups() {
                break;
            }
        }
        Ok(Self { search: Search::new(&members[0].mesh), members, stopped: None, budget, dice: [seed, 0] })
    }

    pub fn solve(&mut self) -> (Method, Routes) {
        let mut found = (Method::Priorities, vec![None; self.members.len()]);
        self.stopped = self.find(&mut found).and_then(|()| self.improve(&mut found.1)).err();
        found
    }

    /// Leaves in `found` the plan that gets the most robots there.
    fn find(&mut self, found: &mut (Method, Routes)) -> Result<(), Cause> {
        let terrain = self.members[0].mesh.terrain().clone();
        let bytes = self.mobile().count() * terrain.grid.plane_len() * size_of::<f32>();
        let has_room = bytes <= self.budget.limits.memory_bytes;
        let kept: Vec<usize> = self.mobile().filter(|_| has_room).collect();
        let members: Vec<_> = kept.iter().map(|&robot| &self.members[robot]).collect();
        for (robot, times_s) in
            kept.into_iter().zip(Member::floods(&members, &mut self.search, &mut self.budget)?)
        {
            self.members[robot].times_s = Some(times_s);
        }
        self.go_round_the_stranded()?;
        let mut order: Vec<usize> = self.mobile().collect();
        order.sort_by(|&a, &b| {
            self.members[a].tracks[0].left_s[0].total_cmp(&self.members[b].tracks[0].left_s[0])
        });
        let ground = u64::from(terrain.cols()) * u64::from(terrain.rows()) - terrain.no_data_cells();
        let is_crowded = order.len() > 8 && CROWDED * order.len() as u64 > ground;
        let may_step = has_room && !self.members.iter().any(Member::needs_stops);
        let methods = if is_crowded {
            [Method::Lacam, Method::Priorities]
        } else {
            [Method::Priorities, Method::Lacam]
        };
        for method in methods {
            if order.iter().all(|&robot| found.1[robot].is_some()) {
                break;
            } else if method == Method::Priorities {
                let tried = self.by_priorities(order.clone(), &mut found.1);
                self.drop_unsafe(&mut found.1);
                tried.and_then(|()| self.as_many_as_can(&order, &mut found.1))?;
            } else if may_step {
                let seed = self.draw(usize::MAX) as u64;
                let routes = lacam::routes(&self.members, seed, &mut self.budget)?;
                // It takes no heed of stamina.
                if let Some(routes) = routes.filter(|routes| check::replay(&self.members, routes).is_ok()) {
                    *found = (Method::Lacam, routes);
                }
            }
        }
        Ok(())
    }

    fn mobile(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&robot| !self.members[robot].tracks.is_empty())
    }

    /// Gives other tracks to robots that cannot get past those that cannot move, or else strands them too.
    fn go_round_the_stranded(&mut self) -> Result<(), Cause> {
        let (mut table, mut stranded) = (self.timetable(&[]), BTreeSet::new());
        loop {
            let before = stranded.len();
            for (robot, member) in self.members.iter().enumerate() {
                if member.tracks.is_empty() && stranded.insert(member.start) {
                    table.add(robot, &[Stay::at_start(member.start, f64::INFINITY)]);
                }
            }
            if stranded.len() == before {
                return Ok(());
            }
            for robot in self.mobile().collect::<Vec<_>>() {
                let is_in_the_way =
                    self.members[robot].tracks[0].nodes.iter().any(|node| stranded.contains(node));
                if is_in_the_way && self.route(robot, &table, f64::INFINITY)?.is_none() {
                    let others = self.mobile().filter(|&other| other != robot);
                    let mut claimed = others.flat_map(|other| self.members[other].pickups()).collect();
                    let limits = self.budget.limits_left();
                    self.members[robot].go_round(&stranded, &mut claimed, &limits);
                }
            }
        }
    }

    /// Plans the robots in turn. One that finds no route goes first in the next try. It leaves the last try's routes.
    fn by_priorities(&mut self, mut order: Vec<usize>, routes: &mut Routes) -> Result<(), Cause> {
        let last_label = self.budget.expanded + MOST_LABELS;
        for attempt in 0..MOST_ORDERS {
            routes.fill(None);
            let mut table = self.timetable(&[]);
            self.members.iter().enumerate().for_each(|(robot, member)| table.add(robot, &waiting(member)));
            let mut failed = None;
            for (place, &robot) in order.iter().enumerate() {
                table.remove(robot, &waiting(&self.members[robot]));
                let Some(route) = self.route(robot, &table, f64::INFINITY)? else {
                    failed = Some(place);
                    break;
                };
                table.add(robot, &route);
                routes[robot] = Some(route);
            }
            let Some(place @ 1..) = failed.filter(|_| self.budget.expanded <= last_label) else { break };
            order[..=place].rotate_right(1);
            if attempt % 10 == 9 {
                self.shuffle(&mut order);
            }
        }
        Ok(())
    }

    /// Drops routes until none passes the start of a robot that has none.
    fn drop_unsafe(&self, routes: &mut Routes) {
        let table = self.timetable(routes);
        let mut parked: Vec<usize> = (0..routes.len()).filter(|&robot| routes[robot].is_none()).collect();
        while let Some(robot) = parked.pop() {
            let holds = table.holds(self.members[robot].start).iter();
            parked.extend(holds.filter_map(|hold| routes[hold.robot].take().map(|_| hold.robot)));
        }
    }

    /// Plans those that have no route, each keeping off the starts of the rest. So the plan is safe at every turn.
    fn as_many_as_can(&mut self, order: &[usize], routes: &mut Routes) -> Result<(), Cause> {
        let (mut table, mut has_more) = (self.timetable(routes), true);
        while std::mem::take(&mut has_more) {
            for &robot in order {
                if routes[robot].is_none() {
                    let parked = [Stay::at_start(self.members[robot].start, f64::INFINITY)];
                    table.remove(robot, &parked);
                    routes[robot] = self.route(robot, &table, f64::INFINITY)?;
                    has_more |= routes[robot].is_some();
                    table.add(robot, routes[robot].as_deref().unwrap_or(&parked));
                }
            }
        }
        Ok(())
    }

    /// A robot with no route stays at its start.
    pub fn timetable(&self, routes: &[Option<Timed>]) -> Timetable {
        let mut table = Timetable::new(&self.members[0].mesh.terrain().grid);
        for (robot, (member, route)) in self.members.iter().zip(routes).enumerate() {
            table.add(robot, route.as_deref().unwrap_or(&[Stay::at_start(member.start, f64::INFINITY)]));
        }
        table
    }

    /// Any way at all if it needs no stop, and else one of its own tracks. A free way is chosen by its time alone, so
    /// where there is a penalty it is the last resort, and never taken just to arrive by some time.
    pub fn route(&mut self, robot: usize, table: &Timetable, latest_s: f64) -> Result<Option<Timed>, Cause> {
        let member = &self.members[robot];
        let has_penalty = member.mesh.terrain().has_penalty();
        let is_free = !member.needs_stops() && (!has_penalty || latest_s.is_infinite());
        let times_s = is_free.then(|| member.flood(&mut self.search, &mut self.budget)).transpose()?;
        let tracks = member.tracks.iter().filter(|_| has_penalty || !member.mesh.robot().is_unlimited());
        let mut all: Vec<_> = tracks.map(Ways::Along).collect();
        let place = if has_penalty { all.len() } else { 0 };
        all.splice(place..place, times_s.as_deref().map(|times_s| Ways::Free(times_s)));
        for ways in all {
            if let Some(route) = sipp::route(member, ways, table, latest_s, &mut self.budget)? {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    /// A random number below a bound.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.dice[1] += 1;
        (random(self.dice[0], self.dice[1]) % bound as u64) as usize
    }

    pub fn shuffle(&mut self, robots: &mut [usize]) {
        (1..robots.len()).for_each(|place| robots.swap(place, self.draw(place + 1)));
    }
}

/// A robot that is still to be planned holds its start for as long as it takes to get away.
fn waiting(member: &Member) -> [Stay; 1] {
    let ways = Direction::each(if member.tracks.is_empty() { 0 } else { member.mesh.exits(member.start) });
    let away_s = |way| {
        let turn = member.mesh.turn(member.start, member.headings[0], Heading::Along(way))?;
        Some(turn.time_s + 0.5 * member.mesh.effort(member.start, way).time_s)
    };
    let quickest_s = ways.filter_map(away_s).fold(f64::INFINITY, f64::min);
    [Stay::at_start(member.start, quickest_s)]
}
