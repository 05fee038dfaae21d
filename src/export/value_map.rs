//! A value for each of a terrain's cells, as a raster in several formats.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::io::file;
use crate::terrain::Grid;
use crate::{Cell, Error, Result};

pub(super) type Writer = fn(&ValueMap, &mut dyn Write) -> io::Result<()>;

pub(super) const WRITERS: &[(&str, Writer)] = &[
    #[cfg(feature = "gis")]
    ("tif", super::geotiff::write),
    #[cfg(feature = "gis")]
    ("tiff", super::geotiff::write),
    ("asc", esri_ascii),
    ("csv", csv),
    ("npy", numpy),
];
const NO_DATA: &str = "-9999";

pub(super) struct ValueMap<'a> {
    pub grid: &'a Grid,
    pub value: &'a (dyn Fn(Cell) -> Option<f32> + Sync),
    /// Both are plain words.
    pub name: &'static str,
    pub unit: &'static str,
}

impl ValueMap<'_> {
    /// An ASCII grid has its projection in a `.prj` file beside it. Files that would misplace the new map are deleted.
    pub fn save(&self, path: &Path, write: Writer) -> Result<()> {
        let prj = path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("asc"))
            .then(|| path.with_extension("prj"));
        #[cfg(feature = "gis")]
        let wkt = self.grid.crs.as_ref().filter(|crs| crs.name().is_some()).map(|crs| crs.wkt());
        #[cfg(not(feature = "gis"))]
        let wkt: Option<String> = None;
        if let Some(prj) = prj.as_ref().filter(|prj| prj.exists() && path.with_extension("shp").exists()) {
            return Err(Error::input(
                "this file belongs to a shapefile, and an ASCII grid of that name would replace it",
            )
            .fix("Give the grid another name.")
            .in_file(prj));
        }
        file::write_atomically(path, |out| write(self, out))?;
        let mut notes = path.as_os_str().to_owned();
        notes.push(".aux.xml");
        for stale in prj
            .iter()
            .filter(|_| wkt.is_none())
            .cloned()
            .chain([notes.into()])
            .filter(|it: &PathBuf| it.is_file())
        {
            std::fs::remove_file(&stale).map_err(|error| file::write_error(&stale, &error))?;
        }
        prj.zip(wkt)
            .map_or(Ok(()), |(prj, wkt)| file::write_atomically(&prj, |out| out.write_all(wkt.as_bytes())))
    }
}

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
        let end = if map.grid.local(cell).col + 1 == map.grid.cols { '\n' } else { separator };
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
