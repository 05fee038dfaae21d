//! Rows of numbers as text: a grid of heights (CSV), or a list of points (XYZ).

mod columns;
mod dialect;
mod grid;
mod labels;
mod lattice;
mod lines;
mod points;

use std::ops::ControlFlow;

use super::{Raster, Source, foreign};
use crate::Result;
use crate::import::TerrainOptions;

use columns::Columns;
use dialect::Dialect;
use lines::{check_size, for_each_line, no_numbers};

pub(super) use grid::warn_if_narrow;

/// The layout is judged from so many lines at the top, or from about so many bytes.
const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 18;
/// Fewer numbers on a line could be a list of anything.
const TELLING_WIDTH: usize = 5;

/// Such files have no mark, so they go by their name; or by a header of x, y and z, or wide rows of numbers alone.
pub(super) fn recognises(source: &Source) -> bool {
    if source.bytes == 0 || source.is_binary() || foreign::refusal(source).is_some() {
        return false;
    }
    if source.has_extension(&["csv", "tsv", "xyz"]) {
        return true;
    }
    let text = source.head_text();
    // The head may end in the middle of a line, and of a number.
    let text = text.trim_end_matches(['e', 'E', '+', '-', 'n', 'N', 'a']);
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if source.bytes > source.head.len() as u64 && lines.len() > 1 {
        lines.pop();
    }
    let has_header = || matches!(Columns::named(&lines), Ok(Some((_, columns))) if columns.width == 3);
    let has_rows = || {
        let dialect = Dialect::of(&lines);
        let is_row = |line: &&str| {
            let tally = dialect.tally(line);
            tally.width() >= TELLING_WIDTH && tally.words == 0
        };
        // Noughts and ones alone are more likely walls than heights.
        lines.iter().all(is_row) && text.contains(|c| ('2'..='9').contains(&c))
    };
    !source.may_be_toml() && (has_header() || has_rows())
}

pub(super) fn open(mut source: Source, options: &TerrainOptions) -> Result<Raster> {
    if options.cell_size_m.is_none() {
        check_size(&source)?;
    }
    let (mut sample, mut bytes) = (Vec::new(), 0);
    for_each_line(&mut source, |_, line| {
        sample.push(line.to_owned());
        bytes += line.len();
        let has_more = sample.len() < SAMPLE_LINES && (bytes < SAMPLE_BYTES || sample.len() < 3);
        Ok(if has_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let sample: Vec<&str> = sample.iter().map(String::as_str).collect();
    if let Some((dialect, columns)) = Columns::named(&sample)? {
        return points::read(&mut source, dialect, &columns, options);
    }
    let dialect = Dialect::of(&sample);
    let first = first_row(&sample, dialect)?;
    let dialect = dialect.with_mark(sample[first..].iter().flat_map(|line| dialect.fields(line)));
    let title = sample[..first].iter().rfind(|line| !dialect.tally(line).is_blank()).copied();
    if source.has_extension(&["xyz"]) {
        let width = dialect.fields(sample[first]).count();
        return points::read(&mut source, dialect, &Columns::unnamed(first, width), options);
    }
    check_size(&source)?;
    grid::read(&mut source, dialect, first, title, options)
}

/// How many lines are a title. One that might be a row with a slip in it is not.
fn first_row(sample: &[&str], dialect: Dialect) -> Result<usize> {
    let tallies: Vec<_> = sample.iter().map(|line| dialect.tally(line)).collect();
    let is_comment = |at: usize| sample[at].trim_start().starts_with('#') && tallies[at].words > 0;
    let Some(data) = (0..sample.len()).find(|&at| tallies[at].is_data() && !is_comment(at)) else {
        // The top of a map may have no ground for longer than the sample is.
        return tallies.iter().position(|tally| tally.words == 0 && tally.width() > 1).ok_or_else(no_numbers);
    };
    let width = tallies[data].width();
    let is_title = |&at: &usize| {
        tallies[at].words > 0 && (tallies[at].width() != width || 2 * tallies[at].numbers < width)
    };
    // Empty cells below a title are a spreadsheet's blank row.
    let below = (0..data).rfind(is_title).map_or(0, |title| title + 1);
    let is_row = |&at: &usize| tallies[at].width() > 0 && (below == 0 || !tallies[at].is_blank());
    Ok((below..data).find(is_row).unwrap_or(data))
}
