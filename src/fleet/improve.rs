//! Shortens a joint plan by planning a few robots again at a time: large neighbourhood search (Li, Chen,
//! Harabor, Stuckey and Koenig, 2021).

use super::planner::Planner;
use super::timetable::{Routes, Timed, Timetable, arrival_s};
use crate::Cause;

/// The most robots that are planned again together.
const MOST_TOGETHER: usize = 8;
/// Improving ends after this many rounds for each robot, or this many labels and cells in all.
const ROUNDS: usize = 30;
const MOST_LABELS: u64 = 4_000_000;
/// A smaller share of a robot's time is no delay.
const PUNCTUAL: f64 = 1e-3;

impl Planner {
    /// The plan is safe whenever this ends.
    pub fn improve(&mut self, routes: &mut Routes) -> Result<(), Cause> {
        let (mut table, last_label) = (self.timetable(routes), self.budget.expanded + MOST_LABELS);
        for _ in 0..ROUNDS * routes.len() {
            let is_late = |&robot: &usize| self.delay_s(robot, routes) > PUNCTUAL * self.least_s(robot);
            let late: Vec<usize> = (0..routes.len()).filter(is_late).collect();
            if late.is_empty() || self.budget.expanded > last_label {
                break;
            }
            let [a, b] = [(); 2].map(|()| late[self.draw(late.len())]);
            let worse = if self.delay_s(a, routes) > self.delay_s(b, routes) { a } else { b };
            let mut group = self.in_the_way(worse, routes, &table);
            self.shuffle(&mut group);
            let old: Vec<Timed> =
                group.iter().map(|&robot| routes[robot].clone().expect("it has a route")).collect();
            group.iter().zip(&old).for_each(|(&robot, route)| table.remove(robot, route));
            let fresh = self.plan_again(&group, &old, &mut table)?;
            if fresh.len() == group.len() {
                group.iter().zip(fresh).for_each(|(&robot, route)| routes[robot] = Some(route));
            } else {
                group.iter().zip(&fresh).for_each(|(&robot, route)| table.remove(robot, route));
                group.iter().zip(&old).for_each(|(&robot, route)| table.add(robot, route));
            }
        }
        Ok(())
    }

    /// New routes, entered in the timetable, for as many as can still do no worse in all than the old ones.
    fn plan_again(
        &mut self,
        group: &[usize],
        old: &[Timed],
        table: &mut Timetable,
    ) -> Result<Vec<Timed>, Cause> {
        let mut spare_s: f64 =
            group.iter().zip(old).map(|(&robot, route)| arrival_s(route) - self.least_s(robot)).sum();
        let mut fresh = Vec::new();
        for &robot in group {
            let latest_s = self.least_s(robot) + spare_s;
            let Some(route) = self.route(robot, table, latest_s)? else { break };
            spare_s = latest_s - arrival_s(&route);
            table.add(robot, &route);
            fresh.push(route);
        }
        Ok(fresh)
    }

    /// A robot, and some that hold its goal late, or a cell of its own route at about the time that it would.
    fn in_the_way(&mut self, robot: usize, routes: &Routes, table: &Timetable) -> Vec<usize> {
        let (member, delay_s) = (&self.members[robot], self.delay_s(robot, routes));
        let track = &member.tracks[0];
        let mut others = Vec::new();
        for (&node, left_s) in track.nodes.iter().zip(&track.left_s) {
            let (soonest_s, latest_s) = (track.left_s[0] - left_s, self.least_s(robot) - left_s + delay_s);
            let holds =
                table.holds(node).iter().filter(|hold| hold.until_s >= soonest_s && hold.from_s <= latest_s);
            others.extend(holds.map(|hold| hold.robot).filter(|&other| routes[other].is_some()));
        }
        let mut group = vec![robot];
        for _ in 0..self.draw(MOST_TOGETHER).min(others.len()) {
            let other = others[self.draw(others.len())];
            if !group.contains(&other) {
                group.push(other);
            }
        }
        group
    }

    fn least_s(&self, robot: usize) -> f64 {
        self.members[robot].least_s.unwrap_or(0.0)
    }

    fn delay_s(&self, robot: usize, routes: &Routes) -> f64 {
        routes[robot].as_ref().map_or(0.0, |route| arrival_s(route) - self.least_s(robot))
    }
}
