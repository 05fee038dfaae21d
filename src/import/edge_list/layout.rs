//! Which of an edge list's columns hold the ends and the weight: by its header, or by the keys of its dictionaries.

use std::borrow::Cow;

use super::words::{attributes, lines, separator, split};
use crate::base::names::folded;
use crate::io::decimal;
use crate::io::decimal::Unreadable;
use crate::{Edges, Error, Result};

/// The names that a header gives to the two ends.
const ENDS: [[&str; 2]; 12] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["node1", "node2"],
    ["source", "destination"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["src", "dest"],
    ["from_node", "to_node"],
    ["from_id", "to_id"],
    ["start", "end"],
    ["u", "v"],
];
/// From this pair on, two nodes may well be called so.
const LIKE_NODES: usize = 10;
/// Where no column is called `weight`, one of these is the weight.
const WEIGHTS: [&str; 7] = ["cost", "length", "distance", "dist", "w", "time", "travel_time"];
/// Columns that only number the edges.
const INDICES: [&str; 7] = ["", "unnamed: 0", "index", "id", "key", "fid", "edge_id"];

/// The most lines above a header.
const MOST_TITLES: usize = 10;

pub(super) struct Layout {
    pub separator: char,
    /// The line of the header, or 0 if there is none.
    header_line: usize,
    /// The folded names of the columns. With none, a row is two ends and perhaps a weight.
    names: Vec<String>,
    ends: [usize; 2],
    /// The name of the column, or the key, that holds the weight.
    weight: Option<String>,
}

pub(super) struct Row<'a> {
    pub line: usize,
    pub fields: Vec<Cow<'a, str>>,
    attributes: Option<Vec<(&'a str, &'a str)>>,
    ends_with_separator: bool,
}

impl Layout {
    /// Whether a text has a header that names the ends, or a first column that numbers its edges.
    pub fn has_columns(text: &str) -> bool {
        Self::with_header(text).or_else(|| Self::with_index(text)).is_some()
    }

    pub fn of(text: &str) -> Result<Self> {
        let plain = || Self {
            separator: separator(text),
            header_line: 0,
            names: Vec::new(),
            ends: [0, 1],
            weight: None,
        };
        let layout = Self::with_header(text).or_else(|| Self::with_index(text)).unwrap_or_else(plain);
        let first_line = lines(text).next().map_or(1, |(line, _)| line);
        Ok(Self { weight: layout.find_weight(text).map_err(|error| error.at_line(first_line))?, ..layout })
    }

    fn with_header(text: &str) -> Option<Self> {
        ['\t', ',', ';', '|', ' '].into_iter().find_map(|separator| {
            // A title is in one cell, and so cannot be an edge.
            let is_title = |(_, line): &(usize, &str)| separator != ' ' && split(line, separator).len() == 1;
            let (header_line, header) = lines(text).take(MOST_TITLES + 1).find(|line| !is_title(line))?;
            let mut names: Vec<_> = split(header, separator).iter().map(|name| folded(name)).collect();
            names.extend(
                header
                    .matches(separator)
                    .skip(names.len().saturating_sub(1))
                    .filter(|_| separator != ' ' && !header.contains('"'))
                    .map(|_| String::new()),
            );
            // These are the names that pandas gives to columns which have none.
            if names == ["", "0", "1"] || names == ["", "0", "1", "2"] {
                names = ["", "from", "to", "weight"].map(str::to_owned)[..names.len()].to_vec();
            }
            // R gives its row names no heading, and a tab before the first heading has been trimmed.
            let widths = || lines(text).skip(1).map(|(_, line)| split(line, separator).len());
            let is_headless = header.starts_with('"')
                || text.lines().nth(header_line - 1).is_some_and(|it| it.starts_with('\t'));
            if is_headless && is_counted(text, 1, separator) && widths().max() == Some(names.len() + 1) {
                names.insert(0, String::new());
            }
            let place = |name: &str| names.iter().position(|own| own == name);
            let (kind, ends) =
                (0..).zip(ENDS).find_map(|(kind, [from, to])| Some((kind, [place(from)?, place(to)?])))?;
            let others = || (0..names.len()).filter(|at| !ends.contains(at)).map(|at| &*names[at]);
            let is_header = !others().any(is_number) && (kind < LIKE_NODES || others().next().is_some());
            (is_header && attributes(header).1.is_none()).then_some(Self {
                separator,
                header_line,
                names,
                ends,
                weight: None,
            })
        })
    }

    /// The layout that pandas writes with its index but no header. Names tell it from a table of heights.
    fn with_index(text: &str) -> Option<Self> {
        let (_, first) = lines(text).next()?;
        ['\t', ',', ';'].into_iter().find_map(|separator| {
            let fields = split(first, separator);
            let names = ["", "from", "to", "weight"].map(str::to_owned).get(..fields.len())?.to_vec();
            (fields.len() > 2
                && !is_number(&fields[2])
                && lines(text).nth(1).is_some()
                && is_counted(text, 0, separator))
            .then_some(Self { separator, header_line: 0, names, ends: [1, 2], weight: None })
        })
    }

    fn find_weight(&self, text: &str) -> Result<Option<String>> {
        let mut numeric: Vec<String> = Vec::new();
        for row in self.rows(text) {
            for (name, value) in self.others(&row) {
                if is_number(value) && !INDICES.contains(&name) && !numeric.iter().any(|known| known == name)
                {
                    numeric.push(name.to_owned());
                }
            }
        }
        let named = || self.names.iter().chain(&numeric);
        let mut usual: Vec<_> = named().filter(|name| WEIGHTS.contains(&name.as_str())).collect();
        usual.sort();
        usual.dedup();
        let columns = self.names.iter().filter(|name| !INDICES.contains(&name.as_str())).count();
        match (&usual[..], &numeric[..]) {
            _ if named().any(|name| name == "weight") => Ok(Some("weight".to_owned())),
            (&[only], _) => Ok(Some(only.clone())),
            (_, [only]) if columns == 3 => Ok(Some(only.clone())),
            (_, []) => Ok(None),
            _ => Err(Error::input(format!(
                "nothing says which is the weight, if any, of `{}`",
                numeric.join("`, `")
            ))
            .fix("Call the one that is `weight`. If none is, leave them out.")),
        }
    }

    pub fn has_header(&self) -> bool {
        self.header_line > 0
    }

    /// The lines that hold edges.
    pub fn rows<'a>(&self, text: &'a str) -> impl Iterator<Item = Row<'a>> {
        lines(text).filter(|&(line, _)| line > self.header_line).map(|(line, whole)| {
            let (rest, attributes) = attributes(whole);
            let ends_with_separator = rest.ends_with([self.separator, '\t']);
            Row { line, fields: split(rest, self.separator), attributes, ends_with_separator }
        })
    }

    /// A row's values beside its ends, each with the name of its column or its key.
    fn others<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a str, &'a str)> {
        let columns =
            self.names.iter().zip(&row.fields).enumerate().filter(|(at, _)| !self.ends.contains(at));
        columns
            .map(|(_, (name, value))| (name.as_str(), &**value))
            .chain(row.attributes.iter().flatten().copied())
    }

    /// The text of a row's weight, if it has one.
    pub fn weight<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        match &self.weight {
            Some(wanted) => {
                self.others(row).find(|(name, value)| name == wanted && !value.is_empty()).map(|it| it.1)
            }
            None => row.fields.get(2).filter(|_| self.names.is_empty()).map(|text| &**text),
        }
    }

    /// A row's ends, and its weight if it has one. `is_weighted` says whether any row has.
    pub fn edge<'a>(&'a self, row: &'a Row, is_weighted: bool, edges: Edges) -> Result<Vec<Cow<'a, str>>> {
        let opposite = if edges == Edges::Directed { "undirected" } else { "directed" };
        if self.others(row).any(|(name, value)| name == "type" && value.eq_ignore_ascii_case(opposite)) {
            return Err(Error::input(format!("this edge is {opposite}, and the list is not read so")).fix(
                "Give ‹directed = true› for edges that go one way, and write one that goes both ways as two.",
            ));
        }
        let (count, weight) = (row.fields.len(), self.weight(row));
        if !self.names.is_empty() && count > self.names.len().max(3) {
            return Err(Error::input(format!(
                "this line has {count} words, but there are {} columns",
                self.names.len()
            ))
            .fix("Put a value that holds the separator in double quotes."));
        }
        if weight.is_none()
            && count >= 2
            && (self.weight.is_some() || (is_weighted && row.ends_with_separator))
        {
            return Err(Error::input("this edge has no weight").fix("Give it one, or delete the line."));
        }
        // A header may leave out the third column.
        if self.weight.is_none() && self.names.len() <= 2 && self.ends == [0, 1] {
            return Ok(row.fields.clone());
        }
        let ends = self.ends.map(|at| row.fields.get(at).cloned().unwrap_or_default());
        Ok(ends
            .into_iter()
            .chain(
                weight.or(row.fields.get(2).filter(|_| self.names.len() == 2).map(|it| &**it)).map(Cow::from),
            )
            .collect())
    }
}

fn is_number(text: &str) -> bool {
    decimal::parse(text, None) != Err(Unreadable::NotANumber)
}

/// Whether the first column counts up from 0 or 1, below so many lines.
fn is_counted(text: &str, skipped: usize, separator: char) -> bool {
    let firsts =
        || lines(text).skip(skipped).map(|(_, line)| split(line, separator).first()?.parse::<usize>().ok());
    [0, 1].into_iter().any(|start| firsts().zip(start..).all(|(own, wanted)| own == Some(wanted)))
}
