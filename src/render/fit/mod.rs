//! A fit's report: one HTML page that needs no script. `fit.html` lays it out, and escapes all text.

mod charts;

use std::path::Path;

use askama::Template;

use super::sheet;
use crate::Result;
use crate::base::units::{distance, duration, energy, excess};
use crate::fit::FitReport;
use crate::fit::words::signed;
use crate::io::file::{write_atomically, writer_for};
use charts::Chart;

#[derive(Template)]
#[template(path = "fit.html", config = "src/render/fit/askama.toml")]
struct Page<'a> {
    report: &'a FitReport,
    /// Each with its label, its figure and a detail.
    headlines: [(&'static str, String, String); 3],
    charts: [Chart; 4],
    values: Vec<[String; 4]>,
    logs: Vec<[String; 8]>,
}

impl Page<'_> {
    fn address(&self, chart: &Chart) -> String {
        sheet::address(&self.report.heading(), chart.figure())
    }
}

type Writer = fn(&FitReport) -> String;

const WRITERS: [(&str, Writer); 4] = [
    ("toml", FitReport::to_toml),
    ("json", FitReport::to_json),
    ("html", FitReport::to_html),
    ("svg", FitReport::to_svg),
];

impl FitReport {
    /// The report as one HTML page, which uses no network and no script.
    #[expect(clippy::missing_panics_doc, reason = "the page is written to memory")]
    pub fn to_html(&self) -> String {
        let (errors, margin) = (&self.errors, self.robot.margin().energy_percent);
        let number =
            |value: Option<f64>, none: &str| value.map_or(none.to_owned(), |value| value.to_string());
        let values = self
            .values
            .iter()
            .map(|it| [it.key.clone(), number(it.given, "–"), number(it.fitted, "kept"), it.note.clone()]);
        let logs = self.logs.iter().map(|log| {
            let [measured, predicted, upper] = [log.measured_wh, log.predicted_wh, log.upper_wh].map(energy);
            let [time, gaps] = [log.time_s, log.gap_s].map(duration);
            [
                log.file.clone(),
                distance(log.distance_m),
                time,
                gaps,
                measured,
                predicted,
                upper,
                signed(log.error),
            ]
        });
        let page = Page {
            report: self,
            headlines: [
                ("Median error", excess(errors.median), format!("On {}", errors.trials_in_words())),
                (
                    "Bias",
                    signed(Some(errors.bias)),
                    "Negative if the robot takes more than predicted".to_owned(),
                ),
                (
                    "Margin",
                    format!("{margin}%"),
                    format!("{} of {} were within it", errors.within_margin, errors.trials),
                ),
            ],
            charts: charts::all(self),
            values: values.collect(),
            logs: logs.collect(),
        };
        page.render().expect("formatting a figure cannot fail")
    }

    /// The report's charts as one SVG file.
    pub fn to_svg(&self) -> String {
        sheet::to_svg(&self.heading(), &charts::all(self).each_ref().map(Chart::figure))
    }

    fn heading(&self) -> String {
        format!("{}: {}", self.robot.name(), self.verdict())
    }

    /// Writes the profile as `.toml`, the report as `.json` or `.html`, or its charts as `.svg`, whole or not at all.
    ///
    /// # Errors
    /// If the extension is another, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = writer_for(path.as_ref(), &WRITERS, "a fit")?(self);
        write_atomically(path.as_ref(), |out| out.write_all(text.as_bytes()))
    }
}
