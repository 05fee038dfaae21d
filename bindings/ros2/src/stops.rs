//! Keeps a path with stops from a caller who would drive past them.
//!
//! A `nav_msgs/Path` cannot say "wait here". Nor would a path that ended at the first stop do: Nav2 would drive it, and
//! report that the goal was reached.

use std::time::Instant;

use hillwise::{NavMesh, Outcome, Patch, Report, Stop, Trip};

use crate::answer::Answer;
use crate::question::{Question, Settings, Start};

/// The best route that the caller can drive. Both of its searches share the time limit.
pub fn answer(
    mut mesh: NavMesh,
    question: &Question,
    start: &Start,
    settings: &Settings,
    search: impl Fn(&NavMesh, &Trip) -> hillwise::Result<Report>,
) -> hillwise::Result<Answer> {
    let began = Instant::now();
    let best = search(&mesh, &question.trip(start, settings))?;
    let answer = question.answer(&best, &mesh, start, settings);
    let Some(first) =
        best.route.stops.first().filter(|_| best.outcome == Outcome::Reached && !settings.makes_stops)
    else {
        return Ok(answer);
    };

    // The best route may stop where a longer or slower one need not.
    let resources = mesh.terrain().resources().iter();
    mesh.update(&resources.fold(Patch::new(), |patch, it| patch.no_resource(it.cell)))?;
    let time_limit = settings.time_limit.saturating_sub(began.elapsed());
    let nonstop = search(&mesh, &question.trip(start, &Settings { time_limit, ..settings.clone() }))?;
    Ok(if nonstop.outcome == Outcome::Reached && nonstop.route.stops.is_empty() {
        question.answer(&nonstop, &mesh, start, settings)
    } else {
        answer.needing_stop(reason(&best, first))
    })
}

fn reason(report: &Report, first: &Stop) -> String {
    let (resource, point) = (&first.resource, report.route.path[first.index].point);
    let name = resource.name.as_ref().map_or_else(String::new, |name| format!(" {name:?}"));
    format!(
        "No route without a stop was found, and a path cannot show one. The first is the {}{name} at {:.2}, {:.2}. \
         Send the robot there, make the stop, and ask again. If your program makes the stops itself, set makes_stops.",
        resource.kind.name(),
        point.x,
        point.y
    )
}
