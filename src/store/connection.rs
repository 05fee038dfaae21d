//! What the store asks of a kind of database. Users' text reaches one only through `insert`, never as SQL.

use super::value::{Field, Fields, Table, Value, damaged};
use crate::Error;

/// Whether opening a database may make it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    Existing,
    OrCreate,
}

/// Why an operation failed.
pub(super) enum Fault {
    /// The operation may work later, on a new connection.
    Passing(Error),
    Lasting(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (Fault::Passing(error) | Fault::Lasting(error)) = fault;
        error
    }
}

pub(super) type Attempt<T> = Result<T, Fault>;

/// The little SQL that differs between the kinds.
pub(super) struct Dialect {
    /// Begins a transaction that writes.
    pub begin: &'static str,
    /// Begins one that also waits for every other of its kind.
    pub begin_alone: &'static str,
    /// Begins one that only reads trials, in the order of their key.
    pub begin_reading: &'static str,
    /// Starts the statement that replaces the view `results`, and leaves users' own views of it working.
    pub replace_results: &'static str,
    /// Selects the names of the tables and views.
    pub tables: &'static str,
    /// Selects the time in UTC, as `YYYY-MM-DD HH:MM:SS`.
    pub now: &'static str,
    /// What to do about a database that holds other tables.
    pub elsewhere: &'static str,
}

/// An open database. Dropping it rolls back what is not committed.
pub(super) trait Connection: Send {
    fn dialect(&self) -> &'static Dialect;

    /// Runs any number of statements.
    fn execute(&mut self, sql: &str) -> Attempt<()>;

    fn query(&mut self, sql: &str) -> Attempt<Vec<Vec<Value>>>;

    /// Adds the rows whose keys the table does not hold yet.
    fn insert(&mut self, table: &Table, rows: &[Vec<Value>]) -> Attempt<()>;
}

impl dyn Connection + '_ {
    /// The first `limit` rows that meet a condition, in order.
    pub fn select(
        &mut self,
        table: &'static Table,
        condition: &str,
        limit: Option<usize>,
    ) -> Attempt<Vec<Fields>> {
        let Table { name, columns, key } = table;
        let limit = limit.map(|limit| format!("LIMIT {limit}")).unwrap_or_default();
        let sql =
            format!("SELECT {} FROM {name} WHERE {condition} ORDER BY {key} {limit}", columns.join(", "));
        Ok(self.query(&sql)?.into_iter().map(|row| Fields::new(table, row)).collect())
    }

    /// Does `read` in a transaction that only reads.
    pub fn reading<T>(&mut self, read: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        self.execute(self.dialect().begin_reading)?;
        let result = read(self)?;
        self.execute("COMMIT").map(|()| result)
    }

    /// The first field of each row.
    pub fn column<T: Field>(&mut self, sql: &str) -> Attempt<Vec<T>> {
        let fields = self.query(sql)?.into_iter().map(|row| row.into_iter().next().and_then(T::read));
        fields.collect::<Option<_>>().ok_or_else(|| unexpected(sql))
    }

    /// The one field of the one row.
    pub fn single<T: Field>(&mut self, sql: &str) -> Attempt<T> {
        let [field] = <[T; 1]>::try_from(self.column(sql)?).map_err(|_| unexpected(sql))?;
        Ok(field)
    }
}

fn unexpected(sql: &str) -> Fault {
    damaged(&format!("`{sql}` gives an answer that Hillwise cannot have stored")).into()
}

/// A database on a server. It prints with no password.
pub(super) trait Server: std::fmt::Display + Send + Sync {
    fn connect(&self) -> Attempt<Box<dyn Connection>>;
}
