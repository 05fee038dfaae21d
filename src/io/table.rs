//! Tables as spreadsheets save them: any separator, a title, blank rows, columns in any order.
//!
//! The caller names the columns that it needs, and the first row that has them is the header. Every
//! row below that is not blank is handed over or is an error; none is dropped.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use csv::StringRecord;

use super::decimal;
use super::decimal::{Mark, Unreadable};
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header is looked for.
const MOST_TITLE_ROWS: usize = 100;
/// Other spellings of the words in a column's name.
const SYNONYMS: [(&str, &str); 13] = [
    ("start", "from"),
    ("origin", "from"),
    ("source", "from"),
    ("goal", "to"),
    ("end", "to"),
    ("destination", "to"),
    ("dest", "to"),
    ("target", "to"),
    ("column", "col"),
    ("longitude", "lon"),
    ("long", "lon"),
    ("lng", "lon"),
    ("latitude", "lat"),
];

/// Text that can be read again and again, and need not be in memory. Its lines end with `\n`.
pub(crate) trait Text {
    /// A failure to read ends the table, so its owner must look for one afterwards.
    fn bytes_from(&self, offset: u64) -> Box<dyn Read + '_>;
}

impl Text for &str {
    fn bytes_from(&self, offset: u64) -> Box<dyn Read + '_> {
        Box::new(self.as_bytes().get(offset as usize..).unwrap_or_default())
    }
}

/// A table whose header has been found.
pub(crate) struct Table<'a> {
    text: &'a dyn Text,
    separator: u8,
    header_line: usize,
    /// The header as it was typed, and in plain names.
    headings: StringRecord,
    names: Vec<String>,
    keys: Vec<Column>,
    /// The decimal mark, where the keys' values or the separator settle it.
    mark: Option<Mark>,
}

/// A column of a [`Table`].
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub name: &'static str,
    pub index: usize,
}

/// A row below the header.
pub(crate) struct Row {
    pub line: usize,
    fields: StringRecord,
    mark: Option<Mark>,
}

impl<'a> Table<'a> {
    /// Finds the header: the first row that has all the names of one of `choices`. Those columns,
    /// the table's keys, hold numbers or positions.
    pub fn new(text: &'a dyn Text, choices: &[&[&'static str]]) -> Result<Self> {
        let keys_of = |headings: &StringRecord| {
            let names: Vec<String> = headings.iter().map(plain_name).collect();
            choices.iter().find(|keys| keys.iter().all(|key| names.iter().any(|name| is_named(name, key))))
        };
        let (table, keys) = Self::find(text, keys_of).ok_or_else(|| no_header(text, choices))?;
        let keys = keys.iter().filter_map(|key| table.column(key).transpose()).collect::<Result<_>>()?;
        table.with_keys(keys)
    }

    /// Finds the first row that `recognise` takes for a header, for a caller that names the columns by its own rules
    /// and then gives them to [`Self::with_keys`].
    pub fn find<T>(text: &'a dyn Text, recognise: impl Fn(&StringRecord) -> Option<T>) -> Option<(Self, T)> {
        let headers = SEPARATORS.into_iter().filter_map(|separator| {
            records(text, separator).take(MOST_TITLE_ROWS + 1).find_map(|(header_line, headings)| {
                let (found, names) = (recognise(&headings)?, headings.iter().map(plain_name).collect());
                Some((
                    Self { text, separator, header_line, headings, names, keys: Vec::new(), mark: None },
                    found,
                ))
            })
        });
        headers.min_by_key(|(table, _)| table.header_line)
    }

    /// The header's line, and its headings as they were typed.
    pub fn header(&self) -> (usize, Vec<&str>) {
        (self.header_line, self.headings.iter().collect())
    }

    /// Names the columns that hold numbers or positions.
    pub fn with_keys(self, keys: Vec<Column>) -> Result<Self> {
        let mut table = Self { keys, ..self };
        let mut title =
            records(table.text, table.separator).take_while(|(line, _)| *line < table.header_line);
        if let Some((line, _)) = title.find(|(_, fields)| table.is_data(fields)) {
            return Err(Error::input("this row of numbers is above the header")
                .fix(format!("Move it below line {}, or delete it.", table.header_line))
                .at_line(line));
        }
        table.mark = table.decimal_mark();
        Ok(table)
    }

    /// The columns of the choice that the header has, in that choice's order.
    pub fn keys(&self) -> &[Column] {
        &self.keys
    }

    /// The column of that name, if there is one.
    pub fn column(&self, name: &'static str) -> Result<Option<Column>> {
        let alike = (0..self.names.len()).filter(|&index| is_named(&self.names[index], name));
        // Beside a column `to`, one called `end` or `target` means something else.
        let is_exact = |&index: &usize| self.headings[index].eq_ignore_ascii_case(name);
        let has_exact = alike.clone().any(|index| is_exact(&index));
        let mut found = alike.filter(|index| !has_exact || is_exact(index));
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => Err(Error::input(format!("two columns are named {name}"))
                .fix("Rename or delete one.")
                .at_line(self.header_line)),
            (index, _) => Ok(index.map(|index| Column { name, index })),
        }
    }

    /// The rows below the header, but for blank ones and repeats of the header.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        self.body().map(|(line, fields)| {
            self.check_shape(&fields).map_err(|error| error.at_line(line))?;
            Ok(Row { line, fields, mark: self.mark })
        })
    }

    /// Refuses a quote that hides rows, for a reader that goes on after a bad row. Where the keys hold
    /// `names`, any line that has them all counts as a row.
    pub fn check_quotes(&self, names: bool) -> Result<()> {
        let has_keys = |line: &StringRecord| self.keys.iter().all(|key| key.index < line.len());
        let is_row = |line: &StringRecord| if names { has_keys(line) } else { self.is_data(line) };
        if !bytes(self.text, 0, 1 << 16).any(|byte| byte == b'"') {
            return Ok(());
        }
        self.body().try_for_each(|(line, fields)| {
            self.check_quote(&fields, is_row).map_err(|error| error.at_line(line))
        })
    }

    fn body(&self) -> impl Iterator<Item = (usize, StringRecord)> {
        records(self.text, self.separator).filter(|(line, fields)| {
            *line > self.header_line
                && !fields.iter().map(plain_name).eq(self.names.iter().map(String::as_str))
        })
    }

    fn check_shape(&self, fields: &StringRecord) -> Result<()> {
        let width = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let allowed = if self.separator == b',' { width } else { self.names.len() };
        if fields.iter().skip(allowed).any(|field| !field.is_empty()) {
            let cause = format!("this row has {} values, but the header names {width}", fields.len());
            return Err(Error::input(cause)
                .fix("Name every column. With decimal commas, separate the columns with semicolons."));
        }
        self.check_quote(fields, |line| self.is_data(line))
    }

    /// A quote left open takes in the rows below it, which would be lost without a word.
    fn check_quote(&self, fields: &StringRecord, is_row: impl Fn(&StringRecord) -> bool) -> Result<()> {
        let mut swallowed = fields.iter().flat_map(|field| field.lines().skip(1));
        if swallowed.any(|line| is_row(&line.split(char::from(self.separator)).collect())) {
            return Err(Error::input("a quote that opens on this row takes in the rows below it")
                .fix("Close the quote, or remove it."));
        }
        Ok(())
    }

    fn is_data(&self, fields: &StringRecord) -> bool {
        let is_number = |text| decimal::parse(text, Some(Mark::Point)).is_ok();
        self.keys.iter().all(|key| fields.get(key.index).is_some_and(is_number))
    }

    fn decimal_mark(&self) -> Option<Mark> {
        let mut shown = None;
        for (_, fields) in self.body() {
            for mark in self.keys.iter().filter_map(|key| decimal::mark_shown(fields.get(key.index)?)) {
                if *shown.get_or_insert(mark) != mark {
                    return None;
                }
            }
        }
        shown.or_else(|| {
            // With no proof, trust a mark only where it is the custom for this separator.
            let custom = if self.separator == b';' { Mark::Comma } else { Mark::Point };
            let strays = |fields: StringRecord| {
                let other = custom.other().symbol();
                self.keys.iter().any(|key| fields.get(key.index).is_some_and(|text| text.contains(other)))
            };
            (!self.body().any(|(_, fields)| strays(fields))).then_some(custom)
        })
    }
}

impl Row {
    /// A value with no space around it; empty if the row ends before it.
    pub fn text(&self, column: Column) -> &str {
        self.fields.get(column.index).unwrap_or_default()
    }

    /// A finite number.
    pub fn number(&self, column: Column) -> Result<f64> {
        let (name, text) = (column.name, self.text(column));
        decimal::parse(text, self.mark).map_err(|why| {
            let error = match why {
                _ if text.is_empty() => {
                    Error::input(format!("{name} is empty")).fix("Fill it in, or delete the row.")
                }
                Unreadable::NotANumber => {
                    Error::input(format!("{name} is `{}`, which is not a number", excerpt(text)))
                        .fix("Write a number with no unit, or delete the row.")
                }
                Unreadable::Ambiguous => Error::input(format!(
                    "{name} is `{text}`, whose mark may be for decimals or for thousands"
                ))
                .fix(format!(
                    "Write {text}0 for the one, or {} for the other.",
                    text.replace(['.', ','], "")
                )),
            };
            error.at_line(self.line)
        })
    }

    /// A finite number, unless the table has no such column or the value is empty.
    pub fn optional_number(&self, column: Option<Column>) -> Result<Option<f64>> {
        column.filter(|&column| !self.text(column).is_empty()).map(|column| self.number(column)).transpose()
    }

    /// A whole number from 0.
    pub fn whole(&self, column: Column) -> Result<u32> {
        if let Some(count) = decimal::whole(self.number(column)?) {
            return Ok(count);
        }
        let (name, text) = (column.name, excerpt(self.text(column)));
        Err(Error::input(format!("{name} is {text}, but must be a whole number from 0 that counts cells"))
            .fix("For map coordinates, name the columns x and y.")
            .at_line(self.line))
    }
}

/// A user's text, in a form that a spreadsheet will not run as a formula.
pub(crate) fn as_text(text: &str) -> Cow<'_, str> {
    let runs = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if runs { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`as_text`].
pub(crate) fn from_text(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| as_text(text) == field).unwrap_or(field)
}

/// The rows that are not blank, each with the line on which it starts.
fn records(text: &dyn Text, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut reader = builder.from_reader(text.bytes_from(0).chain(&b"\n"[..]));
    let records = std::iter::from_fn(move || {
        let (before, mut fields) = (reader.position().clone(), StringRecord::new());
        reader.read_record(&mut fields).ok().filter(|&found| found)?;
        // A row that took several lines may have had empty ones before it.
        let empty = match reader.position().line() - before.line() {
            0 | 1 => 0,
            _ => bytes(text, before.byte(), 64).take_while(|&byte| byte == b'\n').count(),
        };
        Some((before.line() as usize + empty, fields))
    });
    records.filter(|(_, fields)| fields.iter().any(|field| !field.is_empty()))
}

/// The bytes from an offset, fetched so many at once.
fn bytes(text: &dyn Text, offset: u64, at_once: usize) -> impl Iterator<Item = u8> {
    BufReader::with_capacity(at_once, text.bytes_from(offset)).bytes().map_while(io::Result::ok)
}

/// A heading in its usual form: `From X (m)` becomes `from_x_m`, and `startLat` and `lat_start` become `from_lat`.
pub(crate) fn plain_name(heading: &str) -> String {
    let before = std::iter::once(' ').chain(heading.chars());
    let spaced = before.zip(heading.chars()).flat_map(|(before, c)| {
        (before.is_lowercase() && c.is_uppercase()).then_some(' ').into_iter().chain(c.to_lowercase())
    });
    let heading: String = spaced.collect();
    let words = heading.split(|c: char| c.is_whitespace() || "_-#\"'()[]".contains(c));
    let usual = |word| SYNONYMS.iter().find(|&&(other, _)| other == word).map_or(word, |&(_, usual)| usual);
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).map(usual).collect();
    if let [_, "from" | "to", ..] = words[..] {
        words.swap(0, 1);
    }
    words.join("_")
}

/// A name may add the unit that it has anyway. Any other unit would need a scale, so is not a match.
fn is_named(name: &str, wanted: &str) -> bool {
    let unit = if wanted.ends_with("lon") || wanted.ends_with("lat") { "_deg" } else { "_m" };
    name.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest == unit)
}

pub(crate) fn no_header(text: &dyn Text, choices: &[&[&str]]) -> Error {
    let choices: Vec<String> = choices.iter().map(|keys| format!("`{}`", keys.join(","))).collect();
    let fix = format!("Start it with a row that names the columns: {}.", choices.join(" or "));
    let lines = BufReader::new(text.bytes_from(0)).lines().map_while(io::Result::ok);
    match lines.zip(1..).find(|(line, _)| !line.trim().is_empty()) {
        None => Error::input("the file is empty").fix(fix),
        Some((first, line)) => {
            let cause =
                format!("the table starts with `{}`, and has no header that is known", excerpt(&first));
            Error::input(cause).fix(fix).at_line(line)
        }
    }
}

/// The start of a value, short enough for a message.
fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let start = text.chars().take(MOST_CHARS).map(|c| if c.is_control() { ' ' } else { c });
    start.chain(text.chars().nth(MOST_CHARS).map(|_| '…')).collect()
}
