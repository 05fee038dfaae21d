//! Edge lists: `from to [weight]` on each line.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use super::decimal::{self, Mark, Unreadable};
use super::raster::Source;
use super::{file, symbols};
use crate::network::Draft;
use crate::{Edges, Error, Network, Result, TerrainOptions};

/// A space stands for any run of blanks. Where several fit as well, the first is taken.
const SEPARATORS: [char; 5] = [';', '|', ' ', ',', '\t'];
/// The lines by which the separator is chosen.
const TELLING_LINES: usize = 1000;
/// The names that a header gives to the first two columns.
const HEADERS: [[&str; 2]; 10] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["node1", "node2"],
    ["source", "destination"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["src", "dest"],
    ["start", "end"],
    ["u", "v"],
];
/// From this one on, two nodes may well be called so.
const LIKE_NODES: usize = 8;
/// Files with these extensions are something else, whatever they hold.
const OTHER_EXTENSIONS: [&str; 7] = ["toml", "yaml", "yml", "xyz", "asc", "map", "pgm"];

impl Network {
    /// Reads an edge list: on each line two names and, unless it is 1, a weight.
    ///
    /// # Errors
    /// If the file cannot be read, or has a line that is not an edge: none is skipped.
    pub fn open(path: impl AsRef<Path>, edges: Edges) -> Result<Self> {
        let path = path.as_ref();
        let text = file::read_text(path)?;
        let network =
            read(&text).and_then(|(draft, warnings)| draft.finish(edges, Some(path.to_owned()), warnings));
        network.map_err(|error| error.in_file(path))
    }

    /// Whether a file starts like an edge list. So does a table of heights with two or three columns.
    pub(crate) fn recognises(path: impl AsRef<Path>) -> bool {
        // A pipe can be read only once.
        path.as_ref().is_file() && Source::open(path.as_ref()).is_ok_and(|source| recognises(&source))
    }
}

pub(super) fn recognises(source: &Source) -> bool {
    let is_other =
        |own: &std::ffi::OsStr| OTHER_EXTENSIONS.iter().any(|other| own.eq_ignore_ascii_case(other));
    if source.is_binary()
        || source.path.extension().is_some_and(is_other)
        || symbols::recognises(source, &TerrainOptions::new())
    {
        return false;
    }
    let head = source.head_text();
    let is_setting =
        |line: &str| line.contains('=') || line.starts_with("ncols") || line.starts_with("NCOLS");
    let count = lines(&head).count();
    let has_header = |(_, line)| SEPARATORS.into_iter().any(|mark| header(&split(line, mark)).is_some());
    count > 0
        && !lines(&head).take(2).any(|(_, line)| is_setting(line))
        && (2 * fitting(&head, separator(&head)) >= count || lines(&head).next().is_some_and(has_header))
}

fn read(text: &str) -> Result<(Draft, Vec<String>)> {
    let (separator, mut draft, mut count) = (separator(text), Draft::default(), 0_usize);
    let rows = || lines(text).map(|(number, line)| (number, split(line, separator)));
    let mark = rows().find_map(|(_, fields)| decimal::mark_shown(fields.get(2)?));
    let mut warnings = Vec::from_iter(note_like_edge(text, separator));
    let mut is_weighted = false;
    for (index, (number, fields)) in rows().enumerate() {
        if index == 0 && is_header(&fields) {
            is_weighted = fields.len() == 3;
            continue;
        }
        if is_weighted && fields.len() == 2 {
            warnings
                .push(format!("Line {number} has no weight, so it weighs 1, as does any other with none."));
            is_weighted = false;
        }
        let added = edge(&fields, mark).and_then(|(ends, weight)| draft.add(ends, weight, Some(number)));
        added.map_err(|error| error.at_line(number))?;
        count += 1;
    }
    let counts = lines(text).next().filter(|(_, line)| {
        matches!(&split(line, separator)[..], [nodes, edges]
            if nodes.parse().is_ok_and(|nodes: u32| nodes > 2) && edges.parse() == Ok(count.saturating_sub(1)))
    });
    warnings.extend(counts.map(|(number, line)| {
        format!("Line {number}, `{line}`, is read as an edge. If it counts the nodes and the edges, start it with #.")
    }));
    let is_apart = |(_, first): &(usize, Vec<Cow<str>>)| {
        let is_word = |name: &Cow<str>| name.chars().all(char::is_alphabetic) && name.len() > 1;
        count > 2
            && first.len() == 2
            && first.iter().all(is_word)
            && !is_header(first)
            && !rows().skip(1).any(|(_, fields)| fields.iter().take(2).any(|name| first.contains(name)))
    };
    warnings.extend(rows().next().filter(is_apart).map(|(number, _)| {
        format!("Line {number} is read as an edge, and no other joins its nodes. If it is a header, start it with #.")
    }));
    Ok((draft, warnings))
}

/// A warning of the first note that starts with the name of a node.
fn note_like_edge(text: &str, separator: char) -> Option<String> {
    if !text.contains(['#', '%']) {
        return None;
    }
    let is_marked = |name: &Cow<str>| name.starts_with(['#', '%']);
    let ends = lines(text).filter_map(|(_, line)| split(line, separator).into_iter().nth(1));
    let marked: HashSet<Cow<str>> = ends.filter(is_marked).collect();
    let starts_with_one = |(_, line): &(usize, &str)| {
        line.starts_with(['#', '%'])
            && split(line, separator).first().is_some_and(|name| marked.contains(name))
    };
    let (number, _) = (1..).zip(text.lines().map(str::trim)).find(starts_with_one)?;
    Some(format!("Line {number} is read as a note. If it is an edge, put its first name in double quotes."))
}

/// Each with its number, but for blank ones and comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_blank = |line: &str| line.chars().all(|char| SEPARATORS.contains(&char));
    let is_comment =
        |line: &str| line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("sep=");
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| !is_blank(line) && !is_comment(line))
}

/// Of those that fit as well, the one that finds the most weights: `Old Mill,Ford,5` has one blank too.
fn separator(text: &str) -> char {
    let weights = |separator| {
        let has_weight = |(_, line): &(usize, &str)| matches!(&split(line, separator)[..], [_, _, text] if weight(text, None).is_ok());
        // In `0,0 0,1` the commas belong to the names.
        let is_cells = |(_, line): &(usize, &str)| {
            line.chars().all(|char| char.is_ascii_digit() || ", -".contains(char))
        };
        lines(text).take(TELLING_LINES).filter(has_weight).filter(|line| !is_cells(line)).count()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(|&mark| (fitting(text, mark), weights(mark)));
    best.unwrap_or(' ')
}

/// How many of the first lines a separator makes edges of.
fn fitting(text: &str, separator: char) -> usize {
    let fits = |line: &str| {
        let fields = split(line, separator);
        let is_doubtful =
            matches!(&fields[..], [_, _, text] if decimal::parse(text, None) == Err(Unreadable::Ambiguous));
        // In `a, b` the comma is no part of a name.
        let is_cut = |field: &Cow<str>| field.starts_with(',') || field.ends_with(',');
        (header(&fields).is_some() || is_doubtful || edge(&fields, None).is_ok())
            && !fields.iter().any(is_cut)
    };
    lines(text).take(TELLING_LINES).filter(|(_, line)| fits(line)).count()
}

fn split(line: &str, separator: char) -> Vec<Cow<'_, str>> {
    let mut fields: Vec<Cow<str>> = if line.contains('"') {
        let line = if separator == ' ' { line.replace('\t', " ") } else { line.to_owned() };
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(separator as u8).has_headers(false).from_reader(line.as_bytes());
        let record = reader.into_records().next().and_then(Result::ok).unwrap_or_default();
        record.iter().map(|field| field.trim().trim_matches('"').to_owned().into()).collect()
    } else if separator == ' ' {
        line.split_whitespace().map(Cow::from).collect()
    } else {
        line.split(separator).map(|field| field.trim().into()).collect()
    };
    if separator == ' ' {
        fields.retain(|field| !field.is_empty());
    }
    // A spreadsheet's `#N/A` or `#REF!` is a weight that is missing.
    let is_note = |field: &Cow<str>| {
        field.starts_with('#')
            && !field.starts_with("#N/A")
            && (field.contains(' ') || !field.ends_with(['!', '?']))
    };
    let comment = fields.iter().skip(2).position(is_note);
    fields.truncate(comment.map_or(fields.len(), |at| at + 2));
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

/// Which of [`HEADERS`] a line starts with.
fn header(fields: &[Cow<str>]) -> Option<usize> {
    let is_named =
        |names: &[&str; 2]| names.iter().zip(fields).all(|(name, field)| field.eq_ignore_ascii_case(name));
    let index = HEADERS.iter().position(is_named).filter(|_| fields.len() >= 2)?;
    fields.get(2).map_or(index < LIKE_NODES, |text| weight(text, None).is_err()).then_some(index)
}

fn is_header(fields: &[Cow<str>]) -> bool {
    fields.len() <= 3 && header(fields).is_some()
}

fn edge<'a>(fields: &'a [Cow<str>], mark: Option<Mark>) -> Result<([&'a str; 2], f64)> {
    let how = "Write an edge as `from to` or `from to weight`, and start a title or a note with #.";
    match fields {
        [from, to, ..] if from.is_empty() || to.is_empty() => {
            Err(Error::input("a node of this edge has no name").fix(how))
        }
        [_, arrow, ..] if matches!(&**arrow, "->" | "--" | "<->" | "-") => {
            Err(Error::input(format!("this edge has `{arrow}` between its nodes")).fix(how))
        }
        [from, to] => Ok(([from, to], 1.0)),
        [from, to, text] => {
            Ok(([from, to], weight(text, mark).map_err(|cause| Error::input(cause).fix(how))?))
        }
        [_] => Err(Error::input("this line has one word, but an edge has two or three").fix(how)),
        _ => Err(Error::input(format!("this line has {} words, but an edge has two or three", fields.len()))
            .fix(how)),
    }
}

/// `mark` is the decimal mark that other weights show.
fn weight(text: &str, mark: Option<Mark>) -> Result<f64, String> {
    decimal::parse(text, mark.or((!text.contains(',')).then_some(Mark::Point))).map_err(|why| match why {
        Unreadable::NotANumber => format!("the weight `{text:.40}` is not a number"),
        Unreadable::Ambiguous => format!("the comma in the weight `{text}` may mark decimals or thousands"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(text: &str) -> Result<String> {
        let network = read(text)?.0.finish(Edges::Directed, None, Vec::new())?;
        Ok(network
            .edges()
            .map(|(from, to, weight)| format!("{from}>{to}:{weight}"))
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "a b 2.5\nb 7\n",
            "# roads\n\n  a\tb   2.5  # long\n% more\nb 7 1e0",
            "From,To,Weight\na,b,2.5\n,,\nb,7,\n",
            "a, b, 2.5\nb, 7\n",
            "sep=;\nsource;target;cost\na;b;2,5\nb;7;1\n",
            "a b 2,5\nb 7 1,0\n",
            "\"a\",\"b\",\"2,5\"\n\"b\",\"7\"\n",
            "a|b|2.5\nb|7\n",
        ] {
            assert_eq!(edges(text).unwrap(), "a>b:2.5 b>7:1", "{text}");
        }
        for text in
            ["Old Mill,New Mill,-1\n", "Old Mill\tNew Mill\t\u{2212}1\n", "\"Old Mill\" \"New Mill\" -1\n"]
        {
            assert_eq!(edges(text).unwrap(), "Old Mill>New Mill:-1", "{text}");
        }
        assert_eq!(edges("0,0 0,1\n0,1 1,1\n").unwrap(), "0,0>0,1:1 0,1>1,1:1");
        assert_eq!(edges("Old Mill,Ford,5\n").unwrap(), "Old Mill>Ford:5");
        assert_eq!(edges("u;v;w\na;b;1,5\na;c;1.200\n").unwrap(), "a>b:1.5 a>c:1200");
        assert_eq!(edges("start end\n").unwrap(), "start>end:1");
    }

    #[test]
    fn a_line_that_is_no_edge_is_an_error_on_that_line() {
        for (text, line, cause) in [
            ("a b\nc\n", 2, "one word"),
            ("a b\n\na b 1 2\n", 3, "4 words"),
            ("a b 1\nb c far\n", 2, "`far` is not a number"),
            ("a b 1\nb c nan\n", 2, "not a number"),
            ("a,b,1\nb,c,#N/A\n", 2, "`#N/A` is not a number"),
            ("from,to,weight,name\na,b,1,x\n", 1, "4 words"),
            ("a b 1\nb c 1e13\n", 2, "within"),
            ("a;b;1,234\n", 1, "thousands"),
            ("a,b\n,c\nc,d\n", 2, "no name"),
            ("a b\n1 -> 2\n", 2, "`->`"),
            ("Roads of the county\na b\n", 1, "a title"),
        ] {
            let error = edges(text).unwrap_err();
            assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
        }
        assert!(edges("# nothing\n").unwrap_err().to_string().contains("no edges"));
    }

    #[test]
    fn a_line_that_may_be_misread_is_warned_of() {
        for (text, warning) in [
            ("3 2\n1 2\n2 3\n", "Line 1, `3 2`"),
            ("here,there\na,b\nb,c\n", "Line 1 is read as an edge"),
            ("from,to,weight\na,b,\nb,c,\n", "Line 2 has no weight"),
            ("a,#2,1\n#2,c,1\n", "Line 2 is read as a note"),
        ] {
            let warnings = read(text).unwrap().1;
            assert!(matches!(&warnings[..], [only] if only.starts_with(warning)), "{text}: {warnings:?}");
        }
        assert!(read("1 2\n2 3\n3 4\n").unwrap().1.is_empty());
    }
}
