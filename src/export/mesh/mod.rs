//! A navmesh for other tools: its passable cells and its allowed moves. Each is written as it is found.

mod dot;
mod graphml;
mod obj;

use std::io::{self, Write};
use std::path::Path;

use crate::graph::Edge;
use crate::io::file;
use crate::{Cell, Error, ErrorKind, NavMesh, Point, Result};

type Writer = fn(&NavMesh, &mut dyn Write) -> io::Result<()>;
type Measure = (&'static str, fn(&Edge) -> f64);

const WRITERS: [(&str, Writer); 4] =
    [("obj", obj::write), ("graphml", graphml::write), ("dot", dot::write), ("gv", dot::write)];
/// At eight moves a cell, GraphML then takes about 13 GB.
const MAX_NODES: usize = 4_000_000;

/// What an edge carries. The last two need a battery.
const MEASURES: [Measure; 9] = [
    ("run_m", |edge| edge.run_m),
    ("rise_m", |edge| edge.rise_m),
    ("length_m", |edge| edge.length_m),
    ("climb_deg", |edge| edge.climb_deg),
    ("descent_deg", |edge| edge.descent_deg),
    ("side_deg", |edge| edge.side_deg),
    ("time_s", |edge| edge.time_s),
    ("energy_wh", |edge| edge.energy_wh),
    ("shifted_energy_wh", |edge| edge.shifted_energy_wh),
];

impl NavMesh {
    /// The extensions that [`NavMesh::save`] knows.
    pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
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
        .fix("Crop the map with `--window`, or coarsen it with `--resample`."))
}

fn nodes(mesh: &NavMesh) -> impl Iterator<Item = (Cell, Point)> {
    let terrain = mesh.terrain();
    terrain
        .cells()
        .filter(|&cell| mesh.is_passable(cell))
        .filter_map(|cell| Some((cell, terrain.point(cell)?)))
}

fn measures(mesh: &NavMesh) -> &'static [Measure] {
    &MEASURES[..MEASURES.len() - if mesh.robot().capacity_wh().is_finite() { 0 } else { 2 }]
}

/// Seven digits, as the heights have. Adding zero turns −0 into 0.
fn short(value: f64) -> f32 {
    value as f32 + 0.0
}

/// What a graph calls a cell.
struct Id(Cell);

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "c{}_{}", self.0.col, self.0.row)
    }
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
