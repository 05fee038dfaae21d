//! Keeps the route to one goal the best, on a thread of its own, until the robot is there.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use hillwise::{Agent, Itinerary, NavMesh, Navigator, Outcome, Patch, Position, Report};

use crate::answer::Answer;
use crate::map_updater::{Event, Outbox};
use crate::question::{Question, Settings, Start};

/// The robot is there once it is this near the centre of the goal's cell, or on that cell.
pub const TOLERANCE_M: f64 = 0.5;

pub struct News {
    pub robot: Start,
    /// Heights, or pickups that are used up.
    pub patch: Option<Arc<Patch>>,
}

/// Runs until `news` is closed.
pub fn follow(
    mesh: NavMesh,
    settings: &Settings,
    question: &Question,
    mut planned_from: Start,
    news: &Receiver<News>,
    outbox: &Outbox,
) -> hillwise::Result<()> {
    let mut navigator =
        Navigator::new(&mesh, &question.trip(&planned_from, settings))?.tolerance_m(TOLERANCE_M);
    // While this is kept, the map updater's next change would copy the map.
    drop(mesh);
    loop {
        let report = navigator.route()?.clone();
        let mut answer = question.answer(&report, navigator.mesh(), &planned_from, settings);
        // A route that survives what came during its search is sent, or a stream of maps would hold back every one.
        let mut batch: Vec<News> = news.try_iter().collect();
        let mut is_stale = observe(&mut navigator, &batch)?;
        if is_stale && report.outcome == Outcome::Reached && !holds(&report, navigator.mesh()) {
            answer = Answer::planning();
        }
        outbox.send(Event::Route(question.cancel.clone(), answer));
        loop {
            for News { robot, .. } in batch {
                navigator.arrive(robot.position.clone(), robot.stamina_wh)?;
                navigator.face(robot.heading_deg)?;
                if navigator.has_arrived() {
                    outbox.send(Event::Over(question.cancel.clone()));
                    // The map updater would replace a follower that left before it was dismissed.
                    news.iter().for_each(drop);
                    return Ok(());
                }
                is_stale |= (robot.cell, robot.stamina_wh) != (planned_from.cell, planned_from.stamina_wh);
                planned_from = robot;
            }
            if is_stale {
                break;
            }
            let Ok(first) = news.recv() else { return Ok(()) };
            batch = [first].into_iter().chain(news.try_iter()).collect();
            is_stale = observe(&mut navigator, &batch)?;
        }
    }
}

/// Says whether the map has changed.
fn observe(navigator: &mut Navigator, batch: &[News]) -> hillwise::Result<bool> {
    let mut patches = batch.iter().filter_map(|news| news.patch.as_ref());
    patches.try_fold(false, |is_news, patch| Ok(navigator.observe(patch)? || is_news))
}

/// Whether the route can still be driven to its end, with its stops.
fn holds(report: &Report, mesh: &NavMesh) -> bool {
    let points = report.route.path.iter().map(|it| Position::Map { x: it.point.x, y: it.point.y });
    let itinerary = report.route.stops.iter().fold(Itinerary::new(points), |it, stop| it.stop(stop.index));
    let itinerary = report.route.from_heading_deg.into_iter().fold(itinerary, Itinerary::from_heading_deg);
    let itinerary = report.route.to_heading_deg.into_iter().fold(itinerary, Itinerary::to_heading_deg);
    Agent::new(mesh).check(&itinerary).is_ok_and(|check| check.outcome == Outcome::Reached)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use hillwise::nalgebra::Isometry3;
    use hillwise::{Cell, Robot, Terrain};
    use ros2_client::dds::rustdds::mio1::{Poll, Waker};

    use super::*;
    use crate::ports::WAKE;
    use crate::question::State;

    /// What is sent for a trip along row 2 of level ground, if a rock is seen in column 4 during the first search.
    fn answers(row: u32, smooth: bool) -> Vec<Answer> {
        let terrain = Terrain::from_fn(9, 5, [2.0; 2], |_| 0.0).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::bundled("husky").unwrap()).build().unwrap();
        let goal = Isometry3::translation(17.0, 5.0, 0.0);
        let question = Question::new(goal);
        let start = question
            .start(&State { pose: Ok(Isometry3::translation(1.0, 5.0, 0.0)), charge: None }, &mesh)
            .unwrap();
        let ((teller, news), (sender, events), poll) =
            (mpsc::channel(), mpsc::channel(), Poll::new().unwrap());
        let patch = Some(Arc::new(Patch::new().height_m(Cell::new(4, row), 5.0)));
        teller.send(News { robot: start.clone(), patch }).unwrap();
        drop(teller);
        let outbox = Outbox(sender, Arc::new(Waker::new(poll.registry(), WAKE).unwrap()));
        let settings = Settings::smooth(smooth);
        follow(mesh, &settings, &question, start, &news, &outbox).unwrap();
        events
            .try_iter()
            .filter_map(|it| if let Event::Route(_, answer) = it { Some(answer) } else { None })
            .collect()
    }

    #[test]
    fn heights_that_come_during_a_search_hold_back_only_a_route_that_they_break() {
        for smoothing in [false, true] {
            let has_paths =
                |row| answers(row, smoothing).iter().map(|it| !it.poses.is_empty()).collect::<Vec<_>>();
            assert_eq!(has_paths(2), [false, true]);
            assert_eq!(has_paths(0), [true, true]);
        }
    }
}
