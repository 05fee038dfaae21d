//! A fleet's joint plan as a summary, as JSON and as CSV.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::base::units::{distance, duration, energy};
use crate::export::route_json::{CellKeys, StopKeys};
use crate::export::summary;
use crate::fleet::{FleetReport, Journey, Visit};
use crate::io::file;
use crate::io::table::as_text;
use crate::{Outcome, Result};

/// The most robots that get a line each in a summary.
const MOST_LISTED: usize = 20;

type Writer = fn(&FleetReport) -> String;
const FORMATS: &[(&str, Writer)] = &[("json", FleetReport::to_json), ("csv", FleetReport::to_csv)];

const HEADER: &str =
    "robot,outcome,col,row,x,y,z,time_s,stamina_wh,stop_kind,stop_name,stop_gained_wh,stop_time_s";

#[derive(Serialize)]
struct Document<'a> {
    outcome: &'a str,
    reason: &'a str,
    method: &'a str,
    moves: u32,
    makespan_s: f64,
    sum_of_costs_s: f64,
    lower_bound_s: f64,
    warnings: &'a [String],
    robots: Vec<RobotKeys<'a>>,
}

#[derive(Serialize)]
struct RobotKeys<'a> {
    name: &'a str,
    outcome: &'a str,
    reason: Option<&'a str>,
    goal: CellKeys,
    arrival_s: Option<f64>,
    least_s: Option<f64>,
    waited_s: f64,
    distance_m: f64,
    energy_wh: Option<f64>,
    energy_upper_wh: Option<f64>,
    penalty: f64,
    stops: Vec<StopKeys<'a>>,
    path: Vec<VisitKeys>,
}

#[derive(Serialize)]
struct VisitKeys {
    col: u32,
    row: u32,
    x: f64,
    y: f64,
    z: f64,
    time_s: f64,
    stamina_wh: Option<f64>,
}

impl<'a> RobotKeys<'a> {
    fn of(journey: &'a Journey) -> Self {
        let visit = |&Visit { cell, point, time_s, stamina_wh }| VisitKeys {
            col: cell.col,
            row: cell.row,
            x: point.x,
            y: point.y,
            z: point.z,
            time_s,
            stamina_wh: f64::is_finite(stamina_wh).then_some(stamina_wh),
        };
        let (is_reached, is_metered) = (journey.outcome == Outcome::Reached, left_wh(journey).is_some());
        Self {
            name: &journey.name,
            outcome: journey.outcome.name(),
            reason: (!is_reached).then_some(&journey.reason),
            goal: CellKeys { col: journey.goal.col, row: journey.goal.row },
            arrival_s: is_reached.then(|| journey.arrival_s()),
            least_s: journey.least_s,
            waited_s: journey.waited_s,
            distance_m: journey.distance_m,
            energy_wh: is_metered.then_some(journey.energy_wh),
            energy_upper_wh: is_metered.then_some(journey.energy_upper_wh),
            penalty: journey.penalty,
            stops: journey.stops.iter().map(|stop| StopKeys::of(stop, is_metered)).collect(),
            path: journey.path.iter().map(visit).collect(),
        }
    }
}

/// A robot's stamina at the end, unless it has no limits.
fn left_wh(journey: &Journey) -> Option<f64> {
    journey.path.last().map(|visit| visit.stamina_wh).filter(|wh| wh.is_finite())
}

impl FleetReport {
    /// The plan as `hillwise fleet --json` prints it. Numbers keep every digit. For a robot with no limits, energy
    /// and stamina are `null`.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let document = Document {
            outcome: self.outcome.name(),
            reason: &self.reason,
            method: self.method.name(),
            moves: self.moves.count(),
            makespan_s: self.makespan_s,
            sum_of_costs_s: self.sum_of_costs_s,
            lower_bound_s: self.lower_bound_s,
            warnings: &self.warnings,
            robots: self.robots.iter().map(RobotKeys::of).collect(),
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }

    /// The timed routes as CSV: robot after robot, one row a point, with each stop on the row at which it begins.
    #[expect(clippy::missing_panics_doc, reason = "writing to memory cannot fail")]
    pub fn to_csv(&self) -> String {
        let metered = |wh: f64| if wh.is_finite() { wh.to_string() } else { String::new() };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADER.split(',')).expect("memory takes every row");
        for journey in &self.robots {
            for (index, Visit { cell, point, time_s, stamina_wh }) in journey.path.iter().enumerate() {
                let mut row = vec![as_text(&journey.name).into_owned(), journey.outcome.to_string()];
                row.extend([cell.col, cell.row].map(|count| count.to_string()));
                row.extend([point.x, point.y, point.z, *time_s, *stamina_wh].map(metered));
                let stop = journey.stops.iter().find(|stop| stop.index == index);
                row.extend(stop.map_or_else(Default::default, |stop| {
                    let name = as_text(stop.resource.name.as_deref().unwrap_or_default()).into_owned();
                    [
                        stop.resource.kind.name().to_owned(),
                        name,
                        metered(stop.gained_wh),
                        metered(stop.time_s),
                    ]
                }));
                writer.write_record(row).expect("memory takes every row");
            }
        }
        String::from_utf8(writer.into_inner().expect("memory takes every row")).expect("every field is text")
    }

    /// The extensions that [`FleetReport::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(extension, _)| extension)
    }

    /// Writes the plan, whole or not at all, in the format that the extension names.
    ///
    /// # Errors
    /// If the extension is not `json` or `csv`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = file::writer_for(path, FORMATS, "a fleet")?(self);
        file::write_atomically(path, |out| out.write_all(text.as_bytes()))
    }

    /// The sum of costs as a multiple of its lower bound, if that is above 0.
    pub(crate) fn ratio(&self) -> Option<String> {
        (self.lower_bound_s > 0.0).then(|| format!("{:.3}×", self.sum_of_costs_s / self.lower_bound_s))
    }
}

/// The reason, the figures, and a table of the first robots, with any that fail at the top. The layout is for people
/// and may change.
impl fmt::Display for FleetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut listed: Vec<_> = self.robots.iter().collect();
        listed.sort_by_key(|journey| {
            [Outcome::Reached, Outcome::Undecided].map(|last| journey.outcome == last)
        });
        let mut lines = vec![
            ("outcome", self.outcome.to_string()),
            ("search", format!("{}, {} directions", self.method, self.moves)),
        ];
        if listed.last().is_some_and(|journey| journey.outcome == Outcome::Reached) {
            let ratio = self.ratio().map(|ratio| format!(", {ratio} its lower bound of "));
            let bound = ratio.map(|ratio| ratio + &duration(self.lower_bound_s)).unwrap_or_default();
            lines.push(("makespan", duration(self.makespan_s)));
            lines.push(("costs", format!("a sum of {}{bound}", duration(self.sum_of_costs_s))));
        }
        summary::write(f, &self.reason, &lines)?;
        listed.truncate(MOST_LISTED);
        let head = ["robot", "outcome", "trip", "arrival", "waited", "stops", "distance", "stamina left"];
        let rows: Vec<_> =
            [head.map(String::from)].into_iter().chain(listed.iter().copied().map(row)).collect();
        writeln!(f)?;
        crate::export::columns::table(f, &rows, 3, 40)?;
        if self.robots.len() > MOST_LISTED {
            write!(f, "\n  and {} more", self.robots.len() - MOST_LISTED)?;
        }
        listed.retain(|journey| journey.outcome != Outcome::Reached);
        for (index, alike) in listed.chunk_by(|a, b| a.reason == b.reason).enumerate() {
            let names: Vec<_> = alike.iter().map(|journey| journey.name.as_str()).collect();
            write!(f, "{}\n{}: {}", if index == 0 { "\n" } else { "" }, names.join(", "), alike[0].reason)?;
        }
        Ok(())
    }
}

fn row(journey: &Journey) -> [String; 8] {
    let figure = |text: String| if journey.outcome == Outcome::Reached { text } else { "-".to_owned() };
    [
        journey.name.clone(),
        journey.outcome.to_string(),
        journey.path.first().map(|start| format!("{} to {}", start.cell, journey.goal)).unwrap_or_default(),
        figure(duration(journey.arrival_s())),
        figure(duration(journey.waited_s)),
        figure(journey.stops.len().to_string()),
        figure(distance(journey.distance_m)),
        left_wh(journey).map_or("-".to_owned(), |wh| figure(energy(wh.max(0.0)))),
    ]
}
