//! SRTM tiles: one degree square of big-endian heights, with no header. The name says where it lies.

use std::path::Path;

use super::raw::{Number, Raw};
use super::{Coding, Raster, Source};
use crate::import::TerrainOptions;
use crate::terrain::{Crs, Placement};
use crate::{Error, Result};

/// Columns, rows, the kind of sample and its bytes. The last is NASADEM's `.hgts`.
const SHAPES: [(u32, u32, char, usize); 4] =
    [(1201, 1201, 'i', 2), (3601, 3601, 'i', 2), (1801, 3601, 'i', 2), (3601, 3601, 'f', 4)];
const VOID: f64 = -32_768.0;

fn shape(source: &Source) -> Option<(u32, u32, char, usize)> {
    SHAPES.into_iter().find(|&(cols, rows, _, bytes)| u64::from(cols * rows) * bytes as u64 == source.bytes)
}

fn is_named(source: &Source) -> bool {
    source.has_extension(&["hgt", "hgts"])
}

pub(super) fn recognises(source: &Source) -> bool {
    is_named(source) && shape(source).is_some()
}

/// Why a file that has only the name of a tile, or only the size of one, is not read.
pub(super) fn near_miss(source: &Source) -> Option<Error> {
    match (is_named(source), shape(source)) {
        (true, None) => Some(
            Error::input(format!(
                "it has {} bytes, but an SRTM tile has 2884802 (3 seconds of arc) or 25934402 (1 second)",
                source.bytes
            ))
            .fix("It may be cut short: get it again."),
        ),
        (false, Some(_)) if !source.may_be_toml() => Some(
            Error::input("it has the size of an SRTM tile, but not the name of one")
                .fix("If it is one, name it by its south-west corner, as in N37W113.hgt."),
        ),
        _ => None,
    }
}

pub(super) fn open(source: Source, _: &TerrainOptions) -> Result<Raster> {
    let (cols, rows, kind, bytes) = shape(&source).expect("it was recognised");
    let [west, south] = corner(&source.path).ok_or_else(|| {
        Error::input("only its name says where an SRTM tile lies, and this name does not")
            .fix("Name it by its south-west corner, as in N37W113.hgt.")
    })?;
    // The outer samples lie on the whole degrees, so neighbours share them.
    let placement = Placement {
        anchor_at: [0.5; 2],
        anchor_xy: [west, south + 1.0],
        across: [1.0 / f64::from(cols - 1), 0.0],
        down: [0.0, -1.0 / f64::from(rows - 1)],
    };
    let number = Number::new(kind, bytes, true).expect("each shape has a known kind");
    let samples = Raw { file: source.into_shared(), offset: 0, number, cols, rows, is_by_columns: false };
    Ok(Raster {
        placement: Some(placement),
        crs: Some(Crs::parse("EPSG:4326")?),
        coding: Coding { no_data: Some(VOID), ..Coding::default() },
        ..Raster::bare(cols, rows, samples)
    })
}

/// The longitude and the latitude in a name that has, say, `N37W113` in it once.
fn corner(path: &Path) -> Option<[f64; 2]> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase() + ".";
    let degrees = |text: &[u8], [plus, minus]: [u8; 2], most: i32| {
        let size =
            text[1..].iter().try_fold(0, |size, &digit| Some(10 * size + char::from(digit).to_digit(10)?))?;
        let sign = i32::from(text[0] == plus) - i32::from(text[0] == minus);
        Some(sign * size as i32).filter(|degrees| sign != 0 && (-most..most).contains(degrees)).map(f64::from)
    };
    let mut corners = name
        .as_bytes()
        .windows(8)
        .filter(|text| !text[7].is_ascii_digit())
        .filter_map(|text| Some([degrees(&text[3..7], *b"ew", 180)?, degrees(&text[..3], *b"ns", 90)?]));
    corners.next().filter(|_| corners.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_gives_the_corner() {
        for (name, expected) in [
            ("N37W113.hgt", Some([-113.0, 37.0])),
            ("n01e001/s09e010.HGT", Some([10.0, -9.0])),
            ("N00W180.SRTMGL1.hgt", Some([-180.0, 0.0])),
            ("NASADEM_HGT_n37w113 (1).hgt", Some([-113.0, 37.0])),
            ("N37W113/zion.hgt", None),
            ("N90E000.hgt", None),
            ("N37W1130.hgt", None),
            ("N37W113-N38W113.hgt", None),
        ] {
            assert_eq!(corner(Path::new(name)), expected, "{name}");
        }
    }
}
