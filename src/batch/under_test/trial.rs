//! One trial of a planner under test: asking it on a thread of its own, and judging what comes back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Answer, Named, Nonsense, Task};
use crate::batch::{Experiment, Manifest, Trial};
use crate::{
    Agent, Algorithm, Cancel, Cause, Cell, Error, ErrorKind, Itinerary, Mission, NavMesh, Outcome, Report,
    Result,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// How long a planner that is cancelled is waited for, so that it can end what it has started.
const GRACE: Duration = Duration::from_millis(200);
/// The stack size of a program's main thread.
const STACK_BYTES: usize = 8 << 20;
/// The most characters of a planner's own words that a reason keeps.
const MOST_QUOTED: usize = 300;

/// A planner in its study.
pub(crate) struct UnderTest<'a> {
    pub named: &'a Named,
    pub experiment: &'a Experiment,
    pub manifest: &'a Manifest,
    pub stop: &'a Cancel,
}

/// Why a trial has no route to judge.
struct Loss(Cause, String);

/// Refuses what a planner under test cannot be a part of.
pub(crate) fn check_study(experiment: &Experiment, manifest: &Manifest) -> Result<()> {
    let (planners, options) = (&experiment.planners, &experiment.options);
    let others = [
        (manifest.has_edge_lists(), "on an edge list", "the edge list"),
        (experiment.driving.is_some(), "for a robot that replans as it drives", "‹drive›"),
        (!options.or_to.is_empty(), "with a choice of goals", "‹or_to›"),
        (options.skip_unserved, "with waypoints that may be skipped", "‹skip_unserved›"),
    ];
    if let Some((_, how, other)) = others.into_iter().find(|&(is_given, ..)| is_given && !planners.is_empty())
    {
        return Err(Error::input(format!("a planner under test cannot be run {how}"))
            .fix(format!("Leave out the planner, or {other}.")));
    }
    for (place, Named { name, planner, .. }) in planners.iter().enumerate() {
        let is_taken =
            name.parse::<Algorithm>().is_ok() || planners[..place].iter().any(|other| other.name == *name);
        if is_taken || name.trim().is_empty() {
            return Err(Error::input(format!("a planner under test cannot be called `{name}`"))
                .fix("Give it a name that no algorithm and no other planner has."));
        }
        planner.check(manifest)?;
    }
    Ok(())
}

impl UnderTest<'_> {
    /// The replay of the planner's route. If there is none, the trial is told why.
    pub fn run(&self, mesh: &NavMesh, ends: [Cell; 2], trial: &mut Trial) -> Result<Option<Report>> {
        let task = self.task(mesh, ends, trial);
        let answer = self.ask(&task, &mut trial.plan_ms)?;
        Ok(answer
            .and_then(|route| judge(&task, route))
            .map_err(|Loss(cause, reason)| {
                trial.outcome = if cause == Cause::Nonsense { Outcome::Rejected } else { Outcome::Undecided };
                (trial.cause, trial.reason) = (Some(cause), reason);
            })
            .ok())
    }

    fn task(&self, mesh: &NavMesh, [start, goal]: [Cell; 2], trial: &Trial) -> Task {
        let options = &self.experiment.options;
        Task {
            trial: trial.number,
            terrain: trial.terrain,
            terrain_name: self.manifest.terrains[trial.terrain].name.clone(),
            trip: trial.trip,
            robot_name: self.manifest.parties[trial.party].robot.clone(),
            mesh: mesh.clone(),
            start,
            goal,
            mission: Mission {
                from: Some(start.into()),
                to: Some(goal.into()),
                returns: options.returns,
                any_order: options.any_order,
                waypoints: options.sites().collect(),
                source: None,
            },
            headings_deg: [options.from_heading_deg, options.to_heading_deg],
            objective: self.manifest.objective,
            time_limit: self.experiment.planner_time_limit,
            clock: Arc::default(),
            cancel: Cancel::new(),
        }
    }

    fn ask(&self, task: &Task, plan_ms: &mut f64) -> Result<std::result::Result<Itinerary, Loss>> {
        let (planner, own, (sender, receiver)) =
            (Arc::clone(&self.named.planner), task.clone(), mpsc::channel());
        let call = move || {
            own.restart_clock();
            let answer = catch_unwind(AssertUnwindSafe(|| planner.plan(&own)))
                .unwrap_or_else(|panic| panicked(&*panic));
            let _ = sender.send((answer, own.elapsed()));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(call).map_err(|error| {
            Error::new(ErrorKind::TooLarge, format!("a thread for the planner cannot be started: {error}"))
                .fix("Have its calls end once they are cancelled, or run it as a program.")
        })?;
        let (answer, took) = loop {
            match receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok((answer, took)) => break (Some(answer), took),
                Err(RecvTimeoutError::Disconnected) => {
                    break (Some(Err("it panicked".into())), Duration::ZERO);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let took = task.elapsed();
            if took > task.time_limit || self.stop.is_cancelled() {
                task.cancel.cancel();
                let _ = receiver.recv_timeout(GRACE);
                break (None, took);
            }
        };
        let answer = answer.filter(|_| took <= task.time_limit);
        *plan_ms = task.clock().reported_ms.filter(|_| answer.is_some()).unwrap_or(1e3 * took.as_secs_f64());
        Ok(match answer {
            None => Err(Loss(
                Cause::TimeLimit,
                format!("The planner gave no answer within {} s.", task.time_limit.as_secs_f64()),
            )),
            Some(Ok(Some(route))) => Ok(route),
            Some(Ok(None)) => Err(Loss(Cause::NoRoute, "The planner gave no route.".to_owned())),
            Some(Err(error)) if error.is::<Nonsense>() => Err(nonsense(&error.to_string())),
            Some(Err(error)) => {
                Err(Loss(Cause::Crash, format!("The planner failed: {}.", quoted(&error.to_string()))))
            }
        })
    }
}

fn panicked(panic: &(dyn std::any::Any + Send)) -> Answer {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Err(format!("it panicked: {}", text.unwrap_or("with no message")).into())
}

fn judge(task: &Task, mut route: Itinerary) -> std::result::Result<Report, Loss> {
    route.headings_deg = [0, 1].map(|end| task.headings_deg[end].or(route.headings_deg[end]));
    let checked = Agent::new(&task.mesh).check(&route.mission(task.mission.clone()));
    checked.map_err(|error| nonsense(error.cause()))
}

fn nonsense(why: &str) -> Loss {
    Loss(Cause::Nonsense, format!("The planner's answer is no route: {}.", quoted(why)))
}

fn quoted(text: &str) -> String {
    format!("{:.MOST_QUOTED$}", text.trim().trim_end_matches('.'))
}
