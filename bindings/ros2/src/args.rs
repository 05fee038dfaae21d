//! The node's own flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use hillwise::flags::TripFlags;

use crate::environment::{DISTRIBUTION, Rmw};
use crate::parameters::{Parameters, seconds};

/// Plan routes over a terrain, as a ROS 2 node
#[derive(Parser)]
#[command(version, after_help = after_help())]
pub struct Args {
    /// A heightmap or a terrain's TOML file, with map coordinates in metres
    terrain: Option<PathBuf>,
    /// A profile's TOML file, or the name of a bundled one
    #[arg(long)]
    robot: Option<PathBuf>,
    /// A ROS map whose obstacles lie over the terrain; with no terrain, on level ground
    #[arg(long, value_name = "YAML")]
    obstacles: Option<PathBuf>,
    /// The frame of the terrain's map coordinates [default: map]
    #[arg(long)]
    frame: Option<String>,
    /// The robot's frame [default: base_link]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "FRAME")]
    base_frame: Option<String>,
    /// The longest that a search may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Start unconfigured, and wait for a lifecycle manager
    #[arg(long)]
    managed: bool,
    /// Let the actions give a path that has stops, as their caller reads them in ~/outcome and makes them
    #[arg(long)]
    makes_stops: bool,
    /// The middleware of the nodes that call this one [default: from RMW_IMPLEMENTATION, or else fastdds]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long)]
    rmw: Option<Rmw>,
    #[command(flatten)]
    options: TripFlags,
}

fn after_help() -> String {
    format!(
        "After --ros-args it takes -r FROM:=TO, -p KEY:=VALUE, --params-file FILE and --log-level LEVEL. \
         Its parameters are use_sim_time, terrain, and one for each flag, as in -p time_limit:=5. \
         This build is for {DISTRIBUTION}.\n\n\
         Example:\n  hillwise-ros2 site.tif --robot husky --smooth --ros-args -r odom:=odometry/filtered"
    )
}

impl Args {
    /// A flag replaces the parameter of its name.
    pub fn put_over(self, parameters: &mut Parameters) -> hillwise::Result<()> {
        let given = std::mem::take(parameters);
        *parameters = Parameters {
            terrain: self.terrain.or(given.terrain),
            robot: self.robot.or(given.robot),
            obstacles: self.obstacles.or(given.obstacles),
            frame: self.frame.unwrap_or(given.frame),
            base_frame: self.base_frame.unwrap_or(given.base_frame),
            time_limit: self.time_limit.unwrap_or(given.time_limit),
            is_managed: self.managed || given.is_managed,
            makes_stops: self.makes_stops || given.makes_stops,
            rmw: self.rmw.or(given.rmw),
            options: self.options.over(given.options)?,
            ..given
        };
        Ok(())
    }
}
