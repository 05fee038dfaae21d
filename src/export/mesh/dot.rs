//! A navmesh in Graphviz's DOT. Each node has a `pos`, so `neato -n` draws it as a map.

use std::io::{self, Write};

use petgraph::visit::{EdgeRef, IntoEdgeReferences};

use super::nodes::{Id, measures, nodes, short};
use crate::{Cell, NavMesh, Point};

/// From one cell to the next in a drawing.
const POINTS: u32 = 36;

pub(super) fn write(mesh: &NavMesh, out: &mut dyn Write) -> io::Result<()> {
    let grid = &mesh.terrain().grid;
    writeln!(out, "digraph navmesh {{\nnode [shape=point];\nedge [arrowsize=0.4];")?;
    for (cell @ Cell { col, row }, Point { x, y, z }) in nodes(mesh) {
        let grid_cell = grid.grid_cell(cell);
        let (east, north) = (POINTS * grid_cell.col, POINTS * (grid.rows - 1 - grid_cell.row));
        writeln!(out, r#"{} [col={col}, row={row}, x={x}, y={y}, z={z}, pos="{east},{north}"];"#, Id(cell))?;
    }
    for edge in mesh.edge_references() {
        write!(out, "{} -> {}", Id(edge.source()), Id(edge.target()))?;
        for (index, (name, measure)) in measures(mesh).iter().enumerate() {
            write!(out, "{}{name}={}", if index == 0 { " [" } else { ", " }, short(measure(edge.weight())))?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")
}
