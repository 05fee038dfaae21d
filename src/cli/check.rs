//! `hillwise check`: the verdict on a route that someone else made.

use std::path::PathBuf;

use clap::Args;

use super::outputs::ReportArgs;
use super::robot::{MarginArgs, RobotArgs};
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use crate::flags::number;
use crate::{Agent, Itinerary, Mission, Moves};

const EXAMPLES: &str = "\
The robot drives straight from each point to the next, and turns at each bend. If the route lists
no stops, the check picks stops that let it finish, if any do.

Examples:
  hillwise check terrain/jacksboro.toml --robot husky --route route.csv
  hillwise check terrain/jacksboro.toml --robot spot --route route.json --out spot.png
  hillwise check site.toml --robot husky --route theirs.gpx --mission survey.toml

Exit status: 0 the robot finishes, 1 it does not, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A CSV file with the columns x,y, col,row or lon,lat; a plan's JSON; or GeoJSON, GPX or KML
    #[arg(long, value_name = "FILE")]
    route: PathBuf,
    /// A mission that the route must do: a .toml file, or waypoints as CSV or GeoJSON
    #[arg(long, value_name = "FILE")]
    mission: Option<PathBuf>,
    /// Let the route visit the mission's waypoints in any order
    #[arg(long, requires = "mission")]
    any_order: bool,
    /// The route must end back at its start
    #[arg(long = "return", requires = "mission")]
    returns: bool,
    /// The robot's heading at the start, in degrees clockwise from the map's north, in place of the file's
    #[arg(long, value_name = "DEG", value_parser = number, allow_negative_numbers = true)]
    from_heading: Option<f64>,
    /// The heading with which it must end, in place of the file's
    #[arg(long, value_name = "DEG", value_parser = number, allow_negative_numbers = true)]
    to_heading: Option<f64>,
    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    terrain: TerrainArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Check {
    pub fn run(&self) -> Result<Status> {
        self.report.check()?;
        let robot = self.robot.open(&MarginArgs::default())?;
        let itinerary =
            self.from_heading.into_iter().fold(Itinerary::open(&self.route)?, Itinerary::from_heading_deg);
        let itinerary = self.to_heading.into_iter().fold(itinerary, Itinerary::to_heading_deg);
        let mission = self.mission.as_ref().map(Mission::open).transpose()?.map(|mut mission| {
            mission.any_order |= self.any_order;
            mission.returns |= self.returns;
            mission
        });
        let itinerary = mission.into_iter().fold(itinerary, Itinerary::mission);
        let terrain = self.terrain.open()?;
        self.report.suit(&terrain)?;
        self.report.spare(
            terrain.files().chain(self.robot.file()).chain([&*self.route]).chain(self.mission.as_deref()),
        )?;
        let mesh = self.robot.mesh(&terrain, robot.without_margin(), Moves::Eight)?;
        let report = Agent::new(&mesh).check(&itinerary)?;
        let route = self.route.file_name().unwrap_or_default().display();
        self.report.deliver(&mesh, report, "", &format!("{}: check of {route}", self.terrain.name()))
    }
}
