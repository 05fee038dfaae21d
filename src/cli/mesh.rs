//! `hillwise mesh`: a robot's navmesh, for other tools.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::robot::{MarginArgs, RobotArgs};
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::values::one_of;
use super::{console, outputs};
use crate::petgraph::visit::IntoNeighbors;
use crate::{Moves, NavMesh};

const EXAMPLES: &str = "\
A node is a cell on which the robot may stand, and an edge is a move that it may make.

Examples:
  hillwise mesh terrain/jacksboro.toml --robot husky --out navmesh.obj
  hillwise mesh terrain/mesa.toml --robot spot --out navmesh.graphml --out navmesh.dot";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct MeshArgs {
    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    margin: MarginArgs,

    /// The directions in which to move from a cell
    #[arg(long, default_value_t = Moves::Eight, value_parser = one_of(Moves::ALL, Moves::name))]
    #[arg(help_heading = "Robot")]
    moves: Moves,

    #[command(flatten)]
    terrain: TerrainArgs,

    /// Write the navmesh as .obj, .graphml or .dot; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl MeshArgs {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> = NavMesh::extensions().collect();
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        let robot = self.robot.open(&self.margin)?;
        let terrain = self.terrain.open()?;
        outputs::spare(&self.out, terrain.files().chain(self.robot.file()))?;
        let mesh = self.robot.mesh(&terrain, &robot, self.moves)?;
        for path in &self.out {
            mesh.save(path)?;
            console::note(format_args!("wrote {}", path.display()));
        }
        let passable = terrain.cells().filter(|&cell| mesh.is_passable(cell));
        let (nodes, edges) = passable
            .fold((0_u64, 0), |(nodes, edges), cell| (nodes + 1, edges + mesh.neighbors(cell).count()));
        console::print(&if self.json {
            format!("{:#}", json!({ "nodes": nodes, "edges": edges, "warnings": console::take_warnings() }))
        } else {
            format!("The navmesh has {nodes} nodes and {edges} directed edges.")
        })?;
        Ok(Status::Done)
    }
}
