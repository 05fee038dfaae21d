//! The node's loop: it takes messages in, hands work on, and publishes what comes back.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use hillwise::{Cancel, Objective};
use ros2_client::action::GoalId;
use ros2_client::dds::rustdds::mio1::{Events, Poll, Waker};
use ros2_client::{Message, Publisher, ReadResult};

use crate::action::Action;
use crate::answer::{Answer, Code, Refusal};
use crate::args::Args;
use crate::console::{self, Complaints};
use crate::environment::{DISTRIBUTION, Network};
use crate::locator::Locator;
use crate::map_updater::{self, Event, Map, Outbox, Task};
use crate::msg::{ComputePathGoal, Header, OccupancyGrid, Path, PoseStamped, Text, Time};
use crate::ports::{Inputs, Outputs, Ports, WAKE};
use crate::question::{self, Question, State};
use crate::ros_args::RosArgs;
use crate::surveys::Surveys;
use crate::{Fatal, battery};

/// The map updater hears of the robot's moves and charge at most this often.
const BETWEEN_NOTES: Duration = Duration::from_millis(250);
/// The most messages taken at a time, so that a flood on one topic leaves time for the others.
const MOST_AT_A_TIME: usize = 256;

struct Node {
    inputs: Inputs,
    outputs: Outputs,
    action: Action,
    map_updater: Sender<(Task, State)>,
    complaints: Complaints,
    locator: Locator,
    charge: Option<Result<f64, String>>,
    /// The time on `/clock`, if that is used.
    simulated: Option<Time>,
    /// The state in the map updater's last task, if that was a note.
    noted: Option<State>,
    next_note: Instant,
    surveys: Surveys,
    /// The goal that was accepted last, if it is one of the action.
    newest: Option<GoalId>,
    is_following: bool,
    /// What was last published of the goal that is followed.
    route: Option<Answer>,
}

/// Runs until it is interrupted.
pub fn run(args: &Args, ros: &RosArgs, network: &Network, map: Map) -> Result<(), Fatal> {
    let (mut poll, mut wakes) = (Poll::new()?, Events::with_capacity(16));
    let ((sender, events), (map_updater, tasks)) = (mpsc::channel(), mpsc::channel());
    let outbox = Outbox(sender, Arc::new(Waker::new(poll.registry(), WAKE)?));
    let interrupter = outbox.clone();
    ctrlc::set_handler(move || interrupter.send(Event::Interrupted))?;

    let mut ports = Ports::open(ros, network, poll.registry().try_clone()?)?;
    let mut node = Node {
        inputs: ports.inputs()?,
        outputs: ports.outputs()?,
        action: Action::new(ports.action()?),
        map_updater,
        complaints: Complaints::default(),
        locator: Locator::new(&args.frame, &args.base_frame),
        noted: None,
        next_note: Instant::now(),
        charge: None,
        simulated: ros.use_sim_time.then_some(Time::ZERO),
        surveys: Surveys::default(),
        newest: None,
        is_following: false,
        route: None,
    };
    ports.warn_of_idle_remaps();
    let keeping = std::thread::spawn(move || map_updater::run(map, &tasks, outbox));
    let name = ros.node.fully_qualified_name();
    console::say(format_args!("{name} is ready, for {DISTRIBUTION}, in domain {}.", network.domain));

    while !keeping.is_finished() {
        node.sense();
        node.take_goals();
        for event in events.try_iter() {
            if matches!(event, Event::Interrupted) {
                return Ok(());
            }
            node.hear(event);
        }
        match poll.poll(&mut wakes, Some(BETWEEN_NOTES)) {
            Err(error) if error.kind() != std::io::ErrorKind::Interrupted => return Err(error.into()),
            _ => {}
        }
    }
    Err("the planner has a bug. Please report it, with the node's log.".into())
}

/// What has come in on a topic or a service.
fn drain<T>(
    complaints: &mut Complaints,
    name: &'static str,
    take: impl Fn() -> ReadResult<Option<T>>,
) -> Vec<T> {
    let unreadable = |error| {
        format!("a message cannot be read ({error}). Check its type, and that it is for {DISTRIBUTION}.")
    };
    let taken = std::iter::from_fn(|| take().transpose()).take(MOST_AT_A_TIME);
    taken
        .filter_map(|message| message.map_err(|error| complaints.warn(name, unreadable(error))).ok())
        .collect()
}

fn publish<M: Message>(publisher: &Publisher<M>, name: &str, message: M) {
    if publisher.publish(message).is_err() {
        console::warn(format_args!("{name}: a message could not be sent. Check the network."));
    }
}

impl Node {
    fn header(&self) -> Header {
        Header::new(self.simulated.unwrap_or_else(Time::now), &self.locator.frame)
    }

    fn state(&self) -> State {
        State { pose: self.locator.pose(), charge: self.charge.clone() }
    }

    /// The loop notices if the map updater is gone.
    fn hand_on(&mut self, task: Task, state: State) {
        self.noted = matches!(task, Task::Note).then(|| state.clone());
        let _ = self.map_updater.send((task, state));
    }

    /// Takes in the time, the pose, the charge and the heights.
    fn sense(&mut self) {
        let Self { inputs, complaints, locator, .. } = self;
        if let Some(clock) = &inputs.clock {
            self.simulated =
                drain(complaints, "clock", || clock.take()).pop().map(|it| it.0.clock).or(self.simulated);
        }
        for (name, topic, is_static) in [("tf_static", &inputs.tf_static, true), ("tf", &inputs.tf, false)] {
            for link in drain(complaints, name, || topic.take()).iter().flat_map(|it| &it.0.transforms) {
                locator.tree.insert(link, is_static).unwrap_or_else(|why| complaints.warn(name, why));
            }
        }
        for (it, _) in drain(complaints, "odom", || inputs.odom.take()) {
            locator.set_odometry(&it.header, &it.pose).unwrap_or_else(|why| complaints.warn("odom", why));
        }
        for (it, _) in drain(complaints, "initialpose", || inputs.initialpose.take()) {
            locator.set_initial(&it.header, &it.pose);
        }
        for (it, _) in drain(complaints, "battery_state", || inputs.battery_state.take()) {
            let share = battery::share(it.percentage, it.charge, it.capacity);
            self.charge = Some(share.inspect_err(|why| complaints.warn("battery_state", why)));
        }
        let grid_maps =
            inputs.grid_maps.each_ref().map(|topic| drain(complaints, "grid_map", || topic.take()));
        // Its frame may have come by now. If not, the log has said so.
        let _ = self.survey();
        for (message, info) in grid_maps.into_iter().flatten() {
            if self.surveys.hold(message, &info)
                && let Err(why) = self.survey()
            {
                self.complaints
                    .warn("grid_map", format_args!("only the newest message is kept for later: {why}"));
            }
        }
        if Instant::now() >= self.next_note {
            let state = self.state();
            if self.noted.as_ref() != Some(&state) {
                self.hand_on(Task::Note, state);
            }
            self.next_note = Instant::now() + BETWEEN_NOTES;
        }
    }

    fn survey(&mut self) -> Result<(), String> {
        if let Some(task) = self.surveys.release(&self.locator)? {
            self.hand_on(task, self.state());
        }
        Ok(())
    }

    fn question(
        &self,
        goal: &PoseStamped,
        objective: Option<Objective>,
        cancel: Cancel,
    ) -> Result<Question, Refusal> {
        let goal = self.locator.place(&goal.header, &goal.pose);
        let goal = goal.map_err(|why| Code::TfError.because(format!("The goal cannot be used: {why}")))?;
        Ok(Question { goal, objective, cancel })
    }

    fn action_task(&self, id: GoalId, asked: &ComputePathGoal, cancel: Cancel) -> Result<Task, Refusal> {
        let question = self.question(&asked.goal, question::objective(&asked.planner_id)?, cancel)?;
        let from = asked.use_start.then(|| {
            let start = self.locator.place(&asked.start.header, &asked.start.pose);
            start.map_err(|why| format!("The start cannot be used: {why}"))
        });
        Ok(Task::Plan(id, question, from))
    }

    fn take_goals(&mut self) {
        const ACTION: &str = "compute_path_to_pose";
        if let Some((goal, _)) =
            drain(&mut self.complaints, "goal_pose", || self.inputs.goal_pose.take()).pop()
        {
            self.newest = None;
            self.hand_on(Task::Follow(self.question(&goal, None, Cancel::new())), self.state());
        }
        let header = self.header();
        for (request, it) in drain(&mut self.complaints, ACTION, || self.action.server.receive_goal()) {
            let Some(cancel) = self.action.accept(request, it.goal_id, header.stamp) else { continue };
            self.newest = Some(it.goal_id);
            match self.action_task(it.goal_id, &it.goal, cancel) {
                Ok(task) => self.hand_on(task, self.state()),
                Err(refusal) => self.hear(Event::Planned(it.goal_id, refusal.into())),
            }
        }
        for (request, it) in
            drain(&mut self.complaints, ACTION, || self.action.server.receive_cancel_request())
        {
            self.action.cancel(request, &it);
        }
        for (request, it) in
            drain(&mut self.complaints, ACTION, || self.action.server.receive_result_request())
        {
            self.action.ask_result(request, it.goal_id, header.clone());
        }
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::NewGoal => {
                (self.is_following, self.route) = (true, None);
                self.show(&Answer::planning());
            }
            Event::Route(flag, answer) if !flag.is_cancelled() => {
                if self.route.as_ref().is_none_or(|last| answer.is_news_after(last)) {
                    if self
                        .route
                        .as_ref()
                        .is_none_or(|last| (last.code, last.has_caveat) != (answer.code, answer.has_caveat))
                    {
                        console::say(&answer.reason);
                    }
                    self.show(&answer);
                    self.route = Some(answer);
                }
            }
            Event::Over(flag) if !flag.is_cancelled() => {
                flag.cancel();
                self.is_following = false;
            }
            Event::Planned(id, mut answer) => {
                let is_wanted = self.action.finish(id, &mut answer, self.header());
                if answer.is_warning() {
                    console::warn(&answer.reason);
                }
                // A robot that follows `plan` must not be handed the answer to someone else's question.
                if is_wanted && self.newest == Some(id) && !self.is_following {
                    self.show(&answer);
                }
            }
            Event::Surveyed(result) => {
                self.surveys.queued -= 1;
                if let Err(why) = result {
                    self.complaints.warn("grid_map", format_args!("a message is left out: {why}"));
                }
            }
            Event::Passable(grid) => {
                let header = self.header();
                publish(
                    &self.outputs.passable,
                    "passable",
                    OccupancyGrid { map_load_time: header.stamp, header, ..grid },
                );
            }
            Event::Route(..) | Event::Over(_) | Event::Interrupted => {}
        }
    }

    fn show(&self, answer: &Answer) {
        publish(&self.outputs.plan, "plan", Path::new(self.header(), &answer.poses));
        publish(&self.outputs.outcome, "outcome", Text { data: answer.json.clone() });
    }
}
