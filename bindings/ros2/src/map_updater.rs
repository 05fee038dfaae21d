//! The thread that keeps the map up to date, and starts a thread for each search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use hillwise::nalgebra::Isometry3;
use hillwise::{Agent, Cancel, NavMesh, Navigator, Patch, Trip};
use ros2_client::RmwRequestId;
use ros2_client::dds::rustdds::mio1::Waker;

use crate::action::GoalKey;
use crate::answer::{Answer, Code, Refusal};
use crate::live_map::Map;
use crate::msg::{GridMap, OccupancyGrid, PathValidity};
use crate::pickups::Pickups;
use crate::question::{Question, Start, State};
use crate::route_follower::{self, News};
use crate::{occupancy, stops, validity};

const BETWEEN_DRAWINGS: Duration = Duration::from_secs(1);

/// Each comes with the robot's state.
pub enum Task {
    /// Only the state is new.
    Note,
    /// With the pose of its frame in the map's.
    Heights(Box<GridMap>, Isometry3<f64>),
    /// Forgets the heights of all grid maps but the newest.
    Clear,
    /// Whether a path, in the map's frame, can still be driven.
    Check(RmwRequestId, Vec<Isometry3<f64>>),
    Follow(Result<Question, Refusal>),
    /// With its own start, if it does not set out from the robot.
    Plan(GoalKey, Question, Option<Result<Isometry3<f64>, String>>),
}

/// What the other threads tell the node. One whose flag is set comes from a follower that has been dismissed.
pub enum Event {
    NewGoal,
    Route(Cancel, Answer),
    /// The goal is no longer followed. The node sets the flag, which tells the map updater.
    Over(Cancel),
    Planned(GoalKey, Answer),
    Checked(RmwRequestId, PathValidity),
    /// A grid map has been applied, or refused.
    Surveyed(Result<(), String>),
    Passable(OccupancyGrid),
    Interrupted,
}

#[derive(Clone)]
pub struct Outbox(pub Sender<Event>, pub Arc<Waker>);

impl Outbox {
    /// Sending fails only once the node has stopped.
    pub fn send(&self, event: Event) {
        let _ = (self.0.send(event), self.1.wake());
    }
}

struct MapUpdater {
    map: Map,
    pickups: Pickups,
    outbox: Outbox,
    followed: Option<Question>,
    /// The channel to the followed goal's follower, while a search for it can be made, and its flag.
    follower: Option<(Sender<News>, Cancel)>,
}

/// Runs until `tasks` is closed.
pub fn run(map: Map, tasks: &Receiver<(Task, State)>, outbox: Outbox) {
    let pickups = Pickups::new(map.mesh());
    let mut map_updater = MapUpdater { map, pickups, outbox, followed: None, follower: None };
    let (mut drawn, mut next_drawing, mut is_drawn) = (None, Instant::now(), false);
    loop {
        if !is_drawn && Instant::now() >= next_drawing {
            let grid = occupancy::draw(map_updater.map.mesh(), &map_updater.map.layout);
            if drawn.as_ref() != Some(&grid.data) {
                drawn = Some(grid.data.clone());
                map_updater.outbox.send(Event::Passable(grid));
            }
            (next_drawing, is_drawn) = (Instant::now() + BETWEEN_DRAWINGS, true);
        }
        let task = tasks.recv_timeout(BETWEEN_DRAWINGS);
        if let Ok((_, state)) = &task {
            map_updater.use_up_pickups(state);
        }
        match task {
            Ok((Task::Note, state)) => map_updater.follow(&state, None),
            Ok((Task::Heights(message, frame), state)) => {
                let patch = map_updater.map.survey(&message, &frame);
                if let Ok(Some(patch)) = &patch {
                    is_drawn = false;
                    map_updater.follow(&state, Some(patch.clone()));
                }
                map_updater.outbox.send(Event::Surveyed(patch.map(drop)));
            }
            Ok((Task::Clear, state)) => {
                if let Some(patch) = map_updater.map.clear().expect("the heights are the terrain's own") {
                    is_drawn = false;
                    map_updater.follow(&state, Some(patch));
                }
            }
            Ok((Task::Check(request, path), state)) => {
                let validity =
                    map_updater.check(&path, &state).unwrap_or_else(|it| validity::invalid(it.reason, None));
                map_updater.outbox.send(Event::Checked(request, validity));
            }
            Ok((Task::Follow(goal), state)) => map_updater.set_goal(goal, &state),
            Ok((Task::Plan(id, question, from), state)) => {
                if let Err(refusal) = map_updater.plan(id, question, from, state) {
                    map_updater.outbox.send(Event::Planned(id, refusal.into()));
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// Whoever waits for a search must hear of it, even if it has a bug.
fn guarded<T>(search: impl FnOnce() -> hillwise::Result<T>) -> Result<T, Refusal> {
    let broken = |_| Code::Unknown.because("The planner has a bug. Please report it, with the node's log.");
    Ok(catch_unwind(AssertUnwindSafe(search)).map_err(broken)??)
}

impl MapUpdater {
    /// The follower hears of it with the charge, so that it never counts a gain twice.
    fn use_up_pickups(&mut self, state: &State) {
        let Some(patch) = self.pickups.note(state, self.map.mesh()) else { return };
        self.map.observe(&patch).expect("a pickup's cell is ground, and what is left of it is positive");
        self.follow(state, Some(Arc::new(patch)));
    }

    fn plan(
        &mut self,
        id: GoalKey,
        question: Question,
        from: Option<Result<Isometry3<f64>, String>>,
        state: State,
    ) -> Result<(), Refusal> {
        let is_from_robot = from.is_none();
        let state = State { pose: from.unwrap_or(state.pose), ..state };
        let start = question.start(&state, self.map.mesh())?;
        let (mesh, outbox, settings) =
            (self.map.mesh_for(start.stamina_wh)?, self.outbox.clone(), self.map.settings.clone());
        std::thread::spawn(move || {
            // A navigator backs off, but it copies the map.
            let backs_off = is_from_robot && !mesh.is_passable(start.cell);
            let search = |mesh: &NavMesh, trip: &Trip| {
                if backs_off {
                    Navigator::new(mesh, trip)?.route().cloned()
                } else {
                    Agent::new(mesh).plan(trip)
                }
            };
            let answer = guarded(move || stops::answer(mesh, &question, &start, &settings, search));
            outbox.send(Event::Planned(id, answer.unwrap_or_else(Answer::from)));
        });
        Ok(())
    }

    fn check(&mut self, path: &[Isometry3<f64>], state: &State) -> Result<PathValidity, Refusal> {
        let mesh = self.map.mesh_for(state.stamina_wh(self.map.mesh().robot())?)?;
        guarded(|| validity::check(&mesh, path, state.pose.as_ref().ok(), &self.map.settings))
    }

    fn dismiss_follower(&mut self) {
        if let Some((_, cancel)) = self.follower.take() {
            cancel.cancel();
        }
    }

    /// Drops the goal that is followed, for another or for none.
    fn set_goal(&mut self, goal: Result<Question, Refusal>, state: &State) {
        self.dismiss_follower();
        self.outbox.send(Event::NewGoal);
        match goal {
            Ok(question) => {
                self.followed = Some(question);
                self.follow(state, None);
            }
            Err(refusal) => self.refuse(refusal, true),
        }
    }

    fn refuse(&mut self, refusal: Refusal, is_final: bool) {
        self.dismiss_follower();
        self.outbox.send(Event::Route(Cancel::new(), refusal.into()));
        if is_final {
            self.followed = None;
            self.outbox.send(Event::Over(Cancel::new()));
        }
    }

    /// Passes news on to the follower. A goal that cannot be planned now is tried again at the next news.
    fn follow(&mut self, state: &State, patch: Option<Arc<Patch>>) {
        if self.follower.take_if(|(_, cancel)| cancel.is_cancelled()).is_some() {
            self.followed = None;
        }
        let Some(question) = self.followed.clone() else { return };
        let told = question.start(state, self.map.mesh()).and_then(|robot| match &self.follower {
            Some((follower, _)) if follower.send(News { robot: robot.clone(), patch }).is_ok() => Ok(()),
            _ => self.start_follower(Question { cancel: Cancel::new(), ..question }, robot),
        });
        if let Err(refusal) = told {
            let is_final = refusal.code == Code::GoalOutsideMap;
            self.refuse(refusal, is_final);
        }
    }

    fn start_follower(&mut self, question: Question, start: Start) -> Result<(), Refusal> {
        let (mesh, outbox) = (self.map.mesh_for(start.stamina_wh)?, self.outbox.clone());
        let settings = self.map.settings.clone();
        let (sender, news) = mpsc::channel();
        self.follower = Some((sender, question.cancel.clone()));
        std::thread::spawn(move || {
            if let Err(refusal) =
                guarded(|| route_follower::follow(mesh, &settings, &question, start, &news, &outbox))
            {
                outbox.send(Event::Route(question.cancel, refusal.into()));
            }
        });
        Ok(())
    }
}
