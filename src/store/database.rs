//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::connection::{Attempt, Connection, Opening, Server};
use crate::base::with_feature;
use crate::io::file;
use crate::{Error, Result};

const FORMS: &str = "Give the path of an SQLite file, or a URL such as postgres://user@host:5432/database. \
                     A path that starts with ./ is always taken for a file.";

/// The path of an SQLite file, or the URL of a PostgreSQL database. No password shows when it is printed,
/// nor in any error.
///
/// ```
/// # use hillwise::store::Database;
/// assert_eq!("study.db".parse::<Database>()?.to_string(), "study.db");
/// # Ok::<(), hillwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Database(Place);

#[derive(Clone)]
enum Place {
    File(PathBuf),
    Server(Arc<dyn Server>),
}

impl Database {
    /// An SQLite file, whatever its name looks like.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Place::File(path.into()))
    }

    /// The file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::File(path) => Some(path),
            Place::Server(_) => None,
        }
    }

    pub(super) fn connect(&self, opening: Opening) -> Attempt<Box<dyn Connection>> {
        match &self.0 {
            Place::File(path) => with_feature!("sqlite", "use SQLite", super::sqlite::connect(path, opening)),
            Place::Server(server) => server.connect(),
        }
    }

    /// Names the database in an error.
    pub(super) fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.to_string())
    }
}

impl FromStr for Database {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        if lower.starts_with("postgres://") || lower.starts_with("postgresql://") {
            return with_feature!(
                "postgres",
                "use PostgreSQL",
                super::postgres::Url::parse(text.trim()).map(|url| Self(Place::Server(Arc::new(url))))
            );
        }
        if lower.is_empty() {
            return Err(Error::input("the name of the database is empty").fix(FORMS));
        }
        // Taken for a path, a mistyped URL would leave its password in the name of a file.
        if file::is_like_url(text) {
            return Err(Error::input("the database is neither a path nor a PostgreSQL URL").fix(FORMS));
        }
        Ok(Self::file(text))
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::File(path) => write!(f, "{}", path.display()),
            Place::Server(url) => write!(f, "{url}"),
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.to_string()).finish()
    }
}
