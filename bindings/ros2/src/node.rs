//! The node's loop: it takes messages in, hands work on, and publishes what comes back.

mod planner_server;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use hillwise::nalgebra::Isometry3;
use ros2_client::dds::rustdds::mio1::{Events, Poll, Waker};

use crate::action::GoalKey;
use crate::answer::{Answer, Code, Refusal};
use crate::bond::{self, Bond};
use crate::clients::Clients;
use crate::console::{self, Complaints};
use crate::environment::{DISTRIBUTION, Network};
use crate::lifecycle::Lifecycle;
use crate::live_map::Map;
use crate::locator::Locator;
use crate::map_updater::{self, Event, Outbox, Task};
use crate::msg::{Header, OccupancyGrid, Path, PoseStamped, Text, Time};
use crate::ports::{Inputs, Outputs, PlannerServices, Ports, WAKE};
use crate::question::{Question, State};
use crate::ros_args::RosArgs;
use crate::surveys::Surveys;
use crate::transport::{drain, publish};
use crate::{Fatal, battery};

/// The map updater hears of the robot's moves and charge at most this often.
const BETWEEN_NOTES: Duration = Duration::from_millis(250);

struct Node {
    inputs: Inputs,
    outputs: Outputs,
    services: PlannerServices,
    clients: Clients,
    bond: Bond,
    lifecycle: Lifecycle,
    /// The names that Nav2's parameters give to its planners.
    planner_plugins: Vec<String>,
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
    /// The goal that was accepted last, if it is one of an action.
    newest: Option<GoalKey>,
    is_following: bool,
    /// What was last published of the goal that is followed.
    route: Option<Answer>,
}

/// Runs until it is interrupted.
pub fn run(ros: &RosArgs, network: &Network, map: Map) -> Result<(), Fatal> {
    let (mut poll, mut wakes) = (Poll::new()?, Events::with_capacity(16));
    let ((sender, events), (map_updater, tasks)) = (mpsc::channel(), mpsc::channel());
    let outbox = Outbox(sender, Arc::new(Waker::new(poll.registry(), WAKE)?));
    let interrupter = outbox.clone();
    ctrlc::set_handler(move || interrupter.send(Event::Interrupted))?;

    let mut ports = Ports::open(ros, network, poll.registry().try_clone()?)?;
    let parameters = &ros.parameters;
    let mut node = Node {
        inputs: ports.inputs()?,
        outputs: ports.outputs()?,
        services: ports.planner_services()?,
        clients: ports.clients()?,
        bond: Bond::new(ports.bond()?, ros.node.base_name()),
        lifecycle: Lifecycle::new(ports.lifecycle()?, parameters.is_managed),
        planner_plugins: parameters.planner_plugins.clone(),
        map_updater,
        complaints: Complaints::default(),
        locator: Locator::new(&parameters.frame, &parameters.base_frame),
        noted: None,
        next_note: Instant::now(),
        charge: None,
        simulated: parameters.use_sim_time.then_some(Time::ZERO),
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
        node.clients.update();
        node.manage();
        node.take_goal_pose();
        node.serve_nav2();
        for event in events.try_iter() {
            if matches!(event, Event::Interrupted) {
                node.bond.end();
                return Ok(());
            }
            node.hear(event);
        }
        match poll.poll(&mut wakes, Some(bond::PERIOD)) {
            Err(error) if error.kind() != std::io::ErrorKind::Interrupted => return Err(error.into()),
            _ => {}
        }
    }
    Err("the planner has a bug. Please report it, with the node's log.".into())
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

    /// `role` starts a sentence.
    fn place(&self, role: &str, pose: &PoseStamped) -> Result<Isometry3<f64>, Refusal> {
        let placed = self.locator.place(&pose.header, &pose.pose);
        placed.map_err(|why| Code::TfError.because(format!("{role} cannot be used: {why}")))
    }

    fn take_goal_pose(&mut self) {
        let Some((goal, _)) = drain(&mut self.complaints, "goal_pose", || self.inputs.goal_pose.take()).pop()
        else {
            return;
        };
        if self.lifecycle.is_active() {
            (self.newest, self.is_following) = (None, true);
            self.hand_on(Task::Follow(self.place("The goal", &goal).map(Question::new)), self.state());
        } else {
            self.complaints.warn("goal_pose", "a goal is left out, as the node is not active. Activate it.");
        }
    }

    /// Makes the transitions that were asked for, and keeps up the bond.
    fn manage(&mut self) {
        let header = self.header();
        for is_active in self.lifecycle.serve(&mut self.clients, header.stamp) {
            if is_active {
                self.bond.form();
                continue;
            }
            self.bond.end();
            self.services.to_pose.stop_searches();
            self.services.through_poses.stop_searches();
            self.newest = None;
            if self.is_following {
                let refusal = Code::Unknown.because("The node was deactivated, and has dropped its goal.");
                self.hand_on(Task::Follow(Err(refusal)), self.state());
            }
        }
        self.bond.beat();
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
            Event::Planned(key, answer) => self.finish(key, answer),
            Event::Checked(request, validity) => self.services.is_path_valid.reply(request, validity),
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
        publish(&self.outputs.outcome, "outcome", Text { data: answer.json.to_string() });
    }
}
