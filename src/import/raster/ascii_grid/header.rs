//! The keys at the top of an ASCII grid, which may come in any order and letter case.

use super::words::{Place, is_gap, line_ends, sample};
use crate::import::raster::Source;
use crate::io::decimal;
use crate::terrain::Placement;
use crate::{Error, Result};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "NODATA_value",
];
const SYNONYMS: [(&str, &str); 3] =
    [("xllcentre", "xllcenter"), ("yllcentre", "yllcenter"), ("nodata", "NODATA_value")];

pub(super) struct Header {
    pub cols: u32,
    pub rows: u32,
    pub placement: Placement,
    pub no_data: Option<String>,
    /// Where the values start.
    pub body: Place,
}

fn key(word: &[u8]) -> Option<&'static str> {
    let mut spellings = KEYS.into_iter().map(|key| (key, key)).chain(SYNONYMS);
    spellings.find(|(spelling, _)| word.eq_ignore_ascii_case(spelling.as_bytes())).map(|(_, key)| key)
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_gap(byte)).filter(|word| !word.is_empty())
}

/// By three keys with a number each, which no other text has; or by its name and one key.
pub(crate) fn recognises(source: &Source) -> bool {
    let text = source.head_text();
    let pairs = words(text.as_bytes()).zip(words(text.as_bytes()).skip(1));
    let keys = pairs.filter(|(name, value)| key(name).is_some() && sample(value).is_some()).count();
    if source.has_extension(&["asc"]) { keys > 0 } else { keys >= 3 && !source.may_be_toml() }
}

impl Header {
    pub fn parse(head: &[u8]) -> Result<Self> {
        let place = |word: &[u8]| {
            let byte = word.as_ptr().addr() - head.as_ptr().addr();
            Place { byte: byte as u64, line: 1 + line_ends(&head[..byte]) }
        };
        // What comes before the first key is a title.
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
        let mut words = words(text).skip_while(|word| key(word).is_none());
        let mut given = Given(Vec::new());
        let body = loop {
            let Some(word) = words.next() else { break place(&head[head.len()..]) };
            let (line, name) = (place(word).line, String::from_utf8_lossy(word));
            let Some(key) = key(word) else {
                let is_void = given.get("NODATA_value").is_some_and(|(void, _)| void == name);
                if is_void || sample(word).is_some() || !word[0].is_ascii_alphabetic() {
                    break place(word);
                }
                let cause = format!("`{name:.40}` is not a key of an ASCII grid");
                return Err(Error::input(cause).suggest(&name, KEYS).at_line(line));
            };
            let Some(value) = words.next().filter(|value| place(value).line == line) else {
                return Err(Error::input(format!("{key} has no value"))
                    .fix("Put one after it.")
                    .at_line(line));
            };
            if given.get(key).is_some() {
                return Err(Error::input(format!("{key} is given twice")).fix("Keep one.").at_line(line));
            }
            given.0.push((key, String::from_utf8_lossy(value).into_owned(), line));
        };
        let (cols, rows) = (given.count("ncols")?, given.count("nrows")?);
        let (x_key, x) = given.either(["xllcorner", "xllcenter"])?;
        let (y_key, y) = given.either(["yllcorner", "yllcenter"])?;
        let inset = |key: &str| if key.ends_with("center") { 0.5 } else { 0.0 };
        let placement = Placement {
            anchor_at: [inset(x_key), f64::from(rows) - inset(y_key)],
            ..Placement::north_up([x, y], [given.step("dx")?, given.step("dy")?], rows)
        };
        let no_data = given.get("NODATA_value").map(|(word, _)| word.to_owned());
        Ok(Self { cols, rows, placement, no_data, body })
    }
}

/// Each key, with its value and its line.
struct Given(Vec<(&'static str, String, usize)>);

impl Given {
    fn get(&self, key: &str) -> Option<(&str, usize)> {
        self.0.iter().find(|(name, ..)| *name == key).map(|(_, word, line)| (word.as_str(), *line))
    }

    fn number<T>(&self, key: &str, must_be: &str, check: impl Fn(f64) -> Option<T>) -> Result<T> {
        let (word, line) = self
            .get(key)
            .ok_or_else(|| Error::input(format!("the header has no {key}")).fix("Add a line for it."))?;
        sample(word.as_bytes()).filter(|number| number.is_finite()).and_then(check).ok_or_else(|| {
            Error::input(format!("{key} is `{word:.40}`")).fix(format!("Give {must_be}.")).at_line(line)
        })
    }

    fn count(&self, key: &str) -> Result<u32> {
        self.number(key, "a whole number from 1", |number| decimal::whole(number).filter(|&count| count > 0))
    }

    /// The one of two keys that is given, or else the first.
    fn choice(&self, [usual, other]: [&'static str; 2]) -> Result<&'static str> {
        match (self.get(usual), self.get(other)) {
            (Some(_), Some((_, line))) => {
                Err(Error::input(format!("it has both {usual} and {other}")).fix("Keep one.").at_line(line))
            }
            (None, Some(_)) => Ok(other),
            _ => Ok(usual),
        }
    }

    fn either(&self, keys: [&'static str; 2]) -> Result<(&'static str, f64)> {
        let key = self.choice(keys)?;
        Ok((key, self.number(key, "a number", Some)?))
    }

    fn step(&self, own: &'static str) -> Result<f64> {
        self.number(self.choice(["cellsize", own])?, "a number above 0", |step| (step > 0.0).then_some(step))
    }
}
