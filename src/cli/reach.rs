//! `hillwise reach`: all the ground that a robot can get to.

use std::path::PathBuf;

use clap::Args;

use super::limits::LimitArgs;
use super::robot::{MarginArgs, RobotArgs};
use super::status::{Result, Status};
use super::terrain::TerrainArgs;
use super::values::one_of;
use super::{console, costs, outputs, values};
use crate::flags::number;
use crate::{Agent, CostMap, Finish, Moves, Objective, Picture, Position, Reach};

const EXAMPLES: &str = "\
A position is COL,ROW (from 0, from the top left), map:X,Y, lonlat:LON,LAT, or the name of a place.
A raster holds the most watt-hours on arrival; with --return, those to spare beyond getting home.

Examples:
  hillwise reach terrain/jacksboro.toml --robot husky --from base --return --out reach.png
  hillwise reach site.toml --robot rover.toml --from dock --out stamina.asc --json
  hillwise reach canyon.tif --robot husky --from lonlat:-113.05,37.25 --cost time --out seconds.tif

Exit status: 0 done, 2 bad input or any other error, 3 a limit came first, so cells may be missing.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ReachArgs {
    /// The start
    #[arg(long, value_name = "POSITION", value_parser = values::position)]
    #[arg(allow_hyphen_values = true, help_heading = "Trip")]
    from: Position,

    /// The robot's heading at the start, in degrees clockwise from the map's north. By default it is free
    #[arg(long, value_name = "DEG", value_parser = number, allow_negative_numbers = true, help_heading = "Trip")]
    from_heading: Option<f64>,

    /// Count only the ground from which the robot also gets back to the start
    #[arg(long = "return", help_heading = "Trip")]
    returns: bool,

    /// Map the least cost of getting to each cell instead, whatever the stamina
    #[arg(long, value_name = "OBJECTIVE", value_parser = one_of(Objective::ALL, Objective::name))]
    #[arg(conflicts_with_all = ["returns", "time_limit", "memory_limit"], help_heading = "Trip")]
    cost: Option<Objective>,

    #[command(flatten)]
    robot: RobotArgs,
    #[command(flatten)]
    margin: MarginArgs,

    /// The directions in which to move from a cell; 16 finds shallower switchbacks
    #[arg(long, default_value_t = Moves::Eight, value_parser = one_of(Moves::ALL, Moves::name))]
    #[arg(help_heading = "Search")]
    moves: Moves,

    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,

    /// Also write a .png or .svg picture, a .json file, or a raster as .tif, .asc, .csv or .npy; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Vec<PathBuf>,

    /// Print the result as JSON, in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl ReachArgs {
    pub fn run(&self) -> Result<Status> {
        let extensions: Vec<_> = if self.cost.is_some() {
            CostMap::extensions().collect()
        } else {
            Reach::extensions().chain(Picture::EXTENSIONS).collect()
        };
        self.out.iter().try_for_each(|path| outputs::check_writable(path, &extensions))?;
        let robot = self.robot.open(&self.margin)?;
        let terrain = self.terrain.open()?;
        outputs::spare(&self.out, terrain.files().chain(self.robot.file()))?;
        let mesh = self.robot.mesh(&terrain, &robot, self.moves)?;
        if let Some(objective) = self.cost {
            return costs::deliver(&mesh, (&self.from, self.from_heading), objective, &self.out, self.json);
        }
        let (finish, back) = if self.returns { (Finish::AtStart, " and back") } else { (Finish::AtGoal, "") };
        let mut reach = self.limits.within(|limits| {
            Agent::new(&mesh).reach_facing(self.from.clone(), self.from_heading, finish, &limits)
        })?;
        reach.warnings = console::take_warnings();
        console::print(&if self.json { reach.to_json() } else { reach.to_string() })?;
        // A raster cannot say that cells may be missing.
        let part = if reach.proved() { "" } else { " (only the cells that are sure)" };
        for path in &self.out {
            if Picture::is_format_of(path) {
                let title = format!("{}: reach from {}{back}", self.terrain.name(), self.from);
                Picture::of_reach(&mesh, &reach).title(&title).save(path)?;
            } else {
                reach.save(path)?;
            }
            console::note(format_args!("wrote {}{part}", path.display()));
        }
        Ok(if reach.proved() { Status::Done } else { Status::Undecided })
    }
}
