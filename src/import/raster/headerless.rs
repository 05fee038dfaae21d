//! The heightmaps of Unity and Unreal: unsigned samples of 16 bits, or of 8, with no header and no scale.

use std::ops::Range;

use super::raw::{Number, Raw};
use super::{Coding, Raster, Samples, Sink, Source};
use crate::import::format_options::FormatOptions;
use crate::import::{ByteOrder, FirstRow, TerrainOptions};
use crate::terrain::{Block, GridCell};
use crate::{Error, Result};

/// The other byte order is suspected if it makes a row so many times as smooth.
const SMOOTHER: f64 = 8.0;

pub(super) fn recognises(source: &Source) -> bool {
    source.bytes > 0 && source.has_extension(&["raw", "r16"])
}

pub(super) fn open(source: Source, options: &TerrainOptions) -> Result<Raster> {
    let FormatOptions { raw_cols, byte_order, first_row, .. } = options.formats;
    let (cols, rows, bytes) = shape(&source, raw_cols)?;
    let doubts_side = first_row.is_none() && source.has_extension(&["raw"]);
    let number = Number::new('u', bytes, byte_order == Some(ByteOrder::Big)).expect("both widths are known");
    let samples = Raw { file: source.into_shared(), offset: 0, number, cols, rows, is_by_columns: false };
    if bytes == 2 && byte_order.is_none() && seems_swapped(&samples)? {
        return Err(Error::input("its samples are far smoother with the high byte first").fix(
            "If that is their order, give ‹byte_order = \"big\"›. If not, give ‹byte_order = \"little\"›.",
        ));
    }
    let raster = match first_row {
        Some(FirstRow::South) => Raster::bare(cols, rows, SouthFirst(samples)),
        _ => Raster::bare(cols, rows, samples),
    };
    let warning = "The file's first row is taken as the northern one. Unity writes the southern one first, unless told to flip: give `first_row` as south or north.";
    Ok(Raster {
        coding: Coding {
            white: Some(if bytes == 2 { 65_535.0 } else { 255.0 }),
            grey_level: Some(1.0),
            ..Coding::default()
        },
        warnings: Vec::from_iter(doubts_side.then(|| warning.to_owned())),
        taken: FormatOptions::RAW_KEYS,
        ..raster
    })
}

/// Columns, rows, and the bytes of a sample. No square is twice another, so a square map has just one reading.
fn shape(source: &Source, raw_cols: Option<u32>) -> Result<(u32, u32, usize)> {
    let fits = |width: u64| {
        let cols = raw_cols.map_or((source.bytes / width).isqrt(), u64::from);
        let rows =
            source.bytes.checked_div(width * cols).filter(|&rows| raw_cols.is_some() || rows == cols)?;
        (cols * rows * width == source.bytes).then_some((
            cols.try_into().ok()?,
            rows.try_into().ok()?,
            width as usize,
        ))
    };
    // A `.raw` of twice as many columns as rows has the size of a square of single bytes, so those must be Unity's own.
    let is_unitys =
        |&(side, ..): &(u32, u32, usize)| raw_cols.is_none() && side > 32 && (side - 1).is_power_of_two();
    let narrow = || fits(1).filter(is_unitys).filter(|_| source.has_extension(&["raw"]));
    fits(2).or_else(narrow).ok_or_else(|| {
        let what = raw_cols.map_or_else(|| "a square".to_owned(), |cols| format!("whole rows of {cols}"));
        Error::input(format!("its {} bytes are not {what} of 16-bit samples", source.bytes))
            .fix("Give the number of columns as ‹raw_cols›. If it is right, the file may be cut short.")
    })
}

/// By some rows from all over the map.
fn seems_swapped(samples: &Raw) -> Result<bool> {
    let mut roughness = [0.0; 2];
    for row in (0..samples.rows).step_by(samples.rows.div_ceil(32) as usize) {
        samples.read(&Block { cols: 0..samples.cols.min(1 << 16), rows: row..row + 1 }, &mut |_, run| {
            for pair in run.windows(2).map(|pair| [pair[0] as u16, pair[1] as u16]) {
                roughness[0] += f64::from(pair[0].abs_diff(pair[1]));
                roughness[1] += f64::from(pair[0].swap_bytes().abs_diff(pair[1].swap_bytes()));
            }
        })?;
    }
    Ok(roughness[0] > SMOOTHER * roughness[1])
}

struct SouthFirst(Raw);

impl Samples for SouthFirst {
    fn read(&self, block: &Block, sink: Sink) -> Result<()> {
        let (count, Range { start, end }) = (self.0.rows, block.rows.clone());
        let block = Block { cols: block.cols.clone(), rows: count - end..count - start };
        self.0.read(&block, &mut |GridCell { col, row }, run| sink(GridCell::new(col, count - 1 - row), run))
    }
}
