//! NumPy's `.npy`: a Python dictionary that describes an array, and then its samples.

use super::raw::{Number, Raw};
use super::{Coding, Raster, Source, sheet};
use crate::import::TerrainOptions;
use crate::terrain::Grid;
use crate::{Error, Result};

const MAGIC: &[u8] = b"\x93NUMPY";
const MOST_HEADER_BYTES: u64 = 1 << 20;

pub(super) fn recognises(source: &Source) -> bool {
    source.head.starts_with(MAGIC)
}

pub(super) fn open(source: Source, _: &TerrainOptions) -> Result<Raster> {
    let header = match source.head[MAGIC.len()..] {
        [1, _, low, high, ..] => 10..10 + u64::from(u16::from_le_bytes([low, high])),
        [2 | 3, _, a, b, c, d, ..] => 12..12 + u64::from(u32::from_le_bytes([a, b, c, d])),
        [version @ 4..=255, ..] => {
            return Err(Error::input(format!("version {version} of NumPy's format cannot be read"))
                .fix("Write it with `numpy.lib.format.write_array(file, heights, version=(1, 0))`."));
        }
        _ => return Err(damaged()),
    };
    if header.end > source.bytes.min(MOST_HEADER_BYTES) {
        return Err(damaged());
    }
    let (offset, held, file, mut text) =
        (header.end, source.bytes - header.end, source.into_shared(), Vec::new());
    file.read(header, &mut text)?;
    let text: String = String::from_utf8_lossy(&text).replace('"', "'").split_whitespace().collect();
    let value = |key: &str| text.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or_else(damaged);

    let (number, white) = number(value("descr")?)?;
    let is_by_columns = match value("fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(damaged()),
    };
    let [rows, cols] = shape(value("shape")?)?;
    let needed = u128::from(cols) * u128::from(rows) * number.bytes as u128;
    if needed != held.into() {
        let fix =
            if needed > held.into() { "It is cut short: get it again." } else { "Save one array to a file." };
        return Err(
            Error::input(format!("{cols} × {rows} samples take {needed} bytes, but it has {held}")).fix(fix)
        );
    }
    Ok(Raster {
        coding: Coding { white, ..Coding::default() },
        warnings: sheet::warn_if_narrow(cols, rows).into_iter().collect(),
        ..Raster::bare(cols, rows, Raw { file, offset, number, cols, rows, is_by_columns })
    })
}

fn damaged() -> Error {
    Error::input("the header of this NumPy file is damaged or cut short")
        .fix("Save it again with `numpy.save`.")
}

/// From text that starts as `'<f4'`. Also gives full white, if the samples could be an image's.
fn number(text: &str) -> Result<(Number, Option<f64>)> {
    let name = text.strip_prefix('\'').and_then(|rest| rest.split('\'').next()).unwrap_or_default();
    let mut letters = name.chars();
    let (order, kind, bytes) =
        (letters.next(), letters.next().unwrap_or('V'), letters.as_str().parse().unwrap_or(0));
    let has_order = matches!(order, Some('<' | '>')) || bytes == 1;
    let number = Number::new(kind, bytes, order == Some('>')).filter(|_| has_order).ok_or_else(|| {
        let what = match kind {
            'O' => "pickled Python objects".to_owned(),
            'V' => "records".to_owned(),
            'b' => "true and false".to_owned(),
            'c' => "complex numbers".to_owned(),
            'S' | 'U' => "text".to_owned(),
            _ => format!("samples of the type `{name:.20}`"),
        };
        Error::input(format!("the array holds {what}, which cannot be read as heights"))
            .fix("Save plain numbers, as with `numpy.save(name, heights.astype(\"float64\"))`.")
    })?;
    Ok((number, (kind == 'u' && bytes <= 2).then(|| f64::from((1 << (8 * bytes)) - 1))))
}

/// Rows and columns, from text that starts as `(1,200,300)`.
fn shape(text: &str) -> Result<[u32; 2]> {
    let (list, _) = text.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or_else(damaged)?;
    // Python 2 wrote long numbers with an L.
    let sides = list.split_terminator(',').take(65).map(|side| side.trim_end_matches('L').parse().ok());
    let mut sides: Vec<u64> = sides.collect::<Option<_>>().ok_or_else(damaged)?;
    while let Some(spare) = sides.iter().position(|&side| side == 1).filter(|_| sides.len() > 2) {
        sides.remove(spare);
    }
    let [rows, cols] = sides[..] else {
        return Err(Error::input(format!(
            "the array has the shape ({list:.60}), but a map has rows and columns"
        ))
        .fix("Save one band, with two dimensions."));
    };
    if rows.min(cols) == 0 || rows.max(cols) > u32::MAX.into() {
        Grid::check_size(cols, rows)?;
    }
    Ok([rows as u32, cols as u32])
}
