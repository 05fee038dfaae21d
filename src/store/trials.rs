//! Trials, as rows.

use std::ops::Range;

use super::connection::{Attempt, Connection};
use super::runs::StoredRun;
use super::value::{Fields, Table, Value, row};
use super::{runs, schema};
use crate::Result;
use crate::batch::columns::{Field, Kind};
use crate::batch::{Manifest, Trial, columns};
use std::sync::LazyLock;

/// How many trials are read at once. No lock is held between two pages.
pub(super) const PAGE: usize = 2000;

static NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| ["run"].into_iter().chain(columns::stored().map(|it| it.name)).collect());
static TRIALS: LazyLock<Table> = LazyLock::new(|| Table { name: "trials", columns: &NAMES, key: "trial" });
/// Version 1 of the schema had no relative margins, so its upper energy is the expected one. It had no penalties.
static NAMES_1: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let old = |&name: &&'static str| match name {
        "energy_upper_wh" => "energy_wh",
        "penalty" => "CAST(NULL AS DOUBLE PRECISION)",
        _ => name,
    };
    NAMES.iter().map(old).collect()
});
static TRIALS_1: LazyLock<Table> = LazyLock::new(|| Table { columns: &NAMES_1, ..*TRIALS });

const FAILED_DRIVES: Table =
    Table { name: "failed_drives", columns: &["run", "trial", "cause", "drives"], key: "trial" };

pub(super) fn stored(connection: &mut dyn Connection, run: &StoredRun) -> Attempt<Vec<Range<u64>>> {
    let mut ranges: Vec<Range<u64>> = Vec::new();
    loop {
        let rest = within(run, &(ranges.last().map_or(0, |last| last.end)..run.trials));
        let sql = format!("SELECT trial FROM trials WHERE {rest} ORDER BY trial LIMIT {}", 10 * PAGE);
        let numbers: Vec<u64> = connection.reading(|connection| connection.column(&sql))?;
        if numbers.is_empty() {
            return Ok(ranges);
        }
        for number in numbers {
            match ranges.last_mut() {
                Some(last) if last.end == number => last.end += 1,
                _ => ranges.push(number..number + 1),
            }
        }
    }
}

/// The condition for the rows of these trials.
fn within(run: &StoredRun, numbers: &Range<u64>) -> String {
    format!("run = {} AND trial >= {} AND trial < {}", run.id, numbers.start, numbers.end)
}

/// Stores the trials in one transaction.
pub(super) fn append(connection: &mut dyn Connection, run: &StoredRun, trials: &[Trial]) -> Attempt<()> {
    let rows: Vec<_> = trials.iter().map(|trial| trial_row(run.id, trial)).collect();
    let mut failures = Vec::new();
    for trial in trials {
        for (cause, &count) in trial.drives.iter().flat_map(|drives| &drives.stopped_by) {
            failures.push(row![run.id, trial.number, cause.name(), count]);
        }
    }
    schema::migrate(connection)?;
    connection.execute(connection.dialect().begin)?;
    runs::confirm(connection, run)?;
    connection.insert(&TRIALS, &rows)?;
    connection.insert(&FAILED_DRIVES, &failures)?;
    connection.execute("COMMIT")
}

/// The first [`PAGE`] stored trials among `numbers`.
pub(super) fn page(
    connection: &mut dyn Connection,
    run: &StoredRun,
    manifest: &Manifest,
    numbers: Range<u64>,
) -> Attempt<Vec<Trial>> {
    let table = if schema::version(connection)? == 1 { &TRIALS_1 } else { &TRIALS };
    let rows = connection.select(table, &within(run, &numbers), Some(PAGE))?;
    let mut trials: Vec<_> = rows.into_iter().map(|row| read(row, manifest)).collect::<Result<_>>()?;
    let Some(last) = trials.last().map(|trial| trial.number) else { return Ok(trials) };
    for row in connection.select(&FAILED_DRIVES, &within(run, &(numbers.start..last + 1)), None)? {
        let mut row = row.skip(1);
        let number: u64 = row.take()?;
        // Another shard may have stored a trial since the page was read.
        if let Ok(index) = trials.binary_search_by_key(&number, |trial| trial.number)
            && let Some(drives) = &mut trials[index].drives
        {
            drives.stopped_by.insert(row.parse()?, row.take()?);
        }
    }
    Ok(trials)
}

fn trial_row(run: u64, trial: &Trial) -> Vec<Value> {
    let values = columns::stored().map(|column| match (column.get)(trial) {
        Field::Empty => Value::Null,
        Field::Flag(flag) => flag.into(),
        Field::Whole(whole) => i64::try_from(whole).unwrap_or(i64::MAX).into(),
        Field::Number(number) => number.into(),
        Field::Text(text) => text.into(),
    });
    [run.into()].into_iter().chain(values).collect()
}

fn read(row: Fields, manifest: &Manifest) -> Result<Trial> {
    let (mut row, mut trial) = (row.skip(1), Trial::blank());
    for column in columns::stored() {
        let text;
        let field = match column.kind {
            Kind::Flag => row.take::<Option<_>>()?.map(Field::Flag),
            Kind::Whole => row.take::<Option<i64>>()?.map(|whole| Field::Whole(whole.into())),
            Kind::Number => row.take::<Option<_>>()?.map(Field::Number),
            Kind::Text => {
                text = row.take::<Option<String>>()?;
                text.as_deref().map(Field::Text)
            }
        };
        let is_read = (column.set)(&mut trial, field.unwrap_or(Field::Empty)).is_some();
        if !is_read || trial.terrain >= manifest.terrains.len() || trial.party >= manifest.parties.len() {
            return Err(row.unreadable());
        }
    }
    Ok(trial)
}
