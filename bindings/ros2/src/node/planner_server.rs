//! The node's part as Nav2's `planner_server`: its two actions, `is_path_valid`, and the clearing of its costmap.

use hillwise::Cancel;
use hillwise::nalgebra::Isometry3;

use super::Node;
use crate::action::{GoalKey, Kind};
use crate::answer::{Answer, Code, Refusal};
use crate::map_updater::Task;
use crate::msg::{ComputePathGoal, Empty, Path, ThroughPosesGoal};
use crate::question::{self, Question};
use crate::{console, validity};

impl Node {
    /// Behaviour trees wait only 20 ms for a goal to be accepted or the costmap cleared, so neither waits for the work.
    pub(super) fn serve_nav2(&mut self) {
        // The map updater keeps the order of its tasks: a goal that follows this reply is planned on the cleared map.
        for (request, _) in self.services.clear.take(&mut self.clients) {
            self.hand_on(Task::Clear, self.state());
            self.services.clear.reply(request, Empty { padding: 0 });
        }
        let (header, is_active) = (self.header(), self.lifecycle.is_active());
        for (key, asked, cancel) in self.services.to_pose.serve(&mut self.clients, &header, is_active) {
            let ComputePathGoal { goal, start, planner_id, use_start } = asked;
            self.begin(key, &ThroughPosesGoal { goals: vec![goal], start, planner_id, use_start }, cancel);
        }
        for (key, asked, cancel) in self.services.through_poses.serve(&mut self.clients, &header, is_active) {
            self.begin(key, &asked, cancel);
        }
        for (request, path) in self.services.is_path_valid.take(&mut self.clients) {
            match self.poses(&path) {
                Ok(poses) => self.hand_on(Task::Check(request, poses), self.state()),
                Err(why) => self.services.is_path_valid.reply(request, validity::invalid(why, None)),
            }
        }
    }

    /// In the map's frame. As in Nav2, the path's own header counts, and not those of its poses.
    fn poses(&self, path: &Path) -> Result<Vec<Isometry3<f64>>, String> {
        if !self.lifecycle.is_active() {
            return Err("The node is not active.".into());
        }
        let poses = path.poses.iter().map(|it| self.locator.place(&path.header, &it.pose));
        poses.collect::<Result<_, _>>().map_err(|why| format!("A pose cannot be used: {why}"))
    }

    fn begin(&mut self, key: GoalKey, asked: &ThroughPosesGoal, cancel: Cancel) {
        self.newest = Some(key);
        match self.task(key, asked, cancel) {
            Ok(task) => self.hand_on(task, self.state()),
            Err(refusal) => self.finish(key, refusal.into()),
        }
    }

    fn task(&self, key: GoalKey, asked: &ThroughPosesGoal, cancel: Cancel) -> Result<Task, Refusal> {
        let objective = question::objective(&asked.planner_id, &self.planner_plugins)?;
        let (goal, via) = (asked.goals.split_last())
            .ok_or_else(|| Code::NoViapointsGiven.because("The goal has no poses. Give at least one."))?;
        let via = (1..)
            .zip(via)
            .map(|(number, pose)| Ok(question::position(&self.place(&format!("Waypoint {number}"), pose)?)));
        let via = (key.0 == Kind::ThroughPoses).then(|| via.collect::<Result<_, Refusal>>()).transpose()?;
        let question = Question { goal: self.place("The goal", goal)?, via, objective, cancel };
        let from = asked.use_start.then(|| self.place("The start", &asked.start).map_err(|it| it.reason));
        Ok(Task::Plan(key, question, from))
    }

    pub(super) fn finish(&mut self, key @ (kind, id): GoalKey, mut answer: Answer) {
        let header = self.header();
        let is_wanted = match kind {
            Kind::ToPose => self.services.to_pose.finish(id, &mut answer, header),
            Kind::ThroughPoses => self.services.through_poses.finish(id, &mut answer, header),
        };
        if answer.is_warning() {
            console::warn(&answer.reason);
        } else {
            console::debug(&answer.reason);
        }
        // A robot that follows `plan` must not be handed the answer to someone else's question.
        if is_wanted && self.newest == Some(key) && !self.is_following {
            self.show(&answer);
        }
    }
}
