//! A navmesh as Wavefront OBJ: the ground that moves surround as faces, and the moves as lines.
//!
//! Viewers keep seven digits, too few for map coordinates, so vertices are in metres from the lower left corner.

use std::io::{self, Write};

use petgraph::visit::IntoNeighbors;

use super::nodes::{nodes, short};
use crate::terrain::{GridCell, GridPoint};
use crate::{Cell, NavMesh};

pub(super) fn write(mesh: &NavMesh, out: &mut dyn Write) -> io::Result<()> {
    let (grid, [east_m, north_m]) = (&mesh.terrain().grid, mesh.terrain().cell_size_m());
    let [west, south] = grid.map_xy(GridPoint { col: -0.5, row: f64::from(grid.rows) - 0.5 });
    writeln!(
        out,
        "# Metres along the rows (x) and up the columns (y) from map:{west},{south}; z is the height."
    )?;
    writeln!(out, "o navmesh")?;
    let mut cells = Vec::new();
    for (cell, point) in nodes(mesh) {
        let GridCell { col, row } = grid.grid_cell(cell);
        let (x, y) = ((f64::from(col) + 0.5) * east_m, (f64::from(grid.rows - row) - 0.5) * north_m);
        writeln!(out, "v {} {} {}", short(x), short(y), short(point.z))?;
        cells.push(grid.index(cell));
    }
    let vertex = |cell: Cell| 1 + cells.partition_point(|&index| index < grid.index(cell));
    let leads = |from: Cell, to: Cell| mesh.neighbors(from).any(|cell| cell == to);

    writeln!(out, "g ground")?;
    for GridCell { col, row } in
        grid.grid_cells().filter(|at| at.col + 1 < grid.cols && at.row + 1 < grid.rows)
    {
        // Anticlockwise from above, so that faces look up.
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(east, south)| grid.cell(GridCell::new(col + east, row + south)));
        let is_joined = |face: &&[Cell]| {
            face.iter()
                .zip(face.iter().cycle().skip(1))
                .all(|(&from, &to)| leads(from, to) || leads(to, from))
        };
        let shapes: [&[&[Cell]]; 3] =
            [&[&[a, b, c, d]], &[&[a, b, c], &[a, c, d]], &[&[a, b, d], &[b, c, d]]];
        let mut choices =
            shapes.iter().map(|faces| faces.iter().copied().filter(is_joined).collect::<Vec<_>>());
        for face in choices.find(|faces| !faces.is_empty()).unwrap_or_default() {
            write!(out, "f")?;
            face.iter().try_for_each(|&cell| write!(out, " {}", vertex(cell)))?;
            writeln!(out)?;
        }
    }
    writeln!(out, "g moves")?;
    for (from, _) in nodes(mesh) {
        for to in mesh.neighbors(from).filter(|&to| grid.index(from) < grid.index(to) || !leads(to, from)) {
            writeln!(out, "l {} {}", vertex(from), vertex(to))?;
        }
    }
    Ok(())
}
