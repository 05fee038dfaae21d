//! A report as a few lines for people to read.

use std::fmt;

use crate::base::units::{Unit, distance, duration, energy, figure, percent, round};
use crate::{Finish, Objective, Outcome, Report, Route, Stop, Waypoint};

/// The most waypoints, or stops, that get a line each.
const MOST_LISTED: usize = 12;

/// The reason, then the figures, rounded. The layout is for people and may change: programs should
/// read the fields or [`Report::to_json`].
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Summary(self, "").fmt(f)
    }
}

impl Report {
    /// The report as it displays, with `advice` after its figures and before any schedule.
    pub fn summary<'a>(&'a self, advice: &'a str) -> impl fmt::Display {
        Summary(self, advice)
    }
}

struct Summary<'a>(&'a Report, &'a str);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(f, &self.0.reason, &lines(self.0, "drivable"))?;
        f.write_str(self.1)?;
        super::schedule::write(f, self.0)
    }
}

/// Each with its label; `part` is that of the distance, if the trip fails.
pub(super) fn lines(report: &Report, part: &'static str) -> Vec<(&'static str, String)> {
    let mut lines = vec![("outcome", verdict(report)), ("trip", trip(report))];
    lines.extend(search(report).map(|search| ("search", search)));
    lines.extend(report.smoothed.then(|| ("smoothed", turns(&report.route))));
    if report.route.path.len() > 1 || report.route.turned_deg > 0.0 {
        lines.extend(figures(
            &report.route,
            if report.outcome == Outcome::Reached { "distance" } else { part },
        ));
    }
    if report.is_mission() {
        let missed: Vec<_> = report
            .waypoints
            .iter()
            .filter(|via| via.index.is_none())
            .map(|via| report.name_of(via))
            .collect();
        lines.extend((!missed.is_empty()).then(|| ("not done", missed.join(", "))));
    } else {
        lines.extend(listed("via", &report.waypoints, |via| waypoint(via, &report.route)));
        lines.extend(listed("stop", &report.route.stops, stop));
    }
    lines.extend(
        report
            .unserved
            .iter()
            .map(|site| ("unserved", format!("{}, at {}. {}", site.name, site.cell, site.reason))),
    );
    lines
}

pub(crate) fn write(f: &mut fmt::Formatter<'_>, reason: &str, lines: &[(&str, String)]) -> fmt::Result {
    f.write_str(reason)?;
    lines.iter().try_for_each(|(label, text)| write!(f, "\n  {label:<9} {text}"))
}

impl Report {
    /// The point at which it failed, if its route goes on from there: a driving robot turned back.
    pub(crate) fn turning_point(&self) -> Option<usize> {
        self.failure.map(|failure| failure.index).filter(|index| index + 1 < self.route.path.len())
    }
}

/// A line for each of the first few items.
fn listed<T>(label: &'static str, items: &[T], text: impl Fn(&T) -> String) -> Vec<(&'static str, String)> {
    let more = (items.len() > MOST_LISTED).then(|| ("", format!("and {} more", items.len() - MOST_LISTED)));
    items.iter().take(MOST_LISTED).map(|item| (label, text(item))).chain(more).collect()
}

fn trip(report: &Report) -> String {
    match (report.finish, report.returns()) {
        (Finish::AtGoal, true) => format!("a round from {}", report.start),
        (_, true) => format!("{} to {} and back", report.start, report.goal),
        _ => format!("{} to {}", report.start, report.goal),
    }
}

fn waypoint(waypoint: &Waypoint, route: &Route) -> String {
    match waypoint.index.and_then(|index| route.path.get(index)) {
        Some(at) => format!("{}, after {}", waypoint.cell, distance(at.distance_m)),
        None => format!("{}, not reached", waypoint.cell),
    }
}

fn verdict(report: &Report) -> String {
    match report.moves {
        Some(moves) if report.outcome != Outcome::Reached && report.proved => {
            let margin = if report.margin.is_zero() { "" } else { ", with this margin" };
            match report.resolution.filter(|_| report.outcome == Outcome::Blocked) {
                Some(resolution) => format!("blocked, proved for poses {resolution} apart{margin}"),
                None => format!("{}, proved for {moves} directions on this grid{margin}", report.outcome),
            }
        }
        Some(_) if report.outcome != Outcome::Reached => {
            format!("{}; a route may still exist", report.outcome)
        }
        _ => report.outcome.to_string(),
    }
}

fn search(report: &Report) -> Option<String> {
    let (algorithm, measure, moves) = (report.algorithm?, report.objective?, report.moves?);
    let objective = format!("{measure}{}", if report.has_penalty { " plus penalty" } else { "" });
    if let Some(resolution) = report.resolution {
        let bound = format!("the least {objective} with turns on the spot");
        let quality = match report.optimality_gap {
            Some(gap) if gap > 0.0 => format!(": {} over {bound}", percent(gap)),
            Some(_) => format!(": at most {bound}"),
            None => String::new(),
        };
        return Some(format!("lines and arcs, among poses {resolution} apart{quality}"));
    }
    let quality = match report.optimality_gap {
        Some(gap) if gap > 0.0 && report.smoothed => {
            format!(": at most {} over the least {objective} on the grid", percent(gap))
        }
        Some(_) if report.smoothed => format!(": at most the least {objective} on the grid"),
        Some(gap) if gap > 0.0 => {
            let show = match measure {
                Objective::Energy => energy,
                Objective::Time => duration,
                Objective::Distance => distance,
                Objective::Cost => figure,
            };
            let bound = report.lower_bound.map(|least| format!(", which is at least {}", show(least)));
            format!(": at most {} over the least {objective}{}", percent(gap), bound.unwrap_or_default())
        }
        Some(_) => format!(": the least {objective}"),
        None => String::new(),
    };
    let heuristic = report.heuristic.map_or_else(String::new, |heuristic| format!(" ({heuristic})"));
    Some(format!("{algorithm}{heuristic}, {moves} directions{quality}"))
}

fn turns(route: &Route) -> String {
    match route.path.iter().filter(|at| at.turns_on_spot).count() {
        0 => "with no turn on the spot".to_owned(),
        1 => "with one turn on the spot".to_owned(),
        count => format!("with {count} turns on the spot"),
    }
}

/// `None` for a route that neither turns nor reverses.
fn turning(route: &Route) -> Option<String> {
    let backwards = route.path.windows(2).filter(|pair| pair[0].reversing);
    let backwards_m: f64 = backwards.map(|pair| pair[1].distance_m - pair[0].distance_m).sum();
    let mut text = format!("{:.0}° in all", route.turned_deg);
    text.extend((route.turn_energy_wh > 0.0).then(|| format!(", for {}", energy(route.turn_energy_wh))));
    text.extend((backwards_m > 0.0).then(|| format!("; {} in reverse", distance(backwards_m))));
    match route.path.iter().filter(|at| at.cusp).count() {
        0 => {}
        1 => text.push_str(", with one change of gear"),
        count => text.extend([format!(", with {count} changes of gear")]),
    }
    (route.turned_deg >= 0.5 || backwards_m > 0.0).then_some(text)
}

fn figures(route: &Route, label: &'static str) -> Vec<(&'static str, String)> {
    let [climb, descent, side] = [route.max_climb_deg, route.max_descent_deg, route.max_side_deg];
    let length = format!(
        "{}, {} up and {} down",
        distance(route.distance_m),
        Unit::METRE.show(route.ascent_m),
        Unit::METRE.show(route.descent_m)
    );
    let mut lines = vec![
        (label, length),
        ("time", duration(route.time_s)),
        ("steepest", format!("climb {climb:.1}°, descent {descent:.1}°, side {side:.1}°")),
    ];
    lines.extend(turning(route).map(|turning| ("turning", turning)));
    let worked_s: f64 = route.stops.iter().filter_map(Stop::work).map(|work| work.dwell_s).sum();
    let spent = (route.work_energy_wh > 0.0 && route.final_stamina_wh.is_finite())
        .then(|| format!(", for {}", energy(route.work_energy_wh)));
    lines.extend((worked_s > 0.0).then(|| ("work", duration(worked_s) + &spent.unwrap_or_default())));
    lines.extend(route.weighted_cost.map(|cost| ("cost", figure(cost))));
    lines.extend((route.penalty > 0.0).then(|| ("penalty", round(route.penalty))));
    if route.final_stamina_wh.is_finite() {
        let lost = match route.regen_lost_wh {
            lost_wh if lost_wh > 0.0 => {
                format!("; a full battery lost {} of regeneration", energy(lost_wh))
            }
            _ => String::new(),
        };
        // Rounding may leave stamina a hair below a reserve of 0.
        let [end, lowest] = [route.final_stamina_wh, route.min_stamina_wh].map(|wh| energy(wh.max(0.0)));
        let (upper, by) = if route.energy_upper_wh > route.energy_wh {
            (format!(" expected, {} with the margin", energy(route.energy_upper_wh)), ", with the margin")
        } else {
            (String::new(), "")
        };
        lines.push(("energy", format!("{}{upper}{lost}", energy(route.energy_wh))));
        lines.push(("stamina", format!("{end} at the end, {lowest} at the lowest{by}")));
    }
    lines
}

fn stop(stop: &Stop) -> String {
    let resource = &stop.resource;
    let name = resource.name.as_ref().map_or_else(String::new, |name| format!(" {name:?}"));
    let wait = if stop.time_s > 0.0 { format!(" in {}", duration(stop.time_s)) } else { String::new() };
    format!("{}{name} at {}: {}{wait}", resource.kind.name(), resource.cell, energy(stop.gained_wh))
}
