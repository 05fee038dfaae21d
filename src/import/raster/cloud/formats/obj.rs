//! Wavefront OBJ. Its materials are not read.

use std::io::Read;

use super::{Scan, add_face, damaged};
use crate::import::raster::Source;
use crate::io::text;
use crate::{Error, Result};

pub(crate) fn read(source: Source, scan: &mut Scan) -> Result<()> {
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let mut text = Vec::new();
    text::decoded(source.stream).read_to_end(&mut text).map_err(|error| damaged("OBJ", error))?;
    let mut rest = &text[..];
    let (models, _) =
        tobj::load_obj_buf(&mut rest, &options, |_| Ok(Default::default())).map_err(|error| {
            let (read, error) = (&text[..text.len() - rest.len()], damaged("OBJ", error));
            // A vertex that is missing shows only at the end.
            if rest.is_empty() {
                error
            } else {
                error.at_line(read.split_inclusive(|&byte| byte == b'\n').count())
            }
        })?;
    if models.iter().all(|model| model.mesh.indices.is_empty()) {
        return Err(
            Error::input("the file has no faces").fix("If it holds points alone, save them as PLY or XYZ.")
        );
    }
    for tobj::Model { mesh, .. } in models {
        // Where all faces are triangles, their sizes are not listed.
        let (mut sizes, mut rest) = (mesh.face_arities.iter(), &mesh.indices[..]);
        while let Some((face, later)) = rest.split_at_checked(sizes.next().map_or(3, |&size| size as usize)) {
            add_face(scan, mesh.positions.as_chunks().0, face)?;
            rest = later;
        }
    }
    Ok(())
}
