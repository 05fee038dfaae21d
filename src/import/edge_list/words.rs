//! Splits the lines of an edge list into words, and reads an edge from two or three.

use std::borrow::Cow;

use crate::io::decimal;
use crate::io::decimal::{Mark, Unreadable};
use crate::{Error, Result};

/// A space stands for any run of blanks. Where several fit as well, the first is taken.
const SEPARATORS: [char; 5] = [';', '|', ' ', ',', '\t'];
/// The lines by which the separator is chosen.
const TELLING_LINES: usize = 1000;

/// Each with its number, but for blank ones and comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_blank = |line: &str| line.chars().all(|char| SEPARATORS.contains(&char));
    let is_comment =
        |line: &str| line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("sep=");
    // A tab at the end may stand before an empty weight.
    (1..)
        .zip(text.lines().map(|line| line.trim_start().trim_end_matches(' ')))
        .filter(move |(_, line)| !is_blank(line) && !is_comment(line))
}

/// The separator that fits best; on a tie, the one that finds the most weights: `Old Mill,Ford,5` has one blank too.
pub(super) fn separator(text: &str) -> char {
    // In `0,0 0,1` the commas belong to the names.
    let is_cells =
        |(_, line): &(usize, &str)| line.chars().all(|char| char.is_ascii_digit() || ", -".contains(char));
    let has_words = !lines(text).take(TELLING_LINES).all(|line| is_cells(&line));
    let weights = |separator| {
        let has_weight = |(_, line): &(usize, &str)| matches!(&split(line, separator)[..], [_, _, text] if weight(text, None).is_ok());
        lines(text).take(TELLING_LINES).filter(has_weight).filter(|line| !is_cells(line)).count()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(|&mark| {
        (fitting(text, mark), weights(mark), !(mark == ' ' && has_words && text.contains(',')))
    });
    best.unwrap_or(' ')
}

/// How many of the first lines a separator makes edges of.
pub(super) fn fitting(text: &str, separator: char) -> usize {
    let fits = |line: &str| {
        let fields = split(attributes(line).0, separator);
        let is_doubtful =
            matches!(&fields[..], [_, _, text] if decimal::parse(text, None) == Err(Unreadable::Ambiguous));
        // In `a, b` the comma is no part of a name.
        let is_cut = |field: &Cow<str>| field.starts_with(',') || field.ends_with(',');
        (is_doubtful || edge(&fields, None).is_ok()) && !fields.iter().any(is_cut)
    };
    lines(text).take(TELLING_LINES).filter(|(_, line)| fits(line)).count()
}

pub(super) fn split(line: &str, separator: char) -> Vec<Cow<'_, str>> {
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

/// A line without the dictionary that `NetworkX` ends it with, and that dictionary's keys and values if it has one.
pub(super) fn attributes(line: &str) -> (&str, Option<Vec<(&str, &str)>>) {
    let parts = line.trim_end().strip_suffix('}').and_then(|rest| rest.split_once('{'));
    let Some((edge, pairs)) = parts.filter(|(_, pairs)| pairs.is_empty() || pairs.starts_with('\'')) else {
        return (line, None);
    };
    let pairs = pairs.split(", '").filter_map(|pair| pair.trim_start_matches('\'').split_once("': "));
    // NumPy prints a number as np.float64(1.5).
    let bare =
        pairs.map(|(key, value)| (key, value.rsplit('(').next().unwrap_or(value).trim_end_matches(')')));
    (edge.trim_end_matches(SEPARATORS), Some(bare.collect()))
}

pub(super) fn edge<'a>(fields: &'a [Cow<str>], mark: Option<Mark>) -> Result<([&'a str; 2], f64)> {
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
pub(super) fn weight(text: &str, mark: Option<Mark>) -> Result<f64, String> {
    decimal::parse(text, mark.or((!text.contains(',')).then_some(Mark::Point))).map_err(|why| match why {
        Unreadable::NotANumber => format!("the weight `{text:.40}` is not a number"),
        Unreadable::Ambiguous => format!("the comma in the weight `{text}` may mark decimals or thousands"),
    })
}
