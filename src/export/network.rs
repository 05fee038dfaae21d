//! A network's report as text, JSON and CSV.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::base::units::figure;
use crate::io::file;
use crate::io::table::as_text;
use crate::{NetworkReport, Result};

/// The most nodes that the text lists.
const MOST_LISTED: usize = 40;

type Writer = fn(&NetworkReport) -> String;

const WRITERS: [(&str, Writer); 2] = [("json", NetworkReport::to_json), ("csv", NetworkReport::to_csv)];

#[derive(Serialize)]
struct Document<'a> {
    outcome: &'a str,
    reason: &'a str,
    proved: bool,
    algorithm: &'a str,
    objective: &'a str,
    start: &'a str,
    goal: &'a str,
    failure: Option<FailureKeys>,
    cost: Option<f64>,
    optimality_gap: Option<f64>,
    expanded: u64,
    warnings: &'a [String],
    nodes: &'a [String],
}

#[derive(Serialize)]
struct FailureKeys {
    cause: &'static str,
}

impl NetworkReport {
    /// The report as `hillwise plan --json` prints it.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let document = Document {
            outcome: self.outcome.name(),
            reason: &self.reason,
            proved: self.proved,
            algorithm: self.algorithm.name(),
            objective: crate::Objective::Cost.name(),
            start: &self.start,
            goal: &self.goal,
            failure: self.cause.map(|cause| FailureKeys { cause: cause.name() }),
            cost: self.cost,
            optimality_gap: self.optimality_gap,
            expanded: self.expanded,
            warnings: &self.warnings,
            nodes: &self.nodes,
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }

    /// A row for each node of the route, with the cost so far.
    #[expect(clippy::missing_panics_doc, reason = "writing to memory cannot fail")]
    pub fn to_csv(&self) -> String {
        let rows = self
            .nodes
            .iter()
            .zip(&self.costs)
            .map(|(node, cost)| [as_text(node).into_owned(), cost.to_string()]);
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [["node", "cost"].map(String::from)].into_iter().chain(rows) {
            writer.write_record(row).expect("rows are of one length");
        }
        String::from_utf8(writer.into_inner().expect("memory takes every write"))
            .expect("every field is text")
    }

    /// The extensions that [`NetworkReport::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|&(extension, _)| extension)
    }

    /// Writes the report in the format that the extension names, whole or not at all.
    ///
    /// # Errors
    /// If the extension is not `json` or `csv`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = file::writer_for(path, &WRITERS, "a report")?;
        file::write_atomically(path, |out| out.write_all(write(self).as_bytes()))
    }
}

/// The reason, then the route. The layout is for people and may change.
impl fmt::Display for NetworkReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quality = if self.optimality_gap.is_some() { ": the least cost" } else { "" };
        let mut lines =
            vec![("outcome", self.outcome.to_string()), ("search", format!("{}{quality}", self.algorithm))];
        if let Some(cost) = self.cost {
            let mut names: Vec<&str> = self.nodes.iter().map(String::as_str).collect();
            if names.len() > MOST_LISTED {
                names.splice(MOST_LISTED / 2..names.len() - MOST_LISTED / 2, ["…"]);
            }
            lines.extend([("route", names.join(" → ")), ("cost", figure(cost))]);
        }
        write!(f, "{}", self.reason)?;
        lines.iter().try_for_each(|(label, text)| write!(f, "\n  {label:<9} {text}"))
    }
}
