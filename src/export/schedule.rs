//! A report's schedule as JSON, as CSV and as a table to read.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::columns::table;
use crate::base::units::{distance, energy, round};
use crate::io::file;
use crate::io::table::as_text;
use crate::{Activity, Entry, Report, Result};

/// The promised keys and columns.
#[derive(Serialize)]
pub(super) struct EntryKeys {
    sortie: usize,
    kind: Activity,
    name: String,
    col: u32,
    row: u32,
    x: f64,
    y: f64,
    lon: Option<f64>,
    lat: Option<f64>,
    index: usize,
    distance_m: f64,
    start_s: f64,
    end_s: f64,
    start_wh: Option<f64>,
    end_wh: Option<f64>,
    payload_kg: f64,
}

impl EntryKeys {
    pub fn of(report: &Report) -> Vec<Self> {
        let keys =
            |Entry { activity, name, cell, index, sortie, distance_m, times_s, stamina_wh, payload_kg }| {
                let at = &report.route.path[index];
                let ([start_s, end_s], [x, y]) = (times_s, [at.point.x, at.point.y]);
                let [start_wh, end_wh] = stamina_wh.map(|wh: f64| wh.is_finite().then_some(wh));
                let [lon, lat] = report.lon_lat(at).map_or([None; 2], |degrees| degrees.map(Some));
                let (kind, col, row) = (activity, cell.col, cell.row);
                Self {
                    sortie,
                    kind,
                    name,
                    col,
                    row,
                    x,
                    y,
                    lon,
                    lat,
                    index,
                    distance_m,
                    start_s,
                    end_s,
                    start_wh,
                    end_wh,
                    payload_kg,
                }
            };
        report.schedule().into_iter().map(keys).collect()
    }
}

impl Report {
    /// The [schedule](Report::schedule) as CSV, one row an entry. Numbers keep every digit.
    #[expect(clippy::missing_panics_doc, reason = "writing to memory cannot fail")]
    pub fn schedule_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for entry in EntryKeys::of(self) {
            let name = as_text(&entry.name).into_owned();
            writer.serialize(EntryKeys { name, ..entry }).expect("rows are of one length");
        }
        String::from_utf8(writer.into_inner().expect("memory takes every write"))
            .expect("every field is text")
    }

    /// Writes [`Report::schedule_csv`] to a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_schedule(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write_atomically(path.as_ref(), |out| out.write_all(self.schedule_csv().as_bytes()))
    }

    /// Whether its waypoints have work or names, so that people want its schedule.
    pub(crate) fn is_mission(&self) -> bool {
        self.waypoints.iter().any(|waypoint| waypoint.has_work || self.names.contains_key(&waypoint.given))
    }
}

/// Starts a line for each entry, if the report is of a mission that gets under way.
pub(super) fn write(f: &mut fmt::Formatter<'_>, report: &Report) -> fmt::Result {
    if !report.is_mission() || report.route.path.len() + report.route.stops.len() < 2 {
        return Ok(());
    }
    let entries = report.schedule();
    let has_payload = entries.iter().any(|entry| entry.payload_kg != 0.0);
    let row = |entry: &Entry| {
        let is_instant = matches!(
            entry.activity,
            Activity::Start | Activity::Waypoint | Activity::Goal | Activity::Home | Activity::Failure
        );
        let [before, after] =
            entry.stamina_wh.map(|wh| if wh.is_finite() { energy(wh.max(0.0)) } else { String::new() });
        let [until, after] =
            [clock(entry.times_s[1]), after].map(|text| if is_instant { String::new() } else { text });
        let payload = if has_payload { format!("{} kg", round(entry.payload_kg)) } else { String::new() };
        let (what, at) = (entry.activity.to_string(), entry.cell.to_string());
        [
            entry.sortie.to_string(),
            what,
            entry.name.clone(),
            at,
            distance(entry.distance_m),
            clock(entry.times_s[0]),
            until,
            before,
            after,
            payload,
        ]
    };
    let head = [
        "sortie",
        "what",
        "name",
        "at",
        "after",
        "from",
        "until",
        "stamina",
        "then",
        if has_payload { "payload" } else { "" },
    ];
    writeln!(f)?;
    table(f, &[head.map(String::from)].into_iter().chain(entries.iter().map(row)).collect::<Vec<_>>(), 4, 32)
}

/// Hours, minutes and seconds.
fn clock(time_s: f64) -> String {
    let seconds = time_s.round() as u64;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
