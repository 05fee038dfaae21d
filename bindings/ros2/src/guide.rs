//! Keeps the route to one goal the best, on a thread of its own, until the robot is there.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use hillwise::{NavMesh, Navigator, Patch, Trip};

use crate::answer::Answer;
use crate::keeper::{Event, Outbox};
use crate::question::{Question, Start};

/// The robot is there once it is this near the centre of the goal's cell, or on that cell.
const TOLERANCE_M: f64 = 0.5;

pub struct News {
    pub robot: Start,
    pub heights: Option<Arc<Patch>>,
}

/// Runs until `news` is closed.
pub fn follow(
    mesh: NavMesh,
    trip: &Trip,
    question: &Question,
    mut planned_from: Start,
    news: &Receiver<News>,
    outbox: &Outbox,
) -> hillwise::Result<()> {
    let mut navigator = Navigator::new(&mesh, trip)?.tolerance_m(TOLERANCE_M);
    // While this is kept, the keeper's next change would copy the map.
    drop(mesh);
    loop {
        let report = navigator.route()?.clone();
        outbox.send(Event::Route(
            question.cancel.clone(),
            Answer::of(&report, navigator.mesh(), &question.goal),
        ));
        let mut is_stale = false;
        while !is_stale {
            let Ok(first) = news.recv() else { return Ok(()) };
            for News { robot, heights } in [first].into_iter().chain(news.try_iter()) {
                if let Some(patch) = heights {
                    is_stale |= navigator.observe(&patch)?;
                }
                navigator.arrive(robot.position.clone(), robot.stamina_wh)?;
                if navigator.has_arrived() {
                    outbox.send(Event::Over(question.cancel.clone()));
                    // The keeper would replace a guide that left before it was dismissed.
                    news.iter().for_each(drop);
                    return Ok(());
                }
                is_stale |= (robot.cell, robot.stamina_wh) != (planned_from.cell, planned_from.stamina_wh);
                planned_from = robot;
            }
        }
    }
}
