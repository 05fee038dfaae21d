//! Tells our databases from others, and makes the tables in an empty one.

use super::connection::{Attempt, Connection, Opening};
use crate::Error;

const VERSION: i64 = 1;
const TABLES: &str = include_str!("schema.sql");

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
        connection.execute(TABLES)?;
    }
    connection.execute("COMMIT")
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
    let version: i64 = connection.single("SELECT version FROM hillwise_schema")?;
    if version == VERSION {
        return Ok(true);
    }
    let cause = format!("the database has schema version {version}, and this Hillwise knows only {VERSION}");
    Err(Error::input(cause).fix("Use a newer Hillwise, or another database.").into())
}
