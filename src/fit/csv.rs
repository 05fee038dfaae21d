//! Logs in CSV.

use std::path::Path;

use toml_datetime::{Datetime, Offset};

use super::columns::{LogOptions, Quantity, Source, bare};
use super::log::{Column, Log};
use crate::io::table::{self, Row, Table};
use crate::io::{decimal, file, text};
use crate::{Error, Result};

pub(super) fn read(path: &Path, name: &str, options: &LogOptions) -> Result<Log> {
    if let Some(topic) = options.topics.first() {
        return Err(Error::input(format!("this is no ROS 2 bag, so it has no topic `{topic}`"))
            .fix("Leave out ‹topics›."));
    }
    let text = text::read_lossy(file::open_text(path)?, path)?;
    let text = text.as_str();
    let is_header =
        |headings: &::csv::StringRecord| headings.iter().filter(|it| options.knows(it)).nth(1).map(drop);
    options.given()?;
    let (table, ()) = Table::find(&text, is_header).ok_or_else(|| {
        table::no_header(&text, &[]).fix(
            r#"Name the columns as in `time_s,power_w,x,y,z`, or give their own names as in ‹columns.time_s = "NAME"›."#,
        )
    })?;
    let sources = sources(&table, options).map_err(|error| error.at_line(table.header().0))?;
    let column = |source: &Source| table::Column { name: source.name, index: source.index };
    let table = table
        .with_keys(sources.iter().filter(|it| it.quantity != Quantity::Surface).map(column).collect())?;

    let blank = |source: &Source| match source.quantity {
        Quantity::Surface => Column::Texts(Vec::new()),
        _ => Column::Numbers(Vec::new()),
    };
    let (mut columns, mut lines): (Vec<_>, _) = (sources.iter().map(blank).collect(), Vec::new());
    for row in table.rows() {
        let row = row?;
        for (source, values) in sources.iter().zip(&mut columns) {
            match values {
                Column::Texts(names) => names.push(row.text(column(source)).to_owned()),
                Column::Numbers(numbers) => numbers.push(reading(&row, column(source), source)?),
            }
        }
        lines.push(row.line);
    }
    let columns: Vec<_> = sources.iter().copied().zip(&columns).collect();
    Log::of_table(name, &columns, |error, row| error.at_line(lines[row]))
}

/// The columns to read. Dates and times of day need no unit.
fn sources(table: &Table, options: &LogOptions) -> Result<Vec<Source>> {
    let (_, headings) = table.header();
    let mut sources = options.sources(&headings)?;
    if sources.iter().all(|source| source.quantity != Quantity::Time)
        && let Some(index) = headings.iter().position(|heading| bare(heading) == Some(Quantity::Time))
        && let Some(Ok(first)) = table.rows().next()
        && seconds(first.text(table::Column { name: "time", index })).is_some()
    {
        sources.push(Source { index, name: "time", quantity: Quantity::Time, factor: 1.0 });
    }
    options.check_units(&headings, &sources).map(|()| sources)
}

/// NaN if the cell has none.
fn reading(row: &Row, column: table::Column, source: &Source) -> Result<f64> {
    let text = row.text(column);
    if text.is_empty() || decimal::is_missing(text) {
        return Ok(f64::NAN);
    }
    let dated = || seconds(text).filter(|_| source.quantity == Quantity::Time);
    row.number(column).or_else(|error| dated().map(|time_s| time_s / source.factor).ok_or(error))
}

/// A time of day, with or without a date, as ISO 8601 writes them.
fn seconds(text: &str) -> Option<f64> {
    let Datetime { date, time, offset } = text.parse().ok()?;
    let days = date.map_or(0, |date| {
        // With years that begin in March, a leap day comes last.
        let (year, month) =
            (i64::from(date.year) - i64::from(date.month < 3), (i64::from(date.month) + 9) % 12);
        365 * (year - 2000) + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(date.day)
    });
    let ahead = if let Some(Offset::Custom { minutes }) = offset { minutes.into() } else { 0 };
    let time = time?;
    let minutes = (24 * days + i64::from(time.hour)) * 60 + i64::from(time.minute) - ahead;
    Some(60.0 * minutes as f64 + f64::from(time.second?) + 1e-9 * f64::from(time.nanosecond.unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::seconds;

    #[test]
    fn times_are_as_far_apart_as_the_calendar_says() {
        let apart = |from, to| seconds(to).unwrap() - seconds(from).unwrap();
        assert!((apart("2024-02-28 23:59:59.5", "2024-03-01T00:00:00") - 86_400.5).abs() < 1e-6);
        assert!((apart("2025-12-31T23:00:00Z", "2026-01-01T01:00:01+02:00") - 1.0).abs() < 1e-6);
        assert_eq!((seconds("00:01:30"), seconds("2024-02-28"), seconds("12.5")), (Some(90.0), None, None));
    }
}
