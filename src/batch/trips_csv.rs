//! A table of trips, one a row. A row that cannot be read is kept, with the reason.
//!
//! The file is read once, so its hash is of the very trips that are run, and it may be a pipe. However
//! long it is, little of it is in memory: its text, and then its trips, are spooled.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::batch::{Digest, End, Input, TripSource};
use crate::io::spool::Spool;
use crate::io::table::{Column, Row, Table, Text};
use crate::io::text::not_utf8;
use crate::io::{file, spool};
use crate::{Error, Position, Result};

/// How many trips are written, and so read, together.
const BLOCK: usize = 64;

/// The columns that can give a trip.
const ENDS: [&[&str]; 5] = [
    &["from_col", "from_row", "to_col", "to_row"],
    &["from_x", "from_y", "to_x", "to_y"],
    &["from_lon", "from_lat", "to_lon", "to_lat"],
    &["from", "to"],
    &["from_easting", "from_northing", "to_easting", "to_northing"],
];

/// The trips of a file.
#[derive(Debug)]
pub(super) struct TripTable {
    /// Each a list of trips in JSON.
    blocks: Spool,
    /// Where each block starts, then where the last ends.
    offsets: Vec<u64>,
    count: u64,
}

/// An [`End`], as a block holds it.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kept {
    Cell([i64; 2]),
    Map([f64; 2]),
    Other(String),
    Text(String, usize),
    Unreadable(String),
}

impl TripTable {
    pub fn open(path: &Path) -> Result<(Self, Input)> {
        let (mut text, mut digest) = (Spool::new(), Digest::default());
        let copy = |_, line: &str| {
            text.append(format!("{line}\n").as_bytes())?;
            file::check_text_size(text.len(), path).map(std::ops::ControlFlow::Continue)
        };
        let bytes = digest.reading(std::io::Read::take(file::open_text(path)?, 2 * file::MAX_TEXT_BYTES + 2));
        crate::io::text::for_each_line(bytes, path, copy).map_err(|error| error.in_file(path))?;
        let trips = Self::read(&text);
        let trips = text.check().and(trips).map_err(|error| error.in_file(path))?;
        Ok((
            trips,
            Input {
                role: "trips".to_owned(),
                name: crate::base::names::shown_path(path),
                sha256: digest.hex(),
            },
        ))
    }

    fn read(text: &Spool) -> Result<Self> {
        let table = Table::new(text, &ENDS)?;
        for name in ["from_heading_deg", "to_heading_deg"] {
            if table.column(name)?.is_some() {
                return Err(Error::input(format!(
                    "the table has the column {name}, but trips cannot each have their own heading"
                ))
                .fix(format!("Delete the column, and give ‹{name}› for all the trips.")));
            }
        }
        let (from, to) = table.keys().split_at(table.keys().len() / 2);
        table.check_quotes(from.len() == 1)?;
        let unreadable = |error: Error| Kept::Unreadable(error.to_string());
        let ends = |row: Result<Row>| match row {
            Ok(row) => [from, to].map(|columns| end(&row, columns).map_or_else(unreadable, Kept::from)),
            Err(error) => [error.clone(), error].map(unreadable),
        };
        let mut rows = table.rows().map(ends).peekable();
        if rows.peek().is_none() {
            return Err(Error::input("the table has a header but no trips").fix("Add a row for each trip."));
        }
        let mut trips = Self { blocks: Spool::new(), offsets: vec![0], count: 0 };
        while rows.peek().is_some() {
            let block: Vec<_> = rows.by_ref().take(BLOCK).collect();
            trips.blocks.append(&serde_json::to_vec(&block).map_err(|error| spool::fault(&error))?)?;
            trips.offsets.push(trips.blocks.len());
            trips.count += block.len() as u64;
        }
        Ok(trips)
    }

    fn block(&self, index: usize) -> Result<Vec<[Kept; 2]>> {
        let mut bytes = vec![0; (self.offsets[index + 1] - self.offsets[index]) as usize];
        let read = self.blocks.bytes_from(self.offsets[index]).read_exact(&mut bytes);
        read.map_err(|error| spool::fault(&error))?;
        serde_json::from_slice(&bytes).map_err(|error| spool::fault(&error))
    }
}

impl TripSource for TripTable {
    fn count(&self) -> u64 {
        self.count
    }

    fn ends(&self, trips: Range<u64>) -> Result<Vec<[End; 2]>> {
        let (start, end) = (trips.start as usize, trips.end as usize);
        let blocks = (start / BLOCK..end.div_ceil(BLOCK)).map(|index| self.block(index));
        let kept = blocks.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let wanted = kept.skip(start % BLOCK).take(end - start);
        wanted.map(|[from, to]| Ok([from.into_end()?, to.into_end()?])).collect()
    }
}

impl From<End> for Kept {
    fn from(end: End) -> Self {
        match end {
            End::Cell(cell) => Self::Cell(cell),
            End::Map(xy) => Self::Map(xy),
            End::Other(position) => Self::Other(position.to_string()),
            End::Text(text) => Self::Text(text.0, text.1),
            End::Unreadable(why) => Self::Unreadable(why.into()),
        }
    }
}

impl Kept {
    fn into_end(self) -> Result<End> {
        Ok(match self {
            Self::Cell(cell) => End::Cell(cell),
            Self::Map(xy) => End::Map(xy),
            Self::Other(position) => position.parse::<Position>()?.into(),
            Self::Text(text, line) => End::Text(Box::new((text, line))),
            Self::Unreadable(why) => End::Unreadable(why.into()),
        })
    }
}

fn end(row: &Row, columns: &[Column]) -> Result<End> {
    if columns.iter().any(|&column| row.text(column).contains(char::REPLACEMENT_CHARACTER)) {
        return Err(not_utf8().at_line(row.line));
    }
    let &[first, second] = columns else {
        return Ok(End::Text(Box::new((row.text(columns[0]).trim_matches('"').to_owned(), row.line))));
    };
    let [a, b] = [row.number(first)?, row.number(second)?];
    match first.name {
        "from_x" | "to_x" | "from_easting" | "to_easting" => Ok(End::Map([a, b])),
        "from_lon" | "to_lon" => Ok(Position::LonLat { lon: a, lat: b }.into()),
        _ if a.fract() == 0.0 && b.fract() == 0.0 => Ok(End::Cell([a as i64, b as i64])),
        _ => Err(Error::input(format!(
            "{} and {} are {a} and {b}, but count whole cells",
            first.name, second.name
        ))
        .fix("For map coordinates, name the columns from_x, from_y, to_x and to_y.")
        .at_line(row.line)),
    }
}
