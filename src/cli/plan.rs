//! `hillwise plan`: the best route to a goal, through any waypoints.

use std::io::IsTerminal;
use std::time::Instant;

use clap::Args;

use super::limits::LimitArgs;
use super::outputs::ReportArgs;
use super::remedies;
use super::robot::{MarginArgs, RobotArgs};
use super::search::SearchArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::trip::{Map, TripArgs};
use super::{console, values};
use crate::{Agent, LargeMap, NavMesh, Network, Outcome, Report, Resource, Robot, Terrain, Trip};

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
        if let Some((map, trip)) =
            self.trip.open_large(&self.terrain)?.filter(|(_, trip)| LargeMap::takes(&robot, trip))
        {
            return self.on_large_map(map, &robot, &trip);
        }
        let (terrain, trip) = match self.trip.open(&self.terrain)? {
            (Map::Terrain(terrain), trip) => (self.with_chargers(*terrain)?, trip),
            (Map::Network(network), trip) => return self.on_network(&network, trip.explained()),
        };
        self.report.suit(&terrain)?;
        self.report.spare(terrain.files().chain(self.robot.file()).chain(self.trip.file()))?;
        let mesh = self.robot.mesh(&terrain, &robot, self.search.moves)?;
        let mut agent = Agent::new(&mesh);
        let (mesh, report) = self.explained(&trip, |trip| Ok((mesh.clone(), agent.plan(trip)?)))?;
        self.deliver(&mesh, &robot, report)
    }

    fn on_large_map(&self, map: LargeMap, robot: &Robot, trip: &Trip) -> Result<Status> {
        let map =
            self.charger.iter().try_fold(map, |map, text| text.parse().map(|at| map.with_charger(at)))?;
        self.report.spare(map.files().chain(self.robot.file()).chain(self.trip.file()))?;
        let (mesh, report) = self.explained(trip, |trip| map.plan(robot, self.search.moves, trip))?;
        mesh.terrain().warnings().iter().chain(&mesh.warnings()).for_each(console::warn);
        self.robot.warn_of_surfaces(mesh.terrain());
        self.report.suit(mesh.terrain())?;
        self.deliver(&mesh, robot, report)
    }

    /// Plans with remedies. Someone at a terminal is told of a failure first, as those can take longer than it did.
    fn explained(
        &self,
        trip: &Trip,
        mut plan: impl FnMut(&Trip) -> crate::Result<(NavMesh, Report)>,
    ) -> crate::Result<(NavMesh, Report)> {
        self.limits.within(|limits| {
            if !std::io::stderr().is_terminal() {
                return plan(&trip.clone().explained().limits(limits));
            }
            let (began, first) = (Instant::now(), plan(&trip.clone().limits(limits.clone()))?);
            if first.1.outcome == Outcome::Reached || !first.1.proved {
                return Ok(first);
            }
            console::note(format_args!(
                "{}: {} Looking for remedies; Ctrl-C skips them.",
                first.1.outcome, first.1.reason
            ));
            let second = plan(&trip.clone().explained().limits(limits.after(began.elapsed())))?;
            Ok(if second.1.proved { second } else { first })
        })
    }

    fn deliver(&self, mesh: &NavMesh, robot: &Robot, report: Report) -> Result<Status> {
        let mut advice = remedies::lines(&report, robot, self.robot.extra_incline_deg());
        advice.extend(report.sketch(mesh.terrain()).map(|sketch| format!("\n\n{sketch}")));
        self.report.deliver(mesh, report, &advice, &self.title())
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
