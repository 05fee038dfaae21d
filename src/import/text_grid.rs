//! A grid typed as text: one row a line, with spaces, tabs, commas or semicolons between the cells.

use crate::terrain::Grid;
use crate::{Cell, Error, Result};

/// Rows of equal length.
pub(crate) struct TextGrid<T> {
    pub cols: u32,
    pub rows: u32,
    /// Row by row.
    pub cells: Vec<T>,
    line_of_row: Vec<usize>,
}

impl<T> TextGrid<T> {
    /// Reads numbered lines, leaving out the blank ones.
    pub fn parse<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        mut parse_cell: impl FnMut(&'a str) -> Result<T>,
    ) -> Result<Self> {
        let (mut cells, mut line_of_row, mut cols) = (Vec::new(), Vec::new(), None);
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let words = split(line).map_err(|error| error.at_line(number))?;
            for word in &words {
                cells.push(parse_cell(word).map_err(|error| error.at_line(number))?);
            }
            let cols = *cols.get_or_insert(words.len());
            if words.len() != cols {
                let cause = format!("this row has {} cells, but the first row has {cols}", words.len());
                return Err(Error::input(cause).fix("Give every row the same number.").at_line(number));
            }
            line_of_row.push(number);
        }
        let (cols, rows) = (cols.unwrap_or(0), line_of_row.len());
        Grid::check_size(cols as u64, rows as u64)?;
        Ok(Self { cols: cols as u32, rows: rows as u32, cells, line_of_row })
    }

    pub fn at(&self, cell: Cell) -> &T {
        &self.cells[cell.row as usize * self.cols as usize + cell.col as usize]
    }

    pub fn line_of(&self, cell: Cell) -> usize {
        self.line_of_row[cell.row as usize]
    }
}

/// A comma separates cells only where it cannot be part of a number; other commas stay in their word.
fn split(line: &str) -> Result<Vec<&str>> {
    let line = line.trim().trim_end_matches([',', ';']);
    let fields: Vec<&str> = if line.contains(';') {
        line.split(';').collect()
    } else if line.contains(", ") {
        line.split(", ").collect()
    } else if !line.contains(char::is_whitespace) && line.matches(',').count() > 1 {
        line.split(',').collect()
    } else {
        return Ok(line.split_whitespace().collect());
    };
    if fields.iter().any(|field| field.trim().is_empty()) {
        return Err(Error::input("this row has an empty cell").fix("Fill it in; # is a cell with no ground."));
    }
    Ok(fields.into_iter().map(str::trim).collect())
}

/// A height in metres, or NaN for `#`.
pub(crate) fn height_m(word: &str) -> Result<f64> {
    match word.parse::<f64>().or_else(|_| word.replace('−', "-").parse()) {
        Ok(height_m) if height_m.is_finite() => Ok(height_m),
        _ if word == "#" => Ok(f64::NAN),
        _ => Err(Error::input(format!("`{word:.40}` is not a height")).fix(if word.contains(',') {
            "Write a decimal point in place of a decimal comma, and put spaces between the cells."
        } else {
            "Write metres with no unit, or # for a cell with no ground."
        })),
    }
}
