//! What separates the values on a line, and what marks their decimals.

use crate::io::decimal;
use crate::io::decimal::{Mark, Unreadable};
use crate::{Error, Result};

/// A space stands for any run of spaces and tabs. Of two that fit as well, the first is taken.
const SEPARATORS: [u8; 5] = *b",;\t| ";

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    separator: u8,
    mark: Mark,
    /// Whether some number shows the mark, which otherwise is only the custom for the separator.
    is_shown: bool,
}

/// How many of a line's fields are of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub numbers: usize,
    pub words: usize,
    voids: usize,
    empty: usize,
}

impl Tally {
    pub fn width(self) -> usize {
        self.numbers + self.words + self.voids + self.empty
    }

    pub fn is_blank(self) -> bool {
        self.empty == self.width()
    }

    pub fn is_data(self) -> bool {
        self.numbers + self.voids > self.words
    }
}

impl Dialect {
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        let custom = |separator| if separator == b';' { Mark::Comma } else { Mark::Point };
        SEPARATORS.into_iter().map(move |separator| Self {
            separator,
            mark: custom(separator),
            is_shown: false,
        })
    }

    /// The one that makes the most numbers of these lines, and the fewest words.
    pub fn of(lines: &[&str]) -> Self {
        let score = |dialect: &Self| -> usize {
            // Between tabs, a space may be one between thousands.
            let is_tabbed = |line: &str| {
                line.trim().contains('\t') && Self { separator: b'\t', ..*dialect }.tally(line).words == 0
            };
            let fits = |line: &&&str| !(dialect.is_by_spaces() && is_tabbed(line));
            let tallies = lines.iter().filter(fits).map(|line| dialect.tally(line));
            tallies.map(|tally| (tally.numbers + tally.voids).saturating_sub(tally.words)).sum()
        };
        Self::all().rev().max_by_key(score).expect("there are separators")
    }

    /// With the mark of the first of these values that shows one.
    pub fn with_mark<'a>(self, mut values: impl Iterator<Item = &'a str>) -> Self {
        values.find_map(decimal::mark_shown).map_or(self, |mark| Self { mark, is_shown: true, ..self })
    }

    pub fn is_by_spaces(self) -> bool {
        self.separator == b' '
    }

    /// A line's fields, with no spaces or quotes around them. A blank line has none.
    pub fn fields(self, line: &str) -> impl Iterator<Item = &str> {
        let by_spaces = self.is_by_spaces();
        let mut rest =
            Some(line).filter(|line| line.contains(|c: char| c != ' ' && (c != '\t' || !by_spaces)));
        std::iter::from_fn(move || {
            let text = if by_spaces {
                Some(rest?.trim_ascii_start()).filter(|text| !text.is_empty())?
            } else {
                rest?
            };
            // Brackets hold a unit, which belongs to the name before it.
            let mut is_quoted = false;
            let bytes = text.as_bytes();
            let end = (0..bytes.len()).find(|&at| {
                is_quoted ^= bytes[at] == b'"';
                let parts = bytes[at] == self.separator || (by_spaces && bytes[at] == b'\t');
                parts && !is_quoted && !(by_spaces && matches!(bytes.get(at + 1), Some(b'(' | b'[')))
            });
            rest = end.map(|end| &text[end + 1..]);
            Some(text[..end.unwrap_or(text.len())].trim_matches(|c: char| c == '"' || c.is_whitespace()))
        })
    }

    pub fn tally(self, line: &str) -> Tally {
        let mut tally = Tally::default();
        for field in self.fields(line) {
            let is_number = || {
                field.parse::<f64>().is_ok()
                    || (!(self.separator == b',' && field.contains(' '))
                        && decimal::parse(field, Some(self.mark)).is_ok())
            };
            *match field {
                "" => &mut tally.empty,
                _ if decimal::is_missing(field) => &mut tally.voids,
                _ if is_number() => &mut tally.numbers,
                _ => &mut tally.words,
            } += 1;
        }
        tally
    }

    /// A field's number, or NaN if it is empty or says that there is none.
    #[inline]
    pub fn number(self, field: &str) -> Result<f64> {
        decimal::plain(field.as_bytes(), [self.mark.symbol() as u8; 2])
            .map_or_else(|| self.unusual(field), Ok)
    }

    fn unusual(self, field: &str) -> Result<f64> {
        if field.is_empty() || decimal::is_missing(field) {
            return Ok(f64::NAN);
        }
        if let Some(number) = field.parse().ok().filter(|_| self.mark == Mark::Point || !field.contains('.'))
        {
            return Ok(number);
        }
        let is_trusted = self.is_shown || !field.contains(self.mark.other().symbol());
        let (cause, fix) = match decimal::parse(field, is_trusted.then_some(self.mark)) {
            Ok(_) if field.contains(' ') && matches!(self.separator, b',' | b'\t') => {
                ("may be one number or several", "Use one separator, and nothing between thousands.")
            }
            Ok(_) if decimal::mark_shown(field) == Some(self.mark.other()) => {
                ("has another decimal mark than the numbers above", "Use one mark throughout.")
            }
            Ok(number) => return Ok(number),
            Err(Unreadable::Ambiguous) => (
                "has a mark that may be for decimals or for thousands",
                "Add a 0 to its end for the one, or take the marks out for the other.",
            ),
            Err(Unreadable::NotANumber) => (
                "is not a number",
                "Delete any labels, units and notes. Leave a cell with no ground empty, or write nan.",
            ),
        };
        Err(Error::input(format!("`{field:.40}` {cause}")).fix(fix))
    }
}
