//! ESRI ASCII grids. One quick pass finds where each row starts, so that only the wanted ones are parsed.

mod header;
mod words;

use std::io::{BufRead, Seek, SeekFrom};

use super::source::Shared;
use super::{Coding, Raster, Samples, Sink, Source};
use crate::import::TerrainOptions;
use crate::io::{decimal, file};
use crate::terrain::{Block, GridCell};
use crate::{Error, Result};
use header::Header;
use words::{Place, is_gap, line_ends, sample};

pub(super) use header::recognises;

/// About so many bytes are read at once.
const PIECE_BYTES: u64 = 1 << 20;

struct Rows {
    file: Shared,
    /// Where each row starts, and then where the last ends.
    starts: Vec<Place>,
    /// What stands for no data, if that is not a number.
    void: Option<String>,
}

pub(super) fn open(source: Source, _: &TerrainOptions) -> Result<Raster> {
    let mut source = source.into_utf8()?;
    let Header { cols, rows, placement, no_data, body } = Header::parse(&source.head)?;
    let mut count = Count::new(cols, rows, body);
    let unreadable = |error| file::read_error(&source.path, &error);
    source.stream.seek(SeekFrom::Start(body.byte)).map_err(unreadable)?;
    while let bytes @ [_, ..] = source.stream.fill_buf().map_err(unreadable)? {
        let length = bytes.len();
        count.add(bytes)?;
        source.stream.consume(length);
    }
    let shows_mark = |word| decimal::mark_shown(word) == Some(decimal::Mark::Comma);
    let is_doubtful = count.has_commas && !source.head_text().split_whitespace().any(shows_mark);
    if is_doubtful {
        return Err(Error::input(
            "the commas in its values may mark decimals or thousands: 1,012 could be either",
        )
        .fix("Replace them with points if they mark decimals, or take them out.")
        .at_line(body.line));
    }
    let starts = count.finish()?;
    let number = no_data.as_ref().and_then(|word| sample(word.as_bytes()));
    let samples = Rows { file: source.into_shared(), starts, void: no_data.filter(|_| number.is_none()) };
    let coding = Coding { no_data: number, ..Coding::default() };
    Ok(Raster { placement: Some(placement), coding, ..Raster::bare(cols, rows, samples) })
}

/// The values so far, and the lines that they are on.
struct Count {
    cols: u64,
    rows: u64,
    starts: Vec<Place>,
    at: Place,
    last_byte: u8,
    values: u64,
    values_above: u64,
    /// How many lines have values, the last of them, and how many values the first has.
    lines: u64,
    last_line: usize,
    first_width: u64,
    /// The first line with another number of values, and that number.
    odd: Option<(usize, u64)>,
    has_points: bool,
    has_commas: bool,
}

impl Count {
    fn new(cols: u32, rows: u32, at: Place) -> Self {
        Self {
            cols: cols.into(),
            rows: rows.into(),
            starts: Vec::new(),
            at,
            last_byte: b' ',
            values: 0,
            values_above: 0,
            lines: 0,
            last_line: at.line,
            first_width: 0,
            odd: None,
            has_points: false,
            has_commas: false,
        }
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        for part in bytes.chunks(128) {
            // Most parts start no row and end no line, which loops that use vectors can tell.
            let has = |wanted: u8| part.iter().fold(0, |has, &byte| has | u8::from(byte == wanted)) > 0;
            let starts = |(&before, &byte): (&u8, &u8)| u8::from(is_gap(before) & !is_gap(byte));
            let new =
                starts((&self.last_byte, &part[0])) + part.iter().zip(&part[1..]).map(starts).sum::<u8>();
            self.has_points |= has(b'.');
            self.has_commas |= has(b',');
            if has(b'\n') || has(b'\r') || self.values + u64::from(new) > self.next_row() {
                for &byte in part {
                    self.add_one(byte);
                }
            } else {
                self.values += u64::from(new);
                self.at.byte += part.len() as u64;
                self.last_byte = part[part.len() - 1];
            }
        }
        if self.has_points && self.has_commas {
            return Err(Error::input("its values have both points and commas")
                .fix("Put spaces between the values, and no marks between thousands."));
        }
        Ok(())
    }

    /// How many values come before the next row to start. One row too many is noted, for its line.
    fn next_row(&self) -> u64 {
        let row = self.starts.len() as u64;
        if row > self.rows { u64::MAX } else { row * self.cols }
    }

    fn add_one(&mut self, byte: u8) {
        if is_gap(self.last_byte) && !is_gap(byte) {
            if self.values == self.next_row() {
                self.starts.push(self.at);
            }
            self.values += 1;
        } else if byte == b'\r' || (byte == b'\n' && self.last_byte != b'\r') {
            self.end_line();
        }
        (self.last_byte, self.at.byte) = (byte, self.at.byte + 1);
    }

    fn end_line(&mut self) {
        let width = self.values - std::mem::replace(&mut self.values_above, self.values);
        if width > 0 {
            if self.lines == 0 {
                self.first_width = width;
            } else if width != self.first_width {
                self.odd.get_or_insert((self.at.line, width));
            }
            (self.lines, self.last_line) = (self.lines + 1, self.at.line);
        }
        self.at.line += 1;
    }

    /// Rows may be wrapped in any way. But where they plainly have a line each, each must be whole.
    fn finish(mut self) -> Result<Vec<Place>> {
        self.end_line();
        let Self { cols, rows, values, lines, first_width, .. } = self;
        let first = self.starts.first().filter(|_| first_width != cols).map(|at| (at.line, first_width));
        let is_by_lines = lines == rows || (first_width == cols && values != cols * rows);
        let (line, cause, fix) = match first.or(self.odd) {
            Some((line, _)) if self.odd.is_none() && (first_width, lines) == (rows, cols) => (
                line,
                format!(
                    "it has {lines} lines of {first_width} values, but ncols is {cols} and nrows is {rows}"
                ),
                "Swap the two, or put each row on a line of its own.",
            ),
            Some((line, width)) if is_by_lines => (
                line,
                format!("this row has {width} values, but ncols is {cols}"),
                "Put spaces between the values, and give every row that many. If the file is cut short, get it again.",
            ),
            _ if values < cols * rows => (
                self.last_line,
                format!("it ends after {values} values, but ncols and nrows call for {}", cols * rows),
                "If it is cut short, get it again; or else correct its header.",
            ),
            _ if values > cols * rows => (
                self.starts[rows as usize].line,
                format!("it has {values} values, but ncols and nrows call for {}", cols * rows),
                "Correct its header, or delete what is left over.",
            ),
            _ => {
                self.starts.push(self.at);
                return Ok(self.starts);
            }
        };
        Err(Error::input(cause).fix(fix).at_line(line))
    }
}

impl Rows {
    fn parse(&self, row: u32, text: &[u8], block: &Block, run: &mut Vec<f64>) -> Result<()> {
        let words = text.split(|&byte| is_gap(byte)).filter(|word| !word.is_empty());
        for word in words.skip(block.cols.start as usize).take(block.cols.len()) {
            let void = || self.void.as_ref().filter(|void| void.as_bytes() == word).map(|_| f64::NAN);
            run.push(sample(word).or_else(void).ok_or_else(|| {
                let above = line_ends(&text[..word.as_ptr().addr() - text.as_ptr().addr()]);
                Error::input(format!("`{:.40}` is not a height", String::from_utf8_lossy(word)))
                    .fix("Write a number with no unit, or the NODATA_value for a cell with no ground.")
                    .at_line(self.starts[row as usize].line + above)
            })?);
        }
        Ok(())
    }
}

impl Samples for Rows {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let start = |row: u32| self.starts[row as usize].byte;
        let (mut bytes, mut held, mut run) = (Vec::new(), 0..0, Vec::new());
        for row in block.rows.clone() {
            if start(row + 1) > held.end {
                held = start(row)..(start(row) + PIECE_BYTES).clamp(start(row + 1), start(block.rows.end));
                self.file.read(held.clone(), &mut bytes)?;
            }
            let [first, end] = [row, row + 1].map(|row| (start(row) - held.start) as usize);
            run.clear();
            self.parse(row, &bytes[first..end], block, &mut run)?;
            sink(GridCell::new(block.cols.start, row), &mut run);
        }
        Ok(())
    }
}
