//! `hillwise reach --cost`: the least cost of getting to each cell.

use std::path::PathBuf;

use serde_json::json;

use super::console;
use super::status::{Result, Status};
use crate::{Agent, NavMesh, Objective, Position};

/// Prints the figures, and writes the rasters.
pub fn deliver(
    mesh: &NavMesh,
    (from, heading_deg): (&Position, Option<f64>),
    objective: Objective,
    outs: &[PathBuf],
    as_json: bool,
) -> Result<Status> {
    let mut agent = Agent::new(mesh);
    let costs = agent.flood_facing(from.clone(), heading_deg, objective)?;
    let (start, name) = (mesh.terrain().locate(from)?, costs.name());
    let all = mesh.terrain().cells().filter_map(|cell| costs.cost(cell));
    let (cells, least, most) = all.fold((0_u64, f64::NAN, f64::NAN), |(cells, least, most), cost| {
        (cells + 1, least.min(cost), most.max(cost))
    });
    console::print(&if as_json {
        let start = json!({ "col": start.col, "row": start.row });
        format!(
            "{:#}",
            json!({
                "values": name,
                "start": start,
                "cells_with_a_route": cells,
                "least": least,
                "most": most,
                "warnings": console::take_warnings(),
            })
        )
    } else if cells == 0 {
        format!("The robot cannot stand on {start}, so no cell has a route.")
    } else {
        format!(
            "From {start}, {cells} cells have a route, whatever the stamina.\n  {name}  {least:.2} to {most:.2}"
        )
    })?;
    for path in outs {
        costs.save(path)?;
        console::note(format_args!("wrote {}", path.display()));
    }
    Ok(Status::Done)
}
