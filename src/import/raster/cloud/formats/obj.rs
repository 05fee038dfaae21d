//! Wavefront OBJ. Its materials are not read.

use super::{Scan, add_face, damaged};
use crate::import::raster::Source;
use crate::io::text;
use crate::{Error, Result};

pub(crate) fn read(source: Source, scan: &mut Scan) -> Result<()> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let mut lines = std::io::BufReader::new(text::decoded(source.stream));
    let (models, _) = tobj::load_obj_buf(&mut lines, &options, |_| Ok(Default::default()))
        .map_err(|error| damaged("OBJ", error))?;
    if models.iter().all(|model| model.mesh.indices.is_empty()) {
        return Err(
            Error::input("the file has no faces").fix("If it holds points alone, save them as PLY or XYZ.")
        );
    }
    for tobj::Model { mesh, .. } in models {
        mesh.indices.chunks(3).try_for_each(|face| add_face(scan, mesh.positions.as_chunks().0, face))?;
    }
    Ok(())
}
