//! A navmesh for other tools: its passable cells and its allowed moves. Each is written as it is found.

mod dot;
mod graphml;
mod nodes;
mod obj;

use std::io::{self, Write};
use std::path::Path;

use crate::io::file;
use crate::{Error, ErrorKind, NavMesh, Result};
use nodes::nodes;

type Writer = fn(&NavMesh, &mut dyn Write) -> io::Result<()>;

const WRITERS: [(&str, Writer); 4] =
    [("obj", obj::write), ("graphml", graphml::write), ("dot", dot::write), ("gv", dot::write)];
/// At eight moves a cell, GraphML then takes about 13 GB.
const MAX_NODES: usize = 4_000_000;

impl NavMesh {
    /// The extensions that [`NavMesh::save`] knows.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|&(extension, _)| extension)
    }

    /// Writes its passable cells and allowed moves as OBJ, GraphML or DOT, by the extension. The file is
    /// replaced whole or not at all. `docs/commands.md` says what each holds.
    ///
    /// # Errors
    /// If the extension is unknown, the file cannot be written, or over 4 million cells are passable.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = file::writer_for(path, &WRITERS, "a navmesh")?;
        check_size(self, MAX_NODES).map_err(|error| error.in_file(path))?;
        file::write_atomically(path, |out| write(self, out))
    }
}

fn check_size(mesh: &NavMesh, most: usize) -> Result<()> {
    if nodes(mesh).nth(most).is_none() {
        return Ok(());
    }
    let cause = format!("the navmesh is past the limit of {most} passable cells for a file");
    Err(Error::new(ErrorKind::TooLarge, cause)
        .fix("Crop the map with ‹window›, or coarsen it with ‹resample›."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Robot, Terrain};

    #[test]
    fn only_passable_cells_count_towards_the_limit() {
        let terrain = Terrain::from_heights(4, 1, [1.0; 2], &[0.0, 0.0, f64::NAN, 0.0]).unwrap();
        let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build().unwrap();
        assert!(check_size(&mesh, 3).is_ok());
        assert_eq!(check_size(&mesh, 2).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
