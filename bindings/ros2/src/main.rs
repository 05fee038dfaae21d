//! Hillwise as a ROS 2 node. It holds no planning logic: see `docs/ros2.md`.
//!
//! The `node` thread alone touches DDS, and never waits for a search. It hands work to the `map_updater` of the map,
//! which starts a thread for each goal of an action, and a `route_follower` for the goal that the robot follows.

mod action;
mod answer;
mod args;
mod battery;
mod bond;
mod clients;
mod console;
mod environment;
mod grid_map;
mod layout;
mod lifecycle;
mod live_map;
mod locator;
mod map_updater;
mod msg;
mod node;
mod occupancy;
mod parameters;
mod params_file;
mod pickups;
mod ports;
mod question;
mod ros_args;
mod route_follower;
mod service;
mod stops;
mod surveys;
mod tf;
mod transport;
mod validity;

use std::process::ExitCode;

use clap::Parser;

#[cfg(any(all(feature = "jazzy", feature = "humble"), not(any(feature = "jazzy", feature = "humble"))))]
compile_error!(
    "Build for one distribution. Jazzy is the default; for Humble, add `--no-default-features --features humble`."
);

/// An error that ends the program.
type Fatal = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::fatal(error);
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<(), Fatal> {
    let (own, ros) = ros_args::split(std::env::args_os());
    let args = args::Args::parse_from(own);
    let mut ros = ros_args::RosArgs::parse(&ros)?;
    console::set_level(ros.log_level);
    ros.parameters.warnings.iter().for_each(console::warn);
    args.put_over(&mut ros.parameters)?;
    let network = environment::Network::read(ros.parameters.rmw, |name| std::env::var(name).ok())?;
    let mesh = ros.parameters.mesh()?;
    let map = live_map::Map::new(&mesh, ros.parameters.settings(mesh.terrain())?)?;
    // While this is kept, the first live change would copy the map.
    drop(mesh);
    node::run(&ros, &network, map)
}
