//! A route as a table, one row a point.

use std::borrow::Cow;

use super::visits::{Visit, visits};
use crate::Report;
use crate::io::table::as_text;

/// `lon` and `lat` are there only where degrees are known.
const HEADER: [&str; 14] = [
    "col",
    "row",
    "x",
    "y",
    "z",
    "distance_m",
    "time_s",
    "stamina_wh",
    "stop_kind",
    "stop_name",
    "stop_gained_wh",
    "stop_time_s",
    "lon",
    "lat",
];

/// The trip's outcome is on every row, so that no part of the table passes for a route to the goal.
const LAST: [&str; 12] = [
    "heading_deg",
    "pitch_deg",
    "roll_deg",
    "turns_on_spot",
    "outcome",
    "turn_deg",
    "turn_energy_wh",
    "reversing",
    "cusp",
    "stop_work_w",
    "stop_payload_kg",
    "stop_heading_deg",
];

impl Report {
    /// The route as CSV, one row a point, with each stop on the row of its point and the outcome on
    /// every row. A point with several stops has a row for each. Numbers keep every digit.
    /// For a robot with no limits, stamina is empty. Where the projection is known, there
    /// are also `lon` and `lat`.
    #[expect(clippy::missing_panics_doc, reason = "writing to memory cannot fail")]
    pub fn to_csv(&self) -> String {
        let route = &self.route;
        let metered =
            |wh: f64| if route.final_stamina_wh.is_finite() { wh.to_string() } else { String::new() };
        let rows = visits(route).map(|Visit { ref at, stop, .. }| {
            let [col, row] = [at.cell.col, at.cell.row].map(|count| count.to_string());
            let [x, y, z, distance_m, time_s] =
                [at.point.x, at.point.y, at.point.z, at.distance_m, at.time_s].map(|value| value.to_string());
            let [kind, name, gained_wh, waited_s] = stop.map_or_else(Default::default, |stop| {
                let name = stop.resource.name.as_deref().map_or(Cow::Borrowed(""), as_text);
                let kind = stop.resource.kind.name().to_owned();
                [kind, name.into_owned(), metered(stop.gained_wh), stop.time_s.to_string()]
            });
            let [lon, lat] =
                self.lon_lat(at).map_or_else(Default::default, |at| at.map(|deg| deg.to_string()));
            let stamina_wh = metered(at.stamina_wh);
            let pose = at.pose();
            let [heading, pitch, roll] =
                [pose.heading_deg, pose.pitch_deg, pose.roll_deg].map(|deg| deg.to_string());
            let place = [
                col, row, x, y, z, distance_m, time_s, stamina_wh, kind, name, gained_wh, waited_s, lon, lat,
            ];
            let [on_spot, reversing, cusp] =
                [at.turns_on_spot, at.reversing, at.cusp].map(|flag| flag.to_string());
            let (turn, turn_wh) = (at.turn_deg.to_string(), metered(at.turn_energy_wh));
            let work = stop.map(|stop| {
                stop.work_figures().map(|(_, value)| value.map(|it| it.to_string()).unwrap_or_default())
            });
            let ([work_w, payload_kg, facing], outcome) =
                (work.unwrap_or_default(), self.outcome.to_string());
            (
                place,
                [
                    heading, pitch, roll, on_spot, outcome, turn, turn_wh, reversing, cusp, work_w,
                    payload_kg, facing,
                ],
            )
        });
        let has_degrees = self.crs.as_ref().is_some_and(|crs| crs.has_degrees());
        let width = HEADER.len() - if has_degrees { 0 } else { 2 };
        let mut writer = csv::Writer::from_writer(Vec::new());
        // A heading and a turn give the one before only as nearly as a map's north holds along a step.
        let mut first =
            route.from_heading_deg.map(|deg| ["from_heading_deg".to_owned(), deg.to_string()].into_iter());
        for (place, last) in [(HEADER.map(String::from), LAST.map(String::from))].into_iter().chain(rows) {
            let first = first.as_mut().map(|texts| texts.next().unwrap_or_default());
            writer
                .write_record(place[..width].iter().chain(&last).chain(&first))
                .expect("rows are of one length");
        }
        String::from_utf8(writer.into_inner().expect("memory takes every write"))
            .expect("every field is text")
    }
}
