//! Reads a sheet a line at a time.

use std::ops::ControlFlow;

use crate::import::raster::Source;
use crate::io::{file, text};
use crate::{Error, Result};

pub(crate) fn no_numbers() -> Error {
    Error::input("the file has no rows of numbers")
        .fix("Give one row of heights a line, or one point a line under the header `x,y,z`.")
}

/// Gives `take` each line and its number, from the top. Titles may be in any code page.
pub(crate) fn for_each_line(
    source: &mut Source,
    mut take: impl FnMut(usize, &str) -> Result<ControlFlow<()>>,
) -> Result<()> {
    source.stream.rewind().map_err(|error| file::read_error(&source.path, &error))?;
    // DOS ended its files with a mark.
    text::for_each_line(&mut source.stream, &source.path, |number, line| {
        take(number, line.trim_end_matches('\x1a'))
    })
}

/// Refuses a sheet that is too large to hold in memory.
pub(crate) fn check_size(source: &Source) -> Result<()> {
    file::check_text_size(source.bytes, &source.path).map_err(|error| {
        error.fix("Save it as a GeoTIFF, a NumPy array or an ESRI ASCII grid, which may be larger. Scattered points need only ‹cell_size_m›.")
    })
}
