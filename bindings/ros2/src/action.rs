//! The goals of `ComputePathToPose` or `ComputePathThroughPoses`, from their acceptance to their results.

use std::time::Instant;

use hillwise::{Cancel, Outcome};
use ros2_client::action::{
    GetResultRequest, GetResultResponse, GoalId, GoalInfo, GoalStatusEnum as Status, SendGoalRequest,
    SendGoalResponse,
};
use ros2_client::action_msgs::{
    CancelGoalRequest, CancelGoalResponse, CancelGoalResponseEnum as Verdict, GoalStatus, GoalStatusArray,
};
use ros2_client::{ActionServer, Message, Name, RmwRequestId};

use crate::answer::{Answer, Code, Refusal};
use crate::clients::Clients;
use crate::console;
use crate::msg::{ComputePathResult, Duration, Empty, Header, Path, Time};
use crate::service::Requests;
use crate::transport::sent;

pub type Server<G> = ActionServer<G, ComputePathResult, Empty>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    ToPose,
    ThroughPoses,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::ToPose => "compute_path_to_pose",
            Self::ThroughPoses => "compute_path_through_poses",
        }
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::ToPose => "ComputePathToPose",
            Self::ThroughPoses => "ComputePathThroughPoses",
        }
    }

    fn number(self, code: Code) -> u16 {
        code as u16 + if self == Self::ThroughPoses && code != Code::None { 100 } else { 0 }
    }
}

/// Tells a goal from those of both actions.
pub type GoalKey = (Kind, GoalId);

/// Each search has a thread, and memory in proportion to the map.
const MOST_AT_ONCE: usize = 4;
const RESULTS_KEPT: usize = 32;

struct Goal {
    info: GoalInfo,
    status: Status,
    began: Instant,
    cancel: Cancel,
    result: Option<ComputePathResult>,
    /// The requests that asked for the result before there was one.
    waiting: Vec<RmwRequestId>,
}

pub struct Action<G: Message + Clone> {
    kind: Kind,
    server: Server<G>,
    goal_requests: Requests<SendGoalRequest<G>>,
    cancel_requests: Requests<CancelGoalRequest>,
    result_requests: Requests<GetResultRequest>,
    /// The goals. Those that have ended are in the order in which they did.
    goals: Vec<Goal>,
}

#[cfg_attr(feature = "humble", expect(unused_variables, reason = "Humble's result has no code"))]
fn result(kind: Kind, answer: &Answer, header: Header, took: std::time::Duration) -> ComputePathResult {
    ComputePathResult {
        path: Path::new(header, &answer.poses),
        planning_time: Duration { sec: took.as_secs() as i32, nanosec: took.subsec_nanos() },
        #[cfg(feature = "jazzy")]
        error_code: kind.number(answer.code),
        #[cfg(feature = "jazzy")]
        error_msg: if answer.is_warning() { answer.reason.clone() } else { String::new() },
    }
}

/// Whether a request to cancel means this goal: by its id, by its age, or with neither, as one of all.
fn is_meant(asked: &GoalInfo, goal: &GoalInfo) -> bool {
    match (asked.goal_id == GoalId::ZERO, asked.stamp == Time::ZERO) {
        (true, true) => true,
        (_, is_timeless) => asked.goal_id == goal.goal_id || (!is_timeless && goal.stamp <= asked.stamp),
    }
}

impl<G: Message + Clone + 'static> Action<G> {
    /// `name` is the action's full name.
    pub fn new(kind: Kind, name: &Name, server: Server<G>) -> Self {
        Self {
            kind,
            server,
            goal_requests: Requests::new(kind.name(), format!("{name}/_action/send_goal")),
            cancel_requests: Requests::new(kind.name(), format!("{name}/_action/cancel_goal")),
            result_requests: Requests::new(kind.name(), format!("{name}/_action/get_result")),
            goals: Vec::new(),
        }
    }

    /// See [`crate::clients`].
    pub fn reply_to_nobody(&self) {
        let (nobody, name, stamp) = (RmwRequestId::default(), self.kind.name(), Time::ZERO);
        let header = Header { stamp, frame_id: String::new() };
        let result = result(self.kind, &Code::Unknown.because("").into(), header, std::time::Duration::ZERO);
        let refusal = CancelGoalResponse { return_code: Verdict::Rejected, goals_canceling: Vec::new() };
        sent(name, &self.server.send_goal_response(nobody, SendGoalResponse { accepted: false, stamp }));
        sent(name, &self.server.send_cancel_response(nobody, refusal));
        sent(name, &self.server.send_result(nobody, GetResultResponse { status: Status::Unknown, result }));
    }

    /// Replies to what has come in. Gives each goal that it accepts, with the flag that its search must watch.
    pub fn serve(
        &mut self,
        clients: &mut Clients,
        header: &Header,
        is_active: bool,
    ) -> Vec<(GoalKey, G, Cancel)> {
        let mut accepted = Vec::new();
        for (request, it) in self.goal_requests.take(clients, || self.server.receive_goal()) {
            let objection = self.objection(it.goal_id, is_active);
            let response = SendGoalResponse { accepted: objection.is_none(), stamp: header.stamp };
            sent(self.kind.name(), &self.server.send_goal_response(request, response));
            match objection {
                Some(why) => console::warn(format_args!("a goal is rejected: {why}")),
                None => {
                    accepted.push(((self.kind, it.goal_id), it.goal, self.accept(it.goal_id, header.stamp)))
                }
            }
        }
        for (request, it) in self.cancel_requests.take(clients, || self.server.receive_cancel_request()) {
            self.cancel(request, &it);
        }
        for (request, it) in self.result_requests.take(clients, || self.server.receive_result_request()) {
            self.ask_result(request, it.goal_id, header.clone());
        }
        accepted
    }

    /// Stops every search. Each goal then ends with what its search has to say.
    pub fn stop_searches(&self) {
        self.goals.iter().for_each(|goal| goal.cancel.cancel());
    }

    fn objection(&self, goal_id: GoalId, is_active: bool) -> Option<String> {
        if !is_active {
            Some(
                "the node is not active. Configure and activate it, as Nav2's lifecycle manager does.".into(),
            )
        } else if self.goals.iter().any(|goal| goal.info.goal_id == goal_id) {
            Some("its id is in use. Send a new id.".into())
        } else {
            let is_busy = self.goals.iter().filter(|goal| goal.result.is_none()).count() >= MOST_AT_ONCE;
            is_busy.then(|| format!("{MOST_AT_ONCE} are being planned. Cancel one."))
        }
    }

    fn accept(&mut self, goal_id: GoalId, stamp: Time) -> Cancel {
        let cancel = Cancel::new();
        self.goals.push(Goal {
            info: GoalInfo { goal_id, stamp },
            status: Status::Executing,
            began: Instant::now(),
            cancel: cancel.clone(),
            result: None,
            waiting: Vec::new(),
        });
        self.announce();
        cancel
    }

    /// A cancelled goal ends only once its search has stopped.
    fn cancel(&mut self, request: RmwRequestId, message: &CancelGoalRequest) {
        // The library keeps this message's one field private.
        let asked =
            serde_json::to_value(message).and_then(|mut it| serde_json::from_value(it["goal_info"].take()));
        let Ok(asked): Result<GoalInfo, _> = asked else { return };
        let mut goals_canceling = Vec::new();
        for goal in self.goals.iter_mut().filter(|goal| goal.result.is_none() && is_meant(&asked, &goal.info))
        {
            goal.cancel.cancel();
            goal.status = Status::Canceling;
            goals_canceling.push(goal.info.clone());
        }
        let return_code = if !goals_canceling.is_empty() {
            self.announce();
            Verdict::None
        } else if asked.goal_id == GoalId::ZERO {
            Verdict::Rejected
        } else if self.goals.iter().any(|goal| goal.info.goal_id == asked.goal_id) {
            Verdict::GoalTerminated
        } else {
            Verdict::UnknownGoal
        };
        sent(
            self.kind.name(),
            &self.server.send_cancel_response(request, CancelGoalResponse { return_code, goals_canceling }),
        );
    }

    /// Replies now, or when the goal ends.
    fn ask_result(&mut self, request: RmwRequestId, goal_id: GoalId, header: Header) {
        let (status, result) = match self.goals.iter_mut().find(|goal| goal.info.goal_id == goal_id) {
            Some(Goal { status, result: Some(result), .. }) => (*status, result.clone()),
            Some(goal) => return goal.waiting.push(request),
            None => {
                let answer = Code::Unknown.because("There is no such goal, or it ended long ago.").into();
                (Status::Unknown, result(self.kind, &answer, header, std::time::Duration::ZERO))
            }
        };
        sent(self.kind.name(), &self.server.send_result(request, GetResultResponse { status, result }));
    }

    /// Ends a goal. If it was cancelled too late to stop the search, its path is taken from the answer.
    /// Says whether it ran to its end with no cancel.
    pub fn finish(&mut self, goal_id: GoalId, answer: &mut Answer, header: Header) -> bool {
        let Some(index) = self.goals.iter().position(|goal| goal.info.goal_id == goal_id) else {
            return false;
        };
        let mut goal = self.goals.remove(index);
        let is_wanted = goal.status != Status::Canceling;
        goal.status = match (goal.status, answer.code) {
            (Status::Canceling, Code::None) => {
                let refusal = Code::Unknown.because("The goal was cancelled.");
                *answer = Refusal { outcome: Outcome::Undecided, ..refusal }.into();
                Status::Canceled
            }
            (Status::Canceling, _) => Status::Canceled,
            (_, Code::None) => Status::Succeeded,
            _ => Status::Aborted,
        };
        answer.json["error_code"] = self.kind.number(answer.code).into();
        let result = goal.result.insert(result(self.kind, answer, header, goal.began.elapsed()));
        for request in goal.waiting.drain(..) {
            sent(
                self.kind.name(),
                &self
                    .server
                    .send_result(request, GetResultResponse { status: goal.status, result: result.clone() }),
            );
        }
        self.goals.push(goal);
        let ended: Vec<_> =
            (0..self.goals.len()).filter(|&index| self.goals[index].result.is_some()).collect();
        if ended.len() > RESULTS_KEPT {
            self.goals.remove(ended[0]);
        }
        self.announce();
        is_wanted
    }

    fn announce(&self) {
        let statuses =
            self.goals.iter().map(|goal| GoalStatus { goal_info: goal.info.clone(), status: goal.status });
        sent(
            self.kind.name(),
            &self.server.send_goal_statuses(GoalStatusArray { status_list: statuses.collect() }),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancel_goes_by_id_by_age_or_to_all() {
        let info = |goal_id, second| GoalInfo { goal_id, stamp: Time::new(second, 0) };
        let (own, other, none) = (GoalId::new_random(), GoalId::new_random(), GoalId::ZERO);
        let means = |(id, second)| is_meant(&info(id, second), &info(own, 10));
        assert_eq!([(none, 0), (none, 10), (own, 0), (own, 9), (other, 11)].map(means), [true; 5]);
        assert_eq!([(none, 9), (other, 0), (other, 9)].map(means), [false; 3]);
    }
}
