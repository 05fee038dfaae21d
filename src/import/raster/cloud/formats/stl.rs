//! STL, as text or binary.

use super::{Scan, damaged};
use crate::Result;
use crate::import::raster::Source;

pub(crate) fn read(mut source: Source, scan: &mut Scan) -> Result<()> {
    for triangle in stl_io::create_stl_reader(&mut source.stream).map_err(|error| damaged("STL", error))? {
        let corners = triangle.map_err(|error| damaged("STL", error))?.vertices;
        scan.add_triangle(corners.map(|corner| corner.0.map(f64::from)))?;
    }
    Ok(())
}
