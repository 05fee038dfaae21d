//! `hillwise compare`: one trip by every algorithm that applies.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::limits::LimitArgs;
use super::outputs::{ANIMATION, check_writable, has_extension, spare};
use super::robot::{MarginArgs, RobotArgs};
use super::search::SearchArgs;
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::trip::{Map, TripArgs};
use super::values::one_of;
use crate::{Agent, Algorithm, Animation, Comparison, Picture};

const EXAMPLES: &str = "\
A position is COL,ROW (from 0, from the top left), map:X,Y, lonlat:LON,LAT, or the name of a place.

Examples:
  hillwise compare terrain/maze.txt --out searches.png --out searches.gif
  hillwise compare terrain/jacksboro.toml --robot husky --from base --to summit
  hillwise compare terrain/maze.txt --algorithm dijkstra --algorithm astar --heuristic manhattan
  hillwise compare terrain/depot.txt --from dock --to gate --json

The limits hold for each algorithm afresh. Ctrl-C ends the comparison, and still gives what is done.

Exit status: 0 some algorithm reached the goal, 1 none did, 2 a negative cycle, bad input or any other error,
3 undecided.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[command(flatten)]
    trip: TripArgs<false>,
    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    margin: MarginArgs,

    /// An algorithm to run; may be repeated [default: all that apply]
    #[arg(long, value_delimiter = ',', value_parser = one_of(Algorithm::ALL, Algorithm::name))]
    #[arg(ignore_case = true, help_heading = "Search")]
    algorithm: Vec<Algorithm>,

    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,

    /// Also draw the searches side by side in a .png or .svg, or as they spread in a .gif; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the table
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Compare {
    pub fn run(&self) -> Result<Status> {
        self.out
            .iter()
            .try_for_each(|path| check_writable(path, &[&Picture::EXTENSIONS[..], &[ANIMATION]].concat()))?;
        let mut comparison = self.compare()?;
        comparison.warnings = console::take_warnings();
        console::print(&if self.json { comparison.to_json() } else { comparison.to_string() })?;
        let title = format!("{}: {}", self.terrain.name(), self.trip.in_words());
        for path in &self.out {
            if has_extension(path, ANIMATION) {
                Animation::of_comparison(&comparison).title(&title).save(path)?;
            } else {
                Picture::of_comparison(&comparison).title(&title).save(path)?;
            }
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(comparison.outcome()?.into())
    }

    fn compare(&self) -> Result<Comparison> {
        let robot = self.robot.open(&self.margin)?;
        let (map, trip) = self.trip.open(&self.terrain)?;
        let trip = if self.out.is_empty() { trip } else { trip.watched() };
        Ok(match map {
            Map::Terrain(terrain) => {
                spare(&self.out, terrain.files().chain(self.robot.file()).chain(self.trip.file()))?;
                let mut agent = Agent::new(&self.robot.mesh(&terrain, &robot, self.search.moves)?);
                self.limits.within(|limits| agent.compare(&trip.limits(limits), &self.algorithm))?
            }
            Map::Network(network) => {
                self.search.suit_network(&self.robot)?;
                spare(&self.out, self.terrain.paths())?;
                if !self.out.is_empty() {
                    Picture::check_network(&network)?;
                }
                self.limits.within(|limits| network.compare(&trip.limits(limits), &self.algorithm))?
            }
        })
    }
}
