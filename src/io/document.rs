//! What all TOML files share: `format`, `[meta]`, typed values, and errors that point at a line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::error::Subject;
use crate::{Error, Position, Result};

/// The newest `format` that can be read.
const FORMAT: f64 = 1.0;

/// A parsed TOML file, less its `format` and `[meta]`.
pub(crate) struct Document<'a> {
    text: &'a str,
    root: DeTable<'a>,
}

/// A table of a [`Document`].
pub(crate) struct Table<'a> {
    text: &'a str,
    entries: &'a DeTable<'a>,
    /// The entry that holds it; none for the root.
    parent: Option<Value<'a>>,
}

/// One entry of a [`Table`].
#[derive(Clone)]
pub(crate) struct Value<'a> {
    /// The entry's own key, such as `climb_deg`.
    pub name: &'a str,
    /// The entry's key from the root, such as `incline.climb_deg`.
    pub key: String,
    text: &'a str,
    parsed: &'a Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::input("the file is empty").fix("Check that it was saved."));
        }
        let root = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?.into_inner();
        let mut document = Self { text, root };
        if let Some(format) = document.root().get("format") {
            check_format(&format)?;
        }
        document.root().get("meta").map(|meta| meta.table()).transpose()?;
        document.root.remove("format");
        document.root.remove("meta");
        Ok(document)
    }

    pub fn root(&self) -> Table<'_> {
        Table { text: self.text, entries: &self.root, parent: None }
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.entries.get_key_value(name).map(|(name, parsed)| self.value(name.get_ref(), parsed))
    }

    /// The entry `name`; an error shows `example` as its value.
    pub fn require(&self, name: &str, example: &str) -> Result<Value<'a>> {
        self.get(name).ok_or_else(|| {
            let error = Error::input(format!("{} has no {name}", self.title()));
            self.place(error.fix(format!("Add a line such as `{name} = {example}`.")))
        })
    }

    /// The entries, in the order of the file.
    pub fn values(&self) -> Vec<Value<'a>> {
        let mut values: Vec<_> =
            self.entries.iter().map(|(name, parsed)| self.value(name.get_ref(), parsed)).collect();
        values.sort_by_key(|value| value.parsed.span().start);
        values
    }

    /// Refuses any key that is not `known`. One of `root_keys` is told that it is in the wrong place.
    pub fn allow_only(&self, known: &[&str], root_keys: &[&str]) -> Result<()> {
        let Some(stray) = self.values().into_iter().find(|value| !known.contains(&value.name)) else {
            return Ok(());
        };
        let error = stray.error(format!("{} cannot have the key `{}`", self.title(), stray.name));
        let error = if self.parent.is_none() {
            error.with_subject(Subject::UnknownKey(stray.name.to_owned()))
        } else {
            error
        };
        Err(if root_keys.contains(&stray.name) {
            error.fix("Move it above the first [table].")
        } else {
            error.suggest(stray.name, known.iter().copied())
        })
    }

    /// Gives an error the line of the entry that its key names, or else the table's own.
    pub fn place(&self, error: Error) -> Error {
        match error.key().and_then(|key| self.get(key)).as_ref().or(self.parent.as_ref()) {
            Some(value) => value.place(error),
            None => error,
        }
    }

    fn title(&self) -> String {
        self.parent.as_ref().map_or("the file".to_owned(), |parent| format!("this `{}` table", parent.key))
    }

    fn value(&self, name: &'a str, parsed: &'a Spanned<DeValue<'a>>) -> Value<'a> {
        let key = self.parent.as_ref().map_or(name.to_owned(), |parent| format!("{}.{name}", parent.key));
        Value { name, key, text: self.text, parsed }
    }
}

impl<'a> Value<'a> {
    /// Counts the lines above it, so it is for errors, not for loops.
    pub fn line(&self) -> usize {
        line_at(self.text, self.parsed.span().start)
    }

    /// The line of each item of a list, in one pass.
    pub fn item_lines(&self) -> Vec<usize> {
        let (mut offset, mut line) = (0, 1);
        let advance = |item: Self| {
            let start = item.parsed.span().start.max(offset);
            (offset, line) = (start, line + self.text[offset..start].matches('\n').count());
            line
        };
        self.as_list().into_iter().flatten().map(advance).collect()
    }

    pub fn place(&self, error: Error) -> Error {
        error.at_line(self.line())
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.place(Error::input(cause))
    }

    pub fn must_be(&self, wanted: impl Display) -> Error {
        self.error(format!("{} must be {wanted}", self.key))
    }

    pub fn as_flag(&self) -> Option<bool> {
        self.parsed.get_ref().as_bool()
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.parsed.get_ref() {
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        }
    }

    /// A whole number from 0, with every digit, as a seed needs.
    pub fn as_count(&self) -> Option<u64> {
        if let DeValue::Integer(whole) = self.parsed.get_ref() {
            return u64::from_str_radix(whole.as_str(), whole.radix()).ok();
        }
        let is_exact = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
        self.as_number().filter(is_exact).map(|number| number as u64)
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.parsed.get_ref().as_str()
    }

    pub fn as_list(&self) -> Option<Vec<Self>> {
        let items = self.parsed.get_ref().as_array()?;
        Some(items.iter().map(|parsed| Self { parsed, ..self.clone() }).collect())
    }

    pub fn as_table(&self) -> Option<Table<'a>> {
        let entries = self.parsed.get_ref().as_table()?;
        Some(Table { text: self.text, entries, parent: Some(self.clone()) })
    }

    pub fn number(&self) -> Result<f64> {
        self.as_number().ok_or_else(|| {
            self.must_be("a number").fix("Write it with a decimal point, no unit and no quotes.")
        })
    }

    pub fn flag(&self) -> Result<bool> {
        self.as_flag()
            .ok_or_else(|| self.must_be("true or false").fix("Write it in lower case, with no quotes."))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.must_be("text").fix("Put it in quotes."))
    }

    /// Two numbers in brackets; an error shows `example`.
    pub fn pair(&self, example: &str) -> Result<[f64; 2]> {
        match self.as_list().as_deref() {
            Some([first, second]) => Ok([first.number()?, second.number()?]),
            _ => Err(self.must_be("two numbers in brackets").fix(format!("Write it as {example}."))),
        }
    }

    pub fn table(&self) -> Result<Table<'a>> {
        self.as_table().ok_or_else(|| {
            self.must_be("a table").fix(format!("Write [{}] on a line, and its keys below.", self.key))
        })
    }

    /// The tables of a `[[key]]` list.
    pub fn tables(&self) -> Result<Vec<Table<'a>>> {
        self.as_list().and_then(|items| items.iter().map(Self::as_table).collect()).ok_or_else(|| {
            self.must_be("a list of tables").fix(format!("Start each with the line [[{}]].", self.key))
        })
    }

    pub fn position(&self) -> Result<Position> {
        let text = self
            .as_text()
            .ok_or_else(|| self.must_be("a position").fix("Write it in quotes, such as \"120,85\"."))?;
        text.parse().map_err(|error| self.place(error))
    }

    /// The path of a file that exists, relative to `folder`. Either kind of slash separates folders.
    pub fn file(&self, folder: &Path) -> Result<PathBuf> {
        let given = self.text()?;
        let paths = [folder.join(given), folder.join(given.replace('\\', "/"))];
        paths.iter().find(|path| !given.is_empty() && path.exists()).cloned().ok_or_else(|| {
            let cause = format!("{} is \"{given}\", but there is no file {}", self.key, paths[0].display());
            self.place(Error::new(crate::ErrorKind::Io, cause))
                .fix("Give its path from the folder of this file.")
        })
    }

    /// The lines of a text value, each with its line in the file.
    pub fn lines(&self) -> Result<impl Iterator<Item = (usize, &'a str)> + use<'a>> {
        let (value, source) = (self.text()?, &self.text[self.parsed.span()]);
        // TOML drops a line break that follows the opening quotes.
        let dropped = usize::from(source.get(3..4) == Some("\n"));
        // Breaks that are written as escapes do not match the file's, so all lines then get the first.
        let matches_file = source.matches('\n').count() == value.matches('\n').count() + dropped;
        let first = self.line() + dropped;
        Ok(value
            .lines()
            .enumerate()
            .map(move |(index, line)| (first + index * usize::from(matches_file), line)))
    }
}

/// Text as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    // JSON has the same escapes, but leaves this one character bare.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Named numbers as an inline table of TOML; `None` if there are none.
pub(crate) fn inline_table(numbers: &BTreeMap<String, f64>) -> Option<String> {
    let pairs = numbers.iter().map(|(name, number)| format!("{} = {number:?}", quoted(name)));
    (!numbers.is_empty()).then(|| format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", ")))
}

fn check_format(format: &Value) -> Result<()> {
    match format.number()? {
        FORMAT => Ok(()),
        newer if newer > FORMAT => Err(format
            .error(format!("format {newer} is too new: this version of Hillwise reads format {FORMAT}"))
            .fix("Update Hillwise.")),
        _ => Err(format.must_be(FORMAT).fix("Write `format = 1`, or leave it out.")),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset.min(text.len())].split(|&byte| byte == b'\n').count()
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    const MOST_QUOTED: usize = 60;
    let message = error.message().trim().trim_end_matches('.');
    let Some(span) = error.span() else {
        return Error::input(format!("this is not TOML: {message}")).fix("Write each line as `key = value`.");
    };
    let number = line_at(text.trim_end(), span.start);
    let line = text.lines().nth(number - 1).unwrap_or_default().trim();
    // A database's address may hold a password.
    let secret = ["://", "password"].iter().filter_map(|mark| Some(line.find(mark)? + mark.len())).min();
    let secret = secret.or_else(|| Some(line[..line.rfind('@')?].find(':')? + 1));
    let shown = &line[..secret.unwrap_or(line.len())];
    let mut quoted: String = shown.chars().filter(|c| !c.is_control()).take(MOST_QUOTED).collect();
    if line.chars().count() > MOST_QUOTED || shown.len() < line.len() {
        quoted.push('…');
    }
    Error::input(format!("`{quoted}` is not valid TOML: {message}"))
        .fix(syntax_fix(line, message))
        .at_line(number)
}

/// The likeliest mend for a line that is not TOML.
fn syntax_fix(line: &str, message: &str) -> &'static str {
    let value = line.split_once('=').map(|(_, value)| value.trim());
    match value {
        _ if line.starts_with("```") => "Delete the Markdown fences around the text.",
        _ if message.contains("duplicate") => "Give each key and each table once.",
        _ if message.contains("multi-line") => "End the text with the three quotes that opened it.",
        _ if line.contains(['“', '”', '‘', '’']) => {
            "Use straight quotes (\") in place of curly ones."
        }
        _ if line.contains('\u{a0}') => "Retype its spaces: one is a no-break space.",
        None => "Write `key = value` or `[table]`, and start a title or a comment with #.",
        Some(value) if value.contains('\\') => "Write a path with / in place of \\.",
        Some(value) if value.starts_with(|c: char| c.is_ascii_digit() || "+-−.".contains(c)) => {
            "Write a number as 1200 or -0.5, with a decimal point, no comma and no unit; a position in quotes."
        }
        Some(_) => "Put text in quotes, close each bracket, and write true and false in lower case.",
    }
}
