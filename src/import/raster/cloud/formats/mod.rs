//! A file for each format, which reads a [`Source`](crate::import::raster::Source) into a [`Scan`].

pub(super) mod las;
pub(super) mod obj;
pub(super) mod pcd;
pub(super) mod ply;
pub(super) mod stl;

use super::Scan;
use crate::{Error, Result};

fn damaged(format: &str, why: impl std::fmt::Display) -> Error {
    let why = why.to_string();
    Error::input(format!(
        "this cannot be read as {format}: {:.200}",
        why.lines().next().unwrap_or_default().trim_end_matches('.')
    ))
    .fix("The file may be cut short or damaged: export it again.")
}

/// Whether a property of this name holds the classes of ASPRS.
fn is_class(name: &str) -> bool {
    ["classification", "scalar_classification"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Adds a face, which need not be convex, as triangles.
fn add_face(scan: &mut Scan, vertices: &[[f64; 3]], face: &[u32]) -> Result<()> {
    let corner = |&index: &u32| {
        vertices.get(index as usize).copied().ok_or_else(|| {
            Error::input(format!("a face has vertex {index}, but there are {}", vertices.len()))
                .fix("Export the mesh again.")
        })
    };
    if let [a, b, c] = face {
        return scan.add_triangle([corner(a)?, corner(b)?, corner(c)?]);
    }
    let corners = face.iter().map(corner).collect::<Result<Vec<_>>>()?;
    if let Some(&odd) = corners.iter().find(|corner| !corner.iter().all(|at| at.is_finite())) {
        return scan.add_triangle([odd; 3]);
    }
    let (mut flat, mut indices) = (Vec::new(), Vec::<u32>::new());
    if corners.len() > 3 && earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
        earcut::Earcut::new().earcut(flat, &[], &mut indices);
    }
    indices
        .as_chunks()
        .0
        .iter()
        .try_for_each(|triangle| scan.add_triangle(triangle.map(|at| corners[at as usize])))
}
