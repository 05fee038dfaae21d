//! A comparison as text and JSON.

use std::fmt;

use serde::Serialize;

use crate::base::units::{distance, duration, energy, percent, round, weighted};
use crate::{Attempt, Comparison, Heuristic, Objective, Outcome};

#[derive(Serialize)]
struct Document<'a> {
    outcome: &'a str,
    reason: String,
    objective: &'a str,
    best: Option<f64>,
    attempts: Vec<AttemptKeys<'a>>,
    left_out: Vec<LeftOutKeys<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct AttemptKeys<'a> {
    algorithm: &'a str,
    heuristic: Option<&'a str>,
    weight: f64,
    outcome: &'a str,
    reason: &'a str,
    proved: bool,
    cost: Option<f64>,
    excess: Option<f64>,
    excess_share: Option<f64>,
    optimality_gap: Option<f64>,
    expanded: Option<u64>,
    search_time_s: f64,
}

#[derive(Serialize)]
struct LeftOutKeys<'a> {
    algorithm: &'a str,
    reason: &'a str,
}

impl Comparison {
    /// The comparison as `hillwise compare --json` prints it.
    #[expect(clippy::missing_panics_doc, reason = "the document holds nothing that JSON cannot")]
    pub fn to_json(&self) -> String {
        let name = |outcome: Option<Outcome>| outcome.map_or("negative_cycle", Outcome::name);
        let attempts = self.attempts.iter().map(|attempt| AttemptKeys {
            algorithm: attempt.algorithm.name(),
            heuristic: attempt.heuristic.map(Heuristic::name),
            weight: attempt.weight,
            outcome: name(attempt.outcome),
            reason: &attempt.reason,
            proved: attempt.proved,
            cost: attempt.cost,
            excess: attempt.excess,
            excess_share: attempt.excess_share,
            optimality_gap: attempt.optimality_gap,
            expanded: attempt.expanded,
            search_time_s: attempt.time.as_secs_f64(),
        });
        let left_out = self.left_out.iter();
        let document = Document {
            outcome: name(self.outcome().ok()),
            reason: self.reason(),
            objective: self.objective.name(),
            best: self.best,
            warnings: &self.warnings,
            attempts: attempts.collect(),
            left_out: left_out.map(|(it, reason)| LeftOutKeys { algorithm: it.name(), reason }).collect(),
        };
        serde_json::to_string_pretty(&document).expect("every key is text") + "\n"
    }

    /// What it comes to, in a sentence or two.
    pub(crate) fn reason(&self) -> String {
        let Some(best) = self.best else {
            return match self.decisive() {
                Some(attempt) if attempt.outcome.is_some() => attempt.reason.clone(),
                _ => "No route is the best, as a negative cycle lies on the way.".to_owned(),
            };
        };
        let winners = || self.attempts.iter().filter(|attempt| attempt.excess == Some(0.0));
        let is_proved = self.attempts.iter().any(|attempt| attempt.optimality_gap == Some(0.0));
        format!(
            "The least {}{} is {}, by {} of {}.",
            self.measure(),
            if is_proved { "" } else { " found" },
            self.show(best),
            winners().count(),
            if self.attempts.len() == 1 {
                "1 algorithm".into()
            } else {
                format!("{} algorithms", self.attempts.len())
            },
        )
    }

    fn measure(&self) -> String {
        format!("{}{}", self.objective, if self.has_penalty { " plus penalty" } else { "" })
    }

    /// A sentence for each reason to leave algorithms out.
    pub(crate) fn omissions(&self) -> Vec<String> {
        let mut groups: Vec<(Vec<&str>, &str)> = Vec::new();
        for (algorithm, why) in &self.left_out {
            let why = why.strip_prefix(algorithm.name()).unwrap_or(why);
            match groups.iter_mut().find(|(_, other)| *other == why) {
                Some((names, _)) => names.push(algorithm.name()),
                None => groups.push((vec![algorithm.name()], why)),
            }
        }
        let sentence = |(names, why): (Vec<&str>, &str)| {
            let subject = match names.len() {
                _ if !why.starts_with(' ') => "",
                1 => "it",
                _ if why.starts_with(" cannot") => "they",
                _ => "each",
            };
            format!("Left out {}: {subject}{why}.", names.join(", "))
        };
        groups.into_iter().map(sentence).collect()
    }

    /// A cost, with its unit.
    pub(crate) fn show(&self, cost: f64) -> String {
        match self.objective {
            Objective::Energy => energy(cost),
            Objective::Time => duration(cost),
            Objective::Distance => distance(cost),
            Objective::Cost => weighted(cost),
        }
    }

    /// As a share, unless the best is not above 0.
    pub(crate) fn show_excess(&self, attempt: &Attempt) -> Option<String> {
        Some(match (attempt.excess?, attempt.excess_share) {
            (excess, _) if excess <= 0.0 => "best".to_owned(),
            (_, Some(share)) => format!("+{}", percent(share)),
            (excess, None) => format!("+{}", self.show(excess)),
        })
    }
}

impl Attempt {
    pub(crate) fn label(&self) -> String {
        let weight = (self.weight > 1.0).then(|| format!("×{}", self.weight));
        let settings: Vec<_> = self.heuristic.map(|it| it.to_string()).into_iter().chain(weight).collect();
        if settings.is_empty() {
            self.algorithm.to_string()
        } else {
            format!("{} ({})", self.algorithm, settings.join(" "))
        }
    }

    pub(crate) fn ending(&self) -> &'static str {
        self.outcome.map_or("negative cycle", Outcome::name)
    }

    pub(crate) fn show_time(&self) -> String {
        format!("{} ms", round((self.time.as_secs_f64() * 1e6).round() / 1e3))
    }
}

/// A sentence, a table, and what was left out. The layout is for people and may change.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
        let head = ["algorithm", "outcome", &self.measure(), "excess", "expanded", "search time"];
        let mut rows = vec![head.map(String::from)];
        rows.extend(self.attempts.iter().map(|attempt| {
            [
                attempt.label(),
                attempt.ending().to_owned(),
                or_dash(attempt.cost.map(|cost| self.show(cost))),
                or_dash(self.show_excess(attempt)),
                or_dash(attempt.expanded.map(|count| count.to_string())),
                attempt.show_time(),
            ]
        }));
        write!(f, "{}", self.reason())?;
        super::columns::table(f, &rows, 2, usize::MAX)?;
        self.omissions().iter().try_for_each(|sentence| write!(f, "\n{sentence}"))
    }
}
