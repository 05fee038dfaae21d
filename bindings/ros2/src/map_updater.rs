//! The thread that keeps the map up to date, and starts a thread for each search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use hillwise::nalgebra::Isometry3;
use hillwise::{Agent, Cancel, Cell, Limits, NavMesh, Navigator, Patch, Trip};
use ros2_client::action::GoalId;
use ros2_client::dds::rustdds::mio1::Waker;

use crate::answer::{Answer, Code, Refusal};
use crate::grid_map::Survey;
use crate::layout::Layout;
use crate::msg::{GridMap, OccupancyGrid};
use crate::pickups::Pickups;
use crate::question::{Question, Settings, Start, State};
use crate::route_follower::{self, News};
use crate::{Fatal, occupancy};

const BETWEEN_DRAWINGS: Duration = Duration::from_secs(1);

/// Each comes with the robot's state.
pub enum Task {
    /// Only the state is new.
    Note,
    /// With the pose of its frame in the map's.
    Heights(Box<GridMap>, Isometry3<f64>),
    Follow(Result<Question, Refusal>),
    /// With its own start, if it does not set out from the robot.
    Plan(GoalId, Question, Option<Result<Isometry3<f64>, String>>),
}

/// What the other threads tell the node. One whose flag is set comes from a follower that has been dismissed.
pub enum Event {
    NewGoal,
    Route(Cancel, Answer),
    /// The goal is no longer followed. The node sets the flag, which tells the map updater.
    Over(Cancel),
    Planned(GoalId, Answer),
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

/// The terrain with its live heights.
pub struct Map {
    /// A navigator that goes nowhere: it holds a navmesh whose heights and charge can change.
    navigator: Navigator,
    /// Any cell of ground.
    anchor: Cell,
    layout: Layout,
    settings: Settings,
}

impl Map {
    pub fn new(mesh: &NavMesh, settings: Settings) -> Result<Self, Fatal> {
        let terrain = mesh.terrain();
        let layout = Layout::of(terrain)?;
        let anchor =
            terrain.cells().find(|&cell| terrain.height_m(cell).is_some()).ok_or("there is no ground")?;
        let navigator = Navigator::new(mesh, &Trip::new(anchor, anchor).limits(Limits::new().work(0)))?;
        Ok(Self { navigator, anchor, layout, settings })
    }

    /// The navmesh for a robot that sets out so.
    fn mesh_for(&mut self, start: &Start) -> Result<NavMesh, Refusal> {
        if self.navigator.mesh().robot().start_wh().to_bits() != start.stamina_wh.to_bits() {
            self.navigator.arrive(self.anchor, start.stamina_wh)?;
        }
        Ok(self.navigator.mesh().clone())
    }

    /// Returns the patch, if it changed anything.
    fn survey(&mut self, message: &GridMap, frame: &Isometry3<f64>) -> Result<Option<Arc<Patch>>, String> {
        let heights_m =
            Survey::decode(message)?.heights_m(frame, self.navigator.mesh().terrain(), &self.layout)?;
        let patch = heights_m.into_iter().fold(Patch::new(), |patch, (cell, z)| patch.height_m(cell, z));
        let is_news = self.navigator.observe(&patch).map_err(|error| error.to_string())?;
        Ok(is_news.then(|| Arc::new(patch)))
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
    let pickups = Pickups::new(map.navigator.mesh());
    let mut map_updater = MapUpdater { map, pickups, outbox, followed: None, follower: None };
    let (mut drawn, mut next_drawing, mut is_drawn) = (None, Instant::now(), false);
    loop {
        if !is_drawn && Instant::now() >= next_drawing {
            let grid = occupancy::draw(map_updater.map.navigator.mesh(), &map_updater.map.layout);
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
        let Some(patch) = self.pickups.note(state, self.map.navigator.mesh()) else { return };
        self.map
            .navigator
            .observe(&patch)
            .expect("a pickup's cell is ground, and what is left of it is positive");
        self.follow(state, Some(Arc::new(patch)));
    }

    fn plan(
        &mut self,
        id: GoalId,
        question: Question,
        from: Option<Result<Isometry3<f64>, String>>,
        state: State,
    ) -> Result<(), Refusal> {
        let is_from_robot = from.is_none();
        let state = State { pose: from.unwrap_or(state.pose), ..state };
        let start = question.start(&state, self.map.navigator.mesh())?;
        let (mesh, outbox, settings) =
            (self.map.mesh_for(&start)?, self.outbox.clone(), self.map.settings.clone());
        std::thread::spawn(move || {
            let answer = guarded(move || {
                let trip = question.trip(&start, &settings);
                // A navigator backs off, but it copies the map.
                let report = if is_from_robot && !mesh.is_passable(start.cell) {
                    Navigator::new(&mesh, &trip)?.route()?.clone()
                } else {
                    Agent::new(&mesh).plan(&trip)?
                };
                Ok(question.answer(&report, &mesh, &start, &settings))
            });
            outbox.send(Event::Planned(id, answer.unwrap_or_else(Answer::from)));
        });
        Ok(())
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
        let told = question.start(state, self.map.navigator.mesh()).and_then(|robot| match &self.follower {
            Some((follower, _)) if follower.send(News { robot: robot.clone(), patch }).is_ok() => Ok(()),
            _ => self.start_follower(Question { cancel: Cancel::new(), ..question }, robot),
        });
        if let Err(refusal) = told {
            let is_final = refusal.code == Code::GoalOutsideMap;
            self.refuse(refusal, is_final);
        }
    }

    fn start_follower(&mut self, question: Question, start: Start) -> Result<(), Refusal> {
        let (mesh, outbox) = (self.map.mesh_for(&start)?, self.outbox.clone());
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
