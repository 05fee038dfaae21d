//! `hillwise plan`: the best route to a goal, through any waypoints.

use clap::Args;

use super::limits::LimitArgs;
use super::outputs::ReportArgs;
use super::remedies;
use super::robot::{MarginArgs, RobotArgs};
use super::search::SearchArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::trip::{Map, TripArgs};
use super::values;
use crate::{Agent, Network, Resource, Terrain, Trip};

const EXAMPLES: &str = "\
A position is COL,ROW (from 0, from the top left), map:X,Y, lonlat:LON,LAT, or the name of a place.

Examples:
  hillwise plan terrain/jacksboro.toml --robot husky --from base --to summit --out route.png
  hillwise plan valley.png --cell-size 30 --height-range 0,850 --from 10,20 --to 300,150 --json
  hillwise plan site.toml --robot rover.toml --set stamina.start_wh=120 --from dock --to map:250,90
  hillwise plan site.toml --robot husky --from dock --via well --via mast --any-order --return
  hillwise plan site.toml --robot husky --mission survey.toml --schedule times.csv
  hillwise plan site.toml --robot husky --from dock --to map:250,90 --smooth --clearance 2
  hillwise plan maze.txt --moves 4 --algorithm bfs
  hillwise plan roads.txt --directed --from dock --to gate

Ctrl-C stops the search, and still gives the best route so far.

Exit status: 0 reached, 1 not reached, 2 bad input or any other error, 3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Plan {
    #[command(flatten)]
    trip: TripArgs,
    /// Put one more charger on the terrain, which takes no time; may be repeated
    #[arg(long, value_name = "POSITION", value_parser = values::position_text, help_heading = "Trip")]
    charger: Vec<String>,
    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    margin: MarginArgs,

    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Plan {
    pub fn run(&self) -> Result<Status> {
        self.report.check()?;
        let robot = self.robot.open(&self.margin)?;
        let (map, trip) = self.trip.open(&self.terrain)?;
        let trip = trip.explained();
        let terrain = match map {
            Map::Terrain(terrain) => self.with_chargers(*terrain)?,
            Map::Network(network) => return self.on_network(&network, trip),
        };
        self.report.suit(&terrain)?;
        self.report.spare(terrain.files().chain(self.robot.file()).chain(self.trip.file()))?;
        let mesh = self.robot.mesh(&terrain, &robot, self.search.moves)?;
        let report = self.limits.within(|limits| Agent::new(&mesh).plan(&trip.limits(limits)))?;
        let mut advice = remedies::lines(&report, &robot, self.robot.extra_incline_deg());
        advice.extend(report.sketch(&terrain).map(|sketch| format!("\n\n{sketch}")));
        self.report.deliver(&mesh, report, &advice, &self.title())
    }

    fn with_chargers(&self, terrain: Terrain) -> Result<Terrain> {
        let add = |terrain: Terrain, text: &String| {
            let cell = terrain.locate_named("the charger", &text.parse()?)?;
            terrain.with_resource(Resource::charger(cell, None))
        };
        Ok(self.charger.iter().try_fold(terrain, add).map_err(|error| format!("--charger: {error}"))?)
    }

    fn title(&self) -> String {
        format!("{}: {}", self.terrain.name(), self.trip.in_words())
    }

    fn on_network(&self, network: &Network, trip: Trip) -> Result<Status> {
        if !self.charger.is_empty() {
            return Err("an edge list has no ground to put a charger on. Leave out --charger.".into());
        }
        self.search.suit_network(&self.robot)?;
        self.report.suit_network(network)?;
        self.report.spare(self.terrain.paths())?;
        let trip = if self.report.has_picture() { trip.watched() } else { trip };
        let report = self.limits.within(|limits| network.plan(&trip.limits(limits)))?;
        self.report.deliver_network(network, &report, &self.title())
    }
}
