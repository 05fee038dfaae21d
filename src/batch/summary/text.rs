//! A summary laid out for a terminal.

use std::fmt;

use super::Summary;
use super::tables::{Column, Group, Table};
use super::words::printable;

/// A table wider than this goes on below, with the parties named again.
const WIDTH: usize = 100;
const GAP: &str = "  ";

/// Tables of rounded figures. The layout is for people and may change: programs should read
/// [`Summary::to_json`].
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", printable(&self.manifest.name), self.scope())?;
        self.shortfall().iter().try_for_each(|warning| write!(f, "\n{warning}"))?;
        let tables = [
            Some(self.success_table()),
            self.paired_success_table(),
            self.paired_cost_table(),
            self.published_table(),
            self.drive_table(),
            self.cost_table(),
            self.cost_pair_table(),
            self.battery_table(),
            self.survival_table(),
        ];
        tables.iter().flatten().try_for_each(|table| write!(f, "\n\n{table}"))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.title)?;
        let keys = self.keys.iter().map(|column| padded(column, |text, width| format!("{text:width$}")));
        let keys = beside(keys, "");
        let mut blocks: Vec<Vec<String>> = Vec::new();
        for group in self.groups.iter().map(Group::lines) {
            if blocks.last().is_none_or(|block| width(block) + width(&group) > WIDTH) {
                blocks.push(keys.clone());
            }
            for (line, more) in blocks.last_mut().into_iter().flatten().zip(&group) {
                line.push_str(more);
            }
        }
        for (index, block) in blocks.iter().enumerate() {
            f.write_str(if index > 0 { "\n" } else { "" })?;
            let mut lines = block.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty());
            lines.try_for_each(|line| write!(f, "\n{line}"))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{GAP}{note}"))
    }
}

impl Group {
    fn lines(&self) -> Vec<String> {
        let columns = self.columns.iter().map(|it| padded(it, |text, width| format!("{text:>width$}")));
        beside(columns, &self.heading)
    }
}

/// A column's heading and cells, all of one width.
fn padded(column: &Column, pad: fn(&str, usize) -> String) -> Vec<String> {
    let width = width(&column.cells).max(column.heading.chars().count());
    [&column.heading].into_iter().chain(&column.cells).map(|text| pad(text, width)).collect()
}

/// Lines of one width: a heading, and under it some columns, each after a gap.
fn beside(columns: impl Iterator<Item = Vec<String>>, heading: &str) -> Vec<String> {
    let join = |left: Vec<String>, right: Vec<String>| {
        left.into_iter().zip(right).map(|(left, right)| left + GAP + &right).collect()
    };
    let mut lines = columns.reduce(join).unwrap_or_default();
    let width = width(&lines).max(heading.chars().count());
    lines.insert(0, heading.to_owned());
    lines.iter().map(|line| format!("{GAP}{line:>width$}")).collect()
}

fn width(lines: &[String]) -> usize {
    lines.iter().map(|line| line.chars().count()).max().unwrap_or(0)
}
