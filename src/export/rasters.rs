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

fn numpy(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    super::arrays::write_array(map.grid, |cell| (map.value)(cell).map(f64::from), out)
}

fn geotiff(map: &ValueMap, out: &mut dyn Write) -> io::Result<()> {
    let written: crate::Result<_> =
        with_feature!("gis", "write GeoTIFF", Ok(super::geotiff::write(map, out)));
    written.map_err(io::Error::other)?
}
