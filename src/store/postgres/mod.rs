//! PostgreSQL.

mod files;
mod revocation;
mod tls;
mod url;

use std::error::Error as _;
use std::fmt::Write;
use std::io;
use std::sync::mpsc;
use std::time::Duration;

use postgres::types::Type;
use postgres::{Client, Config, Row};

use super::connection::{Attempt, Connection, Dialect, Fault, Server};
use super::value::{Table, Value};
use crate::{Error, ErrorKind, Result};

pub(super) use url::Url;

const DEFAULTS: [(&str, &str); 5] = [
    ("application_name", "hillwise"),
    ("connect_timeout", "10"),
    // A server that vanishes sends no word of it. These find out within about a minute.
    ("keepalives_idle", "20"),
    ("keepalives_interval", "5"),
    ("tcp_user_timeout", "60000"),
];
const CHECK_SERVER: &str = "Check that the server is running, and its host and port.";

const DIALECT: Dialect = Dialect {
    // A server that is set to answer before a commit is on disk could lose it in a crash.
    begin: "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT set_config('synchronous_commit', 'on', true) \
            WHERE current_setting('synchronous_commit') = 'off'",
    // The lock's number is `hillwise` in ASCII.
    begin_alone: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on; \
                  SELECT pg_advisory_xact_lock(7523663865614791525)",
    // Until it has statistics on a new run, the planner would sort all the rest of it for each page.
    begin_reading: "BEGIN READ ONLY; SET LOCAL enable_sort = off",
    replace_results: "CREATE OR REPLACE VIEW results AS",
    // The tables of an extension, such as PostGIS, do not make a database someone else's.
    tables: "SELECT relname::text FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace \
             WHERE relkind IN ('r', 'p', 'v', 'm', 'f') \
             AND (nspname = current_schema() OR relname = 'hillwise_schema' AND nspname = ANY (current_schemas(false))) \
             AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e') \
             ORDER BY 1",
    now: "SELECT to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')",
    elsewhere: "Name an empty database. Or create an empty schema in this one, and add \
                options=-csearch_path=SCHEMA to the URL's parameters.",
};

pub(super) fn connect(url: &Url) -> Attempt<Box<dyn Connection>> {
    let mut parameters = url.parameters();
    if !parameters.contains_key("hostaddr") {
        parameters.entry("host").or_insert_with(|| "localhost".to_owned());
    } else if !parameters.contains_key("host") {
        parameters.insert("host", parameters["hostaddr"].clone());
    }
    let (ssl_mode, connector) = tls::choose(&mut parameters)?;
    let mut config = configure(parameters)?;
    config.ssl_mode(ssl_mode);
    // The client's own timeout ends once the socket is open, and would wait for ever for a server's greeting.
    let hosts = config.get_hosts().len() as u32;
    let timeout = config.get_connect_timeout().map_or(Duration::MAX, |each| each.saturating_mul(hosts));
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(config.connect(connector)))).map_err(
        |error| Error::new(ErrorKind::Io, format!("no thread can be started to connect: {error}")),
    )?;
    let Ok(client) = receiver.recv_timeout(timeout) else {
        let cause = format!("the server did not answer within {} s", timeout.as_secs());
        return Err(Fault::Passing(Error::new(ErrorKind::Io, cause).fix(CHECK_SERVER)));
    };
    Ok(Box::new(client?))
}

fn configure(mut parameters: url::Parameters) -> Result<Config> {
    for (name, value) in DEFAULTS {
        parameters.entry(name).or_insert_with(|| value.to_owned());
    }
    let quoted = |value: &str| value.replace('\\', r"\\").replace('\'', r"\'");
    let pairs: Vec<_> =
        parameters.iter().map(|(name, value)| format!("{name}='{}'", quoted(value))).collect();
    // These errors name the parameter, and not its value.
    pairs.join(" ").parse().map_err(|error: postgres::Error| {
        Error::input(describe(&error)).fix("Correct it in the URL, or in its PG variable of the environment.")
    })
}

impl Connection for Client {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn execute(&mut self, sql: &str) -> Attempt<()> {
        Ok(self.batch_execute(sql)?)
    }

    fn query(&mut self, sql: &str) -> Attempt<Vec<Vec<Value>>> {
        let rows = self.query_typed(sql, &[])?;
        rows.iter().map(|row| (0..row.len()).map(|index| field(row, index)).collect()).collect()
    }

    /// The rows go as one JSON parameter, so a batch is one round trip to a distant server.
    fn insert(&mut self, table: &Table, rows: &[Vec<Value>]) -> Attempt<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let (name, columns) = (table.name, table.columns.join(", "));
        let sql = format!(
            "INSERT INTO {name} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{name}, $1::json) \
             ON CONFLICT DO NOTHING"
        );
        self.execute_typed(&sql, &[(&json(table, rows), Type::TEXT)])?;
        Ok(())
    }
}

fn field(row: &Row, index: usize) -> Attempt<Value> {
    let value = match *row.columns()[index].type_() {
        Type::BOOL => row.try_get::<_, Option<bool>>(index)?.map(Value::from),
        Type::INT8 => row.try_get::<_, Option<_>>(index)?.map(Value::Integer),
        Type::FLOAT8 => row.try_get::<_, Option<_>>(index)?.map(Value::Real),
        Type::BYTEA => row.try_get::<_, Option<_>>(index)?.map(Value::Bytes),
        _ => row.try_get::<_, Option<_>>(index)?.map(Value::Text),
    };
    Ok(value.unwrap_or(Value::Null))
}

/// Every value is a string, which the server reads as its column's type. A real has the digits to be exact.
fn json(table: &Table, rows: &[Vec<Value>]) -> String {
    let mut text = String::from("[");
    for row in rows {
        text.push_str(if text.len() == 1 { "{" } else { ",{" });
        for (index, (column, value)) in table.columns.iter().zip(row).enumerate() {
            text.extend([if index == 0 { "\"" } else { ",\"" }, column, "\":"]);
            let written = match value {
                Value::Null => text.write_str("null"),
                Value::Integer(number) => write!(text, "\"{number}\""),
                Value::Real(number) => write!(text, "\"{number:e}\""),
                Value::Text(words) => write!(text, "{}", serde_json::Value::from(&**words)),
                Value::Bytes(bytes) => {
                    text.push_str(r#""\\x"#);
                    bytes
                        .iter()
                        .try_for_each(|byte| write!(text, "{byte:02x}"))
                        .and_then(|()| text.write_char('"'))
                }
            };
            written.expect("a string takes any text");
        }
        text.push('}');
    }
    text + "]"
}

fn describe(error: &postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(answer), _) => format!("the server says: {}", answer.message().trim_end_matches('.')),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}

impl From<postgres::Error> for Fault {
    fn from(error: postgres::Error) -> Self {
        const PASSWORD: &str = "Check the user, and give the password in PGPASSWORD or in the URL.";
        let cause = describe(&error);
        let failed = |fix| Error::new(ErrorKind::Io, &cause).fix(fix);
        let io_error = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        if let Some(refusal) = io_error.and_then(io::Error::get_ref).and_then(|inner| inner.downcast_ref()) {
            return Self::Lasting(failed(tls::advice(refusal)));
        }
        if io_error.is_some() || error.is_closed() {
            return Self::Passing(failed(CHECK_SERVER));
        }
        Self::Lasting(failed(match error.code().map_or("", |state| state.code()) {
            // The connection broke; the server is stopping, starting or crowded; two writers met.
            state
                if state.starts_with("08")
                    || state.starts_with("57P")
                    || matches!(state, "53300" | "40001" | "40P01") =>
            {
                return Self::Passing(failed("Try again when the server is ready."));
            }
            "28P01" => PASSWORD,
            "28000" => "Check the user and sslmode, and that the server's pg_hba.conf admits them.",
            "3D000" => "Check its name, or create it first with `createdb`.",
            "3F000" => "Create the schema first, or check the search_path.",
            "42501" | "25006" => "Connect as a user with that right, to a server that takes writes.",
            "53100" => "Free some space on the server.",
            "" if cause.contains("password missing") => PASSWORD,
            "" if cause.contains("TLS") => "Turn on ssl in the server, or choose another sslmode.",
            "" => "Check that the URL names a PostgreSQL server, with the tables as Hillwise made them.",
            _ => "See the server's log.",
        }))
    }
}

impl Server for Url {
    fn connect(&self) -> Attempt<Box<dyn Connection>> {
        connect(self)
    }
}
