//! A drive as a summary, as JSON, and as a route file.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{route_json, summary};
use crate::base::units::{distance, duration, energy, excess, figure, round};
use crate::io::file;
use crate::{DriveReport, Outcome, Report, Result};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    driven: route_json::Document<'a>,
    replans: u64,
    turned_back_at: Option<usize>,
    sense_m: f64,
    seen_cells: u64,
    excess: Option<f64>,
    informed: InformedKeys<'a>,
}

#[derive(Serialize)]
struct InformedKeys<'a> {
    outcome: &'a str,
    reason: &'a str,
    proved: bool,
    distance_m: f64,
    time_s: f64,
    energy_wh: Option<f64>,
    cost: Option<f64>,
    penalty: f64,
    ascent_m: f64,
    descent_m: f64,
}

impl DriveReport {
    /// The drive as `hillwise drive --json` prints it: the keys of [`Report::to_json`] for the trip as it was
    /// driven, and then its own.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let Report { outcome, reason, proved, route, .. } = &self.informed;
        let document = Document {
            driven: route_json::Document::of(&self.report),
            replans: self.replans,
            turned_back_at: self.turned_back_at,
            sense_m: self.sense_m,
            seen_cells: self.seen_cells,
            excess: self.excess(),
            informed: InformedKeys {
                outcome: outcome.name(),
                reason,
                proved: *proved,
                distance_m: route.distance_m,
                time_s: route.time_s,
                energy_wh: route.final_stamina_wh.is_finite().then_some(route.energy_wh),
                cost: route.weighted_cost,
                penalty: route.penalty,
                ascent_m: route.ascent_m,
                descent_m: route.descent_m,
            },
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }

    /// Writes [`DriveReport::to_json`] to a `.json` file, and the driven route in any other format of
    /// [`Report::save`].
    ///
    /// # Errors
    /// As [`Report::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            file::write_atomically(path, |out| out.write_all(self.to_json().as_bytes()))
        } else {
            self.report.save(path)
        }
    }
}

/// The summary of the trip as it was driven, and how that compares. The layout is for people and may change.
impl fmt::Display for DriveReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = summary::lines(&self.report, "driven");
        lines.extend([
            ("seen", format!("{} cells, within {}", self.seen_cells, distance(self.sense_m))),
            ("replans", self.replans.to_string()),
            ("informed", informed(&self.informed)),
        ]);
        lines.extend(self.excess().zip(self.informed.objective).map(|(share, objective)| {
            ("excess", format!("{} in {objective}, over a robot that knew everything", excess(share)))
        }));
        summary::write(f, &self.report.reason, &lines)?;
        super::schedule::write(f, &self.report)
    }
}

fn informed(Report { outcome, reason, route, .. }: &Report) -> String {
    if *outcome != Outcome::Reached {
        return format!("{outcome}. {reason}");
    }
    let mut totals = vec![distance(route.distance_m), duration(route.time_s)];
    totals.extend(route.final_stamina_wh.is_finite().then(|| energy(route.energy_wh)));
    totals.extend(route.weighted_cost.map(|cost| format!("cost {}", figure(cost))));
    totals.extend((route.penalty > 0.0).then(|| format!("penalty {}", round(route.penalty))));
    format!("{outcome}: {}", totals.join(", "))
}
