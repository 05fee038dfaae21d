//! `hillwise view`: serves the viewer's page, and opens it in the browser.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use clap::Args;

use super::scenario::ScenarioArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::{console, interrupt, robot};
use crate::embed::shell;
use crate::viewer::{Hosts, Map, Profile, Server, Source};
use crate::{Robot, Terrain, viewer};

const HEADING: &str = "Server";
const USUAL_PORT: u16 = 8417;
const EXAMPLES: &str = "\
With no TERRAIN, it shows the samples. Ctrl-C stops it.

Examples:
  hillwise view
  hillwise view site.toml --robot rover.toml
  hillwise view valley.png --cell-size 30 --height-range 0,850
  hillwise view terrain/causeway.toml --scenario configs/fleets/causeway.toml
  hillwise view canyon.tif --no-open --port 8000";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("paths", |paths| paths.required(false)))]
#[command(mut_arg("scen", |flag| flag.conflicts_with("scenario")))]
pub struct View {
    /// A profile's TOML file or a bundled robot, to offer first; may be repeated
    #[arg(long, value_name = "ROBOT", help_heading = "Robot")]
    robot: Vec<PathBuf>,

    /// The port to listen on; 0 for any that is free [default: 8417, or any if that is in use]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = HEADING)]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long, help_heading = HEADING)]
    no_open: bool,

    /// The IP address to listen on; any but loopback lets other machines in, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    #[arg(help_heading = HEADING)]
    host: IpAddr,

    /// Also answer to this host name; may be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name, help_heading = HEADING)]
    allow_host: Vec<String>,

    /// The map that a driving robot sets out with, of the same cells [default: it knows nothing]
    #[arg(long, value_name = "MAP", help_heading = "Driving")]
    believe: Option<PathBuf>,

    /// A mission to open the map with: a .toml file, or waypoints with their work as CSV or GeoJSON
    #[arg(long, value_name = "FILE", help_heading = "Trip")]
    mission: Option<PathBuf>,

    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    terrain: TerrainArgs,
}

fn address(text: &str) -> std::result::Result<IpAddr, &'static str> {
    let text =
        if text.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { text.trim_matches(['[', ']']) };
    text.parse().map_err(|_| "it is not an IP address. Give one of this machine's, or 0.0.0.0 for all.")
}

fn host_name(text: &str) -> std::result::Result<String, &'static str> {
    Hosts::name(text).ok_or("it is not a host name. Give the name alone, such as rover.example.org.")
}

impl View {
    pub fn run(&self) -> Result<Status> {
        let profiles = self.profiles()?;
        let maps = self.maps(&profiles)?;
        let listener = self.listen()?;
        let unserved =
            |error| format!("the server cannot start: {error}. Close other programs, and try again.");
        let url = url(listener.local_addr().map_err(unserved)?);
        let wait = interrupt::awaited();
        let hosts = Hosts::new(self.host, &self.allow_host);
        let _server = Server::start(listener, maps, profiles, hosts).map_err(unserved)?;
        console::print(&url)?;
        if !self.host.is_loopback() {
            console::warn(format_args!(
                "--host {} lets anyone who can reach this machine see the map and use the planner, with no password.",
                self.host
            ));
        }
        console::note("The viewer is at that address. Press Ctrl-C to stop it.");
        if !self.no_open {
            // Some browsers do not return until they are closed.
            std::thread::spawn(move || {
                if open::that(&url).is_err() {
                    console::note(format_args!("No browser could be opened. Open {url} in yours."));
                }
            });
        }
        wait();
        Ok(Status::Done)
    }

    fn profiles(&self) -> Result<Vec<Profile>> {
        let given = self
            .robot
            .iter()
            .map(|given| Ok((robot::open_profile(given)?, robot::is_file(given).then_some(given.as_path()))));
        Ok(Profile::all(given.collect::<Result<_>>()?)?)
    }

    fn maps(&self, profiles: &[Profile]) -> Result<Vec<Map>> {
        let has_scenario = self.scenario != ScenarioArgs::default();
        if self.terrain.paths().is_empty() {
            if has_scenario
                || self.believe.is_some()
                || self.mission.is_some()
                || !self.terrain.typed().is_empty()
            {
                return Err(
                    "some flags are for a terrain, but none is named. Give its file, or leave them out."
                        .into(),
                );
            }
            return Ok(viewer::samples(profiles)?);
        }
        let terrain = self.terrain.open()?;
        let default =
            profiles.first().filter(|it| it.is_given).map_or_else(Robot::unlimited, |it| it.robot.clone());
        let fleet = has_scenario.then(|| self.scenario.open(&terrain, &default)).transpose()?;
        fleet.iter().flat_map(crate::fleet::Fleet::warnings).for_each(console::warn);
        let mut source = Source::of_files(self.terrain.paths(), self.terrain.options(), self.terrain.typed());
        source.belief = self.believe.as_deref().map(shell::path);
        source.scenario.push(self.scenario.typed());
        let named = profiles.first().filter(|it| it.is_given).and_then(|it| it.typed.as_ref());
        source.scenario.extend(named.map(|robot| format!("--robot {robot}")));
        let (belief, city) = (self.belief(&terrain)?, self.terrain.city(&terrain));
        let mut map =
            Map { belief, city, ..Map::new(&self.terrain.name(), terrain, source, fleet, profiles) };
        if let Some(path) = &self.mission {
            map.suggested.take(crate::Mission::open(path)?, &map.terrain)?;
        }
        Ok(vec![map])
    }

    fn belief(&self, terrain: &Terrain) -> Result<Option<Terrain>> {
        let Some(path) = &self.believe else { return Ok(None) };
        let belief = self.terrain.open_alike(path)?;
        terrain.check_same_cells(&belief).map_err(|error| error.in_file(path))?;
        Ok(Some(belief))
    }

    fn listen(&self) -> Result<TcpListener> {
        let (host, port) = (self.host, self.port.unwrap_or(USUAL_PORT));
        let bound = TcpListener::bind((host, port))
            .or_else(|error| if self.port.is_none() { TcpListener::bind((host, 0)) } else { Err(error) });
        Ok(bound.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                format!("port {port} is in use. Choose another, or --port 0 for any that is free.")
            }
            ErrorKind::AddrNotAvailable => {
                format!("--host {host} is not an address of this machine. Give one that is, or leave it out.")
            }
            _ => format!("port {port} of {host} cannot be opened: {error}. Choose another, from 1024 up."),
        })?)
    }
}

/// Where a browser on this machine finds the server.
fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    format!("http://{address}/")
}
