//! The one error type: a question that could not be asked. A trip that fails is an outcome instead.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, setting or argument is wrong.
    Input,
    /// The input is past a documented limit, or needs more memory than there is.
    TooLarge,
    /// A file could not be read or written.
    Io,
}

/// Bad input, with its place, its cause and its fix. It prints as `file:line: cause. Fix.`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    cause: String,
    fix: Option<String>,
    file: Option<PathBuf>,
    line: Option<usize>,
    key: Option<String>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// `cause` is a clause with no full stop.
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, cause: cause.into(), fix: None, file: None, line: None, key: None }))
    }

    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// `fix` is one or more whole sentences.
    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    /// Suggests the name in `known` nearest to a misspelt one, or else lists them.
    pub(crate) fn suggest<'a>(self, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 20;
        let known: Vec<&str> = known.into_iter().collect();
        let given = given.to_lowercase();
        let likeness = |name: &str| {
            // A key put in the wrong table is still the key that was meant.
            let last = |key: &str| key.rsplit('.').next().unwrap_or_default().to_lowercase();
            let alike = strsim::jaro_winkler(&last(&given), &last(name));
            alike + 0.01 * strsim::jaro_winkler(&given, name)
        };
        match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) if likeness(nearest) > 0.8 => self.fix(format!("Did you mean `{nearest}`?")),
            Some(_) if known.len() > MOST_LISTED => {
                self.fix(format!("Use one of {}, …", known[..MOST_LISTED].join(", ")))
            }
            Some(_) => self.fix(format!("Use one of {}.", known.join(", "))),
            None => self,
        }
    }

    /// Says which of several things the cause is about.
    #[cfg(feature = "batch")]
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// With no file and no line.
    #[cfg(feature = "batch")]
    pub(crate) fn unplaced(mut self) -> Self {
        (self.0.file, self.0.line) = (None, None);
        self
    }

    /// Names the file, unless a file that it refers to is already named.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Names the line, unless the error is already placed.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.0.file.is_none() {
            self.0.line.get_or_insert(line);
        }
        self
    }

    /// Names the setting at fault, so that a reader can find its line.
    pub(crate) fn for_key(mut self, key: impl Into<String>) -> Self {
        self.0.key = Some(key.into());
        self
    }

    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}.", self.0.cause)?;
        self.0.fix.as_ref().map_or(Ok(()), |fix| write!(f, " {fix}"))
    }
}

impl std::error::Error for Error {}
