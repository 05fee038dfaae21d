//! What a format of typed maps must say, and the rows that it reads.

use crate::terrain::Grid;
use crate::{Error, Result};

/// A line of a file, with its number.
pub(crate) type Line<'a> = (usize, &'a str);

pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) recognises: fn(&str) -> bool,
    pub(crate) rows: for<'a> fn(&'a str) -> Result<Rows<'a>>,
    /// Symbols of plain ground, and of walls.
    pub(crate) plain: &'static str,
    pub(crate) walls: &'static str,
    /// Other ground, with its weight. A format that has weights says so even where all are 1.
    pub(crate) others: &'static [(char, f64)],
    pub(crate) is_weighted: bool,
    /// Symbols of plain ground that name their cell.
    pub(crate) places: &'static str,
}

impl Format {
    /// A letter in the case in which the format has it, if it has.
    pub(crate) fn spelling(&self, symbol: char) -> char {
        let others = self.others.iter().map(|&(symbol, _)| symbol);
        let mut own = [self.plain, self.walls, self.places].into_iter().flat_map(str::chars).chain(others);
        own.find(|own| own.eq_ignore_ascii_case(&symbol)).unwrap_or(symbol)
    }
}

/// A map's rows, none of them empty.
pub(crate) struct Rows<'a> {
    pub(crate) lines: Vec<Line<'a>>,
    pub(crate) cols: usize,
    /// What sets that width, to follow "but": "the header says".
    pub(crate) authority: &'static str,
    pub(crate) warnings: Vec<String>,
}

/// The lines that are not blank.
pub(crate) fn filled(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

/// The rows of a map whose header, which ends in line `header`, gives its size.
pub(crate) fn sized<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    header: usize,
    [cols, rows]: [u64; 2],
) -> Result<Rows<'a>> {
    Grid::check_size(cols, rows).map_err(|error| error.at_line(header))?;
    let lines: Vec<Line> = lines.map(|(number, line)| (number, line.trim())).collect();
    if lines.len() as u64 != rows {
        let at = lines.get(rows as usize).or(lines.last()).map_or(header, |&(number, _)| number);
        return Err(Error::input(format!("the map has {} rows, but the header says {rows}", lines.len()))
            .fix("Check that the file is whole, or mend the header.")
            .at_line(at));
    }
    Ok(Rows { lines, cols: cols as usize, authority: "the header says", warnings: Vec::new() })
}
