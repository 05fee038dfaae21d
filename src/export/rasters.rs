//! The formats in which a map of values is written.

use std::io::{self, Write};

use super::value_map::{ValueMap, Writer};
use crate::base::with_feature;

pub(super) const WRITERS: &[(&str, Writer)] =
    &[("tif", geotiff), ("tiff", geotiff), ("asc", esri_ascii), ("csv", csv), ("npy", numpy)];

const NO_DATA: &str = "-9999";

fn esri_ascii(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    let grid = map.grid;
    let placement = grid.own_placement();
    if !placement.is_upright() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "an ASCII grid cannot hold a map that is turned from north",
        ));
    }
    let ([x, y], [east_m, north_m]) = (placement.xy([0.0, grid.rows.into()]), placement.steps());
    writeln!(out, "ncols {}\nnrows {}\nxllcorner {x}\nyllcorner {y}", grid.cols, grid.rows)?;
    if east_m.total_cmp(&north_m).is_eq() {
        writeln!(out, "cellsize {east_m}")?;
    } else {
        writeln!(out, "dx {east_m}\ndy {north_m}")?;
    }
    writeln!(out, "NODATA_value {NO_DATA}")?;
    rows(map, out, ' ', NO_DATA)
}

fn csv(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    // Readers skip a blank line, so a lone empty field is quoted.
    rows(map, out, ',', if map.grid.cols == 1 { "\"\"" } else { "" })
}

fn rows(map: &ValueMap, out: &mut dyn Write, separator: char, missing: &str) -> io::Result<()> {
    map.grid.cells().try_for_each(|cell| {
        let end = if map.grid.grid_cell(cell).col + 1 == map.grid.cols { '\n' } else { separator };
        match (map.value)(cell) {
            Some(value) => write!(out, "{value}{end}"),
            None => write!(out, "{missing}{end}"),
        }
    })
}

/// Version 1.0 of the format, whose data starts at a multiple of 64 bytes.
fn numpy(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const HEADER_LEN: usize = 128 - MAGIC.len() - 2;
    let (rows, cols) = (map.grid.rows, map.grid.cols);
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    out.write_all(MAGIC)?;
    out.write_all(&(HEADER_LEN as u16).to_le_bytes())?;
    writeln!(out, "{header:<0$}", HEADER_LEN - 1)?;
    map.grid.cells().try_for_each(|cell| out.write_all(&(map.value)(cell).unwrap_or(f32::NAN).to_le_bytes()))
}

fn geotiff(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    let written: crate::Result<_> =
        with_feature!("gis", "write GeoTIFF", Ok(super::geotiff::write(map, out)));
    written.map_err(io::Error::other)?
}
