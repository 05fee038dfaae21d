//! The node's own flags, and the files that they name.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use hillwise::flags::TripFlags;
use hillwise::{NavMesh, Robot, Terrain, TripOptions};

use crate::environment::{DISTRIBUTION, Rmw};
use crate::question::Settings;
use crate::{Fatal, console};

/// Plan routes over a terrain, as a ROS 2 node
#[derive(Parser)]
#[command(version, after_help = after_help())]
pub struct Args {
    /// A heightmap or a terrain's TOML file, with map coordinates in metres
    terrain: PathBuf,
    /// A profile's TOML file, or the name of a bundled one
    #[arg(long)]
    robot: PathBuf,
    /// The frame of the terrain's map coordinates
    #[arg(long, default_value = "map")]
    pub frame: String,
    /// The robot's frame
    #[arg(long, value_name = "FRAME", default_value = "base_link")]
    pub base_frame: String,
    /// The longest that a search may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// The middleware of the nodes that call the action [default: from RMW_IMPLEMENTATION, or else fastdds]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long)]
    pub rmw: Option<Rmw>,
    #[command(flatten)]
    options: TripFlags,
}

fn after_help() -> String {
    format!(
        "After --ros-args it takes -r FROM:=TO, -p use_sim_time:=true, and -p KEY:=VALUE for each option of a trip, as in -p charge:=needed. This build is for {DISTRIBUTION}.\n\n\
         Example:\n  hillwise-ros2 site.tif --robot husky --smooth --ros-args -r odom:=odometry/filtered"
    )
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

impl Args {
    /// A flag replaces the parameter of its name.
    pub fn settings(&self, parameters: &TripOptions, terrain: &Terrain) -> Result<Settings, Fatal> {
        let options = self.options.over(parameters.clone())?;
        options.check()?;
        options.check_on(terrain)?;
        Ok(Settings { options, time_limit: self.time_limit })
    }

    pub fn mesh(&self) -> Result<NavMesh, Fatal> {
        let given = &self.robot;
        let is_path = given.extension().is_some() || given.components().count() > 1 || given.is_file();
        let robot = if is_path { Robot::open(given) } else { Robot::bundled(&given.to_string_lossy()) }?;
        let terrain = Terrain::open(&self.terrain)?;
        let mesh = NavMesh::builder(&terrain, &robot).build()?;
        terrain.warnings().iter().chain(&mesh.warnings()).for_each(console::warn);
        Ok(mesh)
    }
}
