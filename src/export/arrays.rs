//! A value for each of a terrain's cells, as a NumPy file of `f32`.

use std::io::{self, Write};

use crate::Cell;
use crate::terrain::Grid;

/// Version 1.0 of the format, whose data starts at a multiple of 64 bytes. A cell with no value is NaN.
pub(crate) fn write_array(
    grid: &Grid,
    value: impl Fn(Cell) -> Option<f64>,
    out: &mut dyn Write,
) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const HEADER_LEN: usize = 128 - MAGIC.len() - 2;
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", grid.rows, grid.cols);
    out.write_all(MAGIC)?;
    out.write_all(&(HEADER_LEN as u16).to_le_bytes())?;
    writeln!(out, "{header:<0$}", HEADER_LEN - 1)?;
    grid.cells()
        .try_for_each(|cell| out.write_all(&value(cell).map_or(f32::NAN, |it| it as f32).to_le_bytes()))
}
