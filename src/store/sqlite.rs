//! SQLite.
//!
//! It keeps its default rollback journal. A write-ahead log would need memory shared by all writers, which
//! shards on a network drive do not have, and would leave results in a second file after a crash.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{ErrorCode, OpenFlags, ToSql};

use super::connection::{Attempt, Connection, Dialect, Fault, Opening};
use super::value::{Table, Value};
use crate::{Error, ErrorKind};

/// After this wait for a lock the store says that it is waiting, and tries again.
const QUIET_WAIT: Duration = Duration::from_secs(5);
const ELSEWHERE: &str = "Check the name. To start a database, name a file that does not exist yet.";

const DIALECT: Dialect = Dialect {
    begin: "BEGIN IMMEDIATE",
    begin_alone: "BEGIN IMMEDIATE",
    begin_reading: "BEGIN",
    replace_results: "DROP VIEW IF EXISTS results; CREATE VIEW results AS",
    tables: "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name",
    now: "SELECT datetime('now')",
    elsewhere: ELSEWHERE,
};

pub(super) fn connect(path: &Path, opening: Opening) -> Attempt<Box<dyn Connection>> {
    // With a folder before it, no name is special to SQLite, as `:memory:` is.
    let path = Path::new(".").join(path);
    let missing = |cause, fix| Err(Error::new(ErrorKind::Io, cause).fix(fix).into());
    match path.metadata() {
        Ok(found) if found.is_dir() => {
            return missing("this is a folder, not a database", "Name a file inside it.");
        }
        // SQLite takes a file of one byte for an empty one, and would write over it.
        Ok(found) if !found.is_file() || found.len() == 1 => return Err(no_database().into()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            if opening == Opening::Existing {
                return missing("there is no such database", "Check its name and its folder.");
            }
            if !path.parent().is_some_and(Path::is_dir) {
                return missing("its folder does not exist", "Create the folder first.");
            }
        }
        _ => {}
    }
    // A reader asks to write too, as it may have to roll back what a killed writer left. Where the file is
    // read-only, SQLite settles for that.
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, opening == Opening::OrCreate);
    let connection = rusqlite::Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(QUIET_WAIT)?;
    connection.execute_batch("PRAGMA foreign_keys = ON")?;
    Ok(Box::new(connection))
}

impl Connection for rusqlite::Connection {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn execute(&mut self, sql: &str) -> Attempt<()> {
        Ok(self.execute_batch(sql)?)
    }

    fn query(&mut self, sql: &str) -> Attempt<Vec<Vec<Value>>> {
        let mut statement = self.prepare(sql)?;
        let width = statement.column_count();
        let rows = statement.query_map([], |row| {
            let mut values = Vec::with_capacity(width);
            for index in 0..width {
                values.push(match row.get_ref(index)? {
                    ValueRef::Null => Value::Null,
                    ValueRef::Integer(number) => Value::Integer(number),
                    ValueRef::Real(number) => Value::Real(number),
                    ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
                    ValueRef::Blob(bytes) => Value::Bytes(bytes.to_vec()),
                });
            }
            Ok(values)
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn insert(&mut self, table: &Table, rows: &[Vec<Value>]) -> Attempt<()> {
        let (columns, marks) = (table.columns.join(", "), vec!["?"; table.columns.len()].join(", "));
        let sql = format!("INSERT INTO {} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING", table.name);
        let mut statement = self.prepare(&sql)?;
        for row in rows {
            statement.execute(rusqlite::params_from_iter(row))?;
        }
        Ok(())
    }
}

impl ToSql for Value {
    fn to_sql(&self, parameter: Assign<'_>) -> rusqlite::Result<()> {
        match self {
            Self::Null => parameter.assign_null(),
            Self::Integer(number) => parameter.assign_int(*number),
            // SQLite would make it NULL, which means that there is no value.
            Self::Real(number) if number.is_nan() => parameter.assign_transient_text("NaN"),
            Self::Real(number) => parameter.assign_real(*number),
            Self::Text(text) => parameter.assign_transient_text(text),
            Self::Bytes(bytes) => parameter.assign_transient_blob(bytes),
        }
    }
}

fn no_database() -> Error {
    Error::input("this file is not an SQLite database").fix(ELSEWHERE)
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let failed = |what: &str, fix| Error::new(ErrorKind::Io, format!("{what}: {error}")).fix(fix);
        Self::Lasting(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                let locked = Error::new(ErrorKind::Io, "another program keeps the database locked");
                return Self::Passing(locked.fix("End its query or its transaction."));
            }
            Some(ErrorCode::NotADatabase) => no_database(),
            Some(ErrorCode::DatabaseCorrupt) => {
                failed("the database is damaged", "Restore it from a copy, or use a new one.")
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                failed("the disk failed or is full", "Check the free space, and any quota.")
            }
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => failed(
                "the database cannot be opened or written",
                "Check the permissions of the file and of its folder, and the free space.",
            ),
            _ => failed("the database cannot be used", "Check that its tables are as Hillwise made them."),
        })
    }
}
