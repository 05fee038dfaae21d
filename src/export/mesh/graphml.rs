//! A navmesh as GraphML. It holds numbers alone, so nothing needs escaping.

use std::io::{self, Write};

use petgraph::visit::{EdgeRef, IntoEdgeReferences};

use super::nodes::{Id, measures, nodes, short};
use crate::{Cell, NavMesh, Point};

pub(super) fn write(mesh: &NavMesh, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    let of_nodes = [("col", "int"), ("row", "int"), ("x", "double"), ("y", "double"), ("z", "double")];
    let of_edges = measures(mesh).iter().map(|&(name, _)| ("edge", (name, "double")));
    for (owner, (name, kind)) in of_nodes.map(|key| ("node", key)).into_iter().chain(of_edges) {
        writeln!(out, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    writeln!(out, r#"<graph id="navmesh" edgedefault="directed">"#)?;
    for (cell @ Cell { col, row }, Point { x, y, z }) in nodes(mesh) {
        write!(out, r#"<node id="{}">"#, Id(cell))?;
        for ((name, _), value) in of_nodes.iter().zip([col.into(), row.into(), x, y, z]) {
            write!(out, r#"<data key="{name}">{value}</data>"#)?;
        }
        writeln!(out, "</node>")?;
    }
    for edge in mesh.edge_references() {
        write!(out, r#"<edge source="{}" target="{}">"#, Id(edge.source()), Id(edge.target()))?;
        for (name, measure) in measures(mesh) {
            write!(out, r#"<data key="{name}">{}</data>"#, short(measure(edge.weight())))?;
        }
        writeln!(out, "</edge>")?;
    }
    writeln!(out, "</graph>\n</graphml>")
}
