//! A day of deliveries, and the routes of orders, as summaries and as files.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::base::units::weighted;
use crate::courier::{Day, OrderRoute, Routes};
use crate::io::file;
use crate::{Cell, Outcome, Result};

type Writer<T> = fn(&T, &mut dyn Write) -> io::Result<()>;

const DAY: [(&str, Writer<Day>); 3] = [
    ("txt", |day, out| out.write_all(day.log.as_bytes())),
    ("log", |day, out| out.write_all(day.log.as_bytes())),
    ("json", |day, out| out.write_all(day.to_json().as_bytes())),
];
const ROUTES: [(&str, Writer<Routes>); 2] =
    [("json", |routes, out| out.write_all(routes.to_json().as_bytes())), ("csv", Routes::write_csv)];
/// The most routes that a summary lists.
const MOST_LISTED: usize = 20;

impl Day {
    /// The figures as one JSON object, without the log. `docs/courier.md` lists the keys.
    pub fn to_json(&self) -> String {
        let document = json!({
            "score": self.score.total,
            "robots": self.score.robots,
            "delivered": self.score.delivered,
            "orders": self.orders,
            "tips": self.score.tips,
            "cost": self.score.cost,
            "baseline_score": self.baseline.total,
            "baseline_delivered": self.baseline.delivered,
            "warnings": self.warnings,
        });
        format!("{document:#}\n")
    }

    /// The extensions that [`Day::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        DAY.into_iter().map(|(extension, _)| extension)
    }

    /// Writes the log, or for `.json` the figures; whole or not at all.
    ///
    /// # Errors
    /// If the extension is not `txt`, `log` or `json`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let write = file::writer_for(path.as_ref(), &DAY, "deliveries")?;
        file::write_atomically(path.as_ref(), |out| write(self, out))
    }
}

/// The layout is for people and may change.
impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (score, baseline) = (self.score, self.baseline);
        writeln!(f, "Score {}, with {} of {} orders delivered.", score.total, score.delivered, self.orders)?;
        writeln!(f, "  tips      {}\n  robots    {}, at a cost of {}", score.tips, score.robots, score.cost)?;
        write!(
            f,
            "  baseline  {}, with {} delivered by nearest order first",
            baseline.total, baseline.delivered
        )
    }
}

impl Routes {
    /// One JSON object, with a line for each route. `docs/courier.md` lists the keys.
    pub fn to_json(&self) -> String {
        let cell = |cell: &Cell| json!({ "col": cell.col, "row": cell.row });
        let keys = |route: &OrderRoute| {
            json!({
                "order": route.order,
                "outcome": route.outcome.name(),
                "from": cell(&route.from),
                "to": cell(&route.to),
                "steps": route.steps,
                "cost": route.cost,
                "corners": route.corners.iter().map(cell).collect::<Vec<_>>(),
            })
        };
        let routes: Vec<_> = self.routes.iter().map(|route| format!("\n    {}", keys(route))).collect();
        let (orders, approach) = (self.orders, self.approach.as_ref().map_or(Value::Null, keys));
        let (routes, warnings) = (routes.join(","), json!(self.warnings));
        format!(
            "{{\n  \"orders\": {orders},\n  \"approach\": {approach},\n  \"warnings\": {warnings},\n  \"routes\": [{routes}\n  ]\n}}\n"
        )
    }

    /// The extensions that [`Routes::save`] knows, in lower case and with no dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        ROUTES.into_iter().map(|(extension, _)| extension)
    }

    /// Writes JSON, or CSV with a row for each route; whole or not at all.
    ///
    /// # Errors
    /// If the extension is not one of [`Routes::extensions`], or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let write = file::writer_for(path.as_ref(), &ROUTES, "orders' routes")?;
        file::write_atomically(path.as_ref(), |out| write(self, out))
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "order,from_col,from_row,to_col,to_row,outcome,steps,cost")?;
        self.routes.iter().try_for_each(|OrderRoute { order, outcome, from, to, steps, cost, .. }| {
            writeln!(out, "{order},{},{},{},{},{outcome},{steps},{cost}", from.col, from.row, to.col, to.row)
        })
    }
}

/// The layout is for people and may change.
impl fmt::Display for Routes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = self.routes.iter().filter(|route| route.outcome == Outcome::Reached).count();
        write!(f, "Routes for {found} of {} orders. Cells are COL,ROW, from 0.", self.orders)?;
        let approach = self.approach.iter().map(|way| ("approach".to_owned(), way));
        let listed = self.routes.iter().take(MOST_LISTED).map(|it| (format!("order {}", it.order), it));
        for (name, route) in approach.chain(listed) {
            write!(f, "\n  {name:<9} {} to {}: ", route.from, route.to)?;
            match route.outcome {
                Outcome::Reached => write!(f, "{} steps, cost {}", route.steps, weighted(route.cost))?,
                outcome => write!(f, "{outcome}")?,
            }
        }
        match self.routes.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
