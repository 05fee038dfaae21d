//! Whether the robot can still drive the rest of a path, with the heights and the charge of now.

use std::fmt::Display;

use hillwise::nalgebra::Isometry3;
use hillwise::{Agent, Itinerary, NavMesh, Outcome, Report};

use crate::console;
use crate::msg::PathValidity;
use crate::question::{Settings, heading_deg, position};

/// The replay's points have been to cells and back.
const SAME_PLACE_M: f64 = 1e-4;

/// With the first pose that the robot would not get to, or past, if one is to blame.
pub fn invalid(why: impl Display, index: Option<usize>) -> PathValidity {
    console::say(format_args!("A path is not valid. {why}"));
    PathValidity { is_valid: false, invalid_pose_indices: index.iter().map(|&it| it as i32).collect() }
}

/// The rest starts at the pose nearest the robot, or at the first if the robot's place is not known.
pub fn check(
    mesh: &NavMesh,
    path: &[Isometry3<f64>],
    robot: Option<&Isometry3<f64>>,
    settings: &Settings,
) -> hillwise::Result<PathValidity> {
    let away_m = |index: usize| {
        robot.map_or(0.0, |it| (it.translation.vector - path[index].translation.vector).xy().norm())
    };
    let Some(first) = (0..path.len()).min_by(|&a, &b| away_m(a).total_cmp(&away_m(b))) else {
        return Ok(invalid("It has no poses.", None));
    };
    let rest = &path[first..];
    if let Some(index) = rest.iter().position(|pose| mesh.terrain().locate(&position(pose)).is_err()) {
        return Ok(invalid("It leaves the terrain.", Some(first + index)));
    }
    let mut itinerary = Itinerary::new(rest.iter().map(position));
    // Only so can the replay tell that the path starts in reverse. Planners for other robots may leave it unset.
    if mesh.robot().turn_radius_m() > 0.0 {
        itinerary = itinerary.from_heading_deg(heading_deg(&rest[0]));
    }
    let report = Agent::new(mesh).check(&itinerary)?;
    Ok(match report.route.stops.first().filter(|_| !settings.makes_stops) {
        Some(stop) => invalid("It needs a stop.", Some(first + next_pose(rest, &report, stop.index))),
        None if report.outcome == Outcome::Reached => {
            PathValidity { is_valid: true, invalid_pose_indices: Vec::new() }
        }
        None if !mesh.is_passable(report.start) => invalid(&report.reason, Some(first)),
        None => invalid(&report.reason, Some(first + next_pose(rest, &report, report.route.path.len() - 1))),
    })
}

/// The pose after a point of the replay, which has more points between the poses; at the end, the last.
fn next_pose(poses: &[Isometry3<f64>], report: &Report, point: usize) -> usize {
    report.route.path[..=point].iter().fold(0, |next, at| {
        let is_here = |pose: &&Isometry3<f64>| {
            (pose.translation.x - at.point.x).hypot(pose.translation.y - at.point.y) < SAME_PLACE_M
        };
        (next + poses[next..].iter().take_while(is_here).count()).min(poses.len() - 1)
    })
}
