//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::connection::{Attempt, Connection, Opening};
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
    #[cfg(feature = "postgres")]
    Server(super::postgres::Url),
}

impl Database {
    /// An SQLite file, whatever its name looks like.
    pub(crate) fn file(path: impl Into<PathBuf>) -> Self {
        Self(Place::File(path.into()))
    }

    /// The file, if it is one.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::File(path) => Some(path),
            #[cfg(feature = "postgres")]
            Place::Server(_) => None,
        }
    }

    #[cfg_attr(not(feature = "sqlite"), expect(unused_variables, reason = "only a file can be created"))]
    pub(super) fn connect(&self, opening: Opening) -> Attempt<Box<dyn Connection>> {
        match &self.0 {
            #[cfg(feature = "sqlite")]
            Place::File(path) => super::sqlite::connect(path, opening),
            #[cfg(not(feature = "sqlite"))]
            Place::File(_) => Err(not_built("sqlite").into()),
            #[cfg(feature = "postgres")]
            Place::Server(url) => super::postgres::connect(url),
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
            #[cfg(feature = "postgres")]
            return super::postgres::Url::parse(text.trim()).map(|url| Self(Place::Server(url)));
            #[cfg(not(feature = "postgres"))]
            return Err(not_built("postgres"));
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

#[cfg(not(all(feature = "sqlite", feature = "postgres")))]
fn not_built(feature: &str) -> Error {
    Error::input("this build cannot use that kind of database")
        .fix(format!("Turn on the feature `{feature}`."))
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::File(path) => write!(f, "{}", path.display()),
            #[cfg(feature = "postgres")]
            Place::Server(url) => write!(f, "{url}"),
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.to_string()).finish()
    }
}
