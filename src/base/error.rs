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
///
/// A fix names a setting by its key in a file, as in `cell_size_m = 30`. A program that has flags or keywords of its
/// own puts those in with [`Error::naming_settings`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    cause: String,
    fix: Option<String>,
    file: Option<PathBuf>,
    line: Option<usize>,
    /// The settings at fault, the likeliest first.
    keys: Vec<String>,
    subject: Option<Subject>,
}

/// What an error is about, for code that adds to it or handles it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Subject {
    /// The item of a list with this index: a route's point, or a fleet's robot.
    Item(usize),
    /// A key at the top of a TOML document that has no meaning there.
    UnknownKey(String),
    NegativeCycle,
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

    /// An error whose `cause` is a clause with no full stop.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.into(),
            fix: None,
            file: None,
            line: None,
            keys: Vec::new(),
            subject: None,
        }))
    }

    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// Says how to mend it, in whole sentences. A setting is written as TOML between `‹` and `›`, as in `‹crs›` or
    /// `‹resample = 2›`.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    /// Suggests the name in `known` nearest to a misspelt one, or else lists them.
    #[must_use]
    pub fn suggest<'a>(self, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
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
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// Drops the file and the line.
    #[must_use]
    pub fn unplaced(mut self) -> Self {
        (self.0.file, self.0.line) = (None, None);
        self
    }

    /// Names the file, unless a file that it refers to is already named.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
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
        self.0.keys.insert(0, key.into());
        self
    }

    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.keys().next()
    }

    /// The keys of the settings at fault, such as `incline.climb_deg`, if they are known.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys.iter().map(String::as_str)
    }

    /// Whether a cycle of negative cost leaves no route the best.
    pub fn is_negative_cycle(&self) -> bool {
        self.0.subject == Some(Subject::NegativeCycle)
    }

    pub(crate) fn with_subject(mut self, subject: Subject) -> Self {
        self.0.subject = Some(subject);
        self
    }

    /// Rewrites each setting that the fix names. `spell` gets its key, and any value in TOML.
    ///
    /// ```
    /// let error = hillwise::Error::input("the map is large").fix("Give ‹resample = 2›.");
    /// assert_eq!(error.to_string(), "the map is large. Give `resample = 2`.");
    /// let error = error.naming_settings(|key, value| format!("--{key} {}", value.unwrap_or("N")));
    /// assert_eq!(error.to_string(), "the map is large. Give `--resample 2`.");
    /// ```
    #[must_use]
    pub fn naming_settings(mut self, spell: impl Fn(&str, Option<&str>) -> String) -> Self {
        self.0.fix = self.0.fix.map(|fix| {
            let mut parts = fix.split('‹');
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |text, part| {
                let (setting, rest) = part.split_once('›').unwrap_or((part, ""));
                let (key, value) =
                    setting.rsplit_once(" = ").map_or((setting, None), |(key, value)| (key, Some(value)));
                format!("{text}`{}`{rest}", spell(key, value))
            })
        });
        self
    }

    /// Gives an error about one item of a list that item's line.
    pub(crate) fn at_line_of_item(self, lines: &[usize]) -> Self {
        match self.0.subject {
            Some(Subject::Item(index)) if index < lines.len() => self.at_line(lines[index]),
            _ => self,
        }
    }

    /// Makes an error in a TOML document one about a function's keywords, of which the document was made.
    pub(crate) fn of_keywords(mut self) -> Self {
        if self.file().is_some() {
            return self;
        }
        if let Some(Subject::UnknownKey(key)) = &self.0.subject {
            self.0.cause = format!("there is no keyword `{key}`");
        }
        self.unplaced()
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
        self.0.fix.as_ref().map_or(Ok(()), |fix| write!(f, " {}", fix.replace(['‹', '›'], "`")))
    }
}

impl std::error::Error for Error {}
