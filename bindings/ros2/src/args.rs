//! The node's own flags, and the files that they name.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use hillwise::{NavMesh, Robot, Smoothing, Terrain};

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
    /// Make paths drivable, and end them at the exact goal
    #[arg(long)]
    smooth: bool,
    /// The longest run between two poses of a smoothed path
    #[arg(long, value_name = "METRES", requires = "smooth", value_parser = spacing_m)]
    spacing: Option<f64>,
    /// The longest that a search may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// The middleware of the nodes that call the action [default: from RMW_IMPLEMENTATION, or else fastdds]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long)]
    pub rmw: Option<Rmw>,
}

fn after_help() -> String {
    format!(
        "After --ros-args it takes -r FROM:=TO and -p use_sim_time:=true. This build is for {DISTRIBUTION}.\n\n\
         Example:\n  hillwise-ros2 site.tif --robot husky --smooth --ros-args -r odom:=odometry/filtered"
    )
}

fn spacing_m(text: &str) -> Result<f64, &'static str> {
    let metres = text.parse().ok().filter(|metres: &f64| metres.is_finite() && *metres >= 0.001);
    metres.ok_or("give a number of metres, at least 0.001")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

impl Args {
    pub fn settings(&self) -> Settings {
        let smoothing = self.spacing.map_or_else(Smoothing::new, |metres| Smoothing::new().spacing_m(metres));
        Settings { smoothing: self.smooth.then_some(smoothing), time_limit: self.time_limit }
    }

    pub fn mesh(&self) -> Result<NavMesh, Fatal> {
        let given = &self.robot;
        let is_path = given.extension().is_some() || given.components().count() > 1 || given.is_file();
        let robot = if is_path { Robot::open(given) } else { Robot::bundled(&given.to_string_lossy()) }?;
        let terrain = Terrain::open(&self.terrain).map_err(|error| match error.to_string() {
            text if text.contains(" --") || text.contains("`--") => {
                format!("{text}\nThis node has no flags for a terrain: put them in its TOML file.")
            }
            text => text,
        })?;
        let mesh = NavMesh::builder(&terrain, &robot).build()?;
        terrain.warnings().iter().chain(&mesh.warnings()).for_each(console::warn);
        Ok(mesh)
    }
}
