//! Tells our databases from others, makes the tables in an empty one, and migrates an old one.

use super::connection::{Attempt, Connection, Opening};
use crate::Error;

const VERSION: i64 = 2;
const TABLES: &str = include_str!("schema.sql");
const RESULTS: &str = include_str!("results.sql");
/// Version 1 had no relative margins and no penalties, and kept no water and no coordinates for its maps.
const FROM_VERSION_1: &str = "ALTER TABLE trials ADD COLUMN energy_upper_wh DOUBLE PRECISION; \
                              ALTER TABLE trials ADD COLUMN penalty DOUBLE PRECISION; \
                              ALTER TABLE terrains ADD COLUMN relief_surfaces BYTEA; \
                              ALTER TABLE terrains ADD COLUMN axes TEXT; \
                              UPDATE trials SET energy_upper_wh = energy_wh, penalty = 0 WHERE energy_wh IS NOT NULL; \
                              UPDATE hillwise_schema SET version = 2";

/// Checks that the database is one that this version can use. It writes only to one that is empty.
pub(super) fn prepare(connection: &mut dyn Connection, opening: Opening) -> Attempt<()> {
    if is_ready(connection)? {
        return Ok(());
    }
    if opening == Opening::Existing {
        return Err(Error::input("this database is empty").fix("Store a batch's trials in it first.").into());
    }
    connection.execute(connection.dialect().begin_alone)?;
    // Another shard may have got there first.
    if !is_ready(connection)? {
        connection.execute(&format!("{TABLES} CREATE VIEW results AS {RESULTS}"))?;
    }
    connection.execute("COMMIT")
}

/// Brings an old database up to date, for trials to be stored. One that is only read stays as it is.
pub(super) fn migrate(connection: &mut dyn Connection) -> Attempt<()> {
    if version(connection)? == VERSION {
        return Ok(());
    }
    let dialect = connection.dialect();
    connection.execute(dialect.begin_alone)?;
    if version(connection)? == 1 {
        connection.execute(&format!("{FROM_VERSION_1}; {} {RESULTS}", dialect.replace_results))?;
    }
    connection.execute("COMMIT")
}

pub(super) fn version(connection: &mut dyn Connection) -> Attempt<i64> {
    connection.single("SELECT version FROM hillwise_schema")
}

/// False if the database is empty; an error if it holds anything but our schema.
fn is_ready(connection: &mut dyn Connection) -> Attempt<bool> {
    let dialect = connection.dialect();
    let tables: Vec<String> = connection.column(dialect.tables)?;
    let Some(first) = tables.first() else { return Ok(false) };
    if !tables.iter().any(|table| table == "hillwise_schema") {
        let cause = format!("this is not a Hillwise database: it holds other tables, such as `{first}`");
        return Err(Error::input(cause).fix(dialect.elsewhere).into());
    }
    let version = version(connection)?;
    if (1..=VERSION).contains(&version) {
        return Ok(true);
    }
    let cause =
        format!("the database has schema version {version}, and this Hillwise knows only 1 to {VERSION}");
    Err(Error::input(cause).fix("Use a newer Hillwise, or another database.").into())
}
